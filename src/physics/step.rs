//! The order of the stages that move the bodies, and what they share.

use super::body::{Body, Launcher};
use super::character::Walk;
use super::continuous::Impacts;
use super::island::Island;
use super::manager::PhysicsManager;
use super::solver::{Crush, Heaps, Plane};
use crate::collision::{NarrowPhase, SceneCollision};
use crate::error::Error;
use crate::ids::ColliderId;
use crate::math::DVec2;
use crate::storage::Rows;
use crate::world::{
    BodyIndex, CandidateIndex, ContactIndex, Frame, ImpulseCache, ObjectIndex, ProfileId,
    ProxyIndex, World,
};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub island: Island,
    pub impacts: Impacts,
    pub heaps: Heaps,
    pub walks: Vec<Walk>,
    /// Lists that a stage needs for a moment.
    pub seeds: Vec<BodyIndex>,
    pub moved: Vec<BodyIndex>,
    pub unsettled: Vec<BodyIndex>,
    pub closing: Vec<ContactIndex>,
    pub objects: Vec<ObjectIndex>,
    pub planes: Vec<Plane>,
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

/// What the solver's stages work on. Speeds are in pixels a step.
pub(super) struct Step<'a> {
    pub world: &'a mut World,
    pub frame: &'a mut Frame,
    /// Asked only to requery, to measure, and to put to sleep.
    pub collision: &'a mut SceneCollision,
    pub bodies: &'a mut Rows<ObjectIndex, Body>,
    pub impulses: &'a mut ImpulseCache,
    pub scratch: &'a mut Scratch,
    /// In pixels a step, a step.
    pub gravity: DVec2,
    pub slop: f64,
    pub seconds: f64,
}

impl PhysicsManager {
    /// Fills the step context with the moving objects, and pairs them with what they may meet.
    pub(crate) fn gather(
        &mut self,
        world: &mut World,
        frame: &mut Frame,
        collision: &mut SceneCollision,
        seconds: f64,
    ) {
        loop {
            self.scratch.walks.clear();
            let bodies = self.bodies.as_slice();
            let mut launcher = Launcher {
                bodies,
                targets: &self.targets,
                walks: &mut self.scratch.walks,
                gravity: self.gravity.wide() * (seconds * seconds),
                seconds,
            };
            collision.add_moving_bodies(
                world,
                frame,
                move |object| Body::prefetch(bodies, object),
                #[inline(always)]
                move |mover, object, row| launcher.launch(mover, object, row),
            );
            collision.find_links(world, frame, &|object| self.bodies[object].response());
            // Sleepers that were woken must take part from the start, with all that they rest on.
            if !world.has_woken() {
                return;
            }
        }
    }

    fn step_of<'a>(
        &'a mut self,
        world: &'a mut World,
        frame: &'a mut Frame,
        collision: &'a mut SceneCollision,
        seconds: f64,
    ) -> Step<'a> {
        Step {
            world,
            frame,
            collision,
            impulses: &mut self.impulses,
            bodies: &mut self.bodies,
            scratch: &mut self.scratch,
            gravity: self.gravity.wide() * (seconds * seconds),
            slop: f64::from(self.min_mtv_len_sq).sqrt(),
            seconds,
        }
    }

    /// Moves every body along its path, and leaves the contacts as they are at the end.
    pub(crate) fn solve(
        &mut self,
        world: &mut World,
        frame: &mut Frame,
        collision: &mut SceneCollision,
        seconds: f64,
    ) {
        self.scratch.crushes.clear();
        let mut step = self.step_of(world, frame, collision, seconds);
        step.escape_walls();
        step.plan_walks();
        step.settle_heaps();

        step.bear_loads();
        step.play_impacts();
        step.push_out();
        step.set_walkers_down();
        let slop = step.slop;
        step.narrow_phase().survey(slop);
        step.find_footing();
        step.stop_closing();
    }

    /// Writes the bodies back, and lets those that have come to rest leave the steps.
    pub(crate) fn finish(
        &mut self,
        world: &mut World,
        frame: &mut Frame,
        collision: &mut SceneCollision,
        seconds: f64,
        report: &mut dyn FnMut(Error),
    ) {
        self.step_of(world, frame, collision, seconds)
            .finish_walks();
        self.integrate_positions(world, frame, collision, seconds, report);
        world.note_edge_of_view(frame);
        if !self.scratch.seeds.is_empty() {
            self.step_of(world, frame, collision, seconds).fall_asleep();
        }
    }

    /// The crushes that began in the last step, oldest object first.
    pub(crate) fn next_crush(&mut self) -> Option<CrushNotice> {
        self.scratch.crushes.pop()
    }
}

impl Step<'_> {
    #[inline(always)]
    pub fn narrow_phase(&mut self) -> NarrowPhase<'_> {
        self.collision
            .narrow_phase(self.world, self.frame, self.impulses)
    }

    /// The contact of a link, made if it has none.
    #[inline(always)]
    pub fn contact_of(&mut self, link: CandidateIndex) -> ContactIndex {
        self.narrow_phase().contact_of(link)
    }

    /// Links a body with all that it could meet between two positions.
    #[inline]
    pub fn cover(&mut self, mover: BodyIndex, from: DVec2, to: DVec2) {
        let (bodies, first_new) = (&*self.bodies, self.frame.links.next_index());
        self.collision.requery(
            self.world,
            self.frame,
            self.impulses,
            mover,
            [from, to],
            &|object| bodies[object].response(),
        );
        for link in self.frame.links.indices_from(first_new) {
            self.refuse_shove(link);
        }
    }

    /// Brings a body's links up to date after the rest of its path has changed.
    #[inline]
    pub fn repath(&mut self, mover: BodyIndex) {
        self.frame.doubt_links(mover);
        let row = &self.frame.movers[mover];
        self.cover(mover, row.at(row.since.into()), row.end());
    }

    /// What gravity added to a mover's motion in this step.
    #[inline]
    pub fn fall(&self, mover: BodyIndex) -> DVec2 {
        let mover = &self.frame.movers[mover];
        if self.gravity == DVec2::ZERO || mover.mobility == 0.0 || mover.is_asleep() {
            return DVec2::ZERO;
        }
        self.gravity * f64::from(self.bodies[mover.object].rigidbody.gravity_scale)
    }

    #[inline(always)]
    pub(super) fn restitution(&self, link: CandidateIndex) -> f64 {
        let traits =
            |proxy: ProxyIndex| &self.world.classes[self.frame.proxies[proxy].class].traits;
        let [first, second] = self.frame.links[link].proxies;
        traits(first).restitution_with(traits(second)).into()
    }
}
