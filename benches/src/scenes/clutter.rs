//! More [`cliffs`](super::cliffs): one thing that is near everything, and shapes with many corners.
//!
//! All but the gems run at a quarter of their size too, to show that the cost grows only with what
//! touches.

use jostle::Vec2;

use super::everyday::OVERLAP_IN_MOTION;
use crate::engines::{Body, Form, Role, Setup};
use crate::layout::measure::Measure::*;
use crate::layout::parts::{Rows, WALL, ball, bin, usual};
use crate::layout::{Layout, Mounting, Rock};
use crate::race::Options;
use crate::random::Random;
use crate::report::count;

/// From one resting ball to the next, in pixels.
const PITCH: f32 = 14.0;

/// Gives a name, a length and the usual cost to a scene at each count of balls or tiles.
fn at_each_size(name: &str, options: &Options, build: impl Fn(usize) -> Layout) -> Vec<Layout> {
    let layout = |&size: &usize| Layout {
        title: format!("{name}, {}", count(size)),
        steps: 120,
        max_step_cost: Some(200.0),
        ..build(size)
    };
    let sizes = options.pick(&[750, 3000][..], &[100]);
    sizes.iter().map(layout).collect()
}

/// Balls bounce in a room that fifty diagonal trigger segments cross.
pub fn tripwires(options: &Options) -> Vec<Layout> {
    const SIDE: f32 = 4000.0;
    at_each_size("tripwires", options, |size| {
        let mut random = Random(options.seed);
        let mut scenery = bin(0.0, SIDE, SIDE);
        scenery.push(Body::wall([-WALL, -SIDE - WALL], [SIDE + WALL, -SIDE]));
        scenery.extend((0..50).map(|wire| {
            let end = Vec2::new(0.4, [0.4, -0.4][wire % 2]) * SIDE;
            let center = Vec2::new(SIDE, -SIDE) * 0.5 + random.vector(-0.1, 0.1) * SIDE;
            Body {
                role: Role::Zone,
                ..Body::fixed(Form::Segment(end), center)
            }
        }));
        let columns = size.isqrt() + 1;
        let pitch = SIDE / (columns + 1) as f32;
        let rows = Rows {
            columns,
            pitch,
            corner: [pitch, -pitch],
        };
        let mut bodies = rows.fill(size, &mut random, ball);
        for body in &mut bodies {
            body.velocity = random.vector(-200.0, 200.0);
        }
        Layout {
            setup: Setup {
                restitution: 1.0,
                ..Setup::default()
            },
            scenery,
            bodies,
            limits: vec![Escaped.at_most(0.0)],
            ..Layout::default()
        }
    })
}

/// One row of balls, which drop a few pixels on to what is at this height.
fn landing(size: usize, height: f32, options: &Options) -> Layout {
    let row = Rows {
        columns: size,
        pitch: PITCH,
        corner: [PITCH / 2.0, -height - 10.0],
    };
    Layout {
        setup: usual(),
        bodies: row.fill(size, &mut Random(options.seed), ball),
        limits: vec![
            WorstOverlap.at_most(OVERLAP_IN_MOTION),
            Escaped.at_most(0.0),
        ],
        ..Layout::default()
    }
}

/// Each ball lands on a collider of its own. All those are of one object, and have handlers.
pub fn keyboard(options: &Options) -> Vec<Layout> {
    let key = |place: usize| {
        let left = PITCH * place as f32;
        Body::wall([left, 0.0], [left + PITCH, WALL])
    };
    at_each_size("keyboard", options, |size| Layout {
        scenery: (0..size).map(key).collect(),
        mounting: Mounting::Listener,
        ..landing(size, 0.0, options)
    })
}

/// All the balls land on one dynamic plank, which lies on the floor.
pub fn raft(options: &Options) -> Vec<Layout> {
    at_each_size("raft", options, |size| {
        let (mut layout, width) = (landing(size, WALL, options), PITCH * size as f32);
        let plank = Form::Box(Vec2::new(width, WALL));
        layout
            .bodies
            .push(Body::free(plank, [width / 2.0, -WALL / 2.0]));
        layout.scenery = bin(-WALL, width + WALL, 100.0);
        layout
    })
}

/// A plank that spins drops on to a row of tiles, and slides along them.
pub fn sledge(options: &Options) -> Vec<Layout> {
    at_each_size("sledge", options, |size| {
        let length = PITCH * size as f32;
        let plank = Form::Box(Vec2::new(length, WALL));
        Layout {
            setup: Setup {
                spin: true,
                ..usual()
            },
            rock: Some(Rock {
                tile: PITCH,
                size: Vec2::new(length + 10.0 * PITCH, PITCH),
            }),
            bodies: vec![Body {
                velocity: Vec2::new(200.0, 0.0),
                ..Body::free(plank, [length / 2.0, -WALL / 2.0 - 5.0])
            }],
            limits: vec![WorstOverlap.at_most(OVERLAP_IN_MOTION)],
            ..Layout::default()
        }
    })
}

/// Polygons of 64 corners fall into a bin.
pub fn gems(options: &Options) -> Vec<Layout> {
    let (full, tiny) = ([(200, 20, 200.0), (2000, 60, 600.0)], [(40, 8, 200.0)]);
    let gem = |random: &mut Random| Form::Regular {
        corners: 64,
        radius: random.between(6.0, 9.0),
    };
    let layout = |&(size, columns, cost): &(usize, usize, f64)| {
        let rows = Rows {
            columns,
            pitch: 20.0,
            corner: [10.0, -15.0],
        };
        Layout {
            title: format!("gems, {}", count(size)),
            setup: usual(),
            scenery: bin(0.0, 5.0 + rows.pitch * columns as f32, 900.0),
            bodies: rows.fill(size, &mut Random(options.seed), gem),
            steps: 180,
            limits: vec![
                FinalOverlap.at_most(OVERLAP_IN_MOTION),
                Escaped.at_most(0.0),
            ],
            max_step_cost: Some(cost),
            ..Layout::default()
        }
    };
    options.pick(&full[..], &tiny).iter().map(layout).collect()
}
