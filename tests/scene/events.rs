//! When Enter, Stay and Exit come, and what they say.

use jostle::{Collider, ExitReason, Hit, Object, Phase, ProfileId, Rigidbody, Scene};

use crate::common::*;

fn zone() -> Object {
    block_with([-50.0, 50.0], [-50.0, 50.0], Collider::trigger)
}

#[test]
fn a_despawned_object_gives_one_exit_with_its_own_tag() {
    for despawns_itself in [false, true] {
        let mut scene: Scene<Log> = weightless();
        let zone = scene.spawn(zone()).unwrap();
        let circle = ball([0.0, 0.0], 4.0)
            .with_tag(7)
            .with_rigidbody(Rigidbody::dynamic());
        let circle = scene.spawn(circle).unwrap();
        let replace = move |scene: &mut Scene<Log>| {
            scene.despawn(circle);
            scene.spawn(ball([900.0, 0.0], 4.0).with_tag(8)).unwrap();
        };
        record(&mut scene, zone);
        scene.on_collision_exit(zone, |scene, _, hit| {
            assert_eq!(scene.contacts(hit.object).count(), 0)
        });
        if despawns_itself {
            scene.on_collision_enter(circle, move |scene, _, _| replace(scene));
        }
        let mut log = Log::new();
        run(&mut scene, &mut log, 10);
        replace(&mut scene);
        scene.step(&mut log);

        assert_eq!(tally(&log), [1, if despawns_itself { 0 } else { 9 }, 1]);
        let (_, exit) = *log.last().unwrap();
        assert_eq!(exit.exit_reason, Some(ExitReason::Removed));
        assert_eq!((exit.other_object, exit.other_tag), (circle, 7));
    }
}

#[test]
fn one_bullet_hits_one_enemy() {
    for bullet_place in 0..3 {
        let mut scene: Scene<Log> = weightless();
        let mut objects = vec![ball([100.0, 94.0], 8.0), ball([100.0, 106.0], 8.0)];
        let bullet = Object::at([100.0, 100.0]).with_collider(Collider::circle(2.0).trigger());
        objects.insert(bullet_place, bullet.with_rigidbody(Rigidbody::dynamic()));
        let mut enemies: Vec<_> = objects
            .into_iter()
            .map(|new| scene.spawn(new).unwrap())
            .collect();
        let bullet = enemies.remove(bullet_place);
        scene.on_collision_enter(bullet, |scene, _, hit| _ = scene.despawn(hit.object));
        enemies.iter().for_each(|&enemy| record(&mut scene, enemy));

        let mut log = Log::new();
        run(&mut scene, &mut log, 3);
        log.retain(|(_, hit)| hit.other_object == bullet);
        let heard: Vec<_> = log
            .iter()
            .map(|(phase, hit)| (*phase, hit.object))
            .collect();
        assert_eq!(
            heard,
            [(Phase::Enter, enemies[0]), (Phase::Exit, enemies[0])]
        );
    }
}

#[test]
fn a_passing_box_enters_and_exits_on_the_exact_steps() {
    for is_teleported in [false, true] {
        let mut scene: Scene = weightless();
        scene.spawn(block([41.0, 57.0], [0.0, 16.0])).unwrap();
        let mover = scene.spawn(block([0.0, 16.0], [0.0, 16.0])).unwrap();
        if !is_teleported {
            let body = Rigidbody::kinematic().with_velocity([120.0, 0.0]);
            scene.add_rigidbody(mover, body).unwrap();
        }
        let mut heard = Vec::new();
        for step in 1..=40u8 {
            if is_teleported {
                scene.teleport(mover, [8.0 + 2.0 * f32::from(step), 8.0]);
            }
            scene.step(&mut ());
            heard.extend(scene.events().iter().map(|event| (event.phase, step)));
        }
        assert_eq!(heard, [(Phase::Enter, 13), (Phase::Exit, 29)]);
    }
}

