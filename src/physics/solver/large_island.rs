//! Solves large islands, which have too many contacts to be solved exactly within a step.
//!
//! A large island gets a fixed number of iterations, which go on from the last step's impulses.
//! What is left is taken up from the ground, with each lower body held still. Gaps that may close
//! are constraints too, in place of impacts. To the later stages, a large island's bodies are
//! immovable.

use prefetch_index::prefetch_index;

use super::large_island_constraints::{LargeConstraint, LargeConstraints};
use super::velocity::needs_requery;
use super::wide::WideSolver;
use crate::math::{DVec2, Vec2};
use crate::physics::step::Step;
use crate::storage::LEAD;
use crate::tolerances::{
    CREEP, FALL_STEPS, KEEP_TOUCH, LARGE_ISLAND_CONTACTS, LARGE_ISLAND_ITERATIONS,
    LARGE_ISLAND_NOISE, LARGE_ISLAND_STALE_WARM_START, LARGE_ISLAND_SUPPORT_COSINE,
    LARGE_ISLAND_TOLERANCE, LARGE_ISLAND_WORK, OVERSHOOT, SLOWEST_BOUNCE,
};
use crate::world::StepContext;

#[derive(Debug, Default)]
pub(crate) struct LargeIslands {
    constraints: LargeConstraints,
    solver: WideSolver,
    /// By slot.
    is_grounded: Vec<bool>,
    speed_changes: Vec<Vec2>,
    /// By constraint.
    impulses: Vec<Vec2>,
    /// By large island: how much more it may creep, or below zero if it moves.
    calm: Vec<f64>,
    /// By large island: the work that its old impulses are asked for, and the work that they do.
    work: Vec<[f32; 2]>,
}

impl LargeIslands {
    /// Decides who holds whom, and hands the constraints to the solver.
    fn fill_solver(&mut self, up: Vec2) {
        let slot_count = self.constraints.members.list.len() + 1;
        self.solver.begin(slot_count);
        self.is_grounded.clear();
        self.is_grounded.resize(slot_count, false);
        self.is_grounded[0] = true;
        for (place, &index) in self.constraints.order.iter().enumerate() {
            if let Some(&later) = self.constraints.order.get(place + 2 * LEAD) {
                prefetch_index(self.constraints.constraints.as_slice(), later as usize);
            }
            let mut wide = self.constraints.constraints[index as usize].wide;
            let rise = wide.normal.dot(up);
            let upper = usize::from(rise <= 0.0);
            let own_share = [wide.share, 1.0 - wide.share][upper];
            let is_held = (rise.abs() >= LARGE_ISLAND_SUPPORT_COSINE)
                & (own_share > 0.0)
                & self.is_grounded[wide.slots[1 - upper] as usize];
            self.is_grounded[wide.slots[upper] as usize] |= is_held;
            // Friction between neighbours would drag a body down after its support had held it.
            let choices = [(wide.share, 0.0), ([1.0, 0.0][upper], wide.shock_friction)];
            (wide.shock_share, wide.shock_friction) = choices[usize::from(is_held)];
            self.solver.add(index, &wide);
        }
        self.solver.warm_start();
    }

    /// As the exact solver does, scales down the impulses of a large island that they would throw
    /// apart.
    fn drop_stale_impulses(&mut self, context: &StepContext) -> bool {
        let LargeConstraints {
            constraints,
            members,
            ..
        } = &mut self.constraints;
        self.work.clear();
        self.work.resize(members.large_island_count, [0.0; 2]);
        for (&(body, large_island), change) in members.list.iter().zip(&self.solver.changes[1..]) {
            self.work[large_island as usize][1] +=
                change.length_squared() / context.bodies[body].inverse_mass;
        }
        for row in constraints.iter() {
            self.work[members.large_island_of(row.wide.slots)][0] +=
                row.wide.impulse.dot(row.wide.need) / row.inverse_mass;
        }
        let scale = |&[wanted, done]: &[f32; 2]| {
            (wanted < LARGE_ISLAND_STALE_WARM_START * done && done > 0.0)
                .then(|| wanted.max(0.0) / done)
        };
        let is_stale = self.work.iter().any(|work| scale(work).is_some());
        if is_stale {
            for row in constraints {
                row.wide.impulse *=
                    scale(&self.work[members.large_island_of(row.wide.slots)]).unwrap_or(1.0);
            }
        }
        is_stale
    }

