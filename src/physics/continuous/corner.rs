//! Stops a body that the game drives into a blunt corner.
//!
//! One wall redirects it along the other, and so back out of the corner. It would be driven in again
//! in the next step, and never come to rest.

use super::strike::Strike;
use crate::physics::step::Step;
use crate::world::toward;

impl Step<'_> {
    /// Comes after an impact has been played.
    #[inline]
    pub(super) fn stop_in_corner(&mut self, strike: Strike) {
        let context = &*self.context;
        let body = context.pushed_body_of(strike.candidate);
        let row = &context.bodies[body];
        if !row.is_driven() || row.is_deferred() || context.is_lively(strike.candidate) {
            return;
        }
        let bodies = context.bodies_of(strike.candidate);
        let side = usize::from(bodies[1] == body);
        let wall = &context.bodies[bodies[1 - side]];
        let velocity = self.rigidbodies[row.object].rigidbody.velocity;
        let drive = velocity.wide() * self.seconds + self.fall(body) - wall.motion;
        let is_turned_back = !wall.is_movable()
            && drive.dot(toward(side, strike.normal)) < 0.0
            && drive.dot(row.motion - wall.motion) < 0.0;
        let has_come_along_wall = || {
            context.contacts_pushing(body).any(|(contact, side)| {
                let other = &context.bodies[contact.bodies[1 - side]];
                contact.candidate != strike.candidate
                    && contact.is_touched()
                    && !other.is_movable()
                    && other.motion == wall.motion
                    && !context.is_lively(contact.candidate)
            })
        };
        let is_alone = || {
            context.contacts_pushing(body).all(|(contact, side)| {
                !(contact.is_touched() && context.bodies[contact.bodies[1 - side]].is_movable())
            })
        };
        if is_turned_back && has_come_along_wall() && is_alone() {
            self.context.redirect(body, strike.time, wall.motion);
            self.forecast_again(body, strike.time, strike.candidate);
        }
    }
}
