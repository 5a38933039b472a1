//! The one rule for bounces, whichever stage finds the impact.
//!
//! An impact is first solved with no bounce. Then each contact that took part in it asks to part at
//! its restitution times its approach, all together. That may give back no more energy than those
//! contacts took in, times the squares of their restitutions.

use super::constraint::{ContactConstraint, Demand};
use crate::limits::MAX_SPEED;
use crate::math::{DVec2, larger};
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{CONVERGED, EXACT_SPEED, GRAVITY_ROUNDING, TREMBLE};
use crate::world::{BodyIndex, CandidateIndex, Contact};

/// How one constraint was struck.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blow {
    pub approach: f64,
    /// What it took to stop that.
    pub impulse: f64,
    /// When they met.
    pub time: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Bounce {
    /// Twice the energy that may be given back.
    stored: f64,
    /// How much of that comes from restitutions above 1.
    pub(super) gained: f64,
    /// The largest share of its energy that any one contact gives back.
    liveliest: f64,
    /// By slot: the change with no bounce.
    plastic: Vec<DVec2>,
    /// By constraint: the impulse with no bounce.
    stopping: Vec<DVec2>,
}

impl Bounce {
    pub(super) fn begin(&mut self) {
        (self.stored, self.gained, self.liveliest) = (0.0, 0.0, 0.0);
    }
}

