//! Solves an island at one moment: the least change, weighted by mass, that meets every constraint.
//!
//! The changes are of velocity or of position, as the caller chooses. The method is projected
//! Gauss–Seidel with Nesterov's momentum, which carries an impulse across `n` bodies in about `n`
//! iterations instead of `n²`.

use super::constraint::{ContactConstraint, Solver};
use crate::math::larger;
use crate::tolerances::{CLUSTER_PRECISION, DIVERGED, EXACT_ITERATIONS, EXACT_WORK};

impl Solver {
    /// Applies the impulses of the last step, as far as they are still asked for.
    pub fn warm_start(&mut self) {
        // A lone body needs none, and they could only jam it between opposite walls.
        let share = if self.body_count() > 1 { 1.0 } else { 0.0 };
        for constraint in &mut self.constraints {
            constraint.impulse *= share;
            constraint.apply(constraint.impulse, &mut self.changes);
        }
        self.remove_excess();
    }

    /// Scales the impulses down until they do no work on the motions that they leave.
    pub fn remove_excess(&mut self) {
        let (mut wanted, mut done) = (0.0, 0.0);
        for constraint in &self.constraints {
            wanted -=
                constraint.impulse.dot(constraint.motion) + constraint.impulse.x * constraint.gap;
            done += constraint.impulse.dot(constraint.difference(&self.changes));
        }
        if wanted < done && done > 0.0 {
            let scale = larger(wanted, 0.0) / done;
            self.constraints
                .iter_mut()
                .for_each(|constraint| constraint.impulse *= scale);
            self.changes.iter_mut().for_each(|change| *change *= scale);
        }
    }

    /// Iterates until no correction is above `tolerance`, or the budget ends. Returns the largest.
    #[inline]
    pub fn converge(&mut self, tolerance: f64) -> f64 {
        self.converge_within(tolerance, EXACT_WORK)
    }

    /// Like `converge`, in at most `work` updates of a constraint.
    #[inline]
    pub fn converge_within(&mut self, tolerance: f64, work: usize) -> f64 {
        if let [constraint] = &mut self.constraints[..] {
            constraint.solve(constraint.gap, &mut self.changes);
            return 0.0;
        }
        let tolerance = if self.is_cluster() {
            tolerance * CLUSTER_PRECISION
        } else {
            tolerance
        };
        self.iterate(tolerance, self.iterations_within(work), |constraint| {
            constraint.gap
        })
    }

    pub fn iterations_within(&self, work: usize) -> usize {
        let [fewest, most] = EXACT_ITERATIONS;
        (work / self.constraints.len().max(1)).clamp(fewest, most)
    }

    /// Like `converge`, with the caller's budget, and its room for each constraint.
    pub fn iterate(
        &mut self,
        tolerance: f64,
        iterations: usize,
        room: impl Fn(&ContactConstraint) -> f64,
    ) -> f64 {
        self.previous.clone_from(&self.changes);
        let is_frictionless = (self.constraints.iter())
            .all(|constraint| constraint.friction == 0.0 && constraint.impulse.y == 0.0);
        let is_shared = self.share_bodies();
        // Chains are solved one after another, so they are the last resort of such a cluster.
        let first_chains = if is_shared {
            EXACT_ITERATIONS[1] / 2
        } else {
            2
        };
        let (mut run, mut momentum, mut error, mut least) = (0.0, 0.0, 0.0, f64::MAX);
        for iteration in 1..=iterations {
            let is_downhill;
            (is_downhill, error) = if is_frictionless {
                self.iterate_without_friction(momentum, &room)
            } else if is_shared {
                self.iterate_once::<true>(momentum, &room)
            } else {
                self.iterate_once::<false>(momentum, &room)
            };
            least = if error < least { error } else { least };
            // The last iteration is left as it is, since only one keeps the impulses in bounds.
            if error < tolerance
                || error > DIVERGED * DIVERGED * DIVERGED * least
                || iteration == iterations
            {
                break;
            }
            run = if is_downhill && error < DIVERGED * least {
                run + 1.0
            } else {
                1.0
            };
            if iteration.is_power_of_two()
                && iteration >= first_chains
                && self.solve_chains(&room) > 2.0 * error
            {
                run = 1.0;
            }
            momentum = (run - 1.0) / (run + 2.0);
            for (change, previous) in self.changes.iter_mut().zip(&mut self.previous) {
                *change += (*change - std::mem::replace(previous, *change)) * momentum;
            }
        }
        error
    }

    /// Friction in a ring of contacts has many answers, and the order of the constraints would pick
    /// one. So a cluster with such a ring solves them side by side, each on its share of a body's
    /// mass, and a symmetric scene stays symmetric. Returns whether this is one.
    fn share_bodies(&mut self) -> bool {
        let is_shared = self.is_cluster()
            && (2..self.constraints.len()).contains(&self.body_count())
            && self
                .constraints
                .iter()
                .any(|constraint| constraint.friction > 0.0);
        if is_shared {
            self.shares.clear();
            self.shares.resize(self.changes.len(), 0.0);
            for slot in self
                .constraints
                .iter()
                .flat_map(|constraint| constraint.slots)
            {
                self.shares[slot as usize] += 1.0;
            }
        }
        is_shared
    }

    /// Returns whether the momentum still leads the right way, and the largest correction.
    #[inline(always)]
    fn iterate_once<const IS_SHARED: bool>(
        &mut self,
        momentum: f64,
        room: impl Fn(&ContactConstraint) -> f64,
    ) -> (bool, f64) {
        let (mut agreement, mut error) = (0.0, 0.0);
        if IS_SHARED {
            self.frozen.clone_from(&self.changes);
        }
        let changes = &mut self.changes[..];
        for constraint in &mut self.constraints {
            // The bodies have coasted already. This keeps the impulse in step with them.
            let coast = constraint.trend * momentum;
            constraint.impulse += coast;
            let [first, second] = constraint.inverse_masses;
            let correction = if IS_SHARED {
                let shares = constraint.slots.map(|slot| self.shares[slot as usize]);
                let mass = 1.0 / (first * shares[0] + second * shares[1]);
                constraint.correct(room(constraint), mass, &self.frozen)
            } else {
                constraint.correct(room(constraint), constraint.mass, changes)
            };
            constraint.apply(correction, changes);
            constraint.trend = coast + correction;
            agreement += correction.dot(constraint.trend) * (first + second);
            error = larger(constraint.effect_squared(correction), error);
        }
        (agreement >= 0.0, error.sqrt())
    }

    /// What `iterate_once` comes to where nothing grips, as when overlap is removed, with less work.
    #[inline(always)]
    fn iterate_without_friction(
        &mut self,
        momentum: f64,
        room: impl Fn(&ContactConstraint) -> f64,
    ) -> (bool, f64) {
        let (mut agreement, mut error) = (0.0, 0.0);
        let changes = &mut self.changes[..];
        for constraint in &mut self.constraints {
            let coast = constraint.trend.x * momentum;
            let before = constraint.impulse.x + coast;
            let speed = constraint.velocity(changes).x + room(constraint);
            let impulse = larger(before - speed * constraint.mass, 0.0);
            let (correction, [first, second]) = (impulse - before, constraint.inverse_masses);
            let trend = coast + correction;
            constraint.push(constraint.normal * correction, changes);
            (constraint.impulse.x, constraint.trend.x) = (impulse, trend);
            agreement += correction * trend * (first + second);
            error = larger((correction * (first + second)).abs(), error);
        }
        (agreement >= 0.0, error)
    }
}
