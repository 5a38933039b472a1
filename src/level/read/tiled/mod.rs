//! Reads Tiled's maps. Each map, tileset and template may be XML or JSON.
//!
//! Both become a [`document`] first, so that what they mean is worked out in one place.

mod cells;
mod classes;
mod document;
mod objects;
mod tilesets;
mod tmx;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use classes::Classes;
use serde::de::DeserializeOwned;
use xml::{Element, Xml};

use super::json::{self, Value};
use super::number::{Number, or_zero};
use super::{Reader, is_xml, resolve};
use crate::level::budget::{MAX_DEPTH, too_deep};
use crate::level::fault::{Cause, Fault, quote};
use crate::level::model::{self, Cells, Content, Layer, Model, Numbering, TileLayer, Tileset};
use crate::{Rect, Vec2};

/// A map, a template, its tileset and a template in that make four. Far more is a circle.
const MAX_OPEN_FILES: usize = 8;

/// Follows a map's references, and reads each file once.
struct Resolver<'a, 'b> {
    reader: &'a mut Reader<'b>,
    classes: Classes,
    tilesets: Vec<Tileset>,
    /// Indices into `tilesets`.
    tileset_files: BTreeMap<PathBuf, usize>,
    templates: BTreeMap<PathBuf, Rc<model::Object>>,
    open_files: usize,
}

/// What a map's layers take from it.
struct Shared<'a> {
    file: &'a Path,
    size: [u32; 2],
    cell_size: Vec2,
    is_infinite: bool,
    numbering: Numbering,
}

/// Gives `None` if the file turns out to be LDtk's.
pub fn read(reader: &mut Reader<'_>, text: &str, file: &Path) -> Result<Option<Model>, Fault> {
    let memory = reader.budgets.memory;
    let map = parse(reader, text, "map", tmx::map)?;
    if map.ldtk_version.is_some() || map.ldtk_layers.is_some() {
        reader.budgets.memory = memory;
        return Ok(None);
    }
    if let Some(name) = reader.levels.first() {
        return Err(format!("it is a Tiled map, so it has no level {name:?}").into());
    }
    let mut resolver = Resolver {
        reader,
        classes: Classes::default(),
        tilesets: Vec::new(),
        tileset_files: BTreeMap::new(),
        templates: BTreeMap::new(),
        open_files: 1,
    };
    resolver.map(map, file).map(Some)
}

fn parse<T: DeserializeOwned>(
    reader: &mut Reader<'_>,
    text: &str,
    root: &str,
    from_xml: impl for<'a> FnOnce(&mut Xml<'a>, &Element<'a>) -> Result<T, Cause>,
) -> Result<T, Cause> {
    match is_xml(text) {
        true => xml::parse(text, root, &mut reader.budgets.memory, from_xml),
        false => json::parse(text, &mut reader.budgets),
    }
}

/// Checks what a JSON file says that it is.
fn check_kind(kind: Option<&str>, expected: &str) -> Result<(), Cause> {
    match kind.filter(|kind| !kind.eq_ignore_ascii_case(expected)) {
        Some(kind) => Err(format!(
            "its type is {}, but must be {expected:?}",
            quote(kind)
        )),
        None => Ok(()),
    }
}

fn required(number: document::Whole, name: &str) -> Result<u32, Cause> {
    (number.map(|number| number.0)).ok_or_else(|| format!("its {name} is missing"))
}

