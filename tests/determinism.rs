//! The same calls give the same bits: in debug and release, at every SIMD width, on every run.
//!
//! `.ci/platforms` also runs all of this file in WebAssembly and on Arm. So its tests use no files,
//! threads or clock, and its scenes draw no `usize` at random and call no `f32::sin` or the like.

mod common;

use common::scenes::{NAMES, Play};
use common::*;
use fastrand::Rng;
use jostle::{Collider, Object, Phase, Scene};

/// Each scene's `state_hash` and the hash of its events. A change to the solver changes them: the
/// failing test prints the new table, to be pasted here.
const PINNED: [(&str, u64, u64); 8] = [
    ("swarm", 0x4fc077cf2692e3f9, 0xcdc3495cedbff835),
    ("pile", 0x7fd5f6a5ecffc2f8, 0xa1a8977cb6a3aee5),
    ("triggers", 0x83dfe9b4de4acd8e, 0x7a6706f384fe4135),
    ("level", 0x3be860a3c8962724, 0xa8bc3d0cd959bdb7),
    ("tiles", 0xb75363573d415a3a, 0xe4f1881acd9a2100),
    ("characters", 0xf4eb3e3dca895cf7, 0xa043defb7f2f81ed),
    ("tumbler", 0x0719a0f722b152c8, 0x03c303ab22acdc41),
    ("joints", 0xf3b89c08dfb79c41, 0xd15fb7daa2138945),
];

/// Plays three seconds in a scene that holds no objects yet.
fn outcome(name: &'static str, scene: Scene) -> (&'static str, u64, u64) {
    let (mut play, mut events) = (Play::in_scene(name, scene), 0u64);
    for _ in 0..180 {
        play.step(&mut ());
        for event in play.scene.events() {
            let hit = event.hit;
            let geometry = [
                hit.point.x,
                hit.point.y,
                hit.normal.x,
                hit.normal.y,
                hit.depth,
                hit.impact_speed,
            ];
            let words = [
                u64::from(event.phase == Phase::Enter),
                hit.tag,
                hit.other_tag,
            ];
            for word in words
                .into_iter()
                .chain(geometry.map(|value| value.to_bits().into()))
            {
                events = (events.rotate_left(7) ^ word).wrapping_mul(0x100_0000_01B3);
            }
        }
    }
    assert_eq!(play.scene.take_errors(), []);
    (name, play.scene.state_hash(), events)
}

/// An empty scene whose slots and pools have been used, and freed in a random order.
fn used_scene(seed: u64) -> Scene {
    let (mut scene, mut rng) = (Scene::new(), Rng::with_seed(seed));
    let mut objects = Vec::new();
    // The scenes are steered by the number of the step, in rounds of this length.
    for step in 0..180 {
        for _ in 0..if step < 100 { 12 } else { 0 } {
            let collider =
                Collider::new(convex_shape(&mut rng)).with_layers(1 << rng.u8(..4), rng.u64(..));
            let object = Object::at(point(&mut rng, 900.0)).with_collider(collider);
            let object = if rng.bool() {
                object.with_rigidbody(moving(point(&mut rng, 99.0)))
            } else {
                object
            };
            objects.push(scene.spawn(object).unwrap());
        }
        rng.shuffle(&mut objects);
        let kept = objects
            .len()
            .saturating_sub(if step < 100 { 3 } else { 12 });
        objects
            .drain(kept..)
            .for_each(|object| assert!(scene.despawn(object)));
        scene.step(&mut ());
    }
    assert_eq!(scene.object_count(), 0);
    scene
}

#[test]
fn the_scenes_give_their_pinned_hashes() {
    let found = NAMES.map(|name| outcome(name, Scene::new()));
    let table = found
        .map(|(name, state, events)| format!("    ({name:?}, {state:#018x}, {events:#018x}),"));
    assert!(found == PINNED, "the hashes are now:\n{}", table.join("\n"));
}

#[test]
fn what_was_spawned_and_despawned_earlier_changes_nothing() {
    let used = [1, 2].map(used_scene);
    let found = NAMES.map(|name| used.clone().map(|scene| outcome(name, scene)));
    assert_eq!(found, NAMES.map(|name| [outcome(name, Scene::new()); 2]));
}

#[test]
fn the_least_nudge_changes_the_hash() {
    let mut play = Play::<()>::new("swarm");
    let (object, before) = (play.steered[7], play.scene.state_hash());
    let at = position(&play.scene, object);
    play.scene.teleport(object, [at.x.next_up(), at.y]);
    assert_ne!(play.scene.state_hash(), before);
}
