//! What loading does to the scene that loads.

use jostle::*;

use crate::common::scenes::{NAMES, Play};
use crate::common::*;
use crate::saves::{are_alike, reloaded};
use crate::showcase::{self, Ear, Heard};

fn save<G>(scene: &Scene<G>) -> Vec<u8> {
    scene.save(&Registry::new()).unwrap()
}

/// A ball at rest on a floor.
fn resting() -> (Scene<Log>, ObjectId) {
    let mut scene = Scene::new();
    scene.spawn(block([-50.0, 50.0], [0.0, 10.0])).unwrap();
    let ball = ball([0.0, -5.0], 5.0).with_rigidbody(Rigidbody::dynamic());
    let ball = scene.spawn(ball).unwrap();
    run(&mut scene, &mut Log::new(), 3);
    (scene, ball)
}

#[test]
fn a_scene_that_has_played_something_else_goes_on_as_the_saved_one() {
    for (name, other) in NAMES.into_iter().zip(NAMES.into_iter().cycle().skip(1)) {
        let [mut first, mut second, mut used] = [name, name, other].map(Play::<Log>::new);
        for play in [&mut first, &mut used] {
            record(&mut play.scene, ProfileId::DEFAULT);
            (0..70).for_each(|_| play.step(&mut Log::new()));
        }
        second.scene = used.scene;
        second
            .scene
            .load(&save(&first.scene), &Registry::new())
            .unwrap();
        assert_eq!(second.scene.events(), []);
        let [mut first_log, mut second_log] = [Log::new(), Log::new()];
        for _ in 0..60 {
            first.step(&mut first_log);
            second.step(&mut second_log);
            assert!(are_alike(&first.scene, &second.scene), "{name}");
        }
        assert!(first_log == second_log, "{name}");
        // Colliders with layers have no profile for a handler to be on.
        assert_eq!(first_log.is_empty(), name == "triggers");
    }
}

#[test]
fn queries_are_right_at_once() {
    for name in NAMES {
        let mut play = Play::<()>::new(name);
        (0..40).for_each(|_| play.step(&mut ()));
        let (loaded, all) = (
            reloaded(&play.scene, &Registry::new()),
            QueryFilter::default(),
        );
        for object in loaded.objects().step_by(7) {
            let at = position(&loaded, object);
            assert!(
                loaded
                    .query_circle(at, 30.0, all)
                    .eq(play.scene.query_circle(at, 30.0, all))
            );
            assert!(loaded.contacts(object).eq(play.scene.contacts(object)));
        }
    }
}

/// The saved scene's quadtree still has the ball's whole path, and the loaded one's only its place.
#[test]
fn a_cell_that_a_body_has_passed_is_edited_alike() {
    let mut scene: Scene = Scene::new();
    let map = TileMap::new([16.0, 16.0], 4, 4).unwrap();
    let map = Object::at([0.0, 0.0]).with_collider(Collider::tiles(map));
    let map = scene.spawn(map).unwrap();
    let map = scene.colliders_of(map).next().unwrap();
    let fast = Rigidbody::dynamic().with_velocity([6_000.0, 0.0]);
    let ball = ball([-40.0, 8.0], 2.0).with_rigidbody(fast);
    scene.spawn(ball).unwrap();
    scene.step(&mut ());

    let mut loaded = reloaded(&scene, &Registry::new());
    for scene in [&mut scene, &mut loaded] {
        scene.set_tile(map, 0, 0, Tile::Solid);
    }
    assert!(save(&scene) == save(&loaded));
}

#[test]
fn dead_keys_stay_dead_and_new_keys_are_the_same() {
    let mut scene: Scene = Scene::new();
    let spawn = |scene: &mut Scene| scene.spawn(ball([0.0, 0.0], 1.0)).unwrap();
    let objects = [(); 6].map(|()| spawn(&mut scene));
    let dead = [objects[4], objects[0], objects[5], objects[2]];
    dead.iter().for_each(|&object| _ = scene.despawn(object));
    let mut loaded = reloaded(&scene, &Registry::new());
    for _ in 0..6 {
        assert_eq!(spawn(&mut loaded), spawn(&mut scene));
        assert!(!dead.iter().any(|&object| loaded.contains(object)));
    }
}

