//! Running engines in turn, and timing them.

use std::time::Instant;

use cpu_time::ProcessTime;

use crate::report::{Check, Row};

/// A peer this many times slower than the fastest cannot catch up through drift, and runs only once.
const HOPELESS: f64 = 1.5;

/// What the command line asked for.
pub struct Options {
    /// Replaces each scene's own sizes.
    pub size: Option<usize>,
    /// What the scenes are drawn from.
    pub seed: u64,
    /// How often each engine runs each scene.
    pub rounds: usize,
    /// Whether anything but jostle runs.
    pub with_peers: bool,
    /// Whether only the checks matter.
    pub tiny: bool,
    /// The steps after which to draw each layout.
    pub pictures: Vec<usize>,
}

impl Options {
    /// The size to run a scene at.
    pub fn size(&self, full: usize, tiny: usize) -> usize {
        self.size.unwrap_or(self.pick(full, tiny))
    }

    /// For a scene whose checks hold only at its own sizes.
    pub fn pick<T>(&self, full: T, tiny: T) -> T {
        if self.tiny { tiny } else { full }
    }

    /// The same for a scene that has several sizes.
    pub fn sizes(&self, full: &[usize], tiny: usize) -> Vec<usize> {
        let mut sizes: Vec<_> = full.iter().map(|&size| self.size(size, tiny)).collect();
        sizes.dedup();
        sizes
    }
}

/// The seconds that each timed step of one run took.
#[derive(Clone, Debug, Default)]
pub struct Laps(pub Vec<f64>);

impl Laps {
    /// Times one step.
    pub fn time<R>(&mut self, step: impl FnOnce() -> R) -> R {
        let (seconds, result) = timed(step);
        self.0.push(seconds);
        result
    }

    /// Times one step by the processor's clock, which stops while another program has the core.
    /// Reading it is a system call, so it suits only long steps.
    pub fn time_on_cpu<R>(&mut self, step: impl FnOnce() -> R) {
        let start = ProcessTime::now();
        std::hint::black_box(step());
        self.0.push(start.elapsed().as_secs_f64());
    }

    /// Forgets the steps that only warmed up.
    pub fn after(mut self, warm_up: usize) -> Self {
        self.0.drain(..warm_up);
        self
    }

    /// The time of the run.
    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The 99th percentile over the median.
    pub fn spike(&self) -> f64 {
        quantile(self.0.iter().copied(), 0.99) / median(self.0.iter().copied())
    }
}

/// The seconds that `work` takes, and its result.
pub fn timed<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The middle value, or the upper of the middle two.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// An engine or an index, and how to make one.
#[derive(Clone, Copy)]
pub struct Entrant<M> {
    /// jostle's own entrants have names that start with "jostle".
    pub name: &'static str,
    /// Given to the scene for each run.
    pub make: M,
}

/// One entrant's runs of a scene, a round each.
pub struct Runs<O> {
    /// The entrant's.
    pub name: &'static str,
    /// The timed steps.
    pub laps: Vec<Laps>,
    /// What the scene found afterwards.
    pub outcomes: Vec<O>,
}

impl<O> Runs<O> {
    /// The median of the rounds' times.
    pub fn seconds(&self) -> f64 {
        median(self.laps.iter().map(Laps::mean))
    }
}

/// Which peers go on after the first round.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    /// Those that may turn out fastest.
    Fastest,
    /// Every one, since each has a ratio of its own.
    Whole,
}

/// The runs of one scene.
pub struct Race<O> {
    /// jostle's, in the order entered.
    pub ours: Vec<Runs<O>>,
    /// Everyone else's.
    pub peers: Vec<Runs<O>>,
}

impl<O> Race<O> {
    /// Has the entrants take turns. jostle's must come first.
    pub fn run<M: Copy>(
        title: &str,
        options: &Options,
        entrants: &[Entrant<M>],
        run: impl FnMut(M) -> (Laps, O),
    ) -> Self {
        Self::run_with(Field::Fastest, title, options, entrants, run)
    }

