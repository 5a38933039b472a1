//! Joints as things in a scene: reading them, what they keep apart, waking, and snapshots.

use std::f32::consts::FRAC_PI_2;

use allocation_counter::measure;
use jostle::{Collider, Joint, JointKind, Object, ObjectId, Rigidbody, RigidbodyType, Scene, Vec2};

use crate::common::*;
use crate::rig::*;

#[test]
fn a_joint_is_fixed_in_the_frames_that_its_objects_had() {
    let mut scene: Scene = Scene::new();
    let [rail, cart] = [([10.0, 0.0], 1.0), ([30.0, 0.0], -2.0)]
        .map(|(at, angle)| scene.spawn(Object::at(at).with_angle(angle)).unwrap());
    let id = scene
        .add_joint(rail, cart, Joint::slider([20.0, 0.0], [5.0, 0.0]))
        .unwrap();
    let joint = scene.joint(id).unwrap();
    assert_eq!(
        (joint.kind(), joint.objects()),
        (JointKind::Slider, [rail, cart])
    );
    assert_near([joint.angle(), joint.translation()], [0.0, 0.0]);
    scene.set_angle(rail, 1.0 + FRAC_PI_2);
    scene.set_angle(cart, -2.0 + 5.0 * FRAC_PI_2);
    scene.teleport(cart, [10.0, 45.0]);
    let joint = scene.joint(id).unwrap();
    assert_near(joint.anchors()[0], [10.0, 10.0]);
    assert_near(joint.anchors()[1], [10.0, 35.0]);
    assert_close(joint.translation(), 25.0);
    assert_close(joint.angle(), 4.0 * FRAC_PI_2);
}

#[test]
fn a_weld_is_anchored_at_the_second_centre_of_mass() {
    let mut scene: Scene = Scene::new();
    let first = bead(&mut scene, [-50.0, 0.0]);
    let second = spawn_body(
        &mut scene,
        Collider::circle(4.0).with_offset([9.0, 3.0]),
        spinning(),
    );
    let weld = scene.add_joint(first, second, Joint::weld()).unwrap();
    assert_eq!(
        scene.joint(weld).unwrap().anchors(),
        [Vec2::new(9.0, 3.0); 2]
    );
}

#[test]
fn settings_read_back_and_come_off() {
    let mut scene: Scene = Scene::new();
    let [a, b] = [[0.0, 0.0], [30.0, 40.0]].map(|at| bead(&mut scene, at));
    let hinge = Joint::hinge([0.0, 0.0])
        .with_limits(-1.0, 2.0)
        .with_motor(3.0, 4.0);
    let spring = Joint::spring([0.0, 0.0], [30.0, 40.0], 2.0, 0.5).with_max_force(8.0);
    let [hinge, spring] = [
        hinge.with_spring(5.0, 6.0, 7.0),
        spring.with_break_force(9.0).with_collisions(),
    ]
    .map(|joint| scene.add_joint(a, b, joint).unwrap());
    let read = |scene: &Scene| {
        let [hinge, spring] = [hinge, spring].map(|id| scene.joint(id).unwrap());
        assert_eq!(
            (spring.length(), spring.spring()),
            (50.0, Some((50.0, 2.0, 0.5)))
        );
        assert!(spring.has_collisions() && !hinge.has_collisions());
        (
            hinge.limits(),
            hinge.motor(),
            hinge.spring(),
            spring.max_force(),
            spring.break_force(),
        )
    };
    let set = (
        Some((-1.0, 2.0)),
        Some((3.0, 4.0)),
        Some((5.0, 6.0, 7.0)),
        Some(8.0),
        Some(9.0),
    );
    assert_eq!(read(&scene), set);
    let mut joint = scene.joint_mut(hinge).unwrap();
    joint.remove_limits();
    joint.remove_motor();
    joint.remove_spring();
    let mut joint = scene.joint_mut(spring).unwrap();
    joint.set_max_force(None);
    joint.set_break_force(None);
    assert_eq!(read(&scene), (None, None, None, None, None));
}

