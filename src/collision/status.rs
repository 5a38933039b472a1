//! Compares the step's contacts with the pair map, and queues Enter, Stay and Exit in order.

use super::frame::{Contact, ContactFlags, FirstTouch, LinkFlags};
use super::pairs::{Face, NO_CELL, Pair, PairFlags, Touch};
use super::store::State;
use super::{Event, ExitReason, Hit, Phase, ProfileId, SceneCollision};
use crate::storage::{
    BATCH, Both, NONE, Rows, batches, clone_in_place, fetch_ahead, reserve_snugly,
};

#[derive(Clone, Copy, Debug)]
struct Notice {
    /// An Enter's time of impact, then the serials of the two colliders.
    order: (u32, u64, u64),
    pair: u32,
    phase: Phase,
    /// An Enter's row in `Notices::arrivals`.
    arrival: u32,
}

/// The events that have yet to be told.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    queue: Rows<Notice>,
    told: usize,
    arrivals: Rows<Touch>,
}

clone_in_place!(Notices {
    queue,
    told,
    arrivals
});

impl Notices {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }
}

/// An event, with the profiles whose handlers hear it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Announcement {
    pub phase: Phase,
    pub hit: Hit,
    pub profiles: [Option<ProfileId>; 2],
}

/// Says whether a profile has a handler for Stay. `None` if nothing at all listens for Stay.
pub(crate) type StayProfiles<'a> = Option<&'a dyn Fn(ProfileId) -> bool>;

impl SceneCollision {
    /// Records the surveyed contacts. The movers must not have been written back yet.
    pub(crate) fn update_pairs(&mut self, steps_a_second: f32, stay_profiles: StayProfiles<'_>) {
        self.queue_cut_pairs();
        let first_enter = self.notices.queue.len();
        for batch in batches(self.frame.contacts.count()) {
            fetch_ahead(batch.clone(), |row| match self.frame.contacts[row] {
                Contact {
                    pair: NONE, link, ..
                } => self.sample_colliders(self.colliders_of_link(link)),
                Contact { pair, .. } => self.pairs.sample(pair),
            });
            batch.for_each(|contact| self.record(contact, steps_a_second));
        }
        self.notices.queue.as_mut_slice()[first_enter..]
            .sort_unstable_by_key(|notice| (notice.order, notice.arrival));

        let first_other = self.notices.queue.len();
        let mut listed = std::mem::take(&mut self.pairs.listed);
        let mut kept = 0;
        for batch in batches(listed.count()) {
            fetch_ahead(batch.clone(), |place| self.pairs.sample(listed[place]));
            let unseen = batch
                .clone()
                .map(|place| &self.pairs.rows[listed[place]])
                .filter(|pair| !pair.flags.contains(PairFlags::SEEN));
            fetch_ahead(unseen, |pair| self.sample_colliders(pair.colliders));
            for place in batch {
                listed[kept] = listed[place];
                kept += u32::from(self.review_pair(listed[place], stay_profiles));
            }
        }
        listed.truncate(kept as usize);
        self.pairs.listed = listed;
        self.notices.queue.as_mut_slice()[first_other..]
            .sort_unstable_by_key(|notice| notice.order);
    }

    #[inline(always)]
    fn sample_colliders(&self, [first, second]: [u32; 2]) -> u32 {
        self.store.sample(first) ^ self.store.sample(second)
    }

