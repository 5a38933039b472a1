//! Turns two nearby proxies into links, and finds more when a body leaves its expected path.

use super::SceneCollision;
use super::classes::{Class, Classes};
use super::faces::NO_CELL;
use super::frame::{Detail, Extra, KEEP_TOUCH, Link, LinkFlags, MoverFlags, Proxy};
use super::index::CROWDED;
use super::proxies::{Describe, MARGIN};
use crate::math::{DVec2, Rect, Rotation, Vec2};
use crate::quadtree::Search;
use crate::storage::{Both, NONE};

/// Tells proxies apart: a collider, and the cell and part if it is a piece of a tile map.
pub(super) type Identity = (u32, [u32; 2], u32);

/// A link with such a mover in it takes more than its classes' word.
const UNUSUAL: MoverFlags = MoverFlags::FROZEN
    .union(MoverFlags::PINNED)
    .union(MoverFlags::IGNORES)
    .union(MoverFlags::HEAPED)
    .union(MoverFlags::TILED);

/// Remembers how the last two classes meet, since the next two are mostly the same.
#[derive(Debug, Default)]
pub(super) struct Terms(Option<([u32; 2], Option<LinkFlags>)>);

impl Terms {
    /// The flags of a link between two bodies that can both be pushed. `None` if they do not meet.
    #[inline(always)]
    fn between(&mut self, pair: [u32; 2], classes: &Classes) -> Option<LinkFlags> {
        match self.0 {
            Some((known, terms)) if known == pair => terms,
            _ => {
                self.0
                    .insert((pair, terms_of(&classes[pair[0]], &classes[pair[1]])))
                    .1
            }
        }
    }
}

#[inline(never)]
fn terms_of(first: &Class, second: &Class) -> Option<LinkFlags> {
    let (mut flags, own, other) = (LinkFlags::empty(), &first.traits, &second.traits);
    flags.set(LinkFlags::PUSHES_FIRST, first.yields_to(second));
    flags.set(LinkFlags::PUSHES_SECOND, second.yields_to(first));
    flags.set(LinkFlags::BOUNCY, own.restitution + other.restitution > 0.0);
    flags.set(
        LinkFlags::ONE_WAY,
        own.one_way.is_some() | other.one_way.is_some(),
    );
    first.masks.meet(&second.masks).then_some(flags)
}

#[inline(always)]
fn among_pushable(terms: LinkFlags, [first, second]: [MoverFlags; 2]) -> LinkFlags {
    let mut fixed = LinkFlags::empty();
    fixed.set(
        LinkFlags::PUSHES_FIRST,
        !first.contains(MoverFlags::PUSHABLE),
    );
    fixed.set(
        LinkFlags::PUSHES_SECOND,
        !second.contains(MoverFlags::PUSHABLE),
    );
    terms - fixed
}

impl SceneCollision {
    /// Links two whole colliders, if their filters let them meet.
    #[inline(always)]
    pub(super) fn link(&mut self, first: u32, second: u32) {
        self.link_unless_known([first, second], false);
    }

    #[inline(always)]
    pub(super) fn link_unless_known(&mut self, proxies: [u32; 2], may_be_known: bool) {
        let sides = proxies.both(|proxy| &self.frame.proxies[proxy]);
        let Some(terms) = self
            .candidates
            .terms
            .between(sides.both(|side| side.class), &self.classes)
        else {
            return;
        };
        let [first, second] = sides.both(|side| self.frame.movers[side.mover].flags);
        if sides[0].mover == sides[1].mover {
            return;
        }
        if may_be_known || (first | second).intersects(UNUSUAL) {
            return self.link_with_care(proxies, terms, may_be_known);
        }
        self.push_link(proxies, among_pushable(terms, [first, second]));
    }

    #[inline(never)]
    fn link_with_care(&mut self, [first, second]: [u32; 2], terms: LinkFlags, may_be_known: bool) {
        let movers =
            [first, second].both(|proxy| &self.frame.movers[self.frame.proxies[proxy].mover]);
        let both = movers[0].flags & movers[1].flags;
        if both.contains(MoverFlags::FROZEN)
            || both.contains(MoverFlags::IGNORES)
                && self.are_ignored([movers[0].object, movers[1].object])
        {
            return;
        }
        let mut flags = among_pushable(terms, movers.both(|mover| mover.flags));
        let is_held = |side: usize| {
            terms.contains(LinkFlags::pushes(side)) && movers[side].is(MoverFlags::PINNED)
        };
        flags.set(LinkFlags::HELD, is_held(0) || is_held(1));
        if (movers[0].flags | movers[1].flags).contains(MoverFlags::HEAPED) {
            let yields =
                |side: usize| flags.contains(LinkFlags::pushes(side)) && movers[side].is_free();
            flags.set(LinkFlags::HEAPED, !(yields(0) || yields(1)));
        }
        if self.is_tile_map(first) || self.is_tile_map(second) {
            self.link_pieces(first, second, flags, may_be_known);
        } else if !(may_be_known && self.is_known(first, self.identity(second))) {
            self.push_link([first, second], flags);
        }
    }

