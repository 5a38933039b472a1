//! Splits the motion that a character ends a step with into its own and what carries it.
//!
//! Contacts can take speed away from either. What they add lasts only while they touch.

use super::movement::CharacterMove;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::UNHINDERED;

/// What contacts have done to the sum of a character's motions, and is not yet accounted for.
struct Change(DVec2);

impl Change {
    /// What is left of one of those motions, if the change is taken out of it first.
    fn slow(&mut self, motion: DVec2) -> DVec2 {
        let size = self.0.length();
        if size < UNHINDERED {
            self.0 = DVec2::ZERO;
            return motion;
        }
        let direction = self.0 / size;
        let taken = direction * (-motion.dot(direction)).clamp(0.0, size);
        self.0 -= taken;
        let left = motion + taken;
        if left.length() < UNHINDERED {
            DVec2::ZERO
        } else {
            left
        }
    }
}

impl CharacterMove {
    /// Its own motion and the carried one, where there is no ground.
    fn split_level(&self, motion: DVec2) -> [DVec2; 2] {
        let own = self.own + self.fall;
        let mut change = Change(motion - own - self.borrowed());
        change.slow(self.wind);
        let carried = change.slow(self.carried);
        // A bounce turns it round, but nothing makes it faster.
        [(own + change.0).clamp_length(own.length()), carried]
    }

    /// The same for a character on a joint, whose pull lasts as a swing does.
    fn split_joined(&self, motion: DVec2, ridden: Option<DVec2>) -> [DVec2; 2] {
        match ridden {
            Some(ridden) => [(motion - self.borrowed()).across(self.up), ridden],
            None => [motion - self.wind, DVec2::ZERO],
        }
    }

    /// The same under gravity. `ridden` is the motion of the ground that it ends on.
    fn split_upright(&self, motion: DVec2, ridden: Option<DVec2>) -> [DVec2; 2] {
        let up = self.up;
        let mut change = Change((motion - self.own - self.borrowed()).across(up));
        change.slow(self.wind.across(up));
        let sideways = change.slow(self.own.across(up));
        if let Some(ridden) = ridden {
            return [sideways, ridden];
        }
        let rise = if self.is_walking {
            // It has walked off an edge. Whatever lifted it on the way does not throw it.
            self.kept.dot(up) + (motion - self.carried).dot(up).min(0.0)
        } else {
            let (own, wind) = ((self.own + self.fall).dot(up), self.wind.dot(up));
            let mut change = Change(up * (motion.dot(up) - own - wind));
            change.slow(up * wind);
            own + change.0.dot(up)
        };
        [sideways + up * rise, change.slow(self.kept.across(up))]
    }
}

impl Step<'_> {
    pub fn finish_character_moves(&mut self) {
        let mut movements = std::mem::take(&mut self.scratch.movements);
        for movement in &mut movements {
            let motion_of = |body| self.context.bodies[body].motion;
            let ridden = (movement.ground).map(|ground| {
                self.pace_of(ground.body).unwrap_or(motion_of(ground.body))
                    + self.surface_motion_of(ground)
            });
            let motion = motion_of(movement.body) - movement.hindrance;
            [movement.own, movement.carried] = if self.is_joined(movement) {
                movement.split_joined(motion, ridden)
            } else if movement.has_gravity {
                movement.split_upright(motion, ridden)
            } else {
                movement.split_level(motion)
            };
        }
        // Applied afterwards, since one may ride another.
        for movement in &movements {
            let body = &mut self.context.bodies[movement.body];
            body.leave_with(movement.own);
            if let Some(state) = &mut self.rigidbodies[body.object].rigidbody.character_state {
                state.is_grounded = movement.ground.is_some();
                [state.carried, state.slip] = [movement.carried, movement.slip]
                    .map(|motion| (motion / self.seconds).narrow());
                state.is_carried_set = false;
            }
        }
        self.scratch.movements = movements;
    }
}
