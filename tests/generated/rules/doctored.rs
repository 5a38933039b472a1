//! Each check passes a true trace, and fails the same trace with one thing wrong.

use super::{Check, Judge};
use crate::plan::{Form, Item, Mirror, Plan, Role, Slide};
use crate::play::State;
use crate::vector::{Vector, xy};

pub const GRAVITY: f64 = 980.0;

pub fn ball(x: f64, y: f64) -> Item {
    Item::new(Form::Circle(8.0), Role::Dynamic, xy(x, y))
}

pub fn moving(item: Item, x: f64, y: f64) -> Item {
    let velocity = xy(x, y);
    Item { velocity, ..item }
}

pub fn floor() -> Item {
    Item::block([-5_000.0, 5_000.0], [0.0, 20.0])
}

pub fn plan<const N: usize>(gravity: f64, items: [Item; N]) -> Plan {
    Plan {
        items: items.into(),
        gravity: xy(0.0, gravity),
        rate: 60.0,
        seconds: 3.0,
        ..Plan::default()
    }
}

/// What fails when everything keeps its velocity and spin, but for what `edit` does to it at each time.
pub fn failures(plan: &Plan, edit: impl Fn(f64, &mut [State])) -> Vec<Check> {
    let mut before: Vec<State> = plan.items.iter().map(State::at_start).collect();
    let mut judge = Judge::new(plan, &before);
    while !judge.is_done() {
        let time = f64::from(judge.steps + 1) / plan.rate;
        let coast = |item: &Item| State {
            position: item.position + item.velocity * time,
            angle: item.angle + State::at_start(item).spin * time,
            ..State::at_start(item)
        };
        let mut after: Vec<State> = plan.items.iter().map(coast).collect();
        edit(time, &mut after);
        judge.check(&before, &after);
        before = after;
    }
    judge.findings.into_keys().collect()
}

pub fn accelerate(state: &mut State, rate: Vector, time: f64) {
    state.velocity += rate * time;
    state.position += rate * (time * time / 2.0);
}

/// Changes a body's velocity at the end of the first second.
pub fn kick(state: &mut State, change: Vector, time: f64) {
    if time >= 1.0 {
        state.velocity += change;
        state.position += change * (time - 1.0);
    }
}

#[test]
fn a_slide_with_a_twentieth_more_or_less_friction_fails() {
    let (pull, grip) = (500.0, 300.0);
    let mut plan = plan(GRAVITY, [ball(0.0, -8.0), floor()]);
    plan.gravity.x = pull;
    plan.known.slide = Some(Slide {
        bodies: vec![0],
        downhill: xy(1.0, 0.0),
        speed: 0.0,
        pull,
        grip,
    });
    let with_friction = |share: f64| {
        failures(&plan, |time, states| {
            accelerate(&mut states[0], xy(pull - share * grip, 0.0), time);
        })
    };
    assert_eq!(with_friction(1.0), []);
    assert_eq!(with_friction(1.05), [Check::Friction]);
    assert_eq!(with_friction(0.95), [Check::Friction]);
}

#[test]
fn a_bounce_that_is_faster_than_the_approach_fails() {
    let plan = plan(0.0, [moving(ball(0.0, -108.0), 0.0, 100.0), floor()]);
    let with_bounce = |speed: f64| {
        failures(&plan, |time, states| {
            kick(&mut states[0], xy(0.0, -100.0 - speed), time)
        })
    };
    assert_eq!(with_bounce(100.0), []);
    assert_eq!(with_bounce(101.0), [Check::Energy]);
}

#[test]
fn a_body_that_rises_from_rest_fails() {
    let wall = Item::block([8.0, 20.0], [-100.0, 0.0]);
    let plan = plan(GRAVITY, [ball(0.0, -8.0), floor(), wall]);
    assert_eq!(failures(&plan, |_, _| {}), []);
    let rises = failures(&plan, |time, states| states[0].position.y -= time);
    assert_eq!(rises, [Check::Energy]);
}

#[test]
fn a_pusher_may_give_a_ball_twice_its_own_speed_and_no_more() {
    let pusher = Item {
        role: Role::Kinematic { frequency: 0.0 },
        ..moving(ball(-116.0, 0.0), 100.0, 0.0)
    };
    let plan = plan(0.0, [ball(0.0, 0.0), pusher]);
    let with_speed = |speed: f64| {
        failures(&plan, |time, states| {
            kick(&mut states[0], xy(speed, 0.0), time)
        })
    };
    assert_eq!(with_speed(200.0), []);
    assert_eq!(with_speed(202.0), [Check::Energy]);
}

