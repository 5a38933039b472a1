//! `move_and_slide` with shapes that are pointed or thin, and so can get into a seam or a line.

use std::f32::consts::FRAC_PI_4;

use fastrand::Rng;
use jostle::{Collider, Object, Scene, Tile, TileMap, Vec2};

use crate::brute_force::{colliders, gap};
use crate::common::*;

/// Each has its tip on the object's position.
fn pointed_shapes() -> [Collider; 3] {
    let diamond = Collider::rect(8.0, 8.0).with_angle(FRAC_PI_4);
    [
        diamond.with_offset([0.0, -32.0_f32.sqrt()]),
        Collider::polygon([[0.0, 0.0], [-2.0, -12.0], [2.0, -12.0]]),
        Collider::polygon([[0.0, 0.0], [-9.0, -3.0], [-2.0, -9.0]]),
    ]
}

/// Each has its top on y = 0, and a seam every 16 px from x = 0 to 320.
fn floors() -> [Vec<Collider>; 3] {
    let row_of = |tile| {
        let mut map = TileMap::new([16.0, 16.0], 20, 1).unwrap();
        (0..20).for_each(|column| _ = map.set(column, 0, tile));
        vec![Collider::tiles(map)]
    };
    let block =
        |column: u8| Collider::rect(16.0, 16.0).with_offset([16.0 * f32::from(column) + 8.0, 8.0]);
    [
        row_of(Tile::Solid),
        row_of(Tile::OneWay),
        (0..20).map(block).collect(),
    ]
}

/// Makes each move from `start`, on every floor at several angles. Both are in the floor's frame.
fn assert_slides(start: [f32; 2], moves: &[([f32; 2], [f32; 2])]) {
    for angle in [0.0, FRAC_PI_4, 2.0, 4.0 * FRAC_PI_4] {
        for floor in floors() {
            for shape in pointed_shapes() {
                let case = format!("{shape:?} on {:?} at {angle}", floor[0]);
                let turned = |point: [f32; 2]| Vec2::from(point).rotate(angle);
                let at = |point| Object::at(turned(point)).with_angle(angle);
                let mut scene: Scene = Scene::new();
                let floor = (floor.iter().cloned()).fold(at([0.0, 0.0]), Object::with_collider);
                scene.spawn(floor).unwrap();
                let hero = scene.spawn(at(start).with_collider(shape)).unwrap();
                for &(wanted, expected) in moves {
                    let moved = scene.move_and_slide(hero, turned(wanted)).translation();
                    assert!(
                        moved.distance(turned(expected)) < 1e-3,
                        "{case} moved {moved}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_tip_that_falls_on_a_seam_lands_there() {
    let [fall, rest] = [[0.0, 20.0], [0.0, 0.0]];
    let moves = [([0.0, 30.0], fall), (fall, rest), (fall, rest)];
    assert_slides([160.0, -20.0], &moves);
}

#[test]
fn a_tip_that_is_pressed_down_crosses_seams() {
    for along in [4.0, -4.0] {
        assert_slides([160.0, 0.0], &[([along, 5.0], [along, 0.0]); 30]);
    }
}

#[test]
fn a_tip_that_is_just_short_of_a_seam_stays_on_the_floor() {
    for side in [1.0, -1.0] {
        let along = 4.0 * side;
        assert_slides(
            [160.0 - 0.04 * side, 0.0],
            &[([along, 5.0], [along, 0.0]); 30],
        );
    }
}

#[test]
fn a_tip_that_rests_a_little_in_the_floor_crosses_seams() {
    for along in [2.7, -2.7] {
        assert_slides([150.3, 0.04], &[([along, 1.0], [along, 0.0]); 30]);
    }
}

#[test]
fn a_segment_does_not_pass_through_those_that_it_lies_on() {
    let line = |from: f32, to: f32| Collider::segment([from, 0.0], [to, 0.0]);
    let floors = [
        vec![line(-99.0, 99.0)],
        vec![line(-99.0, 0.0), line(0.0, 99.0)],
    ];
    for floor in floors {
        for side in [1.0, -1.0] {
            let mut scene: Scene = Scene::new();
            let floor = (floor.iter().cloned()).fold(Object::at([0.0, 0.0]), Object::with_collider);
            scene.spawn(floor).unwrap();
            let paddle = Object::at([0.0, -8.0 * side]).with_collider(line(-10.0, 10.0));
            let paddle = scene.spawn(paddle).unwrap();
            for _ in 0..3 {
                scene.move_and_slide(paddle, [0.0, 16.0 * side]);
            }
            let end = scene.position(paddle).unwrap();
            let on_its_skin = Vec2::new(0.0, -0.03 * side);
            assert!(end.distance(on_its_skin) < 0.01, "it got to {end}");
        }
    }
}

#[test]
fn hiding_seams_lets_no_random_walk_into_the_tiles() {
    let (mut rng, mut hits) = (Rng::with_seed(2), 0);
    for walk in 0..100 {
        let mut map = TileMap::new([16.0, 16.0], 12, 12).unwrap();
        for (column, row) in (0..144).map(|cell| (cell % 12, cell / 12)) {
            let tile = match any_tile(&mut rng) {
                _ if (4..8).contains(&column) && (4..8).contains(&row) => Tile::Empty,
                Tile::OneWay => Tile::Solid,
                tile => tile,
            };
            map.set(column, row, tile);
        }
        let mut scene: Scene = Scene::new();
        let shape = match walk % 2 {
            0 => Collider::new(convex_shape(&mut rng)),
            _ => rng.choice(pointed_shapes()).unwrap(),
        };
        let hero = Object::at([0.0, 0.0]).with_collider(shape);
        let hero = scene.spawn(hero).unwrap();
        let tiles = Object::at([-96.0, -96.0]).with_collider(Collider::tiles(map));
        scene.spawn(tiles).unwrap();
        for _ in 0..100 {
            // Whole pixels bring corners exactly onto seams.
            let wanted = point(&mut rng, 30.0) - position(&scene, hero) * 0.1;
            let slide = scene.move_and_slide(hero, [wanted.x.round(), wanted.y.round()]);
            let world = colliders(&scene);
            let depth = -gap(&world[0].1, &world[1].1);
            assert!(depth <= TOLERANCE, "{depth} px deep in walk {walk}");
            hits += slide.hits().len();
        }
    }
    assert!(hits > 1_000, "{hits}");
}
