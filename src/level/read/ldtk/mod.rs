//! Reads LDtk's projects, and places their levels.

mod definitions;
mod document;
mod fields;
mod layers;

use std::path::Path;

use definitions::Definitions;
use document::{Level, Root, World};

use super::json::{self, List};
use super::number::Number;
use super::{Reader, beside};
use crate::level::fault::{Cause, Fault, quote, quote_all};
use crate::level::model::{Content, Layer, Model};
use crate::level::select::is_same_name;
use crate::{Rect, Vec2};

/// The size of a cell in a new project.
const DEFAULT_GRID_SIZE: f32 = 16.0;

pub fn read(reader: &mut Reader<'_>, text: &str, file: &Path) -> Result<Model, Fault> {
    let mut root: Root = json::parse(text, &mut reader.budgets)?;
    let first_layer = root.layer_instances.iter().flat_map(|list| &list.0).next();
    let grid = (root.default_grid_size.map(|size| size.0))
        .or(first_layer.map(|layer| layer.grid_size.0 as f32))
        .unwrap_or(DEFAULT_GRID_SIZE);
    let definitions = Definitions::new(std::mem::take(&mut root.defs), &mut reader.budgets)?;

    let mut worlds = worlds(root)?;
    worlds.iter_mut().for_each(line_up);
    let levels = choose(worlds, reader)?;
    if (levels.windows(2)).any(|pair| pair[0].world_depth.0 != pair[1].world_depth.0) {
        let text = "levels of different depths share the scene, and may overlap";
        reader
            .warnings
            .add(|| format!("{text}: choose among them with Loader::level"));
    }
    let bounds = levels
        .iter()
        .map(bounds)
        .reduce(Rect::union)
        .unwrap_or_default();
    let mut layers = Vec::new();
    for level in levels {
        let place = format!("level {}", quote(&level.identifier));
        let layer = read_level(level, &definitions, grid, file, reader);
        layers.push(layer.map_err(|fault| fault.at(place))?);
    }
    Ok(Model {
        is_ldtk: true,
        bounds,
        is_infinite: false,
        tile_size: Vec2::new(grid, grid),
        class: String::new(),
        properties: match &*layers {
            [only] => only.properties.clone(),
            _ => Default::default(),
        },
        tilesets: definitions.tilesets,
        layers,
    })
}

/// A plain project is one world, and so is a level's own file.
fn worlds(root: Root) -> Result<Vec<World>, Cause> {
    let levels = match (root.levels, root.layer_instances) {
        _ if !root.worlds.0.is_empty() => return Ok(root.worlds.0),
        (Some(levels), _) => levels,
        (None, None) => {
            let other = match cfg!(feature = "tiled") {
                true => "",
                false => ", and a Tiled map needs jostle's feature `tiled`",
            };
            return Err(format!(
                "it is not an LDtk project: it has no levels{other}"
            ));
        }
        (None, layer_instances) => List(vec![Level {
            identifier: root.identifier,
            iid: root.iid,
            world_x: root.world_x,
            world_y: root.world_y,
            world_depth: Number(0),
            px_wid: root.px_wid,
            px_hei: root.px_hei,
            external_rel_path: None,
            field_instances: root.field_instances,
            layer_instances,
        }]),
    };
    Ok(vec![World {
        identifier: String::new(),
        world_layout: root.world_layout,
        levels,
    }])
}

/// The levels of a linear layout are all at (-1, -1), and only their order places them.
fn line_up(world: &mut World) {
    let mut next = Vec2::ZERO;
    for level in &mut world.levels.0 {
        let size = size(level);
        let stride = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => Vec2::X * size.x,
            Some("LinearVertical") => Vec2::Y * size.y,
            // A level's own file does not name its layout.
            None if [level.world_x.0, level.world_y.0] == [-1.0; 2] => Vec2::X * size.x,
            _ => continue,
        };
        [level.world_x, level.world_y] = [next.x, next.y].map(Number);
        next += stride;
    }
}