#[test]
fn handlers_on_profiles_stay_and_others_go() {
    let (saved, ball) = resting();
    let (mut scene, _) = resting();
    scene.on_collision_stay(ball, |_, _, _| panic!("it was removed"));
    record(&mut scene, ProfileId::DEFAULT);
    scene.load(&save(&saved), &Registry::new()).unwrap();
    let mut log = Log::new();
    run(&mut scene, &mut log, 1);
    assert_eq!(tally(&log), [0, 2, 0]);
}

#[test]
fn a_handler_that_is_added_again_by_key_hears_the_exit_and_no_enter() {
    let (saved, ball) = resting();
    let (mut scene, mut log) = (reloaded(&saved, &Registry::new()), Log::new());
    record(&mut scene, ball);
    run(&mut scene, &mut log, 1);
    scene.teleport(ball, [0.0, -100.0]);
    run(&mut scene, &mut log, 1);
    assert_eq!(tally(&log), [0, 1, 1]);
}

#[test]
fn the_key_of_a_removed_handler_names_no_new_one() {
    let (mut scene, ball) = resting();
    let bytes = save(&scene);
    let old = scene.on_collision_stay(ball, |_, _, _| {});
    scene.load(&bytes, &Registry::new()).unwrap();
    let new = scene.on_collision_stay(ball, |_, _, _| {});
    assert!(!scene.remove_handler(old) && scene.remove_handler(new));
}

#[test]
fn loading_in_a_handler_ends_the_step() {
    let (mut scene, ball) = resting();
    let (bytes, hash) = (save(&scene), scene.state_hash());
    scene
        .rigidbody_mut(ball)
        .unwrap()
        .set_velocity([0.0, -300.0]);
    scene.on_collision_exit(ball, move |scene, _, _| {
        scene.load(&bytes, &Registry::new()).unwrap()
    });
    assert_eq!(scene.update(0.1, &mut Log::new()), 1);
    assert_eq!((scene.state_hash(), scene.step_count()), (hash, 3));
    run(&mut scene, &mut Log::new(), 1);
    assert_eq!((scene.events(), scene.step_count()), (&[][..], 4));
}

#[test]
fn a_despawn_after_loading_does_not_lose_the_exit_that_was_being_told() {
    let (mut scene, registry) = (Scene::<Heard>::new(), showcase::components());
    let [first, second] = [1, 2].map(|tag| {
        let body = Rigidbody::kinematic();
        let object = Object::at([0.0, 0.0]).with_collider(Collider::circle(5.0).trigger());
        scene
            .spawn(object.with_tag(tag).with_rigidbody(body))
            .unwrap()
    });
    scene.add_component(second, Ear).unwrap();
    let (sender, saved) = std::sync::mpsc::channel();
    scene.on_collision_exit(first, move |scene, _, _| {
        sender.send(scene.save(&showcase::components())).unwrap();
    });
    scene.step(&mut Heard::new());
    scene.teleport(first, [100.0, 0.0]);
    scene.step(&mut Heard::new());

    scene
        .load(&saved.try_recv().unwrap().unwrap(), &registry)
        .unwrap();
    scene.despawn(second);
    let mut heard = Heard::new();
    scene.step(&mut heard);
    assert_eq!(heard, [("exit", 2)]);
}

#[test]
fn a_map_that_colliders_share_is_saved_once_and_an_empty_one_is_small() {
    let mut map = TileMap::new([1.0, 1.0], 8192, 8192).unwrap();
    map.set(8191, 8191, Tile::Solid);
    let (level, mut scene) = (Collider::tiles(map), Scene::<()>::new());
    for _ in 0..10 {
        scene
            .spawn(Object::at([0.0, 0.0]).with_collider(level.clone()))
            .unwrap();
    }
    assert!(save(&scene).len() < 70_000);
    assert_eq!(
        reloaded(&scene, &Registry::new()).state_hash(),
        scene.state_hash()
    );
}
