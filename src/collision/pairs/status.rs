//! Compares the step's contacts with the pair map, and queues Enter, Stay and Exit in order.

use super::cached_contacts::CachedContact;
use super::events::{ExitReason, Phase};
use super::map::{Pair, PairMap};
use super::queue::EventQueue;
use crate::storage::{Both, CACHED_ROWS, LEAD, RowIndex};
use crate::world::{
    CandidateIndex, ColliderIndex, ContactIndex, HitGeometry, ImpulseCache, ImpulseSlot, PairIndex,
    ProfileId, StepContext, World,
};

/// Says whether a profile has a handler for Stay. `None` if nothing at all listens for Stay.
pub(crate) type StayProfiles<'a> = Option<&'a dyn Fn(ProfileId) -> bool>;

/// The stage that brings the pair-status map up to date.
pub(crate) struct PairUpdate<'a> {
    pub world: &'a World,
    pub context: &'a mut StepContext,
    pub pairs: &'a mut PairMap,
    pub impulses: &'a mut ImpulseCache,
    pub queue: &'a mut EventQueue,
}

impl PairUpdate<'_> {
    pub fn run(&mut self, steps_a_second: f32, stay_profiles: StayProfiles<'_>) {
        self.queue.queue_cut_pairs(self.world, self.pairs);

        self.make_room_for_burst();
        let most_rows = (self.pairs.len()).max(self.context.contacts.len());
        let is_large = self.world.collider_count().max(most_rows) > CACHED_ROWS;
        for contact in self.context.contacts.indices() {
            if is_large {
                self.prefetch_for_record(contact.get());
            }
            self.record(contact, steps_a_second);
        }
        self.queue.sort();

        let mut listed = std::mem::take(&mut self.pairs.listed);
        let mut kept = 0;
        for place in 0..listed.len() {
            if is_large {
                self.prefetch_for_review(&listed[place..]);
            }
            listed[kept] = listed[place];
            kept += usize::from(self.review_pair(listed[place], stay_profiles));
        }
        listed.truncate(kept);
        self.pairs.listed = listed;
        self.queue.sort();
        self.queue.borrow_first_hits(&mut self.context.first_hits);
    }

    /// A map that grew pair by pair would be copied and chained again many times in this one step.
    fn make_room_for_burst(&mut self) {
        let contacts = &self.context.contacts;
        if contacts.len() > 2 * self.pairs.len() + CACHED_ROWS {
            let fresh = (contacts.iter())
                .filter(|contact| contact.is_touched() && contact.pair == PairIndex::NONE);
            let fresh = fresh.count();
            if fresh > self.pairs.len() {
                self.pairs.reserve(fresh);
            }
        }
    }

    #[inline(always)]
    fn prefetch_for_record(&self, row: usize) {
        let context = &*self.context;
        let Some(ahead) = context.contacts.get(row..=row + 3 * LEAD / 2) else {
            return;
        };
        let (far, middle, near) = (&ahead[3 * LEAD / 2], &ahead[LEAD], &ahead[LEAD / 2]);
        self.impulses.prefetch(self.pairs.prefetch_row(far.pair));
        if context.is_large() && !middle.is_unchanged() {
            context.candidates.prefetch(far.candidate);
            let proxies = context.candidates[middle.candidate].proxies;
            proxies.both(|proxy| self.context.colliders.prefetch(proxy));
            if middle.is_closed() {
                context.prefetch_proxies(proxies);
                middle.bodies.both(|body| context.bodies.prefetch(body));
            }
        }
        if near.pair == PairIndex::NONE {
            let colliders = self.context.colliders_of_candidate(near.candidate);
            self.world.prefetch_colliders(colliders);
            self.pairs.prefetch_entries(colliders);
        }
    }

    #[inline(always)]
    fn prefetch_for_review(&self, listed: &[PairIndex]) {
        let Some(ahead) = listed.get(..=3 * LEAD / 2) else {
            return;
        };
        self.pairs.prefetch_row(ahead[3 * LEAD / 2]);
        let [middle, near] = [ahead[LEAD], ahead[LEAD / 2]].both(|row| &self.pairs[row]);
        if !middle.is_seen() {
            self.pairs.prefetch_neighbours(ahead[LEAD]);
            self.pairs.prefetch_entries(middle.colliders);
            self.world.prefetch_colliders(middle.colliders);
        }
        if !near.is_seen() {
            self.world.prefetch_owners(near.colliders);
        }
    }

    #[inline(always)]
    fn record(&mut self, row: ContactIndex, steps_a_second: f32) {
        let contact = &self.context.contacts[row];
        if !contact.is_touched() {
            return;
        }
        if contact.pair == PairIndex::NONE {
            let (pair, is_flipped) = self.find_or_create_pair(contact.candidate);
            let contact = &mut self.context.contacts[row];
            contact.pair = pair;
            contact.set_flipped(is_flipped);
        } else if contact.is_unchanged() && self.renew(row, steps_a_second) {
            return;
        }
        let contact = &self.context.contacts[row];
        let (candidate, cells) = (
            &self.context.candidates[contact.candidate],
            self.context.cells_of(contact),
        );
        let first = self.context.first_hits[row];
        let as_told = |hit: HitGeometry| hit.told(contact.older_side(), steps_a_second);
        let pair = &mut self.pairs[contact.pair];
        if !pair.is_seen() {
            pair.set_seen(true);
            pair.set_crushed(false);
            pair.set_solid(candidate.blocks() | candidate.is_held());
            pair.cached_count = 0;
        }
        if contact.is_crushed() {
            pair.set_crushed(true);
        }
        let is_new = !pair.is_announced();
        if contact.is_closed() {
            let point = self.context.with_geometry(
                contact.candidate,
                #[inline(always)]
                |geometry| geometry.point(geometry.end(), geometry.bodies[1].end(), contact.normal),
            );
            let hit = as_told(HitGeometry {
                point,
                normal: contact.normal.narrow(),
                depth: if candidate.blocks() {
                    first.depth
                } else {
                    (-contact.gap).max(0.0)
                },
                ..first
            });
            self.pairs.add_cached(
                self.impulses,
                contact.pair,
                CachedContact {
                    hit,
                    inset: contact.inset,
                },
                cells,
                contact.impulse,
            );
            if contact.is_crushed() {
                self.pairs
                    .put_crush_first(contact.pair, hit.normal, -contact.gap);
            }
        } else if is_new && pair.cached_count == 0 {
            let cached = CachedContact {
                hit: as_told(first),
                ..CachedContact::default()
            };
            self.pairs.set_cached(contact.pair, 0, cached, cells);
        }
        self.pairs.list(contact.pair);
        if is_new {
            // Each cell of a tile map queues one. The earliest is told, and the rest are dropped.
            let (pair, time) = (contact.pair, contact.time);
            self.context.first_hits[row] = as_told(first);
            self.queue
                .queue_enter(self.world, self.pairs, pair, time, row, cells);
        }
    }

    /// Brings up to date a pair with one cached contact that has not moved. Returns `false` for any
    /// other.
    #[inline(always)]
    fn renew(&mut self, row: ContactIndex, steps_a_second: f32) -> bool {
        let contact = &self.context.contacts[row];
        let pair = &mut self.pairs[contact.pair];

        if !pair.is_settled() || !pair.has_one_cached() || contact.is_crushed() {
            return false;
        }
        pair.set_seen(true);
        let first = &self.context.first_hits[row];
        self.impulses[ImpulseSlot::First(contact.pair)] = contact.impulse;
        (pair.cached.hit.depth, pair.cached.hit.speed) =
            (first.depth, first.speed * steps_a_second);
        true
    }

    /// Also says whether the candidate pair has the two the other way round.
    fn find_or_create_pair(&mut self, candidate: CandidateIndex) -> (PairIndex, bool) {
        let [first, second] = self.context.colliders_of_candidate(candidate);
        let is_flipped = self.world.colliders[first].serial > self.world.colliders[second].serial;
        let colliders = if is_flipped {
            [second, first]
        } else {
            [first, second]
        };
        // Only another cell of the same map can have made it since the contact looked.
        let known = if self.context.has_tile_proxies {
            self.pairs.find(colliders)
        } else {
            None
        };
        let pair = known.unwrap_or_else(|| {
            let profiles =
                colliders.both(|collider| self.world.shared_of(collider).properties.profile());
            self.pairs
                .create(self.world, self.impulses, colliders, profiles)
        });
        (pair, is_flipped)
    }

    /// Queues a pair's Stay or Exit, and returns whether the next step must look at it again.
    #[inline]
    fn review_pair(&mut self, row: PairIndex, stay_profiles: StayProfiles<'_>) -> bool {
        let pair = &mut self.pairs[row];
        let was_seen = pair.is_seen();
        pair.set_seen(false);
        let is_held = was_seen && pair.is_touching();
        if pair.ended.is_some() {
            return self.unlist(row);
        }
        if !pair.is_announced() || is_held && stay_profiles.is_none() {
            return true;
        }

        let Pair {
            colliders,
            profiles,
            ..
        } = *pair;
        let [first, second] = colliders.both(|collider| self.world.owner(collider));
        if first.is_frozen() && second.is_frozen() {
            return self.unlist(row);
        }
        if !is_held && (was_seen || self.was_stepped(colliders)) {
            let objects = colliders.both(|collider| self.world.colliders[collider].object);
            let [own, other] = colliders.both(|collider| self.world.shared_of(collider).masks);
            let is_filtered = !own.meet(&other) || self.world.are_ignored(objects);
            self.pairs.end(
                row,
                if is_filtered {
                    ExitReason::Filtered
                } else {
                    ExitReason::Separated
                },
            );
            self.queue.queue(self.world, self.pairs, row, Phase::Exit);
            return self.unlist(row);
        }
        let is_heard = stay_profiles.is_some_and(|hears| {
            first.hears_stay() || second.hears_stay() || profiles.into_iter().flatten().any(hears)
        });
        if is_heard {
            self.queue.queue(self.world, self.pairs, row, Phase::Stay);
        }
        is_held || is_heard || self.unlist(row)
    }

    /// Whether the step would have met these colliders, had they been in contact.
    fn was_stepped(&self, colliders: [ColliderIndex; 2]) -> bool {
        colliders
            .iter()
            .any(|&collider| self.world.owner(collider).is_listed())
    }

    fn unlist(&mut self, row: PairIndex) -> bool {
        let pair = &mut self.pairs[row];
        pair.set_listed(false);
        if pair.is_spent() {
            self.pairs.spend(row);
        }
        false
    }
}
