use jostle::{Phase, QueryFilter, Shape, Vec2};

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
