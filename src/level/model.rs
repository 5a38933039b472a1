//! A level as every reader gives it: whole, in pixels, and with nothing said yet of what collides.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::Properties;
use super::fault::Cause;
use crate::{Rect, Vec2};

/// The bits of a tile number that flip the tile, in the order in which they apply: across the
/// diagonal, left to right, and top to bottom.
const FLIPS: [u32; 3] = [1 << 29, 1 << 31, 1 << 30];

/// Turns a hexagonal tile. Tiled leaves it set when a map's orientation is changed.
const HEXAGONAL_TURN: u32 = 1 << 28;

/// The bits that say which tile it is.
pub(super) const TILE_BITS: u32 = HEXAGONAL_TURN - 1;

pub(super) struct Model {
    pub is_ldtk: bool,
    pub bounds: Rect,
    /// Whether the bounds are to be those of the tiles, if there are any.
    pub is_infinite: bool,
    pub tile_size: Vec2,
    pub class: String,
    pub properties: Properties,
    pub tilesets: Vec<Tileset>,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

pub(super) struct Layer {
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub offset: Vec2,
    /// How fast it scrolls on each axis, where 1 is with the world.
    pub parallax: [f32; 2],
    pub content: Content,
}

pub(super) enum Content {
    Image,
    Tiles(TileLayer),
    Objects(Vec<Object>),
    Group(Vec<Layer>),
    /// A level of an LDtk world, and the file of its own if it has one.
    Level(Rect, Option<PathBuf>, Vec<Layer>),
}

pub(super) struct TileLayer {
    pub cell_size: Vec2,
    /// Its columns and rows, unless it is infinite.
    pub size: Option<[u32; 2]>,
    pub numbering: Numbering,
    pub cells: Cells,
}

pub(super) enum Cells {
    /// Rectangles that do not overlap.
    Blocks(Vec<Block>),
    /// A column, a row and a tile number. Several may share a cell.
    List(Vec<([i32; 2], u32)>),
}

pub(super) struct Block {
    pub origin: [i32; 2],
    pub columns: u32,
    /// Tile numbers, row by row.
    pub numbers: Vec<u32>,
}

impl Block {
    pub fn cells(&self) -> impl Iterator<Item = ([i32; 2], u32)> {
        let [left, top] = self.origin;
        let rows = (top..).zip(self.numbers.chunks(self.columns.max(1) as usize));
        rows.flat_map(move |(y, row)| (left..).zip(row).map(move |(x, &number)| ([x, y], number)))
    }
}

impl TileLayer {
    /// Visits the column, row and number of each tile.
    pub fn try_for_each(
        &self,
        mut visit: impl FnMut([i32; 2], u32) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let visit = |(at, number)| match number & TILE_BITS {
            0 => Ok(()),
            _ => visit(at, number & !HEXAGONAL_TURN),
        };
        match &self.cells {
            Cells::Blocks(blocks) => blocks.iter().flat_map(Block::cells).try_for_each(visit),
            Cells::List(cells) => cells.iter().copied().try_for_each(visit),
        }
    }
}

/// The number of each tileset's first tile, in order, with that tileset's index in the model.
#[derive(Clone, Default)]
pub(super) struct Numbering(Rc<[(u32, usize)]>);

impl Numbering {
    pub fn new(mut firsts: Vec<(u32, usize)>) -> Self {
        firsts.sort_by_key(|&(first, _)| first);
        Self(firsts.into())
    }

    /// The number 0 is no tile.
    pub fn find(&self, number: u32) -> Result<Option<PlacedTile>, Cause> {
        let plain = number & TILE_BITS;
        let after = self.0.partition_point(|&(first, _)| first <= plain);
        match self.0[..after].last() {
            _ if plain == 0 => Ok(None),
            None => Err(format!("tile {plain} is in no tileset")),
            Some(&(first, tileset)) => Ok(Some(PlacedTile {
                tileset,
                id: plain - first,
                flips: FLIPS.map(|bit| number & bit != 0),
            })),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct PlacedTile {
    /// An index into the model's tilesets.
    pub tileset: usize,
    pub id: u32,
    pub flips: [bool; 3],
}

#[derive(Default)]
pub(super) struct Tileset {
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub tile_size: Vec2,
    /// How far its tiles are drawn from where they are put.
    pub offset: Vec2,
    /// The point of a tile object that is at its position, in parts of its size.
    pub anchor: Vec2,
    /// Whether its tiles are drawn at the size of a cell.
    pub fits_cell: bool,
    /// Whether a tile that is drawn at another size keeps its proportions.
    pub keeps_aspect: bool,
    /// Whether its tiles are the values of an IntGrid layer.
    pub is_int_grid: bool,
    /// How many tiles its image holds, if the file tells.
    pub count: Option<u32>,
    /// Those of which the file says something.
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub(super) struct Tile {
    pub class: String,
    /// The name of an IntGrid value, or the enum values that an LDtk tile is tagged with.
    pub values: Vec<String>,
    pub properties: Properties,
    /// The size of an image of its own. A side that the file does not give is 0.
    pub size: Option<Vec2>,
    pub shapes: Vec<Object>,
    /// The properties of the group that holds its shapes, which Tiled shows as the tile's.
    pub group_properties: Properties,
}

#[derive(Clone, Default)]
pub(super) struct Object {
    pub id: u32,
    pub iid: String,
    pub name: String,
    pub class: String,
    pub tags: Vec<String>,
    pub properties: Properties,
    /// Where its outline starts, and what it turns round.
    pub position: Vec2,
    pub size: Vec2,
    /// Radians, clockwise.
    pub angle: f32,
    pub outline: Outline,
    pub tile: Option<PlacedTile>,
}

#[derive(Clone, Default)]
pub(super) enum Outline {
    #[default]
    Rect,
    Ellipse,
    Capsule,
    Text,
    Point,
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
}

impl Outline {
    pub fn points(&self) -> &[Vec2] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            _ => &[],
        }
    }
}

impl Object {
    /// Whether its outline can collide. A click without a drag leaves one of no size.
    pub fn is_shape(&self) -> bool {
        match &self.outline {
            Outline::Point | Outline::Text => false,
            Outline::Polygon(points) | Outline::Polyline(points) => points.len() > 1,
            _ => self.size != Vec2::ZERO,
        }
    }
}
