//! Spares the solver the islands that the last step's impulses still hold at rest.
//!
//! Whether they do can be told contact by contact, so such an island is never gathered.

use super::resting::{changed, take_change};
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::storage::{Both, RowIndex, reserve_snugly};
use crate::tolerances::{NOISE, TOUCH};
use crate::world::{BodyIndex, Contact, StepContext, toward};

#[derive(Debug, Default)]
pub(crate) struct Balance {
    /// By body: the change of motion that those impulses would make. Empty if there are none.
    supports: Vec<DVec2>,
    /// By body: whether its island must be solved.
    is_upset: Vec<bool>,
    unvisited: Vec<BodyIndex>,
}

impl Balance {
    #[inline(always)]
    pub(super) fn is_upset(&self, contact: &Contact) -> bool {
        (contact.bodies.iter()).any(|body| self.is_upset[body.get()])
    }

    /// Marks all that rest on a contact's bodies, or that those rest on.
    #[inline(always)]
    fn upset(&mut self, context: &StepContext, contact: &Contact) {
        contact.bodies.both(|body| self.reach(context, body));
        while let Some(body) = self.unvisited.pop() {
            for (candidate, side) in context.candidates_of(body) {
                let contact = context.contact_at(candidate);
                if let Some(contact) = contact.filter(|contact| contact.is_resting()) {
                    self.reach(context, contact.bodies[1 - side]);
                }
            }
        }
    }

    #[inline(always)]
    fn reach(&mut self, context: &StepContext, body: BodyIndex) {
        if !self.is_upset[body.get()] && context.bodies[body].is_movable() {
            self.is_upset[body.get()] = true;
            self.unvisited.push(body);
        }
    }

    fn sum_supports(&mut self, context: &StepContext) {
        let supports = &mut self.supports;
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
    fn is_balanced(&self, context: &StepContext, contact: &Contact) -> bool {
        let motion_of = |body: BodyIndex| {
            let support = self.supports.get(body.get()).copied();
            changed(context.bodies[body].motion, support.unwrap_or_default())
        };
        let ([first, second], [push, grip]) = (contact.bodies.both(motion_of), contact.impulse);
        if push > 0.0 {
            // The friction may have changed. A grip that was at its limit may have been rounded up.
            let most_grip = context.candidates[contact.candidate].friction * push;
            (first == DVec2::ZERO) & (second == DVec2::ZERO)
                && (f64::from(contact.gap) <= TOUCH)
                    & (grip.abs() <= most_grip * (1.0 + NOISE as f32))
        } else {
            (first - second).dot(contact.normal) >= 0.0
        }
    }
}

/// Whether it rests, and has been neither solved nor left to the substeps.
#[inline(always)]
pub(super) fn is_pending(context: &StepContext, contact: &Contact) -> bool {
    contact.is_resting() & !contact.is_borne()
        && !(contact.bodies.iter()).any(|&body| context.bodies[body].is_deferred())
}

impl Step<'_> {
    pub(super) fn find_upset_islands(&mut self) {
        let (context, balance) = (&*self.context, &mut self.scratch.balance);
        balance.sum_supports(context);
        balance.is_upset.clear();
        reserve_snugly(&mut balance.is_upset, context.bodies.len());
        balance.is_upset.resize(context.bodies.len(), false);
        for contact in context.contacts.iter() {
            if is_pending(context, contact)
                && !balance.is_upset(contact)
                && !balance.is_balanced(context, contact)
            {
                balance.upset(context, contact);
            }
        }
    }

    /// Comes once those have been solved, and gives the rest the impulses that they had.
    pub(super) fn keep_balance(&mut self) {
        for row in self.context.contacts.indices() {
            let contact = &self.context.contacts[row];
            if !is_pending(self.context, contact) {
                continue;
            }
            for body in contact.bodies {
                let support = self.scratch.balance.supports.get_mut(body.get());
                let change = support.map(std::mem::take).unwrap_or_default();
                take_change(self.context, body, change, &mut self.scratch.moved);
            }
            self.context.contacts[row].set_borne(true);
        }
    }
}
