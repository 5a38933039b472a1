//! Once everything has moved: what touched on the way, and what touches now.

use super::NarrowPhase;
use super::one_way::{blocks_along, blocks_from};
use super::sample::ContactSample;
use super::turning;
use crate::math::DVec2;
use crate::storage::{Both, LEAD};
use crate::tolerances::{KEEP_TOUCH, LEAST_SLOP, ROUNDING_A_CURVE, SAME_SIDE, TOUCH};
use crate::world::{
    BodyMotion, CandidateIndex, CandidatePair, ContactIndex, HitGeometry, PairGeometry,
    PathSegment, StepContext,
};

impl NarrowPhase<'_> {
    /// Leaves each contact with its geometry at the end of the step.
    pub(crate) fn find_end_contacts(&mut self, slop: f64) {
        let slop = slop.max(LEAST_SLOP);
        self.spare_contacts();
        let is_due = |row: &CandidatePair| (row.threatens() | row.overlaps()) & !row.is_final();
        for place in 0..self.context.pick_candidates(is_due) {
            let candidate = self.context.picked(place);
            if self.context.candidates[candidate].blocks() {
                self.measure_blocking(candidate);
            } else {
                self.prefetch_pairs_after(place);
                self.measure_overlap(candidate, slop);
            }
        }
        self.hide_seams(true);
        self.context
            .contacts
            .indices()
            .for_each(|contact| self.note_last_hit(contact));
    }

    #[inline(always)]
    fn prefetch_pairs_after(&self, place: usize) {
        if self.context.is_large()
            && let Some(far) = self.context.picked_after(place, LEAD)
        {
            let colliders = |lead: usize| {
                self.context
                    .picked_after(place, lead)
                    .unwrap_or(far)
                    .proxies
                    .both(|proxy| self.context.colliders[proxy])
            };
            far.proxies
                .both(|proxy| self.context.colliders.prefetch(proxy));
            self.pairs.prefetch_bucket(colliders(LEAD / 2));
            self.pairs.prefetch_pair(colliders(LEAD / 4));
        }
    }

    /// Deals with the contacts that need no measuring: those that have parted, or have not moved.
    fn spare_contacts(&mut self) {
        let StepContext {
            contacts,
            candidates,
            bodies,
            ..
        } = self.context;
        for contact in contacts.iter_mut() {
            let candidate = &mut candidates[contact.candidate];
            // The substeps may have brought together two whose first paths were clear.
            if !(candidate.threatens() | candidate.overlaps() | candidate.is_final()) {
                contact.set_closed(false);
                contact.set_corner(false);
            } else if candidate.blocks()
                && contact.is_old()
                && contact.is_closed()
                && bodies[contact.bodies[0]].is_unmoved() & bodies[contact.bodies[1]].is_unmoved()
            {
                contact.set_unchanged(true);
                candidate.set_final(true);
            }
        }
    }

    #[inline(always)]
    fn measure_blocking(&mut self, candidate: CandidateIndex) {
        let known = self
            .context
            .contacts
            .at(self.context.candidates[candidate].contact);
        let (is_known, is_touched) = (
            known.is_some(),
            known.is_some_and(|contact| contact.is_touched()),
        );
        let (end, is_curved, mut sample) = self.context.with_geometry(
            candidate,
            #[inline(always)]
            |geometry| {
                let end = geometry.end();
                let separation = geometry.difference.separation(end);
                let is_curved = (separation.inset < 0.0) & (geometry.difference.radius() > 0.0);
                (
                    end,
                    is_curved,
                    ContactSample::new(&geometry, end, separation),
                )
            },
        );
        let gap = sample.separation.gap;
        if gap > KEEP_TOUCH && !is_touched && !self.note_brush(candidate) && !is_known {
            return;
        }
        let row = self.contact_of(candidate);
        let contact = &self.context.contacts[row];
        if contact.is_crushed() && gap < 0.0 {
            sample = self.crushed_sample(candidate, end, contact.normal);
        }
        let is_pressed = contact.bears_impulse() || contact.is_pushed();
        // A body that has got into a one-way collider without being stopped is passing through.
        let entry_gap = if contact.is_touched() || is_pressed {
            0.0
        } else {
            gap
        };
        let reach = if !blocks_from(
            self.world,
            self.context,
            candidate,
            entry_gap,
            end,
            sample.separation.normal,
        ) {
            f64::MIN
        } else if is_curved
            && is_pressed
            && !contact.is_seam()
            && self
                .context
                .geometry(candidate)
                .difference
                .gap_along(end, contact.normal)
                <= KEEP_TOUCH
        {
            ROUNDING_A_CURVE
        } else if contact.is_old() | contact.is_touched() {
            KEEP_TOUCH
        } else {
            TOUCH
        };
        sample.apply(&mut self.context.contacts[row], reach);
    }

    /// Returns whether two that end apart touched in passing.
    fn note_brush(&mut self, candidate: CandidateIndex) -> bool {
        let geometry = self.context.geometry(candidate);
        let blocks = |(time, hit): &(f64, HitGeometry)| {
            blocks_along(
                self.world,
                self.context,
                candidate,
                geometry.at(*time),
                hit.normal.wide(),
            )
        };
        let Some((time, hit)) = brush(&geometry).filter(blocks) else {
            return false;
        };
        let contact = self.contact_of(candidate);
        self.context.note_hit(contact, time, hit);
        true
    }

    /// A contact that has closed only just touches first at the end of the step.
    #[inline(always)]
    fn note_last_hit(&mut self, row: ContactIndex) {
        let contact = &self.context.contacts[row];
        if contact.is_closed() & !contact.is_touched() {
            let geometry = self.context.geometry(contact.candidate);
            let (end, gap) = (geometry.bodies[1].end(), contact.gap.into());
            let hit =
                geometry.hit_geometry(geometry.end(), end, contact.normal, gap, geometry.motion());
            self.context.note_hit(row, 1.0, hit);
        }
    }

    #[inline]
    fn measure_overlap(&mut self, candidate: CandidateIndex, slop: f64) {
        // A frozen body stays in contact with what it was resting on.
        let reach = if self.context.candidates[candidate].is_held() {
            KEEP_TOUCH
        } else {
            -slop
        };
        let (end, separation, stays_apart) = self.context.with_geometry(
            candidate,
            #[inline(always)]
            |geometry| {
                let end = geometry.end();
                let separation = geometry.difference.separation(end);
                let is_straight = geometry.bodies.iter().all(|body| body.is_straight());
                let start_gap = separation.gap + separation.normal.dot(geometry.at(0.0) - end);
                (
                    end,
                    separation,
                    is_straight && separation.gap.min(start_gap) >= reach,
                )
            },
        );
        let is_turning = turning::is_turning(self.context, candidate);
        if stays_apart && !is_turning {
            return;
        }
        let geometry = self.context.geometry(candidate);
        let known = self
            .pairs
            .find(self.context.colliders_of_candidate(candidate));
        let is_closed = separation.gap < if known.is_some() { reach } else { -slop };
        let first_hit = if known.is_some() {
            None
        } else if is_turning {
            turning::first_overlap(self.context, candidate, slop)
        } else {
            first_overlap(self.context, &geometry, slop)
        };
        if !is_closed && first_hit.is_none() {
            return;
        }
        let at_end = geometry.hit_geometry(
            end,
            geometry.bodies[1].end(),
            separation.normal,
            separation.gap,
            geometry.motion(),
        );
        let (time, hit) = match first_hit {
            Some((time, hit))
                if is_closed && hit.normal.wide().dot(separation.normal) >= SAME_SIDE =>
            {
                (
                    time,
                    HitGeometry {
                        speed: hit.speed,
                        ..at_end
                    },
                )
            }
            first_hit => first_hit.unwrap_or((1.0, at_end)),
        };
        let row = self.contact_of(candidate);
        let contact = &mut self.context.contacts[row];
        (contact.normal, contact.gap, contact.inset) = (
            separation.normal,
            separation.gap as f32,
            separation.inset as f32,
        );
        contact.set_closed(is_closed);
        self.context.note_hit(row, time, hit);
    }
}

