//! Removes the overlap that is left at the end of the paths, and adds no speed.
//!
//! Each blocking link becomes a plane that its bodies were on the right side of when their paths
//! last bent. Ending on the right side of every plane means that nothing was passed through.

use super::island::Bond;
use super::step::Step;
use crate::collision::SceneCollision;
use crate::collision::frame::{ContactFlags, KEEP_TOUCH, Link, Meeting, MoverFlags, toward};
use crate::math::DVec2;
use crate::shape::TOUCH;

/// The solver stops when no plane is crossed by more than this, in pixels.
const TOLERANCE: f64 = 1e-4;

/// A plane that is crossed by less than this starts no push-out, in pixels.
const NEGLIGIBLE: f64 = 2e-3;

/// Pushing a body out may push it into others. This bounds how often that is followed up.
const MAX_ROUNDS: usize = 16;

/// An island gets no further round once its rounds have covered this many rows.
const ROUND_WORK: usize = 8_000;

/// A link as a half-plane, with the normal pointing at one of its sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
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

impl SceneCollision {
    /// `None` if a one-way collider lets the mover by.
    pub(super) fn plane_of(&self, link: u32) -> Option<Plane> {
        self.frame.with_meeting(
            link,
            #[inline(always)]
            |meeting| self.plane_between(link, &meeting),
        )
    }

    #[inline(always)]
    fn plane_between(&self, link: u32, meeting: &Meeting<'_>) -> Option<Plane> {
        let contact = self.frame.contacts.at(self.frame.links[link].contact);
        let (obstacle, since) = (&meeting.obstacle, meeting.since());
        let (start, end) = (meeting.at(since), meeting.end());
        let normal = match contact {
            Some(contact)
                if contact.is(ContactFlags::CLOSED)
                    && (since == 0.0 || contact.is(ContactFlags::WAS_CRUSHED)) =>
            {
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
        self.blocks_along(link, end, normal).then_some(plane)
    }
}

impl Step<'_> {
    pub(super) fn push_out(&mut self) {
        self.scratch.seeds.clear();

        for place in 0..self.collision.frame.pick_links(Link::may_cross) {
            self.seed_if_crossed(self.frame().picked(place));
        }
        for round in 1..=MAX_ROUNDS {
            if self.scratch.seeds.is_empty() {
                break;
            }
            self.scratch.moved.clear();
            self.scratch.island.begin_pass(&self.collision.frame);
            (0..self.scratch.seeds.len())
                .for_each(|place| self.push_island_out(self.scratch.seeds[place], round));
            self.scratch.seeds.clear();
            for place in 0..self.scratch.moved.len() {
                self.repath(self.scratch.moved[place]);
                let mut entry = self.frame().movers[self.scratch.moved[place]].first_link;
                while let Some((link, _)) = self.frame().advance(&mut entry) {
                    self.seed_if_crossed(link);
                }
            }
        }

        let mut unsettled = std::mem::take(&mut self.scratch.unsettled);
        unsettled.iter().for_each(|&mover| self.repath(mover));
        unsettled.retain(|&mover| self.frame().movers[mover].is(MoverFlags::NEAR_FIXED));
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
    fn seed_if_crossed(&mut self, link: u32) {
        let row = &self.frame().links[link];
        if row.may_cross()
            && self
                .collision
                .plane_of(link)
                .is_some_and(|plane| plane.need(self.slop) > NEGLIGIBLE)
        {
            let pushed = self.frame().free_mover_of(link);
            self.scratch.seeds.push(pushed);
        }
    }

    fn push_island_out(&mut self, seed: u32, round: usize) {
        let (collision, island, slop) = (&*self.collision, &mut self.scratch.island, self.slop);
        // Later rounds follow large pushes, so they look further.
        let near = KEEP_TOUCH * (1 << round.min(8)) as f64;
        let is_new = island.grow(&collision.frame, seed, |link| {
            let plane = collision.plane_of(link).filter(|plane| plane.end < near)?;
            let need = DVec2::new(plane.need(slop), 0.0);
            Some(Bond {
                normal: plane.normal,
                need,
                ..Bond::unloaded(collision.frame.movers_of(link))
            })
        });
        if !is_new {
            return;
        }
        let converged = island.solver.solve(TOLERANCE, self.gravity);
        let goes_on =
            converged && round < MAX_ROUNDS && round * island.solver.rows.len() < ROUND_WORK;

        for place in 0..self.scratch.island.solver.rows.len() {
            let row = &self.scratch.island.solver.rows[place];
            if row.impulse.x > 0.0 {
                self.note_push(row.link, row.normal);
            }
        }
        for (mover, change) in self.scratch.island.changes() {
            self.collision.frame.movers[mover].shift += change.narrow();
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
    pub(super) fn note_push(&mut self, link: u32, normal: DVec2) -> u32 {
        let row = self.collision.contact_of(link);
        if !self.frame().contacts[row].is(ContactFlags::TOUCHED) {
            let meeting = self.frame().meeting(link);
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
            self.collision.frame.note_touch(row, time, touch);
        }
        let contact = &mut self.collision.frame.contacts[row];
        contact.flags |= ContactFlags::PUSHED;
        if !contact.is(ContactFlags::CLOSED | ContactFlags::SEAM) {
            contact.normal = normal;
        }
        row
    }

    /// Whatever the solver left, a body never ends inside or beyond something still.
    fn keep_out_of_walls(&mut self, mover: u32) {
        for _ in 0..2 {
            let shift = self.shift_out_of_walls(mover);
            if shift == DVec2::ZERO {
                return;
            }
            self.collision.frame.movers[mover].shift += shift.narrow();
            self.repath(mover);
        }
        // It is wedged between things that only came into reach as it moved. Its start was safe.
        if self.shift_out_of_walls(mover).length() > KEEP_TOUCH {
            let back = self.clip_to_firm_planes(mover, DVec2::ZERO);
            self.collision.frame.movers[mover].shift += back.narrow();
        }
    }

    fn shift_out_of_walls(&mut self, mover: u32) -> DVec2 {
        let (frame, planes) = (&self.collision.frame, &mut self.scratch.planes);
        planes.clear();
        for (link, side) in frame
            .links_of(mover)
            .filter(|&(link, side)| frame.links[link].pushes(side))
        {
            let other = &frame.movers[frame.movers_of(link)[1 - side]];
            if let Some(plane) = (other.mobility == 0.0)
                .then(|| self.collision.plane_of(link))
                .flatten()
            {
                let was_put_there = other.is(MoverFlags::PLACED) && plane.start < -KEEP_TOUCH;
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
            .all(|plane| plane.need(self.slop) <= NEGLIGIBLE)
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
        if shift.length() < TOLERANCE {
            DVec2::ZERO
        } else {
            shift
        }
    }

    /// Shortens the path, shifted, so that it crosses no firm plane further than its start does.
    fn clip_to_firm_planes(&self, mover: u32, shift: DVec2) -> DVec2 {
        let mut part: f64 = 1.0;
        for plane in self.scratch.planes.iter().filter(|plane| plane.is_firm) {
            let (floor, end) = (plane.start.min(0.0), plane.end + plane.normal.dot(shift));
            if end < floor - TOUCH * 0.5 {
                part = part.min((plane.start - floor) / (plane.start - end));
            }
        }
        let mover = &self.frame().movers[mover];
        shift - (mover.end() + shift - mover.at(mover.since.into())) * (1.0 - part)
    }
}
