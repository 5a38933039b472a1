//! Bounces of spinning bodies, wherever in a step they fall.

use std::f32::consts::TAU;

use jostle::Vec2;

use crate::rig::*;

fn spinning_ball(center: [f32; 2], radius: f32, restitution: f32) -> Thing {
    let ball = ball(center, radius).bouncy(restitution).rough(0.0);
    ball.spinning()
}

#[test]
fn a_ball_that_ends_a_step_just_short_of_a_wall_still_bounces() {
    for gap in [0.0, 0.005, 0.02, 0.03, 0.045, 0.06] {
        each_way(0.0, |stage| {
            let [ball, _] =
                stage.spawn([spinning_ball([0.0, -8.0 - 15.0 - gap], 8.0, 0.8), floor()]);
            stage.set_velocity(ball, [0.0, 300.0]);
            stage.run(6);
            assert_near(stage.velocity(ball), [0.0, -240.0], 0.1);
        });
    }
}

#[test]
fn a_blow_passes_through_an_upright_ball_to_one_that_spins() {
    for start in (0..20_u8).map(|count| -50.0 - 0.5 * f32::from(count)) {
        each_way(0.0, |stage| {
            let upright = |x: f32| ball([x, 0.0], 10.0).bouncy(1.0).rough(0.0).dynamic();
            let last = spinning_ball([21.6, 0.0], 10.0, 1.0);
            let [_, _, last] =
                stage.spawn([upright(start).moving([570.0, 0.0]), upright(0.0), last]);
            stage.run(10);
            assert_near(stage.velocity(last), [570.0, 0.0], 1.0);
        });
    }
}

#[test]
fn a_fast_bouncy_ball_keeps_its_speed_round_a_loop_of_many_segments() {
    each_way(0.0, |stage| {
        let corner = |index: u8| Vec2::new(100.0, 0.0).rotate(TAU * f32::from(index) / 192.0);
        let sides =
            (0..192).map(|index| polygon(&[corner(index).into(), corner(index + 1).into()]));
        stage.spawn_all(sides);
        let [ball] = stage.spawn([spinning_ball([91.9, 0.0], 8.0, 0.4).moving([0.0, 2_200.0])]);
        // One lap. Stopped dead at each corner, it would keep 90%.
        stage.run(16);
        let kept = stage.velocity(ball).length() / 2_200.0;
        assert!((0.85..1.0).contains(&kept), "it keeps {kept}");
    });
}

#[test]
fn smooth_elastic_balls_in_a_room_keep_their_energy() {
    each_way(0.0, |stage| {
        let (span, near, far) = ([-20.0, 100.0], [-20.0, 0.0], [80.0, 100.0]);
        let walls = [(span, near), (span, far), (near, span), (far, span)];
        stage.spawn(walls.map(|(x, y)| block(x, y)));
        let places = (0..16_u8).map(|index| [index % 4, index / 4].map(f32::from));
        let balls = places.map(|at| spinning_ball(at.map(|at| 10.0 + 20.0 * at), 6.0, 1.0));
        let (balls, mut random) = (stage.spawn_all(balls), Random(3));
        for &ball in &balls {
            stage.set_velocity(ball, random.pair(-300.0, 300.0));
        }
        let energy = |stage: &Stage| balls.iter().map(|&ball| stage.kinetic_energy(ball)).sum();
        let first: f32 = energy(stage);
        stage.run(600);
        assert_close(energy(stage) / first, 1.0, 0.01, "the share that is left");
    });
}

#[test]
fn a_cut_shot_sends_the_struck_ball_along_the_line_of_centres() {
    let mut random = Random(5);
    for _ in 0..200 {
        let (speed, sine) = (random.between(100.0, 2_000.0), random.between(0.2, 0.8));
        let start = [-24.0 - random.between(0.0, speed / 20.0), -24.0 * sine];
        each_way(0.0, |stage| {
            let [cue, struck] =
                stage.spawn([start, [0.0; 2]].map(|at| spinning_ball(at, 12.0, 0.9)));
            stage.set_velocity(cue, [speed, 0.0]);
            stage.run(12);
            let Vec2 { x, y } = stage.velocity(struck);
            assert_close(y.atan2(x), sine.asin(), 0.02, format!("at {speed} px/s"));
        });
    }
}

#[test]
fn a_ball_that_falls_towards_a_seam_is_not_deflected_by_it() {
    let mut random = Random(7);
    for _ in 0..300 {
        let start = [random.between(-6.0, -2.0), -16.0 - random.between(5.5, 7.0)];
        each_way(G, |stage| {
            stage.scene.set_step_rate(30.0);
            stage.spawn([-16.0, 16.0].map(|x| square([x, 16.0], 32.0)));
            let [ball] = stage.spawn([spinning_ball(start, 16.0, 1.0)]);
            stage.set_velocity(ball, [80.0, 150.0]);
            stage.run(3);
            assert_close(stage.velocity(ball).x, 80.0, 0.1, "its sideways speed");
        });
    }
}
