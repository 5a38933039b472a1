//! Queries and rays that start on a surface.

use jostle::{QueryFilter, Vec2};

use crate::stage::*;
use crate::walkers::*;

#[test]
fn a_walker_does_not_overlap_its_ground() {
    let slope = [polygon(&[
        [-100.0, 41.42],
        [400.0, -165.69],
        [400.0, 41.42],
    ])];
    with_walkers([0.0, -4.0], 16.0, &slope, |stage, hero, _| {
        let others = QueryFilter::default().excluding(hero);
        let collider = stage.scene.colliders_of(hero).next().unwrap();
        stage.run(10);
        for _ in 0..120 {
            stage.walk(hero, 120.0);
            let own = stage.scene.collider(collider).unwrap();
            let mut pose = own.pose();
            assert_eq!(
                stage.scene.query_shape(own.shape(), pose, others).count(),
                0
            );
            pose.position += stage.direction_in([0.0, 0.06]);
            assert_eq!(
                stage.scene.query_shape(own.shape(), pose, others).count(),
                1
            );
        }
    });
}

#[test]
fn a_ray_that_is_reflected_from_its_hit_leaves() {
    for mirror in [
        ball([0.0, 0.0], 50.0),
        polygon(&[[-50.0, 10.0], [40.0, -47.0], [30.0, 50.0]]),
        polygon(&[[-50.0, 31.0], [50.0, -31.0]]),
        tiles([-32.0, -32.0], &["####"; 4]),
    ] {
        each_way(0.0, |stage| {
            stage.spawn([mirror.clone()]);
            let all = QueryFilter::default();
            for ray in 0..200 {
                let from = Vec2::from_angle(0.0314 * ray as f32 + 0.01) * 200.0;
                let heading = stage.direction_in(Vec2::new(5.0, -3.1) - from);
                let hit = stage
                    .scene
                    .cast_ray(stage.point_in(from), heading * 2.0, all)
                    .unwrap();
                let reflected = heading - hit.normal * (2.0 * heading.dot(hit.normal));
                assert_eq!(stage.scene.cast_ray(hit.point, reflected, all), None);
            }
        });
    }
}

#[test]
fn a_ray_that_goes_into_the_surface_that_it_starts_on_hits_it() {
    for floor in [
        ground(),
        tiles([-16.0, 0.0], &["##"]),
        tiles([-16.0, 0.0], &["--"]),
    ] {
        each_way(0.0, |stage| {
            stage.spawn([floor.clone()]);
            for from in [[0.0, 0.0], [3.0, 0.005]] {
                let cast = |y: f32| {
                    let translation = stage.direction_in([0.0, y]);
                    stage
                        .scene
                        .cast_ray(stage.point_in(from), translation, QueryFilter::default())
                };
                let hit = cast(5.0).unwrap();
                assert!(hit.distance < 0.01 && !hit.started_inside);
                assert_eq!(
                    (stage.direction_out(hit.normal), cast(-5.0)),
                    (-Vec2::Y, None)
                );
            }
        });
    }
}

#[test]
fn the_seam_between_two_solid_cells_is_inside() {
    each_way(0.0, |stage| {
        stage.spawn([tiles([0.0, 0.0], &["##", "##"])]);
        let (seam, all) = (stage.point_in([16.0, 8.0]), QueryFilter::default());
        let hit = stage
            .scene
            .cast_ray(seam, stage.direction_in([0.0, -50.0]), all);
        assert!(hit.unwrap().started_inside);
        assert_eq!(stage.scene.query_circle(seam, 0.001, all).count(), 1);
    });
}

#[test]
fn a_ray_along_a_segment_hits_its_end() {
    for heading in [Vec2::X, Vec2::new(0.6, 0.8), Vec2::new(-0.28, 0.96)] {
        each_way(0.0, |stage| {
            stage.spawn([polygon(&[(heading * 10.0).into(), (heading * 50.0).into()])]);
            let cast = |length: f32| {
                let translation = stage.direction_in(heading * length);
                stage.scene.cast_ray(
                    stage.point_in([0.0, 0.0]),
                    translation,
                    QueryFilter::default(),
                )
            };
            let hit = cast(100.0).unwrap();
            assert!((hit.distance - 10.0).abs() < 1e-3);
            assert_near(stage.direction_out(hit.normal), -heading, 1e-3);
            assert_eq!((cast(9.0), cast(-100.0)), (None, None));
        });
    }
}
