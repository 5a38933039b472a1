use jostle::{Phase, Vec2};

use crate::stage::*;

fn slide_over(floor: impl Fn() -> Vec<Thing>, offsets: u32) {
    for offset in 0..offsets {
        let start = [8.0 + offset as f32 * 16.0 / offsets as f32, -7.0];
        let capsule = (offset % 8 == 0).then(|| capsule(start, 8.0, 14.0));
        for body in [square(start, 14.0), ball(start, 7.0)]
            .into_iter()
            .chain(capsule)
        {
            each_way(GRAVITY, |stage| {
                let body = stage.spawn_all(
                    [body.clone().moving([200.0, 0.0])]
                        .into_iter()
                        .chain(floor()),
                )[0];
                for _ in 0..600 {
                    stage.step();
                    assert!(
                        (stage.position(body).y + 7.0).abs() < stage.tolerance(),
                        "{}",
                        stage.position(body)
                    );
                    stage
                        .normals(body)
                        .into_iter()
                        .for_each(|normal| assert_near(normal, [0.0, -1.0], 1e-4));
                    assert!(stage.scene.is_grounded(body));
                }
                assert_near(stage.position(body), [start[0] + 2000.0, -7.0], 0.2);
                stage
                    .heard(body, Phase::Enter)
                    .iter()
                    .for_each(|(_, hit)| assert_near(hit.normal, [0.0, -1.0], 1e-4));
            });
        }
    }
}

fn row() -> impl Iterator<Item = Thing> {
    (0..130).map(|index| square([8.0 + 16.0 * index as f32, 8.0], 16.0))
}

#[test]
fn bodies_slide_over_separate_floor_boxes() {
    slide_over(|| row().collect(), 32);
}

#[test]
fn bodies_slide_over_resting_crates() {
    slide_over(
        || {
            row()
                .map(Thing::dynamic)
                .chain([block([0.0, 2100.0], [16.0, 32.0])])
                .collect()
        },
        32,
    );
}

#[test]
fn bodies_slide_over_kinematic_boxes() {
    slide_over(
        || row().map(|tile| tile.kinematic([30.0, 0.0])).collect(),
        5,
    );
}

#[test]
fn bodies_slide_over_tile_maps_and_polygons() {
    slide_over(|| vec![tiles([0.0, 0.0], &[&"#".repeat(130)])], 5);
    slide_over(|| vec![tiles([0.0, 0.0], &[&"-".repeat(130)])], 5);
    let wedge = |index: u32| {
        [[0.0, 0.0], [16.0, 0.0], [5.0, 16.0]].map(|[x, y]| [x + 16.0 * index as f32, y])
    };
    slide_over(|| (0..130).map(|index| polygon(&wedge(index))).collect(), 5);
}

#[test]
fn each_floor_box_gives_its_own_enter_and_exit_at_any_speed() {
    for speed in [200.0, 3000.0] {
        each_way(GRAVITY, |stage| {
            let ids =
                stage.spawn_all(row().chain([square([8.0, -7.0], 14.0).moving([speed, 0.0])]));
            stage.run((60.0 * 2000.0 / speed) as u32);
            for &tile in &ids[..120] {
                assert_eq!(
                    (
                        stage.heard(tile, Phase::Enter).len(),
                        stage.heard(tile, Phase::Exit).len()
                    ),
                    (1, 1)
                );
            }
        });
    }
}

#[test]
fn a_body_pressed_to_a_wall_of_boxes_falls_freely() {
    for body in [square([-7.0, 0.0], 14.0), ball([-7.0, 0.0], 7.0)] {
        each_way(GRAVITY, |stage| {
            let wall = (0..80).map(|index| square([8.0, 16.0 * index as f32], 16.0));
            let body = stage.spawn_all([body.clone().dynamic()].into_iter().chain(wall))[0];
            (0..60).for_each(|_| stage.walk(body, 300.0));
            stage.assert_at(body, [-7.0, 915.0]);
        });
    }
}

#[test]
fn a_body_that_starts_sunk_in_the_floor_does_not_catch() {
    for sunk in [0.005, 0.03, 0.5, 3.0] {
        for body in [
            square([8.9, sunk - 7.0], 14.0),
            ball([14.0, sunk - 7.0], 7.0),
        ] {
            each_way(GRAVITY, |stage| {
                let body = stage
                    .spawn_all([body.clone().moving([200.0, 0.0])].into_iter().chain(row()))[0];
                stage.run(30);
                stage.assert_velocity(body, [200.0, 0.0]);
            });
        }
    }
}

