//! Compares the step's contacts with the pair map, and queues Enter, Stay and Exit in order.

use super::faces::{Cells, Face, NO_CELL};
use super::frame::{Contact, ContactFlags, LinkFlags, Touch};
use super::pairs::{Pair, PairFlags};
use super::store::State;
use super::{ExitReason, Phase, ProfileId, SceneCollision};
use crate::storage::{Both, CACHED_ROWS, LEAD, NONE};

/// Says whether a profile has a handler for Stay. `None` if nothing at all listens for Stay.
pub(crate) type StayProfiles<'a> = Option<&'a dyn Fn(ProfileId) -> bool>;

impl SceneCollision {
    /// Records the surveyed contacts. The movers must not have been written back yet.
    pub(crate) fn update_pairs(&mut self, steps_a_second: f32, stay_profiles: StayProfiles<'_>) {
        self.queue_cut_pairs();
        if self.is_loading() {
            self.make_room_for_pairs();
        }
        let is_large = self.store.collider_count > CACHED_ROWS;
        for contact in 0..self.frame.contacts.count() {
            if is_large {
                self.prefetch_for_record(contact as usize);
            }
            self.record(contact, steps_a_second);
        }
        self.notices.sort();

        let mut listed = std::mem::take(&mut self.pairs.listed);
        let mut kept = 0;
        for place in 0..listed.count() {
            if is_large {
                self.prefetch_for_review(&listed.as_slice()[place as usize..]);
            }
            listed[kept] = listed[place];
            kept += u32::from(self.review_pair(listed[place], stay_profiles));
        }
        listed.truncate(kept as usize);
        self.pairs.listed = listed;
        self.notices.sort();
        self.notices.borrow_arrivals(&mut self.frame.firsts);
    }

    #[inline(always)]
    fn prefetch_for_record(&self, row: usize) {
        let frame = &self.frame;
        let Some(ahead) = frame.contacts.get(row..=row + 3 * LEAD / 2) else {
            return;
        };
        let (far, middle, near) = (&ahead[3 * LEAD / 2], &ahead[LEAD], &ahead[LEAD / 2]);
        self.pairs.prefetch_row(far.pair);
        if frame.is_large() && !middle.is(ContactFlags::UNCHANGED) {
            frame.links.prefetch(far.link);
            let proxies = frame.links[middle.link].proxies;
            proxies.both(|proxy| self.index.colliders.prefetch(proxy));
            if middle.is(ContactFlags::CLOSED) {
                frame.prefetch_proxies(proxies);
                middle.movers.both(|mover| frame.movers.prefetch(mover));
            }
        }
        if near.pair == NONE {
            let colliders = self.colliders_of_link(near.link);
            self.store.prefetch_colliders(colliders);
            self.pairs.prefetch_entries(colliders);
        }
    }

    #[inline(always)]
    fn prefetch_for_review(&self, listed: &[u32]) {
        let Some(ahead) = listed.get(..=3 * LEAD / 2) else {
            return;
        };
        self.pairs.prefetch_row(ahead[3 * LEAD / 2]);
        let [middle, near] = [ahead[LEAD], ahead[LEAD / 2]].both(|row| &self.pairs.rows[row]);
        if !middle.flags.contains(PairFlags::SEEN) {
            self.pairs.prefetch_neighbours(ahead[LEAD]);
            self.pairs.prefetch_entries(middle.colliders);
            self.store.prefetch_colliders(middle.colliders);
        }
        if !near.flags.contains(PairFlags::SEEN) {
            self.store.prefetch_owners(near.colliders);
        }
    }

    /// The cells that a contact touches, the older collider's first.
    #[inline(always)]
    pub(super) fn cells_of(&self, contact: &Contact) -> Cells {
        if !self.frame.has_pieces {
            return [NO_CELL; 2];
        }
        let (proxies, older) = (self.frame.links[contact.link].proxies, contact.older_side());
        [older, 1 - older].both(|side| self.identity(proxies[side]).1)
    }

    #[inline(always)]
    fn record(&mut self, row: u32, steps_a_second: f32) {
        let contact = &self.frame.contacts[row];
        if !contact.is(ContactFlags::TOUCHED) {
            return;
        }
        if contact.pair == NONE {
            let (pair, is_flipped) = self.find_or_create_pair(contact.link);
            let contact = &mut self.frame.contacts[row];
            contact.pair = pair;
            contact.flags.set(ContactFlags::FLIPPED, is_flipped);
        } else if contact.is(ContactFlags::UNCHANGED) && self.renew(row, steps_a_second) {
            return;
        }
        let contact = &self.frame.contacts[row];
        let (link, cells) = (&self.frame.links[contact.link], self.cells_of(contact));
        let first = self.frame.firsts[row];
        let as_told = |touch: Touch| touch.told(contact.older_side(), steps_a_second);
        let pair = &mut self.pairs.rows[contact.pair];
        if !pair.flags.contains(PairFlags::SEEN) {
            pair.flags = (pair.flags | PairFlags::SEEN) - PairFlags::CRUSHED;
            pair.flags.set(
                PairFlags::SOLID,
                link.flags.intersects(LinkFlags::BLOCKS | LinkFlags::HELD),
            );
            pair.face_count = 0;
        }
        if contact.is(ContactFlags::CRUSHED) {
            pair.flags |= PairFlags::CRUSHED;
        }
        let is_new = !pair.flags.contains(PairFlags::ANNOUNCED);
        if contact.is(ContactFlags::CLOSED) {
            let point = self.frame.with_meeting(
                contact.link,
                #[inline(always)]
                |meeting| meeting.point(meeting.end(), meeting.movers[1].end(), contact.normal),
            );
            let touch = as_told(Touch {
                point,
                normal: contact.normal.narrow(),
                depth: if link.blocks() {
                    first.depth
                } else {
                    (-contact.gap).max(0.0)
                },
                ..first
            });
            self.pairs.add_face(
                contact.pair,
                Face {
                    touch,
                    inset: contact.inset,
                    load: contact.load,
                },
                cells,
            );
        } else if is_new && pair.face_count == 0 {
            let face = Face {
                touch: as_told(first),
                ..Face::default()
            };
            self.pairs.set_face(contact.pair, 0, face, cells);
        }
        self.pairs.list(contact.pair);
        if is_new {
            // Each cell of a tile map queues one. The earliest is told, and the rest are dropped.
            let (pair, time) = (contact.pair, contact.time);
            self.frame.firsts[row] = as_told(first);
            self.queue_enter(pair, time, row, cells);
        }
    }

