//! Snapshots.

use jostle::{Camera, Collider, Component, Hit, Object, ObjectId, ProfileId, QueryFilter};
use jostle::{Rect, Scene, Tile, TileMap};

use crate::brute_force::{assert_finds, colliders, dot};
use crate::common::scenes::{NAMES, Play};
use crate::common::*;

/// Hops at every third thing that it meets, so its count is part of the simulation.
#[derive(Clone)]
pub struct Hopper(pub u32);

impl<G> Component<G> for Hopper {
    fn on_collision_enter(&mut self, scene: &mut Scene<G>, _: &mut G, hit: Hit) {
        self.0 += 1;
        if self.0.is_multiple_of(3) {
            scene
                .rigidbody_mut(hit.object)
                .unwrap()
                .add_impulse([0.0, -50.0]);
        }
    }
}

/// Every event and each step's hash, while objects come and go.
fn future(play: &mut Play<Log>, steps: u8) -> (Log, Vec<u64>) {
    let (mut log, mut hashes) = (Log::new(), Vec::new());
    let mut guests: Vec<ObjectId> = Vec::new();
    for step in 0..steps {
        let guest = ball([40.0 + f32::from(step), 30.0], 3.0).with_rigidbody(moving([9.0, 0.0]));
        guests.push(play.scene.spawn(guest).unwrap());
        if step % 3 == 2 {
            play.scene.despawn(guests.remove(1));
        }
        play.step(&mut log);
        hashes.push(play.scene.state_hash());
    }
    (log, hashes)
}

#[test]
fn a_restored_scene_goes_on_bit_for_bit() {
    for (name, has_camera) in NAMES
        .into_iter()
        .flat_map(|name| [(name, false), (name, true)])
    {
        let mut play = Play::new(name);
        play.scene
            .add_component(play.steered[0], Hopper(0))
            .unwrap();
        record(&mut play.scene, ProfileId::DEFAULT);
        let camera = Camera::new([0.0, 0.0], [100.0, 100.0]).following(play.steered[0]);
        play.scene.set_camera(has_camera.then_some(camera));
        for warm_up in [25, 130] {
            (0..warm_up).for_each(|_| play.step(&mut Log::new()));
            // Changes that no step has seen yet belong to the snapshot too.
            play.scene.despawn(play.steered.pop().unwrap());
            play.scene
                .rigidbody_mut(play.steered[1])
                .unwrap()
                .add_force([900.0, 0.0]);
            let snapshot = play.scene.clone();
            let first = future(&mut play, 30);

            play.scene.clone_from(&snapshot);
            assert_eq!(play.scene.events(), []);
            assert!(future(&mut play, 30) == first, "{name} restored in place");
            play.scene = Play::new(if name == "pile" { "tiles" } else { "pile" }).scene;
            play.scene.step(&mut Log::new());
            play.scene.clone_from(&snapshot);
            assert!(
                future(&mut play, 30) == first,
                "{name} restored over another scene"
            );
            play.scene = snapshot;
            assert!(future(&mut play, 30) == first, "{name} cloned");
        }
    }
}

#[test]
fn queries_are_right_straight_after_a_restore() {
    let mut play = Play::new("swarm");
    future(&mut play, 10);
    let (snapshot, world) = (play.scene.clone(), colliders(&play.scene));
    future(&mut play, 40);
    play.scene.clone_from(&snapshot);
    let mut rng = fastrand::Rng::with_seed(1);
    for at in (0..30).map(|_| point(&mut rng, 200.0)) {
        let found: Vec<_> = play
            .scene
            .query_circle(at, 30.0, QueryFilter::default())
            .collect();
        assert_finds(&found, &dot(at, 30.0), &world);
    }
}

#[test]
fn a_snapshot_holds_the_clock_sleep_and_contacts() {
    let mut scene: Scene = Scene::new();
    scene.spawn(block([-50.0, 50.0], [4.0, 20.0])).unwrap();
    let body = scene
        .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(moving([0.0, 0.0])))
        .unwrap();
    run(&mut scene, &mut (), 100);
    scene.update(0.75 / 60.0, &mut ());
    let snapshot = scene.clone();
    scene.teleport(body, [900.0, 0.0]);
    scene.update(0.5 / 60.0, &mut ());
    scene.clone_from(&snapshot);
    assert!(scene.is_sleeping(body) && scene.is_grounded(body) && scene.step_count() == 100);
    assert_eq!(
        (scene.update(0.25 / 60.0, &mut ()), scene.events()),
        (1, &[][..])
    );
}

#[test]
fn a_snapshot_keeps_its_own_tiles_and_table() {
    let mut scene: Scene = Scene::new();
    let map = Collider::tiles(TileMap::new([16.0, 16.0], 4, 4).unwrap());
    let level = scene.spawn(Object::at([0.0, 0.0])).unwrap();
    let tiles = scene.add_collider(level, map).unwrap();
    let snapshot = scene.clone();
    scene.set_tile(tiles, 1, 1, Tile::Solid);
    scene.manager_mut().create_channel("Later").unwrap();
    assert_ne!(scene.state_hash(), snapshot.state_hash());
    scene.clone_from(&snapshot);
    assert_eq!(scene.state_hash(), snapshot.state_hash());
    assert_eq!(
        scene
            .query_rect(Rect::new(0.0, 0.0, 64.0, 64.0), QueryFilter::default())
            .count(),
        0
    );
    assert_eq!(scene.manager().find_channel("Later"), None);
}
