//! Mass, centre of mass and inertia: against closed forms, and against counting points.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use jostle::limits::{MAX_MASS, MIN_MASS};
use jostle::{
    Character, Collider, Object, ObjectId, QueryFilter, Rigidbody, RigidbodyType, Scene, Shape,
    ShapeKind, Tile, TileMap, Vec2,
};

use crate::common::*;
use crate::rig::*;

#[track_caller]
fn assert_weighs(scene: &Scene, object: ObjectId, mass: f32, center: [f32; 2], inertia: f32) {
    let body = scene.rigidbody(object).unwrap();
    assert_close(body.mass(), mass);
    assert_close(body.center_of_mass().x, center[0]);
    assert_close(body.center_of_mass().y, center[1]);
    assert_close(body.inertia(), inertia);
}

#[test]
fn each_shape_has_the_mass_and_inertia_of_the_tables() {
    let triangle = || Collider::polygon([[0.0, 0.0], [30.0, 0.0], [0.0, 60.0]]);
    // The area, the centroid, and the square of the radius of gyration.
    for (collider, area, center, gyration) in [
        (Collider::circle(10.0), 100.0 * PI, [0.0, 0.0], 50.0),
        (Collider::capsule(20.0, 20.0), 100.0 * PI, [0.0, 0.0], 50.0),
        (Collider::rect(30.0, 60.0), 1_800.0, [0.0, 0.0], 375.0),
        (triangle(), 900.0, [10.0, 20.0], 250.0),
        (
            triangle().with_angle(FRAC_PI_2).with_offset([5.0, 0.0]),
            900.0,
            [-15.0, 10.0],
            250.0,
        ),
        (
            Collider::segment([0.0, 0.0], [36.0, 48.0]),
            60.0,
            [18.0, 24.0],
            300.0,
        ),
        (
            Collider::circle(0.5).with_offset([1e6, 0.0]),
            0.25 * PI,
            [1e6, 0.0],
            0.125,
        ),
    ] {
        for (body, mass) in [
            (spinning(), 1.0),
            (spinning().with_density(9.0).with_mass(3.0), 3.0),
            (spinning().with_mass(3.0).with_density(2.0), 2.0 * area),
        ] {
            let mut scene = Scene::new();
            let object = spawn_body(&mut scene, collider.clone(), body);
            assert_weighs(&scene, object, mass, center, mass * gyration);
        }
    }
}

#[test]
fn compound_objects_agree_with_a_count_of_the_points_inside_them() {
    const SPACING: f32 = 0.4;
    let mut rng = Rng::with_seed(1);
    for _ in 0..30 {
        let mut object = Object::at([0.0, 0.0]).with_rigidbody(spinning().with_density(1.0));
        for _ in 0..rng.u8(1..4) {
            let shapes = std::iter::repeat_with(|| convex_shape(&mut rng));
            let shape = shapes
                .into_iter()
                .find(|it| !matches!(it.kind(), ShapeKind::Segment(_)));
            let collider = Collider::new(shape.unwrap()).with_offset(point(&mut rng, 15.0));
            object = object.with_collider(collider.with_angle(between(&mut rng, -4.0, 4.0)));
        }
        let mut scene: Scene = Scene::new();
        let object = scene.spawn(object).unwrap();
        let body = scene.rigidbody(object).unwrap();
        let (mut area, mut lever, mut moment) = (0.0, [0.0; 2], 0.0);
        for cell in 0..225 * 225 {
            let at = Vec2::new((cell % 225) as f32 - 112.0, (cell / 225) as f32 - 112.0) * SPACING;
            let layers = scene.query_point(at, QueryFilter::default()).count();
            let (mass, arm) = (
                layers as f64 * f64::from(SPACING * SPACING),
                at - body.center_of_mass(),
            );
            area += mass;
            lever = [
                lever[0] + mass * f64::from(arm.x),
                lever[1] + mass * f64::from(arm.y),
            ];
            moment += mass * f64::from(arm.length_squared());
        }
        let errors = [
            area / f64::from(body.mass()),
            moment / f64::from(body.inertia()),
        ];
        assert!(
            errors.iter().all(|ratio| (ratio - 1.0).abs() < 0.03),
            "{errors:?}"
        );
        assert!(lever[0].hypot(lever[1]) / area < 0.2, "{lever:?}");
    }
}