#[test]
fn a_ball_bounces_off_seams_as_off_one_floor() {
    for offset in 0..32 {
        each_way(0.0, |stage| {
            let body = ball([30.0 + offset as f32 * 0.5, -24.0], 4.0)
                .moving([120.0, 300.0])
                .bouncy(1.0);
            let body = stage.spawn_all([body].into_iter().chain(row().take(8)))[0];
            stage.run(10);
            stage.assert_velocity(body, [120.0, -300.0]);
        });
    }
}

#[test]
fn exact_fits_fit() {
    for body in [block([0.0, 8.0], [0.0, 8.0]), ball([4.0, 4.0], 4.0)] {
        for gravity in [0.0, GRAVITY] {
            each_way(gravity, |stage| {
                let walls = [
                    block([32.0, 96.0], [-8.0, 0.0]),
                    block([32.0, 96.0], [8.0, 16.0]),
                ];
                let floors = [
                    block([0.0, 32.0], [8.0, 16.0]),
                    block([96.0, 200.0], [8.0, 16.0]),
                ];
                let things = [body.clone().moving([60.0, 0.0])]
                    .into_iter()
                    .chain(walls)
                    .chain(floors.into_iter().filter(|_| gravity > 0.0));
                let body = stage.spawn_all(things)[0];
                stage.run(120);
                stage.assert_at(body, [124.0, 4.0]);
            });
        }
    }
}

#[test]
fn a_box_falls_down_a_shaft_of_its_own_width() {
    each_way(GRAVITY, |stage| {
        let shaft = tiles([0.0, 0.0], &["# #", "# #", "# #", "###"]).rough(1.0);
        let [_, body] = stage.spawn([shaft, square([24.0, -8.0], 16.0).dynamic()]);
        stage.run(30);
        stage.assert_at(body, [24.0, 40.0]);
        assert!(stage.normals(body).contains(&-Vec2::Y));
    });
}

#[test]
fn a_ball_slides_down_a_slope_of_tiles_as_down_one_ramp() {
    each_way(GRAVITY, |stage| {
        let rows: Vec<String> = (0..40)
            .map(|row| format!("{:<40}", "#".repeat(row) + "\\"))
            .collect();
        let start = 8.0 + 5.0 * std::f32::consts::FRAC_1_SQRT_2;
        let [_, body] = stage.spawn([
            tiles(
                [0.0, 0.0],
                &rows.iter().map(String::as_str).collect::<Vec<_>>(),
            ),
            ball([start, 16.0 - start], 5.0).dynamic(),
        ]);
        stage.run(60);
        assert_near(stage.velocity(body), [900.0, 900.0], 1.0);
    });
}

#[test]
fn round_bodies_go_through_a_doorway_of_their_own_width() {
    let mut random = Random(4);
    for _ in 0..40 {
        let (offset, speed) = (random.between(-5.0, 5.0), random.between(60.0, 400.0));
        for body in [
            ball([offset, -20.0], 8.0),
            capsule([0.0, -20.0 + offset], 16.0, 24.0),
        ] {
            each_way(0.0, |stage| {
                let [body, _] =
                    stage.spawn([body.clone().dynamic(), tiles([-24.0, 0.0], &["#.#"; 4])]);
                for _ in 0..120 {
                    stage.set_velocity(body, [0.0, speed]);
                    stage.step();
                }
                assert!(stage.position(body).y > 80.0, "{}", stage.position(body));
            });
        }
    }
}

#[test]
fn a_bouncy_hexagon_that_ends_a_step_just_short_of_a_seam_slides_on() {
    let hexagon = [
        [-8.0, 0.0],
        [8.0, 0.0],
        [12.0, -8.0],
        [8.0, -16.0],
        [-8.0, -16.0],
        [-12.0, -8.0],
    ];
    for short in [0.02, 0.03, 0.046, 0.05, 0.054] {
        each_way(GRAVITY, |stage| {
            let body = polygon(&hexagon.map(|[x, y]| [x + 20.0 - short, y])).bouncy(0.7);
            let floor = tiles([0.0, 0.0], &[&"#".repeat(20)]);
            let [body, _] = stage.spawn([body.moving([120.0, 0.0]), floor]);
            stage.run(60);
            stage.assert_velocity(body, [120.0, 0.0]);
        });
    }
}

#[test]
fn a_ball_that_meets_a_wall_just_past_a_seam_bounces_straight_back() {
    each_way(GRAVITY, |stage| {
        let [body, ..] = stage.spawn([
            ball([4.0, -3.5], 3.5).bouncy(0.8).moving([600.0, 0.0]),
            tiles([0.0, 0.0], &["########"]),
            block([99.9, 140.0], [-40.0, 0.0]),
        ]);
        stage.run(14);
        stage.assert_velocity(body, [-480.0, 0.0]);
    });
}
