//! Compares the step's contacts with the pair map, and queues Enter, Stay and Exit in order.

use super::frame::{ContactFlags, FirstTouch, LinkFlags, MoverFlags};
use super::pairs::{Face, Pair, PairFlags, Touch};
use super::store::State;
use super::{Event, ExitReason, Hit, Phase, ProfileId, SceneCollision};
use crate::storage::{NONE, Rows, clone_in_place};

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
    queue: Vec<Notice>,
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
        (0..self.frame.contacts.count()).for_each(|contact| self.record(contact, steps_a_second));
        self.notices.queue[first_enter..]
            .sort_unstable_by_key(|notice| (notice.order, notice.arrival));

        let first_other = self.notices.queue.len();
        let mut listed = std::mem::take(&mut self.pairs.listed);
        listed.retain(|&pair| self.review_pair(pair, stay_profiles));
        self.pairs.listed = listed;
        self.notices.queue[first_other..].sort_unstable_by_key(|notice| notice.order);
    }

    #[inline]
    fn record(&mut self, row: u32, steps_a_second: f32) {
        let contact = &self.frame.contacts[row];
        if !contact.is(ContactFlags::TOUCHED) {
            return;
        }
        if contact.pair == NONE {
            self.frame.contacts[row].pair = self.find_or_create_pair(contact.link);
        }
        let contact = &self.frame.contacts[row];
        let (link, flip) = (
            &self.frame.links[contact.link],
            self.older_side(contact) == 1,
        );
        let cells = [
            self.identity(link.proxies[0]).1,
            self.identity(link.proxies[1]).1,
        ];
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
            let meeting = self.frame.meeting(contact.link);
            let point = meeting.point(meeting.end(), meeting.movers[1].end(), contact.normal);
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
            let is_jammed = meeting
                .movers
                .iter()
                .any(|mover| mover.is(MoverFlags::JAMMED));
            let load = if is_jammed { [0.0; 2] } else { contact.load };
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
            let arrival = self.notices.arrivals.add(as_told(contact.first));
            // The bits of positive floats sort as the floats do.
            self.queue(
                contact.pair,
                Phase::Enter,
                (contact.time + 0.0).to_bits(),
                arrival,
            );
        }
    }

    fn find_or_create_pair(&mut self, link: u32) -> u32 {
        let mut colliders = self.colliders_of_link(link);
        self.pairs.find(colliders).unwrap_or_else(|| {
            if self.store.colliders[colliders[0]].serial > self.store.colliders[colliders[1]].serial
            {
                colliders.reverse();
            }
            let profiles = colliders.map(|collider| self.class_of(collider).traits.profile());
            self.pairs.create(&mut self.store, colliders, profiles)
        })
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
        let [first, second] = colliders.map(|collider| self.store.owner(collider).state);
        if (first & second).contains(State::FROZEN) {
            return self.unlist(row);
        }
        if !is_held && (flags.contains(PairFlags::SEEN) || self.was_stepped(colliders)) {
            let objects = colliders.map(|collider| self.store.colliders[collider].object);
            let [own, other] = colliders.map(|collider| self.class_of(collider).masks);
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
            .map(|collider| self.store.colliders[collider].serial);
        self.notices.queue.push(Notice {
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
        self.notices.queue[first..].sort_unstable_by_key(|notice| notice.order);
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
