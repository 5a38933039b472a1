//! A tile map as a record. It is read back through the checks that a game's own calls get.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::cells::Cells;
use super::{Entry, TileMap};
use crate::error::Error;
use crate::format::records::{self, BLOCK_CELLS};
use crate::format::{check_place, ensure};
use crate::shape::{Tile, TilePart};

impl TileMap {
    pub(in crate::shape) fn save(&self) -> records::TileMap {
        let Self {
            cell_size,
            columns,
            rows,
            ref cells,
            ref palette,
            ref tags,
            tile_digest: _,
            tag_digest: _,
            overhang: _,
        } = *self;
        let count = (columns * rows) as usize;
        records::TileMap {
            cell_size,
            columns,
            rows,
            palette: palette.iter().filter_map(Entry::save).collect(),
            cells: blocks(cells, count),
            tags: tags.as_ref().map(|tags| blocks(tags, count)),
        }
    }

    pub(in crate::shape) fn load(record: &records::TileMap) -> Result<Self, Error> {
        let columns = record.columns;
        let mut map = Self::new(record.cell_size, columns, record.rows)?;
        for tile in &record.palette {
            let tile = match *tile {
                records::Tile::Solid => Tile::Solid,
                records::Tile::OneWay => Tile::OneWay,
                records::Tile::Slope { left, right } => Tile::Slope { left, right },
                records::Tile::Custom(ref parts) => {
                    let parts: Result<Vec<_>, _> = parts.iter().map(TilePart::load).collect();
                    map.create_tile(parts?)?;
                    continue;
                }
            };
            map.add_to_palette(tile, map.standard_parts(tile)?)?;
        }
        let count = (columns * record.rows) as usize;
        for_each_filled(&record.cells, count, |index, entry| {
            check_place("a cell's tile", entry.into(), map.palette.len())?;
            map.set_entry(index, entry);
            Ok(())
        })?;
        if let Some(tags) = &record.tags {
            map.try_set_tag(0, 0, 0)?;
            for_each_filled(tags, count, |index, tag| {
                map.try_set_tag(index as u32 % columns, index as u32 / columns, tag)
            })?;
        }
        Ok(map)
    }
}

impl Entry {
    /// `None` for the first, which is the only empty one.
    fn save(&self) -> Option<records::Tile> {
        let Self {
            tile,
            ref parts,
            hash: _,
        } = *self;
        Some(match tile {
            Tile::Empty => return None,
            Tile::Solid => records::Tile::Solid,
            Tile::OneWay => records::Tile::OneWay,
            Tile::Slope { left, right } => records::Tile::Slope { left, right },
            Tile::Custom(_) => records::Tile::Custom(parts.iter().map(TilePart::save).collect()),
        })
    }
}

fn blocks<T: Copy + Default + PartialEq>(cells: &Cells<T>, count: usize) -> Vec<Vec<T>> {
    const _: () = assert!(super::cells::PAGE_CELLS.is_multiple_of(BLOCK_CELLS));
    // The pages that were never written to are all one page, which need be read only once.
    let mut blank: &[T] = &[];
    let block = |start: usize| {
        let block = cells.run(start..count.min(start + BLOCK_CELLS));
        if std::ptr::eq(block, blank) || block.iter().all(|&cell| cell == T::default()) {
            blank = block;
            return Vec::new();
        }
        block.to_vec()
    };
    (0..count).step_by(BLOCK_CELLS).map(block).collect()
}

/// A block is whole or empty, so that a few bytes cannot ask for much memory.
fn for_each_filled<T: Copy + Default + PartialEq>(
    blocks: &[Vec<T>],
    count: usize,
    mut fill: impl FnMut(usize, T) -> Result<(), Error>,
) -> Result<(), Error> {
    let covers = blocks.len() == count.div_ceil(BLOCK_CELLS);
    ensure(
        covers,
        "a tile map's count of blocks",
        blocks.len(),
        "what its size needs",
    )?;
    for (block, start) in blocks.iter().zip((0..count).step_by(BLOCK_CELLS)) {
        let fits = [0, BLOCK_CELLS.min(count - start)].contains(&block.len());
        ensure(fits, "a block's count of cells", block.len(), "all or none")?;
        for (&cell, index) in block.iter().zip(start..) {
            if cell != T::default() {
                fill(index, cell)?;
            }
        }
    }
    Ok(())
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

/// Refuses what [`TileMap::new`] and the setters would.
impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(&Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
