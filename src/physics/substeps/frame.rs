//! The frame of reference that an island's velocities and shifts are in.
//!
//! An island with nothing immovable near it is solved in the frame of its centre of mass. In a fast
//! fall, an `f32` velocity would round away the impulses on its heavy bodies.

use super::Substepper;
use super::bundle::Twist;
use super::members::{linear, twist};
use crate::math::DVec2;

impl Substepper {
    /// Comes once the first members have been gathered, before any has moved.
    pub(super) fn choose_frame(&mut self) {
        let (mut momentum, mut total_mass) = (DVec2::ZERO, 0.0);
        for (member, velocity) in self.members.iter().zip(&self.velocities).skip(1) {
            if !member.is_movable() {
                return;
            }
            let mass = 1.0 / f64::from(member.inverse_mass);
            (momentum, total_mass) = (momentum + linear(velocity) * mass, total_mass + mass);
        }
        // Rounded, so that what stands still has exactly its opposite.
        self.frame = (momentum / total_mass).narrow().wide();
        for velocity in &mut self.velocities {
            *velocity = twist(linear(velocity) - self.frame, velocity[2].into());
        }
    }

    /// The velocity of what stands still in the world.
    #[inline(always)]
    pub(super) fn standstill(&self) -> Twist {
        twist(-self.frame, 0.0)
    }

    /// How far the frame has moved in this step.
    #[inline(always)]
    pub(super) fn frame_shift(&self) -> DVec2 {
        self.frame * self.pace.time
    }
}
