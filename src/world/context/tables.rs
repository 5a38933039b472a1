//! The tables of a step, and the ways from one to another.

use super::body_motion::{BodyMotion, PathSegment};
use super::candidate::CandidatePair;
use super::contact::Contact;
use super::hit_geometry::HitGeometry;
use super::pair_geometry::PairGeometry;
use super::proxy::{Proxy, ProxyDetail, ProxyExtra};
use super::turn::Turn;
use crate::math::DVec2;
use crate::shape::{MinkowskiDifference, Vertices};
use crate::storage::{Edge, RowIndex, Rows, reserve_snugly};
use crate::tolerances::KEEP_TOUCH;
use crate::world::indices::{
    BodyIndex, CandidateIndex, ColliderIndex, ContactIndex, DetailIndex, ProxyIndex, SegmentIndex,
};

#[derive(Debug, Default)]
pub(crate) struct StepContext {
    /// The objects of `Activity::moving` in order, then the still ones that they come near.
    pub bodies: Rows<BodyIndex, BodyMotion>,
    pub segments: Rows<SegmentIndex, PathSegment>,
    pub proxies: Rows<ProxyIndex, Proxy>,
    /// The collider behind each proxy.
    pub colliders: Rows<ProxyIndex, ColliderIndex>,
    /// Stale unless that proxy points back to it.
    pub proxy_of: Rows<ColliderIndex, ProxyIndex>,

    pub extras: Rows<ProxyIndex, ProxyExtra>,
    pub details: Rows<DetailIndex, ProxyDetail>,
    pub vertices: Vertices,
    pub candidates: Rows<CandidateIndex, CandidatePair>,
    pub contacts: Rows<ContactIndex, Contact>,
    /// How each contact first touched, if it did.
    pub first_hits: Rows<ContactIndex, HitGeometry>,
    /// The candidate pairs that the stage under way works on.
    pub picked: Vec<CandidateIndex>,
    /// The first candidate pair that has not been measured.
    pub measured: CandidateIndex,
    /// One-way and crushed candidate pairs, which cannot be measured without the pair map.
    pub special: Vec<CandidateIndex>,
    /// The bodies that are to be spread out of a jumble, with their shifts.
    pub jumbled: Vec<(BodyIndex, DVec2)>,
    /// The bodies that are articulated, and as far as the last that turns, how each does.
    pub articulated: Vec<BodyIndex>,
    pub turns: Rows<BodyIndex, Turn>,
    /// The blocking candidate pairs in which a conveyor has a grip.
    pub conveyed: Vec<CandidateIndex>,
    /// Whether there is any tile proxy.
    pub has_tile_proxies: bool,
}

