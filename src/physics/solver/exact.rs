//! Finds the least change, weighted by mass, that satisfies every row of an island.
//!
//! The changes are of velocity or of position, as the caller chooses. The method is projected
//! Gauss–Seidel, sped up by nonlinear conjugate gradients, which carry a load down a chain of
//! `n` bodies in about `n` sweeps instead of `n²`. Every impulse acts equally on both sides, so
//! momentum is kept.

use super::shock_propagation::Support;
use crate::math::DVec2;
use crate::physics::island::Bond;
use crate::tolerances::{
    EXACT_WORK, FEWEST_SWEEPS, LEVERAGE_ROUNDING, LONGEST_CHAIN, MAX_LEVERAGE, MAX_STIFFNESS,
    SPARE_SWEEPS, SQUASHED, STALE_WARM_START, SWEEPS_PER_CONSTRAINT,
};
use crate::world::{CandidateIndex, toward};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub link: CandidateIndex,
    pub bodies: [u32; 2],
    pub mobilities: [f64; 2],
    /// One over the sum of the mobilities.
    mass: f64,
    pub normal: DVec2,
    pub need: DVec2,
    pub friction: f64,
    /// Along the normal, and across it.
    pub impulse: DVec2,
    /// The conjugate direction, and this sweep's step.
    trend: DVec2,
    step: DVec2,
}

impl Row {
    #[inline(always)]
    pub fn new(link: CandidateIndex, bodies: [u32; 2], mobilities: [f64; 2], bond: &Bond) -> Self {
        Self {
            link,
            bodies,
            mobilities,
            mass: 1.0 / (mobilities[0] + mobilities[1]),
            normal: bond.normal,
            need: bond.need,
            friction: bond.friction,
            impulse: DVec2::new(bond.load[0].into(), bond.load[1].into()),
            trend: DVec2::ZERO,
            step: DVec2::ZERO,
        }
    }

    /// The difference between its bodies' changes, along the normal and across it.
    #[inline(always)]
    pub fn achieved(&self, changes: &[DVec2]) -> DVec2 {
        let relative = changes[self.bodies[0] as usize] - changes[self.bodies[1] as usize];
        DVec2::new(relative.dot(self.normal), relative.dot(self.normal.perp()))
    }

    #[inline(always)]
    pub fn in_world(&self, impulse: DVec2) -> DVec2 {
        self.normal * impulse.x + self.normal.perp() * impulse.y
    }

    #[inline(always)]
    fn apply(&self, impulse: DVec2, changes: &mut [DVec2]) {
        let push = self.in_world(impulse);
        changes[self.bodies[0] as usize] += push * self.mobilities[0];
        changes[self.bodies[1] as usize] -= push * self.mobilities[1];
    }

    #[inline(always)]
    pub fn allowed(&self, impulse: DVec2) -> DVec2 {
        within_friction(impulse, self.friction)
    }
}

/// The nearest impulse that only pushes, and grips no more than friction allows.
#[inline(always)]
pub(super) fn within_friction(impulse: DVec2, friction: f64) -> DVec2 {
    let push = if impulse.x > 0.0 { impulse.x } else { 0.0 };
    let limit = friction * push;
    let grip = if impulse.y > limit { limit } else { impulse.y };
    DVec2::new(push, if grip < -limit { -limit } else { grip })
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    pub rows: Vec<Row>,
    pub changes: Vec<DVec2>,
    /// By body: its change before this sweep, and the conjugate direction.
    history: Vec<[DVec2; 2]>,
    support: Support,
}

impl Solver {
    #[inline]
    pub fn clear(&mut self) {
        self.rows.clear();
        self.changes.clear();
        self.changes.push(DVec2::ZERO);
    }

    /// Returns whether every row was met to within `tolerance`. If not, the island is propped up
    /// from below, against `gravity`, so that it does not sink meanwhile.
    pub fn solve(&mut self, tolerance: f64, gravity: DVec2) -> bool {
        if self.changes.len() == 2 || self.rows.len() == 1 {
            if self.solve_directly(tolerance) {
                return true;
            }
        } else {
            self.warm_start();
        }
        let converged = self.iterate(self.sweeps_allowed(), tolerance);
        if !converged {
            if gravity != DVec2::ZERO {
                self.support
                    .prop_up(&self.rows, &mut self.changes, -gravity.normalize_or_zero());
            }
            if let Some(away) = self.away_from_wall() {
                self.support.prop_up(&self.rows, &mut self.changes, away);
            }
        }
        self.limit_leverage() && converged
    }

    /// Enough for a chain, which needs more by the root of its mass ratio, if the island is small.
    fn sweeps_allowed(&self) -> usize {
        let count = self.rows.len().max(1);
        let mobilities = self
            .rows
            .iter()
            .flat_map(|row| row.mobilities)
            .filter(|&mobility| mobility > 0.0);
        let (least, most) = mobilities.fold((f64::MAX, 0.0_f64), |(least, most), mobility| {
            (least.min(mobility), most.max(mobility))
        });
        let stiffness = (most / least).sqrt().clamp(1.0, MAX_STIFFNESS) as usize;
        ((EXACT_WORK / count).min(SWEEPS_PER_CONSTRAINT * count + SPARE_SWEEPS) * stiffness)
            .max(FEWEST_SWEEPS)
    }

