//! Welds and sliders, and joints that cannot all be kept.

use std::f32::consts::TAU;

use jostle::{Joint, ObjectId, Vec2};

use crate::rig::*;

#[test]
fn welded_upright_bodies_share_an_impulse() {
    for first in [square([0.0, 0.0], 16.0).dynamic(), hero([0.0, 0.0])] {
        each_way(0.0, |stage| {
            let [first, second] =
                stage.spawn([first.clone(), square([40.0, 30.0], 16.0).mass(3.0)]);
            stage.join(first, second, Joint::weld());
            let impulse = stage.direction_in([400.0, 0.0]);
            stage.body(first).add_impulse(impulse);
            for _ in 0..60 {
                stage.step();
                stage.assert_velocity(first, [100.0, 0.0]);
                stage.assert_velocity(second, [100.0, 0.0]);
            }
            assert_near(stage.position(first), [100.0, 0.0], OPENING);
            assert_near(stage.position(second), [140.0, 30.0], OPENING);
        });
    }
}

#[test]
fn welded_spinning_bodies_turn_as_one() {
    each_way(0.0, |stage| {
        let [left, right] = stage.spawn([-20.0, 20.0].map(|x| ball([x, 0.0], 10.0).spinning()));
        stage.join(left, right, Joint::weld());
        stage.set_velocity(right, [0.0, 90.0]);
        stage.run(60);
        // An angular momentum of 1,800 on an inertia of 900.
        for body in [left, right] {
            assert_close(stage.spin(body), 2.0, 0.02, "spin");
        }
        let place = stage.seen_from(left, stage.position(right));
        assert_near(place, [40.0, 0.0], OPENING);
    });
}

#[test]
fn a_welded_beam_stays_straight_and_reads_its_load() {
    each_way(G, |stage| {
        let mut last = stage.hook([0.0, 0.0]);
        let part = |index: u8| plank([10.0 + 20.0 * f32::from(index), 0.0], 20.0, 6.0).spinning();
        let (beam, mut welds) = (stage.spawn_all((0..8).map(part)), Vec::new());
        for &part in &beam {
            welds.push(stage.join(last, part, Joint::weld()));
            last = part;
        }
        stage.run_until_asleep(&beam, 180);
        assert_near(stage.position(last), [150.0, 0.0], 0.8);
        assert_near(stage.joint_force(welds[0]), [0.0, -8.0 * G], 0.08 * G);
        // About the first part's centre, the arms add up to 560 px.
        assert_close(stage.joint_torque(welds[0]), -560.0 * G, 5.6 * G, "torque");
    });
}

/// A case for a box of mass 2 at the origin, upright and spinning, and a post to join it to.
fn each_carriage(gravity: f32, case: impl Fn(&mut Stage, ObjectId, ObjectId)) {
    let carriage = square([0.0, 0.0], 16.0);
    for carriage in [carriage.clone().mass(2.0), carriage.body(spinning(2.0))] {
        each_way(gravity, |stage| {
            let (post, [carriage]) = (stage.hook([-30.0, 0.0]), stage.spawn([carriage.clone()]));
            case(stage, post, carriage);
        });
    }
}

#[test]
fn a_slider_runs_down_its_axis_to_its_limit() {
    each_carriage(G, |stage, post, carriage| {
        let slider = stage
            .slider([5.0, 5.0], [4.0, 3.0])
            .with_limits(-10.0, 200.0);
        let slider = stage.join(post, carriage, slider);
        stage.run(30);
        assert_near(stage.velocity(carriage), [0.24 * G, 0.18 * G], 1.0);
        assert_near(stage.joint_force(slider), [0.96 * G, -1.28 * G], 0.016 * G);
        stage.run_until_asleep(&[carriage], 120);
        assert_near(stage.position(carriage), [160.0, 120.0], OPENING);
        assert_close(stage.angle(carriage), 0.0, 0.002, "angle");
        let translation = stage.scene.joint(slider).unwrap().translation();
        assert_close(translation, 200.0, OPENING, "translation");
    });
}

#[test]
fn a_slider_motor_lifts_what_its_force_can() {
    for (most, speed) in [(2.5 * G, -50.0), (1.5 * G, 0.25 * G)] {
        each_carriage(G, |stage, post, carriage| {
            let lift = stage.slider([0.0, 0.0], [0.0, -1.0]).with_motor(50.0, most);
            stage.join(post, carriage, lift);
            stage.run(60);
            assert_near(stage.velocity(carriage), [0.0, speed], 0.5);
        });
    }
}

#[test]
fn a_slider_spring_settles_below_its_target_by_its_hertz() {
    each_carriage(G, |stage, post, carriage| {
        let spring = stage
            .slider([0.0, 0.0], [0.0, 1.0])
            .with_spring(-40.0, 2.0, 1.0);
        stage.join(post, carriage, spring);
        stage.run_until_asleep(&[carriage], 180);
        let sag = G / (2.0 * TAU).powi(2);
        assert_near(stage.position(carriage), [0.0, sag - 40.0], OPENING);
    });
}

