//! Hides the corners between neighbouring colliders.
//!
//! A collider that lies wholly behind the plane of a face that a body touches is part of the same
//! surface. It takes that face's normal, which still keeps the body out of it.

use super::SceneCollision;
use super::frame::{Contact, ContactFlags, KEEP_TOUCH, MoverFlags, toward};
use crate::math::DVec2;
use crate::shape::{GRAZE, TOUCH};
use crate::storage::Both;

/// A face that overlaps a body by more than this could make it catch on the next collider along.
const EMBEDDED: f32 = (0.75 * GRAZE) as f32;

/// The most that a movable face's overlap excuses in its neighbours, in pixels.
const MOVABLE_EMBEDDING: f64 = 0.1;

fn is_face(contact: &Contact) -> bool {
    contact.inset >= 0.0
        && contact.flags & (ContactFlags::CLOSED | ContactFlags::SEAM) == ContactFlags::CLOSED
}

impl SceneCollision {
    /// Covers all contacts, at the start of the step or at its end.
    pub(super) fn hide_seams(&mut self, at_end: bool) {
        for row in 0..self.frame.contacts.count() {
            let contact = &self.frame.contacts[row];
            if contact.is(ContactFlags::UNCHANGED) {
                continue;
            }
            let (link, movers) = (contact.link, contact.movers);
            if contact.is(ContactFlags::CORNER)
                && (contact.gap <= KEEP_TOUCH as f32 || contact.is(ContactFlags::CLOSED))
            {
                let may_hide = |mover: u32| {
                    !contact.is(ContactFlags::SLANTED)
                        || self.frame.movers[mover].is(MoverFlags::NEAR_TURNED)
                };
                let [first, second] = movers.both(may_hide);
                let _ = first && self.hide_seam(link, 0, at_end)
                    || second && self.hide_seam(link, 1, at_end);
            } else if contact.gap < -EMBEDDED && is_face(contact) && !at_end {
                for (side, mover) in movers.into_iter().enumerate() {
                    if self.frame.links[link].pushes(side)
                        && !self.frame.movers[mover].is(MoverFlags::EMBEDDED)
                    {
                        self.frame.movers[mover].flags |= MoverFlags::EMBEDDED;
                        self.hide_seams_of(mover, at_end);
                    }
                }
            }
        }
    }

    /// Covers all the links of one mover, near or far.
    pub(super) fn hide_seams_of(&mut self, mover: u32, at_end: bool) {
        let mut entry = self.frame.movers[mover].first_link;
        while let Some((link, side)) = self.frame.advance(&mut entry) {
            self.hide_seam(link, side, at_end);
        }
    }

    fn hide_seam(&mut self, link: u32, side: usize, at_end: bool) -> bool {
        let Some((normal, gap)) = self.covering_face(link, side, at_end) else {
            return false;
        };
        let contact = self.contact_of(link);
        let contact = &mut self.frame.contacts[contact];
        if contact.gap > KEEP_TOUCH as f32 {
            contact.flags -= ContactFlags::CLOSED;
        }
        (contact.normal, contact.gap) = (toward(side, normal), gap as f32);
        contact.flags |= ContactFlags::SEAM;
        true
    }

    /// The normal of a face that hides a link from the mover on `side`, and the gap along it.
    #[inline]
    fn covering_face(&self, link: u32, side: usize, at_end: bool) -> Option<(DVec2, f64)> {
        let (frame, row) = (&self.frame, &self.frame.links[link]);
        let own = frame.contacts.at(row.contact);
        if !row.pushes(side)
            || own.is_some_and(|own| own.is(ContactFlags::SEAM | ContactFlags::WAS_CRUSHED))
        {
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
                if frame.movers[face.movers[1 - face_side]].mobility > 0.0 {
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