/// A touch in passing, by a body that slid over the whole of something within the step.
#[inline(always)]
fn brush(geometry: &PairGeometry<'_>) -> Option<(f64, HitGeometry)> {
    let (since, motion) = (geometry.since(), geometry.motion());
    let time = -geometry.at(0.0).dot(motion) / motion.length_squared();
    if !(time > since && time < 1.0) {
        return None;
    }
    let at = geometry.at(time);
    let separation = geometry.difference.separation(at);
    let touches =
        separation.gap.abs() <= TOUCH && !geometry.difference.only_corners_meet(at, &separation);
    touches.then(|| {
        (
            time,
            geometry.hit_geometry(
                at,
                geometry.bodies[1].at(time),
                separation.normal,
                0.0,
                motion,
            ),
        )
    })
}

/// Walks a body's path from its end to its start.
struct Backtrack {
    segment: PathSegment,
    end: DVec2,
    until: f32,
}

impl Backtrack {
    fn new(body: &BodyMotion) -> Self {
        let segment = PathSegment {
            start: body.at(body.since.into()),
            since: body.since,
            previous: body.last_segment,
        };
        Self {
            segment,
            end: body.end(),
            until: 1.0,
        }
    }

    fn at(&self, time: f32) -> DVec2 {
        if time >= self.until {
            return self.end;
        }
        let part =
            f64::from(time - self.segment.since) / f64::from(self.until - self.segment.since);
        self.segment.start + (self.end - self.segment.start) * part
    }
}

/// When, and how, two paths first overlap by more than the slop.
fn first_overlap(
    context: &StepContext,
    geometry: &PairGeometry<'_>,
    slop: f64,
) -> Option<(f64, HitGeometry)> {
    let mut paths = geometry.bodies.both(Backtrack::new);
    let (mut until, mut earliest) = (1.0, None);
    loop {
        let since = paths[0].segment.since.max(paths[1].segment.since);
        let [start, end] =
            [since, until].both(|time| geometry.between(paths[0].at(time), paths[1].at(time)));
        let separation = geometry.difference.separation(start);
        let first_hit = if separation.gap < -slop {
            Some((0.0, separation.normal, separation.gap))
        } else {
            let impact = geometry
                .difference
                .ray(start, end - start, slop)
                .filter(|impact| impact.time < 1.0);
            impact.map(|impact| (impact.time, impact.normal, -slop))
        };
        if let Some((part, normal, gap)) = first_hit {
            let span = f64::from(until - since);
            let time = f64::from(since) + span * part;
            let motion = if span > 0.0 {
                (end - start) / span
            } else {
                geometry.motion()
            };
            let hit = geometry.hit_geometry(
                start + (end - start) * part,
                paths[1].at(time as f32),
                normal,
                gap,
                motion,
            );
            earliest = Some((time, hit));
        }
        if since == 0.0 {
            return earliest;
        }
        for path in paths.iter_mut().filter(|path| path.segment.since == since) {
            *path = Backtrack {
                segment: context.segments[path.segment.previous],
                end: path.segment.start,
                until: since,
            };
        }
        until = since;
    }
}
