//! Keeps other bodies from moving a character that refuses to be shoved.

use crate::math::DVec2;
use crate::physics::body::up_for;
use crate::physics::step::Step;
use crate::tolerances::JUMP;
use crate::world::{CandidateIndex, toward};

impl Step<'_> {
    pub(super) fn refuse_shoves(&mut self) {
        let mut sleepers = self
            .frame
            .movers
            .iter()
            .skip(self.world.activity.moving.len());
        if self
            .scratch
            .walks
            .iter()
            .any(|walk| !walk.character.is_shovable())
            || sleepers.any(|mover| mover.is_stubborn())
        {
            self.frame
                .links
                .indices()
                .for_each(|link| self.refuse_shove(link));
        }
    }

    /// Makes a character that refuses to be shoved immovable to a link, unless it is the pusher.
    pub(in crate::physics) fn refuse_shove(&mut self, link: CandidateIndex) {
        let (frame, movers) = (&*self.frame, self.frame.movers_of(link));
        let is_stubborn = movers.map(|mover| frame.movers[mover].is_stubborn());
        if is_stubborn == [false; 2] || !frame.links[link].pushes_both() {
            return;
        }
        let meeting = frame.meeting(link);
        let (at, left) = (meeting.at(meeting.since()), 1.0 - meeting.since());
        let start = meeting.obstacle.separation(at);
        let normal = meeting
            .obstacle
            .sweep(at, &start, meeting.motion())
            .map_or(start.normal, |impact| impact.normal);
        let advances = [0, 1].map(|side| -toward(side, normal).dot(meeting.movers[side].motion));
        let refuses = [0, 1].map(|side| {
            let body = &self.bodies[meeting.movers[side].object].rigidbody;
            let is_ground = self.gravity != DVec2::ZERO
                && body.walker.as_ref().is_some_and(|walker| {
                    toward(side, normal).dot(up_for(self.gravity, body)) >= walker.ground_cosine
                });
            is_stubborn[side] && !is_ground && (advances[side] < JUMP || advances[1 - side] > JUMP)
        });
        match refuses {
            [true, true] if advances.iter().all(|&advance| advance > JUMP) && left == 1.0 => {
                // Head on, each stops where they meet.
                let excess = (1.0
                    - meeting.obstacle.gap_along(at, normal).max(0.0)
                        / (advances[0] + advances[1]))
                    .max(0.0);
                for side in 0..2 {
                    self.frame.movers[movers[side]].motion +=
                        toward(side, normal) * (advances[side] * excess);
                    self.frame.doubt_links(movers[side]);
                }
            }
            [true, false] => self.frame.links[link].stop_pushing(0),
            [false, true] => self.frame.links[link].stop_pushing(1),
            _ => {}
        }
    }
}
