//! Visiting elements nearest first: from a point, or along a ray.
//!
//! The distances worked out here only prune. They err on the near side, and the visitor makes the
//! exact test.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};

use super::block::{Boxes, LANES, blocks_of, lanes_among, slots_of};
use super::index::{Index, MAX_PATH};
use super::node::{BUCKET, QTNode, first_child};
use crate::math::{Rect, Vec2};

/// Takes an element's number and rectangle, and returns how far the search should still reach.
pub(super) type Visitor<'a> = dyn FnMut(u32, Rect) -> f32 + 'a;

/// Covers the rounding of a few operations, as a share of their result.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The most blocks that a bucket touches.
const BUCKET_BLOCKS: usize = BUCKET / LANES + 1;

/// A *rank* is the bits of a distance, with the lowest given over to say whose distance it is. The
/// least of some ranks then names the nearest box.
const PLACE_BITS: u32 = (BUCKET_BLOCKS * LANES).next_power_of_two() as u32 - 1;

/// A way to measure how far off boxes are.
pub(super) trait Gauge {
    /// Never negative, and infinite for a box that is empty or is missed.
    fn measure<S: Simd>(&self, simd: S, boxes: Boxes<S>) -> f32x8<S>;

    /// The greatest measure of a box that is within `reach`.
    fn limit(reach: f32) -> f32;
}

/// Measures the square of the distance from a point.
pub(super) struct FromPoint(pub Vec2);

impl Gauge for FromPoint {
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, boxes: Boxes<S>) -> f32x8<S> {
        let (x, y) = (f32x8::splat(simd, self.0.x), f32x8::splat(simd, self.0.y));
        let across = (boxes.min_x - x).max(x - boxes.max_x).max(0.0);
        let down = (boxes.min_y - y).max(y - boxes.max_y).max(0.0);
        across * across + down * down
    }

    #[inline(always)]
    fn limit(reach: f32) -> f32 {
        reach * reach * (1.0 + ROUNDING)
    }
}

/// Measures the share of a translation after which a moving box first touches another.
pub(super) struct AlongRay([Slab; 2]);

impl AlongRay {
    #[inline]
    pub fn new(origin: Vec2, translation: Vec2, half: Vec2) -> Self {
        Self([
            Slab::new(origin.x, translation.x, half.x),
            Slab::new(origin.y, translation.y, half.y),
        ])
    }
}

impl Gauge for AlongRay {
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, boxes: Boxes<S>) -> f32x8<S> {
        let (enter_x, leave_x) = self.0[0].cross(boxes.min_x, boxes.max_x);
        let (enter_y, leave_y) = self.0[1].cross(boxes.min_y, boxes.max_y);
        let enter = enter_x.max(enter_y).max(0.0);
        let is_met = enter.simd_le(leave_x.min(leave_y));
        is_met.select(enter, f32x8::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    fn limit(reach: f32) -> f32 {
        reach
    }
}

/// One axis of a moving box.
struct Slab {
    is_backward: bool,
    front: f32,
    back: f32,
    /// Time per pixel, rounded down and up.
    enter_rate: f32,
    leave_rate: f32,
}

impl Slab {
    /// Stands in for the infinite rate of an axis without motion, which would turn 0 into NaN.
    const MAX_RATE: f32 = 1e36;

    /// In pixels. It keeps a ray that runs along an edge at zero inside the slab.
    const MIN_PADDING: f32 = 1e-12;

    #[inline]
    fn new(origin: f32, translation: f32, half: f32) -> Self {
        let padded = half + (origin.abs() + half) * ROUNDING + Self::MIN_PADDING;
        let ahead = padded.copysign(translation);
        let rate = (1.0 / translation).clamp(-Self::MAX_RATE, Self::MAX_RATE);
        Self {
            is_backward: translation.is_sign_negative(),
            front: origin + ahead,
            back: origin - ahead,
            enter_rate: rate * (1.0 - ROUNDING),
            leave_rate: rate * (1.0 + ROUNDING),
        }
    }

    /// When the front reaches each span, and when the back leaves it.
    #[inline(always)]
    fn cross<S: Simd>(&self, min: f32x8<S>, max: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let (near, far) = if self.is_backward {
            (max, min)
        } else {
            (min, max)
        };
        (
            (near - self.front) * self.enter_rate,
            (far - self.back) * self.leave_rate,
        )
    }
}

/// A split whose children are being visited.
#[derive(Clone, Copy)]
struct Fork<S: Simd> {
    split: u32,
    ranks: u32x8<S>,
    /// The children that rank under this have been visited.
    floor: u32,
}

struct Walk<'a, G> {
    index: &'a Index,
    gauge: &'a G,
    visit: &'a mut Visitor<'a>,
    reach: f32,
    /// The least rank that is out of reach.
    cutoff: u32,
}

