//! The order of the stages that move the bodies, and what they share.

use super::body::{Follower, Paces, RigidbodyState, VelocityIntegrator, turn_of};
use super::character::CharacterMove;
use super::continuous::Impacts;
use super::island::{Island, Leader};
use super::joint::Joints;
use super::manager::PhysicsManager;
use super::solver::{Allowance, Balance, Bounce, Crush, Deferred, Wall};
use super::substeps::{Committed, Islands, Schedule};
use crate::collision::{NarrowPhase, SceneCollision};
use crate::error::Error;
use crate::ids::ColliderId;
use crate::math::DVec2;
use crate::storage::Rows;
use crate::workers::Workers;
use crate::world::{
    BodyIndex, CandidateIndex, ContactIndex, ImpulseCache, ObjectIndex, ProfileId, ProxyIndex,
    StepContext, World,
};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub island: Island,
    pub impacts: Impacts,
    pub deferred: Deferred,
    pub bounce: Bounce,
    pub balance: Balance,
    pub islands: Islands,
    pub schedule: Schedule,
    pub committed: Committed,
    /// One for each articulated island.
    pub leaders: Vec<Leader>,
    /// The seeds of those islands.
    pub articulated: Vec<BodyIndex>,
    /// The bodies that their substeps have moved.
    pub substepped: Vec<BodyIndex>,
    pub followers: Vec<Follower>,
    pub movements: Vec<CharacterMove>,
    /// Lists that a stage needs for a moment.
    pub seeds: Vec<BodyIndex>,
    pub moved: Vec<BodyIndex>,
    pub unsettled: Vec<BodyIndex>,
    pub pressed: Vec<BodyIndex>,
    pub closing: Vec<ContactIndex>,
    pub objects: Vec<ObjectIndex>,
    pub walls: Vec<Wall>,
}

/// A crush, with the collider and profile whose handlers hear it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueuedCrush {
    pub crush: Crush,
    pub collider: ColliderId,
    pub profile: Option<ProfileId>,
    pub(super) serial: u64,
}

/// What the solver's stages work on. Speeds are in pixels a step.
pub(super) struct Step<'a> {
    pub world: &'a mut World,
    pub context: &'a mut StepContext,
    /// Asked only to requery, to search, to measure, and to put to sleep.
    pub collision: &'a mut SceneCollision,
    pub paces: &'a Paces,
    pub rigidbodies: &'a mut Rows<ObjectIndex, RigidbodyState>,
    pub joints: &'a mut Joints,
    pub impulses: &'a mut ImpulseCache,
    pub crushes: &'a mut Vec<QueuedCrush>,
    pub scratch: &'a mut Scratch,
    /// In pixels a step, a step.
    pub gravity: DVec2,
    pub allowance: Allowance,
    pub seconds: f64,
}

impl PhysicsManager {
    /// Fills the step context with the moving objects, and pairs them with what they may meet.
    pub(crate) fn gather(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        collision: &mut SceneCollision,
        workers: &Workers,
        seconds: f64,
    ) {
        loop {
            self.scratch.movements.clear();
            let rigidbodies = self.rigidbodies.as_slice();
            let mut integrator = VelocityIntegrator {
                rigidbodies,
                targets: &self.targets,
                movements: &mut self.scratch.movements,
                gravity: self.gravity.wide() * (seconds * seconds),
                seconds,
            };
            collision.add_moving_bodies(
                world,
                context,
                move |object| RigidbodyState::prefetch(rigidbodies, object),
                #[inline(always)]
                move |body, object, row| integrator.integrate_velocity(body, object, row),
                &|world, object| turn_of(world, &self.rigidbodies[object], object, seconds),
            );
            collision.find_candidates(world, context, workers, &|object| {
                self.rigidbodies[object].response()
            });
            if !self.joints.is_empty() {
                wake_joined(world, context, collision);
            }
            // Sleepers that were woken must take part from the start, with all that they rest on.
            if !world.has_woken() {
                return;
            }
        }
    }

