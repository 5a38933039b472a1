//! Chains do not stretch.

use jostle::{JointId, ObjectId, Vec2};

use crate::rig::*;

/// Twenty links from the origin, and a disc that is hinged by its centre to the end of the last.
fn wrecking_ball(stage: &mut Stage, direction: [f32; 2], mass: f32) -> (ObjectId, Vec<JointId>) {
    let (hook, end) = (stage.hook([0.0, 0.0]), direction.map(|part| 200.0 * part));
    let (links, mut joints) = stage.straight_chain(hook, direction, 20);
    let [disc] = stage.spawn([ball(end, 10.0).body(spinning(mass))]);
    joints.push(stage.join(links[19], disc, stage.hinge(end)));
    (disc, joints)
}

#[test]
fn a_chain_holds_a_thousand_times_a_link_and_reads_the_weight() {
    each_way(G, |stage| {
        let (disc, joints) = wrecking_ball(stage, [0.0, 1.0], 1_000.0);
        for step in 1..=300 {
            stage.step();
            assert_near(stage.position(disc), [0.0, 200.0], 0.25);
            stage.assert_closed(&joints, OPENING);
            if step >= 10 {
                assert_near(stage.joint_force(joints[0]), [0.0, -999_600.0], 9_996.0);
            }
        }
        assert!(stage.scene.is_sleeping(disc));
    });
}

#[test]
fn a_heavy_ball_swings_from_level_on_a_chain_that_keeps_its_length() {
    each_way(G, |stage| {
        let (disc, joints) = wrecking_ball(stage, [1.0, 0.0], 1_000.0);
        let mut at_bottom = None;
        for _ in 0..600 {
            stage.step();
            let position = stage.position(disc);
            assert!(position.length() < 201.0 && position.y > -2.0, "{position}");
            stage.assert_closed(&joints, OPENING);
            if position.x <= 0.0 {
                at_bottom.get_or_insert(stage.velocity(disc).length());
            }
        }
        assert_close(at_bottom.unwrap(), 626.0, 0.03 * 626.0, "speed");
    });
}

#[test]
fn a_whipping_chain_keeps_its_length_at_any_mass_and_step_rate() {
    for (mass, rate) in [(0.01, 60), (1.0, 60), (30.0, 60), (300.0, 30), (300.0, 240)] {
        each_way(G, |stage| {
            stage.scene.set_step_rate(rate as f32);
            let (_, joints) = wrecking_ball(stage, [0.8, -0.6], mass);
            for _ in 0..4 * rate {
                stage.step();
                stage.assert_closed(&joints, OPENING);
            }
        });
    }
}

#[test]
fn a_chain_that_falls_in_a_heap_holds_together_and_sleeps() {
    each_way(G, |stage| {
        let [_, head] = stage.spawn([floor(), ball([0.0, -20.0], 3.0).spinning()]);
        stage.collider(head).set_rolling_resistance(0.1);
        let (links, joints) = stage.straight_chain(head, [0.1, -0.995], 30);
        for _ in 0..900 {
            stage.step();
            stage.assert_closed(&joints, 0.5);
        }
        assert!(stage.all_sleep(&links));
    });
}

#[test]
fn despawning_a_link_takes_one_joint_and_stirs_no_other_rope() {
    each_way(G, |stage| {
        let [left, mut middle, right] = [-50.0, 0.0, 50.0].map(|x| {
            let hook = stage.hook([x, 0.0]);
            stage.straight_chain(hook, [0.0, 1.0], 10).0
        });
        stage.run(20);
        let others = [left, right].concat();
        let before: Vec<Vec2> = others.iter().map(|&link| stage.position(link)).collect();
        while let Some(lowest) = middle.pop() {
            if middle.len() == 5 {
                let [blade] = stage.spawn([ball([0.0, 57.0], 1.0).trigger()]);
                stage.scene.on_collision_enter(blade, |scene, _, hit| {
                    scene.despawn(hit.other_object);
                    scene.despawn(hit.object);
                });
            } else {
                stage.scene.despawn(lowest);
            }
            for _ in 0..20 {
                stage.step();
                assert!(!stage.scene.contains(lowest));
                assert_eq!(stage.scene.joints().count(), 20 + middle.len());
                for (&link, &place) in others.iter().zip(&before) {
                    assert_near(stage.position(link), place, 0.01 + stage.rounding());
                }
            }
            stage.scene.check_invariants().unwrap();
        }
        assert!(stage.all_sleep(&others));
    });
}
