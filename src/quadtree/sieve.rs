//! Finding the pairs in one bucket.
//!
//! The bucket's extent is cut into thin strips on each axis. For up to 64 of its elements at a time,
//! a table holds, as bits, which of them have begun by each strip and which have ended before it.
//! Four look-ups then give all the elements that share strips with any box, and only those few
//! candidates are tested exactly. Overlap cannot be predicted, so nothing here branches on it.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, i32x8, prelude::*, u32x8, u64x4};

use super::batch::{CAPACITY, Labelled};
use super::block::LANES;
use super::node::BUCKET;
use crate::math::{Rect, Vec2};

/// Takes some pairs of labels, and returns whether to go on.
pub(super) type Sink<'a> = dyn FnMut(&[[u32; 2]]) -> bool + 'a;

/// Strips on each axis. With one more for "ended in the last", a place in the table fits a byte.
const STRIPS: usize = 63;

/// A row of the table has a word for each edge of a box.
const EDGES: usize = 4;

/// Elements in the table at once.
const WORD: usize = u64::BITS as usize;

/// Room for a bucket and a batch of visitors, each with the loose ends of its blocks.
const SEATS: usize = (BUCKET + CAPACITY + 3 * LANES).next_power_of_two();

/// Pairs kept before the sink is called.
const MAX_PAIRS: usize = 2 * SEATS;

/// Finds pairs, and hands them to a sink in bulk.
#[repr(C, align(64))]
pub(super) struct Sieve<'a> {
    /// Each box as min x, min y, -max x and -max y, which lets one addition compare two.
    corners: [[f32; EDGES]; SEATS],
    /// The row of the table for each edge of each box, as the place of its first word.
    rows: [[u8; EDGES]; SEATS],
    labels: [u32; SEATS],
    /// Boxes that have candidates left to test, and those candidates.
    pending: [u16; SEATS],
    candidates: [u64; SEATS],
    pairs: [[u32; 2]; MAX_PAIRS],
    table: [u64; (STRIPS + 3) * EDGES],
    pair_count: usize,
    sink: &'a mut Sink<'a>,
    pub stopped: bool,
}

/// How a bucket is cut into strips.
#[derive(Clone, Copy)]
pub(super) struct Strips {
    origin: Vec2,
    per_px: Vec2,
}

impl Strips {
    #[inline(always)]
    pub fn over(extent: Rect) -> Self {
        let per_px = |length: f32| (STRIPS as f32 / length).min(f32::MAX);
        Self {
            origin: extent.min,
            per_px: Vec2::new(per_px(extent.size().x), per_px(extent.size().y)),
        }
    }
}

/// Never decreases as `at` grows, so boxes that overlap always share a strip.
#[inline(always)]
fn row_of<S: Simd>(at: f32x8<S>, origin: f32, per_px: f32) -> u32x8<S> {
    let strip = ((at - origin) * per_px).max(0.0).min((STRIPS - 1) as f32);
    strip.to_int::<i32x8<S>>().cast_unsigned() * EDGES as u32
}

impl<'a> Sieve<'a> {
    #[inline(always)]
    pub fn new(sink: &'a mut Sink<'a>) -> Self {
        Self {
            corners: [[0.0; EDGES]; SEATS],
            rows: [[0; EDGES]; SEATS],
            labels: [0; SEATS],
            table: [0; _],
            pending: [0; SEATS],
            candidates: [0; SEATS],
            pairs: [[0; 2]; MAX_PAIRS],
            pair_count: 0,
            sink,
            stopped: false,
        }
    }

    /// Puts eight boxes in the seats from `first` on.
    #[inline(always)]
    pub fn seat<S: Simd>(&mut self, first: usize, eight: Labelled<S>, strips: Strips) {
        let (boxes, Strips { origin, per_px }) = (eight.boxes, strips);
        let seats = first..first + LANES;
        eight.labels.store_slice(&mut self.labels[seats.clone()]);

        let rows = row_of(boxes.min_x, origin.x, per_px.x)
            | row_of(boxes.min_y, origin.y, per_px.y) << 8
            | row_of(boxes.max_x, origin.x, per_px.x) << 16
            | row_of(boxes.max_y, origin.y, per_px.y) << 24;
        self.rows[seats.clone()].copy_from_slice(&rows.to_array().map(u32::to_le_bytes));

        let (low_x, high_x) = boxes.min_x.interleave(-boxes.max_x);
        let (low_y, high_y) = boxes.min_y.interleave(-boxes.max_y);
        let ((a, b), (c, d)) = (low_x.interleave(low_y), high_x.interleave(high_y));
        let corners = self.corners[seats].as_flattened_mut();
        for (two, place) in [a, b, c, d].iter().zip(corners.chunks_exact_mut(LANES)) {
            two.store_slice(place);
        }
    }