    /// Brings up to date a pair of one face that has not moved. Returns `false` for any other.
    #[inline(always)]
    fn renew(&mut self, row: u32, steps_a_second: f32) -> bool {
        let contact = &self.frame.contacts[row];
        let pair = &mut self.pairs.rows[contact.pair];
        let expected = PairFlags::ANNOUNCED | PairFlags::LISTED | PairFlags::SOLID;
        if pair.flags != expected || !pair.has_one_face() || contact.is(ContactFlags::CRUSHED) {
            return false;
        }
        pair.flags |= PairFlags::SEEN;
        let first = &self.frame.firsts[row];
        pair.face.load = contact.load;
        (pair.face.touch.depth, pair.face.touch.speed) =
            (first.depth, first.speed * steps_a_second);
        true
    }

    /// Also says whether the link has the two the other way round.
    fn find_or_create_pair(&mut self, link: u32) -> (u32, bool) {
        let [first, second] = self.colliders_of_link(link);
        let is_flipped = self.store.colliders[first].serial > self.store.colliders[second].serial;
        let colliders = if is_flipped {
            [second, first]
        } else {
            [first, second]
        };
        // Only another cell of the same map can have made it since the contact looked.
        let known = if self.frame.has_pieces {
            self.pairs.find(colliders)
        } else {
            None
        };
        let pair = known.unwrap_or_else(|| {
            let profiles = colliders.both(|collider| self.class_of(collider).traits.profile());
            self.pairs.create(&self.store, colliders, profiles)
        });
        (pair, is_flipped)
    }

    /// Queues a pair's Stay or Exit, and returns whether the next step must look at it again.
    #[inline]
    fn review_pair(&mut self, row: u32, stay_profiles: StayProfiles<'_>) -> bool {
        let pair = &mut self.pairs.rows[row];
        let flags = pair.flags;
        pair.flags -= PairFlags::SEEN;
        let is_held = flags.contains(PairFlags::SEEN) && pair.face_count > 0;
        if pair.ended.is_some() {
            return self.unlist(row);
        }
        if !flags.contains(PairFlags::ANNOUNCED) || is_held && stay_profiles.is_none() {
            return true;
        }

        let Pair {
            colliders,
            profiles,
            ..
        } = *pair;
        let [first, second] = colliders.both(|collider| self.store.owner(collider).state);
        if (first & second).contains(State::FROZEN) {
            return self.unlist(row);
        }
        if !is_held && (flags.contains(PairFlags::SEEN) || self.was_stepped(colliders)) {
            let objects = colliders.both(|collider| self.store.colliders[collider].object);
            let [own, other] = colliders.both(|collider| self.class_of(collider).masks);
            let is_filtered = !own.meet(&other) || self.are_ignored(objects);
            self.pairs.end(
                row,
                if is_filtered {
                    ExitReason::Filtered
                } else {
                    ExitReason::Separated
                },
            );
            self.queue(row, Phase::Exit);
            return self.unlist(row);
        }
        let is_heard = stay_profiles.is_some_and(|hears| {
            (first | second).contains(State::HEARS_STAY)
                || profiles.into_iter().flatten().any(hears)
        });
        if is_heard {
            self.queue(row, Phase::Stay);
        }
        is_held || is_heard || self.unlist(row)
    }

    /// Whether the step would have met these colliders, had they been in contact.
    fn was_stepped(&self, colliders: [u32; 2]) -> bool {
        colliders.iter().any(|&collider| {
            self.store.owner(collider).state & (State::MOVING | State::WOKEN) == State::MOVING
        })
    }

    fn unlist(&mut self, row: u32) -> bool {
        let flags = &mut self.pairs.rows[row].flags;
        *flags -= PairFlags::LISTED;
        if flags.contains(PairFlags::SPENT) {
            self.pairs.spend(row);
        }
        false
    }

    /// Makes the next step look at every pair, for a new listener that may hear any of them.
    pub(crate) fn list_all_pairs(&mut self) {
        for row in 0..self.pairs.rows.count() {
            if self.pairs.rows[row].ended.is_none() {
                self.pairs.list(row);
            }
        }
    }
}
