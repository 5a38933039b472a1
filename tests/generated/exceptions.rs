//! Where the solver is known to miss a rule. docs/contacts.md gives what was measured there.

use crate::plan::Plan;
use crate::rules::Check;

/// The largest share of a run's scenes that may need an exception.
pub const MOST_EXCUSED: f64 = 0.015;

/// More touching bodies than this are solved in substeps, and not exactly.
const FEW: usize = 12;

/// Whether a scene may miss a check by this much.
pub fn is_excused(plan: &Plan, check: Check, figure: f64) -> bool {
    let [lightest, heaviest] = plan.range(|body| body.mass);
    let is_uneven = heaviest >= 100.0 * lightest;
    let (is_many, bounce) = (plan.bodies().len() > FEW, plan.restitution()[1]);
    match check {
        // A box that slips may fall off its stack, and then there is no bound to where it goes.
        Check::Friction => is_many || is_uneven,
        Check::Restless => is_many,
        Check::Energy => is_many && figure <= 100.0,
        Check::Jump => is_many && is_uneven && figure <= 300.0,
        Check::PhantomSpeed => figure <= if plan.is_driven() { 200.0 } else { 60.0 },
        Check::MovingOverlap => is_many && (is_uneven || bounce >= 0.7) && figure <= 120.0,
        // A tie between two impacts is broken by rounding, and each bounce widens the difference.
        Check::Symmetry => bounce > 0.0,
        _ => false,
    }
}
