//! What may differ between platforms, apart from the hashes. `.ci/platforms` runs it on each.
//!
//! In WebAssembly a test has no files, threads or clock, and cannot catch a panic.

mod common;

use std::time::Duration;

use common::scenes::Play;
use common::*;
use jostle::debug::Overlay;
use jostle::{Collider, Object, Scene, Tile, TileMap};

#[test]
fn timings_are_zero_only_where_there_is_no_clock() {
    let mut play = Play::<()>::new("pile");
    play.step(&mut ());
    let is_zero = play.scene.timings().total() == Duration::ZERO;
    assert_eq!(
        is_zero,
        cfg!(all(target_family = "wasm", target_os = "unknown"))
    );
}

#[test]
fn the_last_cell_of_the_largest_map_holds_a_ball_and_is_drawn() {
    let mut map = TileMap::new([16.0, 16.0], 8192, 8192).unwrap();
    assert!(map.set(8191, 8191, Tile::Solid) && map.set_tag(8191, 8191, u64::MAX));
    let mut scene: Scene = Scene::new();
    let corner = 32.0 - 16.0 * 8191.0;
    let level = Object::at([corner, corner]).with_collider(Collider::tiles(map));
    scene.spawn(level).unwrap();
    let ball = ball([40.0, 10.0], 4.0).with_rigidbody(moving([0.0, 0.0]));
    let ball = scene.spawn(ball).unwrap();
    run(&mut scene, &mut (), 60);
    assert_near(position(&scene, ball), [40.0, 28.0]);
    assert_eq!(
        scene.contacts(ball).next().unwrap().other_collider_tag,
        u64::MAX
    );

    let mut lines = Overlay::default().lines(&scene, [64.0, 64.0]);
    assert!(lines.any(|line| [line.from, line.to] == [[32.0, 32.0].into(), [48.0, 32.0].into()]));
}

#[cfg(all(feature = "tiled", feature = "ldtk"))]
#[test]
fn embedded_levels_load() {
    macro_rules! embed {
        ($($name:literal),*) => {
            [$(($name, &include_bytes!(concat!("level/maps/", $name))[..])),*]
        };
    }
    let files = embed![
        "cave.tmx",
        "parts/rocks.tsx",
        "parts/crate.tx",
        "cave.tmj",
        "parts/rocks.tsj",
        "parts/crate.tj",
        "world.ldtk"
    ];
    let open = |path: &std::path::Path| {
        let file = files
            .iter()
            .find(|(name, _)| path == std::path::Path::new(name));
        Ok(file.ok_or(std::io::ErrorKind::NotFound)?.1)
    };
    let [xml, json, _] = ["cave.tmx", "cave.tmj", "world.ldtk"].map(|name| {
        let (mut scene, loader): (Scene, _) = (Scene::new(), jostle::level::Loader::new());
        loader.load_with(&mut scene, name, open).unwrap();
        assert!(scene.collision().collider_count() > 0, "{name}");
        scene.state_hash()
    });
    assert_eq!(xml, json);
}
