//! Sorting a node's elements into the nodes below it.
//!
//! One counting sort does several levels. Each arm and each deepest cell is a *bin*, and the bins
//! are numbered depth first, so that every node of those levels comes out as one run of elements.

use std::collections::TryReserveError;

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::block::{Boxes, LANES};
use super::node::ARMS;
use crate::math::Rect;
use crate::storage::{counts_to_starts, reserve_snugly};

/// The most levels that one sort does. Its bins then fit a `u16`, and their counts the L2 cache.
pub(super) const MAX_LEVELS: u8 = 7;

/// The bins in a cell with this many levels below it: one, or four arms and four quarters' worth.
#[inline(always)]
pub(super) const fn bin_count(levels: u8) -> usize {
    ((7 << (2 * levels)) - 4) / 3
}

/// The buffers that sorting reuses.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    bins: Vec<u16>,
    unsorted: Vec<u32>,
    /// Where each bin of the last sort ends.
    pub ends: Vec<u32>,
    keys: Vec<u64>,
}

impl Sorter {
    /// Makes room for any sort of up to `total` elements.
    pub fn try_reserve(&mut self, total: usize) -> Result<(), TryReserveError> {
        self.bins.try_reserve_exact(total + LANES)?;
        self.unsorted.try_reserve_exact(total + LANES)?;
        self.keys.try_reserve_exact(total)?;
        self.ends.try_reserve_exact(most_bins(total))
    }

    /// Sorts the `numbers` of the elements in a cell by bin, keeping their order within each.
    #[inline(always)]
    pub fn sort_by_bin<S: Simd>(
        &mut self,
        simd: S,
        rects: &[Rect],
        numbers: &mut [u32],
        cell: Rect,
        levels: u8,
    ) {
        let padded = numbers.len().next_multiple_of(LANES);
        self.unsorted.clear();
        reserve_snugly(&mut self.unsorted, padded);
        self.unsorted.extend_from_slice(numbers);
        self.unsorted.resize(padded, 0);
        if self.bins.len() < padded {
            reserve_snugly(&mut self.bins, padded);
            self.bins.resize(padded, 0);
        }
        self.ends.clear();
        self.ends.resize(bin_count(levels), 0);

        let grid = Grid::new(cell, levels);
        let eights = self.unsorted.as_chunks::<LANES>().0;
        for (eight, bins) in eights.iter().zip(self.bins.as_chunks_mut::<LANES>().0) {
            let wide = grid.bins(simd, Boxes::gather(simd, rects, eight));
            *bins = wide.to_array().map(|bin| bin as u16);
        }

        let (bins, cursors) = (&self.bins[..numbers.len()], &mut self.ends[..]);
        for &bin in bins {
            cursors[usize::from(bin)] += 1;
        }
        counts_to_starts(cursors);
        for (&bin, &number) in bins.iter().zip(&self.unsorted) {
            let cursor = &mut cursors[usize::from(bin)];
            numbers[*cursor as usize] = number;
            *cursor += 1;
        }
    }

    /// Sorts `numbers` by the elements' centres, along the axis on which those spread furthest.
    pub fn sort_by_center(&mut self, rects: &[Rect], numbers: &mut [u32]) {
        let center = |number: u32| rects[number as usize].center();
        let spread = numbers.iter().fold(Rect::EMPTY, |spread, &number| {
            let (min, max) = (center(number), center(number));
            spread.union(Rect { min, max })
        });
        let is_wide = spread.size().x >= spread.size().y;
        self.keys.clear();
        self.keys.extend(numbers.iter().map(|&number| {
            let offset = center(number) - spread.min;
            // The bits of positive floats sort as the floats do.
            let along = if is_wide { offset.x } else { offset.y }.abs();
            u64::from(along.to_bits()) << 32 | u64::from(number)
        }));
        self.keys.sort_unstable();
        for (number, &key) in numbers.iter_mut().zip(&self.keys) {
            *number = key as u32;
        }
    }
}

/// More bins than this would cost more to clear and add up than `total` elements cost to sort.
pub(super) fn most_bins(total: usize) -> usize {
    total.clamp(bin_count(1), bin_count(MAX_LEVELS))
}

/// A cell, divided into its deepest cells of one sort.
struct Grid {
    cell: Rect,
    columns_per_px: f32,
    rows_per_px: f32,
    levels: u8,
}

impl Grid {
    fn new(cell: Rect, levels: u8) -> Self {
        let per_px = |length: f32| (f32::from(1_u16 << levels) / length).min(f32::MAX);
        Self {
            cell,
            columns_per_px: per_px(cell.size().x),
            rows_per_px: per_px(cell.size().y),
            levels,
        }
    }

    /// The first and last column, or row, that each box is in. What is outside counts as at the edge.
    #[inline(always)]
    fn span<S: Simd>(&self, low: f32x8<S>, high: f32x8<S>) -> (i32x8<S>, i32x8<S>) {
        let limit = f32::from((1_u16 << self.levels) - 1);
        let first = low.max(0.0).min(limit);
        // A box that ends on a line does not cross it.
        let last = (high.ceil() - 1.0).max(first).min(limit);
        (first.to_int(), last.to_int())
    }

    /// Each bit of a column or row is one level's choice of side, the highest bit first. A box stops
    /// at the highest bit in which its two ends differ.
    #[inline(always)]
    fn bins<S: Simd>(&self, simd: S, boxes: Boxes<S>) -> i32x8<S> {
        let origin = self.cell.min;
        let (left, right) = self.span(
            (boxes.min_x - origin.x) * self.columns_per_px,
            (boxes.max_x - origin.x) * self.columns_per_px,
        );
        let (top, bottom) = self.span(
            (boxes.min_y - origin.y) * self.rows_per_px,
            (boxes.max_y - origin.y) * self.rows_per_px,
        );
        let differing = (left ^ right) | (top ^ bottom);
        let mut unreached = differing | (differing >> 1);
        unreached |= unreached >> 2;
        unreached |= unreached >> 4;
        let stop = unreached ^ (unreached >> 1);

        let zero = i32x8::splat(simd, 0);
        let lies_across = ((top ^ bottom) & stop).simd_gt(zero);
        let is_far_side = (lies_across.select(left, top) & stop).simd_gt(zero);
        let arm = lies_across.select(zero + 2, zero) + is_far_side.select(zero + 1, zero);

        // On its way down, a box skips the arms of each cell that it passes, and the earlier quarters.
        // Columns and rows are summed together, in the two halves of a lane.
        let path = (left & !unreached) | (top & !unreached) << 16;
        let mut skipped = zero;
        for level in 0..MAX_LEVELS {
            skipped += ((path >> u32::from(level)) & 0x1_0001) * bin_count(level) as i32;
        }
        let quarters = (skipped & 0xFFFF) + ((skipped >> 16) << 1);
        let passed = zero + i32::from(self.levels) - bit_length(differing);
        quarters + passed * ARMS as i32 + arm
    }
}

/// How many bits each of these small numbers needs, read from the exponent of a float.
#[inline(always)]
fn bit_length<S: Simd>(numbers: i32x8<S>) -> i32x8<S> {
    let float: f32x8<S> = (numbers << 1 | 1).to_float();
    (float.to_bits().cast_signed() >> (f32::MANTISSA_DIGITS - 1)) - (f32::MAX_EXP - 1)
}
