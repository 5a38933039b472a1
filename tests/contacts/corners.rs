//! Inside corners, corner correction, and characters that are seen from above.

use jostle::{Character, Vec2};

use crate::stage::*;
use crate::walkers::*;

#[test]
fn a_ball_that_is_driven_into_a_blunt_corner_rests_in_it() {
    for depth in [36.0, 10.0, 90.0] {
        let level =
            [-100.0, 100.0].map(|y| polygon(&[[0.0, 0.0], [-depth, y], [50.0, y], [50.0, 0.0]]));
        let body = ball([-40.0, 3.0], 12.0);
        let bodies = [
            body.clone().character(Character::default()),
            body.clone().character(Character::top_down()),
            body.dynamic(),
        ];
        with_each(bodies, 0.0, &level, |stage, body, _| {
            stage.drive(body, [200.0, 0.0], 60);
            for _ in 0..10 {
                stage.drive(body, [200.0, 0.0], 1);
                stage.assert_at(body, [-0.12 * Vec2::new(depth, 100.0).length(), 0.0]);
                stage.assert_velocity(body, [0.0, 0.0]);
            }
        });
    }
}

#[test]
fn a_top_down_character_has_walls_on_all_sides_and_does_not_fall() {
    let room = [tiles(
        [-40.0, -40.0],
        &["#####", "#   #", "#   #", "#   #", "#####"],
    )];
    for gravity in [0.0, 980.0] {
        for heading in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            let hero = square([0.0, 0.0], 12.0).character(Character::top_down());
            with_each([hero], gravity, &room, |stage, hero, _| {
                stage.run(10);
                stage.assert_at(hero, [0.0, 0.0]);
                stage.drive(hero, (heading * 120.0).into(), 20);
                stage.assert_at(hero, (heading * 18.0).into());
                let wall = stage.scene.wall(hero).unwrap();
                assert_eq!(stage.direction_out(wall.normal), -heading);
                assert!(!stage.scene.is_grounded(hero) && !stage.scene.is_on_ceiling(hero));
            });
        }
    }
}

#[test]
fn a_top_down_character_is_nudged_into_a_door_from_every_side() {
    let cross = [tiles(
        [-56.0, -56.0],
        &[
            "### ###", "#     #", "#     #", "       ", "#     #", "#     #", "### ###",
        ],
    )];
    let character = Character::top_down().with_corner_correction(6.0);
    for heading in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        for (aside, passes) in [(3.0, true), (-6.0, true), (6.5, false), (-15.0, false)] {
            let hero = square((heading.perp() * aside).into(), 16.0).character(character);
            with_each([hero], 0.0, &cross, |stage, hero, _| {
                stage.drive(hero, (heading * 120.0).into(), 40);
                let end = if passes {
                    heading * 80.0
                } else {
                    heading * 32.0 + heading.perp() * aside
                };
                stage.assert_at(hero, end.into());
            });
        }
    }
}

#[test]
fn a_top_down_character_is_not_nudged_at_the_seams_of_a_wall() {
    let heroes = walkers(
        [0.0, 0.0],
        12.0,
        Character::top_down().with_corner_correction(6.0),
    );
    with_each(
        heroes,
        0.0,
        &[tiles([-16.0, 0.0], &[&"#".repeat(30)])],
        |stage, hero, _| {
            let mut x = 0.0;
            for velocity in [[90.0, 90.0], [150.0, 30.0], [24.0, 150.0]] {
                for _ in 0..60 {
                    stage.drive(hero, velocity, 1);
                    x += velocity[0] / 60.0;
                    stage.assert_at(hero, [x, -6.0]);
                }
            }
        },
    );
}

#[test]
fn a_dash_that_clips_a_corner_is_nudged_over_or_under_it() {
    for (wall, correction, end) in [
        ([-3.0, 50.0], 4.0, [100.0, -11.0]),
        ([-50.0, -12.0], 4.0, [100.0, -4.0]),
        ([-5.0, 50.0], 4.0, [34.0, -8.0]),
        ([-3.0, 50.0], 0.0, [34.0, -8.0]),
    ] {
        let character = Character::default().with_corner_correction(4.0);
        let [hero, ..] = walkers([0.0, 0.0], 16.0, character.with_side_correction(correction));
        with_each(
            [hero],
            980.0,
            &[block([40.0, 200.0], wall)],
            |stage, hero, _| {
                stage.body(hero).set_gravity_scale(0.0);
                stage.drive(hero, [600.0, 0.0], 10);
                stage.assert_at(hero, end);
            },
        );
    }
}
