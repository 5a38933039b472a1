//! Helpers that several test programs share. Each uses only some of them.
#![allow(dead_code)]

pub mod scenes;

use fastrand::Rng;
use jostle::{
    Collider, ColliderId, Hit, Object, ObjectId, Phase, Rigidbody, Scene, Shape, Target, Tile,
    TileMap, Vec2,
};

/// In pixels.
pub const TOLERANCE: f32 = 0.05;

/// A game's state that keeps every event that it is told.
pub type Log = Vec<(Phase, Hit)>;

#[track_caller]
pub fn assert_near(found: impl Into<Vec2>, expected: impl Into<Vec2>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        (found - expected).length() <= TOLERANCE,
        "found {found}, expected {expected}"
    );
}

pub fn with_gravity<G>(gravity: f32) -> Scene<G> {
    let mut scene = Scene::new();
    scene.physics_mut().set_gravity([0.0, gravity]);
    scene
}

pub fn weightless<G>() -> Scene<G> {
    with_gravity(0.0)
}

/// An object that is one box, from its left and right and its top and bottom.
pub fn block(x: [f32; 2], y: [f32; 2]) -> Object {
    block_with(x, y, |collider| collider)
}

pub fn block_with(
    [left, right]: [f32; 2],
    [top, bottom]: [f32; 2],
    finish: impl FnOnce(Collider) -> Collider,
) -> Object {
    Object::at([(left + right) / 2.0, (top + bottom) / 2.0])
        .with_collider(finish(Collider::rect(right - left, bottom - top)))
}

pub fn ball(at: impl Into<Vec2>, radius: f32) -> Object {
    Object::at(at).with_collider(Collider::circle(radius))
}

pub fn moving(velocity: impl Into<Vec2>) -> Rigidbody {
    Rigidbody::dynamic().with_velocity(velocity)
}

/// Half of the time, with a rigidbody.
pub fn maybe_with(rng: &mut Rng, object: Object, body: Rigidbody) -> Object {
    if rng.bool() {
        object.with_rigidbody(body)
    } else {
        object
    }
}

/// Steps a scene, and checks that its parts still agree.
pub fn run<G>(scene: &mut Scene<G>, game: &mut G, steps: usize) {
    (0..steps).for_each(|_| scene.step(game));
    scene.check_invariants().unwrap();
}

pub fn position<G>(scene: &Scene<G>, object: ObjectId) -> Vec2 {
    scene.position(object).unwrap()
}

pub fn velocity<G>(scene: &Scene<G>, object: ObjectId) -> Vec2 {
    scene.rigidbody(object).unwrap().velocity()
}

pub fn collider_of<G>(scene: &Scene<G>, object: ObjectId) -> ColliderId {
    scene.colliders_of(object).next().unwrap()
}

pub fn record(scene: &mut Scene<Log>, target: impl Into<Target> + Copy) {
    scene.on_collision_enter(target, |_, log, hit| log.push((Phase::Enter, hit)));
    scene.on_collision_stay(target, |_, log, hit| log.push((Phase::Stay, hit)));
    scene.on_collision_exit(target, |_, log, hit| log.push((Phase::Exit, hit)));
}

/// How many Enters, Stays and Exits.
pub fn tally(log: &Log) -> [usize; 3] {
    [Phase::Enter, Phase::Stay, Phase::Exit]
        .map(|phase| log.iter().filter(|(heard, _)| *heard == phase).count())
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    // Built on whole numbers, so that a pinned result does not rest on how the crate makes floats.
    low + (high - low) * ((rng.u64(..) >> 40) as f32 / (1 << 24) as f32)
}

/// A point within `reach` of the origin on each axis.
pub fn point(rng: &mut Rng, reach: f32) -> Vec2 {
    Vec2::new(between(rng, -reach, reach), between(rng, -reach, reach))
}

/// Any shape but a tile map, up to about 40 px across.
pub fn convex_shape(rng: &mut Rng) -> Shape {
    let (width, height) = (between(rng, 4.0, 40.0), between(rng, 4.0, 40.0));
    match rng.u8(..5) {
        0 => Shape::rect(width, height),
        1 => Shape::circle(width / 2.0),
        2 => Shape::capsule(width, height),
        3 => Shape::segment([-width / 2.0, 3.0], [2.0, height / 2.0]),
        _ => Shape::polygon([
            [-width / 2.0, 0.0],
            [0.0, -height / 2.0],
            [9.0, 1.0],
            [1.0, 8.0],
        ]),
    }
}

pub fn any_tile(rng: &mut Rng) -> Tile {
    let (left, right) = (0.25, 1.0);
    match rng.u8(..10) {
        0 | 1 => Tile::Solid,
        2 => Tile::OneWay,
        3 => Tile::Slope { left, right },
        _ => Tile::Empty,
    }
}

/// One time in eight, a small tile map.
pub fn any_shape(rng: &mut Rng) -> Shape {
    if rng.u8(..8) > 0 {
        return convex_shape(rng);
    }
    let mut map = TileMap::new([12.0, 8.0], 9, 7).unwrap();
    for cell in 0..63 {
        map.set(cell % 9, cell / 9, any_tile(rng));
    }
    Shape::tiles(map)
}
