//! Objects that follow a parent.

use jostle::{ObjectId, Phase, Vec2};

use crate::rig::*;

fn attach(stage: &mut Stage, child: Thing, parent: ObjectId) -> ObjectId {
    let [child] = stage.spawn([child]);
    stage.scene.attach(child, parent).unwrap();
    child
}

#[test]
fn a_child_follows_each_kind_of_parent_in_the_same_step() {
    let shape = square([0.0, -60.0], 16.0);
    for parent in [
        hero([0.0, -60.0]),
        shape.clone().dynamic().bouncy(0.5),
        shape.clone().kinematic([0.0, 0.0]),
        shape.spinning(),
    ] {
        each_way(G, |stage| {
            let wall = block([100.0, 120.0], [-200.0, 0.0]);
            let [_, _, parent] = stage.spawn([floor(), wall, parent.clone().moving([200.0, 0.0])]);
            let child = attach(stage, ball([5.0, -60.0], 6.0).trigger(), parent);
            let grandchild = attach(stage, ball([5.0, -80.0], 2.0).trigger(), child);
            let mut furthest = 0.0_f32;
            for _ in 0..90 {
                stage.step();
                furthest = furthest.max(stage.position(parent).x);
                for (object, offset) in [(child, [5.0, 0.0]), (grandchild, [5.0, -20.0])] {
                    let place = stage.seen_from(parent, stage.position(object));
                    assert_near(place, offset, stage.tolerance());
                    assert_close(stage.angle(object), stage.angle(parent), 1e-4, "angle");
                }
            }
            assert!(furthest > 40.0, "{furthest}");
            let met = stage.heard(parent, Phase::Enter);
            assert!(met.iter().all(|(_, hit)| hit.other_object != child));
        });
    }
}

#[test]
fn a_child_is_swept_along_its_parents_dash() {
    each_way(0.0, |stage| {
        let dasher = hero([0.0, 0.0]).moving([12_000.0, 0.0]);
        let [dasher, near, _] =
            stage.spawn([dasher, ball([100.0, -30.0], 2.0), ball([100.0, -40.0], 2.0)]);
        let sword = attach(stage, plank([0.0, -20.0], 2.0, 24.0).trigger(), dasher);
        stage.run(2);
        let hits = stage.heard(sword, Phase::Enter);
        assert!(
            matches!(hits[..], [(1, hit)] if hit.other_object == near),
            "{hits:?}"
        );
    });
}

#[test]
fn a_child_is_swept_round_its_parents_turn() {
    for is_spinning in [false, true] {
        each_way(0.0, |stage| {
            let mut hub = ball([0.0, 0.0], 8.0);
            if is_spinning {
                hub = hub.spinning();
            }
            // The second lies on the chord from where the child starts to where it ends.
            let targets = [60.0, 60.0 * 1.0_f32.cos()].map(|reach| Vec2::from_angle(1.0) * reach);
            let [on_arc, on_chord] = stage.spawn(targets.map(|at| ball(at.into(), 2.0)));
            let [hub] = stage.spawn([hub]);
            let flail = attach(stage, ball([60.0, 0.0], 4.0).trigger(), hub);
            if is_spinning {
                stage.set_spin(hub, 120.0);
            } else {
                stage.turn_to(hub, 2.0);
            }
            stage.step();
            stage.assert_at(flail, (Vec2::from_angle(2.0) * 60.0).into());
            assert_eq!(stage.steps_of(on_arc, Phase::Enter), [1]);
            assert_eq!(stage.steps_of(on_chord, Phase::Enter), []);
        });
    }
}

#[test]
fn a_sword_is_swung_on_a_hero_that_walks() {
    each_way(G, |stage| {
        let ground = block([-200.0, 200.0], [8.0, 40.0]);
        let [_, hero, bat] = stage.spawn([ground, hero([0.0, 0.0]), ball([20.0, -25.0], 2.0)]);
        let sword = attach(stage, arm(40.0).trigger(), hero);
        stage.turn_to(sword, -1.5);
        stage.walk(hero, 120.0);
        assert_eq!(stage.steps_of(bat, Phase::Enter), [1]);
        stage.walk(hero, 120.0);
        stage.assert_at(sword, [4.0, 0.0]);
        assert_close(stage.angle(sword), -1.5, 1e-4, "angle");
    });
}

#[test]
fn a_solid_child_pushes_what_it_meets() {
    each_way(G, |stage| {
        let load = square([60.0, -8.0], 16.0).dynamic().rough(0.5);
        let [_, hero, load] = stage.spawn([floor(), hero([0.0, -8.0]), load]);
        let shield = attach(stage, plank([12.0, -9.0], 4.0, 14.0), hero);
        for _ in 0..60 {
            stage.walk(hero, 120.0);
            assert!(stage.overlap(shield, load) <= 2.0);
        }
        assert_near(
            stage.position(load),
            stage.position(hero) + Vec2::new(22.0, 0.0),
            0.5,
        );
    });
}

#[test]
fn a_child_is_drawn_with_no_lag() {
    for (parent, spin) in [
        (hero([0.0, 0.0]), 0.0),
        (square([0.0, 0.0], 16.0).spinning(), 20.0),
    ] {
        each_way(G, |stage| {
            let [parent] = stage.spawn([parent.clone().moving([200.0, -300.0])]);
            let child = attach(stage, ball([40.0, 0.0], 4.0), parent);
            if spin != 0.0 {
                stage.set_spin(parent, spin);
            }
            for _ in 0..100 {
                stage.scene.update(1.0 / 144.0, &mut stage.log);
                let [from, to] = [parent, child].map(|one| stage.scene.draw_position(one).unwrap());
                let [own, angle] = [child, parent].map(|one| stage.scene.draw_angle(one).unwrap());
                let offset = stage.local([40.0, 0.0]).rotate(angle);
                assert_near(to - from, offset, stage.tolerance());
                assert_close(own, angle, 1e-4, "angle");
            }
            assert!(stage.position(parent).x > 100.0);
        });
    }
}

#[test]
fn a_carried_pot_hangs_on_and_falls_once_it_is_let_go() {
    each_way(G, |stage| {
        let [_, hero] = stage.spawn([floor(), hero([0.0, -8.0])]);
        let pot = attach(
            stage,
            square([20.0, -30.0], 10.0).dynamic().rough(1.0),
            hero,
        );
        (0..30).for_each(|_| stage.walk(hero, 120.0));
        stage.assert_at(pot, [80.0, -30.0]);
        stage.teleport(hero, [-100.0, -8.0]);
        stage.walk(hero, 0.0);
        stage.assert_at(pot, [-80.0, -30.0]);
        stage.run(60);
        assert!(stage.scene.detach(pot));
        stage.run(60);
        stage.assert_at(pot, [-80.0, -5.0]);
    });
}

#[test]
fn a_cycle_is_refused_and_a_family_is_despawned_with_its_exits() {
    each_way(0.0, |stage| {
        let [parent, zone] = stage.spawn([hero([0.0, 0.0]), ball([60.0, 0.0], 5.0).trigger()]);
        let child = attach(stage, ball([30.0, 0.0], 4.0), parent);
        let grandchild = attach(stage, ball([60.0, 0.0], 4.0), child);
        assert!(stage.scene.attach(parent, grandchild).is_err());
        stage.step();
        stage.scene.despawn(parent);
        assert_eq!(stage.scene.object_count(), 1);
        stage.step();
        assert_eq!(stage.steps_of(zone, Phase::Exit), [2]);
    });
}
