//! Gathers bodies that push on each other, so that each group is solved alone.

use crate::math::DVec2;
use crate::physics::solver::{ExactConstraint, Solver};
use crate::storage::{RowIndex, reserve_snugly};
use crate::world::{BodyIndex, CandidateIndex, StepContext};

/// What a candidate pair asks of its two bodies: that their changes differ by `need` along the
/// normal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactConstraint {
    pub bodies: [BodyIndex; 2],
    pub normal: DVec2,
    /// Along the normal at least, and across it as far as friction allows.
    pub need: DVec2,
    pub friction: f64,
    pub impulse: [f32; 2],
}

impl ContactConstraint {
    pub fn between(bodies: [BodyIndex; 2]) -> Self {
        Self {
            bodies,
            ..Self::default()
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Island {
    pub solver: Solver,
    /// Every body that this pass has reached. The island under way is the tail.
    reached: Vec<BodyIndex>,
    first: usize,
    /// By body: its place in `reached`, plus one.
    places: Vec<u32>,
}

impl Island {
    /// Forgets which bodies have been in an island.
    pub fn begin_pass(&mut self, context: &StepContext) {
        self.reached
            .drain(..)
            .for_each(|body| self.places[body.get()] = 0);
        self.first = 0;
        self.fit(context);
    }

    fn fit(&mut self, context: &StepContext) {
        if self.places.len() < context.bodies.len() {
            reserve_snugly(&mut self.places, context.bodies.len());
            self.places.resize(self.places.capacity(), 0);
        }
    }

    /// Fills the solver with all that constraints join to `seed`. Returns `false` if the seed
    /// cannot move, or has been in an island of this pass.
    #[inline(always)]
    pub fn grow(
        &mut self,
        context: &StepContext,
        seed: BodyIndex,
        mut constraint_of: impl FnMut(CandidateIndex) -> Option<ContactConstraint>,
    ) -> bool {
        self.fit(context);
        if self.places[seed.get()] != 0 || !context.bodies[seed].is_free() {
            return false;
        }
        self.solver.clear();
        self.first = self.reached.len();
        self.slot_of(context, seed);
        let mut next = self.first;
        while let Some(&body) = self.reached.get(next) {
            next += 1;
            for (candidate, side) in context.candidates_of(body) {
                if !context.candidates[candidate].threatens() {
                    continue;
                }
                // The side that was reached first has offered this candidate pair already.
                let other = context.proxies[context.candidates[candidate].proxies[1 - side]].body;
                if (1..next as u32).contains(&self.places[other.get()]) {
                    continue;
                }
                let Some(constraint) = constraint_of(candidate) else {
                    continue;
                };
                // Both are zero if the only side that is pushed has been solved with a large
                // island.
                let inverse_masses = context.inverse_masses(candidate, constraint.bodies);
                if inverse_masses != [0.0; 2] {
                    let slots = [
                        self.slot_of(context, constraint.bodies[0]),
                        self.slot_of(context, constraint.bodies[1]),
                    ];
                    self.solver.constraints.push(ExactConstraint::new(
                        candidate,
                        slots,
                        inverse_masses,
                        &constraint,
                    ));
                }
            }
        }
        true
    }

    /// The solver's slot 0 stands for everything that cannot move.
    #[inline(always)]
    fn slot_of(&mut self, context: &StepContext, body: BodyIndex) -> u32 {
        if !context.bodies[body].is_free() {
            return 0;
        }
        if self.places[body.get()] == 0 {
            self.reached.push(body);
            self.places[body.get()] = self.reached.len() as u32;
            self.solver.changes.push(DVec2::ZERO);
        }
        self.places[body.get()] - self.first as u32
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyIndex> {
        self.reached[self.first..].iter().copied()
    }

    /// Each body, with the change that the solver found for it.
    pub fn changes(&self) -> impl Iterator<Item = (BodyIndex, DVec2)> {
        self.bodies().zip(self.solver.changes[1..].iter().copied())
    }
}
