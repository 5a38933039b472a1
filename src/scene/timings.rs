use std::time::{Duration, Instant};

/// How long each phase of the last step took. See [`Scene::timings`](crate::Scene::timings).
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

pub(super) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn lap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.0, Instant::now());
        self.0 - before
    }
}
