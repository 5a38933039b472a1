use jostle::{Phase, Vec2};

use crate::stage::*;

fn bullet() -> Thing {
    ball([0.0, 50.0], 2.0).moving([6000.0, 0.0])
}

#[test]
fn a_bullet_sets_off_a_thin_trigger() {
    each_way(0.0, |stage| {
        let [shot, _] = stage.spawn([bullet(), block([149.0, 151.0], [0.0, 100.0]).trigger()]);
        stage.run(4);
        assert_eq!(
            (
                stage.steps_of(shot, Phase::Enter),
                stage.steps_of(shot, Phase::Exit)
            ),
            (vec![2], vec![3])
        );
        let hit = stage.heard(shot, Phase::Enter)[0].1;
        assert_near(hit.point, [149.0, 50.0], stage.tolerance());
        assert_eq!((hit.normal, hit.impact_speed.round()), (-Vec2::X, 6000.0));
    });
}

#[test]
fn a_bullet_stops_at_a_thin_wall_and_sets_off_nothing_behind_it() {
    each_way(0.0, |stage| {
        let [shot, _, behind] = stage.spawn([
            bullet(),
            block([149.0, 151.0], [0.0, 100.0]),
            ball([170.0, 50.0], 8.0).trigger(),
        ]);
        stage.run(4);
        stage.assert_at(shot, [147.0, 50.0]);
        stage.assert_velocity(shot, [0.0, 0.0]);
        assert_eq!(
            stage.heard(shot, Phase::Enter)[0].1.impact_speed.round(),
            6000.0
        );
        assert_eq!(stage.steps_of(behind, Phase::Enter), []);
    });
}

#[test]
fn the_nearer_of_two_enemies_is_hit_first() {
    each_way(0.0, |stage| {
        let [shot, far, near] = stage.spawn([
            bullet().trigger(),
            ball([170.0, 50.0], 8.0),
            ball([130.0, 50.0], 8.0),
        ]);
        stage.run(2);
        let order: Vec<_> = stage
            .heard(shot, Phase::Enter)
            .iter()
            .map(|(_, hit)| hit.other_object)
            .collect();
        assert_eq!(order, [near, far]);
    });
}

#[test]
fn a_near_miss_does_nothing() {
    for phase in 0..50 {
        each_way(0.0, |stage| {
            let along = Vec2::new(0.6, -0.8);
            let start = Vec2::new(-0.8, -0.6) * 4.5 - along * (100.0 + phase as f32);
            let [body, _] = stage.spawn([
                ball(start.into(), 4.0).moving((along * 3000.0).into()),
                block([0.0, 50.0], [0.0, 50.0]),
            ]);
            stage.run(6);
            stage.assert_velocity(body, [1800.0, -2400.0]);
            assert_eq!(stage.steps_of(body, Phase::Enter), []);
        });
    }
}

#[test]
fn two_fast_movers_meet() {
    each_way(0.0, |stage| {
        let [a, b] = stage.spawn([
            ball([0.0, 0.0], 2.0).moving([9000.0, 0.0]),
            ball([104.0, 0.0], 2.0).moving([-9000.0, 0.0]),
        ]);
        stage.step();
        stage.assert_at(a, [50.0, 0.0]);
        stage.assert_at(b, [54.0, 0.0]);
    });
}

#[test]
fn paths_that_cross_at_different_times_do_not_meet() {
    each_way(0.0, |stage| {
        let [a, _] = stage.spawn([
            ball([-20.0, 0.0], 2.0).moving([6000.0, 0.0]),
            ball([0.0, -80.0], 2.0).moving([0.0, 6000.0]),
        ]);
        stage.run(2);
        assert_eq!(stage.steps_of(a, Phase::Enter), []);
    });
}

