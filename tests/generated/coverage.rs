//! The generator's own promises: its scenes start fairly, and reach the ends of every range.

use std::collections::HashSet;
use std::mem::discriminant;

use crate::families::{SPINNING, Series, UPRIGHT};
use crate::layout::Layout;
use crate::plan::{Item, Plan};
use crate::play::State;
use crate::vector::Vector;
use crate::{LONG_SCENES, QUICK_SCENES};

#[test]
fn no_body_starts_inside_anything() {
    for (seed, series) in (0..LONG_SCENES).flat_map(|seed| [(seed, &UPRIGHT), (seed, &SPINNING)]) {
        let (plan, seed) = (series.generate(seed), format!("{seed} ({})", series.name));
        assert!(plan.items.is_sorted_by_key(|item| !item.is_body()));
        assert!((2..=2_000).contains(&plan.bodies().len()), "seed {seed}");
        let at_rest = |item: &Item| State {
            velocity: Vector::ZERO,
            spin: 0.0,
            ..State::at_start(item)
        };
        let states: Vec<State> = plan.items.iter().map(at_rest).collect();
        let mut layout = Layout::new(&plan);
        layout.update(&plan, &states, &states);
        for pair in &layout.pairs {
            let (gap, items) = (pair.gap.distance, pair.items);
            assert!(gap > -1e-6, "seed {seed}: {gap} between {items:?}");
        }
    }
}

#[test]
fn even_the_quick_forms_reach_the_ends_of_every_range() {
    assert_reaches_the_ends(&UPRIGHT);
    assert_reaches_the_ends(&SPINNING);
}

#[test]
fn the_quick_form_with_spin_has_every_kind_of_joint_and_of_body() {
    let plans: Vec<Plan> = (0..QUICK_SCENES)
        .map(|seed| SPINNING.generate(seed))
        .collect();
    assert!(plans.iter().all(Plan::has_spin));
    let joints = plans.iter().flat_map(|plan| &plan.joints);
    let kinds: HashSet<_> = joints.map(|joint| discriminant(&joint.kind)).collect();
    assert_eq!(kinds.len(), 6);
    let bodies = plans.iter().flat_map(Plan::bodies);
    let kinds: HashSet<_> = bodies
        .map(|body| (discriminant(&body.form), body.spin.is_some()))
        .collect();
    assert_eq!(kinds.len(), 2 * 6);
}

fn assert_reaches_the_ends(series: &Series) {
    let plans: Vec<Plan> = (0..QUICK_SCENES)
        .map(|seed| series.generate(seed))
        .collect();
    let range = |value: fn(&Plan) -> f64| {
        let values = || plans.iter().map(value);
        [
            values().fold(f64::MAX, f64::min),
            values().fold(0.0, f64::max),
        ]
    };
    let [fewest, most] = range(|plan| plan.bodies().len() as f64);
    assert!(
        fewest == 2.0 && most >= 1_000.0,
        "{fewest} to {most} bodies"
    );
    assert_eq!(range(|plan| plan.rate), [30.0, 240.0]);
    assert_eq!(range(|plan| plan.friction()[1]), [0.0, 1.0]);
    assert_eq!(range(|plan| plan.restitution()[1]), [0.0, 1.0]);
    assert_eq!(
        range(|plan| plan.range(|body| body.mass)[1]),
        [1.0, 1_000.0]
    );
    let [weakest, strongest] = range(|plan| plan.gravity.length());
    assert!(weakest == 0.0 && strongest > 3_000.0);
}
