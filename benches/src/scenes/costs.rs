//! What jostle costs at the extremes, with no peer beside it. Each is the median of the rounds.

use jostle::{Collider, Object, QueryFilter, Rigidbody, Scene, Vec2};

use super::level::Level;
use super::pairs::{Field, Spread};
use super::pile::{self, Pile};
use super::swarm::Swarm;
use super::{WARM_UP, side_for};
use crate::engines::scene::Jostle;
use crate::engines::{Body, Engine, Setup, TILE};
use crate::memory::peak_bytes;
use crate::race::{Laps, Options, median, timed};
use crate::random::Random;
use crate::report::{Check, Report, count, time};

/// The median of each of the times that a round gives, and whether every round passed its check.
pub(super) fn medians<const N: usize>(
    title: &str,
    options: &Options,
    mut round: impl FnMut() -> ([f64; N], bool),
) -> ([f64; N], bool) {
    eprintln!("running {title}");
    let rounds: Vec<_> = (0..options.rounds).map(|_| round()).collect();
    let times = std::array::from_fn(|at| median(rounds.iter().map(|round| round.0[at])));
    (times, rounds.iter().all(|round| round.1))
}

pub(super) fn mean_step(engine: &mut Jostle, steps: usize) -> f64 {
    timed(|| (0..steps).map(|_| engine.step()).sum::<usize>()).0 / steps as f64
}

pub(super) fn warm_swarm(swarm: &Swarm, steps: usize) -> Jostle {
    let mut engine = Jostle::new(swarm.setup());
    swarm.populate(&mut engine);
    mean_step(&mut engine, steps);
    engine
}

/// Two times, and the first over the second.
fn against(own: f64, other: f64, what: &str) -> String {
    let ratio = own / other;
    format!("{}, {ratio:.3} times {what} ({})", time(own), time(other))
}

pub(super) fn sleep(options: &Options, report: &mut Report) {
    let size = options.size(10_000, 600);
    let title = format!("a step of a sleeping pile of {}", count(size));
    let pile = Pile::new(size, options.seed);
    let [mut asleep, mut awake] = [true, false].map(|is_sleeping| {
        let mut engine = Jostle::new(pile.setup());
        engine.scene.physics_mut().set_sleeping(is_sleeping);
        pile.populate(&mut engine);
        // Five seconds more than it has to come to rest in, for it to fall asleep.
        mean_step(&mut engine, pile::STEPS * 3 / 2);
        engine
    });
    let ([sleeping, waking], _) = medians(&title, options, || {
        (
            [&mut asleep, &mut awake].map(|pile| mean_step(pile, 20)),
            true,
        )
    });
    let check = Pile::judge(pile.worst_overlap(&asleep));
    let value = against(sleeping, waking, "an awake one");
    report.add_figure(title, value, check);
}

pub(super) fn scale(options: &Options, report: &mut Report) {
    let largest = options.size(1_000_000, 5000);
    let sizes = [largest.div_ceil(100), largest.div_ceil(10), largest];
    let title = format!("time a body in swarms of {}", sizes.map(count).join(" / "));
    let swarms = sizes.map(|size| Swarm::new(size, options.seed));
    let mut engines = swarms.each_ref().map(|swarm| warm_swarm(swarm, WARM_UP));
    let (times, _) = medians(&title, options, || {
        let per_body =
            |at: usize| mean_step(&mut engines[at], 2 * largest / sizes[at]) / sizes[at] as f64;
        ([0, 1, 2].map(per_body), true)
    });
    let escaped: usize = (swarms.iter().zip(&engines))
        .map(|(swarm, engine)| swarm.escaped(engine, 0..swarm.bodies.len()))
        .sum();
    let check = Check::new(escaped == 0, format!("{escaped} escaped"));
    let value = times.map(time).join(" / ");
    report.add_figure(title, value, check);
}

pub(super) fn small(options: &Options, report: &mut Report) {
    let title = "a step of ten bodies".to_owned();
    let swarm = Swarm::new(10, options.seed);
    let ([step], passed) = medians(&title, options, || {
        let mut engine = warm_swarm(&swarm, WARM_UP);
        let step = mean_step(&mut engine, 2000);
        ([step], swarm.escaped(&engine, 0..10) == 0)
    });
    let check = Check::new(passed, "none escaped");
    report.add_figure(title, time(step), check);

    let (bytes, scene) = peak_bytes(|| {
        let mut scene: Box<Scene> = Box::new(Scene::new());
        scene.step(&mut ());
        scene
    });
    let check = Check::new(scene.events().is_empty(), "no events");
    let title = "an empty scene, after a step".to_owned();
    report.add_figure(title, format!("{bytes} bytes"), check);
}