    fn step_of<'a>(
        &'a mut self,
        world: &'a mut World,
        context: &'a mut StepContext,
        collision: &'a mut SceneCollision,
        seconds: f64,
    ) -> Step<'a> {
        Step {
            world,
            context,
            collision,
            paces: &self.paces,
            joints: &mut self.joints,
            impulses: &mut self.impulses,
            rigidbodies: &mut self.rigidbodies,
            scratch: &mut self.scratch,
            gravity: self.gravity.wide() * (seconds * seconds),
            crushes: &mut self.crushes,
            allowance: Allowance {
                slop: f64::from(self.min_mtv_len_sq).sqrt(),
                push_out: f64::from(self.max_push_out_speed) * seconds,
            },
            seconds,
        }
    }

    /// Moves every body along its path, and leaves the contacts as they are at the end.
    pub(crate) fn solve(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        collision: &mut SceneCollision,
        workers: &Workers,
        seconds: f64,
    ) {
        let mut step = self.step_of(world, context, collision, seconds);
        step.depenetrate_all();
        step.plan_character_moves();
        step.lead_children();
        step.defer_articulated();
        step.solve_resting_contacts();
        step.play_impacts();
        step.substep_articulated(workers);
        step.turn_bodies();
        step.substep_deferred();
        step.push_out();
        step.keep_out_of_walls();
        step.set_characters_down();
        step.follow_parents(true);
        let slop = step.allowance.slop;
        step.narrow_phase().find_end_contacts(slop);
        step.give_last_motions();
        step.find_footing();
        step.stop_closing();
    }

    /// Writes the bodies back, and lets those that have come to rest leave the steps.
    pub(crate) fn finish(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        collision: &mut SceneCollision,
        seconds: f64,
        report: &mut dyn FnMut(Error),
    ) {
        let mut step = self.step_of(world, context, collision, seconds);
        step.cache_manifolds();
        step.finish_character_moves();
        self.integrate_positions(world, context, collision, seconds, report);
        world.note_edge_of_view(context);
        if !self.scratch.seeds.is_empty() {
            self.step_of(world, context, collision, seconds)
                .fall_asleep();
        }
    }

    /// Takes one of the crushes that began in the last step, oldest object first.
    pub(crate) fn next_crush(&mut self) -> Option<QueuedCrush> {
        self.crushes.pop()
    }
}

/// Wakes the sleepers that are joined to something that the game moves.
fn wake_joined(world: &mut World, context: &StepContext, collision: &mut SceneCollision) {
    let restless = context
        .bodies
        .iter()
        .filter(|body| body.has_ignored_pairs() & body.is_restless());
    for body in restless {
        for place in 0..world.links(body.object).len() {
            let other = world.links(body.object)[place].other;
            collision.editor(world).wake_if_asleep(other);
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    pub fn narrow_phase(&mut self) -> NarrowPhase<'_> {
        self.collision
            .narrow_phase(self.world, self.context, self.impulses)
    }

    /// The contact of a candidate pair, made if it has none.
    #[inline(always)]
    pub fn contact_of(&mut self, candidate: CandidateIndex) -> ContactIndex {
        self.narrow_phase().contact_of(candidate)
    }

    /// Pairs a body with all that it could meet between two positions.
    #[inline]
    pub fn requery(&mut self, body: BodyIndex, from: DVec2, to: DVec2) {
        let (rigidbodies, first_new) = (&*self.rigidbodies, self.context.candidates.next_index());
        self.collision.requery(
            self.world,
            self.context,
            self.impulses,
            body,
            [from, to],
            &|object| rigidbodies[object].response(),
        );
        for candidate in self.context.candidates.indices_from(first_new) {
            self.refuse_shove(candidate);
        }
    }

    /// Brings a body's candidate pairs up to date after the rest of its path has changed.
    #[inline]
    pub fn repath(&mut self, body: BodyIndex) {
        self.context.invalidate_candidates(body);
        let row = &self.context.bodies[body];
        self.requery(body, row.at(row.since.into()), row.end());
    }

    /// What gravity added to a body's motion in this step.
    #[inline]
    pub fn fall(&self, body: BodyIndex) -> DVec2 {
        let body = &self.context.bodies[body];
        if body.inverse_mass == 0.0 || body.is_asleep() {
            return DVec2::ZERO;
        }
        let rigidbody = &self.rigidbodies[body.object].rigidbody;
        rigidbody.gravity_in_steps(self.gravity, self.seconds) * f64::from(rigidbody.gravity_scale)
    }

    #[inline(always)]
    pub(super) fn restitution(&self, candidate: CandidateIndex) -> f64 {
        let properties = |proxy: ProxyIndex| {
            &self.world.shared_properties[self.context.proxies[proxy].shared].properties
        };
        let [first, second] = self.context.candidates[candidate].proxies;
        properties(first)
            .restitution_with(properties(second))
            .into()
    }
}
