//! Ends the substeps of an island that its contacts already hold still.

use super::Substepper;
use super::bundle::Twist;
use super::members::Member;
use crate::tolerances::STILL_SPEED;

impl Substepper {
    /// Whether the contacts hold every body still, so that further substeps would only repeat the last.
    /// Joints need them all, since their forces are summed over the step.
    pub(super) fn is_in_equilibrium(&self) -> bool {
        let most = (STILL_SPEED * self.pace.seconds * self.pace.time) as f32;
        let is_still = |(member, [x, y, spin, _]): (&Member, &Twist)| {
            // The rim of a disc moves as it spins, though its outline does not.
            let is_turning =
                spin * spin * member.inverse_mass > most * most * member.inverse_inertia;
            x.abs() + y.abs() <= most && !is_turning && (member.is_movable() || *spin == 0.0)
        };
        let are_still = |twists: &[Twist]| self.members.iter().zip(twists).skip(1).all(is_still);
        self.pace.left > 0
            && self.joints.len() == 0
            && self.postponed.is_empty()
            && are_still(&self.shifts)
            && are_still(&self.velocities)
            && !self.is_powered()
    }

    /// Bodies that keep their exact places cost the later stages less. They keep their speeds too, so
    /// that the gentlest slope sets them off in the end.
    pub(super) fn stay_put(&mut self) {
        self.shifts.fill(Twist::default());
        self.pace.finish();
        // The speed that they have gathered is no gain, though they have not moved for it.
        (0..self.members.len()).for_each(|slot| self.note_energy(slot));
        self.work = 0.0;
    }
}
