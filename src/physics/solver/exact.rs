//! Finds the least change, weighted by mass, that satisfies every constraint of an island.
//!
//! The changes are of velocity or of position, as the caller chooses. The method is projected
//! Gauss–Seidel, sped up by nonlinear conjugate gradients, which carry an impulse down a chain of
//! `n` bodies in about `n` iterations instead of `n²`. Every impulse acts equally on both sides, so
//! momentum is kept.

use super::shock_propagation::ShockPropagation;
use crate::math::DVec2;
use crate::physics::island::ContactConstraint;
use crate::tolerances::{
    EXACT_WORK, FEWEST_ITERATIONS, ITERATIONS_PER_CONSTRAINT, LEVERAGE_ROUNDING, LONGEST_CHAIN,
    MAX_LEVERAGE, MAX_STIFFNESS, SPARE_ITERATIONS, SQUASHED, STALE_WARM_START,
};
use crate::world::{CandidateIndex, toward};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ExactConstraint {
    pub candidate: CandidateIndex,
    pub slots: [u32; 2],
    pub inverse_masses: [f64; 2],
    /// One over the sum of the inverse masses.
    mass: f64,
    pub normal: DVec2,
    pub need: DVec2,
    pub friction: f64,
    /// Along the normal, and across it.
    pub impulse: DVec2,
    /// The conjugate direction, and this iteration's step.
    trend: DVec2,
    step: DVec2,
}

impl ExactConstraint {
    #[inline(always)]
    pub fn new(
        candidate: CandidateIndex,
        slots: [u32; 2],
        inverse_masses: [f64; 2],
        constraint: &ContactConstraint,
    ) -> Self {
        Self {
            candidate,
            slots,
            inverse_masses,
            mass: 1.0 / (inverse_masses[0] + inverse_masses[1]),
            normal: constraint.normal,
            need: constraint.need,
            friction: constraint.friction,
            impulse: DVec2::new(constraint.impulse[0].into(), constraint.impulse[1].into()),
            trend: DVec2::ZERO,
            step: DVec2::ZERO,
        }
    }

    /// The difference between its bodies' changes, along the normal and across it.
    #[inline(always)]
    pub fn achieved(&self, changes: &[DVec2]) -> DVec2 {
        let relative = changes[self.slots[0] as usize] - changes[self.slots[1] as usize];
        DVec2::new(relative.dot(self.normal), relative.dot(self.normal.perp()))
    }

    #[inline(always)]
    pub fn in_world(&self, impulse: DVec2) -> DVec2 {
        self.normal * impulse.x + self.normal.perp() * impulse.y
    }

    #[inline(always)]
    fn apply(&self, impulse: DVec2, changes: &mut [DVec2]) {
        let push = self.in_world(impulse);
        changes[self.slots[0] as usize] += push * self.inverse_masses[0];
        changes[self.slots[1] as usize] -= push * self.inverse_masses[1];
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
    pub constraints: Vec<ExactConstraint>,
    pub changes: Vec<DVec2>,
    /// By slot: its change before this iteration, and the conjugate direction.
    history: Vec<[DVec2; 2]>,
    shock: ShockPropagation,
}

impl Solver {
    #[inline]
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.changes.clear();
        self.changes.push(DVec2::ZERO);
    }

    /// Returns whether every constraint was met to within `tolerance`. If not, a shock is
    /// propagated from below, against `gravity`, so that it does not sink meanwhile.
    pub fn solve(&mut self, tolerance: f64, gravity: DVec2) -> bool {
        if self.changes.len() == 2 || self.constraints.len() == 1 {
            if self.solve_directly(tolerance) {
                return true;
            }
        } else {
            self.warm_start();
        }
        let converged = self.iterate(self.iterations_allowed(), tolerance);
        if !converged {
            if gravity != DVec2::ZERO {
                self.shock.propagate_shock(
                    &self.constraints,
                    &mut self.changes,
                    -gravity.normalize_or_zero(),
                );
            }
            if let Some(away) = self.away_from_wall() {
                self.shock
                    .propagate_shock(&self.constraints, &mut self.changes, away);
            }
        }
        self.limit_leverage() && converged
    }

    /// Enough for a chain, which needs more by the root of its mass ratio, if the island is small.
    fn iterations_allowed(&self) -> usize {
        let count = self.constraints.len().max(1);
        let inverse_masses = self
            .constraints
            .iter()
            .flat_map(|constraint| constraint.inverse_masses)
            .filter(|&inverse_mass| inverse_mass > 0.0);
        let (least, most) = inverse_masses
            .fold((f64::MAX, 0.0_f64), |(least, most), inverse_mass| {
                (least.min(inverse_mass), most.max(inverse_mass))
            });
        let stiffness = (most / least).sqrt().clamp(1.0, MAX_STIFFNESS) as usize;
        ((EXACT_WORK / count).min(ITERATIONS_PER_CONSTRAINT * count + SPARE_ITERATIONS) * stiffness)
            .max(FEWEST_ITERATIONS)
    }

