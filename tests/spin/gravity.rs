//! Bodies with a gravity of their own.

use std::f32::consts::TAU;

use jostle::{Character, ObjectId, Rigidbody, Vec2};

use crate::rig::*;

fn pull(stage: &mut Stage, body: ObjectId, gravity: Vec2) {
    let gravity = stage.direction_in(gravity);
    stage.body(body).set_gravity(Some(gravity));
}

#[test]
fn a_gravity_of_its_own_replaces_the_scenes_and_is_scaled() {
    for body in [Rigidbody::dynamic(), spinning(1.0)] {
        each_way(G, |stage| {
            let own = stage.direction_in([300.0, -400.0]);
            let body = body.clone().with_gravity(own).with_gravity_scale(0.5);
            let [body] = stage.spawn([ball([0.0, 0.0], 8.0).body(body)]);
            stage.run(60);
            stage.assert_velocity(body, [150.0, -200.0]);
            stage.body(body).set_gravity(None);
            stage.run(60);
            stage.assert_velocity(body, [150.0, G / 2.0 - 200.0]);
        });
    }
}

#[test]
fn a_crate_rests_on_a_wall_and_wakes_when_its_gravity_turns() {
    let load = square([0.0, -100.0], 16.0);
    for load in [load.clone().dynamic(), load.spinning()] {
        each_way(G, |stage| {
            let wall = block([50.0, 90.0], [-200.0, 0.0]);
            let [_, _, load] = stage.spawn([floor(), wall, load.clone()]);
            pull(stage, load, Vec2::new(G, 0.0));
            stage.run_until_asleep(&[load], 120);
            assert_near(stage.position(load), [42.0, -100.0], STILL_OVERLAP);
            assert!(stage.scene.is_grounded(load));
            stage.body(load).set_gravity(None);
            stage.run(60);
            assert_close(stage.position(load).y, -8.0, STILL_OVERLAP, "height");
        });
    }
}

#[test]
fn a_hero_walks_up_a_wall_and_jumps_off_it() {
    each_way(G, |stage| {
        let [_, hero] = stage.spawn([block([6.0, 40.0], [-500.0, 500.0]), hero([0.0, 0.0])]);
        pull(stage, hero, Vec2::new(G, 0.0));
        for step in 0..90 {
            let fall = if step == 30 {
                -300.0
            } else {
                stage.velocity(hero).x
            };
            stage.set_velocity(hero, [fall, -120.0]);
            stage.step();
            // The jump lasts 36.7 steps.
            if !(65..68).contains(&step) {
                assert_eq!(stage.scene.is_grounded(hero), !(30..65).contains(&step));
            }
            assert!(!stage.scene.is_on_wall(hero));
        }
        stage.assert_at(hero, [0.0, -180.0]);
    });
}

#[test]
fn a_hero_walks_all_the_way_round_a_planet() {
    each_way(G, |stage| {
        let hero = ball([0.0, -108.0], 8.0).character(Character::default());
        let [_, hero] = stage.spawn([ball([0.0, 0.0], 100.0), hero]);
        let mut angle = 0.0;
        for step in 0..340 {
            let up = stage.position(hero).normalize_or_zero();
            pull(stage, hero, up * -G);
            stage.set_velocity(
                hero,
                up.perp() * 120.0 + up * stage.velocity(hero).dot(up).min(0.0),
            );
            stage.step();
            let place = stage.position(hero);
            assert!(stage.scene.is_grounded(hero), "step {step}");
            assert_close(place.length(), 108.0, stage.tolerance(), "height");
            angle += cross(up, place.normalize_or_zero()).asin();
        }
        assert_close(angle, TAU, 0.01 * TAU, "angle");
    });
}

#[test]
fn crates_settle_on_every_side_of_a_planet() {
    each_way(G, |stage| {
        stage.spawn([square([0.0, 0.0], 200.0)]);
        let places = [[10.0, -150.0], [150.0, 20.0], [-30.0, 150.0], [-150.0, 0.0]];
        let crates = stage.spawn(places.map(|at| square(at, 16.0).spinning().rough(1.0)));
        // A game sets the same gravity in every step, which must not keep them awake.
        for _ in 0..240 {
            for body in crates {
                pull(stage, body, stage.position(body).normalize_or_zero() * -G);
            }
            stage.step();
        }
        for place in crates.map(|body| stage.position(body)) {
            assert_close(
                place.x.abs().max(place.y.abs()),
                108.0,
                STILL_OVERLAP,
                "height",
            );
        }
        assert!(stage.all_sleep(&crates));
    });
}

#[test]
fn a_balloon_stands_on_its_rope() {
    each_way(G, |stage| {
        let (peg, [balloon]) = (
            stage.hook([0.0, 0.0]),
            stage.spawn([ball([0.0, -20.0], 8.0).spinning()]),
        );
        pull(stage, balloon, Vec2::new(0.0, -200.0));
        let rope = stage.rope([0.0, 0.0], [0.0, -20.0]).with_length(80.0);
        let rope = stage.join(peg, balloon, rope);
        stage.run_until_asleep(&[balloon], 180);
        assert_near(stage.position(balloon), [0.0, -80.0], OPENING);
        assert_near(stage.joint_force(rope), [0.0, 200.0], 2.0);
    });
}