impl StepContext {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.segments.clear();
        self.proxies.clear();
        self.colliders.clear();
        self.extras.clear();
        self.details.clear();
        self.vertices.clear();
        self.candidates.clear();
        self.contacts.clear();
        self.first_hits.clear();
        self.special.clear();
        self.jumbled.clear();
        self.articulated.clear();
        self.turns.clear();
        self.conveyed.clear();
        (self.measured, self.has_tile_proxies) = (CandidateIndex(0), false);
    }

    /// Like `geometry`, but `read` is compiled twice, and upright shapes get a copy of their own.
    #[inline(always)]
    pub fn with_geometry<R>(
        &self,
        candidate: CandidateIndex,
        read: impl FnOnce(PairGeometry<'_>) -> R,
    ) -> R {
        let geometry = self.geometry(candidate);
        match geometry.difference.upright() {
            Some(difference) => read(PairGeometry {
                difference,
                ..geometry
            }),
            None => self.with_rotated_geometry(candidate, read),
        }
    }

    #[inline(never)]
    fn with_rotated_geometry<R>(
        &self,
        candidate: CandidateIndex,
        read: impl FnOnce(PairGeometry<'_>) -> R,
    ) -> R {
        read(self.geometry(candidate))
    }

    #[inline(always)]
    pub fn geometry(&self, candidate: CandidateIndex) -> PairGeometry<'_> {
        let [first, second] = self.candidates[candidate].proxies;
        self.geometry_of(first, second)
    }

    /// The geometry of a candidate pair, with the proxy on `side` first.
    #[inline(always)]
    pub fn geometry_from(&self, candidate: CandidateIndex, side: usize) -> PairGeometry<'_> {
        let proxies = self.candidates[candidate].proxies;
        self.geometry_of(proxies[side], proxies[1 - side])
    }

    #[inline(always)]
    fn geometry_of(&self, first: ProxyIndex, second: ProxyIndex) -> PairGeometry<'_> {
        let (first, second) = (&self.proxies[first], &self.proxies[second]);
        PairGeometry {
            difference: MinkowskiDifference {
                own: first.hull.convex(&self.vertices),
                other: second.hull.convex(&self.vertices),
            },
            bodies: [&self.bodies[first.body], &self.bodies[second.body]],
            offsets: [first.hull.offset.wide(), second.hull.offset.wide()],
        }
    }

    #[inline(always)]
    pub fn bodies_of(&self, candidate: CandidateIndex) -> [BodyIndex; 2] {
        let [first, second] = self.candidates[candidate].proxies;
        [self.proxies[first].body, self.proxies[second].body]
    }

    /// A body that a blocking candidate pair pushes.
    #[inline(always)]
    pub fn pushed_body_of(&self, candidate: CandidateIndex) -> BodyIndex {
        let bodies = self.bodies_of(candidate);
        bodies[usize::from(
            !(self.candidates[candidate].pushes(0) && self.bodies[bodies[0]].is_movable()),
        )]
    }

    /// The first body's motion less the second's.
    #[inline(always)]
    pub fn relative_motion(&self, [first, second]: [BodyIndex; 2]) -> DVec2 {
        self.bodies[first].motion - self.bodies[second].motion
    }

    #[inline(always)]
    pub fn contact_at(&self, candidate: CandidateIndex) -> Option<&Contact> {
        self.contacts.at(self.candidates[candidate].contact)
    }

    /// Whether an approach would bounce. A contact that bears weight passes a blow on instead.
    #[inline(always)]
    pub fn is_lively(&self, candidate: CandidateIndex) -> bool {
        self.candidates[candidate].is_bouncy()
            && !self
                .contact_at(candidate)
                .is_some_and(Contact::bears_impulse)
    }

    /// Steps along a body's list. Gives a candidate pair, and which side of it the body is.
    #[inline(always)]
    pub fn advance(&self, entry: &mut Edge<CandidateIndex>) -> Option<(CandidateIndex, usize)> {
        let (candidate, side) = entry.get()?;
        *entry = self.candidates[candidate].next[side];
        Some((candidate, side))
    }

    #[inline(always)]
    pub fn candidates_of(&self, body: BodyIndex) -> impl Iterator<Item = (CandidateIndex, usize)> {
        let mut entry = self.bodies[body].first_candidate;
        std::iter::from_fn(move || self.advance(&mut entry))
    }

    /// The contacts that can push a body, each with the side that the body is on.
    #[inline(always)]
    pub fn contacts_pushing(&self, body: BodyIndex) -> impl Iterator<Item = (&Contact, usize)> {
        self.candidates_of(body).filter_map(|(candidate, side)| {
            let candidate = &self.candidates[candidate];
            self.contacts
                .at(candidate.contact)
                .filter(|_| candidate.pushes(side))
                .map(|contact| (contact, side))
        })
    }

    /// The change of motion that the impulses of a body's contacts make.
    pub fn support_of(&self, body: BodyIndex) -> DVec2 {
        let impulses = self
            .contacts_pushing(body)
            .map(|(contact, side)| toward(side, contact.impulse_in_world()));
        impulses.fold(DVec2::ZERO, |sum, impulse| sum + impulse)
            * f64::from(self.bodies[body].inverse_mass)
    }

    /// Whether a body that was told to drop has yet to get clear of the ledge's top.
    pub fn is_still_dropping(&self, body: BodyIndex) -> bool {
        let is_on_top = |candidate: CandidateIndex| {
            let geometry = self.geometry(candidate);
            geometry.difference.separation(geometry.end()).gap.abs() <= KEEP_TOUCH
        };
        let is_held = self
            .contacts_pushing(body)
            .any(|(contact, _)| contact.bears_impulse() || contact.is_underfoot());
        !is_held
            && self.candidates_of(body).any(|(candidate, _)| {
                self.candidates[candidate].is_passing() && is_on_top(candidate)
            })
    }

    /// How far each side of a candidate pair yields to an impulse.
    #[inline(always)]
    pub fn inverse_masses(
        &self,
        candidate: CandidateIndex,
        [first, second]: [BodyIndex; 2],
    ) -> [f64; 2] {
        let candidate = &self.candidates[candidate];
        let of = |side: usize, body: BodyIndex| {
            if candidate.pushes(side) && self.bodies[body].is_movable() {
                self.bodies[body].inverse_mass.into()
            } else {
                0.0
            }
        };
        [of(0, first), of(1, second)]
    }

    /// Makes a candidate pair count for nothing for the rest of the step.
    pub fn let_pass(&mut self, candidate: CandidateIndex) {
        let row = &mut self.candidates[candidate];
        row.stop_pushing(0);
        row.stop_pushing(1);
        row.set_passing(true);
        if row.contact != ContactIndex::NONE {
            self.contacts[row.contact].set_closed(false);
        }
    }

    /// Forgets what was foreseen for a body's candidate pairs, because its path has changed.
    #[inline]
    pub fn invalidate_candidates(&mut self, body: BodyIndex) {
        let mut entry = self.bodies[body].first_candidate;
        while let Some((candidate, _)) = self.advance(&mut entry) {
            self.candidates[candidate].invalidate();
        }
    }

    /// Gives each new contact its row in `first_hits`.
    #[inline]
    pub fn add_first_hits(&mut self) {
        reserve_snugly(&mut self.first_hits, self.contacts.len());
        self.first_hits
            .resize(self.contacts.len(), HitGeometry::default());
    }

    /// Makes this the contact of its candidate pair.
    #[inline(always)]
    pub fn put_contact(&mut self, contact: Contact) -> ContactIndex {
        let row = &mut self.candidates[contact.candidate].contact;
        if *row == ContactIndex::NONE {
            *row = self.contacts.add_snugly(contact);
            self.first_hits.add_snugly(HitGeometry::default());
        } else {
            self.contacts[*row] = contact;
        }
        *row
    }

    /// Keeps a contact's earliest hit.
    #[inline(always)]
    pub fn note_hit(&mut self, row: ContactIndex, time: f64, hit: HitGeometry) {
        let contact = &mut self.contacts[row];
        if !contact.is_touched() {
            contact.set_touched(true);
            (contact.time, self.first_hits[row]) = (time as f32, hit);
        }
    }

    /// Changes a body's course from `time` on.
    #[inline]
    pub fn redirect(&mut self, body: BodyIndex, time: f64, motion: DVec2) {
        let body = &mut self.bodies[body];
        if time as f32 > body.since {
            let segment = PathSegment {
                start: body.at(body.since.into()),
                since: body.since,
                previous: body.last_segment,
            };
            (body.last_segment, body.since) = (self.segments.add(segment), time as f32);
        }
        body.origin += (body.motion - motion) * time;
        body.motion = motion;
    }
}

/// Turns a normal that points at the first side into one that points at `side`, and back.
#[inline(always)]
pub(crate) fn toward(side: usize, normal: DVec2) -> DVec2 {
    if side == 0 { normal } else { -normal }
}
