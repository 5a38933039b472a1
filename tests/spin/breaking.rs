//! Joints that pass their break force.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use jostle::{Joint, JointId};

use crate::rig::*;

/// Steps, and returns how often the joint's break was told to a handler and in the list.
fn breaks_told(stage: &mut Stage, joint: JointId, steps: u32) -> [u32; 2] {
    let calls = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&calls);
    stage.scene.on_joint_break(joint, move |scene, _, broken| {
        assert!(broken.joint == joint && scene.joint(joint).is_none());
        counter.fetch_add(1, Ordering::Relaxed);
    });
    let mut listed = 0;
    for _ in 0..steps {
        stage.step();
        listed += stage.scene.broken_joints().len() as u32;
    }
    [calls.load(Ordering::Relaxed), listed]
}

#[test]
fn a_rod_breaks_once_under_a_greater_weight_and_holds_a_lesser() {
    let weight = ball([0.0, 100.0], 8.0);
    for weight in [weight.clone().mass(10.0), weight.body(spinning(10.0))] {
        for (strength, breaks) in [(9_000.0, true), (11_000.0, false)] {
            each_way(G, |stage| {
                let (hook, [weight]) = (stage.hook([0.0, 0.0]), stage.spawn([weight.clone()]));
                let rod = stage.rod([0.0, 0.0], [0.0, 100.0]);
                let rod = stage.join(hook, weight, rod.with_break_force(strength));
                assert_eq!(breaks_told(stage, rod, 120), [u32::from(breaks); 2]);
                assert_eq!(stage.scene.joint(rod).is_none(), breaks);
                if breaks {
                    assert!(stage.position(weight).y > 1_900.0);
                } else {
                    assert_near(stage.position(weight), [0.0, 100.0], OPENING);
                }
            });
        }
    }
}

#[test]
fn a_break_tells_its_objects_and_its_force() {
    each_way(G, |stage| {
        let hook = stage.hook([0.0, 0.0]);
        let [weight] = stage.spawn([ball([0.0, 0.0], 8.0).body(spinning(10.0))]);
        stage.join(
            hook,
            weight,
            stage.hinge([0.0, 0.0]).with_break_force(100.0),
        );
        stage.step();
        let [broken] = stage.scene.broken_joints() else {
            panic!("{:?}", stage.scene.broken_joints())
        };
        assert_eq!(broken.objects, [hook, weight]);
        assert_near(stage.direction_out(broken.force), [0.0, -10.0 * G], 0.1 * G);
    });
}

#[test]
fn a_blow_breaks_a_sleeping_weld_that_bore_its_weight() {
    each_way(G, |stage| {
        let post = stage.hook([0.0, 0.0]);
        let [sign] = stage.spawn([square([0.0, 0.0], 16.0).spinning()]);
        let weld = stage.join(post, sign, Joint::weld().with_break_force(3.0 * G));
        stage.run_until_asleep(&[sign], 120);
        stage.spawn([ball([-40.0, 0.0], 4.0).moving([900.0, 0.0])]);
        assert_eq!(breaks_told(stage, weld, 30), [1, 1]);
        assert!(stage.position(sign).y > 50.0);
    });
}

#[test]
fn a_lower_break_force_breaks_a_sleeping_chain_at_that_joint_alone() {
    each_way(G, |stage| {
        let hook = stage.hook([0.0, 0.0]);
        let (links, joints) = stage.straight_chain(hook, [0.0, 1.0], 10);
        stage.run_until_asleep(&links, 120);
        // They bear six links and two.
        for joint in [joints[4], joints[8]] {
            stage
                .scene
                .joint_mut(joint)
                .unwrap()
                .set_break_force(4.0 * G);
        }
        assert_eq!(breaks_told(stage, joints[4], 30), [1, 1]);
        assert_near(stage.position(links[3]), [0.0, 35.0], 0.25);
        assert!(stage.position(links[4]).y > 140.0);
    });
}
