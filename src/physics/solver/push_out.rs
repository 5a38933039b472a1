//! Removes the overlap that is left at the end of the paths, and adds no speed.
//!
//! Each blocking link becomes a plane that its bodies were on the right side of when their paths
//! last bent. Ending on the right side of every plane means that nothing was passed through.

use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::physics::island::Bond;
use crate::physics::step::Step;
use crate::tolerances::{
    KEEP_TOUCH, LEAST_PUSH_OUT, PUSH_OUT_DOUBLINGS, PUSH_OUT_ROUNDS, PUSH_OUT_TOLERANCE,
    PUSH_OUT_WORK, TOUCH,
};
use crate::world::{BodyIndex, CandidateIndex, ContactIndex, Frame, Link, Meeting, World, toward};

/// A link as a half-plane, with the normal pointing at one of its sides.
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

/// `None` if a one-way collider lets the mover by.
pub(super) fn plane_of(world: &World, frame: &Frame, link: CandidateIndex) -> Option<Plane> {
    frame.with_meeting(
        link,
        #[inline(always)]
        |meeting| plane_between(world, frame, link, &meeting),
    )
}

#[inline(always)]
fn plane_between(
    world: &World,
    frame: &Frame,
    link: CandidateIndex,
    meeting: &Meeting<'_>,
) -> Option<Plane> {
    let contact = frame.contacts.at(frame.links[link].contact);
    let (obstacle, since) = (&meeting.obstacle, meeting.since());
    let (start, end) = (meeting.at(since), meeting.end());
    let normal = match contact {
        Some(contact) if contact.is_closed() && (since == 0.0 || contact.was_crushed()) => {
            contact.normal
        }
        _ => {
            let lifted = start + contact.map_or(DVec2::ZERO, |contact| contact.lift());
            obstacle.guard_plane(lifted, &obstacle.separation(lifted), end - start)
        }
    };
    let gap = obstacle.gap_along(start, normal);
    let plane = Plane {
        normal,
        start: gap,
        end: gap + normal.dot(end - start),
        is_firm: false,
    };
    blocks_along(world, frame, link, end, normal).then_some(plane)
}

