//! Eight boxes side by side, in memory and in registers.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, prelude::*};

use crate::math::{Rect, Vec2};

/// Boxes in a block. It is the same on every CPU, and so is the order of every result.
pub(super) const LANES: usize = 8;

/// Runs a block of code with the CPU's features enabled, in a stack frame of its own.
///
/// An unoptimised build gives SIMD code frames of tens of kilobytes, so recursion stays outside it.
macro_rules! with_simd {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use with_simd;

/// Eight boxes, filling two cache lines. An unused lane holds [`Rect::EMPTY`].
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Block {
    pub min_x: [f32; LANES],
    pub min_y: [f32; LANES],
    pub max_x: [f32; LANES],
    pub max_y: [f32; LANES],
}

impl Block {
    pub const EMPTY: Self = Self {
        min_x: [Rect::EMPTY.min.x; LANES],
        min_y: [Rect::EMPTY.min.y; LANES],
        max_x: [Rect::EMPTY.max.x; LANES],
        max_y: [Rect::EMPTY.max.y; LANES],
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Rect {
        Rect {
            min: Vec2::new(self.min_x[lane], self.min_y[lane]),
            max: Vec2::new(self.max_x[lane], self.max_y[lane]),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, rect: Rect) {
        self.min_x[lane] = rect.min.x;
        self.min_y[lane] = rect.min.y;
        self.max_x[lane] = rect.max.x;
        self.max_y[lane] = rect.max.y;
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Boxes<S> {
        Boxes {
            min_x: f32x8::load_array_ref(simd, &self.min_x),
            min_y: f32x8::load_array_ref(simd, &self.min_y),
            max_x: f32x8::load_array_ref(simd, &self.max_x),
            max_y: f32x8::load_array_ref(simd, &self.max_y),
        }
    }
}

/// A [`Block`] in registers.
#[derive(Clone, Copy)]
pub(super) struct Boxes<S: Simd> {
    pub min_x: f32x8<S>,
    pub min_y: f32x8<S>,
    pub max_x: f32x8<S>,
    pub max_y: f32x8<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn splat(simd: S, rect: Rect) -> Self {
        Self {
            min_x: f32x8::splat(simd, rect.min.x),
            min_y: f32x8::splat(simd, rect.min.y),
            max_x: f32x8::splat(simd, rect.max.x),
            max_y: f32x8::splat(simd, rect.max.y),
        }
    }

    /// The rectangles with these eight numbers. A number past the end gives [`Rect::EMPTY`].
    #[inline(always)]
    pub fn gather(simd: S, rects: &[Rect], numbers: &[u32; LANES]) -> Self {
        let mut rows = [f32x4::splat(simd, 0.0); LANES];
        for (row, &number) in rows.iter_mut().zip(numbers) {
            let Rect { min, max } = rects.get(number as usize).unwrap_or(&Rect::EMPTY);
            *row = f32x4::load_array(simd, [min.x, min.y, max.x, max.y]);
        }
        let [a, b, c, d, e, f, g, h] = rows;
        let (low, high) = (transpose([a, b, c, d]), transpose([e, f, g, h]));
        Self {
            min_x: low[0].combine(high[0]),
            min_y: low[1].combine(high[1]),
            max_x: low[2].combine(high[2]),
            max_y: low[3].combine(high[3]),
        }
    }

    /// The first eight rectangles, or as many as there are.
    #[inline(always)]
    pub fn from_rects(simd: S, rects: &[Rect]) -> Self {
        const FIRST: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
        match rects.first_chunk::<LANES>() {
            Some(full) => Self::gather(simd, full, &FIRST),
            None => Self::gather(simd, rects, &FIRST),
        }
    }

    #[inline(always)]
    pub fn to_block(self) -> Block {
        Block {
            min_x: self.min_x.to_array(),
            min_y: self.min_y.to_array(),
            max_x: self.max_x.to_array(),
            max_y: self.max_y.to_array(),
        }
    }

    /// Lane by lane, as [`Rect::overlaps`].
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> mask32x8<S> {
        (self.min_x.simd_lt(other.max_x) & other.min_x.simd_lt(self.max_x))
            & (self.min_y.simd_lt(other.max_y) & other.min_y.simd_lt(self.max_y))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min_x: self.min_x.min(other.min_x),
            min_y: self.min_y.min(other.min_y),
            max_x: self.max_x.max(other.max_x),
            max_y: self.max_y.max(other.max_y),
        }
    }

    /// Empties the lanes that are not in `keep`.
    #[inline(always)]
    pub fn only(self, simd: S, keep: mask32x8<S>) -> Self {
        let empty = Self::splat(simd, Rect::EMPTY);
        Self {
            min_x: keep.select(self.min_x, empty.min_x),
            min_y: keep.select(self.min_y, empty.min_y),
            max_x: keep.select(self.max_x, empty.max_x),
            max_y: keep.select(self.max_y, empty.max_y),
        }
    }

    /// The box round all eight.
    #[inline(always)]
    pub fn extent(self) -> Rect {
        Rect {
            min: Vec2::new(self.min_x.reduce_min(), self.min_y.reduce_min()),
            max: Vec2::new(self.max_x.reduce_max(), self.max_y.reduce_max()),
        }
    }
}

/// Swaps rows for columns.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let (low, high) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [low.0, low.1, high.0, high.1]
}

/// The blocks that hold these slots.
#[inline(always)]
pub(super) fn blocks_of(slots: &Range<usize>) -> Range<usize> {
    slots.start / LANES..slots.end.div_ceil(LANES)
}

/// The slot of each lane of a block.
#[inline(always)]
pub(super) fn slots_of<S: Simd>(simd: S, block: usize) -> i32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (block * LANES) as i32
}

/// The lanes of a block that are among these slots. Neighbouring nodes share blocks.
#[inline(always)]
pub(super) fn lanes_among<S: Simd>(simd: S, block: usize, slots: &Range<usize>) -> mask32x8<S> {
    let lanes = slots_of(simd, block);
    lanes.simd_gt(slots.start as i32 - 1) & lanes.simd_lt(slots.end as i32)
}

/// Removes the lowest set bit, and returns its place.
#[inline(always)]
pub(super) fn pop_bit(bits: &mut u64) -> Option<usize> {
    let place = (*bits != 0).then(|| bits.trailing_zeros() as usize);
    *bits &= bits.wrapping_sub(1);
    place
}
