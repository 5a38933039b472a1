//! Writes an island's outcome to the step.

use super::joints::write_burden;
use super::outcome::{Bend, BodyOutcome, Ending, Outcomes, Span, Standing};
use super::schedule::IslandIndex;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::storage::RowIndex;
use crate::world::{BodyIndex, CandidateIndex, ContactIndex, ManifoldImpulse, StepContext};

/// What the islands of this step have left for later stages.
#[derive(Debug, Default)]
pub(crate) struct Committed {
    /// By body: whether it is movable, and has been in one. It is empty until the first.
    bodies: Vec<bool>,
    /// What their contacts bear, to be cached once they have pairs.
    borne: Vec<(ContactIndex, ManifoldImpulse)>,
}

impl Committed {
    pub(super) fn clear(&mut self) {
        self.bodies.clear();
    }

    #[inline(always)]
    pub fn contains(&self, body: BodyIndex) -> bool {
        self.bodies.get(body.get()) == Some(&true)
    }

    #[inline(always)]
    pub fn contains_either(&self, context: &StepContext, candidate: CandidateIndex) -> bool {
        !self.bodies.is_empty()
            && (context.bodies_of(candidate).iter()).any(|&body| self.contains(body))
    }
}

impl Step<'_> {
    /// Whether all that a draft read is as it was, so that solving it now would give the same.
    pub(super) fn is_current(&self, island: IslandIndex, outcomes: &Outcomes, span: &Span) -> bool {
        let bodies = &self.context.bodies;
        span.known_bodies.is_none_or(|count| count == bodies.len())
            && outcomes.bodies[span.bodies.clone()].iter().all(|outcome| {
                [island, IslandIndex::NONE].contains(&self.scratch.schedule.holder(outcome.body))
                    && bodies[outcome.body].first_candidate == outcome.first_candidate
            })
    }

    pub(super) fn commit(&mut self, outcomes: &Outcomes, span: &Span) {
        for burden in &outcomes.burdens[span.burdens.clone()] {
            write_burden(self, burden);
        }
        for &(candidate, standing) in &outcomes.pairs[span.pairs.clone()] {
            self.commit_pair(candidate, standing);
        }
        for outcome in &outcomes.contacts[span.contacts.clone()] {
            let row = self.context.put_contact(outcome.contact);
            if let Some(hit) = outcome.first_hit {
                self.context.first_hits[row] = hit;
            }
            let borne = outcome.borne.map(|impulse| (row, impulse));
            self.scratch.committed.borne.extend(borne);
        }
        for &bend in &outcomes.bends[span.bends.clone()] {
            self.commit_bend(bend, span.substep);
        }
        let known = self.context.bodies.capacity();
        self.scratch.committed.bodies.resize(known, false);
        for outcome in &outcomes.bodies[span.bodies.clone()] {
            self.scratch.committed.bodies[outcome.body.get()] = true;
            self.commit_body(outcome, span.substep);
        }
    }

    #[inline(always)]
    fn commit_pair(&mut self, candidate: CandidateIndex, standing: Standing) {
        let row = &mut self.context.candidates[candidate];
        if standing.is_substepped {
            row.set_substepped(true);
        }
        if standing.is_final {
            row.set_final(true);
        } else {
            row.invalidate();
        }
        if standing.is_squeezed {
            (self.scratch.pressed).extend(self.context.bodies_of(candidate));
        }
        if let Some((body, is_pressed)) = standing.sunk {
            let scratch = &mut *self.scratch;
            if is_pressed {
                scratch.pressed.push(body);
            } else {
                scratch.unsettled.push(body);
            }
        }
    }

    #[inline(always)]
    fn commit_bend(&mut self, Bend { body, time, at }: Bend, substep: f64) {
        let row = &mut self.context.bodies[body];
        if row.is_character() && time < 1.0 {
            return;
        }
        let (since, start) = (f64::from(row.since), row.at(row.since.into()));
        if time == 1.0 && row.is_straight() && at == start {
            row.motion = DVec2::ZERO;
        } else if time - since > 0.5 * substep {
            row.motion = (at - start) / (time - since);
            row.origin = start - row.motion * since;
            let motion = row.motion;
            self.context.redirect(body, time, motion);
        } else if time == 1.0 {
            row.shift += (at - row.at(1.0)).narrow();
        }
    }

    #[inline(always)]
    fn commit_body(&mut self, outcome: &BodyOutcome, substep: f64) {
        let body = outcome.body;
        let motion = match outcome.ending {
            Ending::Untouched => return,
            Ending::Coasted => self.context.bodies[body].motion,
            Ending::Pushed { motion, .. } => motion,
        };
        self.scratch.deferred.leave_with(body, motion);
        let (time, at) = (1.0, outcome.end);
        self.commit_bend(Bend { body, time, at }, substep);
        if let Ending::Pushed { is_borne, turn, .. } = outcome.ending {
            let row = &mut self.context.bodies[body];
            row.set_supported(is_borne);
            row.set_sunk(true);
            if row.is_articulated() {
                *self.context.turn_mut(body) = turn;
            }
            self.scratch.substepped.push(body);
        }
    }

    /// Comes once the pair-status map has a pair for each contact.
    pub fn cache_manifolds(&mut self) {
        let (contacts, borne) = (&self.context.contacts, &mut self.scratch.committed.borne);
        borne.retain(|&(row, _)| contacts[row].is_touched());
        for &(row, _) in borne.iter() {
            self.impulses.forget_manifolds(contacts[row].pair);
        }
        // A crush takes a contact's impulse away.
        for (row, impulse) in borne
            .drain(..)
            .filter(|&(row, _)| contacts[row].bears_impulse())
        {
            let contact = &contacts[row];
            let impulse = ManifoldImpulse {
                feature: self.context.feature_of(contact),
                ..impulse.seen_from(contact.older_side())
            };
            self.impulses.add_manifold(contact.pair, impulse);
        }
    }
}
