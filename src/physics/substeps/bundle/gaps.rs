//! Follows a bundle's gaps, and says from them how fast each point may close.

use fearless_simd::{f32x8, prelude::*};

use super::{AMPLE, Bundle, Lanes, Speeds, Twist, Twists, load, load_both};
use crate::tolerances::{KEEP_TOUCH, SHUT_GAP, SHUT_SUBSTEPS};

/// What the bodies' displacements have done to a bundle. Masks have a bit for each lane.
pub(in crate::physics::substeps) struct Survey {
    /// Those that must be measured again.
    pub stale: u32,
    /// Those that touch and push for the first time in this step.
    pub touching: u32,
    /// The sum of each impulse times the growth of its gap.
    pub work: f32,
    /// The most that an impulse changes the speed of its own two bodies.
    pub load: f32,
}

impl Bundle {
    /// Brings the gaps up to date with the bodies' displacements.
    #[inline(always)]
    pub fn survey<S: Simd>(
        &mut self,
        simd: S,
        shifts: &[Twist],
        time: f32,
        tolerance: f32,
    ) -> Survey {
        let sides @ [Twists(a), Twists(b)] = Twists::gather_both(simd, shifts, &self.slots);
        let (parted, base) = (self.parting(simd, sides), load_both(simd, &self.base_gaps));
        let climbed = load(simd, &self.climb) * time;
        let (gaps, before) = (
            [base[0] + parted[0] - climbed, base[1] + parted[1] - climbed],
            load_both(simd, &self.gaps),
        );
        self.gaps = [gaps[0].to_array(), gaps[1].to_array()];
        let growth = [gaps[0] - before[0], gaps[1] - before[1]];

        let (shift, angles) = (
            load_both(simd, &self.measured_shift),
            load_both(simd, &self.measured_angles),
        );
        let reaches = load_both(simd, &self.reaches);
        let turned = (a[2] - angles[0]).abs() * reaches[0] + (b[2] - angles[1]).abs() * reaches[1];
        let moved = (a[0] - b[0] - shift[0])
            .abs()
            .max((a[1] - b[1] - shift[1]).abs());
        let (gap, closing) = (gaps[0].min(gaps[1]), -growth[0].min(growth[1]).min(0.0));
        // A plane that the two are well clear of keeps them apart, however old it is.
        let clearance = gap - load(simd, &self.overhang);
        let is_near = (clearance - (turned + closing) * 2.0).simd_lt(2.0 * KEEP_TOUCH as f32);
        let stale = is_near & (moved + turned).simd_gt(tolerance);

        let (pushes, masses) = (
            load_both(simd, &self.impulses.normal),
            load_both(simd, &self.inverse_masses),
        );
        let touching = gap.simd_lt(KEEP_TOUCH as f32);
        Survey {
            stale: stale.to_bitmask() as u32 & !self.footings,
            touching: touching.to_bitmask() as u32 & self.untouched & self.has_pushed,
            work: sum((pushes[0] * growth[0] + pushes[1] * growth[1]).to_array()),
            load: ((pushes[0] + pushes[1]) * (masses[0] + masses[1])).reduce_max(),
        }
    }

    /// Lets each point close its gap at this rate. Overlap asks for no speed: it is only kept from
    /// growing. Beyond `reach`, a point does not hold.
    #[inline(always)]
    pub fn allow_closing<S: Simd>(&mut self, simd: S, rate: f32, reach: f32) {
        let (pushes, masses) = (
            load_both(simd, &self.impulses.normal),
            load_both(simd, &self.inverse_masses),
        );
        let push = pushes[0] + pushes[1];
        // A gap that fed back into an impulse which is still borne would make a pile swing ever wider.
        let shut = (push * (masses[0] + masses[1]) * (SHUT_SUBSTEPS / rate) + SHUT_GAP[0])
            .min(SHUT_GAP[1]);
        let shut = push.simd_gt(0.0).select(shut, f32x8::splat(simd, 0.0));
        for (room, gaps) in self.room.iter_mut().zip(&self.gaps) {
            let gaps = load(simd, gaps);
            let ample = f32x8::splat(simd, AMPLE);
            *room = gaps
                .simd_gt(reach)
                .select(
                    ample,
                    (gaps - shut).max(0.0) * rate - load(simd, &self.climb),
                )
                .to_array();
        }
    }

    /// Asks each point to get out to its least gap. Returns the furthest that one has to go.
    #[inline(always)]
    pub fn ask_to_part<S: Simd>(&mut self, simd: S) -> f32 {
        let (gaps, least) = (load_both(simd, &self.gaps), load(simd, &self.least_gap));
        let room = [gaps[0] - least, gaps[1] - least];
        self.room = [room[0].to_array(), room[1].to_array()];
        (self.impulses, self.surface_speed) = Default::default();
        let holds = load(simd, &self.points).simd_gt(0.0);
        holds
            .select(-room[0].min(room[1]), f32x8::splat(simd, 0.0))
            .reduce_max()
    }

    /// The lanes that would bounce, and the points of those that come within `touch` in the time `ahead`.
    #[inline(always)]
    pub fn blows<S: Simd>(
        &self,
        simd: S,
        speeds: &Speeds,
        ahead: f32,
        touch: f32,
        length: f32,
    ) -> (u32, [u32; 2]) {
        let bounces = (load(simd, &self.restitution) * load(simd, &self.points)).simd_gt(0.0);
        let (pushes, masses) = (
            load_both(simd, &self.impulses.normal),
            load_both(simd, &self.inverse_masses),
        );
        let is_light = ((pushes[0] + pushes[1]) * (masses[0] + masses[1]))
            .simd_le(load(simd, &self.least_load) * length);
        let (lively, mut struck) = (bounces & is_light, [0; 2]);
        for (point, struck) in struck.iter_mut().enumerate() {
            let approach = -load(simd, &speeds[point]);
            let arrives = load(simd, &self.gaps[point])
                .simd_lt((approach + load(simd, &self.sag) * ahead) * ahead + touch);
            let is_fast = approach.simd_gt(load(simd, &self.resting_speed));
            *struck = (lively & arrives & is_fast).to_bitmask() as u32;
        }
        (lively.to_bitmask() as u32, struck)
    }
}

/// In one order on every CPU.
#[inline(always)]
fn sum([a, b, c, d, e, f, g, h]: Lanes) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
