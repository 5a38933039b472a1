//! The pair-status map: which colliders are in contact, and how.

use std::ops::{Index, IndexMut};

use prefetch_index::prefetch_index;

use super::cached_contacts::{CachedContact, Tiling};
use super::events::{ExitReason, Hit};
use crate::storage::{Both, Edge, LEAD, Pool, RowIndex, Rows, clone_in_place, named_flags};
use crate::world::{
    Cells, ColliderIndex, HitGeometry, ImpulseCache, NO_CELL, PairIndex, ProfileId,
    PropertiesIndex, TilingIndex, Violation, World, require,
};

named_flags! {
    pub(super) struct PairFlags: u8, in Pair {
        /// Its Enter has been told, so it is owed an Exit.
        ANNOUNCED = 0, get is_announced, set set_announced;
        /// It is in the list of pairs that the next step looks at.
        LISTED = 1, get is_listed, set set_listed;
        /// One side is pushed by the other.
        SOLID = 2, get is_solid, set set_solid;
        /// It is in a crush, so it keeps its normal however deep it goes.
        CRUSHED = 3, get is_crushed, set set_crushed;
        /// The step under way has met it.
        SEEN = 4, get is_seen, set set_seen;
        /// Its Exit has been told or is not owed, so the row can be used again.
        SPENT = 5, get is_spent, set set_spent;
    }
}

/// One cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Pair {
    /// The older one first.
    pub colliders: [ColliderIndex; 2],
    /// Those at the time of Enter, so that the handlers that heard it hear the Exit.
    pub profiles: [Option<ProfileId>; 2],
    /// The next pair in its bucket.
    pub(super) chained: PairIndex,
    pub(super) cached: CachedContact,
    pub(super) tiling: TilingIndex,
    /// Zero if it ended the last step apart.
    pub(super) cached_count: u8,
    pub(super) flags: PairFlags,
    pub ended: Option<ExitReason>,
}

impl Pair {
    #[inline]
    pub fn has_one_cached(&self) -> bool {
        self.cached_count == 1 && self.tiling == TilingIndex::NONE
    }

    /// Whether it ended the last step in contact.
    #[inline]
    pub fn is_touching(&self) -> bool {
        self.cached_count > 0
    }

    /// Whether it is a solid pair that has been told of, and that this step has yet to meet.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.flags == PairFlags::ANNOUNCED | PairFlags::LISTED | PairFlags::SOLID
    }
}

/// A pair's neighbours in each collider's list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbours {
    next: [Edge<PairIndex>; 2],
    previous: [Edge<PairIndex>; 2],
}

#[derive(Debug, Default)]
pub(crate) struct PairMap {
    pub(super) rows: Pool<PairIndex, Pair>,
    /// The start of each collider's list of pairs.
    pub(super) heads: Rows<ColliderIndex, Edge<PairIndex>>,
    pub(super) neighbours: Rows<PairIndex, Neighbours>,
    /// The first pair of each bucket. The chains run through the pairs themselves, so a look-up
    /// reads little that it would not need anyway, and can be prefetched. `hashbrown`'s table allows
    /// neither, which slows a step of a large pile by about 4%.
    pub(super) buckets: Vec<PairIndex>,
    pub(super) len: usize,
    pub(super) tilings: Pool<TilingIndex, Tiling>,
    /// The pairs that the next step looks at: those that move, and those that give Stay.
    pub(super) listed: Vec<PairIndex>,
    /// The pairs that were ended from outside the step, and have not been told.
    pub cut_short: Vec<PairIndex>,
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
fn key([a, b]: [ColliderIndex; 2]) -> u64 {
    u64::from(a.min(b).0) << 32 | u64::from(a.max(b).0)
}

impl PairMap {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn add_collider(&mut self, collider: ColliderIndex) {
        self.heads.put(collider, Edge::NONE);
    }

    /// Where `advance` starts along a collider's list.
    #[inline(always)]
    pub fn head(&self, collider: ColliderIndex) -> Edge<PairIndex> {
        self.heads[collider]
    }

