//! What is joined or attached freezes as one.

use jostle::{Camera, Object, ObjectId, Offscreen, Scene};

use crate::common::*;
use crate::rig::*;

fn look_at(scene: &mut Scene, at: [f32; 2]) {
    scene.set_camera(Camera::new(at, [40.0, 40.0]).with_margin(0.0));
    run(scene, &mut (), 1);
}

fn running(scene: &Scene, objects: &[ObjectId]) -> usize {
    objects.iter().filter(|&&it| !scene.is_frozen(it)).count()
}

#[test]
fn a_string_runs_while_any_of_it_or_its_beam_is_in_view() {
    for pause in [0, 90] {
        let mut scene = weightless();
        let beam = scene.spawn(block([-300.0, 300.0], [-9.0, 0.0])).unwrap();
        let [left, right] = [-200.0, 200.0].map(|x| string(&mut scene, beam, x, 4));
        for (at, expected) in [
            ([-200.0, 400.0], [4, 0, 1]),
            ([200.0, 200.0], [0, 4, 1]),
            ([0.0, 900.0], [0, 0, 0]),
            ([0.0, 0.0], [4, 4, 1]),
            ([-200.0, 100.0], [4, 0, 1]),
            ([900.0, 0.0], [0, 0, 0]),
        ] {
            look_at(&mut scene, at);
            for _ in 0..2 {
                let found = [&left[..], &right, &[beam]].map(|it| running(&scene, it));
                assert_eq!(found, expected, "{at:?} after {pause}");
                run(&mut scene, &mut (), pause);
            }
        }
        scene.set_camera(None);
        run(&mut scene, &mut (), 1);
        assert_eq!(running(&scene, &[left, right].concat()), 8);
    }
}

#[test]
fn a_pin_with_no_collider_goes_by_its_position() {
    let mut scene = weightless();
    let pin = scene.spawn(Object::at([0.0, 0.0])).unwrap();
    let beads = string(&mut scene, pin, 0.0, 2);
    for (x, expected) in [(500.0, 0), (0.0, 2), (500.0, 0)] {
        run(&mut scene, &mut (), 90);
        look_at(&mut scene, [x, 0.0]);
        assert_eq!(running(&scene, &beads), expected);
    }
    scene.move_to(pin, [1.0, 0.0]);
    run(&mut scene, &mut (), 1);
    assert_eq!(running(&scene, &beads), 2);
}

#[test]
fn joining_thaws_and_cutting_freezes() {
    let mut scene = weightless();
    let [near, far] = [0.0, 500.0].map(|x| bead(&mut scene, [x, 0.0]));
    look_at(&mut scene, [0.0, 0.0]);
    run(&mut scene, &mut (), 90);
    let joint = rod(&mut scene, near, far);
    run(&mut scene, &mut (), 1);
    assert!(!scene.is_frozen(far));
    scene.remove_joint(joint);
    run(&mut scene, &mut (), 1);
    assert!(scene.is_frozen(far) && !scene.is_frozen(near));
}

#[test]
fn a_joint_that_a_component_adds_thaws_in_that_step() {
    #[derive(Clone)]
    struct Grapple(ObjectId);
    impl jostle::Component<()> for Grapple {
        fn update(&mut self, scene: &mut Scene, (): &mut (), hero: ObjectId, _: f32) {
            rod(scene, self.0, hero);
        }
    }
    let mut scene = weightless();
    let [hero, load] = [0.0, 500.0].map(|x| bead(&mut scene, [x, 0.0]));
    look_at(&mut scene, [0.0, 0.0]);
    run(&mut scene, &mut (), 90);
    scene.add_component(hero, Grapple(load)).unwrap();
    run(&mut scene, &mut (), 1);
    assert!(!scene.is_frozen(load));
}

#[test]
fn a_family_freezes_as_one_and_expires_only_when_all_of_it_has_left() {
    let mut scene = weightless();
    let all @ [tower, flag, spark] =
        [0.0, 300.0, 600.0].map(|x| scene.spawn(ball([x, 0.0], 4.0)).unwrap());
    scene.attach(flag, tower).unwrap();
    scene.attach(spark, tower).unwrap();
    rod(&mut scene, tower, flag);
    scene.set_offscreen(spark, Offscreen::Despawn);
    for x in [300.0, 0.0, 600.0] {
        look_at(&mut scene, [x, 0.0]);
        run(&mut scene, &mut (), 60);
        assert_eq!((running(&scene, &all), scene.object_count()), (3, 3));
    }
    look_at(&mut scene, [900.0, 0.0]);
    assert_eq!(
        (running(&scene, &all[..2]), scene.contains(spark)),
        (0, false)
    );
}
