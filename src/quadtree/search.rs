//! What a scene asks of a tree of collider slots.

use super::index::{MAX_DEPTH, Rules};
use super::node::BUCKET;
use super::ordered::AlongRay;
use super::pairs::Share;
use super::region::with_edges;
use super::tree::QuadTree;
use crate::math::{Rect, Vec2};
use crate::storage::reserve_snugly;

/// Searches that include edges, miss nothing through rounding, and do not allocate.
pub(crate) trait Search {
    /// Visits the boxes that overlap or touch `rect`, until the visitor returns false. Returns
    /// whether it got to the end.
    fn visit_rect(&self, rect: Rect, visit: &mut dyn FnMut(u32) -> bool) -> bool;

    /// Visits the boxes, grown by `half`, that `origin + t * translation` meets for `t` from 0 to
    /// `reach`, roughly nearest first. The visitor returns the new reach, and the last is returned.
    /// A negative reach ends the search.
    fn visit_along(
        &self,
        origin: Vec2,
        translation: Vec2,
        half: Vec2,
        reach: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32;

    /// The same for the boxes within `reach` pixels of a point.
    fn visit_nearest(&self, point: Vec2, reach: f32, visit: &mut dyn FnMut(u32) -> f32) -> f32;
}

impl QuadTree<u32> {
    /// Makes no cells that searches would not enter, and goes deep enough for the largest world.
    pub(crate) fn for_scene() -> Self {
        let mut tree = Self::new();
        tree.index.rules = Rules {
            split_threshold: BUCKET,
            max_depth: MAX_DEPTH,
            ..Rules::default()
        };
        tree
    }

    /// Removes every element, and has the next build fit the root.
    pub(crate) fn reset_fitted(&mut self) {
        self.clear();
        self.index.root = None;
    }

    /// Inserts a rectangle that is known to be valid.
    #[inline]
    pub(crate) fn push(&mut self, value: u32, rect: Rect) {
        self.index.rects.push(rect);
        self.values.push(value);
    }

    /// Like `push`, with values that count up from `first`.
    #[inline]
    pub(crate) fn push_run(&mut self, first: u32, rects: impl ExactSizeIterator<Item = Rect>) {
        self.reserve(self.len() + rects.len());
        self.values.extend(first..first + rects.len() as u32);
        self.index.rects.extend(rects);
    }

    #[inline]
    pub(crate) fn reserve(&mut self, total: usize) {
        reserve_snugly(&mut self.index.rects, total);
        reserve_snugly(&mut self.values, total);
    }

    /// In the order pushed.
    #[inline]
    pub(crate) fn rects(&self) -> &[Rect] {
        &self.index.rects
    }

    /// In the order pushed.
    #[inline]
    pub(crate) fn values(&self) -> &[u32] {
        &self.values
    }

    /// Visits the boxes of a built tree that overlap `rect` and not `skip`, each with its value. If
    /// `own` is the place of a box within `rect`, that one is not visited but enlarged to `rect`.
    #[inline]
    pub(crate) fn visit_and_enlarge(
        &mut self,
        [rect, skip]: [Rect; 2],
        own: Option<usize>,
        mut visit: impl FnMut(u32, Rect),
    ) {
        let (index, mut own_slot) = (&self.index, None);
        let own_rect = own.map(|own| index.rects[own]);
        index.for_each_slot(rect, |slot| {
            let found = index.rect_in(slot);
            if Some(found) == own_rect && own == Some(index.order[slot] as usize) {
                own_slot = Some(slot);
            } else if !found.overlaps(skip) {
                visit(self.values[index.order[slot] as usize], found);
            }
        });
        if let Some((slot, own)) = own_slot.zip(own) {
            self.index.enlarge(slot, own, rect);
        }
    }

    /// Appends each overlapping pair of values. Returns false, and stops soon, once `out` is longer
    /// than `limit`.
    pub(crate) fn collect_pairs(
        &self,
        share: Share,
        out: &mut Vec<[u32; 2]>,
        limit: usize,
    ) -> bool {
        self.index.pairs(share, &mut |pairs| {
            reserve_snugly(out, out.len() + pairs.len());
            out.extend(pairs.iter().map(|&[a, b]| [self.value(a), self.value(b)]));
            out.len() <= limit
        })
    }

    /// The same between outside boxes and this tree. The outside box's value comes first.
    pub(crate) fn collect_pairs_with(
        &self,
        rects: &[Rect],
        values: &[u32],
        share: Share,
        out: &mut Vec<[u32; 2]>,
        limit: usize,
    ) -> bool {
        if self.is_empty() || rects.is_empty() {
            return out.len() <= limit;
        }
        self.index.pairs_with(rects, values, share, &mut |pairs| {
            out.extend(pairs.iter().map(|&[probe, own]| [probe, self.value(own)]));
            out.len() <= limit
        })
    }
}

impl Search for QuadTree<u32> {
    fn visit_rect(&self, rect: Rect, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        self.is_empty()
            || (self.index.overlapping(with_edges(rect))).all(|at| visit(self.value(at)))
    }

    fn visit_along(
        &self,
        origin: Vec2,
        translation: Vec2,
        half: Vec2,
        reach: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        if self.is_empty() || !(origin.is_finite() && translation.is_finite() && half.is_finite()) {
            return reach;
        }
        let ray = AlongRay::new(origin, translation, half);
        (self.index).visit_along_ray(&ray, reach, &mut |at, _| visit(self.value(at)))
    }

    fn visit_nearest(&self, point: Vec2, reach: f32, visit: &mut dyn FnMut(u32) -> f32) -> f32 {
        if self.is_empty() || !point.is_finite() {
            return reach;
        }
        (self.index).visit_near_point(point, reach, &mut |at, _| visit(self.value(at)))
    }
}
