//! Hinges, with their limits, motors and springs.

use std::f32::consts::PI;

use jostle::{Joint, JointId, ObjectId};

use crate::rig::*;

/// A 100 by 4 bar of mass 1 that lies along x, with its centre this far from a hinge at the origin.
fn hinged_bar(stage: &mut Stage, reach: f32, hinge: Joint) -> (ObjectId, JointId) {
    let [bar] = stage.spawn([plank([reach, 0.0], 100.0, 4.0).spinning()]);
    let post = stage.hook([0.0, 0.0]);
    (bar, stage.join(post, bar, hinge))
}

/// About the bar's centre.
const INERTIA: f32 = (100.0 * 100.0 + 4.0 * 4.0) / 12.0;

#[test]
fn a_hinge_passes_half_a_turn_at_full_speed_and_stops_at_its_limit() {
    for reach in [0.0, 50.0] {
        each_way(0.0, |stage| {
            let hinge = stage.limited_hinge([0.0, 0.0], [0.0, 1.5 * PI]);
            let (bar, hinge) = hinged_bar(stage, reach, hinge);
            stage.set_spin(bar, 3.0);
            stage.set_velocity(bar, [0.0, 3.0 * reach]);
            for step in 1..=150 {
                stage.step();
                let degrees = stage.joint_angle(hinge).to_degrees();
                assert!(degrees <= 270.1, "{degrees}");
                if step <= 90 {
                    assert_close(stage.spin(bar), 3.0, 0.03, format_args!("at {degrees}°"));
                } else if step >= 97 {
                    assert_close(degrees, 270.0, 0.1, "degrees");
                }
                stage.assert_closed(&[hinge], OPENING);
            }
            assert_close(
                stage.angle(bar).to_degrees(),
                270.0,
                0.1,
                "the bar's degrees",
            );
        });
    }
}

fn assert_spring_settles(reach: f32) {
    for target in [45.0_f32, 90.0, 135.0, 170.0, 179.0] {
        each_way(0.0, |stage| {
            let radians = stage.hand() * target.to_radians();
            let spring = stage.hinge([0.0, 0.0]).with_spring(radians, 2.0, 1.0);
            let (_, hinge) = hinged_bar(stage, reach, spring);
            for step in 1..=120 {
                stage.step();
                let short = target - stage.joint_angle(hinge).to_degrees();
                assert!(short >= -0.01, "{short}° short of {target}° in step {step}");
                assert!(step < 60 || short <= 0.1, "{short}° short of {target}°");
                // A spring of 2 Hz still has 64% of the way to go after a tenth of a second.
                assert!(
                    step != 6 || (0.5..0.75).contains(&(short / target)),
                    "{short}"
                );
            }
        });
    }
}

#[test]
fn a_critically_damped_hinge_reaches_its_target_and_never_overshoots() {
    assert_spring_settles(0.0);
}

#[test]
fn a_hinge_spring_acts_alike_at_the_end_of_a_bar() {
    assert_spring_settles(50.0);
}

#[test]
fn an_undamped_hinge_spring_keeps_its_swing_for_two_periods() {
    each_way(0.0, |stage| {
        let spring = stage.hinge([0.0, 0.0]).with_spring(stage.hand(), 1.0, 0.0);
        let (_, hinge) = hinged_bar(stage, 0.0, spring);
        for side in [1.0, -1.0, 1.0, -1.0] {
            stage.run(30);
            let swing = side * (stage.joint_angle(hinge) - 1.0);
            assert!((0.9..=1.005).contains(&swing), "{swing}");
        }
    });
}

#[test]
fn a_motor_gathers_speed_by_its_most_torque_and_then_holds_it() {
    each_way(0.0, |stage| {
        let motor = stage
            .hinge([0.0, 0.0])
            .with_motor(stage.hand() * 8.0, 4.0 * INERTIA);
        let (bar, hinge) = hinged_bar(stage, 0.0, motor);
        stage.run(60);
        assert_close(stage.spin(bar), 4.0, 0.04, "spin");
        assert_close(stage.joint_torque(hinge) / INERTIA, 4.0, 0.04, "torque");
        stage.run(120);
        assert_close(stage.spin(bar), 8.0, 0.01, "top spin");
        assert_close(stage.joint_angle(hinge), 16.0, 0.1, "angle");
        let back = stage.hand() * -2.0;
        stage.scene.joint_mut(hinge).unwrap().set_motor(back, 1e9);
        stage.step();
        assert_close(stage.spin(bar), -2.0, 0.01, "reversed spin");
    });
}

