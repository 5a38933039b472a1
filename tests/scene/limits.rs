//! Both sides of the limits on counts, and what a step does at its own. `bad_values` has the rest.

use jostle::limits::*;
use jostle::{Channel, Collider, CollisionManager, Error, Interaction, Object, ObjectId, Pose};
use jostle::{QueryFilter, Rigidbody, Scene, Tile, TileMap, Vec2};

use crate::common::*;

#[test]
fn channels_and_profiles() {
    let mut manager = CollisionManager::new();
    let made =
        (1..=MAX_CHANNELS).take_while(|index| manager.create_channel(index.to_string()).is_ok());
    assert_eq!(1 + made.count(), MAX_CHANNELS);
    let mut create = |index: usize| {
        manager.create_profile(index.to_string(), Channel::DEFAULT, Interaction::Block)
    };
    assert!((1..MAX_PROFILES).all(|index| create(index).is_ok()));
    assert!(matches!(
        create(0),
        Err(Error::Full {
            limit: MAX_PROFILES,
            ..
        })
    ));
}

#[test]
fn the_corners_of_a_polygon() {
    let mut scene: Scene = Scene::new();
    let outcomes = [MAX_POLYGON_POINTS, MAX_POLYGON_POINTS + 1].map(|count| {
        let turned = |index| {
            Pose::new(
                Vec2::ZERO,
                std::f32::consts::TAU * index as f32 / count as f32,
            )
        };
        let corners = (0..count).map(|index| turned(index).transform_point([100.0, 0.0]));
        scene
            .spawn(Object::at([0.0, 0.0]).with_collider(Collider::polygon(corners)))
            .is_ok()
    });
    assert_eq!(outcomes, [true, false]);
}

#[test]
fn the_cells_of_a_tile_map() {
    for (columns, rows) in [(8_193, 8_192), (0, 1), (u32::MAX, u32::MAX), (250_001, 1)] {
        assert!(TileMap::new([16.0, 16.0], columns, rows).is_err());
    }
    let mut map = TileMap::new([16.0, 16.0], 8_192, (MAX_TILES / 8_192) as u32).unwrap();
    map.set(8_191, 8_191, Tile::Solid);
    let mut scene: Scene = Scene::new();
    scene
        .spawn(Object::at([0.0, 0.0]).with_collider(Collider::tiles(map)))
        .unwrap();
    let body = scene
        .spawn(ball([131_064.0, 131_000.0], 4.0).with_rigidbody(Rigidbody::dynamic()))
        .unwrap();
    run(&mut scene, &mut (), 60);
    assert_near(position(&scene, body), [131_064.0, 131_052.0]);
}

#[test]
fn the_objects_that_a_filter_excludes() {
    let mut scene: Scene = Scene::new();
    let mut filter = QueryFilter::default();
    scene.spawn(ball([0.0, 0.0], 4.0)).unwrap();
    for count in 1..=MAX_EXCLUDED + 2 {
        filter = filter.excluding(scene.spawn(ball([0.0, 0.0], 4.0)).unwrap());
        assert_eq!(
            scene.query_point([0.0, 0.0], filter).count(),
            usize::from(count <= MAX_EXCLUDED)
        );
    }
}

#[test]
fn the_errors_that_wait() {
    let mut scene: Scene = Scene::new();
    for (made, kept) in [(MAX_ERRORS, MAX_ERRORS), (100_000, MAX_ERRORS), (1, 1)] {
        (0..made).for_each(|_| scene.set_tag(ObjectId::default(), 0));
        assert_eq!(scene.take_errors().len(), kept);
    }
}

#[test]
fn a_body_at_or_over_the_top_speed_goes_at_it_and_is_stopped_by_a_thin_wall() {
    for speed in [MAX_SPEED, 3.0 * MAX_SPEED, f32::MAX] {
        let mut scene: Scene = weightless();
        scene.spawn(block([5_000.0, 5_000.5], [-9.0, 9.0])).unwrap();
        let shot = scene
            .spawn(ball([0.0, 0.0], 1.0).with_rigidbody(moving([speed, 0.0])))
            .unwrap();
        scene.step(&mut ());
        assert_near(position(&scene, shot), [MAX_SPEED / 60.0, 0.0]);
        run(&mut scene, &mut (), 5);
        assert_near(position(&scene, shot), [4_999.0, 0.0]);
    }
}

