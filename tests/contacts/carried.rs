//! What moves a character beside its own velocity: platforms, pushers and wind.

use jostle::{Character, JumpKeeps, Vec2};

use crate::stage::*;
use crate::walkers::*;

fn platform(velocity: [f32; 2]) -> Thing {
    block([-24.0, 24.0], [0.0, 8.0]).kinematic(velocity)
}

#[test]
fn a_character_that_takes_a_ladder_holds_still() {
    for steps_in_the_air in [0, 5] {
        with_walkers(
            [0.0, 0.0],
            16.0,
            &[platform([200.0, 0.0])],
            |stage, hero, _| {
                stage.run(3);
                stage.set_velocity(hero, [0.0, -300.0]);
                stage.run(steps_in_the_air);
                assert_near(stage.carried(hero), [200.0, 0.0], 0.01);
                stage.body(hero).set_gravity_scale(0.0);
                let x = stage.position(hero).x;
                stage.drive(hero, [0.0, -60.0], 5);
                let held = stage.position(hero);
                stage.drive(hero, [0.0, 0.0], 60);
                stage.assert_at(hero, [x, held.y]);
                assert_eq!(stage.carried(hero), Vec2::ZERO);
            },
        );
    }
}

#[test]
fn carried_velocity_can_be_set_and_a_teleport_clears_it() {
    with_walkers(
        [0.0, 0.0],
        16.0,
        &[platform([200.0, 0.0])],
        |stage, hero, _| {
            stage.run(3);
            let (start, wanted) = (stage.position(hero), stage.direction_in([-60.0, 0.0]));
            stage.set_velocity(hero, [0.0, -300.0]);
            stage.body(hero).set_carried_velocity(wanted);
            stage.run(10);
            assert!((stage.position(hero).x - start.x + 10.0).abs() < stage.tolerance());
            assert_near(stage.carried(hero), [-60.0, 0.0], 0.01);
            stage.teleport(hero, [-500.0, -500.0]);
            assert_eq!(stage.carried(hero), Vec2::ZERO);
            stage.run(10);
            assert!((stage.position(hero).x + 500.0).abs() < stage.tolerance());
        },
    );
}

#[test]
fn a_jump_keeps_what_it_is_set_to_keep() {
    for (keeps, lift, kept) in [
        (JumpKeeps::All, 90.0, [120.0, 90.0]),
        (JumpKeeps::AllButDescent, 90.0, [120.0, 0.0]),
        (JumpKeeps::AllButDescent, -90.0, [120.0, -90.0]),
        (JumpKeeps::Nothing, -90.0, [0.0, 0.0]),
    ] {
        let heroes = walkers(
            [0.0, 0.0],
            16.0,
            Character::default().with_jump_keeps(keeps),
        );
        with_each(
            heroes,
            600.0,
            &[platform([120.0, lift])],
            |stage, hero, _| {
                stage.run(3);
                stage.set_velocity(hero, [0.0, -300.0]);
                stage.run(2);
                assert_near(stage.carried(hero), [kept[0], 0.0], 0.01);
                stage.assert_velocity(hero, [0.0, kept[1] - 280.0]);
            },
        );
    }
}

#[test]
fn a_sloping_ceiling_leaves_no_drift() {
    let ceiling = polygon(&[[-200.0, 140.0], [200.0, -260.0], [-200.0, -260.0]]);
    let level = [ground(), ceiling];
    for jump in [-300.0, -400.0] {
        with_walkers([0.0, 0.0], 24.0, &level, |stage, hero, _| {
            stage.set_velocity(hero, [0.0, jump]);
            for _ in 0..90 {
                let before = stage.position(hero);
                let was_free = stage.scene.contacts(hero).count() == 0;
                stage.walk(hero, 0.0);
                if was_free && stage.scene.contacts(hero).count() == 0 {
                    assert_eq!(stage.position(hero).x, before.x);
                }
            }
            assert!(stage.scene.is_grounded(hero) && stage.position(hero).x.abs() < 10.0);
        });
    }
}

#[test]
fn a_shove_in_the_air_lasts_only_while_they_touch() {
    let ram = block([-40.0, -7.0], [-90.0, 90.0]).kinematic([300.0, 0.0]);
    with_walkers([0.0, 0.0], 16.0, &[ram], |stage, hero, level| {
        stage.run(5);
        stage.scene.despawn(level[0]);
        stage.run(20);
        assert!((stage.position(hero).x - 24.0).abs() < stage.tolerance());
    });
}