impl Step<'_> {
    pub(in crate::physics) fn push_out(&mut self) {
        self.scratch.seeds.clear();

        for place in 0..self.frame.pick_links(Link::may_cross) {
            self.seed_if_crossed(self.frame.picked(place));
        }
        for round in 1..=PUSH_OUT_ROUNDS {
            if self.scratch.seeds.is_empty() {
                break;
            }
            self.scratch.moved.clear();
            self.scratch.island.begin_pass(self.frame);
            (0..self.scratch.seeds.len())
                .for_each(|place| self.push_island_out(self.scratch.seeds[place], round));
            self.scratch.seeds.clear();
            for place in 0..self.scratch.moved.len() {
                self.repath(self.scratch.moved[place]);
                let mut entry = self.frame.movers[self.scratch.moved[place]].first_link;
                while let Some((link, _)) = self.frame.advance(&mut entry) {
                    self.seed_if_crossed(link);
                }
            }
        }

        let mut unsettled = std::mem::take(&mut self.scratch.unsettled);
        unsettled.iter().for_each(|&mover| self.repath(mover));
        unsettled.retain(|&mover| self.frame.movers[mover].is_near_fixed());
        unsettled
            .iter()
            .for_each(|&mover| self.keep_out_of_walls(mover));
        unsettled
            .iter()
            .for_each(|&mover| self.look_for_crush(mover));
        self.scratch.unsettled = unsettled;
        self.scratch
            .crushes
            .sort_unstable_by_key(|notice| std::cmp::Reverse(notice.serial));
    }

    #[inline(always)]
    fn seed_if_crossed(&mut self, link: CandidateIndex) {
        let row = &self.frame.links[link];
        if row.may_cross()
            && plane_of(self.world, self.frame, link)
                .is_some_and(|plane| plane.need(self.slop) > LEAST_PUSH_OUT)
        {
            let pushed = self.frame.free_mover_of(link);
            self.scratch.seeds.push(pushed);
        }
    }

    fn push_island_out(&mut self, seed: BodyIndex, round: usize) {
        let (world, frame, island, slop) = (
            &*self.world,
            &*self.frame,
            &mut self.scratch.island,
            self.slop,
        );
        // Later rounds follow large pushes, so they look further.
        let near = KEEP_TOUCH * (1 << round.min(PUSH_OUT_DOUBLINGS)) as f64;
        let is_new = island.grow(frame, seed, |link| {
            let plane = plane_of(world, frame, link).filter(|plane| plane.end < near)?;
            let need = DVec2::new(plane.need(slop), 0.0);
            Some(Bond {
                normal: plane.normal,
                need,
                ..Bond::unloaded(frame.movers_of(link))
            })
        });
        if !is_new {
            return;
        }
        let converged = island.solver.solve(PUSH_OUT_TOLERANCE, self.gravity);
        let goes_on = converged
            && round < PUSH_OUT_ROUNDS
            && round * island.solver.rows.len() < PUSH_OUT_WORK;

        for place in 0..self.scratch.island.solver.rows.len() {
            let row = &self.scratch.island.solver.rows[place];
            if row.impulse.x > 0.0 {
                self.note_push(row.link, row.normal);
            }
        }
        for (mover, change) in self.scratch.island.changes() {
            self.frame.movers[mover].shift += change.narrow();
            (if goes_on {
                &mut self.scratch.moved
            } else {
                &mut self.scratch.unsettled
            })
            .push(mover);
        }
    }

    /// Records that push-out held a link apart, which is a touch if it had none. Returns the contact.
    #[inline(always)]
    pub(super) fn note_push(&mut self, link: CandidateIndex, normal: DVec2) -> ContactIndex {
        let row = self.contact_of(link);
        if !self.frame.contacts[row].is_touched() {
            let meeting = self.frame.meeting(link);
            let (since, motion) = (meeting.since(), meeting.motion());
            let (gap, approach) = (
                meeting.obstacle.gap_along(meeting.at(since), normal),
                -normal.dot(motion),
            );
            let time = if gap <= 0.0 {
                since
            } else if approach > 0.0 {
                (since + gap / approach).min(1.0)
            } else {
                1.0
            };
            let touch = meeting.touch(
                meeting.at(time),
                meeting.movers[1].at(time),
                normal,
                gap,
                motion,
            );
            self.frame.note_touch(row, time, touch);
        }
        let contact = &mut self.frame.contacts[row];
        contact.set_pushed(true);
        if !(contact.is_closed() | contact.is_seam()) {
            contact.normal = normal;
        }
        row
    }

    /// Whatever the solver left, a body never ends inside or beyond something still.
    fn keep_out_of_walls(&mut self, mover: BodyIndex) {
        for _ in 0..2 {
            let shift = self.shift_out_of_walls(mover);
            if shift == DVec2::ZERO {
                return;
            }
            self.frame.movers[mover].shift += shift.narrow();
            self.repath(mover);
        }
        // It is wedged between things that only came into reach as it moved. Its start was safe.
        if self.shift_out_of_walls(mover).length() > KEEP_TOUCH {
            let back = self.clip_to_firm_planes(mover, DVec2::ZERO);
            self.frame.movers[mover].shift += back.narrow();
        }
    }

    fn shift_out_of_walls(&mut self, mover: BodyIndex) -> DVec2 {
        let (frame, planes) = (&*self.frame, &mut self.scratch.planes);
        planes.clear();
        for (link, side) in frame
            .links_of(mover)
            .filter(|&(link, side)| frame.links[link].pushes(side))
        {
            let other = &frame.movers[frame.movers_of(link)[1 - side]];
            if let Some(plane) = (other.mobility == 0.0)
                .then(|| plane_of(self.world, self.frame, link))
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
        let shift = self.clip_to_firm_planes(mover, shift);
        if shift.length() < PUSH_OUT_TOLERANCE {
            DVec2::ZERO
        } else {
            shift
        }
    }

    /// Shortens the path, shifted, so that it crosses no firm plane further than its start does.
    fn clip_to_firm_planes(&self, mover: BodyIndex, shift: DVec2) -> DVec2 {
        let mut part: f64 = 1.0;
        for plane in self.scratch.planes.iter().filter(|plane| plane.is_firm) {
            let (floor, end) = (plane.start.min(0.0), plane.end + plane.normal.dot(shift));
            if end < floor - TOUCH * 0.5 {
                part = part.min((plane.start - floor) / (plane.start - end));
            }
        }
        let mover = &self.frame.movers[mover];
        shift - (mover.end() + shift - mover.at(mover.since.into())) * (1.0 - part)
    }
}
