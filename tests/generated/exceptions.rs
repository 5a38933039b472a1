//! Where scenes are known to miss a rule. docs/contacts.md gives what was measured there.

use crate::plan::Plan;
use crate::rules::Check;

/// The largest share of a run's scenes that may need an exception.
pub const MOST_EXCUSED_UPRIGHT: f64 = 0.015;
pub const MOST_EXCUSED_SPINNING: f64 = 0.06;

/// More touching bodies than this are solved in substeps, and not exactly.
const FEW: usize = 12;

/// Whether a scene may miss a check by this much.
pub fn is_excused(plan: &Plan, check: Check, figure: f64) -> bool {
    let [lightest, heaviest] = plan.range(|body| body.mass);
    let (is_uneven, is_many) = (heaviest >= 100.0 * lightest, plan.bodies().len() > FEW);
    let most = if plan.has_spin() {
        most_with_spin
    } else {
        most_upright
    };
    figure <= most(plan, check, is_many, is_uneven)
}

fn most_with_spin(plan: &Plan, check: Check, is_many: bool, is_uneven: bool) -> f64 {
    match check {
        Check::Friction if is_many || is_uneven => f64::INFINITY,
        Check::Restless if is_many => f64::INFINITY,
        Check::Energy if is_many => 2.0,
        // At 4,000 px/s an `f32` velocity goes in steps of 0.0005 px/s, and loses any gentler push.
        Check::AngularMomentum if is_many => 2.0,
        Check::PhantomSpeed if is_uneven || plan.is_driven() => 150.0,
        Check::MovingOverlap if is_uneven || plan.is_driven() => 12.0,
        Check::StillOverlap if is_many => 0.5,
        // A body that is balanced on two others rolls off to the side that rounding favours.
        Check::Symmetry => f64::INFINITY,
        _ => 0.0,
    }
}

fn most_upright(plan: &Plan, check: Check, is_many: bool, is_uneven: bool) -> f64 {
    let bounce = plan.restitution()[1];
    match check {
        // A box that slips may fall off its stack, and then there is no bound to where it goes.
        Check::Friction if is_many || is_uneven => f64::INFINITY,
        Check::Restless if is_many => f64::INFINITY,
        Check::Energy if is_many => 5.0,
        Check::Jump if is_many && is_uneven => 50.0,
        Check::Jump if is_many => 4.0,
        Check::PhantomSpeed if is_uneven || plan.is_driven() => 150.0,
        Check::PhantomSpeed => 20.0,
        Check::MovingOverlap if is_many && bounce >= 0.7 => 150.0,
        Check::MovingOverlap if is_many => 5.0,
        // Once two impacts that should tie do not, each bounce widens the difference.
        Check::Symmetry if bounce > 0.0 => f64::INFINITY,
        _ => 0.0,
    }
}
