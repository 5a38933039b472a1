//! Impacts that come at one moment, or in quick succession.

use std::f32::consts::PI;
use std::sync::mpsc::channel;

use jostle::{Collider, Object, ObjectId, Phase, Vec2};

use crate::stage::*;

/// Spawns a static segment between each two points.
fn spawn_polyline(stage: &mut Stage, points: &[[f32; 2]]) -> ObjectId {
    let origin = stage.point_in(Vec2::ZERO);
    let [right, down] = [Vec2::X, Vec2::Y].map(|axis| stage.point_in(axis) - origin);
    let object = points.windows(2).fold(Object::at(origin), |object, ends| {
        let [from, to] = [ends[0], ends[1]].map(|[x, y]| right * x + down * y);
        object.with_collider(Collider::segment(from, to))
    });
    stage.scene.spawn(object).unwrap()
}

#[test]
fn a_ball_dropped_on_another_in_a_funnel_rises_no_higher_than_it_began() {
    for (mass, restitution, degrees) in [
        (100.0, 0.5, 30.0_f32),
        (10.0, 0.5, 30.0),
        (1_000.0, 0.2, 45.0),
        (100.0, 0.8, 15.0),
    ] {
        each_way(980.0, |stage| {
            let reach = 600.0 * degrees.to_radians().tan();
            spawn_polyline(stage, &[[-reach, -600.0], [0.0, 0.0], [reach, -600.0]]);
            let [light, heavy] = stage.spawn([
                ball([0.0, -100.0], 8.0).dynamic().bouncy(restitution),
                ball([0.0, -140.0], 8.0).mass(mass).bouncy(restitution),
            ]);
            for _ in 0..600 {
                stage.step();
                let [light, heavy] = [light, heavy].map(|body| stage.position(body));
                assert!(heavy.y >= -140.0 && light.y < 0.0, "{light} {heavy}");
            }
        });
    }
}

#[test]
fn a_ball_that_strikes_two_at_once_parts_them_evenly() {
    for (radius, speed) in [(10.0, 600.0), (10.0, 130.0), (4.0, 3_000.0), (30.0, 600.0)] {
        each_way(0.0, |stage| {
            let [striker, upper, lower] = stage.spawn([
                ball([-100.0, 0.0], radius).moving([speed, 0.0]).bouncy(1.0),
                ball([0.0, -radius], radius).dynamic().bouncy(1.0),
                ball([0.0, radius], radius).dynamic().bouncy(1.0),
            ]);
            stage.run(60);
            let aside = 0.2 * 3_f32.sqrt();
            for (body, share) in [
                (striker, [-0.2, 0.0]),
                (upper, [0.6, -aside]),
                (lower, [0.6, aside]),
            ] {
                assert_near(
                    stage.velocity(body),
                    Vec2::from(share) * speed,
                    speed / 600.0,
                );
            }
        });
    }
}

#[test]
fn a_struck_row_of_touching_balls_lets_only_its_last_one_go() {
    for (count, speed) in [(2, 600.0), (5, 600.0), (5, 130.0), (12, 2_000.0)] {
        each_way(0.0, |stage| {
            let striker = ball([-100.0, 0.0], 10.0).moving([speed, 0.0]);
            let row = (0..count).map(|index: u8| ball([20.0 * f32::from(index), 0.0], 10.0));
            let balls = [striker].into_iter().chain(row.map(Thing::dynamic));
            let mut balls = stage.spawn_all(balls.map(|ball| ball.bouncy(1.0)));
            stage.run(60);
            stage.assert_velocity(balls.pop().unwrap(), [speed, 0.0]);
            for body in balls {
                stage.assert_velocity(body, [0.0, 0.0]);
            }
        });
    }
}

