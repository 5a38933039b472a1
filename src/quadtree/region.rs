//! Finding the elements that overlap a rectangle.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::block::{Boxes, LANES, blocks_of, pop_bit};
use super::index::{Index, MAX_PATH};
use super::node::{QTNode, first_child};
use crate::math::{Rect, Vec2};

/// Some slots, as bits counted from `first`.
#[derive(Clone, Copy, Default)]
pub(super) struct Hits {
    first: usize,
    bits: u64,
}

impl Hits {
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        pop_bit(&mut self.bits).map(|place| self.first + place)
    }
}

/// A depth-first search that can be left and taken up again.
pub(super) struct Cursor<'a> {
    region: Rect,
    /// The node to open next.
    next: Option<&'a QTNode>,
    /// What is left of the bucket being scanned.
    slots: Range<usize>,
    /// The splits above that have children yet to visit, each with a bit for those.
    splits: [u32; MAX_PATH],
    lanes: [u8; MAX_PATH],
    depth: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(region: Rect, start: Option<&'a QTNode>) -> Self {
        Self {
            region,
            next: start,
            slots: 0..0,
            splits: [0; MAX_PATH],
            lanes: [0; MAX_PATH],
            depth: 0,
        }
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.next.is_none() & self.slots.is_empty() & (self.depth == 0)
    }

    /// Goes on until it has found something.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, index: &'a Index) -> Option<Hits> {
        let region = Boxes::splat(simd, self.region);
        loop {
            while !self.slots.is_empty() {
                let hits = self.scan(simd, index, region);
                if hits.bits != 0 {
                    return Some(hits);
                }
            }
            let mut node = match self.next.take() {
                Some(node) => node,
                None => {
                    self.depth = self.depth.checked_sub(1)?;
                    let at = self.depth % MAX_PATH;
                    self.enter(index, self.splits[at], self.lanes[at])
                }
            };
            loop {
                if node.is_bucket() {
                    self.slots = node.slots();
                    break;
                }
                let extents = index.extents[node.split as usize].load(simd);
                let lanes = extents.overlaps(region).to_bitmask() as u8;
                if lanes == 0 {
                    break;
                }
                node = self.enter(index, node.split, lanes);
            }
        }
    }

    /// Returns the first of these children, and remembers the rest.
    #[inline(always)]
    fn enter(&mut self, index: &'a Index, split: u32, lanes: u8) -> &'a QTNode {
        let rest = lanes & lanes.wrapping_sub(1);
        self.splits[self.depth % MAX_PATH] = split;
        self.lanes[self.depth % MAX_PATH] = rest;
        self.depth += usize::from(rest != 0);
        &index.nodes[first_child(split) + lanes.trailing_zeros() as usize]
    }

    /// Tests as much of the bucket as one word of bits can answer for.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, index: &Index, region: Boxes<S>) -> Hits {
        let first = self.slots.start / LANES * LANES;
        let slots = self.slots.start..self.slots.end.min(first + u64::BITS as usize);
        let mut bits = 0;
        for block in index.blocks[blocks_of(&slots)].iter().rev() {
            bits = bits << LANES | block.load(simd).overlaps(region).to_bitmask();
        }
        bits &= u64::MAX << (slots.start - first);
        bits &= u64::MAX >> (first + u64::BITS as usize - slots.end);
        self.slots.start = slots.end;
        Hits { first, bits }
    }
}

/// The numbers of the elements that overlap a rectangle.
pub(super) struct Overlapping<'a> {
    index: &'a Index,
    cursor: Cursor<'a>,
    hits: Hits,
    tail: Range<usize>,
}

impl Overlapping<'_> {
    fn advance(&mut self) -> Option<Hits> {
        dispatch!(Level::new(), simd => self.cursor.advance(simd, self.index))
    }
}

impl Iterator for Overlapping<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.hits.bits == 0 && !self.cursor.is_done() {
            self.hits = self.advance().unwrap_or_default();
        }
        if let Some(slot) = self.hits.pop() {
            return Some(self.index.order[slot]);
        }
        let (rects, region) = (&self.index.rects, self.cursor.region);
        let late = self.tail.find(|&late| rects[late].overlaps(region))?;
        Some(late as u32)
    }
}

impl Index {
    /// Visits the slots that overlap a rectangle. It leaves out the tail.
    #[inline]
    pub fn for_each_slot(&self, region: Rect, mut visit: impl FnMut(usize)) {
        let mut cursor = Cursor::new(region, self.nodes.first());
        dispatch!(Level::new(), simd => {
            while let Some(mut hits) = cursor.advance(simd, self) {
                while let Some(slot) = hits.pop() {
                    visit(slot);
                }
            }
        });
    }

    #[inline]
    pub fn overlapping(&self, region: Rect) -> Overlapping<'_> {
        Overlapping {
            index: self,
            cursor: Cursor::new(region, self.nodes.first()),
            hits: Hits::default(),
            tail: self.tail(),
        }
    }
}

/// The least rectangle that overlaps all that `rect` overlaps or touches.
#[inline]
pub(super) fn with_edges(Rect { min, max }: Rect) -> Rect {
    Rect {
        min: Vec2::new(min.x.next_down(), min.y.next_down()),
        max: Vec2::new(max.x.next_up(), max.y.next_up()),
    }
}
