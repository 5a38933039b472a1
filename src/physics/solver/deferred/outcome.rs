//! Writes what the substeps found to the contacts and the bodies, and removes the overlap left.

use super::members::Record;
use crate::math::{DVec2, larger};
use crate::physics::solver::constraint::ContactConstraint;
use crate::physics::solver::restitution::Blow;
use crate::physics::solver::substep::AMPLE;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{
    EXACT_WORK, GRAZE, KEEP_TOUCH, LEAST_PUSH_OUT, PARTING_ITERATIONS, PUSH_OUT_TOLERANCE,
    RESTING_OVERLAP,
};

impl Step<'_> {
    /// Notes what touched and what it bears, and turns the constraints into those of a bounce.
    pub(super) fn record_impulses(&mut self) {
        self.scratch.bounce.begin();
        let rate = 1.0 / self.scratch.deferred.substeps.length;
        for index in 0..self.scratch.island.solver.constraints.len() {
            let constraint = &mut self.scratch.island.solver.constraints[index];
            let deferred = &mut self.scratch.deferred;
            deferred.records[index].end = constraint.gap_at(1.0, &deferred.substeps.shifts);
            let Record {
                approach,
                start,
                end,
            } = deferred.records[index];
            let total = deferred.substeps.totals[index];
            let (candidate, normal, since) =
                (constraint.candidate, constraint.normal, constraint.since);
            let mut impulse = std::mem::take(&mut constraint.impulse) * rate;
            constraint.gap = if end <= KEEP_TOUCH { 0.0 } else { AMPLE };

            // A constraint can push in the substeps and still end apart, which is no touch.
            if total.x > 0.0 && (end <= KEEP_TOUCH || approach > start) {
                let wait = if approach > start {
                    larger(start, 0.0) / approach
                } else {
                    1.0
                };
                let time = (f64::from(since) + wait).min(1.0);
                self.ask_for_rebound(
                    index,
                    Blow {
                        approach,
                        impulse: total.x,
                        time,
                    },
                    1.0,
                );
                self.note_push(candidate, normal);
            }
            let context = &mut *self.context;
            if let Some(contact) = context
                .contacts
                .at_mut(context.candidates[candidate].contact)
            {
                let [first, second] = contact.bodies.both(|body| {
                    context.bodies[body].is_driven() & context.bodies[body].is_movable()
                });
                let ContactConstraint { gap, mass, .. } =
                    self.scratch.island.solver.constraints[index];
                // A rebound that cannot lift what the contact bears must not make it forget that.
                // The pile above would fall through it in every step.
                let (rebound, load) = (-gap, total.x / mass - approach);
                if rebound > 0.0 && (rebound >= load || first | second) {
                    impulse = DVec2::ZERO;
                } else if first | second {
                    // What the game drives is an impact in each step until its mean is borne.
                    impulse = total;
                }
                contact.impulse = impulse.narrow().into();
            }
        }
    }

    /// Removes overlap, as the solver's changes. Returns the largest correction that was left.
    pub(super) fn part_members(&mut self) -> f64 {
        let (solver, deferred) = (&mut self.scratch.island.solver, &self.scratch.deferred);
        let mut deepest = 0.0;
        for (constraint, record) in solver.constraints.iter_mut().zip(&deferred.records) {
            let start = -larger(-record.start, 0.0);
            let least =
                (self.allowance).least_gap_after_substeps(start, constraint.is_between_bodies());
            constraint.gap = record.end - least;
            deepest = larger(-constraint.gap, deepest);
        }
        solver.changes.fill(DVec2::ZERO);
        if deepest <= LEAST_PUSH_OUT {
            return 0.0;
        }

        for constraint in &mut solver.constraints {
            (constraint.motion, constraint.impulse) = (DVec2::ZERO, DVec2::ZERO);
            constraint.friction = 0.0;
            // With its true mass, a heavy body that has sunk into light ones would hardly rise.
            constraint.inverse_masses = constraint
                .inverse_masses
                .both(|inverse| (inverse as f32).sqrt().sqrt().into());
            constraint.mass = 1.0 / (constraint.inverse_masses[0] + constraint.inverse_masses[1]);
        }
        if solver.is_cluster() {
            return solver.converge(PUSH_OUT_TOLERANCE);
        }
        let room = |constraint: &ContactConstraint| constraint.gap;
        let (error, enough) = (
            solver.iterate(0.0, PARTING_ITERATIONS, room),
            0.5 * RESTING_OVERLAP,
        );
        if error <= enough {
            return error;
        }
        let substeps = (1.0 / deferred.substeps.length) as usize;
        solver.iterate(
            enough,
            substeps.max(solver.iterations_within(EXACT_WORK)),
            room,
        )
    }

    /// Gives each body the chord of its path.
    pub(super) fn move_members(&mut self) {
        for place in 0..self.scratch.island.bodies().len() {
            let (island, deferred) = (&self.scratch.island, &self.scratch.deferred);
            let (body, shift) = (island.bodies()[place], deferred.substeps.shifts[place + 1]);
            let row = &mut self.context.bodies[body];
            let since = f64::from(row.since);
            let chord = if 1.0 - since > deferred.substeps.length {
                shift / (1.0 - since)
            } else {
                DVec2::ZERO
            };
            (row.origin, row.motion) = (row.origin - chord * since, row.motion + chord);
            row.shift +=
                (island.solver.changes[place + 1] + shift - chord * (1.0 - since)).narrow();
            row.set_sunk(true);
            let (start, end) = (row.at(since), row.end());
            let has_margin = row.is_straight() && !(row.is_jumped() | row.is_character());
            if !(has_margin && deferred.members[place].covers(end)) {
                self.requery(body, start, end);
            }
            self.context.invalidate_candidates(body);
        }
    }

    /// Tells the later stages, and the next step, what is left to do. `error` is `part_members`'s.
    pub(super) fn mark_pairs(&mut self, error: f64) {
        let (context, solver) = (&mut *self.context, &self.scratch.island.solver);
        let deferred = &self.scratch.deferred;
        let is_calm = deferred.substeps.error <= deferred.substeps.converged();
        let is_astir = !(solver.is_cluster() || is_calm && error <= LEAST_PUSH_OUT);
        for (constraint, record) in solver.constraints.iter().zip(&deferred.records) {
            let gap = record.end + constraint.difference(&solver.changes).x;
            let row = &mut context.candidates[constraint.candidate];
            let contact = context.contacts.at(row.contact);
            row.set_substepped(true);
            row.set_clear(gap > KEEP_TOUCH && contact.is_none());
            if let Some(contact) = contact.filter(|contact| contact.bears_impulse()) {
                for body in contact.bodies {
                    let body = &mut context.bodies[body];
                    body.set_supported(true);
                    body.set_agitated(is_astir && body.is_movable());
                }
            }
            let is_squeezed = gap < -1.5 * GRAZE || error > KEEP_TOUCH && gap <= KEEP_TOUCH;
            if is_squeezed && constraint.slots.contains(&0) {
                self.scratch
                    .unsettled
                    .push(context.pushed_body_of(constraint.candidate));
            }
        }
    }
}
