//! Scenes of the kinds that games build, against the peers at their defaults.
//!
//! A tiny one is the same scene with fewer bodies, held as strictly.

use std::collections::HashSet;
use std::f32::consts::TAU;

use jostle::Vec2;

use crate::engines::{Body, Form, MakeEngine, Setup};
use crate::layout::measure::Measure::*;
use crate::layout::measure::{Findings, Limit};
use crate::layout::parts::{BRICK, Rows, WALL, ball, bin, grain, pyramid, usual};
use crate::layout::{Layout, Lure, picture};
use crate::race::{Entrant, Field, Options, Race};
use crate::random::Random;
use crate::report::{Report, count};

/// In pixels, while bodies are thrown about.
pub(super) const OVERLAP_IN_MOTION: f32 = 2.0;

/// In pixels, once they have settled.
const OVERLAP_AT_REST: f32 = 0.25;

/// In px/s. Below it, a body is at rest.
pub(super) const CREEP: f32 = 1.0;

/// Of bodies that fall into a bin and settle.
fn settling() -> Vec<Limit> {
    vec![
        WorstOverlap.at_most(OVERLAP_IN_MOTION),
        FinalOverlap.at_most(OVERLAP_AT_REST),
        Escaped.at_most(0.0),
    ]
}

/// Grains pour between two ramps, and past three pegs.
pub fn hopper(options: &Options) -> Layout {
    let size = options.pick(4000, 640);
    let neck = -550.0;
    let ramps = [
        [(-600.0, -900.0), (-200.0, neck), (-600.0, neck)],
        [(600.0, -900.0), (600.0, neck), (200.0, neck)],
    ];
    let peg = |x| Body::fixed(Form::Circle(20.0), [x, -300.0]);
    let mut scenery = bin(-600.0, 600.0, 1800.0);
    scenery.extend(
        ramps.map(|corners| Body::fixed(Form::Triangle(corners.map(Vec2::from)), Vec2::ZERO)),
    );
    scenery.extend([-200.0, 0.0, 200.0].map(peg));

    let rows = Rows {
        columns: 80,
        pitch: 14.0,
        corner: [-555.0, -920.0],
    };
    let mut limits = settling();
    limits.push(Through(neck).within((size - size / 40) as f32..=size as f32));
    Layout {
        title: format!("hopper, {}", count(size)),
        setup: Setup {
            friction: 0.2,
            ..usual()
        },
        scenery,
        bodies: rows.fill(size, &mut Random(options.seed), grain),
        steps: 600,
        limits,
        ..Layout::default()
    }
}

/// Polygons and capsules, each turned at random, fall into a bin.
pub fn gravel(options: &Options) -> Layout {
    let (size, columns, width) = options.pick((3000, 70, 1200.0), (200, 16, 300.0));
    let stone = |random: &mut Random| {
        let radius = random.between(5.0, 7.5);
        match random.below(7) as u32 {
            0 => Form::Capsule {
                length: 2.0 * radius,
                radius: radius / 2.0,
            },
            kind => Form::Regular {
                corners: 2 + kind,
                radius,
            },
        }
    };
    let mut random = Random(options.seed);
    let rows = Rows {
        columns,
        pitch: 16.5,
        corner: [20.0, -20.0],
    };
    let mut bodies = rows.fill(size, &mut random, stone);
    for body in &mut bodies {
        body.angle = random.between(0.0, TAU);
    }
    Layout {
        title: format!("gravel, {}", count(size)),
        setup: usual(),
        scenery: bin(0.0, width, 900.0),
        bodies,
        steps: 400,
        limits: settling(),
        ..Layout::default()
    }
}

/// Circles of up to 25 times each other's mass drop from high up, one by one.
pub fn jar(options: &Options) -> Layout {
    const INTERVAL: usize = 6;
    let size = options.pick(300, 60);
    let mut random = Random(options.seed);
    let circle = |number: usize| {
        let radius = 8.0 * 5.0_f32.powf(random.between(0.0, 1.0));
        let x = 60.0 + 120.0 * (number % 5) as f32 + random.between(-15.0, 15.0);
        Body::free(Form::Circle(radius), [x, -1200.0])
    };
    Layout {
        title: format!("jar, {size}"),
        setup: usual(),
        scenery: bin(0.0, 600.0, 1500.0),
        bodies: (0..size).map(circle).collect(),
        spawn_interval: INTERVAL,
        steps: size * INTERVAL,
        limits: vec![
            WorstOverlap.at_most(OVERLAP_IN_MOTION),
            FinalOverlap.unlimited(),
            Escaped.at_most(0.0),
        ],
        ..Layout::default()
    }
}

/// Small bins stand side by side, each with a pile of its own.
pub fn bins(options: &Options) -> Layout {
    const WIDTH: f32 = 120.0;
    let size = options.pick(60, 4);
    let mut random = Random(options.seed);
    let (mut scenery, mut bodies) = (Vec::new(), Vec::new());
    for left in (0..size).map(|place| place as f32 * (WIDTH + 4.0 * WALL)) {
        scenery.extend(bin(left, left + WIDTH, 200.0));
        let rows = Rows {
            columns: 8,
            pitch: 14.0,
            corner: [left + 10.0, -10.0],
        };
        bodies.extend(rows.fill(64, &mut random, grain));
    }
    Layout {
        title: format!("bins, {size}"),
        setup: usual(),
        scenery,
        bodies,
        steps: 300,
        limits: settling(),
        ..Layout::default()
    }
}