#[test]
fn a_velocity_that_begins_to_lag_is_no_work_of_moving_scenery() {
    let lift = Item {
        role: Role::Kinematic { frequency: 0.0 },
        ..moving(ball(-500.0, 0.0), 0.0, 300.0)
    };
    let plan = plan(980.0, [moving(ball(0.0, 0.0), 0.0, -980.0), lift]);
    let gains_with_kick = |speed: f64| {
        let failures = failures(&plan, |time, states| {
            accelerate(&mut states[0], plan.gravity, time);
            kick(&mut states[0], xy(speed, 0.0), time);
            if time >= 1.0 {
                states[0].velocity += plan.gravity * (-0.5 / plan.rate);
            }
        });
        failures.contains(&Check::Energy)
    };
    assert!(!gains_with_kick(0.0));
    assert!(gains_with_kick(50.0));
}

#[test]
fn a_lag_that_ends_does_not_hide_the_work_of_a_rough_plough() {
    let rough = |item: Item| Item {
        friction: Some(0.9),
        ..item
    };
    let plough = Item {
        role: Role::Kinematic { frequency: 0.0 },
        ..moving(ball(-500.0, -900.0), 600.0, 0.0)
    };
    let body = moving(ball(0.0, -9_000.0), 570.0, -1_200.0);
    let plan = plan(GRAVITY, [body, plough, floor()].map(rough));
    let lag = plan.gravity * (-0.5 / plan.rate);
    // The plough's friction is at its limit, so all its work is known.
    let gains_with_spare = |spare: f64| {
        let failures = failures(&plan, |time, states| {
            accelerate(&mut states[0], plan.gravity, time);
            kick(&mut states[0], xy(30.0, 27.0 + spare), time);
            if time < 1.0 {
                states[0].velocity += lag;
            }
        });
        failures.contains(&Check::Energy)
    };
    assert!(!gains_with_spare(0.0));
    assert!(gains_with_spare(700.0));
}

#[test]
fn an_impact_that_loses_momentum_fails() {
    let plan = plan(0.0, [moving(ball(-116.0, 0.0), 100.0, 0.0), ball(0.0, 0.0)]);
    let sticking_at = |speed: f64| {
        failures(&plan, |time, states| {
            kick(&mut states[0], xy(speed - 100.0, 0.0), time);
            kick(&mut states[1], xy(speed, 0.0), time);
        })
    };
    assert_eq!(sticking_at(50.0), []);
    assert_eq!(sticking_at(49.5), [Check::Momentum]);
}

#[test]
fn a_jump_with_no_speed_fails() {
    let plan = plan(GRAVITY, [ball(0.0, -8.0), floor()]);
    let jumps =
        |time, states: &mut [State]| states[0].position.x = if time > 1.0 { 3.0 } else { 0.0 };
    assert_eq!(failures(&plan, jumps), [Check::Jump]);
}

#[test]
fn a_speed_that_moves_nothing_fails() {
    let plan = plan(GRAVITY, [moving(ball(0.0, -8.0), 5.0, 0.0), floor()]);
    assert_eq!(failures(&plan, |_, _| {}), []);
    let stays = failures(&plan, |_, states| states[0].position.x = 0.0);
    assert_eq!(stays, [Check::PhantomSpeed]);
}

#[test]
fn a_drifting_body_that_is_struck_just_as_a_step_ends_passes() {
    let balls = [
        moving(ball(-615.9, 0.0), 600.0, 0.0),
        moving(ball(0.0, 0.0), 0.1, 0.0),
    ];
    let exchange = failures(&plan(0.0, balls), |time, states| {
        kick(&mut states[0], xy(-599.9, 0.0), time);
        kick(&mut states[1], xy(599.9, 0.0), time);
    });
    assert_eq!(exchange, []);
}

#[test]
fn a_shot_through_a_body_between_two_steps_fails() {
    let shot_at = |y: f64| {
        let shot = moving(ball(-150.0, y), 6_000.0, 0.0);
        failures(&plan(0.0, [shot, ball(0.0, 0.0)]), |_, _| {})
    };
    assert_eq!(shot_at(16.1), []);
    assert_eq!(shot_at(12.0), [Check::PassThrough]);
}