#[test]
fn stay_goes_on_while_a_body_sleeps() {
    let mut scene: Scene<Log> = with_gravity(1800.0);
    scene.spawn(block([-100.0, 100.0], [8.0, 24.0])).unwrap();
    let player = block([-8.0, 8.0], [-8.0, 8.0]).with_rigidbody(Rigidbody::dynamic());
    let [zone, player] = [zone(), player].map(|object| scene.spawn(object).unwrap());
    record(&mut scene, zone);
    let mut log = Log::new();
    run(&mut scene, &mut log, 600);
    log.retain(|(_, hit)| hit.other_object == player);
    assert!(scene.is_sleeping(player));
    assert_eq!(tally(&log), [1, 599, 0]);
}

#[test]
fn a_listener_that_comes_late_hears_stay_from_a_quiet_pair() {
    for by_profile in [false, true] {
        let mut scene: Scene<Log> = weightless();
        let [zone, _] = [zone(), ball([0.0, 0.0], 4.0)].map(|object| scene.spawn(object).unwrap());
        let mut log = Log::new();
        run(&mut scene, &mut log, 100);
        match by_profile {
            true => record(&mut scene, ProfileId::DEFAULT),
            false => record(&mut scene, zone),
        }
        run(&mut scene, &mut log, 5);
        log.retain(|(_, hit)| hit.object == zone);
        assert_eq!(tally(&log), [0, 5, 0]);
    }
}

#[test]
fn a_pair_on_the_centre_of_a_deep_tree_is_told_once_a_step() {
    let mut scene: Scene<Log> = weightless();
    let spawn = |scene: &mut Scene<Log>, at: [f32; 2], radius| {
        scene
            .spawn(ball(at, radius).with_rigidbody(Rigidbody::kinematic()))
            .unwrap()
    };
    for index in 0..3_600u16 {
        let at = [index % 60, index / 60].map(|cell| (f32::from(cell) - 29.5) * 20.0);
        spawn(&mut scene, at, 1.0);
    }
    let [first, second] = [-1.0, 1.0].map(|x| spawn(&mut scene, [x, 0.0], 5.0));
    record(&mut scene, first);
    let mut log = Log::new();
    scene.step(&mut log);
    assert!(scene.collision().nodes().any(|node| node.depth() >= 2));
    run(&mut scene, &mut log, 10);
    assert_eq!(tally(&log), [1, 10, 0]);
    scene.teleport(second, [5_000.0, 0.0]);
    run(&mut scene, &mut log, 5);
    assert_eq!(tally(&log), [1, 10, 1]);
}

#[test]
fn one_far_collider_changes_no_pairs() {
    let [plain, with_outlier] = [false, true].map(|has_outlier| {
        let (mut scene, mut rng) = (weightless::<()>(), fastrand::Rng::with_seed(1));
        let moving = |velocity| Rigidbody::kinematic().with_velocity(velocity);
        for tag in 0..10_000 {
            let size = Collider::rect(between(&mut rng, 4.0, 12.0), between(&mut rng, 4.0, 12.0));
            let object = Object::at(point(&mut rng, 1_000.0))
                .with_collider(size)
                .with_tag(tag);
            scene
                .spawn(object.with_rigidbody(moving(point(&mut rng, 120.0))))
                .unwrap();
        }
        if has_outlier {
            scene
                .spawn(ball([1e6, 1e6], 4.0).with_rigidbody(moving([1.0, 0.0].into())))
                .unwrap();
        }
        let mut heard = Vec::new();
        for _ in 0..5 {
            scene.step(&mut ());
            heard.extend(
                scene
                    .events()
                    .iter()
                    .map(|event| (event.phase, event.hit.tag, event.hit.other_tag)),
            );
        }
        let nodes = scene.collision().nodes().filter(|node| node.is_leaf());
        (heard, nodes.map(|node| node.element_count()).max().unwrap())
    });
    assert!(plain.0.len() > 3_000 && plain.0 == with_outlier.0);
    assert!(
        with_outlier.1 <= 4 * plain.1,
        "the fullest leaf grew from {} to {}",
        plain.1,
        with_outlier.1
    );
}

#[test]
fn enters_come_in_the_order_of_impact() {
    let mut scene: Scene = weightless();
    for x in [70u8, 20, 90, 45] {
        let gate = block_with(
            [x.into(), f32::from(x) + 2.0],
            [-9.0, 9.0],
            Collider::trigger,
        );
        scene.spawn(gate.with_tag(x.into())).unwrap();
    }
    scene
        .spawn(ball([0.0, 0.0], 1.0).with_rigidbody(moving([6_000.0, 0.0])))
        .unwrap();
    scene.step(&mut ());
    let tags: Vec<_> = scene.events().iter().map(|event| event.hit.tag).collect();
    assert_eq!(tags, [20, 45, 70, 90]);
}