pub(super) fn removal(options: &Options, report: &mut Report) {
    const REMOVALS: usize = 200;
    let level = Level::new(options.size(200_000, 4000), options.seed);
    let size = level.cells.len();
    let title = format!("removing one of {} statics, and a step", count(size));
    let ([mean, worst], passed) = medians(&title, options, || {
        let (mut engine, mut laps) = (Jostle::new(Setup::default()), Laps::default());
        for (number, &cell) in level.cells.iter().enumerate() {
            engine.spawn(number, &Body::tile(TILE, cell));
        }
        mean_step(&mut engine, WARM_UP);
        let mut passed = true;
        for number in (0..size).step_by(size / REMOVALS) {
            let center = engine.position(number);
            let found = |scene: &Scene| scene.query_point(center, QueryFilter::default()).count();
            passed &= found(&engine.scene) == 1;
            laps.time(|| {
                engine.despawn(number);
                engine.step()
            });
            passed &= found(&engine.scene) == 0;
        }
        let worst = laps.0.iter().copied().fold(0.0, f64::max);
        ([laps.mean(), worst], passed)
    });
    let value = format!("{}, at worst {}", time(mean), time(worst));
    let check = Check::new(passed, "each found before, and not after");
    report.add_figure(title, value, check);
}

pub(super) fn spawn_and_query(options: &Options, report: &mut Report) {
    let size = options.size(100_000, 2000);
    let title = format!("a spawn and a query, in turn {} times", count(size));
    let ([still, moving], passed) = medians(&title, options, || {
        let runs = [false, true].map(|is_dynamic| {
            let (mut scene, mut random): (Scene, _) = (Scene::new(), Random(options.seed));
            let is_found = |_: &usize| {
                let position = random.vector(0.0, side_for(size));
                let mut object = Object::at(position).with_collider(Collider::circle(5.0));
                if is_dynamic {
                    object = object.with_rigidbody(Rigidbody::dynamic());
                }
                let object = scene.spawn(object).expect("the body is valid");
                let own = scene.colliders_of(object).next();
                let mut found = scene.query_point(position, QueryFilter::default());
                found.any(|collider| Some(collider) == own)
            };
            timed(|| (0..size).filter(is_found).count())
        });
        let passed = runs.iter().all(|&(_, found)| found == size);
        (runs.map(|(seconds, _)| seconds / size as f64), passed)
    });
    let value = format!("{} if static, {} if dynamic", time(still), time(moving));
    report.add_figure(title, value, Check::new(passed, "each found at once"));
}

/// The uniform boxes of the pairs scene as moving triggers, with and without one far away.
pub(super) fn stray(options: &Options, report: &mut Report) {
    let size = options.size(10_000, 1000);
    let title = format!("a step of {} boxes and one at (10⁶, 10⁶)", count(size));
    let field = Field::new(
        Spread::Uniform,
        size,
        side_for(size),
        &mut Random(options.seed),
    );
    let play = |stray: Option<Vec2>| {
        let mut engine = Jostle::new(Setup::default());
        let movers = (field.movers.iter()).map(|mover| (mover.center, mover.size, mover.velocity));
        let stray = stray.map(|center| (center, Vec2::new(8.0, 8.0), Vec2::new(60.0, 0.0)));
        for (center, size, velocity) in movers.chain(stray) {
            let object = Object::at(center)
                .with_collider(Collider::rect(size.x, size.y).trigger())
                .with_rigidbody(Rigidbody::kinematic().with_velocity(velocity));
            engine.scene.spawn(object).expect("the body is valid");
        }
        mean_step(&mut engine, WARM_UP);
        let mut laps = Laps::default();
        let enters: Vec<_> = (0..60).map(|_| laps.time(|| engine.step())).collect();
        (laps.mean(), enters)
    };
    let ([with, without], passed) = medians(&title, options, || {
        let (with, without) = (play(Some(Vec2::new(1e6, 1e6))), play(None));
        ([with.0, without.0], with.1 == without.1)
    });
    let value = against(with, without, "one without it");
    let check = Check::new(passed, "as many Enters in each step");
    report.add_figure(title, value, check);
}

pub(super) fn snapshot(options: &Options, report: &mut Report) {
    const TURNS: usize = 100;
    let size = options.size(1000, 100);
    let title = format!("a snapshot and a restore of {} bodies", count(size));
    let swarm = Swarm::new(size, options.seed);
    let ([copying, stepping], passed) = medians(&title, options, || {
        let mut engine = warm_swarm(&swarm, WARM_UP);
        let mut saved = engine.scene.clone();
        let (mut copies, mut steps, mut passed) = (Laps::default(), Laps::default(), true);
        for _ in 0..TURNS {
            copies.time(|| saved.clone_from(&engine.scene));
            engine.step();
            let first_try = engine.scene.state_hash();
            copies.time(|| engine.scene.clone_from(&saved));
            steps.time(|| engine.step());
            passed &= engine.scene.state_hash() == first_try;
        }
        ([2.0 * copies.mean(), steps.mean()], passed)
    });
    let value = against(copying, stepping, "a step");
    let check = Check::new(passed, "each replayed step the same");
    report.add_figure(title, value, check);
}
