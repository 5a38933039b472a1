//! Characters that refuse to be shoved, against what is steered into them.

use jostle::Character;

use crate::measure::{MOVING_OVERLAP, RESTING_OVERLAP};
use crate::stage::*;
use crate::walkers::*;

#[test]
fn characters_in_a_row_never_end_inside_each_other() {
    for gravity in [0.0, 980.0] {
        for seed in 0..40 {
            each_way(gravity, |stage| {
                let mut random = Random(seed);
                let walkers = [-60.0, -20.0, 20.0, 60.0].map(|x| {
                    let walker = block([x - 6.0, x + 6.0], [-16.0, 0.0]);
                    match random.between(0.0, 5.0) as u32 {
                        0 => walker.mass(20.0),
                        1 | 2 => walker.character(Character::default()),
                        _ => walker.character(Character::default().with_shovable(false)),
                    }
                });
                let walkers = stage.spawn(walkers);
                stage.spawn([
                    block([-200.0, 200.0], [0.0, 50.0]),
                    block([80.0, 120.0], [-100.0, 0.0]),
                    block([-120.0, -80.0], [-100.0, 0.0]),
                ]);
                for _ in 0..4 {
                    let speeds = walkers.map(|_| random.between(-300.0, 300.0));
                    for _ in 0..45 {
                        for (walker, speed) in walkers.into_iter().zip(speeds) {
                            stage.set_velocity(walker, [speed, stage.velocity(walker).y]);
                        }
                        stage.step();
                        let places = walkers.map(|walker| stage.position(walker).x);
                        let least = 12.0 - RESTING_OVERLAP;
                        assert!(
                            places.windows(2).all(|pair| pair[1] - pair[0] >= least)
                                && places.iter().all(|x| x.abs() <= 74.0 + stage.tolerance()),
                            "seed {seed}: {places:?} at {speeds:?}"
                        );
                    }
                }
                assert_eq!(stage.log.crushes.len(), 0, "seed {seed}");
            });
        }
    }
}

#[test]
fn one_that_refuses_is_never_driven_back() {
    for mass in [1.0, 100.0] {
        each_way(980.0, |stage| {
            let [hero, brute, _] = stage.spawn([
                square([0.0, -8.0], 16.0).character(Character::default().with_shovable(false)),
                square([50.3, -8.0], 16.0).mass(mass),
                block([-600.0, 600.0], [0.0, 50.0]),
            ]);
            for _ in 0..60 {
                let before = stage.position(hero).x;
                stage.set_velocity(brute, [-200.0, 0.0]);
                stage.walk(hero, 60.0);
                assert!(stage.position(hero).x >= before - stage.tolerance());
            }
        });
    }
}

#[test]
fn characters_that_jump_on_each_other_stay_apart() {
    let room = tiles(
        [-64.0, -64.0],
        &["########", "#      #", "#      #", "#     /#", "########"],
    );
    for (gravity, character) in [(980.0, Character::default()), (0.0, Character::top_down())] {
        for seed in 0..12 {
            each_way(gravity, |stage| {
                let mut random = Random(seed);
                let crowd = stage.spawn_all((0..6).map(|place| {
                    let character = character.with_shovable(random.between(0.0, 1.0) < 0.5);
                    walkers([14.0 * place as f32 - 41.0, -24.0], 16.0, character)[place % 3].clone()
                }));
                stage.spawn([room.clone()]);
                for _ in 0..10 {
                    let velocities: Vec<_> =
                        crowd.iter().map(|_| random.pair(-240.0, 240.0)).collect();
                    for _ in 0..24 {
                        for (&walker, &[x, y]) in crowd.iter().zip(&velocities) {
                            let is_steered =
                                gravity == 0.0 || y < -120.0 && stage.scene.is_grounded(walker);
                            let y = if is_steered {
                                y
                            } else {
                                stage.velocity(walker).y
                            };
                            stage.set_velocity(walker, [x, y]);
                        }
                        stage.step();
                        stage.assert_overlap_within(&crowd, MOVING_OVERLAP);
                    }
                }
            });
        }
    }
}
