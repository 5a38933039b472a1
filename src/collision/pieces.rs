//! Cuts a tile map into pieces: one proxy for each cell that something can reach.

use std::ops::Range;

use super::SceneCollision;
use super::faces::NO_CELL;
use super::frame::{Detail, Extra, LinkFlags, Proxy};
use super::links::Terms;
use crate::math::{DVec2, Rect, Rotation, Vec2};

/// Tells proxies apart: a collider, and the cell and part if it is a piece of a tile map.
pub(super) type Identity = (u32, [u32; 2], u32);

impl SceneCollision {
    /// Gives each cell that is within reach a proxy and a link of its own.
    pub(super) fn link_pieces(
        &mut self,
        first: u32,
        second: u32,
        terms: Terms,
        may_be_known: bool,
    ) {
        self.frame.has_pieces = true;
        for own in self.pieces_of(first, second, second) {
            for other in self.pieces_of(second, own, first) {
                if !(may_be_known && self.is_known(own, self.identity(other))) {
                    let mut terms = terms;
                    if self
                        .piece_one_way(own)
                        .or(self.piece_one_way(other))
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
    fn pieces_of(&mut self, whole: u32, piece: u32, rival: u32) -> Range<u32> {
        if !self.is_tile_map(whole) {
            return whole..whole + 1;
        }
        let first = self.frame.proxies.count();
        self.add_pieces(whole, self.reach_of(piece, rival));
        first..self.frame.proxies.count()
    }

    /// Adds the pieces of a tile map that may get into `region`.
    fn add_pieces(&mut self, whole: u32, region: Rect) {
        let (slack_min, slack_max) = self.slack_of(whole);
        let (collider, proxy) = (self.index.colliders[whole], self.frame.proxies[whole]);
        let (row, owner) = (&self.store.colliders[collider], self.store.owner(collider));
        let Some(map) = row.shape.tile_map() else {
            return;
        };
        let (min, max) = (
            (region.min - slack_max).wide() - owner.position,
            (region.max - slack_min).wide() - owner.position,
        );
        let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let (frame, room, rotation) = (
            &mut self.frame,
            2 * self.candidates.limit,
            Rotation::new(owner.angle),
        );
        map.for_each_piece(
            rotation.apply(self.store.mount(collider).offset.wide()),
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
                    self.candidates.overflowed = true;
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
                self.index.colliders.push(collider);
            },
        );
    }

    /// Where a proxy is as the step begins.
    fn start_bounds(&self, proxy: u32) -> Rect {
        let position = self.store.owner(self.index.colliders[proxy]).position;
        self.frame.proxies[proxy]
            .hull
            .swept_bounds(position, position, 0.0)
    }

    /// How far a whole proxy may move, towards the top left and towards the bottom right.
    #[inline]
    fn slack_of(&self, whole: u32) -> (Vec2, Vec2) {
        let mover = &self.frame.movers[self.frame.proxies[whole].mover];
        if mover.mobility == 0.0 && mover.motion == DVec2::ZERO {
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
    fn reach_of(&self, piece: u32, whole: u32) -> Rect {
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

    #[inline]
    pub(super) fn detail(&self, proxy: u32) -> Option<&Detail> {
        Some(&self.frame.details[self.frame.extras[proxy].detail()?])
    }

    #[inline]
    pub(super) fn is_tile_map(&self, proxy: u32) -> bool {
        matches!(
            self.detail(proxy),
            Some(Detail::Whole {
                is_tile_map: true,
                ..
            })
        )
    }

    pub(super) fn is_piece(&self, proxy: u32) -> bool {
        matches!(self.detail(proxy), Some(Detail::Piece { .. }))
    }

    #[inline]
    pub(super) fn identity(&self, proxy: u32) -> Identity {
        match self.detail(proxy) {
            Some(&Detail::Piece { cell, part, .. }) => (self.index.colliders[proxy], cell, part),
            _ => (self.index.colliders[proxy], NO_CELL, 0),
        }
    }

    #[inline(always)]
    fn piece_one_way(&self, proxy: u32) -> Option<DVec2> {
        match self.detail(proxy) {
            Some(Detail::Piece { one_way, .. }) if *one_way != Vec2::ZERO => Some(one_way.wide()),
            _ => None,
        }
    }

    /// The normal of the only side of a proxy that blocks.
    pub(super) fn one_way_of(&self, proxy: u32) -> Option<DVec2> {
        self.piece_one_way(proxy)
            .or_else(|| self.placed(self.index.colliders[proxy]).one_way)
    }
}
