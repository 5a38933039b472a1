//! Discs on rough ground.

use jostle::{ObjectId, Vec2};

use crate::rig::*;

/// Sets a disc rolling along x.
fn roll(stage: &mut Stage, disc: ObjectId, radius: f32, speed: f32) {
    stage.set_velocity(disc, [speed, 0.0]);
    stage.set_spin(disc, speed / radius);
}

#[test]
fn a_sliding_disc_rolls_at_two_thirds_of_its_speed_for_ever() {
    let disc = ball([-4_000.0, -10.0], 10.0).spinning();
    // With no friction set, a spinning body has 0.5.
    for disc in [disc.clone().rough(0.5), disc] {
        each_way(G, |stage| {
            let [_, disc] = stage.spawn([floor(), disc.clone().moving([300.0, 0.0])]);
            stage.run(6);
            assert_close(stage.velocity(disc).x, 251.0, 1.0, "speed while it slides");
            stage.run(7);
            let speed = stage.velocity(disc).x;
            assert_close(speed, 200.0, 1.0, "speed");
            for _ in 0..1_800 {
                assert_close(stage.spin(disc), 20.0, 0.1, "spin");
                stage.step();
                assert_close(stage.velocity(disc).x, speed, 0.2, "later speed");
            }
            assert_close(stage.angle(disc), 602.3, 3.0, "angle, which is not wrapped");
        });
    }
}

#[test]
fn rolling_resistance_stops_a_disc_where_its_torque_says() {
    each_way(G, |stage| {
        let disc = ball([0.0, -10.0], 10.0).spinning().rough(0.5);
        let [_, disc] = stage.spawn([floor(), disc]);
        stage.collider(disc).set_rolling_resistance(0.05);
        roll(stage, disc, 10.0, 200.0);
        stage.run_until_asleep(&[disc], 480);
        assert_close(stage.position(disc).x, 612.0, 0.02 * 612.0, "distance");
    });
}

#[test]
fn rolling_resistance_holds_a_disc_only_on_a_gentler_slope() {
    for (steepness, is_held) in [(0.04_f32, true), (0.06, false)] {
        each_way(G, |stage| {
            let angle = steepness.atan();
            let start = Vec2::new(0.0, -10.0).rotate(angle);
            let [_, disc] = stage.spawn([slope(angle), ball(start.into(), 10.0).spinning()]);
            stage.collider(disc).set_rolling_resistance(0.05);
            stage.run(180);
            let pull = (G * (steepness - 0.05) * angle.cos() / 1.5).max(0.0);
            let (rolled, expected) = (stage.position(disc).distance(start), pull * 4.5);
            assert_close(rolled, expected, 0.25 + 0.05 * expected, "distance");
            assert_eq!(stage.scene.is_sleeping(disc), is_held);
        });
    }
}

/// 200 cells of 16 px from x = 0, as a map, as boxes and as segments.
fn seamed_floors() -> [Vec<Thing>; 3] {
    let spans = || (0..200_u8).map(|cell| [0.0, 16.0].map(|x| x + 16.0 * f32::from(cell)));
    [
        vec![tiles([0.0, 0.0], &[&"#".repeat(200)])],
        spans().map(|span| block(span, [0.0, 16.0])).collect(),
        (spans().map(|[from, to]| polygon(&[[from, 0.0], [to, 0.0]]))).collect(),
    ]
}

#[test]
fn a_disc_rolls_over_seams_as_over_one_floor() {
    for ground in seamed_floors() {
        each_way(G, |stage| {
            stage.spawn_all(ground.clone());
            let [disc] = stage.spawn([ball([20.0, -8.0], 8.0).spinning()]);
            roll(stage, disc, 8.0, 300.0);
            for _ in 0..630 {
                stage.step();
                assert_close(stage.position(disc).y, -8.0, 0.05, "height");
                assert_close(stage.velocity(disc).x, 300.0, 0.3, "speed");
            }
            assert_close(stage.angle(disc), 3_150.0 / 8.0, 0.4, "angle");
        });
    }
}

