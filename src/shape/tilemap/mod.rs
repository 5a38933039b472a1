mod cells;
mod digest;
mod placing;
#[cfg(feature = "serde")]
mod saving;

use std::sync::Arc;

use self::cells::Cells;
use self::digest::{Digest, tile_hash};
use super::{CustomTile, Shape, Tile, TilePart};
use crate::error::Error;
use crate::limits::{MAX_TILES, check_range, check_size};
use crate::math::{Rect, Vec2};
use crate::warnings::Warnings;

static WARNINGS: Warnings = Warnings::new();

/// A grid of tiles that is one collider. See [`Collider::tiles`](crate::Collider::tiles).
///
/// Clones share the cells that neither has changed, so a clone is cheap at any size.
///
/// ```
/// # use jostle::{Tile, TileMap};
/// let mut map = TileMap::new([16.0, 16.0], 40, 20)?;
/// map.set(3, 19, Tile::Slope { left: 0.0, right: 1.0 });
/// map.set(4, 19, Tile::Solid);
/// assert_eq!(map.get(4, 19), Some(Tile::Solid));
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct TileMap {
    cell_size: Vec2,
    columns: u32,
    rows: u32,
    /// Row by row, each an index into `palette`.
    cells: Cells<u16>,
    palette: Arc<Vec<Entry>>,
    /// `None` until a tag is set.
    tags: Option<Cells<u64>>,
    tile_digest: Digest,
    tag_digest: Digest,
    /// How far any part reaches outside its cell.
    overhang: Vec2,
}

/// One of a map's different tiles.
#[derive(Clone, Default, PartialEq)]
struct Entry {
    tile: Tile,
    parts: Arc<[TilePart]>,
    hash: u64,
}

impl TileMap {
    /// An empty map.
    ///
    /// # Errors
    /// If the cell size or the number of cells is zero or beyond the [`limits`](crate::limits).
    pub fn new(cell_size: impl Into<Vec2>, columns: u32, rows: u32) -> Result<Self, Error> {
        let cell_size = cell_size.into();
        check_size("cell width", cell_size.x)?;
        check_size("cell height", cell_size.y)?;
        let count = u64::from(columns) * u64::from(rows);
        if !(1..=MAX_TILES as u64).contains(&count) {
            let size = format_args!("{columns} columns by {rows} rows");
            return Err(Error::invalid(
                "tile map size",
                size,
                format_args!("from 1 to {MAX_TILES} cells"),
            ));
        }
        check_size("tile map width", cell_size.x * columns as f32)?;
        check_size("tile map height", cell_size.y * rows as f32)?;
        Ok(Self {
            cell_size,
            columns,
            rows,
            cells: Cells::new(count as usize),
            palette: Arc::new(vec![Entry::default()]),
            tags: None,
            tile_digest: Digest::default(),
            tag_digest: Digest::default(),
            overhang: Vec2::ZERO,
        })
    }

    /// The width and height of one cell.
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// How many cells across.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// How many cells down.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The tile in a cell, or `None` outside the map.
    pub fn get(&self, column: u32, row: u32) -> Option<Tile> {
        Some(self.entry(column, row)?.tile)
    }

    /// The shapes in a cell, for drawing them. There are none outside the map.
    pub fn parts(&self, column: u32, row: u32) -> &[TilePart] {
        self.entry(column, row).map_or(&[], |entry| &entry.parts)
    }

    /// Fills a cell. For a cell outside the map or a bad tile, logs why and returns `false`.
    pub fn set(&mut self, column: u32, row: u32, tile: Tile) -> bool {
        self.try_set(column, row, tile)
            .inspect_err(|error| WARNINGS.log(error))
            .is_ok()
    }

    /// A cell's tag, which is 0 until set, or `None` outside the map.
    pub fn tag(&self, column: u32, row: u32) -> Option<u64> {
        let index = self.index(column, row)?;
        Some(self.tags.as_ref().map_or(0, |tags| tags.get(index)))
    }

    /// Gives a cell a number of the game's own. Outside the map, logs why and returns `false`.
    pub fn set_tag(&mut self, column: u32, row: u32, tag: u64) -> bool {
        self.try_set_tag(column, row, tag)
            .inspect_err(|error| WARNINGS.log(error))
            .is_ok()
    }

