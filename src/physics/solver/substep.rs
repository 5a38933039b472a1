//! Takes an island through a step in substeps, with two iterations in each.
//!
//! Each substep starts from the impulses of the one before, so a contact that has not converged
//! acts as a spring whose stiffness grows with the square of the number of substeps. The island
//! shortens its substeps until no such spring is compressed by more than [`GIVE`].

use super::constraint::{ContactConstraint, Solver};
use crate::limits::MAX_SPEED;
use crate::math::{DVec2, larger};
use crate::tolerances::{
    CLUSTER_PRECISION, CLUSTER_WORK_SHARE, CONSTRAINTS_PER_BODY, CONVERGED, EXACT_ITERATIONS,
    EXACT_SPEED, EXACT_WORK, GIVE, KEEP_TOUCH, SUBSTEP_WORK, SUBSTEPS, TREMBLE,
};

/// The room of a constraint that does not hold at the moment. Infinity would spoil sums.
pub(super) const AMPLE: f64 = 1e9;

#[derive(Debug, Default)]
pub(super) struct Substeps {
    /// Of the whole step.
    seconds: f64,
    /// How much of the step has passed.
    pub time: f64,
    /// The share of the step that the next substep takes.
    pub length: f64,
    /// How many are to come.
    pub left: usize,
    /// By slot: how far the changes have moved the body off its path.
    pub shifts: Vec<DVec2>,
    /// By slot: how fast its change grew in the last substep.
    pub accelerations: Vec<DVec2>,
    /// By slot: the change as the substep under way began.
    before: Vec<DVec2>,
    /// By constraint: the sum of its impulses so far.
    pub totals: Vec<DVec2>,
    /// The largest correction in the last iteration.
    pub error: f64,
}

impl ContactConstraint {
    #[inline(always)]
    pub(super) fn gap_at(&self, time: f64, shifts: &[DVec2]) -> f64 {
        self.gap + self.motion.x * time + self.difference(shifts).x
    }
}

impl Substeps {
    /// Until `shorten` is called, there is one substep, and impulses are those of a whole step.
    pub fn begin(&mut self, seconds: f64) {
        self.seconds = seconds;
        (self.time, self.length, self.left) = (0.0, 1.0, 1);
        self.totals.clear();
        for vectors in [&mut self.shifts, &mut self.accelerations] {
            vectors.clear();
            vectors.push(DVec2::ZERO);
        }
    }

    /// Divides the rest of the step into substeps of which a whole step would have `count`, as far
    /// as the budget allows. They never lengthen, since that would give the springs energy.
    pub fn shorten(&mut self, solver: &mut Solver, count: f64) {
        let ([fewest, most], [least_work, most_work]) = (SUBSTEPS, SUBSTEP_WORK);
        let size = solver.constraints.len().max(solver.changes.len());
        let most_work = most_work.min(CONSTRAINTS_PER_BODY * most * solver.changes.len());
        let most = (most_work / size).clamp(fewest, most);
        // A small island can afford to be firmer than it must be. A cluster iterates instead.
        let fewest = if solver.is_cluster() {
            fewest
        } else {
            (least_work / size).clamp(fewest, most)
        };
        let left = (count.clamp(fewest as f64, most as f64) * (1.0 - self.time)).round() as usize;
        if left > self.left {
            let length = (1.0 - self.time) / left as f64;
            for constraint in &mut solver.constraints {
                constraint.impulse *= length / self.length;
            }
            (self.left, self.length) = (left, length);
        }
    }

    /// Applies the last substep's impulses again, which needs no pass over the constraints.
    pub fn warm_start(&mut self, solver: &mut Solver) {
        self.before.clone_from(&solver.changes);
        for (change, &acceleration) in solver.changes.iter_mut().zip(&self.accelerations) {
            *change += acceleration * self.length;
        }
    }

    /// How fast a constraint may close in the next substep. Overlap asks for no speed: it is only
    /// kept from growing. Beyond `reach`, it does not hold.
    #[inline(always)]
    fn room(&self, reach: f64) -> impl Fn(&ContactConstraint) -> f64 {
        let (time, until, rate, shifts) = (
            self.time,
            self.time + self.length,
            1.0 / self.length,
            &self.shifts[..],
        );
        #[inline(always)]
        move |constraint| {
            let gap = constraint.gap_at(time, shifts);
            let holds = (gap <= reach) & (f64::from(constraint.since) < until);
            if holds {
                larger(gap, 0.0) * rate
            } else {
                AMPLE
            }
        }
    }

