//! Measures the blocking links as the step begins.

use super::NarrowPhase;
use super::sample::Reading;
use crate::collision::pairs::PairMap;
use crate::math::DVec2;
use crate::shape::Separation;
use crate::storage::{Both, CACHED_ROWS, LEAD, RowIndex};
use crate::tolerances::{KEEP_TOUCH, TOUCH, WARM_START_COSINE};
use crate::world::{
    BodyIndex, CandidateIndex, ColliderIndex, Contact, ContactIndex, Frame, ImpulseCache,
    PairIndex, Touch, toward,
};

impl NarrowPhase<'_> {
    /// Finds out which contacts are old, with the loads that they bore in the last step.
    pub(crate) fn find_contacts(&mut self) {
        self.frame.add_firsts();
        let (count, mut upcoming) = (
            self.frame.contacts.len(),
            [[ColliderIndex::NONE; 2]; 2 * LEAD],
        );
        for place in 0..count + upcoming.len() {
            let slot = place % upcoming.len();
            if let Some(row) = place.checked_sub(upcoming.len()) {
                self.recall(
                    ContactIndex::new(row),
                    self.pairs.find(upcoming[slot]),
                    upcoming[slot][0],
                );
            }
            if let Some(contact) = self.frame.contacts.get(place) {
                upcoming[slot] = self.frame.colliders_of_link(contact.link);
                self.pairs.prefetch_bucket(upcoming[slot]);
            }
            if self.pairs.len() > CACHED_ROWS {
                self.impulses.prefetch(
                    self.pairs
                        .prefetch_pair(upcoming[(place + LEAD) % upcoming.len()]),
                );
            }
        }
        let mut special = std::mem::take(&mut self.frame.special);
        special.drain(..).for_each(|link| self.measure(link));
        self.frame.special = special;
        self.part_coincident();
        self.hide_seams(false);
        self.frame
            .contacts
            .indices()
            .for_each(|row| self.note_first_touch(row));
    }

    /// Reads what the pair map knows of a contact. `first` is the first collider of its link.
    #[inline(always)]
    fn recall(&mut self, row: ContactIndex, pair: Option<PairIndex>, first: ColliderIndex) {
        let contact = &mut self.frame.contacts[row];
        if let Some(row) = pair {
            let pair = &self.pairs[row];
            contact.pair = row;
            contact.set_old(pair.is_touching());
            contact.set_flipped(pair.colliders[0] != first);
            if pair.is_crushed() {
                contact.set_was_crushed(true);
                if !self.frame.links[contact.link].is_one_way() && contact.gap < 0.0 {
                    self.frame.special.push(contact.link);
                }
            }
        }
        if contact.is_old() {
            take_load(self.pairs, self.impulses, contact);
        } else if contact.gap > TOUCH as f32 {
            contact.set_closed(false);
        }
    }

    /// Measures a mover's links again, after it has been moved in no time.
    pub(crate) fn measure_again(&mut self, mover: BodyIndex) {
        self.frame.movers[mover].set_jumped(true);
        self.frame.doubt_links(mover);
        let mut entry = self.frame.movers[mover].first_link;
        while let Some((link, _)) = self.frame.advance(&mut entry) {
            if link < self.frame.measured && self.frame.links[link].blocks() {
                self.measure(link);
            }
        }
        self.measure_new_links();
        self.hide_seams_of(mover, false);
    }

    #[inline]
    pub(crate) fn measure_new_links(&mut self) {
        for link in self.frame.links.indices_from(self.frame.measured) {
            if self.frame.links[link].blocks() {
                self.measure(link);
            }
        }
        self.frame.measured = self.frame.links.next_index();
    }

    #[inline(always)]
    fn measure(&mut self, link: CandidateIndex) {
        let meeting = self.frame.meeting(link);
        let at = meeting.at(meeting.since());
        let separation = meeting.obstacle.separation(at);
        let end_gap = separation.gap + separation.normal.dot(meeting.end() - at);
        let row = &self.frame.links[link];
        if separation.gap > KEEP_TOUCH && row.contact == ContactIndex::NONE {
            let is_one_way = row.is_one_way();
            self.frame.links[link].note_apart(separation.gap, end_gap);
            if is_one_way {
                self.judge_one_way(link, at, &separation, false);
            }
            return;
        }

        let mut reading = Reading::new(&meeting, at, separation);
        let row = self.contact_of(link);
        let contact = &self.frame.contacts[row];
        let is_old = contact.is_old();
        if contact.was_crushed() && separation.gap < 0.0 {
            reading = self
                .crushed_reading(link, at, self.last_normal(contact))
                .unwrap_or(reading);
        }
        reading.apply(
            &mut self.frame.contacts[row],
            if is_old { KEEP_TOUCH } else { TOUCH },
        );
        if self.frame.links[link].is_one_way() {
            let was_held = is_old && self.had_face(row);
            self.judge_one_way(link, at, &reading.separation, was_held);
        }
        if is_old && !self.frame.contacts[row].bears_load() {
            take_load(self.pairs, self.impulses, &mut self.frame.contacts[row]);
        }
    }

    /// The contact of a link, made if it has none.
    #[inline(always)]
    pub(crate) fn contact_of(&mut self, link: CandidateIndex) -> ContactIndex {
        match self.frame.links[link].contact {
            ContactIndex::NONE => self.add_contact(link),
            row => row,
        }
    }

    fn add_contact(&mut self, link: CandidateIndex) -> ContactIndex {
        let contact = Contact::new(link, self.frame.movers_of(link));
        let (row, colliders) = (
            self.frame.contacts.add_snugly(contact),
            self.frame.colliders_of_link(link),
        );
        self.frame.links[link].contact = row;
        self.frame.firsts.add_snugly(Touch::default());
        self.recall(row, self.pairs.find(colliders), colliders[0]);
        row
    }

    fn last_normal(&self, contact: &Contact) -> DVec2 {
        toward(
            contact.older_side(),
            self.pairs.first_face(contact.pair).0.normal.wide(),
        )
    }

    /// However deep a crush goes, the way out is the way that it came in.
    #[cold]
    pub(super) fn crushed_reading(
        &self,
        link: CandidateIndex,
        at: DVec2,
        normal: DVec2,
    ) -> Option<Reading> {
        if self.frame.links[link]
            .proxies
            .iter()
            .any(|&proxy| self.frame.is_piece(proxy))
        {
            return None;
        }
        let gap = self.frame.meeting(link).obstacle.gap_along(at, normal);
        Some(Reading::along(normal, gap))
    }

    /// Notes the touch of a contact that is closed as the step begins.
    #[inline(always)]
    fn note_first_touch(&mut self, row: ContactIndex) {
        let contact = &self.frame.contacts[row];
        if !contact.is_closed() {
            return;
        }
        let (normal, gap) = (contact.normal, f64::from(contact.gap));
        let touch = if contact.is_old() {
            let [first, second] = contact.movers.both(|mover| self.frame.movers[mover].motion);
            Touch::without_point(normal, gap, first - second)
        } else {
            let meeting = self.frame.meeting(contact.link);
            meeting.touch(
                meeting.start(),
                meeting.movers[1].origin,
                normal,
                gap,
                meeting.motion(),
            )
        };
        self.frame.note_touch(row, 0.0, touch);
    }

    /// Gives bodies that share a centre directions to part in that make a block, not a line.
    fn part_coincident(&mut self) {
        let frame = &*self.frame;
        let is_coincident = |contact: &Contact| {
            contact.gap < -TOUCH as f32 && contact.pair == PairIndex::NONE && {
                let meeting = frame.meeting(contact.link);
                let are_free = meeting.movers.iter().all(|mover| mover.is_movable());
                are_free && meeting.at(0.0) == DVec2::ZERO
            }
        };
        let coincident: Vec<ContactIndex> = frame
            .contacts
            .indices()
            .filter(|&row| is_coincident(&frame.contacts[row]))
            .collect();
        if coincident.len() < 2 {
            return;
        }
        let mut ranks = vec![0_u32; frame.movers.len()];
        coincident
            .iter()
            .for_each(|&row| ranks[frame.contacts[row].movers[1].get()] += 1);
        for row in coincident {
            let contact = &self.frame.contacts[row];
            let [first, second] = contact
                .movers
                .map(|mover| place_in_block(ranks[mover.get()]));
            let (apart, obstacle) = (first - second, self.frame.meeting(contact.link).obstacle);
            let along_x = apart.x.abs() > apart.y.abs();
            let axis = if along_x {
                DVec2::new(apart.x, 0.0)
            } else {
                DVec2::new(0.0, apart.y)
            };
            let normal = if obstacle.is_circle() { apart } else { axis }.normalize_or_zero();
            if normal != DVec2::ZERO {
                let gap = obstacle.gap_along(DVec2::ZERO, normal) as f32;
                let contact = &mut self.frame.contacts[row];
                (contact.normal, contact.gap, contact.inset) = (normal, gap, -1.0);
            }
        }
    }
}

