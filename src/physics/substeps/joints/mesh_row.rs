//! One row of each of a mesh bundle's joints, and the impulse that it asks for.

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::Aim;
use crate::physics::substeps::bundle::{Lanes, Twists, load, load_both};
use crate::tolerances::{MESH_DAMPING, MESH_PHASE};

/// A flag is 1 or 0, and a lane with no such row is all zeros.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowLanes {
    /// A flag for each coordinate.
    pub coordinate: [Lanes; 3],
    /// The push on the second body, and the torque on each that goes with it.
    pub way: [Lanes; 2],
    pub arms: [Lanes; 2],
    /// The effective mass, and how far the coordinate is past its target.
    pub mass: Lanes,
    pub error: Lanes,
    /// The part of the error that its spring is not stretched by. The next step closes it.
    pub excess: Lanes,
    pub impulse: Lanes,
    pub bounds: [Lanes; 2],
    pub target: Lanes,
    pub is_motor: Lanes,
    /// Zero for what is not a spring. The second is the phase of its cycle in a step.
    pub spring_mass: Lanes,
    pub frequency: Lanes,
    pub damping: Lanes,
}

#[inline(always)]
pub(super) fn is_set<S: Simd>(simd: S, flags: &Lanes) -> mask32x8<S> {
    load(simd, flags).simd_gt(0.0)
}

impl RowLanes {
    #[inline(always)]
    pub fn rate<S: Simd>(&self, simd: S, [Twists(a), Twists(b)]: [Twists<S>; 2]) -> f32x8<S> {
        let (way, arms) = (load_both(simd, &self.way), load_both(simd, &self.arms));
        (b[0] - a[0]) * way[0] + (b[1] - a[1]) * way[1] + (b[2] * arms[1] - a[2] * arms[0])
    }

    /// Whether the coordinate is on a side of its target that the row forbids.
    #[inline(always)]
    fn is_violated<S: Simd>(&self, simd: S) -> mask32x8<S> {
        let (error, bounds) = (load(simd, &self.error), load_both(simd, &self.bounds));
        error.simd_lt(0.0) & bounds[1].simd_gt(0.0) | error.simd_gt(0.0) & bounds[0].simd_lt(0.0)
    }

    /// Whether it is a motor or a spring.
    #[inline(always)]
    pub fn is_driven<S: Simd>(&self, simd: S) -> mask32x8<S> {
        is_set(simd, &self.is_motor) | is_set(simd, &self.frequency)
    }

    /// Whether it has an error that it is there to close.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, simd: S) -> mask32x8<S> {
        self.is_violated(simd) & load(simd, &self.mass).simd_gt(0.0) & !self.is_driven(simd)
    }

    /// Keeps this share of its spring's stretch.
    #[inline(always)]
    pub fn ease<S: Simd>(&mut self, simd: S, share: f32) {
        let error = load(simd, &self.error);
        let excess = error - (error - load(simd, &self.excess)) * share;
        self.excess = (self.holds(simd).select(excess, f32x8::splat(simd, 0.0))).to_array();
    }

    /// The change of impulse that holds the coordinate.
    #[inline(always)]
    pub fn holding<S: Simd>(&self, simd: S, rate: f32x8<S>, aim: Aim, length: f32) -> f32x8<S> {
        let (error, is_violated) = (load(simd, &self.error), self.is_violated(simd));
        let (mass, drift) = (load(simd, &self.mass), error * (1.0 / length));
        let within = -(rate + drift) * mass;
        if aim == Aim::Velocities {
            return is_violated.select(-rate * mass, within);
        }
        // As a damped spring. A rigid row that also closed its error would ring.
        let softness = 1.0 / (MESH_PHASE * (2.0 * MESH_DAMPING + MESH_PHASE));
        let stretch = error - load(simd, &self.excess);
        let bias = stretch * (MESH_PHASE / (2.0 * MESH_DAMPING + MESH_PHASE) / length);
        let sprung = ((rate + bias) * mass + load(simd, &self.impulse) * softness)
            * (-1.0 / (1.0 + softness));
        is_violated.select(sprung, within)
    }

    /// The same for the lanes that have a motor or a spring. The rest keep `held`.
    #[inline(always)]
    pub fn driving<S: Simd>(
        &self,
        simd: S,
        rate: f32x8<S>,
        aim: Aim,
        length: f32,
        held: f32x8<S>,
    ) -> f32x8<S> {
        let (mass, zero) = (load(simd, &self.mass), f32x8::splat(simd, 0.0));
        let driven =
            is_set(simd, &self.is_motor).select((load(simd, &self.target) - rate) * mass, held);
        let mut sprung = zero;
        if aim == Aim::Positions {
            // See `Linkage::weigh_rows`.
            let (swung, frequency) = (load(simd, &self.spring_mass), load(simd, &self.frequency));
            let phase = frequency * length;
            let weight =
                swung * phase * (load(simd, &self.damping) * 2.0 + phase * (phase * 2.0).min(1.0));
            let push = -swung * frequency * phase * load(simd, &self.error);
            let wanted =
                (push - weight * rate - load(simd, &self.impulse)) * (mass / (mass + weight));
            sprung = mass.simd_gt(0.0).select(wanted, zero);
        }
        is_set(simd, &self.frequency).select(sprung, driven)
    }
}