    /// Like `warm_start`, for the bodies that have joined since.
    pub fn catch_up(&mut self, solver: &mut Solver) {
        for slot in self.before.len()..solver.changes.len() {
            self.before.push(solver.changes[slot]);
            solver.changes[slot] += self.accelerations[slot] * self.length;
        }
    }

    /// A cluster can afford to converge in each substep. Returns whether this is one, and did.
    fn converge(&self, solver: &mut Solver, room: impl Fn(&ContactConstraint) -> f64) -> bool {
        solver.is_cluster() && {
            let share = (CLUSTER_WORK_SHARE * EXACT_WORK as f64 * self.length) as usize;
            let iterations =
                (share / solver.constraints.len().max(1)).clamp(1, EXACT_ITERATIONS[1]);
            let tolerance = EXACT_SPEED * CLUSTER_PRECISION * self.length * self.seconds;
            solver.iterate(tolerance, iterations, room) < self.converged()
        }
    }

    /// The largest correction of a substep that has converged.
    pub fn converged(&self) -> f64 {
        CONVERGED * self.seconds * self.length
    }

    /// The iteration that finds the velocities that the bodies move with, from one constraint on.
    pub fn solve(&self, solver: &mut Solver, first: usize) {
        let (mut error, room) = (0.0, self.room(AMPLE));
        if self.converge(solver, &room) {
            return;
        }
        let changes = &mut solver.changes[..];
        for constraint in &mut solver.constraints[first..] {
            let correction = constraint.solve(room(constraint), changes);
            error = larger(constraint.effect_squared(correction), error);
        }
        let error = error.sqrt();
        if error <= self.converged() {
            return;
        }
        // Friction can keep a pile that is all but still trembling for ever. More iterations damp it.
        if error < TREMBLE * self.seconds {
            let count = solver.constraints.len();
            for index in (first..count).rev().chain(first..count) {
                let constraint = &mut solver.constraints[index];
                constraint.solve(room(constraint), changes);
            }
        }
        solver.solve_chains(room);
    }

    /// Constraints that contradict each other have no answer, and iterations with momentum can run
    /// away in search of one. Those that ask for a change that no body can make are taken back.
    fn undo_runaway(&self, solver: &mut Solver) {
        let most = 2.0 * f64::from(MAX_SPEED) * self.seconds;
        let is_possible = |change: &DVec2| change.length_squared() <= most * most;
        if !solver.changes.iter().all(is_possible) {
            for (change, &before) in solver.changes.iter_mut().zip(&self.before) {
                *change = if is_possible(&before) {
                    before
                } else {
                    DVec2::ZERO
                };
            }
            for constraint in &mut solver.constraints {
                constraint.impulse = DVec2::ZERO;
            }
        }
    }

    /// Moves the bodies, and iterates once more. Without that, friction would make them shake. It
    /// goes backwards, so that no wave can run round the list and grow.
    pub fn advance(&mut self, solver: &mut Solver) {
        let (length, rate) = (self.length, 1.0 / self.length);
        self.undo_runaway(solver);
        for (shift, &change) in self.shifts.iter_mut().zip(&solver.changes) {
            *shift += change * length;
        }
        self.left -= 1;
        self.time = 1.0 - self.left as f64 * length;

        // What has yet to touch when the step ends keeps its speed for the next.
        let mut totals = std::mem::take(&mut self.totals);
        totals.resize(solver.constraints.len(), DVec2::ZERO);
        let room = self.room(if self.left == 0 { KEEP_TOUCH } else { AMPLE });
        if solver.is_cluster() {
            self.converge(solver, &room);
            self.undo_runaway(solver);
        }
        let (mut error, mut compression) = (0.0, 0.0);
        let changes = &mut solver.changes[..];
        for (constraint, total) in solver.constraints.iter_mut().zip(&mut totals).rev() {
            let correction = constraint.correct(room(constraint), constraint.mass, changes);
            // Read before anything else is written, or it is loaded again from a store still under way.
            let impulse = constraint.impulse;
            error = larger(constraint.effect_squared(correction), error);
            compression = larger(constraint.effect_squared(impulse), compression);
            constraint.apply(correction, changes);
            *total += impulse;
        }
        drop(room);
        self.totals = totals;
        self.error = error.sqrt();
        let changes = solver.changes.iter().zip(&self.before);
        for (acceleration, (&change, &previous)) in self.accelerations.iter_mut().zip(changes) {
            *acceleration = (change - previous) * rate;
        }
        let excess = compression.sqrt() * length / GIVE;
        if excess > 1.0 {
            self.shorten(solver, rate * excess.sqrt());
        }
    }
}
