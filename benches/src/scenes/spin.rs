//! Scenes whose bodies spin, against the peers at their defaults and against firm Box2D.
//!
//! A tiny one is the same scene with fewer bodies, held as strictly.

use jostle::Vec2;

use super::everyday::{self, CREEP};
use crate::engines::{Body, Form, Setup, at_defaults_and};
use crate::layout::measure::Limit;
use crate::layout::measure::Measure::*;
use crate::layout::parts::{self, BRICK, Rows, WALL, usual};
use crate::layout::{Layout, Mounting};
use crate::race::{Field, Options};
use crate::random::Random;
use crate::report::{Report, count};

/// In pixels, while bodies are thrown about.
const OVERLAP_IN_MOTION: f32 = 3.0;

/// In pixels, once they have settled.
const OVERLAP_AT_REST: f32 = 0.5;

/// The usual gravity and friction, for bodies that spin.
pub(super) fn spinning() -> Setup {
    Setup {
        spin: true,
        ..usual()
    }
}

/// Of bodies that fall into a bin and settle.
pub(super) fn settling() -> Vec<Limit> {
    let overlaps = [
        (WorstOverlap, OVERLAP_IN_MOTION),
        (FinalOverlap, OVERLAP_AT_REST),
    ];
    let limits = overlaps.into_iter().chain([(Escaped, 0.0)]);
    limits
        .map(|(measure, most)| measure.at_most(most))
        .collect()
}

fn with_spin(mut upright: Layout, limits: Vec<Limit>) -> Layout {
    upright.title.insert_str(0, "spin ");
    (upright.setup.spin, upright.limits) = (true, limits);
    upright
}

/// [`everyday::gravel`], with spin.
pub fn gravel(options: &Options) -> Layout {
    with_spin(everyday::gravel(options), settling())
}

/// [`everyday::bins`], with spin.
pub fn bins(options: &Options) -> Layout {
    with_spin(everyday::bins(options), settling())
}

/// [`everyday::hopper`], with spin.
pub fn hopper(options: &Options) -> Layout {
    with_spin(everyday::hopper(options), settling())
}

/// [`everyday::smash`], with spin.
pub fn smash(options: &Options) -> Layout {
    let limits = vec![
        WorstOverlap.at_most(OVERLAP_IN_MOTION),
        MomentumError.at_most(1.0),
    ];
    with_spin(everyday::smash(options), limits)
}

/// [`everyday::pyramids`], with spin.
pub fn pyramids(options: &Options) -> Layout {
    let limits = vec![WorstSinking.at_most(0.25), FinalSinking.unlimited()];
    with_spin(everyday::pyramids(options), limits)
}

/// One large pyramid of touching boxes. Nothing in it is random.
pub fn pyramid(options: &Options) -> Layout {
    let base = options.pick(100, 20);
    let width = BRICK * base as f32;
    Layout {
        title: format!("spin pyramid, base {base}"),
        setup: spinning(),
        scenery: vec![Body::wall([-width / 2.0, 0.0], [1.5 * width, WALL])],
        bodies: parts::pyramid([0.0, 0.0], base).collect(),
        steps: 300,
        limits: vec![
            WorstSinking.unlimited(),
            FinalSinking.at_most(5.0),
            FinalSpeed.at_most(CREEP),
        ],
        ..Layout::default()
    }
}

/// A square drum turns round small boxes.
pub fn tumbler(options: &Options) -> Layout {
    const THICKNESS: f32 = 40.0;
    const PITCH: f32 = 14.0;
    let (size, columns, inside) = options.pick((2000, 45, 760.0), (150, 13, 240.0));
    let wall = |side: Vec2| Body {
        angle: side.y.atan2(side.x),
        ..Body::fixed(
            Form::Box(Vec2::new(THICKNESS, inside + 2.0 * THICKNESS)),
            side * ((inside + THICKNESS) / 2.0),
        )
    };
    let half = PITCH * (columns - 1) as f32 / 2.0;
    let rows = Rows {
        columns,
        pitch: PITCH,
        corner: [-half, half],
    };
    Layout {
        title: format!("tumbler, {}", count(size)),
        setup: spinning(),
        scenery: [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(wall).to_vec(),
        mounting: Mounting::Drum(0.5),
        bodies: rows.fill(size, &mut Random(options.seed), |_| Form::square(10.0)),
        steps: 600,
        limits: vec![
            WorstOverlap.at_most(OVERLAP_IN_MOTION),
            Outside(inside).at_most(0.0),
        ],
        ..Layout::default()
    }
}

pub(super) fn run(layouts: &[Layout], options: &Options, report: &mut Report) {
    for layout in layouts {
        let race = everyday::race(
            layout,
            &at_defaults_and("firm Box2D"),
            Field::Whole,
            options,
            report,
        );
        if !race.peers.is_empty() {
            report.ratios.push((layout.title.clone(), race.ratios()));
        }
    }
}
