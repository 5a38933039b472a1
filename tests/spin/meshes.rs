//! Many joints in one island: nets of every kind of joint, and a pile of figures.

use jostle::{Joint, JointId, ObjectId, Vec2};

use crate::rig::*;

const SIDE: u8 = 8;
const PITCH: f32 = 20.0;

fn knot_at(row: u8, column: u8) -> [f32; 2] {
    [column, row].map(|count| PITCH * f32::from(count))
}

/// Knots of mass 1, each joined to the one above it and the one on its left. Returns the knots, and
/// the joints by which the top row hangs.
fn net(
    stage: &mut Stage,
    joint: impl Fn(&Stage, [f32; 2], [f32; 2]) -> Joint,
) -> (Vec<ObjectId>, Vec<JointId>) {
    let places = || (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column)));
    let knots = places().map(|(row, column)| ball(knot_at(row, column), 4.0).spinning());
    let (knots, mut hangers) = (stage.spawn_all(knots), Vec::new());
    for (index, (row, column)) in places().enumerate() {
        let at = knot_at(row, column);
        let above = [at[0], at[1] - PITCH];
        if row == 0 {
            let hook = stage.hook(above);
            hangers.push(stage.join(hook, knots[index], joint(stage, above, at)));
        } else {
            let joint = joint(stage, above, at);
            stage.join(knots[index - usize::from(SIDE)], knots[index], joint);
        }
        if column > 0 {
            let joint = joint(stage, knot_at(row, column - 1), at);
            stage.join(knots[index - 1], knots[index], joint);
        }
    }
    (knots, hangers)
}

fn between(from: [f32; 2], to: [f32; 2]) -> Vec2 {
    (Vec2::from(from) + Vec2::from(to)) * 0.5
}

#[test]
fn a_net_of_any_joint_keeps_its_shape_reads_its_weight_and_sleeps() {
    type Kind = fn(&Stage, [f32; 2], [f32; 2]) -> Joint;
    let kinds: [Kind; 5] = [
        |stage, from, to| stage.hinge(between(from, to)),
        |stage, from, to| stage.rod(from, to),
        |stage, from, to| stage.rope(from, to),
        |stage, from, _| stage.slider(from, [0.0, 1.0]).with_limits(0.0, 0.0),
        |_, _, _| Joint::weld(),
    ];
    for kind in kinds {
        each_way(G, |stage| {
            let (knots, hangers) = net(stage, kind);
            stage.run_until_asleep(&knots, 300);
            let corner = knots[knots.len() - 1];
            assert_near(stage.position(corner), knot_at(SIDE - 1, SIDE - 1), 0.5);
            let borne: f32 = hangers.iter().map(|&it| -stage.joint_force(it).y).sum();
            let weight = G * knots.len() as f32;
            assert_close(borne, weight, 0.02 * weight, "the load on the hooks");
        });
    }
}

#[test]
fn a_net_whose_hooks_are_teleported_follows_and_is_not_thrown() {
    each_way(G, |stage| {
        let (knots, hangers) = net(stage, |stage, from, to| stage.hinge(between(from, to)));
        stage.run(60);
        for &hanger in &hangers {
            let hook = stage.scene.joint(hanger).unwrap().objects()[0];
            stage.teleport(
                hook,
                (stage.position(hook) + Vec2::new(100.0, -50.0)).into(),
            );
        }
        for _ in 0..90 {
            stage.step();
            assert!(
                knots
                    .iter()
                    .all(|&knot| stage.velocity(knot).length() < 50.0)
            );
        }
        assert_near(stage.position(knots[0]), [100.0, -50.0], 0.5);
    });
}

#[test]
fn a_net_of_ropes_goes_slack_and_one_of_rods_does_not() {
    each_way(0.0, |stage| {
        let (knots, _) = net(stage, |stage, from, to| stage.rope(from, to));
        stage.set_velocity(knots[60], [0.0, -30.0]);
        stage.run(10);
        assert!(stage.position(knots[60]).y < knot_at(7, 4)[1] - 1.0);
    });
    each_way(0.0, |stage| {
        let (knots, _) = net(stage, |stage, from, to| stage.rod(from, to));
        stage.set_velocity(knots[60], [0.0, -30.0]);
        stage.run(10);
        assert_near(stage.position(knots[60]), knot_at(7, 4), 0.25);
    });
}

#[test]
fn a_net_of_springs_hangs_as_low_as_its_columns_would_alone() {
    each_way(G, |stage| {
        let (knots, _) = net(stage, |stage, from, to| stage.spring(from, to, 10.0, 1.0));
        let (mut last, mut above) = (stage.hook([-200.0, -PITCH]), [-200.0, -PITCH]);
        for row in 0..SIDE {
            let at = [-200.0, knot_at(row, 0)[1]];
            let [knot] = stage.spawn([ball(at, 4.0).spinning()]);
            stage.join(last, knot, stage.spring(above, at, 10.0, 1.0));
            (last, above) = (knot, at);
        }
        stage.run(300);
        let stretch = |knot| stage.position(knot).y - above[1];
        assert!(stretch(last) > 10.0);
        assert_close(stretch(knots[60]), stretch(last), 0.5, "the stretch");
    });
}

