//! The calls about spin, given numbers and bodies that make no sense.

use std::ops::RangeInclusive;

use jostle::limits::MAX_SPEED;
use jostle::{
    Character, Collider, Object, Rigidbody, RigidbodyType, Scene, Shape, TileMap, TilePart, Vec2,
};

use crate::bad_values::{Call, FINITE, PLACE, POSITIVE, SIGNED, check_on};
use crate::common::*;
use crate::rig::*;
use crate::stage::Stage;

const SPEED: RangeInclusive<f32> = -MAX_SPEED..=MAX_SPEED;
const DENSITY: RangeInclusive<f32> = 1e-12..=1e12;
const INERTIA: RangeInclusive<f32> = 1e-12..=1e27;

#[test]
fn setters() {
    let setters: [(&str, RangeInclusive<f32>, Call); 15] = [
        ("angle", SIGNED, |at, x| at.scene.turn_to(at.subject, x)),
        ("angle", SIGNED, |at, x| at.shape().set_angle(x)),
        ("rolling", POSITIVE, |at, x| {
            at.shape().set_rolling_resistance(x)
        }),
        ("surface", SPEED, |at, x| {
            at.shape().set_surface_velocity([x, 0.0])
        }),
        ("angular velocity", FINITE, |at, x| {
            at.body().set_angular_velocity(x)
        }),
        ("angular drag", POSITIVE, |at, x| {
            at.body().set_angular_drag(x)
        }),
        ("density", DENSITY, |at, x| at.body().set_density(x)),
        ("inertia", INERTIA, |at, x| at.body().set_inertia(x)),
        ("center", PLACE, |at, x| {
            at.body().set_center_of_mass(Some(Vec2::new(x, 0.0)))
        }),
        ("gravity", SIGNED, |at, x| {
            at.body().set_gravity(Some(Vec2::new(x, 0.0)))
        }),
        ("torque", SIGNED, |at, x| at.body().add_torque(x)),
        ("force", SIGNED, |at, x| {
            at.body().add_force_at([x, 0.0], [0.0, 9.0])
        }),
        ("point", PLACE, |at, x| {
            at.body().add_force_at([0.0, 9.0], [x, 0.0])
        }),
        ("impulse", SIGNED, |at, x| {
            at.body().add_impulse_at([x, 0.0], [0.0, 9.0])
        }),
        ("point", PLACE, |at, x| {
            at.body().add_impulse_at([0.0, 9.0], [x, 0.0])
        }),
    ];
    let mut start = Stage::new();
    start.body().set_spinning(true);
    for (field, range, call) in setters {
        check_on(&start, field, range, true, |stage, value| {
            call(stage, value);
            stage.scene.take_errors()
        });
    }
}

#[test]
fn spawning() {
    fn plank() -> Collider {
        Collider::rect(9.0, 4.0)
    }
    type Make = fn(f32) -> (Collider, Rigidbody);
    let makers: [(&str, RangeInclusive<f32>, Make); 9] = [
        ("angle", SIGNED, |x| (plank().with_angle(x), spinning())),
        ("rolling", POSITIVE, |x| {
            (plank().with_rolling_resistance(x), spinning())
        }),
        ("surface", SPEED, |x| {
            (plank().with_surface_velocity([0.0, x]), spinning())
        }),
        ("angular velocity", FINITE, |x| {
            (plank(), spinning().with_angular_velocity(x))
        }),
        ("angular drag", POSITIVE, |x| {
            (plank(), spinning().with_angular_drag(x))
        }),
        ("density", DENSITY, |x| {
            (plank(), spinning().with_density(x))
        }),
        ("inertia", INERTIA, |x| {
            (plank(), spinning().with_inertia(x))
        }),
        ("center", PLACE, |x| {
            (plank(), spinning().with_center_of_mass([0.0, x]))
        }),
        ("gravity", SIGNED, |x| {
            (plank(), spinning().with_gravity([0.0, x]))
        }),
    ];
    for (field, range, make) in makers {
        check_on(&Stage::new(), field, range, true, |stage, value| {
            let (collider, body) = make(value);
            let object = Object::at([0.0, -9.0]).with_collider(collider);
            Vec::from_iter(stage.scene.spawn(object.with_rigidbody(body)).err())
        });
    }
    let belt = TilePart::new(Shape::circle(4.0), [0.0, 0.0]).with_surface_velocity([f32::NAN, 0.0]);
    let refusal = TileMap::new([8.0, 8.0], 1, 1).unwrap().create_tile([belt]);
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("surface velocity")
    );
}

