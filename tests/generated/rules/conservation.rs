//! Rule 2: contacts add no energy, and free bodies keep their momentum.

use super::angular::turning_work;
use super::{Check, ROUNDING, SPINNING, Step, UPRIGHT};
use crate::joint::Joint;
use crate::layout::TOUCH;
use crate::plan::{Item, Plan, Role};
use crate::play::State;
use crate::vector::Vector;

/// Rounding adds up over thousands of impacts, but not to this share of the energy or momentum.
const DRIFT: f64 = 1e-3;

pub struct Energy {
    /// The least that the scene has had, with the game's work since then.
    ceiling: f64,
    /// The upper reading as the last step ended.
    last: Option<f64>,
    most_kinetic: f64,
    friction: f64,
    /// A character climbs slopes and steps by its own legs, whose work cannot be read. Nor can that of
    /// turning scenery on an upright body, which takes any torque and shows none.
    has_hidden_work: bool,
    /// What a spring holds cannot be read, so energy that has gone may come back.
    has_springs: bool,
    /// The most that motors can give in a second.
    power: f64,
    /// How closely the height of a body is promised, in pixels.
    slack: f64,
    /// Scratch: the height of the lower one, the lower, the upper, and how far it has sunk.
    supports: Vec<(f64, usize, usize, f64)>,
    sunk: Vec<f64>,
}

#[derive(Default)]
struct Reading {
    lower: f64,
    upper: f64,
    /// How much higher still it may be, beside the work of the scenery.
    doubt: f64,
    kinetic: f64,
    mass: f64,
}

/// A velocity is from up to half a step before its position, as whole steps or substeps of
/// semi-implicit Euler leave it. So the energy is known only between two bounds.
///
/// The scenery's work is read from the same velocities, so a lag that changes looks like an impulse.
/// What is in doubt is then the lag's energy as the scenery sees it.
fn read(step: &Step, states: &[State], friction: f64) -> Reading {
    let (gravity, mut sum) = (step.plan.gravity, Reading::default());
    let lag = gravity * (step.seconds / 2.0);
    let spread = lag.dot(lag) / 2.0;
    for ((body, state), inertia) in step.bodies.iter().zip(states).zip(&step.layout.inertia) {
        if !state.is_gone {
            let turning = inertia / body.mass * state.spin * state.spin;
            let kinetic = (state.velocity.dot(state.velocity) + turning) / 2.0;
            let (energy, shift) = (
                kinetic - gravity.dot(state.position),
                state.velocity.dot(lag),
            );
            let seen = shift - work_by_impulse(step, state.position, friction).dot(lag);
            let most = (shift + spread).max(0.0);
            sum.lower += body.mass * (energy + shift.min(seen).min(0.0));
            sum.upper += body.mass * (energy + most);
            sum.doubt += body.mass * (seen + spread - most).max(0.0);
            sum.kinetic += body.mass * kinetic;
            sum.mass += body.mass;
        }
    }
    sum
}

/// The most work that the scenery does for each unit of impulse that a body gets at a point.
fn work_by_impulse(step: &Step, at: Vector, friction: f64) -> Vector {
    let scenery = &step.plan.items[step.bodies.len()..];
    let Some(pusher) = scenery.iter().position(|item| item.role != Role::Still) else {
        return Vector::ZERO;
    };
    let state = step.before[step.bodies.len() + pusher];
    let velocity = state.velocity + (at - state.position).perp() * state.spin;
    if scenery.iter().all(|item| item.role != Role::Still) {
        return velocity;
    }
    // A wall also pays for the floor's friction, and its own friction can add to the floor's load.
    let for_load = step.plan.gravity.unit() * (-velocity.length() * friction);
    (velocity + for_load) * (1.0 / (1.0 - friction * friction))
}

/// What contacts gave the bodies in the step, all told.
fn contact_impulse(step: &Step) -> Vector {
    let fall = step.plan.gravity * step.seconds;
    step.present().fold(Vector::ZERO, |sum, body| {
        let change = step.after[body].velocity - step.before[body].velocity;
        sum + (change - fall) * step.bodies[body].mass
    })
}

impl Energy {
    pub fn new(plan: &Plan) -> Self {
        let is_turned = |item: &Item| !item.is_body() && item.spin.is_some();
        let has_upright = plan.bodies().iter().any(|body| body.spin.is_none());
        let motors = plan.joints.iter().filter_map(|joint| joint.motor);
        Self {
            ceiling: 0.0,
            last: None,
            most_kinetic: 0.0,
            friction: plan.friction()[1],
            has_hidden_work: plan.items.iter().any(Item::is_character)
                || has_upright && plan.items.iter().any(is_turned),
            has_springs: plan.joints.iter().any(Joint::has_spring),
            power: motors.map(|motor| motor.speed.abs() * motor.most).sum(),
            slack: if plan.has_spin() { SPINNING } else { UPRIGHT }.resting,
            supports: Vec::new(),
            sunk: Vec::new(),
        }
    }

