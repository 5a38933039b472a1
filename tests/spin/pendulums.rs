//! Rods, ropes and springs.

use std::f32::consts::{FRAC_PI_2, TAU};

use jostle::{ObjectId, Vec2};

use crate::rig::*;

/// A case for an upright and a spinning bob on a rod of 100, and for a hero on a rope.
fn each_bob(from_straight_down: f32, case: impl Fn(&mut Stage, ObjectId)) {
    let start: [f32; 2] = Vec2::new(0.0, 100.0).rotate(-from_straight_down).into();
    for (name, bob) in [
        ("upright", ball(start, 8.0).dynamic()),
        ("spinning", ball(start, 8.0).spinning()),
        ("hero", hero(start)),
    ] {
        println!("{name}");
        each_way(G, |stage| {
            let (hook, [bob]) = (stage.hook([0.0, 0.0]), stage.spawn([bob.clone()]));
            let joint = match name {
                "hero" => stage.rope([0.0, 0.0], start),
                _ => stage.rod([0.0, 0.0], start),
            };
            stage.join(hook, bob, joint);
            case(stage, bob);
        });
    }
}

#[test]
fn a_pendulum_has_the_period_of_its_length() {
    each_bob(10.0_f32.to_radians(), |stage, bob| {
        let mut crossings = Vec::new();
        for step in 0..600_u16 {
            let before = stage.position(bob).x;
            stage.step();
            let after = stage.position(bob).x;
            if before > 0.0 && after <= 0.0 {
                crossings.push(f32::from(step) + before / (before - after));
            }
        }
        assert_eq!(crossings.len(), 5);
        for pair in crossings.windows(2) {
            assert_close(pair[1] - pair[0], 120.7, 1.0, "period");
        }
    });
}

#[test]
fn a_pendulum_keeps_its_energy_for_twenty_seconds() {
    each_bob(FRAC_PI_2, |stage, bob| {
        // Its energy is its height where it turns back, which it does every 71 steps.
        let mut last_top = 100.0_f32;
        for step in 0..1_275 {
            stage.step();
            let position = stage.position(bob);
            assert!(position.length() <= 100.0 + OPENING, "{position}");
            assert!(position.y >= -0.5, "it rose to {position}");
            if step >= 1_200 {
                last_top = last_top.min(position.y);
            }
        }
        assert!(last_top <= 5.0, "it kept {}%", 100.0 - last_top);
    });
}

#[test]
fn a_hero_that_lets_go_of_a_rope_flies_on() {
    each_way(G, |stage| {
        let (hook, [hero]) = (stage.hook([0.0, 0.0]), stage.spawn([hero([-100.0, 0.0])]));
        let rope = stage.join(hook, hero, stage.rope([0.0, 0.0], [-100.0, 0.0]));
        stage.run(36);
        stage.scene.remove_joint(rope);
        let from = stage.position(hero).x;
        stage.run(30);
        let speed = 2.0 * (stage.position(hero).x - from);
        assert_close(speed, (200.0 * G).sqrt(), 15.0, "speed");
    });
}

#[test]
fn balls_on_rods_are_a_newtons_cradle() {
    for body in [jostle::Rigidbody::dynamic(), spinning(1.0)] {
        each_way(G, |stage| {
            let balls = [0.0, 20.0, 40.0, 60.0, 80.0].map(|x| {
                let at = if x == 0.0 { [-60.0, 80.0] } else { [x, 100.0] };
                let ball = ball(at, 10.0).bouncy(1.0).rough(0.0).body(body.clone());
                let (hook, [ball]) = (stage.hook([x, 0.0]), stage.spawn([ball]));
                stage.join(hook, ball, stage.rod([x, 0.0], at));
                ball
            });
            // Half a period is 61.8 steps, and ends with the other end's ball at its top.
            for swing in 0..6 {
                stage.run(62);
                let (flying, top) = [(4, [140.0, 80.0]), (0, [-60.0, 80.0])][swing % 2];
                assert_near(stage.position(balls[flying]), top, 3.0);
                for index in (0..5).filter(|&index| index != flying) {
                    let place = [20.0 * index as f32, 100.0];
                    assert_near(stage.position(balls[index]), place, 1.0);
                }
            }
        });
    }
}