    /// The same, with a choice of which peers go on.
    pub fn run_with<M: Copy>(
        field: Field,
        title: &str,
        options: &Options,
        entrants: &[Entrant<M>],
        mut run: impl FnMut(M) -> (Laps, O),
    ) -> Self {
        eprintln!("running {title}");
        let own = entrants.partition_point(|entrant| entrant.name.starts_with("jostle"));
        let entrants = &entrants[..if options.with_peers {
            entrants.len()
        } else {
            own
        }];
        let blank = |entrant: &Entrant<M>| Runs {
            name: entrant.name,
            laps: Vec::new(),
            outcomes: Vec::new(),
        };
        let mut all: Vec<_> = entrants.iter().map(blank).collect();
        let mut cutoff = f64::INFINITY;
        for round in 0..options.rounds {
            for (at, (entrant, runs)) in entrants.iter().zip(&mut all).enumerate() {
                if round == 0 || at < own || runs.laps[0].mean() <= cutoff {
                    let (laps, outcome) = run(entrant.make);
                    runs.laps.push(laps);
                    runs.outcomes.push(outcome);
                }
            }
            if field == Field::Fastest {
                cutoff = cutoff_among(&all[own..]);
            }
        }
        let peers = all.split_off(own);
        Self { ours: all, peers }
    }

    /// Every entrant's outcomes, jostle's first.
    pub fn outcomes(&self) -> impl Iterator<Item = &O> {
        (self.ours.iter().chain(&self.peers)).flat_map(|runs| &runs.outcomes)
    }

    /// What a check that compares the entrants' answers can claim.
    pub fn agreement(&self) -> &'static str {
        match self.peers[..] {
            [] => "with no peer to compare",
            _ => "the same as the peers'",
        }
    }

    /// Each peer's time over that of jostle's first entrant, as the median of the rounds.
    pub fn ratios(&self) -> Vec<(&'static str, f64)> {
        let ratio = |peer: &Runs<O>| {
            let rounds = peer.laps.iter().zip(&self.ours[0].laps);
            median(rounds.map(|(theirs, ours)| theirs.mean() / ours.mean()))
        };
        self.peers
            .iter()
            .map(|peer| (peer.name, ratio(peer)))
            .collect()
    }

    /// The table's row for one of jostle's entrants. `remark` describes a peer's outcome.
    pub fn row(
        &self,
        title: String,
        ours: &Runs<O>,
        check: Check,
        remark: impl Fn(&O) -> String,
    ) -> Row {
        let ratio_in = |round: usize| Some(fastest(&self.peers, round)? / ours.laps[round].mean());
        let ratios: Option<Vec<_>> = (0..ours.laps.len()).map(ratio_in).collect();
        let mut peers: Vec<_> = (self.peers.iter())
            .map(|peer| (peer.name, peer.seconds(), remark(&peer.outcomes[0])))
            .collect();
        peers.sort_by(|a, b| a.1.total_cmp(&b.1));
        Row {
            title,
            seconds: ours.seconds(),
            peers,
            ratio: ratios.map(median),
            spike: Some(median(ours.laps.iter().map(Laps::spike))),
            check,
        }
    }
}

/// The slowest first round that earns a peer more: the runner-up's, unless that is hopeless.
fn cutoff_among<O>(peers: &[Runs<O>]) -> f64 {
    let mut times: Vec<_> = peers.iter().map(|peer| peer.laps[0].mean()).collect();
    times.sort_by(f64::total_cmp);
    match times[..] {
        [first, second, ..] => second.min(HOPELESS * first),
        _ => f64::INFINITY,
    }
}

fn fastest<O>(peers: &[Runs<O>], round: usize) -> Option<f64> {
    let times = peers.iter().filter_map(|peer| peer.laps.get(round));
    times.map(Laps::mean).reduce(f64::min)
}