#[test]
fn bodies_in_single_file_that_swap_fail() {
    let mut plan = plan(GRAVITY, [ball(0.0, -8.0), ball(0.0, -24.0), floor()]);
    plan.known.file = Some(xy(0.0, -1.0));
    assert_eq!(failures(&plan, |_, _| {}), []);
    assert!(failures(&plan, |_, states| states.swap(0, 1)).contains(&Check::PassThrough));
}

#[test]
fn free_fall_passes_in_whole_steps_or_exactly_and_hanging_fails() {
    let plan = plan(GRAVITY, [ball(0.0, -9_000.0), floor()]);
    for lead in [0.0, 0.5 / plan.rate] {
        let falls = failures(&plan, |time, states| {
            accelerate(&mut states[0], plan.gravity, time);
            states[0].position += plan.gravity * (time * lead);
        });
        assert_eq!(falls, []);
    }
    assert_eq!(failures(&plan, |_, _| {}), [Check::FreeFlight]);
}

#[test]
fn bodies_that_sleep_on_nothing_but_each_other_fail() {
    let asleep_at = |y: f64| {
        let plan = plan(GRAVITY, [ball(0.0, y), ball(0.0, y - 16.0), floor()]);
        failures(&plan, |_, states| {
            states.iter_mut().for_each(|state| state.is_asleep = true)
        })
    };
    assert_eq!(asleep_at(-8.0), []);
    assert_eq!(asleep_at(-9.0), [Check::MidAir]);
}

#[test]
fn a_rough_body_that_lies_awake_or_shivers_for_ever_fails() {
    let mut plan = plan(GRAVITY, [ball(0.0, -8.0), floor()]);
    plan.items[0].friction = Some(0.5);
    assert_eq!(
        failures(&plan, |time, states| states[0].is_asleep = time > 1.0),
        []
    );
    assert_eq!(failures(&plan, |_, _| {}), [Check::Restless]);
    plan.known.asleep_by = Some(2.5);
    let shivers = failures(&plan, |time, states| {
        states[0].position.x = 0.2 * (40.0 * time).sin()
    });
    assert_eq!(shivers, [Check::Restless]);
}

#[test]
fn each_overlap_fails_just_beyond_its_limit() {
    let still = Item {
        role: Role::Still,
        ..ball(0.0, 0.0)
    };
    for (other, speed, limit, check) in [
        (ball(0.0, 0.0), 50.0, 2.0, Check::MovingOverlap),
        (ball(0.0, 0.0), 0.0, 0.25, Check::RestingOverlap),
        (still, 0.0, 0.05, Check::StillOverlap),
    ] {
        let with_depth = |depth: f64| {
            let items = [ball(16.0 - depth, 0.0), other.clone()];
            failures(
                &plan(0.0, items.map(|item| moving(item, speed, 0.0))),
                |_, _| {},
            )
        };
        assert_eq!(with_depth(limit - 0.002), []);
        assert_eq!(with_depth(limit + 0.002), [check]);
    }
}

#[test]
fn twins_that_drift_out_of_step_fail() {
    let with_speed = |speed: f64| {
        let twins = [
            moving(ball(-9.0, 0.0), -50.0, 0.0),
            moving(ball(9.0, 0.0), speed, 0.0),
        ];
        let (mut plan, normal, twins) = (plan(0.0, twins), xy(1.0, 0.0), vec![[0, 1]]);
        plan.known.mirror = Some(Mirror { normal, twins });
        failures(&plan, |_, _| {})
    };
    assert_eq!(with_speed(50.0), []);
    assert_eq!(with_speed(50.1), [Check::Symmetry]);
}

#[test]
fn leaving_the_room_fails() {
    let with_speed = |speed: f64| {
        let mut plan = plan(0.0, [moving(ball(0.0, -50.0), speed, 0.0), floor()]);
        let corners = [
            xy(-99.0, 0.0),
            xy(-99.0, -99.0),
            xy(99.0, -99.0),
            xy(99.0, 0.0),
        ];
        plan.known.room = Some((1, corners.into()));
        failures(&plan, |_, _| {})
    };
    assert_eq!(with_speed(30.0), []);
    assert_eq!(with_speed(40.0), [Check::Escape]);
}

#[test]
fn a_value_that_is_not_finite_fails() {
    let plan = plan(0.0, [ball(0.0, 0.0)]);
    let breaks = failures(&plan, |_, states| states[0].velocity.x = f64::NAN);
    assert_eq!(breaks, [Check::Breakdown]);
}
