//! The calls that jostle promises. Their names and syntax may never change.
//!
//! The tests at the end run them. This is a program of its own because `install` lasts for a process.
#![allow(dead_code, unused_mut, unused_variables)]

use jostle::{
    Bounds, Camera, Channel, Character, Collider, ColliderId, CollisionManager, Component, Error,
    ExitReason, Hit, Interaction, Object, ObjectId, Offscreen, Phase, ProfileId, QTNode, QuadTree,
    QueryFilter, Rect, Rigidbody, RigidbodyId, RigidbodyType, Scene, Shape, Tile, TileMap, Vec2,
};

#[derive(Clone, Default)]
struct Game {
    score: u32,
}

fn profiles() -> Result<(CollisionManager, ProfileId), Error> {
    let mut manager = CollisionManager::new();
    let shots: Channel = manager.create_channel("Bullet")?;
    let bullet: ProfileId = manager.create_profile("Bullet", shots, Interaction::Overlap)?;
    manager.set_interaction(bullet, shots, Interaction::Ignore)?;
    manager.set_interaction(bullet, Channel::DEFAULT, Interaction::Block)?;
    assert_eq!(manager.find_profile("Bullet"), Some(bullet));
    Ok((manager, bullet))
}

fn shape_tests() {
    let (ball, brick) = (Shape::circle(4.0), Shape::rect(32.0, 16.0));
    if let Some(overlap) = CollisionManager::intersect(&ball, [0.0, 10.0], &brick, [0.0, 0.0]) {
        let push_out_of_brick: Vec2 = overlap.normal * overlap.depth;
        let hit_point: Vec2 = overlap.point;
    }
    let inside: bool = CollisionManager::contains_point(&ball, [0.0, 0.0], [1.0, 1.0]);
}

fn scenes() -> Result<(), Error> {
    let (manager, bullet) = profiles()?;
    CollisionManager::install(manager.clone())?; // optional: what `Scene::new` starts from
    let plain: Scene = Scene::new();
    let mut scene: Scene<Game> = Scene::with_manager(manager);
    scene
        .manager_mut()
        .set_interaction(bullet, Channel::DEFAULT, Interaction::Overlap)?;
    scene.physics_mut().set_gravity([0.0, 980.0]);
    scene.physics_mut().set_sleeping(false);
    scene.set_camera(Camera::new([640.0, 360.0], [1280.0, 720.0])); // centre, size
    scene.set_bounds(Bounds::World); // the camera now only draws

    let floor: ObjectId = scene.spawn(Object::at([640.0, 700.0]))?;
    let slab: ColliderId = scene.add_collider(floor, Collider::rect(1280.0, 40.0))?;
    let fixed: RigidbodyId = scene.add_rigidbody(floor, Rigidbody::new(RigidbodyType::Static))?;
    let lift = Rigidbody::kinematic().with_velocity([0.0, -60.0]);
    let ball = scene.spawn(
        Object::at([640.0, 100.0])
            .with_tag(7)
            .with_offscreen(Offscreen::Simulate)
            .with_rigidbody(
                Rigidbody::dynamic()
                    .with_mass(2.0)
                    .with_gravity_scale(1.0)
                    .with_drag(0.1),
            )
            .with_collider(
                Collider::circle(8.0)
                    .with_profile(bullet)
                    .with_restitution(0.5)
                    .with_friction(0.3),
            )
            .with_collider(
                Collider::rect(8.0, 2.0)
                    .with_offset([0.0, 8.0])
                    .with_layers(0b01_u64, 0b10_u64)
                    .trigger(),
            ),
    )?;

    // The target is an ObjectId, a ColliderId or a ProfileId.
    scene.on_collision_enter(bullet, |scene, game, hit: Hit| {
        scene.despawn(hit.object);
        game.score += 1;
    });
    scene.on_collision_stay(ball, |_, _, hit| {
        let ids: [(ObjectId, ColliderId, u64); 2] = [
            (hit.object, hit.collider, hit.tag),
            (hit.other_object, hit.other_collider, hit.other_tag),
        ];
        let contact: (Vec2, Vec2, f32, f32) = (hit.point, hit.normal, hit.depth, hit.impact_speed);
    });
    scene.on_collision_exit(slab, |_, _, hit| {
        let removed = hit.exit_reason == Some(ExitReason::Removed);
    });
    scene.add_component(ball, Lifetime { seconds: 3.0 })?;

    if let Some(mut body) = scene.rigidbody_mut(ball) {
        body.set_velocity([10.0, 0.0]);
        body.add_force([0.0, -50.0]);
        body.add_impulse([5.0, 0.0]);
        body.set_mass(3.0);
        body.set_type(RigidbodyType::Kinematic);
    }
    if let Some(mut collider) = scene.collider_mut(slab) {
        collider.set_profile(bullet);
        collider.set_shape(Shape::rect(640.0, 40.0));
        collider.set_enabled(false);
    }
    scene.teleport(ball, [0.0, 0.0]);

    let mut game = Game::default();
    scene.step(&mut game); // one fixed step
    scene.update(0.007, &mut game); // one drawn frame: as many steps as are due

    let position: Option<Vec2> = scene.position(ball);
    let smooth: Option<Vec2> = scene.draw_position(ball);
    let by_object: Option<Vec2> = scene.rigidbody(ball).map(|body| body.velocity());
    let by_key: Option<f32> = scene.rigidbody(fixed).map(|body| body.mass());
    let parts: Vec<ColliderId> = scene.colliders_of(ball).collect();
    let touching: Vec<Hit> = scene.contacts(ball).collect();
    let entered = scene
        .events()
        .iter()
        .filter(|event| event.phase == Phase::Enter)
        .map(|event| event.hit.point);
    let count = entered.count();
    let refused: Vec<Error> = scene.take_errors();

    let all = QueryFilter::default();
    let picked: Option<ColliderId> = scene.query_point([5.0, 5.0], all).next();
    let boxed = scene
        .query_rect(Rect::new(0.0, 0.0, 64.0, 64.0), all.excluding(ball))
        .count(); // x, y, w, h
    let blast = scene
        .query_circle([0.0, 0.0], 50.0, all.on_channel(Channel::DEFAULT))
        .count();
    let closest: Option<(ObjectId, f32)> = scene
        .nearest([0.0, 0.0], all)
        .map(|n| (n.object, n.distance));

    let was_there: bool = scene.remove_collider(slab) && scene.despawn(floor);
    Ok(())
}

