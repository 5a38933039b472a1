//! Removes the overlap that is left at the end of the paths, and adds no speed.
//!
//! Each blocking candidate pair becomes a plane that its bodies were on the right side of when
//! their paths last bent. Ending on the right side of every plane means that nothing was passed
//! through.

use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::physics::island::ContactConstraint;
use crate::physics::step::Step;
use crate::tolerances::{
    KEEP_TOUCH, LEAST_PUSH_OUT, PUSH_OUT_DOUBLINGS, PUSH_OUT_ROUNDS, PUSH_OUT_TOLERANCE,
    PUSH_OUT_WORK, TOUCH,
};
use crate::world::{
    BodyIndex, CandidateIndex, CandidatePair, ContactIndex, PairGeometry, StepContext, World,
    toward,
};

/// A candidate pair as a half-plane, with the normal pointing at one of its sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: DVec2,
    /// The gaps where the last straight part of the path starts and ends.
    pub start: f64,
    pub end: f64,
    /// Whether what it belongs to is still, so that it wins over any press.
    is_firm: bool,
}

impl Plane {
    /// How far the end must move. Overlap under the slop is left alone, but may not grow.
    #[inline(always)]
    fn need(&self, slop: f64) -> f64 {
        (if self.start >= -slop && self.start < 0.0 {
            self.start
        } else {
            0.0
        }) - self.end
    }
}

/// `None` if a one-way collider lets the body by.
pub(super) fn plane_of(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
) -> Option<Plane> {
    context.with_geometry(
        candidate,
        #[inline(always)]
        |geometry| plane_between(world, context, candidate, &geometry),
    )
}

#[inline(always)]
fn plane_between(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    geometry: &PairGeometry<'_>,
) -> Option<Plane> {
    let contact = context.contacts.at(context.candidates[candidate].contact);
    let (difference, since) = (&geometry.difference, geometry.since());
    let (start, end) = (geometry.at(since), geometry.end());
    let normal = match contact {
        Some(contact) if contact.is_closed() && (since == 0.0 || contact.was_crushed()) => {
            contact.normal
        }
        _ => {
            let lifted = start + contact.map_or(DVec2::ZERO, |contact| contact.lift());
            difference.guard_plane(lifted, &difference.separation(lifted), end - start)
        }
    };
    let gap = difference.gap_along(start, normal);
    let plane = Plane {
        normal,
        start: gap,
        end: gap + normal.dot(end - start),
        is_firm: false,
    };
    blocks_along(world, context, candidate, end, normal).then_some(plane)
}

