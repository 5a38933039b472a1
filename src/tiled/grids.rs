//! One tile layer, as the fewest tile maps that can hold it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tiled::{ChunkData, LayerTileData, TileLayer, TileRenderSize};

use super::Cause;
use super::layers::Context;
use super::outline::Part;
use super::settings::{Material, Settings};
use super::tiles::Stamp;
use crate::{Collider, Error, Rect, Shape, Tile, TileMap, TilePart, Vec2};

/// An infinite layer is one tile map while that takes no more cells than this...
const WHOLE_CELLS: u64 = 1 << 22;

/// ...and is otherwise cut into squares of this many cells a side, of which the empty cost nothing.
const BLOCK: i32 = 256;

/// A tile layer's colliders, each with the cell of Tiled's at which it starts.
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
    layer: &TileLayer<'_>,
    settings: Settings,
    context: &mut Context<'_>,
) -> Result<Grids, Cause> {
    let mut palette = Palette::default();
    let mut cells: Vec<Vec<Cell>> = Vec::new();
    let mut extent = None;
    for_each_tile(layer, |at, tile| {
        let corner = scaled(at, context.cell_size);
        let cell = Rect::from_corners(corner, corner + context.cell_size);
        extent = Some(extent.map_or(cell, |extent: Rect| extent.union(cell)));
        let kinds = palette.kinds_of(tile, settings, context);
        for kind in kinds.map_err(|cause| format!("cell ({}, {}): {cause}", at[0], at[1]))? {
            context.grid_cells.spend(1)?;
            cells.resize_with(palette.materials.len(), Vec::new);
            cells[palette.kinds[kind].material].push((at, kind as u32));
        }
        Ok(())
    })?;

    let mut colliders = Vec::new();
    for (cells, material) in cells.into_iter().zip(&palette.materials) {
        let regions = match layer.width().zip(layer.height()) {
            Some(size) => vec![(([0, 0], size.into()), cells)],
            None => cut(cells),
        };
        for ((origin, size), cells) in regions {
            context.grid_cells.spend(count(size) - cells.len() as u64)?;
            let map = palette.fill((origin, size), &cells, context)?;
            let collider = Collider::tiles(map).with_offset(scaled(origin, context.cell_size));
            colliders.push((material.apply(collider), origin));
        }
    }
    Ok(Grids { colliders, extent })
}

/// Visits a layer's tiles in an order that depends on the file alone.
fn for_each_tile(
    layer: &TileLayer<'_>,
    mut visit: impl FnMut([i32; 2], &LayerTileData) -> Result<(), Cause>,
) -> Result<(), Cause> {
    let mut scan = |[left, top]: [i32; 2], [columns, rows]: [u32; 2]| {
        for y in top..top + rows as i32 {
            for x in left..left + columns as i32 {
                if let Some(tile) = layer.get_tile(x, y) {
                    visit([x, y], &tile)?;
                }
            }
        }
        Ok(())
    };
    match layer {
        TileLayer::Finite(layer) => scan([0, 0], [layer.width(), layer.height()]),
        TileLayer::Infinite(layer) => {
            let size = [ChunkData::WIDTH, ChunkData::HEIGHT];
            let mut chunks: Vec<_> = layer.chunks().map(|((x, y), _)| (y, x)).collect();
            chunks.sort_unstable();
            (chunks.into_iter())
                .try_for_each(|(y, x)| scan([x * size[0] as i32, y * size[1] as i32], size))
        }
    }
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
    known: FxHashMap<(usize, u32, [bool; 3]), std::ops::Range<usize>>,
    kinds: Vec<Kind>,
    materials: Vec<Material>,
}

impl Palette {
    fn kinds_of(
        &mut self,
        tile: &LayerTileData,
        layer: Settings,
        context: &mut Context<'_>,
    ) -> Result<std::ops::Range<usize>, Cause> {
        let flips = [tile.flip_d, tile.flip_h, tile.flip_v];
        let key = (tile.tileset_index(), tile.id(), flips);
        if let Some(kinds) = self.known.get(&key) {
            return Ok(kinds.clone());
        }
        let tileset = &context.map.tilesets()[tile.tileset_index()];
        let stamp = Stamp::new(tileset, tile.id(), flips, context.manager)?;
        let size = match tileset.tile_render_size {
            TileRenderSize::Tile => stamp.size(),
            TileRenderSize::Grid => context.cell_size,
        };
        let corner = Vec2::Y * context.cell_size.y;
        let parts = stamp.parts(
            (corner, size),
            [Settings::default(), layer],
            context.manager,
        )?;
        context.shapes.spend(parts.len() as u64)?;

        let first = self.kinds.len();
        for part in parts {
            let known = self.materials.iter().position(|m| *m == part.material);
            let material = known.unwrap_or(self.materials.len());
            self.materials
                .extend(known.is_none().then_some(part.material));
            match (self.kinds[first..].iter_mut()).find(|kind| kind.material == material) {
                Some(kind) => kind.parts.push(part),
                None => self.kinds.push(Kind {
                    parts: vec![part],
                    tag: stamp.settings.tag.unwrap_or(0),
                    material,
                }),
            }
        }
        self.known.insert(key, first..self.kinds.len());
        Ok(first..self.kinds.len())
    }

    fn fill(
        &self,
        (origin, [columns, rows]): Region,
        cells: &[Cell],
        context: &mut Context<'_>,
    ) -> Result<TileMap, Cause> {
        let mut map = TileMap::new(context.cell_size, columns, rows).map_err(|e| e.to_string())?;
        let mut tiles = FxHashMap::default();
        for &([x, y], index) in cells {
            let kind = &self.kinds[index as usize];
            let tile = match tiles.get(&index) {
                Some(&tile) => tile,
                None => {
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