#[test]
fn the_lightest_and_the_heaviest_bodies_rest_on_a_floor() {
    for mass in [MIN_MASS, MAX_MASS] {
        let mut scene: Scene = Scene::new();
        scene.spawn(block([-99.0, 99.0], [50.0, 60.0])).unwrap();
        let bodies = [0.0, 20.0].map(|y| {
            let body = block([-5.0, 5.0], [y, y + 10.0])
                .with_rigidbody(Rigidbody::dynamic().with_mass(mass));
            scene.spawn(body).unwrap()
        });
        run(&mut scene, &mut (), 90);
        assert_near(bodies.map(|body| position(&scene, body).y), [35.0, 45.0]);
    }
}

#[test]
fn a_body_that_falls_for_ever_is_stopped_and_reported_once() {
    for body in [
        Rigidbody::dynamic(),
        Rigidbody::kinematic().with_velocity([0.0, MAX_SPEED]),
    ] {
        let mut scene: Scene = Scene::new();
        let faller = scene
            .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(body))
            .unwrap();
        run(&mut scene, &mut (), 6_000);
        assert_eq!(
            (position(&scene, faller).y, scene.is_frozen(faller)),
            (MAX_COORDINATE, true)
        );
        assert!(
            matches!(scene.take_errors()[..], [Error::OutOfWorld { object, .. }] if object == faller)
        );
        scene.teleport(faller, [0.0, 0.0]);
        scene
            .rigidbody_mut(faller)
            .unwrap()
            .set_velocity([0.0, 60.0]);
        scene.step(&mut ());
        assert!(position(&scene, faller).y > 0.0 && !scene.is_frozen(faller));
    }
}

fn crowd(scene: &mut Scene, count: usize, body: Option<Rigidbody>) -> Vec<ObjectId> {
    let member = body
        .into_iter()
        .fold(ball([0.0, 0.0], 4.0), Object::with_rigidbody);
    (0..count)
        .map(|_| scene.spawn(member.clone()).unwrap())
        .collect()
}

#[test]
fn the_pairs_in_one_step() {
    let pairs = |count: usize| count * (count - 1) / 2;
    let most = (1..)
        .take_while(|&count| pairs(count) <= MAX_PAIRS + count * PAIRS_PER_COLLIDER)
        .last()
        .unwrap();
    for count in [most, most + 1] {
        let mut scene = weightless();
        crowd(&mut scene, count, Some(Rigidbody::kinematic()));
        scene.step(&mut ());
        assert_eq!(scene.events().len() == pairs(count), count == most);
        assert_eq!(scene.take_errors().len(), count - most);
    }
}

#[test]
fn a_hundred_thousand_bodies_on_one_spot_are_reported_and_the_scene_goes_on() {
    for body in [Some(Rigidbody::dynamic()), None] {
        let memory = allocation_counter::measure(|| {
            let mut scene = Scene::new();
            scene.spawn(block([900.0, 1_100.0], [4.0, 20.0])).unwrap();
            let bystander = scene
                .spawn(ball([1_000.0, 0.0], 4.0).with_rigidbody(Rigidbody::dynamic()))
                .unwrap();
            let crowd = crowd(&mut scene, 100_000, body);
            run(&mut scene, &mut (), 2);
            assert!(matches!(
                scene.take_errors()[..],
                [Error::Overcrowded { .. }]
            ));
            crowd
                .into_iter()
                .for_each(|member| assert!(scene.despawn(member)));
            run(&mut scene, &mut (), 2);
            assert_near(position(&scene, bystander), [1_000.0, 0.0]);
            assert_eq!(
                (scene.collision().pair_count(), scene.take_errors()),
                (1, vec![])
            );
        });
        assert!(memory.bytes_max < 1 << 29, "{memory:?}");
    }
}