#[test]
fn a_spring_that_is_retuned_wakes_and_hangs_by_its_new_length_and_hertz() {
    let mut scene = with_gravity(1_000.0);
    let hook = scene.spawn(Object::at([0.0, 0.0])).unwrap();
    let weight = bead(&mut scene, [0.0, 50.0]);
    let spring = Joint::spring([0.0, 0.0], [0.0, 50.0], 4.0, 1.0);
    let spring = scene.add_joint(hook, weight, spring).unwrap();
    run(&mut scene, &mut (), 180);
    assert!(scene.is_sleeping(weight));

    scene.joint_mut(spring).unwrap().set_spring(80.0, 1.0, 0.9);
    run(&mut scene, &mut (), 300);
    let joint = scene.joint(spring).unwrap();
    assert_eq!(
        (joint.length(), joint.spring()),
        (80.0, Some((80.0, 1.0, 0.9)))
    );
    let sag = 1_000.0 / std::f32::consts::TAU.powi(2);
    assert!((joint.anchors()[1].y - 80.0 - sag).abs() < 0.1);
}

#[test]
fn a_joint_that_can_move_neither_object_reads_no_load() {
    type Fix = fn(&mut Scene, [ObjectId; 2]);
    let fixes: [Fix; 3] = [
        |scene, [_, load]| assert!(scene.remove_rigidbody(load)),
        |scene, [_, load]| {
            scene
                .rigidbody_mut(load)
                .unwrap()
                .set_type(RigidbodyType::Kinematic)
        },
        |scene, [hook, load]| scene.attach(load, hook).unwrap(),
    ];
    for fix in fixes {
        let mut scene = with_gravity(1_000.0);
        let objects @ [hook, load] = [
            scene.spawn(Object::at([0.0, -50.0])).unwrap(),
            spawn_body(&mut scene, Collider::circle(4.0), spinning()),
        ];
        let slider = Joint::slider([10.0, 0.0], Vec2::X);
        let slider = scene.add_joint(hook, load, slider).unwrap();
        let load_after = |scene: &mut Scene| {
            run(scene, &mut (), 10);
            let joint = scene.joint(slider).unwrap();
            [joint.force().y / 10.0, joint.torque() / 100.0].map(f32::round)
        };
        assert_eq!(load_after(&mut scene), [-100.0, 100.0]);
        fix(&mut scene, objects);
        assert_eq!(load_after(&mut scene), [0.0, 0.0]);
    }
}

#[test]
fn a_joint_that_is_out_of_place_closes_in_one_step_with_no_speed() {
    let mut scene = weightless();
    let hook = scene.spawn(Object::at([-50.0, 0.0])).unwrap();
    let bob = spawn_body(&mut scene, Collider::circle(4.0), spinning());
    let rod = rod(&mut scene, hook, bob);
    let assert_closes = |scene: &mut Scene, x: f32| {
        run(scene, &mut (), 1);
        assert!(scene.position(bob).unwrap().distance(Vec2::X * x) <= 0.1);
        assert!(velocity(scene, bob).length() <= 1.0);
    };
    scene.teleport(hook, [-1_000.0, 0.0]);
    assert_closes(&mut scene, -950.0);
    scene.joint_mut(rod).unwrap().set_length(200.0);
    assert_closes(&mut scene, -800.0);
}

#[test]
fn anchors_are_drawn_where_their_objects_are() {
    let mut scene = weightless();
    let hook = scene.spawn(Object::at([-50.0, 0.0])).unwrap();
    let arm = Rigidbody::kinematic()
        .spinning()
        .with_velocity([600.0, 0.0]);
    let arm = Object::at([0.0, 0.0]).with_rigidbody(arm.with_angular_velocity(60.0));
    let arm = scene.spawn(arm).unwrap();
    let rope = Joint::rope([-50.0, 5.0], [20.0, 0.0]).with_length(500.0);
    let rope = scene.add_joint(hook, arm, rope).unwrap();
    scene.update(1.5 / 60.0, &mut ());
    let [first, second] = scene.draw_anchors(rope).unwrap();
    assert_near(first, [-50.0, 5.0]);
    assert_near(second, Vec2::new(5.0, 0.0) + Vec2::from_angle(0.5) * 20.0);
    scene.remove_joint(rope);
    assert_eq!(scene.draw_anchors(rope), None);
}

