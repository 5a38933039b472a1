//! Runs the scene, its camera and its handles.

use jostle::*;

use crate::{Outcome, assert_near, xy};

/// A floor whose top is at y = 0, and a 16 px box above it.
fn room<G>(scene: &mut Scene<G>) -> Result<[ObjectId; 2], Error> {
    let floor = Object::at([0.0, 10.0]).with_collider(Collider::rect(400.0, 20.0));
    let block = Object::at([0.0, -20.0]).with_collider(Collider::rect(16.0, 16.0));
    Ok([
        scene.spawn(floor)?,
        scene.spawn(block.with_rigidbody(Rigidbody::dynamic()))?,
    ])
}

#[test]
fn objects() -> Outcome {
    let mut scene: Scene = Scene::new();
    let sign = Object::at([1.0, 2.0]).with_angle(0.5).with_tag(7);
    let sign = scene.spawn(sign.with_offscreen(Offscreen::Simulate))?;
    assert_eq!((scene.angle(sign), scene.tag(sign)), (Some(0.5), Some(7)));
    assert_eq!(scene.offscreen(sign), Some(Offscreen::Simulate));
    assert!(scene.objects().eq([sign]) && scene.object_count() == 1);
    assert!(!scene.is_frozen(sign) && !scene.is_sleeping(sign));

    scene.set_angle(sign, 1.0);
    scene.set_tag(sign, 8);
    scene.set_offscreen(sign, Offscreen::Freeze);
    scene.teleport(sign, [3.0, 4.0]);
    assert_eq!((scene.angle(sign), scene.tag(sign)), (Some(1.0), Some(8)));
    assert_eq!(scene.offscreen(sign), Some(Offscreen::Freeze));
    assert_eq!(scene.draw_position(sign), Some(xy(3.0, 4.0)));

    scene.add_rigidbody(sign, Rigidbody::kinematic())?;
    scene.move_to(sign, [5.0, 6.0]);
    scene.step(&mut ());
    assert_eq!(scene.position(sign), Some(xy(5.0, 6.0)));

    assert!(scene.despawn(sign) && !scene.contains(sign));
    assert_eq!(scene.take_errors(), []);
    Ok(())
}

#[test]
fn rigidbodies_by_either_key() -> Outcome {
    let mut scene: Scene = Scene::new();
    let object = scene.spawn(Object::at([0.0, 0.0]))?;
    let key = scene.add_rigidbody(object, Rigidbody::kinematic())?;
    let mut body = scene.rigidbody_mut(key).unwrap();
    body.set_type(RigidbodyType::Dynamic);
    body.set_character(None);
    body.set_mass(2.0);
    body.set_gravity_scale(0.0);
    body.set_drag(0.0);
    body.set_velocity([10.0, 0.0]);
    body.add_impulse([20.0, 0.0]);
    body.add_force([1200.0, 0.0]);
    assert_eq!(body.mass(), 2.0);
    scene.step(&mut ());
    assert_near(scene.rigidbody(object).unwrap().velocity().x, 30.0);
    assert!(scene.remove_rigidbody(object) && !scene.remove_rigidbody(key));
    Ok(())
}

#[test]
fn colliders_and_tiles() -> Outcome {
    let mut scene: Scene = Scene::new();
    let object = scene.spawn(Object::at([10.0, 0.0]))?;
    let collider = Collider::circle(4.0)
        .with_offset([2.0, 0.0])
        .with_profile(ProfileId::DEFAULT)
        .with_restitution(0.5)
        .with_friction(0.25)
        .with_enabled(false)
        .trigger()
        .one_way([0.0, -1.0]);
    let key = scene.add_collider(object, collider)?;
    assert!(scene.colliders_of(object).eq([key]));
    let read = scene.collider(key).unwrap();
    assert_eq!((read.object(), read.shape()), (object, &Shape::circle(4.0)));
    assert_eq!(
        (read.offset(), read.pose().position),
        (xy(2.0, 0.0), xy(12.0, 0.0))
    );
    assert_eq!(read.bounds(), Rect::new(8.0, -4.0, 8.0, 8.0));
    assert_eq!(
        (read.profile(), read.one_way()),
        (Some(ProfileId::DEFAULT), Some(-Vec2::Y))
    );
    assert_eq!((read.restitution(), read.friction()), (0.5, Some(0.25)));
    assert!(read.is_trigger() && !read.is_enabled());

    let mut write = scene.collider_mut(key).unwrap();
    write.set_shape(Shape::rect(2.0, 2.0));
    write.set_offset(Vec2::ZERO);
    write.set_profile(ProfileId::DEFAULT);
    write.set_layers(2, 3);
    write.set_enabled(true);
    write.set_trigger(false);
    write.set_restitution(0.0);
    write.set_friction(None);
    write.set_one_way(None);
    let read = scene.collider(key).unwrap();
    assert_eq!(read.bounds(), Rect::new(9.0, -1.0, 2.0, 2.0));
    assert_eq!(
        (read.layer(), read.friction(), read.one_way()),
        (2, None, None)
    );
    assert!(read.is_enabled() && !read.is_trigger() && read.restitution() == 0.0);
    assert!(scene.remove_collider(key));

    let tiles = Collider::tiles(TileMap::new([16.0, 16.0], 2, 2)?).with_layers(1, 1);
    let tiles = scene.add_collider(object, tiles)?;
    scene.set_tile(tiles, 1, 0, Tile::Solid);
    scene.set_tile_tag(tiles, 1, 0, 9);
    let map = scene.tile_map(tiles).unwrap();
    assert_eq!((map.get(1, 0), map.tag(1, 0)), (Some(Tile::Solid), Some(9)));
    Ok(())
}

