//! Who meets whom, and who is pushed.

use jostle::Interaction::{self, Block, Ignore, Overlap};
use jostle::{Channel, Collider, ExitReason, Object, Phase, ProfileId, Rigidbody, Scene};

use crate::common::*;

/// A profile on a new channel of the same name.
fn kind<G>(scene: &mut Scene<G>, name: &str, answer: Interaction) -> (Channel, ProfileId) {
    let channel = scene.manager_mut().create_channel(name).unwrap();
    (
        channel,
        scene
            .manager_mut()
            .create_profile(name, channel, answer)
            .unwrap(),
    )
}

/// Overlaps two dynamic circles by 6 px. Gives whether they met, and how far each was pushed.
fn meet(mut scene: Scene, finish: [&dyn Fn(Collider) -> Collider; 2]) -> (bool, [f32; 2]) {
    let objects = [0, 1].map(|side| {
        let object = Object::at([10.0 * side as f32, 0.0])
            .with_collider(finish[side](Collider::circle(8.0)));
        let mass = [1.0, 2.0][side];
        scene
            .spawn(object.with_rigidbody(Rigidbody::dynamic().with_mass(mass)))
            .unwrap()
    });
    scene.step(&mut ());
    let [left, right] = objects.map(|object| position(&scene, object).x);
    (!scene.events().is_empty(), [-left, right - 10.0])
}

#[test]
fn each_side_is_pushed_by_its_own_answer() {
    for (answers, has_met, pushed) in [
        ([Block, Block], true, [4.0, 2.0]),
        ([Block, Overlap], true, [6.0, 0.0]),
        ([Overlap, Block], true, [0.0, 6.0]),
        ([Overlap, Overlap], true, [0.0, 0.0]),
        ([Block, Ignore], false, [0.0, 0.0]),
        ([Ignore, Overlap], false, [0.0, 0.0]),
    ] {
        let mut scene = weightless();
        let (left, right) = (
            kind(&mut scene, "Left", answers[0]).1,
            kind(&mut scene, "Right", answers[1]).1,
        );
        let found = meet(
            scene,
            [&|own| own.with_profile(left), &|own| {
                own.with_profile(right)
            }],
        );
        assert_eq!(found.0, has_met, "{answers:?}");
        assert_near(found.1, pushed);
    }
}

#[test]
fn a_trigger_caps_both_answers() {
    assert_eq!(
        meet(weightless(), [&|own| own, &Collider::trigger]),
        (true, [0.0; 2])
    );
    let deaf = |own: Collider| own.with_layers(1, 0);
    assert_eq!(
        meet(weightless(), [&deaf, &Collider::trigger]),
        (false, [0.0; 2])
    );
}

#[test]
fn layers_meet_when_each_is_in_the_others_mask() {
    let top = 1 << 63;
    for ([layer, mask], has_met) in [
        ([0b10, top], true),
        ([0b11, !0], true),
        ([0b01, top], false),
        ([0b10, 1], false),
    ] {
        let found = meet(
            weightless(),
            [&|own| own.with_layers(top, 0b10), &|own| {
                own.with_layers(layer, mask)
            }],
        );
        assert_eq!((found.0, found.1[0] > 0.0), (has_met, has_met));
    }
}

#[test]
fn the_strongest_answer_counts_against_several_channels() {
    let mut scene = weightless();
    let (ghosts, ghost) = kind(&mut scene, "Ghost", Ignore);
    let (walls, _) = kind(&mut scene, "Wall", Block);
    scene
        .manager_mut()
        .set_interaction(ghost, walls, Block)
        .unwrap();
    let both = |own: Collider| own.with_layers(walls.bit() | Channel::DEFAULT.bit(), ghosts.bit());
    assert_near(
        meet(scene, [&|own| own.with_profile(ghost), &both]).1,
        [4.0, 2.0],
    );
}