    #[inline(always)]
    pub(super) fn push_link(&mut self, proxies: [u32; 2], flags: LinkFlags) {
        let frame = &mut self.frame;
        let (sides, entry) = (
            proxies.both(|proxy| &frame.proxies[proxy]),
            frame.links.count() * 2,
        );
        let (mut next, mut news) = ([NONE; 2], [MoverFlags::empty(); 2]);
        if sides[0].hull.is_turned()
            | sides[1].hull.is_turned()
            | !flags.contains(LinkFlags::BLOCKS)
        {
            for (side, news) in news.iter_mut().enumerate() {
                news.set(
                    MoverFlags::NEAR_TURNED,
                    sides[0].hull.is_turned() | sides[1].hull.is_turned(),
                );
                news.set(
                    MoverFlags::NEAR_FIXED,
                    flags & LinkFlags::BLOCKS == LinkFlags::pushes(side),
                );
            }
        }
        for side in 0..2 {
            let mover = &mut frame.movers[sides[side].mover];
            if mover.is(MoverFlags::PUSHABLE) {
                next[side] = std::mem::replace(&mut mover.first_link, entry + side as u32);
                mover.flags |= news[side];
            }
        }
        frame.links.add_snugly(Link {
            proxies,
            next,
            contact: NONE,
            gap: 0.0,
            flags,
            forecast: 0,
        });
    }

    /// Gives each cell that is within reach a proxy and a link of its own.
    fn link_pieces(&mut self, first: u32, second: u32, flags: LinkFlags, may_be_known: bool) {
        self.frame.has_pieces = true;
        let mut pieces = std::mem::take(&mut self.candidates.pieces);
        pieces.clear();
        if self.is_tile_map(first) {
            self.add_pieces(first, self.reach_of(second, second), &mut pieces);
        } else {
            pieces.push(first);
        }
        let own_count = pieces.len();
        for own in 0..own_count {
            let own = pieces[own];
            pieces.truncate(own_count);
            self.add_pieces(second, self.reach_of(own, first), &mut pieces);
            for &other in &pieces[own_count..] {
                if !(may_be_known && self.is_known(own, self.identity(other))) {
                    let mut flags = flags;
                    if [own, other]
                        .iter()
                        .any(|&proxy| self.piece_one_way(proxy).is_some())
                    {
                        flags |= LinkFlags::ONE_WAY;
                    }
                    self.push_link([own, other], flags);
                }
            }
        }
        self.candidates.pieces = pieces;
    }