#[test]
fn a_smooth_box_slides_over_seams_and_never_tips() {
    for ground in seamed_floors() {
        each_way(G, |stage| {
            stage.spawn_all(ground.clone());
            let smooth = square([20.0, -8.0], 16.0).spinning().rough(0.0);
            let [smooth] = stage.spawn([smooth.moving([300.0, 0.0])]);
            for _ in 0..630 {
                stage.step();
                assert_close(stage.angle(smooth), 0.0, 0.05 / 8.0, "angle");
                assert_close(stage.position(smooth).y, -8.0, 0.05, "height");
                assert_close(stage.velocity(smooth).x, 300.0, 0.3, "speed");
            }
        });
    }
}

#[test]
fn a_bouncy_box_does_not_bounce_off_a_seam_at_any_speed() {
    for ground in seamed_floors() {
        each_way(G, |stage| {
            stage.spawn_all(ground.clone());
            let smooth = square([20.0, -8.0], 16.0).spinning().rough(0.0);
            let [smooth] = stage.spawn([smooth.bouncy(0.5)]);
            for step in 0..400_u16 {
                let speed = 100.0 + 1.7 * f32::from(step);
                stage.set_velocity(smooth, [speed, 0.0]);
                stage.step();
                assert_close(stage.velocity(smooth).x, speed, 1e-3 * speed, "speed");
            }
        });
    }
}

#[test]
fn a_bouncy_body_does_not_bounce_off_a_corner_that_it_misses() {
    let teeth = (1..200_u8)
        .map(|tooth| block([0.0, 4.0].map(|x| x + 16.0 * f32::from(tooth)), [0.0, 16.0]));
    for body in [square([0.0, -6.2], 12.0), ball([0.0, -6.2], 6.0)] {
        each_way(0.0, |stage| {
            stage.spawn_all(teeth.clone().collect::<Vec<_>>());
            let [body] = stage.spawn([body.clone().spinning().bouncy(0.5)]);
            for step in 0..400_u16 {
                let speed = 100.0 + 1.7 * f32::from(step);
                stage.set_velocity(body, [speed, 0.0]);
                stage.step();
                assert_close(stage.velocity(body).x, speed, 1e-3 * speed, "speed");
                assert_close(stage.position(body).y, -6.2, 0.05, "height");
            }
        });
    }
}

#[test]
fn a_disc_that_rolls_up_the_gentlest_slope_turns_back_awake() {
    each_way(G, |stage| {
        let angle = -0.2_f32.to_radians();
        let start = Vec2::new(0.0, -10.0).rotate(angle);
        let disc = ball(start.into(), 10.0).spinning().rough(1.0);
        let [_, disc] = stage.spawn([slope(angle), disc]);
        stage.set_velocity(disc, Vec2::from_angle(angle) * 10.0);
        stage.set_spin(disc, 1.0);
        let mut furthest = 0.0_f32;
        // There and back takes 8.77 s.
        for _ in 0..526 {
            stage.step();
            furthest = furthest.max(stage.position(disc).x - start.x);
            assert!(!stage.scene.is_sleeping(disc), "asleep at {furthest}");
        }
        assert_close(furthest, 21.9, 0.2, "distance");
        assert_close(stage.velocity(disc).x, -10.0, 0.2, "speed at the start");
    });
}

#[test]
fn a_disc_rolls_down_a_slope_with_two_thirds_of_the_pull() {
    each_way(G, |stage| {
        let start = Vec2::new(0.0, -10.0).rotate(0.4);
        let [_, disc] = stage.spawn([slope(0.4), ball(start.into(), 10.0).spinning()]);
        stage.run(60);
        let speed = G * 0.4_f32.sin() / 1.5;
        assert_close(stage.velocity(disc).length(), speed, 0.01 * speed, "speed");
        assert_close(stage.spin(disc), speed / 10.0, 0.001 * speed, "spin");
    });
}

#[test]
fn a_capsule_that_slides_on_its_end_does_not_sink_at_a_seam() {
    for ground in seamed_floors() {
        for tilt in [-0.1_f32, -0.04, 0.04, 0.1] {
            each_way(10.0 * G, |stage| {
                stage.spawn_all(ground.clone());
                let height = 6.0 + 6.0 * tilt.cos();
                // It is too slow to topple.
                let rod =
                    capsule([20.3, -height], 12.0, 24.0).body(spinning(1.0).with_inertia(1e9));
                let [rod] = stage.spawn([rod.rough(0.0).moving([173.0, 0.0])]);
                stage.set_angle(rod, tilt);
                for _ in 0..240 {
                    stage.step();
                    assert_close(stage.position(rod).y, -height, 0.05, "height");
                }
            });
        }
    }
}