#[test]
fn a_motor_holds_a_bar_level_only_if_it_has_the_torque() {
    for (share, holds) in [(1.05, true), (0.95, false)] {
        each_way(G, |stage| {
            let brake = stage.hinge([0.0, 0.0]).with_motor(0.0, share * 50.0 * G);
            let (bar, hinge) = hinged_bar(stage, 50.0, brake);
            stage.run(120);
            if holds {
                assert_close(stage.angle(bar), 0.0, 0.002, "angle");
                assert_close(stage.joint_torque(hinge), -50.0 * G, 0.5 * G, "torque");
                assert_near(stage.joint_force(hinge), [0.0, -G], 0.01 * G);
                assert!(stage.scene.is_sleeping(bar));
            } else {
                assert!(stage.angle(bar) > 0.3, "{}", stage.angle(bar));
            }
        });
    }
}

#[test]
fn a_limit_stops_the_strongest_motor_and_new_limits_free_it() {
    each_way(0.0, |stage| {
        let hinge = stage.limited_hinge([0.0, 0.0], [-0.5, 0.5]);
        let (bar, hinge) = hinged_bar(stage, 50.0, hinge.with_motor(stage.hand() * 20.0, 1e9));
        stage.run(60);
        assert_close(stage.angle(bar), 0.5, 0.002, "angle");
        assert_close(stage.spin(bar), 0.0, 0.01, "spin");
        stage.scene.joint_mut(hinge).unwrap().set_limits(-1.0, 1.0);
        stage.run(10);
        assert_close(stage.angle(bar), 1.0, 0.002, "later angle");
        stage.assert_closed(&[hinge], OPENING);
    });
}

#[test]
fn a_motor_between_free_bodies_turns_both_by_their_inertias() {
    each_way(0.0, |stage| {
        let discs = stage.spawn([1.0, 3.0].map(|mass| ball([0.0, 0.0], 10.0).body(spinning(mass))));
        let motor = stage.hinge([0.0, 0.0]).with_motor(stage.hand() * 4.0, 1e6);
        stage.join(discs[0], discs[1], motor);
        stage.run(30);
        assert_close(stage.spin(discs[0]), -3.0, 0.01, "the light one's spin");
        assert_close(stage.spin(discs[1]), 1.0, 0.01, "the heavy one's spin");
    });
}

#[test]
fn a_bullet_gives_a_door_its_angular_momentum_wherever_in_a_step_it_strikes() {
    for gap in (0..40_u8).map(|count| 20.0 + 0.5 * f32::from(count)) {
        each_way(0.0, |stage| {
            let hook = stage.hook([0.0, 0.0]);
            let door = plank([50.0, 0.0], 100.0, 4.0).rough(0.0).spinning();
            let bullet = ball([60.0, -4.0 - gap], 2.0).body(spinning(0.05));
            let [door, _] = stage.spawn([door, bullet.moving([0.0, 1_200.0])]);
            stage.join(hook, door, stage.hinge([0.0, 0.0]));
            stage.run(3);
            let expected = 0.05 * 1_200.0 * 60.0 / (10_000.0 / 3.0 + 0.05 * 60.0 * 60.0);
            assert_close(stage.spin(door), expected, 0.02 * expected, gap);
        });
    }
}

#[test]
fn a_hinge_reads_the_force_that_keeps_a_bar_circling() {
    each_way(0.0, |stage| {
        let (bar, hinge) = hinged_bar(stage, 50.0, stage.hinge([0.0, 0.0]));
        stage.set_spin(bar, 2.0);
        stage.set_velocity(bar, [0.0, 100.0]);
        stage.run(45);
        assert_near(stage.joint_force(hinge), stage.position(bar) * -4.0, 10.0);
    });
}
