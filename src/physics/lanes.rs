//! A solver for very many rows, eight at a time.
//!
//! Rows are dealt into batches in which no body appears twice, without changing the order in which
//! any one body meets its rows. Each lane does the same arithmetic as a scalar loop would, so the
//! result is the same at every SIMD width.

use fearless_simd::{Level, dispatch};

use crate::math::Vec2;
use crate::storage::{Both, NONE};

const LANES: usize = 8;

type Lanes = [f32; LANES];

/// One constraint. Its impulse is measured by the relative change that it makes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lane {
    pub bodies: [u32; 2],
    pub normal: Vec2,
    /// The first body's share of each change.
    pub share: f32,
    /// The share when the lower body is held still.
    pub propped_share: f32,
    /// The least change along the normal, and the change across it that stops all sliding.
    pub need: Vec2,
    pub friction: f32,
    pub propped_friction: f32,
    pub impulse: Vec2,
    /// The least change along the normal that ends the overlap.
    pub clearance: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Batch {
    bodies: [[u32; LANES]; 2],
    normal: [Lanes; 2],
    share: Lanes,
    need: [Lanes; 2],
    friction: Lanes,
    impulse: [Lanes; 2],
}

/// What the sweeps seldom read.
#[derive(Clone, Copy, Debug, Default)]
struct Margin {
    propped_share: Lanes,
    propped_friction: Lanes,
    clearance: Lanes,
    load: [Lanes; 2],
    rows: [u32; LANES],
}

#[derive(Debug, Default)]
pub(super) struct LaneSolver {
    batches: Vec<Batch>,
    margins: Vec<Margin>,
    /// By batch: how many lanes are taken, and for a full one a later batch to try.
    fill: Vec<(u32, u32)>,
    /// By body: the first batch that comes after all of its rows.
    free_from: Vec<u32>,
    /// By body. Body 0 stands for everything that cannot move, and fills the unused lanes.
    pub changes: Vec<Vec2>,
}

impl LaneSolver {
    pub fn begin(&mut self, body_count: usize) {
        self.batches.clear();
        self.margins.clear();
        self.fill.clear();
        self.free_from.clear();
        self.free_from.resize(body_count, 0);
        self.changes.clear();
        self.changes.resize(body_count, Vec2::ZERO);
    }

    /// Adds a row after all that its bodies have so far.
    #[inline(always)]
    pub fn add(&mut self, row: u32, lane: &Lane) {
        let [first, second] = lane.bodies.both(|body| body as usize);
        let earliest = self.free_from[first].max(self.free_from[second]) as usize;
        let mut place = earliest;
        while let Some(&(_, later)) = self.fill.get(place).filter(|fill| fill.0 == LANES as u32) {
            place = later as usize;
        }
        if place > earliest {
            self.fill[earliest].1 = place as u32;
        }
        if place == self.fill.len() {
            self.fill.push((0, place as u32 + 1));
            self.batches.push(Batch::default());
            self.margins.push(Margin {
                rows: [NONE; LANES],
                ..Margin::default()
            });
        }
        (self.free_from[first], self.free_from[second]) = (place as u32 + 1, place as u32 + 1);
        self.free_from[0] = 0;

        let at = self.fill[place].0 as usize % LANES;
        self.fill[place].0 += 1;
        let (batch, margin) = (&mut self.batches[place], &mut self.margins[place]);
        (batch.bodies[0][at], batch.bodies[1][at]) = (lane.bodies[0], lane.bodies[1]);
        for (lanes, vector) in [
            (&mut batch.normal, lane.normal),
            (&mut batch.need, lane.need),
            (&mut batch.impulse, lane.impulse),
        ] {
            (lanes[0][at], lanes[1][at]) = (vector.x, vector.y);
        }
        (
            batch.share[at],
            batch.friction[at],
            margin.propped_friction[at],
        ) = (lane.share, lane.friction, lane.propped_friction);
        (
            margin.propped_share[at],
            margin.clearance[at],
            margin.rows[at],
        ) = (lane.propped_share, lane.clearance, row);
    }

    /// Applies the impulses that the rows came with.
    pub fn warm_start(&mut self) {
        dispatch!(Level::new(), _simd => self.warm_start_inline());
    }

    #[inline(always)]
    fn warm_start_inline(&mut self) {
        for batch in &self.batches {
            let changes = batch.gather(&self.changes);
            batch.apply(batch.impulse, batch.share, changes, &mut self.changes);
        }
    }

    /// Visits every row once, going `overshoot` times as far as it asks. Returns the largest step.
    pub fn sweep(&mut self, overshoot: f32) -> f32 {
        dispatch!(Level::new(), _simd => self.sweep_inline(overshoot, false))
    }

    /// Sweeps with each lower body held still. Only the first call has friction.
    pub fn prop_up(&mut self, sweeps: usize) {
        dispatch!(Level::new(), _simd => {
            for (batch, margin) in self.batches.iter_mut().zip(&mut self.margins) {
                // What a held body can give back is its own share of the impulse.
                let own = each(|at| {
                    let (share, propped) = (batch.share[at], margin.propped_share[at]);
                    if propped == share { 1.0 } else { propped * share + (1.0 - propped) * (1.0 - share) }
                });
                batch.impulse = batch.impulse.both(|impulse| each(|at| impulse[at] * own[at]));
                batch.friction = std::mem::take(&mut margin.propped_friction);
            }
            for _ in 0..sweeps {
                self.sweep_inline(1.0, true);
            }
        });
    }

