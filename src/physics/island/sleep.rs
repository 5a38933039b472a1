//! Takes bodies that are at rest out of the steps, a whole island at a time.

use super::builder::ContactConstraint;
use crate::math::{DVec2, Vec2};
use crate::physics::body::RigidbodyState;
use crate::physics::step::Step;
use crate::tolerances::{
    FREE_MOTION, REST_STEPS, RESTING_MOTION, RESTING_SPEED_SQUARED, RETRY_STEPS,
};
use crate::world::BodyMotion;

/// `RigidbodyState::rest` of a body that moved in the last step. Below it, the game has just pushed
/// it.
pub(crate) const MOVING: u8 = 1;

impl RigidbodyState {
    /// Returns whether it is time to see if its island can sleep.
    #[inline(always)]
    pub fn count_rest(&mut self, body: &BodyMotion, travel: DVec2) -> bool {
        let limit = if body.is_supported() {
            RESTING_MOTION
        } else {
            FREE_MOTION
        };
        let rests = travel.length_squared() + body.motion.length_squared() < 2.0 * limit * limit
            && self.rigidbody.velocity.length_squared() < RESTING_SPEED_SQUARED
            && !self.is_dropping;
        self.rest = match self.rest {
            _ if !rests => MOVING,
            rest if rest == REST_STEPS + RETRY_STEPS => REST_STEPS,
            rest => rest + 1,
        };
        self.rest == REST_STEPS
    }
}

impl Step<'_> {
    /// Tries the islands of the bodies in `seeds`.
    pub fn fall_asleep(&mut self) {
        let island = &mut self.scratch.island;
        self.context
            .bodies
            .iter_mut()
            .for_each(|body| body.set_in_large_island(false));
        island.begin_pass(self.context);
        for &seed in &self.scratch.seeds {
            let (context, mut is_calm) = (&*self.context, true);
            let is_new = island.grow(context, seed, |candidate| {
                let contact = context
                    .contacts
                    .at(context.candidates[candidate].contact)
                    .filter(|contact| contact.is_closed())?;
                let is_driven = |body: &BodyMotion| body.inverse_mass == 0.0 && body.is_restless();
                is_calm &= !contact
                    .bodies
                    .iter()
                    .any(|&body| is_driven(&context.bodies[body]));
                Some(ContactConstraint::between(contact.bodies))
            });
            let objects = island.bodies().map(|body| context.bodies[body].object);
            if !(is_new
                && is_calm
                && objects
                    .into_iter()
                    .all(|object| self.rigidbodies[object].rest >= REST_STEPS))
            {
                continue;
            }
            for body in island.bodies() {
                let object = self.context.bodies[body].object;
                (
                    self.rigidbodies[object].rest,
                    self.rigidbodies[object].rigidbody.velocity,
                ) = (MOVING, Vec2::ZERO);
                self.collision.editor(self.world).put_to_sleep(object);
            }
        }
    }
}
