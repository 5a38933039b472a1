//! Spinning bodies in flight, and what they strike.

use jostle::{Collider, ObjectId, Phase, Vec2};

use crate::rig::*;

/// Each holds a disc of radius 6 about `at`, so two of them cannot miss each other.
fn any_body(stage: &mut Stage, random: &mut Random, at: [f32; 2], finish: [f32; 2]) -> ObjectId {
    let ([width, height], kind) = (random.pair(16.0, 50.0), random.between(0.0, 5.0) as u8);
    let thing = match kind {
        0 => ball(at, width / 2.0),
        1 => capsule(at, width, height),
        2 => polygon(&[[-width, 8.0], [0.0, -height], [18.0, 12.0]]),
        _ => plank(at, width, height),
    };
    let ([restitution, friction], mass) = (finish, random.between(0.5, 8.0));
    let [body] = stage.spawn([thing
        .bouncy(restitution)
        .rough(friction)
        .body(spinning(mass))]);
    if kind == 4 {
        let head = Collider::circle(9.0).with_offset(stage.local([width / 2.0, 4.0]));
        let head = head.with_restitution(restitution).with_friction(friction);
        stage.scene.add_collider(body, head).unwrap();
    }
    stage.teleport(body, at);
    stage.set_angle(body, random.between(-3.0, 3.0));
    stage.set_spin(body, random.between(-4.0, 4.0));
    body
}

/// Momentum, and the orbital and the own part of the angular momentum about the common centre.
fn momenta(stage: &Stage, bodies: [ObjectId; 2]) -> (Vec2, [f32; 2]) {
    let [a, b] = bodies.map(|body| stage.scene.rigidbody(body).unwrap());
    let [from, to] = bodies.map(|body| stage.center_of_mass(body));
    let [own, other] = bodies.map(|body| stage.velocity(body));
    let reduced_mass = a.mass() * b.mass() / (a.mass() + b.mass());
    let spins = a.inertia() * stage.spin(bodies[0]) + b.inertia() * stage.spin(bodies[1]);
    (
        own * a.mass() + other * b.mass(),
        [reduced_mass * cross(to - from, other - own), spins],
    )
}

/// Returns the share of the energy that is left.
fn meet_off_centre(stage: &mut Stage, seed: u64, finish: [f32; 2]) -> f32 {
    let mut random = Random(seed);
    let (offset, speed) = (random.between(6.0, 11.0), random.between(100.0, 900.0));
    let bodies = [[-130.0, offset], [0.0, 0.0]].map(|at| any_body(stage, &mut random, at, finish));
    // The centres of mass pass within the two discs, wherever the origins are.
    let [from, to] = bodies.map(|body| stage.center_of_mass(body));
    let aim = (to + Vec2::new(0.0, offset) - from).normalize_or_zero();
    stage.set_velocity(bodies[0], aim * speed);
    let energy = |stage: &Stage| bodies.map(|body| stage.kinetic_energy(body)).iter().sum();
    let ((momentum, [orbit, spins]), first): (_, f32) = (momenta(stage, bodies), energy(stage));
    let mut least = first;
    for _ in 0..(60.0 * 200.0 / speed) as u32 {
        stage.step();
        let now = energy(stage);
        assert!(now <= 1.001 * least, "seed {seed}: {least} rose to {now}");
        least = least.min(now);
    }
    assert!(!stage.steps_of(bodies[0], Phase::Enter).is_empty());
    let (after, [orbit_after, spins_after]) = momenta(stage, bodies);
    assert_near(after, momentum, 0.01 * momentum.length());
    assert_close(
        orbit_after + spins_after,
        orbit + spins,
        0.01 * (orbit.abs() + spins.abs()),
        format_args!("angular momentum of seed {seed}"),
    );
    energy(stage) / first
}

#[test]
fn free_bodies_that_meet_off_centre_keep_their_momenta_and_gain_no_energy() {
    for seed in 0..40 {
        for finish in [[0.0, 0.0], [0.0, 0.5], [0.5, 1.0], [1.0, 0.5]] {
            each_way(0.0, |stage| _ = meet_off_centre(stage, seed, finish));
        }
    }
}

#[test]
fn smooth_elastic_bodies_that_meet_off_centre_keep_their_energy() {
    for seed in 0..80 {
        each_way(0.0, |stage| {
            let kept = meet_off_centre(stage, seed, [1.0, 0.0]);
            assert!(kept >= 0.96, "seed {seed} kept {kept}");
        });
    }
}

