//! Snapshots and memory, in a scene that has some of everything.

use allocation_counter::measure;
use jostle::{Joint, ObjectId};

use crate::rig::*;

/// A paddle stirs a bin of spinning and upright bodies, under a chain with a ball on it. A weld
/// breaks in the first second. Returns the bodies in the bin.
fn workshop(stage: &mut Stage) -> Vec<ObjectId> {
    let sides = [[-140.0, -120.0], [120.0, 140.0]].map(|span| block(span, [-900.0, 0.0]));
    stage.spawn(sides);
    let [_, paddle] = stage.spawn([floor(), plank([0.0, -70.0], 70.0, 6.0).body(pivoted())]);
    stage.set_spin(paddle, 2.0);
    let [tip] = stage.spawn([ball([45.0, -70.0], 4.0).trigger()]);
    stage.scene.attach(tip, paddle).unwrap();
    let loose = stage.spawn_all((0..40_u8).map(|index| {
        let [column, row] = [index % 10, index / 10].map(f32::from);
        let at = [22.0 * column - 100.0 + row, -100.0 - 22.0 * row];
        match index % 4 {
            0 => ball(at, 8.0).spinning(),
            1 => square(at, 14.0).spinning(),
            2 => capsule(at, 18.0, 8.0).spinning(),
            _ => square(at, 12.0).dynamic(),
        }
    }));
    let hook = stage.hook([0.0, -220.0]);
    let (links, _) = stage.straight_chain(hook, [1.0, 0.0], 9);
    let [weight] = stage.spawn([ball([100.0, -220.0], 9.0).body(spinning(5.0))]);
    stage.join(links[8], weight, Joint::weld().with_break_force(8.0 * G));
    stage.join(
        loose[0],
        loose[1],
        stage.spring([-100.0, -100.0], [-78.0, -100.0], 3.0, 0.2),
    );
    loose
}

fn hashes(stage: &mut Stage, steps: u32) -> Vec<u64> {
    let step = |_| {
        stage.step();
        stage.scene.state_hash()
    };
    (0..steps).map(step).collect()
}

#[test]
fn a_rollback_from_any_moment_gives_the_same_hashes() {
    let stage = &mut Stage::new(Variation::default(), G);
    workshop(stage);
    let joints = stage.scene.joints().count();
    for _ in 0..30 {
        let snapshot = stage.scene.clone();
        let first = hashes(stage, 20);
        stage.scene.clone_from(&snapshot);
        assert_eq!(hashes(stage, 20), first);
        stage.scene = snapshot;
        assert_eq!(hashes(stage, 7), first[..7]);
        stage.scene.check_invariants().unwrap();
    }
    assert_eq!(stage.scene.joints().count(), joints - 1);
}

#[test]
fn the_hash_sees_spin_and_joints() {
    let stage = &mut Stage::new(Variation::default(), G);
    let loose = workshop(stage);
    let mut seen = vec![stage.scene.state_hash()];
    stage.set_spin(loose[4], 0.001);
    seen.push(stage.scene.state_hash());
    let hinge = stage.join(loose[4], loose[5], stage.hinge([0.0, -100.0]));
    seen.push(stage.scene.state_hash());
    stage.scene.joint_mut(hinge).unwrap().set_motor(1.0, 10.0);
    seen.push(stage.scene.state_hash());
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen.len(), 4);
}

#[test]
fn a_warm_step_allocates_only_when_it_is_the_busiest_yet() {
    let stage = &mut Stage::new(Variation::default(), G);
    workshop(stage);
    stage.run(900);
    let (scene, log) = (&mut stage.scene, &mut stage.log);
    let allocates = |_: &u32| {
        log.crushes.clear();
        measure(|| scene.step(log)).count_total > 0
    };
    let steps = (0..1_000).filter(allocates).count();
    assert!(steps <= 10, "{steps} steps allocated");
}

#[test]
fn a_steady_scene_of_spin_and_joints_allocates_nothing() {
    let stage = &mut Stage::new(Variation::default(), G);
    stage.scene.physics_mut().set_sleeping(false);
    let storey = |row: u8| square([-200.0, -10.0 - 20.0 * f32::from(row)], 20.0).spinning();
    stage.spawn_all((0..8).map(storey));
    let rolling = ball([0.0, -8.0], 8.0).spinning().moving([100.0, 0.0]);
    let [_, _, mill] = stage.spawn([floor(), rolling, plank([0.0, -400.0], 80.0, 4.0).spinning()]);
    let hook = stage.hook([0.0, -200.0]);
    stage.straight_chain(hook, [0.1, 0.995], 10);
    stage.join(hook, mill, stage.hinge([0.0, -400.0]).with_motor(3.0, 1e6));
    stage.run(300);
    let memory = measure(|| (0..1_000).for_each(|_| stage.scene.step(&mut stage.log)));
    assert_eq!(memory.count_total, 0);
}
