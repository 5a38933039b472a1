//! The innermost loop of the search for pairs.
//!
//! A *tile* tests the eight boxes of one block, its rows, against eight others, its columns, and
//! gives 64 bits. Whether two boxes overlap cannot be predicted, so nothing here branches on it.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Block, Boxes, LANES, blocks_of};

/// Takes some pairs of labels, and returns whether to go on.
pub(super) type Sink<'a> = dyn FnMut(&[[u32; 2]]) -> bool + 'a;

/// Tiles kept before their bits are turned into pairs.
const MAX_TILES: usize = 64;

/// Pairs kept before the sink is called.
const MAX_PAIRS: usize = 128;

/// The first column of every row. Multiplying a byte by it repeats that byte.
const EVERY_ROW: u64 = 0x0101_0101_0101_0101;

/// The bits whose column comes before their row: each pair within one block, once.
pub(super) const BELOW_DIAGONAL: u64 = 0x7F3F_1F0F_0703_0100;

#[derive(Clone, Copy)]
struct Tile {
    bits: u64,
    first_row: u32,
    first_column: u32,
}

/// Turns tiles into pairs, and hands those to a sink in bulk.
pub(super) struct Collector<'a> {
    /// The number of the element in each slot.
    row_labels: &'a [u32],
    sink: &'a mut Sink<'a>,
    tiles: [Tile; MAX_TILES],
    tile_count: usize,
    pairs: [[u32; 2]; MAX_PAIRS],
    pair_count: usize,
    pub stopped: bool,
}

/// The eight columns of a tile.
pub(super) struct Columns<'a, S: Simd> {
    pub boxes: Boxes<S>,
    /// A bit for each lane to test.
    pub used: u64,
    pub labels: &'a [u32],
    /// Which block of `labels` these are.
    pub block: usize,
}

impl<'a> Collector<'a> {
    #[inline(always)]
    pub fn new(row_labels: &'a [u32], sink: &'a mut Sink<'a>) -> Self {
        let blank = Tile {
            bits: 0,
            first_row: 0,
            first_column: 0,
        };
        Self {
            row_labels,
            sink,
            tiles: [blank; MAX_TILES],
            tile_count: 0,
            pairs: [[0; 2]; MAX_PAIRS],
            pair_count: 0,
            stopped: false,
        }
    }

    /// Tests the columns against the elements in `slots`, which must not be empty. Of the first tile,
    /// only the bits in `first_tile` count. Call `drain` before going on to columns with other labels.
    #[inline(always)]
    pub fn test<S: Simd>(
        &mut self,
        simd: S,
        columns: Columns<S>,
        blocks: &[Block],
        slots: Range<usize>,
        first_tile: u64,
    ) {
        let span = blocks_of(&slots);
        let whole = columns.used * EVERY_ROW;
        let last = whole >> (LANES * (span.end * LANES - slots.end));
        let mut wanted = first_tile & (whole << (LANES * (slots.start % LANES)));
        for (block, rows) in span.clone().zip(&blocks[span.clone()]) {
            let mut bits = 0;
            for row in 0..LANES {
                let overlaps = columns.boxes.overlaps(Boxes::splat(simd, rows.get(row)));
                bits |= overlaps.to_bitmask() << (LANES * row);
            }
            bits &= wanted & if block + 1 == span.end { last } else { whole };
            wanted = whole;
            self.tiles[self.tile_count % MAX_TILES] = Tile {
                bits,
                first_row: (block * LANES) as u32,
                first_column: (columns.block * LANES) as u32,
            };
            self.tile_count += usize::from(bits != 0);
            if self.tile_count == MAX_TILES {
                self.drain(columns.labels);
            }
        }
    }

    /// Turns the tiles into pairs. Each round takes one bit from every tile, and keeps the tiles
    /// that have more.
    #[inline(always)]
    pub fn drain(&mut self, column_labels: &[u32]) {
        let mut count = std::mem::take(&mut self.tile_count);
        while count > 0 {
            if self.pair_count + count > MAX_PAIRS {
                self.flush();
            }
            let mut kept = 0;
            let pairs = &mut self.pairs[self.pair_count..][..count];
            for (at, pair) in pairs.iter_mut().enumerate() {
                let mut tile = self.tiles[at % MAX_TILES];
                let place = tile.bits.trailing_zeros() as usize;
                *pair = [
                    column_labels[tile.first_column as usize + place % LANES],
                    self.row_labels[tile.first_row as usize + place / LANES],
                ];
                tile.bits &= tile.bits.wrapping_sub(1);
                self.tiles[kept % MAX_TILES] = tile;
                kept += usize::from(tile.bits != 0);
            }
            self.pair_count += count;
            count = kept;
        }
    }

    /// Adds a pair that was found some other way.
    #[inline(always)]
    pub fn push(&mut self, label: u32, slot: usize) {
        if self.pair_count == MAX_PAIRS {
            self.flush();
        }
        self.pairs[self.pair_count] = [label, self.row_labels[slot]];
        self.pair_count += 1;
    }

    pub fn flush(&mut self) {
        let count = std::mem::take(&mut self.pair_count);
        self.stopped = self.stopped || !(self.sink)(&self.pairs[..count]);
    }
}
