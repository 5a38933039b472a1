//! How many threads a scene's steps may use.

use crate::error::Error;
use crate::limits::MAX_THREADS;
use crate::scene::Scene;
use crate::workers::Workers;

impl<G> Scene<G> {
    /// How many threads a step may use, the caller's among them. It starts at 1.
    pub fn threads(&self) -> usize {
        self.workers.count()
    }

    /// Lets a step use this many threads, from 1 to [`MAX_THREADS`]. Needs the feature `parallel`.
    ///
    /// They share the search for pairs among many thousands of moving colliders, and the islands that
    /// spin or have joints. One island is solved on one thread. Every count gives the same bits and
    /// the same events, and callbacks stay on the caller's thread.
    ///
    /// A clone shares the threads. Restoring a snapshot or loading a save leaves the count as it is.
    pub fn set_threads(&mut self, count: usize) {
        let workers = match count {
            _ if count == self.threads() => return,
            1..=MAX_THREADS => Workers::new(count).map_err(|cause| {
                Error::invalid(
                    "threads",
                    count,
                    format_args!("as many as the system can start ({cause})"),
                )
            }),
            _ => Err(Error::invalid(
                "threads",
                count,
                format_args!("from 1 to {MAX_THREADS}"),
            )),
        };
        match workers {
            Ok(workers) => self.workers = workers,
            Err(error) => self.errors.report(error),
        }
    }
}