    /// Makes a tile out of any convex shapes, to [`set`](Self::set) in this map.
    ///
    /// # Errors
    /// If a part is invalid, or the map has 65,536 different tiles already.
    pub fn create_tile(
        &mut self,
        parts: impl IntoIterator<Item = TilePart>,
    ) -> Result<Tile, Error> {
        let tile = Tile::Custom(CustomTile(self.palette.len() as u16));
        self.add_to_palette(tile, parts.into_iter().collect())?;
        Ok(tile)
    }

    pub(crate) fn try_set(&mut self, column: u32, row: u32, tile: Tile) -> Result<(), Error> {
        let index = self.checked_index(column, row)?;
        let known = match tile {
            Tile::Custom(CustomTile(entry)) => Some(usize::from(entry)).filter(|&entry| {
                self.palette
                    .get(entry)
                    .is_some_and(|known| known.tile == tile)
            }),
            _ => self.palette.iter().position(|known| known.tile == tile),
        };
        let entry = match known {
            Some(entry) => entry as u16,
            None => self.add_to_palette(tile, self.standard_parts(tile)?)?,
        };
        self.set_entry(index, entry);
        Ok(())
    }

    fn set_entry(&mut self, index: usize, entry: u16) {
        let entries = [self.cells.replace(index, entry), entry];
        let [before, after] = entries.map(|entry| self.palette[usize::from(entry)].hash);
        self.tile_digest.replace(index, before, after);
    }

    pub(crate) fn try_set_tag(&mut self, column: u32, row: u32, tag: u64) -> Result<(), Error> {
        let index = self.checked_index(column, row)?;
        let count = (self.columns * self.rows) as usize;
        let tags = self.tags.get_or_insert_with(|| Cells::new(count));
        self.tag_digest
            .replace(index, tags.replace(index, tag), tag);
        Ok(())
    }

    /// A hash of every cell's tile, and one of every cell's tag.
    pub(crate) fn digests(&self) -> [u64; 2] {
        [self.tile_digest.0, self.tag_digest.0]
    }

    fn index(&self, column: u32, row: u32) -> Option<usize> {
        (column < self.columns && row < self.rows).then(|| (row * self.columns + column) as usize)
    }

    fn checked_index(&self, column: u32, row: u32) -> Result<usize, Error> {
        self.index(column, row).ok_or_else(|| {
            let expected = format_args!(
                "inside the map's {} columns and {} rows",
                self.columns, self.rows
            );
            Error::invalid("cell", format_args!("({column}, {row})"), expected)
        })
    }

    fn entry(&self, column: u32, row: u32) -> Option<&Entry> {
        Some(&self.palette[usize::from(self.cells.get(self.index(column, row)?))])
    }

    fn standard_parts(&self, tile: Tile) -> Result<Vec<TilePart>, Error> {
        let Vec2 {
            x: width,
            y: height,
        } = self.cell_size;
        let at_corner = |shape| TilePart::new(shape, Vec2::ZERO);
        Ok(vec![match tile {
            Tile::Empty => return Ok(Vec::new()),
            Tile::Solid => TilePart::new(Shape::rect(width, height), self.cell_size * 0.5),
            Tile::OneWay => at_corner(Shape::segment(Vec2::ZERO, [width, 0.0])).one_way(-Vec2::Y),
            Tile::Slope { left, right } => {
                check_range("slope's left height", left, 0.0, 1.0)?;
                check_range("slope's right height", right, 0.0, 1.0)?;
                let top = [
                    [0.0, height * (1.0 - left)],
                    [width, height * (1.0 - right)],
                ];
                at_corner(Shape::polygon([
                    top[0],
                    top[1],
                    [width, height],
                    [0.0, height],
                ]))
            }
            Tile::Custom(custom) => return Err(Error::not_found(custom)),
        }])
    }

    fn add_to_palette(&mut self, tile: Tile, parts: Vec<TilePart>) -> Result<u16, Error> {
        parts.iter().try_for_each(TilePart::validate)?;
        let limit = self.palette.len();
        let entry = u16::try_from(limit).map_err(|_| Error::Full {
            what: "different tiles",
            limit,
        })?;
        for part in &parts {
            let Rect { min, max } = part.shape.bounds(part.pose);
            self.overhang = self.overhang.max(-min).max(max - self.cell_size);
        }
        Arc::make_mut(&mut self.palette).push(Entry {
            tile,
            hash: tile_hash(tile, &parts),
            parts: parts.into(),
        });
        Ok(entry)
    }
}

impl std::fmt::Debug for TileMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileMap")
            .field("cell_size", &self.cell_size)
            .field("columns", &self.columns)
            .field("rows", &self.rows)
            .finish_non_exhaustive()
    }
}
