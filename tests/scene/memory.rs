//! What allocates, by a counting allocator.

use allocation_counter::measure;
use jostle::{Camera, ProfileId, QueryFilter, Rect, Scene};

use crate::common::scenes::{NAMES, Play};
use crate::common::*;
use crate::rollback::Hopper;

/// A scene with handlers and components, which count their calls.
fn with_callbacks(name: &str) -> Play<u64> {
    let mut play = Play::new(name);
    for &object in play.steered.iter().take(20) {
        play.scene.add_component(object, Hopper(0)).unwrap();
        play.scene
            .on_collision_enter(object, |_, calls, _| *calls += 1);
    }
    play.scene
        .on_collision_stay(ProfileId::DEFAULT, |_, calls, _| *calls += 1);
    play.scene
        .on_collision_exit(ProfileId::DEFAULT, |_, calls, _| *calls += 1);
    play
}

/// The steps that are measured have never been run, so a buffer that keeps growing shows.
#[test]
fn a_warm_step_allocates_only_when_it_is_the_busiest_yet() {
    for (name, has_camera) in NAMES
        .into_iter()
        .flat_map(|name| [(name, false), (name, true)])
    {
        let (mut play, mut calls) = (with_callbacks(name), 0);
        play.scene.physics_mut().set_sleeping(has_camera);
        let camera = Camera::new([0.0, 0.0], [300.0, 300.0]).following(play.steered[0]);
        play.scene.set_camera(has_camera.then_some(camera));
        (0..600).for_each(|_| play.step(&mut 0));
        let (mut allocating_steps, mut bytes_kept) = (0, 0);
        for _ in 0..1_800 {
            let memory = measure(|| play.step(&mut calls));
            allocating_steps += u32::from(memory.count_total > 0);
            bytes_kept += memory.bytes_current;
        }
        assert!(calls > 0, "{name}");
        // Where the view or the meetings keep changing, one step in a hundred may set a record.
        let keeps_changing =
            has_camera || ["triggers", "characters", "tumbler", "joints"].contains(&name);
        let most_steps = if keeps_changing { 18 } else { 0 };
        assert!(
            allocating_steps <= most_steps && bytes_kept <= 32_768,
            "{name}, camera {has_camera}: {allocating_steps} steps kept {bytes_kept} bytes"
        );
    }
}

#[test]
fn a_steady_scene_allocates_nothing_after_its_first_second() {
    let mut play = Play::new("swarm");
    (0..60).for_each(|_| play.step(&mut ()));
    let memory = measure(|| (0..1_000).for_each(|_| play.step(&mut ())));
    assert_eq!(memory.count_total, 0);
}

#[test]
fn saving_and_restoring_the_same_objects_allocates_nothing() {
    let allocations = NAMES.map(|name| {
        let mut play = with_callbacks(name);
        (0..60).for_each(|_| play.step(&mut 0));
        let snapshot = play.scene.clone();
        (0..10).for_each(|_| play.step(&mut 0));
        let (mut later, hash) = (play.scene.clone(), play.scene.state_hash());
        let restoring = measure(|| play.scene.clone_from(&snapshot));
        // A snapshot has room for what it has held, so one that was this busy before takes it again.
        (0..10).for_each(|_| play.step(&mut 0));
        later.clone_from(&snapshot);
        let saving = measure(|| later.clone_from(&play.scene));
        assert_eq!(later.state_hash(), hash);
        (name, restoring.count_total + saving.count_total)
    });
    assert_eq!(allocations, NAMES.map(|name| (name, 0)));
}

#[test]
fn small_queries_allocate_nothing() {
    let mut play = Play::new("pile");
    (0..60).for_each(|_| play.step(&mut ()));
    let (scene, all, mut found) = (&play.scene, QueryFilter::default(), [0; 4]);
    let memory = measure(|| {
        found = [
            scene
                .query_rect(Rect::new(0.0, 120.0, 20.0, 20.0), all)
                .count(),
            scene
                .cast_ray([0.0, -100.0], [0.0, 300.0], all)
                .iter()
                .count(),
            scene.nearest([0.0, -50.0], all).iter().count(),
            scene.contacts(play.steered[30]).count(),
        ];
    });
    assert_eq!((memory.count_total, found.contains(&0)), (0, false));
}

#[test]
fn an_empty_scene_reserves_next_to_nothing() {
    let empty = measure(|| run(&mut Scene::new(), &mut (), 10));
    assert!(empty.bytes_max <= 4_096, "{empty:?}");
    let small = measure(|| {
        let mut scene = Scene::new();
        for index in 0..10u8 {
            scene
                .spawn(ball([index.into(), 0.0], 4.0).with_rigidbody(moving([0.0, 0.0])))
                .unwrap();
        }
        run(&mut scene, &mut (), 10);
    });
    assert!(small.bytes_max <= 131_072, "{small:?}");
}

#[test]
fn a_paused_scene_does_not_grow_as_objects_come_and_go() {
    let mut play = with_callbacks("pile");
    play.scene
        .set_camera(Camera::new([0.0, 0.0], [300.0, 300.0]));
    (0..60).for_each(|_| play.step(&mut 0));
    let scene = &mut play.scene;
    let memory = measure(|| {
        for _ in 0..50_000 {
            let brush = scene
                .spawn(ball([0.0, -100.0], 4.0).with_rigidbody(moving([0.0, 0.0])))
                .unwrap();
            scene.add_component(brush, Hopper(0)).unwrap();
            assert_eq!(
                scene
                    .query_point([0.0, -100.0], QueryFilter::default())
                    .count(),
                1
            );
            scene.despawn(brush);
        }
    });
    assert!(memory.bytes_current < 65_536, "{memory:?}");
}
