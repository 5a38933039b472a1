//! Boxes that walk along floors of 2,000 tiles, ten to a floor, with their speed set every step.
//!
//! jostle and Rapier run it twice: on separate boxes, and on one collider for the whole map. Both of
//! jostle's rows are set against the fastest of all the peers' runs.

use jostle::Vec2;

use crate::engines::{Body, ENGINES, Form, MakeEngine, Setup, TILE, populate};
use crate::race::{Entrant, Laps, Options, Race, median, timed};
use crate::random::Random;
use crate::report::{Check, Report, count, time};

use super::STEP;

const COLUMNS: usize = 2000;
const ROWS_PER_FLOOR: usize = 4;
const WALKERS_PER_FLOOR: usize = 10;
const STEPS: usize = 320;

/// In pixels.
const WALKER: f32 = 14.0;

/// In px/s.
const SPEED: f32 = 100.0;

/// A walker that ends this many pixels from where it should is stuck.
const STUCK: f32 = 4.0;

/// The tiles and the walkers.
pub struct Level {
    /// Each tile's column and row.
    pub cells: Vec<[u32; 2]>,
    walkers: Vec<Body>,
}

impl Level {
    /// With at least this many tiles, in whole floors.
    pub fn new(tiles: usize, seed: u64) -> Self {
        let mut random = Random(seed);
        let (mut cells, mut walkers) = (Vec::new(), Vec::new());
        let stretch = (COLUMNS / WALKERS_PER_FLOOR) as f32 * TILE;
        for row in (1..=tiles.div_ceil(COLUMNS)).map(|floor| floor * ROWS_PER_FLOOR) {
            cells.extend((0..COLUMNS).map(|column| [column as u32, row as u32]));
            // Each keeps to its own stretch of the floor, so that none meets another.
            walkers.extend((0..WALKERS_PER_FLOOR).map(|place| {
                let x = (place as f32 + random.between(0.25, 0.75)) * stretch;
                let position = [x, row as f32 * TILE - WALKER / 2.0];
                Body {
                    velocity: Vec2::new(if random.toss() { SPEED } else { -SPEED }, 0.0),
                    ..Body::free(Form::square(WALKER), position)
                }
            }));
        }
        Self { cells, walkers }
    }
}

struct Outcome {
    stuck: usize,
    /// Spawning everything, and the first step, in which the engines index it.
    build_seconds: f64,
}

fn play(make: MakeEngine, as_map: bool, level: &Level) -> (Laps, Outcome) {
    let (build_seconds, mut engine) = timed(|| {
        let mut engine = make(Setup {
            bodies: level.walkers.len(),
            gravity: 980.0,
            ..Setup::default()
        });
        if as_map {
            engine.add_tile_map(TILE, &level.cells);
        } else {
            (level.cells.iter()).for_each(|&cell| engine.add_scenery(&Body::tile(TILE, cell)));
        }
        populate(&mut *engine, &[], &level.walkers);
        engine.step();
        engine
    });
    let mut laps = Laps::default();
    for _ in 0..STEPS {
        laps.time(|| {
            for (number, walker) in level.walkers.iter().enumerate() {
                let falling = engine.velocity(number).y;
                engine.set_velocity(number, Vec2::new(walker.velocity.x, falling));
            }
            engine.step()
        });
    }
    let arrived = level.walkers.iter().enumerate().filter(|(number, walker)| {
        let end = walker.position + walker.velocity * (STEP * (STEPS + 1) as f32);
        (engine.position(*number) - end).length() < STUCK
    });
    let outcome = Outcome {
        stuck: level.walkers.len() - arrived.count(),
        build_seconds,
    };
    (laps, outcome)
}

fn entrants() -> Vec<Entrant<(MakeEngine, bool)>> {
    let mut entrants = Vec::new();
    for &Entrant { name, make } in ENGINES {
        let with_map = match name {
            "jostle" => Some(name),
            "Rapier" => Some("Rapier voxels"),
            "cheap Rapier" => Some("cheap Rapier voxels"),
            _ => None,
        };
        let each = [(Some(name), false), (with_map, true)].into_iter();
        entrants.extend(each.filter_map(|(name, as_map)| {
            let make = (make, as_map);
            Some(Entrant { name: name?, make })
        }));
    }
    entrants
}

pub(super) fn run(options: &Options, report: &mut Report) {
    let level = Level::new(options.size(200_000, 4000), options.seed);
    let title = format!("level, {}", count(level.cells.len()));
    let race = Race::run(&title, options, &entrants(), |(make, as_map)| {
        play(make, as_map, &level)
    });
    let describe = |stuck, seconds| format!("{stuck} stuck, built in {}", time(seconds));
    for (ours, kind) in race.ours.iter().zip(["boxes", "tile map"]) {
        let stuck = ours
            .outcomes
            .iter()
            .fold(0, |most, run| run.stuck.max(most));
        let built = median(ours.outcomes.iter().map(|run| run.build_seconds));
        let check = Check::new(stuck == 0, describe(stuck, built));
        let remark = |run: &Outcome| describe(run.stuck, run.build_seconds);
        let row = race.row(format!("{title}, {kind}"), ours, check, remark);
        report.rows.push(row);
    }
}
