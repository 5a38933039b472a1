//! Kinematic bullets that fly through 500 moving triggers, in a square that wraps by teleport.
//!
//! Timed: the teleports and the step. Working out which bodies are due to wrap is not.

use jostle::Vec2;

use super::STEP;
use crate::engines::{Body, ENGINES, Form, MakeEngine, Role, Setup, populate};
use crate::race::{Laps, Options, Race};
use crate::random::Random;
use crate::report::{Check, Report, count};

/// In pixels.
const SIDE: f32 = 4000.0;

const TARGETS: usize = 500;

/// Nothing has to settle, and the slowest peer's steps are long.
const WARM_UP: usize = 5;

/// How far jostle's Enters may be from a peer's, as a share. Sweeping finds a few more.
const TOLERANCE: f64 = 0.1;

fn bodies(bullets: usize, random: &mut Random) -> Vec<Body> {
    let body = |number| {
        let position = random.vector(0.0, SIDE);
        let (role, form, velocity) = if number < TARGETS {
            let form = Form::Box(Vec2::new(32.0, 32.0));
            (Role::Target, form, random.vector(-120.0, 120.0))
        } else {
            (Role::Bullet, Form::Circle(3.0), random.direction() * 300.0)
        };
        Body {
            role,
            velocity,
            ..Body::free(form, position)
        }
    };
    (0..TARGETS + bullets).map(body).collect()
}

/// Returns the Enters a step.
fn play(make: MakeEngine, mut bodies: Vec<Body>, steps: usize) -> (Laps, f64) {
    let mut engine = make(Setup {
        bodies: bodies.len(),
        events: true,
        ..Setup::default()
    });
    populate(&mut *engine, &[], &bodies);
    let (mut laps, mut wrapped, mut enters) = (Laps::default(), Vec::new(), 0);
    for step in 0..WARM_UP + steps {
        let found = laps.time(|| {
            for (number, position) in wrapped.drain(..) {
                engine.teleport(number, position);
            }
            engine.step()
        });
        enters += if step < WARM_UP { 0 } else { found };
        for (number, body) in bodies.iter_mut().enumerate() {
            let moved = body.position + body.velocity * STEP;
            body.position = Vec2::new(moved.x.rem_euclid(SIDE), moved.y.rem_euclid(SIDE));
            if body.position != moved {
                wrapped.push((number, body.position));
            }
        }
    }
    (laps.after(WARM_UP), enters as f64 / steps as f64)
}

pub(super) fn run(options: &Options, report: &mut Report) {
    for size in options.sizes(&[20_000, 100_000], 1000) {
        let steps = if size > 20_000 { 30 } else { 120 };
        let title = format!("triggers, {}", count(size));
        let bodies = bodies(size, &mut Random(options.seed));
        let race = Race::run(&title, options, ENGINES, |make| {
            play(make, bodies.clone(), steps)
        });
        let ours = &race.ours[0];
        let enters = ours.outcomes[0];
        let agreed = (race.outcomes()).all(|other| (enters - other).abs() <= TOLERANCE * other);
        let describe = |enters: &f64| format!("{enters:.1} Enters a step");
        let check = Check::new(agreed && enters > 0.0, describe(&enters));
        report.rows.push(race.row(title, ours, check, describe));
    }
}
