//! Takes bodies that are at rest out of the steps, a whole island at a time.

use super::builder::Bond;
use crate::math::{DVec2, Vec2};
use crate::physics::body::Body;
use crate::physics::step::Step;
use crate::tolerances::{
    FREE_MOTION, REST_STEPS, RESTING_MOTION, RESTING_SPEED_SQUARED, RETRY_STEPS,
};
use crate::world::Mover;

/// `Body::rest` of a body that moved in the last step. Below it, the game has just pushed it.
pub(crate) const MOVING: u8 = 1;

impl Body {
    /// Returns whether it is time to see if its island can sleep.
    #[inline(always)]
    pub(in crate::physics) fn count_rest(&mut self, mover: &Mover, travel: DVec2) -> bool {
        let limit = if mover.is_loaded() {
            RESTING_MOTION
        } else {
            FREE_MOTION
        };
        let rests = travel.length_squared() + mover.motion.length_squared() < 2.0 * limit * limit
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
    /// Tries the islands of the movers in `seeds`.
    pub(in crate::physics) fn fall_asleep(&mut self) {
        let island = &mut self.scratch.island;
        self.frame
            .movers
            .iter_mut()
            .for_each(|mover| mover.set_heaped(false));
        island.begin_pass(self.frame);
        for &seed in &self.scratch.seeds {
            let (frame, mut is_calm) = (&*self.frame, true);
            let is_new = island.grow(frame, seed, |link| {
                let contact = frame
                    .contacts
                    .at(frame.links[link].contact)
                    .filter(|contact| contact.is_closed())?;
                let is_driven = |mover: &Mover| mover.mobility == 0.0 && mover.is_restless();
                is_calm &= !contact
                    .movers
                    .iter()
                    .any(|&mover| is_driven(&frame.movers[mover]));
                Some(Bond::unloaded(contact.movers))
            });
            let objects = island.movers().map(|mover| frame.movers[mover].object);
            if !(is_new
                && is_calm
                && objects
                    .into_iter()
                    .all(|object| self.bodies[object].rest >= REST_STEPS))
            {
                continue;
            }
            for mover in island.movers() {
                let object = self.frame.movers[mover].object;
                (
                    self.bodies[object].rest,
                    self.bodies[object].rigidbody.velocity,
                ) = (MOVING, Vec2::ZERO);
                self.collision.editor(self.world).put_to_sleep(object);
            }
        }
    }
}