#[inline(always)]
fn take_load(pairs: &PairMap, impulses: &mut ImpulseCache, contact: &mut Contact) {
    let normal = toward(contact.older_side(), contact.normal).narrow();
    if contact.is_closed()
        && let Some(slot) = pairs.find_slot(contact.pair, normal, WARM_START_COSINE)
    {
        contact.load = impulses.take(slot);
    }
}

/// Fills a square, one L-shaped shell after another.
fn place_in_block(rank: u32) -> DVec2 {
    let shell = rank.isqrt();
    let along = rank - shell * shell;
    let (x, y) = if along < shell {
        (shell, along)
    } else {
        (along - shell, shell)
    };
    DVec2::new(x.into(), y.into())
}

/// Measures the new links by geometry alone, for `find_contacts` to go on from.
#[inline]
pub(crate) fn measure_first(frame: &mut Frame) {
    let mut contacts = std::mem::take(&mut frame.contacts);
    for link in frame.links.indices_from(frame.measured) {
        if !frame.links[link].blocks() {
            continue;
        }
        if frame.links[link].is_one_way() {
            frame.special.push(link);
            continue;
        }
        let gaps = frame.with_meeting(
            link,
            #[inline(always)]
            |meeting| {
                let at = meeting.start();
                let separation @ Separation { gap, normal, .. } = meeting.obstacle.separation(at);
                if gap > KEEP_TOUCH {
                    return Some((gap, gap + normal.dot(meeting.motion())));
                }
                let mut contact = Contact::new(link, frame.movers_of(link));
                Reading::new(&meeting, at, separation).apply(&mut contact, KEEP_TOUCH);
                contacts.add_snugly(contact);
                None
            },
        );
        match gaps {
            Some((gap, end_gap)) => frame.links[link].note_apart(gap, end_gap),
            None => frame.links[link].contact = ContactIndex::new(contacts.len() - 1),
        }
    }
    (frame.contacts, frame.measured) = (contacts, frame.links.next_index());
}
