use std::f32::consts::TAU;

use jostle::{Phase, QueryFilter, Scene, Shape, Vec2};

use crate::stage::*;

fn wall_of_tiles(size: f32) -> Vec<Thing> {
    let count = (100.0 / size) as u32;
    let center = |index: u32| (index as f32 + 0.5) * size;
    (0..count * count)
        .map(|index| square([center(index % count), center(index / count)], size))
        .collect()
}

#[test]
fn a_box_stands_on_a_floor_for_ever() {
    for sleeps in [false, true] {
        each_way(GRAVITY, |stage| {
            let [_, body] = stage.spawn([
                square([0.0, 16.0], 16.0),
                square([0.0, 0.0], 16.0).dynamic(),
            ]);
            stage.scene.physics_mut().set_sleeping(sleeps);
            stage.run(10_000);
            stage.assert_at(body, [0.0, 0.0]);
            assert_eq!(stage.velocity(body), Vec2::ZERO);
            assert_eq!(
                (
                    stage.steps_of(body, Phase::Enter),
                    stage.steps_of(body, Phase::Exit)
                ),
                (vec![1], vec![])
            );
        });
    }
}

#[test]
fn a_body_spawned_in_a_wall_leaves_by_the_nearest_way_with_no_speed() {
    for (start, end) in [
        ([95.0, 50.0], [108.0, 50.0]),
        ([33.0, 22.0], [33.0, -8.0]),
        ([40.0, 104.0], [40.0, 108.0]),
    ] {
        for tile in [100.0, 10.0, 4.0] {
            for body in [ball(start, 8.0), square(start, 16.0)] {
                each_way(0.0, |stage| {
                    let ids = stage.spawn_all(
                        [body.clone().dynamic()]
                            .into_iter()
                            .chain(wall_of_tiles(tile)),
                    );
                    stage.step();
                    stage.assert_at(ids[0], end);
                    stage.run(5);
                    stage.assert_at(ids[0], end);
                    stage.assert_velocity(ids[0], [0.0, 0.0]);
                });
            }
        }
    }
}

#[test]
fn enter_tells_the_depth_before_push_out() {
    each_way(0.0, |stage| {
        let [_, body] = stage.spawn([
            block([0.0, 100.0], [0.0, 100.0]),
            square([95.0, 50.0], 16.0).dynamic(),
        ]);
        stage.step();
        let [(_, hit)] = stage.heard(body, Phase::Enter)[..] else {
            panic!("one Enter")
        };
        assert_eq!(
            (hit.depth, hit.normal, hit.point),
            (13.0, Vec2::X, Vec2::new(93.5, 50.0))
        );
    });
}

#[test]
fn circles_on_one_point_part() {
    each_way(0.0, |stage| {
        let [a, b] = stage.spawn([
            ball([5.0, 5.0], 8.0).dynamic(),
            ball([5.0, 5.0], 8.0).dynamic(),
        ]);
        stage.run(3);
        assert!(
            ((stage.position(a) - stage.position(b)).length() - 16.0).abs() < stage.tolerance()
        );
        stage.assert_velocity(a, [0.0, 0.0]);
    });
}

#[test]
fn a_heap_on_one_point_spreads_into_a_block_with_no_speed() {
    for body in [ball([0.0, 0.0], 8.0), square([0.0, 0.0], 16.0)] {
        let mut stage = Stage::new(Variation::default(), 0.0);
        let ids = stage.spawn_all(vec![body.dynamic(); 100]);
        stage.run(30);
        for (index, &id) in ids.iter().enumerate() {
            assert!(
                stage.position(id).length() < 150.0,
                "{}",
                stage.position(id)
            );
            stage.assert_velocity(id, [0.0, 0.0]);
            assert!(
                ids[..index]
                    .iter()
                    .all(|&other| (stage.position(id) - stage.position(other)).length() > 15.9)
            );
        }
    }
}