#[test]
fn a_profile_answers_later_channels_as_it_was_created_to() {
    let mut scene: Scene = Scene::new();
    let (_, sensor) = kind(&mut scene, "Sensor", Overlap);
    let (later, _) = kind(&mut scene, "Later", Block);
    assert_eq!(scene.manager().interaction(sensor, later), Some(Overlap));
    assert_eq!(
        scene.manager().interaction(ProfileId::DEFAULT, later),
        Some(Block)
    );
    assert_eq!(scene.manager().profile_name(sensor), Some("Sensor"));
    assert_eq!(Scene::<()>::new().manager().find_channel("Later"), None);
}

#[test]
fn a_change_of_the_table_drops_a_resting_crate_at_once() {
    for (answer, exits) in [(Ignore, 1), (Overlap, 0)] {
        let (mut scene, mut log) = (with_gravity(1800.0), Log::new());
        let (_, profile) = kind(&mut scene, "Crate", Block);
        scene.spawn(block([-100.0, 100.0], [16.0, 32.0])).unwrap();
        let body = block_with([0.0, 16.0], [0.0, 16.0], |own| own.with_profile(profile));
        let body = scene
            .spawn(body.with_rigidbody(Rigidbody::dynamic()))
            .unwrap();
        run(&mut scene, &mut log, 300);
        record(&mut scene, body);
        scene
            .manager_mut()
            .set_interaction(profile, Channel::DEFAULT, answer)
            .unwrap();
        scene.step(&mut log);
        assert_near(velocity(&scene, body), [0.0, 30.0]);
        assert_eq!(tally(&log), [0, 1 - exits, exits]);
        assert_eq!(
            log[0].1.exit_reason,
            (answer == Ignore).then_some(ExitReason::Filtered)
        );
    }
}

#[test]
fn two_still_shapes_enter_when_they_stop_ignoring_each_other() {
    let mut scene: Scene = weightless();
    let (_, profile) = kind(&mut scene, "Ghost", Ignore);
    scene.spawn(ball([0.0, 0.0], 8.0)).unwrap();
    scene
        .spawn(block_with([0.0, 9.0], [0.0, 9.0], |own| {
            own.with_profile(profile)
        }))
        .unwrap();
    run(&mut scene, &mut (), 100);
    assert_eq!(scene.collision().pair_count(), 0);
    scene
        .manager_mut()
        .set_interaction(profile, Channel::DEFAULT, Overlap)
        .unwrap();
    scene.step(&mut ());
    assert_eq!(scene.events()[0].phase, Phase::Enter);
}

#[test]
fn a_crowd_gives_way_to_a_player() {
    let (mut scene, mut log) = (weightless(), Log::new());
    let (_, hero) = kind(&mut scene, "Player", Overlap);
    let (_, enemy) = kind(&mut scene, "Enemy", Block);
    let mut spawn = |at: [f32; 2], profile, speed: f32| {
        let object = Object::at(at).with_collider(Collider::circle(8.0).with_profile(profile));
        scene
            .spawn(object.with_rigidbody(moving([speed, 0.0])))
            .unwrap()
    };
    let player = spawn([0.0, 0.0], hero, 120.0);
    let starts = [[50.0, 5.0], [100.0, -7.0], [150.0, 9.0]];
    let enemies = starts.map(|at| spawn(at, enemy, 0.0));
    [hero, enemy]
        .into_iter()
        .for_each(|profile| record(&mut scene, profile));
    for step in 1..=120u8 {
        scene.step(&mut log);
        assert_near(position(&scene, player), [2.0 * f32::from(step), 0.0]);
    }
    for enemy in enemies {
        assert!(position(&scene, enemy).y.abs() >= 16.0 - TOLERANCE);
        for sides in [[player, enemy], [enemy, player]] {
            assert!(
                log.iter()
                    .any(|(_, hit)| [hit.object, hit.other_object] == sides)
            );
        }
    }
}

#[test]
fn an_ignored_pair_can_be_restored() {
    let mut scene: Scene = weightless();
    let [shooter, shot] = [0.0, 4.0].map(|x| scene.spawn(ball([x, 0.0], 8.0)).unwrap());
    for (is_ignored, pairs) in [(true, 0), (false, 1), (true, 0)] {
        scene.ignore_pair(shot, shooter, is_ignored);
        scene.step(&mut ());
        assert_eq!(scene.contacts(shot).count(), pairs);
        run(&mut scene, &mut (), 60);
    }
}