    pub fn check(&mut self, step: &mut Step) {
        if self.has_hidden_work {
            return;
        }
        let [before, after] =
            [step.before, step.after].map(|states| read(step, states, self.friction));
        // What changed between two steps was the game's doing.
        self.ceiling += before.upper - self.last.unwrap_or(0.0) + self.pushers_work(step);
        self.ceiling += self.power * step.seconds;
        self.last = Some(after.upper);
        self.most_kinetic = self.most_kinetic.max(before.kinetic).max(after.kinetic);
        let weight = after.mass * step.plan.gravity.length();
        let allowance = weight * self.slack + DRIFT * self.most_kinetic + 1e-9;
        let gain = (after.lower - self.ceiling) / allowance;
        if gain > 1.0 {
            let gained = |&body: &usize| {
                let (from, to) = (step.before[body], step.after[body]);
                let work = step.plan.gravity.dot(to.position - from.position);
                let squares = to.velocity.dot(to.velocity) - from.velocity.dot(from.velocity);
                let turning =
                    step.layout.inertia[body] * (to.spin * to.spin - from.spin * from.spin);
                step.bodies[body].mass * (squares / 2.0 - work) + turning / 2.0
            };
            let most = step
                .present()
                .max_by(|a, b| gained(a).total_cmp(&gained(b)));
            step.require(Check::Energy, most.as_slice(), gain, 1.0);
        }
        let highest = after.upper + after.doubt;
        if highest < self.ceiling && !self.has_springs {
            self.ceiling = self.ceiling.min(highest + self.sunk_energy(step));
        }
    }

    /// The most work that kinematic bodies can have done: their velocity times their impulse.
    fn pushers_work(&self, step: &Step) -> f64 {
        let scenery = &step.plan.items[step.bodies.len()..];
        let Some(pusher) = scenery.iter().position(|item| item.role != Role::Still) else {
            return 0.0;
        };
        let state = step.before[step.bodies.len() + pusher];
        // What turns is the only scenery, and stays in one place.
        if scenery[pusher].spin.is_some() {
            return turning_work(step, state);
        }
        let work = work_by_impulse(step, state.position, self.friction).dot(contact_impulse(step));
        if scenery.iter().all(|item| item.role != Role::Still) {
            work
        } else {
            work.max(0.0)
        }
    }

    /// What it takes to lift the bodies out of their overlaps, which rule 5 judges and this does not.
    fn sunk_energy(&mut self, step: &Step) -> f64 {
        let up = -step.plan.gravity.unit();
        if up == Vector::ZERO {
            return 0.0;
        }
        self.supports.clear();
        for pair in step
            .layout
            .pairs
            .iter()
            .filter(|pair| pair.gap.distance < TOUCH)
        {
            let (rise, [first, second]) = (pair.gap.normal.dot(up), pair.items);
            let [lower, upper] = if rise > 0.0 {
                pair.items
            } else {
                [second, first]
            };
            if upper < step.bodies.len() && rise.abs() > 0.05 {
                let is_body = lower < step.bodies.len();
                let height = if is_body {
                    step.after[lower].position.dot(up)
                } else {
                    f64::MIN
                };
                let sunk = -pair.gap.distance / rise.abs();
                self.supports.push((height, lower, upper, sunk));
            }
        }
        self.supports.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.sunk.clear();
        self.sunk.resize(step.after.len(), 0.0);
        for &(_, lower, upper, sunk) in &self.supports {
            self.sunk[upper] = self.sunk[upper].max(self.sunk[lower] + sunk);
        }
        let lifts = step.bodies.iter().zip(&self.sunk);
        lifts.map(|(body, sunk)| body.mass * sunk).sum::<f64>() * step.plan.gravity.length()
    }
}

/// Counts from when the last of the scenery went.
#[derive(Default)]
pub struct Momentum {
    change: Vector,
    /// The most that the sizes of the bodies' momenta have added up to.
    scale: f64,
}

impl Momentum {
    pub fn check(&mut self, step: &mut Step) {
        let scenery = &step.after[step.bodies.len()..];
        if !scenery.iter().all(|state| state.is_gone) {
            return;
        }
        let size = |body: usize| {
            let speeds = [step.before, step.after].map(|states| states[body].velocity.length());
            step.bodies[body].mass * speeds[0].max(speeds[1])
        };
        self.scale = self.scale.max(step.present().map(size).sum());
        self.change += contact_impulse(step);
        let share = self.change.length() / self.scale.max(self.change.length()).max(1e-9);
        let limit = DRIFT + ROUNDING * f64::from(step.number);
        step.require(Check::Momentum, &[], 100.0 * share, 100.0 * limit);
    }
}
