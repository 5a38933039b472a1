//! Plays the step's impacts in the order that they happen.
//!
//! Each one bends the paths of its two bodies at the moment that they touch, and the rest of
//! their paths is swept again. So nothing tunnels, and a bounce keeps its energy exactly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::physics::solver::is_press;
use crate::physics::step::Step;
use crate::shape::{Impact, Separation};
use crate::storage::Both;
use crate::tolerances::{
    BOUNCES_BETWEEN_BODIES, BOUNCES_OFF_WALL, FAST, GLANCING, IMPACTS_BETWEEN_BODIES,
    IMPACTS_ON_WALL, KEEP_TOUCH, NO_APPROACH, PARTING_GAP, SEAM_COSINE, TOUCH,
};
use crate::world::{BodyIndex, CandidateIndex, Frame, Link, Meeting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    /// The bits of positive floats sort as the floats do.
    time: u64,
    link: CandidateIndex,
    number: u16,
    normal: [u64; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Impacts {
    /// The forecasts made as the step began.
    early: Vec<Forecast>,
    /// Those made since.
    queue: BinaryHeap<Reverse<Forecast>>,
    /// The bodies passed on the way down to the ground.
    pub chain: Vec<BodyIndex>,
}

/// How often one link may be struck in a step. Without a limit, a tight crowd would never finish.
fn max_impacts(link: &Link) -> u16 {
    match (link.is_bouncy(), link.pushes_both()) {
        (true, false) => BOUNCES_OFF_WALL,
        (true, true) => BOUNCES_BETWEEN_BODIES,
        (false, false) => IMPACTS_ON_WALL,
        (false, true) => IMPACTS_BETWEEN_BODIES,
    }
}

impl Step<'_> {
    pub(in crate::physics) fn play_impacts(&mut self) {
        self.note_gliding();
        let mut early = std::mem::take(&mut self.scratch.impacts.early);
        early.clear();
        for place in 0..self.frame.pick_links(Link::may_cross) {
            early.extend(self.forecast(self.frame.picked(place), 0.0));
        }
        // Most forecasts are made now. Sorted, they tell which memory will be needed next.
        early.sort_unstable_by_key(|forecast| {
            u128::from(forecast.time) << 64 | u128::from(forecast.link.0)
        });
        for (place, forecast) in early.iter().enumerate() {
            if self.frame.is_large() {
                self.prefetch_surroundings(&early[place..]);
            }
            self.play_queue_until(Some(forecast));
            self.play(forecast);
        }
        self.play_queue_until(None);
        self.scratch.impacts.early = early;
    }

    /// Spares the later stages the contacts that only rest or slide.
    fn note_gliding(&mut self) {
        let Frame {
            contacts,
            movers,
            links,
            ..
        } = self.frame;
        for contact in contacts.iter().filter(|contact| contact.is_resting()) {
            let approach = (movers[contact.movers[1]].motion - movers[contact.movers[0]].motion)
                .dot(contact.normal);
            if approach < NO_APPROACH && f64::from(contact.gap) >= -self.slop {
                links[contact.link].set_gliding(true);
            }
        }
    }

    /// Takes each of the next few impacts one hop further: from its link, to its bodies, to
    /// their first other links, and to the bodies beyond those.
    #[inline(always)]
    fn prefetch_surroundings(&self, forecasts: &[Forecast]) {
        let Some(ahead) = forecasts.get(..=6) else {
            return;
        };
        let (collision, frame) = (&*self.collision, &*self.frame);
        let proxies = |lead: usize| frame.links[ahead[lead].link].proxies;
        // The first link of each body, or its second if the first is the one that is struck.
        let others = |lead: usize| {
            let struck = &frame.links[ahead[lead].link];
            [0, 1].both(|side| {
                let first = frame.movers[frame.proxies[struck.proxies[side]].mover].first_link;
                let is_struck = first
                    .get()
                    .is_some_and(|(link, _)| link == ahead[lead].link);
                let other = if is_struck { struck.next[side] } else { first };
                other.get().map_or(ahead[lead].link, |(link, _)| link)
            })
        };
        frame.links.prefetch(ahead[6].link);
        frame.prefetch_records(proxies(5));
        collision.prefetch_for_requery(frame, proxies(4));
        others(3).both(|link| frame.links.prefetch(link));
        others(2).both(|link| frame.prefetch_proxies(frame.links[link].proxies));
        others(1).both(|link| frame.prefetch_movers(frame.links[link].proxies));
    }

    #[inline]
    fn play_queue_until(&mut self, limit: Option<&Forecast>) {
        while let Some(&Reverse(next)) = self
            .scratch
            .impacts
            .queue
            .peek()
            .filter(|next| limit.is_none_or(|limit| next.0 < *limit))
        {
            self.scratch.impacts.queue.pop();
            self.play(&next);
        }
    }

    #[inline]
    fn play(&mut self, forecast: &Forecast) {
        let link = &self.frame.links[forecast.link];
        if link.forecast == forecast.number && link.blocks() {
            let [x, y] = forecast.normal.both(f64::from_bits);
            self.strike(
                forecast.link,
                f64::from_bits(forecast.time),
                DVec2::new(x, y),
            );
        }
    }

    /// The next impact of a link. It voids any earlier forecast.
    #[inline(always)]
    fn forecast(&mut self, link: CandidateIndex, now: f64) -> Option<Forecast> {
        let row = &mut self.frame.links[link];
        row.forecast = row.forecast.wrapping_add(1);
        let number = row.forecast;
        let mut is_clear = false;
        let impact = self.frame.with_meeting(
            link,
            #[inline(always)]
            |meeting| self.next_impact(link, &meeting, now, &mut is_clear),
        );
        if is_clear {
            self.frame.links[link].set_clear(true);
        }
        let Impact { time, normal } = impact?;
        Some(Forecast {
            time: (time + 0.0).to_bits(),
            link,
            number,
            normal: [normal.x.to_bits(), normal.y.to_bits()],
        })
    }

    #[inline(always)]
    fn next_impact(
        &self,
        link: CandidateIndex,
        meeting: &Meeting<'_>,
        now: f64,
        is_clear: &mut bool,
    ) -> Option<Impact> {
        let row = &self.frame.links[link];
        let contact = self.frame.contacts.at(row.contact);
        let (motion, is_bouncy) = (meeting.motion(), row.is_bouncy());
        let is_gentle = !is_bouncy && row.pushes_both() && motion.length_squared() < FAST * FAST;
        if is_gentle
            || contact.is_some_and(|contact| contact.was_crushed() && is_press(self.frame, contact))
        {
            return None;
        }

        let at = meeting.at(now) + contact.map_or(DVec2::ZERO, |contact| contact.lift());
        let mut start = meeting.obstacle.separation(at);
        let rest = motion * (1.0 - now);
        if contact.is_none()
            && (start.gap > KEEP_TOUCH) & (start.gap + start.normal.dot(rest) > KEEP_TOUCH)
        {
            *is_clear = true;
            return None;
        }
        if let Some(contact) = contact.filter(|contact| start.gap < -TOUCH && contact.is_closed()) {
            start = Separation {
                normal: contact.normal,
                ..start
            };
        }
        let mut impact = meeting
            .obstacle
            .sweep(at, &start, rest)
            .filter(|impact| impact.time <= 1.0)?;
        if let Some(seam) = contact
            .filter(|contact| contact.is_seam() && contact.normal.dot(impact.normal) > SEAM_COSINE)
        {
            impact.normal = seam.normal;
        }
        let least_approach = match contact {
            _ if !is_bouncy => GLANCING,
            Some(contact) if contact.bears_load() => self.gravity.length().max(GLANCING),
            _ => NO_APPROACH,
        };
        (-impact.normal.dot(motion) > least_approach).then_some(Impact {
            time: now + impact.time * (1.0 - now),
            ..impact
        })
    }

    fn strike(&mut self, link: CandidateIndex, time: f64, normal: DVec2) {
        let meeting = self.frame.meeting(link);
        let (at, motion) = (meeting.at(time), meeting.motion());
        if !blocks_along(self.world, self.frame, link, at, normal) {
            return self.frame.let_pass(link);
        }
        let (row, movers) = (&self.frame.links[link], self.frame.movers_of(link));
        let is_worn_out = self
            .frame
            .contacts
            .at(row.contact)
            .is_some_and(|contact| contact.impacts >= max_impacts(row));
        if is_worn_out || meeting.movers.iter().any(|mover| mover.is_unchecked()) {
            return self.leave_to_push_out(movers);
        }
        let touch = meeting.touch(at, meeting.movers[1].at(time), normal, 0.0, motion);
        let contact = self.contact_of(link);
        self.frame.note_touch(contact, time, touch);
        self.frame.contacts[contact].impacts += 1;

        let Some(changes) = self.respond(link, movers, time, normal, motion) else {
            return self.leave_to_push_out(movers);
        };
        for (mover, change) in movers
            .into_iter()
            .zip(changes)
            .filter(|(_, change)| *change != DVec2::ZERO)
        {
            let motion = self.frame.movers[mover].motion + change;
            self.frame.turn(mover, time, motion);
        }
        for (mover, _) in movers
            .into_iter()
            .zip(changes)
            .filter(|(_, change)| *change != DVec2::ZERO)
        {
            let row = &self.frame.movers[mover];
            self.cover(mover, row.at(time), row.end());
            let mut entry = self.frame.movers[mover].first_link;
            while let Some((other, _)) = self.frame.advance(&mut entry) {
                // The two that have just met are parting, so only their old forecast must go.
                self.frame.links[other].invalidate();
                if other != link
                    && self.frame.links[other].is_open()
                    && let Some(forecast) = self.forecast(other, time)
                {
                    self.scratch.impacts.queue.push(Reverse(forecast));
                }
            }
        }
        let [first, second] = movers.both(|mover| self.frame.movers[mover].motion);
        let parting = (first - second).dot(normal) * (1.0 - time);
        if parting > PARTING_GAP && self.frame.contacts[self.frame.links[link].contact].gap >= 0.0 {
            self.frame.links[link].set_clear(true);
        }
    }

    /// Push-out keeps bodies on the side that they were on at their last bend, so two that go
    /// on into each other must not bend again.
    fn leave_to_push_out(&mut self, movers: [BodyIndex; 2]) {
        for mover in movers {
            let mover = &mut self.frame.movers[mover];
            if mover.mobility > 0.0 {
                mover.set_unchecked(true);
            }
        }
    }
}
