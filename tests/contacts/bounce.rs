use jostle::{ObjectId, Phase, Vec2};

use crate::stage::*;

fn floor() -> Thing {
    block([-500.0, 500.0], [0.0, 20.0])
}

fn apexes(stage: &mut Stage, body: ObjectId, rest: f32, count: usize) -> Vec<f32> {
    let (mut heights, mut was_rising) = (Vec::new(), false);
    for _ in 0..count * 200 {
        let height = rest - stage.position(body).y;
        stage.step();
        let is_rising = stage.velocity(body).y < 0.0;
        heights.extend((was_rising && !is_rising).then_some(height));
        was_rising = is_rising;
    }
    heights.truncate(count);
    heights
}

#[test]
fn an_elastic_ball_comes_back_to_its_height() {
    for drop in [100.0, 37.3, 500.0, 8.0] {
        each_way(GRAVITY, |stage| {
            let [_, body] =
                stage.spawn([floor(), ball([0.0, -4.0 - drop], 4.0).dynamic().bouncy(1.0)]);
            let heights = apexes(stage, body, -4.0, 60);
            assert!(
                heights.len() == 60 && heights.iter().all(|height| (height - drop).abs() < 0.5),
                "{heights:?}"
            );
        });
    }
}

#[test]
fn a_ball_bounces_off_a_resting_crate_as_off_the_floor() {
    each_way(GRAVITY, |stage| {
        let [_, _, body] = stage.spawn([
            floor(),
            square([0.0, -8.0], 16.0).dynamic(),
            ball([0.0, -120.0], 4.0).dynamic().bouncy(1.0),
        ]);
        let heights = apexes(stage, body, -20.0, 5);
        assert!(
            heights.len() == 5 && heights.iter().all(|height| (height - 100.0).abs() < 1.0),
            "{heights:?}"
        );
    });
}

#[test]
fn a_lossy_ball_comes_to_rest() {
    for restitution in [0.2, 0.5, 0.8, 0.95] {
        for drop in [100.0, 61.7, 3.0] {
            each_way(GRAVITY, |stage| {
                let [_, body] = stage.spawn([
                    floor(),
                    ball([0.0, -4.0 - drop], 4.0).dynamic().bouncy(restitution),
                ]);
                stage.run(900);
                stage.assert_at(body, [0.0, -4.0]);
                assert_eq!(stage.velocity(body), Vec2::ZERO);
            });
        }
    }
}

#[test]
fn the_slowest_approach_still_bounces() {
    for gravity in [0.0, GRAVITY] {
        for speed in [6.0, 0.6] {
            each_way(gravity, |stage| {
                let body = ball([96.0 - speed / 6.0, 0.0], 4.0)
                    .moving([speed, 300.0])
                    .bouncy(1.0);
                let [body, _] = stage.spawn([body, block([100.0, 110.0], [-100.0, 5000.0])]);
                stage.run(30);
                stage.assert_velocity(body, [-speed, 300.0 + gravity / 2.0]);
                assert_eq!(stage.steps_of(body, Phase::Enter).len(), 1);
            });
        }
    }
}

#[test]
fn a_blow_passes_along_a_row_of_elastic_balls() {
    each_way(0.0, |stage| {
        let row = (0..5).map(|index| {
            ball([50.0 + 10.0 * index as f32, 0.0], 5.0)
                .dynamic()
                .bouncy(1.0)
        });
        let ids =
            stage.spawn_all(row.chain([ball([0.0, 0.0], 5.0).moving([310.0, 0.0]).bouncy(1.0)]));
        stage.run(20);
        for (index, &body) in ids.iter().enumerate() {
            stage.assert_velocity(body, [if index == 4 { 310.0 } else { 0.0 }, 0.0]);
        }
    });
}

#[test]
fn a_moving_bat_adds_twice_its_speed() {
    each_way(0.0, |stage| {
        let [body, _] = stage.spawn([
            ball([50.0, 0.0], 4.0).moving([-100.0, 0.0]).bouncy(1.0),
            square([0.0, 0.0], 20.0).kinematic([200.0, 0.0]),
        ]);
        stage.run(20);
        stage.assert_velocity(body, [500.0, 0.0]);
    });
}

#[test]
fn friction_stops_a_crate() {
    let boxes = || {
        (0..10)
            .map(|index| square([16.0 * index as f32, 8.0], 16.0))
            .collect()
    };
    for floor in [
        vec![floor()],
        boxes(),
        vec![tiles([-16.0, 0.0], &["##########"])],
    ] {
        each_way(GRAVITY, |stage| {
            let body = stage.spawn_all(
                [square([0.0, -8.0], 16.0).moving([300.0, 0.0]).rough(0.5)]
                    .into_iter()
                    .chain(floor.clone()),
            )[0];
            stage.run(60);
            assert_near(stage.position(body), [50.0, -8.0], 3.0);
            assert_eq!(stage.velocity(body), Vec2::ZERO);
        });
    }
}

#[test]
fn friction_carries_a_stack_on_a_platform() {
    each_way(GRAVITY, |stage| {
        let [lower, upper] = [-8.0, -24.0].map(|y| square([0.0, y], 16.0).dynamic().rough(0.5));
        let [platform, lower, upper] =
            stage.spawn([floor().kinematic([60.0, -30.0]), lower, upper]);
        stage.run(30);
        let offsets = |stage: &Stage| {
            [lower, upper].map(|body| stage.position(body) - stage.position(platform))
        };
        let before = offsets(stage);
        stage.run(300);
        offsets(stage)
            .into_iter()
            .zip(before)
            .for_each(|(now, before)| assert_near(now, before, stage.tolerance()));
        stage.assert_velocity(upper, [60.0, -30.0]);
    });
}

#[test]
fn friction_holds_a_crate_on_a_slope_only_if_it_is_enough() {
    for (friction, holds) in [(0.6, true), (0.4, false)] {
        each_way(GRAVITY, |stage| {
            let ramp = polygon(&[[-1000.0, -500.0], [1000.0, 500.0], [-1000.0, 500.0]]);
            let [_, body] =
                stage.spawn([ramp, square([8.0, -8.0], 16.0).dynamic().rough(friction)]);
            stage.run(60);
            let slid = (stage.position(body) - Vec2::new(8.0, -8.0)).length();
            assert!(
                if holds {
                    slid < stage.tolerance()
                } else {
                    slid > 50.0
                },
                "{slid}"
            );
        });
    }
}
