//! When a one-way collider blocks, and when it lets a body by.

use super::NarrowPhase;
use crate::math::DVec2;
use crate::shape::Separation;
use crate::tolerances::{KEEP_TOUCH, ONE_WAY_COSINE};
use crate::world::{CandidateIndex, ContactIndex, Frame, ProxyIndex, World, toward};

impl NarrowPhase<'_> {
    /// Decides whether a mover is passing through a one-way collider.
    pub(super) fn judge_one_way(
        &mut self,
        link: CandidateIndex,
        at: DVec2,
        start: &Separation,
        was_held: bool,
    ) {
        let (row, meeting) = (&self.frame.links[link], self.frame.meeting(link));
        let (mut passes, mut is_behind) = (false, false);
        for side in 0..2 {
            let Some(facing) = one_way_of(self.world, self.frame, row.proxies[1 - side]) else {
                continue;
            };
            let facing = toward(side, facing);
            let is_touching = start.gap <= KEEP_TOUCH;
            let behind = !was_held && meeting.obstacle.gap_along(at, facing) < -KEEP_TOUCH;
            let is_round_corner = start.inset < 0.0
                && meeting.obstacle.radius() > 0.0
                && !meeting.obstacle.is_circle();
            passes |= is_touching
                && (meeting.movers[side].is_dropping()
                    || !was_held
                        && (start.gap < -KEEP_TOUCH
                            || facing.dot(meeting.motion()) > KEEP_TOUCH
                                && start.normal.dot(meeting.motion()) > 0.0)
                    || behind && is_round_corner
                    || start.normal.dot(facing) < ONE_WAY_COSINE
                        && !meeting.obstacle.is_at_corner(start));
            is_behind |= behind;
        }
        self.frame.links[link].set_behind(is_behind);
        if passes {
            self.frame.let_pass(link);
        }
    }

    /// Whether this very contact, and not just some cell of the same map, held in the last step.
    pub(super) fn had_face(&self, contact: ContactIndex) -> bool {
        let contact = &self.frame.contacts[contact];
        let cells = self.frame.cells_of(contact);
        self.pairs[contact.pair].is_solid()
            && self
                .pairs
                .faces(contact.pair)
                .any(|(_, touched)| touched == cells)
    }
}

/// Whether a link blocks a mover that arrives at `at` against this normal.
#[inline(always)]
pub(crate) fn blocks_along(
    world: &World,
    frame: &Frame,
    link: CandidateIndex,
    at: DVec2,
    normal: DVec2,
) -> bool {
    !frame.links[link].is_one_way() || one_way_blocks(world, frame, link, at, normal)
}

fn one_way_blocks(
    world: &World,
    frame: &Frame,
    link: CandidateIndex,
    at: DVec2,
    normal: DVec2,
) -> bool {
    let (row, obstacle) = (&frame.links[link], frame.meeting(link).obstacle);
    // A round shape that is partly through a ledge must not ride up the ledge's end.
    let catches_an_end = row.is_behind()
        && obstacle.radius() > 0.0
        && !obstacle.is_circle()
        && obstacle.separation(at).inset < 0.0;
    !catches_an_end
        && (0..2).all(|side| {
            let facing = one_way_of(world, frame, row.proxies[1 - side]);
            facing.is_none_or(|facing| toward(side, facing).dot(normal) >= ONE_WAY_COSINE)
        })
}

/// The normal of the only side of a proxy that blocks.
fn one_way_of(world: &World, frame: &Frame, proxy: ProxyIndex) -> Option<DVec2> {
    frame
        .piece_one_way(proxy)
        .or_else(|| world.one_way_normal(frame.colliders[proxy]))
}
