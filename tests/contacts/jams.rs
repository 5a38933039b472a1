//! Bodies in places too tight for them.

use jostle::{Character, Vec2};

use crate::measure::{MOVING_OVERLAP, RESTING_OVERLAP};
use crate::stage::*;

#[test]
fn a_box_that_slides_under_a_sloping_roof_stops_and_sleeps() {
    for (degrees, speed) in [
        (10.0_f32, 300.0),
        (5.0, 300.0),
        (10.0, 2_000.0),
        (25.0, 150.0),
    ] {
        each_way(980.0, |stage| {
            let slope = degrees.to_radians().tan();
            let jam = -8.0 - 16.0 / slope;
            let [_, roof, body] = stage.spawn([
                block([-600.0, 600.0], [0.0, 50.0]),
                polygon(&[[0.0, 0.0], [-400.0, -400.0 * slope], [0.0, -400.0 * slope]]),
                square([jam - 101.3, -8.0], 16.0).moving([speed, 0.0]),
            ]);
            stage.run(50);
            stage.assert_velocity(body, [0.0, 0.0]);
            stage.run(70);
            // The overlap that is allowed with the roof and the floor lets it this much further in.
            let reach = 2.0 * stage.tolerance() / slope;
            assert_near(stage.position(body), [jam, -8.0], reach);
            assert!(stage.scene.is_sleeping(body));
            let rest = stage.position(body);
            stage.scene.despawn(roof);
            stage.run(30);
            stage.assert_at(body, rest.into());
        });
    }
}

#[test]
fn a_box_turned_too_wide_for_a_smooth_corridor_still_slides_along_it() {
    for (angle, speed) in [(0.28, 100.0), (-0.28, 100.0), (0.3, -250.0), (0.4, 40.0)] {
        each_way(0.0, |stage| {
            let [body, ..] = stage.spawn([
                block([-20.0, 20.0], [-10.0, 10.0]).dynamic(),
                block([-500.0, 500.0], [-65.0, -15.0]),
                block([-500.0, 500.0], [15.0, 65.0]),
            ]);
            stage.step();
            let upright = stage.scene.angle(body).unwrap();
            stage.scene.set_angle(body, upright + angle);
            for _ in 0..60 {
                stage.set_velocity(body, [speed, 0.0]);
                stage.step();
            }
            let at = stage.position(body);
            assert!((at.x - speed).abs() <= 0.25 && at.y.abs() < 5.0, "{at}");
            stage.assert_velocity(body, [speed, 0.0]);
        });
    }
}

#[test]
fn a_crowd_files_through_a_door_without_jumps() {
    for (count, speed, door) in [(400, 80.0, 40.0), (120, 120.0, 30.0)] {
        each_way(0.0, |stage| {
            let mut random = Random(1);
            let crowd = (0..count).map(|index: u16| {
                let (column, row) = (f32::from(index / 20), f32::from(index % 20));
                let at = Vec2::new(-30.0 - 15.0 * column, 15.0 * (row - 9.5));
                ball((at + random.pair(-1.0, 1.0).into()).into(), 6.0).dynamic()
            });
            let jambs = [[-600.0, -door / 2.0], [door / 2.0, 600.0]];
            let ids = stage.spawn_all(crowd.chain(jambs.map(|span| block([0.0, 16.0], span))));
            let crowd = &ids[..count.into()];
            for step in 1..=600 {
                let before = stage.positions(crowd);
                for (&body, &at) in crowd.iter().zip(&before) {
                    let heading = match at.x {
                        ..0.0 => (Vec2::new(8.0, 0.0) - at).normalize_or_zero(),
                        _ => Vec2::X,
                    };
                    stage.set_velocity(body, heading * speed);
                }
                stage.step();
                let moves = stage.moves_since(crowd, &before);
                let jump = moves.into_iter().fold(0.0, f32::max);
                assert!(jump < 6.0 * speed / 80.0, "{jump} px in step {step}");
                stage.assert_overlap_within(crowd, MOVING_OVERLAP);
            }
            // A door under four bodies wide may clog, but not before some are through.
            let through = stage.positions(crowd).into_iter().filter(|at| at.x > 16.0);
            assert!(through.count() >= 5);
        });
    }
}

#[test]
fn a_character_that_cannot_be_shoved_does_not_walk_into_one_against_a_wall() {
    for (speed, other_speed) in [(120.0, -60.0), (400.0, -60.0), (120.0, 0.0), (60.0, -120.0)] {
        for is_shovable in [true, false] {
            each_way(980.0, |stage| {
                let hero = |x: f32, is_shovable| {
                    block([x - 6.0, x + 6.0], [-16.0, 0.0])
                        .character(Character::default().with_shovable(is_shovable))
                };
                let [first, second, ..] = stage.spawn([
                    hero(0.0, false),
                    hero(40.0, is_shovable),
                    block([-600.0, 600.0], [0.0, 50.0]),
                    block([60.0, 100.0], [-100.0, 0.0]),
                ]);
                let apart = |stage: &Stage| stage.position(second) - stage.position(first);
                for _ in 0..180 {
                    stage.set_velocity(second, [other_speed, stage.velocity(second).y]);
                    stage.walk(first, speed);
                    assert!(apart(stage).x >= 12.0 - RESTING_OVERLAP, "{}", apart(stage));
                    assert!(stage.position(second).x <= 54.0 + stage.tolerance());
                }
                assert_near(apart(stage), [12.0, 0.0], RESTING_OVERLAP);
            });
        }
    }
}
