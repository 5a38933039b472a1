//! Queries, casts and the tests between two shapes.

use fastrand::Rng;
use jostle::{CastHit, Collider, ColliderId, CollisionManager, Object, Pose, QueryFilter};
use jostle::{Rect, Rigidbody, Scene, Shape, Tile, TileMap, Vec2};

use crate::brute_force::{Solid, assert_finds, colliders, dot, gap, solids, travel};
use crate::common::*;

type World = [(ColliderId, Vec<Solid>)];

fn all() -> QueryFilter {
    QueryFilter::default()
}

fn pose(rng: &mut Rng, reach: f32) -> Pose {
    let angle = if rng.bool() {
        between(rng, -7.0, 7.0)
    } else {
        0.0
    };
    Pose::new(point(rng, reach), angle)
}

/// Asks questions of scenes whose colliders are new, moving, at rest, moved and gone.
fn ask(questions: usize, mut check: impl FnMut(&Scene, &World, &mut Rng)) {
    let (mut scene, mut rng) = (weightless(), Rng::with_seed(1));
    for round in 0..12 {
        run(&mut scene, &mut (), [1, 40, 0][round % 3]);
        for object in scene.objects() {
            match rng.u8(..8) {
                0 | 1 => assert!(scene.despawn(object)),
                2 => scene.teleport(object, point(&mut rng, 200.0)),
                3 => scene.set_angle(object, pose(&mut rng, 0.0).angle),
                _ => {}
            }
        }
        while scene.object_count() < 50 {
            let Pose {
                position, angle, ..
            } = pose(&mut rng, 200.0);
            let collider = Collider::new(any_shape(&mut rng)).with_offset(point(&mut rng, 10.0));
            let object = Object::at(position)
                .with_angle(angle)
                .with_collider(collider.with_enabled(rng.u8(..9) > 0));
            let body = Rigidbody::kinematic().with_velocity(point(&mut rng, 60.0));
            scene.spawn(maybe_with(&mut rng, object, body)).unwrap();
        }
        let world = colliders(&scene);
        (0..questions).for_each(|_| check(&scene, &world, &mut rng));
    }
}

#[test]
fn overlap_queries_agree_with_brute_force() {
    let mut total = 0;
    ask(25, |scene, world, rng| {
        let (at, shape) = (pose(rng, 200.0), convex_shape(rng));
        let (centre, size) = (
            at.position,
            Vec2::new(between(rng, 1.0, 90.0), between(rng, 1.0, 90.0)),
        );
        let answers: [(Vec<_>, _); 4] = [
            (scene.query_point(centre, all()).collect(), dot(centre, 0.0)),
            (
                scene.query_circle(centre, size.x, all()).collect(),
                dot(centre, size.x),
            ),
            (
                scene.query_shape(&shape, at, all()).collect(),
                solids(&shape, at),
            ),
            (
                scene
                    .query_rect(Rect::from_center(centre, size), all())
                    .collect(),
                solids(&Shape::rect(size.x, size.y), centre.into()),
            ),
        ];
        for (found, probe) in answers {
            assert_finds(&found, &probe, world);
            assert!(found.is_sorted_by_key(|id| world.iter().position(|(other, _)| other == id)));
            total += found.len();
        }
    });
    assert!(total > 1_000, "{total}");
}

#[test]
fn nearest_agrees_with_brute_force() {
    ask(40, |scene, world, rng| {
        let at = point(rng, 400.0);
        let nearest = scene.nearest(at, all()).unwrap();
        let gaps = world
            .iter()
            .map(|(_, parts)| gap(&dot(at, 0.0), parts).max(0.0));
        let expected = gaps.fold(f32::INFINITY, f32::min);
        assert_near(
            [nearest.distance, (nearest.point - at).length()],
            [expected; 2],
        );
        let (_, parts) = world
            .iter()
            .find(|(id, _)| *id == nearest.collider)
            .unwrap();
        assert!(
            gap(&dot(nearest.point, 0.0), parts) <= TOLERANCE,
            "{nearest:?}"
        );
    });
}

