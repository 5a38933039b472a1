//! A character that stops walking forgets the velocity of what it rode.

use jostle::{Character, Object, ObjectId, Rigidbody, RigidbodyType, Scene};

use crate::common::*;

/// A scene, and a character that a cart carries at 200 px/s.
fn riding() -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let cart = Rigidbody::kinematic().with_velocity([200.0, 0.0]);
    let [hero, _] = [
        block([-6.0, 6.0], [-16.0, 0.0]).with_rigidbody(Rigidbody::character(Character::default())),
        block([-24.0, 24.0], [0.0, 8.0]).with_rigidbody(cart),
    ]
    .map(|object| scene.spawn(object).unwrap());
    run(&mut scene, &mut (), 3);
    let carried = scene.rigidbody(hero).unwrap().carried_velocity();
    assert_near(carried, [200.0, 0.0]);
    (scene, hero)
}

#[track_caller]
fn assert_no_drift(scene: &mut Scene, hero: ObjectId) {
    let start = position(scene, hero).x;
    run(scene, &mut (), 30);
    assert_eq!(position(scene, hero).x, start);
}

#[test]
fn a_rider_that_turns_top_down_holds_still() {
    let (mut scene, hero) = riding();
    let mut body = scene.rigidbody_mut(hero).unwrap();
    body.set_character(Some(Character::top_down()));
    assert_no_drift(&mut scene, hero);
}

#[test]
fn a_rider_that_was_not_dynamic_for_a_while_falls_straight_down() {
    for body_type in [RigidbodyType::Static, RigidbodyType::Kinematic] {
        let (mut scene, hero) = riding();
        scene.rigidbody_mut(hero).unwrap().set_type(body_type);
        run(&mut scene, &mut (), 30);
        let mut body = scene.rigidbody_mut(hero).unwrap();
        body.set_type(RigidbodyType::Dynamic);
        assert_no_drift(&mut scene, hero);
    }
}

#[test]
fn a_rider_that_is_sent_somewhere_stops_there() {
    let (mut scene, hero) = riding();
    scene.move_to(hero, [-100.0, -100.0]);
    run(&mut scene, &mut (), 1);
    assert_no_drift(&mut scene, hero);
}

#[test]
fn a_rider_that_was_attached_keeps_only_its_parents_velocity() {
    let (mut scene, hero) = riding();
    let hook = scene.spawn(Object::at([0.0, -30.0])).unwrap();
    scene.attach(hero, hook).unwrap();
    run(&mut scene, &mut (), 30);
    scene.detach(hero);
    assert_no_drift(&mut scene, hero);
}
