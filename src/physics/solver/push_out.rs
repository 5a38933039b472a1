//! Removes the overlap that is left at the end of the paths, and adds no speed.

use super::constraint::Demand;
use super::plane::{Plane, plane_of};
use crate::math::{DVec2, larger};
use crate::physics::step::Step;
use crate::tolerances::{
    EXACT_WORK, GRAZE, KEEP_TOUCH, LEAST_PUSH_OUT, PUSH_OUT_ROUNDS, PUSH_OUT_TOLERANCE,
    PUSH_OUT_WORK, RESTING_OVERLAP, SUBSTEP_WORK, UNFINISHED_PUSH_OUT,
};
use crate::world::{BodyIndex, CandidateIndex, CandidatePair, StepContext};

/// How much overlap may stay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub slop: f64,
    /// The most overlap between two bodies that one step removes.
    pub push_out: f64,
}

impl Allowance {
    /// The least gap that a pair may end with. Overlap that is left alone may not grow.
    #[inline(always)]
    pub(super) fn least_gap(
        &self,
        context: &StepContext,
        candidate: CandidateIndex,
        start: f64,
    ) -> f64 {
        let is_between_bodies = context.candidates[candidate].pushes_both();
        let is_settled = is_between_bodies
            && context.contact_at(candidate).is_some_and(|contact| {
                contact.is_old()
                    && contact
                        .bodies
                        .iter()
                        .any(|&body| context.bodies[body].has_sunk())
            });
        let slop = if is_settled {
            self.slop.max(RESTING_OVERLAP)
        } else {
            self.slop
        };
        if start >= -slop {
            start.min(0.0)
        } else if is_between_bodies {
            (start + self.push_out).min(0.0)
        } else {
            0.0
        }
    }

    /// The same after substeps, which leave some overlap. `start` is not above zero.
    #[inline(always)]
    pub fn least_gap_after_substeps(&self, start: f64, is_between_bodies: bool) -> f64 {
        if !is_between_bodies {
            larger(start, -larger(self.slop, GRAZE))
        } else if start >= -larger(self.slop, RESTING_OVERLAP) {
            start
        } else {
            (start + self.push_out).min(-0.5 * RESTING_OVERLAP)
        }
    }

    /// How far the end of a path is short of its least gap.
    #[inline(always)]
    pub(super) fn shortfall(
        &self,
        context: &StepContext,
        candidate: CandidateIndex,
        plane: &Plane,
    ) -> f64 {
        self.least_gap(context, candidate, plane.start) - plane.end
    }
}

impl Step<'_> {
    pub fn push_out(&mut self) {
        for place in 0..self.context.jumbled.len() {
            let (body, shift) = self.context.jumbled[place];
            self.context.bodies[body].shift += shift.clamp_length(self.allowance.push_out).narrow();
            self.scratch.unsettled.push(body);
        }
        self.scratch.seeds.clear();
        for place in 0..self.context.pick_candidates(CandidatePair::may_cross) {
            self.seed_if_crossed(self.context.picked(place));
        }
        for round in 1..=PUSH_OUT_ROUNDS {
            if self.scratch.seeds.is_empty() {
                break;
            }
            self.scratch.moved.clear();
            self.scratch.island.begin_pass();
            (0..self.scratch.seeds.len())
                .for_each(|place| self.push_island_out(self.scratch.seeds[place], round));
            self.scratch.seeds.clear();
            for place in 0..self.scratch.moved.len() {
                self.repath(self.scratch.moved[place]);
                let mut entry = self.context.bodies[self.scratch.moved[place]].first_candidate;
                while let Some((candidate, _)) = self.context.advance(&mut entry) {
                    self.seed_if_crossed(candidate);
                }
            }
        }
    }

    #[inline(always)]
    fn seed_if_crossed(&mut self, candidate: CandidateIndex) {
        let context = &*self.context;
        if context.candidates[candidate].may_cross()
            && plane_of(self.world, context, candidate).is_some_and(|plane| {
                self.allowance.shortfall(context, candidate, &plane) > LEAST_PUSH_OUT
            })
        {
            self.scratch.seeds.push(context.pushed_body_of(candidate));
        }
    }

    fn push_island_out(&mut self, seed: BodyIndex, round: usize) {
        let (context, island) = (&*self.context, &mut self.scratch.island);
        // Later rounds follow large pushes, so they look further.
        let near = KEEP_TOUCH * (1 << round) as f64;
        let is_new = island.build(context, seed, |candidate| {
            let row = &context.candidates[candidate];
            if !(row.threatens() | row.is_substepped()) {
                return None;
            }
            let plane = plane_of(self.world, context, candidate)?;
            let gap = if row.is_substepped() {
                // What the substeps have left is theirs to remove, but it must not grow.
                plane.end.max(0.0)
            } else if plane.end < near {
                -self.allowance.shortfall(context, candidate, &plane)
            } else {
                return None;
            };
            Some(Demand {
                normal: plane.normal,
                gap,
                is_corner: plane.is_corner,
                ..Demand::default()
            })
        });
        if !is_new {
            return;
        }
        island.solver.colour();
        let solver = &mut island.solver;
        let error = solver.converge(PUSH_OUT_TOLERANCE);
        let more = solver.iterations_within(SUBSTEP_WORK[1]);
        if error > UNFINISHED_PUSH_OUT && more > solver.iterations_within(EXACT_WORK) {
            solver.iterate(0.5 * RESTING_OVERLAP, more, |constraint| constraint.gap);
        }
        let goes_on = error < PUSH_OUT_TOLERANCE
            && round < PUSH_OUT_ROUNDS
            && round * island.solver.constraints.len() < PUSH_OUT_WORK;

        for place in 0..island.solver.constraints.len() {
            let constraint = &self.scratch.island.solver.constraints[place];
            if constraint.impulse.x > 0.0 {
                self.note_push(constraint.candidate, constraint.normal);
            }
        }
        let scratch = &mut *self.scratch;
        for (body, change) in scratch.island.changes() {
            self.context.bodies[body].shift += change.narrow();
            (if goes_on {
                &mut scratch.moved
            } else {
                &mut scratch.unsettled
            })
            .push(body);
        }
    }

    /// Records that push-out held a candidate pair apart, which is a touch if it had none.
    #[inline(always)]
    pub(super) fn note_push(&mut self, candidate: CandidateIndex, normal: DVec2) {
        let row = self.contact_of(candidate);
        if !self.context.contacts[row].is_touched() {
            let geometry = self.context.geometry(candidate);
            let (since, motion) = (geometry.since(), geometry.motion());
            let (gap, approach) = (
                geometry.difference.gap_along(geometry.at(since), normal),
                -normal.dot(motion),
            );
            let time = if gap <= 0.0 {
                since
            } else if approach > 0.0 {
                (since + gap / approach).min(1.0)
            } else {
                1.0
            };
            let hit = geometry.hit_geometry(
                geometry.at(time),
                geometry.bodies[1].at(time),
                normal,
                gap,
                motion,
            );
            self.context.note_hit(row, time, hit);
        }
        let contact = &mut self.context.contacts[row];
        contact.set_pushed(true);
        if !(contact.is_closed() | contact.is_seam()) {
            contact.normal = normal;
        }
    }
}
