//! Bodies that spin, between things that cannot yield.

use jostle::{ObjectId, Vec2};

use crate::rig::*;

fn tile_floor() -> Thing {
    tiles([-96.0, 0.0], &["############"])
}

/// Lowers a press by `speed` pixels a step, and then leaves it there for a while.
fn lower(stage: &mut Stage, press: ObjectId, travel: f32, speed: f32, check: impl Fn(&Stage)) {
    let start = stage.position(press);
    for step in 1..(travel / speed) as u8 + 10 {
        let fallen = (speed * f32::from(step)).min(travel);
        stage.move_to(press, [start.x, start.y + fallen]);
        stage.step();
        check(stage);
    }
}

#[test]
fn a_press_crushes_a_spinning_body_once_and_leaves_it_on_the_floor() {
    for victim in [square([0.0, -8.0], 16.0), ball([0.0, -8.0], 8.0)] {
        each_way(G, |stage| {
            let press = block([-40.0, 40.0], [-50.0, -30.0]).kinematic([0.0, 60.0]);
            let [floor, victim, press] = stage.spawn([floor(), victim.clone().spinning(), press]);
            for _ in 0..22 {
                stage.step();
                assert_near(stage.position(victim), [0.0, -8.0], STILL_OVERLAP);
            }
            assert_eq!(stage.crushed_between(), [[press, floor]]);
        });
    }
}

#[test]
fn a_press_that_passes_the_middle_of_a_spinning_body_in_one_step_crushes_it() {
    for victim in [square([3.0, -8.0], 16.0), ball([0.0, -8.0], 8.0)] {
        for (thickness, bottom) in [(2.0, -4.0), (4.0, -1.0), (20.0, 4.0), (20.0, 14.0)] {
            each_way(G, |stage| {
                let press = block([-40.0, 40.0], [-30.0 - thickness, -30.0]);
                let [floor, victim, press] =
                    stage.spawn([floor(), victim.clone().spinning(), press]);
                stage.step();
                let start = stage.position(victim);
                stage.move_to(press, [0.0, bottom - 0.5 * thickness]);
                for _ in 0..10 {
                    stage.step();
                    assert_near(stage.position(victim), [start.x, start.y], STILL_OVERLAP);
                }
                assert_eq!(stage.crushed_between(), [[press, floor]]);
            });
        }
    }
}

#[test]
fn a_turning_lid_crushes_what_cannot_slip_out() {
    let victim = square([80.0, 4.0], 16.0).rough(1.0);
    for victim in [victim.clone().dynamic(), victim.spinning()] {
        each_way(G, |stage| {
            let floor = block([-200.0, 200.0], [12.0, 40.0]);
            let [floor, victim, lid] = stage.spawn([floor, victim.clone(), arm(120.0)]);
            stage.set_angle(lid, -0.2);
            for step in 1..=20_u8 {
                stage.turn_to(lid, 0.01 * f32::from(step) - 0.2);
                stage.step();
                assert!(stage.overlap(victim, floor) <= STILL_OVERLAP);
            }
            assert_eq!(stage.crushed_between(), [[lid, floor]]);
        });
    }
}

/// Lowers a thin press and one of tiles into a box, on a plain floor and on tiles.
fn crush_box(travel: f32, speed: f32, check: impl Fn(Vec2)) {
    let presses = [
        block([-40.0, 40.0], [-26.0, -22.0]),
        tiles([-40.0, -38.0], &["#####"]),
    ];
    for press in presses {
        for ground in [floor(), tile_floor()] {
            each_way(G, |stage| {
                let victim = square([3.0, -8.0], 16.0).spinning();
                let [ground, victim, press] = stage.spawn([ground.clone(), victim, press.clone()]);
                lower(stage, press, travel, speed, |stage| {
                    check(stage.position(victim))
                });
                assert_eq!(stage.crushed_between(), [[press, ground]]);
            });
        }
    }
}

#[test]
fn a_slow_press_that_stops_deep_in_a_body_leaves_it_where_it_was() {
    for travel in [13.0, 25.0] {
        crush_box(travel, 1.0, |at| assert_near(at, [3.0, -8.0], 0.5));
    }
}

#[test]
fn a_press_that_passes_the_middle_of_a_body_in_one_step_crushes_it_on_tiles_too() {
    crush_box(17.0, 17.0, |at| assert_close(at.y, -8.0, 1.0, "height"));
}

#[test]
fn every_body_in_a_squeezed_stack_is_crushed() {
    for count in [2, 3, 6_u8] {
        for ground in [floor(), tile_floor()] {
            each_way(G, |stage| {
                let top = -16.0 * f32::from(count);
                let press = block([-40.0, 40.0], [top - 22.0, top - 2.0]);
                let [ground, press] = stage.spawn([ground.clone(), press]);
                let mut stack =
                    stage.spawn_all((0..count).map(|place| {
                        square([3.0, -8.0 - 16.0 * f32::from(place)], 16.0).spinning()
                    }));
                lower(stage, press, 8.0, 0.5, |stage| {
                    assert_near(stage.position(stack[0]), [3.0, -8.0], 1.0);
                });
                let crushes = stage.log.crushes.iter();
                let mut crushed: Vec<_> = crushes.map(|(_, crush)| crush.object).collect();
                crushed.sort();
                stack.sort();
                assert_eq!(crushed, stack);
                assert!((stage.crushed_between().iter()).all(|ends| *ends == [press, ground]));
            });
        }
    }
}
