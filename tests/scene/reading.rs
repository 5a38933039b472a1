//! What a game reads of contacts, tags and objects.

use std::f32::consts::PI;

use jostle::*;

fn hero_at(position: [f32; 2]) -> Object {
    Object::at(position)
        .with_collider(Collider::rect(12.0, 16.0).with_tag(1))
        .with_rigidbody(Rigidbody::character(Character::default()))
}

#[test]
fn ground_wall_and_ceiling_give_their_hits_with_the_tags_of_cells() {
    let mut map = TileMap::new([16.0, 16.0], 2, 3).unwrap();
    for (column, row, tag) in [(0, 0, 0), (1, 1, 20), (0, 2, 30)] {
        map.set(column, row, Tile::Solid);
        map.set_tag(column, row, tag);
    }
    let mut scene: Scene = Scene::new();
    let cave = Object::at([0.0, 0.0]).with_collider(Collider::tiles(map).with_tag(7));
    let cave = scene.spawn(cave).unwrap();
    let hero = scene.spawn(hero_at([10.0, 24.0])).unwrap();
    scene.step(&mut ());
    let read = [scene.ground(hero), scene.wall(hero), scene.ceiling(hero)].map(Option::unwrap);
    assert_eq!(
        read.map(|hit| (hit.normal, hit.collider_tag, hit.other_collider_tag)),
        [(-Vec2::Y, 1, 30), (-Vec2::X, 1, 20), (Vec2::Y, 1, 7)]
    );
    assert_eq!(read[0].flipped().collider_tag, 30);
    let others = QueryFilter::default().excluding(hero);
    assert_eq!(
        scene
            .cast_ray([4.0, 24.0], [0.0, 50.0], others)
            .unwrap()
            .collider_tag,
        30
    );
    assert_eq!(scene.nearest([4.0, -9.0], others).unwrap().collider_tag, 7);

    scene.despawn(cave);
    assert_eq!(scene.ground(hero), None);
    scene.step(&mut ());
    let exit = scene.events()[0].hit;
    assert_eq!(exit.other_collider_tag, 1);
    let told = read.iter().find(|hit| hit.other_cell == exit.cell).unwrap();
    assert_eq!(exit.collider_tag, told.other_collider_tag);
}

#[test]
fn a_tag_can_be_changed_and_is_not_left_to_the_next_collider() {
    let mut scene: Scene = Scene::new();
    let hero = scene.spawn(hero_at([0.0, 0.0])).unwrap();
    let collider = scene.colliders_of(hero).next().unwrap();
    scene.collider_mut(collider).unwrap().set_tag(9);
    assert_eq!(scene.clone().collider(collider).unwrap().tag(), 9);
    scene.remove_collider(collider);
    let next = scene.add_collider(hero, Collider::circle(1.0)).unwrap();
    assert_eq!(scene.collider(next).unwrap().tag(), 0);
}

#[test]
fn a_filter_skips_one_way_colliders_and_tiles() {
    let mut map = TileMap::new([16.0, 16.0], 1, 3).unwrap();
    map.set(0, 0, Tile::OneWay);
    map.set(0, 2, Tile::Solid);
    let mut scene: Scene = Scene::new();
    let ledge = Collider::rect(16.0, 2.0)
        .with_offset([8.0, -5.0])
        .one_way([0.0, -1.0]);
    let level = Object::at([0.0, 0.0])
        .with_collider(ledge)
        .with_collider(Collider::tiles(map));
    scene.spawn(level).unwrap();
    let (all, from) = (QueryFilter::default(), [8.0, -10.0]);
    for (filter, distance, count) in [(all, 4.0, 2), (all.without_one_way(), 42.0, 0)] {
        assert_eq!(
            scene.cast_ray(from, [0.0, 99.0], filter).unwrap().distance,
            distance
        );
        assert_eq!(scene.nearest(from, filter).unwrap().distance, distance);
        assert_eq!(scene.query_circle(from, 15.0, filter).count(), count);
        assert_eq!(
            scene
                .query_shape(&Shape::rect(4.0, 30.0), from, filter)
                .count(),
            count
        );
    }
}

