use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// This many are logged in a row. After that the gaps double.
const LOGGED_AT_ONCE: u64 = 8;

/// Logs a kind of fault ever more rarely, since it may repeat in every frame.
#[derive(Debug, Default)]
pub(crate) struct Warnings(AtomicU64);

impl Warnings {
    pub const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    #[cold]
    pub fn log(&self, fault: impl Display) {
        let count = self.0.fetch_add(1, Relaxed) + 1;
        if count <= LOGGED_AT_ONCE {
            log::warn!("{fault}");
        } else if count.is_power_of_two() {
            log::warn!("{fault} (warning {count}; not all are logged)");
        }
    }
}
