//! Runs many seeds on every core, and tells of each failure as it is found.

use std::env;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::exceptions::is_excused;
use crate::families::Series;
use crate::picture;
use crate::plan::Plan;
use crate::play::{Play, State};
use crate::report::{self, Outcome};
use crate::rules::{Breach, Judge};

/// A run draws no more pictures than this. Run a seed alone to see one of the rest.
const MOST_PICTURES: usize = 200;

/// Runs these seeds, or those that the environment asks for, and fails at the end if any did.
pub fn run(series: &Series, seeds: impl IntoIterator<Item = u64>, most_excused: f64) {
    let seeds = chosen(series, seeds);
    let (next, pictures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut outcomes = Vec::new();
        while let Some(&seed) = seeds.get(next.fetch_add(1, Ordering::Relaxed)) {
            outcomes.push(try_seed(series, seed, &pictures));
        }
        outcomes
    };
    let mut outcomes: Vec<Outcome> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        let results = workers.into_iter().map(|worker| worker.join().unwrap());
        results.flatten().collect()
    });
    outcomes.sort_by_key(|outcome| outcome.seed);
    report::print(series, &outcomes);
    let missed = || outcomes.iter().filter(|outcome| outcome.has_failed());
    let failed: Vec<u64> = missed()
        .filter(|outcome| !outcome.is_excused)
        .map(|outcome| outcome.seed)
        .collect();
    assert!(failed.is_empty(), "the seeds {failed:?} failed");
    let (excused, most) = (missed().count(), (most_excused * seeds.len() as f64).ceil());
    assert!(
        excused as f64 <= most,
        "{excused} of {} scenes needed an exception",
        seeds.len()
    );
}

pub fn chosen(series: &Series, usual: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut seeds: Vec<u64> = usual.into_iter().collect();
    if let Ok(text) = env::var("JOSTLE_SEED") {
        let number = |part: &str| -> u64 {
            let parsed = part.trim().parse();
            parsed.unwrap_or_else(|_| panic!("JOSTLE_SEED is {text:?}, not like 17,40..50"))
        };
        let range = |part: &str| match part.split_once("..") {
            Some((from, to)) => number(from)..number(to),
            None => number(part)..number(part) + 1,
        };
        seeds = text.split(',').flat_map(range).collect();
    }
    let family = env::var("JOSTLE_FAMILY").ok();
    let is_wanted = |&seed: &u64| {
        family
            .as_ref()
            .is_none_or(|name| name == series.family_of(seed).name)
    };
    seeds.retain(is_wanted);
    let names: Vec<&str> = series.families.iter().map(|family| family.name).collect();
    assert!(
        !seeds.is_empty(),
        "none of the seeds is of the family {family:?}; the families are {names:?}"
    );
    seeds
}

/// Returns the judge, and the time that the library's steps took.
fn play_out(plan: &Plan) -> (Judge<'_>, Duration) {
    let mut after: Vec<State> = plan.items.iter().map(State::at_start).collect();
    let mut play = Play::new(plan);
    play.read(&mut after);
    let (mut judge, mut before) = (Judge::new(plan, &after), after.clone());
    let mut time = Duration::ZERO;
    while !judge.is_done() {
        play.drive(&mut after);
        before.copy_from_slice(&after);
        let start = Instant::now();
        let stepped = catch_unwind(AssertUnwindSafe(|| play.step()));
        time += start.elapsed();
        if stepped.is_ok() {
            play.read(&mut after);
            judge.check(&before, &after);
        } else {
            judge.note_breakdown(&before);
        }
    }
    (judge, time)
}

fn try_seed(series: &Series, seed: u64, pictures: &AtomicUsize) -> Outcome {
    let (start, plan, family) = (
        Instant::now(),
        series.generate(seed),
        series.family_of(seed).name,
    );
    let (judge, stepping) = play_out(&plan);
    let outcome = Outcome {
        seed,
        family,
        bodies: plan.bodies().len(),
        steps: judge.steps,
        stepping,
        judging: start.elapsed() - stepping,
        worst: (judge.findings.iter())
            .map(|(&check, finding)| (check, finding.worst.figure))
            .collect(),
        is_excused: (judge.findings.iter())
            .all(|(&check, finding)| is_excused(&plan, check, finding.worst.figure)),
    };
    let mut text = String::new();
    for (check, finding) in &judge.findings {
        let (first, worst) = (describe(&finding.first), describe(&finding.worst));
        let unit = check.unit();
        write!(
            text,
            "\n  rule {check} ({unit}): first {first}; worst {worst}"
        )
        .unwrap();
        if pictures.fetch_add(1, Ordering::Relaxed) < MOST_PICTURES {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR"));
            let path = path.join(format!("{}-{seed}-{check:?}.png", series.name));
            picture::save(&path, &plan, &finding.states, &finding.first.items);
            write!(text, "\n    {}", path.display()).unwrap();
        }
    }
    if outcome.has_failed() {
        let verdict = if outcome.is_excused {
            ", a known exception"
        } else {
            ""
        };
        println!(
            "{} seed {seed}, {family}{verdict}: {plan}{text}",
            series.name
        );
    }
    outcome
}

fn describe(breach: &Breach) -> String {
    let items = &breach.items[..breach.items.len().min(4)];
    let (figure, limit, step) = (breach.figure, breach.limit, breach.step);
    format!("{figure:.3} > {limit:.3} in step {step}, items {items:?}")
}