#[test]
fn settings_steps_and_snapshots() -> Outcome {
    let mut scene: Scene = Scene::new();
    let [floor, block] = room(&mut scene)?;
    let mut physics = scene.physics_mut();
    physics.set_gravity([0.0, 500.0]);
    physics.set_sleeping(false);
    physics.set_min_mtv_len_sq(1e-4);
    assert_eq!(physics.gravity(), xy(0.0, 500.0));
    assert!(!scene.physics().sleeping() && scene.physics().min_mtv_len_sq() == 1e-4);
    scene.set_step_rate(64.0);
    scene.set_max_catch_up(64);
    assert_eq!((scene.step_rate(), scene.max_catch_up()), (64.0, 64));

    let mut saved = scene.clone();
    assert_eq!((scene.update(0.5, &mut ()), scene.step_count()), (32, 32));
    saved.update(0.5, &mut ());
    assert_eq!(saved.state_hash(), scene.state_hash());
    assert!(scene.timings().total() >= scene.timings().solve);
    assert!(
        scene
            .events()
            .iter()
            .any(|event| event.phase == Phase::Enter)
    );

    assert_near(scene.position(block).unwrap().y, -8.0);
    assert!(scene.is_grounded(block) && !scene.is_on_wall(block) && !scene.is_on_ceiling(block));
    assert_eq!(
        scene.contacts(block).next().unwrap().flipped().object,
        floor
    );
    let collision = scene.collision();
    assert_eq!((collision.collider_count(), collision.pair_count()), (2, 1));
    assert!(collision.nodes().count() >= collision.quadtree().nodes().count());

    scene.drop_through(block);
    scene.ignore_pair(floor, block, true);
    scene.update(0.5, &mut ());
    assert!(scene.position(block).unwrap().y > 20.0);
    Ok(())
}

#[test]
fn queries_casts_and_slides() -> Outcome {
    let mut scene: Scene = Scene::new();
    let [floor, block] = room(&mut scene)?;
    let ground: Vec<ColliderId> = scene.colliders_of(floor).collect();
    let filter = QueryFilter::default()
        .on_channel(Channel::DEFAULT)
        .on_layers(u64::MAX)
        .without_triggers()
        .excluding(block);
    let (ball, above, down) = (Shape::circle(5.0), xy(0.0, -50.0), xy(0.0, 100.0));

    assert!(scene.query_point([0.0, 5.0], filter).eq(ground.clone()));
    assert!(
        scene
            .query_rect(Rect::new(0.0, -50.0, 5.0, 100.0), filter)
            .eq(ground.clone())
    );
    assert!(scene.query_circle(above, 60.0, filter).eq(ground.clone()));
    assert!(scene.query_shape(&ball, [0.0, -1.0], filter).eq(ground));
    assert_near(scene.nearest(above, filter).unwrap().distance, 50.0);
    assert_near(scene.cast_ray(above, down, filter).unwrap().distance, 50.0);
    assert_near(
        scene
            .cast_shape(&ball, above, down, filter)
            .unwrap()
            .distance,
        45.0,
    );
    assert_eq!(scene.cast_ray_all(above, down, filter).count(), 1);
    assert_eq!(scene.cast_shape_all(&ball, above, down, filter).count(), 1);

    let slide = scene.move_and_slide(block, down);
    assert_near(slide.translation().y, 12.0);
    assert_eq!(slide.hits()[0].object, floor);
    Ok(())
}

