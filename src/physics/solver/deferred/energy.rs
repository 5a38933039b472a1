//! Holds a deferred island to the energy that it was given.
//!
//! Substeps that have not converged can spring back, and removing overlap lifts what had sunk.
//! Energies here are doubled, which saves the halves.

use super::members::Member;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::RESTING_OVERLAP;
use crate::world::{BodyMotion, toward};

impl Member {
    /// What it brings, less the work so far of the weight that is spread over the step.
    pub(super) fn energy_on_joining(&self, body: &BodyMotion, time: f64) -> f64 {
        let energy = if body.is_driven() {
            self.motion.length_squared()
        } else {
            let travel = (self.motion - self.spread) * time;
            (self.motion - self.spread * (1.0 - time)).length_squared()
                - 2.0 * self.spread.dot(travel)
        };
        energy / f64::from(body.inverse_mass)
    }
}

impl Step<'_> {
    /// What does not give way does work on what it pushes, in the substeps and in the bounce.
    /// Returns the velocity of what holds the island, if anything does, or zero if several differ.
    pub(super) fn add_pushers_work(&mut self) -> Option<DVec2> {
        let (context, solver) = (&*self.context, &self.scratch.island.solver);
        let (deferred, mut held) = (&mut self.scratch.deferred, None);
        for (constraint, &total) in solver.constraints.iter().zip(&deferred.substeps.totals) {
            let impulse = total + constraint.impulse;
            if !constraint.is_between_bodies() && impulse.x > 0.0 {
                let side = usize::from(constraint.inverse_masses[1] == 0.0);
                let pusher = &context.bodies[context.bodies_of(constraint.candidate)[side]];
                let velocity = pusher.motion + solver.changes[constraint.slots[side] as usize];
                deferred.budget +=
                    2.0 * toward(1 - side, constraint.in_world(impulse)).dot(velocity);
                let is_shared = held.is_none_or(|held| held == velocity);
                held = Some(if is_shared { velocity } else { DVec2::ZERO });
            }
        }
        held
    }

    /// Slows the bodies that were touched, if they would end with more than the budget.
    pub(super) fn cap_energy(&mut self, held: Option<DVec2>) {
        let (island, deferred) = (&self.scratch.island, &self.scratch.deferred);
        let first = deferred.last_motions.len() - deferred.members.len();
        // The game asked for the lift that parts what it has put in one place.
        let mut gaps = island.bodies().iter().zip(&deferred.nearest[1..]);
        let is_asked = gaps
            .any(|(&body, &gap)| gap < -RESTING_OVERLAP && self.context.bodies[body].is_placed());

        let (mut budget, mut energy) = (deferred.budget, 0.0);
        let (mut momentum, mut total_mass) = (DVec2::ZERO, 0.0);
        for (place, (body, parting)) in island.changes().enumerate() {
            let (row, member) = (&self.context.bodies[body], &deferred.members[place]);
            let (mass, (_, velocity)) = (
                1.0 / f64::from(row.inverse_mass),
                deferred.last_motions[first + place],
            );
            if !row.is_driven() {
                let travel = member.motion + deferred.substeps.shifts[place + 1];
                budget += 2.0 * mass * member.spread.dot(travel);
            }
            if !is_asked && parting != DVec2::ZERO {
                budget += 2.0 * mass * self.fall(body).dot(parting);
            }
            if velocity == member.motion {
                budget -= mass * velocity.length_squared();
            } else {
                energy += mass * velocity.length_squared();
                (momentum, total_mass) = (momentum + velocity * mass, total_mass + mass);
            }
        }
        if energy <= budget || total_mass == 0.0 {
            return;
        }

        // The motion about the centre of mass pays first. Only what holds the island can take its
        // momentum, and only to its own velocity.
        let (drift, excess) = (momentum / total_mass, energy - budget);
        let inner = energy - momentum.dot(drift);
        let inner_share = share_left(inner, excess);
        let last_drift = held.map_or(drift, |held| {
            let slip = drift - held;
            held + slip * share_left(total_mass * slip.length_squared(), excess - inner)
        });
        let deferred = &mut self.scratch.deferred;
        for ((_, velocity), member) in deferred.last_motions[first..]
            .iter_mut()
            .zip(&deferred.members)
        {
            if *velocity != member.motion {
                *velocity = last_drift + (*velocity - drift) * inner_share;
            }
        }
    }
}

/// The share of its speed that is left to some energy once it has paid `cost`.
fn share_left(energy: f64, cost: f64) -> f64 {
    if cost <= 0.0 {
        1.0
    } else if energy > cost {
        (1.0 - cost / energy).sqrt()
    } else {
        0.0
    }
}
