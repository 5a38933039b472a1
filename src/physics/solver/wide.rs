//! A solver for very many constraints, eight at a time.
//!
//! Constraints are dealt into batches in which no body appears twice, without changing the order in
//! which any one body meets its constraints. Each lane does the same arithmetic as a scalar loop
//! would, so the result is the same at every SIMD width.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use crate::math::Vec2;
use crate::storage::Both;
use crate::tolerances::OPEN_BATCHES;

const LANES: usize = 8;

/// Stands for the constraint of a lane that has none.
const UNUSED: u32 = u32::MAX;

type Lanes = [f32; LANES];

/// One constraint. Its impulse is measured by the relative change that it makes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WideConstraint {
    pub slots: [u32; 2],
    pub normal: Vec2,
    /// The first body's share of each change.
    pub share: f32,
    /// The share when the lower body is held still.
    pub shock_share: f32,
    /// The least change along the normal, and the change across it that stops all sliding.
    pub need: Vec2,
    pub friction: f32,
    pub shock_friction: f32,
    pub impulse: Vec2,
    /// The least change along the normal that ends the overlap.
    pub clearance: f32,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Batch {
    slots: [[u32; LANES]; 2],
    normal: [Lanes; 2],
    share: Lanes,
    need: [Lanes; 2],
    friction: Lanes,
    impulse: [Lanes; 2],
}

/// What the iterations seldom read.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Margin {
    shock_share: Lanes,
    shock_friction: Lanes,
    clearance: Lanes,
    kept_impulse: [Lanes; 2],
    constraints: [u32; LANES],
}

#[derive(Debug, Default)]
pub(super) struct WideSolver {
    batches: Vec<Batch>,
    margins: Vec<Margin>,
    /// By batch: how many lanes are taken.
    fill: Vec<u8>,
    /// The first batch that still takes constraints, and a bit for each full one from there on.
    first_open: usize,
    full: u64,
    /// By slot: the first batch that comes after all of its constraints.
    free_from: Vec<u32>,
    /// By slot, padded to a power of two. Slot 0 stands for everything that cannot move, and
    /// fills the unused lanes.
    pub changes: Vec<Vec2>,
}

impl WideSolver {
    pub fn begin(&mut self, slot_count: usize) {
        self.batches.clear();
        self.margins.clear();
        self.fill.clear();
        (self.first_open, self.full) = (0, 0);
        self.free_from.clear();
        self.free_from.resize(slot_count, 0);
        self.changes.clear();
        self.changes
            .resize(slot_count.next_power_of_two(), Vec2::ZERO);
    }

    /// Adds a constraint after all that its bodies have so far.
    #[inline(always)]
    pub fn add(&mut self, constraint: u32, wide: &WideConstraint) {
        let [first, second] = wide.slots.both(|slot| slot as usize);
        let earliest = self.free_from[first].max(self.free_from[second]) as usize;
        let earliest = earliest.max(self.first_open);
        let place = earliest + (self.full >> (earliest - self.first_open)).trailing_ones() as usize;
        if place == self.fill.len() {
            self.add_batch();
        }
        (self.free_from[first], self.free_from[second]) = (place as u32 + 1, place as u32 + 1);
        self.free_from[0] = 0;

        let at = usize::from(self.fill[place]) % LANES;
        self.fill[place] += 1;
        self.full |= u64::from(at == LANES - 1) << (place - self.first_open);
        let (batch, margin) = (&mut self.batches[place], &mut self.margins[place]);
        (batch.slots[0][at], batch.slots[1][at]) = (wide.slots[0], wide.slots[1]);
        for (lanes, vector) in [
            (&mut batch.normal, wide.normal),
            (&mut batch.need, wide.need),
            (&mut batch.impulse, wide.impulse),
        ] {
            (lanes[0][at], lanes[1][at]) = (vector.x, vector.y);
        }
        (
            batch.share[at],
            batch.friction[at],
            margin.shock_friction[at],
        ) = (wide.share, wide.friction, wide.shock_friction);
        (
            margin.shock_share[at],
            margin.clearance[at],
            margin.constraints[at],
        ) = (wide.shock_share, wide.clearance, constraint);
    }