impl Step<'_> {
    pub fn push_out(&mut self) {
        self.scratch.seeds.clear();

        for place in 0..self.context.pick_candidates(CandidatePair::may_cross) {
            self.seed_if_crossed(self.context.picked(place));
        }
        for round in 1..=PUSH_OUT_ROUNDS {
            if self.scratch.seeds.is_empty() {
                break;
            }
            self.scratch.moved.clear();
            self.scratch.island.begin_pass(self.context);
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

        let mut unsettled = std::mem::take(&mut self.scratch.unsettled);
        unsettled.iter().for_each(|&body| self.repath(body));
        unsettled.retain(|&body| self.context.bodies[body].is_near_fixed());
        unsettled
            .iter()
            .for_each(|&body| self.keep_out_of_walls(body));
        unsettled.iter().for_each(|&body| self.look_for_crush(body));
        self.scratch.unsettled = unsettled;
        self.scratch
            .crushes
            .sort_unstable_by_key(|queued| std::cmp::Reverse(queued.serial));
    }

    #[inline(always)]
    fn seed_if_crossed(&mut self, candidate: CandidateIndex) {
        let row = &self.context.candidates[candidate];
        if row.may_cross()
            && plane_of(self.world, self.context, candidate)
                .is_some_and(|plane| plane.need(self.slop) > LEAST_PUSH_OUT)
        {
            let pushed = self.context.free_body_of(candidate);
            self.scratch.seeds.push(pushed);
        }
    }

    fn push_island_out(&mut self, seed: BodyIndex, round: usize) {
        let (world, context, island, slop) = (
            &*self.world,
            &*self.context,
            &mut self.scratch.island,
            self.slop,
        );
        // Later rounds follow large pushes, so they look further.
        let near = KEEP_TOUCH * (1 << round.min(PUSH_OUT_DOUBLINGS)) as f64;
        let is_new = island.grow(context, seed, |candidate| {
            let plane = plane_of(world, context, candidate).filter(|plane| plane.end < near)?;
            let need = DVec2::new(plane.need(slop), 0.0);
            Some(ContactConstraint {
                normal: plane.normal,
                need,
                ..ContactConstraint::between(context.bodies_of(candidate))
            })
        });
        if !is_new {
            return;
        }
        let converged = island.solver.solve(PUSH_OUT_TOLERANCE, self.gravity);
        let goes_on = converged
            && round < PUSH_OUT_ROUNDS
            && round * island.solver.constraints.len() < PUSH_OUT_WORK;

        for place in 0..self.scratch.island.solver.constraints.len() {
            let row = &self.scratch.island.solver.constraints[place];
            if row.impulse.x > 0.0 {
                self.note_push(row.candidate, row.normal);
            }
        }
        for (body, change) in self.scratch.island.changes() {
            self.context.bodies[body].shift += change.narrow();
            (if goes_on {
                &mut self.scratch.moved
            } else {
                &mut self.scratch.unsettled
            })
            .push(body);
        }
    }

    /// Records that push-out held a candidate pair apart, which is a touch if it had none. Returns
    /// the contact.
    #[inline(always)]
    pub(super) fn note_push(&mut self, candidate: CandidateIndex, normal: DVec2) -> ContactIndex {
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
        row
    }

    /// Whatever the solver left, a body never ends inside or beyond something still.
    fn keep_out_of_walls(&mut self, body: BodyIndex) {
        for _ in 0..2 {
            let shift = self.shift_out_of_walls(body);
            if shift == DVec2::ZERO {
                return;
            }
            self.context.bodies[body].shift += shift.narrow();
            self.repath(body);
        }
        // It is wedged between things that only came into reach as it moved. Its start was safe.
        if self.shift_out_of_walls(body).length() > KEEP_TOUCH {
            let back = self.clip_to_firm_planes(body, DVec2::ZERO);
            self.context.bodies[body].shift += back.narrow();
        }
    }

    fn shift_out_of_walls(&mut self, body: BodyIndex) -> DVec2 {
        let (context, planes) = (&*self.context, &mut self.scratch.planes);
        planes.clear();
        for (candidate, side) in context
            .candidates_of(body)
            .filter(|&(candidate, side)| context.candidates[candidate].pushes(side))
        {
            let other = &context.bodies[context.bodies_of(candidate)[1 - side]];
            if let Some(plane) = (other.inverse_mass == 0.0)
                .then(|| plane_of(self.world, self.context, candidate))
                .flatten()
            {
                let was_put_there = other.is_placed() && plane.start < -KEEP_TOUCH;
                let is_firm = other.motion == DVec2::ZERO && !was_put_there;
                planes.push(Plane {
                    normal: toward(side, plane.normal),
                    is_firm,
                    ..plane
                });
            }
        }
        if planes
            .iter()
            .all(|plane| plane.need(self.slop) <= LEAST_PUSH_OUT)
        {
            return DVec2::ZERO;
        }
        // The nearest goes first, so that a floor's face spares the body the corner next to it.
        planes.sort_unstable_by(|a, b| a.start.total_cmp(&b.start));
        let mut shift = DVec2::ZERO;
        // A press has its say first. What it has already sunk into gives way before a clean wall.
        for rank in [0, 0, 1, 1, 2, 2, 2, 2] {
            let rank_of = |plane: &Plane| {
                u8::from(plane.is_firm) + u8::from(plane.is_firm && plane.start >= -KEEP_TOUCH)
            };
            for plane in planes.iter().filter(|plane| rank_of(plane) >= rank) {
                shift += plane.normal * (plane.need(self.slop) - plane.normal.dot(shift)).max(0.0);
            }
        }
        let shift = self.clip_to_firm_planes(body, shift);
        if shift.length() < PUSH_OUT_TOLERANCE {
            DVec2::ZERO
        } else {
            shift
        }
    }

    /// Shortens the path, shifted, so that it crosses no firm plane further than its start does.
    fn clip_to_firm_planes(&self, body: BodyIndex, shift: DVec2) -> DVec2 {
        let mut part: f64 = 1.0;
        for plane in self.scratch.planes.iter().filter(|plane| plane.is_firm) {
            let (floor, end) = (plane.start.min(0.0), plane.end + plane.normal.dot(shift));
            if end < floor - TOUCH * 0.5 {
                part = part.min((plane.start - floor) / (plane.start - end));
            }
        }
        let body = &self.context.bodies[body];
        shift - (body.end() + shift - body.at(body.since.into())) * (1.0 - part)
    }
}
