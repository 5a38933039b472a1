//! When a one-way collider blocks, and when it lets a body by.

use super::NarrowPhase;
use crate::math::DVec2;
use crate::shape::Separation;
use crate::tolerances::{KEEP_TOUCH, ONE_WAY_COSINE};
use crate::world::{CandidateIndex, ContactIndex, ProxyIndex, StepContext, World, toward};

impl NarrowPhase<'_> {
    /// Decides whether a body is passing through a one-way collider.
    pub(super) fn judge_one_way(
        &mut self,
        candidate: CandidateIndex,
        at: DVec2,
        start: &Separation,
        was_held: bool,
    ) {
        let (row, geometry) = (
            &self.context.candidates[candidate],
            self.context.geometry(candidate),
        );
        let (mut passes, mut is_behind) = (false, false);
        for side in 0..2 {
            let Some(facing) = one_way_of(self.world, self.context, row.proxies[1 - side]) else {
                continue;
            };
            let facing = toward(side, facing);
            let is_touching = start.gap <= KEEP_TOUCH;
            let behind = !was_held && geometry.difference.gap_along(at, facing) < -KEEP_TOUCH;
            let is_round_corner = start.inset < 0.0
                && geometry.difference.radius() > 0.0
                && !geometry.difference.is_circle();
            passes |= is_touching
                && (geometry.bodies[side].is_dropping()
                    || !was_held
                        && (start.gap < -KEEP_TOUCH
                            || facing.dot(geometry.motion()) > KEEP_TOUCH
                                && start.normal.dot(geometry.motion()) > 0.0)
                    || behind && is_round_corner
                    || start.normal.dot(facing) < ONE_WAY_COSINE
                        && !geometry.difference.is_at_corner(start));
            is_behind |= behind;
        }
        self.context.candidates[candidate].set_behind(is_behind);
        if passes {
            self.context.let_pass(candidate);
        }
    }

    /// Whether this very contact, and not just some cell of the same map, held in the last step.
    pub(super) fn was_cached(&self, contact: ContactIndex) -> bool {
        let contact = &self.context.contacts[contact];
        let cells = self.context.cells_of(contact);
        self.pairs[contact.pair].is_solid()
            && self
                .pairs
                .cached_contacts(contact.pair)
                .any(|(_, touched)| touched == cells)
    }
}

/// Whether a candidate pair blocks a body that arrives at `at` against this normal.
#[inline(always)]
pub(crate) fn blocks_along(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    at: DVec2,
    normal: DVec2,
) -> bool {
    !context.candidates[candidate].is_one_way()
        || one_way_blocks(world, context, candidate, at, normal)
}

fn one_way_blocks(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    at: DVec2,
    normal: DVec2,
) -> bool {
    let (row, difference) = (
        &context.candidates[candidate],
        context.geometry(candidate).difference,
    );
    // A round shape that is partly through a ledge must not ride up the ledge's end.
    let catches_an_end = row.is_behind()
        && difference.radius() > 0.0
        && !difference.is_circle()
        && difference.separation(at).inset < 0.0;
    !catches_an_end
        && (0..2).all(|side| {
            let facing = one_way_of(world, context, row.proxies[1 - side]);
            facing.is_none_or(|facing| toward(side, facing).dot(normal) >= ONE_WAY_COSINE)
        })
}

/// The normal of the only side of a proxy that blocks.
fn one_way_of(world: &World, context: &StepContext, proxy: ProxyIndex) -> Option<DVec2> {
    context
        .tile_one_way(proxy)
        .or_else(|| world.one_way_normal(context.colliders[proxy]))
}
