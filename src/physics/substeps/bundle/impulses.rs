//! Finds a bundle's impulses, and gives them to its bodies.

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::{Bundle, Twist, Twists, load, load_both};
use crate::tolerances::BLOCK_CONDITION;

impl Bundle {
    /// Gives the first side an impulse and the second its opposite, each with its own torque.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        [Twists(a), Twists(b)]: &mut [Twists<S>; 2],
        [x, y]: [f32x8<S>; 2],
        torques: [f32x8<S>; 2],
    ) {
        let masses = load_both(simd, &self.inverse_masses);
        let inertias = load_both(simd, &self.inverse_inertias);
        *a = [
            a[0] + x * masses[0],
            a[1] + y * masses[0],
            a[2] + torques[0] * inertias[0],
        ];
        *b = [
            b[0] - x * masses[1],
            b[1] - y * masses[1],
            b[2] - torques[1] * inertias[1],
        ];
    }

    #[inline(always)]
    fn push<S: Simd>(&self, simd: S, sides: &mut [Twists<S>; 2], pushes: [f32x8<S>; 2]) {
        let ([x, y], sum) = (load_both(simd, &self.normal), pushes[0] + pushes[1]);
        let (own, other) = (
            load_both(simd, &self.arms[0]),
            load_both(simd, &self.arms[1]),
        );
        let torques = [
            pushes[0] * own[0] + pushes[1] * own[1],
            pushes[0] * other[0] + pushes[1] * other[1],
        ];
        self.apply(simd, sides, [x * sum, y * sum], torques);
    }

    #[inline(always)]
    fn grip<S: Simd>(&self, simd: S, sides: &mut [Twists<S>; 2], grip: f32x8<S>) {
        let ([x, y], arms) = (
            load_both(simd, &self.normal),
            load_both(simd, &self.friction_arms),
        );
        self.apply(
            simd,
            sides,
            [-y * grip, x * grip],
            [arms[0] * grip, arms[1] * grip],
        );
    }

    #[inline(always)]
    fn twist<S: Simd>(&self, simd: S, sides: &mut [Twists<S>; 2], torque: f32x8<S>) {
        self.apply(simd, sides, [f32x8::splat(simd, 0.0); 2], [torque; 2]);
    }

    #[inline(always)]
    fn bearing<S: Simd>(&self, simd: S) -> mask32x8<S> {
        let [first, second] = load_both(simd, &self.impulses.normal);
        (first + second).simd_gt(0.0)
    }

    /// Works out the effective masses, after a lane's arms or masses have changed.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S) {
        let masses = load_both(simd, &self.inverse_masses);
        let inertias = load_both(simd, &self.inverse_inertias);
        let (own, other) = (
            load_both(simd, &self.arms[0]),
            load_both(simd, &self.arms[1]),
        );
        let (linear, zero) = (masses[0] + masses[1], f32x8::splat(simd, 0.0));
        let first = linear + (inertias[0] * own[0] * own[0] + inertias[1] * other[0] * other[0]);
        let second = linear + (inertias[0] * own[1] * own[1] + inertias[1] * other[1] * other[1]);
        let both = linear + (inertias[0] * own[0] * own[1] + inertias[1] * other[0] * other[1]);
        let (points, one) = (load(simd, &self.points), f32x8::splat(simd, 1.0));
        let (has_one, has_two) = (points.simd_gt(0.0), points.simd_gt(1.0));
        let masses = [
            has_one.select(one / first, zero),
            has_two.select(one / second, zero),
        ];
        // In ratios, since the determinant itself could leave the range of an f32.
        let share = both * masses[1];
        let independence = one - share * (both * masses[0]);
        let is_block = has_two & independence.simd_gt(BLOCK_CONDITION);
        let inverse = is_block.select(masses[0] / independence, zero);
        let arms = load_both(simd, &self.friction_arms);
        let across = linear + (inertias[0] * arms[0] * arms[0] + inertias[1] * arms[1] * arms[1]);
        self.masses = [masses[0].to_array(), masses[1].to_array()];
        self.inverse = [inverse.to_array(), (-inverse * share).to_array()];
        self.coupling = both.to_array();
        self.friction_mass = has_one.select(one / across, zero).to_array();
    }

    /// Applies `share` of the impulses, which become that much.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&mut self, simd: S, velocities: &mut [Twist], share: f32) {
        if !self.bearing(simd).any_true() {
            return;
        }
        let [first, second] = load_both(simd, &self.impulses.normal);
        let (pushes, grip) = (
            [first * share, second * share],
            load(simd, &self.impulses.friction) * share,
        );
        let mut sides = Twists::gather_both(simd, velocities, &self.slots);
        self.push(simd, &mut sides, pushes);
        self.grip(simd, &mut sides, grip);
        self.impulses.normal = [pushes[0].to_array(), pushes[1].to_array()];
        self.impulses.friction = grip.to_array();
        if self.resists_rolling {
            let torque = load(simd, &self.impulses.rolling) * share;
            self.twist(simd, &mut sides, torque);
            self.impulses.rolling = torque.to_array();
        }
        Twists::scatter_both(simd, sides, velocities, &self.slots);
    }

    /// Corrects the impulses so that no point closes faster than its room allows. Returns the changes
    /// of speed that this made.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, velocities: &mut [Twist]) -> f32x8<S> {
        let mut sides = Twists::gather_both(simd, velocities, &self.slots);
        let (parting, room) = (self.parting(simd, sides), load_both(simd, &self.room));
        let (spare, old) = (
            [parting[0] + room[0], parting[1] + room[1]],
            load_both(simd, &self.impulses.normal),
        );
        if !(self.bearing(simd) | spare[0].min(spare[1]).simd_lt(0.0)).any_true() {
            return f32x8::splat(simd, 0.0);
        }
        // With the first impulse from the unbounded answer, one pass gives the bounded one exactly.
        let (inverse, masses) = (
            load_both(simd, &self.inverse),
            load_both(simd, &self.masses),
        );
        let coupling = load(simd, &self.coupling);
        let guess = (-(inverse[0] * spare[0] + inverse[1] * spare[1])).max(-old[0]);
        let second = (old[1] - masses[1] * (spare[1] + coupling * guess)).max(0.0);
        let first = (old[0] - masses[0] * (spare[0] + coupling * (second - old[1]))).max(0.0);
        let pushes = [first - old[0], second - old[1]];
        self.push(simd, &mut sides, pushes);
        self.impulses.normal = [first.to_array(), second.to_array()];
        self.has_pushed |= (first + second).simd_gt(0.0).to_bitmask() as u32;

        if self.resists_rolling {
            let inertias = load_both(simd, &self.inverse_inertias);
            let (old, limit) = (
                load(simd, &self.impulses.rolling),
                load(simd, &self.rolling_arm) * (first + second),
            );
            let rolling = sides[0].0[2] - sides[1].0[2];
            let wanted = old - rolling / (inertias[0] + inertias[1]).max(f32::MIN_POSITIVE);
            let torque = wanted.min(limit).max(-limit);
            self.twist(simd, &mut sides, torque - old);
            self.impulses.rolling = torque.to_array();
        }
        let (old, limit) = (
            load(simd, &self.impulses.friction),
            load(simd, &self.friction) * (first + second),
        );
        let wanted = old - self.sliding(simd, sides) * load(simd, &self.friction_mass);
        let grip = wanted.min(limit).max(-limit);
        self.grip(simd, &mut sides, grip - old);
        self.impulses.friction = grip.to_array();
        let change = pushes[0].abs().max(pushes[1].abs()).max((grip - old).abs());
        Twists::scatter_both(simd, sides, velocities, &self.slots);
        let masses = load_both(simd, &self.inverse_masses);
        change * (masses[0] + masses[1])
    }
}
