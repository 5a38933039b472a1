//! Cuts a tile map into tile proxies: one for each cell that something can reach.

use super::BroadPhase;
use crate::collision::filter::PairFilter;
use crate::math::{DVec2, Rect, Vec2};
use crate::storage::RowIndex;
use crate::world::{CandidateFlags, Identity, NO_CELL, Proxy, ProxyDetail, ProxyExtra, ProxyIndex};

impl BroadPhase<'_> {
    /// Gives each cell that is within reach a proxy and a candidate pair of its own.
    pub(super) fn pair_tiles(
        &mut self,
        first: ProxyIndex,
        second: ProxyIndex,
        filter: PairFilter,
        may_be_known: bool,
    ) {
        self.context.has_tile_proxies = true;
        for own in self.tile_proxies_of(first, second, second, None) {
            let known_to = may_be_known.then(|| self.context.identity(own));
            for other in self.tile_proxies_of(second, own, first, known_to) {
                let flags = filter.flags | self.tile_flags(own) | self.tile_flags(other);
                self.push_candidate([own, other], PairFilter { flags, ..filter });
            }
        }
    }

    /// What a cell adds to the flags of its tile map's pairs.
    #[inline(always)]
    fn tile_flags(&self, proxy: ProxyIndex) -> CandidateFlags {
        let mut flags = CandidateFlags::empty();
        if let Some(ProxyDetail::Tile {
            one_way,
            surface_velocity,
            ..
        }) = self.context.detail(proxy)
        {
            flags.set(CandidateFlags::ONE_WAY, *one_way != Vec2::ZERO);
            flags.set(CandidateFlags::CONVEYOR, *surface_velocity != Vec2::ZERO);
        }
        flags
    }

    /// The parts of `whole` that `tile`, a part of `rival`, can reach, but for those that are paired
    /// with `known_to` already. Any but a tile map is its own only part.
    #[inline(always)]
    fn tile_proxies_of(
        &mut self,
        whole: ProxyIndex,
        tile: ProxyIndex,
        rival: ProxyIndex,
        known_to: Option<Identity>,
    ) -> impl Iterator<Item = ProxyIndex> + use<> {
        if !self.context.is_tile_map(whole) {
            let identity = || self.context.identity(whole);
            let is_known = known_to.is_some_and(|own| self.search.is_known([own, identity()]));
            return (whole.get()..whole.get() + usize::from(!is_known)).map(ProxyIndex::new);
        }
        let first = self.context.proxies.len();
        self.add_tile_proxies(whole, self.reach_of(tile, rival), known_to);
        (first..self.context.proxies.len()).map(ProxyIndex::new)
    }

    /// Adds a proxy for each part of a tile map that may get into `region`.
    fn add_tile_proxies(&mut self, whole: ProxyIndex, region: Rect, known_to: Option<Identity>) {
        let (slack_min, slack_max) = self.slack_of(whole);
        let (collider, proxy) = (self.context.colliders[whole], self.context.proxies[whole]);
        let (row, owner) = (&self.world.colliders[collider], self.world.owner(collider));
        let Some(map) = row.shape.tile_map() else {
            return;
        };
        let (min, max) = (
            (region.min - slack_max).wide() - owner.position,
            (region.max - slack_min).wide() - owner.position,
        );
        let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let (context, room) = (&mut *self.context, 2 * self.search.limit);
        let (offset, rotation) = self.world.turned_placement(collider);
        map.for_each_part(
            offset,
            rotation,
            (center, half),
            #[inline(always)]
            |tile, pool| {
                let apart =
                    (tile.hull.offset.wide() - center).abs() - half - tile.hull.extent().wide();
                if apart.x > 0.0 || apart.y > 0.0 {
                    return;
                }
                let (cell, part) = (tile.cell.unwrap_or(NO_CELL), tile.number);
                if known_to.is_some_and(|own| self.search.is_known([own, (collider, cell, part)])) {
                    return;
                }
                if context.details.len() > room {
                    self.search.overflowed = true;
                    return;
                }
                let detail = ProxyDetail::Tile {
                    cell,
                    part,
                    one_way: tile.one_way,
                    surface_velocity: tile.surface_velocity,
                };
                let hull = tile.hull.moved(pool, &mut context.vertices);
                context.proxies.push(Proxy { hull, ..proxy });
                context
                    .extras
                    .push(ProxyExtra::with_detail(context.details.add(detail)));
                context.colliders.push(collider);
            },
        );
    }

    /// Where a proxy is as the step begins.
    fn start_bounds(&self, proxy: ProxyIndex) -> Rect {
        let position = self.world.owner(self.context.colliders[proxy]).position;
        self.context.proxies[proxy]
            .hull
            .swept_bounds(position, position, 0.0)
    }

    /// How far a whole proxy may move, towards the top left and towards the bottom right.
    #[inline]
    fn slack_of(&self, whole: ProxyIndex) -> (Vec2, Vec2) {
        let body = &self.context.bodies[self.context.proxies[whole].body];
        if !body.lists_candidates() && body.motion == DVec2::ZERO {
            return (Vec2::ZERO, Vec2::ZERO);
        }
        let (bounds, start) = (self.bounds_of(whole), self.start_bounds(whole));
        (
            (bounds.min - start.min).min(Vec2::ZERO),
            (bounds.max - start.max).max(Vec2::ZERO),
        )
    }

    /// All that a part of `whole` may cover in this step.
    #[inline(always)]
    fn reach_of(&self, tile: ProxyIndex, whole: ProxyIndex) -> Rect {
        if tile == whole {
            let bounds = self.bounds_of(whole);
            return if bounds.is_valid() {
                bounds
            } else {
                self.start_bounds(whole)
            };
        }
        let (start, (slack_min, slack_max)) = (self.start_bounds(tile), self.slack_of(whole));
        Rect {
            min: start.min + slack_min,
            max: start.max + slack_max,
        }
    }
}