    /// Fibonacci hashing, scaled to the number of buckets.
    #[inline(always)]
    fn bucket(&self, colliders: [ColliderIndex; 2]) -> usize {
        let mixed = key(colliders).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (((mixed >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn first_in_bucket(&self, colliders: [ColliderIndex; 2]) -> PairIndex {
        self.buckets
            .get(self.bucket(colliders))
            .copied()
            .unwrap_or(PairIndex::NONE)
    }

    #[inline(always)]
    pub fn find(&self, [a, b]: [ColliderIndex; 2]) -> Option<PairIndex> {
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
    pub fn prefetch_bucket(&self, colliders: [ColliderIndex; 2]) {
        prefetch_index(self.buckets.as_slice(), self.bucket(colliders));
    }

    /// Its second hop, which is mostly its last. Returns the row that it asked for.
    #[inline(always)]
    pub fn prefetch_pair(&self, colliders: [ColliderIndex; 2]) -> PairIndex {
        self.prefetch_row(self.first_in_bucket(colliders))
    }

    #[inline(always)]
    pub fn prefetch_row(&self, row: PairIndex) -> PairIndex {
        // Asking for memory that is not there is slow, and so is a branch.
        let row = if row == PairIndex::NONE {
            PairIndex(0)
        } else {
            row
        };
        self.rows.prefetch(row);
        row
    }

    /// What creating or ending the pair of two colliders will change.
    #[inline(always)]
    pub fn prefetch_entries(&self, colliders: [ColliderIndex; 2]) {
        colliders.both(|collider| self.heads.prefetch(collider));
        self.prefetch_bucket(colliders);
    }

    #[inline(always)]
    pub fn prefetch_neighbours(&self, row: PairIndex) {
        self.neighbours.prefetch(row);
    }

    #[inline]
    fn chain(&mut self, row: PairIndex) {
        let bucket = self.bucket(self.rows[row].colliders);
        self.rows[row].chained = std::mem::replace(&mut self.buckets[bucket], row);
    }

    fn unchain(&mut self, row: PairIndex) {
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
        self.buckets.resize(count, PairIndex::NONE);
        for row in self.rows.indices() {
            if self.rows[row].ended.is_none() {
                self.chain(row);
            }
        }
    }

    pub fn create(
        &mut self,
        world: &World,
        impulses: &mut ImpulseCache,
        colliders: [ColliderIndex; 2],
        profiles: [Option<ProfileId>; 2],
    ) -> PairIndex {
        let has_tiles = colliders
            .iter()
            .any(|&row| world.colliders[row].shape.tile_map().is_some());
        self.insert(impulses, colliders, profiles, has_tiles)
    }

    #[inline]
    pub(super) fn insert(
        &mut self,
        impulses: &mut ImpulseCache,
        colliders: [ColliderIndex; 2],
        profiles: [Option<ProfileId>; 2],
        has_tiles: bool,
    ) -> PairIndex {
        self.len += 1;
        if 2 * self.len > self.buckets.len() {
            self.set_buckets(4 * self.len.max(4));
        }
        if let Some(later) = self.rows.upcoming(LEAD / 2) {
            self.rows.prefetch(later);
            self.neighbours.prefetch(later);
            impulses.prefetch(later);
        }
        let row = self.rows.insert(Pair {
            colliders,
            profiles,
            chained: PairIndex::NONE,
            cached: CachedContact::default(),
            tiling: if has_tiles {
                self.tilings.insert(Tiling::default())
            } else {
                TilingIndex::NONE
            },
            cached_count: 0,
            flags: PairFlags::empty(),
            ended: None,
        });
        self.chain(row);
        impulses.add_pair(row, self.rows[row].tiling);
        let next = [0, 1].both(|side| {
            let entry = Edge::new(row, side);
            let next = std::mem::replace(&mut self.heads[colliders[side]], entry);
            if let Some((next, side)) = next.get() {
                self.neighbours[next].previous[side] = entry;
            }
            next
        });
        self.neighbours.put(
            row,
            Neighbours {
                next,
                previous: [Edge::NONE; 2],
            },
        );
        row
    }

    /// Makes room for this many more pairs, and none to spare.
    pub(super) fn reserve(&mut self, more: usize) {
        let beyond = |rows: usize| (self.len + more).saturating_sub(rows);
        let (rows, listed) = (beyond(self.neighbours.len()), beyond(self.listed.len()));
        self.rows.reserve(rows);
        self.neighbours.reserve_exact(rows);
        self.listed.reserve_exact(listed);
        if 2 * (self.len + more) > self.buckets.len() {
            self.set_buckets(2 * (self.len + more));
        }
    }

    /// Moves the pairs into new memory, with a little to spare. No Exit may be waiting.
    pub fn repack(&mut self, world: &World, impulses: &mut ImpulseCache) {
        let (mut old, old_impulses) = (std::mem::take(self), std::mem::take(impulses));
        self.heads = std::mem::take(&mut old.heads);
        self.heads.fill(Edge::NONE);
        self.reserve(old.len + old.len / 6);
        for old_row in old.rows.indices() {
            let pair = &old.rows[old_row];
            if pair.ended.is_none() {
                let row = self.create(world, impulses, pair.colliders, pair.profiles);
                let Pair {
                    chained, tiling, ..
                } = self.rows[row];
                self.rows[row] = Pair {
                    chained,
                    tiling,
                    ..*pair
                };
                for place in 0..pair.cached_count.into() {
                    impulses[self.slot(row, place)] = old_impulses[old.slot(old_row, place)];
                }
                for &impulse in old_impulses.manifolds(old_row) {
                    impulses.add_manifold(row, impulse);
                }
                if tiling != TilingIndex::NONE {
                    self.tilings[tiling] = old.tilings[pair.tiling].clone();
                }
                if pair.is_listed() {
                    self.listed.push(row);
                }
            }
        }
    }

    /// Takes a pair out of the map. Its row stays readable for the Exit.
    pub fn end(&mut self, row: PairIndex, reason: ExitReason) {
        let (colliders, Neighbours { next, previous }) =
            (self.rows[row].colliders, self.neighbours[row]);
        for side in 0..2 {
            match previous[side].get() {
                None => self.heads[colliders[side]] = next[side],
                Some((row, its_side)) => self.neighbours[row].next[its_side] = next[side],
            }
            if let Some((row, its_side)) = next[side].get() {
                self.neighbours[row].previous[its_side] = previous[side];
            }
        }
        self.unchain(row);
        self.len -= 1;
        self.rows[row].ended = Some(reason);
    }

    /// Ends all the pairs of a collider, between steps or from a callback.
    pub fn cut(&mut self, collider: ColliderIndex, reason: ExitReason) {
        while let Some((row, _)) = self.heads[collider].get() {
            self.end(row, reason);
            self.cut_short.push(row);
        }
    }

    /// Gives up an ended pair's row, now or when the list lets go of it.
    pub fn spend(&mut self, row: PairIndex) {
        let pair = &mut self.rows[row];
        pair.set_spent(true);
        if !pair.is_listed() {
            if pair.tiling != TilingIndex::NONE {
                self.tilings.release(pair.tiling);
            }
            self.rows.release(row);
        }
    }

    #[inline]
    pub fn list(&mut self, row: PairIndex) {
        let pair = &mut self.rows[row];
        if !pair.is_listed() {
            pair.set_listed(true);
            self.listed.push(row);
        }
    }

    pub fn list_all(&mut self) {
        for row in self.rows.indices() {
            if self.rows[row].ended.is_none() {
                self.list(row);
            }
        }
    }

    pub fn check_invariants(&self, world: &World) -> Result<(), Violation> {
        let mut live = 0;
        for row in self
            .rows
            .indices()
            .filter(|&row| self.rows[row].ended.is_none())
        {
            let colliders = self.rows[row].colliders;
            let [older, newer] = colliders.both(|collider| &world.colliders[collider]);
            require(
                self.find(colliders) == Some(row),
                "a pair is found by its colliders",
                row,
            )?;
            require(
                older.shared != PropertiesIndex::NONE && newer.shared != PropertiesIndex::NONE,
                "a pair's colliders are live",
                row,
            )?;
            require(
                older.serial < newer.serial && older.object != newer.object,
                "a pair has the older collider first, and joins two objects",
                row,
            )?;
            live += 1;
        }
        let mut edges = 0;
        for collider in world.live_colliders() {
            for (row, side) in self.of(collider) {
                let pair = &self.rows[row];
                require(
                    pair.ended.is_none() && pair.colliders[side] == collider,
                    "a collider lists only its own live pairs",
                    collider,
                )?;
                edges += 1;
            }
        }
        require(
            live == self.len && edges == 2 * live,
            "each pair is counted once, and listed by both of its colliders",
            (live, self.len, edges),
        )?;
        self.listed
            .iter()
            .try_for_each(|&row| require(self.rows[row].is_listed(), "a listed pair knows it", row))
    }

    pub fn list_all_of(&mut self, collider: ColliderIndex) {
        let mut entry = self.heads[collider];
        while let Some((row, _)) = self.advance(&mut entry) {
            self.list(row);
        }
    }

    /// Steps along a collider's list. Gives a pair, and which side of it the collider is.
    #[inline]
    pub fn advance(&self, entry: &mut Edge<PairIndex>) -> Option<(PairIndex, usize)> {
        let (row, side) = entry.get()?;
        *entry = self.neighbours[row].next[side];
        Some((row, side))
    }

    pub fn of(&self, collider: ColliderIndex) -> impl Iterator<Item = (PairIndex, usize)> {
        let mut entry = self.heads[collider];
        std::iter::from_fn(move || self.advance(&mut entry))
    }

    /// The pair's contact, told from the older collider's side.
    #[inline]
    pub fn hit(&self, world: &World, row: PairIndex, (hit, cells): (HitGeometry, Cells)) -> Hit {
        let pair = &self.rows[row];
        let [own, other] = pair.colliders.both(|collider| world.collider_id(collider));
        let [object, other_object] = pair.colliders.both(|collider| world.owner(collider));
        let [cell, other_cell] = cells.both(|cell| (cell != NO_CELL).then_some(cell));
        Hit {
            object: object.id,
            collider: own,
            tag: object.tag,
            collider_tag: world.collider_tag(pair.colliders[0], cell),
            cell,
            other_object: other_object.id,
            other_collider: other,
            other_tag: other_object.tag,
            other_collider_tag: world.collider_tag(pair.colliders[1], other_cell),
            other_cell,
            point: hit.point,
            normal: hit.normal,
            depth: hit.depth,
            impact_speed: hit.speed,
            exit_reason: pair.ended,
        }
    }
}

impl Index<PairIndex> for PairMap {
    type Output = Pair;

    #[inline(always)]
    fn index(&self, row: PairIndex) -> &Pair {
        &self.rows[row]
    }
}

impl IndexMut<PairIndex> for PairMap {
    #[inline(always)]
    fn index_mut(&mut self, row: PairIndex) -> &mut Pair {
        &mut self.rows[row]
    }
}