/// A square of circles chases one point.
pub fn crowd(options: &Options) -> Layout {
    let (size, columns) = options.pick((2000, 45), (200, 15));
    let pitch = 20.0;
    let half = pitch * (columns - 1) as f32 / 2.0;
    let rows = Rows {
        columns,
        pitch,
        corner: [-half, half],
    };
    Layout {
        title: format!("crowd, {}", count(size)),
        bodies: rows.fill(size, &mut Random(options.seed), |_| Form::Circle(6.0)),
        lure: Some(Lure {
            radius: 200.0,
            angular_speed: 0.5,
            chase_speed: 80.0,
        }),
        steps: 600,
        limits: vec![WorstOverlap.at_most(1.0)],
        ..Layout::default()
    }
}

/// A heavy box hits the middle of a block of light ones. The seed sets only its run-up.
pub fn smash(options: &Options) -> Layout {
    const SIDE: f32 = 10.0;
    let (columns, rows, hammer) = options.pick((80, 60, 200.0), (20, 16, 60.0));
    let brick = |number: usize| {
        let (column, row) = ((number / rows) as f32, (number % rows) as f32);
        let center = Vec2::new(column + 0.5, row + 0.5 - rows as f32 / 2.0) * SIDE;
        Body::free(Form::square(SIDE), center)
    };
    let run_up = Random(options.seed).between(50.0, 100.0);
    let hammer = Body {
        velocity: Vec2::new(1000.0, 0.0),
        density: 8.0,
        ..Body::free(Form::square(hammer), [-run_up - hammer / 2.0, 0.0])
    };
    Layout {
        title: format!("smash, {}", count(columns * rows)),
        setup: Setup {
            gravity: 0.0,
            ..usual()
        },
        bodies: [hammer]
            .into_iter()
            .chain((0..columns * rows).map(brick))
            .collect(),
        steps: 120,
        limits: vec![
            WorstOverlap.at_most(OVERLAP_IN_MOTION),
            MomentumError.at_most(1.0),
        ],
        ..Layout::default()
    }
}

/// Pyramids of touching boxes stand on shelves. Nothing in it is random.
pub fn pyramids(options: &Options) -> Layout {
    const BASE: usize = 10;
    const PITCH: f32 = (BASE + 2) as f32 * BRICK;
    let (shelves, on_each) = options.pick((10, 20), (2, 2));
    let (mut scenery, mut bodies) = (Vec::new(), Vec::new());
    for floor in (0..shelves).map(|shelf| -PITCH * shelf as f32) {
        scenery.push(Body::wall(
            [0.0, floor],
            [PITCH * on_each as f32, floor + WALL],
        ));
        for left in (0..on_each).map(|place| PITCH * place as f32 + BRICK) {
            bodies.extend(pyramid([left, floor], BASE));
        }
    }
    Layout {
        title: format!("pyramids, {}", shelves * on_each),
        setup: usual(),
        scenery,
        bodies,
        steps: 300,
        limits: vec![
            WorstSinking.at_most(OVERLAP_AT_REST),
            FinalSinking.unlimited(),
        ],
        ..Layout::default()
    }
}

/// A column of circles collapses, to the height that its friction allows.
///
/// It has no tiny form, since a smaller column may stay standing in any engine.
pub fn slump(options: &Options) -> Layout {
    let rows = Rows {
        columns: 20,
        pitch: 13.0,
        corner: [-130.0, -7.0],
    };
    Layout {
        title: "slump, 1k".to_owned(),
        setup: Setup {
            friction: 0.3,
            ..usual()
        },
        scenery: bin(-400.0, 400.0, 800.0),
        bodies: rows.fill(1000, &mut Random(options.seed), ball),
        steps: 900,
        limits: vec![
            Height.within(150.0..=250.0),
            FinalSpeed.at_most(CREEP),
            Escaped.at_most(0.0),
        ],
        ..Layout::default()
    }
}

pub(super) fn run(
    layouts: &[Layout],
    engines: &[Entrant<MakeEngine>],
    options: &Options,
    report: &mut Report,
) {
    for layout in layouts {
        race(layout, engines, Field::Fastest, options, report);
    }
}

/// Runs a layout in each engine, and adds its row.
pub(super) fn race(
    layout: &Layout,
    engines: &[Entrant<MakeEngine>],
    field: Field,
    options: &Options,
    report: &mut Report,
) -> Race<Findings> {
    // A run needs its entrant's name, for its pictures.
    let named = |&entrant: &Entrant<_>| Entrant {
        name: entrant.name,
        make: entrant,
    };
    let entrants: Vec<_> = engines.iter().map(named).collect();
    let mut drawn = HashSet::new();
    let play = |Entrant { name, make }| {
        let (laps, frames) = layout.play(make);
        if drawn.insert(name) {
            let errors = picture::save(layout, name, &frames, &options.pictures);
            report.errors.extend(errors);
        }
        (laps, Findings::of(layout, &frames))
    };
    let race = Race::run_with(field, &layout.title, options, &entrants, play);
    let ours = &race.ours[0];
    let check = Findings::check_all(&ours.outcomes);
    let row = race.row(layout.title.clone(), ours, check, Findings::remark);
    report.rows.push(row);
    race
}
