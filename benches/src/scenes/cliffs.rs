//! Scenes in which one step could stall a game, with no peer beside them.
//!
//! The worst step is given in *units*: one step of 3,000 circles that bounce freely, timed in the same
//! run. Beyond its limit it fails the check, unless the scenes are tiny.

use jostle::{Collider, Object, Rigidbody, Scene, Tile, TileMap, Vec2};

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
use crate::report::{Check, Report, count, time};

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

/// A game with rollback digs a large map: in each step it saves a snapshot, empties one cell,
/// retags it, and hashes the scene.
pub fn dig(options: &Options, report: &mut Report) {
    const WORST_DIG: f64 = 10.0;
    const STEPS: usize = 120;
    const SNAPSHOTS: usize = 8;
    let side = options.pick(4096, 128);
    let title = format!("dig, {side} by {side}");
    let mut map = TileMap::new([16.0, 16.0], side, side).expect("the size is valid");
    for cell in 0..side * side {
        map.set(cell % side, cell / side, Tile::Solid);
        map.set_tag(cell % side, cell / side, 1);
    }
    let mut start: Scene = Scene::new();
    let level = start.spawn(Object::at([0.0, 0.0])).expect("it is valid");
    let tiles = (start.add_collider(level, Collider::tiles(map))).expect("it is valid");
    let digger = Object::at([40.0, -6.0]).with_collider(Collider::circle(6.0));
    (start.spawn(digger.with_rigidbody(Rigidbody::dynamic()))).expect("it is valid");

    let play = |_| {
        let (mut scene, mut ring) = (start.clone(), vec![start.clone(); SNAPSHOTS]);
        let (mut laps, mut random) = (Laps::default(), Random(options.seed));
        let mut hashes = vec![scene.state_hash()];
        for step in 0..STEPS {
            let at = random.vector(0.0, side as f32);
            let [column, row] = [at.x, at.y].map(|along| (along as u32).min(side - 1));
            laps.time_on_cpu(|| {
                ring[step % SNAPSHOTS].clone_from(&scene);
                scene.set_tile(tiles, column, row, Tile::Empty);
                scene.set_tile_tag(tiles, column, row, 2 + step as u64);
                scene.step(&mut ());
                hashes.push(scene.state_hash());
            });
        }
        let is_kept = |step: usize| ring[step % SNAPSHOTS].state_hash() == hashes[step];
        let passed = (STEPS - SNAPSHOTS..STEPS).all(is_kept)
            && hashes.windows(2).all(|pair| pair[0] != pair[1]);
        (laps, passed)
    };
    let check = |rounds: &[bool]| {
        let passed = !rounds.contains(&false);
        Check::new(passed, "each snapshot kept its own cells")
    };
    worst_step(&title, Some(WORST_DIG), options, report, play, check);
}

pub(super) fn run(layouts: &[Layout], options: &Options, report: &mut Report) {
    let jostle = ENGINES[0];
    for layout in layouts {
        let mut errors = Vec::new();
        let play = |round| {
            let (laps, frames) = layout.play(jostle.make);
            if round == 0 {
                errors.extend(picture::save(
                    layout,
                    jostle.name,
                    &frames,
                    &options.pictures,
                ));
            }
            (laps, Findings::of(layout, &frames))
        };
        let (title, limit) = (&layout.title, layout.max_step_cost);
        worst_step(title, limit, options, report, play, Findings::check_all);
        report.errors.extend(errors);
    }
}

/// Plays each round, and reports the worst step in units.
fn worst_step<O>(
    title: &str,
    limit: Option<f64>,
    options: &Options,
    report: &mut Report,
    mut play: impl FnMut(usize) -> (Laps, O),
    check: impl FnOnce(&[O]) -> Check,
) {
    eprintln!("running {title}");
    let (mut times, mut unit_time, mut outcomes) = (Vec::new(), f64::INFINITY, Vec::new());
    for round in 0..options.rounds {
        unit_time = unit_time.min(unit(options.seed));
        let (laps, outcome) = play(round);
        // Each round takes the same steps, so the least of a step's times is the truest.
        times.resize(laps.0.len(), f64::INFINITY);
        for (least, lap) in times.iter_mut().zip(laps.0) {
            *least = least.min(lap);
        }
        outcomes.push(outcome);
    }

    let (step, worst) =
        ((1..).zip(times).max_by(|a, b| a.1.total_cmp(&b.1))).expect("it has a step");
    let cost = worst / unit_time;
    let mut check = check(&outcomes);
    if let Some(limit) = limit
        && cost > limit
        && !options.tiny
    {
        check.passed = false;
        check.finding = format!("over {limit} units; {}", check.finding);
    }
    let decimals = usize::from(cost < 1.0);
    let value = format!(
        "{} in step {step}, {cost:.decimals$} units of {}",
        time(worst),
        time(unit_time)
    );
    report.add_figure(format!("the worst step of {title}"), value, check);
}
