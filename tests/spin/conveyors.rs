//! Surfaces that move while their colliders do not.

use jostle::{Collider, ObjectId, Shape, TileMap, TilePart};

use crate::rig::*;

/// Its top is y = 0, and runs at 60 px/s along x.
fn belt(stage: &mut Stage) -> ObjectId {
    let belt = Collider::rect(1_600.0, 16.0).with_surface_velocity(stage.local([60.0, 0.0]));
    stage.fixture([0.0, 8.0], belt)
}

fn tiled_belt(stage: &mut Stage) -> ObjectId {
    let mut map = TileMap::new([16.0, 16.0], 100, 1).unwrap();
    let part = TilePart::new(Shape::rect(16.0, 16.0), [8.0, 8.0]);
    let part = part.with_surface_velocity(stage.local([60.0, 0.0]));
    let tile = map.create_tile([part]).unwrap();
    (0..100).for_each(|column| assert!(map.set(column, 0, tile)));
    stage.fixture([0.0, 0.0], Collider::tiles(map).with_offset([-800.0, 0.0]))
}

fn each_belt(case: impl Fn(&mut Stage)) {
    for build in [belt, tiled_belt] {
        each_way(G, |stage| {
            build(stage);
            case(stage);
        });
    }
}

#[test]
fn a_belt_carries_a_hero_at_once_and_adds_to_its_walk() {
    for walk in [0.0, 100.0, -60.0] {
        each_belt(|stage| {
            let [hero] = stage.spawn([hero([0.0, -8.0])]);
            for _ in 0..120 {
                stage.walk(hero, walk);
                assert!(stage.scene.is_grounded(hero));
            }
            // It finds its ground in the first step.
            assert_near(stage.position(hero), [120.0 + 2.0 * walk, -8.0], 1.1);
            let carried = stage.body(hero).carried_velocity();
            assert_near(stage.direction_out(carried), [60.0, 0.0], 0.05);
        });
    }
}

#[test]
fn a_belt_brings_a_crate_up_to_speed_by_friction_and_keeps_it_awake() {
    let load = square([0.0, -8.0], 16.0).rough(0.25);
    for load in [load.clone().dynamic(), load.spinning()] {
        each_belt(|stage| {
            let [load] = stage.spawn([load.clone()]);
            stage.run(6);
            assert_near(stage.velocity(load), [0.025 * G, 0.0], 0.5);
            stage.run(294);
            stage.assert_velocity(load, [60.0, 0.0]);
            assert_near(stage.position(load), [300.0 - 7_200.0 / G, -8.0], 1.0);
            assert!(!stage.scene.is_sleeping(load));
        });
    }
}

#[test]
fn a_belt_leaves_a_smooth_crate_where_it_is() {
    each_belt(|stage| {
        let [load] = stage.spawn([square([0.0, -8.0], 16.0).dynamic().rough(0.0)]);
        stage.run(60);
        stage.assert_at(load, [0.0, -8.0]);
    });
}

#[test]
fn a_disc_on_a_belt_rolls_backwards_at_a_third_of_its_speed() {
    each_belt(|stage| {
        let [disc] = stage.spawn([ball([0.0, -10.0], 10.0).spinning()]);
        stage.run(120);
        assert_near(stage.velocity(disc), [20.0, 0.0], 0.2);
        assert_close(stage.spin(disc), -4.0, 0.04, "spin");
    });
}

#[test]
fn a_crate_that_a_gate_holds_on_a_belt_goes_on_when_it_opens() {
    each_belt(|stage| {
        let gate = block([40.0, 50.0], [-40.0, -1.0]);
        let [gate, load] = stage.spawn([gate, square([0.0, -8.0], 16.0).dynamic().rough(0.5)]);
        stage.run(180);
        stage.assert_at(load, [32.0, -8.0]);
        stage.assert_velocity(load, [0.0, 0.0]);
        stage.scene.despawn(gate);
        stage.run(30);
        stage.assert_velocity(load, [60.0, 0.0]);
    });
}

#[test]
fn a_belt_that_is_switched_on_wakes_what_sleeps_on_it() {
    each_way(G, |stage| {
        let [belt, upright, spinning, hero] = stage.spawn([
            floor().rough(0.5),
            square([0.0, -8.0], 16.0).dynamic(),
            square([100.0, -8.0], 16.0).spinning(),
            hero([-100.0, -8.0]),
        ]);
        stage.run_until_asleep(&[upright, spinning, hero], 120);
        let velocity = stage.local([-40.0, 0.0]);
        stage.collider(belt).set_surface_velocity(velocity);
        stage.run(60);
        for (body, start) in [(upright, 0.0), (spinning, 100.0), (hero, -100.0)] {
            assert_near(stage.position(body), [start - 39.0, -8.0], 1.5);
        }
    });
}

#[test]
fn a_tilted_belt_carries_a_crate_uphill() {
    each_way(G, |stage| {
        let belt = belt(stage);
        stage.set_angle(belt, -0.3);
        let [load] = stage.spawn([square([0.0, -12.0], 16.0).spinning().rough(1.0)]);
        stage.set_angle(load, -0.3);
        stage.run(120);
        let uphill = jostle::Vec2::from_angle(-0.3);
        assert_near(stage.velocity(load), uphill * 60.0, 0.5);
    });
}

#[test]
fn a_body_with_a_moving_surface_drives_itself() {
    each_way(G, |stage| {
        let tank = plank([0.0, -8.0], 40.0, 16.0).dynamic().rough(1.0);
        let ([_, tank], track) = (stage.spawn([floor(), tank]), stage.local([-50.0, 0.0]));
        stage.collider(tank).set_surface_velocity(track);
        stage.run(60);
        stage.assert_velocity(tank, [50.0, 0.0]);
    });
}