#[test]
fn a_circle_leaves_a_corner_along_the_diagonal() {
    each_way(0.0, |stage| {
        let [_, body] = stage.spawn([
            block([0.0, 100.0], [0.0, 100.0]),
            ball([105.0, 105.0], 10.0).dynamic(),
        ]);
        stage.step();
        stage.assert_at(body, [107.07, 107.07]);
    });
}

#[test]
fn a_body_in_an_inside_corner_leaves_both_walls() {
    each_way(0.0, |stage| {
        let room = tiles([0.0, 0.0], &["##   ", "##   ", "##   ", "#####", "#####"]);
        let [_, body] = stage.spawn([room, square([36.0, 43.0], 16.0).dynamic()]);
        stage.step();
        stage.assert_at(body, [40.0, 40.0]);
    });
}

#[test]
fn push_out_is_shared_by_mass() {
    each_way(0.0, |stage| {
        let [light, heavy] = stage.spawn([
            square([0.0, 0.0], 16.0).mass(1.0),
            square([12.0, 0.0], 16.0).mass(3.0),
        ]);
        stage.step();
        stage.assert_at(light, [-3.0, 0.0]);
        stage.assert_at(heavy, [13.0, 0.0]);
    });
}

#[test]
fn overlap_under_the_slop_is_left_alone() {
    each_way(0.0, |stage| {
        stage.scene.physics_mut().set_min_mtv_len_sq(4.0);
        let wall = block([0.0, 100.0], [0.0, 100.0]);
        let [_, shallow, deep] = stage.spawn([
            wall,
            square([106.5, 20.0], 16.0).dynamic(),
            square([105.0, 70.0], 16.0).dynamic(),
        ]);
        stage.run(5);
        stage.assert_at(shallow, [106.5, 20.0]);
        stage.assert_at(deep, [108.0, 70.0]);
    });
}

#[test]
fn a_body_buried_deep_in_tiles_leaves_by_the_nearest_way() {
    // The rock is 640 px square, and its far corner is cut off at 45°.
    let rows: Vec<String> = (0..40_usize)
        .map(|row| match row.checked_sub(20) {
            Some(cut) => format!("{:40}", "#".repeat(39 - cut)),
            None => "#".repeat(40),
        })
        .collect();
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    for (start, end) in [
        ([300.0, 200.0], [300.0, -6.0]),
        ([250.0, 330.0], [-6.0, 330.0]),
        ([408.0, 408.0], [486.0, 486.0]),
    ] {
        each_way(0.0, |stage| {
            let [_, body] = stage.spawn([tiles([0.0, 0.0], &rows), square(start, 12.0).dynamic()]);
            stage.step();
            let way = (stage.position(body) - Vec2::from(start)).length();
            assert!(way <= (Vec2::from(end) - Vec2::from(start)).length() + stage.tolerance());
            assert_near(stage.position(body), end, 12.0);
            let (shape, at) = (Shape::rect(11.8, 11.8), stage.scene.position(body).unwrap());
            let others = QueryFilter::default().excluding(body);
            assert_eq!(stage.scene.query_shape(&shape, at, others).count(), 0);
            // It is found where it has got to, and is blocked there.
            let found = stage.scene.query_point(at, QueryFilter::default());
            assert_eq!(found.count(), 1);
            stage.set_velocity(body, Vec2::from(start) - Vec2::from(end));
            stage.run(5);
            assert_near(stage.position(body), end, 12.0);
        });
    }
}

#[test]
fn a_limit_on_push_out_eases_bodies_apart_and_adds_no_speed() {
    each_way(0.0, |stage| {
        stage.scene.physics_mut().set_max_push_out_speed(60.0);
        let [left, right] = stage.spawn([0.0, 6.0].map(|x| square([x, 0.0], 16.0).dynamic()));
        for step in 1..=12_u8 {
            stage.step();
            let moved = 0.5 * f32::from(step.min(10));
            stage.assert_at(left, [-moved, 0.0]);
            stage.assert_at(right, [6.0 + moved, 0.0]);
            stage.assert_velocity(left, [0.0, 0.0]);
        }
    });
}

