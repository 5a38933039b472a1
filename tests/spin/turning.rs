//! What the game turns hits, triggers and carries on its way.

use std::f32::consts::PI;

use jostle::{Phase, Rigidbody, Vec2};

use crate::rig::*;

fn around(distance: f32, angle: f32) -> [f32; 2] {
    (Vec2::from_angle(angle) * distance).into()
}

#[test]
fn a_fast_bar_strikes_a_ball_at_twice_its_own_speed_there() {
    let resting = ball(around(80.0, 0.5), 4.0).bouncy(1.0);
    for resting in [resting.clone().dynamic(), resting.spinning().rough(0.0)] {
        for is_sent in [false, true] {
            each_way(0.0, |stage| {
                let [bar, ball] = stage.spawn([arm(100.0).body(pivoted()), resting.clone()]);
                for step in 1..=5_u8 {
                    if is_sent {
                        stage.turn_to(bar, step.into());
                    } else {
                        stage.set_spin(bar, 60.0);
                    }
                    stage.step();
                    let speed = stage.velocity(ball).length();
                    assert_close(speed, 9_573.0, 0.02 * 9_573.0, "speed");
                    assert_close(stage.angle(bar), step.into(), 1e-4, "angle");
                    stage.assert_at(bar, [0.0, 0.0]);
                }
                assert_eq!(stage.steps_of(ball, Phase::Enter), [1]);
            });
        }
    }
}

#[test]
fn a_flipper_throws_the_ball_that_lies_on_it() {
    for is_motored in [false, true] {
        each_way(G, |stage| {
            let body = if is_motored {
                spinning(20.0)
            } else {
                pivoted()
            };
            let ball = ball([45.0, -8.0], 6.0).spinning();
            let [flipper, ball] = stage.spawn([arm(70.0).body(body), ball]);
            let motor = is_motored.then(|| {
                let table = stage.hook([0.0, 0.0]);
                stage.join(table, flipper, stage.limited_hinge([0.0, 0.0], [-0.8, 0.0]))
            });
            stage.run_until_asleep(&[ball], 120);
            let speed = stage.hand() * -20.0;
            for step in 1..=6_u8 {
                match motor {
                    Some(motor) => stage.scene.joint_mut(motor).unwrap().set_motor(speed, 1e9),
                    None => stage.turn_to(flipper, (f32::from(step) / -3.0).max(-0.8)),
                }
                stage.step();
                assert!(stage.overlap(flipper, ball) <= 3.0);
            }
            assert_close(stage.angle(flipper), -0.8, 0.01, "angle");
            // It is struck at 900 px/s, and slides out to where the flipper is faster.
            let thrown = stage.velocity(ball);
            assert!(thrown.y < -600.0 && thrown.length() < 1_500.0, "{thrown}");
        });
    }
}

#[test]
fn a_swung_trigger_hits_all_in_its_arc_once_and_in_order() {
    for (steps, body) in [(1_u8, None), (1, Some(pivoted())), (4, None)] {
        each_way(0.0, |stage| {
            let sword = arm(60.0).trigger();
            let [sword] = stage.spawn([body.iter().cloned().fold(sword, Thing::body)]);
            let inside = [(58.0, 0.3), (20.0, 1.0), (40.0, 1.7), (61.0, 2.6)];
            let outside = [(63.0, 1.4), (40.0, 3.3), (40.0, -0.3), (30.0, -1.6)];
            let place = |(distance, angle)| ball(around(distance, angle), 2.0);
            let inside = stage.spawn(inside.map(|at| place(at).dynamic()));
            stage.spawn(outside.map(place));
            for step in 1..=steps {
                stage.turn_to(sword, 3.0 * f32::from(step) / f32::from(steps));
                stage.step();
            }
            stage.run(2);
            let hits = stage.heard(sword, Phase::Enter);
            let struck: Vec<_> = hits.iter().map(|(_, hit)| hit.other_object).collect();
            assert_eq!(struck, inside);
            assert_eq!(stage.steps_of(sword, Phase::Exit).len(), 4);
            stage.assert_velocity(inside[1], [0.0, 0.0]);
        });
    }
}

