//! Piles and columns that are dropped, pushed, or left without a floor.

use jostle::{ObjectId, Vec2};

use crate::measure::{MOVING_OVERLAP, RESTING_OVERLAP};
use crate::stage::*;

const EARTH: f32 = 980.0;

fn floor() -> Thing {
    block([-2_000.0, 22_000.0], [0.0, 50.0])
}

/// Spawns both together, and returns the bodies.
fn spawn_among<const N: usize>(
    stage: &mut Stage,
    bodies: impl Iterator<Item = Thing>,
    scenery: [Thing; N],
) -> (Vec<ObjectId>, [ObjectId; N]) {
    let mut ids = stage.spawn_all(bodies.chain(scenery));
    let scenery = ids.split_off(ids.len() - N);
    (ids, scenery.try_into().unwrap())
}

/// Each 16 px box is beyond the last one along `axis`, and no deeper in it than `overlap`.
#[track_caller]
fn assert_in_order(stage: &Stage, boxes: &[ObjectId], axis: Vec2, overlap: f32) {
    for (index, pair) in stage.positions(boxes).windows(2).enumerate() {
        let (gap, step) = (
            (pair[1] - pair[0]).dot(axis) - 16.0,
            stage.scene.step_count(),
        );
        assert!(gap >= -overlap, "{gap} px after box {index} in step {step}");
    }
}

#[track_caller]
fn assert_stacked_and_asleep(stage: &Stage, boxes: &[ObjectId]) {
    for (level, &body) in (0u8..).zip(boxes) {
        let home = [0.0, -8.0 - 16.0 * f32::from(level)];
        assert_near(stage.position(body), home, RESTING_OVERLAP);
    }
    assert!(stage.all_sleep(boxes));
}

fn fill_jar(count: u8, restitution: f32, seconds: u32) {
    each_way(EARTH, |stage| {
        let balls = (0..count).map(|index| {
            let (column, row) = (f32::from(index % 8), f32::from(index / 8));
            let at = [
                18.0 + 36.0 * column + 12.0 * (row % 2.0),
                -20.0 - 36.0 * row,
            ];
            ball(at, 16.0).dynamic().bouncy(restitution)
        });
        let sides = [[-50.0, 0.0], [300.0, 350.0]];
        let [left, right] = sides.map(|side| block(side, [-2_000.0, 0.0]));
        let (balls, _) = spawn_among(stage, balls, [floor(), left, right]);
        for _ in 0..60 * seconds {
            stage.step();
            stage.assert_overlap_within(&balls, MOVING_OVERLAP);
        }
        stage.assert_overlap_within(&balls, RESTING_OVERLAP);
        assert!(stage.all_sleep(&balls), "{count} balls, e {restitution}");
    });
}

#[test]
fn a_jar_of_slightly_bouncy_balls_sleeps_within_five_seconds() {
    fill_jar(80, 0.1, 5);
}

#[test]
fn jars_of_other_counts_and_bounces_sleep_too() {
    for (count, restitution) in [(48, 0.1), (80, 0.4), (120, 0.2)] {
        fill_jar(count, restitution, 15);
    }
}

#[test]
fn a_column_of_bouncy_boxes_settles_in_order_and_sleeps() {
    for (count, restitution) in [(15, 0.3), (6, 0.6), (15, 0.1), (30, 0.3)] {
        each_way(EARTH, |stage| {
            let boxes = (0..count).map(|level: u8| {
                let at = [0.0, -18.0 - 18.0 * f32::from(level)];
                square(at, 16.0).dynamic().bouncy(restitution)
            });
            let (boxes, _) = spawn_among(stage, boxes, [floor()]);
            for _ in 0..600 {
                stage.step();
                assert_in_order(stage, &boxes, -Vec2::Y, MOVING_OVERLAP);
            }
            assert_stacked_and_asleep(stage, &boxes);
        });
    }
}

#[test]
fn a_dropped_column_lands_in_order() {
    for (count, height) in [(20, 308.0), (10, 900.0), (21, 150.0), (50, 308.0)] {
        each_way(EARTH, |stage| {
            let boxes = (0..count)
                .map(|level: u8| square([0.0, -height - 17.0 * f32::from(level)], 16.0).dynamic());
            let (boxes, _) = spawn_among(stage, boxes, [floor()]);
            for _ in 0..180 {
                stage.step();
                assert_in_order(stage, &boxes, -Vec2::Y, RESTING_OVERLAP);
            }
            assert_stacked_and_asleep(stage, &boxes);
        });
    }
}

#[test]
fn a_rammed_row_with_gaps_closes_up_in_order() {
    for (count, speed) in [(20, 780.0), (10, 1_500.0), (50, 400.0)] {
        let ram = square([-40.0, -8.0], 16.0);
        let heavy = ram.clone().mass(100.0).moving([speed, 0.0]);
        let shared_speed = speed * 100.0 / (100.0 + f32::from(count));
        for (ram, last_speed) in [(ram.kinematic([speed, 0.0]), speed), (heavy, shared_speed)] {
            each_way(EARTH, |stage| {
                let row = (0..count)
                    .map(|index: u8| square([17.0 * f32::from(index), -8.0], 16.0).dynamic());
                let (row, _) = spawn_among(stage, [ram.clone()].into_iter().chain(row), [floor()]);
                for _ in 0..60 {
                    stage.step();
                    assert_in_order(stage, &row, Vec2::X, RESTING_OVERLAP);
                }
                for &body in &row {
                    assert_near(stage.velocity(body), [last_speed, 0.0], 0.01 * last_speed);
                }
            });
        }
    }
}

