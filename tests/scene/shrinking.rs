//! `shrink_to_fit` gives back memory, and changes nothing else.

use allocation_counter::measure;
use fastrand::Rng;
use jostle::{Collider, Object, ObjectId, ProfileId, QueryFilter, Rect, Scene, Tile, TileMap};

use crate::common::scenes::{NAMES, Play};
use crate::common::*;

const BODIES: usize = 10_000;

/// Half the side of the level, in pixels.
const REACH: f32 = 1_000.0;

/// Bouncing balls and still boxes, strewn over each other and over the posts of a tile map.
fn large_level<G>(scene: &mut Scene<G>) -> Vec<ObjectId> {
    let (mut map, mut rng) = (
        TileMap::new([16.0, 16.0], 125, 125).unwrap(),
        Rng::with_seed(1),
    );
    (0..500).for_each(|_| assert!(map.set(rng.u32(..125), rng.u32(..125), Tile::Solid)));
    scene
        .spawn(Object::at([-REACH, -REACH]).with_collider(Collider::tiles(map)))
        .unwrap();
    let spawn = |index: usize| {
        let at = point(&mut rng, REACH);
        let object = match index % 8 {
            0 => Object::at(at).with_collider(Collider::rect(8.0, 8.0)),
            _ => Object::at(at)
                .with_collider(Collider::circle(5.0).with_restitution(0.5))
                .with_rigidbody(moving(point(&mut rng, 120.0))),
        };
        scene.spawn(object).unwrap()
    };
    (0..BODIES).map(spawn).collect()
}

#[test]
fn a_level_that_is_shrunk_in_every_step_plays_as_its_snapshot_does() {
    let mut level = weightless::<Log>();
    let objects = large_level(&mut level);
    record(&mut level, ProfileId::DEFAULT);

    let mut scenes = [level.clone(), level];
    for step in 0..5 {
        scenes[1].shrink_to_fit();
        scenes[1].check_invariants().unwrap();
        let [plain, shrunk] = scenes.each_mut().map(|scene| {
            let mut log = Log::new();
            scene.step(&mut log);
            let contacts: Vec<_> = objects
                .iter()
                .flat_map(|&object| scene.contacts(object))
                .collect();
            let found: Vec<_> = scene
                .query_rect(Rect::new(0.0, 0.0, 300.0, 300.0), QueryFilter::default())
                .collect();
            assert!(!(log.is_empty() || contacts.is_empty() || found.is_empty()));
            // Then the next step begins with Exits still to tell.
            if step == 1 {
                assert!(scene.despawn(contacts[0].other_object));
            }
            (
                scene.state_hash(),
                scene.events().to_vec(),
                log,
                contacts,
                found,
            )
        });
        assert!(plain == shrunk, "step {step}");
    }
}

#[test]
fn shrinking_between_steps_or_in_a_callback_changes_no_result() {
    for name in NAMES {
        let [plain, shrunk] = [false, true].map(|shrinks| {
            let (mut play, mut log) = (Play::<Log>::new(name), Log::new());
            let mut events = Vec::new();
            record(&mut play.scene, ProfileId::DEFAULT);
            play.scene
                .on_collision_enter(ProfileId::DEFAULT, move |scene, log, _| {
                    if shrinks && log.len() % 16 == 0 {
                        scene.shrink_to_fit();
                    }
                });
            for step in 0..120 {
                play.step(&mut log);
                events.extend_from_slice(play.scene.events());
                if shrinks && step % 3 == 0 {
                    play.scene.shrink_to_fit();
                }
            }
            assert!(!events.is_empty(), "{name}");
            (play.scene.state_hash(), events, log)
        });
        assert!(plain == shrunk, "{name}");
    }
}

#[test]
fn a_shrunk_level_does_not_keep_the_memory_of_its_first_steps() {
    let [plain, shrunk] = [false, true].map(|shrinks| {
        let mut scene = weightless::<()>();
        measure(|| {
            large_level(&mut scene);
            run(&mut scene, &mut (), 5);
            if shrinks {
                scene.shrink_to_fit();
            }
            run(&mut scene, &mut (), 5);
        })
        .bytes_current
    });
    assert!(shrunk < plain * 3 / 4, "{shrunk} against {plain}");
}
