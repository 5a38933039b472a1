//! Torques, impulses at a point, a collider's own angle, and a body's own gravity.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use jostle::limits::MAX_ANGULAR_SPEED;
use jostle::{Collider, Object, ObjectId, QueryFilter, Rigidbody, Scene, Vec2};

use crate::brute_force::{assert_finds, colliders, dot};
use crate::common::*;
use crate::rig::*;

/// Mass 2 and inertia 100, with its centre of mass at (0, 30) in the world.
fn wheel() -> (Scene, ObjectId) {
    let mut scene = weightless();
    let rim = Collider::circle(10.0).with_offset([30.0, 0.0]);
    let wheel = spawn_body(&mut scene, rim, spinning().with_mass(2.0));
    scene.set_angle(wheel, FRAC_PI_2);
    (scene, wheel)
}

fn spin_of(scene: &Scene, object: ObjectId) -> f32 {
    scene.rigidbody(object).unwrap().angular_velocity()
}

#[test]
fn an_impulse_at_a_point_turns_by_its_lever_about_the_centre_of_mass() {
    for (spins, expected) in [(true, 5.0), (false, 0.0)] {
        let (mut scene, wheel) = wheel();
        let mut body = scene.rigidbody_mut(wheel).unwrap();
        body.set_spinning(spins);
        body.add_impulse_at([0.0, 50.0], [10.0, 99.0]);
        assert_eq!(velocity(&scene, wheel), Vec2::new(0.0, 25.0));
        assert_eq!(
            (spin_of(&scene, wheel), scene.take_errors()),
            (expected, vec![])
        );
    }
}

#[test]
fn a_torque_in_every_frame_gives_the_same_spin_at_any_frame_rate() {
    for frames in [20, 45, 60, 144] {
        let (mut scene, wheel) = wheel();
        for _ in 0..frames {
            scene.rigidbody_mut(wheel).unwrap().add_torque(300.0);
            scene.update(1.0 / frames as f32, &mut ());
        }
        run(&mut scene, &mut (), 3);
        assert!((spin_of(&scene, wheel) - 3.0).abs() < 1e-3, "{frames}");
    }
}

#[test]
fn a_force_at_a_point_pushes_and_turns_for_one_step_and_wakes_a_sleeper() {
    let (mut scene, wheel) = wheel();
    run(&mut scene, &mut (), 60);
    assert!(scene.is_sleeping(wheel));
    scene
        .rigidbody_mut(wheel)
        .unwrap()
        .add_force_at([600.0, 0.0], [0.0, 20.0]);
    run(&mut scene, &mut (), 2);
    assert_near(velocity(&scene, wheel), [5.0, 0.0]);
    assert_close(spin_of(&scene, wheel), 1.0);
}

#[test]
fn spin_is_held_to_its_limit_by_every_route() {
    let (mut scene, wheel) = wheel();
    let mut body = scene.rigidbody_mut(wheel).unwrap();
    body.set_angular_velocity(-1e30);
    assert_eq!(body.angular_velocity(), -MAX_ANGULAR_SPEED);
    body.add_impulse_at([0.0, 1e18], [1e6, 0.0]);
    assert_eq!(body.angular_velocity(), MAX_ANGULAR_SPEED);
    let fast = spawn_body(
        &mut scene,
        Collider::circle(1.0),
        spinning().with_angular_velocity(1e9),
    );
    scene.rigidbody_mut(fast).unwrap().add_torque(1e18);
    assert_eq!(spin_of(&scene, fast), MAX_ANGULAR_SPEED);
    run(&mut scene, &mut (), 1);
    assert_eq!(spin_of(&scene, fast), MAX_ANGULAR_SPEED);
}

