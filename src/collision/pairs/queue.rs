//! The queue of events: putting it in order, and telling it.

use super::events::{Event, Hit, Phase};
use super::map::PairMap;
use crate::storage::{Both, LEAD, RowIndex, Rows, clone_in_place, index_types, reserve_snugly};
use crate::world::{
    Cells, ContactIndex, HitGeometry, NO_CELL, PairIndex, ProfileId, StepContext, World,
};

/// Serials stay below this many bits for nine years, at a million spawns a second.
const SERIAL_BITS: u32 = 48;

index_types! {
    /// A row of `EventQueue::cells`.
    CellsIndex,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct QueuedEvent {
    /// An Enter's time of impact, then the serials of the two colliders.
    pub(super) order: u128,
    pub(super) pair: PairIndex,
    pub(super) phase: Phase,
    /// An Enter's row in `EventQueue::first_hits`.
    pub(super) first_hit: ContactIndex,
    /// Its row in `EventQueue::cells`, if it touched any.
    pub(super) cells: CellsIndex,
}

/// The events that have yet to be told.
#[derive(Debug, Default)]
pub(crate) struct EventQueue {
    pub(super) queue: Vec<QueuedEvent>,
    /// How many are in order, and how many of those have been told.
    pub(super) sorted: usize,
    pub(super) told: usize,
    /// The step context's `first_hits`, borrowed until all is told.
    pub(super) first_hits: Rows<ContactIndex, HitGeometry>,
    pub(super) cells: Rows<CellsIndex, Cells>,
}

clone_in_place!(EventQueue {
    queue,
    sorted,
    told,
    first_hits,
    cells
});

impl EventQueue {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) fn borrow_first_hits(&mut self, first_hits: &mut Rows<ContactIndex, HitGeometry>) {
        if !self.first_hits.is_empty() {
            // A callback restored a snapshot whose events are still to be told.
            self.first_hits.extend_from_slice(first_hits);
        } else if !self.is_empty() {
            std::mem::swap(&mut self.first_hits, first_hits);
        }
    }

    /// Once all is told.
    fn clear(&mut self) {
        self.queue.clear();
        self.first_hits.clear();
        self.cells.clear();
        (self.told, self.sorted) = (0, 0);
    }

    /// Before a step: gives back the buffer that the last one lent, if all of it has been told.
    pub fn return_buffer(&mut self, context: &mut StepContext) {
        if self.first_hits.is_empty() && self.first_hits.capacity() > context.first_hits.capacity()
        {
            std::mem::swap(&mut self.first_hits, &mut context.first_hits);
        }
    }

    /// Puts in order those that were queued since the last call. They follow all the others.
    pub(super) fn sort(&mut self) {
        let fresh = &mut self.queue[self.sorted..];
        fresh.sort_unstable_by_key(|queued| queued.order);
        // Cells of one tile map that were met at once.
        for tied in fresh
            .chunk_by_mut(|a, b| a.order == b.order)
            .filter(|tied| tied.len() > 1)
        {
            tied.sort_unstable_by_key(|queued| queued.first_hit);
        }
        self.sorted = self.queue.len();
    }
}

/// An event, with the profiles whose handlers hear it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Announcement {
    pub phase: Phase,
    pub hit: Hit,
    pub profiles: [Option<ProfileId>; 2],
}

impl EventQueue {
    #[inline]
    pub(super) fn queue_enter(
        &mut self,
        world: &World,
        pairs: &PairMap,
        pair: PairIndex,
        time: f32,
        contact: ContactIndex,
        cells: Cells,
    ) {
        let first_hit = ContactIndex::new(self.first_hits.len() + contact.get());
        let cells = if cells == [NO_CELL; 2] {
            CellsIndex::NONE
        } else {
            self.cells.add(cells)
        };
        // The bits of positive floats sort as the floats do.
        self.queue_at(
            world,
            pairs,
            pair,
            Phase::Enter,
            (time + 0.0).to_bits(),
            (first_hit, cells),
        );
    }