#[test]
fn a_struck_body_is_not_knocked_through_a_wall() {
    for restitution in [0.0, 0.5, 1.0] {
        each_way(0.0, |stage| {
            let hammer = square([0.0, 0.0], 16.0)
                .mass(1000.0)
                .moving([30_000.0, 0.0])
                .bouncy(restitution);
            let [hammer, nail, _] = stage.spawn([
                hammer,
                ball([60.0, 0.0], 4.0).dynamic(),
                block([150.0, 151.0], [-5000.0, 5000.0]),
            ]);
            for _ in 0..10 {
                stage.step();
                let (hammer, nail) = (stage.position(hammer), stage.position(nail));
                assert!(
                    nail.x < 146.1 && hammer.x < nail.x - 11.9,
                    "{hammer} and {nail} at {restitution}"
                );
            }
        });
    }
}

#[test]
fn a_bounce_sets_off_the_triggers_on_its_real_path() {
    each_way(0.0, |stage| {
        let shot = ball([0.0, 0.0], 2.0).moving([6000.0, 6000.0]).bouncy(1.0);
        let [on_chord, on_path] = [[0.0, 50.0], [25.0, 75.0]].map(|at| ball(at, 3.0).trigger());
        let [_, _, on_chord, on_path] =
            stage.spawn([shot, block([52.0, 60.0], [-99.0, 200.0]), on_chord, on_path]);
        stage.step();
        assert_eq!(
            (
                stage.steps_of(on_chord, Phase::Enter),
                stage.steps_of(on_path, Phase::Enter)
            ),
            (vec![], vec![1])
        );
    });
}

#[test]
fn move_to_sweeps_pushes_and_stops() {
    for paddle in [
        square([0.0, 0.0], 10.0),
        square([0.0, 0.0], 10.0).kinematic([0.0, 0.0]),
    ] {
        each_way(0.0, |stage| {
            let [paddle, puck, gate] = stage.spawn([
                paddle.clone(),
                ball([100.0, 0.0], 4.0).dynamic(),
                square([50.0, 0.0], 2.0).trigger(),
            ]);
            stage.run(100);
            stage.move_to(paddle, [200.0, 0.0]);
            stage.assert_at(paddle, [0.0, 0.0]);
            stage.step();
            stage.assert_at(puck, [209.0, 0.0]);
            assert_eq!(stage.steps_of(gate, Phase::Enter), [101]);
            stage.run(3);
            stage.assert_at(paddle, [200.0, 0.0]);
        });
    }
}

#[test]
fn an_ignored_pair_passes_until_it_is_heeded_again() {
    each_way(0.0, |stage| {
        let [shooter, shot] = stage.spawn([
            square([0.0, 0.0], 16.0).dynamic(),
            ball([0.0, 0.0], 2.0).moving([600.0, 0.0]),
        ]);
        stage.scene.ignore_pair(shot, shooter, true);
        stage.run(5);
        stage.assert_at(shot, [50.0, 0.0]);
        stage.assert_at(shooter, [0.0, 0.0]);
        assert_eq!(stage.steps_of(shot, Phase::Enter), []);
        stage.scene.ignore_pair(shooter, shot, false);
        stage.set_velocity(shot, [-600.0, 0.0]);
        stage.run(10);
        stage.assert_velocity(shooter, [-300.0, 0.0]);
    });
}

#[test]
fn a_ball_that_is_knocked_towards_a_long_diagonal_meets_it_in_that_step() {
    let diagonal = polygon(&[[-900.0, 1000.0], [1000.0, -900.0]]);
    for (line, blocks) in [(diagonal.clone(), true), (diagonal.trigger(), false)] {
        each_way(0.0, |stage| {
            let [cue, target] = [-30.0, 0.0].map(|x| ball([x, 0.0], 4.0).dynamic().bouncy(1.0));
            let [line, cue, target] = stage.spawn([line.clone(), cue, target]);
            stage.run(2);
            stage.set_velocity(cue, [12_000.0, 0.0]);
            stage.step();
            assert_eq!(stage.steps_of(line, Phase::Enter), [3]);
            let at = stage.position(target);
            assert_eq!(at.x + at.y < 100.0, blocks, "{at}");
        });
    }
}
