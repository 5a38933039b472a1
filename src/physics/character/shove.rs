//! Keeps other bodies from moving a character that refuses to be shoved.

use crate::math::DVec2;
use crate::physics::body::up_for;
use crate::physics::step::Step;
use crate::tolerances::JUMP;
use crate::world::{CandidateIndex, toward};

impl Step<'_> {
    pub(super) fn refuse_shoves(&mut self) {
        let mut sleepers = self
            .context
            .bodies
            .iter()
            .skip(self.world.activity.moving.len());
        if self
            .scratch
            .movements
            .iter()
            .any(|movement| !movement.character.is_shovable())
            || sleepers.any(|body| body.is_stubborn())
        {
            self.context
                .candidates
                .indices()
                .for_each(|candidate| self.refuse_shove(candidate));
        }
    }

    /// Makes a character that refuses to be shoved immovable to a candidate pair, unless it is the
    /// pusher.
    pub fn refuse_shove(&mut self, candidate: CandidateIndex) {
        let (context, bodies) = (&*self.context, self.context.bodies_of(candidate));
        let is_stubborn = bodies.map(|body| context.bodies[body].is_stubborn());
        if is_stubborn == [false; 2] || !context.candidates[candidate].pushes_both() {
            return;
        }
        let geometry = context.geometry(candidate);
        let (at, left) = (geometry.at(geometry.since()), 1.0 - geometry.since());
        let start = geometry.difference.separation(at);
        let normal = geometry
            .difference
            .sweep(at, &start, geometry.motion())
            .map_or(start.normal, |impact| impact.normal);
        let advances = [0, 1].map(|side| -toward(side, normal).dot(geometry.bodies[side].motion));
        let refuses = [0, 1].map(|side| {
            let rigidbody = &self.rigidbodies[geometry.bodies[side].object].rigidbody;
            let is_ground = self.gravity != DVec2::ZERO
                && rigidbody
                    .character_state
                    .as_ref()
                    .is_some_and(|character_state| {
                        toward(side, normal).dot(up_for(self.gravity, rigidbody))
                            >= character_state.ground_cosine
                    });
            is_stubborn[side] && !is_ground && (advances[side] < JUMP || advances[1 - side] > JUMP)
        });
        match refuses {
            [true, true] if advances.iter().all(|&advance| advance > JUMP) && left == 1.0 => {
                // Head on, each stops where they meet.
                let excess = (1.0
                    - geometry.difference.gap_along(at, normal).max(0.0)
                        / (advances[0] + advances[1]))
                    .max(0.0);
                for side in 0..2 {
                    self.context.bodies[bodies[side]].motion +=
                        toward(side, normal) * (advances[side] * excess);
                    self.context.invalidate_candidates(bodies[side]);
                }
            }
            [true, false] => self.context.candidates[candidate].stop_pushing(0),
            [false, true] => self.context.candidates[candidate].stop_pushing(1),
            _ => {}
        }
    }
}
