//! The order of the stages that move the bodies, and what they share.

use super::impacts::Impacts;
use super::island::Island;
use super::manager::Body;
use super::walk::Walk;
use super::{Crush, PhysicsManager};
use crate::collision::frame::{Frame, MoverFlags};
use crate::collision::{ProfileId, SceneCollision};
use crate::ids::ColliderId;
use crate::math::DVec2;
use crate::storage::Rows;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub island: Island,
    pub impacts: Impacts,
    pub heaps: super::heap::Heaps,
    pub walks: Vec<Walk>,
    /// Lists of rows that a stage needs for a moment.
    pub seeds: Vec<u32>,
    pub moved: Vec<u32>,
    pub unsettled: Vec<u32>,
    pub planes: Vec<super::push_out::Plane>,
    pub crushes: Vec<CrushNotice>,
}

/// A crush, with the collider and profile whose handlers hear it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CrushNotice {
    pub crush: Crush,
    pub collider: ColliderId,
    pub profile: Option<ProfileId>,
    pub(super) serial: u64,
}

/// One step under way. Speeds are in pixels a step.
pub(super) struct Step<'a> {
    pub collision: &'a mut SceneCollision,
    pub bodies: &'a mut Rows<Body>,
    pub scratch: &'a mut Scratch,
    /// In pixels a step, a step.
    pub gravity: DVec2,
    pub slop: f64,
    pub seconds: f64,
}

impl PhysicsManager {
    pub(super) fn step_of<'a>(
        &'a mut self,
        collision: &'a mut SceneCollision,
        seconds: f64,
    ) -> Step<'a> {
        Step {
            collision,
            bodies: &mut self.bodies,
            scratch: &mut self.scratch,
            gravity: self.gravity.wide() * (seconds * seconds),
            slop: f64::from(self.min_mtv_len_sq).sqrt(),
            seconds,
        }
    }

    /// Moves every body along its path, and leaves the contacts as they are at the end.
    pub(crate) fn solve(&mut self, collision: &mut SceneCollision, seconds: f64) {
        self.scratch.crushes.clear();
        let mut step = self.step_of(collision, seconds);
        step.escape_walls();
        step.plan_walks();
        step.settle_heaps();
        if step.collision.is_loading() {
            step.scratch.heaps = Default::default();
        }
        step.bear_loads();
        step.play_impacts();
        step.push_out();
        step.set_walkers_down();
        step.collision.survey(step.slop);
        step.find_footing();
        step.stop_closing();
        if step.collision.is_loading() {
            let (walks, crushes) = (
                std::mem::take(&mut self.scratch.walks),
                std::mem::take(&mut self.scratch.crushes),
            );
            self.scratch = Scratch {
                walks,
                crushes,
                ..Scratch::default()
            };
        }
    }

    /// The crushes that began in the last step, oldest object first.
    pub(crate) fn next_crush(&mut self) -> Option<CrushNotice> {
        self.scratch.crushes.pop()
    }
}

impl Step<'_> {
    #[inline(always)]
    pub fn frame(&self) -> &Frame {
        &self.collision.frame
    }

    /// Links a body with all that it could meet between two positions.
    #[inline]
    pub fn cover(&mut self, mover: u32, from: DVec2, to: DVec2) {
        let (bodies, known) = (&*self.bodies, self.frame().links.count());
        self.collision
            .cover_path(mover, from, to, &|object| bodies[object].response());
        if self.frame().links.count() > known {
            self.collision.measure_new_links();
            (known..self.frame().links.count()).for_each(|link| self.refuse_shove(link));
        }
    }

    /// Brings a body's links up to date after the rest of its path has changed.
    #[inline]
    pub fn repath(&mut self, mover: u32) {
        self.collision.frame.doubt_links(mover);
        let row = &self.frame().movers[mover];
        self.cover(mover, row.at(row.since.into()), row.end());
    }

    /// What gravity added to a mover's motion in this step.
    #[inline]
    pub fn fall(&self, mover: u32) -> DVec2 {
        let mover = &self.frame().movers[mover];
        if self.gravity == DVec2::ZERO || mover.mobility == 0.0 || mover.is(MoverFlags::ASLEEP) {
            return DVec2::ZERO;
        }
        self.gravity * f64::from(self.bodies[mover.object].rigidbody.gravity_scale)
    }
}

impl SceneCollision {
    #[inline(always)]
    pub(super) fn restitution(&self, link: u32) -> f64 {
        let traits = |proxy: u32| &self.classes[self.frame.proxies[proxy].class].traits;
        let [first, second] = self.frame.links[link].proxies;
        traits(first).restitution_with(traits(second)).into()
    }
}