#[test]
fn wind_moves_a_character_whose_velocity_is_set_in_each_step() {
    let level = [ground(), block([96.0, 120.0], [-200.0, 0.0])];
    for (gravity, character) in [(980.0, Character::default()), (0.0, Character::top_down())] {
        with_each(
            walkers([0.0, 0.0], 16.0, character),
            gravity,
            &level,
            |stage, hero, _| {
                stage.run(60);
                let (wind, y) = (stage.direction_in([60.0, 0.0]), stage.position(hero).y);
                stage.body(hero).set_wind(wind);
                stage.drive(hero, [-20.0, 0.0], 60);
                stage.assert_at(hero, [40.0, y]);
                stage.assert_velocity(hero, [-20.0, 0.0]);
                stage.set_velocity(hero, [0.0, 0.0]);
                stage.run(120);
                stage.assert_at(hero, [90.0, y]);
                stage.body(hero).set_wind([0.0, 0.0]);
                stage.run(30);
                stage.assert_at(hero, [90.0, y]);
            },
        );
    }
}

#[test]
fn a_rider_does_not_lag_behind_the_rider_under_it() {
    let lower = square([0.0, -8.0], 16.0);
    for lower in [
        lower.clone().character(Character::default()),
        lower.dynamic().rough(2.0),
    ] {
        let middle = square([0.0, -24.0], 16.0).character(Character::default());
        let level = [
            block([-200.0, 200.0], [0.0, 8.0]).kinematic([0.0, 0.0]),
            middle,
            lower,
        ];
        with_walkers([0.0, -32.0], 16.0, &level, |stage, hero, level| {
            stage.run(5);
            for speed in [300.0, 0.0, -300.0] {
                stage.set_velocity(level[0], [speed, 0.0]);
                for _ in 0..40 {
                    stage.step();
                    for rider in [hero, level[1]] {
                        let lag = stage.position(rider).x - stage.position(level[2]).x;
                        assert!(lag.abs() < stage.tolerance(), "{lag} at {speed}");
                        assert!(stage.scene.is_grounded(rider));
                    }
                }
            }
        });
    }
}

#[test]
fn a_wall_pushes_a_character_up_a_kerb() {
    for (height, speed) in [(0.5, 60.0), (4.0, 60.0), (2.0, 400.0), (2.0, 15.0)] {
        let level = [
            block([-40.0, -10.0], [-60.0, -4.5]).kinematic([speed, 0.0]),
            ground(),
            block([20.0, 900.0], [-height, 0.0]),
        ];
        with_walkers([0.0, 0.0], 16.0, &level, |stage, hero, _| {
            let y = stage.position(hero).y;
            stage.run((3600.0 / speed) as u32);
            stage.assert_at(hero, [56.0, y - height]);
            assert_eq!(stage.log.crushes.len(), 0);
        });
    }
}

#[test]
fn a_jump_from_a_lift_that_is_moved_once_a_frame_lands_where_it_left() {
    for frames_a_second in [30, 60, 144] {
        for jump_frame in 10..15 {
            let level = [block([-24.0, 24.0], [0.0, 8.0])];
            with_walkers([0.0, 0.0], 16.0, &level, |stage, hero, level| {
                let seconds = 1.0 / frames_a_second as f32;
                for frame in 1..=frames_a_second + jump_frame {
                    stage.move_to(level[0], [100.0 * seconds * frame as f32, 0.0]);
                    if frame == jump_frame {
                        stage.set_velocity(hero, [0.0, -300.0]);
                    }
                    stage.scene.update(seconds, &mut stage.log);
                }
                let offset = stage.position(hero) - stage.position(level[0]);
                assert!(
                    stage.scene.is_grounded(hero) && offset.x.abs() < 2.0,
                    "{offset} at {frames_a_second}"
                );
            });
        }
    }
}

#[test]
fn up_stays_as_it_was_when_the_gravity_scale_is_zero() {
    with_walkers(
        [0.0, 0.0],
        16.0,
        &[block([-99.0, 99.0], [-40.0, -30.0])],
        |stage, hero, _| {
            for scale in [-1.0, 0.0] {
                stage.body(hero).set_gravity_scale(scale);
                (0..20).for_each(|_| stage.walk(hero, 60.0));
                assert!(stage.scene.is_grounded(hero) && !stage.scene.is_on_ceiling(hero));
            }
        },
    );
}
