//! How the friction and the restitution of two colliders combine.

use std::f32::consts::PI;

use jostle::Combine::{self, Average, Max, Min, Multiply};
use jostle::limits::MAX_RESTITUTION;
use jostle::{
    Character, Collider, Object, ObjectId, Rigidbody, Scene, Shape, TileMap, TilePart, Vec2,
};

use crate::common::*;
use crate::rig::*;

/// Each side's choice, and what it makes of 0.2 and 0.6.
const CHOICES: [([Option<Combine>; 2], f32); 7] = [
    ([Some(Average), None], 0.4),
    ([None, Some(Min)], 0.2),
    ([Some(Multiply), None], 0.12),
    ([None, Some(Max)], 0.6),
    ([Some(Min), Some(Average)], 0.2),
    ([Some(Min), Some(Multiply)], 0.12),
    ([Some(Max), Some(Multiply)], 0.6),
];

/// The share of its speed that a ball comes back with.
fn bounce(values: [f32; 2], rules: [Option<Combine>; 2]) -> f32 {
    let mut scene = weightless();
    let objects = [
        scene.spawn(block([20.0, 40.0], [-50.0, 50.0])).unwrap(),
        spawn_body(&mut scene, Collider::circle(4.0), moving([300.0, 0.0])),
    ];
    for side in 0..2 {
        let mut collider = scene
            .collider_mut(collider_of(&scene, objects[side]))
            .unwrap();
        collider.set_restitution(values[side]);
        collider.set_restitution_combine(rules[side]);
    }
    run(&mut scene, &mut (), 10);
    velocity(&scene, objects[1]).x / -300.0
}

/// The friction that a sliding box slows by.
fn grip(values: [Option<f32>; 2], rules: [Option<Combine>; 2]) -> f32 {
    let mut scene = with_gravity(1_000.0);
    let crate_ = Object::at([0.0, -4.0]).with_collider(Collider::rect(8.0, 8.0));
    let objects = [
        block([-50.0, 900.0], [0.0, 20.0]),
        crate_.with_rigidbody(moving([800.0, 0.0])),
    ]
    .map(|object| scene.spawn(object).unwrap());
    for side in 0..2 {
        let mut collider = scene
            .collider_mut(collider_of(&scene, objects[side]))
            .unwrap();
        collider.set_friction(values[side]);
        collider.set_friction_combine(rules[side]);
    }
    run(&mut scene, &mut (), 60);
    (800.0 - velocity(&scene, objects[1]).x) / 1_000.0
}

#[test]
fn restitutions_combine_by_the_later_rule_or_else_to_the_higher() {
    for (rules, expected) in CHOICES.into_iter().chain([([None; 2], 0.6)]) {
        assert_close(bounce([0.2, 0.6], rules), expected);
    }
    assert_close(bounce([0.0, 0.6], [Some(Min), None]), 0.0);
}

#[test]
fn a_bumper_adds_speed_up_to_the_limit() {
    assert_close(bounce([1.5, 0.0], [None; 2]), 1.5);
    assert_close(bounce([3.0, 3.0], [Some(Multiply), None]), MAX_RESTITUTION);
}

#[test]
fn frictions_combine_by_the_later_rule_or_else_to_the_lower() {
    for (rules, expected) in CHOICES.into_iter().chain([([None; 2], 0.2)]) {
        assert_close(grip([Some(0.2), Some(0.6)], rules), expected);
        assert_close(grip([None, Some(0.6)], rules), 0.6);
    }
}

/// A turned map, whose one long tile is a belt.
fn belt(speed: f32) -> (Scene, ObjectId) {
    let mut map = TileMap::new([400.0, 16.0], 1, 1).unwrap();
    let part = TilePart::new(Shape::rect(400.0, 16.0), [200.0, 8.0]);
    let tile = map
        .create_tile([part.with_surface_velocity([speed, 0.0])])
        .unwrap();
    map.set(0, 0, tile);
    let (mut scene, belt) = (
        Scene::new(),
        Collider::tiles(map).with_offset([200.0, 20.0]),
    );
    scene
        .spawn(Object::at([0.0, 0.0]).with_collider(belt.with_angle(PI)))
        .unwrap();
    let load = spawn_body(
        &mut scene,
        Collider::rect(8.0, 8.0).with_friction(1.0),
        moving([0.0, 0.0]),
    );
    (scene, load)
}

#[test]
fn a_colliders_surface_velocity_turns_with_its_own_angle_and_its_objects() {
    let walker = Rigidbody::character(Character::default());
    for (own, objects) in [(-0.3, 0.0), (0.0, -0.3), (0.5, -0.8)] {
        for body in [Rigidbody::dynamic(), walker.clone()] {
            let (mut scene, uphill): (Scene, _) = (Scene::new(), Vec2::from_angle(-0.3));
            let belt = Collider::rect(400.0, 16.0).with_surface_velocity([60.0, 0.0]);
            let belt = Object::at([0.0, 14.0]).with_collider(belt.with_angle(own));
            scene.spawn(belt.with_angle(objects)).unwrap();
            let load = spawn_body(&mut scene, Collider::circle(4.0).with_friction(1.0), body);
            run(&mut scene, &mut (), 60);
            let load = scene.rigidbody(load).unwrap();
            assert_near(load.velocity() + load.carried_velocity(), uphill * 60.0);
        }
    }
}

#[test]
fn a_surface_velocity_does_nothing_across_a_face_or_on_a_trigger() {
    let belt = Collider::rect(400.0, 16.0).with_friction(1.0);
    let lifting = belt.clone().with_surface_velocity([0.0, -60.0]);
    let area = belt.with_surface_velocity([60.0, 0.0]).trigger();
    let walker = Rigidbody::character(Character::default());
    for body in [Rigidbody::dynamic(), walker] {
        let mut scene: Scene = Scene::new();
        for (y, belt) in [(12.0, &lifting), (10.0, &area)] {
            scene
                .spawn(Object::at([0.0, y]).with_collider(belt.clone()))
                .unwrap();
        }
        let load = spawn_body(&mut scene, Collider::rect(8.0, 8.0), body);
        run(&mut scene, &mut (), 30);
        assert_eq!(scene.contacts(load).count(), 2);
        assert_near(scene.position(load).unwrap(), [0.0, 0.0]);
    }
}

#[test]
fn a_tiles_surface_velocity_turns_with_its_map_and_is_in_the_hash() {
    let (mut scene, load) = belt(60.0);
    assert_ne!(scene.state_hash(), belt(0.0).0.state_hash());
    run(&mut scene, &mut (), 30);
    assert_near(velocity(&scene, load), [-60.0, 0.0]);
}
