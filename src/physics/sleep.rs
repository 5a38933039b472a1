//! Takes bodies that are at rest out of the steps, a whole island at a time.

use super::manager::Body;
use super::step::Step;
use crate::collision::State;
use crate::collision::frame::{ContactFlags, Mover, MoverFlags};
use crate::math::{DVec2, Vec2};

/// `Body::rest` of a body that moved in the last step. Below it, the game has just pushed it.
pub(super) const MOVING: u8 = 1;

/// How long a body must rest before it may sleep.
const REST_STEPS: u8 = 30;

/// How often one that has rested asks again, when its island would not sleep.
const RETRY_STEPS: u8 = 32;

/// A body that bears on something rests below this many pixels a step, which is 0.06 px/s.
const RESTING_MOTION: f64 = 1e-3;

/// A free body has no solver noise to excuse, so even the slowest drift keeps it awake.
const FREE_MOTION: f64 = 1e-9;

impl Body {
    /// Returns whether it is time to see if its island can sleep.
    #[inline(always)]
    pub(super) fn count_rest(&mut self, mover: &Mover, travel: DVec2) -> bool {
        let limit = if mover.is(MoverFlags::LOADED) {
            RESTING_MOTION
        } else {
            FREE_MOTION
        };
        let rests = travel.length_squared() + mover.motion.length_squared() < 2.0 * limit * limit
            && self.rigidbody.velocity.length_squared() < 1.0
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
    pub(super) fn fall_asleep(&mut self) {
        let (collision, island) = (&mut *self.collision, &mut self.scratch.island);
        collision
            .frame
            .movers
            .iter_mut()
            .for_each(|mover| mover.flags -= MoverFlags::HEAPED);
        island.begin_pass(&collision.frame);
        for &seed in &self.scratch.seeds {
            let (frame, mut is_calm) = (&collision.frame, true);
            let is_new = island.grow(frame, seed, |link| {
                let contact = frame
                    .contacts
                    .at(frame.links[link].contact)
                    .filter(|contact| contact.is(ContactFlags::CLOSED))?;
                let is_driven =
                    |mover: &Mover| mover.mobility == 0.0 && mover.is(MoverFlags::RESTLESS);
                is_calm &= !contact
                    .movers
                    .iter()
                    .any(|&mover| is_driven(&frame.movers[mover]));
                Some(super::island::Bond::unloaded(contact.movers))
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
                let object = collision.frame.movers[mover].object;
                (
                    self.bodies[object].rest,
                    self.bodies[object].rigidbody.velocity,
                ) = (MOVING, Vec2::ZERO);
                collision.put_to_rest(object, State::ASLEEP);
            }
        }
    }
}