#[derive(Clone)]
struct Lifetime {
    seconds: f32,
}

impl Component<Game> for Lifetime {
    fn update(&mut self, scene: &mut Scene<Game>, game: &mut Game, object: ObjectId, dt: f32) {
        self.seconds -= dt;
        if self.seconds <= 0.0 {
            scene.despawn(object);
        }
    }

    fn on_collision_enter(&mut self, scene: &mut Scene<Game>, game: &mut Game, hit: Hit) {
        self.seconds = 0.0;
    }
}

fn reading_needs_no_mut(scene: &Scene<Game>, ball: ObjectId, hit: Hit) {
    let copies: [(Phase, Hit); 2] = [(Phase::Stay, hit); 2];
    let Vec2 { x, y } = scene.position(ball).unwrap_or_default();
    let speed = scene.rigidbody(ball).map(|body| body.velocity());
    let here =
        scene.query_point([x, y], QueryFilter::default()).count() + scene.contacts(ball).count();
    let everything: Vec<ObjectId> = scene.objects().collect();
    let cells: Vec<Rect> = scene
        .collision()
        .quadtree()
        .nodes()
        .map(|node: &QTNode| node.bounds())
        .collect();
}

fn quadtree() -> Result<(), Error> {
    let mut tree: QuadTree<u32> = QuadTree::new();
    tree.reset(Rect::from_corners([0.0, 0.0], [1000.0, 1000.0]));
    tree.insert(1, Rect::from_center([50.0, 50.0], [8.0, 8.0]))?;
    tree.build();
    tree.for_each_pair(|a: u32, b: u32| {});
    let found: Vec<u32> = tree.query_rect(Rect::new(0.0, 0.0, 64.0, 64.0)).collect();
    let around =
        tree.query_point([50.0, 50.0]).count() + tree.query_circle([0.0, 0.0], 90.0).count();
    let closest: Option<(u32, f32)> = tree.nearest([0.0, 0.0]); // value, distance
    let first: Option<(u32, f32)> = tree.cast_ray([0.0, 0.0], [300.0, 300.0]); // origin, translation; distance in px
    Ok(())
}