/// The share of its height that a pyramid of touching, slippery circles keeps.
fn height_kept(stage: &mut Stage, rows: u8) -> f32 {
    let circles = (0..rows).flat_map(|row| {
        (0..rows - row).map(move |column| {
            let (column, row) = (f32::from(column), f32::from(row));
            let at = [10.0 * column + 5.0 * row, -5.0 - 75_f32.sqrt() * row];
            ball(at, 5.0).dynamic().rough(0.15)
        })
    });
    let (circles, [floor]) = spawn_among(stage, circles, [floor()]);
    let height = |stage: &Stage| {
        let tops = stage.positions(&circles).into_iter().map(|at| 5.0 - at.y);
        tops.fold(0.0, f32::max)
    };
    let before = height(stage);
    stage.run(360);
    let kept = height(stage) / before;
    for &object in circles.iter().chain([&floor]) {
        stage.scene.despawn(object);
    }
    kept
}

#[test]
fn slippery_pyramids_of_neighbouring_sizes_collapse_alike() {
    each_way(EARTH, |stage| {
        let kept = [11, 12, 13, 14].map(|rows| height_kept(stage, rows));
        assert!(kept.iter().all(|&share| share < 0.6), "{kept:?}");
        // One layer of circles is about 8% of the height.
        let are_alike = |pair: &[f32]| (pair[0] - pair[1]).abs() < 0.15;
        assert!(kept.windows(2).all(are_alike), "{kept:?}");
    });
}

#[test]
fn a_brick_wall_falls_when_its_floor_goes_at_any_step_rate() {
    // The floor goes before the wall could sleep, and after.
    for (rate, gravity, count, rest_steps) in [
        (240, 100.0, 84, 480),
        (240, 100.0, 84, 20),
        (240, 20.0, 144, 20),
        (120, 50.0, 96, 240),
        (30, 100.0, 84, 60),
    ] {
        each_way(gravity, |stage| {
            stage.scene.set_step_rate(rate as f32);
            let bricks = (0..count).map(|index: u8| {
                let (column, row) = (f32::from(index % 12), f32::from(index / 12));
                let at = [16.0 * column + 8.0 * (row % 2.0), -8.0 - 16.0 * row];
                square(at, 16.0).dynamic().rough(0.5)
            });
            let (bricks, [floor]) = spawn_among(stage, bricks, [floor()]);
            stage.run(rest_steps);
            let before = stage.positions(&bricks);
            stage.scene.despawn(floor);
            stage.run(2 * rate);
            // Whole steps of gravity add up to a fall that is longer by g·t·h/2.
            let tolerance = gravity / rate as f32 + RESTING_OVERLAP;
            for (&brick, before) in bricks.iter().zip(before) {
                let fall = stage.position(brick) - before;
                assert_near(fall, [0.0, 2.0 * gravity], tolerance);
            }
        });
    }
}

#[test]
fn a_long_row_pushed_along_the_floor_keeps_its_length() {
    for (count, speed, friction) in [(600, 120.0, 0.0), (150, 400.0, 0.5), (1_100, 60.0, 0.2)] {
        each_way(EARTH, |stage| {
            let row = (1..=count).map(|index: u16| {
                let at = [16.0 * f32::from(index), -8.0];
                square(at, 16.0).dynamic().rough(friction)
            });
            let pusher = square([0.0, -8.0], 16.0).kinematic([speed, 0.0]);
            let (row, [pusher, _]) = spawn_among(stage, row, [pusher, floor()]);
            for _ in 0..120 {
                stage.step();
                let length = stage.position(row[row.len() - 1]) - stage.position(pusher);
                assert_near(length, [16.0 * f32::from(count), 0.0], RESTING_OVERLAP);
            }
        });
    }
}

#[test]
fn a_pile_gives_way_to_a_wall_that_pushes_it() {
    for (count, speed) in [(600, 60.0), (150, 200.0)] {
        each_way(EARTH, |stage| {
            let mut random = Random(1);
            let circles = (0..count).map(|index: u16| {
                let (column, row) = (f32::from(index % 30), f32::from(index / 30));
                let x = 6.0 + 11.0 * column + 5.0 * (row % 2.0) + random.between(0.0, 1.0);
                let circle = ball([x, -5.0 - 10.0 * row], random.between(4.0, 5.0));
                circle.dynamic().rough(0.4)
            });
            let wall = block([-20.0, 0.0], [-800.0, 0.0]).kinematic([0.0, 0.0]);
            let (circles, [wall, _]) = spawn_among(stage, circles, [wall, floor()]);
            stage.run(60);
            stage.set_velocity(wall, [speed, 0.0]);
            for _ in 0..300 {
                stage.step();
                stage.assert_overlap_within(&circles, MOVING_OVERLAP);
            }
            let face = stage.position(wall).x + 10.0;
            assert!(stage.positions(&circles).iter().all(|at| at.x > face));
        });
    }
}
