//! Every call that takes a key, given dead and foreign ones.

use jostle::{
    Camera, Channel, Collider, ColliderId, CollisionManager, Error, Interaction, Joint, ObjectId,
    Rigidbody, Scene, Tile,
};

use crate::common::*;
use crate::rollback::Hopper;
use crate::stage::Stage;

/// Makes every call that takes these keys. Gives whether any found something, and the refusals.
fn use_keys(scene: &mut Scene, object: ObjectId, collider: ColliderId) -> (bool, Vec<Error>) {
    let answers = [
        scene.contains(object) || scene.is_frozen(object) || scene.is_sleeping(object),
        scene.is_grounded(object) || scene.is_on_wall(object) || scene.is_on_ceiling(object),
        scene
            .position(object)
            .or(scene.draw_position(object))
            .is_some(),
        scene.angle(object).is_some()
            || scene.tag(object).is_some()
            || scene.offscreen(object).is_some(),
        scene.colliders_of(object).count() + scene.contacts(object).count() > 0,
        scene.collider(collider).is_some() || scene.collider_mut(collider).is_some(),
        scene.rigidbody(object).is_some() || scene.rigidbody_mut(object).is_some(),
        scene.tile_map(collider).is_some() || scene.component_mut::<Hopper>(object).is_some(),
        scene.draw_angle(object).is_some() || scene.parent(object).is_some(),
        scene.joints_of(object).count() + scene.children(object).count() > 0,
        scene.detach(object),
        scene.remove_rigidbody(object) | scene.remove_component::<Hopper>(object),
    ];
    scene.teleport(object, [1.0, 1.0]);
    scene.move_to(object, [2.0, 2.0]);
    scene.move_and_slide(object, [3.0, 3.0]);
    scene.set_angle(object, 1.0);
    scene.turn_to(object, 2.0);
    scene.set_tag(object, 1);
    scene.set_offscreen(object, jostle::Offscreen::Simulate);
    scene.drop_through(object);
    scene.set_camera(Camera::new([0.0, 0.0], [9.0, 9.0]).following(object));
    scene.ignore_pair(scene.objects().next().unwrap(), object, true);
    scene.set_tile(collider, 0, 0, Tile::Solid);
    scene.set_tile_tag(collider, 0, 0, 1);
    scene.on_collision_enter(object, |_, _, _| {});
    scene.on_collision_stay(collider, |_, _, _| {});
    scene.on_collision_exit(object, |_, _, _| {});
    scene.on_crush(collider, |_, _, _| {});
    let mut errors = scene.take_errors();
    errors.extend(scene.add_collider(object, Collider::circle(1.0)).err());
    errors.extend(scene.add_rigidbody(object, Rigidbody::dynamic()).err());
    errors.extend(scene.add_component(object, Hopper(0)).err());
    let oldest = scene.objects().next().unwrap();
    for [first, second] in [[oldest, object], [object, oldest]] {
        errors.extend(scene.add_joint(first, second, Joint::weld()).err());
        errors.extend(scene.attach(first, second).err());
    }
    let removed = scene.remove_collider(collider) | scene.despawn(object);
    (removed || answers.contains(&true), errors)
}

#[test]
fn dead_keys_name_nothing_even_when_their_place_is_reused() {
    let mut stage = Stage::new();
    stage.scene.despawn(stage.subject);
    for _ in 0..2 {
        for (object, collider) in [(stage.subject, stage.collider), Default::default()] {
            let mut tried = stage.clone();
            let (found, errors) = use_keys(&mut tried.scene, object, collider);
            assert!(
                !found
                    && errors
                        .iter()
                        .all(|error| matches!(error, Error::NotFound { .. }))
            );
            assert_eq!(
                (errors.len(), tried.outcome()),
                (23, stage.clone().outcome())
            );
        }
        stage.scene.step(&mut ());
        stage
            .scene
            .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(Rigidbody::dynamic()))
            .unwrap();
    }
}

#[test]
fn keys_from_another_scene_or_an_undone_future_never_panic() {
    let start = Stage::new();
    let (mut other, mut future) = (Scene::new(), start.scene.clone());
    let mut found = [0; 2];
    for scene in [&mut other, &mut future] {
        for index in 0..40 {
            let object = scene.spawn(ball([0.0, 0.0], 1.0)).unwrap();
            let mut tried = start.clone();
            found[usize::from(use_keys(&mut tried.scene, object, collider_of(scene, object)).0)] +=
                1;
            tried.bystanders.clear();
            tried.outcome();
            if index % 3 == 0 {
                scene.despawn(object);
            }
        }
    }
    assert!(found.iter().all(|&count| count > 0), "{found:?}");
}

