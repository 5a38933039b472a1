//! How long the latest frames took.

use std::collections::VecDeque;
use std::time::Duration;

/// Two seconds' worth.
const KEPT: usize = 120;

#[derive(Default)]
pub struct FrameTimes(VecDeque<Duration>);

impl FrameTimes {
    pub fn push(&mut self, time: Duration) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(time);
    }

    pub fn mean(&self) -> Duration {
        self.0.iter().sum::<Duration>() / self.0.len().max(1) as u32
    }

    pub fn worst(&self) -> Duration {
        self.0.iter().copied().max().unwrap_or_default()
    }
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1e3)
}
