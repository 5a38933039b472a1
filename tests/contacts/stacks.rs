use jostle::{ObjectId, Vec2};

use crate::stage::*;

fn column(stage: &mut Stage, masses: &[f32]) -> Vec<ObjectId> {
    let boxes = (0..)
        .zip(masses)
        .map(|(level, &mass)| square([0.0, -10.0 - 20.0 * level as f32], 20.0).mass(mass));
    stage.spawn_all(boxes.chain([block([-100.0, 100.0], [0.0, 20.0])]))[..masses.len()].to_vec()
}

fn topped_by(count: usize, mass: f32) -> Vec<f32> {
    [vec![1.0; count - 1], vec![mass]].concat()
}

#[test]
fn columns_neither_sink_nor_tremble() {
    for masses in [
        topped_by(50, 1.0),
        topped_by(10, 100.0),
        topped_by(10, 1000.0),
        topped_by(50, 1000.0),
        topped_by(400, 1.0),
    ] {
        each_way(GRAVITY, |stage| {
            let boxes = column(stage, &masses);
            let height = 10.0 - 20.0 * masses.len() as f32;
            for _ in 0..300 {
                stage.step();
                assert_near(stage.position(boxes[masses.len() - 1]), [0.0, height], 0.25);
            }
            boxes
                .iter()
                .for_each(|&body| stage.assert_velocity(body, [0.0, 0.0]));
        });
    }
}

#[test]
fn a_column_dropped_with_gaps_closes_up() {
    each_way(GRAVITY, |stage| {
        let boxes = (0..30).map(|level| {
            square([0.0, -40.0 - 23.0 * level as f32], 20.0).mass(if level == 29 {
                1000.0
            } else {
                1.0
            })
        });
        let ids = stage.spawn_all(boxes.chain([block([-100.0, 100.0], [0.0, 1.0])]));
        for _ in 0..120 {
            stage.step();
            assert!(
                stage.position(ids[29]).y < -589.5,
                "{}",
                stage.position(ids[29])
            );
        }
        assert_near(stage.position(ids[29]), [0.0, -590.0], 0.25);
        stage.assert_velocity(ids[29], [0.0, 0.0]);
    });
}

#[test]
fn taking_a_load_off_does_not_fire_a_stack_apart() {
    for count in [3, 10, 50, 300] {
        each_way(GRAVITY, |stage| {
            stage.scene.physics_mut().set_sleeping(false);
            let boxes = column(stage, &topped_by(count, 1000.0));
            stage.run(60);
            let before = stage.position(boxes[count - 2]);
            stage.scene.despawn(boxes[count - 1]);
            for _ in 0..30 {
                stage.step();
                assert_near(stage.position(boxes[count - 2]), before, 0.1);
            }
        });
    }
}

#[test]
fn a_pushed_row_holds_against_a_wall() {
    for (count, mass, gravity) in [
        (3, 1.0, 0.0),
        (3, 1000.0, 0.0),
        (3, 0.001, GRAVITY),
        (40, 100.0, 0.0),
        (12, 1.0, GRAVITY),
    ] {
        each_way(gravity, |stage| {
            let place = |index: usize| [-8.0 - 16.0 * index as f32, -8.0];
            let row = (0..=count).map(|index| {
                square(place(index), 16.0).mass(if index == count { mass } else { 1.0 })
            });
            let ids = stage.spawn_all(row.chain([
                block([0.0, 16.0], [-50.0, 0.0]),
                block([-1000.0, 16.0], [0.0, 16.0]),
            ]));
            for _ in 0..300 {
                stage.walk(ids[count], 200.0);
                (0..=count)
                    .for_each(|index| assert_near(stage.position(ids[index]), place(index), 0.1));
            }
            stage.run(30);
            (0..=count)
                .for_each(|index| assert_near(stage.position(ids[index]), place(index), 0.1));
        });
    }
}

#[test]
fn a_crate_launched_from_a_wall_into_a_row_keeps_its_momentum() {
    each_way(0.0, |stage| {
        let row = (0..6).map(|index| square([8.0 + 16.0 * index as f32, 0.0], 16.0).dynamic());
        let ids = stage.spawn_all(row.chain([block([-16.0, 0.0], [-50.0, 50.0])]));
        stage.run(5);
        stage.set_velocity(ids[0], [600.0, 0.0]);
        stage.run(20);
        ids[..6]
            .iter()
            .for_each(|&body| stage.assert_velocity(body, [100.0, 0.0]));
    });
}

#[test]
fn a_stack_rides_a_lift_up_and_stays_whole() {
    each_way(GRAVITY, |stage| {
        let boxes = (0..10).map(|level| square([0.0, -10.0 - 20.0 * level as f32], 20.0).dynamic());
        let ids = stage
            .spawn_all(boxes.chain([block([-50.0, 50.0], [0.0, 4.0]).kinematic([0.0, -120.0])]));
        stage.run(120);
        stage.assert_at(ids[9], [0.0, -430.0]);
        stage.assert_velocity(ids[9], [0.0, -120.0]);
    });
}

#[test]
fn a_pyramid_stands() {
    each_way(GRAVITY, |stage| {
        let places: Vec<[f32; 2]> = (0..20)
            .flat_map(|row| {
                (row..20).map(move |at| {
                    [
                        20.0 * at as f32 - 10.0 * row as f32,
                        -10.0 - 20.0 * row as f32,
                    ]
                })
            })
            .collect();
        let ids = stage.spawn_all(
            places
                .iter()
                .map(|&at| square(at, 20.0).dynamic())
                .chain([block([-100.0, 500.0], [0.0, 20.0])]),
        );
        stage.run(120);
        ids.iter()
            .zip(&places)
            .for_each(|(&body, &at)| stage.assert_at(body, at));
        assert_eq!(stage.velocity(ids[209]), Vec2::ZERO);
    });
}

#[test]
fn a_stack_at_rest_on_a_slope_slides_once_the_slope_is_slippery() {
    each_way(GRAVITY, |stage| {
        stage.scene.physics_mut().set_sleeping(false);
        let boxes = column(stage, &[1.0; 20]);
        let set_friction = |stage: &mut Stage, friction: f32| {
            for &body in &boxes {
                let collider = stage.scene.colliders_of(body).next().unwrap();
                let mut collider = stage.scene.collider_mut(collider).unwrap();
                collider.set_friction(friction);
            }
        };
        set_friction(stage, 0.3);
        let gravity = stage.direction_in([0.2 * GRAVITY, GRAVITY]);
        stage.scene.physics_mut().set_gravity(gravity);
        stage.run(60);
        stage.assert_at(boxes[0], [0.0, -10.0]);
        set_friction(stage, 0.1);
        stage.run(10);
        assert_near(stage.velocity(boxes[0]), [0.1 * GRAVITY / 6.0, 0.0], 0.5);
    });
}
