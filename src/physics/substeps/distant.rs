//! Candidate pairs that are too far apart to need a constraint yet.
//!
//! Bodies that move fast together, as a pile does in a fall, are each paired with all that lies along
//! their paths, though few ever meet. Until they come near, such pairs are only watched, as circles.

use super::Substepper;
use super::bundle::Twist;
use crate::math::Vec2;
use crate::physics::step::Step;
use crate::storage::{Both, RowIndex};
use crate::tolerances::{DISTANT, LOOK_AHEAD};
use crate::world::{CandidateIndex, ContactIndex};

#[derive(Clone, Copy, Debug)]
pub(super) struct DistantPair {
    pub candidate: CandidateIndex,
    parts: [u32; 2],
    first_side: u8,
    slots: [u32; 2],
    /// From the second centre to the first, before any shift.
    offset: Vec2,
    /// The distance between the centres at which they could touch.
    reach: f32,
}

impl DistantPair {
    #[inline(always)]
    fn relative(&self, twists: &[Twist]) -> Vec2 {
        let [first, second] = self.slots.both(|slot| &twists[slot as usize]);
        Vec2::new(first[0] - second[0], first[1] - second[1])
    }
}

/// Whether a point that starts at `start` and goes by `travel` comes within `distance` of the origin.
#[inline(always)]
fn comes_within(start: Vec2, travel: Vec2, distance: f32) -> bool {
    let share = -start.dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE);
    (start + travel * share.clamp(0.0, 1.0)).length_squared() <= distance * distance
}

impl Substepper {
    /// Returns `false` if the pair is near, and so needs its constraint now.
    #[inline(always)]
    pub(super) fn watch(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
        parts: [u32; 2],
    ) -> bool {
        let [first, second] = parts.both(|part| &self.parts[part]);
        let members = [first, second].both(|part| &self.members[part.slot as usize]);
        let pair = DistantPair {
            candidate,
            parts,
            first_side: first_side as u8,
            slots: [first.slot, second.slot],
            offset: (members[0].center - members[1].center).narrow(),
            reach: (first.reach + first.radius) + (second.reach + second.radius),
        };
        let apart = pair.offset + pair.relative(&self.shifts);
        let near = pair.reach + DISTANT;
        if apart.length_squared() <= near * near
            || step.context.candidates[candidate].contact != ContactIndex::NONE
            || (members.iter()).any(|member| step.context.bodies[member.body].is_character())
        {
            return false;
        }
        let velocity = pair.relative(&self.velocities);
        if comes_within(apart, velocity * (1.0 - self.pace.time) as f32, pair.reach) {
            self.pace
                .note_approach((-velocity.dot(apart) / apart.length()).into());
        }
        self.distant.push(pair);
        true
    }

    /// Gives constraints to the pairs that are about to be near. Returns whether any could touch in
    /// a move of this length.
    pub(super) fn constrain_nearing(&mut self, step: &Step<'_>, length: f64) -> bool {
        let (mut distant, mut is_urgent) = (std::mem::take(&mut self.distant), false);
        distant.retain(|pair| {
            let apart = pair.offset + pair.relative(&self.shifts);
            let travel = pair.relative(&self.velocities) * length as f32;
            let is_nearing = comes_within(apart, travel * LOOK_AHEAD, pair.reach + DISTANT);
            if is_nearing {
                is_urgent |= comes_within(apart, travel, pair.reach);
                self.constrain(step, pair.candidate, pair.first_side.into(), pair.parts);
            }
            !is_nearing
        });
        self.distant = distant;
        self.ready_contacts(step);
        is_urgent
    }
}
