//! Tile maps that share their cells with their clones.

mod common;

use std::collections::BTreeMap;

use allocation_counter::measure;
use common::*;
use fastrand::Rng;
use jostle::{Collider, ColliderId, Object, QueryFilter, Scene, Shape, Tile, TileMap, TilePart};

/// Columns and rows that end inside, on and just past the edges of what is shared as one piece.
const SIZES: [[u32; 2]; 7] = [
    [1, 1],
    [7, 5],
    [32, 32],
    [1025, 1],
    [1, 3000],
    [512, 512],
    [2500, 211],
];

fn scene_of(map: TileMap) -> (Scene, ColliderId) {
    let mut scene = Scene::new();
    let level = Object::at([0.0, 0.0]).with_collider(Collider::tiles(map));
    let level = scene.spawn(level).unwrap();
    let tiles = collider_of(&scene, level);
    (scene, tiles)
}

fn hash_of(map: &TileMap) -> u64 {
    scene_of(map.clone()).0.state_hash()
}

#[test]
fn each_clone_keeps_its_own_cells_and_hashes_by_them_alone() {
    let mut rng = Rng::with_seed(1);
    for [columns, rows] in SIZES {
        let blank = TileMap::new([8.0, 8.0], columns, rows).unwrap();
        let mut versions = vec![(blank.clone(), BTreeMap::new())];
        let mut cells = vec![[0, 0], [columns - 1, rows - 1]];
        cells.extend((0..60).map(|_| [rng.u32(..columns), rng.u32(..rows)]));
        for edit in 0..1_000 {
            let chosen = rng.usize(..versions.len());
            if edit % 200 == 100 {
                versions.push(versions[chosen].clone());
            }
            let (map, model) = &mut versions[chosen];
            let [column, row] = *rng.choice(&cells).unwrap();
            let (tile, tag) = (any_tile(&mut rng), rng.u64(..3));
            assert!(map.set(column, row, tile) && map.set_tag(column, row, tag));
            model.insert([column, row], (tile, tag));
        }
        for (map, model) in versions {
            let mut afresh = blank.clone();
            for (column, row) in (0..columns * rows).map(|cell| (cell % columns, cell / columns)) {
                let (tile, tag) = model.get(&[column, row]).copied().unwrap_or_default();
                assert_eq!(
                    (map.get(column, row), map.tag(column, row)),
                    (Some(tile), Some(tag))
                );
                afresh.set(column, row, tile);
                afresh.set_tag(column, row, tag);
            }
            assert_eq!(hash_of(&map), hash_of(&afresh), "{columns} by {rows}");
        }
    }
}

#[test]
fn every_pattern_of_tiles_and_tags_has_its_own_hash() {
    let mut map = TileMap::new([8.0, 8.0], 3, 2).unwrap();
    let round = map.create_tile([TilePart::new(Shape::circle(3.0), [4.0, 4.0])]);
    let (empty, solid) = (Tile::Empty, Tile::Solid);
    let kinds = [
        (empty, 0),
        (empty, 1),
        (solid, 0),
        (solid, 2),
        (round.unwrap(), 0),
    ];
    let (mut scene, tiles) = scene_of(map);
    let patterns = kinds.len().pow(6);
    let hash = |pattern: usize| {
        for cell in 0..6 {
            let (tile, tag) = kinds[pattern / kinds.len().pow(cell) % kinds.len()];
            scene.set_tile(tiles, cell % 3, cell / 3, tile);
            scene.set_tile_tag(tiles, cell % 3, cell / 3, tag);
        }
        scene.state_hash()
    };
    let hashes: std::collections::BTreeSet<_> = (0..patterns).map(hash).collect();
    assert_eq!(hashes.len(), patterns);
}

#[test]
fn a_long_cast_finds_a_lone_tile_in_any_column() {
    const COLUMNS: u32 = 2500;
    // Row 104 holds the 262,144th cell.
    let (mut scene, tiles) = scene_of(TileMap::new([8.0, 8.0], COLUMNS, 106).unwrap());
    let row = jostle::Rect::new(0.0, 835.0, 8.0 * COLUMNS as f32, 2.0);
    for column in 0..COLUMNS {
        assert_eq!(scene.query_rect(row, QueryFilter::default()).count(), 0);
        scene.set_tile(tiles, column, 104, Tile::Solid);
        assert_eq!(scene.query_rect(row, QueryFilter::default()).count(), 1);
        let hit = scene.cast_ray([-8.0, 836.0], [30_000.0, 0.0], QueryFilter::default());
        assert_near(hit.unwrap().point, [8.0 * column as f32, 836.0]);
        scene.set_tile(tiles, column, 104, Tile::Empty);
    }
}

#[test]
fn an_edit_after_a_snapshot_copies_little_of_the_largest_map() {
    let mut map = TileMap::new([8.0, 8.0], 8192, 8192).unwrap();
    for number in 0..8192 {
        let part = TilePart::new(Shape::circle(3.0), [4.0, 4.0]);
        let tile = map.create_tile([part]).unwrap();
        map.set(number, number, tile);
    }
    map.set(0, 0, Tile::Solid);
    let (mut scene, tiles) = scene_of(map);
    scene.step(&mut ());
    let mut snapshot = scene.clone();
    for row in (0..8192).step_by(500) {
        let memory = measure(|| {
            snapshot.clone_from(&scene);
            scene.set_tile(tiles, 8191 - row, row, Tile::Solid);
            scene.set_tile_tag(tiles, 8191 - row, row, 7);
        });
        assert!((1..65_536).contains(&memory.bytes_total), "{memory:?}");
    }
}

#[test]
fn cells_that_were_never_set_take_no_room() {
    let memory = measure(|| {
        let mut map = TileMap::new([8.0, 8.0], 8192, 8192).unwrap();
        assert!(map.set(4000, 4000, Tile::Solid) && map.set_tag(4000, 4000, 7));
    });
    assert!(memory.bytes_max < 100_000, "{memory:?}");
}
