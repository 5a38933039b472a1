//! Parents and children, between steps.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use jostle::limits::MAX_COORDINATE;
use jostle::{Object, ObjectId, QueryFilter, Scene};

use crate::common::*;
use crate::rig::*;

/// A hero at the origin, a hand 10 px to its right, and a sword 20 px beyond that.
fn armed_hero() -> (Scene, [ObjectId; 3]) {
    let mut scene = weightless();
    let all @ [hero, hand, sword] =
        [0.0, 10.0, 30.0].map(|x| scene.spawn(ball([x, 0.0], 4.0)).unwrap());
    scene.attach(sword, hand).unwrap();
    scene.attach(hand, hero).unwrap();
    run(&mut scene, &mut (), 60);
    (scene, all)
}

#[test]
fn a_parent_takes_its_children_along_at_once() {
    let (mut scene, [hero, _, sword]) = armed_hero();
    let assert_sword_at = |scene: &Scene, at: [f32; 2]| {
        assert_near(position(scene, sword), at);
        assert_near(scene.draw_position(sword).unwrap(), at);
        assert!(
            scene
                .query_point(at, QueryFilter::default())
                .eq([collider_of(scene, sword)])
        );
    };
    scene.teleport(hero, [100.0, 50.0]);
    assert_sword_at(&scene, [130.0, 50.0]);
    scene.set_angle(hero, FRAC_PI_2);
    assert_sword_at(&scene, [100.0, 80.0]);
    // Its own hand is in the way, and does not block it.
    assert_near(
        scene.move_and_slide(hero, [0.0, 20.0]).translation(),
        [0.0, 20.0],
    );
    assert_sword_at(&scene, [100.0, 100.0]);
    run(&mut scene, &mut (), 2);
    assert_sword_at(&scene, [100.0, 100.0]);
    assert_eq!(scene.angle(sword), Some(FRAC_PI_2));
}

#[test]
fn moving_a_child_changes_its_offset() {
    let (mut scene, [hero, hand, sword]) = armed_hero();
    scene.teleport(hand, [-10.0, 0.0]);
    scene.set_angle(hand, -FRAC_PI_2);
    run(&mut scene, &mut (), 2);
    assert_eq!(
        (position(&scene, hero), scene.angle(hero)),
        ([0.0, 0.0].into(), Some(0.0))
    );
    scene.teleport(hero, [5.0, 0.0]);
    assert_near(position(&scene, sword), [-5.0, -20.0]);
}

#[test]
fn cycles_and_moves_out_of_the_world_are_refused() {
    let (mut scene, [hero, hand, sword]) = armed_hero();
    let before = scene.state_hash();
    for (child, parent) in [(hero, hero), (hero, sword), (hand, sword)] {
        assert!(
            scene
                .attach(child, parent)
                .unwrap_err()
                .to_string()
                .contains("cycle")
        );
    }
    scene.teleport(hero, [MAX_COORDINATE, 0.0]);
    assert_refused(&mut scene, "attached object's position");
    assert_eq!(scene.state_hash(), before);
}

#[test]
fn a_child_has_one_parent_and_is_despawned_with_it() {
    let (mut scene, [hero, hand, sword]) = armed_hero();
    let stone = bead(&mut scene, [99.0, 0.0]);
    let tether = rod(&mut scene, sword, stone);
    scene.attach(sword, hero).unwrap();
    scene.attach(hand, hero).unwrap();
    assert!(scene.children(hero).eq([hand, sword]) && scene.children(hand).count() == 0);
    assert_eq!(
        [hand, hand, hero].map(|it| scene.detach(it)),
        [true, false, false]
    );
    scene.despawn(hero);
    assert!(scene.objects().eq([hand, stone]) && scene.joint(tether).is_none());
    run(&mut scene, &mut (), 1);
}

#[test]
fn objects_meet_just_when_their_roots_differ() {
    let (mut scene, mut rng) = (weightless(), Rng::with_seed(3));
    let mut objects = [(); 8].map(|()| sensor(&mut scene, [0.0, 0.0]));
    for round in 0..400 {
        let [a, b] = [(); 2].map(|()| rng.choice(objects).unwrap());
        match rng.u8(..8) {
            0..4 => _ = scene.attach(a, b),
            4..7 => _ = scene.detach(a),
            _ => _ = scene.despawn(a),
        }
        for object in &mut objects {
            if !scene.contains(*object) {
                *object = sensor(&mut scene, [0.0, 0.0]);
            }
        }
        run(&mut scene, &mut (), if round % 10 == 0 { 60 } else { 1 });
        let root = |object| std::iter::successors(Some(object), |&it| scene.parent(it)).last();
        for object in objects {
            let strangers = objects.iter().filter(|&&other| root(other) != root(object));
            assert_eq!(scene.contacts(object).count(), strangers.count(), "{round}");
        }
    }
}

#[test]
fn a_very_long_chain_is_built_from_either_end_moved_and_despawned() {
    for is_from_root in [true, false] {
        let mut scene: Scene = Scene::new();
        let links: Vec<_> = (0..100_000)
            .map(|x| scene.spawn(Object::at([x as f32, 0.0])).unwrap())
            .collect();
        let mut pairs: Vec<_> = links.windows(2).collect();
        if !is_from_root {
            pairs.reverse();
        }
        pairs
            .iter()
            .for_each(|pair| scene.attach(pair[1], pair[0]).unwrap());
        assert!(scene.attach(links[0], links[99_999]).is_err());
        scene.teleport(links[0], [0.0, 7.0]);
        assert_near(position(&scene, links[99_999]), [99_999.0, 7.0]);
        run(&mut scene, &mut (), 1);
        scene.despawn(links[0]);
        assert_eq!(
            (scene.object_count(), scene.check_invariants()),
            (0, Ok(()))
        );
    }
}
