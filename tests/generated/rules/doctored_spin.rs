//! True and doctored traces of bodies that spin, and of joints.

use super::Check;
use super::doctored::{GRAVITY, ball, failures, floor, kick, moving, plan};
use crate::joint::{Joint, Kind};
use crate::plan::{Form, Item, Role, Spin};
use crate::play::State;
use crate::vector::{Vector, xy};

fn spinning(item: Item, speed: f64) -> Item {
    let spin = Some(Spin {
        speed,
        ..Spin::default()
    });
    Item { spin, ..item }
}

/// Changes a body's spin at the end of the first second.
fn twist(state: &mut State, change: f64, time: f64) {
    if time >= 1.0 {
        state.spin += change;
        state.angle += change * (time - 1.0);
    }
}

#[test]
fn a_disc_that_begins_to_roll_with_more_than_its_energy_fails() {
    let plan = plan(
        0.0,
        [spinning(moving(ball(0.0, -8.0), 300.0, 0.0), 0.0), floor()],
    );
    let with_spin = |spin: f64| {
        failures(&plan, |time, states| {
            kick(&mut states[0], xy(-100.0, 0.0), time);
            twist(&mut states[0], spin, time);
        })
    };
    assert_eq!(with_spin(39.0), []);
    assert_eq!(with_spin(40.0), [Check::Energy]);
}

#[test]
fn discs_that_rub_and_lose_angular_momentum_fail() {
    let discs = [
        spinning(ball(-8.0, 0.0), 10.0),
        spinning(ball(8.0, 0.0), 0.0),
    ];
    let plan = plan(0.0, discs);
    // An impulse of 4 along the surfaces takes 1 rad/s from each.
    let losing = |spin: f64| {
        failures(&plan, |time, states| {
            for (state, side) in states.iter_mut().zip([-4.0, 4.0]) {
                kick(state, xy(0.0, side), time);
                twist(state, -spin, time);
            }
        })
    };
    assert_eq!(losing(1.0), []);
    assert_eq!(losing(1.2), [Check::AngularMomentum]);
}

#[test]
fn a_free_body_that_slows_or_does_not_turn_as_it_reads_fails() {
    let plan = plan(0.0, [spinning(ball(0.0, -100.0), 3.0), floor()]);
    assert_eq!(failures(&plan, |_, _| {}), []);
    let slows = failures(&plan, |time, states| twist(&mut states[0], -0.01, time));
    assert_eq!(slows, [Check::FreeFlight]);
    let stays = failures(&plan, |_, states| states[0].angle = 0.0);
    assert_eq!(stays, [Check::PhantomSpeed, Check::FreeFlight]);
}

fn paddle(speed: f64) -> Item {
    let role = Role::Kinematic { frequency: 0.0 };
    spinning(
        Item::new(Form::Rect(xy(200.0, 4.0)), role, Vector::ZERO),
        speed,
    )
}

#[test]
fn a_paddle_that_turns_through_a_body_between_two_steps_fails() {
    // At a quarter turn a step, it is never seen near the diagonal.
    let with_ball_at = |x: f64| {
        let items = [ball(x, x), paddle(30.0 * std::f64::consts::PI)];
        failures(&plan(0.0, items), |_, _| {})
    };
    assert_eq!(with_ball_at(77.0), []);
    assert_eq!(with_ball_at(50.0), [Check::PassThrough]);
}

#[test]
fn a_paddle_may_give_a_ball_twice_its_speed_there_and_no_more() {
    let paddle = Item {
        angle: -1.0,
        ..paddle(1.0)
    };
    let mut plan = plan(0.0, [spinning(ball(80.0, 10.0), 0.0), paddle]);
    plan.seconds = 1.2;
    let with_speed = |speed: f64| {
        failures(&plan, |time, states| {
            kick(&mut states[0], xy(0.0, speed), time)
        })
    };
    assert_eq!(with_speed(160.0), []);
    assert_eq!(with_speed(164.0), [Check::Energy]);
}

#[test]
fn a_spinning_body_has_its_own_overlap_limits() {
    let with_depth = |depth: f64| {
        let items = [spinning(ball(0.0, depth - 8.0), 0.0), floor()];
        failures(&plan(GRAVITY, items), |_, _| {})
    };
    assert_eq!(with_depth(0.248), []);
    assert_eq!(with_depth(0.255), [Check::StillOverlap]);
}

#[test]
fn a_stack_that_should_stand_and_creeps_away_fails() {
    let mut plan = plan(GRAVITY, [spinning(ball(0.0, -8.0), 0.0), floor()]);
    plan.known.stands_within = Some(1.0);
    let at_speed = |speed: f64| failures(&plan, |time, states| states[0].position.x = speed * time);
    assert_eq!(at_speed(0.3), []);
    assert_eq!(at_speed(0.4), [Check::Collapse]);
}

#[test]
fn each_joint_fails_just_beyond_what_it_allows() {
    let (along, across, round) = (xy(0.0, 1.0), xy(1.0, 0.0), Vector::ZERO);
    let wheel = Kind::Wheel {
        hertz: 4.0,
        damping: 1.0,
    };
    // A joint, a way to move its body or else to turn it, how far that is free, and what then fails.
    for (kind, way, free, check) in [
        (Kind::Hinge, along, 0.0, Check::Opening),
        (Kind::Hinge, round, 4.0, Check::PastLimit),
        (Kind::Weld, round, 0.0, Check::Opening),
        (Kind::Rod, -along, 0.0, Check::Opening),
        (Kind::Rope, along, 0.0, Check::Opening),
        (Kind::Slider, across, 0.0, Check::Opening),
        (Kind::Slider, along, 0.5, Check::PastLimit),
        (wheel, across, 0.0, Check::Opening),
        (wheel, -along, 0.5, Check::PastLimit),
    ] {
        let post = Item::block([-1.0, 1.0], [-51.0, -49.0]);
        let mut plan = plan(0.0, [spinning(ball(0.0, 0.0), 0.0), post]);
        let length = if matches!(kind, Kind::Rod | Kind::Rope) {
            50.0
        } else {
            0.0
        };
        let joint = Joint::new(kind, &plan.items, [1, 0], [along * -length, Vector::ZERO]);
        plan.joints.push(Joint {
            limits: Some([-0.5, 0.5]),
            ..joint
        });
        let by = |distance: f64| {
            failures(&plan, |time, states| {
                let distance = distance * time.min(1.0);
                states[0].position = way * distance;
                states[0].angle = if way == round { distance / 8.0 } else { 0.0 };
            })
        };
        assert_eq!(by(free + 0.098), [], "{kind:?}");
        assert_eq!(by(free + 0.102), [check], "{kind:?}");
    }
}
