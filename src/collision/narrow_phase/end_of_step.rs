//! Once everything has moved: what touched on the way, and what touches now.

use super::NarrowPhase;
use super::one_way::blocks_along;
use super::sample::Reading;
use crate::math::DVec2;
use crate::storage::{Both, LEAD};
use crate::tolerances::{KEEP_TOUCH, LEAST_SLOP, ROUNDING_A_CURVE, SAME_SIDE, TOUCH};
use crate::world::{CandidateIndex, ContactIndex, Frame, Leg, Link, Meeting, Mover, Touch};

impl NarrowPhase<'_> {
    /// Leaves each contact with its geometry at the end of the step.
    pub(crate) fn survey(&mut self, slop: f64) {
        let slop = slop.max(LEAST_SLOP);
        self.spare_contacts();
        let is_due = |row: &Link| (row.threatens() | row.overlaps()) & !row.is_surveyed();
        for place in 0..self.frame.pick_links(is_due) {
            let link = self.frame.picked(place);
            if self.frame.links[link].blocks() {
                self.survey_blocking(link);
            } else {
                self.prefetch_pairs_after(place);
                self.survey_overlap(link, slop);
            }
        }
        self.hide_seams(true);
        self.frame
            .contacts
            .indices()
            .for_each(|contact| self.note_last_touch(contact));
    }

    #[inline(always)]
    fn prefetch_pairs_after(&self, place: usize) {
        if self.frame.is_large()
            && let Some(far) = self.frame.picked_after(place, LEAD)
        {
            let colliders = |lead: usize| {
                self.frame
                    .picked_after(place, lead)
                    .unwrap_or(far)
                    .proxies
                    .both(|proxy| self.frame.colliders[proxy])
            };
            far.proxies
                .both(|proxy| self.frame.colliders.prefetch(proxy));
            self.pairs.prefetch_bucket(colliders(LEAD / 2));
            self.pairs.prefetch_pair(colliders(LEAD / 4));
        }
    }

    /// Deals with the contacts that need no measuring: those that have parted, or have not moved.
    fn spare_contacts(&mut self) {
        let Frame {
            contacts,
            links,
            movers,
            ..
        } = self.frame;
        for contact in contacts.iter_mut() {
            let link = &mut links[contact.link];
            if !(link.threatens() | link.overlaps()) {
                contact.set_closed(false);
                contact.set_corner(false);
            } else if link.blocks()
                && contact.is_old()
                && contact.is_closed()
                && movers[contact.movers[0]].is_unmoved() & movers[contact.movers[1]].is_unmoved()
            {
                contact.set_unchanged(true);
                link.set_surveyed(true);
            }
        }
    }

    #[inline(always)]
    fn survey_blocking(&mut self, link: CandidateIndex) {
        let known = self.frame.contacts.at(self.frame.links[link].contact);
        let (is_known, is_touched) = (
            known.is_some(),
            known.is_some_and(|contact| contact.is_touched()),
        );
        let (end, is_curved, mut reading) = self.frame.with_meeting(
            link,
            #[inline(always)]
            |meeting| {
                let end = meeting.end();
                let separation = meeting.obstacle.separation(end);
                let is_curved = (separation.inset < 0.0) & (meeting.obstacle.radius() > 0.0);
                (end, is_curved, Reading::new(&meeting, end, separation))
            },
        );
        let gap = reading.separation.gap;
        if gap > KEEP_TOUCH && !is_touched && !self.note_brush(link) && !is_known {
            return;
        }
        let row = self.contact_of(link);
        let contact = &self.frame.contacts[row];
        if contact.is_crushed() && gap < 0.0 {
            reading = self
                .crushed_reading(link, end, contact.normal)
                .unwrap_or(reading);
        }
        let is_pressed = contact.bears_load() || contact.is_pushed();
        let reach = if !blocks_along(self.world, self.frame, link, end, reading.separation.normal) {
            f64::MIN
        } else if is_curved
            && is_pressed
            && !contact.is_seam()
            && self
                .frame
                .meeting(link)
                .obstacle
                .gap_along(end, contact.normal)
                <= KEEP_TOUCH
        {
            ROUNDING_A_CURVE
        } else if contact.is_old() | contact.is_touched() {
            KEEP_TOUCH
        } else {
            TOUCH
        };
        reading.apply(&mut self.frame.contacts[row], reach);
    }

    /// Returns whether two that end apart touched in passing.
    fn note_brush(&mut self, link: CandidateIndex) -> bool {
        let meeting = self.frame.meeting(link);
        let blocks = |(time, touch): &(f64, Touch)| {
            blocks_along(
                self.world,
                self.frame,
                link,
                meeting.at(*time),
                touch.normal.wide(),
            )
        };
        let Some((time, touch)) = brush(&meeting).filter(blocks) else {
            return false;
        };
        let contact = self.contact_of(link);
        self.frame.note_touch(contact, time, touch);
        true
    }

    /// A contact that has closed only just touches first at the end of the step.
    #[inline(always)]
    fn note_last_touch(&mut self, row: ContactIndex) {
        let contact = &self.frame.contacts[row];
        if contact.is_closed() & !contact.is_touched() {
            let meeting = self.frame.meeting(contact.link);
            let (end, gap) = (meeting.movers[1].end(), contact.gap.into());
            let touch = meeting.touch(meeting.end(), end, contact.normal, gap, meeting.motion());
            self.frame.note_touch(row, 1.0, touch);
        }
    }

    #[inline]
    fn survey_overlap(&mut self, link: CandidateIndex, slop: f64) {
        // A frozen body stays in contact with what it was resting on.
        let reach = if self.frame.links[link].is_held() {
            KEEP_TOUCH
        } else {
            -slop
        };
        let (end, separation, stays_apart) = self.frame.with_meeting(
            link,
            #[inline(always)]
            |meeting| {
                let end = meeting.end();
                let separation = meeting.obstacle.separation(end);
                let is_straight = meeting.movers.iter().all(|mover| mover.is_straight());
                let start_gap = separation.gap + separation.normal.dot(meeting.at(0.0) - end);
                (
                    end,
                    separation,
                    is_straight && separation.gap.min(start_gap) >= reach,
                )
            },
        );
        if stays_apart {
            return;
        }
        let meeting = self.frame.meeting(link);
        let known = self.pairs.find(self.frame.colliders_of_link(link));
        let is_closed = separation.gap < if known.is_some() { reach } else { -slop };
        let arrival = if known.is_some() {
            None
        } else {
            first_overlap(self.frame, &meeting, slop)
        };
        if !is_closed && arrival.is_none() {
            return;
        }
        let at_end = meeting.touch(
            end,
            meeting.movers[1].end(),
            separation.normal,
            separation.gap,
            meeting.motion(),
        );
        let (time, touch) = match arrival {
            Some((time, touch))
                if is_closed && touch.normal.wide().dot(separation.normal) >= SAME_SIDE =>
            {
                (
                    time,
                    Touch {
                        speed: touch.speed,
                        ..at_end
                    },
                )
            }
            arrival => arrival.unwrap_or((1.0, at_end)),
        };
        let row = self.contact_of(link);
        let contact = &mut self.frame.contacts[row];
        (contact.normal, contact.gap, contact.inset) = (
            separation.normal,
            separation.gap as f32,
            separation.inset as f32,
        );
        contact.set_closed(is_closed);
        self.frame.note_touch(row, time, touch);
    }
}

