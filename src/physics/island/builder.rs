//! Gathers bodies that push on each other, so that each group is solved alone.

use crate::math::DVec2;
use crate::physics::solver::{ContactConstraint, Demand, Solver};
use crate::storage::{Both, RowIndex, reserve_snugly};
use crate::world::{BodyIndex, CandidateIndex, StepContext};

/// The island under way. A body is in at most one island of a pass.
#[derive(Debug, Default)]
pub(crate) struct Island {
    pub solver: Solver,
    /// Every body that this pass has reached. The island under way is the tail.
    reached: Vec<BodyIndex>,
    first: usize,
    /// How many of them have offered their candidate pairs.
    visited: usize,
    /// By body: its place in `reached`, plus one.
    places: Vec<u32>,
}

impl Island {
    /// Forgets which bodies have been in an island.
    #[inline]
    pub fn begin_pass(&mut self) {
        self.reached
            .drain(..)
            .for_each(|body| self.places[body.get()] = 0);
    }

    #[inline(always)]
    fn fit(&mut self, context: &StepContext) {
        if self.places.len() < context.bodies.len() {
            reserve_snugly(&mut self.places, context.bodies.len());
            self.places.resize(self.places.capacity(), 0);
        }
    }

    /// Starts an island with one body. Returns `false` if it has been in one in this pass.
    #[inline(always)]
    pub fn begin(&mut self, context: &StepContext, seed: BodyIndex) -> bool {
        self.fit(context);
        let is_new = self.places[seed.get()] == 0;
        if is_new {
            self.solver.clear();
            (self.first, self.visited) = (self.reached.len(), self.reached.len());
            self.admit(context, seed);
        }
        is_new
    }

    /// Fills the solver with all that demands join to `seed`. Returns `false` as `begin` does.
    #[inline(always)]
    pub fn build(
        &mut self,
        context: &StepContext,
        seed: BodyIndex,
        mut demand_of: impl FnMut(CandidateIndex) -> Option<Demand>,
    ) -> bool {
        self.begin(context, seed) && self.grow(context, usize::MAX, |_, pair| demand_of(pair))
    }

    /// Adds all that demands join to the island. Returns `false` once it has over `most` bodies.
    #[inline(always)]
    pub fn grow(
        &mut self,
        context: &StepContext,
        most: usize,
        mut demand_of: impl FnMut(&Self, CandidateIndex) -> Option<Demand>,
    ) -> bool {
        while let Some(&body) = self.reached.get(self.visited) {
            if self.solver.body_count() > most {
                return false;
            }
            self.visited += 1;
            for (candidate, side) in context.candidates_of(body) {
                let row = &context.candidates[candidate];
                let other = context.proxies[row.proxies[1 - side]].body;
                // A body that was visited first has offered this candidate pair already.
                if row.blocks()
                    && !(1..self.visited as u32).contains(&self.places[other.get()])
                    && let Some(demand) = demand_of(self, candidate)
                {
                    self.join(context, candidate, &demand);
                }
            }
        }
        true
    }

    /// Whether a candidate pair that was made just now is the island's, and `grow` would miss it.
    pub fn has_missed(&mut self, context: &StepContext, candidate: CandidateIndex) -> bool {
        self.fit(context);
        let places = context
            .bodies_of(candidate)
            .both(|body| self.places[body.get()] as usize);
        context.candidates[candidate].blocks()
            && !places.iter().any(|place| (1..=self.first).contains(place))
            && places
                .iter()
                .any(|place| (1..=self.visited).contains(place))
    }

    /// Adds one constraint, and the bodies that it joins.
    #[inline(always)]
    pub fn join(&mut self, context: &StepContext, candidate: CandidateIndex, demand: &Demand) {
        let bodies = context.bodies_of(candidate);
        let inverse_masses = context.inverse_masses(candidate, bodies);
        if inverse_masses != [0.0; 2] {
            let slots = [
                self.admit(context, bodies[0]),
                self.admit(context, bodies[1]),
            ];
            let constraint = ContactConstraint::new(candidate, slots, inverse_masses, demand);
            self.solver.constraints.push(constraint);
        }
    }

    #[inline(always)]
    pub fn admit(&mut self, context: &StepContext, body: BodyIndex) -> u32 {
        if !context.bodies[body].is_movable() {
            return 0;
        }
        if self.places[body.get()] == 0 {
            self.reached.push(body);
            self.places[body.get()] = self.reached.len() as u32;
            self.solver.changes.push(DVec2::ZERO);
        }
        self.places[body.get()] - self.first as u32
    }

    /// A body's slot in the solver, or 0 if it is not in the island.
    #[inline(always)]
    pub fn slot_of(&self, body: BodyIndex) -> usize {
        (self.places[body.get()] as usize).saturating_sub(self.first)
    }

    /// In the order of their slots, from 1.
    pub fn bodies(&self) -> &[BodyIndex] {
        &self.reached[self.first..]
    }

    /// Each body, with the change that the solver found for it.
    pub fn changes(&self) -> impl Iterator<Item = (BodyIndex, DVec2)> {
        let changes = self.solver.changes[1..].iter().copied();
        self.bodies().iter().copied().zip(changes)
    }
}
