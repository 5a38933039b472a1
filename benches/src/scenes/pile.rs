//! Circles and boxes that fall into a bin and settle, for ten seconds.
//!
//! The cheap peers sit this out: holding a pile up is what substeps are for.

use jostle::Vec2;

use crate::engines::{Body, ENGINES, Engine, Form, MakeEngine, Role, Setup, populate};
use crate::race::{Laps, Options, Race};
use crate::random::Random;
use crate::report::{Check, Report, count};

/// Ten seconds.
pub const STEPS: usize = 600;

/// In pixels, as are the next three.
const WIDTH: f32 = 2000.0;
const WALL: f32 = 100.0;
const BODY: f32 = 10.0;
const MAX_OVERLAP: f32 = 0.5;

const COLUMNS: usize = 150;

/// The bodies, as they start.
pub struct Pile(Vec<Body>);

impl Pile {
    /// In staggered rows above the floor.
    pub fn new(size: usize, seed: u64) -> Self {
        let mut random = Random(seed);
        let body = |number| {
            let (column, row) = ((number % COLUMNS) as f32, (number / COLUMNS) as f32);
            let form = if random.toss() {
                Form::Circle(BODY / 2.0)
            } else {
                Form::Box(Vec2::new(BODY, BODY))
            };
            let x = 20.0 + 13.0 * column + 6.5 * (row % 2.0) + random.between(0.0, 2.0);
            let y = -10.0 - 13.0 * row - random.between(0.0, 2.0);
            Body {
                role: Role::Free,
                form,
                position: Vec2::new(x, y),
                velocity: Vec2::default(),
            }
        };
        Self((0..size).map(body).collect())
    }

    /// For the engine that it will be put in.
    pub fn setup(&self) -> Setup {
        Setup {
            bodies: self.0.len(),
            gravity: 980.0,
            friction: 0.5,
            ..Setup::default()
        }
    }

    /// Adds the bin and the bodies.
    pub fn populate(&self, engine: &mut dyn Engine) {
        let top = self.0.last().map_or(0.0, |body| body.position.y) - WALL;
        let bin = [
            Body::wall([-WALL, 0.0], [WIDTH + WALL, WALL]),
            Body::wall([-WALL, top], [0.0, 0.0]),
            Body::wall([WIDTH, top], [WIDTH + WALL, 0.0]),
        ];
        populate(engine, &bin, &self.0);
    }

    /// The deepest overlap, with the bin or between bodies, from their positions alone.
    pub fn worst_overlap(&self, engine: &dyn Engine) -> f32 {
        let mut placed: Vec<_> = (self.0.iter().enumerate())
            .map(|(number, body)| (engine.position(number), body.form))
            .collect();
        if !placed.iter().all(|(position, _)| position.is_finite()) {
            return f32::INFINITY;
        }
        placed.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let mut worst = 0.0_f32;
        for (at, &(position, form)) in placed.iter().enumerate() {
            let beyond_bin = position.y.max(-position.x).max(position.x - WIDTH);
            worst = worst.max(beyond_bin + BODY / 2.0);
            let later = placed[at + 1..].iter();
            for &(other, other_form) in later.take_while(|other| other.0.x - position.x < BODY) {
                worst = worst.max(overlap(other - position, [form, other_form]));
            }
        }
        worst
    }

    /// As a check.
    pub fn judge(overlap: f32) -> Check {
        let finding = format!("worst overlap {overlap:.3} px");
        Check::new(overlap <= MAX_OVERLAP, finding)
    }
}

/// Two forms overlap as far as one's centre is inside their sum, which is a rounded box.
fn overlap(offset: Vec2, forms: [Form; 2]) -> f32 {
    let (mut half, mut radius) = (Vec2::default(), 0.0);
    for form in forms {
        match form {
            Form::Circle(own) => radius += own,
            Form::Box(size) => half += size * 0.5,
        }
    }
    let (x, y) = (offset.x.abs() - half.x, offset.y.abs() - half.y);
    radius - x.max(0.0).hypot(y.max(0.0)) - x.max(y).min(0.0)
}

fn play(make: MakeEngine, pile: &Pile) -> (Laps, f32) {
    let (mut engine, mut laps) = (make(pile.setup()), Laps::default());
    pile.populate(&mut *engine);
    for _ in 0..STEPS {
        laps.time(|| engine.step());
    }
    (laps, pile.worst_overlap(&*engine))
}

pub(super) fn run(options: &Options, report: &mut Report) {
    let size = options.size(10_000, 600);
    let (title, pile) = (
        format!("pile, {}", count(size)),
        Pile::new(size, options.seed),
    );
    let mut entrants = ENGINES.to_vec();
    entrants.retain(|entrant| !entrant.name.starts_with("cheap"));
    let race = Race::run(&title, options, &entrants, |make| play(make, &pile));
    let ours = &race.ours[0];
    let check = Pile::judge(ours.outcomes.iter().copied().fold(0.0, f32::max));
    let describe = |&overlap: &f32| Pile::judge(overlap).finding;
    report.rows.push(race.row(title, ours, check, describe));
}