    /// If a row of bodies is still being squashed against a wall, the direction out of that wall.
    fn away_from_wall(&self) -> Option<DVec2> {
        if self.rows.len() > LONGEST_CHAIN {
            return None;
        }
        let shortfall = |row: &Row| row.need.x - row.achieved(&self.changes).x;
        let worst = self
            .rows
            .iter()
            .max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)))?;
        let on_walls = self.rows.iter().filter_map(|row| {
            let side = row.bodies.iter().position(|&body| body == 0)?;
            Some(
                toward(1 - side, row.normal).dot(worst.normal)
                    * (row.impulse.x + f64::MIN_POSITIVE),
            )
        });
        let reaction: f64 = on_walls.sum();
        (shortfall(worst) > SQUASHED && reaction != 0.0).then(|| worst.normal * reaction.signum())
    }

    /// Tries the rows of a lone body or pair once each, which is mostly enough. Old loads are
    /// dropped, since they could only jam a body between opposite walls.
    #[inline(always)]
    fn solve_directly(&mut self, tolerance: f64) -> bool {
        for row in &mut self.rows {
            row.impulse = row.allowed((row.need - row.achieved(&self.changes)) * row.mass);
            row.apply(row.impulse, &mut self.changes);
        }
        self.rows.len() == 1
            || self.rows.iter().all(|row| {
                let step = row
                    .allowed(row.impulse + (row.need - row.achieved(&self.changes)) * row.mass)
                    - row.impulse;
                step.length_squared() < (tolerance * row.mass) * (tolerance * row.mass)
            })
    }

    fn warm_start(&mut self) {
        self.rows
            .iter()
            .for_each(|row| row.apply(row.impulse, &mut self.changes));
        let (mut wanted, mut done) = (0.0, 0.0);
        for row in &self.rows {
            wanted += row.impulse.dot(row.need);
            done += row.impulse.dot(row.achieved(&self.changes));
        }
        // Scaling the loads by `wanted / done` leaves the least energy. If that is much below 1
        // a weight has been lifted off, and the old loads would throw the rest.
        if wanted <= STALE_WARM_START * done {
            let scale = if wanted > 0.0 { wanted / done } else { 0.0 };
            self.rows.iter_mut().for_each(|row| row.impulse *= scale);
            self.changes.iter_mut().for_each(|change| *change *= scale);
        }
    }

    fn iterate(&mut self, sweeps: usize, tolerance: f64) -> bool {
        self.history.clear();
        self.history
            .extend(self.changes.iter().map(|&change| [change, DVec2::ZERO]));
        let (mut last_energy, mut inertia) = (0.0, 0.0);
        for sweep in 1..=sweeps {
            let (energy, error) = self.sweep(inertia);
            if error < tolerance * tolerance {
                return true;
            }
            // The last sweep is left as it is, since only a sweep keeps the impulses in bounds.
            if sweep == sweeps {
                break;
            }
            inertia = if energy < last_energy {
                energy / last_energy
            } else {
                0.0
            };
            last_energy = energy;
            for (change, [before, trend]) in self.changes.iter_mut().zip(&mut self.history) {
                let (step, coast) = (*change - *before, *trend * inertia);
                *change += coast;
                (*before, *trend) = (*change, coast + step);
            }
        }
        false
    }

    /// Returns the energy of the corrections, and the square of the largest.
    #[inline(always)]
    fn sweep(&mut self, inertia: f64) -> (f64, f64) {
        let (mut energy, mut error) = (0.0, 0.0);
        let changes = &mut self.changes[..];
        for row in &mut self.rows {
            // The bodies have coasted along the trend already. This keeps the impulse in step.
            let coast = row.trend * inertia;
            let before = row.impulse + coast;
            row.trend = coast + row.step;
            row.impulse = row.allowed(before + (row.need - row.achieved(changes)) * row.mass);
            row.step = row.impulse - before;
            row.apply(row.step, changes);

            let mobility = row.mobilities[0] + row.mobilities[1];
            let work = row.step.length_squared() * mobility;
            energy += work;
            error = if work * mobility > error {
                work * mobility
            } else {
                error
            };
        }
        (energy, error)
    }

    /// Returns whether every change was within bounds.
    fn limit_leverage(&mut self) -> bool {
        let asked: f64 = self.rows.iter().map(|row| row.need.x.max(0.0)).sum();
        let limit = MAX_LEVERAGE * asked;
        let is_within = self
            .changes
            .iter()
            .all(|change| change.length_squared() <= limit * limit + LEVERAGE_ROUNDING);
        // Between free bodies, momentum matters more.
        if is_within || !self.rows.iter().any(|row| row.bodies.contains(&0)) {
            return true;
        }
        self.changes
            .iter_mut()
            .for_each(|change| *change = change.clamp_length(limit));
        false
    }
}
