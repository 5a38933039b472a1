//! One tile layer, as the fewest tile maps that can hold it.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::marks::Marks;
use super::outline::Part;
use super::settings::Material;
use super::tiles::Stamp;
use super::{Context, Place};
use crate::level::budget::MAX_TILESET_TILES;
use crate::level::fault::Cause;
use crate::level::model::TileLayer;
use crate::{Collider, Error, Rect, Shape, Tile, TileMap, TilePart, Vec2};

/// An infinite layer is one tile map while that takes no more cells than this...
const WHOLE_CELLS: u64 = 1 << 22;

/// ...and is otherwise cut into squares of this many cells a side, of which the empty cost nothing.
const BLOCK: i32 = 256;

/// A tile layer's colliders, each with the cell of the layer's at which it starts.
#[derive(Default)]
pub(super) struct Grids {
    pub colliders: Vec<(Collider, [i32; 2])>,
    /// The rectangle round all its tiles, scenery too, before the layer's offset.
    pub extent: Option<Rect>,
}

/// What one tile, flipped one way, puts into the tile map of one material.
struct Kind {
    parts: Vec<Part>,
    tag: u64,
    /// An index into the layer's materials.
    material: usize,
}

/// A column and a row, and an index into the layer's kinds.
type Cell = ([i32; 2], u32);

pub(super) fn plan(
    layer: &TileLayer,
    marks: &Marks,
    context: &mut Context<'_>,
) -> Result<Grids, Cause> {
    let mut palette = Palette::default();
    let mut cells: Vec<Vec<Cell>> = Vec::new();
    let mut extent = None;
    layer.try_for_each(|at, number| {
        let corner = scaled(at, layer.cell_size);
        let cell = Rect::from_corners(corner, corner + layer.cell_size);
        extent = Some(extent.map_or(cell, |extent| cell.union(extent)));
        context.place = Place::Cell(at);
        let kinds = palette.kinds_of(number, layer, marks, context);
        for kind in kinds.map_err(|cause| format!("{}: {cause}", context.place))? {
            context.budgets.grid_cells.spend(1)?;
            cells.resize_with(palette.materials.len(), Vec::new);
            cells[palette.kinds[kind].material].push((at, kind as u32));
        }
        Ok(())
    })?;

    let mut colliders = Vec::new();
    for (cells, material) in cells.into_iter().zip(&palette.materials) {
        let regions = match layer.size {
            Some(size) => vec![(([0, 0], size), cells)],
            None => cut(cells),
        };
        for ((origin, size), cells) in regions {
            let empty = count(size).saturating_sub(cells.len() as u64);
            context.budgets.grid_cells.spend(empty)?;
            let map = palette.fill((origin, size), &cells, layer.cell_size, context)?;
            let collider = Collider::tiles(map).with_offset(scaled(origin, layer.cell_size));
            colliders.push((material.apply(collider), origin));
        }
    }
    Ok(Grids { colliders, extent })
}

/// The first column and row, and how many there are.
type Region = ([i32; 2], [u32; 2]);

fn cut(cells: Vec<Cell>) -> Vec<(Region, Vec<Cell>)> {
    let whole = region(&cells);
    if count(whole.1) <= WHOLE_CELLS {
        return vec![(whole, cells)];
    }
    let mut blocks: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
    for cell @ ([x, y], _) in cells {
        let block = (y.div_euclid(BLOCK), x.div_euclid(BLOCK));
        blocks.entry(block).or_default().push(cell);
    }
    let blocks = blocks.into_values();
    blocks.map(|cells| (region(&cells), cells)).collect()
}

fn region(cells: &[Cell]) -> Region {
    let along = |axis: usize| cells.iter().map(move |(at, _)| at[axis]);
    let first = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let size = [0, 1].map(|axis| along(axis).max().unwrap_or(0).abs_diff(first[axis]) + 1);
    (first, size)
}

fn count([columns, rows]: [u32; 2]) -> u64 {
    u64::from(columns) * u64::from(rows)
}