#[test]
fn an_object_is_described_as_it_would_be_spawned() {
    let sword = Collider::capsule(4.0, 20.0)
        .with_offset([9.0, 0.0])
        .with_tag(2)
        .trigger();
    let body = Rigidbody::character(Character::top_down())
        .with_mass(3.0)
        .with_velocity([60.0, 0.0]);
    let object = |x: f32| {
        let object = hero_at([x, 0.0])
            .with_angle(0.5)
            .with_tag(5)
            .with_collider(sword.clone());
        object
            .with_offscreen(Offscreen::Simulate)
            .with_rigidbody(body.clone())
    };
    let (mut scene, mut other): (Scene, Scene) = (Scene::new(), Scene::new());
    let hero = scene.spawn(object(0.0)).unwrap();
    scene.rigidbody_mut(hero).unwrap().set_wind([60.0, 0.0]);
    scene.step(&mut ());
    assert_eq!(scene.describe(hero), Some(object(2.0)));
    let copy = other.spawn(scene.describe(hero).unwrap()).unwrap();
    assert_eq!(other.describe(copy), Some(object(2.0)));
    scene.despawn(hero);
    assert_eq!(scene.describe(hero), None);
}

#[test]
fn wind_and_carried_velocity_are_refused_if_bad_or_on_no_character() {
    let mut scene: Scene = Scene::new();
    let hero = scene.spawn(hero_at([0.0, 0.0])).unwrap();
    let stone = scene
        .spawn(Object::at([0.0, 0.0]).with_rigidbody(Rigidbody::dynamic()))
        .unwrap();
    for (object, velocity) in [(hero, [f32::NAN, 0.0]), (stone, [1.0, 0.0])] {
        let mut body = scene.rigidbody_mut(object).unwrap();
        body.set_wind(velocity);
        body.set_carried_velocity(velocity);
        assert_eq!([body.wind(), body.carried_velocity()], [Vec2::ZERO; 2]);
        assert_eq!(scene.take_errors().len(), 2);
    }
}

#[test]
fn vectors_turn_and_blend_to_fixed_bits() {
    assert_eq!(Vec2::from_angle(1.0), Vec2::new(0.540_302_3, 0.841_470_96));
    let angles = [Vec2::Y, -Vec2::X, Vec2::new(3.0, -4.0), -Vec2::ZERO].map(Vec2::to_angle);
    assert_eq!(angles, [PI / 2.0, PI, -0.927_295_2, 0.0]);
    let (here, there) = (Vec2::new(0.1, -7.3), Vec2::new(3.1, -3.3));
    assert_eq!(
        here.rotate(2.5),
        Pose::new([0.0, 0.0], 2.5).transform_point(here)
    );
    assert_eq!(
        [here.lerp(there, 0.0), here.lerp(there, 1.0)],
        [here, there]
    );
    assert_eq!(Vec2::X.lerp(Vec2::Y, 0.25), Vec2::new(0.75, 0.25));
    assert_eq!(here.distance(there), 5.0);
}

#[test]
fn a_character_reads_back_its_settings() {
    let walker = Character::default()
        .with_side_correction(3.0)
        .with_jump_keeps(JumpKeeps::Nothing);
    assert_eq!(
        (walker.side_correction(), walker.jump_keeps()),
        (3.0, JumpKeeps::Nothing)
    );
    assert!(Character::top_down().is_top_down() && !walker.is_top_down());
}

#[test]
fn a_spawned_body_reads_back_its_angular_drag_and_its_combine_rules() {
    let mut scene: Scene = Scene::new();
    let collider = Collider::circle(4.0).with_friction_combine(Combine::Multiply);
    let ball = Object::at([0.0, 0.0])
        .with_collider(collider)
        .with_rigidbody(Rigidbody::dynamic().spinning().with_angular_drag(0.25));
    let ball = scene.spawn(ball).unwrap();
    assert_eq!(scene.rigidbody(ball).unwrap().angular_drag(), 0.25);
    let collider = scene.colliders_of(ball).next().unwrap();
    let collider = scene.collider(collider).unwrap();
    assert_eq!(
        (collider.friction_combine(), collider.restitution_combine()),
        (Some(Combine::Multiply), None)
    );
}