#[test]
fn a_bead_flies_out_along_a_turning_slider() {
    each_way(0.0, |stage| {
        let bead = ball([20.0, 0.0], 4.0).spinning().moving([0.0, 40.0]);
        let [rail, bead] = stage.spawn([arm(200.0).body(pivoted()), bead]);
        stage.join(rail, bead, stage.slider([20.0, 0.0], [1.0, 0.0]));
        stage.set_spin(rail, 2.0);
        stage.run(60);
        let place = stage.seen_from(rail, stage.position(bead));
        assert_close(place.x, 20.0 * 2.0_f32.cosh(), 2.0, "distance");
        assert_close(place.y, 0.0, OPENING, "opening");
        assert_close(stage.angle(bead), 2.0, 0.002, "angle");
    });
}

#[test]
fn a_crank_drives_a_piston_through_a_closed_loop() {
    each_way(G, |stage| {
        let things = [ball([0.0, 0.0], 20.0), square([100.0, 0.0], 16.0)];
        let [crank, piston] = stage.spawn(things.map(Thing::spinning));
        let frame = stage.hook([0.0, 0.0]);
        let motor = stage.hinge([0.0, 0.0]).with_motor(stage.hand() * 5.0, 1e8);
        stage.join(frame, crank, motor);
        stage.join(crank, piston, stage.rod([20.0, 0.0], [100.0, 0.0]));
        stage.join(frame, piston, stage.slider([100.0, 0.0], [1.0, 0.0]));
        for _ in 0..180 {
            stage.step();
            let pin = Vec2::from_angle(stage.angle(crank)) * 20.0;
            let x = pin.x + (80.0 * 80.0 - pin.y * pin.y).sqrt();
            assert_near(stage.position(piston), [x, 0.0], 3.0 * OPENING);
        }
        assert_close(stage.angle(crank), 15.0, 0.15, "angle");
    });
}

/// After a second, the bodies stay near the origin and all but still.
fn assert_calm(stage: &mut Stage, bodies: &[ObjectId]) {
    stage.run(60);
    let places: Vec<Vec2> = bodies.iter().map(|&body| stage.position(body)).collect();
    for _ in 0..240 {
        stage.step();
        for (&body, &place) in bodies.iter().zip(&places) {
            assert!(place.length() < 200.0, "{place}");
            assert_near(stage.position(body), place, 1.0);
            assert_near(stage.velocity(body), [0.0, 0.0], 5.0);
            assert_close(stage.spin(body), 0.0, 0.5, "spin");
        }
    }
    assert!((stage.scene.joints()).all(|joint| stage.joint_force(joint).is_finite()));
}

#[test]
fn rods_that_are_too_short_to_meet_stay_calm() {
    each_carriage(G, |stage, post, carriage| {
        for x in [-100.0, 100.0] {
            let rod = stage.rod([x, 0.0], [0.0, 0.0]).with_length(60.0);
            stage.join(post, carriage, rod);
        }
        assert_calm(stage, &[carriage]);
    });
}

#[test]
fn two_rods_of_different_lengths_between_the_same_points_stay_calm() {
    each_carriage(G, |stage, post, carriage| {
        for length in [80.0, 120.0] {
            let rod = stage.rod([0.0, -100.0], [0.0, 0.0]).with_length(length);
            stage.join(post, carriage, rod);
        }
        assert_calm(stage, &[carriage]);
    });
}

#[test]
fn a_motor_against_a_weld_and_repeated_hinges_stay_calm() {
    each_carriage(G, |stage, post, carriage| {
        stage.join(post, carriage, Joint::weld());
        stage.join(
            post,
            carriage,
            stage.hinge([8.0, 0.0]).with_motor(10.0, 1e7),
        );
        for _ in 0..4 {
            stage.join(post, carriage, stage.hinge([-8.0, 0.0]));
        }
        assert_calm(stage, &[carriage]);
        assert_near(stage.position(carriage), [0.0, 0.0], 1.0);
    });
}

#[test]
fn a_chain_whose_ends_are_pulled_too_far_apart_stays_calm() {
    each_way(G, |stage| {
        let [near, far] = [0.0, 100.0].map(|x| stage.hook([x, 0.0]));
        let (links, _) = stage.straight_chain(near, [1.0, 0.0], 10);
        stage.join(links[9], far, stage.hinge([100.0, 0.0]));
        stage.move_to(far, [150.0, 0.0]);
        assert_calm(stage, &links);
    });
}

#[test]
fn a_rod_that_would_hold_a_body_inside_a_wall_leaves_it_outside() {
    each_carriage(0.0, |stage, post, carriage| {
        let [wall] = stage.spawn([block([8.0, 60.0], [-500.0, 500.0])]);
        stage.join(post, carriage, stage.slider([0.0, 0.0], [1.0, 0.0]));
        let rod = stage.rod([100.0, 0.0], [0.0, 0.0]).with_length(70.0);
        stage.join(post, carriage, rod);
        assert_calm(stage, &[carriage]);
        assert!(stage.overlap(carriage, wall) <= STILL_OVERLAP);
    });
}