#[test]
fn profiles_channels_and_rigidbodies_of_elsewhere_are_refused() {
    let mut elsewhere = CollisionManager::new();
    let channel = elsewhere.create_channel("Far").unwrap();
    let profile = elsewhere
        .create_profile("Far", channel, Interaction::Block)
        .unwrap();
    let mut stage = Stage::new();
    stage.shape().set_profile(profile);
    let scene = &mut stage.scene;
    scene.on_collision_enter(profile, |_, _, _| {});
    assert_eq!(scene.take_errors().len(), 2);
    assert!(
        scene
            .add_collider(stage.subject, Collider::circle(1.0).with_profile(profile))
            .is_err()
    );
    assert!(
        scene
            .add_rigidbody(stage.subject, Rigidbody::dynamic())
            .is_err()
    );
    let manager = scene.manager_mut();
    assert!(
        manager
            .set_interaction(profile, Channel::DEFAULT, Interaction::Ignore)
            .is_err()
    );
    assert!(
        manager
            .create_profile("Near", channel, Interaction::Block)
            .is_err()
    );
    assert!(manager.create_channel("").is_err() && manager.create_channel("Default").is_err());
    assert_eq!(*manager, CollisionManager::new());
    assert_eq!(stage.clone().outcome(), Stage::new().outcome());

    let floor = stage.scene.objects().next().unwrap();
    let earlier = stage
        .scene
        .add_rigidbody(floor, Rigidbody::kinematic())
        .unwrap();
    assert!(stage.scene.remove_rigidbody(earlier));
    stage
        .scene
        .add_rigidbody(floor, Rigidbody::kinematic())
        .unwrap();
    assert!(stage.scene.rigidbody(earlier).is_none() && !stage.scene.remove_rigidbody(earlier));
}

#[test]
fn a_removed_collider_stays_dead_whatever_takes_its_place() {
    let mut scene: Scene = Scene::new();
    let object = scene.spawn(ball([0.0, 0.0], 4.0)).unwrap();
    let (mut live, mut dead) = (vec![collider_of(&scene, object)], Vec::new());
    for round in 0..6_u8 {
        for _ in 0..round % 3 {
            let collider = Collider::circle(1.0).with_offset([round.into(), 0.0]);
            live.push(scene.add_collider(object, collider).unwrap());
        }
        if !live.is_empty() {
            dead.push(live.remove(0));
            assert!(scene.remove_collider(dead[dead.len() - 1]));
        }
        assert_eq!(scene.colliders_of(object).collect::<Vec<_>>(), live);
        assert!(
            live.iter()
                .all(|&collider| scene.collider(collider).is_some())
        );
        assert!(
            dead.iter()
                .all(|&collider| scene.collider(collider).is_none())
        );
    }
}

#[test]
fn a_rigidbody_has_a_key_of_its_own_and_answers_to_its_objects_too() {
    let mut scene = weightless::<()>();
    let [first, second] = [0.0, 50.0].map(|x| scene.spawn(ball([x, 0.0], 4.0)).unwrap());
    let old = scene.add_rigidbody(first, moving([1.0, 0.0])).unwrap();
    scene.rigidbody_mut(old).unwrap().set_mass(2.0);
    scene.rigidbody_mut(first).unwrap().set_drag(3.0);
    for body in [scene.rigidbody(old), scene.rigidbody(first)] {
        assert_eq!(
            body.map(|body| (body.mass(), body.drag())),
            Some((2.0, 3.0))
        );
    }
    let snapshot = scene.clone();

    // Another object's rigidbody takes its slot, and its own object gets another.
    assert!(scene.remove_rigidbody(old));
    let [other, new] =
        [second, first].map(|object| scene.add_rigidbody(object, moving([0.0, 0.0])).unwrap());
    assert!(scene.rigidbody(old).is_none() && !scene.remove_rigidbody(old));
    assert!(scene.remove_rigidbody(first) && scene.rigidbody(new).is_none());
    assert!(scene.despawn(second) && scene.rigidbody(other).is_none());
    assert!(scene.rigidbody(jostle::RigidbodyId::default()).is_none());
    scene.check_invariants().unwrap();

    scene.clone_from(&snapshot);
    assert_eq!(scene.rigidbody(old).map(|body| body.mass()), Some(2.0));
}

#[test]
fn every_collider_has_a_key_of_its_own_that_dies_with_it() {
    let mut scene = weightless::<()>();
    let object = scene
        .spawn(ball([0.0, 0.0], 4.0).with_collider(Collider::circle(2.0)))
        .unwrap();
    let keys: Vec<ColliderId> = scene.colliders_of(object).collect();
    assert!(scene.remove_collider(keys[0]));
    let added = scene.add_collider(object, Collider::circle(1.0)).unwrap();
    assert!(scene.collider(keys[0]).is_none() && !keys.contains(&added));
    assert_eq!(
        scene.colliders_of(object).collect::<Vec<_>>(),
        [keys[1], added]
    );

    assert!(scene.despawn(object));
    scene
        .spawn(ball([0.0, 0.0], 4.0).with_collider(Collider::circle(2.0)))
        .unwrap();
    assert!(
        [keys[0], keys[1], added]
            .iter()
            .all(|&key| scene.collider(key).is_none())
    );
    scene.check_invariants().unwrap();
}
