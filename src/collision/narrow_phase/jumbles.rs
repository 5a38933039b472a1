//! Spreads out bodies that were spawned on top of each other by the dozen.
//!
//! Their pairs grow as the square of their number, and no solver could afford them. So each such
//! body is moved once by the sum of its overlaps, which leaves it with a few neighbours.

use super::NarrowPhase;
use crate::math::DVec2;
use crate::storage::RowIndex;
use crate::tolerances::{JUMBLE, JUMBLE_DEPTH, JUMBLE_SPREAD};
use crate::world::{Contact, StepContext, toward};

impl NarrowPhase<'_> {
    /// Lets the pairs within a jumble pass for this step, and lists the shifts that take their place.
    pub(super) fn loosen_jumbles(&mut self) {
        let is_deep = |context: &StepContext, contact: &Contact| {
            contact.gap < -JUMBLE_DEPTH && context.candidates[contact.candidate].pushes_both()
        };
        let context = &*self.context;
        let deep = || {
            context
                .contacts
                .iter()
                .filter(|contact| is_deep(context, contact))
        };
        if deep().nth(JUMBLE * JUMBLE / 2).is_none() {
            return;
        }
        let mut counts = vec![0; context.bodies.len()];
        deep()
            .flat_map(|contact| contact.bodies)
            .for_each(|body| counts[body.get()] += 1);
        if counts.iter().all(|&count| count < JUMBLE) {
            return;
        }

        let mut pushes = vec![DVec2::ZERO; counts.len()];
        for row in self.context.contacts.indices() {
            let contact = self.context.contacts[row];
            if is_deep(self.context, &contact)
                && contact
                    .bodies
                    .iter()
                    .all(|body| counts[body.get()] >= JUMBLE)
            {
                self.note_first_hit(row);
                self.context.let_pass(contact.candidate);
                for (side, body) in contact.bodies.into_iter().enumerate() {
                    pushes[body.get()] -= toward(side, contact.normal) * f64::from(contact.gap);
                }
            }
        }
        // The sum grows with the count, and the radius that they need with its root.
        let shifts = pushes
            .into_iter()
            .zip(counts)
            .map(|(push, count)| push * (JUMBLE_SPREAD / (count.max(1) as f64).sqrt()));
        let shifts = self.context.bodies.indices().zip(shifts);
        self.context
            .jumbled
            .extend(shifts.filter(|&(_, shift)| shift != DVec2::ZERO));
    }
}
