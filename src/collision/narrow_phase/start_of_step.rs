//! Measures the blocking candidate pairs as the step begins.

use super::NarrowPhase;
use super::coincident::part_coincident;
use super::sample::ContactSample;
use crate::collision::pairs::PairMap;
use crate::shape::Separation;
use crate::storage::{Both, CACHED_ROWS, LEAD, RowIndex};
use crate::tolerances::{KEEP_TOUCH, TOUCH, WARM_START_COSINE};
use crate::world::{
    BodyIndex, CandidateIndex, ColliderIndex, Contact, ContactIndex, HitGeometry, ImpulseCache,
    PairIndex, StepContext, toward,
};

impl NarrowPhase<'_> {
    /// Finds out which contacts are old, with the impulses that they bore in the last step.
    pub(crate) fn find_contacts(&mut self) {
        self.context.add_first_hits();
        let (count, mut upcoming) = (
            self.context.contacts.len(),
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
            if let Some(contact) = self.context.contacts.get(place) {
                upcoming[slot] = self.context.colliders_of_candidate(contact.candidate);
                self.pairs.prefetch_bucket(upcoming[slot]);
            }
            if self.pairs.len() > CACHED_ROWS {
                self.impulses.prefetch(
                    self.pairs
                        .prefetch_pair(upcoming[(place + LEAD) % upcoming.len()]),
                );
            }
        }
        let mut special = std::mem::take(&mut self.context.special);
        special
            .iter()
            .for_each(|&candidate| self.measure(candidate));
        self.keep_crushing_faces(&special);
        special.clear();
        self.context.special = special;
        part_coincident(self.context);
        self.loosen_jumbles();
        self.hide_seams(false);
        self.context
            .contacts
            .indices()
            .for_each(|row| self.note_first_hit(row));
    }

    #[inline(always)]
    fn recall(&mut self, row: ContactIndex, pair: Option<PairIndex>, first: ColliderIndex) {
        let contact = &mut self.context.contacts[row];
        read_pair(self.pairs, pair, first, contact);
        if contact.was_crushed()
            && contact.gap < 0.0
            && !self.context.candidates[contact.candidate].is_one_way()
        {
            self.context.special.push(contact.candidate);
        }
        if contact.is_old() {
            take_impulse(self.pairs, self.impulses, contact);
        } else if contact.gap > TOUCH as f32 {
            contact.set_closed(false);
        }
    }

    /// Measures a body's candidate pairs again, after it has been moved in no time.
    pub(crate) fn measure_again(&mut self, body: BodyIndex) {
        self.context.bodies[body].set_jumped(true);
        self.context.invalidate_candidates(body);
        let mut entry = self.context.bodies[body].first_candidate;
        while let Some((candidate, _)) = self.context.advance(&mut entry) {
            if candidate < self.context.measured && self.context.candidates[candidate].blocks() {
                self.measure(candidate);
            }
        }
        self.measure_new_candidates();
        self.hide_seams_of(body, false);
    }

    #[inline]
    pub(crate) fn measure_new_candidates(&mut self) {
        for candidate in self.context.candidates.indices_from(self.context.measured) {
            if self.context.candidates[candidate].blocks() {
                self.measure(candidate);
            }
        }
        self.context.measured = self.context.candidates.next_index();
    }

    #[inline(always)]
    fn measure(&mut self, candidate: CandidateIndex) {
        let row = &self.context.candidates[candidate];
        if row.is_conveyor() && row.friction > 0.0 {
            self.context.conveyed.push(candidate);
        }
        let geometry = self.context.geometry(candidate);
        let at = geometry.at(geometry.since());
        let separation = geometry.difference.separation(at);
        let end_gap = separation.gap + separation.normal.dot(geometry.end() - at);
        let row = &self.context.candidates[candidate];
        if separation.gap > KEEP_TOUCH && row.contact == ContactIndex::NONE {
            let is_one_way = row.is_one_way();
            self.context.candidates[candidate].set_clear(end_gap > KEEP_TOUCH);
            if is_one_way {
                self.judge_one_way(candidate, &separation, false);
            }
            return;
        }

        let mut sample = ContactSample::new(&geometry, at, separation);
        let row = self.contact_of(candidate);
        let contact = &self.context.contacts[row];
        let is_old = contact.is_old();
        if contact.was_crushed() && separation.gap < 0.0 && !self.has_tile(candidate) {
            sample = self.crushed_sample(candidate, at, self.last_crush(contact).0);
        }
        sample.apply(
            &mut self.context.contacts[row],
            if is_old { KEEP_TOUCH } else { TOUCH },
        );
        if self.context.candidates[candidate].is_one_way() {
            let was_held = is_old && self.was_held(candidate);
            self.judge_one_way(candidate, &sample.separation, was_held);
        }
        if is_old && !self.context.contacts[row].bears_impulse() {
            take_impulse(self.pairs, self.impulses, &mut self.context.contacts[row]);
        }
    }

    /// The contact of a candidate pair, made if it has none.
    #[inline(always)]
    pub(crate) fn contact_of(&mut self, candidate: CandidateIndex) -> ContactIndex {
        match self.context.candidates[candidate].contact {
            ContactIndex::NONE => self.add_contact(candidate),
            row => row,
        }
    }

    fn add_contact(&mut self, candidate: CandidateIndex) -> ContactIndex {
        let contact = new_contact(self.pairs, self.context, candidate);
        self.context.put_contact(contact)
    }

    /// Notes the hit of a contact that is closed as the step begins.
    #[inline(always)]
    pub(super) fn note_first_hit(&mut self, row: ContactIndex) {
        let contact = &self.context.contacts[row];
        if !contact.is_closed() {
            return;
        }
        let (normal, gap) = (contact.normal, f64::from(contact.gap));
        let hit = if contact.is_old() {
            let [first, second] = contact.bodies.both(|body| self.context.bodies[body].motion);
            HitGeometry::without_point(normal, gap, first - second)
        } else {
            let geometry = self.context.geometry(contact.candidate);
            geometry.hit_geometry(
                geometry.start(),
                geometry.bodies[1].origin,
                normal,
                gap,
                geometry.motion(),
            )
        };
        self.context.note_hit(row, 0.0, hit);
    }
}

