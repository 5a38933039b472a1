//! When a one-way collider blocks, and when it lets a body by.

use super::SceneCollision;
use super::frame::{ContactFlags, KEEP_TOUCH, LinkFlags, MoverFlags, toward};
use super::pairs::PairFlags;
use crate::math::DVec2;
use crate::shape::Separation;
use crate::storage::NONE;

/// A one-way collider blocks along normals within this cosine of its own, about 72°.
pub(crate) const ONE_WAY_COSINE: f64 = 0.3;

impl SceneCollision {
    /// Decides whether a mover is passing through a one-way collider.
    pub(super) fn judge_one_way(
        &mut self,
        link: u32,
        at: DVec2,
        start: &Separation,
        was_held: bool,
    ) {
        let (row, meeting) = (&self.frame.links[link], self.frame.meeting(link));
        let (mut passes, mut is_behind) = (false, false);
        for side in 0..2 {
            let Some(facing) = self.one_way_of(row.proxies[1 - side]) else {
                continue;
            };
            let facing = toward(side, facing);
            let is_touching = start.gap <= KEEP_TOUCH;
            let behind = !was_held && meeting.obstacle.gap_along(at, facing) < -KEEP_TOUCH;
            let is_round_corner = start.inset < 0.0
                && meeting.obstacle.radius() > 0.0
                && !meeting.obstacle.is_circle();
            passes |= is_touching
                && (meeting.movers[side].is(MoverFlags::DROPPING)
                    || !was_held
                        && (start.gap < -KEEP_TOUCH
                            || facing.dot(meeting.motion()) > KEEP_TOUCH
                                && start.normal.dot(meeting.motion()) > 0.0)
                    || behind && is_round_corner
                    || start.normal.dot(facing) < ONE_WAY_COSINE
                        && !meeting.obstacle.is_at_corner(start));
            is_behind |= behind;
        }
        self.frame.links[link]
            .flags
            .set(LinkFlags::BEHIND, is_behind);
        if passes {
            self.let_pass(link);
        }
    }

    /// Whether a link blocks a mover that arrives at `at` against this normal.
    #[inline(always)]
    pub(crate) fn blocks_along(&self, link: u32, at: DVec2, normal: DVec2) -> bool {
        !self.frame.links[link].flags.contains(LinkFlags::ONE_WAY)
            || self.one_way_blocks(link, at, normal)
    }

    fn one_way_blocks(&self, link: u32, at: DVec2, normal: DVec2) -> bool {
        let (row, obstacle) = (&self.frame.links[link], self.frame.meeting(link).obstacle);
        // A round shape that is partly through a ledge must not ride up the ledge's end.
        let catches_an_end = row.flags.contains(LinkFlags::BEHIND)
            && obstacle.radius() > 0.0
            && !obstacle.is_circle()
            && obstacle.separation(at).inset < 0.0;
        !catches_an_end
            && (0..2).all(|side| {
                let facing = self.one_way_of(row.proxies[1 - side]);
                facing.is_none_or(|facing| toward(side, facing).dot(normal) >= ONE_WAY_COSINE)
            })
    }

    /// Makes a link count for nothing for the rest of the step.
    pub(crate) fn let_pass(&mut self, link: u32) {
        let row = &mut self.frame.links[link];
        row.flags = (row.flags - LinkFlags::BLOCKS) | LinkFlags::PASSING;
        if row.contact != NONE {
            self.frame.contacts[row.contact].flags -= ContactFlags::CLOSED;
        }
    }

    /// Whether this very contact, and not just some cell of the same map, held in the last step.
    pub(super) fn had_face(&self, contact: u32) -> bool {
        let contact = &self.frame.contacts[contact];
        let cells = self.cells_of(contact);
        self.pairs.rows[contact.pair]
            .flags
            .contains(PairFlags::SOLID)
            && self
                .pairs
                .faces(contact.pair)
                .any(|(_, touched)| touched == cells)
    }
}