#[test]
fn a_hit_is_told_from_the_receivers_side() {
    let first_hit = |own: Object, other: Object| -> Hit {
        let (mut scene, mut log) = (weightless(), Log::new());
        let [_, own] = [other, own].map(|object| scene.spawn(object).unwrap());
        record(&mut scene, own);
        scene.step(&mut log);
        assert_eq!(scene.events()[0].hit, log[0].1.flipped());
        log[0].1
    };
    let floor = || block([0.0, 100.0], [0.0, 100.0]);
    for (own, other, point, depth) in [
        (
            block([90.0, 110.0], [-16.0, 4.0]),
            floor(),
            [95.0, 2.0],
            4.0,
        ),
        (ball([30.0, -5.0], 8.0), floor(), [30.0, 0.0], 3.0),
        (
            ball([0.0, -10.0], 4.0),
            ball([0.0, 0.0], 8.0),
            [0.0, -7.0],
            2.0,
        ),
    ] {
        for own in [own.clone(), own.with_rigidbody(Rigidbody::dynamic())] {
            let hit = first_hit(own, other.clone());
            assert_near(hit.point, point);
            assert_near(hit.normal * hit.depth, [0.0, -depth]);
        }
    }
    let landing = first_hit(
        ball([50.0, -10.0], 8.0).with_rigidbody(moving([60.0, 300.0])),
        floor(),
    );
    assert_near(landing.normal * landing.impact_speed, [0.0, -300.0]);
}

#[test]
fn an_exit_says_why_and_repeats_the_last_geometry() {
    use ExitReason::{Disabled, Filtered, Removed, Separated};
    for (way, reason) in [Separated, Removed, Removed, Disabled, Filtered, Filtered]
        .into_iter()
        .enumerate()
    {
        let (mut scene, mut log) = (weightless(), Log::new());
        let [zone, guest] =
            [zone(), ball([48.0, 0.0], 4.0)].map(|object| scene.spawn(object).unwrap());
        let collider = collider_of(&scene, guest);
        record(&mut scene, guest);
        run(&mut scene, &mut log, 2);
        match way {
            0 => scene.teleport(guest, [500.0, 0.0]),
            1 => assert!(scene.despawn(guest)),
            2 => assert!(scene.remove_collider(collider)),
            3 => scene.collider_mut(collider).unwrap().set_enabled(false),
            4 => scene.collider_mut(collider).unwrap().set_layers(1, 0),
            _ => scene.ignore_pair(zone, guest, true),
        }
        scene.step(&mut log);
        let mut expected = log[1].1;
        expected.exit_reason = Some(reason);
        assert_eq!(log[2..], [(Phase::Exit, expected)]);
    }
}

#[test]
fn shapes_that_only_touch_and_colliders_of_one_object_are_not_in_contact() {
    let mut scene: Scene = weightless();
    scene
        .spawn(block([0.0, 16.0], [0.0, 16.0]).with_collider(Collider::circle(4.0)))
        .unwrap();
    scene.spawn(block([16.0, 32.0], [0.0, 16.0])).unwrap();
    scene.spawn(block([31.995, 48.0], [0.0, 16.0])).unwrap();
    scene.step(&mut ());
    assert_eq!(scene.events(), []);
}

#[test]
fn an_update_lists_the_events_of_all_its_steps() {
    let mut scene: Scene = weightless();
    scene.spawn(zone()).unwrap();
    scene
        .spawn(ball([-60.0, 0.0], 1.0).with_rigidbody(moving([3_000.0, 0.0])))
        .unwrap();
    assert_eq!(scene.update(0.1, &mut ()), 6);
    let phases: Vec<_> = scene.events().iter().map(|event| event.phase).collect();
    assert_eq!(phases, [Phase::Enter, Phase::Exit]);
    assert_eq!((scene.update(0.001, &mut ()), scene.events()), (0, &[][..]));
}