#[test]
fn a_body_that_does_not_spin_says_why_it_cannot_be_turned() {
    for (body, why) in [
        (Rigidbody::dynamic(), "spinning()"),
        (Rigidbody::kinematic(), "spinning()"),
        (Rigidbody::new(RigidbodyType::Static).spinning(), "static"),
        (
            Rigidbody::character(Character::default()).spinning(),
            "character",
        ),
    ] {
        let mut scene: Scene = Scene::new();
        let turning = ball([0.0, 0.0], 4.0).with_rigidbody(body.clone().with_angular_velocity(1.0));
        assert!(scene.spawn(turning).unwrap_err().to_string().contains(why));
        let object = spawn_body(&mut scene, Collider::circle(4.0), body);
        let before = scene.state_hash();
        scene.rigidbody_mut(object).unwrap().add_torque(1.0);
        assert_refused(&mut scene, why);
        scene
            .rigidbody_mut(object)
            .unwrap()
            .set_angular_velocity(1.0);
        assert_refused(&mut scene, why);
        scene
            .rigidbody_mut(object)
            .unwrap()
            .set_angular_velocity(0.0);
        assert_eq!((scene.state_hash(), scene.take_errors()), (before, vec![]));
        assert!(!scene.rigidbody(object).unwrap().is_spinning());
    }
}

#[test]
fn a_body_that_stops_spinning_loses_its_angular_velocity() {
    let changes: [fn(&mut jostle::RigidbodyMut<'_>); 3] = [
        |body| body.set_spinning(false),
        |body| body.set_type(RigidbodyType::Static),
        |body| body.set_character(Some(Character::default())),
    ];
    for change in changes {
        let mut scene: Scene = Scene::new();
        let top = spawn_body(
            &mut scene,
            Collider::circle(4.0),
            spinning().with_angular_velocity(5.0),
        );
        let mut body = scene.rigidbody_mut(top).unwrap();
        change(&mut body);
        assert_eq!((body.is_spinning(), body.angular_velocity()), (false, 0.0));
    }
}

#[test]
fn a_tile_map_never_gets_onto_a_spinning_dynamic_body() {
    let map = Shape::tiles(TileMap::new([8.0, 8.0], 2, 2).unwrap());
    let (mut scene, tiles): (Scene, _) = (Scene::new(), Collider::new(map.clone()));
    let [top, raft, mill, walker] = [
        (Collider::circle(4.0), spinning()),
        (tiles.clone(), Rigidbody::dynamic()),
        (tiles.clone(), Rigidbody::kinematic().spinning()),
        (
            tiles.clone(),
            Rigidbody::character(Character::default()).spinning(),
        ),
    ]
    .map(|(collider, body)| spawn_body(&mut scene, collider, body));
    let level = Object::at([0.0, 0.0]).with_collider(tiles.clone());
    let (still, before) = (scene.spawn(level.clone()).unwrap(), scene.state_hash());

    let mut errors = Vec::from_iter(scene.spawn(level.with_rigidbody(spinning())).err());
    errors.extend(scene.add_rigidbody(still, spinning()).err());
    errors.extend(scene.add_collider(top, tiles).err());
    scene
        .collider_mut(collider_of(&scene, top))
        .unwrap()
        .set_shape(map);
    scene.rigidbody_mut(raft).unwrap().set_spinning(true);
    scene
        .rigidbody_mut(mill)
        .unwrap()
        .set_type(RigidbodyType::Dynamic);
    scene.rigidbody_mut(walker).unwrap().set_character(None);
    errors.extend(scene.take_errors());
    assert!(
        errors
            .iter()
            .all(|error| error.to_string().contains("is a tile map"))
    );
    assert_eq!((errors.len(), scene.state_hash()), (7, before));
}
