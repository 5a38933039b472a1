use jostle::{Character, ObjectId, Phase, Vec2};

use crate::stage::*;

/// A 12 by 16 box and capsule with their feet here.
fn heroes([x, feet]: [f32; 2], character: Character) -> [Thing; 2] {
    [
        block([x - 6.0, x + 6.0], [feet - 16.0, feet]),
        capsule([x, feet - 8.0], 12.0, 16.0),
    ]
    .map(|hero| hero.character(character))
}

fn with_each_hero(
    feet: [f32; 2],
    character: Character,
    level: &[Thing],
    case: impl Fn(&mut Stage, ObjectId, &[ObjectId]),
) {
    for hero in heroes(feet, character) {
        each_way(GRAVITY, |stage| {
            let ids = stage.spawn_all([hero.clone()].into_iter().chain(level.to_vec()));
            case(stage, ids[0], &ids[1..]);
        });
    }
}

fn walk_grounded(stage: &mut Stage, hero: ObjectId, speed: f32, steps: u32) {
    for _ in 0..steps {
        let before = stage.position(hero);
        stage.walk(hero, speed);
        assert!(
            stage.scene.is_grounded(hero),
            "airborne at {} from {before}",
            stage.position(hero)
        );
        assert!(
            (stage.position(hero).x - before.x - speed / 60.0).abs() < stage.tolerance(),
            "held up at {} from {before}",
            stage.position(hero)
        );
        stage.assert_velocity(hero, [speed, 0.0]);
    }
}

fn floor() -> Thing {
    block([-500.0, 1000.0], [0.0, 20.0])
}

#[test]
fn a_walk_along_a_tile_map_is_one_contact() {
    with_each_hero(
        [8.0, 0.0],
        Character::default(),
        &[tiles([0.0, 0.0], &[&"#".repeat(21)])],
        |stage, hero, _| {
            for _ in 0..120 {
                walk_grounded(stage, hero, 120.0, 1);
                let [hit] = stage.scene.contacts(hero).collect::<Vec<_>>()[..] else {
                    panic!("one contact")
                };
                let (column, underfoot) = (
                    hit.other_cell.unwrap()[0] as f32,
                    stage.position(hero).x / 16.0,
                );
                assert!(
                    [column, 20.0 - column]
                        .iter()
                        .any(|column| (column + 0.5 - underfoot).abs() <= 0.51)
                );
            }
            assert_eq!(
                (
                    stage.steps_of(hero, Phase::Enter),
                    stage.steps_of(hero, Phase::Exit)
                ),
                (vec![1], vec![])
            );
        },
    );
}

#[test]
fn floor_wall_and_ceiling_of_one_map_are_told_apart() {
    let cave = tiles([0.0, -32.0], &["  ####", "     #", "######"]);
    with_each_hero(
        [8.0, 0.0],
        Character::default(),
        &[cave],
        |stage, hero, _| {
            stage.step();
            assert!(!stage.scene.is_on_wall(hero) && !stage.scene.is_on_ceiling(hero));
            (0..60).for_each(|_| stage.walk(hero, 120.0));
            stage.assert_at(hero, [74.0, -8.0]);
            stage.assert_velocity(hero, [0.0, 0.0]);
            assert!(
                stage.scene.is_grounded(hero)
                    && stage.scene.is_on_wall(hero)
                    && stage.scene.is_on_ceiling(hero)
            );
            assert_eq!(
                (
                    stage.normals(hero).len(),
                    stage.steps_of(hero, Phase::Enter).len()
                ),
                (3, 1)
            );
        },
    );
}

#[test]
fn an_idle_character_rides_a_platform_through_instant_reversals() {
    for platform in [
        block([-30.0, 30.0], [0.0, 8.0]),
        block([-30.0, 30.0], [0.0, 8.0]).ledge(),
    ] {
        with_each_hero(
            [0.0, 0.0],
            Character::default(),
            &[platform.kinematic([0.0, 0.0])],
            |stage, hero, level| {
                for velocity in [
                    [60.0, -120.0],
                    [-60.0, 120.0],
                    [900.0, -900.0],
                    [-900.0, 900.0],
                    [0.0, 0.0],
                ] {
                    stage.set_velocity(level[0], velocity);
                    for _ in 0..60 {
                        stage.step();
                        assert_near(
                            stage.position(hero) - stage.position(level[0]),
                            [0.0, -12.0],
                            stage.tolerance(),
                        );
                        assert!(stage.scene.is_grounded(hero));
                        stage.assert_velocity(hero, [0.0, 0.0]);
                    }
                }
            },
        );
    }
}