#[test]
fn a_hero_keeps_its_place_on_a_rocking_plank() {
    for body in [None, Some(Rigidbody::kinematic()), Some(pivoted())] {
        each_way(G, |stage| {
            let plank = plank([0.0, 0.0], 160.0, 8.0);
            let plank = body.iter().cloned().fold(plank, Thing::body);
            let [plank, hero] = stage.spawn([plank, hero([60.0, -12.0])]);
            for step in 1..=1_200_u16 {
                let angle = 0.4 * (PI * f32::from(step) / 60.0).sin();
                stage.turn_to(plank, angle);
                stage.walk(hero, 0.0);
                assert_close(stage.angle(plank), angle, 1e-5, "angle");
                assert!(stage.scene.is_grounded(hero), "step {step}");
            }
            let place = stage.seen_from(plank, stage.position(hero));
            assert_near(place, [60.0, -12.0], 2.0);
        });
    }
}

#[test]
fn a_tilting_platform_carries_rough_crates() {
    each_way(G, |stage| {
        let [platform, spinning, upright] = stage.spawn([
            plank([0.0, 0.0], 300.0, 8.0).body(pivoted()),
            square([80.0, -12.0], 16.0).spinning().rough(1.0),
            ball([-80.0, -12.0], 8.0).dynamic().rough(1.0),
        ]);
        stage.run_until_asleep(&[spinning, upright], 120);
        stage.set_spin(platform, 0.1);
        for _ in 0..180 {
            stage.step();
            let place = stage.seen_from(platform, stage.position(spinning));
            assert_near(place, [80.0, -12.0], 0.5);
            assert_close(stage.angle(spinning), stage.angle(platform), 0.02, "angle");
            // A ball that cannot turn rolls backwards on the platform as that turns under it.
            let place = stage.seen_from(platform, stage.position(upright));
            assert_near(place, [-80.0 - 8.0 * stage.angle(platform), -12.0], 0.5);
        }
        assert_close(stage.angle(platform), 0.3, 1e-4, "the platform's angle");
    });
}

#[test]
fn a_turning_wheel_carries_a_hero_over_its_top() {
    each_way(G, |stage| {
        let start = around(208.0, -PI / 2.0 - 0.3);
        let hero = ball(start, 8.0).character(Default::default());
        let [wheel, hero] = stage.spawn([ball([0.0, 0.0], 200.0).body(pivoted()), hero]);
        stage.set_spin(wheel, 0.3);
        for _ in 0..120 {
            stage.walk(hero, 0.0);
            assert!(stage.scene.is_grounded(hero));
        }
        assert_near(stage.position(hero), around(208.0, -PI / 2.0 + 0.3), 2.0);
    });
}

#[test]
fn a_hero_tips_a_seesaw_and_stays_on_it() {
    each_way(G, |stage| {
        let seesaw = plank([0.0, 0.0], 160.0, 8.0).body(spinning(2.0));
        let ([seesaw, hero], pivot) = (
            stage.spawn([seesaw, hero([50.0, -12.0])]),
            stage.hook([0.0, 0.0]),
        );
        stage.join(pivot, seesaw, stage.limited_hinge([0.0, 0.0], [-0.3, 0.3]));
        for _ in 0..120 {
            stage.walk(hero, 0.0);
            assert!(stage.scene.is_grounded(hero));
        }
        assert_close(stage.angle(seesaw), 0.3, 0.002, "angle");
    });
}

#[test]
fn a_hero_pushes_a_spinning_crate_along() {
    each_way(G, |stage| {
        let load = plank([20.0, -6.0], 24.0, 12.0).spinning().rough(0.3);
        let [_, hero, load] = stage.spawn([floor(), hero([0.0, -8.0]), load]);
        for _ in 0..120 {
            stage.walk(hero, 120.0);
            assert!(stage.overlap(hero, load) <= 0.5 && stage.scene.is_grounded(hero));
        }
        assert!(stage.position(load).x > 200.0, "{}", stage.position(load));
        assert_eq!(stage.angle(hero), 0.0);
    });
}
