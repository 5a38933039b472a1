//! A character that the game turns makes room for itself, and gains no speed by it.

use jostle::{Character, Vec2};

use crate::rig::*;

/// Turns that are over in one step, and one that goes on.
const RATES: [(f32, u8); 5] = [(1.0, 1), (-1.0, 1), (0.3, 1), (3.0, 1), (0.1, 40)];

/// How far the 12 by 16 hero reaches from its middle along x and along y.
fn reach(angle: f32) -> Vec2 {
    let (sine, cosine) = (angle.sin().abs(), angle.cos().abs());
    Vec2::new(6.0 * cosine + 8.0 * sine, 6.0 * sine + 8.0 * cosine)
}

#[test]
fn it_stays_on_top_of_its_ground() {
    let grounds = [
        floor(),
        floor().ledge(),
        tiles([-32.0, 0.0], &["################"]),
        tiles([-32.0, 0.0], &["----------------"]),
    ];
    for (kind, ground) in grounds.into_iter().enumerate() {
        for (rate, steps) in RATES {
            for speed in [0.0, 120.0] {
                println!("ground {kind}, {rate} rad a step, {speed} px/s");
                each_way(G, |stage| {
                    let [_, hero] = stage.spawn([ground.clone(), hero([0.0, -8.0])]);
                    stage.run(2);
                    for step in 1..=steps + 5 {
                        let angle = rate * f32::from(step.min(steps));
                        if step <= steps {
                            stage.turn_to(hero, angle);
                        }
                        stage.walk(hero, speed);
                        let place = [speed * f32::from(step) / 60.0, -reach(angle).y];
                        assert_near(stage.position(hero), place, 0.05 + stage.rounding());
                        assert_near(stage.velocity(hero), [speed, 0.0], 0.01);
                        assert_close(stage.angle(hero), angle, 1e-5, "angle");
                        assert!(stage.scene.is_grounded(hero), "step {step}");
                    }
                });
            }
        }
    }
}

#[test]
fn it_is_eased_out_of_a_corner() {
    for character in [Character::default(), Character::top_down()] {
        for angle in [1.0, -1.0, 0.3] {
            each_way(G, |stage| {
                let wall = block([6.0, 40.0], [-100.0, 0.0]);
                let hero = plank([0.0, -8.0], 12.0, 16.0).character(character);
                let [_, _, hero] = stage.spawn([floor(), wall, hero]);
                stage.run(2);
                stage.turn_to(hero, angle);
                for _ in 0..5 {
                    stage.step();
                    let place = Vec2::new(6.0, 0.0) - reach(angle);
                    assert_near(stage.position(hero), place, 0.05 + stage.rounding());
                    assert_near(stage.velocity(hero), Vec2::ZERO, 0.01);
                }
            });
        }
    }
}

#[test]
fn it_stays_on_a_slope_or_a_crate() {
    let load = plank([0.0, 20.0], 200.0, 40.0);
    let grounds = [slope(0.4), load.clone().dynamic(), load.spinning()];
    for (kind, ground) in grounds.into_iter().enumerate() {
        for (rate, steps) in RATES {
            println!("ground {kind}, {rate} rad a step");
            each_way(G, |stage| {
                let base = block([-200.0, 200.0], [40.0, 60.0]);
                let [_, ground, hero] = stage.spawn([base, ground.clone(), hero([0.0, -12.0])]);
                stage.run(90);
                for step in 1..=steps + 5 {
                    stage.turn_to(hero, rate * f32::from(step.min(steps)));
                    stage.walk(hero, 0.0);
                    let overlap = stage.overlap(hero, ground);
                    assert!(overlap <= STILL_OVERLAP, "{overlap} px in step {step}");
                    assert!(stage.scene.is_grounded(hero), "step {step}");
                }
            });
        }
    }
}

#[test]
fn it_stays_in_a_tunnel_that_is_too_low_for_the_turn() {
    each_way(G, |stage| {
        let roof = block([-200.0, 200.0], [-21.0, -17.0]);
        let [_, _, hero] = stage.spawn([floor(), roof, hero([0.0, -8.0])]);
        stage.run(2);
        for angle in [0.6, 0.0] {
            stage.turn_to(hero, angle);
            for _ in 0..10 {
                stage.walk(hero, 0.0);
                assert_near(stage.position(hero), [0.0, -8.5], 2.0);
            }
        }
        stage.assert_at(hero, [0.0, -8.0]);
    });
}
