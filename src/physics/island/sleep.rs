//! Takes bodies that are at rest out of the steps, a whole island at a time.

use crate::math::{DVec2, Vec2};
use crate::physics::body::RigidbodyState;
use crate::physics::joint::joined_to;
use crate::physics::solver::Demand;
use crate::physics::step::Step;
use crate::tolerances::{FREE_SPEED, REST_SECONDS, RESTING_SPEED};
use crate::world::BodyMotion;

/// `RigidbodyState::rest` of a body that moved in the last step. Below it, the game has just pushed
/// it.
pub(crate) const MOVING: u16 = 1;

/// When a body may sleep, at one step rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SleepRule {
    seconds: f64,
    /// The `RigidbodyState::rest` of a body that has rested for long enough.
    rested: u16,
}

impl SleepRule {
    pub fn new(seconds: f64) -> Self {
        let rested = ((REST_SECONDS / seconds).round() as u16).max(MOVING + 1);
        Self { seconds, rested }
    }

    /// Returns whether it is time to see if the body's island can sleep. If it cannot, the body
    /// asks again after as long.
    #[inline(always)]
    pub fn count_rest(
        &self,
        state: &mut RigidbodyState,
        body: &BodyMotion,
        travel: DVec2,
        whirl: f64,
    ) -> bool {
        let limit = self.seconds
            * if body.is_supported() {
                RESTING_SPEED
            } else {
                FREE_SPEED
            };
        let rests = travel.length_squared() + body.motion.length_squared() < 2.0 * limit * limit
            && whirl < limit
            && !state.is_dropping;
        state.rest = match state.rest {
            _ if !rests => MOVING,
            rest if rest >= 2 * self.rested => self.rested,
            rest => rest + 1,
        };
        state.rest == self.rested
    }
}

impl Step<'_> {
    /// Tries the islands of the bodies in `seeds`.
    pub fn fall_asleep(&mut self) {
        let (island, rule) = (&mut self.scratch.island, SleepRule::new(self.seconds));
        island.begin_pass();
        for &seed in &self.scratch.seeds {
            let (context, mut is_calm) = (&*self.context, true);
            let is_driven = |body: &BodyMotion| body.inverse_mass == 0.0 && body.is_restless();
            if !island.begin(context, seed) {
                continue;
            }
            let mut joined = 0;
            while joined < island.bodies().len() {
                island.grow(context, usize::MAX, |_, candidate| {
                    let contact = context.contact_at(candidate)?;
                    if !contact.is_closed() {
                        // What it rested on has just slid from under it.
                        is_calm &= !contact.bears_impulse();
                        return None;
                    }
                    is_calm &= !contact
                        .bodies
                        .iter()
                        .any(|&body| is_driven(&context.bodies[body]));
                    Some(Demand::default())
                });
                for place in std::mem::replace(&mut joined, island.bodies().len())..joined {
                    let others =
                        joined_to(self.world, context.bodies[island.bodies()[place]].object);
                    for other in others.filter_map(|other| context.body_of(self.world, other)) {
                        is_calm &= !is_driven(&context.bodies[other]);
                        island.admit(context, other);
                    }
                }
            }
            let mut objects = island
                .bodies()
                .iter()
                .map(|&body| context.bodies[body].object);
            if !(is_calm && objects.all(|object| self.rigidbodies[object].rest >= rule.rested)) {
                continue;
            }
            for &body in island.bodies() {
                let object = self.context.bodies[body].object;
                let state = &mut self.rigidbodies[object];
                (state.rest, state.rigidbody.velocity) = (MOVING, Vec2::ZERO);
                state.rigidbody.set_angular_velocity(0.0);
                self.collision.editor(self.world).put_to_sleep(object);
            }
        }
    }
}