    #[inline]
    pub(super) fn queue(&mut self, world: &World, pairs: &PairMap, pair: PairIndex, phase: Phase) {
        self.queue_at(
            world,
            pairs,
            pair,
            phase,
            0,
            (ContactIndex::NONE, CellsIndex::NONE),
        );
    }

    #[inline(always)]
    fn queue_at(
        &mut self,
        world: &World,
        pairs: &PairMap,
        pair: PairIndex,
        phase: Phase,
        time: u32,
        (first_hit, cells): (ContactIndex, CellsIndex),
    ) {
        let [older, newer] = pairs[pair]
            .colliders
            .both(|collider| u128::from(world.colliders[collider].serial));
        let order = (u128::from(time) << SERIAL_BITS | older) << SERIAL_BITS | newer;
        let total = self.queue.len() + 1;
        reserve_snugly(&mut self.queue, total);
        self.queue.push(QueuedEvent {
            order,
            pair,
            phase,
            first_hit,
            cells,
        });
    }

    pub(super) fn queue_cut_pairs(&mut self, world: &World, pairs: &mut PairMap) {
        while let Some(pair) = pairs.cut_short.pop() {
            self.queue(world, pairs, pair, Phase::Exit);
        }
        self.sort();
    }

    /// The next event to tell. It allows for what the callbacks of earlier ones have done.
    #[inline(always)]
    pub(crate) fn next_announcement(
        &mut self,
        world: &World,
        pairs: &mut PairMap,
    ) -> Option<Announcement> {
        loop {
            if self.told == self.queue.len() {
                self.clear();
                self.queue_cut_pairs(world, pairs);
            }
            self.prefetch_ahead(world, pairs);
            let QueuedEvent {
                pair: row,
                phase,
                first_hit,
                cells,
                ..
            } = *self.queue.get(self.told)?;
            self.told += 1;
            let pair = &mut pairs[row];
            let was_announced = pair.is_announced();
            let is_due = match phase {
                Phase::Enter => pair.ended.is_none() && !was_announced,
                Phase::Stay => pair.ended.is_none(),
                Phase::Exit => was_announced,
            };
            pair.set_announced(was_announced | is_due);
            let profiles = pair.profiles;
            let cells = self.cells.at(cells).copied().unwrap_or([NO_CELL; 2]);
            let cached = self.first_hits.at(first_hit).map(|&hit| (hit, cells));
            let hit = pairs.hit(
                world,
                row,
                cached.unwrap_or_else(|| pairs.first_cached(row)),
            );
            if phase == Phase::Exit {
                pairs.spend(row);
            }
            if is_due {
                return Some(Announcement {
                    phase,
                    hit,
                    profiles,
                });
            }
        }
    }

    #[inline(always)]
    fn prefetch_ahead(&self, world: &World, pairs: &PairMap) {
        let EventQueue {
            queue,
            told,
            first_hits,
            ..
        } = self;
        if let Some(ahead) = queue.get(*told..=told + 3 * LEAD) {
            let colliders = |lead: usize| pairs[ahead[lead].pair].colliders;
            pairs.prefetch_row(ahead[3 * LEAD].pair);
            world.prefetch_colliders(colliders(2 * LEAD));
            world.prefetch_ids(colliders(2 * LEAD));
            world.prefetch_owners(colliders(LEAD));
            if ahead[LEAD].first_hit != ContactIndex::NONE {
                first_hits.prefetch(ahead[LEAD].first_hit);
            }
        }
    }

    /// Tells every event to a list, for a scene in which nothing listens.
    pub(crate) fn announce_all(
        &mut self,
        world: &World,
        pairs: &mut PairMap,
        events: &mut Vec<Event>,
    ) {
        reserve_snugly(events, events.len() + self.queue.len());
        while let Some(Announcement { phase, hit, .. }) = self.next_announcement(world, pairs) {
            if phase != Phase::Stay {
                events.push(Event { phase, hit });
            }
        }
    }
}
