//! Contacts between shapes other than upright boxes and circles.

use jostle::{Collider, Object, Rigidbody, Scene, Vec2};

use crate::stage::*;

fn bodies(at: [f32; 2]) -> [Thing; 4] {
    let diamond =
        [[0.0, -7.0], [7.0, 0.0], [0.0, 7.0], [-7.0, 0.0]].map(|[x, y]| [at[0] + x, at[1] + y]);
    [
        square(at, 14.0),
        ball(at, 7.0),
        capsule(at, 8.0, 14.0),
        polygon(&diamond),
    ]
}

#[test]
fn a_body_comes_to_rest_in_a_valley() {
    for body in bodies([30.0, -150.0]) {
        each_way(GRAVITY, |stage| {
            let sides = [-1.0, 1.0]
                .map(|side| polygon(&[[0.0, 0.0], [side * 100.0, -80.0], [side * 100.0, 0.0]]));
            let id =
                stage.spawn_all([body.clone().dynamic().rough(0.1)].into_iter().chain(sides))[0];
            stage.run(400);
            assert!(stage.scene.is_sleeping(id) && stage.log.crushes.is_empty());
        });
    }
}

#[test]
fn a_sliding_body_goes_up_a_ramp_and_comes_back() {
    for body in bodies([-57.0, -7.0]) {
        each_way(GRAVITY, |stage| {
            let ramp = polygon(&[[0.0, 0.0], [400.0, -100.0], [400.0, 0.0]]);
            let [id, ..] = stage.spawn([
                body.clone().moving([300.0, 0.0]),
                ramp,
                block([-900.0, 0.0], [0.0, 9.0]),
            ]);
            stage.run(120);
            let velocity = stage.velocity(id);
            assert!(
                (-300.0..-265.0).contains(&velocity.x) && velocity.y == 0.0,
                "{velocity}"
            );
        });
    }
}

#[test]
fn the_thinnest_and_fastest_bodies_stop_on_a_segment() {
    for collider in [
        Collider::circle(0.01),
        Collider::rect(0.01, 0.01),
        Collider::segment([-5.0, 0.0], [5.0, 0.0]),
        Collider::capsule(0.02, 1.0),
    ] {
        for speed in [1.0, 100_000.0] {
            let mut scene: Scene = Scene::new();
            scene
                .spawn(
                    Object::at([0.0, 100.0])
                        .with_collider(Collider::segment([-50.0, 0.0], [50.0, 0.0])),
                )
                .unwrap();
            let body = Rigidbody::dynamic().with_velocity([0.0, speed]);
            let body = scene
                .spawn(
                    Object::at([0.0, 0.0])
                        .with_collider(collider.clone())
                        .with_rigidbody(body),
                )
                .unwrap();
            (0..120).for_each(|_| scene.step(&mut ()));
            assert_near(scene.position(body).unwrap(), [0.0, 100.0], 0.51);
            assert!(scene.is_grounded(body), "{collider:?} at {speed}");
        }
    }
}

#[test]
fn a_body_of_several_colliders_hangs_on_a_peg() {
    let mut scene: Scene = Scene::new();
    scene
        .spawn(Object::at([0.0, 100.0]).with_collider(Collider::circle(2.0)))
        .unwrap();
    let [left, right] = [-10.0, 10.0].map(|x| Collider::rect(2.0, 30.0).with_offset([x, 15.0]));
    let hook = Object::at([0.0, 0.0])
        .with_collider(left)
        .with_collider(right)
        .with_collider(Collider::rect(22.0, 2.0));
    let hook = scene
        .spawn(hook.with_rigidbody(Rigidbody::dynamic().with_velocity([0.0, 5000.0])))
        .unwrap();
    (0..5).for_each(|_| scene.step(&mut ()));
    scene
        .rigidbody_mut(hook)
        .unwrap()
        .set_velocity([9000.0, 0.0]);
    (0..5).for_each(|_| scene.step(&mut ()));
    assert_near(scene.position(hook).unwrap(), Vec2::new(7.0, 97.0), 0.05);
}

#[test]
fn a_turning_bar_lifts_a_ball_without_throwing_it() {
    let mut scene: Scene = Scene::new();
    scene.physics_mut().set_gravity([0.0, 0.0]);
    let bar = scene
        .spawn(
            Object::at([0.0, 0.0])
                .with_collider(Collider::rect(100.0, 4.0).with_offset([50.0, 0.0])),
        )
        .unwrap();
    let ball = Object::at([40.0, 20.0]).with_collider(Collider::circle(6.0));
    let ball = scene
        .spawn(ball.with_rigidbody(Rigidbody::dynamic()))
        .unwrap();
    for step in 1..=90 {
        scene.set_angle(bar, (step as f32).to_radians());
        scene.step(&mut ());
    }
    assert!((scene.position(ball).unwrap().x + 8.0).abs() < 0.05);
    assert_eq!(scene.rigidbody(ball).unwrap().velocity(), Vec2::ZERO);
}
