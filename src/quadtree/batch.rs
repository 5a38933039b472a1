//! The boxes that the search for pairs carries down into a node.

use std::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use super::block::{Boxes, LANES, blocks_of, lanes_among, with_simd};
use super::index::Index;
use crate::math::{Rect, Vec2};

/// Boxes in a batch. A fixed size lets batches live on the stack, one for each level.
pub(super) const CAPACITY: usize = 360;

/// Up to eight boxes with their labels, in registers.
#[derive(Clone, Copy)]
pub(super) struct Labelled<S: Simd> {
    pub boxes: Boxes<S>,
    pub labels: u32x8<S>,
    pub used: mask32x8<S>,
}

/// Labelled boxes that can be read eight at a time.
pub(super) trait Source {
    fn blocks(&self) -> Range<usize>;

    fn block<S: Simd>(&self, simd: S, block: usize) -> Labelled<S>;
}

/// The elements in some slots, labelled by their numbers.
pub(super) struct Elements<'a> {
    pub index: &'a Index,
    pub slots: Range<usize>,
}

impl Source for Elements<'_> {
    #[inline(always)]
    fn blocks(&self) -> Range<usize> {
        blocks_of(&self.slots)
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: usize) -> Labelled<S> {
        Labelled {
            boxes: self.index.blocks[block].load(simd),
            labels: u32x8::load_array_ref(simd, &self.index.order.as_chunks().0[block]),
            used: lanes_among(simd, block, &self.slots),
        }
    }
}

/// Boxes from outside the tree, and as many labels.
pub(super) struct Probes<'a> {
    pub rects: &'a [Rect],
    pub labels: &'a [u32],
}

impl Source for Probes<'_> {
    #[inline(always)]
    fn blocks(&self) -> Range<usize> {
        0..self.rects.len().div_ceil(LANES)
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: usize) -> Labelled<S> {
        let labels = &self.labels[block * LANES..];
        let last = || std::array::from_fn(|lane| labels.get(lane).copied().unwrap_or(0));
        Labelled {
            boxes: Boxes::from_rects(simd, &self.rects[block * LANES..]),
            labels: u32x8::load_array(simd, labels.first_chunk().copied().unwrap_or_else(last)),
            used: lanes_among(simd, block, &(0..self.rects.len())),
        }
    }
}

/// Boxes, each with the label that its pairs are reported by.
#[repr(align(32))]
pub(super) struct Batch {
    min_x: [f32; CAPACITY],
    min_y: [f32; CAPACITY],
    max_x: [f32; CAPACITY],
    max_y: [f32; CAPACITY],
    labels: [u32; CAPACITY],
    pub len: usize,
}

impl Batch {
    pub const EMPTY: Self = Self {
        min_x: [0.0; CAPACITY],
        min_y: [0.0; CAPACITY],
        max_x: [0.0; CAPACITY],
        max_y: [0.0; CAPACITY],
        labels: [0; CAPACITY],
        len: 0,
    };

    #[inline(always)]
    pub fn get(&self, at: usize) -> (Rect, u32) {
        let min = Vec2::new(self.min_x[at], self.min_y[at]);
        let max = Vec2::new(self.max_x[at], self.max_y[at]);
        (Rect { min, max }, self.labels[at])
    }

    /// Appends the boxes that overlap `region`, taking from `blocks` until the batch is full.
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        source: &impl Source,
        blocks: &mut Range<usize>,
        region: Rect,
    ) {
        with_simd!(simd, {
            let region = Boxes::splat(simd, region);
            let (mut block, mut len) = (blocks.start, self.len);
            while block < blocks.end && len <= CAPACITY - LANES {
                let Labelled {
                    boxes,
                    labels,
                    used,
                } = source.block(simd, block);
                let (kept, to) = (used & boxes.overlaps(region), len + LANES);
                (boxes.min_x.compress(kept)).store_slice(&mut self.min_x[len..to]);
                (boxes.min_y.compress(kept)).store_slice(&mut self.min_y[len..to]);
                (boxes.max_x.compress(kept)).store_slice(&mut self.max_x[len..to]);
                (boxes.max_y.compress(kept)).store_slice(&mut self.max_y[len..to]);
                (labels.compress(kept)).store_slice(&mut self.labels[len..to]);
                len += kept.to_bitmask().count_ones() as usize;
                block += 1;
            }
            (blocks.start, self.len) = (block, len);
        });
    }
}

impl Source for Batch {
    #[inline(always)]
    fn blocks(&self) -> Range<usize> {
        0..self.len.div_ceil(LANES)
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: usize) -> Labelled<S> {
        Labelled {
            boxes: Boxes {
                min_x: f32x8::load_array_ref(simd, &self.min_x.as_chunks().0[block]),
                min_y: f32x8::load_array_ref(simd, &self.min_y.as_chunks().0[block]),
                max_x: f32x8::load_array_ref(simd, &self.max_x.as_chunks().0[block]),
                max_y: f32x8::load_array_ref(simd, &self.max_y.as_chunks().0[block]),
            },
            labels: u32x8::load_array_ref(simd, &self.labels.as_chunks().0[block]),
            used: lanes_among(simd, block, &(0..self.len)),
        }
    }
}
