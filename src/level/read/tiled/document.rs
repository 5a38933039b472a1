//! Tiled's files as they are written, with the names of its JSON format.
//!
//! serde fills these from JSON, and [`tmx`](super::tmx) from XML. What a file leaves out is `None`.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::level::read::json::{Either, List, Value};
use crate::level::read::number::Number;

pub type Real = Option<Number<f32>>;
pub type Whole = Option<Number<u32>>;

/// Before Tiled 1.2, JSON had them as an object of plain values.
pub type Members = Either<Member, Value>;

/// Tile numbers, or the text that they are encoded in.
pub type Data = Either<Number<u32>, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub orientation: Option<String>,
    pub infinite: Value,
    pub width: Whole,
    pub height: Whole,
    pub tilewidth: Whole,
    pub tileheight: Whole,
    pub properties: Members,
    pub tilesets: List<Tileset>,
    pub layers: List<Layer>,
    /// Only an LDtk project has this...
    #[serde(rename = "jsonVersion")]
    pub ldtk_version: Option<IgnoredAny>,
    /// ...and only an LDtk level has this.
    #[serde(rename = "layerInstances")]
    pub ldtk_layers: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    /// Its line in an XML file.
    #[serde(skip)]
    pub line: Option<u32>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub name: Option<String>,
    pub class: Option<String>,
    pub x: Real,
    pub y: Real,
    pub opacity: Value,
    pub offsetx: Real,
    pub offsety: Real,
    pub parallaxx: Real,
    pub parallaxy: Real,
    pub width: Whole,
    pub height: Whole,
    pub startx: Option<Number<i32>>,
    pub starty: Option<Number<i32>>,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub data: Data,
    pub chunks: List<Chunk>,
    pub objects: List<Object>,
    pub layers: List<Layer>,
    pub properties: Members,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: Number<i32>,
    pub y: Number<i32>,
    pub width: Number<u32>,
    pub height: Number<u32>,
    pub data: Data,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: Whole,
    pub gid: Whole,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub x: Real,
    pub y: Real,
    pub width: Real,
    pub height: Real,
    pub rotation: Real,
    pub ellipse: Option<bool>,
    pub capsule: Option<bool>,
    pub point: Option<bool>,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<List<Point>>,
    pub polyline: Option<List<Point>>,
    pub properties: Members,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: Number<f32>,
    pub y: Number<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub firstgid: Whole,
    pub source: Option<String>,
    pub name: Option<String>,
    pub class: Option<String>,
    pub tilewidth: Whole,
    pub tileheight: Whole,
    pub tilecount: Whole,
    pub margin: Real,
    pub spacing: Real,
    pub image: Option<IgnoredAny>,
    pub imagewidth: Real,
    pub imageheight: Real,
    pub tileoffset: Option<Point>,
    pub objectalignment: Option<String>,
    pub tilerendersize: Option<String>,
    pub fillmode: Option<String>,
    pub properties: Members,
    /// Before Tiled 1.2, JSON had an object with the tiles' ids as keys...
    pub tiles: Either<Tile, Tile>,
    /// ...and another for their properties.
    pub tileproperties: Either<IgnoredAny, Members>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: Whole,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub image: Option<IgnoredAny>,
    pub imagewidth: Real,
    pub imageheight: Real,
    /// With `height`, the part of the image that it shows.
    pub width: Real,
    pub height: Real,
    pub objectgroup: Option<Shapes>,
    pub properties: Members,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Shapes {
    pub objects: List<Object>,
    pub properties: Members,
}

/// A property, an item of a list or a member of a class.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Member {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The name of its class or enum.
    #[serde(alias = "propertyType")]
    pub propertytype: Option<String>,
    pub value: Value,
    /// The members or items that XML nests in it. JSON has them in `value`.
    #[serde(skip)]
    pub nested: Vec<Member>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project {
    pub folders: Option<IgnoredAny>,
    pub property_types: Option<List<PropertyType>>,
}

/// A class, or an enum, which has no members.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PropertyType {
    pub name: String,
    pub use_as: Option<List<String>>,
    pub members: List<Member>,
}

/// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
pub fn class_of(kind: Option<String>, class: Option<String>) -> Option<String> {
    match kind {
        Some(kind) if !kind.is_empty() => Some(kind),
        _ => class.or(kind),
    }
}
