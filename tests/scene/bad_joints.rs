//! The calls about joints, given numbers, keys and settings that make no sense.

use std::ops::RangeInclusive;

use jostle::limits::{MAX_ANGULAR_SPEED, MAX_SIZE, MAX_SPEED, MIN_SIZE};
use jostle::{Error, HandlerId, Joint, JointId, JointMut, ObjectId, Vec2};

use crate::bad_values::{PLACE, POSITIVE, SIGNED, check_on};
use crate::rig::*;
use crate::stage::Stage;

const HERE: Vec2 = Vec2::ZERO;
const THERE: Vec2 = Vec2::new(8.0, 0.0);
const HERTZ: RangeInclusive<f32> = 0.001..=1e4;

/// The ball beside the subject.
fn neighbour(stage: &Stage) -> ObjectId {
    stage.scene.objects().nth(8).unwrap()
}

fn join(stage: &mut Stage, joint: Joint) -> Result<JointId, Error> {
    stage
        .scene
        .add_joint(stage.subject, neighbour(stage), joint)
}

#[test]
fn points_axes_and_springs_of_a_new_joint() {
    type Make = fn(f32) -> Joint;
    let makers: [(&str, RangeInclusive<f32>, Make); 5] = [
        ("point", PLACE, |x| Joint::hinge([x, 0.0])),
        ("point", PLACE, |x| Joint::rope(HERE, [0.0, x])),
        ("axis", SIGNED, |x| Joint::slider(HERE, [x, 1.0])),
        ("hertz", HERTZ, |x| Joint::spring(HERE, THERE, x, 0.5)),
        ("damping", 0.0..=1e4, |x| {
            Joint::wheel(HERE, Vec2::Y, 4.0, x)
        }),
    ];
    for (field, range, make) in makers {
        check_on(&Stage::new(), field, range, true, |stage, value| {
            Vec::from_iter(join(stage, make(value)).err())
        });
    }
}

#[test]
fn settings_of_a_new_joint_and_of_one_in_a_scene() {
    let [hinge, slider, rod, rope, spring, wheel, weld] = every_kind(HERE, THERE);
    let check = |joint: Joint,
                 field,
                 range: RangeInclusive<f32>,
                 with: fn(Joint, f32) -> Joint,
                 set: fn(&mut JointMut<'_>, f32)| {
        let mut start = Stage::new();
        check_on(&start, field, range.clone(), true, |stage, value| {
            Vec::from_iter(join(stage, with(joint, value)).err())
        });
        let id = join(&mut start, joint).unwrap();
        check_on(&start, field, range, true, |stage, value| {
            set(&mut stage.scene.joint_mut(id).unwrap(), value);
            stage.scene.take_errors()
        });
    };
    for (joint, least) in [(rod, MIN_SIZE), (rope, 0.0), (spring, 0.0)] {
        check(
            joint,
            "length",
            least..=2.0 * MAX_SIZE,
            Joint::with_length,
            |it, x| it.set_length(x),
        );
    }
    for (joint, top) in [(hinge, MAX_ANGULAR_SPEED), (slider, MAX_SPEED)] {
        check(
            joint,
            "speed",
            -top..=top,
            |it, x| it.with_motor(x, 9.0),
            |it, x| it.set_motor(x, 9.0),
        );
    }
    check(
        wheel,
        "torque",
        POSITIVE,
        |it, x| it.with_motor(9.0, x),
        |it, x| it.set_motor(9.0, x),
    );
    check(
        hinge,
        "limit",
        -1e18..=1.0,
        |it, x| it.with_limits(x, 1.0),
        |it, x| it.set_limits(x, 1.0),
    );
    check(
        spring,
        "limit",
        2.0..=1e18,
        |it, x| it.with_limits(2.0, x),
        |it, x| it.set_limits(2.0, x),
    );
    check(
        slider,
        "target",
        -MAX_SIZE..=MAX_SIZE,
        |it, x| it.with_spring(x, 2.0, 1.0),
        |it, x| it.set_spring(x, 2.0, 1.0),
    );
    check(
        hinge,
        "hertz",
        HERTZ,
        |it, x| it.with_spring(0.0, x, 1.0),
        |it, x| it.set_spring(0.0, x, 1.0),
    );
    check(
        spring,
        "length",
        0.0..=2.0 * MAX_SIZE,
        |it, x| it.with_spring(x, 2.0, 1.0),
        |it, x| it.set_spring(x, 2.0, 1.0),
    );
    check(
        spring,
        "hertz",
        HERTZ,
        |it, x| it.with_spring(30.0, x, 1.0),
        |it, x| it.set_spring(30.0, x, 1.0),
    );
    check(
        spring,
        "max force",
        POSITIVE,
        Joint::with_max_force,
        |it, x| it.set_max_force(x),
    );
    check(
        weld,
        "break force",
        POSITIVE,
        Joint::with_break_force,
        |it, x| it.set_break_force(x),
    );
}

