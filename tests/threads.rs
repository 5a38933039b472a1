//! Every count of threads gives the same bits and the same events.

mod common;

use std::thread::{self, ThreadId};

use common::*;
use fastrand::Rng;
use jostle::{Collider, Error, Event, Joint, Object, Rigidbody, Scene};

/// Enough for eight threads to have a share each.
const COUNT: usize = 36_000;

/// Solid circles, a few that spin, and bullets that have a tree of their own.
fn crowd<G>(reach: f32) -> Scene<G> {
    let (mut scene, mut rng) = (Scene::new(), Rng::with_seed(5));
    scene.physics_mut().set_gravity([0.0, 0.0]);
    for index in 0..COUNT {
        let body = moving(point(&mut rng, 200.0));
        let (collider, body) = match index % 12 {
            0 => (Collider::rect(9.0, 5.0).with_layers(1, 3), body.spinning()),
            1..4 => (Collider::circle(2.0).trigger().with_layers(2, 1), body),
            _ => (Collider::circle(4.0).with_layers(1, 3), body),
        };
        let object = Object::at(point(&mut rng, reach)).with_collider(collider);
        scene.spawn(object.with_rigidbody(body)).unwrap();
    }
    scene
}

fn outcome(mut scene: Scene, threads: usize, steps: usize) -> (u64, Vec<Event>, Vec<Error>) {
    scene.set_threads(threads);
    assert_eq!(scene.threads(), threads);
    let mut events = Vec::new();
    for _ in 0..steps {
        scene.step(&mut ());
        events.extend_from_slice(scene.events());
    }
    (scene.state_hash(), events, scene.take_errors())
}

#[test]
fn any_count_gives_the_same_hash_and_events() {
    let scene = crowd(2_500.0);
    let alone = outcome(scene.clone(), 1, 12);
    assert!(alone.1.len() > 10_000 && alone.2.is_empty());
    for threads in [2, 3, 8] {
        assert!(
            outcome(scene.clone(), threads, 12) == alone,
            "{threads} threads"
        );
    }
}

/// Bins of spinning bodies and hinged pairs. Their walls are low, so that islands meet in mid-step,
/// and fast balls and a paddle break into some.
fn bins(seed: u64) -> Scene {
    let (mut scene, mut rng) = (Scene::new(), Rng::with_seed(seed));
    let fixed = |at: [f32; 2], collider| Object::at(at).with_collider(collider);
    scene
        .spawn(fixed([1_000.0, 10.0], Collider::rect(4_000.0, 20.0)))
        .unwrap();
    for bin in 0..24_u8 {
        let left = 90.0 * f32::from(bin);
        scene
            .spawn(fixed([left, -20.0], Collider::rect(4.0, 40.0)))
            .unwrap();
        let mut last = None;
        for place in 0..24_u8 {
            let (row, column) = (f32::from(place / 4), f32::from(place % 4));
            let at = [left + 20.0 + 16.0 * column, -10.0 - 16.0 * row];
            let collider = match rng.u8(..3) {
                0 => Collider::circle(6.0).with_restitution(0.6),
                1 => Collider::capsule(12.0, 6.0),
                _ => Collider::rect(10.0, 10.0),
            };
            let speed = if rng.u8(..40) == 0 { 3_000.0 } else { 60.0 };
            let body = moving(point(&mut rng, speed)).spinning();
            let object = scene
                .spawn(fixed(at, collider).with_rigidbody(body))
                .unwrap();
            if let Some(other) = last.replace(object).filter(|_| place % 8 == 1) {
                let hinge = Joint::hinge([at[0] - 8.0, at[1]]);
                scene.add_joint(other, object, hinge).unwrap();
            }
        }
    }
    let paddle = fixed([405.0, -60.0], Collider::rect(100.0, 6.0));
    let turning = Rigidbody::kinematic().spinning().with_angular_velocity(4.0);
    scene.spawn(paddle.with_rigidbody(turning)).unwrap();
    scene
}

#[test]
fn so_do_islands_that_spin() {
    for seed in 0..3 {
        let alone = outcome(bins(seed), 1, 90);
        assert!(alone.1.len() > 2_000 && alone.2.is_empty());
        for threads in [2, 3, 8] {
            let shared = outcome(bins(seed), threads, 90);
            assert!(shared == alone, "seed {seed}, {threads} threads");
        }
    }
}

#[test]
fn so_does_an_overcrowded_step() {
    let mut scene = crowd(2_500.0);
    for _ in 0..1_500 {
        let spark = Object::at([0.0, 0.0]).with_collider(Collider::circle(3.0).trigger());
        scene
            .spawn(spark.with_rigidbody(moving([1.0, 0.0])))
            .unwrap();
    }
    let alone = outcome(scene.clone(), 1, 2);
    assert!(matches!(alone.2[..], [Error::Overcrowded { .. }]));
    assert!(outcome(scene, 3, 2) == alone);
}

#[test]
fn callbacks_stay_on_the_callers_thread() {
    let (mut scene, mut heard) = (crowd::<Vec<ThreadId>>(2_500.0), Vec::new());
    scene.set_threads(4);
    for object in scene.objects().step_by(50).collect::<Vec<_>>() {
        scene.on_collision_enter(object, |_, heard, _| heard.push(thread::current().id()));
    }
    scene.step(&mut heard);
    heard.dedup();
    assert_eq!(heard, [thread::current().id()]);
}

#[test]
fn a_clone_keeps_the_count_and_a_restored_scene_its_own() {
    let (mut scene, snapshot): (Scene, Scene) = (Scene::new(), Scene::new());
    scene.set_threads(2);
    scene.clone_from(&snapshot);
    scene.shrink_to_fit();
    assert_eq!(
        [&scene, &scene.clone(), &snapshot].map(Scene::threads),
        [2, 2, 1]
    );
}

#[test]
fn a_bad_count_is_refused_and_changes_nothing() {
    let mut scene: Scene = Scene::new();
    scene.set_threads(2);
    for count in [0, 257, usize::MAX] {
        scene.set_threads(count);
        let message = scene.take_errors()[0].to_string();
        assert!(
            message.starts_with(&format!("threads is {count}")),
            "{message}"
        );
        assert_eq!(scene.threads(), 2);
    }
}
