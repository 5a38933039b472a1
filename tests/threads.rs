//! Every count of threads gives the same bits and the same events.

mod common;

use std::thread::{self, ThreadId};

use common::*;
use fastrand::Rng;
use jostle::{Collider, Error, Event, Object, Scene};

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
