//! Hides the corners between neighbouring colliders.
//!
//! A collider that lies wholly behind the plane of a face that a body touches is part of the same
//! surface. It takes that face's normal, which still keeps the body out of it.

use super::NarrowPhase;
use crate::math::DVec2;
use crate::storage::Both;
use crate::tolerances::{EMBEDDED, KEEP_TOUCH, MOVABLE_EMBEDDING, TOUCH};
use crate::world::{BodyIndex, CandidateIndex, Contact, toward};

fn is_face(contact: &Contact) -> bool {
    contact.inset >= 0.0 && contact.is_closed() & !contact.is_seam()
}

impl NarrowPhase<'_> {
    /// Covers all contacts, at the start of the step or at its end.
    pub(super) fn hide_seams(&mut self, at_end: bool) {
        for row in self.frame.contacts.indices() {
            let contact = &self.frame.contacts[row];
            if contact.is_unchanged() {
                continue;
            }
            let (link, movers) = (contact.link, contact.movers);
            if contact.is_corner() && (contact.gap <= KEEP_TOUCH as f32 || contact.is_closed()) {
                let may_hide = |mover: BodyIndex| {
                    !contact.is_slanted() || self.frame.movers[mover].is_near_turned()
                };
                let [first, second] = movers.both(may_hide);
                let _ = first && self.hide_seam(link, 0, at_end)
                    || second && self.hide_seam(link, 1, at_end);
            } else if contact.gap < -EMBEDDED && is_face(contact) && !at_end {
                for (side, mover) in movers.into_iter().enumerate() {
                    if self.frame.links[link].pushes(side)
                        && !self.frame.movers[mover].is_embedded()
                    {
                        self.frame.movers[mover].set_embedded(true);
                        self.hide_seams_of(mover, at_end);
                    }
                }
            }
        }
    }

    /// Covers all the links of one mover, near or far.
    pub(super) fn hide_seams_of(&mut self, mover: BodyIndex, at_end: bool) {
        let mut entry = self.frame.movers[mover].first_link;
        while let Some((link, side)) = self.frame.advance(&mut entry) {
            self.hide_seam(link, side, at_end);
        }
    }

    fn hide_seam(&mut self, link: CandidateIndex, side: usize, at_end: bool) -> bool {
        let Some((normal, gap)) = self.covering_face(link, side, at_end) else {
            return false;
        };
        let contact = self.contact_of(link);
        let contact = &mut self.frame.contacts[contact];
        if contact.gap > KEEP_TOUCH as f32 {
            contact.set_closed(false);
        }
        (contact.normal, contact.gap) = (toward(side, normal), gap as f32);
        contact.set_seam(true);
        true
    }

    /// The normal of a face that hides a link from the mover on `side`, and the gap along it.
    #[inline]
    fn covering_face(
        &self,
        link: CandidateIndex,
        side: usize,
        at_end: bool,
    ) -> Option<(DVec2, f64)> {
        let (frame, row) = (&*self.frame, &self.frame.links[link]);
        let own = frame.contacts.at(row.contact);
        if !row.pushes(side) || own.is_some_and(|own| own.is_seam() | own.was_crushed()) {
            return None;
        }
        let own_inset = own.map_or(f32::MIN, |own| own.inset);
        let proxy = row.proxies[side];
        frame
            .contacts_pushing(frame.proxies[proxy].mover)
            .find_map(|(face, face_side)| {
                if !is_face(face)
                    || face.inset <= own_inset
                    || frame.links[face.link].proxies[face_side] != proxy
                {
                    return None;
                }
                let (normal, meeting) = (
                    toward(face_side, face.normal),
                    frame.meeting_from(link, side),
                );
                let gap = meeting.obstacle.gap_along(
                    if at_end {
                        meeting.end()
                    } else {
                        meeting.at(0.0)
                    },
                    normal,
                );
                let mut embedding = -f64::from(face.gap.min(0.0));
                if frame.movers[face.movers[1 - face_side]].is_movable() {
                    embedding = embedding.min(MOVABLE_EMBEDDING);
                }
                // One that is far off and not in the way needs no help.
                let highest = if own.is_some() { KEEP_TOUCH } else { -TOUCH };
                (-embedding - KEEP_TOUCH..=highest)
                    .contains(&gap)
                    .then_some((normal, gap))
            })
    }
}
