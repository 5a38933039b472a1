//! Hides the corners between neighbouring colliders.
//!
//! A collider that lies wholly behind the plane of a face that a body touches is part of the same
//! surface. It takes that face's normal, which still keeps the body out of it.

use smallvec::SmallVec;

use super::NarrowPhase;
use crate::math::DVec2;
use crate::storage::Both;
use crate::tolerances::{EMBEDDED, KEEP_TOUCH, MOVABLE_EMBEDDING, TOUCH};
use crate::world::{BodyIndex, CandidateIndex, Contact, ProxyIndex, StepContext, toward};

fn is_face(contact: &Contact) -> bool {
    contact.inset >= 0.0 && contact.is_closed() & !contact.is_seam()
}

/// A face that a proxy touches.
#[derive(Clone, Copy)]
struct Face {
    candidate: CandidateIndex,
    proxy: ProxyIndex,
    normal: DVec2,
    inset: f32,
    /// How much overlap it excuses in its neighbours.
    embedding: f64,
}

#[inline(always)]
fn faces_of(context: &StepContext, body: BodyIndex) -> impl Iterator<Item = Face> {
    let contacts = context.contacts_pushing(body);
    contacts
        .filter(|(contact, _)| is_face(contact))
        .map(|(contact, side)| {
            let candidate = &context.candidates[contact.candidate];
            let mut embedding = -f64::from(contact.gap.min(0.0));
            if context.bodies[contact.bodies[1 - side]].is_movable() {
                embedding = embedding.min(MOVABLE_EMBEDDING);
            }
            Face {
                candidate: contact.candidate,
                proxy: candidate.proxies[side],
                normal: toward(side, contact.normal),
                inset: contact.inset,
                embedding,
            }
        })
}

/// One face for each proxy and normal, which hides all that any of those does.
fn planes_of(faces: &[Face]) -> SmallVec<[Face; 16]> {
    let mut planes = SmallVec::<[Face; 16]>::new();
    for face in faces {
        let is_like = |plane: &&mut Face| (plane.proxy, plane.normal) == (face.proxy, face.normal);
        match planes.iter_mut().find(is_like) {
            Some(plane) => {
                plane.inset = plane.inset.max(face.inset);
                plane.embedding = plane.embedding.max(face.embedding);
            }
            None => planes.push(*face),
        }
    }
    planes
}

impl NarrowPhase<'_> {
    /// Covers all contacts, at the start of the step or at its end.
    pub(super) fn hide_seams(&mut self, at_end: bool) {
        for row in self.context.contacts.indices() {
            let contact = &self.context.contacts[row];
            if contact.is_unchanged() {
                continue;
            }
            let (candidate, bodies) = (contact.candidate, contact.bodies);
            if contact.is_corner() && (contact.gap <= KEEP_TOUCH as f32 || contact.is_closed()) {
                let may_hide = |body: BodyIndex| {
                    !contact.is_slanted() || self.context.bodies[body].is_near_rotated()
                };
                let [first, second] = bodies.both(may_hide);
                let _ = first && self.hide_seam(candidate, 0, at_end)
                    || second && self.hide_seam(candidate, 1, at_end);
            } else if contact.gap < -EMBEDDED && is_face(contact) && !at_end {
                for (side, body) in bodies.into_iter().enumerate() {
                    if self.context.candidates[candidate].pushes(side)
                        && !self.context.bodies[body].is_embedded()
                    {
                        self.context.bodies[body].set_embedded(true);
                        self.hide_seams_of(body, at_end);
                    }
                }
            }
        }
    }

    /// Covers all the candidate pairs of one body, near or far.
    pub(super) fn hide_seams_of(&mut self, body: BodyIndex, at_end: bool) {
        let mut faces: SmallVec<[Face; 16]> = faces_of(self.context, body).collect();
        // A raft may touch thousands, but on few planes, and those rule most pairs out.
        let planes = planes_of(&faces);
        // The faces come in the order of the pairs. One that is hidden hides no other, and is dropped.
        let (mut kept, mut next) = (0, 0);
        let mut entry = self.context.bodies[body].first_candidate;
        while let Some((candidate, side)) = self.context.advance(&mut entry) {
            let unhidden = faces[..kept].iter().chain(&faces[next..]).copied();
            let plane = self
                .hiding_face(candidate, side, at_end, planes.iter().copied())
                .and_then(|_| self.hiding_face(candidate, side, at_end, unhidden));
            if let Some(plane) = plane {
                self.take_normal(candidate, side, plane);
            }
            if let Some(&face) = faces.get(next).filter(|face| face.candidate == candidate) {
                faces[kept] = face;
                (kept, next) = (kept + usize::from(plane.is_none()), next + 1);
            }
        }
    }

    fn hide_seam(&mut self, candidate: CandidateIndex, side: usize, at_end: bool) -> bool {
        let faces = faces_of(self.context, self.context.bodies_of(candidate)[side]);
        self.hiding_face(candidate, side, at_end, faces)
            .map(|plane| self.take_normal(candidate, side, plane))
            .is_some()
    }

    fn take_normal(&mut self, candidate: CandidateIndex, side: usize, (normal, gap): (DVec2, f64)) {
        let contact = self.contact_of(candidate);
        let contact = &mut self.context.contacts[contact];
        if contact.gap > KEEP_TOUCH as f32 {
            contact.set_closed(false);
        }
        (contact.normal, contact.gap) = (toward(side, normal), gap as f32);
        contact.set_seam(true);
    }

    /// The normal of a face that hides a candidate pair from the body on `side`, and the gap along
    /// it.
    #[inline(always)]
    fn hiding_face(
        &self,
        candidate: CandidateIndex,
        side: usize,
        at_end: bool,
        faces: impl Iterator<Item = Face>,
    ) -> Option<(DVec2, f64)> {
        let (context, row) = (&*self.context, &self.context.candidates[candidate]);
        let own = context.contacts.at(row.contact);
        if !row.pushes(side) || own.is_some_and(|own| own.is_seam() | own.was_crushed()) {
            return None;
        }
        let own_inset = own.map_or(f32::MIN, |own| own.inset);
        // One that is far off and not in the way needs no help.
        let highest = if own.is_some() { KEEP_TOUCH } else { -TOUCH };
        let geometry = context.geometry_from(candidate, side);
        let at = if at_end {
            geometry.end()
        } else {
            geometry.at(0.0)
        };
        for face in faces {
            if (face.inset > own_inset) & (face.proxy == row.proxies[side]) {
                let gap = geometry.difference.gap_along(at, face.normal);
                if (gap >= -face.embedding - KEEP_TOUCH) & (gap <= highest) {
                    return Some((face.normal, gap));
                }
            }
        }
        None
    }
}