/// The levels that the game named, or else those of the first world. Each world has coordinates
/// of its own, so two would overlap.
fn choose(mut worlds: Vec<World>, reader: &mut Reader<'_>) -> Result<Vec<Level>, Cause> {
    if reader.levels.is_empty() {
        if worlds.len() > 1 {
            let names = quote_all(worlds.iter().map(|world| &*world.identifier));
            let text = "was loaded: name another with Loader::level";
            reader
                .warnings
                .add(|| format!("only the first of the worlds {names} {text}"));
        }
        return Ok(worlds.swap_remove(0).levels.0);
    }
    for name in reader.levels {
        let has_it = |world: &&World| {
            (world.levels.0.iter()).any(|level| is_named(&world.identifier, level, name))
        };
        let owners = Vec::from_iter(worlds.iter().filter(has_it).map(|world| &*world.identifier));
        if owners.is_empty() {
            let levels = worlds.iter().flat_map(|world| &world.levels.0);
            let names = quote_all(levels.map(|level| &*level.identifier));
            return Err(format!("it has no level {name:?}. Its levels are {names}"));
        }
        if owners.len() > 1 {
            let (first, all) = (owners[0], quote_all(owners));
            let fix = quote(&format!("{first}/{name}"));
            return Err(format!(
                "the worlds {all} each have a level {name:?}: name one, as in {fix}"
            ));
        }
    }
    let mut chosen = Vec::new();
    for world in worlds {
        let is_chosen = |level: &Level| {
            (reader.levels.iter()).any(|name| is_named(&world.identifier, level, name))
        };
        chosen.extend(world.levels.0.into_iter().filter(is_chosen));
    }
    Ok(chosen)
}

fn is_named(world: &str, level: &Level, name: &str) -> bool {
    let is = |label: &str, name| !label.is_empty() && is_same_name(label, name);
    match name.split_once('/') {
        Some((outer, inner)) => is(world, outer) && is(&level.identifier, inner),
        None => is(&level.identifier, name) || is(&level.iid, name) || is(world, name),
    }
}

fn size(level: &Level) -> Vec2 {
    Vec2::new(level.px_wid.0 as f32, level.px_hei.0 as f32)
}

fn bounds(level: &Level) -> Rect {
    let size = size(level);
    Rect::new(level.world_x.0, level.world_y.0, size.x, size.y)
}

fn read_level(
    mut level: Level,
    definitions: &Definitions,
    grid: f32,
    project: &Path,
    reader: &mut Reader<'_>,
) -> Result<Layer, Fault> {
    let bounds = bounds(&level);
    let file = (level.external_rel_path.as_ref())
        .filter(|_| level.layer_instances.is_none())
        .map(|source| beside(project, source));
    let mut read_layers = || -> Result<_, Fault> {
        if let Some(file) = &file {
            let own: Level = json::parse(&reader.text(file)?, &mut reader.budgets)?;
            (level.field_instances, level.layer_instances) =
                (own.field_instances, own.layer_instances);
        }
        let sources = level
            .layer_instances
            .take()
            .ok_or("its layerInstances are missing")?;
        let read = |source: document::Layer| {
            let place = format!("layer {}", quote(&source.identifier));
            let layer = layers::read(source, bounds.min(), definitions, &mut reader.budgets);
            layer.map_err(|cause| Fault::from(cause).at(place))
        };
        sources.0.into_iter().rev().map(read).collect()
    };
    let layers = read_layers().map_err(|fault| match &file {
        Some(file) => fault.in_file(file),
        None => fault,
    })?;
    Ok(Layer {
        name: level.identifier,
        class: String::new(),
        properties: fields::read(level.field_instances, bounds.min(), grid),
        offset: bounds.min(),
        parallax: [1.0; 2],
        content: Content::Level(bounds, file, layers),
    })
}