    fn add_batch(&mut self) {
        self.fill.push(0);
        self.batches.push(Batch::default());
        self.margins.push(Margin {
            constraints: [UNUSED; LANES],
            ..Margin::default()
        });
        if self.fill.len() - self.first_open > OPEN_BATCHES {
            (self.first_open, self.full) = (self.first_open + 1, self.full >> 1);
        }
    }

    /// Applies the impulses that the constraints came with.
    pub fn warm_start(&mut self) {
        let mut changes = Changes::new(&mut self.changes);
        dispatch!(Level::new(), simd => for batch in &self.batches {
            let sides = changes.gather(simd, batch);
            changes.scatter(batch, batch.pushed(sides, load_xy(simd, &batch.impulse)));
        });
    }

    /// Visits every constraint once, going `overshoot` times as far as it asks. Returns the largest
    /// step.
    pub fn run_iteration(&mut self, overshoot: f32) -> f32 {
        let mut changes = Changes::new(&mut self.changes);
        dispatch!(Level::new(), simd => {
            let mut largest = f32x8::splat(simd, 0.0);
            for batch in &mut self.batches {
                let sides = changes.gather(simd, batch);
                let (before, need) = (load_xy(simd, &batch.impulse), load_xy(simd, &batch.need));
                let [along, across] = batch.achieved(sides);
                let push = most(before[0] + (need[0] - along) * overshoot, f32x8::splat(simd, 0.0));
                let limit = f32x8::load_array_ref(simd, &batch.friction) * push;
                let wanted = before[1] + (need[1] - across) * overshoot;
                let grip = most(-most(-wanted, -limit), -limit);
                let step = [push - before[0], grip - before[1]];
                batch.impulse = [push.to_array(), grip.to_array()];
                changes.scatter(batch, batch.pushed(sides, step));
                largest = most(largest, step[0].abs() + step[1].abs());
            }
            largest.reduce_max()
        })
    }

    /// Iterates with each lower body held still. Only the first call has friction.
    pub fn propagate_shock(&mut self, iterations: usize) {
        dispatch!(Level::new(), simd => {
            for (batch, margin) in self.batches.iter_mut().zip(&mut self.margins) {
                // What a held body can give back is its own share of the impulse.
                let [share, shock] = load_xy(simd, &[batch.share, margin.shock_share]);
                let one = f32x8::splat(simd, 1.0);
                let own = shock.simd_eq(share).select(one, shock * share + (one - shock) * (one - share));
                let [push, grip] = load_xy(simd, &batch.impulse);
                batch.impulse = [(push * own).to_array(), (grip * own).to_array()];
                batch.friction = std::mem::take(&mut margin.shock_friction);
                std::mem::swap(&mut batch.share, &mut margin.shock_share);
            }
        });
        (0..iterations).for_each(|_| _ = self.run_iteration(1.0));
        for (batch, margin) in self.batches.iter_mut().zip(&mut self.margins) {
            std::mem::swap(&mut batch.share, &mut margin.shock_share);
        }
    }

    /// Sets the impulses aside, for `impulses` to give.
    pub fn keep_impulses(&mut self) {
        self.batches
            .iter()
            .zip(&mut self.margins)
            .for_each(|(batch, margin)| margin.kept_impulse = batch.impulse);
    }

    /// Turns the constraints into ones that ask for the overlap left by `changes` to go, and moves
    /// those changes to `taken`. Returns the deepest overlap.
    pub fn ask_for_clearance(&mut self, taken: &mut Vec<Vec2>) -> f32 {
        std::mem::swap(&mut self.changes, taken);
        self.changes.clear();
        self.changes.resize(taken.len(), Vec2::ZERO);
        let taken = Changes::new(taken);
        dispatch!(Level::new(), simd => {
            let mut deepest = f32x8::splat(simd, 0.0);
            for (batch, margin) in self.batches.iter_mut().zip(&self.margins) {
                let [along, _] = batch.achieved(taken.gather(simd, batch));
                let need = f32x8::load_array_ref(simd, &margin.clearance) - along;
                batch.need[0] = need.to_array();
                (batch.friction, batch.impulse) = Default::default();
                deepest = most(deepest, need);
            }
            deepest.reduce_max()
        })
    }