fn scaled([column, row]: [i32; 2], cell_size: Vec2) -> Vec2 {
    Vec2::new(column as f32 * cell_size.x, row as f32 * cell_size.y)
}

/// The different tiles that a layer uses.
#[derive(Default)]
struct Palette {
    /// The kinds of each tile number.
    known: FxHashMap<u32, Range<usize>>,
    kinds: Vec<Kind>,
    materials: Vec<Material>,
    material_indices: FxHashMap<Material, usize>,
}

impl Palette {
    fn kinds_of(
        &mut self,
        number: u32,
        layer: &TileLayer,
        marks: &Marks,
        context: &mut Context<'_>,
    ) -> Result<Range<usize>, Cause> {
        if let Some(kinds) = self.known.get(&number) {
            return Ok(kinds.clone());
        }
        // A tile can be flipped in eight ways.
        if self.known.len() == 8 * MAX_TILESET_TILES {
            return Err(format!(
                "it uses more than {MAX_TILESET_TILES} different tiles"
            ));
        }
        let first = self.kinds.len();
        if let Some(tile) = layer.numbering.find(number)? {
            let stamp = Stamp::new(tile, context);
            let mut by_material = FxHashMap::default();
            for part in stamp.parts_in_cell(layer.cell_size, marks, context)? {
                let kind = *by_material.entry(part.material).or_insert_with(|| {
                    let material = self.index_of(part.material);
                    self.kinds.push(Kind {
                        parts: Vec::new(),
                        tag: stamp.tag().unwrap_or(0),
                        material,
                    });
                    self.kinds.len() - 1
                });
                self.kinds[kind].parts.push(part);
            }
        }
        self.known.insert(number, first..self.kinds.len());
        Ok(first..self.kinds.len())
    }

    fn index_of(&mut self, material: Material) -> usize {
        *self.material_indices.entry(material).or_insert_with(|| {
            self.materials.push(material);
            self.materials.len() - 1
        })
    }

    fn fill(
        &self,
        (origin, [columns, rows]): Region,
        cells: &[Cell],
        cell_size: Vec2,
        context: &mut Context<'_>,
    ) -> Result<TileMap, Cause> {
        let mut map = TileMap::new(cell_size, columns, rows).map_err(|e| e.to_string())?;
        let mut tiles = FxHashMap::default();
        for &([x, y], index) in cells {
            let kind = &self.kinds[index as usize];
            let tile = match tiles.get(&index) {
                Some(&tile) => tile,
                None => {
                    let weight = kind.parts.len() * size_of::<TilePart>();
                    context.budgets.copies.spend(weight)?;
                    let made = create_tile(&mut map, &kind.parts);
                    let tile = made.map_err(|error| format!("cell ({x}, {y}): {error}"))?;
                    *tiles.entry(index).or_insert(tile)
                }
            };
            let (column, row) = (x.abs_diff(origin[0]), y.abs_diff(origin[1]));
            if !map.set(column, row, tile) {
                return Err("it uses too many different tiles".into());
            }
            if kind.tag != 0 {
                map.set_tag(column, row, kind.tag);
            }
        }
        Ok(map)
    }
}

/// A tile that fills its cell becomes one of the standard ones, which a game can match on.
fn create_tile(map: &mut TileMap, parts: &[Part]) -> Result<Tile, Error> {
    let cell = map.cell_size();
    if let [part] = parts
        && part.shape == Shape::rect(cell.x, cell.y)
        && part.offset == cell * 0.5
    {
        match part.one_way {
            None => return Ok(Tile::Solid),
            Some(normal) if normal == -Vec2::Y => return Ok(Tile::OneWay),
            Some(_) => {}
        }
    }
    map.create_tile(parts.iter().map(|part| {
        let placed = TilePart::new(part.shape.clone(), part.offset);
        match part.one_way {
            Some(normal) => placed.one_way(normal),
            None => placed,
        }
    }))
}
