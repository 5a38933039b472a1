use jostle::Rigidbody;

use crate::stage::*;

fn floor() -> Thing {
    block([0.0, 300.0], [200.0, 202.0])
}

fn press() -> Thing {
    block([80.0, 140.0], [150.0, 170.0])
}

#[test]
fn a_press_crushes_once_and_goes_on() {
    let player = block([100.0, 116.0], [184.0, 200.0]);
    let walker = player.clone().character(Default::default());
    for player in [
        player.clone().dynamic(),
        player.dynamic().bouncy(0.5).rough(0.5),
        ball([108.0, 192.0], 8.0).dynamic(),
        walker,
    ] {
        for floor in [floor(), tiles([0.0, 200.0], &["############"])] {
            each_way(GRAVITY, |stage| {
                let [floor, player, press] = stage.spawn([
                    floor.clone(),
                    player.clone(),
                    press().kinematic([0.0, 60.0]),
                ]);
                for _ in 0..70 {
                    stage.step();
                    stage.assert_at(player, [108.0, 192.0]);
                }
                stage.assert_velocity(press, [0.0, 60.0]);
                let [(step, crush)] = stage.log.crushes[..] else {
                    panic!("{:?}", stage.log.crushes)
                };
                assert!((15..=17).contains(&step) && crush.depth > 0.0);
                assert_eq!((crush.object, crush.between), (player, [press, floor]));
            });
        }
    }
}

#[test]
fn a_press_that_the_game_moves_by_hand_crushes_too() {
    for teleports in [false, true] {
        each_way(GRAVITY, |stage| {
            let [floor, player, press] =
                stage.spawn([floor(), square([108.0, 192.0], 16.0).dynamic(), press()]);
            for step in 1..40 {
                let position = [110.0, 160.0 + step as f32];
                if teleports {
                    stage.teleport(press, position)
                } else {
                    stage.move_to(press, position)
                }
                stage.step();
                stage.assert_at(player, [108.0, 192.0]);
            }
            assert_eq!(stage.crushed_between(), [[press, floor]]);
        });
    }
}

#[test]
fn every_body_in_a_squeezed_row_is_crushed() {
    each_way(0.0, |stage| {
        let [a, b, c] = [192.0, 176.0, 160.0].map(|y| square([108.0, y], 16.0).dynamic());
        let [floor, a, b, c, press] = stage.spawn([
            floor(),
            a,
            b,
            c,
            block([80.0, 140.0], [100.0, 140.0]).kinematic([0.0, 120.0]),
        ]);
        for _ in 0..14 {
            stage.step();
            assert!(stage.position(a).y < 192.0 + stage.tolerance());
            assert!(
                [a, b, c]
                    .iter()
                    .all(|&body| (stage.position(body).x - 108.0).abs() < stage.tolerance())
            );
        }
        let mut crushed: Vec<_> = stage
            .log
            .crushes
            .iter()
            .map(|(_, crush)| (crush.object, crush.between))
            .collect();
        let mut expected = [a, b, c].map(|body| (body, [press, floor]));
        crushed.sort();
        expected.sort();
        assert_eq!(crushed, expected);
    });
}

#[test]
fn a_press_that_lifts_leaves_the_body_at_rest_and_can_crush_again() {
    each_way(GRAVITY, |stage| {
        let [_, player, press] = stage.spawn([
            floor(),
            square([108.0, 192.0], 16.0).dynamic(),
            press().kinematic([0.0, 0.0]),
        ]);
        for speed in [60.0, -60.0, 60.0, -60.0] {
            stage.set_velocity(press, [0.0, speed]);
            for _ in 0..24 {
                stage.step();
                stage.assert_at(player, [108.0, 192.0]);
            }
        }
        assert_eq!(stage.log.crushes.len(), 2);
    });
}

#[test]
fn a_press_that_stops_at_an_exact_fit_does_not_crush() {
    each_way(GRAVITY, |stage| {
        let [_, _, press] = stage.spawn([floor(), square([108.0, 192.0], 16.0).dynamic(), press()]);
        stage.move_to(press, [110.0, 174.0]);
        stage.run(30);
        assert!(stage.log.crushes.is_empty());
    });
}

#[test]
fn the_fastest_press_cannot_force_a_body_through_a_thin_wall() {
    each_way(0.0, |stage| {
        let [_, player, _] = stage.spawn([
            floor(),
            ball([108.0, 180.0], 4.0).dynamic(),
            press().kinematic([0.0, 50_000.0]),
        ]);
        stage.run(5);
        assert!(stage.position(player).y < 196.0 + stage.tolerance());
        assert_eq!(stage.log.crushes.len(), 1);
    });
}

#[test]
fn a_press_of_tiles_pushes_nothing_aside_at_its_seams() {
    let victims = [
        square([107.0, 192.0], 16.0),
        ball([107.0, 192.0], 8.0),
        capsule([107.0, 192.0], 24.0, 16.0),
    ];
    for victim in victims {
        for speed in [1.0, 5.0, 25.0] {
            each_way(GRAVITY, |stage| {
                let press = tiles([62.0, 162.0], &["#####"]);
                let [floor, victim, press] =
                    stage.spawn([floor(), victim.clone().dynamic(), press]);
                for step in 1..40_u8 {
                    let fallen = f32::min(speed * f32::from(step), 25.0);
                    stage.move_to(press, [62.0, 162.0 + fallen]);
                    stage.step();
                    stage.assert_at(victim, [107.0, 192.0]);
                }
                assert_eq!(stage.crushed_between(), [[press, floor]]);
            });
        }
    }
}

#[test]
fn a_body_that_is_wedged_between_two_walls_of_one_map_stays_between_them() {
    let shaft = ["##.##"; 12];
    for body in [Rigidbody::dynamic(), Rigidbody::dynamic().spinning()] {
        each_way(0.0, |stage| {
            let victim = square([40.0, 96.0], 20.0).body(body.clone());
            let [_, victim] = stage.spawn([tiles([0.0, 0.0], &shaft), victim]);
            for _ in 0..30 {
                stage.set_velocity(victim, [100.0, 0.0]);
                stage.step();
                assert_near(
                    stage.position(victim),
                    [40.0, 96.0],
                    2.0 + stage.tolerance(),
                );
            }
        });
    }
}