#[test]
fn a_wall_pushes_out_at_once_whatever_the_limit() {
    each_way(0.0, |stage| {
        stage.scene.physics_mut().set_max_push_out_speed(0.0);
        let [_, body] = stage.spawn([
            block([0.0, 100.0], [0.0, 100.0]),
            square([95.0, 50.0], 16.0).dynamic(),
        ]);
        stage.step();
        stage.assert_at(body, [108.0, 50.0]);
    });
}

#[test]
fn a_bad_limit_on_push_out_is_refused() {
    let mut scene: Scene = Scene::new();
    for speed in [-1.0, f32::NAN] {
        scene.physics_mut().set_max_push_out_speed(speed);
        assert_eq!(scene.physics().max_push_out_speed(), f32::INFINITY);
        let error = scene.take_errors()[0].to_string();
        assert!(error.starts_with("max push-out speed is"), "{error}");
    }
}

/// The furthest that any fruit goes in one step, after one at the bottom of the jar has grown.
fn throw_after_growing(stage: &mut Stage) -> f32 {
    let fruit = (0..40_u8).map(|index| {
        let (column, row) = (f32::from(index % 8), f32::from(index / 8));
        let at = [
            18.0 + 36.0 * column + 12.0 * (row % 2.0),
            -20.0 - 36.0 * row,
        ];
        ball(at, 16.0).dynamic().rough(0.3)
    });
    let ids = stage.spawn_all(fruit.chain([
        block([-20.0, 320.0], [0.0, 20.0]),
        block([-20.0, 0.0], [-900.0, 0.0]),
        block([300.0, 320.0], [-900.0, 0.0]),
    ]));
    stage.run(180);
    let collider = stage.scene.colliders_of(ids[11]).next().unwrap();
    let mut collider = stage.scene.collider_mut(collider).unwrap();
    collider.set_shape(Shape::circle(44.0));
    let mut furthest: f32 = 0.0;
    for _ in 0..180 {
        let before = stage.positions(&ids[..40]);
        stage.step();
        furthest = stage
            .moves_since(&ids[..40], &before)
            .into_iter()
            .fold(furthest, f32::max);
    }
    stage.assert_overlap_within(&ids[..40], 0.25);
    ids.iter().for_each(|&id| assert!(stage.scene.despawn(id)));
    furthest
}

#[test]
fn a_fruit_that_grows_in_a_jar_throws_its_neighbours_only_with_no_limit() {
    each_way(980.0, |stage| {
        let at_once = throw_after_growing(stage);
        stage.scene.physics_mut().set_max_push_out_speed(60.0);
        let eased = throw_after_growing(stage);
        assert!(at_once > 20.0 && eased < 8.0, "{at_once} and {eased}");
    });
}

#[test]
fn sparks_from_one_point_keep_their_velocities_and_stay_in_the_room() {
    for spark in [ball([0.0, -6.0], 3.0), square([0.0, -6.0], 6.0)] {
        each_way(0.0, |stage| {
            let velocity = |index: u8| {
                let (sin, cos) = (f32::from(index) * TAU / 60.0).sin_cos();
                [300.0 * cos, 300.0 * sin]
            };
            let sparks = (0..60).map(|index| spark.clone().moving(velocity(index)));
            let ids = stage.spawn_all(sparks.chain([block([-500.0, 500.0], [0.0, 1.0])]));
            stage.step();
            // The one that flies straight up meets nothing on its way.
            stage.assert_velocity(ids[45], velocity(45));
            assert_eq!(stage.steps_of(ids[45], Phase::Enter), [1; 59]);
            stage.run(30);
            stage.assert_overlap_within(&ids[..60], 0.25);
            let lowest = stage
                .positions(&ids[..60])
                .into_iter()
                .map(|at| at.y)
                .fold(f32::MIN, f32::max);
            assert!(lowest <= -3.0 + stage.tolerance(), "{lowest}");
        });
    }
}
