//! Loading Tiled maps. The maps and tilesets in `maps` were saved by Tiled 1.8.2.
#![cfg(feature = "tiled")]

#[path = "../common/mod.rs"]
mod common;
mod leniency;
mod objects;
mod refusals;
mod saved;
mod tiles;

use std::io::ErrorKind;
use std::path::Path;

use jostle::tiled::{Level, load_with};
use jostle::{Error, QueryFilter, Scene};

/// Tile 1 has no shapes, 2 is a full box and 3 is the lower half of one.
const TILESET: &str = r#"
    <tileset firstgid="1" name="rocks" tilewidth="16" tileheight="16" tilecount="3" columns="3">
      <image source="rocks.png" width="48" height="16"/>
      <tile id="1"><objectgroup><object id="1" width="16" height="16"/></objectgroup></tile>
      <tile id="2"><objectgroup><object id="1" y="8" width="16" height="8"/></objectgroup></tile>
    </tileset>"#;

/// A map of four 16 px cells in a row.
fn map(content: &str) -> String {
    let size = r#"width="4" height="1" tilewidth="16" tileheight="16""#;
    format!(r#"<map version="1.10" orientation="orthogonal" {size}>{content}</map>"#)
}

fn infinite(content: &str) -> String {
    map(content).replacen("<map ", r#"<map infinite="1" "#, 1)
}

fn layer(properties: &str, cells: &str) -> String {
    let data = format!(r#"<data encoding="csv">{cells}</data>"#);
    format!(r#"<layer name="ground" width="4" height="1">{properties}{data}</layer>"#)
}

/// Each is a name, a type and a value.
fn properties(list: &[[&str; 3]]) -> String {
    let property = |[name, kind, value]: &[&str; 3]| {
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    let list: String = list.iter().map(property).collect();
    format!("<properties>{list}</properties>")
}

/// Loads the first file.
fn load_files(scene: &mut Scene, files: &[(&str, &str)]) -> Result<Level, Error> {
    load_with(scene, files[0].0, |path| {
        let file = files.iter().find(|(name, _)| path == Path::new(name));
        Ok(file.ok_or(ErrorKind::NotFound)?.1.as_bytes())
    })
}

#[track_caller]
fn load(text: &str) -> (Scene, Level) {
    let mut scene = Scene::new();
    let level = load_files(&mut scene, &[("cave.tmx", text)]).unwrap();
    (scene, level)
}

fn is_filled(scene: &Scene, at: [f32; 2]) -> bool {
    scene.query_point(at, QueryFilter::default()).count() > 0
}
