//! Files as the editor saves them.

use std::path::PathBuf;

use jostle::Scene;
use jostle::tiled::{Level, Property, load};

use crate::is_filled;

pub fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/tiled/maps", name]
        .iter()
        .collect()
}

fn open(name: &str) -> (Scene, Level) {
    let mut scene = Scene::new();
    let level = load(&mut scene, path(name)).unwrap();
    (scene, level)
}

#[test]
fn every_encoding_gives_the_same_cells() {
    for name in [
        "csv",
        "xml",
        "base64",
        "zlib",
        "gzip",
        "zstd",
        "infinite-zlib",
    ] {
        let (scene, _) = open(&format!("{name}.tmx"));
        let cells = (0..4u8).flat_map(|row| (0..6u8).map(move |column| [column, row]));
        let filled: Vec<_> = cells
            .filter(|cell| is_filled(&scene, cell.map(|at| f32::from(at) * 16.0 + 2.0)))
            .collect();
        assert_eq!(filled, [[5, 0], [3, 2], [0, 3], [1, 3]], "{name}");
        assert!(
            is_filled(&scene, [2.0, 58.0]) && !is_filled(&scene, [18.0, 58.0]),
            "{name}"
        );
    }
}

/// Each tile's picture is its collision shape. `stamps.pbm` is Tiled's `tmxrasterizer` drawing
/// them in all eight flips, oversized, offset, stretched, turned and from a template.
#[test]
fn colliders_are_where_the_editor_draws_the_tiles() {
    let (scene, level) = open("stamps.tmx");
    let (width, height) = (
        level.bounds.size().x as usize,
        level.bounds.size().y as usize,
    );
    let file = std::fs::read(path("stamps.pbm")).unwrap();
    let bits = &file[file.len() - width * height / 8..];
    let is_drawn = |x: usize, y: usize| bits[(y * width + x) / 8] << (x % 8) & 0x80 != 0;
    let mut compared = [0; 2];
    for (x, y) in (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (x, y))) {
        let is_edge =
            (0..9).any(|near| is_drawn(x + near % 3 - 1, y + near / 3 - 1) != is_drawn(x, y));
        if !is_edge {
            let at = [x as f32 + 0.5, y as f32 + 0.5];
            assert_eq!(is_filled(&scene, at), is_drawn(x, y), "at {at:?}");
            compared[usize::from(is_drawn(x, y))] += 1;
        }
    }
    assert!(
        compared.iter().all(|&pixels| pixels > 5_000),
        "{compared:?}"
    );
}

#[test]
fn a_template_gives_its_name_class_and_properties() {
    let (_, level) = open("stamps.tmx");
    let hook = level.object("hook").unwrap();
    assert_eq!((hook.id, hook.class.as_str()), (4, "trap"));
    assert_eq!(hook.properties.get("damage"), Some(&Property::Int(3)));
}

#[test]
fn windows_line_endings_and_a_byte_order_mark_change_nothing() {
    let mut scene: Scene = Scene::new();
    let level = jostle::tiled::load_with(&mut scene, path("stamps.tmx"), |path| {
        let text = std::fs::read_to_string(path)?.replace('\n', "\r\n");
        Ok(std::io::Cursor::new(format!("\u{feff}{text}")))
    });
    let (plain_scene, plain_level) = open("stamps.tmx");
    assert_eq!(level, Ok(plain_level));
    assert_eq!(scene.state_hash(), plain_scene.state_hash());
}

#[test]
fn despawning_a_level_leaves_the_rest_of_the_scene() {
    let (mut scene, level) = open("stamps.tmx");
    let player = scene.spawn(jostle::Object::at([0.0, 0.0])).unwrap();
    scene.despawn(level.object("hook").unwrap().object);
    level.despawn(&mut scene);
    assert_eq!(scene.objects().collect::<Vec<_>>(), [player]);
}
