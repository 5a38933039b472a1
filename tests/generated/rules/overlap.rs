//! Rule 5: how deep anything may be in anything else.

use super::{Check, ROUNDING, STILL_OVERLAP, Step};
use crate::plan::Role;

pub fn check(step: &mut Step, is_at_rest: bool) {
    for pair in &step.layout.pairs {
        let (depth, [first, second]) = (-pair.gap.distance, pair.items);
        if depth <= STILL_OVERLAP {
            continue;
        }
        let most = step.overlaps(&pair.items);
        let (check, limit) = if step.plan.items[second].role == Role::Still {
            (Check::StillOverlap, most.still)
        } else if is_at_rest || step.after[first].is_asleep && step.after[second].is_asleep {
            (Check::RestingOverlap, most.resting)
        } else {
            (Check::MovingOverlap, most.moving)
        };
        // A rounded angle moves the far end of a long shape.
        let length = step.layout.parts[pair.parts[1]].hull.bounds.size().length();
        let rounding = step.rounding(first) + step.rounding(second) + ROUNDING * length;
        step.require(check, &pair.items, depth, limit + rounding);
    }
}
