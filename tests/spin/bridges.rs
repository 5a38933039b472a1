//! Bridges of hinged planks bear what is on them.

use jostle::{JointId, ObjectId, Vec2};

use crate::rig::*;

/// Twenty planks of mass 1, between banks at x = 0 and 400.
fn bridge(stage: &mut Stage, sag: f32) -> (Vec<ObjectId>, Vec<JointId>) {
    let banks = [[-100.0, 0.0], [400.0, 600.0]].map(|span| block(span, [0.0, 40.0]));
    let [near, far] = stage.spawn(banks);
    let points = (0..=20_u8).map(|index| {
        let share = f32::from(index) / 20.0;
        Vec2::new(400.0 * share, 2.0 + 4.0 * sag * share * (1.0 - share))
    });
    let board = |center, length| plank(center, length, 4.0).spinning();
    let (planks, mut joints) = stage.chain(near, &points.collect::<Vec<_>>(), board);
    joints.push(stage.join(planks[19], far, stage.hinge([400.0, 2.0])));
    (planks, joints)
}

/// The hero walks over the bridge. Returns how low it came.
fn cross_bridge(stage: &mut Stage, sag: f32) -> f32 {
    let (_, joints) = bridge(stage, sag);
    let [hero] = stage.spawn([hero([-40.0, -8.0])]);
    stage.body(hero).set_mass(5.0);
    stage.run(120);
    let mut lowest = 0.0_f32;
    for step in 0..260 {
        stage.walk(hero, 120.0);
        assert!(stage.scene.is_grounded(hero), "step {step}");
        stage.assert_closed(&joints, OPENING);
        lowest = lowest.max(stage.position(hero).y + 8.0);
    }
    assert_near(stage.position(hero), [480.0, -8.0], 20.0);
    lowest
}

#[test]
fn a_slack_bridge_sags_under_the_hero_and_holds() {
    each_way(G, |stage| {
        // Pulled into a V, its length would reach down to 34.5.
        let lowest = cross_bridge(stage, 30.0);
        assert!((30.0..36.0).contains(&lowest), "{lowest}");
    });
}

#[test]
fn a_bridge_that_is_built_taut_holds_too() {
    each_way(G, |stage| {
        // The openings that its joints are allowed add up to a V this deep.
        let lowest = cross_bridge(stage, 0.0);
        assert!(lowest < 21.0, "{lowest}");
    });
}

#[test]
fn a_heavy_crate_does_not_sink_into_a_light_bridge() {
    for (mass, rate) in [(50.0, 30), (1_000.0, 60)] {
        each_way(G, |stage| {
            stage.scene.set_step_rate(rate as f32);
            let (planks, joints) = bridge(stage, 30.0);
            let [load] = stage.spawn([plank([205.0, -40.0], 24.0, 24.0).body(spinning(mass))]);
            let mut deepest = 0.0;
            for step in 0..10 * rate {
                stage.step();
                stage.assert_closed(&joints, OPENING);
                let overlaps = planks.iter().map(|&plank| stage.overlap(load, plank));
                deepest = overlaps.fold(0.0, f32::max);
                assert!(deepest < 1.0, "{deepest} px in step {step}");
            }
            assert!(deepest < 0.25, "{deepest} px");
            assert!(stage.position(load).y < 25.0, "it fell through");
        });
    }
}