impl Resolver<'_, '_> {
    /// Does something with another file's text, and blames that file if it fails.
    fn with_file<T>(
        &mut self,
        file: &Path,
        read: impl FnOnce(&mut Self, &str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.open_files += 1;
        let text = match self.open_files > MAX_OPEN_FILES {
            true => Err("templates refer to each other in a circle".into()),
            false => self.reader.text(file),
        };
        let result = text.map_err(Fault::from).and_then(|text| read(self, &text));
        self.open_files -= 1;
        result.map_err(|fault| fault.in_file(file))
    }

    fn map(&mut self, map: document::Map, file: &Path) -> Result<Model, Fault> {
        check_kind(map.kind.as_deref(), "map")?;
        match map.orientation.as_deref() {
            Some("orthogonal") => {}
            Some(other) => {
                return Err(format!("the map is {}, but must be orthogonal", quote(other)).into());
            }
            None => return Err("it is not a Tiled map: its orientation is missing".into()),
        }
        let is_infinite =
            matches!(map.infinite, Value::Bool(true)) || map.infinite.number() == Some(1.0);
        let size = match is_infinite {
            true => [map.width, map.height].map(or_zero),
            false => [
                required(map.width, "width")?,
                required(map.height, "height")?,
            ],
        };
        let cell = [
            required(map.tilewidth, "tilewidth")?,
            required(map.tileheight, "tileheight")?,
        ];
        if cell.contains(&0) {
            return Err("the map's tiles have a width or a height of 0".into());
        }
        if let Some(project) = self.reader.project {
            self.classes = self.with_file(&resolve(project), |this, text| {
                let budgets = &mut this.reader.budgets;
                Ok(Classes::new(
                    json::parse(text, budgets)?,
                    &mut budgets.copies,
                )?)
            })?;
        }

        let cell_size = Vec2::from(cell.map(|side| side as f32));
        let shared = Shared {
            file,
            size,
            cell_size,
            is_infinite,
            numbering: self.numbering(map.tilesets.0, file)?,
        };
        let class = map.class.unwrap_or_default();
        let copies = &mut self.reader.budgets.copies;
        let [columns, rows] = size.map(|cells| cells as f32);
        Ok(Model {
            is_ldtk: false,
            bounds: Rect::new(0.0, 0.0, columns * cell_size.x, rows * cell_size.y),
            is_infinite,
            tile_size: cell_size,
            properties: self
                .classes
                .properties_of((&class, "map"), map.properties, copies)?,
            class,
            layers: self.layers(map.layers.0, &shared, 1)?,
            tilesets: std::mem::take(&mut self.tilesets),
        })
    }

    fn layers(
        &mut self,
        sources: Vec<document::Layer>,
        shared: &Shared<'_>,
        depth: usize,
    ) -> Result<Vec<Layer>, Fault> {
        let mut layers = Vec::with_capacity(sources.len());
        for source in sources {
            if depth == MAX_DEPTH {
                return Err(too_deep().into());
            }
            let name = quote(source.name.as_deref().unwrap_or_default());
            // A group's line would only hide that of the layer at fault.
            let place = match source.line.filter(|_| source.layers.0.is_empty()) {
                Some(line) => format!("line {line}: layer {name}"),
                None => format!("layer {name}"),
            };
            let layer = self.layer(source, shared, depth);
            layers.push(layer.map_err(|fault| fault.at(place))?);
        }
        Ok(layers)
    }

    fn layer(
        &mut self,
        mut source: document::Layer,
        shared: &Shared<'_>,
        depth: usize,
    ) -> Result<Layer, Fault> {
        // It is not used, but one that is no number shows that the file is damaged.
        if let (Value::Text(text), None) = (&source.opacity, source.opacity.number()) {
            return Err(format!("opacity is {}, but must be a number", quote(text)).into());
        }
        let mut offset = Vec2::new(or_zero(source.offsetx), or_zero(source.offsety));
        let content = match source.kind.as_deref().ok_or("its type is missing")? {
            "tilelayer" => {
                // Old maps shift a layer by whole cells. Tiled does so for tile layers alone.
                let cell = shared.cell_size;
                offset += Vec2::new(or_zero(source.x) * cell.x, or_zero(source.y) * cell.y);
                Content::Tiles(self.tiles(&mut source, shared)?)
            }
            "objectgroup" => {
                let numbering = Some(&shared.numbering);
                Content::Objects(self.objects(source.objects.0, numbering, shared.file)?)
            }
            "group" => Content::Group(self.layers(source.layers.0, shared, depth + 1)?),
            "imagelayer" => Content::Image,
            other => return Err(format!("its type {} is unknown", quote(other)).into()),
        };
        let class = source.class.unwrap_or_default();
        let copies = &mut self.reader.budgets.copies;
        Ok(Layer {
            name: source.name.unwrap_or_default(),
            properties: self
                .classes
                .properties_of((&class, "layer"), source.properties, copies)?,
            class,
            offset,
            parallax: [source.parallaxx, source.parallaxy].map(|n| n.unwrap_or(Number(1.0)).0),
            content,
        })
    }

    fn tiles(
        &mut self,
        source: &mut document::Layer,
        map: &Shared<'_>,
    ) -> Result<TileLayer, Cause> {
        let given = [source.width, source.height];
        let size = [0, 1].map(|axis| given[axis].map_or(map.size[axis], |cells| cells.0));
        let decoded = cells::decode(
            source,
            size,
            map.is_infinite,
            &mut self.reader.budgets.cells,
        )?;
        if decoded.missing > 0 {
            let (name, missing) = (source.name.as_deref().unwrap_or_default(), decoded.missing);
            self.reader.warnings.add(|| {
                format!(
                    "layer {}: it has no tile data for {missing} of its cells",
                    quote(name)
                )
            });
        }
        Ok(TileLayer {
            cell_size: map.cell_size,
            size: decoded.is_bounded.then_some(size),
            numbering: map.numbering.clone(),
            cells: Cells::Blocks(decoded.blocks),
        })
    }
}
