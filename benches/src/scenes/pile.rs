//! Circles and boxes that fall into a bin and settle, for ten seconds.

use jostle::{Pose, Vec2};

use crate::engines::{Body, Engine, Form, MakeEngine, Setup, at_defaults, populate};
use crate::overlap::Solids;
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
                Form::square(BODY)
            };
            let x = 20.0 + 13.0 * column + 6.5 * (row % 2.0) + random.between(0.0, 2.0);
            let y = -10.0 - 13.0 * row - random.between(0.0, 2.0);
            Body::free(form, [x, y])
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
        let pose = |number| Pose::new(engine.position(number), engine.angle(number));
        let poses: Vec<_> = (0..self.0.len()).map(pose).collect();
        // A body that has left the bin is as deep in it as it is far out.
        let beyond_bin = |pose: &Pose| {
            let Vec2 { x, y } = pose.position;
            y.max(-x).max(x - WIDTH) + BODY / 2.0
        };
        let in_bin = poses.iter().map(beyond_bin).fold(0.0, f32::max);
        Solids::new(&[], &self.0).deepest(poses, in_bin)
    }

    /// As a check.
    pub fn judge(overlap: f32) -> Check {
        let finding = format!("worst overlap {overlap:.3} px");
        Check::new(overlap <= MAX_OVERLAP, finding)
    }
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
    let race = Race::run(&title, options, &at_defaults(), |make| play(make, &pile));
    let ours = &race.ours[0];
    let check = Pile::judge(ours.outcomes.iter().copied().fold(0.0, f32::max));
    let describe = |&overlap: &f32| Pile::judge(overlap).finding;
    report.rows.push(race.row(title, ours, check, describe));
}