impl Step<'_> {
    /// Whether a contact closes faster than gravity alone would make it, and can bounce.
    #[inline(always)]
    pub(super) fn would_bounce(&self, contact: &Contact) -> bool {
        self.context.candidates[contact.candidate].is_bouncy() && {
            let approach = -self
                .context
                .relative_motion(contact.bodies)
                .dot(contact.normal);
            let [first, second] = contact.bodies.both(|body| self.fall(body));
            let noise = if contact.bears_impulse() {
                TREMBLE
            } else {
                CONVERGED
            };
            approach
                > (first - second).dot(contact.normal).abs() * GRAVITY_ROUNDING
                    + noise * self.seconds
        }
    }

    /// The change in each side's motion, for a pair that touches nothing else. One contact cannot
    /// give back more than it took in.
    #[inline(always)]
    pub fn collide_pair(
        &self,
        candidate: CandidateIndex,
        bodies: [BodyIndex; 2],
        normal: DVec2,
        time: f64,
    ) -> [DVec2; 2] {
        let demand = Demand {
            normal,
            motion: self.context.relative_motion(bodies),
            friction: self.context.candidates[candidate].friction,
            ..Demand::default()
        };
        let inverse_masses = self.context.inverse_masses(candidate, bodies);
        let mut constraint = ContactConstraint::new(candidate, [0, 1], inverse_masses, &demand);
        let (approach, mut changes) = (-constraint.motion.x, [DVec2::ZERO; 2]);
        let blow = Blow {
            approach,
            impulse: approach * constraint.mass,
            time,
        };
        constraint.solve(-self.rebound(candidate, normal, blow, time), &mut changes);
        changes
    }

    /// Solves the island as one impact at `time`. Returns whether it converged.
    #[inline]
    pub fn collide(&mut self, time: f64) -> bool {
        let solver = &mut self.scratch.island.solver;
        let error = solver.converge(EXACT_SPEED * self.seconds);
        let converged = error <= CONVERGED * self.seconds;
        if !converged {
            solver.remove_excess();
        }
        self.scratch.bounce.begin();
        let mut lost = 0.0;
        for index in 0..solver.constraints.len() {
            let solver = &self.scratch.island.solver;
            let constraint = &solver.constraints[index];
            lost -= constraint
                .impulse
                .dot(constraint.motion + constraint.velocity(&solver.changes));
            let blow = Blow {
                approach: -constraint.motion.x,
                impulse: constraint.impulse.x,
                time,
            };
            self.ask_for_rebound(index, blow, time);
        }
        self.bounce(lost);
        converged
    }

    /// Sets how fast a constraint that touches is to part, from the moment `now`.
    #[inline(always)]
    pub(super) fn ask_for_rebound(&mut self, index: usize, blow: Blow, now: f64) {
        let constraint = &self.scratch.island.solver.constraints[index];
        let absorbed = larger(blow.impulse, 0.0) * blow.approach;
        let mut rebound = 0.0;
        if absorbed > 0.0 {
            rebound = self.rebound(constraint.candidate, constraint.normal, blow, now);
            let share = rebound * rebound / (blow.approach * blow.approach);
            let gain = self.restitution(constraint.candidate).powi(2) - 1.0;
            let bounce = &mut self.scratch.bounce;
            bounce.stored += share * absorbed;
            bounce.gained += larger(gain, 0.0) * absorbed;
            bounce.liveliest = larger(bounce.liveliest, share);
        } else if absorbed < 0.0 {
            // It was parting, so its push has spent some of what the others took in.
            self.scratch.bounce.stored += absorbed;
        }
        self.scratch.island.solver.constraints[index].gap = -rebound;
    }

    /// A motion is the true velocity at the middle of the step, so gravity's share is taken out
    /// before the bounce and put back after it. Otherwise each bounce would gain or lose height.
    #[inline(always)]
    fn rebound(&self, candidate: CandidateIndex, normal: DVec2, blow: Blow, now: f64) -> f64 {
        if !self.context.is_lively(candidate) {
            return 0.0;
        }
        let [first, second] = self.context.bodies_of(candidate).both(|body| {
            let row = &self.context.bodies[body];
            match (row.is_supported(), row.is_unborne()) {
                (false, _) => self.fall(body),
                (true, false) => (self.fall(body) + self.context.support_of(body))
                    .clamp_length(self.fall(body).length()),
                (true, true) => DVec2::ZERO,
            }
        });
        let sag = -(first - second).dot(normal);
        let speed =
            self.restitution(candidate) * larger(blow.approach + sag * (blow.time - 0.5), 0.0);
        let least = larger(sag * GRAVITY_ROUNDING, 0.0) + EXACT_SPEED * self.seconds;
        if blow.approach <= least || speed <= 0.5 * sag {
            0.0
        } else {
            larger(speed + sag * (now - 0.5), 0.0).min(f64::from(MAX_SPEED) * self.seconds)
        }
    }

    /// Meets the rebounds that were asked for. `lost` is twice the most energy that stopping took.
    #[inline]
    pub(super) fn bounce(&mut self, lost: f64) {
        let (solver, bounce) = (&mut self.scratch.island.solver, &mut self.scratch.bounce);
        if bounce.liveliest == 0.0 {
            return;
        }
        bounce.plastic.clone_from(&solver.changes);
        bounce.stopping.clear();
        bounce.stopping.extend(
            solver
                .constraints
                .iter()
                .map(|constraint| constraint.impulse),
        );
        solver.converge(EXACT_SPEED * self.seconds);
        // A share s of the bounce adds s·linear + s²·square / 2 to the energy.
        let (mut linear, mut square) = (0.0, 0.0);
        for (constraint, &applied) in solver.constraints.iter().zip(&bounce.stopping) {
            let (added, before) = (
                constraint.impulse - applied,
                constraint.velocity(&bounce.plastic),
            );
            linear += added.dot(before);
            square += added.dot(constraint.velocity(&solver.changes) - before);
        }
        let stored = larger(bounce.stored.min(lost * bounce.liveliest), 0.0);
        if 2.0 * linear + square > stored && square > 0.0 {
            let share = ((linear * linear + square * stored).sqrt() - linear) / square;
            for (change, &plastic) in solver.changes.iter_mut().zip(&bounce.plastic) {
                *change = plastic + (*change - plastic) * share;
            }
            for (constraint, &stopping) in solver.constraints.iter_mut().zip(&bounce.stopping) {
                constraint.impulse = stopping + (constraint.impulse - stopping) * share;
            }
        }
    }
}
