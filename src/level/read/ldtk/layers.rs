//! One layer of an LDtk level.

use super::definitions::Definitions;
use super::{document, fields};
use crate::Vec2;
use crate::level::Properties;
use crate::level::budget::Budgets;
use crate::level::fault::{Cause, quote};
use crate::level::model::{Block, Cells, Content, Layer, Object, TILE_BITS, TileLayer};
use crate::level::read::number::Number;

/// `origin` is the level's corner in the world.
pub fn read(
    mut source: document::Layer,
    origin: Vec2,
    definitions: &Definitions,
    budgets: &mut Budgets,
) -> Result<Layer, Cause> {
    let (grid, size) = (source.grid_size.0 as f32, [source.columns.0, source.rows.0]);
    if grid == 0.0 {
        return Err("its __gridSize is 0".into());
    }
    let offset = Vec2::new(source.offset_x.0, source.offset_y.0);
    let count = u64::from(size[0]) * u64::from(size[1]);
    let tiles = |numbering, cells| {
        Content::Tiles(TileLayer {
            cell_size: Vec2::new(grid, grid),
            size: Some(size),
            numbering,
            cells,
        })
    };
    let content = match source.kind.as_str() {
        // Its auto-layer tiles only picture its values.
        "IntGrid" => {
            budgets.cells.spend(count)?;
            tiles(
                definitions.values(source.layer_def_uid),
                values(&mut source, count)?,
            )
        }
        "Tiles" | "AutoLayer" => {
            budgets.cells.spend(count)?;
            tiles(
                definitions.tiles(source.tileset_def_uid),
                placed_tiles(&source)?,
            )
        }
        "Entities" => {
            let entities = source.entity_instances.0.into_iter();
            let read = |source| entity(source, origin + offset, grid, definitions);
            Content::Objects(entities.map(read).collect())
        }
        other => return Err(format!("its __type {} is unknown", quote(other))),
    };
    Ok(Layer {
        name: source.identifier,
        class: String::new(),
        properties: Properties::default(),
        offset,
        parallax: definitions.parallax(source.layer_def_uid),
        content,
    })
}

fn values(source: &mut document::Layer, count: u64) -> Result<Cells, Cause> {
    let columns = source.columns.0;
    if let Some(values) = source.int_grid_csv.take() {
        if values.0.len() as u64 != count {
            let found = values.0.len();
            return Err(format!(
                "intGridCsv has {found} values for its {count} cells"
            ));
        }
        let numbers = values.0.into_iter().map(|value| tile_number(value, 0));
        return Ok(Cells::Blocks(vec![Block {
            origin: [0, 0],
            columns,
            numbers: numbers.collect::<Result<_, _>>()?,
        }]));
    }
    let place = |cell: document::OldCell| match cell.coord_id.0 {
        index if u64::from(index) < count => {
            let at = [index % columns, index / columns].map(|at| at as i32);
            Ok((at, tile_number(cell.v, 1)?))
        }
        index => Err(format!("the coordId {index} is beyond its {count} cells")),
    };
    let cells = source.int_grid.take().ok_or("its intGridCsv is missing")?.0;
    Ok(Cells::List(
        cells.into_iter().map(place).collect::<Result<_, _>>()?,
    ))
}

fn placed_tiles(source: &document::Layer) -> Result<Cells, Cause> {
    let (grid, mut cells) = (i64::from(source.grid_size.0), Vec::new());
    for tile in source.grid_tiles.0.iter().chain(&source.auto_layer_tiles.0) {
        // A rule may nudge a tile, so its cell is the one that its middle is in.
        let [x, y] = tile
            .px
            .map(|at| (i64::from(at.0) + grid / 2).div_euclid(grid));
        if (0..source.columns.0.into()).contains(&x) && (0..source.rows.0.into()).contains(&y) {
            cells.push(([x as i32, y as i32], tile_number(tile.t, 1)?));
        }
    }
    Ok(Cells::List(cells))
}

fn tile_number(Number(value): Number<u32>, first: u32) -> Result<u32, Cause> {
    match value < TILE_BITS {
        true => Ok(value + first),
        false => Err(format!(
            "a cell holds {value}, but must hold less than {TILE_BITS}"
        )),
    }
}

/// `origin` is the layer's corner in the world.
fn entity(source: document::Entity, origin: Vec2, grid: f32, definitions: &Definitions) -> Object {
    let shared = definitions.entity(source.def_uid);
    let [Number(across), Number(down)] = source.pivot.unwrap_or([shared.pivot_x, shared.pivot_y]);
    let Number(width) = source.width.unwrap_or(shared.width);
    let Number(height) = source.height.unwrap_or(shared.height);
    let [Number(x), Number(y)] = source.px;
    Object {
        iid: source.iid,
        name: source.identifier.clone(),
        class: source.identifier,
        tags: source.tags.0,
        properties: fields::read(source.field_instances, origin, grid),
        position: Vec2::new(x - across * width, y - down * height),
        size: Vec2::new(width, height),
        ..Object::default()
    }
}
