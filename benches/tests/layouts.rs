//! The measures find what was put there for them to find.

use jostle::{CollisionManager, Shape, Vec2};
use jostle_benches::engines::{Body, Form, Hinge};
use jostle_benches::layout::measure::Measure::*;
use jostle_benches::layout::measure::{Findings, Limit};
use jostle_benches::layout::parts::{bin, usual};
use jostle_benches::layout::{Layout, Mounting, State};
use jostle_benches::overlap::Solids;
use jostle_benches::random::Random;

fn any_body(random: &mut Random) -> (Body, Shape) {
    let radius = random.between(3.0, 8.0);
    let (length, corners) = (4.0 * radius, 3 + random.below(6) as u32);
    let regular = Form::Regular { corners, radius };
    let (form, shape) = match random.below(4) {
        0 => (Form::Circle(radius), Shape::circle(radius)),
        1 => (Form::square(radius), Shape::rect(radius, radius)),
        2 => (
            Form::Capsule { length, radius },
            Shape::capsule(length, 2.0 * radius),
        ),
        _ => (regular, Shape::polygon(regular.core())),
    };
    let body = Body {
        angle: random.between(-3.0, 3.0),
        ..Body::free(form, random.vector(500.0, 600.0))
    };
    (body, shape)
}

#[test]
fn the_deepest_overlap_is_that_of_every_pair_tried() {
    let (mut random, mut overlapping) = (Random(1), 0);
    for _ in 0..2000 {
        let (bodies, shapes): (Vec<_>, Vec<_>) = (0..10).map(|_| any_body(&mut random)).unzip();
        let pairs = (0..bodies.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let overlaps = pairs.filter_map(|(a, b)| {
            CollisionManager::intersect(&shapes[a], bodies[a].pose(), &shapes[b], bodies[b].pose())
        });
        let expected = overlaps.fold(0.0, |deepest, overlap| overlap.depth.max(deepest));
        let found = Solids::new(&[], &bodies).deepest(bodies.iter().map(Body::pose), 0.0);
        assert!((found - expected).abs() < 0.03, "{found} is not {expected}");
        overlapping += usize::from(expected > 1.0);
    }
    assert!(overlapping > 1000);
}

/// Two 10 px boxes stand stacked in a bin. The upper one is at each height and velocity in turn.
fn judge(limit: Limit, path: &[(f32, [f32; 2])]) -> (bool, String) {
    let layout = Layout {
        scenery: bin(-50.0, 50.0, 100.0),
        bodies: [-5.0, -15.0]
            .map(|y| Body::free(Form::square(10.0), [0.0, y]))
            .to_vec(),
        limits: vec![limit],
        ..Layout::default()
    };
    let state = |y: f32, velocity: Vec2| State {
        pose: [0.0, y].into(),
        velocity,
        angular_velocity: 0.0,
    };
    let frame =
        |&(y, velocity): &(f32, [f32; 2])| vec![state(-5.0, Vec2::ZERO), state(y, velocity.into())];
    let findings = Findings::of(&layout, &path.iter().map(frame).collect::<Vec<_>>());
    (findings.check().passed, findings.remark())
}

#[test]
fn each_measure_holds_a_run_to_its_limit() {
    let dip = [
        (-15.0, [100.0, 0.0]),
        (-12.0, [90.0, 0.0]),
        (-14.0, [100.0, 0.0]),
    ];
    let fall = [(-15.0, [0.0; 2]), (10.0, [0.0; 2]), (40.0, [0.0; 2])];
    for (measure, path, value, remark) in [
        (WorstOverlap, dip, 3.0, "worst overlap 3.000 px"),
        (FinalOverlap, dip, 1.0, "final overlap 1.000 px"),
        (WorstSinking, dip, 3.0, "worst sinking 3.000 px"),
        (FinalSinking, dip, 1.0, "final sinking 1.000 px"),
        (MomentumError, dip, 10.0, "momentum off by 10.00%"),
        (Height, dip, 19.0, "19 px high"),
        (FinalSpeed, dip, 120.0, "fastest at the end 120.00 px/s"),
        (Through(-10.0), dip, 1.0, "1 through"),
        (Escaped, fall, 1.0, "1 escaped"),
        (WorstOverlap, fall, 15.0, "worst overlap 15.000 px"),
    ] {
        assert_eq!(
            judge(measure.at_most(value + 0.1), &path),
            (true, remark.to_owned())
        );
        assert!(!judge(measure.at_most(value - 0.1), &path).0, "{remark}");
    }
}

/// What one measure finds after a second, when the bodies have been in these states all along.
fn remark(layout: Layout, states: &[([f32; 2], f32)]) -> String {
    let state = |position: Vec2, angular_velocity| State {
        pose: position.into(),
        velocity: Vec2::ZERO,
        angular_velocity,
    };
    let later = states.iter().map(|&(at, spin)| state(at.into(), spin));
    let mut frames = vec![later.collect(); 61];
    frames[0] = (layout.bodies.iter().map(|body| state(body.position, 0.0))).collect();
    Findings::of(&layout, &frames).remark()
}

#[test]
fn hinges_and_spin_are_measured() {
    let hinge = |first: usize| Hinge {
        bodies: [first, first + 1],
        point: Vec2::new(10.0 * first as f32 + 5.0, 0.0),
        limits: None,
    };
    let apart = [([0.0, 0.0], 0.0), ([12.0, 0.0], 0.0), ([19.0, 0.0], 0.0)];
    let spun = [([0.0, 0.0], 0.0), ([10.0, 0.0], 0.0), ([20.0, 0.0], 14.0)];
    for (measure, states, expected) in [
        (WorstOpening, apart, "joints open 3.000 px"),
        (Stretch, apart, "stretches 5.000 px"),
        (WorstOverlap, apart, "worst overlap 0.000 px"),
        (EnergyGain, apart, "gains 0.000 px of height"),
        (EnergyGain, spun, "gains 0.417 px of height"),
        (FinalSpeed, spun, "fastest at the end 70.00 px/s"),
    ] {
        let layout = Layout {
            setup: usual(),
            bodies: [0.0, 10.0, 20.0]
                .map(|x| Body::free(Form::Circle(5.0), [x, 0.0]))
                .to_vec(),
            hinges: vec![hinge(0), hinge(1)],
            limits: vec![measure.unlimited()],
            ..Layout::default()
        };
        assert_eq!(remark(layout, &states), expected);
    }
}

#[test]
fn a_drum_is_measured_as_it_has_turned() {
    let layout = || Layout {
        scenery: vec![Body::wall([50.0, -50.0], [60.0, 50.0])],
        mounting: Mounting::Drum(std::f32::consts::FRAC_PI_4),
        bodies: vec![Body::free(Form::Circle(5.0), Vec2::ZERO)],
        limits: vec![FinalOverlap.unlimited(), Outside(100.0).unlimited()],
        ..Layout::default()
    };
    let along_diagonal = |reach: f32| [([reach / 2.0_f32.sqrt(); 2], 0.0)];
    let [inside, outside] = [47.0, 64.0].map(|reach| remark(layout(), &along_diagonal(reach)));
    assert_eq!(inside, "final overlap 2.000 px, 0 escaped");
    assert_eq!(outside, "final overlap 1.000 px, 1 escaped");
}

#[test]
fn a_number_that_is_not_finite_fails_any_limit() {
    let path = [(-15.0, [0.0; 2]), (f32::NAN, [0.0; 2]), (-15.0, [0.0; 2])];
    assert!(!judge(FinalSinking.unlimited(), &path).0);
}
