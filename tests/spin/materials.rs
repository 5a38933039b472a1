//! Bumpers, and how a pair's friction and restitution combine.

use jostle::limits::MAX_RESTITUTION;
use jostle::{Combine, Phase, Rigidbody};

use crate::rig::*;

fn each_body(gravity: f32, case: impl Fn(&mut Stage, Rigidbody)) {
    for body in [Rigidbody::dynamic(), spinning(1.0)] {
        each_way(gravity, |stage| case(stage, body.clone()));
    }
}

#[test]
fn a_bumper_returns_a_ball_faster_than_it_came() {
    for restitution in [1.5, MAX_RESTITUTION] {
        each_body(0.0, |stage, body| {
            let shot = ball([-50.0, 0.0], 6.0).body(body).moving([200.0, 0.0]);
            let [_, shot] = stage.spawn([ball([0.0, 0.0], 12.0).bouncy(restitution), shot]);
            stage.run(20);
            assert_near(stage.velocity(shot), [-200.0 * restitution, 0.0], 1.0);
            assert_eq!(stage.steps_of(shot, Phase::Enter), [10]);
        });
    }
}

#[test]
fn a_ball_between_two_bumpers_stays_between_them() {
    each_body(0.0, |stage, body| {
        let sides = [[-42.0, -40.0], [40.0, 42.0]].map(|span| block(span, [-99.0, 99.0]));
        stage.spawn(sides.map(|side| side.bouncy(MAX_RESTITUTION)));
        let [shot] = stage.spawn([ball([0.0, 0.0], 6.0).body(body).moving([200.0, 0.0])]);
        for _ in 0..180 {
            stage.step();
            assert_near(stage.position(shot), [0.0, 0.0], 34.0 + STILL_OVERLAP);
            assert!(stage.velocity(shot).length() <= jostle::limits::MAX_SPEED * 1.001);
        }
        assert!(stage.velocity(shot).length() > 2_000.0);
    });
}

#[test]
fn a_ball_that_is_laid_on_a_bumper_rests() {
    each_body(G, |stage, body| {
        let [_, ball] = stage.spawn([floor().bouncy(1.5), ball([0.0, -6.0], 6.0).body(body)]);
        stage.run_until_asleep(&[ball], 120);
        assert_near(stage.position(ball), [0.0, -6.0], STILL_OVERLAP);
    });
}

/// What each rule makes of 0.2 and 0.6.
const RULES: [(Combine, f32); 4] = [
    (Combine::Average, 0.4),
    (Combine::Min, 0.2),
    (Combine::Multiply, 0.12),
    (Combine::Max, 0.6),
];

#[test]
fn either_side_may_choose_how_restitution_combines() {
    for ((rule, restitution), side) in RULES.into_iter().flat_map(|rule| [(rule, 0), (rule, 1)]) {
        each_body(0.0, |stage, body| {
            let shot = ball([0.0, -30.0], 6.0).bouncy(0.6).body(body);
            let pair = stage.spawn([floor().bouncy(0.2), shot.moving([0.0, 200.0])]);
            stage.collider(pair[side]).set_restitution_combine(rule);
            stage.run(20);
            assert_near(stage.velocity(pair[1]), [0.0, -200.0 * restitution], 0.5);
        });
    }
}

#[test]
fn either_side_may_choose_how_friction_combines() {
    for ((rule, friction), side) in RULES.into_iter().flat_map(|rule| [(rule, 0), (rule, 1)]) {
        each_body(G, |stage, body| {
            let sled = plank([0.0, -4.0], 40.0, 8.0).rough(0.6).body(body);
            let pair = stage.spawn([floor().rough(0.2), sled.moving([400.0, 0.0])]);
            stage.collider(pair[side]).set_friction_combine(rule);
            stage.run(30);
            let lost = 400.0 - stage.velocity(pair[1]).x;
            assert_close(lost / (G / 2.0), friction, 0.02 * friction, "friction");
        });
    }
}
