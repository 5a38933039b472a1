//! The parts of LDtk's files that are read, with the names of its JSON schema.

use serde::Deserialize;

use crate::level::read::json::{List, Value};
use crate::level::read::number::Number;

/// A project, or a level in a file of its own, which has the fields from `identifier` on.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub default_grid_size: Option<Number<f32>>,
    pub world_layout: Option<String>,
    pub defs: Definitions,
    pub levels: Option<List<Level>>,
    pub worlds: List<World>,
    pub identifier: String,
    pub iid: String,
    pub world_x: Number<f32>,
    pub world_y: Number<f32>,
    pub px_wid: Number<u32>,
    pub px_hei: Number<u32>,
    pub field_instances: List<Field>,
    pub layer_instances: Option<List<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: List<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    #[serde(default)]
    pub world_x: Number<f32>,
    #[serde(default)]
    pub world_y: Number<f32>,
    #[serde(default)]
    pub world_depth: Number<i32>,
    pub px_wid: Number<u32>,
    pub px_hei: Number<u32>,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: List<Field>,
    /// From the top down. It is null where the level has a file of its own.
    pub layer_instances: Option<List<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: Number<u32>,
    #[serde(rename = "__cHei")]
    pub rows: Number<u32>,
    #[serde(rename = "__gridSize")]
    pub grid_size: Number<u32>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: Number<f32>,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: Number<f32>,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_def_uid: Option<Number<i32>>,
    pub layer_def_uid: Option<Number<i32>>,
    pub int_grid_csv: Option<List<Number<u32>>>,
    /// What LDtk wrote before 0.8 in place of `int_grid_csv`.
    pub int_grid: Option<List<OldCell>>,
    #[serde(default)]
    pub grid_tiles: List<Tile>,
    #[serde(default)]
    pub auto_layer_tiles: List<Tile>,
    #[serde(default)]
    pub entity_instances: List<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldCell {
    /// Counts cells row by row.
    pub coord_id: Number<u32>,
    /// One less than the value.
    pub v: Number<u32>,
}

#[derive(Deserialize)]
pub struct Tile {
    /// Its top-left corner in the layer.
    pub px: [Number<i32>; 2],
    /// Its id in the tileset.
    #[serde(default)]
    pub t: Number<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    #[serde(rename = "__tags", default)]
    pub tags: List<String>,
    /// Where its pivot is in the layer.
    pub px: [Number<f32>; 2],
    /// Older versions have the pivot and the size only in the definition.
    #[serde(rename = "__pivot")]
    pub pivot: Option<[Number<f32>; 2]>,
    pub width: Option<Number<f32>>,
    pub height: Option<Number<f32>>,
    pub def_uid: Option<Number<i32>>,
    #[serde(default)]
    pub field_instances: List<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type", default)]
    pub kind: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: List<LayerDefinition>,
    pub entities: List<EntityDefinition>,
    pub tilesets: List<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: Number<i32>,
    /// 0 is none.
    pub parallax_factor_x: Number<f32>,
    pub parallax_factor_y: Number<f32>,
    pub int_grid_values: List<IntGridValue>,
    pub int_grid_values_groups: List<IntGridGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct IntGridValue {
    /// Before 0.8, values counted up from 1 in the order of their list.
    pub value: Option<Number<u32>>,
    pub identifier: Option<String>,
    pub group_uid: Number<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct IntGridGroup {
    pub uid: Number<i32>,
    pub identifier: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EntityDefinition {
    pub uid: Number<i32>,
    pub width: Number<f32>,
    pub height: Number<f32>,
    pub pivot_x: Number<f32>,
    pub pivot_y: Number<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TilesetDefinition {
    pub uid: Number<i32>,
    pub identifier: String,
    pub enum_tags: List<EnumTag>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: List<Number<u32>>,
}
