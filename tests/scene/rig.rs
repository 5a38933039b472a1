//! What the tests of joints, attachments and spin build their scenes from.

use jostle::{Collider, Joint, JointId, Object, ObjectId, Rigidbody, Scene, Vec2};

use crate::common::*;

/// In the order of `JointKind`.
pub fn every_kind(here: Vec2, there: Vec2) -> [Joint; 7] {
    [
        Joint::hinge(here),
        Joint::slider(here, Vec2::Y),
        Joint::rod(here, there),
        Joint::rope(here, there),
        Joint::spring(here, there, 4.0, 0.7),
        Joint::wheel(there, Vec2::Y, 4.0, 0.7),
        Joint::weld(),
    ]
}

pub fn spinning() -> Rigidbody {
    Rigidbody::dynamic().spinning()
}

pub fn spawn_body<G>(scene: &mut Scene<G>, collider: Collider, body: Rigidbody) -> ObjectId {
    let object = Object::at([0.0, 0.0]).with_collider(collider);
    scene.spawn(object.with_rigidbody(body)).unwrap()
}

/// A dynamic ball of radius 4.
pub fn bead<G>(scene: &mut Scene<G>, at: impl Into<Vec2>) -> ObjectId {
    let bead = ball(at, 4.0).with_rigidbody(Rigidbody::dynamic());
    scene.spawn(bead).unwrap()
}

/// Joins the centres of two objects.
pub fn rod<G>(scene: &mut Scene<G>, first: ObjectId, second: ObjectId) -> JointId {
    let joint = Joint::rod(position(scene, first), position(scene, second));
    scene.add_joint(first, second, joint).unwrap()
}

/// Beads 100 px apart on rods, from `hook` down.
pub fn string<G>(scene: &mut Scene<G>, hook: ObjectId, x: f32, count: u16) -> Vec<ObjectId> {
    let (mut last, mut above) = (hook, Vec2::new(x, 0.0));
    let mut hang = || {
        let at = above + Vec2::new(0.0, 100.0);
        let next = bead(scene, at);
        scene.add_joint(last, next, Joint::rod(above, at)).unwrap();
        (last, above) = (next, at);
        next
    };
    (0..count).map(|_| hang()).collect()
}

/// Two triggers that overlap give a contact unless something keeps them from meeting.
pub fn sensor<G>(scene: &mut Scene<G>, at: [f32; 2]) -> ObjectId {
    let sensor = Object::at(at).with_collider(Collider::circle(20.0).trigger());
    scene
        .spawn(sensor.with_rigidbody(Rigidbody::dynamic()))
        .unwrap()
}

/// Whether two objects are in contact after a step.
pub fn meet(scene: &mut Scene, a: ObjectId, b: ObjectId) -> bool {
    run(scene, &mut (), 1);
    scene.contacts(a).any(|hit| hit.other_object == b)
}

#[track_caller]
pub fn assert_close(found: f32, expected: f32) {
    assert!(
        (found - expected).abs() <= 1e-5 * expected.abs().max(1.0),
        "found {found}, expected {expected}"
    );
}

/// There must be one error, and it must say this.
#[track_caller]
pub fn assert_refused<G>(scene: &mut Scene<G>, words: &str) {
    let errors = scene.take_errors();
    assert!(
        errors.len() == 1 && errors[0].to_string().contains(words),
        "{errors:?} for {words:?}"
    );
}
