//! The one contact constraint, and one iteration over an island's.

use super::chain::Chains;
use super::colouring::Colouring;
use crate::math::{DVec2, larger};
use crate::tolerances::MAX_CLUSTER;
use crate::world::{CandidateIndex, Impulse};

/// What a candidate pair asks of its two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    /// It points at the first body.
    pub normal: DVec2,
    /// The first body's motion less the second's, before the solver changes either.
    pub motion: DVec2,
    /// How far they may close. Below zero, how far they must part.
    pub gap: f64,
    /// The part of the step that has passed when the constraint starts to hold.
    pub since: f32,
    pub friction: f32,
    /// Whether only corners meet, so that it is not likely to bear much.
    pub is_corner: bool,
    pub impulse: Impulse,
}

/// Keeps two bodies on their sides of a plane, with Coulomb friction along it.
///
/// `motion` and the impulses have the part along the normal in `x`, and the part across it in `y`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactConstraint {
    pub candidate: CandidateIndex,
    pub since: f32,
    pub slots: [u32; 2],
    pub inverse_masses: [f64; 2],
    /// One over the sum of the inverse masses.
    pub mass: f64,
    pub normal: DVec2,
    pub motion: DVec2,
    pub gap: f64,
    pub friction: f32,
    pub is_corner: bool,
    pub impulse: DVec2,
    /// How the impulse changed in the last iteration.
    pub trend: DVec2,
}

impl ContactConstraint {
    #[inline(always)]
    pub fn new(
        candidate: CandidateIndex,
        slots: [u32; 2],
        inverse_masses: [f64; 2],
        demand: &Demand,
    ) -> Self {
        let Demand { normal, motion, .. } = *demand;
        Self {
            candidate,
            since: demand.since,
            slots,
            inverse_masses,
            mass: 1.0 / (inverse_masses[0] + inverse_masses[1]),
            normal,
            motion: DVec2::new(motion.dot(normal), motion.dot(normal.perp())),
            gap: demand.gap,
            friction: demand.friction,
            is_corner: demand.is_corner,
            impulse: DVec2::new(demand.impulse[0].into(), demand.impulse[1].into()),
            trend: DVec2::ZERO,
        }
    }

    /// The difference between its two bodies' vectors, along the normal and across it.
    #[inline(always)]
    pub fn difference(&self, vectors: &[DVec2]) -> DVec2 {
        let relative = vectors[self.slots[0] as usize] - vectors[self.slots[1] as usize];
        DVec2::new(relative.dot(self.normal), relative.dot(self.normal.perp()))
    }

    /// How fast the two part and slide, once their motions have been changed.
    #[inline(always)]
    pub fn velocity(&self, changes: &[DVec2]) -> DVec2 {
        self.motion + self.difference(changes)
    }

    #[inline(always)]
    pub fn in_world(&self, impulse: DVec2) -> DVec2 {
        self.normal * impulse.x + self.normal.perp() * impulse.y
    }

    #[inline(always)]
    pub fn apply(&self, impulse: DVec2, changes: &mut [DVec2]) {
        self.push(self.in_world(impulse), changes);
    }

    /// It acts equally on both sides, so momentum is kept.
    #[inline(always)]
    pub fn push(&self, in_world: DVec2, changes: &mut [DVec2]) {
        let Self {
            slots,
            inverse_masses,
            ..
        } = *self;
        changes[slots[0] as usize] += in_world * inverse_masses[0];
        changes[slots[1] as usize] -= in_world * inverse_masses[1];
    }

    /// Corrects the impulse so that the two close no faster than `room`, and returns the correction.
    #[inline(always)]
    pub fn solve(&mut self, room: f64, changes: &mut [DVec2]) -> DVec2 {
        let correction = self.correct(room, self.mass, changes);
        self.apply(correction, changes);
        correction
    }

    /// Like `solve`, as if the two had this `mass`. The correction is left for the caller to apply.
    #[inline(always)]
    pub fn correct(&mut self, room: f64, mass: f64, changes: &[DVec2]) -> DVec2 {
        let velocity = self.velocity(changes) + DVec2::new(room, 0.0);
        let impulse = within_friction(self.impulse - velocity * mass, self.friction.into());
        impulse - std::mem::replace(&mut self.impulse, impulse)
    }

    /// The square of the change of relative motion that an impulse makes.
    #[inline(always)]
    pub fn effect_squared(&self, impulse: DVec2) -> f64 {
        (impulse * (self.inverse_masses[0] + self.inverse_masses[1])).length_squared()
    }

    /// Whether both sides give way to it.
    #[inline(always)]
    pub fn is_between_bodies(&self) -> bool {
        (self.inverse_masses[0] > 0.0) & (self.inverse_masses[1] > 0.0)
    }
}

/// The nearest impulse that only pushes, and grips no more than friction allows.
#[inline(always)]
pub(super) fn within_friction(impulse: DVec2, friction: f64) -> DVec2 {
    let push = larger(impulse.x, 0.0);
    let limit = friction * push;
    let grip = if impulse.y < limit { impulse.y } else { limit };
    DVec2::new(push, larger(grip, -limit))
}

/// One island's constraints, and the changes that they make to its bodies' motions.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    pub constraints: Vec<ContactConstraint>,
    /// By slot. Slot 0 stands for everything that cannot move.
    pub changes: Vec<DVec2>,
    /// By slot: the change before the iteration under way.
    pub(super) previous: Vec<DVec2>,
    /// By slot: how many constraints share the body. Empty unless they are solved side by side.
    pub(super) shares: Vec<f64>,
    /// By slot: the change that such an iteration reads.
    pub(super) frozen: Vec<DVec2>,
    pub(super) chains: Chains,
    pub(super) colouring: Colouring,
}

impl Solver {
    #[inline]
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.changes.clear();
        self.changes.push(DVec2::ZERO);
        self.chains.forget();
    }

    /// Whether it is small enough to be solved to the last digits.
    pub fn is_cluster(&self) -> bool {
        self.body_count() <= MAX_CLUSTER
    }

    pub fn body_count(&self) -> usize {
        self.changes.len() - 1
    }
}