    #[inline(always)]
    fn sweep_inline(&mut self, overshoot: f32, is_propped: bool) -> f32 {
        let mut largest = [0.0; LANES];
        for (batch, margin) in self.batches.iter_mut().zip(&self.margins) {
            let changes = batch.gather(&self.changes);
            let [along, across] = batch.achieved(&changes);
            let push = each(|at| {
                most(
                    batch.impulse[0][at] + (batch.need[0][at] - along[at]) * overshoot,
                    0.0,
                )
            });
            let grip = each(|at| {
                let (limit, wanted) = (
                    batch.friction[at] * push[at],
                    batch.impulse[1][at] + (batch.need[1][at] - across[at]) * overshoot,
                );
                most(-most(-wanted, -limit), -limit)
            });
            let step = [
                each(|at| push[at] - batch.impulse[0][at]),
                each(|at| grip[at] - batch.impulse[1][at]),
            ];
            batch.impulse = [push, grip];
            batch.apply(
                step,
                if is_propped {
                    margin.propped_share
                } else {
                    batch.share
                },
                changes,
                &mut self.changes,
            );
            largest = each(|at| most(largest[at], step[0][at].abs() + step[1][at].abs()));
        }
        largest.into_iter().fold(0.0, most)
    }

    /// Sets the impulses aside, as the loads that `loads` gives.
    pub fn keep_loads(&mut self) {
        self.batches
            .iter()
            .zip(&mut self.margins)
            .for_each(|(batch, margin)| margin.load = batch.impulse);
    }

    /// Turns the rows into ones that ask for the overlap left by `changes` to go, and moves those
    /// changes to `taken`. Returns the deepest overlap.
    pub fn ask_for_clearance(&mut self, taken: &mut Vec<Vec2>) -> f32 {
        std::mem::swap(&mut self.changes, taken);
        self.changes.clear();
        self.changes.resize(taken.len(), Vec2::ZERO);
        let mut deepest = [0.0; LANES];
        for (batch, margin) in self.batches.iter_mut().zip(&self.margins) {
            let [along, _] = batch.achieved(&batch.gather(taken));
            batch.need[0] = each(|at| margin.clearance[at] - along[at]);
            (batch.friction, batch.impulse) = Default::default();

            deepest = each(|at| most(deepest[at], batch.need[0][at]));
        }
        deepest.into_iter().fold(0.0, most)
    }

    /// Each row, with the load that was kept for it.
    pub fn loads(&self) -> impl Iterator<Item = (u32, Vec2)> {
        self.margins.iter().flat_map(|margin| {
            let used = (0..LANES).take_while(|&at| margin.rows[at] != NONE);
            used.map(|at| {
                (
                    margin.rows[at],
                    Vec2::new(margin.load[0][at], margin.load[1][at]),
                )
            })
        })
    }
}

/// By side, then by axis.
type Gathered = [[Lanes; 2]; 2];

impl Batch {
    #[inline(always)]
    fn gather(&self, changes: &[Vec2]) -> Gathered {
        let mut gathered = Gathered::default();
        for (side, bodies) in gathered.iter_mut().zip(&self.bodies) {
            for at in 0..LANES {
                let change = changes[bodies[at] as usize];
                (side[0][at], side[1][at]) = (change.x, change.y);
            }
        }
        gathered
    }

    /// The difference between the two sides, along the normal and across it.
    #[inline(always)]
    fn achieved(&self, [first, second]: &Gathered) -> [Lanes; 2] {
        let (x, y) = (
            each(|at| first[0][at] - second[0][at]),
            each(|at| first[1][at] - second[1][at]),
        );
        let [nx, ny] = &self.normal;
        [
            each(|at| x[at] * nx[at] + y[at] * ny[at]),
            each(|at| y[at] * nx[at] - x[at] * ny[at]),
        ]
    }

    #[inline(always)]
    fn apply(
        &self,
        [along, across]: [Lanes; 2],
        share: Lanes,
        [first, second]: Gathered,
        changes: &mut [Vec2],
    ) {
        let [nx, ny] = &self.normal;
        let push = [
            each(|at| nx[at] * along[at] - ny[at] * across[at]),
            each(|at| ny[at] * along[at] + nx[at] * across[at]),
        ];
        let first = [0, 1].both(|axis| each(|at| first[axis][at] + push[axis][at] * share[at]));
        let second =
            [0, 1].both(|axis| each(|at| second[axis][at] - push[axis][at] * (1.0 - share[at])));
        for at in 0..LANES {
            changes[self.bodies[0][at] as usize] = Vec2::new(first[0][at], first[1][at]);
            changes[self.bodies[1][at] as usize] = Vec2::new(second[0][at], second[1][at]);
        }
    }
}

#[inline(always)]
fn each(lane: impl Fn(usize) -> f32) -> Lanes {
    let mut lanes = [0.0; LANES];
    for (at, value) in lanes.iter_mut().enumerate() {
        *value = lane(at);
    }
    lanes
}

/// One instruction, unlike `f32::max`, and the same for zeros on every CPU.
#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
