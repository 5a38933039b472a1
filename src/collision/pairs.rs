//! The pair-status map: which colliders are in contact, and how.

use prefetch_index::prefetch_index;

use super::ProfileId;
use super::events::{ExitReason, Hit};
use super::faces::{Cells, Face, NO_CELL, Tiling, Touch};
use super::store::Store;
use crate::storage::{Both, LEAD, NONE, Pool, Rows, clone_in_place};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct PairFlags: u8 {
        /// Its Enter has been told, so it is owed an Exit.
        const ANNOUNCED = 1;
        /// It is in the list of pairs that the next step looks at.
        const LISTED = 1 << 1;
        /// One side is pushed by the other.
        const SOLID = 1 << 2;
        /// It is in a crush, so it keeps its normal however deep it goes.
        const CRUSHED = 1 << 3;
        /// The step under way has met it.
        const SEEN = 1 << 4;
        /// Its Exit has been told or is not owed, so the row can be used again.
        const SPENT = 1 << 5;
    }
}

/// One cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Pair {
    /// The older one first.
    pub colliders: [u32; 2],
    /// Those at the time of Enter, so that the handlers that heard it hear the Exit.
    pub profiles: [Option<ProfileId>; 2],
    /// The next pair in its bucket.
    chained: u32,
    pub face: Face,
    pub(super) tiling: u32,
    /// Zero if it ended the last step apart.
    pub face_count: u8,
    pub flags: PairFlags,
    pub ended: Option<ExitReason>,
}

impl Pair {
    #[inline]
    pub fn has_one_face(&self) -> bool {
        self.face_count == 1 && self.tiling == NONE
    }
}

/// A pair's neighbours in each collider's list, as a row times two plus a side.
#[derive(Clone, Copy, Debug)]
struct Neighbours {
    next: [u32; 2],
    previous: [u32; 2],
}

#[derive(Debug, Default)]
pub(crate) struct PairMap {
    pub rows: Pool<Pair>,
    /// By collider: the start of its list of pairs.
    heads: Rows<u32>,
    /// By pair.
    neighbours: Rows<Neighbours>,
    /// The first pair of each bucket. The chains run through the pairs themselves, so a look-up
    /// reads little that it would not need anyway, and can be prefetched.
    buckets: Vec<u32>,
    len: usize,
    pub(super) tilings: Pool<Tiling>,
    /// The pairs that the next step looks at: those that move, and those that give Stay.
    pub listed: Rows<u32>,
    /// The pairs that were ended from outside the step, and have not been told.
    pub cut_short: Vec<u32>,
}

clone_in_place!(PairMap {
    rows,
    heads,
    neighbours,
    buckets,
    len,
    tilings,
    listed,
    cut_short
});

