//! The boxes that the search for pairs carries down into a node.

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use super::block::{Boxes, LANES, lanes_among};
use crate::math::{Rect, Vec2};

/// Boxes in a batch. A fixed size lets batches live on the stack, one for each level.
pub(super) const CAPACITY: usize = 360;

/// Appending writes a whole block, however few of its lanes are kept.
const PADDED: usize = CAPACITY + LANES;

/// Boxes, each with the label that its pairs are reported by.
#[repr(align(32))]
pub(super) struct Batch {
    min_x: [f32; PADDED],
    min_y: [f32; PADDED],
    max_x: [f32; PADDED],
    max_y: [f32; PADDED],
    labels: [u32; PADDED],
    pub len: usize,
}

impl Batch {
    pub const EMPTY: Self = Self {
        min_x: [0.0; PADDED],
        min_y: [0.0; PADDED],
        max_x: [0.0; PADDED],
        max_y: [0.0; PADDED],
        labels: [0; PADDED],
        len: 0,
    };

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len > CAPACITY - LANES
    }

    #[inline(always)]
    pub fn block_count(&self) -> usize {
        self.len.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> (Rect, u32) {
        let min = Vec2::new(self.min_x[at], self.min_y[at]);
        let max = Vec2::new(self.max_x[at], self.max_y[at]);
        (Rect { min, max }, self.labels[at])
    }

    #[inline(always)]
    pub fn block<S: Simd>(&self, simd: S, block: usize) -> Labelled<S> {
        let at = block * LANES;
        Labelled {
            boxes: Boxes {
                min_x: f32x8::from_slice(simd, &self.min_x[at..at + LANES]),
                min_y: f32x8::from_slice(simd, &self.min_y[at..at + LANES]),
                max_x: f32x8::from_slice(simd, &self.max_x[at..at + LANES]),
                max_y: f32x8::from_slice(simd, &self.max_y[at..at + LANES]),
            },
            labels: u32x8::from_slice(simd, &self.labels[at..at + LANES]),
            used: lanes_among(simd, block, &(0..self.len)),
        }
    }

    /// Appends the used lanes. The batch must not be full.
    #[inline(always)]
    pub fn append<S: Simd>(&mut self, from: Labelled<S>) {
        let (boxes, used) = (from.boxes, from.used);
        let at = self.len;
        let to = at + LANES;
        (boxes.min_x.compress(used)).store_slice(&mut self.min_x[at..to]);
        (boxes.min_y.compress(used)).store_slice(&mut self.min_y[at..to]);
        (boxes.max_x.compress(used)).store_slice(&mut self.max_x[at..to]);
        (boxes.max_y.compress(used)).store_slice(&mut self.max_y[at..to]);
        (from.labels.compress(used)).store_slice(&mut self.labels[at..to]);
        self.len += used.to_bitmask().count_ones() as usize;
    }
}

/// Up to eight boxes with their labels, in registers.
#[derive(Clone, Copy)]
pub(super) struct Labelled<S: Simd> {
    pub boxes: Boxes<S>,
    pub labels: u32x8<S>,
    pub used: mask32x8<S>,
}
