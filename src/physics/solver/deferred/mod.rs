//! Moves the islands that exact solving and impacts in time order have given up on.
//!
//! Every candidate pair of such an island becomes a constraint, whether it touches yet or not, and
//! the island goes through the step in substeps.

mod energy;
mod members;
mod outcome;

use members::{Member, Record};

use super::constraint::Solver;
use super::substep::Substeps;
use crate::math::{DVec2, larger};
use crate::physics::step::{Scratch, Step};
use crate::world::BodyIndex;

#[derive(Debug, Default)]
pub(crate) struct Deferred {
    pub bodies: Vec<BodyIndex>,
    substeps: Substeps,
    /// By slot, from 1.
    members: Vec<Member>,
    /// By slot: the least gap of its constraints.
    nearest: Vec<f64>,
    /// By constraint.
    records: Vec<Record>,
    /// Twice the energy that the island may end with.
    budget: f64,
    /// The motion that each body leaves the step with. The island under way is the tail.
    last_motions: Vec<(BodyIndex, DVec2)>,
}

impl Deferred {
    /// See `give_last_motions`.
    pub fn leave_with(&mut self, body: BodyIndex, motion: DVec2) {
        self.last_motions.push((body, motion));
    }
}

impl Scratch {
    fn substeps_and_solver(&mut self) -> (&mut Substeps, &mut Solver) {
        (&mut self.deferred.substeps, &mut self.island.solver)
    }
}

impl Step<'_> {
    /// Leaves the rest of a body's step to the substeps. Its path must not bend before then.
    #[inline]
    pub fn defer(&mut self, body: BodyIndex) {
        let row = &mut self.context.bodies[body];
        if row.is_movable() && !row.is_deferred() {
            row.set_deferred(true);
            self.scratch.deferred.bodies.push(body);
        }
    }

    pub fn substep_deferred(&mut self) {
        self.scratch.island.begin_pass();
        for place in 0..self.scratch.deferred.bodies.len() {
            let seed = self.scratch.deferred.bodies[place];
            if !self.scratch.committed.contains(seed)
                && self.scratch.island.begin(self.context, seed)
            {
                self.substep_island();
            }
        }
        self.scratch.deferred.bodies.clear();
    }

    /// Until now their motions were the chords of their paths, which is what events need.
    pub fn give_last_motions(&mut self) {
        for (body, motion) in self.scratch.deferred.last_motions.drain(..) {
            self.context.bodies[body].leave_with(motion);
        }
    }

    fn substep_island(&mut self) {
        let deferred = &mut self.scratch.deferred;
        deferred.substeps.begin(self.seconds);
        deferred.members.clear();
        deferred.nearest.clear();
        deferred.records.clear();
        deferred.budget = 0.0;
        let count = self.grow_island();
        let (substeps, solver) = self.scratch.substeps_and_solver();
        substeps.shorten(solver, count);
        while self.scratch.deferred.substeps.left > 0 {
            self.substep();
        }

        self.record_impulses();
        self.bounce(f64::MAX);
        self.scratch.deferred.budget += self.scratch.bounce.gained;
        let held = self.add_pushers_work();
        for (body, change) in self.scratch.island.changes() {
            let motion = self.context.bodies[body].motion + change;
            self.scratch.deferred.last_motions.push((body, motion));
        }
        let error = self.part_members();
        self.cap_energy(held);
        self.move_members();
        self.mark_pairs(error);
    }

    /// A body that is about to leave its region is paired anew before it moves.
    fn substep(&mut self) {
        let (substeps, solver) = self.scratch.substeps_and_solver();
        substeps.warm_start(solver);
        let (mut solved, mut count) = (0, 0.0);
        while solved < self.scratch.island.solver.constraints.len() {
            let (substeps, solver) = self.scratch.substeps_and_solver();
            substeps.solve(solver, solved);
            solved = solver.constraints.len();
            if self.requery_members() {
                count = larger(self.grow_island(), count);
                let (substeps, solver) = self.scratch.substeps_and_solver();
                substeps.catch_up(solver);
            }
        }
        let (substeps, solver) = self.scratch.substeps_and_solver();
        substeps.advance(solver);
        substeps.shorten(solver, count);
    }
}
