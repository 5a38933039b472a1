//! The part of rule 2 that needs angular momentum.

use super::{Check, Step};
use crate::play::State;
use crate::vector::Vector;

/// Removing an overlap shifts a body with no impulse, which changes its angular momentum a little.
const DRIFT: f64 = 0.01;

/// The bodies' angular momentum about a moving point, and the most that its terms could add up to.
fn about(step: &Step, states: &[State], point: Vector, velocity: Vector) -> (f64, f64) {
    step.present().fold((0.0, 0.0), |(sum, size), body| {
        let (state, mass) = (states[body], step.bodies[body].mass);
        let (arm, momentum) = (state.position - point, (state.velocity - velocity) * mass);
        let own = step.layout.inertia[body] * state.spin;
        (
            sum + arm.cross(momentum) + own,
            size + arm.length() * momentum.length() + own.abs(),
        )
    })
}

/// The most work that a turning item can have done: its spin times the angular impulse that it gave.
pub fn turning_work(step: &Step, turner: State) -> f64 {
    let [before, after] = [step.before, step.after].map(|states| {
        let torque = |body: usize| {
            (states[body].position - turner.position).cross(step.plan.gravity)
                * step.bodies[body].mass
        };
        let (momentum, _) = about(step, states, turner.position, Vector::ZERO);
        (momentum, step.present().map(torque).sum::<f64>())
    });
    // Gravity's torque is known only between its values at the two ends of the step.
    let works = [before.1, after.1]
        .map(|torque| turner.spin * (after.0 - before.0 - torque * step.seconds));
    let work = works[0].max(works[1]);
    work + DRIFT * work.abs()
}

/// About the common centre of mass, which gravity has no torque about. Counts from when the last of
/// the scenery went. An upright body takes any torque, so all must spin.
#[derive(Default)]
pub struct AngularMomentum {
    change: f64,
    scale: f64,
}

impl AngularMomentum {
    pub fn check(&mut self, step: &mut Step) {
        let is_free = step.after[step.bodies.len()..]
            .iter()
            .all(|state| state.is_gone);
        if !is_free || step.bodies.iter().any(|body| body.spin.is_none()) {
            return;
        }
        let mass: f64 = step.present().map(|body| step.bodies[body].mass).sum();
        let [before, after] = [step.before, step.after].map(|states| {
            let (mut center, mut velocity) = (Vector::ZERO, Vector::ZERO);
            for body in step.present() {
                let share = step.bodies[body].mass / mass;
                center += states[body].position * share;
                velocity += states[body].velocity * share;
            }
            about(step, states, center, velocity)
        });
        // Bodies that fall together have next to none, so a rim speed of 1 px/s sets the least scale.
        let least = step
            .present()
            .map(|body| step.bodies[body].mass * step.layout.radius[body]);
        self.scale = self.scale.max(before.1).max(after.1).max(least.sum());
        self.change += after.0 - before.0;
        let share = self.change.abs() / self.scale;
        step.require(Check::AngularMomentum, &[], 100.0 * share, 100.0 * DRIFT);
    }
}
