//! Spares the solver the islands that the last step's impulses still hold at rest.
//!
//! Whether they do can be told contact by contact, so such an island is never gathered.

use super::resting::{changed, take_change};
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::storage::{Both, RowIndex, reserve_snugly};
use crate::tolerances::{NOISE, TOUCH};
use crate::world::{BodyIndex, Contact, StepContext, toward};

/// Whether it rests, and has been neither solved nor left to the substeps.
#[inline(always)]
pub(super) fn is_pending(context: &StepContext, contact: &Contact) -> bool {
    contact.is_resting() & !contact.is_borne()
        && !(contact.bodies.iter()).any(|&body| context.bodies[body].is_deferred())
}

impl Step<'_> {
    /// Adds up what those impulses would do to each body. The list is left empty if there are none.
    pub(super) fn sum_supports(&mut self) {
        let (context, supports) = (&*self.context, &mut self.scratch.supports);
        supports.clear();
        let bears = |contact: &&Contact| contact.bears_impulse() && is_pending(context, contact);
        for contact in context.contacts.iter().filter(bears) {
            if supports.is_empty() {
                reserve_snugly(supports, context.bodies.len());
                supports.resize(context.bodies.len(), DVec2::ZERO);
            }
            let inverse_masses = context.inverse_masses(contact.candidate, contact.bodies);
            for side in 0..2 {
                supports[contact.bodies[side].get()] +=
                    toward(side, contact.impulse_in_world()) * inverse_masses[side];
            }
        }
    }

    /// Whether a contact's impulse is its solution, given that all the others' are.
    #[inline(always)]
    pub(super) fn is_balanced(&self, contact: &Contact) -> bool {
        let motion_of = |body: BodyIndex| {
            let support = self.scratch.supports.get(body.get()).copied();
            changed(
                self.context.bodies[body].motion,
                support.unwrap_or_default(),
            )
        };
        let ([first, second], [push, grip]) = (contact.bodies.both(motion_of), contact.impulse);
        if push > 0.0 {
            // The friction may have changed. A grip that was at its limit may have been rounded up.
            let most_grip = self.context.candidates[contact.candidate].friction * push;
            (first == DVec2::ZERO) & (second == DVec2::ZERO)
                && (f64::from(contact.gap) <= TOUCH)
                    & (grip.abs() <= most_grip * (1.0 + NOISE as f32))
        } else {
            (first - second).dot(contact.normal) >= 0.0
        }
    }

    /// Comes once each contact that is not balanced has had its island solved.
    pub(super) fn keep_balance(&mut self) {
        for row in self.context.contacts.indices() {
            let contact = &self.context.contacts[row];
            if !is_pending(self.context, contact) {
                continue;
            }
            for body in contact.bodies {
                let support = self.scratch.supports.get_mut(body.get());
                let change = support.map(std::mem::take).unwrap_or_default();
                take_change(self.context, body, change, &mut self.scratch.moved);
            }
            self.context.contacts[row].set_borne(true);
        }
    }
}