    #[inline]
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
        let (link, flip) = (
            &self.frame.links[contact.link],
            contact.is(ContactFlags::FLIPPED),
        );
        let cells = if self.frame.has_pieces {
            link.proxies.both(|proxy| self.identity(proxy).1)
        } else {
            [NO_CELL; 2]
        };
        let as_told = |touch: FirstTouch| touch.with(cells, steps_a_second).flipped_if(flip);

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
        if is_new && pair.face_count == 0 {
            pair.face.touch = as_told(contact.first);
        }
        if contact.is(ContactFlags::CLOSED) {
            let mut point = contact.point;
            if contact.is(ContactFlags::UNCHANGED) {
                let meeting = self.frame.meeting(contact.link);
                point = meeting.point(meeting.end(), meeting.movers[1].end(), contact.normal);
            }
            let depth = if link.blocks() {
                contact.first.depth
            } else {
                (-contact.gap).max(0.0)
            };
            let touch = as_told(FirstTouch {
                point,
                normal: contact.normal.narrow(),
                depth,
                ..contact.first
            });
            let load = contact.load;
            self.pairs.add_face(
                contact.pair,
                Face {
                    touch,
                    inset: contact.inset,
                    load,
                },
            );
        }
        self.pairs.list(contact.pair);
        if is_new {
            // Each cell of a tile map queues one. The earliest is told, and the rest are dropped.
            let arrival = self.notices.arrivals.add_snugly(as_told(contact.first));
            // The bits of positive floats sort as the floats do.
            self.queue(
                contact.pair,
                Phase::Enter,
                (contact.time + 0.0).to_bits(),
                arrival,
            );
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
        pair.face.load = contact.load;
        (pair.face.touch.depth, pair.face.touch.speed) =
            (contact.first.depth, contact.first.approach * steps_a_second);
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
            self.pairs.create(&mut self.store, colliders, profiles)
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
                &mut self.store,
                row,
                if is_filtered {
                    ExitReason::Filtered
                } else {
                    ExitReason::Separated
                },
            );
            self.queue(row, Phase::Exit, 0, NONE);
            return self.unlist(row);
        }
        let is_heard = stay_profiles.is_some_and(|hears| {
            (first | second).contains(State::HEARS_STAY)
                || profiles.into_iter().flatten().any(hears)
        });
        if is_heard {
            self.queue(row, Phase::Stay, 0, NONE);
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

    #[inline]
    fn queue(&mut self, pair: u32, phase: Phase, time: u32, arrival: u32) {
        let [older, newer] = self.pairs.rows[pair]
            .colliders
            .both(|collider| self.store.colliders[collider].serial);
        self.notices.queue.add_snugly(Notice {
            order: (time, older, newer),
            pair,
            phase,
            arrival,
        });
    }

    fn queue_cut_pairs(&mut self) {
        let first = self.notices.queue.len();
        while let Some(pair) = self.pairs.cut_short.pop() {
            self.queue(pair, Phase::Exit, 0, NONE);
        }
        self.notices.queue.as_mut_slice()[first..].sort_unstable_by_key(|notice| notice.order);
    }

    /// The next event to tell. It allows for what the callbacks of earlier ones have done.
    #[inline]
    pub(crate) fn next_announcement(&mut self) -> Option<Announcement> {
        loop {
            if self.notices.told == self.notices.queue.len() {
                self.notices.queue.clear();
                self.notices.arrivals.clear();
                self.notices.told = 0;
                self.queue_cut_pairs();
            }
            if self.notices.told.is_multiple_of(BATCH) {
                let next = self
                    .notices
                    .queue
                    .iter()
                    .skip(self.notices.told)
                    .take(BATCH);
                fetch_ahead(next, |notice| {
                    self.pairs.sample(notice.pair)
                        ^ self.sample_colliders(self.pairs.rows[notice.pair].colliders)
                });
            }
            let Notice {
                pair: row,
                phase,
                arrival,
                ..
            } = *self.notices.queue.get(self.notices.told)?;
            self.notices.told += 1;
            let pair = &mut self.pairs.rows[row];
            let was_announced = pair.flags.contains(PairFlags::ANNOUNCED);
            let is_due = match phase {
                Phase::Enter => pair.ended.is_none() && !was_announced,
                Phase::Stay => pair.ended.is_none(),
                Phase::Exit => was_announced,
            };
            if is_due {
                pair.flags |= PairFlags::ANNOUNCED;
            }
            let (touch, profiles) = (
                *self
                    .notices
                    .arrivals
                    .at(arrival)
                    .unwrap_or(&pair.face.touch),
                pair.profiles,
            );
            let hit = is_due.then(|| self.pairs.hit(&self.store, row, &touch));
            if phase == Phase::Exit {
                self.pairs.spend(row);
            }
            if let Some(hit) = hit {
                return Some(Announcement {
                    phase,
                    hit,
                    profiles,
                });
            }
        }
    }

    /// Tells every event to a list, for a scene in which nothing listens.
    pub(crate) fn announce_all(&mut self, events: &mut Vec<Event>) {
        reserve_snugly(events, events.len() + self.notices.queue.len());
        while let Some(Announcement { phase, hit, .. }) = self.next_announcement() {
            if phase != Phase::Stay {
                events.push(Event { phase, hit });
            }
        }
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
