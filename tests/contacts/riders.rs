//! Characters among other moving things.

use jostle::{Character, Phase};

use crate::stage::*;

fn hero(center: [f32; 2]) -> [Thing; 3] {
    [
        square(center, 16.0),
        capsule(center, 12.0, 16.0),
        ball(center, 8.0),
    ]
    .map(|hero| hero.character(Character::default()))
}

#[test]
fn a_character_walks_over_resting_crates() {
    for hero in hero([8.0, -24.0]) {
        each_way(GRAVITY, |stage| {
            let crates =
                (0..30).map(|index| square([8.0 + 16.0 * index as f32, -8.0], 16.0).dynamic());
            let ids = stage.spawn_all(
                [hero.clone(), block([0.0, 500.0], [0.0, 9.0])]
                    .into_iter()
                    .chain(crates),
            );
            for _ in 0..120 {
                stage.walk(ids[0], 200.0);
                assert!(stage.scene.is_grounded(ids[0]));
            }
            stage.assert_at(ids[0], [408.0, -24.0]);
            stage.assert_at(ids[2], [8.0, -8.0]);
        });
    }
}

#[test]
fn a_character_on_a_crate_on_a_lift_stays_on() {
    for hero in hero([0.0, -24.0]) {
        each_way(GRAVITY, |stage| {
            let lift = block([-50.0, 50.0], [0.0, 8.0]).kinematic([40.0, -60.0]);
            let [hero, cargo, _] = stage.spawn([
                hero.clone(),
                square([0.0, -8.0], 16.0).dynamic().rough(1.0),
                lift,
            ]);
            stage.run(20);
            let offset = stage.position(hero) - stage.position(cargo);
            stage.run(200);
            assert_near(
                stage.position(hero) - stage.position(cargo),
                offset,
                stage.tolerance(),
            );
            assert!(stage.scene.is_grounded(hero) && (offset.y + 16.0).abs() < stage.tolerance());
        });
    }
}

#[test]
fn a_platform_that_slides_under_a_wall_leaves_its_rider_at_the_wall() {
    for hero in hero([0.0, -8.0]) {
        each_way(GRAVITY, |stage| {
            let belt = block([-500.0, 50.0], [0.0, 8.0]).kinematic([120.0, 0.0]);
            let [hero, belt, _] =
                stage.spawn([hero.clone(), belt, block([58.0, 70.0], [-90.0, -1.0])]);
            stage.run(90);
            let held = stage.position(hero);
            assert!(
                (50.0..=52.0).contains(&held.x.round()) && stage.scene.is_on_wall(hero),
                "{held}"
            );
            stage.set_velocity(belt, [0.0, 0.0]);
            stage.run(30);
            stage.assert_at(hero, held.into());
        });
    }
}

#[test]
fn a_lift_crushes_its_rider_against_the_ceiling() {
    for hero in hero([0.0, -8.0]) {
        each_way(GRAVITY, |stage| {
            let lift = block([-50.0, 50.0], [0.0, 8.0]).kinematic([0.0, -60.0]);
            let [hero, lift, ceiling] =
                stage.spawn([hero.clone(), lift, block([-90.0, 90.0], [-42.0, -40.0])]);
            stage.run(32);
            stage.assert_at(hero, [0.0, -32.0]);
            assert_eq!(stage.crushed_between(), [[lift, ceiling]]);
        });
    }
}

#[test]
fn a_character_rides_a_moving_ramp_and_a_platform_moved_by_hand() {
    for hero in hero([0.0, -60.0]) {
        each_way(GRAVITY, |stage| {
            let ramp = polygon(&[[-60.0, 20.0], [60.0, -20.0], [60.0, 20.0]]);
            let [hero, ramp] = stage.spawn([hero.clone(), ramp]);
            stage.run(60);
            let offset = stage.position(hero) - stage.position(ramp);
            for step in 1..200 {
                let angle = step as f32 / 10.0;
                stage.move_to(ramp, [50.0 * angle.sin(), 80.0 * (angle.cos() - 1.0)]);
                stage.step();
                assert_near(
                    stage.position(hero) - stage.position(ramp),
                    offset,
                    stage.tolerance(),
                );
            }
            assert_eq!(stage.steps_of(hero, Phase::Exit), []);
        });
    }
}

#[test]
fn a_character_pushes_a_crate_up_a_ramp_and_jumps_from_a_slope() {
    for hero in hero([-60.0, -8.0]) {
        each_way(GRAVITY, |stage| {
            let ramp = polygon(&[[0.0, 0.0], [900.0, -300.0], [900.0, 0.0]]);
            let [hero, cargo, ..] = stage.spawn([
                hero.clone(),
                square([-30.0, -10.0], 20.0).mass(0.2),
                ramp,
                block([-99.0, 0.0], [0.0, 9.0]),
            ]);
            for _ in 0..120 {
                stage.walk(hero, 120.0);
                assert!(
                    stage.scene.is_grounded(hero)
                        && stage.position(cargo).x > stage.position(hero).x + 12.0
                );
            }
            assert!(stage.position(hero).x > 120.0, "{}", stage.position(hero));
            let ground = stage.position(hero);
            stage.set_velocity(hero, [0.0, -600.0]);
            stage.scene.despawn(cargo);
            stage.run(20);
            stage.assert_at(hero, [ground.x, ground.y - 95.0]);
        });
    }
}

#[test]
fn a_rider_that_a_wall_stops_reads_no_speed_while_its_mount_is_stopped_too() {
    each_way(GRAVITY, |stage| {
        let walker = |center| square(center, 16.0).character(Character::default());
        let [rider, mount, ..] = stage.spawn([
            walker([2.0, -24.0]),
            walker([0.0, -8.0]),
            square([-16.0, -8.0], 16.0).mass(1_000.0),
            block([-40.0, -24.0], [-16.0, 0.0]),
            block([10.0, 40.0], [-40.0, -18.0]),
            block([-40.0, 40.0], [0.0, 9.0]),
        ]);
        for _ in 0..30 {
            stage.set_velocity(mount, [-200.0, 0.0]);
            stage.walk(rider, 100.0);
        }
        stage.assert_at(rider, [2.0, -24.0]);
        stage.assert_velocity(rider, [0.0, 0.0]);
    });
}