/// Each hit must fall between where the cast comes very near and where it is surely inside.
fn check_cast(
    hits: &[CastHit],
    probe: impl Fn(Vec2) -> Vec<Solid>,
    translation: Vec2,
    world: &World,
) {
    assert!(hits.is_sorted_by_key(|hit| hit.distance));
    for (id, parts) in world {
        let [earliest, latest] =
            [0.02, -0.02].map(|gap| travel(&probe(Vec2::ZERO), translation, parts, gap));
        let Some(hit) = hits.iter().find(|hit| hit.collider == *id) else {
            assert_eq!(latest, f32::INFINITY, "{id:?} was missed");
            continue;
        };
        assert!(
            (earliest - 0.01..=latest + 0.01).contains(&hit.distance),
            "{hit:?} {earliest} {latest}"
        );
        assert!(
            hit.started_inside || gap(&probe(Vec2::ZERO), parts) > -0.02,
            "{hit:?}"
        );
        if !hit.started_inside {
            let there = probe(translation.normalize_or_zero() * hit.distance);
            let apart = [
                gap(&there, parts),
                gap(&dot(hit.point, 0.0), parts),
                gap(&dot(hit.point, 0.0), &there),
            ];
            assert!(
                apart.iter().all(|gap| gap.abs() <= TOLERANCE),
                "{hit:?} {apart:?}"
            );
            assert!(hit.normal.dot(translation) <= 0.0 && (hit.normal.length() - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn rays_agree_with_brute_force() {
    let mut total = 0;
    ask(20, |scene, world, rng| {
        let (from, mut by) = (point(rng, 250.0), point(rng, 300.0));
        by.x *= f32::from(rng.u8(..4) > 0);
        let hits: Vec<_> = scene.cast_ray_all(from, by, all()).collect();
        assert_eq!(scene.cast_ray(from, by, all()), hits.first().copied());
        check_cast(&hits, |moved| dot(from + moved, 0.0), by, world);
        total += hits.len();
    });
    assert!(total > 200, "{total}");
}

#[test]
fn shape_casts_agree_with_brute_force() {
    let mut total = 0;
    ask(16, |scene, world, rng| {
        let (shape, from, by) = (convex_shape(rng), pose(rng, 250.0), point(rng, 200.0));
        let hits: Vec<_> = scene.cast_shape_all(&shape, from, by, all()).collect();
        assert_eq!(
            scene.cast_shape(&shape, from, by, all()),
            hits.first().copied()
        );
        check_cast(
            &hits,
            |moved| solids(&shape, Pose::new(from.position + moved, from.angle)),
            by,
            world,
        );
        total += hits.len();
    });
    assert!(total > 200, "{total}");
}

#[test]
fn intersect_gives_the_shortest_way_out() {
    let (mut rng, mut overlaps) = (Rng::with_seed(1), 0);
    for _ in 0..3_000 {
        let [(a, a_pose), (b, b_pose)] =
            [(); 2].map(|()| (convex_shape(&mut rng), pose(&mut rng, 15.0)));
        let gap_after = |moved| {
            gap(
                &solids(&a, Pose::new(a_pose.position + moved, a_pose.angle)),
                &solids(&b, b_pose),
            )
        };
        let Some(overlap) = CollisionManager::intersect(&a, a_pose, &b, b_pose) else {
            assert!(gap_after(Vec2::ZERO) > -0.01);
            continue;
        };
        let way_out = overlap.normal * overlap.depth;
        assert_near(
            [gap_after(Vec2::ZERO), gap_after(way_out)],
            [-overlap.depth, 0.0],
        );
        overlaps += 1;
    }
    assert!(overlaps > 1_000, "{overlaps}");
}

#[test]
fn queries_see_each_change_with_no_step_between() {
    let mut scene: Scene = Scene::new();
    let seen = |scene: &Scene| [0.0, 500.0].map(|x| scene.query_point([x, 0.0], all()).count());
    for steps_before in [0, 1, 100] {
        let object = scene.spawn(ball([0.0, 0.0], 8.0)).unwrap();
        run(&mut scene, &mut (), steps_before);
        assert_eq!(seen(&scene), [1, 0]);
        scene.teleport(object, [500.0, 0.0]);
        assert_eq!(seen(&scene), [0, 1]);
        let collider = collider_of(&scene, object);
        scene
            .collider_mut(collider)
            .unwrap()
            .set_shape(Shape::circle(600.0));
        assert_eq!(seen(&scene), [1, 1]);
        scene.despawn(object);
        assert_eq!(seen(&scene), [0, 0]);
    }
}

#[test]
fn a_ray_from_inside_hits_at_once_unless_that_object_is_excluded() {
    for own in [block([8.0, 24.0], [8.0, 24.0]), ball([16.0, 16.0], 8.0)] {
        let mut scene: Scene = Scene::new();
        let [own, wall] =
            [own, block([100.0, 120.0], [0.0, 99.0])].map(|object| scene.spawn(object).unwrap());
        let cast = |filter| scene.cast_ray([16.0, 16.0], [300.0, 0.0], filter).unwrap();
        let (inside, beyond) = (cast(all()), cast(all().excluding(own)));
        assert_eq!(
            (inside.object, inside.distance, inside.started_inside),
            (own, 0.0, true)
        );
        assert_eq!(
            (beyond.object, beyond.distance, beyond.started_inside),
            (wall, 84.0, false)
        );
        assert_eq!(beyond.normal, -Vec2::X);
    }
}

#[test]
fn a_filter_chooses_by_channel_trigger_and_object() {
    let mut scene: Scene = Scene::new();
    let enemies = scene.manager_mut().create_channel("Enemy").unwrap();
    let circle = || Collider::circle(8.0);
    let kinds = [
        circle(),
        circle().trigger(),
        circle().with_layers(enemies.bit(), 0),
        circle().with_layers(0b110, 0),
    ];
    let objects = kinds.map(|kind| {
        scene
            .spawn(Object::at([0.0, 0.0]).with_collider(kind))
            .unwrap()
    });
    for (filter, expected) in [
        (all().without_triggers(), &[0, 2, 3][..]),
        (all().on_channel(enemies), &[2, 3]),
        (all().on_layers(0b100).on_layers(0b001), &[0, 1, 3]),
        (all().excluding(objects[0]).excluding(objects[2]), &[1, 3]),
        (all().on_layers(0), &[]),
    ] {
        let expected: Vec<_> = expected
            .iter()
            .map(|&index| collider_of(&scene, objects[index]))
            .collect();
        assert_eq!(
            scene.query_point([0.0, 0.0], filter).collect::<Vec<_>>(),
            expected
        );
        let nearest = scene
            .nearest([50.0, 0.0], filter)
            .map(|found| found.collider);
        let first = scene
            .cast_ray([50.0, 0.0], [-50.0, 0.0], filter)
            .map(|hit| hit.collider);
        assert_eq!([nearest, first], [expected.first().copied(); 2]);
    }
}

#[test]
fn a_tile_map_answers_with_its_cell_as_it_is_now() {
    let mut map = TileMap::new([16.0, 16.0], 2_000, 4).unwrap();
    map.set(1_999, 1, Tile::Solid);
    let mut scene: Scene = Scene::new();
    let level = scene.spawn(Object::at([0.0, 0.0])).unwrap();
    let tiles = scene.add_collider(level, Collider::tiles(map)).unwrap();
    let cells = |scene: &Scene| {
        let ray = scene
            .cast_ray([-5.0, 24.0], [40_000.0, 0.0], all())
            .unwrap();
        (
            ray.cell,
            ray.distance,
            scene.nearest([0.0, 0.0], all()).unwrap().cell,
        )
    };
    assert_eq!(
        cells(&scene),
        (Some([1_999, 1]), 31_989.0, Some([1_999, 1]))
    );
    scene.set_tile(tiles, 7, 1, Tile::Solid);
    assert_eq!(cells(&scene), (Some([7, 1]), 117.0, Some([7, 1])));
}