#[test]
fn enter_is_told_in_the_step_of_the_bounce() {
    // The tenth step ends this far short of the peg.
    for gap in [0.005, 0.002, 0.009, 0.03, 5.0] {
        each_way(0.0, |stage| {
            let [_, body] = stage.spawn([
                ball([0.0, 0.0], 12.0),
                ball([-120.0 - gap, 0.0], 8.0)
                    .moving([600.0, 0.0])
                    .bouncy(0.8),
            ]);
            for step in 1..=20 {
                stage.step();
                let has_entered = !stage.steps_of(body, Phase::Enter).is_empty();
                let has_bounced = stage.velocity(body).x < 0.0;
                assert_eq!(has_entered, has_bounced, "gap {gap}, step {step}");
            }
            stage.assert_velocity(body, [-480.0, 0.0]);
            assert_eq!(stage.steps_of(body, Phase::Enter).len(), 1);
        });
    }
}

#[test]
fn bodies_on_one_spot_part_along_their_velocities_and_keep_them() {
    for velocity in [[0.0, 60.0], [0.0, -60.0], [200.0, 0.0], [-30.0, 40.0]] {
        each_way(0.0, |stage| {
            let velocities = [Vec2::from(velocity), -Vec2::from(velocity)];
            let bodies =
                stage.spawn(velocities.map(|own| ball([0.0, 0.0], 15.0).moving(own.into())));
            stage.run(30);
            for (body, velocity) in bodies.into_iter().zip(velocities) {
                stage.assert_velocity(body, velocity.into());
                let (at, along) = (stage.position(body), velocity.normalize_or_zero());
                assert!(at.dot(along) >= 15.0, "{at}");
                assert!(at.dot(along.perp()).abs() <= stage.tolerance(), "{at}");
            }
        });
    }
}

/// How high a ball gets at the end of its fourth swing in a half-pipe, from 136 px up.
fn height_after_four_swings(stage: &mut Stage, segments: u16) -> f32 {
    let points = (0..=segments).map(|index| {
        let (sin, cos) = (PI * f32::from(index) / f32::from(segments)).sin_cos();
        [200.0 * cos, 200.0 * sin - 200.0]
    });
    let pipe = spawn_polyline(stage, &points.collect::<Vec<_>>());
    let [body] = stage.spawn([ball([-183.5, -144.0], 8.0).dynamic()]);
    let mut height = 0.0;
    for side in [1.0, -1.0, 1.0, -1.0] {
        let has_turned = (0..200).any(|_| {
            stage.step();
            stage.position(body).x * side > 0.0 && stage.velocity(body).x * side <= 0.0
        });
        assert!(has_turned);
        height = -8.0 - stage.position(body).y;
    }
    assert!(stage.scene.despawn(pipe) && stage.scene.despawn(body));
    height
}

#[test]
fn a_finer_half_pipe_loses_no_more_height() {
    each_way(980.0, |stage| {
        let heights = [64, 128, 256, 512].map(|count| height_after_four_swings(stage, count));
        assert!(heights.is_sorted() && heights[3] <= 136.0, "{heights:?}");
    });
}

#[test]
fn a_scene_cloned_as_a_press_lands_hears_the_crush_too() {
    for depth in [-10.0, -17.0] {
        each_way(980.0, |stage| {
            let [_, press, body] = stage.spawn([
                block([-100.0, 100.0], [8.0, 28.0]),
                block([-30.0, 30.0], [-60.0, -40.0]),
                square([0.0, 0.0], 16.0).dynamic(),
            ]);
            let (sender, clones) = channel();
            stage.scene.on_collision_enter(press, move |scene, _, _| {
                sender.send(scene.clone()).unwrap();
            });
            stage.step();
            stage.move_to(press, [0.0, depth]);
            stage.step();
            let (mut clone, mut log) = (clones.try_recv().unwrap(), Log::default());
            clone.step(&mut log);
            for log in [&stage.log, &log] {
                let crushed: Vec<_> = log.crushes.iter().map(|(_, crush)| crush.object).collect();
                assert_eq!(crushed, [body]);
            }
        });
    }
}
