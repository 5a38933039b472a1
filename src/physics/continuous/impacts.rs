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
use crate::storage::{Both, Edge};
use crate::tolerances::{
    BOUNCES_BETWEEN_BODIES, BOUNCES_OFF_WALL, FAST, GLANCING, IMPACTS_BETWEEN_BODIES,
    IMPACTS_ON_WALL, KEEP_TOUCH, NO_APPROACH, PARTING_GAP, SEAM_COSINE, TOUCH,
};
use crate::world::{BodyIndex, CandidateIndex, CandidatePair, PairGeometry, StepContext};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    /// The bits of positive floats sort as the floats do.
    time: u64,
    candidate: CandidateIndex,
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

/// How often one pair may be struck in a step.
fn max_impacts(candidate: &CandidatePair) -> u16 {
    match (candidate.is_bouncy(), candidate.pushes_both()) {
        (true, false) => BOUNCES_OFF_WALL,
        (true, true) => BOUNCES_BETWEEN_BODIES,
        (false, false) => IMPACTS_ON_WALL,
        (false, true) => IMPACTS_BETWEEN_BODIES,
    }
}

impl Step<'_> {
    pub fn play_impacts(&mut self) {
        self.note_gliding();
        let mut early = std::mem::take(&mut self.scratch.impacts.early);
        early.clear();
        for place in 0..self.context.pick_candidates(CandidatePair::may_cross) {
            early.extend(self.forecast(self.context.picked(place), 0.0));
        }
        // Most forecasts are made now. Sorted, they tell which memory will be needed next.
        early.sort_unstable_by_key(|forecast| {
            u128::from(forecast.time) << 64 | u128::from(forecast.candidate.0)
        });
        for (place, forecast) in early.iter().enumerate() {
            if self.context.is_large() {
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
        let StepContext {
            contacts,
            bodies,
            candidates,
            ..
        } = self.context;
        for contact in contacts.iter().filter(|contact| contact.is_resting()) {
            let approach = (bodies[contact.bodies[1]].motion - bodies[contact.bodies[0]].motion)
                .dot(contact.normal);
            if approach < NO_APPROACH && f64::from(contact.gap) >= -self.slop {
                candidates[contact.candidate].set_gliding(true);
            }
        }
    }

    /// Takes each of the next few impacts one hop further: from its candidate pair, to its bodies,
    /// to their first other candidate pairs, and to the bodies beyond those.
    #[inline(always)]
    fn prefetch_surroundings(&self, forecasts: &[Forecast]) {
        let Some(ahead) = forecasts.get(..=6) else {
            return;
        };
        let (collision, context) = (&*self.collision, &*self.context);
        let proxies = |lead: usize| context.candidates[ahead[lead].candidate].proxies;
        // The first candidate pair of each body, or its second if the first is the one that is
        // struck.
        let others = |lead: usize| {
            let struck = &context.candidates[ahead[lead].candidate];
            [0, 1].both(|side| {
                let first =
                    context.bodies[context.proxies[struck.proxies[side]].body].first_candidate;
                let is_struck = first == Edge::new(ahead[lead].candidate, side);
                let other = if is_struck { struck.next[side] } else { first };
                other
                    .get()
                    .map_or(ahead[lead].candidate, |(candidate, _)| candidate)
            })
        };
        context.candidates.prefetch(ahead[6].candidate);
        context.prefetch_records(proxies(5));
        collision.prefetch_for_requery(context, proxies(4));
        others(3).both(|candidate| context.candidates.prefetch(candidate));
        others(2).both(|candidate| context.prefetch_proxies(context.candidates[candidate].proxies));
        others(1).both(|candidate| context.prefetch_bodies(context.candidates[candidate].proxies));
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
        let candidate = &self.context.candidates[forecast.candidate];
        if candidate.forecast == forecast.number && candidate.blocks() {
            let [x, y] = forecast.normal.both(f64::from_bits);
            self.strike(
                forecast.candidate,
                f64::from_bits(forecast.time),
                DVec2::new(x, y),
            );
        }
    }

    /// The next impact of a candidate pair. It voids any earlier forecast.
    #[inline(always)]
    fn forecast(&mut self, candidate: CandidateIndex, now: f64) -> Option<Forecast> {
        let row = &mut self.context.candidates[candidate];
        row.forecast = row.forecast.wrapping_add(1);
        let number = row.forecast;
        let mut is_clear = false;
        let impact = self.context.with_geometry(
            candidate,
            #[inline(always)]
            |geometry| self.next_impact(candidate, &geometry, now, &mut is_clear),
        );
        if is_clear {
            self.context.candidates[candidate].set_clear(true);
        }
        let Impact { time, normal } = impact?;
        Some(Forecast {
            time: (time + 0.0).to_bits(),
            candidate,
            number,
            normal: [normal.x.to_bits(), normal.y.to_bits()],
        })
    }

    #[inline(always)]
    fn next_impact(
        &self,
        candidate: CandidateIndex,
        geometry: &PairGeometry<'_>,
        now: f64,
        is_clear: &mut bool,
    ) -> Option<Impact> {
        let row = &self.context.candidates[candidate];
        let contact = self.context.contacts.at(row.contact);
        let (motion, is_bouncy) = (geometry.motion(), row.is_bouncy());
        let is_gentle = !is_bouncy && row.pushes_both() && motion.length_squared() < FAST * FAST;
        if is_gentle
            || contact
                .is_some_and(|contact| contact.was_crushed() && is_press(self.context, contact))
        {
            return None;
        }

        let at = geometry.at(now) + contact.map_or(DVec2::ZERO, |contact| contact.lift());
        let mut start = geometry.difference.separation(at);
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
        let mut impact = geometry
            .difference
            .sweep(at, &start, rest)
            .filter(|impact| impact.time <= 1.0)?;
        if let Some(seam) = contact
            .filter(|contact| contact.is_seam() && contact.normal.dot(impact.normal) > SEAM_COSINE)
        {
            impact.normal = seam.normal;
        }
        let least_approach = match contact {
            _ if !is_bouncy => GLANCING,
            Some(contact) if contact.bears_impulse() => self.gravity.length().max(GLANCING),
            _ => NO_APPROACH,
        };
        (-impact.normal.dot(motion) > least_approach).then_some(Impact {
            time: now + impact.time * (1.0 - now),
            ..impact
        })
    }

    fn strike(&mut self, candidate: CandidateIndex, time: f64, normal: DVec2) {
        let geometry = self.context.geometry(candidate);
        let (at, motion) = (geometry.at(time), geometry.motion());
        if !blocks_along(self.world, self.context, candidate, at, normal) {
            return self.context.let_pass(candidate);
        }
        let (row, bodies) = (
            &self.context.candidates[candidate],
            self.context.bodies_of(candidate),
        );
        let is_worn_out = self
            .context
            .contacts
            .at(row.contact)
            .is_some_and(|contact| contact.impacts >= max_impacts(row));
        if is_worn_out || geometry.bodies.iter().any(|body| body.is_unchecked()) {
            return self.leave_to_push_out(bodies);
        }
        let hit = geometry.hit_geometry(at, geometry.bodies[1].at(time), normal, 0.0, motion);
        let contact = self.contact_of(candidate);
        self.context.note_hit(contact, time, hit);
        self.context.contacts[contact].impacts += 1;

        let Some(changes) = self.respond(candidate, bodies, time, normal, motion) else {
            return self.leave_to_push_out(bodies);
        };
        for (body, change) in bodies
            .into_iter()
            .zip(changes)
            .filter(|(_, change)| *change != DVec2::ZERO)
        {
            let motion = self.context.bodies[body].motion + change;
            self.context.redirect(body, time, motion);
        }
        for (body, _) in bodies
            .into_iter()
            .zip(changes)
            .filter(|(_, change)| *change != DVec2::ZERO)
        {
            let row = &self.context.bodies[body];
            self.requery(body, row.at(time), row.end());
            let mut entry = self.context.bodies[body].first_candidate;
            while let Some((other, _)) = self.context.advance(&mut entry) {
                // The two that have just met are parting, so only their old forecast must go.
                self.context.candidates[other].invalidate();
                if other != candidate
                    && self.context.candidates[other].is_open()
                    && let Some(forecast) = self.forecast(other, time)
                {
                    self.scratch.impacts.queue.push(Reverse(forecast));
                }
            }
        }
        let [first, second] = bodies.both(|body| self.context.bodies[body].motion);
        let parting = (first - second).dot(normal) * (1.0 - time);
        if parting > PARTING_GAP
            && self.context.contacts[self.context.candidates[candidate].contact].gap >= 0.0
        {
            self.context.candidates[candidate].set_clear(true);
        }
    }

    /// Push-out keeps bodies on the side that they were on at their last bend, so two that go
    /// on into each other must not bend again.
    fn leave_to_push_out(&mut self, bodies: [BodyIndex; 2]) {
        for body in bodies {
            let body = &mut self.context.bodies[body];
            if body.inverse_mass > 0.0 {
                body.set_unchecked(true);
            }
        }
    }
}
