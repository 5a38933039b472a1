//! Brings bodies and constraints into a deferred island, as it sets off and on its way.

use crate::math::{DVec2, larger};
use crate::physics::island::Island;
use crate::physics::solver::constraint::Demand;
use crate::physics::solver::crush::yields_to_press;
use crate::physics::solver::plane::{Course, plane_for};
use crate::physics::solver::substep::Substeps;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{GIVE, KEEP_TOUCH, PATH_ROOM, SUBSTEPS_FOR_OVERLAP, TOUCH};
use crate::world::{BodyIndex, CandidateIndex, StepContext, World};

/// A body of the island under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// The path that the solver's change and shift are counted from.
    pub origin: DVec2,
    pub motion: DVec2,
    /// The part of that motion that it gains evenly over the step.
    pub spread: DVec2,
    /// The corners of the region in which it is paired with everything.
    pub region: [DVec2; 2],
}

/// What is kept of a constraint for the end of the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    /// As they were when it was added.
    pub approach: f64,
    pub start: f64,
    /// The gap after the last substep.
    pub end: f64,
}

impl Step<'_> {
    /// Takes in all that the island's bodies are paired with. Returns how many substeps a step
    /// must have for the new constraints.
    pub(super) fn grow_island(&mut self) -> f64 {
        let (world, context) = (&*self.world, &*self.context);
        let (island, deferred) = (&mut self.scratch.island, &self.scratch.deferred);
        island.grow(context, usize::MAX, |island, candidate| {
            if self.scratch.committed.contains_either(context, candidate) {
                return None;
            }
            demand_of(world, context, island, &deferred.substeps, candidate)
        });
        if deferred.records.is_empty() {
            island.solver.colour();
        }
        self.add_members();

        let (solver, deferred) = (&mut self.scratch.island.solver, &mut self.scratch.deferred);
        let (substeps, mut count) = (&deferred.substeps, 0.0);
        for constraint in &mut solver.constraints[deferred.records.len()..] {
            let approach = -constraint.velocity(&solver.changes).x;
            let time = larger(substeps.time, constraint.since.into());
            let gap = constraint.gap_at(time, &substeps.shifts);
            deferred.records.push(Record {
                approach,
                start: gap,
                end: gap,
            });
            constraint.impulse *= substeps.length;
            // Only a plane from the start of a path vouches for all of it.
            if substeps.time > 0.0 && constraint.slots.contains(&0) {
                let body = self.context.pushed_body_of(constraint.candidate);
                self.scratch.unsettled.push(body);
            }
            let for_impact = if approach > gap { approach / GIVE } else { 0.0 };
            let for_overlap = -larger(gap, -GIVE) * SUBSTEPS_FOR_OVERLAP;
            count = larger(larger(for_impact, for_overlap), count);
        }
        count
    }

    fn add_members(&mut self) {
        let (solver, deferred) = (&self.scratch.island.solver, &mut self.scratch.deferred);
        deferred.nearest.resize(solver.changes.len(), f64::MAX);
        for constraint in &solver.constraints[deferred.records.len()..] {
            for slot in constraint.slots {
                let nearest = &mut deferred.nearest[slot as usize];
                *nearest = -larger(-*nearest, -constraint.gap);
            }
        }
        for slot in deferred.members.len() + 1..solver.changes.len() {
            let body = self.scratch.island.bodies()[slot - 1];
            let (spread, acceleration) = self.loading_of(body, slot);
            let (row, deferred) = (&mut self.context.bodies[body], &mut self.scratch.deferred);
            let time = deferred.substeps.time;
            let (change, shift) = (-spread * (1.0 - time), -spread * time);
            self.scratch.island.solver.changes[slot] = change;
            deferred.substeps.shifts.push(shift);
            deferred.substeps.accelerations.push(acceleration);

            // A sleeper has not looked for pairs of its own.
            let room = if row.is_asleep() { 0.0 } else { PATH_ROOM };
            let (start, end, room) = (row.origin, row.origin + row.motion, DVec2::splat(room));
            let member = Member {
                origin: row.origin,
                motion: row.motion,
                spread,
                region: [start.min(end) - room, start.max(end) + room],
            };
            deferred.budget += member.energy_on_joining(row, time);
            deferred.members.push(member);
            if spread != DVec2::ZERO {
                row.set_supported(true);
                row.set_unborne(true);
            }
        }
    }

    /// The part of a body's motion that it gains evenly over the step, and its first acceleration.
    ///
    /// A step gives a body all its weight and all that the game adds at once. To contacts that
    /// bear those steadily, that would be an impact in every step.
    fn loading_of(&self, body: BodyIndex, slot: usize) -> (DVec2, DVec2) {
        let row = &self.context.bodies[body];
        let is_free = !row.is_supported() && row.is_straight() && !row.is_character();
        // The motion of a body whose contacts have been solved has both in it, and they cancel.
        if !(row.is_unborne() || is_free) {
            return (DVec2::ZERO, DVec2::ZERO);
        }
        let (support, nearest) = (
            self.context.support_of(body),
            &self.scratch.deferred.nearest,
        );
        let spread = if !row.is_driven() {
            // A body that its weight alone would land in this step is as good as resting. An
            // island that touches nothing immovable falls exactly as a lone body does.
            let (fall, gap) = (self.fall(body), nearest[slot]);
            let rests = gap <= KEEP_TOUCH || gap * gap <= fall.length_squared();
            if rests && nearest[0] <= KEEP_TOUCH {
                fall
            } else {
                DVec2::ZERO
            }
        } else if support.dot(row.motion) < 0.0 {
            -support.clamp_length(row.motion.length())
        } else {
            DVec2::ZERO
        };
        (spread, spread + support)
    }

    /// Pairs the bodies that the next move takes out of their regions. Returns whether it found any.
    pub(super) fn requery_members(&mut self) -> bool {
        let first = self.context.candidates.next_index();
        let Substeps { time, length, .. } = self.scratch.deferred.substeps;
        for place in 0..self.scratch.deferred.members.len() {
            let (deferred, island) = (&mut self.scratch.deferred, &self.scratch.island);
            let member = &mut deferred.members[place];
            let at = member.origin + member.motion * time + deferred.substeps.shifts[place + 1];
            let velocity = member.motion + island.solver.changes[place + 1];
            if !member.covers(at + velocity * length) {
                let (end, room) = (at + velocity * (1.0 - time), DVec2::splat(KEEP_TOUCH));
                let low = member.region[0].min(at.min(end) - room);
                let high = member.region[1].max(at.max(end) + room);
                member.region = [low, high];
                self.requery(island.bodies()[place], low, high);
            }
        }
        let (context, island) = (&*self.context, &mut self.scratch.island);
        let substeps = &self.scratch.deferred.substeps;
        for candidate in context.candidates.indices_from(first) {
            if island.has_missed(context, candidate)
                && !self.scratch.committed.contains_either(context, candidate)
                && let Some(demand) = demand_of(self.world, context, island, substeps, candidate)
            {
                island.join(context, candidate, &demand);
            }
        }
        first < context.candidates.next_index()
    }
}