#[test]
fn a_colliders_angle_is_as_good_as_an_objects_to_queries() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let (shape, offset) = (any_shape(&mut rng), point(&mut rng, 20.0));
        let [outer, inner] = [(); 2].map(|()| between(&mut rng, -4.0, 4.0));
        let [mut own, mut whole]: [Scene; 2] = Default::default();
        let collider = Collider::new(shape);
        let turned = collider.clone().with_offset(offset).with_angle(inner);
        let objects = [
            own.spawn(
                Object::at([0.0, 0.0])
                    .with_angle(outer)
                    .with_collider(turned),
            ),
            whole.spawn(
                Object::at(offset.rotate(outer))
                    .with_angle(outer + inner)
                    .with_collider(collider),
            ),
        ]
        .map(Result::unwrap);
        let [a, b] = [(&own, objects[0]), (&whole, objects[1])]
            .map(|(scene, object)| scene.collider(collider_of(scene, object)).unwrap());
        assert_eq!(a.angle(), inner);
        assert_close(a.pose().angle, b.pose().angle);
        assert_near(a.bounds().center(), b.bounds().center());
        assert_near(a.bounds().size(), b.bounds().size());
        for _ in 0..20 {
            let (at, all) = (point(&mut rng, 80.0), QueryFilter::default());
            let found: Vec<_> = own.query_circle(at, 15.0, all).collect();
            assert_finds(&found, &dot(at, 15.0), &colliders(&whole));
            let [near, expected] = [&own, &whole].map(|it| it.nearest(at, all).unwrap().distance);
            assert!((near - expected).abs() < 0.01);
        }
    }
}

#[test]
fn a_colliders_angle_turns_its_shape_and_its_one_way_side_in_a_step() {
    let mut map = jostle::TileMap::new([40.0, 4.0], 1, 1).unwrap();
    map.set(0, 0, jostle::Tile::OneWay);
    let ledge = Collider::rect(40.0, 4.0).one_way([0.0, -1.0]);
    for wall in [
        ledge.with_offset([-2.0, 0.0]),
        Collider::tiles(map).with_offset([0.0, -20.0]),
    ] {
        for (from, end) in [(50.0, 4.0), (-50.0, 50.0)] {
            let mut scene = weightless();
            spawn_body(
                &mut scene,
                wall.clone().with_angle(FRAC_PI_2),
                Rigidbody::kinematic(),
            );
            // Upright it is 8 px wide, and on its side 30 px.
            let bar = Collider::rect(30.0, 8.0).with_angle(FRAC_PI_2);
            let bar = spawn_body(&mut scene, bar, moving([-2.0 * from, 0.0]));
            scene.teleport(bar, [from, 0.0]);
            run(&mut scene, &mut (), 60);
            assert_near(position(&scene, bar), [end, 0.0]);
        }
    }
}

#[test]
fn a_description_has_all_that_was_set_and_nothing_that_was_worked_out() {
    let collider = Collider::rect(9.0, 4.0)
        .with_angle(0.3)
        .with_offset([5.0, 1.0]);
    let collider = collider
        .with_rolling_resistance(0.1)
        .with_surface_velocity([3.0, 0.0]);
    let body = spinning()
        .with_density(0.5)
        .with_angular_velocity(2.0)
        .with_gravity([1.0, 2.0]);
    let object = Object::at([1.0, 2.0])
        .with_angle(7.0)
        .with_collider(collider)
        .with_rigidbody(body);
    let mut scene: Scene = Scene::new();
    let id = scene.spawn(object.clone()).unwrap();
    assert_eq!(scene.describe(id), Some(object));
}

#[test]
fn a_set_angle_is_drawn_at_once_and_calls_off_a_turn() {
    let (mut scene, wheel) = wheel();
    scene.turn_to(wheel, 3.0);
    scene.set_angle(wheel, -1.0);
    assert_eq!(scene.draw_angle(wheel), Some(-1.0));
    scene.update(0.025, &mut ());
    assert_eq!(
        [scene.angle(wheel), scene.draw_angle(wheel)],
        [Some(-1.0); 2]
    );
}

#[test]
fn ground_wall_and_ceiling_go_by_a_bodys_own_gravity() {
    let mut scene = weightless();
    scene.spawn(block([4.0, 20.0], [-50.0, 50.0])).unwrap();
    let climber = spawn_body(&mut scene, Collider::circle(4.0), moving([60.0, 0.0]));
    run(&mut scene, &mut (), 1);
    for (gravity, expected) in [
        (Some(Vec2::X), [true, false, false]),
        (None, [false, true, false]),
        (Some(-Vec2::X), [false, false, true]),
    ] {
        scene.rigidbody_mut(climber).unwrap().set_gravity(gravity);
        let found = [Scene::is_grounded, Scene::is_on_wall, Scene::is_on_ceiling];
        assert_eq!(found.map(|is| is(&scene, climber)), expected);
    }
}