#[test]
fn an_impulse_at_a_point_and_a_torque_turn_a_box_by_its_inertia() {
    each_way(0.0, |stage| {
        let [body] = stage.spawn([plank([0.0, 0.0], 40.0, 20.0).body(spinning(3.0))]);
        let (impulse, point) = (stage.direction_in([0.0, 60.0]), stage.point_in([20.0, 0.0]));
        stage.body(body).add_impulse_at(impulse, point);
        stage.run(60);
        stage.assert_at(body, [0.0, 20.0]);
        assert_close(stage.angle(body), 2.4, 1e-3, "angle");
        let torque = stage.hand() * -30_000.0;
        stage.body(body).add_torque(torque);
        stage.run(2);
        assert_close(stage.spin(body), 1.4, 1e-3, "spin after one step's torque");
    });
}

#[test]
fn a_lopsided_body_turns_about_its_centre_of_mass() {
    each_way(0.0, |stage| {
        let [bar] = stage.spawn([arm(100.0).spinning()]);
        stage.set_spin(bar, 3.0);
        for step in 1..=240_u8 {
            stage.step();
            let origin = Vec2::new(50.0, 0.0) - Vec2::from_angle(f32::from(step) / 20.0) * 50.0;
            stage.assert_at(bar, origin.into());
            stage.assert_velocity(bar, [0.0, 0.0]);
        }
    });
}

#[test]
fn a_spinning_and_an_upright_ball_fall_alike() {
    each_way(G, |stage| {
        let [upright, still, turning] = [0.0, 50.0, 100.0].map(|x| ball([x, -400.0], 8.0));
        let things = [upright.dynamic(), still.spinning(), turning.spinning()];
        let balls = stage.spawn(things.map(|ball| ball.bouncy(0.5).rough(0.0)));
        stage.spawn([floor()]);
        stage.set_spin(balls[2], 30.0);
        for step in 0..300 {
            stage.step();
            let [upright, others @ ..] = balls.map(|ball| stage.position(ball).y);
            // They land in step 54.
            let tolerance = if step < 50 { stage.tolerance() } else { 2.0 };
            for other in others {
                assert_close(other, upright, tolerance, format_args!("step {step}"));
            }
        }
        assert_close(
            stage.angle(balls[2]),
            150.0,
            0.05,
            "angle on a smooth floor",
        );
    });
}

#[test]
fn a_ball_with_a_restitution_of_one_keeps_its_height() {
    each_way(G, |stage| {
        let [_, ball] = stage.spawn([floor(), ball([0.0, -208.0], 8.0).spinning().bouncy(1.0)]);
        // Each run of steps holds one whole flight, of 77.
        for flight in 0..20 {
            let mut top = 0.0_f32;
            for _ in 0..80 {
                stage.step();
                top = top.max(-8.0 - stage.position(ball).y);
            }
            assert!((196.0..=200.5).contains(&top), "{top} in flight {flight}");
        }
    });
}

#[test]
fn a_plank_that_spins_fast_stays_on_its_side_of_a_thin_wall() {
    for (speed, spin) in [
        (0.0, 150.0),
        (300.0, 100.0),
        (3_000.0, -200.0),
        (20_000.0, 60.0),
    ] {
        each_way(0.0, |stage| {
            let wall = polygon(&[[0.0, -50_000.0], [0.0, 50_000.0]]);
            let [wall, plank] = stage.spawn([wall, plank([-30.0, 0.0], 4.0, 100.0).spinning()]);
            stage.set_velocity(plank, [speed, 0.0]);
            stage.set_spin(plank, spin);
            for _ in 0..30 {
                stage.step();
                assert!(stage.position(plank).x < 0.0);
                assert_close(stage.overlap(plank, wall), 0.0, STILL_OVERLAP, "overlap");
            }
            assert_eq!(stage.steps_of(plank, Phase::Enter).first(), Some(&1));
        });
    }
}

#[test]
fn a_plank_that_turns_past_a_small_target_within_a_step_strikes_it() {
    let target = ball((Vec2::from_angle(0.8) * 45.0).into(), 2.0);
    for (target, is_free) in [(target.clone(), false), (target.mass(0.01), true)] {
        each_way(0.0, |stage| {
            let plank = plank([0.0, 0.0], 100.0, 2.0).spinning();
            let [plank, target] = stage.spawn([plank, target.clone()]);
            stage.set_spin(plank, 100.0);
            stage.step();
            assert_eq!(stage.steps_of(target, Phase::Enter), [1]);
            if is_free {
                assert!(stage.velocity(target).length() > 4_000.0);
            } else {
                assert!(stage.spin(plank) < 40.0, "{}", stage.spin(plank));
            }
        });
    }
}

