use std::time::{Duration, Instant};

/// On `wasm32-unknown-unknown`, reading the time panics.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// How long each phase of the last step took. See [`Scene::timings`](crate::Scene::timings).
///
/// All are zero on `wasm32-unknown-unknown`, which has no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// Freezing and thawing, and the components' `update`.
    pub update: Duration,
    /// Forces, gravity, and finding what is near what.
    pub broad_phase: Duration,
    /// Measuring what touches.
    pub contacts: Duration,
    /// Solving and moving.
    pub solve: Duration,
    /// Updating the pairs, and sleep.
    pub pairs: Duration,
    /// Callbacks, and the components' `late_update`.
    pub callbacks: Duration,
}

impl Timings {
    /// The whole step.
    pub fn total(&self) -> Duration {
        self.update + self.broad_phase + self.contacts + self.solve + self.pairs + self.callbacks
    }
}

pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(HAS_CLOCK.then(Instant::now))
    }

    pub fn lap(&mut self) -> Duration {
        let before = std::mem::replace(self, Self::start());
        (self.0.zip(before.0)).map_or(Duration::ZERO, |(now, before)| now - before)
    }
}
