//! `move_and_slide`.

use fastrand::Rng;
use jostle::{Collider, Object, Scene, Vec2};

use crate::brute_force::{colliders, gap};
use crate::common::*;

fn hero() -> Object {
    block([0.0, 10.0], [0.0, 10.0])
}

#[test]
fn it_slides_along_a_floor_into_a_corner_and_names_both() {
    let mut scene: Scene = Scene::new();
    let objects = [
        block([-99.0, 99.0], [20.0, 30.0]),
        block([50.0, 60.0], [-99.0, 20.0]),
        hero(),
    ];
    let [floor, wall, hero] = objects.map(|object| scene.spawn(object).unwrap());
    let slide = scene.move_and_slide(hero, [100.0, 100.0]);
    assert_near(slide.translation(), [40.0, 10.0]);
    assert_near(position(&scene, hero), [45.0, 15.0]);
    let hits: Vec<_> = slide
        .hits()
        .iter()
        .map(|hit| (hit.object, hit.normal))
        .collect();
    assert_eq!(hits, [(floor, -Vec2::Y), (wall, -Vec2::X)]);
}

#[test]
fn it_does_not_snag_on_the_seams_of_a_floor() {
    for (shape, step) in [
        (Collider::rect(10.0, 10.0), 3.0),
        (Collider::rect(10.0, 10.0), 2.7),
        (Collider::circle(5.0), 2.7),
    ] {
        for direction in [1.0, -1.0] {
            let mut scene: Scene = Scene::new();
            for column in -30..30i16 {
                let left = f32::from(column) * 16.0;
                scene
                    .spawn(block([left, left + 16.0], [10.0, 26.0]))
                    .unwrap();
            }
            let hero = scene
                .spawn(Object::at([5.0, 5.0]).with_collider(shape.clone()))
                .unwrap();
            for _ in 0..100 {
                let slide = scene.move_and_slide(hero, [step * direction, 4.0]);
                assert_near(slide.translation(), [step * direction, 0.0]);
                assert!(
                    slide.hits().iter().all(|hit| hit.normal == -Vec2::Y),
                    "{slide:?}"
                );
            }
        }
    }
}

#[test]
fn it_passes_what_would_not_block_a_body() {
    let mut scene: Scene = Scene::new();
    let kinds: [fn(Collider) -> Collider; 5] = [
        Collider::trigger,
        |own| own.with_layers(2, 2),
        |own| own.with_enabled(false),
        |own| own.one_way([1.0, 0.0]),
        |own| own,
    ];
    let walls = kinds.map(|kind| {
        scene
            .spawn(block_with([40.0, 50.0], [-50.0, 50.0], kind))
            .unwrap()
    });
    let hero = scene.spawn(hero()).unwrap();
    scene.ignore_pair(hero, walls[4], true);
    assert_eq!(scene.move_and_slide(hero, [100.0, 0.0]).hits(), []);
    assert_near(
        scene.move_and_slide(hero, [-100.0, 0.0]).translation(),
        [-50.0, 0.0],
    );
}

#[test]
fn it_can_leave_what_it_starts_in_but_not_go_deeper() {
    let mut scene: Scene = Scene::new();
    let [_, hero] =
        [block([8.0, 50.0], [-50.0, 50.0]), hero()].map(|object| scene.spawn(object).unwrap());
    assert_near(
        scene.move_and_slide(hero, [5.0, 0.0]).translation(),
        [0.0, 0.0],
    );
    assert_near(
        scene.move_and_slide(hero, [-5.0, 0.0]).translation(),
        [-5.0, 0.0],
    );
}

#[test]
fn a_random_walk_never_ends_inside_anything() {
    let (mut rng, mut hits) = (Rng::with_seed(1), 0);
    for _ in 0..20 {
        let mut scene: Scene = Scene::new();
        let hero = Object::at([0.0, 0.0]).with_collider(Collider::new(convex_shape(&mut rng)));
        let hero = scene.spawn(hero).unwrap();
        while scene.object_count() < 25 {
            let at = point(&mut rng, 130.0);
            let rock = Object::at(at)
                .with_angle(at.x)
                .with_collider(Collider::new(convex_shape(&mut rng)));
            if at.length() > 60.0 {
                scene.spawn(rock).unwrap();
            }
        }
        for _ in 0..100 {
            let wanted = point(&mut rng, 100.0) - position(&scene, hero) * 0.5;
            let slide = scene.move_and_slide(hero, wanted);
            assert!(slide.translation().length() <= wanted.length() + TOLERANCE);
            let world = colliders(&scene);
            assert!(
                world[1..]
                    .iter()
                    .all(|(_, rock)| gap(&world[0].1, rock) >= -TOLERANCE)
            );
            hits += slide.hits().len();
        }
    }
    assert!(hits > 500, "{hits}");
}