/// A touch in passing, by a body that slid over the whole of something within the step.
#[inline(always)]
fn brush(meeting: &Meeting<'_>) -> Option<(f64, Touch)> {
    let (since, motion) = (meeting.since(), meeting.motion());
    let time = -meeting.at(0.0).dot(motion) / motion.length_squared();
    if !(time > since && time < 1.0) {
        return None;
    }
    let at = meeting.at(time);
    let separation = meeting.obstacle.separation(at);
    let touches =
        separation.gap.abs() <= TOUCH && !meeting.obstacle.only_corners_meet(at, &separation);
    touches.then(|| {
        (
            time,
            meeting.touch(
                at,
                meeting.movers[1].at(time),
                separation.normal,
                0.0,
                motion,
            ),
        )
    })
}

/// Walks a mover's path from its end to its start.
struct Backtrack {
    leg: Leg,
    end: DVec2,
    until: f32,
}

impl Backtrack {
    fn new(mover: &Mover) -> Self {
        let leg = Leg {
            start: mover.at(mover.since.into()),
            since: mover.since,
            previous: mover.last_leg,
        };
        Self {
            leg,
            end: mover.end(),
            until: 1.0,
        }
    }

    fn at(&self, time: f32) -> DVec2 {
        if time >= self.until {
            return self.end;
        }
        let part = f64::from(time - self.leg.since) / f64::from(self.until - self.leg.since);
        self.leg.start + (self.end - self.leg.start) * part
    }
}

/// When, and how, two paths first overlap by more than the slop.
fn first_overlap(frame: &Frame, meeting: &Meeting<'_>, slop: f64) -> Option<(f64, Touch)> {
    let mut paths = meeting.movers.both(Backtrack::new);
    let (mut until, mut earliest) = (1.0, None);
    loop {
        let since = paths[0].leg.since.max(paths[1].leg.since);
        let [start, end] =
            [since, until].both(|time| meeting.between(paths[0].at(time), paths[1].at(time)));
        let separation = meeting.obstacle.separation(start);
        let arrival = if separation.gap < -slop {
            Some((0.0, separation.normal, separation.gap))
        } else {
            let impact = meeting
                .obstacle
                .ray(start, end - start, slop)
                .filter(|impact| impact.time < 1.0);
            impact.map(|impact| (impact.time, impact.normal, -slop))
        };
        if let Some((part, normal, gap)) = arrival {
            let span = f64::from(until - since);
            let time = f64::from(since) + span * part;
            let motion = if span > 0.0 {
                (end - start) / span
            } else {
                meeting.motion()
            };
            let touch = meeting.touch(
                start + (end - start) * part,
                paths[1].at(time as f32),
                normal,
                gap,
                motion,
            );
            earliest = Some((time, touch));
        }
        if since == 0.0 {
            return earliest;
        }
        for path in paths.iter_mut().filter(|path| path.leg.since == since) {
            *path = Backtrack {
                leg: frame.legs[path.leg.previous],
                end: path.leg.start,
                until: since,
            };
        }
        until = since;
    }
}