#[test]
fn a_jump_on_a_moving_platform_lands_where_it_began() {
    with_each_hero(
        [0.0, 0.0],
        Character::default(),
        &[block([-30.0, 30.0], [0.0, 8.0]).kinematic([200.0, -50.0])],
        |stage, hero, level| {
            stage.run(3);
            stage.set_velocity(hero, [0.0, -400.0]);
            stage.run(5);
            assert!(!stage.scene.is_grounded(hero));
            (0..60).for_each(|_| stage.walk(hero, 0.0));
            assert_near(
                stage.position(hero) - stage.position(level[0]),
                [0.0, -12.0],
                stage.tolerance(),
            );
        },
    );
}

#[test]
fn a_ramp_is_crossed_both_ways_without_a_hop_or_a_drift() {
    let polygons = vec![
        block([-200.0, 100.0], [200.0, 220.0]),
        polygon(&[[100.0, 200.0], [164.0, 136.0], [164.0, 200.0]]),
        block([164.0, 500.0], [136.0, 220.0]),
    ];
    let rows = [
        "          /##########",
        "         /###########",
        "        /############",
        "       /#############",
        "#####################",
    ];
    for level in [polygons, vec![tiles([-12.0, 136.0], &rows)]] {
        for (speed, steps) in [(240.0, 60), (37.0, 389), (1200.0, 12)] {
            with_each_hero(
                [12.0, 200.0],
                Character::default(),
                &level,
                |stage, hero, _| {
                    walk_grounded(stage, hero, speed, steps);
                    assert!((stage.position(hero).y - 128.0).abs() < stage.tolerance());
                    walk_grounded(stage, hero, -speed, steps);
                    stage.assert_at(hero, [12.0, 192.0]);
                    walk_grounded(stage, hero, speed, steps / 2);
                    let rest = stage.position(hero);
                    walk_grounded(stage, hero, 0.0, 300);
                    stage.assert_at(hero, rest.into());
                },
            );
        }
    }
}

#[test]
fn a_fall_onto_a_slope_does_not_slide() {
    with_each_hero(
        [32.0, -150.0],
        Character::default(),
        &[polygon(&[[0.0, 0.0], [64.0, -64.0], [64.0, 0.0]])],
        |stage, hero, _| {
            stage.run(60);
            assert!(
                (stage.position(hero).x - 32.0).abs() < stage.tolerance()
                    && stage.scene.is_grounded(hero)
            );
            stage.assert_velocity(hero, [0.0, 0.0]);
            assert!(stage.heard(hero, Phase::Enter)[0].1.impact_speed > 400.0);
        },
    );
}

#[test]
fn a_slope_over_the_limit_cannot_be_climbed_or_stood_on() {
    let cliff = polygon(&[[20.0, 0.0], [120.0, -173.0], [120.0, 0.0]]);
    with_each_hero(
        [0.0, 0.0],
        Character::default(),
        &[floor(), cliff.clone()],
        |stage, hero, _| {
            (0..60).for_each(|_| stage.walk(hero, 240.0));
            assert!(
                (stage.position(hero).y + 8.0).abs() < stage.tolerance()
                    && stage.scene.is_on_wall(hero)
            );
            stage.set_velocity(hero, [240.0, -300.0]);
            for _ in 0..90 {
                stage.walk(hero, 240.0);
                assert!(stage.position(hero).y > -34.0, "{}", stage.position(hero));
            }
            assert!((stage.position(hero).y + 8.0).abs() < stage.tolerance());
        },
    );
    with_each_hero(
        [0.0, 0.0],
        Character::default().with_slope_limit(65_f32.to_radians()),
        &[floor(), cliff],
        |stage, hero, _| {
            walk_grounded(stage, hero, 120.0, 50);
        },
    );
}

#[test]
fn low_steps_are_climbed_and_higher_ones_block() {
    for speed in [30.0, 120.0, 900.0] {
        for height in [1.0, 4.0, 4.5, 12.0] {
            with_each_hero(
                [0.0, 0.0],
                Character::default(),
                &[floor(), block([20.0, 900.0], [-height, 0.0])],
                |stage, hero, _| {
                    let steps = (3600.0 / speed) as u32;
                    if height <= 4.0 {
                        walk_grounded(stage, hero, speed, steps);
                        stage.assert_at(hero, [60.0, -8.0 - height]);
                    } else {
                        (0..steps).for_each(|_| stage.walk(hero, speed));
                        assert!(
                            stage.position(hero).x < 15.0
                                && (stage.position(hero).y + 8.0).abs() < stage.tolerance(),
                            "{}",
                            stage.position(hero)
                        );
                    }
                },
            );
        }
    }
}

