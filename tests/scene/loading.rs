//! The first steps of a large level give back memory as they go, and that changes nothing else.

use allocation_counter::measure;
use fastrand::Rng;
use jostle::{Collider, Object, ObjectId, ProfileId, QueryFilter, Rect, Scene, Tile, TileMap};

use crate::common::*;

const BODIES: usize = 40_000;

/// Half the side of the level, in pixels.
const REACH: f32 = 2_000.0;

/// Bouncing balls and still boxes, strewn over each other and over the posts of a tile map.
fn large_level<G>(scene: &mut Scene<G>) -> Vec<ObjectId> {
    let (mut map, mut rng) = (
        TileMap::new([16.0, 16.0], 250, 250).unwrap(),
        Rng::with_seed(1),
    );
    (0..2_000).for_each(|_| assert!(map.set(rng.u32(..250), rng.u32(..250), Tile::Solid)));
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
fn a_large_level_plays_as_its_snapshot_does() {
    let mut loaded = weightless::<Log>();
    let objects = large_level(&mut loaded);
    record(&mut loaded, ProfileId::DEFAULT);
    // A snapshot has had nothing spawned in it, so it steps as any other scene does.
    let mut scenes = [loaded.clone(), loaded];
    for step in 0..5 {
        let [plain, loading] = scenes.each_mut().map(|scene| {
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
        assert!(plain == loading, "step {step}");
    }
}

#[test]
fn a_large_level_does_not_keep_the_memory_of_its_first_steps() {
    let mut loaded = weightless::<()>();
    large_level(&mut loaded);
    let [plain, loading] =
        [loaded.clone(), loaded].map(|mut scene| measure(|| run(&mut scene, &mut (), 5)));
    assert!(
        loading.bytes_max < plain.bytes_max * 3 / 4,
        "{loading:?} against {plain:?}"
    );
    assert!(
        loading.bytes_current < plain.bytes_current * 3 / 4,
        "{loading:?} against {plain:?}"
    );
}
