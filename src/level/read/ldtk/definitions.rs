//! What a project's levels share. IntGrid values become tiles, so that one kind of rule selects both.

use std::collections::BTreeMap;

use super::document::{self, EntityDefinition, LayerDefinition, TilesetDefinition};
use crate::level::budget::Budgets;
use crate::level::fault::Cause;
use crate::level::model::{Numbering, Tile, Tileset};
use crate::level::read::number::Number;

/// The tilesets for layers whose definition is not at hand, as in a level's file loaded by itself.
const UNKNOWN_VALUES: usize = 0;
const UNKNOWN_TILES: usize = 1;

type Uid = Option<Number<i32>>;

pub struct Definitions {
    pub tilesets: Vec<Tileset>,
    /// By uid, a layer's parallax and the index of the tileset that holds its values.
    layers: BTreeMap<i32, ([f32; 2], usize)>,
    tileset_indices: BTreeMap<i32, usize>,
    entities: BTreeMap<i32, EntityDefinition>,
}

impl Definitions {
    pub fn new(source: document::Definitions, budgets: &mut Budgets) -> Result<Self, Cause> {
        let entities = source.entities.0.into_iter();
        let mut this = Self {
            tilesets: vec![
                values(LayerDefinition::default(), budgets)?,
                Tileset::default(),
            ],
            layers: BTreeMap::new(),
            tileset_indices: BTreeMap::new(),
            entities: entities.map(|entity| (entity.uid.0, entity)).collect(),
        };
        for layer in source.layers.0 {
            let parallax = [layer.parallax_factor_x, layer.parallax_factor_y].map(|f| 1.0 - f.0);
            this.layers
                .insert(layer.uid.0, (parallax, this.tilesets.len()));
            this.tilesets.push(values(layer, budgets)?);
        }
        for tileset in source.tilesets.0 {
            this.tileset_indices
                .insert(tileset.uid.0, this.tilesets.len());
            this.tilesets.push(tagged(tileset, budgets)?);
        }
        Ok(this)
    }

    pub fn parallax(&self, layer: Uid) -> [f32; 2] {
        find(&self.layers, layer).map_or([1.0; 2], |(parallax, _)| parallax)
    }

    /// A cell's number is its value.
    pub fn values(&self, layer: Uid) -> Numbering {
        let index = find(&self.layers, layer).map_or(UNKNOWN_VALUES, |(_, index)| index);
        Numbering::new(vec![(0, index)])
    }

    /// A cell's number is one more than its tile's id.
    pub fn tiles(&self, tileset: Uid) -> Numbering {
        let index = find(&self.tileset_indices, tileset).unwrap_or(UNKNOWN_TILES);
        Numbering::new(vec![(1, index)])
    }

    pub fn entity(&self, uid: Uid) -> EntityDefinition {
        find(&self.entities, uid).unwrap_or_default()
    }
}

fn find<T: Copy>(known: &BTreeMap<i32, T>, uid: Uid) -> Option<T> {
    known.get(&uid?.0).copied()
}

fn values(layer: LayerDefinition, budgets: &mut Budgets) -> Result<Tileset, Cause> {
    budgets.memory.spend(size_of::<Tileset>())?;
    budgets.tiles.spend(layer.int_grid_values.0.len())?;
    let groups = layer.int_grid_values_groups.0.into_iter();
    let groups = BTreeMap::from_iter(groups.filter_map(|g| Some((g.uid.0, g.identifier?))));
    let mut tiles = BTreeMap::new();
    for (position, value) in (1..).zip(layer.int_grid_values.0) {
        let number = value.value.map_or(position, |number| number.0);
        let class = groups.get(&value.group_uid.0).cloned().unwrap_or_default();
        budgets.copies.spend(class.len())?;
        let tile = Tile {
            class,
            values: vec![value.identifier.unwrap_or_else(|| number.to_string())],
            ..Tile::default()
        };
        tiles.insert(number, tile);
    }
    Ok(Tileset {
        is_int_grid: true,
        tiles,
        ..Tileset::default()
    })
}

fn tagged(source: TilesetDefinition, budgets: &mut Budgets) -> Result<Tileset, Cause> {
    budgets.memory.spend(size_of::<Tileset>())?;
    let mut tiles: BTreeMap<u32, Tile> = BTreeMap::new();
    for tag in source.enum_tags.0 {
        for Number(id) in tag.tile_ids.0 {
            budgets.tiles.spend(usize::from(!tiles.contains_key(&id)))?;
            budgets
                .copies
                .spend(size_of::<String>() + tag.enum_value_id.len())?;
            tiles
                .entry(id)
                .or_default()
                .values
                .push(tag.enum_value_id.clone());
        }
    }
    Ok(Tileset {
        name: source.identifier,
        tiles,
        ..Tileset::default()
    })
}