    /// Adds the pieces of a proxy that may get into `region`. Any but a tile map is its own piece.
    fn add_pieces(&mut self, whole: u32, region: Rect, pieces: &mut Vec<u32>) {
        if !self.is_tile_map(whole) {
            return pieces.push(whole);
        }
        let (slack_min, slack_max) = self.slack_of(whole);
        let region = Rect {
            min: region.min - slack_max,
            max: region.max - slack_min,
        };
        let (collider, proxy) = (self.index.colliders[whole], self.frame.proxies[whole]);
        let (row, owner) = (&self.store.colliders[collider], self.store.owner(collider));
        let rotation = Rotation::new(owner.angle);
        let (min, max) = (
            region.min.wide() - owner.position,
            region.max.wide() - owner.position,
        );
        let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let (frame, room) = (&mut self.frame, 2 * self.candidates.limit);
        row.shape.for_each_piece(
            rotation.apply(row.offset.wide()),
            rotation,
            (center, half),
            &mut |piece, pool| {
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
                let (hull, extra) = (
                    piece.hull.moved(pool, &mut frame.vertices),
                    Extra::with_detail(frame.details.add(detail)),
                );
                pieces.push(frame.proxies.add(Proxy { hull, ..proxy }));
                frame.extras.push(extra);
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
    fn detail(&self, proxy: u32) -> Option<&Detail> {
        Some(&self.frame.details[self.frame.extras[proxy].detail()?])
    }

    /// The region in which a proxy is linked with everything. Empty for a still one.
    #[inline]
    pub(super) fn bounds_of(&self, proxy: u32) -> Rect {
        let class = self.frame.proxies[proxy].class;
        match (self.frame.extras[proxy].place(), self.detail(proxy)) {
            (Some(place), _) => self.index.moving[self.classes[class].tree.0].tree.rects()[place],
            (_, Some(Detail::Whole { bounds, .. })) => *bounds,
            _ => Rect::EMPTY,
        }
    }

    /// Reads what a change of course needs to know of a proxy, for `fetch_ahead`.
    #[inline(always)]
    pub(crate) fn sample_bounds(&self, proxy: u32) -> u32 {
        self.bounds_of(proxy).min.x.to_bits() ^ self.index.colliders[proxy]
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

    #[inline]
    pub(super) fn cell_of(&self, proxy: u32) -> [u32; 2] {
        match self.detail(proxy) {
            Some(&Detail::Piece { cell, .. }) => cell,
            _ => NO_CELL,
        }
    }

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

    fn is_known(&self, own: u32, other: Identity) -> bool {
        self.candidates
            .known
            .binary_search(&[self.identity(own), other])
            .is_ok()
    }

    /// Makes sure that a body is linked with all that it could meet between two positions.
    ///
    /// New links go to the end of the list, and have yet to be measured.
    #[inline]
    pub(crate) fn cover_path(
        &mut self,
        mover: u32,
        from: DVec2,
        to: DVec2,
        describe: Describe<'_>,
    ) {
        let row = &self.frame.movers[mover];
        if row.is(MoverFlags::SINGLE) && row.first_link != NONE {
            let proxy = self.frame.links[row.first_link / 2].proxies[row.first_link as usize % 2];
            return self.cover_proxy(proxy, from, to, describe);
        }
        let mut colliders = self.store.cursor(row.object);
        while let Some(collider) = colliders.next(&self.store) {
            if self.class_of(collider).traits.is_enabled {
                let proxy = self.enlist(collider, describe);
                self.cover_proxy(proxy, from, to, describe);
            }
        }
    }

    #[inline(always)]
    fn cover_proxy(&mut self, proxy: u32, from: DVec2, to: DVec2, describe: Describe<'_>) {
        let needed = self.frame.proxies[proxy]
            .hull
            .swept_bounds(from, to, KEEP_TOUCH as f32);
        let bounds = self.bounds_of(proxy);
        if !bounds.contains(needed) {
            self.widen(proxy, bounds, needed.grown(MARGIN), describe);
        }
    }

    #[inline(never)]
    fn widen(&mut self, proxy: u32, old: Rect, needed: Rect, describe: Describe<'_>) {
        let bounds = old.union(needed);
        let is_crowded = matches!(
            self.detail(proxy),
            Some(Detail::Whole {
                is_crowded: true,
                ..
            })
        );
        let is_in_tree = self.frame.extras[proxy].place().is_some();
        if !is_in_tree {
            let detail = Detail::Whole {
                bounds,
                is_tile_map: self.is_tile_map(proxy),
                is_crowded,
            };
            self.frame.extras[proxy] = Extra::with_detail(self.frame.details.add(detail));
        }
        self.find_neighbours(proxy, old, bounds, is_crowded);
        if !self.candidates.near.is_empty() {
            let mut known = std::mem::take(&mut self.candidates.known);
            known.clear();
            known.extend(self.frame.links_of(self.frame.proxies[proxy].mover).map(
                |(link, side)| {
                    let proxies = self.frame.links[link].proxies;
                    [
                        self.identity(proxies[side]),
                        self.identity(proxies[1 - side]),
                    ]
                },
            ));
            known.sort_unstable();
            self.candidates.known = known;
        }
        for place in 0..self.candidates.near.len() {
            let other = self.enlist(self.candidates.near[place].1, describe);
            self.link_unless_known([proxy, other], true);
        }
        if is_crowded {
            self.index.mark_displaced(self.index.colliders[proxy]);
        } else if !is_in_tree {
            self.index.add_stray(self.index.colliders[proxy], bounds);
        }
    }

    /// Lists the colliders in `bounds` that a proxy may not be linked with yet, oldest first. If
    /// the proxy has a place in a tree, its box there becomes `bounds`.
    fn find_neighbours(&mut self, proxy: u32, old: Rect, bounds: Rect, is_crowded: bool) {
        let mut near = std::mem::take(&mut self.candidates.near);
        near.clear();
        let mut add = |collider: u32| {
            near.push((0, collider));
            true
        };
        self.index.still.visit_rect(bounds, &mut add);
        let has_room = self.frame.links.len() < 2 * self.candidates.limit;
        self.candidates.overflowed |= !has_room;
        if has_room && !is_crowded {
            self.index.strays().visit_rect(bounds, &mut add);
        }
        let Class { masks, tree, .. } = self.classes[self.frame.proxies[proxy].class];
        let (frame, place) = (&self.frame, self.frame.extras[proxy].place());
        let is_tile_map = self.is_tile_map(proxy);
        for (index, moving) in self.index.moving.iter_mut().enumerate() {
            let own = place.filter(|_| index == tree.0);
            let is_wanted = masks.meet(&moving.masks) && !(is_crowded && index == CROWDED);
            if moving.is_empty() || !is_wanted && own.is_none() {
                continue;
            }
            moving.tree.visit_and_enlarge(bounds, own, |other, rect| {
                // A tile map is linked only by the cells that were within reach.
                let is_linked = rect.overlaps(old)
                    && !is_tile_map
                    && (frame.details.is_empty() || frame.extras[other].place().is_some());
                let is_fixed = || frame.movers[frame.proxies[other].mover].mobility == 0.0;
                if is_wanted && !is_linked && other != proxy && (has_room || is_fixed()) {
                    add(self.index.colliders[other]);
                }
            });
        }
        self.candidates.near = near;
        self.sift_near(proxy);
        self.candidates.near.dedup();
    }
}