#[test]
fn stairs_are_followed_down_and_a_cliff_is_not() {
    let stairs: Vec<Thing> = (0..6)
        .map(|step| {
            block(
                [24.0 * step as f32, 24.0 * step as f32 + 24.0],
                [8.0 * step as f32, 60.0],
            )
        })
        .chain([block([0.0, 500.0], [60.0, 70.0])])
        .collect();
    with_each_hero(
        [10.0, 0.0],
        Character::default(),
        &stairs,
        |stage, hero, _| {
            walk_grounded(stage, hero, 120.0, 62);
            stage.assert_at(hero, [134.0, 32.0]);
            (0..10).for_each(|_| stage.walk(hero, 120.0));
            assert!(!stage.scene.is_grounded(hero));
        },
    );
}

#[test]
fn a_character_pushes_a_crate_and_stands_on_one() {
    with_each_hero(
        [0.0, 0.0],
        Character::default(),
        &[
            floor(),
            square([30.0, -8.0], 16.0).dynamic().rough(0.5),
            block([100.0, 120.0], [-50.0, 0.0]),
        ],
        |stage, hero, level| {
            (0..120).for_each(|_| stage.walk(hero, 120.0));
            stage.assert_at(level[1], [92.0, -8.0]);
            stage.assert_at(hero, [78.0, -8.0]);
            stage.set_velocity(hero, [0.0, -350.0]);
            (0..120).for_each(|_| stage.walk(hero, 120.0));
            stage.assert_at(hero, [94.0, -24.0]);
            assert!(stage.scene.is_grounded(hero));
        },
    );
}

#[test]
fn characters_that_refuse_to_be_shoved_stop_each_other() {
    let stubborn = Character::default().with_shovable(false);
    for gravity in [0.0, GRAVITY] {
        for (other_speed, ends) in [(0.0, [32.0, 48.0]), (-60.0, [24.0, 40.0])] {
            each_way(gravity, |stage| {
                let [first, second] =
                    [8.0, 48.0].map(|x| square([x, -8.0], 16.0).character(stubborn));
                let [first, second, _] = stage.spawn([first, second, floor()]);
                for _ in 0..90 {
                    stage.set_velocity(second, [other_speed, 0.0]);
                    stage.walk(first, 120.0);
                }
                stage.assert_at(first, [ends[0], -8.0]);
                stage.assert_at(second, [ends[1], -8.0]);
            });
        }
    }
}

#[test]
fn a_heavy_crate_shoves_only_a_character_that_allows_it() {
    for is_shovable in [false, true] {
        let level = [
            floor(),
            square([-200.0, -8.0], 16.0)
                .mass(100.0)
                .moving([250.0, 0.0]),
        ];
        with_each_hero(
            [0.0, 0.0],
            Character::default().with_shovable(is_shovable),
            &level,
            |stage, hero, _| {
                stage.run(70);
                assert_eq!(
                    stage.position(hero).x.abs() > stage.tolerance(),
                    is_shovable,
                    "{}",
                    stage.position(hero)
                );
            },
        );
    }
}

#[test]
fn a_jump_that_clips_a_corner_is_nudged_past_it() {
    for (clip, correction, passes) in [
        (2.0, 4.0, true),
        (4.0, 4.0, true),
        (5.0, 4.0, false),
        (2.0, 0.0, false),
    ] {
        each_way(GRAVITY, |stage| {
            let [hero, _] = heroes(
                [0.0, 0.0],
                Character::default().with_corner_correction(correction),
            );
            let [hero, _, _] = stage.spawn([hero, floor(), tiles([6.0 - clip, -56.0], &["###"])]);
            stage.run(2);
            stage.set_velocity(hero, [0.0, -600.0]);
            stage.run(8);
            if passes {
                stage.assert_at(hero, [-clip, -70.0]);
                stage.assert_velocity(hero, [0.0, -360.0]);
            } else {
                assert!(
                    stage.position(hero).y > -32.1
                        && stage.position(hero).x.abs() < stage.tolerance()
                );
            }
        });
    }
}

#[test]
fn without_gravity_a_character_slides_along_walls_and_up_is_up_the_screen() {
    each_way(0.0, |stage| {
        let [hero, _] = stage.spawn([
            ball([0.0, -20.0], 6.0).character(Character::default()),
            floor(),
        ]);
        for _ in 0..60 {
            stage.set_velocity(hero, Vec2::new(100.0, 100.0));
            stage.step();
        }
        stage.assert_at(hero, [100.0, -6.0]);
        assert_eq!(stage.scene.is_grounded(hero), !stage.is_turned());
    });
}