/// Bricks of 20, each welded to the one under it and the one on its left, with their feet at `height`.
fn welded_wall(
    stage: &mut Stage,
    height: f32,
    velocity: [f32; 2],
) -> (Vec<ObjectId>, Vec<JointId>) {
    let (mut bricks, mut welds) = (Vec::new(), Vec::new());
    for index in 0..SIDE * SIDE {
        let [x, y] = knot_at(index / SIDE, index % SIDE);
        let brick = square([x, -10.0 - height - y], 20.0).spinning();
        let [brick] = stage.spawn([brick.moving(velocity)]);
        let behind = [(1, index % SIDE > 0), (SIDE, index >= SIDE)];
        for (back, _) in behind.into_iter().filter(|&(_, is_there)| is_there) {
            welds.push(stage.join(bricks[usize::from(index - back)], brick, Joint::weld()));
        }
        bricks.push(brick);
    }
    (bricks, welds)
}

fn mean_velocity(stage: &Stage, bodies: &[ObjectId]) -> Vec2 {
    let sum = (bodies.iter()).fold(Vec2::ZERO, |sum, &body| sum + stage.velocity(body));
    sum / bodies.len() as f32
}

#[test]
fn a_welded_wall_with_no_bounce_lands_dead_on_a_floor_or_a_lift() {
    for rise in [0.0, 30.0] {
        each_way(G, |stage| {
            stage.spawn([floor().kinematic([0.0, -rise])]);
            let (bricks, welds) = welded_wall(stage, 90.0, [0.0, -rise]);
            // A rigid wall would bear this at its foot, to stop seven rows from 420 px/s in a step.
            let due = 7.0 * 420.0 * 60.0;
            for _ in 0..90 {
                stage.step();
                let rebound = -mean_velocity(stage, &bricks).y - rise;
                assert!(rebound < 0.1 * 420.0, "it springs back at {rebound} px/s");
                let forces = welds.iter().map(|&weld| stage.joint_force(weld).length());
                let most = forces.fold(0.0, f32::max);
                assert!(most < 5.0 * due, "a weld bears {most}");
            }
            assert_near(stage.position(bricks[56]), [0.0, -150.0 - 1.5 * rise], 0.5);
        });
    }
}

#[test]
fn a_welded_wall_that_lands_on_ice_slides_on() {
    each_way(G, |stage| {
        stage.spawn([floor().rough(0.0)]);
        let (bricks, _) = welded_wall(stage, 90.0, [200.0, 0.0]);
        stage.run(60);
        assert_near(mean_velocity(stage, &bricks), [200.0, 0.0], 2.0);
    });
}

/// A trunk with a head and four limbs, on five hinges with limits.
fn figure(stage: &mut Stage, [x, y]: [f32; 2]) -> (Vec<ObjectId>, Vec<JointId>) {
    let [trunk] = stage.spawn([capsule([x, y], 10.0, 30.0).body(spinning(3.0))]);
    let parts = [
        (ball([x, y - 21.0], 5.0), [x, y - 15.0]),
        (capsule([x - 15.0, y - 9.0], 18.0, 5.0), [x - 6.0, y - 9.0]),
        (capsule([x + 15.0, y - 9.0], 18.0, 5.0), [x + 6.0, y - 9.0]),
        (capsule([x - 4.0, y + 26.0], 5.0, 22.0), [x - 4.0, y + 15.0]),
        (capsule([x + 4.0, y + 26.0], 5.0, 22.0), [x + 4.0, y + 15.0]),
    ];
    let (mut bodies, mut joints) = (vec![trunk], Vec::new());
    for (part, at) in parts {
        let [part] = stage.spawn([part.spinning()]);
        stage.collider(part).set_rolling_resistance(0.1);
        // Or a limb that hangs free would swing for ever.
        stage.body(part).set_angular_drag(10.0);
        bodies.push(part);
        joints.push(stage.join(trunk, part, stage.limited_hinge(at, [-0.8, 0.8])));
    }
    (bodies, joints)
}

#[test]
fn a_pile_of_figures_holds_together_and_sleeps() {
    each_way(G, |stage| {
        let wall = |x: f32| block([x - 10.0, x + 10.0], [-600.0, 0.0]);
        stage.spawn([floor(), wall(-50.0), wall(220.0)]);
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        for index in 0..20_u8 {
            let (row, column) = (f32::from(index / 4), f32::from(index % 4));
            let (own, hinges) = figure(stage, [52.0 * column + 3.0 * row, -50.0 - 70.0 * row]);
            bodies.extend(own);
            joints.extend(hinges);
        }
        for _ in 0..1_200 {
            stage.step();
            stage.assert_closed(&joints, 0.5);
            if stage.all_sleep(&bodies) {
                return;
            }
        }
        panic!("still awake");
    });
}
