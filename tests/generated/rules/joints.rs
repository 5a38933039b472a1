//! Rule 8: joints hold.

use super::{Check, Step};
use crate::joint::{Joint, Kind};
use crate::layout::Groups;
use crate::plan::Plan;
use crate::play::State;

/// How far a joint may open, in pixels, when all that it is joined to is clear of other things.
const OPENING: f64 = 0.1;

/// The same when any of that may be touching something.
const OPENING_IN_PILE: f64 = 0.5;

/// What a contact has opened must be closed again within this many seconds.
const RECOVERY: f64 = 0.1;

pub struct Joints {
    /// Bodies that are joined to each other.
    linkages: Groups,
    /// By the root of a linkage: when it was last near anything.
    touched_at: Vec<f64>,
}

impl Joints {
    pub fn new(plan: &Plan) -> Self {
        let mut linkages = Groups::default();
        linkages.reset(plan.items.len());
        let is_inner = |joint: &&Joint| joint.items.iter().all(|&item| plan.items[item].is_body());
        (plan.joints.iter().filter(is_inner)).for_each(|joint| linkages.join(joint.items));
        Self {
            linkages,
            touched_at: vec![f64::MIN; plan.items.len()],
        }
    }

    pub fn check(&mut self, step: &mut Step, start: &[State]) {
        if step.plan.joints.is_empty() {
            return;
        }
        for item in step.layout.pairs.iter().flat_map(|pair| pair.items) {
            self.touched_at[self.linkages.root(item)] = step.time();
        }
        for joint in &step.plan.joints {
            let [first, second] = joint.items;
            let since = step.time() - self.touched_at[self.linkages.root(first.min(second))];
            let limit = if since <= RECOVERY {
                OPENING_IN_PILE
            } else {
                OPENING
            };
            let limit = limit + step.rounding(first) + step.rounding(second);
            let [opening, excess] = errors(step, start, joint);
            step.require(Check::Opening, &joint.items, opening, limit);
            step.require(Check::PastLimit, &joint.items, excess, limit);
        }
    }
}

/// How far a joint is open, and how far past its limits. An angle counts as the way that it takes the
/// rim of the smaller item.
fn errors(step: &Step, start: &[State], joint: &Joint) -> [f64; 2] {
    let [then, now] = [start, step.after].map(|states| joint.items.map(|item| states[item]));
    let [first_way, way] = [then, now].map(|ends| {
        let [from, to] = joint.points(ends);
        to - from
    });
    let angle = (now[1].angle - now[0].angle) - (then[1].angle - then[0].angle);
    let radii = joint.items.iter().map(|&item| step.layout.radius[item]);
    let rim = radii
        .filter(|&radius| radius > 0.0)
        .reduce(f64::min)
        .unwrap_or(0.0);
    let axis = joint.axis.turned(now[0].angle);
    let (twist, aside) = (rim * angle.abs(), axis.cross(way).abs());
    let beyond = |value: f64| {
        joint
            .limits
            .map_or(0.0, |[low, high]| (low - value).max(value - high))
    };
    match joint.kind {
        Kind::Hinge => [way.length(), rim * beyond(angle)],
        Kind::Weld => [way.length().max(twist), 0.0],
        Kind::Rod => [(way.length() - first_way.length()).abs(), 0.0],
        Kind::Rope => [way.length() - first_way.length(), 0.0],
        Kind::Slider => [aside.max(twist), beyond(axis.dot(way))],
        Kind::Wheel { .. } => [aside, beyond(axis.dot(way))],
    }
}