/// Reads what the pair map knows of a contact. `first` is the first collider of its candidate pair.
#[inline(always)]
fn read_pair(pairs: &PairMap, row: Option<PairIndex>, first: ColliderIndex, contact: &mut Contact) {
    if let Some(row) = row {
        let pair = &pairs[row];
        contact.pair = row;
        contact.set_old(pair.is_touching());
        contact.set_flipped(pair.colliders[0] != first);
        contact.set_was_crushed(pair.is_crushed());
    }
}

/// The contact that a candidate pair starts with, before it is measured.
#[inline(always)]
pub(in crate::collision) fn new_contact(
    pairs: &PairMap,
    context: &StepContext,
    candidate: CandidateIndex,
) -> Contact {
    let mut contact = Contact::new(candidate, context.bodies_of(candidate));
    let colliders = context.colliders_of_candidate(candidate);
    read_pair(pairs, pairs.find(colliders), colliders[0], &mut contact);
    contact
}

#[inline(always)]
fn take_impulse(pairs: &PairMap, impulses: &mut ImpulseCache, contact: &mut Contact) {
    let normal = toward(contact.older_side(), contact.normal).narrow();
    if contact.is_closed()
        && let Some(slot) = pairs.find_slot(contact.pair, normal, WARM_START_COSINE)
    {
        contact.impulse = impulses.take(slot);
    }
}

/// Whether no stage needs the contact before the substeps, which measure it for themselves.
#[inline(always)]
fn is_left_to_substeps(context: &StepContext, candidate: CandidateIndex) -> bool {
    let bodies = context
        .bodies_of(candidate)
        .both(|body| &context.bodies[body]);
    context.candidates[candidate].pushes_both()
        && bodies.iter().any(|body| body.is_articulated())
        && !bodies
            .iter()
            .any(|body| body.is_placed() | body.is_character())
}

/// Measures the new candidate pairs by geometry alone, for `find_contacts` to go on from.
#[inline]
pub(crate) fn measure_first(context: &mut StepContext) {
    let mut contacts = std::mem::take(&mut context.contacts);
    for candidate in context.candidates.indices_from(context.measured) {
        if !context.candidates[candidate].blocks() {
            continue;
        }
        if context.candidates[candidate].is_one_way() | context.candidates[candidate].is_conveyor()
        {
            context.special.push(candidate);
            continue;
        }
        if !context.articulated.is_empty() && is_left_to_substeps(context, candidate) {
            continue;
        }
        let end_gap = context.with_geometry(
            candidate,
            #[inline(always)]
            |geometry| {
                let at = geometry.start();
                let separation @ Separation { gap, normal, .. } =
                    geometry.difference.separation(at);
                if gap > KEEP_TOUCH {
                    return Some(gap + normal.dot(geometry.motion()));
                }
                let mut contact = Contact::new(candidate, context.bodies_of(candidate));
                ContactSample::new(&geometry, at, separation).apply(&mut contact, KEEP_TOUCH);
                contacts.add_snugly(contact);
                None
            },
        );
        match end_gap {
            Some(end_gap) => context.candidates[candidate].set_clear(end_gap > KEEP_TOUCH),
            None => context.candidates[candidate].contact = ContactIndex::new(contacts.len() - 1),
        }
    }
    (context.contacts, context.measured) = (contacts, context.candidates.next_index());
}