#[test]
fn joints_are_listed_oldest_first_and_go_with_either_object() {
    let mut scene = weightless();
    let [a, b, c] = [0.0, 20.0, 40.0].map(|x| bead(&mut scene, [x, 0.0]));
    let [first, ab, bc] = [[a, c], [a, b], [b, c]].map(|[x, y]| rod(&mut scene, x, y));
    scene.remove_joint(first);
    let ca = rod(&mut scene, c, a);
    assert!(scene.joints().eq([ab, bc, ca]) && scene.joints_of(a).eq([ab, ca]));
    scene.despawn(b);
    let heir = bead(&mut scene, [20.0, 0.0]);
    assert!(scene.joints().eq([ca]) && scene.joints_of(c).eq([ca]));
    run(&mut scene, &mut (), 1);
    assert_eq!(
        (scene.joints_of(heir).count(), scene.broken_joints()),
        (0, &[][..])
    );
}

#[test]
fn joined_objects_pass_through_each_other_apart_from_ignore_pair() {
    for pause in [0, 60] {
        let mut scene = weightless();
        let [a, b] = [[0.0, 0.0], [10.0, 0.0]].map(|at| sensor(&mut scene, at));
        let meets = |scene: &mut Scene| {
            let answer = meet(scene, a, b);
            run(scene, &mut (), pause);
            answer
        };
        scene
            .add_joint(a, b, Joint::weld().with_collisions())
            .unwrap();
        assert!(meets(&mut scene));
        let [one, two] = [rod(&mut scene, a, b), rod(&mut scene, b, a)];
        assert!(!meets(&mut scene));
        scene.ignore_pair(a, b, false);
        scene.remove_joint(one);
        assert!(!meets(&mut scene));
        scene.ignore_pair(a, b, true);
        scene.remove_joint(two);
        assert!(!meets(&mut scene));
        scene.ignore_pair(a, b, false);
        assert!(meets(&mut scene));
        let three = rod(&mut scene, a, b);
        assert!(!meets(&mut scene));
        scene.remove_joint(three);
        assert!(meets(&mut scene));
    }
}

/// Two strings of three beads, asleep under one beam.
fn sleeping_strings() -> (Scene, ObjectId, [Vec<ObjectId>; 2]) {
    let mut scene = weightless();
    let beam = scene.spawn(block([-99.0, 99.0], [-9.0, 0.0])).unwrap();
    let strings = [-50.0, 50.0].map(|x| string(&mut scene, beam, x, 3));
    run(&mut scene, &mut (), 90);
    assert!(strings.iter().flatten().all(|&it| scene.is_sleeping(it)));
    (scene, beam, strings)
}

#[test]
fn waking_runs_along_joints_but_not_through_a_static_object() {
    type Change = fn(&mut Scene, ObjectId, &[ObjectId]);
    let changes: [(Change, [usize; 2]); 8] = [
        (
            |scene, _, own| scene.rigidbody_mut(own[2]).unwrap().add_impulse([9.0, 0.0]),
            [3, 0],
        ),
        (|scene, _, own| _ = scene.despawn(own[0]), [2, 0]),
        (
            |scene, _, own| _ = scene.remove_joint(scene.joints_of(own[0]).next().unwrap()),
            [3, 0],
        ),
        (|scene, beam, own| _ = rod(scene, own[2], beam), [3, 0]),
        (
            |scene, _, own| {
                scene
                    .joint_mut(scene.joints_of(own[0]).next().unwrap())
                    .unwrap()
                    .set_length(90.0)
            },
            [3, 0],
        ),
        (
            |scene, _, own| {
                scene
                    .joint_mut(scene.joints_of(own[0]).next().unwrap())
                    .unwrap()
                    .set_length(100.0)
            },
            [0, 0],
        ),
        (|scene, beam, _| scene.turn_to(beam, 0.1), [3, 3]),
        (|scene, beam, _| scene.teleport(beam, [1.0, 0.0]), [3, 3]),
    ];
    for (number, (change, expected)) in changes.into_iter().enumerate() {
        let (mut scene, beam, strings) = sleeping_strings();
        change(&mut scene, beam, &strings[0]);
        let is_awake = |&&it: &&ObjectId| scene.contains(it) && !scene.is_sleeping(it);
        let awake = strings.map(|string| string.iter().filter(is_awake).count());
        assert_eq!(
            (awake, scene.check_invariants()),
            (expected, Ok(())),
            "{number}"
        );
    }
}

