//! Eight contact constraints that share no body, and the arithmetic on them.
//!
//! Every operation is a plain IEEE one on each lane, so the SIMD width changes no bit.

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};

use crate::tolerances::{BLOCK_CONDITION, KEEP_TOUCH, SHUT_GAP, SHUT_SUBSTEPS, TOUCH};

pub(super) const LANES: usize = 8;

/// The room of a constraint that does not hold at the moment. Infinity would spoil sums.
pub(super) const AMPLE: f32 = 1e9;

/// A body's velocity or displacement: x, y and the angle. The fourth only makes it one load.
pub(super) type Twist = [f32; 4];

pub(super) type Lanes = [f32; LANES];

/// What a bundle's constraints push with.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impulses {
    pub normal: [Lanes; 2],
    pub friction: Lanes,
    pub rolling: Lanes,
}

/// Arrays of two go by side, or by point where that is said. An unused lane is all zeros.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Bundle {
    pub slots: [[u32; LANES]; 2],
    /// It points at the first side.
    pub normal: [Lanes; 2],
    /// The moment arm of the normal, by side and then by point.
    pub arms: [[Lanes; 2]; 2],
    pub impulses: Impulses,
    /// By point: how fast it may close. Below zero, how fast it must part.
    pub room: [Lanes; 2],
    /// By point: the effective mass, or zero if there is no such point.
    masses: [Lanes; 2],
    /// How a push at one point moves the other.
    coupling: Lanes,
    /// The first row of the inverse of the two points' matrix, or zeros if they are as good as one.
    inverse: [Lanes; 2],
    pub inverse_masses: [Lanes; 2],
    pub inverse_inertias: [Lanes; 2],
    /// Both points are on one tangent, so they share their friction.
    pub friction_arms: [Lanes; 2],
    friction_mass: Lanes,
    pub friction: Lanes,
    /// How fast the surfaces slide when the bodies do not.
    pub surface_speed: Lanes,
    /// How fast a footing rises from the body that it is on.
    pub climb: Lanes,
    /// The most torque against rolling, for each unit of normal force.
    pub rolling_arm: Lanes,

    /// By point: the gap that it would have if neither body had been displaced, and its gap now.
    pub base_gaps: [Lanes; 2],
    pub gaps: [Lanes; 2],
    /// The first side's displacement less the second's, and their angles, when it was measured.
    pub measured_shift: [Lanes; 2],
    pub measured_angles: [Lanes; 2],
    /// How far a turn of one radian can move the outline of each side.
    pub reaches: [Lanes; 2],
    pub points: Lanes,
    pub restitution: Lanes,
    /// A slower approach does not bounce.
    pub resting_speed: Lanes,
    /// How fast their weights close it while they fall, and the acceleration that counts as bearing weight.
    pub sag: Lanes,
    pub least_load: Lanes,
    /// The least gap that it may end the step with.
    pub least_gap: Lanes,
    /// Its rows in the island's list of contacts.
    pub contacts: [u32; LANES],
    pub len: u32,
    /// Bits by lane: those that have yet to touch in this step, and those that have pushed in it.
    pub untouched: u32,
    pub has_pushed: u32,
    /// Those that are never measured again.
    pub footings: u32,
    pub resists_rolling: bool,
    pub is_lively: bool,
}

/// A twist in each lane.
#[derive(Clone, Copy)]
struct Twists<S: Simd>([f32x8<S>; 3]);

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
fn load_both<S: Simd>(simd: S, lanes: &[Lanes; 2]) -> [f32x8<S>; 2] {
    [load(simd, &lanes[0]), load(simd, &lanes[1])]
}

impl<S: Simd> Twists<S> {
    #[inline(always)]
    fn gather(simd: S, twists: &[Twist], slots: &[u32; LANES]) -> Self {
        let mut halves = [[0.0; 16]; 2];
        for (lane, &slot) in slots.iter().enumerate() {
            halves[lane / 4][lane % 4 * 4..][..4].copy_from_slice(&twists[slot as usize]);
        }
        let low = simd.load_four_interleaved_f32x4(&halves[0]);
        let high = simd.load_four_interleaved_f32x4(&halves[1]);
        Self([
            low[0].combine(high[0]),
            low[1].combine(high[1]),
            low[2].combine(high[2]),
        ])
    }

