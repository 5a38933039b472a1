//! Adding, ordering and removing callbacks.

use std::sync::Arc;

use jostle::{Channel, Collider, Interaction, ObjectId, ProfileId, QueryFilter, Scene, Target};

use crate::common::*;

pub fn touching<G>() -> (Scene<G>, [ObjectId; 2]) {
    let mut scene = weightless();
    let objects = [0.0, 4.0].map(|x| scene.spawn(ball([x, 0.0], 8.0)).unwrap());
    (scene, objects)
}

#[test]
fn handlers_run_in_the_order_that_they_were_added_whatever_their_target() {
    let (mut scene, [older, newer]) = touching::<Vec<(ObjectId, usize)>>();
    let collider = collider_of(&scene, older);
    let targets: [Target; 5] = [
        newer.into(),
        collider.into(),
        ProfileId::DEFAULT.into(),
        older.into(),
        collider.into(),
    ];
    for (place, target) in targets.into_iter().enumerate() {
        scene.on_collision_enter(target, move |_, heard, hit| heard.push((hit.object, place)));
    }
    let mut heard = Vec::new();
    scene.step(&mut heard);
    assert_eq!(
        heard,
        [
            (older, 1),
            (older, 2),
            (older, 3),
            (older, 4),
            (newer, 0),
            (newer, 2)
        ]
    );
}

#[test]
fn a_colliders_handler_hears_only_that_collider() {
    let (mut scene, [object, _]) = touching();
    let feet = scene.add_collider(object, Collider::circle(2.0)).unwrap();
    record(&mut scene, feet);
    let mut log = Log::new();
    scene.step(&mut log);
    assert_eq!(
        (scene.events().len(), log.len(), log[0].1.collider),
        (2, 1, feet)
    );
}

#[test]
fn a_handler_that_is_removed_by_an_earlier_one_is_not_called() {
    let (mut scene, [object, _]) = touching::<(jostle::HandlerId, u32)>();
    scene.on_collision_stay(object, |scene, (doomed, _), _| {
        _ = scene.remove_handler(*doomed)
    });
    let doomed = scene.on_collision_stay(object, |_, (_, calls), _| *calls += 100);
    scene.on_collision_stay(object, |_, (_, calls), _| *calls += 1);
    let mut game = (doomed, 0);
    run(&mut scene, &mut game, 3);
    assert_eq!(game.1, 2);
    assert!(!scene.remove_handler(doomed));
}

#[test]
fn a_callback_sees_its_own_changes_at_once() {
    let (mut scene, [object, _]) = touching::<Vec<usize>>();
    scene.on_collision_enter(object, |scene, counts, hit| {
        let count = |scene: &Scene<_>| {
            scene
                .query_point([2.0, 0.0], QueryFilter::default())
                .count()
        };
        scene.despawn(hit.other_object);
        counts.push(count(scene));
        scene.spawn(ball([2.0, 0.0], 1.0)).unwrap();
        counts.push(count(scene));
    });
    let mut counts = Vec::new();
    scene.step(&mut counts);
    assert_eq!(counts, [1, 2]);
}

#[test]
fn the_exit_goes_to_the_profile_that_heard_the_enter() {
    let (mut scene, [object, _]) = touching();
    let [living, dead] = ["Living", "Dead"].map(|name| {
        scene
            .manager_mut()
            .create_profile(name, Channel::DEFAULT, Interaction::Overlap)
            .unwrap()
    });
    let (collider, mut log) = (collider_of(&scene, object), Log::new());
    record(&mut scene, living);
    scene.on_collision_exit(dead, |_, _, _| panic!("it heard no Enter"));
    for profile in [living, dead] {
        scene.collider_mut(collider).unwrap().set_profile(profile);
        scene.step(&mut log);
    }
    scene.despawn(object);
    scene.step(&mut log);
    assert_eq!(tally(&log), [1, 1, 1]);
}

#[test]
fn a_handler_lives_until_its_objects_last_exit() {
    let (mut scene, [object, _]) = touching::<u32>();
    let (token, mut exits) = (Arc::new(1), 0);
    let held = token.clone();
    scene.on_collision_exit(object, move |_, exits, _| *exits += *held);
    scene.step(&mut exits);
    scene.despawn(object);
    assert_eq!((exits, Arc::strong_count(&token)), (0, 2));
    scene.step(&mut exits);
    assert_eq!((exits, Arc::strong_count(&token)), (1, 1));
}

#[test]
fn dropping_a_scene_calls_nothing() {
    let (mut scene, [object, _]) = touching::<()>();
    scene.on_collision_exit(object, |_, _, _| panic!("called by a drop"));
    scene.step(&mut ());
    assert_eq!(scene.collision().pair_count(), 1);
    drop(scene);
}