    /// Finds the pairs of each box in `own` with each in `visitors`, whose seats come straight after,
    /// and if `among_own`, with each other.
    #[inline(always)]
    pub fn sift<S: Simd>(
        &mut self,
        simd: S,
        own: Range<usize>,
        visitors: Range<usize>,
        among_own: bool,
    ) {
        for first in own.clone().step_by(WORD) {
            let end = own.end.min(first + WORD);
            self.tabulate(simd, first..end);
            let mut count = 0;
            if among_own {
                let mut earlier = 0;
                for seat in first..end {
                    count = self.look_up(seat, earlier, count);
                    earlier = earlier << 1 | 1;
                }
            }
            for seat in if among_own { end } else { visitors.start }..visitors.end {
                count = self.look_up(seat, u64::MAX, count);
            }
            while count > 0 {
                count = self.test_one_each(simd, first, count);
            }
        }
    }

    #[inline(always)]
    fn tabulate<S: Simd>(&mut self, simd: S, seats: Range<usize>) {
        self.table.fill(0);
        let mut bit = 1;
        for rows in &self.rows[seats] {
            let [left, top, right, bottom] = rows.map(usize::from);
            self.table[left] |= bit;
            self.table[top + 1] |= bit;
            self.table[right + EDGES + 2] |= bit;
            self.table[bottom + EDGES + 3] |= bit;
            bit <<= 1;
        }
        let mut so_far = u64x4::splat(simd, 0);
        for row in &mut self.table.as_chunks_mut::<EDGES>().0[..STRIPS] {
            so_far |= u64x4::load_array_ref(simd, row);
            so_far.store_array(row);
        }
    }

    /// Adds a box to the `count` pending ones if it has candidates, and returns the new count.
    #[inline(always)]
    fn look_up(&mut self, seat: usize, allowed: u64, count: usize) -> usize {
        let [left, top, right, bottom] = &self.rows[seat % SEATS];
        let word = |row: &u8, edge: usize| self.table[usize::from(*row) + edge];
        let candidates =
            word(right, 0) & word(bottom, 1) & !(word(left, 2) | word(top, 3)) & allowed;
        self.pending[count % SEATS] = seat as u16;
        self.candidates[count % SEATS] = candidates;
        count + usize::from(candidates != 0)
    }

    /// Tests one candidate of each pending box, and returns how many boxes have more.
    #[inline(always)]
    fn test_one_each<S: Simd>(&mut self, simd: S, first: usize, count: usize) -> usize {
        if self.pair_count + count > MAX_PAIRS {
            self.flush();
        }
        let (mut kept, mut found) = (0, self.pair_count);
        for at in 0..count.min(SEATS) {
            let (seat, candidates) = (usize::from(self.pending[at]) % SEATS, self.candidates[at]);
            let other = (first + candidates.trailing_zeros() as usize) % SEATS;
            let gaps = f32x4::load_array_ref(simd, &self.corners[seat])
                + f32x4::load_array_ref(simd, &self.corners[other]).rotate_elements_left::<2>();
            self.pairs[found % MAX_PAIRS] = [self.labels[seat], self.labels[other]];
            found += usize::from(gaps.simd_lt(0.0).all_true());

            let rest = candidates & candidates.wrapping_sub(1);
            self.pending[kept % SEATS] = seat as u16;
            self.candidates[kept % SEATS] = rest;
            kept += usize::from(rest != 0);
        }
        self.pair_count = found;
        if self.stopped { 0 } else { kept }
    }

    /// Adds a pair that was found some other way.
    #[inline(always)]
    pub fn push(&mut self, pair: [u32; 2]) {
        if self.pair_count == MAX_PAIRS {
            self.flush();
        }
        self.pairs[self.pair_count] = pair;
        self.pair_count += 1;
    }

    /// Returns whether the sink wants more.
    pub fn flush(&mut self) -> bool {
        let count = std::mem::take(&mut self.pair_count);
        self.stopped = self.stopped || !(self.sink)(&self.pairs[..count]);
        !self.stopped
    }
}
