//! After everything has moved: stops the contacts that closed on the way from closing further.

use super::constraint::Demand;
use super::crush::is_press;
use super::resting::{changed, slips_past};
use crate::physics::step::Step;
use crate::tolerances::CONVERGED;

impl Step<'_> {
    pub fn stop_closing(&mut self) {
        self.scratch.closing.clear();
        for row in self.context.contacts.indices() {
            let contact = &self.context.contacts[row];
            let holds = contact.is_closed()
                && self.context.candidates[contact.candidate].is_open()
                && !contact.is_underfoot()
                && !(contact.is_crushed() && is_press(self.context, contact))
                && !slips_past(self.context, contact, 1.0);
            let approach = || {
                -self
                    .context
                    .relative_motion(contact.bodies)
                    .dot(contact.normal)
            };
            if holds && approach() > CONVERGED * self.seconds {
                self.scratch.closing.push(row);
            }
            self.context.contacts[row].set_resting(holds);
        }

        self.scratch.island.begin_pass();
        for place in 0..self.scratch.closing.len() {
            let context = &*self.context;
            let seed = context.contacts[self.scratch.closing[place]].candidate;
            let is_new =
                self.scratch
                    .island
                    .build(context, context.pushed_body_of(seed), |candidate| {
                        let contact = context.contact_at(candidate)?;
                        let motion = context.relative_motion(contact.bodies);
                        // A lively contact that is not closing yet bounces in its turn, in the next step.
                        let waits =
                            context.is_lively(candidate) && motion.dot(contact.normal) >= 0.0;
                        (contact.is_resting() && !waits).then(|| Demand {
                            normal: contact.normal,
                            motion,
                            friction: context.candidates[candidate].friction,
                            ..Demand::default()
                        })
                    });
            if is_new {
                self.collide(1.0);
                for (body, change) in self.scratch.island.changes() {
                    let body = &mut self.context.bodies[body];
                    body.leave_with(changed(body.motion, change));
                }
            }
        }
    }
}