    /// Each constraint, with the impulse that was kept for it.
    pub fn impulses(&self) -> impl Iterator<Item = (u32, Vec2)> {
        self.margins.iter().flat_map(|margin| {
            let used = (0..LANES).take_while(|&at| margin.constraints[at] != UNUSED);
            used.map(|at| {
                (
                    margin.constraints[at],
                    Vec2::new(margin.kept_impulse[0][at], margin.kept_impulse[1][at]),
                )
            })
        })
    }
}

/// Eight vectors, by axis.
type Wide<S> = [f32x8<S>; 2];

/// The changes of all bodies. Their count is a power of two, so a mask does for a bounds check.
struct Changes<'a> {
    all: &'a mut [Vec2],
}

impl<'a> Changes<'a> {
    fn new(all: &'a mut [Vec2]) -> Self {
        Self { all }
    }

    /// Those of a batch's bodies, by side.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, batch: &Batch) -> [Wide<S>; 2] {
        let mask = self.all.len().wrapping_sub(1);
        let all = &self.all[..=mask];
        batch.slots.both(
            #[inline(always)]
            |slots| {
                let [low, high] = [0, LANES / 2].both(
                    #[inline(always)]
                    |first| {
                        let read = |at: usize| all[slots[first + at] as usize & mask];
                        let (a, b, c, d) = (read(0), read(1), read(2), read(3));
                        f32x8::load_array(simd, [a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y])
                    },
                );
                low.deinterleave(high).into()
            },
        )
    }

    #[inline(always)]
    fn scatter<S: Simd>(&mut self, batch: &Batch, sides: [Wide<S>; 2]) {
        let mask = self.all.len().wrapping_sub(1);
        let all = &mut self.all[..=mask];
        for (slots, [x, y]) in batch.slots.iter().zip(sides) {
            let (low, high) = x.interleave(y);
            let changes = [low.to_array(), high.to_array()];
            for (&slot, &change) in slots.iter().zip(changes.as_flattened().as_chunks::<2>().0) {
                all[slot as usize & mask] = change.into();
            }
        }
    }
}

impl Batch {
    /// The difference between the two sides, along the normal and across it.
    #[inline(always)]
    fn achieved<S: Simd>(&self, [first, second]: [Wide<S>; 2]) -> Wide<S> {
        let (x, y) = (first[0] - second[0], first[1] - second[1]);
        let [nx, ny] = load_xy(x.simd, &self.normal);
        [x * nx + y * ny, y * nx - x * ny]
    }

    /// The two sides after an impulse.
    #[inline(always)]
    fn pushed<S: Simd>(
        &self,
        [first, second]: [Wide<S>; 2],
        [along, across]: Wide<S>,
    ) -> [Wide<S>; 2] {
        let ([nx, ny], share) = (
            load_xy(along.simd, &self.normal),
            f32x8::load_array_ref(along.simd, &self.share),
        );
        let (x, y, rest) = (
            nx * along - ny * across,
            ny * along + nx * across,
            -share + 1.0,
        );
        [
            [first[0] + x * share, first[1] + y * share],
            [second[0] - x * rest, second[1] - y * rest],
        ]
    }
}

#[inline(always)]
fn load_xy<S: Simd>(simd: S, [x, y]: &[Lanes; 2]) -> Wide<S> {
    [
        f32x8::load_array_ref(simd, x),
        f32x8::load_array_ref(simd, y),
    ]
}

/// Unlike `max`, the same for zeros on every CPU.
#[inline(always)]
fn most<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    a.simd_gt(b).select(a, b)
}
