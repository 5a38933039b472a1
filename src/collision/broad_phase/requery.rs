//! Finds more links for a body that leaves the path that the broad phase expected.

use super::BroadPhase;
use super::index::CROWDED;
use crate::math::{DVec2, Rect};
use crate::quadtree::Search;
use crate::tolerances::{KEEP_TOUCH, MARGIN};
use crate::world::{BodyIndex, ColliderIndex, Describe, Detail, Extra, Identity, ProxyIndex};

impl BroadPhase<'_> {
    /// The region in which a proxy is linked with everything. Empty for a still one.
    #[inline(always)]
    pub(super) fn bounds_of(&self, proxy: ProxyIndex) -> Rect {
        if let Some(place) = self.frame.extras[proxy].place() {
            let tree = self.index.choices.chosen(self.frame.proxies[proxy].class);
            return self.index.moving[tree].tree.rects()[place];
        }
        match self.frame.detail(proxy) {
            Some(Detail::Whole { bounds, .. }) => *bounds,
            _ => Rect::EMPTY,
        }
    }

    pub(super) fn is_known(&self, own: ProxyIndex, other: Identity) -> bool {
        self.search
            .known
            .binary_search(&[self.frame.identity(own), other])
            .is_ok()
    }

    /// Makes sure that a body is linked with all that it could meet between two positions.
    ///
    /// New links go to the end of the list, and have yet to be measured.
    #[inline]
    pub(crate) fn cover_path(
        &mut self,
        mover: BodyIndex,
        from: DVec2,
        to: DVec2,
        describe: Describe<'_>,
    ) {
        let row = &self.frame.movers[mover];
        if row.is_single()
            && let Some((link, side)) = row.first_link.get()
        {
            let proxy = self.frame.links[link].proxies[side];
            return self.cover_proxy(proxy, from, to, describe);
        }
        let mut colliders = self.world.cursor(row.object);
        while let Some(collider) = colliders.next(self.world) {
            if self.world.class_of(collider).traits.is_enabled {
                let proxy = self.enlist(collider, describe);
                self.cover_proxy(proxy, from, to, describe);
            }
        }
    }

    #[inline(always)]
    fn cover_proxy(&mut self, proxy: ProxyIndex, from: DVec2, to: DVec2, describe: Describe<'_>) {
        let needed = self.frame.proxies[proxy]
            .hull
            .swept_bounds(from, to, KEEP_TOUCH as f32);
        let bounds = self.bounds_of(proxy);
        if !bounds.contains(needed) {
            self.widen(proxy, bounds, needed.grown(MARGIN), describe);
        }
    }

    #[inline(never)]
    fn widen(&mut self, proxy: ProxyIndex, old: Rect, needed: Rect, describe: Describe<'_>) {
        let bounds = old.union(needed);
        let is_crowded = matches!(
            self.frame.detail(proxy),
            Some(Detail::Whole {
                is_crowded: true,
                ..
            })
        );
        let is_in_tree = self.frame.extras[proxy].place().is_some();
        if !is_in_tree {
            let detail = Detail::Whole {
                bounds,
                is_tile_map: self.frame.is_tile_map(proxy),
                is_crowded,
            };
            self.frame.extras[proxy] = Extra::with_detail(self.frame.details.add(detail));
        }
        self.find_neighbours(proxy, old, bounds, is_crowded);
        if !self.search.near.is_empty() {
            let mut known = std::mem::take(&mut self.search.known);
            known.clear();
            known.extend(self.frame.links_of(self.frame.proxies[proxy].mover).map(
                |(link, side)| {
                    let proxies = self.frame.links[link].proxies;
                    [
                        self.frame.identity(proxies[side]),
                        self.frame.identity(proxies[1 - side]),
                    ]
                },
            ));
            known.sort_unstable();
            self.search.known = known;
        }
        for place in 0..self.search.near.len() {
            let other = self.enlist(self.search.near[place].1, describe);
            self.link_unless_known([proxy, other], true);
        }
        if is_crowded {
            self.index.mark_displaced(self.frame.colliders[proxy]);
        } else if !is_in_tree {
            self.index.add_stray(self.frame.colliders[proxy], bounds);
        }
    }

    /// Lists the colliders in `bounds` that a proxy may not be linked with yet, oldest first. If
    /// the proxy has a place in a tree, its box there becomes `bounds`.
    fn find_neighbours(&mut self, proxy: ProxyIndex, old: Rect, bounds: Rect, is_crowded: bool) {
        let mut near = std::mem::take(&mut self.search.near);
        near.clear();
        let mut add = |value: u32| {
            near.push((0, ColliderIndex(value)));
            true
        };
        self.index.still.visit_rect(bounds, &mut add);
        let has_room = self.frame.links.len() < 2 * self.search.limit;
        self.search.overflowed |= !has_room;
        if has_room && !is_crowded {
            self.index.strays().visit_rect(bounds, &mut add);
        }
        let class = self.frame.proxies[proxy].class;
        let (masks, tree) = (
            self.world.classes[class].masks,
            self.index.choices.chosen(class),
        );
        let (frame, place) = (&*self.frame, self.frame.extras[proxy].place());
        let is_tile_map = self.frame.is_tile_map(proxy);
        // Without details there is no tile map, and all that overlapped the old box is linked.
        let skip = if frame.details.is_empty() {
            old
        } else {
            Rect::EMPTY
        };
        for (index, moving) in self.index.moving.iter_mut().enumerate() {
            let own = place.filter(|_| index == tree);
            let is_wanted = masks.meet(&moving.masks) && !(is_crowded && index == CROWDED);
            if moving.is_empty() || !is_wanted && own.is_none() {
                continue;
            }
            moving
                .tree
                .visit_and_enlarge([bounds, skip], own, |other, rect| {
                    let other = ProxyIndex(other);
                    // A tile map is linked only by the cells that were within reach.
                    let is_linked =
                        rect.overlaps(old) && !is_tile_map && frame.extras[other].place().is_some();
                    let is_fixed = || !frame.movers[frame.proxies[other].mover].is_movable();
                    if is_wanted && !is_linked && other != proxy && (has_room || is_fixed()) {
                        add(frame.colliders[other].0);
                    }
                });
        }
        self.search.near = near;
        self.sift_near(proxy);
        self.search.near.dedup();
    }
}
