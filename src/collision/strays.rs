//! Finds more links for a body that leaves the path that the broad phase expected.

use prefetch_index::prefetch_index;

use super::SceneCollision;
use super::classes::Class;
use super::frame::{Detail, Extra, KEEP_TOUCH, MoverFlags};
use super::index::{CROWDED, GENERAL};
use super::pieces::Identity;
use super::proxies::{Describe, MARGIN};
use crate::math::{DVec2, Rect};
use crate::quadtree::Search;
use crate::storage::{Both, NONE};

impl SceneCollision {
    /// The region in which a proxy is linked with everything. Empty for a still one.
    #[inline(always)]
    pub(super) fn bounds_of(&self, proxy: u32) -> Rect {
        if let Some(place) = self.frame.extras[proxy].place() {
            let (tree, _) = self.classes[self.frame.proxies[proxy].class].tree;
            return self.index.moving[tree].tree.rects()[place];
        }
        match self.detail(proxy) {
            Some(Detail::Whole { bounds, .. }) => *bounds,
            _ => Rect::EMPTY,
        }
    }

    /// All that is kept by proxy.
    #[inline(always)]
    pub(crate) fn prefetch_records(&self, proxies: [u32; 2]) {
        self.frame.prefetch_proxies(proxies);
        for proxy in proxies {
            self.frame.extras.prefetch(proxy);
            self.index.colliders.prefetch(proxy);
        }
    }

    /// What those records lead to, and a change of course will need.
    #[inline(always)]
    pub(crate) fn prefetch_holdings(&self, proxies: [u32; 2]) {
        self.frame.prefetch_movers(proxies);
        self.pairs
            .prefetch_bucket(proxies.both(|proxy| self.index.colliders[proxy]));
        for place in proxies
            .into_iter()
            .filter_map(|proxy| self.frame.extras[proxy].place())
        {
            prefetch_index(self.index.moving[GENERAL].tree.rects(), place);
        }
    }

    pub(super) fn is_known(&self, own: u32, other: Identity) -> bool {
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
        // Without details there is no tile map, and all that overlapped the old box is linked.
        let skip = if frame.details.is_empty() {
            old
        } else {
            Rect::EMPTY
        };
        for (index, moving) in self.index.moving.iter_mut().enumerate() {
            let own = place.filter(|_| index == tree.0);
            let is_wanted = masks.meet(&moving.masks) && !(is_crowded && index == CROWDED);
            if moving.is_empty() || !is_wanted && own.is_none() {
                continue;
            }
            moving
                .tree
                .visit_and_enlarge([bounds, skip], own, |other, rect| {
                    // A tile map is linked only by the cells that were within reach.
                    let is_linked =
                        rect.overlaps(old) && !is_tile_map && frame.extras[other].place().is_some();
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
