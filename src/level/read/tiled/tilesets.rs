//! Tilesets, in the map or in files of their own.

use std::collections::BTreeMap;
use std::path::Path;

use super::document::{self, Members, class_of};
use super::{Resolver, check_kind, parse, required, tmx};
use crate::Vec2;
use crate::level::budget::MAX_TILESET_TILES;
use crate::level::fault::{Cause, Fault, quote};
use crate::level::model::{Numbering, Tile, Tileset};
use crate::level::read::beside;
use crate::level::read::json::Either;
use crate::level::read::number::{self, or_zero};

impl Resolver<'_, '_> {
    /// Reads the tilesets of a map or a template.
    pub fn numbering(
        &mut self,
        tilesets: Vec<document::Tileset>,
        file: &Path,
    ) -> Result<Numbering, Fault> {
        let mut firsts = Vec::new();
        for tileset in tilesets {
            let name = tileset.source.as_ref().or(tileset.name.as_ref());
            let place = format!("tileset {}", quote(name.map_or("", |name| name)));
            let first = required(tileset.firstgid, "firstgid").map_err(Fault::from);
            let entry = first.and_then(|first| Ok((first, self.find_tileset(tileset, file)?)));
            firsts.push(entry.map_err(|fault| fault.at(place))?);
        }
        Ok(Numbering::new(firsts))
    }

    fn find_tileset(&mut self, reference: document::Tileset, file: &Path) -> Result<usize, Fault> {
        let file = match reference.source.as_deref() {
            None | Some("") => return self.add_tileset(reference, file),
            // The tiles for automapping are built into the editor, and have no file.
            Some(":/automap-tiles.tsx" | "qrc:/automap-tiles.tsx") => {
                self.tilesets.push(Tileset::default());
                return Ok(self.tilesets.len() - 1);
            }
            Some(source) => beside(file, source),
        };
        if let Some(&index) = self.tileset_files.get(&file) {
            return Ok(index);
        }
        let index = self.with_file(&file, |this, text| {
            let tileset = parse(this.reader, text, "tileset", tmx::tileset)?;
            check_kind(tileset.kind.as_deref(), "tileset")?;
            this.add_tileset(tileset, &file)
        })?;
        self.tileset_files.insert(file, index);
        Ok(index)
    }

    fn add_tileset(&mut self, mut source: document::Tileset, file: &Path) -> Result<usize, Fault> {
        let size = [source.tilewidth, source.tileheight].map(or_zero);
        // In a collection of images, each tile has a size of its own.
        for (side, name) in size.into_iter().zip(["tilewidth", "tileheight"]) {
            if source.image.is_some() && side == 0 {
                return Err(format!("its {name} is missing or 0").into());
            }
        }
        let described = described(&mut source)?;
        let claimed = or_zero(source.tilecount) as usize;
        self.reader
            .budgets
            .tiles
            .spend(claimed.max(described.len()))?;
        let mut tiles = BTreeMap::new();
        for (id, tile) in described {
            let tile = self.tile(tile, file);
            tiles.insert(
                id,
                tile.map_err(|fault| fault.at(format_args!("tile {id}")))?,
            );
        }

        let tile_size = Vec2::from(size.map(|side| side as f32));
        let offset = source.tileoffset.unwrap_or_default();
        let count = count(&source, tile_size);
        let class = source.class.unwrap_or_default();
        let copies = &mut self.reader.budgets.copies;
        self.tilesets.push(Tileset {
            name: source.name.unwrap_or_default(),
            properties: self.classes.properties_of(
                (&class, "tileset"),
                source.properties,
                copies,
            )?,
            class,
            tile_size,
            offset: Vec2::new(offset.x.0, offset.y.0),
            anchor: anchor(source.objectalignment.as_deref().unwrap_or_default()).into(),
            fits_cell: source.tilerendersize.as_deref() == Some("grid"),
            keeps_aspect: source.fillmode.as_deref() == Some("preserve-aspect-fit"),
            is_int_grid: false,
            count,
            tiles,
        });
        Ok(self.tilesets.len() - 1)
    }

    fn tile(&mut self, source: document::Tile, file: &Path) -> Result<Tile, Fault> {
        let size = [
            source.width.or(source.imagewidth),
            source.height.or(source.imageheight),
        ];
        let class = class_of(source.kind, source.class).unwrap_or_default();
        let group = source.objectgroup.unwrap_or_default();
        let shapes = self.objects(group.objects.0, None, file)?;
        let copies = &mut self.reader.budgets.copies;
        Ok(Tile {
            properties: self
                .classes
                .properties_of((&class, "tile"), source.properties, copies)?,
            class,
            values: Vec::new(),
            size: source.image.map(|_| size.map(or_zero).into()),
            shapes,
            group_properties: self.classes.properties(group.properties, copies)?,
        })
    }
}

/// The tiles of which the file says something, by their ids.
fn described(source: &mut document::Tileset) -> Result<BTreeMap<u32, document::Tile>, Cause> {
    let id =
        |key: &str| number::parse(key).ok_or_else(|| format!("{} is no tile's id", quote(key)));
    let mut tiles = BTreeMap::new();
    match std::mem::take(&mut source.tiles) {
        Either::List(list) => tiles.extend(list.into_iter().map(|tile| (or_zero(tile.id), tile))),
        Either::Map(entries) => {
            for (key, tile) in entries {
                tiles.insert(id(&key)?, tile);
            }
        }
        Either::Text(_) => return Err("its tiles must be an array".into()),
    }
    if let Either::<_, Members>::Map(entries) = std::mem::take(&mut source.tileproperties) {
        // One more than may be is enough to be refused.
        for (key, properties) in entries.into_iter().take(MAX_TILESET_TILES + 1) {
            tiles.entry(id(&key)?).or_default().properties = properties;
        }
    }
    Ok(tiles)
}

/// Tiled counts the tiles in the image, and ignores `tilecount`. Either figure here may be stale,
/// so the greater is taken.
fn count(source: &document::Tileset, tile_size: Vec2) -> Option<u32> {
    if source.image.is_none() {
        return Some(0);
    }
    let (margin, spacing) = (or_zero(source.margin), or_zero(source.spacing));
    let along = |image: f32, tile: f32| ((image - margin + spacing) / (tile + spacing)) as u32;
    let columns = along(source.imagewidth?.0, tile_size.x);
    let rows = along(source.imageheight?.0, tile_size.y);
    Some(columns.saturating_mul(rows).max(or_zero(source.tilecount)))
}

fn anchor(alignment: &str) -> [f32; 2] {
    match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    }
}
