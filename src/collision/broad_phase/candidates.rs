//! Turns two nearby proxies into a candidate pair, if their filters let them meet.

use super::BroadPhase;
use crate::collision::filter::{PairFilter, between_bodies};
use crate::storage::{Both, Edge};
use crate::world::{CandidateFlags, CandidatePair, ProxyExtra, ProxyIndex};

impl BroadPhase<'_> {
    /// Pairs two whole colliders, if their filters let them meet.
    #[inline(always)]
    pub(super) fn add_candidate(&mut self, first: ProxyIndex, second: ProxyIndex) {
        self.add_unless_known([first, second], false);
    }

    #[inline(always)]
    pub(super) fn add_unless_known(&mut self, proxies: [ProxyIndex; 2], may_be_known: bool) {
        let sides = proxies.both(|proxy| &self.context.proxies[proxy]);
        let Some(filter) = self.search.filter.between(
            sides.both(|side| side.shared),
            &self.world.shared_properties,
        ) else {
            return;
        };
        let [first, second] = sides.both(|side| &self.context.bodies[side.body]);
        // A wall is paired however far off, since only a plane from the start of a path guards all of it.
        let may_be_spared = !filter.flags.intersects(CandidateFlags::BLOCKS);
        if sides[0].body == sides[1].body || may_be_spared && self.is_out_of_reach(proxies) {
            return;
        }
        if may_be_known || first.is_unusual() | second.is_unusual() {
            return self.add_with_care(proxies, filter, may_be_known);
        }
        self.push_candidate(proxies, between_bodies(filter, [first, second]));
    }

    /// Whether `other` is still, and only its bounds reach those of a proxy. The bounds of a long
    /// tripwire may hold half of a level.
    #[inline(always)]
    fn is_out_of_reach(&self, [proxy, other]: [ProxyIndex; 2]) -> bool {
        let (context, row) = (&*self.context, &self.context.proxies[other]);
        row.hull.is_rotated() && context.extras[other] == ProxyExtra::NONE && {
            let (bounds, body) = (self.bounds_of(proxy), &context.bodies[row.body]);
            let (min, max) = (bounds.min.wide(), bounds.max.wide());
            let center = (min + max) * 0.5 - body.origin - row.hull.offset.wide();
            !body.is_asleep()
                && (row.hull.convex(&context.vertices)).is_clear_of(center, (max - min) * 0.5)
        }
    }

    #[inline(never)]
    fn add_with_care(
        &mut self,
        [first, second]: [ProxyIndex; 2],
        filter: PairFilter,
        may_be_known: bool,
    ) {
        let bodies =
            [first, second].both(|proxy| &self.context.bodies[self.context.proxies[proxy].body]);

        if bodies[0].is_frozen() && bodies[1].is_frozen()
            || bodies[0].has_ignored_pairs()
                && bodies[1].has_ignored_pairs()
                && self.world.are_ignored([bodies[0].object, bodies[1].object])
        {
            return;
        }
        let PairFilter {
            mut flags,
            friction,
        } = between_bodies(filter, bodies);
        let is_held = |side: usize| {
            filter.flags.contains(CandidateFlags::pushes(side)) && bodies[side].is_pinned()
        };
        flags.set(CandidateFlags::HELD, is_held(0) || is_held(1));
        if self.context.is_tile_map(first) || self.context.is_tile_map(second) {
            self.pair_tiles(first, second, PairFilter { flags, friction }, may_be_known);
        } else if !(may_be_known
            && self
                .search
                .is_known([first, second].both(|proxy| self.context.identity(proxy))))
        {
            self.push_candidate([first, second], PairFilter { flags, friction });
        }
    }

    #[inline(always)]
    pub(super) fn push_candidate(
        &mut self,
        proxies: [ProxyIndex; 2],
        PairFilter { flags, friction }: PairFilter,
    ) {
        let context = &mut *self.context;
        let (sides, candidate) = (
            proxies.both(|proxy| &context.proxies[proxy]),
            context.candidates.next_index(),
        );
        let mut next = [Edge::NONE; 2];
        let is_rotated = sides[0].hull.is_rotated() | sides[1].hull.is_rotated();
        let is_notable = is_rotated | !flags.contains(CandidateFlags::BLOCKS);
        for side in 0..2 {
            let body = &mut context.bodies[sides[side].body];
            if body.lists_candidates() {
                next[side] =
                    std::mem::replace(&mut body.first_candidate, Edge::new(candidate, side));
                if is_notable {
                    body.note_neighbour(
                        is_rotated,
                        flags & CandidateFlags::BLOCKS == CandidateFlags::pushes(side),
                    );
                }
            }
        }
        context
            .candidates
            .add_snugly(CandidatePair::new(proxies, next, flags, friction));
    }
}