/// Has some of each new thing.
fn workshop() -> (Scene, Vec<ObjectId>) {
    let (mut scene, beam, [beads, _]) = sleeping_strings();
    let top = spawn_body(
        &mut scene,
        Collider::rect(9.0, 4.0),
        spinning().with_angular_velocity(2.0),
    );
    scene.teleport(top, [300.0, 0.0]);
    let lamp = scene
        .spawn(ball([320.0, 0.0], 2.0).with_angle(1.0))
        .unwrap();
    scene.attach(lamp, top).unwrap();
    for x in 1..9u8 {
        string(&mut scene, beam, 200.0 * -f32::from(x), 2);
    }
    for joint in scene.joints() {
        scene.on_joint_break(joint, |_, _, _| {});
    }
    scene
        .rigidbody_mut(beads[2])
        .unwrap()
        .set_velocity([40.0, 0.0]);
    run(&mut scene, &mut (), 5);
    (scene, vec![beads[2], top, lamp])
}

#[test]
fn a_snapshot_goes_on_as_its_scene_does_and_is_restored_without_allocating() {
    let (mut scene, objects) = workshop();
    let (snapshot, mut shrunk) = (scene.clone(), scene.clone());
    shrunk.shrink_to_fit();
    let outcome = |scene: &mut Scene| {
        run(scene, &mut (), 30);
        scene.state_hash()
    };
    let expected = outcome(&mut scene);
    assert_eq!(measure(|| scene.clone_from(&snapshot)).count_total, 0);
    assert_eq!([outcome(&mut scene), outcome(&mut shrunk)], [expected; 2]);
    objects.iter().for_each(|&object| _ = scene.despawn(object));
    scene.clone_from(&snapshot);
    assert_eq!(scene.parent(objects[2]), Some(objects[1]));
    assert!(scene.joints().eq(snapshot.joints()) && outcome(&mut scene) == expected);
}

#[test]
fn the_hash_sees_each_new_setting() {
    type Change = fn(&mut Scene, ObjectId, ObjectId);
    fn shape(scene: &mut Scene, object: ObjectId) -> jostle::ColliderMut<'_> {
        scene.collider_mut(collider_of(scene, object)).unwrap()
    }
    let changes: [Change; 16] = [
        |_, _, _| {},
        |scene, a, b| _ = rod(scene, a, b),
        |scene, a, b| _ = rod(scene, b, a),
        |scene, a, b| scene.attach(a, b).unwrap(),
        |scene, a, b| scene.attach(b, a).unwrap(),
        |scene, a, _| scene.rigidbody_mut(a).unwrap().set_spinning(true),
        |scene, _, b| scene.rigidbody_mut(b).unwrap().set_angular_velocity(1.0),
        |scene, _, b| scene.rigidbody_mut(b).unwrap().set_angular_drag(1.0),
        |scene, _, b| scene.rigidbody_mut(b).unwrap().set_inertia(1.0),
        |scene, _, b| {
            scene
                .rigidbody_mut(b)
                .unwrap()
                .set_center_of_mass(Some(Vec2::X))
        },
        |scene, a, _| {
            scene
                .rigidbody_mut(a)
                .unwrap()
                .set_gravity(Some(Vec2::ZERO))
        },
        |scene, a, _| shape(scene, a).set_angle(1.0),
        |scene, a, _| shape(scene, a).set_rolling_resistance(1.0),
        |scene, a, _| shape(scene, a).set_surface_velocity(Vec2::X),
        |scene, a, _| shape(scene, a).set_friction_combine(jostle::Combine::Average),
        |scene, a, _| shape(scene, a).set_restitution_combine(jostle::Combine::Average),
    ];
    let hashes = changes.map(|change| {
        let mut scene = Scene::new();
        let a = bead(&mut scene, [50.0, 0.0]);
        let b = spawn_body(&mut scene, Collider::circle(4.0), spinning());
        change(&mut scene, a, b);
        scene.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}
