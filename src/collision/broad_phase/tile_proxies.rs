//! Cuts a tile map into pieces: one proxy for each cell that something can reach.

use super::BroadPhase;
use crate::collision::filter::Terms;
use crate::math::{DVec2, Rect, Rotation, Vec2};
use crate::storage::RowIndex;
use crate::world::{Detail, Extra, LinkFlags, NO_CELL, Proxy, ProxyIndex};

impl BroadPhase<'_> {
    /// Gives each cell that is within reach a proxy and a link of its own.
    pub(super) fn link_pieces(
        &mut self,
        first: ProxyIndex,
        second: ProxyIndex,
        terms: Terms,
        may_be_known: bool,
    ) {
        self.frame.has_pieces = true;
        for own in self.pieces_of(first, second, second) {
            for other in self.pieces_of(second, own, first) {
                if !(may_be_known && self.is_known(own, self.frame.identity(other))) {
                    let mut terms = terms;
                    if self
                        .frame
                        .piece_one_way(own)
                        .or(self.frame.piece_one_way(other))
                        .is_some()
                    {
                        terms.flags |= LinkFlags::ONE_WAY;
                    }
                    self.push_link([own, other], terms);
                }
            }
        }
    }

    /// The pieces of `whole` that a piece of `rival` can reach. Any but a tile map is its own piece.
    #[inline(always)]
    fn pieces_of(
        &mut self,
        whole: ProxyIndex,
        piece: ProxyIndex,
        rival: ProxyIndex,
    ) -> impl Iterator<Item = ProxyIndex> + use<> {
        if !self.frame.is_tile_map(whole) {
            return (whole.get()..whole.get() + 1).map(ProxyIndex::new);
        }
        let first = self.frame.proxies.len();
        self.add_pieces(whole, self.reach_of(piece, rival));
        (first..self.frame.proxies.len()).map(ProxyIndex::new)
    }

    /// Adds the pieces of a tile map that may get into `region`.
    fn add_pieces(&mut self, whole: ProxyIndex, region: Rect) {
        let (slack_min, slack_max) = self.slack_of(whole);
        let (collider, proxy) = (self.frame.colliders[whole], self.frame.proxies[whole]);
        let (row, owner) = (&self.world.colliders[collider], self.world.owner(collider));
        let Some(map) = row.shape.tile_map() else {
            return;
        };
        let (min, max) = (
            (region.min - slack_max).wide() - owner.position,
            (region.max - slack_min).wide() - owner.position,
        );
        let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let (frame, room, rotation) = (
            &mut *self.frame,
            2 * self.search.limit,
            Rotation::new(owner.angle),
        );
        map.for_each_piece(
            rotation.apply(self.world.mount(collider).offset.wide()),
            rotation,
            (center, half),
            #[inline(always)]
            |piece, pool| {
                let apart =
                    (piece.hull.offset.wide() - center).abs() - half - piece.hull.extent().wide();
                if apart.x > 0.0 || apart.y > 0.0 {
                    return;
                }
                if frame.details.len() > room {
                    self.search.overflowed = true;
                    return;
                }
                let detail = Detail::Piece {
                    cell: piece.cell.unwrap_or(NO_CELL),
                    part: piece.part,
                    one_way: piece.one_way,
                };
                let hull = piece.hull.moved(pool, &mut frame.vertices);
                frame.proxies.push(Proxy { hull, ..proxy });
                frame
                    .extras
                    .push(Extra::with_detail(frame.details.add(detail)));
                frame.colliders.push(collider);
            },
        );
    }

    /// Where a proxy is as the step begins.
    fn start_bounds(&self, proxy: ProxyIndex) -> Rect {
        let position = self.world.owner(self.frame.colliders[proxy]).position;
        self.frame.proxies[proxy]
            .hull
            .swept_bounds(position, position, 0.0)
    }

    /// How far a whole proxy may move, towards the top left and towards the bottom right.
    #[inline]
    fn slack_of(&self, whole: ProxyIndex) -> (Vec2, Vec2) {
        let mover = &self.frame.movers[self.frame.proxies[whole].mover];
        if !mover.is_movable() && mover.motion == DVec2::ZERO {
            return (Vec2::ZERO, Vec2::ZERO);
        }
        let (bounds, start) = (self.bounds_of(whole), self.start_bounds(whole));
        (
            (bounds.min - start.min).min(Vec2::ZERO),
            (bounds.max - start.max).max(Vec2::ZERO),
        )
    }

    /// All that a piece may cover in this step.
    #[inline(always)]
    fn reach_of(&self, piece: ProxyIndex, whole: ProxyIndex) -> Rect {
        if piece == whole {
            let bounds = self.bounds_of(whole);
            return if bounds.is_valid() {
                bounds
            } else {
                self.start_bounds(whole)
            };
        }
        let (start, (slack_min, slack_max)) = (self.start_bounds(piece), self.slack_of(whole));
        Rect {
            min: start.min + slack_min,
            max: start.max + slack_max,
        }
    }
}
