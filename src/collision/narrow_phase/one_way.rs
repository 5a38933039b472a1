//! Applies the one-way rule to candidate pairs.

use smallvec::SmallVec;

use super::NarrowPhase;
use crate::collision::one_way::{Passage, Piece, Verdict};
use crate::collision::query::Probe;
use crate::math::DVec2;
use crate::shape::Separation;
use crate::storage::Both;
use crate::tolerances::KEEP_TOUCH;
use crate::world::{CandidateIndex, ProxyIndex, StepContext, World, toward};

impl NarrowPhase<'_> {
    /// Decides whether a body is passing through a one-way collider.
    pub(super) fn judge_one_way(
        &mut self,
        candidate: CandidateIndex,
        start: &Separation,
        was_held: bool,
    ) {
        let verdicts = [0, 1].map(|side| self.verdict(candidate, side, start, was_held));
        self.context.candidates[candidate].set_behind(verdicts.contains(&Verdict::BlocksButForEnd));
        if verdicts.contains(&Verdict::Passes) {
            self.context.let_pass(candidate);
        }
    }

    /// What the other side of a candidate pair does to the body on `side`.
    fn verdict(
        &self,
        candidate: CandidateIndex,
        side: usize,
        start: &Separation,
        was_held: bool,
    ) -> Verdict {
        let (context, geometry) = (&*self.context, self.context.geometry_from(candidate, side));
        let proxies = context.candidates[candidate].proxies;
        let (own, other, time) = (proxies[side], proxies[1 - side], geometry.since());
        let probe = |proxy: ProxyIndex| {
            let proxy = &context.proxies[proxy];
            Probe {
                convex: proxy.hull.convex(&context.vertices),
                center: context.bodies[proxy.body].at(time) + proxy.hull.offset.wide(),
            }
        };
        let piece = |proxy: ProxyIndex, was_held: bool| Piece {
            shape: probe(proxy),
            facing: one_way_of(self.world, context, proxy),
            was_held,
        };
        let body = geometry.bodies[0];
        let siblings: SmallVec<[Probe<'_>; 2]> = self.siblings(own, other).map(probe).collect();
        let passage = Passage {
            part: probe(own),
            siblings: &siblings,
            // A character that was lifted for a slope is on its way down again.
            motion: if body.is_jumped() && body.is_character() {
                DVec2::ZERO
            } else {
                geometry.motion()
            },
            slack: (proxies.iter())
                .map(|&proxy| context.turn(context.proxies[proxy].body).slack())
                .sum(),
            is_dropping: body.is_dropping(),
        };
        let start = Separation {
            normal: toward(side, start.normal),
            ..*start
        };
        passage.judge(&piece(other, was_held), &start, || {
            let neighbours = context.candidates_of(context.proxies[own].body);
            let others = neighbours.filter_map(|(next, side)| {
                let row = &context.candidates[next];
                (next != candidate && (row.pushes(side) || row.is_passing())).then(|| {
                    piece(
                        row.proxies[1 - side],
                        row.is_one_way() && self.was_held(next),
                    )
                })
            });
            others.collect()
        })
    }

    /// The other proxies of the same body that `other` would block.
    fn siblings(&self, own: ProxyIndex, other: ProxyIndex) -> impl Iterator<Item = ProxyIndex> {
        let context = &*self.context;
        let body = &context.bodies[context.proxies[own].body];
        let blocker = &self.world.shared_properties[context.proxies[other].shared];
        let is_compound = body.is_pushable() && !body.is_single() && !body.is_tiled();
        let colliders = is_compound.then(|| self.world.colliders_of(body.object));
        colliders.into_iter().flatten().filter_map(move |collider| {
            let (proxy, shared) = (context.proxy_of[collider], self.world.shared_of(collider));
            let is_blocked = shared.masks.meet(&blocker.masks) && shared.yields_to(blocker);
            (proxy != own && is_blocked && context.colliders.at(proxy) == Some(&collider))
                .then_some(proxy)
        })
    }

    /// Whether this very pair, and not just some cell of the same map, held in the last step.
    pub(super) fn was_held(&self, candidate: CandidateIndex) -> bool {
        let colliders = self.context.colliders_of_candidate(candidate);
        self.pairs.find(colliders).is_some_and(|row| {
            let (pair, proxies) = (&self.pairs[row], self.context.candidates[candidate].proxies);
            let older = usize::from(pair.colliders[0] != colliders[0]);
            let cells = [older, 1 - older].both(|side| self.context.identity(proxies[side]).1);
            pair.is_solid()
                && self
                    .pairs
                    .cached_contacts(row)
                    .any(|(_, touched)| touched == cells)
        })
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
    blocks_from(world, context, candidate, KEEP_TOUCH, at, normal)
}

/// The same for a move that sets off in mid-step, with this gap.
#[inline(always)]
pub(crate) fn blocks_from(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    gap: f64,
    at: DVec2,
    normal: DVec2,
) -> bool {
    !context.candidates[candidate].is_one_way()
        || one_way_blocks(world, context, candidate, gap, at, normal)
}

fn one_way_blocks(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    gap: f64,
    at: DVec2,
    normal: DVec2,
) -> bool {
    let (row, difference) = (
        &context.candidates[candidate],
        context.geometry(candidate).difference,
    );
    let verdict = if row.is_behind() {
        Verdict::BlocksButForEnd
    } else {
        Verdict::Blocks
    };
    (0..2).all(|side| {
        one_way_of(world, context, row.proxies[1 - side])
            .is_none_or(|facing| verdict.stops(&difference, gap, at, normal, toward(side, facing)))
    })
}

/// The normal of the only side of a proxy that blocks.
pub(crate) fn one_way_of(world: &World, context: &StepContext, proxy: ProxyIndex) -> Option<DVec2> {
    context
        .tile_one_way(proxy)
        .or_else(|| world.one_way_normal(context.colliders[proxy]))
}