    #[inline(always)]
    fn scatter(self, simd: S, twists: &mut [Twist], slots: &[u32; LANES]) {
        let [x, y, angle] = [self.0[0].split(), self.0[1].split(), self.0[2].split()];
        let (mut halves, zero) = ([[0.0; 16]; 2], f32x4::splat(simd, 0.0));
        simd.store_four_interleaved_f32x4([x.0, y.0, angle.0, zero], &mut halves[0]);
        simd.store_four_interleaved_f32x4([x.1, y.1, angle.1, zero], &mut halves[1]);
        for (lane, &slot) in slots.iter().enumerate() {
            twists[slot as usize].copy_from_slice(&halves[lane / 4][lane % 4 * 4..][..4]);
        }
    }
}

/// What the bodies' displacements have done to a bundle. Masks have a bit for each lane.
pub(super) struct Survey {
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
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, twists: &[Twist]) -> [Twists<S>; 2] {
        [
            Twists::gather(simd, twists, &self.slots[0]),
            Twists::gather(simd, twists, &self.slots[1]),
        ]
    }

    #[inline(always)]
    fn scatter<S: Simd>(&self, simd: S, sides: [Twists<S>; 2], twists: &mut [Twist]) {
        sides[0].scatter(simd, twists, &self.slots[0]);
        sides[1].scatter(simd, twists, &self.slots[1]);
    }

    /// How fast each point parts.
    #[inline(always)]
    fn parting<S: Simd>(&self, simd: S, [Twists(a), Twists(b)]: [Twists<S>; 2]) -> [f32x8<S>; 2] {
        let [x, y] = load_both(simd, &self.normal);
        let linear = (a[0] - b[0]) * x + (a[1] - b[1]) * y;
        let (own, other) = (
            load_both(simd, &self.arms[0]),
            load_both(simd, &self.arms[1]),
        );
        [
            linear + (a[2] * own[0] - b[2] * other[0]),
            linear + (a[2] * own[1] - b[2] * other[1]),
        ]
    }

    #[inline(always)]
    fn sliding<S: Simd>(&self, simd: S, [Twists(a), Twists(b)]: [Twists<S>; 2]) -> f32x8<S> {
        let ([x, y], arms) = (
            load_both(simd, &self.normal),
            load_both(simd, &self.friction_arms),
        );
        ((a[1] - b[1]) * x - (a[0] - b[0]) * y)
            + (a[2] * arms[0] - b[2] * arms[1] + load(simd, &self.surface_speed))
    }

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

    /// Whether it has a conveyor, a bumper or a character's legs in it.
    pub fn is_powered(&self) -> bool {
        self.footings != 0
            || self.surface_speed != [0.0; LANES]
            || self
                .restitution
                .iter()
                .any(|&restitution| restitution > 1.0)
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
        let mut sides = self.gather(simd, velocities);
        self.push(simd, &mut sides, pushes);
        self.grip(simd, &mut sides, grip);
        self.impulses.normal = [pushes[0].to_array(), pushes[1].to_array()];
        self.impulses.friction = grip.to_array();
        if self.resists_rolling {
            let torque = load(simd, &self.impulses.rolling) * share;
            self.twist(simd, &mut sides, torque);
            self.impulses.rolling = torque.to_array();
        }
        self.scatter(simd, sides, velocities);
    }

    /// Corrects the impulses so that no point closes faster than its room allows. Returns the changes
    /// of speed that this made.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, velocities: &mut [Twist]) -> f32x8<S> {
        let mut sides = self.gather(simd, velocities);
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
        self.scatter(simd, sides, velocities);
        let masses = load_both(simd, &self.inverse_masses);
        change * (masses[0] + masses[1])
    }

    /// Brings the gaps up to date with the bodies' displacements.
    #[inline(always)]
    pub fn survey<S: Simd>(
        &mut self,
        simd: S,
        shifts: &[Twist],
        time: f32,
        tolerance: f32,
    ) -> Survey {
        let sides @ [Twists(a), Twists(b)] = self.gather(simd, shifts);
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
        let is_near = (gap - (turned + closing) * 2.0).simd_lt(2.0 * KEEP_TOUCH as f32);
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

    /// How fast each point parts, and how fast the surfaces slide.
    #[inline(always)]
    pub fn speeds<S: Simd>(&self, simd: S, velocities: &[Twist]) -> [Lanes; 3] {
        let sides = self.gather(simd, velocities);
        let parting = self.parting(simd, sides);
        [
            parting[0].to_array(),
            parting[1].to_array(),
            self.sliding(simd, sides).to_array(),
        ]
    }

    /// The lanes that would bounce, and the points of those that are struck within the time `ahead`.
    #[inline(always)]
    pub fn blows<S: Simd>(
        &self,
        simd: S,
        speeds: &[Lanes; 3],
        ahead: f32,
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
                .simd_lt((approach + load(simd, &self.sag) * ahead) * ahead + TOUCH as f32);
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

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes_in(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