#[test]
fn the_camera() -> Outcome {
    let mut scene: Scene = Scene::new();
    let [_, block] = room(&mut scene)?;
    let world = Rect::new(-1e3, -1e3, 2e3, 2e3);
    let camera = Camera::new([1.0, 1.0], [1.0, 1.0])
        .with_center([0.0, 0.0])
        .with_size([200.0, 100.0])
        .with_zoom(2.0)
        .with_margin(10.0)
        .with_limits(world);
    assert_eq!(
        (camera.center(), camera.size()),
        (Vec2::ZERO, xy(200.0, 100.0))
    );
    assert_eq!(
        (camera.zoom(), camera.margin(), camera.limits()),
        (2.0, 10.0, Some(world))
    );
    assert_eq!(camera.view(), Rect::new(-50.0, -25.0, 100.0, 50.0));
    assert_eq!(camera.world_to_screen([0.0, 0.0]), xy(100.0, 50.0));
    assert_eq!(camera.screen_to_world([0.0, 0.0]), xy(-50.0, -25.0));

    scene.set_camera(camera.following(block));
    scene.set_bounds(Bounds::World);
    scene.step(&mut ());
    assert_eq!(scene.camera().unwrap().followed(), Some(block));
    assert_eq!(
        (scene.draw_camera().unwrap().zoom(), scene.bounds()),
        (2.0, Bounds::World)
    );
    assert!(scene.objects_in_view().any(|object| object == block));
    Ok(())
}

type Log = Vec<&'static str>;

#[derive(Clone)]
struct Logger(u32);

impl Component<Log> for Logger {
    fn update(&mut self, _: &mut Scene<Log>, log: &mut Log, _: ObjectId, _: f32) {
        log.push("update");
    }

    fn late_update(&mut self, _: &mut Scene<Log>, log: &mut Log, _: ObjectId, _: f32) {
        log.push("late update");
    }

    fn on_collision_enter(&mut self, _: &mut Scene<Log>, log: &mut Log, _: Hit) {
        log.push("enter");
    }

    fn on_collision_stay(&mut self, _: &mut Scene<Log>, log: &mut Log, _: Hit) {
        log.push("stay");
    }

    fn on_collision_exit(&mut self, _: &mut Scene<Log>, log: &mut Log, _: Hit) {
        log.push("exit");
    }

    fn on_crush(&mut self, _: &mut Scene<Log>, log: &mut Log, _: Crush) {
        log.push("crush");
    }
}

/// Has a press come down on the box, takes the box away, and returns each kind of thing logged.
fn crush(scene: &mut Scene<Log>, block: ObjectId) -> Result<Log, Error> {
    let press = Object::at([0.0, -50.0]).with_collider(Collider::rect(200.0, 20.0));
    scene.spawn(press.with_rigidbody(Rigidbody::kinematic().with_velocity([0.0, 60.0])))?;
    let mut log = Log::new();
    for _ in 0..30 {
        scene.step(&mut log);
    }
    scene.teleport(block, [0.0, -500.0]);
    scene.step(&mut log);
    log.sort();
    log.dedup();
    Ok(log)
}

#[test]
fn components() -> Outcome {
    let mut scene = Scene::new();
    let [_, block] = room(&mut scene)?;
    scene.add_component(block, Logger(0))?;
    scene.component_mut::<Logger>(block).unwrap().0 = 5;
    assert_eq!(scene.component::<Logger>(block).unwrap().0, 5);
    let log = crush(&mut scene, block)?;
    assert_eq!(
        log,
        ["crush", "enter", "exit", "late update", "stay", "update"]
    );
    assert!(scene.remove_component::<Logger>(block));
    Ok(())
}

#[test]
fn handlers() -> Outcome {
    let mut scene: Scene<Log> = Scene::new();
    let [_, block] = room(&mut scene)?;
    let collider = scene.colliders_of(block).next().unwrap();
    scene.on_collision_enter(block, |_, log, _| log.push("enter"));
    scene.on_collision_stay(collider, |_, log, _| log.push("stay"));
    scene.on_collision_exit(ProfileId::DEFAULT, |_, log, _| log.push("exit"));
    let handler = scene.on_crush(block, |_, log, _| log.push("crush"));
    assert_eq!(
        crush(&mut scene, block)?,
        ["crush", "enter", "exit", "stay"]
    );
    assert!(scene.remove_handler(handler));
    Ok(())
}