#[test]
fn a_segment_is_not_pressed_through_a_floor_that_is_a_segment() {
    for tilt in [0.0, 0.3, 1.5, 4.0] {
        each_way(G, |stage| {
            let stick = polygon(&[[-15.0, -5.0], [15.0, -5.0 - tilt]]).spinning();
            let [_, stick] = stage.spawn([polygon(&[[-400.0, 0.0], [400.0, 0.0]]), stick]);
            let hammer = |count: u8| {
                let at = [
                    7.0 * f32::from(count % 3) - 7.0,
                    -40.0 - 60.0 * f32::from(count),
                ];
                ball(at, 8.0).body(spinning(30.0)).moving([0.0, 600.0])
            };
            stage.spawn_all((0..8).map(hammer));
            for _ in 0..90 {
                stage.step();
                let center = stage.center_of_mass(stick);
                assert!(center.y < 0.0 || center.x.abs() > 380.0, "{center:?}");
            }
        });
    }
}

#[test]
fn a_fast_press_forces_none_of_a_crowd_through_a_thin_wall() {
    for seed in 0..300 {
        let (mut stage, mut random) = (Stage::new(Variation::default(), 0.0), Random(seed));
        let crowd = (0..12_u8).map(|index| {
            let [column, row] = [index / 2, index % 2].map(f32::from);
            let at = [190.0 - 13.0 * column, 13.0 * row - random.between(4.0, 6.0)];
            let shape =
                [ball(at, 5.0), square(at, 10.0)][random.between(0.0, 2.0) as usize].clone();
            shape.body(spinning(10_f32.powf(random.between(0.0, 2.0))))
        });
        let crowd = stage.spawn_all(crowd);
        let mut at = [random.between(60.0, 80.0), random.between(-10.0, 10.0)];
        let [_, press] = stage.spawn([
            block([200.0, 201.0], [-100_000.0, 100_000.0]),
            plank(at, 30.0, 40.0).kinematic([0.0, 0.0]),
        ]);
        let (end, stride) = (
            random.between(180.0, 210.0),
            [30.0, 150.0][seed as usize % 2],
        );
        for step in 0..8 {
            at[0] = end.min(at[0] + stride);
            stage.move_to(press, at);
            stage.step();
            for &body in &crowd {
                let x = stage.position(body).x;
                assert!(x < 195.25, "seed {seed}, step {step}: {x}");
            }
        }
    }
}

#[test]
fn a_ricochet_strikes_a_linkage_in_the_step_of_its_bounce() {
    // Bodies on slack ropes make the shot's island the larger, so that it is solved last.
    for (turns, tethered) in [(true, 0), (false, 0), (true, 6_u8)] {
        each_way(0.0, |stage| {
            let bar = |center, length| plank(center, length, 4.0).rough(0.0).spinning();
            let [_, shot, first] = stage.spawn([
                block([100.0, 140.0], [-200.0, 200.0]).rough(0.0),
                ball([90.0, 0.0], 5.0).bouncy(1.0).body(spinning(4.0)),
                plank([60.0, 10.0], 4.0, 20.0).rough(0.0).spinning(),
            ]);
            let points = (1..=4_u8).map(|index| Vec2::new(60.0, 20.0 * f32::from(index)));
            let (mut links, joints) = stage.chain(first, &points.collect::<Vec<_>>(), bar);
            links.push(first);
            for place in 0..tethered {
                let [far] = stage.spawn([ball([20.0 * f32::from(place), -400.0], 5.0).spinning()]);
                let rope = stage.rope([90.0, 0.0], stage.position(far));
                stage.join(shot, far, rope.with_length(900.0));
            }
            stage.body(shot).set_spinning(turns);
            stage.set_velocity(shot, [3_000.0, 600.0]);
            stage.step();

            stage.assert_closed(&joints, OPENING);
            let speeds = links.iter().map(|&link| stage.velocity(link));
            let given = speeds.fold(Vec2::ZERO, |sum, speed| sum + speed);
            assert!(given.x < -3_000.0, "{given}");
            assert_near(
                given + stage.velocity(shot) * 4.0,
                [-12_000.0, 2_400.0],
                12.0,
            );
            let energy: f32 = (links.iter().chain([&shot]))
                .map(|&body| stage.kinetic_energy(body))
                .sum();
            assert_close(energy, 18.72e6, 0.03 * 18.72e6, "energy");
        });
    }
}
