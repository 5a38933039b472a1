//! Perfectly elastic circles in a closed room, without gravity or friction. Events are read.
//!
//! In *churn*, a twentieth of them are despawned and as many spawned before each step, all timed.

use jostle::{Rect, Vec2};

use super::{WARM_UP, side_for};
use crate::engines::{Body, ENGINES, Engine, Form, MakeEngine, Setup, populate};
use crate::memory::peak_bytes;
use crate::race::{Laps, Options, Race};
use crate::random::Random;
use crate::report::{Check, Report, count};

/// In pixels.
const WALL: f32 = 100.0;

/// From this size up, the fixed costs of a scene are lost in its bytes a body.
const LARGE: usize = 10_000;

const MAX_BYTES_PER_BODY: usize = 800;

/// The room and what starts in it.
pub struct Swarm {
    /// Of the room, in pixels.
    pub side: f32,
    /// By number.
    pub bodies: Vec<Body>,
    random: Random,
}

impl Swarm {
    /// With 20 by 20 px for each body.
    pub fn new(size: usize, seed: u64) -> Self {
        Self::in_room(size, side_for(size), seed)
    }

    /// In a room with this side.
    pub fn in_room(size: usize, side: f32, seed: u64) -> Self {
        let mut random = Random(seed);
        let bodies = (0..size).map(|_| circle(side, &mut random)).collect();
        Self {
            side,
            bodies,
            random,
        }
    }

    /// For the engine that it will be put in.
    pub fn setup(&self) -> Setup {
        Setup {
            bodies: self.bodies.len(),
            restitution: 1.0,
            events: true,
            ..Setup::default()
        }
    }

    /// Adds the walls and the bodies.
    pub fn populate(&self, engine: &mut dyn Engine) {
        let (near, side, far) = (-WALL, self.side, self.side + WALL);
        let walls = [
            Body::wall([near, near], [far, 0.0]),
            Body::wall([near, side], [far, far]),
            Body::wall([near, 0.0], [0.0, side]),
            Body::wall([side, 0.0], [far, side]),
        ];
        populate(engine, &walls, &self.bodies);
    }

    /// How many of these bodies are outside the room.
    pub fn escaped(&self, engine: &dyn Engine, numbers: impl Iterator<Item = usize>) -> usize {
        let room = Rect::new(0.0, 0.0, self.side, self.side);
        let outside = numbers.filter(|&number| !room.contains_point(engine.position(number)));
        outside.count()
    }

    fn energy(&self, velocity: impl Fn(usize) -> Vec2) -> f64 {
        let each = self.bodies.iter().enumerate();
        each.map(|(number, body)| f64::from(body.form.area() * velocity(number).length_squared()))
            .sum()
    }
}

fn circle(side: f32, random: &mut Random) -> Body {
    let form = Form::Circle(random.between(4.0, 6.0));
    let position = random.vector(6.0, side - 6.0);
    Body {
        velocity: random.vector(-120.0, 120.0),
        ..Body::free(form, position)
    }
}

/// How many steps are timed.
fn steps_for(size: usize) -> usize {
    if size > 20_000 { 30 } else { 300 }
}

struct Outcome {
    /// In percent of the start.
    energy: f64,
    bytes_per_body: usize,
    enters: usize,
}

fn play(make: MakeEngine, swarm: &Swarm) -> (Laps, Outcome) {
    let size = swarm.bodies.len();
    let mut laps = Laps(Vec::with_capacity(WARM_UP + steps_for(size)));
    let (bytes, (engine, enters)) = peak_bytes(|| {
        let mut engine = make(swarm.setup());
        swarm.populate(&mut *engine);
        let steps = 0..WARM_UP + steps_for(size);
        let enters = steps.map(|_| laps.time(|| engine.step())).sum();
        (engine, enters)
    });
    let outcome = Outcome {
        enters,
        bytes_per_body: bytes / size,
        energy: 100.0 * swarm.energy(|number| engine.velocity(number))
            / swarm.energy(|number| swarm.bodies[number].velocity),
    };
    (laps.after(WARM_UP), outcome)
}

pub(super) fn run(options: &Options, report: &mut Report) {
    for size in options.sizes(&[10_000, 100_000], 400) {
        let title = format!("swarm, {}", count(size));
        let swarm = Swarm::new(size, options.seed);
        let race = Race::run(&title, options, ENGINES, |make| play(make, &swarm));
        let ours = &race.ours[0];
        let passed = ours.outcomes.iter().all(|outcome| {
            (90.0..=101.0).contains(&outcome.energy)
                && outcome.enters > 0
                && (size < LARGE || outcome.bytes_per_body <= MAX_BYTES_PER_BODY)
        });
        let energy = |outcome: &Outcome| format!("{:.1}% of the energy left", outcome.energy);
        let first = &ours.outcomes[0];
        let finding = format!("{}, {} bytes a body", energy(first), first.bytes_per_body);
        let row = race.row(title, ours, Check::new(passed, finding), energy);
        report.rows.push(row);
    }
}

/// Returns how many bodies were outside the room when they were despawned, or at the end.
fn play_churn(make: MakeEngine, swarm: &Swarm) -> (Laps, usize) {
    let size = swarm.bodies.len();
    let mut engine = make(swarm.setup());
    swarm.populate(&mut *engine);
    let (mut random, mut laps, mut escaped) = (swarm.random.clone(), Laps::default(), 0);
    let mut numbers: Vec<_> = (0..size).collect();
    for _ in 0..WARM_UP + steps_for(size) {
        let newcomers: Vec<_> = (0..size.div_ceil(20))
            .map(|at| {
                numbers.swap(at, at + random.below(size - at));
                (numbers[at], circle(swarm.side, &mut random))
            })
            .collect();
        escaped += swarm.escaped(&*engine, newcomers.iter().map(|&(number, _)| number));
        laps.time(|| {
            (newcomers.iter()).for_each(|(number, _)| engine.despawn(*number));
            (newcomers.iter()).for_each(|(number, body)| engine.spawn(*number, body));
            engine.step()
        });
    }
    (
        laps.after(WARM_UP),
        escaped + swarm.escaped(&*engine, 0..size),
    )
}

pub(super) fn run_churn(options: &Options, report: &mut Report) {
    let size = options.size(10_000, 400);
    let title = format!("churn, {}", count(size));
    let swarm = Swarm::new(size, options.seed);
    let race = Race::run(&title, options, ENGINES, |make| play_churn(make, &swarm));
    let ours = &race.ours[0];
    let describe = |escaped: &usize| format!("{escaped} escaped");
    let worst = ours.outcomes.iter().max().unwrap_or(&0);
    let check = Check::new(*worst == 0, describe(worst));
    report.rows.push(race.row(title, ours, check, describe));
}