#[test]
fn a_rod_pushes_and_a_rope_goes_slack() {
    each_way(0.0, |stage| {
        let [on_rod, on_rope] = [0.0, 50.0].map(|y| ball([100.0, y], 8.0).moving([-60.0, 0.0]));
        let [on_rod, on_rope] = stage.spawn([on_rod, on_rope]);
        let hook = stage.hook([0.0, 0.0]);
        stage.join(hook, on_rod, stage.rod([0.0, 0.0], [100.0, 0.0]));
        let rope = stage.join(hook, on_rope, stage.rope([0.0, 50.0], [100.0, 50.0]));
        stage.run(60);
        stage.assert_at(on_rod, [100.0, 0.0]);
        stage.assert_at(on_rope, [40.0, 50.0]);
        assert_eq!(stage.joint_force(rope), Vec2::ZERO);
        stage.run(180);
        assert_near(stage.position(on_rope), [-100.0, 50.0], OPENING);
        stage.assert_velocity(on_rope, [0.0, 0.0]);
    });
}

#[test]
fn a_rope_that_is_wound_in_lifts_a_hero_off_the_floor() {
    each_way(G, |stage| {
        let [_, hero] = stage.spawn([floor(), hero([0.0, -8.0])]);
        let hook = stage.hook([0.0, -208.0]);
        let rope = stage.join(hook, hero, stage.rope([0.0, -208.0], [0.0, -8.0]));
        stage.run(60);
        for wound in (1..=100_u8).map(f32::from) {
            stage
                .scene
                .joint_mut(rope)
                .unwrap()
                .set_length(200.0 - wound);
            stage.step();
            assert_near(stage.position(hero), [0.0, -8.0 - wound], OPENING);
        }
        assert!(!stage.scene.is_grounded(hero));
    });
}

#[test]
fn a_rope_holds_back_a_hero_that_walks_against_it() {
    each_way(G, |stage| {
        let [ground, hero] = stage.spawn([floor(), hero([0.0, -8.0])]);
        let leash = stage.rope([0.0, -8.0], [0.0, -8.0]).with_length(50.0);
        stage.join(ground, hero, leash.with_collisions());
        (0..60).for_each(|_| stage.walk(hero, 200.0));
        assert_near(stage.position(hero), [50.0, -8.0], OPENING);
        assert!(stage.scene.is_grounded(hero));
    });
}

#[test]
fn an_undamped_spring_keeps_its_swing_and_its_period_at_any_mass() {
    for body in [jostle::Rigidbody::dynamic(), spinning(500.0)] {
        each_way(0.0, |stage| {
            let hook = stage.hook([0.0, 0.0]);
            let [bob] = stage.spawn([ball([130.0, 0.0], 8.0).body(body.clone())]);
            let spring = stage.spring([0.0, 0.0], [130.0, 0.0], 1.0, 0.0);
            stage.join(hook, bob, spring.with_length(100.0));
            for side in [-1.0, 1.0, -1.0, 1.0] {
                stage.run(30);
                let swing = side * (stage.position(bob).x - 100.0);
                assert!((27.0..=30.1).contains(&swing), "{swing}");
            }
        });
    }
}

#[test]
fn a_spring_stretches_by_its_hertz_but_not_past_its_limit() {
    for (limit, stretch) in [(200.0, G / (2.0 * TAU).powi(2)), (103.0, 3.0)] {
        each_way(G, |stage| {
            let hook = stage.hook([0.0, 0.0]);
            let [bob] = stage.spawn([ball([0.0, 100.0], 8.0).mass(7.0)]);
            let spring = stage.spring([0.0, 0.0], [0.0, 100.0], 2.0, 1.0);
            let spring = stage.join(hook, bob, spring.with_limits(50.0, limit));
            stage.run_until_asleep(&[bob], 180);
            assert_near(stage.position(bob), [0.0, 100.0 + stretch], OPENING);
            assert_near(stage.joint_force(spring), [0.0, -7.0 * G], 0.07 * G);
        });
    }
}

#[test]
fn a_grab_pulls_with_no_more_than_its_most_force_and_not_through_a_wall() {
    each_way(0.0, |stage| {
        let wall = block([200.0, 202.0], [-200.0, 200.0]);
        let [wall, held] = stage.spawn([wall, square([0.0, 0.0], 16.0).body(spinning(2.0))]);
        let hand = stage.hook([0.0, 0.0]);
        let grab = stage.spring([0.0, 0.0], [0.0, 0.0], 5.0, 0.7);
        let grab = stage.join(hand, held, grab.with_max_force(1_200.0));
        stage.move_to(hand, [500.0, 0.0]);
        stage.run(30);
        assert_near(stage.velocity(held), [300.0, 0.0], 3.0);
        assert_near(stage.joint_force(grab), [1_200.0, 0.0], 12.0);
        stage.run(60);
        assert_near(stage.position(held), [192.0, 0.0], STILL_OVERLAP);
        assert!(stage.overlap(held, wall) <= STILL_OVERLAP);
    });
}
