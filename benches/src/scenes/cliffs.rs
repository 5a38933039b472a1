//! Scenes in which one step could stall a game, with no peer beside them.
//!
//! The worst step is given in *units*: one step of 3,000 circles that bounce freely, timed in the same
//! run. Beyond its limit it fails the check, unless the scenes are tiny.

use jostle::Vec2;

use super::WARM_UP;
use super::costs::warm_swarm;
use super::everyday::OVERLAP_IN_MOTION;
use super::swarm::Swarm;
use crate::engines::{Body, ENGINES, Engine, Form, Setup};
use crate::layout::measure::Findings;
use crate::layout::measure::Measure::*;
use crate::layout::parts::{Rows, ball, bin, usual};
use crate::layout::{Layout, Rock, picture};
use crate::race::{Laps, Options, median};
use crate::random::Random;
use crate::report::{Report, count, time};

const UNIT_CIRCLES: usize = 3000;

/// The side of their room, in pixels. They seldom meet in it.
const UNIT_ROOM: f32 = 4000.0;

/// In units, unless a scene says otherwise.
const WORST_STEP: f64 = 200.0;

/// Boxes are spawned in solid tiles, from which the nearest way out is up.
pub fn buried(options: &Options) -> Vec<Layout> {
    const SPACING: f32 = 16.0;
    let full = [
        (1, 450.0, 16.0),
        (1, 450.0, 8.0),
        (1, 450.0, 4.0),
        (100, 200.0, 16.0),
    ];
    let tiny = [(1, 100.0, 4.0), (10, 50.0, 16.0)];
    let layout = |&(size, depth, tile): &(usize, f32, f32)| {
        let mut random = Random(options.seed);
        let width = 1024.0 + SPACING * size as f32;
        let body = |number| {
            let x = 520.0 + SPACING * number as f32 + random.between(0.0, 1.0);
            Body::free(Form::square(12.0), [x, depth])
        };
        Layout {
            title: format!("buried, {size} at {depth} px, tiles of {tile}"),
            setup: usual(),
            rock: Some(Rock {
                tile,
                size: Vec2::new(width, 1024.0),
            }),
            bodies: (0..size).map(body).collect(),
            steps: 120,
            limits: vec![FinalOverlap.at_most(OVERLAP_IN_MOTION)],
            max_step_cost: Some(WORST_STEP),
            ..Layout::default()
        }
    };
    options.pick(&full[..], &tiny).iter().map(layout).collect()
}

/// Solid circles are spawned on one point, and must part. Nothing in it is random.
pub fn sparks(options: &Options) -> Vec<Layout> {
    let (full, tiny) = ([(300, WORST_STEP), (900, 600.0)], [(40, WORST_STEP)]);
    let layout = |&(size, cost): &(usize, f64)| Layout {
        title: format!("sparks, {size}"),
        setup: usual(),
        bodies: vec![Body::free(Form::Circle(3.0), Vec2::ZERO); size],
        steps: 120,
        limits: vec![FinalOverlap.at_most(OVERLAP_IN_MOTION)],
        max_step_cost: Some(cost),
        ..Layout::default()
    };
    options.pick(&full[..], &tiny).iter().map(layout).collect()
}

/// Smooth balls that keep 90% of their speed in a bounce fall into a bin too high to leave.
pub fn pit(options: &Options) -> Vec<Layout> {
    let (sizes, columns): (&[usize], _) = options.pick((&[2000, 4000][..], 60), (&[150], 12));
    let rows = Rows {
        columns,
        pitch: 13.0,
        corner: [10.0, -10.0],
    };
    let layout = |&size: &usize| Layout {
        title: format!("pit, {}", count(size)),
        setup: Setup {
            friction: 0.0,
            restitution: 0.9,
            ..usual()
        },
        scenery: bin(0.0, 20.0 + rows.pitch * columns as f32, 10_000.0),
        bodies: rows.fill(size, &mut Random(options.seed), ball),
        steps: 240,
        limits: vec![WorstOverlap.unlimited(), Escaped.at_most(0.0)],
        max_step_cost: Some(WORST_STEP),
        ..Layout::default()
    };
    sizes.iter().map(layout).collect()
}

/// In seconds. The median keeps a pause of the machine from easing the limits.
fn unit(seed: u64) -> f64 {
    let mut engine = warm_swarm(&Swarm::in_room(UNIT_CIRCLES, UNIT_ROOM, seed), WARM_UP);
    let mut laps = Laps::default();
    (0..300).for_each(|_| laps.time_on_cpu(|| engine.step()));
    median(laps.0)
}

pub(super) fn run(layouts: &[Layout], options: &Options, report: &mut Report) {
    let jostle = ENGINES[0];
    for layout in layouts {
        eprintln!("running {}", layout.title);
        // Each round takes the same steps, so the least of a step's times is the truest.
        let mut times = vec![f64::INFINITY; layout.steps];
        let (mut unit_time, mut findings) = (f64::INFINITY, Vec::new());
        for round in 0..options.rounds {
            unit_time = unit_time.min(unit(options.seed));
            let (laps, frames) = layout.play(jostle.make);
            for (least, lap) in times.iter_mut().zip(laps.0) {
                *least = least.min(lap);
            }
            findings.push(Findings::of(layout, &frames));
            if round == 0 {
                report.errors.extend(picture::save(
                    layout,
                    jostle.name,
                    &frames,
                    &options.pictures,
                ));
            }
        }

        let (step, worst) =
            ((1..).zip(times).max_by(|a, b| a.1.total_cmp(&b.1))).expect("it has a step");
        let cost = worst / unit_time;
        let mut check = Findings::check_all(&findings);
        if let Some(limit) = layout.max_step_cost
            && cost > limit
            && !options.tiny
        {
            check.passed = false;
            check.finding = format!("over {limit} units; {}", check.finding);
        }
        let value = format!(
            "{} in step {step}, {cost:.0} units of {}",
            time(worst),
            time(unit_time)
        );
        report.add_figure(format!("the worst step of {}", layout.title), value, check);
    }
}