#[inline(always)]
fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl PairMap {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn add_collider(&mut self, collider: u32) {
        self.heads.put(collider, NONE);
    }

    /// Where `advance` starts along a collider's list.
    #[inline(always)]
    pub fn head(&self, collider: u32) -> u32 {
        self.heads[collider]
    }

    /// Fibonacci hashing, scaled to the number of buckets.
    #[inline(always)]
    fn bucket(&self, colliders: [u32; 2]) -> usize {
        let mixed = key(colliders).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (((mixed >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn first_in_bucket(&self, colliders: [u32; 2]) -> u32 {
        self.buckets
            .get(self.bucket(colliders))
            .copied()
            .unwrap_or(NONE)
    }

    #[inline(always)]
    pub fn find(&self, [a, b]: [u32; 2]) -> Option<u32> {
        let mut row = self.first_in_bucket([a, b]);
        loop {
            let pair = self.rows.at(row)?;
            if (pair.colliders == [a, b]) | (pair.colliders == [b, a]) {
                return Some(row);
            }
            row = pair.chained;
        }
    }

    /// The first hop of `find`.
    #[inline(always)]
    pub fn prefetch_bucket(&self, colliders: [u32; 2]) {
        prefetch_index(self.buckets.as_slice(), self.bucket(colliders));
    }

    /// Its second hop, which is mostly its last.
    #[inline(always)]
    pub fn prefetch_pair(&self, colliders: [u32; 2]) {
        self.prefetch_row(self.first_in_bucket(colliders));
    }

    #[inline(always)]
    pub fn prefetch_row(&self, row: u32) {
        // Asking for memory that is not there is slow, and so is a branch.
        self.rows.prefetch(if row == NONE { 0 } else { row });
    }

    /// What creating or ending the pair of two colliders will change.
    #[inline(always)]
    pub fn prefetch_entries(&self, colliders: [u32; 2]) {
        colliders.both(|collider| self.heads.prefetch(collider));
        self.prefetch_bucket(colliders);
    }

    #[inline(always)]
    pub fn prefetch_neighbours(&self, row: u32) {
        self.neighbours.prefetch(row);
    }

    #[inline]
    fn chain(&mut self, row: u32) {
        let bucket = self.bucket(self.rows[row].colliders);
        self.rows[row].chained = std::mem::replace(&mut self.buckets[bucket], row);
    }

    fn unchain(&mut self, row: u32) {
        let Pair {
            colliders, chained, ..
        } = self.rows[row];
        let bucket = self.bucket(colliders);
        let mut before = self.buckets[bucket];
        if before == row {
            self.buckets[bucket] = chained;
            return;
        }
        while self.rows[before].chained != row {
            before = self.rows[before].chained;
        }
        self.rows[before].chained = chained;
    }

    #[cold]
    fn set_buckets(&mut self, count: usize) {
        self.buckets.clear();
        self.buckets.reserve_exact(count);
        self.buckets.resize(count, NONE);
        for row in 0..self.rows.count() {
            if self.rows[row].ended.is_none() {
                self.chain(row);
            }
        }
    }

    pub fn create(
        &mut self,
        store: &Store,
        colliders: [u32; 2],
        profiles: [Option<ProfileId>; 2],
    ) -> u32 {
        self.len += 1;
        if 2 * self.len > self.buckets.len() {
            self.set_buckets(4 * self.len.max(4));
        }
        if let Some(later) = self.rows.upcoming(LEAD / 2) {
            self.rows.prefetch(later);
            self.neighbours.prefetch(later);
        }
        let has_tiles = colliders
            .iter()
            .any(|&row| store.colliders[row].shape.tile_map().is_some());
        let row = self.rows.insert(Pair {
            colliders,
            profiles,
            chained: NONE,
            face: Face::default(),
            tiling: if has_tiles {
                self.tilings.insert(Tiling::default())
            } else {
                NONE
            },
            face_count: 0,
            flags: PairFlags::empty(),
            ended: None,
        });
        self.chain(row);
        let next = [0, 1].both(|side| {
            let entry = row * 2 + side as u32;
            let next = std::mem::replace(&mut self.heads[colliders[side]], entry);
            if next != NONE {
                self.neighbours[next / 2].previous[next as usize % 2] = entry;
            }
            next
        });
        self.neighbours.put(
            row,
            Neighbours {
                next,
                previous: [NONE; 2],
            },
        );
        row
    }

    /// Makes room for this many more pairs, and none to spare.
    pub(super) fn reserve(&mut self, more: usize) {
        self.rows.reserve(more);
        self.neighbours.reserve_exact(more);
        self.listed.reserve_exact(more);
        if 2 * (self.len + more) > self.buckets.len() {
            self.set_buckets(2 * (self.len + more));
        }
    }

    /// Moves the pairs into new memory, with a little to spare. No Exit may be waiting.
    pub(super) fn repack(&mut self, store: &Store) {
        let old = std::mem::take(self);
        self.heads = old.heads;
        self.heads.fill(NONE);
        self.heads.shrink_to_fit();
        self.reserve(old.len + old.len / 6);
        for row in 0..old.rows.count() {
            let pair = &old.rows[row];
            if pair.ended.is_none() {
                let row = self.create(store, pair.colliders, pair.profiles);
                let Pair {
                    chained, tiling, ..
                } = self.rows[row];
                self.rows[row] = Pair {
                    chained,
                    tiling,
                    ..*pair
                };
                if tiling != NONE {
                    self.tilings[tiling] = old.tilings[pair.tiling].clone();
                }
                if pair.flags.contains(PairFlags::LISTED) {
                    self.listed.push(row);
                }
            }
        }
    }

    /// Takes a pair out of the map. Its row stays readable for the Exit.
    pub fn end(&mut self, row: u32, reason: ExitReason) {
        let (colliders, Neighbours { next, previous }) =
            (self.rows[row].colliders, self.neighbours[row]);
        for side in 0..2 {
            match previous[side] {
                NONE => self.heads[colliders[side]] = next[side],
                entry => self.neighbours[entry / 2].next[entry as usize % 2] = next[side],
            }
            if next[side] != NONE {
                self.neighbours[next[side] / 2].previous[next[side] as usize % 2] = previous[side];
            }
        }
        self.unchain(row);
        self.len -= 1;
        self.rows[row].ended = Some(reason);
    }

    /// Ends all the pairs of a collider, between steps or from a callback.
    pub fn cut(&mut self, collider: u32, reason: ExitReason) {
        while self.heads[collider] != NONE {
            let row = self.heads[collider] / 2;
            self.end(row, reason);
            self.cut_short.push(row);
        }
    }

    /// Gives up an ended pair's row, now or when the list lets go of it.
    pub fn spend(&mut self, row: u32) {
        let pair = &mut self.rows[row];
        pair.flags |= PairFlags::SPENT;
        if !pair.flags.contains(PairFlags::LISTED) {
            if pair.tiling != NONE {
                self.tilings.release(pair.tiling);
            }
            self.rows.release(row);
        }
    }

    #[inline]
    pub fn list(&mut self, row: u32) {
        let flags = &mut self.rows[row].flags;
        if !flags.contains(PairFlags::LISTED) {
            *flags |= PairFlags::LISTED;
            self.listed.push(row);
        }
    }

    pub fn list_all_of(&mut self, collider: u32) {
        let mut entry = self.heads[collider];
        while let Some((row, _)) = self.advance(&mut entry) {
            self.list(row);
        }
    }

    /// Steps along a collider's list. Gives a pair, and which side of it the collider is.
    #[inline]
    pub fn advance(&self, entry: &mut u32) -> Option<(u32, usize)> {
        let (row, side) = (
            Some(*entry).filter(|&entry| entry != NONE)? / 2,
            *entry as usize % 2,
        );
        *entry = self.neighbours[row].next[side];
        Some((row, side))
    }

    pub fn of(&self, collider: u32) -> impl Iterator<Item = (u32, usize)> {
        let mut entry = self.heads[collider];
        std::iter::from_fn(move || self.advance(&mut entry))
    }

    /// The pair's contact, told from the older collider's side.
    #[inline]
    pub fn hit(&self, store: &Store, row: u32, (touch, cells): (Touch, Cells)) -> Hit {
        let pair = &self.rows[row];
        let [own, other] = pair.colliders.both(|collider| store.collider_id(collider));
        let [object, other_object] = pair.colliders.both(|collider| store.owner(collider));
        let [cell, other_cell] = cells.both(|cell| (cell != NO_CELL).then_some(cell));
        Hit {
            object: object.id,
            collider: own,
            tag: object.tag,
            cell,
            other_object: other_object.id,
            other_collider: other,
            other_tag: other_object.tag,
            other_cell,
            point: touch.point,
            normal: touch.normal,
            depth: touch.depth,
            impact_speed: touch.speed,
            exit_reason: pair.ended,
        }
    }
}
