//! Whether a scene is in a step. A callback may move the scene away, so the step keeps a hold on
//! the flag and not on the scene.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const IDLE: u8 = 0;
const BEFORE_MOTION: u8 = 1;
const AFTER_MOTION: u8 = 2;
/// A callback has restored a snapshot, and has yet to return.
const CALLED_OFF: u8 = 3;

#[derive(Debug, Default)]
pub(crate) struct Stepping(Arc<AtomicU8>);

/// A step's hold on the scene that it began on. Dropping it ends the step.
pub(crate) struct Hold(Arc<AtomicU8>);

impl Stepping {
    pub fn begin(&self) -> Hold {
        self.0.store(BEFORE_MOTION, Relaxed);
        Hold(self.0.clone())
    }

    pub fn end_motion(&self) {
        self.0.store(AFTER_MOTION, Relaxed);
    }

    pub fn call_off(&self) {
        if self.is_running() {
            self.0.store(CALLED_OFF, Relaxed);
        }
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        matches!(self.0.load(Relaxed), BEFORE_MOTION | AFTER_MOTION)
    }

    pub fn is_before_motion(&self) -> bool {
        self.0.load(Relaxed) == BEFORE_MOTION
    }

    pub fn is_idle(&self) -> bool {
        self.0.load(Relaxed) == IDLE
    }

    #[inline]
    pub fn is_running_for(&self, hold: &Hold) -> bool {
        Arc::ptr_eq(&self.0, &hold.0) && self.is_running()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.store(IDLE, Relaxed);
    }
}
