//! Finds more candidate pairs for a body that leaves the path that the broad phase expected.

use super::BroadPhase;
use super::index::CROWDED;
use crate::math::{DVec2, Rect};
use crate::quadtree::Search;
use crate::tolerances::{KEEP_TOUCH, MARGIN};
use crate::world::{BodyIndex, ColliderIndex, Describe, ProxyDetail, ProxyExtra, ProxyIndex};

impl BroadPhase<'_> {
    /// The region in which a proxy is paired with everything. Empty for a still one.
    #[inline(always)]
    pub(super) fn bounds_of(&self, proxy: ProxyIndex) -> Rect {
        if let Some(place) = self.context.extras[proxy].place() {
            let tree = self
                .index
                .choices
                .chosen(self.context.proxies[proxy].shared);
            return self.index.moving[tree].tree.rects()[place];
        }
        match self.context.detail(proxy) {
            Some(ProxyDetail::Whole { bounds, .. }) => *bounds,
            _ => Rect::EMPTY,
        }
    }

    /// Makes sure that a body is paired with all that it could meet between two positions.
    ///
    /// New candidate pairs go to the end of the list, and have yet to be measured.
    #[inline]
    pub(crate) fn requery_path(
        &mut self,
        body: BodyIndex,
        from: DVec2,
        to: DVec2,
        describe: Describe<'_>,
    ) {
        let row = &self.context.bodies[body];
        if row.is_single()
            && let Some((candidate, side)) = row.first_candidate.get()
        {
            let proxy = self.context.candidates[candidate].proxies[side];
            return self.requery_proxy(proxy, from, to, describe);
        }
        let mut colliders = self.world.cursor(row.object);
        while let Some(collider) = colliders.next(self.world) {
            if self.world.shared_of(collider).properties.is_enabled {
                let proxy = self.enlist(collider, describe);
                self.requery_proxy(proxy, from, to, describe);
            }
        }
    }

    /// Lets the proxies of a body that was moved far in no time start their bounds anew. Enlarging
    /// the old ones would pair them with all that lies between.
    pub(crate) fn leave_bounds_behind(&mut self, body: BodyIndex, describe: Describe<'_>) {
        let row = self.context.bodies[body];
        let mut colliders = self.world.cursor(row.object);
        while let Some(collider) = colliders.next(self.world) {
            if !self.world.shared_of(collider).properties.is_enabled {
                continue;
            }
            let proxy = self.enlist(collider, describe);
            let hull = self.context.proxies[proxy].hull;
            let here = hull.swept_bounds(row.origin, row.origin, 0.0);
            if !self.bounds_of(proxy).overlaps(here) {
                self.keep_bounds_aside(proxy, Rect::EMPTY, self.is_crowded(proxy));
            }
        }
    }

    fn is_crowded(&self, proxy: ProxyIndex) -> bool {
        matches!(
            self.context.detail(proxy),
            Some(ProxyDetail::Whole {
                is_crowded: true,
                ..
            })
        )
    }

    /// Gives a proxy bounds of its own, which are not read from a tree.
    pub(super) fn keep_bounds_aside(&mut self, proxy: ProxyIndex, bounds: Rect, is_crowded: bool) {
        let detail = ProxyDetail::Whole {
            bounds,
            is_tile_map: self.context.is_tile_map(proxy),
            is_crowded,
        };
        self.context.extras[proxy] = ProxyExtra::with_detail(self.context.details.add(detail));
    }

    #[inline(always)]
    fn requery_proxy(&mut self, proxy: ProxyIndex, from: DVec2, to: DVec2, describe: Describe<'_>) {
        let needed = self.context.proxies[proxy]
            .hull
            .swept_bounds(from, to, KEEP_TOUCH as f32);
        let bounds = self.bounds_of(proxy);
        if !bounds.contains(needed) {
            self.enlarge(proxy, bounds, needed.grown(MARGIN), describe);
        }
    }

    #[inline(never)]
    fn enlarge(&mut self, proxy: ProxyIndex, old: Rect, needed: Rect, describe: Describe<'_>) {
        let bounds = old.union(needed);
        let is_crowded = self.is_crowded(proxy);
        let is_in_tree = self.context.extras[proxy].place().is_some();
        if !is_in_tree {
            self.keep_bounds_aside(proxy, bounds, is_crowded);
        }
        self.find_neighbours(proxy, old, bounds, is_crowded);
        if !self.search.near.is_empty() {
            let mut known = std::mem::take(&mut self.search.known);
            known.clear();
            known.extend(
                self.context
                    .candidates_of(self.context.proxies[proxy].body)
                    .map(|(candidate, side)| {
                        let proxies = self.context.candidates[candidate].proxies;
                        [
                            self.context.identity(proxies[side]),
                            self.context.identity(proxies[1 - side]),
                        ]
                    }),
            );
            known.sort_unstable();
            self.search.known = known;
        }
        for place in 0..self.search.near.len() {
            let other = self.enlist(self.search.near[place].1, describe);
            self.add_unless_known([proxy, other], true);
        }
        if is_crowded {
            self.index.mark_displaced(self.context.colliders[proxy]);
        } else if !is_in_tree {
            self.index
                .add_enlarged(self.context.colliders[proxy], bounds);
        }
    }

    /// Lists the colliders in `bounds` that a proxy may not be paired with yet, oldest first. If
    /// the proxy has a place in a tree, its box there becomes `bounds`.
    fn find_neighbours(&mut self, proxy: ProxyIndex, old: Rect, bounds: Rect, is_crowded: bool) {
        let mut near = std::mem::take(&mut self.search.near);
        near.clear();
        let mut add = |value: u32| {
            near.push((0, ColliderIndex(value)));
            true
        };
        self.index.still.visit_rect(bounds, &mut add);
        let has_room = self.context.candidates.len() < 2 * self.search.limit;
        self.search.overflowed |= !has_room;
        if has_room && !is_crowded {
            self.index.enlarged().visit_rect(bounds, &mut add);
        }
        let shared = self.context.proxies[proxy].shared;
        let (masks, tree) = (
            self.world.shared_properties[shared].masks,
            self.index.choices.chosen(shared),
        );
        let (context, place) = (&*self.context, self.context.extras[proxy].place());
        let is_tile_map = self.context.is_tile_map(proxy);
        // Without details there is no tile map, and all that overlapped the old box is paired.
        let skip = if context.details.is_empty() {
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
                    // A tile map is paired only by the cells that were within reach.
                    let is_paired = rect.overlaps(old)
                        && !is_tile_map
                        && context.extras[other].place().is_some();
                    let is_fixed = || !context.bodies[context.proxies[other].body].is_movable();
                    if is_wanted && !is_paired && other != proxy && (has_room || is_fixed()) {
                        add(context.colliders[other].0);
                    }
                });
        }
        self.search.near = near;
        self.sift_near(proxy);
        self.search.near.dedup();
    }
}
