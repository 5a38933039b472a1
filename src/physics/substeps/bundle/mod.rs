//! Eight contact constraints that share no body, and how their bodies move along them.
//!
//! Every operation is a plain IEEE one on each lane, so the SIMD width changes no bit.

mod axes;
mod gaps;
mod impulses;

use fearless_simd::{f32x4, f32x8, prelude::*};

pub(super) use axes::Axis;

use super::packing::{Packed, Slots};

pub(super) const LANES: usize = 8;

/// The room of a constraint that does not hold at the moment. Infinity would spoil sums.
pub(super) const AMPLE: f32 = 1e9;

/// A body's velocity or displacement: x, y and the angle. The fourth only makes it one load.
pub(super) type Twist = [f32; 4];

pub(super) type Lanes = [f32; LANES];

/// See [`Bundle::speeds`].
pub(super) type Speeds = [Lanes; 4];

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
    pub slots: Slots,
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
    /// See `Manifold::overhang`.
    pub overhang: Lanes,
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
}

/// A twist in each lane.
#[derive(Clone, Copy)]
pub(super) struct Twists<S: Simd>(pub [f32x8<S>; 3]);

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
pub(super) fn load_both<S: Simd>(simd: S, lanes: &[Lanes; 2]) -> [f32x8<S>; 2] {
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

    #[inline(always)]
    pub fn gather_both(simd: S, twists: &[Twist], slots: &Slots) -> [Self; 2] {
        [
            Self::gather(simd, twists, &slots[0]),
            Self::gather(simd, twists, &slots[1]),
        ]
    }

    #[inline(always)]
    pub fn scatter_both(simd: S, sides: [Self; 2], twists: &mut [Twist], slots: &Slots) {
        sides[0].scatter(simd, twists, &slots[0]);
        sides[1].scatter(simd, twists, &slots[1]);
    }
}

impl Packed for Bundle {
    #[inline(always)]
    fn seating(&mut self) -> (&mut Slots, &mut u32) {
        (&mut self.slots, &mut self.len)
    }
}

impl Bundle {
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

    /// Whether it has a conveyor, a bumper or a character's legs in it.
    pub fn is_powered(&self) -> bool {
        self.footings != 0
            || self.surface_speed != [0.0; LANES]
            || self
                .restitution
                .iter()
                .any(|&restitution| restitution > 1.0)
    }

    /// How fast each point parts, how fast the surfaces slide, and how fast the shapes roll.
    #[inline(always)]
    pub fn speeds<S: Simd>(&self, simd: S, velocities: &[Twist]) -> Speeds {
        let sides = Twists::gather_both(simd, velocities, &self.slots);
        let parting = self.parting(simd, sides);
        [
            parting[0].to_array(),
            parting[1].to_array(),
            self.sliding(simd, sides).to_array(),
            (sides[0].0[2] - sides[1].0[2]).to_array(),
        ]
    }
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
