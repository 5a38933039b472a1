use std::ops::Range;

use super::{ConvexPart, CustomTile, Hull, Shape, Tile, TilePart, Vertices};
use crate::error::Error;
use crate::limits::{MAX_TILES, check_range, check_size};
use crate::math::{DVec2, Rect, Rotation, Vec2};
use crate::tolerances::CELL_ROUNDING;
use crate::warnings::Warnings;

static WARNINGS: Warnings = Warnings::new();

/// A grid of tiles that is one collider. See [`Collider::tiles`](crate::Collider::tiles).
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
    cells: Vec<u16>,
    palette: Vec<(Tile, Vec<TilePart>)>,
    /// Empty until a tag is set.
    tags: Vec<u64>,
    /// How far any part reaches outside its cell.
    overhang: Vec2,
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
        let (cells, palette) = (vec![0; count as usize], vec![(Tile::Empty, Vec::new())]);
        Ok(Self {
            cell_size,
            columns,
            rows,
            cells,
            palette,
            tags: Vec::new(),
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
        Some(self.entry(column, row)?.0)
    }

    /// The shapes in a cell, for drawing them. There are none outside the map.
    pub fn parts(&self, column: u32, row: u32) -> &[TilePart] {
        self.entry(column, row).map_or(&[], |(_, parts)| parts)
    }

    /// Fills a cell. For a cell outside the map or a bad tile, logs why and returns `false`.
    pub fn set(&mut self, column: u32, row: u32, tile: Tile) -> bool {
        self.try_set(column, row, tile)
            .inspect_err(|error| WARNINGS.log(error))
            .is_ok()
    }

    /// A cell's tag, which is 0 until set, or `None` outside the map.
    pub fn tag(&self, column: u32, row: u32) -> Option<u64> {
        Some(
            self.tags
                .get(self.index(column, row)?)
                .copied()
                .unwrap_or(0),
        )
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
            Tile::Custom(CustomTile(entry)) => Some(usize::from(entry))
                .filter(|&entry| self.palette.get(entry).is_some_and(|known| known.0 == tile)),
            _ => self.palette.iter().position(|known| known.0 == tile),
        };
        self.cells[index] = match known {
            Some(entry) => entry as u16,
            None => self.add_to_palette(tile, self.standard_parts(tile)?)?,
        };
        Ok(())
    }

    pub(crate) fn try_set_tag(&mut self, column: u32, row: u32, tag: u64) -> Result<(), Error> {
        let index = self.checked_index(column, row)?;
        if self.tags.is_empty() {
            self.tags = vec![0; self.cells.len()];
        }
        self.tags[index] = tag;
        Ok(())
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

    fn entry(&self, column: u32, row: u32) -> Option<&(Tile, Vec<TilePart>)> {
        Some(&self.palette[usize::from(self.cells[self.index(column, row)?])])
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
        self.palette.push((tile, parts));
        Ok(entry)
    }

    /// The upright box round a block of cells, with all that may hang over its sides.
    pub(crate) fn block_hull(
        &self,
        columns: Range<u32>,
        rows: Range<u32>,
        offset: DVec2,
        rotation: Rotation,
    ) -> Hull {
        let (min, max) = (
            self.corner(columns.start, rows.start),
            self.corner(columns.end, rows.end),
        );
        let half = rotated_half((max - min) * 0.5 + self.overhang.wide(), rotation);
        Hull::upright(
            offset + rotation.apply((min + max) * 0.5),
            half.narrow(),
            0.0,
        )
    }

    pub(super) fn hull(&self, offset: DVec2, rotation: Rotation) -> Hull {
        self.block_hull(0..self.columns, 0..self.rows, offset, rotation)
    }

    #[inline]
    fn corner(&self, column: u32, row: u32) -> DVec2 {
        let size = self.cell_size.wide();
        DVec2::new(size.x * f64::from(column), size.y * f64::from(row))
    }

    #[inline(always)]
    pub(crate) fn for_each_part(
        &self,
        offset: DVec2,
        rotation: Rotation,
        (center, half): (DVec2, DVec2),
        mut visit: impl FnMut(ConvexPart, &Vertices),
    ) {
        let is_rotated = rotation != Rotation::NONE;
        let (center, half) = if is_rotated {
            (
                rotation.inverse().apply(center - offset),
                rotated_half(half, rotation),
            )
        } else {
            (center - offset, half)
        };
        let half = half + self.overhang.wide();
        let span = |center: f64, half: f64, size: f32, count: u32| {
            // The casts saturate. The low end steps back so that a cell that only touches is kept.
            let first = ((center - half) / f64::from(size) - CELL_ROUNDING) as u32;
            first..(((center + half) / f64::from(size) + 1.0) as u32).min(count)
        };
        let columns = span(center.x, half.x, self.cell_size.x, self.columns);
        let mut pool = Vertices::new();
        for row in span(center.y, half.y, self.cell_size.y, self.rows) {
            let cells = &self.cells[(row * self.columns) as usize..][..self.columns as usize];
            // The palette starts with the empty tile.
            for column in columns
                .clone()
                .filter(|&column| cells[column as usize] != 0)
            {
                let (_, parts) = &self.palette[usize::from(cells[column as usize])];
                for (index, part) in (0..).zip(parts) {
                    let at = self.corner(column, row) + part.pose.position.wide();
                    let plain = part.shape.plain_hull((offset + at).narrow());
                    let (hull, one_way) =
                        match plain.filter(|_| !is_rotated && part.pose.angle == 0.0) {
                            Some(hull) => (hull, part.one_way),
                            None => part.placed(offset + rotation.apply(at), rotation, &mut pool),
                        };
                    visit(
                        ConvexPart {
                            hull,
                            cell: Some([column, row]),
                            number: index,
                            one_way,
                        },
                        &pool,
                    );
                }
            }
        }
    }
}

/// The half-extents of the upright box round a turned one.
#[inline]
fn rotated_half(half: DVec2, rotation: Rotation) -> DVec2 {
    rotation.apply(DVec2::X).abs() * half.x + rotation.apply(DVec2::Y).abs() * half.y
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
