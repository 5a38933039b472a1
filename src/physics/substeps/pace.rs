//! How many substeps an island takes.
//!
//! It takes as many as keep its contacts within [`GIVE`]. A small one can afford to be finer.

use super::Substepper;
use crate::tolerances::*;

pub(super) fn knob(name: &'static str, default: f64) -> f64 {
    static K: once_cell::sync::Lazy<std::collections::BTreeMap<String, f64>> =
        once_cell::sync::Lazy::new(|| {
            std::env::vars()
                .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
                .collect()
        });
    K.get(name).copied().unwrap_or(default)
}

#[derive(Debug, Default)]
pub(super) struct Pace {
    /// Of the whole step.
    pub seconds: f64,
    /// How much of the step has passed.
    pub time: f64,
    /// The share of the step that the next substep takes.
    pub length: f64,
    /// The share that the impulses are for.
    pub impulse_length: f64,
    /// How many are to come.
    pub left: usize,

    /// The fastest approach that is to be stopped, and the fastest turn of an outline or a joint.
    approach: f64,
    spin: f64,
    /// The greatest acceleration that a contact bears, and the mean.
    load: f64,
    overlap: f64,
}

impl Pace {
    pub fn new(seconds: f64) -> Self {
        Self {
            seconds,
            length: 1.0,
            impulse_length: 1.0,
            left: 1,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn note_approach(&mut self, approach: f64) {
        self.approach = self.approach.max(approach);
    }

    #[inline(always)]
    pub fn note_spin(&mut self, spin: f64) {
        self.spin = self.spin.max(spin.abs());
    }

    #[inline(always)]
    pub fn note_load(&mut self, load: f64) {
        self.load = self.load.max(load);
    }

    #[inline(always)]
    pub fn note_overlap(&mut self, overlap: f64) {
        self.overlap = self.overlap.max(overlap.min(GIVE));
    }

    pub fn advance(&mut self) {
        self.left -= 1;
        self.time = 1.0 - self.left as f64 * self.length;
    }

    /// Returns what the last substep's impulses must be multiplied by for the next.
    pub fn rescale_impulses(&mut self) -> f32 {
        (self.length / std::mem::replace(&mut self.impulse_length, self.length)) as f32
    }

    pub fn iterations(&self, size: usize) -> usize {
        ((knob("ITER", 300.0) * self.length) as usize / size.max(1)).clamp(1, 32)
    }

    /// How far two shapes may move on each other before their contact is measured again, in pixels.
    pub fn tolerance(&self, size: usize) -> f64 {
        (size as f64 * 0.005).clamp(0.02, knob("TOL", 0.25))
    }

    /// How many substeps a whole step should have.
    fn count(&self, size: usize, has_joints: bool) -> f64 {
        let affordable = |work: f64| work / size.max(1) as f64;
        let needed = (self.approach / knob("GIVE", GIVE))
            .max((self.load / knob("LOAD", 0.05)).sqrt().min(affordable(64_000.0)))
.max((self.load / GIVE).sqrt())
            .max(self.overlap * knob("OVER", SUBSTEPS_FOR_OVERLAP))
            .max(self.spin / SUBSTEP_TURN);
        let wanted = (self.approach / knob("FINE", 0.5))
            .max((self.load / knob("FLOAD", 0.005)).sqrt())
            .max(self.spin / (0.25 * SUBSTEP_TURN));
        let fewest = if has_joints { 8.0 } else { knob("MIN", 4.0) };
        (needed.min(affordable(knob("WORK", 200_000.0))).min(512.0))
            .max(wanted.min(affordable(knob("FWORK", 300.0))).min(64.0))
            .max(fewest)
    }
}

impl Substepper {
    /// Shortens the substeps if what has been noted asks for it. They never lengthen, since that
    /// would give the springs energy.
    pub(super) fn keep_pace(&mut self) {
        self.pace.note_spin(self.joints.fastest_turn());
        self.pace
            .note_spin(knob("SW", 3.0) * SUBSTEP_TURN * self.joints.fastest_swing().sqrt());
        let count = self.pace.count(self.size(), self.joints.len() > 0);
        let left = (count * (1.0 - self.pace.time)).round() as usize;
        if left > self.pace.left {
            let length = (1.0 - self.pace.time) / left as f64;
            let shortening = std::mem::replace(&mut self.pace.length, length) - length;
            self.pace.left = left;
            self.keep_falls_exact(shortening);
            let (rate, reach) = self.closing();
            self.bundles.allow_closing(rate, reach);
        }
    }
}