#[test]
fn each_kind_refuses_the_settings_that_it_does_not_take() {
    type Setting = (&'static str, fn(Joint) -> Joint, fn(&mut JointMut<'_>));
    let settings: [Setting; 5] = [
        (
            "hinge slider wheel spring",
            |it| it.with_limits(0.0, 9.0),
            |it| it.set_limits(0.0, 9.0),
        ),
        (
            "hinge slider wheel",
            |it| it.with_motor(1.0, 9.0),
            |it| it.set_motor(1.0, 9.0),
        ),
        (
            "hinge slider wheel spring",
            |it| it.with_spring(1.0, 2.0, 1.0),
            |it| it.set_spring(1.0, 2.0, 1.0),
        ),
        (
            "rod rope spring",
            |it| it.with_length(9.0),
            |it| it.set_length(9.0),
        ),
        (
            "spring",
            |it| it.with_max_force(9.0),
            |it| it.set_max_force(9.0),
        ),
    ];
    let names = ["hinge", "slider", "rod", "rope", "spring", "wheel", "weld"];
    for (name, joint) in names.into_iter().zip(every_kind(HERE, THERE)) {
        for (takers, with, set) in settings {
            let (mut built, mut changed) = (Stage::new(), Stage::new());
            let (outcome, id) = (
                join(&mut built, with(joint)),
                join(&mut changed, joint).unwrap(),
            );
            let before = changed.scene.state_hash();
            set(&mut changed.scene.joint_mut(id).unwrap());
            let after = changed.scene.state_hash();
            if takers.contains(name) {
                assert!(outcome.is_ok() && after != before && after == built.scene.state_hash());
            } else {
                assert_eq!((after, built.scene.joints().count()), (before, 0));
                assert!(
                    outcome
                        .unwrap_err()
                        .to_string()
                        .contains(&format!("set on a {name},"))
                );
                assert_refused(&mut changed.scene, &format!("set on a {name},"));
            }
        }
    }
}

#[test]
fn senseless_joints_say_why() {
    let mut stage = Stage::new();
    let (subject, other) = (stage.subject, neighbour(&stage));
    for (second, joint, why) in [
        (subject, Joint::weld(), "joined to itself"),
        (other, Joint::slider(HERE, Vec2::ZERO), "a direction"),
        (other, Joint::rod(HERE, HERE), "length is 0"),
        (
            other,
            Joint::hinge(HERE).with_limits(1.0, -1.0),
            "no more than the high limit",
        ),
    ] {
        let error = stage.scene.add_joint(subject, second, joint).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
    assert_eq!(stage.clone().outcome(), Stage::new().outcome());
    let wheel = join(&mut stage, Joint::wheel(HERE, Vec2::Y, 4.0, 0.7)).unwrap();
    stage.scene.joint_mut(wheel).unwrap().remove_spring();
    assert_refused(&mut stage.scene, "remove the joint");
}

#[test]
fn a_dead_key_names_nothing_even_when_its_place_is_reused() {
    let mut stage = Stage::new();
    let dead = join(&mut stage, Joint::weld()).unwrap();
    let handler = stage.scene.on_joint_break(dead, |_, _, _| {});
    assert!(stage.scene.remove_joint(dead));
    let live = join(&mut stage, Joint::weld()).unwrap();
    let (kept, scene) = (
        stage.scene.on_joint_break(live, |_, _, _| {}),
        &mut stage.scene,
    );
    for key in [dead, JointId::default()] {
        assert!(scene.joint(key).is_none() && scene.joint_mut(key).is_none());
        assert!(!scene.remove_joint(key));
        assert_eq!(
            scene.on_joint_break(key, |_, _, _| {}),
            HandlerId::default()
        );
        assert_refused(scene, "JointId");
    }
    assert_eq!(
        [handler, kept, kept].map(|it| scene.remove_handler(it)),
        [false, true, false]
    );
    assert!(scene.joints().eq([live]));
}