    fn solve(&mut self, has_gravity: bool) {
        let solver = &mut self.solver;
        // With no ground to propagate a shock from, the iterations must do it all.
        let work = if has_gravity {
            LARGE_ISLAND_WORK
        } else {
            2 * LARGE_ISLAND_WORK
        };
        let iterations = (work / self.constraints.constraints.len().max(1))
            .clamp(LARGE_ISLAND_ITERATIONS[0], LARGE_ISLAND_ITERATIONS[1]);
        for iteration in 1..=iterations {
            if solver.run_iteration(if iteration == iterations {
                1.0
            } else {
                OVERSHOOT
            }) < LARGE_ISLAND_TOLERANCE
            {
                break;
            }
        }
        solver.keep_impulses();
        if has_gravity {
            solver.propagate_shock(2);
        }
        if solver.ask_for_clearance(&mut self.speed_changes) > LARGE_ISLAND_NOISE {
            (0..iterations / 4).for_each(|_| _ = solver.run_iteration(1.0));
            if has_gravity {
                solver.propagate_shock(1);
            }
        }
    }
}

impl Step<'_> {
    pub fn settle_large_islands(&mut self) {
        self.scratch.unsettled.clear();
        if self.context.contacts.len() < LARGE_ISLAND_CONTACTS as usize {
            return;
        }
        let mut large_islands = std::mem::take(&mut self.scratch.large_islands);
        let up = -self.gravity.normalize_or_zero();
        if large_islands.constraints.members.find(self.context, up) {
            self.make_large_constraints(&mut large_islands.constraints);
            large_islands.constraints.sort();
            large_islands.fill_solver(up.narrow());
            if large_islands.drop_stale_impulses(self.context) {
                large_islands.fill_solver(up.narrow());
            }
            large_islands.solve(self.gravity != DVec2::ZERO);
            self.move_members(&mut large_islands);
            self.hold_calm_large_islands(&large_islands);
            // Put back in the order of the candidate pairs, which is the order of their memory.
            large_islands
                .impulses
                .resize(large_islands.constraints.constraints.len(), Vec2::ZERO);
            large_islands
                .solver
                .impulses()
                .for_each(|(row, impulse)| large_islands.impulses[row as usize] = impulse);
            for (row, &impulse) in large_islands
                .constraints
                .constraints
                .iter()
                .zip(&large_islands.impulses)
            {
                self.record_impulse(row, impulse);
            }
        }
        self.scratch.large_islands = large_islands;
    }

    fn move_members(&mut self, large_islands: &mut LargeIslands) {
        large_islands.calm.clear();
        large_islands.calm.extend(
            large_islands
                .constraints
                .must_move
                .iter()
                .map(|&must_move| if must_move { f64::NEG_INFINITY } else { 0.0 }),
        );
        let [fastest, mean] = [
            CREEP[0] * self.gravity.length(),
            CREEP[1] * self.gravity.length(),
        ];
        for (slot, &(body, large_island)) in (1..).zip(&large_islands.constraints.members.list) {
            let row = &mut self.context.bodies[body];
            let (mut motion, mut shift) = (
                row.motion + large_islands.speed_changes[slot].wide(),
                large_islands.solver.changes[slot].wide(),
            );
            // Speed that push-out had to undo is speed that the iterations should have removed.
            if shift.dot(motion) < 0.0 {
                let undone = motion * (-shift.dot(motion) / motion.length_squared()).min(1.0);
                (motion, shift) = (motion - undone, shift + undone);
            }
            let speed = motion.length();
            (row.motion, row.shift) = (
                if speed < LARGE_ISLAND_NOISE.into() {
                    DVec2::ZERO
                } else {
                    motion
                },
                shift.narrow(),
            );
            row.set_in_large_island(true);
            row.set_supported(true);

            let creep = speed + shift.length();
            let is_driven = row.is_driven() | row.is_placed();
            large_islands.calm[large_island as usize] += if is_driven || creep > fastest {
                f64::NEG_INFINITY
            } else {
                mean - creep
            };
        }
    }

    /// What an undisturbed large island would still move is the solver's error, and not physics.
    fn hold_calm_large_islands(&mut self, large_islands: &LargeIslands) {
        for &(body, large_island) in &large_islands.constraints.members.list {
            let row = &mut self.context.bodies[body];
            if large_islands.calm[large_island as usize] > 0.0 {
                (row.motion, row.shift) = (DVec2::ZERO, Vec2::ZERO);
            }
        }
        for &(body, _) in &large_islands.constraints.members.list {
            let row = &self.context.bodies[body];
            if needs_requery(row, row.end() - row.origin) {
                self.requery(body, row.origin, row.end());
            }
        }
        let members = large_islands
            .constraints
            .members
            .list
            .iter()
            .map(|&(body, _)| body);
        self.scratch
            .unsettled
            .extend(members.filter(|&body| self.context.bodies[body].is_near_fixed()));
    }

    #[inline(always)]
    fn record_impulse(&mut self, row: &LargeConstraint, impulse: Vec2) {
        let context = &mut *self.context;
        let candidate = &context.candidates[row.candidate];
        let bounces = candidate.is_bouncy() && row.wide.impulse.x == 0.0;
        match context
            .contacts
            .at_mut(candidate.contact)
            .filter(|contact| contact.is_closed())
        {
            Some(contact) => contact.impulse = (impulse / row.inverse_mass).into(),
            None if impulse.x > 0.0 => self.record_arrival(row, impulse),
            None => {}
        }
        if bounces
            && impulse.x > 0.0
            && f64::from(row.approach) > FALL_STEPS * self.gravity.length() + SLOWEST_BOUNCE
        {
            self.bounce(row);
        }
    }

    /// A constraint can bear an impulse in the iterations and still end up apart, which is no
    /// touch.
    fn record_arrival(&mut self, row: &LargeConstraint, impulse: Vec2) {
        let (geometry, normal) = (self.context.geometry(row.candidate), row.wide.normal.wide());
        if geometry.difference.gap_along(geometry.end(), normal) <= KEEP_TOUCH {
            let contact = self.note_push(row.candidate, normal);
            let context = &mut *self.context;
            context.first_hits[contact].speed = row.approach.max(0.0);
            context.contacts[contact].impulse = (impulse / row.inverse_mass).into();
        }
    }

    /// Gives an impact its rebound, as speed to leave the step with.
    fn bounce(&mut self, row: &LargeConstraint) {
        let (restitution, normal, approach) = (
            self.restitution(row.candidate),
            row.wide.normal.wide(),
            f64::from(row.approach),
        );
        let context = &mut *self.context;
        // The ball is held at the surface until the step ends, and gravity must not count that
        // time.
        let (sag, early) = (
            self.gravity.dot(normal).abs(),
            f64::from(row.wide.need.x) / approach,
        );
        let missing = restitution * (approach + sag * (0.5 - early)) + 0.5 * sag
            - context.geometry(row.candidate).motion().dot(normal);
        let Some(contact) = context
            .contacts
            .at_mut(context.candidates[row.candidate].contact)
        else {
            return;
        };
        contact.impulse = [0.0; 2];
        let kick = normal * missing.clamp(0.0, approach * (1.0 + restitution) + sag);
        for (body, share) in contact
            .bodies
            .into_iter()
            .zip([row.wide.share, row.wide.share - 1.0])
        {
            let (body, change) = (
                &mut context.bodies[body],
                (kick * f64::from(share)).narrow(),
            );
            (body.motion, body.shift) = (body.motion + change.wide(), body.shift - change);
        }
    }
}
