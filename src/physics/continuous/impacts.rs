//! Plays the step's impacts in the order that they happen.
//!
//! Each one bends the paths of its bodies at the moment that they touch, and the rest of
//! their paths is swept again. So nothing tunnels, and a bounce keeps its energy exactly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::strike::Strike;
use crate::math::DVec2;
use crate::physics::body::RigidbodyState;
use crate::physics::solver::yields_to_press;
use crate::physics::step::Step;
use crate::shape::{Impact, Separation};
use crate::storage::{Both, Edge};
use crate::tolerances::{CONVERGED, ECHO, GLANCING, KEEP_TOUCH, SEAM_COSINE, TOUCH};
use crate::world::{
    BodyIndex, BodyMotion, CandidateIndex, CandidatePair, PairGeometry, StepContext,
};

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
        for contact in contacts
            .iter()
            .filter(|contact| contact.is_borne() & !(contact.is_seam() & (contact.gap < 0.0)))
        {
            let approach = (bodies[contact.bodies[1]].motion - bodies[contact.bodies[0]].motion)
                .dot(contact.normal);
            if approach < CONVERGED * self.seconds && f64::from(contact.gap) >= -self.allowance.slop
            {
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
        // A bounce reads its bodies' gravity.
        for body in context.bodies_of(ahead[3].candidate) {
            RigidbodyState::prefetch(self.rigidbodies, context.bodies[body].object);
        }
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
            self.strike(Strike {
                candidate: forecast.candidate,
                time: f64::from_bits(forecast.time).min(1.0),
                normal: DVec2::new(x, y),
            });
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
        let motion = geometry.motion();
        let is_deferred = |body: &&BodyMotion| body.is_deferred() | !body.is_movable();
        if geometry.bodies.iter().all(is_deferred)
            || contact.is_some() && motion == DVec2::ZERO
            || contact.is_some_and(|contact| yields_to_press(self.context, contact))
        {
            return None;
        }

        let rest = motion * (1.0 - now);
        let least_approach = if self.context.is_lively(candidate) {
            CONVERGED * self.seconds
        } else {
            GLANCING
        };
        let due = |impact: Impact| {
            let time = now + impact.time * (1.0 - now);
            (-impact.normal.dot(motion) > least_approach).then_some(Impact { time, ..impact })
        };
        if !row.pushes_both()
            && let Some(impact) = geometry.difference.face_ahead(geometry.at(now), rest)
        {
            return due(impact);
        }
        let at = geometry.at(now) + contact.map_or(DVec2::ZERO, |contact| contact.lift());
        let mut start = geometry.difference.separation(at);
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
        due(impact)
    }

    /// Sweeps the rest of a body's path, which has just bent. The `struck` pair is parting.
    #[inline(always)]
    pub(super) fn forecast_again(&mut self, body: BodyIndex, time: f64, struck: CandidateIndex) {
        let row = &self.context.bodies[body];
        self.requery(body, row.at(time), row.end());
        let mut entry = self.context.bodies[body].first_candidate;
        while let Some((candidate, _)) = self.context.advance(&mut entry) {
            self.context.candidates[candidate].invalidate();
            if candidate != struck
                && self.context.candidates[candidate].blocks()
                && let Some(forecast) = self.forecast(candidate, time)
            {
                // What this impact sets off waits for the other impacts of the same moment.
                let forecast = Forecast {
                    time: forecast.time.max((time + ECHO).to_bits()),
                    ..forecast
                };
                self.scratch.impacts.queue.push(Reverse(forecast));
            }
        }
    }
}