impl Index {
    /// Visits the elements within `reach`, roughly nearest first, and returns the final reach.
    pub fn visit_near_point(&self, point: Vec2, reach: f32, visit: &mut Visitor) -> f32 {
        self.walk(&FromPoint(point), reach, visit)
    }

    /// The same for the elements that a ray meets, with `reach` as a share of its translation.
    pub fn visit_along_ray(&self, ray: &AlongRay, reach: f32, visit: &mut Visitor) -> f32 {
        self.walk(ray, reach, visit)
    }

    #[inline(always)]
    fn walk<G: Gauge>(&self, gauge: &G, reach: f32, visit: &mut Visitor) -> f32 {
        let mut walk = Walk {
            index: self,
            gauge,
            visit,
            reach,
            cutoff: 0,
        };
        walk.set_reach(reach);
        dispatch!(Level::new(), simd => {
            if let Some(root) = self.nodes.first() {
                walk.descend(simd, root);
            }
            walk.scan_tail(simd);
        });
        walk.reach
    }
}

impl<G: Gauge> Walk<'_, G> {
    #[inline(always)]
    fn set_reach(&mut self, reach: f32) {
        self.reach = reach;
        self.cutoff = if reach >= 0.0 {
            (G::limit(reach).abs().min(f32::MAX).to_bits() | PLACE_BITS) + 1
        } else {
            0
        };
    }

    #[inline(always)]
    fn offer(&mut self, number: u32, rect: Rect) {
        let reach = (self.visit)(number, rect);
        self.set_reach(reach);
    }

    /// `block` says which eight places the boxes have.
    #[inline(always)]
    fn rank<S: Simd>(&self, simd: S, boxes: Boxes<S>, block: usize) -> u32x8<S> {
        // The sign goes too, for the sake of -0.
        let kept = !PLACE_BITS & (u32::MAX >> 1);
        (self.gauge.measure(simd, boxes).to_bits() & kept) | slots_of(simd, block).cast_unsigned()
    }

    /// The place of the least rank from `floor` up, if it is in reach. Raises `floor` past it.
    #[inline(always)]
    fn take_next<S: Simd>(&self, ranks: &[u32x8<S>], floor: &mut u32) -> Option<usize> {
        // Ranks under the floor wrap round, and so come last.
        let mut least = ranks[0] - *floor;
        for &more in &ranks[1..] {
            least = least.min(more - *floor);
        }
        let rank = least.reduce_min().checked_add(*floor)?;
        *floor = rank.wrapping_add(1);
        (rank < self.cutoff).then_some((rank & PLACE_BITS) as usize)
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, root: &QTNode) {
        let index = self.index;
        let mut fork = Fork {
            ranks: u32x8::splat(simd, u32::MAX),
            split: 0,
            floor: 0,
        };
        let (mut above, mut depth) = ([fork; MAX_PATH], 0);
        let mut node = root;
        loop {
            if node.is_bucket() {
                let mut slots = node.slots();
                while !slots.is_empty() {
                    let end = slots.end.min(slots.start + BUCKET);
                    self.scan_bucket(simd, slots.start..end);
                    slots.start = end;
                }
            } else {
                above[depth] = fork;
                depth += 1;
                fork = Fork {
                    ranks: self.rank(simd, index.extents[node.split as usize].load(simd), 0),
                    split: node.split,
                    floor: 0,
                };
            }
            node = loop {
                if let Some(lane) = self.take_next(&[fork.ranks], &mut fork.floor) {
                    break &index.nodes[first_child(fork.split) + lane];
                }
                // The first to be set aside was no split at all.
                if depth <= 1 {
                    return;
                }
                depth -= 1;
                fork = above[depth];
            };
        }
    }

    #[inline(always)]
    fn scan_bucket<S: Simd>(&mut self, simd: S, slots: Range<usize>) {
        let span = blocks_of(&slots);
        let unreachable = u32x8::splat(simd, u32::MAX);
        let mut ranks = [unreachable; BUCKET_BLOCKS];
        let ranks = &mut ranks[..span.len()];
        for (at, block) in self.index.blocks[span.clone()].iter().enumerate() {
            let used = lanes_among(simd, span.start + at, &slots);
            ranks[at] = used.select(self.rank(simd, block.load(simd), at), unreachable);
        }
        let mut floor = 0;
        while let Some(place) = self.take_next(ranks, &mut floor) {
            let slot = span.start * LANES + place;
            self.offer(self.index.order[slot], self.index.rect_in(slot));
        }
    }

    #[inline(always)]
    fn scan_tail<S: Simd>(&mut self, simd: S) {
        let index = self.index;
        for first in index.tail().step_by(LANES) {
            let rects = &index.rects[first..];
            let ranks = [self.rank(simd, Boxes::from_rects(simd, rects), 0)];
            let mut floor = 0;
            while let Some(lane) = self.take_next(&ranks, &mut floor) {
                if lane < rects.len() {
                    self.offer((first + lane) as u32, rects[lane]);
                }
            }
        }
    }
}
