//! The queue of events: putting it in order, and telling it.

use super::faces::{Cells, NO_CELL, Touch};
use super::pairs::PairFlags;
use super::{Event, Hit, Phase, ProfileId, SceneCollision};
use crate::storage::{Both, LEAD, NONE, Rows, clone_in_place, reserve_snugly};

/// Serials stay below this many bits for nine years, at a million spawns a second.
const SERIAL_BITS: u32 = 48;

#[derive(Clone, Copy, Debug)]
struct Notice {
    /// An Enter's time of impact, then the serials of the two colliders.
    order: u128,
    pair: u32,
    phase: Phase,
    /// An Enter's row in `Notices::arrivals`.
    arrival: u32,
    /// Its row in `Notices::cells`, if it touched any.
    cells: u32,
}

/// The events that have yet to be told.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    queue: Vec<Notice>,
    /// How many are in order, and how many of those have been told.
    sorted: usize,
    told: usize,
    /// The frame's `firsts`, borrowed until all is told.
    arrivals: Rows<Touch>,
    cells: Rows<Cells>,
}

clone_in_place!(Notices {
    queue,
    sorted,
    told,
    arrivals,
    cells
});

impl Notices {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.queue.reserve_exact(more);
    }

    pub(super) fn borrow_arrivals(&mut self, firsts: &mut Rows<Touch>) {
        if !self.arrivals.is_empty() {
            // A callback restored a snapshot whose events are still to be told.
            self.arrivals.extend_from_slice(firsts);
        } else if !self.is_empty() {
            std::mem::swap(&mut self.arrivals, firsts);
        }
    }

    /// Once all is told.
    fn clear(&mut self, firsts: &mut Rows<Touch>) {
        self.queue.clear();
        self.arrivals.clear();
        self.cells.clear();
        (self.told, self.sorted) = (0, 0);
        if self.arrivals.capacity() > firsts.capacity() {
            std::mem::swap(&mut self.arrivals, firsts);
        }
    }

    /// Puts in order those that were queued since the last call. They follow all the others.
    pub(super) fn sort(&mut self) {
        let fresh = &mut self.queue[self.sorted..];
        fresh.sort_unstable_by_key(|notice| notice.order);
        // Cells of one tile map that were met at once.
        for tied in fresh
            .chunk_by_mut(|a, b| a.order == b.order)
            .filter(|tied| tied.len() > 1)
        {
            tied.sort_unstable_by_key(|notice| notice.arrival);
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

impl SceneCollision {
    #[inline]
    pub(super) fn queue_enter(&mut self, pair: u32, time: f32, contact: u32, cells: Cells) {
        let arrival = self.notices.arrivals.count() + contact;
        let cells = if cells == [NO_CELL; 2] {
            NONE
        } else {
            self.notices.cells.add(cells)
        };
        // The bits of positive floats sort as the floats do.
        self.queue_at(pair, Phase::Enter, (time + 0.0).to_bits(), [arrival, cells]);
    }

    #[inline]
    pub(super) fn queue(&mut self, pair: u32, phase: Phase) {
        self.queue_at(pair, phase, 0, [NONE; 2]);
    }

    #[inline(always)]
    fn queue_at(&mut self, pair: u32, phase: Phase, time: u32, [arrival, cells]: [u32; 2]) {
        let [older, newer] = self.pairs.rows[pair]
            .colliders
            .both(|collider| u128::from(self.store.colliders[collider].serial));
        let order = (u128::from(time) << SERIAL_BITS | older) << SERIAL_BITS | newer;
        let total = self.notices.queue.len() + 1;
        reserve_snugly(&mut self.notices.queue, total);
        self.notices.queue.push(Notice {
            order,
            pair,
            phase,
            arrival,
            cells,
        });
    }

    pub(super) fn queue_cut_pairs(&mut self) {
        while let Some(pair) = self.pairs.cut_short.pop() {
            self.queue(pair, Phase::Exit);
        }
        self.notices.sort();
    }

    /// The next event to tell. It allows for what the callbacks of earlier ones have done.
    #[inline(always)]
    pub(crate) fn next_announcement(&mut self) -> Option<Announcement> {
        loop {
            if self.notices.told == self.notices.queue.len() {
                self.notices.clear(&mut self.frame.firsts);
                self.queue_cut_pairs();
            }
            self.prefetch_notices();
            let Notice {
                pair: row,
                phase,
                arrival,
                cells,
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
            pair.flags.set(PairFlags::ANNOUNCED, was_announced | is_due);
            let profiles = pair.profiles;
            let cells = self
                .notices
                .cells
                .at(cells)
                .copied()
                .unwrap_or([NO_CELL; 2]);
            let face = self
                .notices
                .arrivals
                .at(arrival)
                .map(|&touch| (touch, cells));
            let hit = self.pairs.hit(
                &self.store,
                row,
                face.unwrap_or_else(|| self.pairs.first_face(row)),
            );
            if phase == Phase::Exit {
                self.pairs.spend(row);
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
    fn prefetch_notices(&self) {
        let Notices {
            queue,
            told,
            arrivals,
            ..
        } = &self.notices;
        if let Some(ahead) = queue.get(*told..=told + 3 * LEAD) {
            let colliders = |lead: usize| self.pairs.rows[ahead[lead].pair].colliders;
            self.pairs.prefetch_row(ahead[3 * LEAD].pair);
            self.store.prefetch_colliders(colliders(2 * LEAD));
            self.store.prefetch_owners(colliders(LEAD));
            if ahead[LEAD].arrival != NONE {
                arrivals.prefetch(ahead[LEAD].arrival);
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
}
