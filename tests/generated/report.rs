//! The tables that end a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use crate::families::Series;
use crate::rules::Check;

/// How one scene went.
pub struct Outcome {
    pub seed: u64,
    pub family: &'static str,
    pub bodies: usize,
    pub steps: u32,
    pub stepping: Duration,
    pub judging: Duration,
    /// The worst figure of each check that failed.
    pub worst: Vec<(Check, f64)>,
    /// Whether all of those are known exceptions.
    pub is_excused: bool,
}

impl Outcome {
    pub fn has_failed(&self) -> bool {
        !self.worst.is_empty()
    }
}

pub fn print(series: &Series, outcomes: &[Outcome]) {
    println!(
        "\n{:<24}{:>6}{:>7}{:>12}{:>7}",
        "family and rule", "run", "failed", "worst", "seed"
    );
    for family in series.families {
        let is_member = |outcome: &&Outcome| outcome.family == family.name;
        let members: Vec<&Outcome> = outcomes.iter().filter(is_member).collect();
        if !members.is_empty() {
            print_group(family.name, &members);
        }
    }
    let mut all: Vec<&Outcome> = outcomes.iter().collect();
    print_group(&format!("all {}", series.name), &all);
    print_times(&mut all);
}

fn print_group(name: &str, outcomes: &[&Outcome]) {
    let failed = outcomes
        .iter()
        .filter(|outcome| outcome.has_failed())
        .count();
    println!("{name:<24}{:>6}{failed:>7}", outcomes.len());
    let mut rows: BTreeMap<Check, (usize, f64, u64)> = BTreeMap::new();
    for outcome in outcomes {
        for &(check, figure) in &outcome.worst {
            let (failed, worst, seed) = rows.entry(check).or_default();
            *failed += 1;
            if figure > *worst {
                (*worst, *seed) = (figure, outcome.seed);
            }
        }
    }
    for (check, (failed, worst, seed)) in rows {
        println!(
            "  {check:<28}{failed:>7}{worst:>12.3}{seed:>7}  {}",
            check.unit()
        );
    }
}

fn print_times(outcomes: &mut [&Outcome]) {
    let total = |of: fn(&Outcome) -> f64| outcomes.iter().map(|&one| of(one)).sum::<f64>();
    println!(
        "\n{:.1} million steps of a body: {:.1} s in the library and {:.1} s in the judge. The slowest:",
        total(|one| one.bodies as f64 * f64::from(one.steps)) / 1e6,
        total(|one| one.stepping.as_secs_f64()),
        total(|one| one.judging.as_secs_f64()),
    );
    outcomes.sort_by_key(|outcome| Reverse(outcome.stepping));
    for outcome in outcomes.iter().take(8) {
        let Outcome {
            seed,
            family,
            bodies,
            steps,
            stepping,
            ..
        } = outcome;
        println!("  seed {seed}, {family}: {stepping:.2?} for {steps} steps of {bodies} bodies");
    }
}
