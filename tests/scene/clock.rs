//! Fixed steps under frames of any length, forces, and where things are drawn.

use jostle::{Object, ObjectId, Rigidbody, Scene};

use crate::common::*;

const FRAME_RATES: [u16; 3] = [30, 60, 144];

fn lone(gravity: f32, body: Rigidbody) -> (Scene, ObjectId) {
    let mut scene = with_gravity(gravity);
    let object = scene
        .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(body))
        .unwrap();
    (scene, object)
}

fn play_a_second(scene: &mut Scene, rate: u16, mut each_frame: impl FnMut(&mut Scene)) {
    let before = scene.step_count();
    for _ in 0..rate {
        each_frame(scene);
        scene.update(1.0 / f32::from(rate), &mut ());
    }
    assert_eq!(scene.step_count() - before, 60, "at {rate} frames a second");
}

#[test]
fn drag_halves_the_speed_in_a_second_at_any_frame_rate() {
    for rate in FRAME_RATES {
        let (mut scene, body) = lone(0.0, moving([100.0, 0.0]).with_drag(2f32.ln()));
        play_a_second(&mut scene, rate, |_| {});
        assert_near(velocity(&scene, body), [50.0, 0.0]);
    }
}

#[test]
fn a_jump_is_the_same_at_any_frame_rate() {
    let [slow, usual, fast] = FRAME_RATES.map(|rate| {
        let (mut scene, body) = lone(1800.0, moving([0.0, -600.0]));
        let mut apex = 0f32;
        play_a_second(&mut scene, rate, |scene| {
            apex = apex.min(position(scene, body).y)
        });
        (apex, scene.state_hash())
    });
    assert!((slow.0 - usual.0).abs() <= TOLERANCE && usual == fast && slow.1 == usual.1);
    assert!((-101.0..-94.0).contains(&usual.0), "{usual:?}");
}

#[test]
fn a_force_added_each_frame_does_the_same_at_any_frame_rate() {
    let [slow, usual, fast] = FRAME_RATES.map(|rate| {
        let (mut scene, body) = lone(0.0, Rigidbody::dynamic().with_mass(2.0));
        play_a_second(&mut scene, rate, |scene| {
            scene.rigidbody_mut(body).unwrap().add_force([200.0, 0.0])
        });
        assert_near(velocity(&scene, body), [100.0, 0.0]);
        position(&scene, body)
    });
    assert_near(slow, usual);
    assert_near(fast, usual);
}

#[test]
fn a_force_waits_for_a_step_and_acts_for_its_frame() {
    let (mut scene, body) = lone(0.0, Rigidbody::dynamic());
    scene.rigidbody_mut(body).unwrap().add_force([1_000.0, 0.0]);
    assert_eq!(scene.update(0.004, &mut ()), 0);
    assert_eq!(scene.update(0.1, &mut ()), 6);
    assert_near(velocity(&scene, body), [4.0, 0.0]);
    scene.rigidbody_mut(body).unwrap().add_force([600.0, 0.0]);
    run(&mut scene, &mut (), 3);
    assert_near(velocity(&scene, body), [14.0, 0.0]);
}

#[test]
fn a_force_does_not_outlive_its_body() {
    let (mut scene, body) = lone(0.0, Rigidbody::dynamic());
    scene.rigidbody_mut(body).unwrap().add_force([1_000.0, 0.0]);
    scene.despawn(body);
    let heir = scene
        .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(Rigidbody::dynamic()))
        .unwrap();
    scene.update(0.05, &mut ());
    assert_eq!(velocity(&scene, heir), [0.0, 0.0].into());
}

#[test]
fn an_impulse_acts_at_once_and_only_on_a_dynamic_body() {
    for (body, expected) in [(Rigidbody::dynamic(), 5.0), (Rigidbody::kinematic(), 0.0)] {
        let (mut scene, body) = lone(0.0, body.with_mass(4.0));
        scene.rigidbody_mut(body).unwrap().add_impulse([20.0, 0.0]);
        assert_eq!(velocity(&scene, body).x, expected);
    }
}

#[test]
fn drawing_runs_smoothly_one_step_behind() {
    let (mut scene, body) = lone(0.0, moving([600.0, 0.0]));
    scene.update(1.0 / 60.0, &mut ());
    for frame in 1..=144u8 {
        scene.update(1.0 / 144.0, &mut ());
        assert_near(
            scene.draw_position(body).unwrap(),
            [600.0 * f32::from(frame) / 144.0, 0.0],
        );
    }
}

#[test]
fn a_teleport_or_a_spawn_is_never_smeared() {
    let (mut scene, body) = lone(0.0, moving([600.0, 0.0]));
    scene.update(1.0 / 60.0, &mut ());
    scene.teleport(body, [1_000.0, 0.0]);
    let new = scene
        .spawn(Object::at([50.0, 50.0]).with_rigidbody(moving([600.0, 0.0])))
        .unwrap();
    scene.update(0.5 / 60.0, &mut ());
    assert_eq!(scene.draw_position(body), Some([1_000.0, 0.0].into()));
    assert_eq!(scene.draw_position(new), Some([50.0, 50.0].into()));
}

#[test]
fn move_to_is_drawn_on_its_way_and_then_stops() {
    let mut scene: Scene = weightless();
    let paddle = scene.spawn(ball([0.0, 0.0], 4.0)).unwrap();
    scene.move_to(paddle, [100.0, 0.0]);
    scene.update(1.25 / 60.0, &mut ());
    assert_near(scene.draw_position(paddle).unwrap(), [25.0, 0.0]);
    scene.update(1.0 / 60.0, &mut ());
    assert_near(scene.draw_position(paddle).unwrap(), [100.0, 0.0]);
}

#[test]
fn a_long_stall_runs_only_the_steps_that_catching_up_allows() {
    let mut scene: Scene = Scene::new();
    assert_eq!(
        [10.0, f32::MAX, 0.0].map(|frame| scene.update(frame, &mut ())),
        [8, 8, 0]
    );
    scene.set_max_catch_up(100);
    scene.set_step_rate(120.0);
    assert_eq!(
        [0.5, 10.0].map(|frame| scene.update(frame, &mut ())),
        [60, 100]
    );
}

#[test]
fn a_slow_body_still_moves_far_from_the_origin() {
    let (mut scene, body) = lone(0.0, moving([0.25, 0.0]));
    scene.teleport(body, [1_000_000.0, 0.0]);
    run(&mut scene, &mut (), 240);
    assert_eq!(position(&scene, body).x, 1_000_001.0);
}