fn contacts(scene: &mut Scene<Game>, paddle: ObjectId, player: ObjectId, shot: ObjectId) {
    scene.move_to(paddle, [200.0, 300.0]);
    scene.ignore_pair(shot, player, true);
    scene.on_crush(player, |scene, _, crush| {
        let (between, depth): ([ObjectId; 2], f32) = (crush.between, crush.depth);
        scene.despawn(crush.object);
    });
    let standing: bool = scene.is_grounded(player);
}

fn levels(scene: &mut Scene<Game>) -> Result<(), Error> {
    let mut map = TileMap::new([16.0, 16.0], 200_u32, 50_u32)?; // cell size, columns, rows
    map.set(3_u32, 4_u32, Tile::Solid);
    let level = scene.spawn(Object::at([0.0, 0.0]))?; // the map's top-left corner
    let tiles = scene.add_collider(level, Collider::tiles(map))?;
    scene.set_tile(tiles, 3, 4, Tile::Empty);

    let ramp: Collider = Collider::polygon([[0.0, 0.0], [64.0, -64.0], [64.0, 0.0]]); // checked when added
    let ledge = Collider::rect(64.0, 8.0).one_way([0.0, -1.0]); // the normal of the side that blocks
    let player = scene.spawn(
        Object::at([8.0, 8.0])
            .with_collider(Collider::capsule(12.0, 16.0)) // width, height
            .with_rigidbody(Rigidbody::character(Character::default())),
    )?;
    scene.drop_through(player);
    let cell: Option<[u32; 2]> = scene.contacts(player).find_map(|hit| hit.other_cell);

    let all = QueryFilter::default();
    if let Some(hit) = scene.cast_ray([0.0, 0.0], [300.0, 0.0], all) {
        let seen: (ObjectId, f32, Vec2, Vec2, bool) = (
            hit.object,
            hit.distance,
            hit.point,
            hit.normal,
            hit.started_inside,
        );
    }
    let room: Option<f32> = scene
        .cast_shape(&Shape::circle(4.0), [0.0, 0.0], [300.0, 0.0], all)
        .map(|hit| hit.distance);
    Ok(())
}

fn rollback(scene: &mut Scene<Game>) {
    let snapshot = scene.clone();
    scene.clone_from(&snapshot);
    let fingerprint: u64 = scene.state_hash();
}

fn main() {}

#[test]
fn the_calls_on_shapes_and_the_quadtree_run() -> Result<(), Error> {
    shape_tests();
    quadtree()
}

#[test]
fn the_calls_on_a_scene_run() -> Result<(), Error> {
    let mut scene = Scene::with_manager(CollisionManager::new());
    let [paddle, player, shot] = [0.0, 1.0, 2.0].map(|x| {
        let object = Object::at([x, 100.0]).with_collider(Collider::circle(4.0));
        scene.spawn(object).unwrap()
    });
    contacts(&mut scene, paddle, player, shot);
    levels(&mut scene)?;
    scene.step(&mut Game::default());
    reading_needs_no_mut(&scene, player, scene.events()[0].hit);
    rollback(&mut scene);
    assert_eq!(scene.position(paddle), Some(Vec2::new(200.0, 300.0)));
    assert_eq!(scene.take_errors(), []);
    Ok(())
}

#[test]
fn a_table_is_installed_once_and_only_for_later_scenes() -> Result<(), Error> {
    let has_bullets = |scene: &Scene| scene.manager().find_profile("Bullet").is_some();
    let earlier = Scene::new();
    scenes()?;
    let mut later = Scene::new();
    assert!(!has_bullets(&earlier) && has_bullets(&later));

    let again = CollisionManager::install(CollisionManager::new());
    assert!(matches!(again, Err(Error::AlreadyExists { .. })));
    later.manager_mut().create_channel("Ghost")?;
    assert_eq!(*Scene::<()>::new().manager(), profiles()?.0);
    Ok(())
}