impl Member {
    #[inline(always)]
    pub fn covers(&self, at: DVec2) -> bool {
        let [low, high] = self.region;
        (at.x >= low.x) & (at.y >= low.y) & (at.x <= high.x) & (at.y <= high.y)
    }
}

/// The constraint of a candidate pair, from where its bodies are now.
#[inline(always)]
fn demand_of(
    world: &World,
    context: &StepContext,
    island: &Island,
    substeps: &Substeps,
    candidate: CandidateIndex,
) -> Option<Demand> {
    let contact = context.contact_at(candidate);
    if contact.is_some_and(|contact| yields_to_press(context, contact)) {
        return None;
    }
    let bodies = context.bodies_of(candidate);
    let slots = bodies.both(|body| island.slot_of(body));
    let relative = |vectors: &[DVec2]| {
        let [first, second] = slots.both(|slot| vectors.get(slot).copied().unwrap_or_default());
        first - second
    };
    let motion = context.relative_motion(bodies);
    let (shift, change) = (relative(&substeps.shifts), relative(&island.solver.changes));
    let [first, second] = bodies.both(|body| f64::from(context.bodies[body].since));
    let since = larger(first, second);
    // Two newcomers may have been deferred too, and have gone into each other since they last bent.
    let are_new = slots
        .iter()
        .all(|&slot| slot == 0 || slot >= substeps.shifts.len());
    let time = if are_new {
        since
    } else {
        larger(since, substeps.time)
    };
    let plane = plane_for(
        world,
        context,
        candidate,
        #[inline(always)]
        |geometry| Course {
            time,
            start: geometry.at(time) + shift,
            travel: (motion + change) * (1.0 - time),
        },
    )?;
    let resting = contact.filter(|contact| contact.is_resting());
    let is_shut = resting.is_some() && (0.0..=TOUCH).contains(&plane.start);
    let start = if is_shut { 0.0 } else { plane.start };
    Some(Demand {
        normal: plane.normal,
        motion,
        gap: start - plane.normal.dot(motion * time + shift),
        since: since as f32,
        friction: context.candidates[candidate].friction,
        is_corner: plane.is_corner,
        impulse: resting.map_or([0.0; 2], |contact| contact.impulse),
    })
}