    /// If a row of bodies is still being squashed against a wall, the direction out of that wall.
    fn away_from_wall(&self) -> Option<DVec2> {
        if self.constraints.len() > LONGEST_CHAIN {
            return None;
        }
        let shortfall =
            |constraint: &ExactConstraint| constraint.need.x - constraint.achieved(&self.changes).x;
        let worst = self
            .constraints
            .iter()
            .max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)))?;
        let on_walls = self.constraints.iter().filter_map(|constraint| {
            let side = constraint.slots.iter().position(|&slot| slot == 0)?;
            Some(
                toward(1 - side, constraint.normal).dot(worst.normal)
                    * (constraint.impulse.x + f64::MIN_POSITIVE),
            )
        });
        let reaction: f64 = on_walls.sum();
        (shortfall(worst) > SQUASHED && reaction != 0.0).then(|| worst.normal * reaction.signum())
    }

    /// Tries the constraints of a lone body or pair once each, which is mostly enough. Old impulses
    /// are dropped, since they could only jam a body between opposite walls.
    #[inline(always)]
    fn solve_directly(&mut self, tolerance: f64) -> bool {
        for constraint in &mut self.constraints {
            constraint.impulse = constraint
                .allowed((constraint.need - constraint.achieved(&self.changes)) * constraint.mass);
            constraint.apply(constraint.impulse, &mut self.changes);
        }
        self.constraints.len() == 1
            || self.constraints.iter().all(|constraint| {
                let step = constraint.allowed(
                    constraint.impulse
                        + (constraint.need - constraint.achieved(&self.changes)) * constraint.mass,
                ) - constraint.impulse;
                step.length_squared()
                    < (tolerance * constraint.mass) * (tolerance * constraint.mass)
            })
    }

    fn warm_start(&mut self) {
        self.constraints
            .iter()
            .for_each(|constraint| constraint.apply(constraint.impulse, &mut self.changes));
        let (mut wanted, mut done) = (0.0, 0.0);
        for constraint in &self.constraints {
            wanted += constraint.impulse.dot(constraint.need);
            done += constraint.impulse.dot(constraint.achieved(&self.changes));
        }
        // Scaling the impulses by `wanted / done` leaves the least energy. If that is much below 1
        // a weight has been lifted off, and the old impulses would throw the rest.
        if wanted <= STALE_WARM_START * done {
            let scale = if wanted > 0.0 { wanted / done } else { 0.0 };
            self.constraints
                .iter_mut()
                .for_each(|constraint| constraint.impulse *= scale);
            self.changes.iter_mut().for_each(|change| *change *= scale);
        }
    }

    fn iterate(&mut self, iterations: usize, tolerance: f64) -> bool {
        self.history.clear();
        self.history
            .extend(self.changes.iter().map(|&change| [change, DVec2::ZERO]));
        let (mut last_energy, mut inertia) = (0.0, 0.0);
        for iteration in 1..=iterations {
            let (energy, error) = self.run_iteration(inertia);
            if error < tolerance * tolerance {
                return true;
            }
            // The last iteration is left as it is, since only an iteration keeps the impulses in
            // bounds.
            if iteration == iterations {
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
    fn run_iteration(&mut self, inertia: f64) -> (f64, f64) {
        let (mut energy, mut error) = (0.0, 0.0);
        let changes = &mut self.changes[..];
        for constraint in &mut self.constraints {
            // The bodies have coasted along the trend already. This keeps the impulse in step.
            let coast = constraint.trend * inertia;
            let before = constraint.impulse + coast;
            constraint.trend = coast + constraint.step;
            constraint.impulse = constraint.allowed(
                before + (constraint.need - constraint.achieved(changes)) * constraint.mass,
            );
            constraint.step = constraint.impulse - before;
            constraint.apply(constraint.step, changes);

            let inverse_mass = constraint.inverse_masses[0] + constraint.inverse_masses[1];
            let work = constraint.step.length_squared() * inverse_mass;
            energy += work;
            error = if work * inverse_mass > error {
                work * inverse_mass
            } else {
                error
            };
        }
        (energy, error)
    }

    /// Returns whether every change was within bounds.
    fn limit_leverage(&mut self) -> bool {
        let asked: f64 = self
            .constraints
            .iter()
            .map(|constraint| constraint.need.x.max(0.0))
            .sum();
        let limit = MAX_LEVERAGE * asked;
        let is_within = self
            .changes
            .iter()
            .all(|change| change.length_squared() <= limit * limit + LEVERAGE_ROUNDING);
        // Between free bodies, momentum matters more.
        if is_within
            || !self
                .constraints
                .iter()
                .any(|constraint| constraint.slots.contains(&0))
        {
            return true;
        }
        self.changes
            .iter_mut()
            .for_each(|change| *change = change.clamp_length(limit));
        false
    }
}