#[test]
fn they_follow_every_change_to_the_colliders() {
    let (mut scene, square) = (Scene::new(), Collider::rect(6.0, 6.0));
    let object = spawn_body(&mut scene, square.clone(), spinning().with_density(1.0));
    let alone = |scene: &Scene| assert_weighs(scene, object, 36.0, [0.0, 0.0], 216.0);
    let paired = |scene: &Scene, center| assert_weighs(scene, object, 72.0, center, 7_632.0);
    let second = scene
        .add_collider(object, square.with_offset([20.0, 0.0]))
        .unwrap();
    paired(&scene, [10.0, 0.0]);
    scene.collider_mut(second).unwrap().set_trigger(true);
    alone(&scene);
    scene.collider_mut(second).unwrap().set_trigger(false);
    scene.collider_mut(second).unwrap().set_enabled(false);
    paired(&scene, [10.0, 0.0]);
    let shifted = Shape::polygon([[17.0, -3.0], [23.0, -3.0], [23.0, 3.0], [17.0, 3.0]]);
    scene.collider_mut(second).unwrap().set_shape(shifted);
    scene.collider_mut(second).unwrap().set_offset([-40.0, 0.0]);
    paired(&scene, [-10.0, 0.0]);
    scene.collider_mut(second).unwrap().set_offset([0.0, 0.0]);
    scene.collider_mut(second).unwrap().set_angle(FRAC_PI_2);
    paired(&scene, [0.0, 10.0]);
    scene.remove_collider(second);
    alone(&scene);
    scene.remove_collider(collider_of(&scene, object));
    assert_weighs(&scene, object, 1.0, [0.0, 0.0], 32.0);
}

#[test]
fn what_is_set_holds_until_it_is_unset() {
    let mut scene = Scene::new();
    let object = spawn_body(&mut scene, Collider::rect(6.0, 6.0), Rigidbody::dynamic());
    let mut step = |change: fn(&mut jostle::RigidbodyMut<'_>), mass, center, inertia| {
        change(&mut scene.rigidbody_mut(object).unwrap());
        assert_weighs(&scene, object, mass, center, inertia);
    };
    step(|body| body.set_density(2.0), 72.0, [0.0, 0.0], 0.0);
    step(|body| body.set_spinning(true), 72.0, [0.0, 0.0], 432.0);
    step(|body| body.set_mass(2.0), 2.0, [0.0, 0.0], 12.0);
    step(
        |body| body.set_center_of_mass(Some(Vec2::Y * 2.0)),
        2.0,
        [0.0, 2.0],
        20.0,
    );
    step(|body| body.set_inertia(7.0), 2.0, [0.0, 2.0], 7.0);
    step(|body| body.set_mass(4.0), 4.0, [0.0, 2.0], 7.0);
    step(|body| body.set_center_of_mass(None), 4.0, [0.0, 0.0], 7.0);
    step(|body| body.set_inertia(None), 4.0, [0.0, 0.0], 24.0);
    step(
        |body| body.set_density(1e12),
        MAX_MASS,
        [0.0, 0.0],
        6.0 * MAX_MASS,
    );
    step(
        |body| body.set_density(1e-12),
        MIN_MASS,
        [0.0, 0.0],
        6.0 * MIN_MASS,
    );
    assert_eq!(scene.rigidbody(object).unwrap().mass(), MIN_MASS);
}

#[test]
fn only_a_dynamic_body_takes_its_centre_from_its_colliders() {
    let mut scene = Scene::new();
    let blade = Collider::rect(6.0, 6.0).with_offset([50.0, 0.0]);
    let mill = spawn_body(&mut scene, blade, Rigidbody::kinematic().spinning());
    assert_weighs(&scene, mill, 1.0, [0.0, 0.0], 0.0);
    scene
        .rigidbody_mut(mill)
        .unwrap()
        .set_type(RigidbodyType::Dynamic);
    assert_weighs(&scene, mill, 1.0, [50.0, 0.0], 6.0);
    scene
        .rigidbody_mut(mill)
        .unwrap()
        .set_character(Some(Character::default()));
    assert_weighs(&scene, mill, 1.0, [0.0, 0.0], 0.0);
}

#[test]
fn a_part_that_breaks_off_leaves_the_rest_moving_as_it_was() {
    let (mut scene, end) = (Scene::new(), |x| {
        Collider::circle(2.0).with_offset([x, 0.0])
    });
    let bell = Object::at([0.0, 0.0]).with_angle(FRAC_PI_2);
    let bell = bell.with_collider(end(-10.0)).with_collider(end(10.0));
    let bell = scene
        .spawn(bell.with_rigidbody(spinning().with_angular_velocity(3.0)))
        .unwrap();
    scene.remove_collider(collider_of::<()>(&scene, bell));
    assert_near(velocity(&scene, bell), [-30.0, 0.0]);
}

#[test]
fn the_density_of_an_upright_tile_map_follows_its_cells() {
    let (mut scene, mut map) = (Scene::new(), TileMap::new([10.0, 4.0], 3, 2).unwrap());
    map.set(0, 0, Tile::Solid);
    let raft = spawn_body(
        &mut scene,
        Collider::tiles(map),
        Rigidbody::dynamic().with_density(2.0),
    );
    assert_weighs(&scene, raft, 80.0, [0.0, 0.0], 0.0);
    let (left, right) = (0.0, 1.0);
    scene.set_tile(collider_of(&scene, raft), 2, 1, Tile::Slope { left, right });
    assert_weighs(&scene, raft, 120.0, [0.0, 0.0], 0.0);
}
