//! Helpers that keep warm steps and snapshots free of allocation.

use std::hash::Hash;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

/// Stands for "no row" wherever a `u32` is an index.
pub(crate) const NONE: u32 = u32::MAX;

/// Implements `Clone` field by field. The derived `clone_from` would throw every buffer away.
///
/// Fields after `; scratch` hold nothing between calls: a clone starts with empty ones, and
/// `clone_from` leaves them alone.
macro_rules! clone_in_place {
    ($name:ident $(<$param:ident $(: $bound:path)?>)? { $($field:ident),* $(,)? $(; scratch $($scratch:ident),*)? }) => {
        impl $(<$param $(: $bound)?>)? Clone for $name $(<$param>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($scratch: Default::default(),)*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;

/// Like `clone_in_place`, as a `restore` method, for public types that must not be `Clone`.
macro_rules! restore_in_place {
    ($name:ident { $($field:ident),* $(,)?; scratch $($scratch:ident),* }) => {
        impl $name {
            pub(crate) fn restore(&mut self, source: &Self) {
                let Self { $($field,)* $($scratch: _,)* } = source;
                $(self.$field.clone_from($field);)*
            }
        }
    };
}
pub(crate) use restore_in_place;

/// Makes room for `total` items with a little to spare, where `Vec` would double.
#[inline]
pub(crate) fn reserve_snugly<T>(items: &mut Vec<T>, total: usize) {
    if total > items.capacity() {
        grow(items, total);
    }
}

/// Small tables double, so that counts which drift from step to step seldom outgrow them.
#[cold]
fn grow<T>(items: &mut Vec<T>, total: usize) {
    items.reserve_exact(total + (total / 32).max(total.clamp(4, 2_048)) - items.len());
}

/// How many items ahead a loop asks for scattered memory, for each hop that leads to it.
pub(crate) const LEAD: usize = 8;

/// A table with no more rows than this stays in cache, and gains nothing from prefetching.
pub(crate) const CACHED_ROWS: usize = 2_000;

/// The middle of a counting sort: turns each bucket's count into the place where it starts.
#[inline]
pub(crate) fn counts_to_starts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += std::mem::replace(count, total);
    }
}

/// Sorts by a small whole number, keeping the order of equals.
#[derive(Debug, Default)]
pub(crate) struct CountingSort<T> {
    spare: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy + Default> CountingSort<T> {
    /// Every key is below `key_count`.
    #[inline]
    pub fn sort(&mut self, items: &mut Vec<T>, key_count: usize, key: impl Fn(&T) -> u32) {
        self.starts.clear();
        reserve_snugly(&mut self.starts, key_count);
        self.starts.resize(key_count, 0);
        // The two swap places, so both must have room for the most that either has held.
        self.spare
            .reserve_exact(items.capacity().saturating_sub(self.spare.len()));
        self.spare.resize(items.len(), T::default());
        let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
        items
            .iter()
            .for_each(|item| starts[key(item) as usize] += 1);
        counts_to_starts(starts);
        for item in items.iter() {
            let start = &mut starts[key(item) as usize];
            sorted[*start as usize] = *item;
            *start += 1;
        }
        std::mem::swap(items, &mut self.spare);
    }
}

/// `map` for two items. The standard one is often not inlined, which hot loops cannot afford.
pub(crate) trait Both<T> {
    fn both<U>(self, change: impl FnMut(T) -> U) -> [U; 2];
}

impl<T> Both<T> for [T; 2] {
    #[inline(always)]
    fn both<U>(self, mut change: impl FnMut(T) -> U) -> [U; 2] {
        let [first, second] = self;
        [change(first), change(second)]
    }
}

/// A `Vec` that is indexed by `u32`, which halves the size of everything that points into it.
#[derive(Debug)]
pub(crate) struct Rows<T> {
    items: Vec<T>,
}

clone_in_place!(Rows<T: Clone> { items });

impl<T> Rows<T> {
    #[inline]
    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    /// Appends an item and returns its row.
    #[inline]
    pub fn add(&mut self, item: T) -> u32 {
        self.items.push(item);
        self.count() - 1
    }

    /// Like `add`, for the tables whose size decides how much memory a scene takes.
    #[inline]
    pub fn add_snugly(&mut self, item: T) -> u32 {
        let total = self.items.len() + 1;
        reserve_snugly(&mut self.items, total);
        self.add(item)
    }

    /// Like `add`, for large tables that grow all through a load. It grows by half.
    #[inline]
    pub fn add_steadily(&mut self, item: T) -> u32 {
        if self.items.len() == self.items.capacity() {
            let total = self.items.len() + self.items.len() / 2 + 1;
            grow(&mut self.items, total);
        }
        self.add(item)
    }

    /// Makes room for exactly this many more rows, or gives back what is beyond them.
    pub fn fit(&mut self, more: usize) {
        self.items.reserve_exact(more);
        self.items.shrink_to(self.items.len() + more);
    }

    /// Sets a row, or adds it if it is the next.
    #[inline]
    pub fn put(&mut self, row: u32, item: T) {
        match self.items.get_mut(row as usize) {
            Some(old) => *old = item,
            None => _ = self.add_steadily(item),
        }
    }

    #[inline]
    pub fn at(&self, row: u32) -> Option<&T> {
        self.items.get(row as usize)
    }

    /// Has the CPU start loading a row. It does not wait, and the row need not exist.
    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        prefetch_index(self.items.as_slice(), row as usize);
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

impl<T> Deref for Rows<T> {
    type Target = Vec<T>;
    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Rows<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T> Index<u32> for Rows<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, row: u32) -> &T {
        &self.items[row as usize]
    }
}

impl<T> IndexMut<u32> for Rows<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: u32) -> &mut T {
        &mut self.items[row as usize]
    }
}

/// Rows that never move. A released row keeps its old value until it is used again.
#[derive(Debug)]
pub(crate) struct Pool<T> {
    rows: Rows<T>,
    free: Vec<u32>,
}

clone_in_place!(Pool<T: Clone> { rows, free });

impl<T> Pool<T> {
    #[inline]
    pub fn insert(&mut self, item: T) -> u32 {
        let Some(row) = self.free.pop() else {
            return self.rows.add_steadily(item);
        };
        self.rows[row] = item;
        row
    }

    /// The row that `insert` will take after this many others, if it is a released one.
    #[inline(always)]
    pub fn upcoming(&self, lead: usize) -> Option<u32> {
        self.free.iter().rev().nth(lead).copied()
    }

    #[inline]
    pub fn release(&mut self, row: u32) {
        self.free.push(row);
    }

    #[inline(always)]
    pub fn at(&self, row: u32) -> Option<&T> {
        self.rows.at(row)
    }

    /// Makes room for exactly this many more rows, or gives back what is beyond them.
    pub fn fit(&mut self, more: usize) {
        self.rows.fit(more);
    }

    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        self.rows.prefetch(row);
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.rows
    }

    /// How many rows there are, released ones included.
    #[inline]
    pub fn count(&self) -> u32 {
        self.rows.count()
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self {
            rows: Rows::default(),
            free: Vec::new(),
        }
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, row: u32) -> &T {
        &self.rows[row]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: u32) -> &mut T {
        &mut self.rows[row]
    }
}

/// A hash map whose `clone_from` keeps its memory when the other's capacity differs.
#[derive(Debug)]
pub(crate) struct Map<K, V>(FxHashMap<K, V>);

impl<K: Copy + Eq + Hash, V: Copy> Clone for Map<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        self.0.reserve(source.0.len());
        source
            .0
            .iter()
            .for_each(|(&key, &value)| _ = self.0.insert(key, value));
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = FxHashMap<K, V>;
    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for Map<K, V> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
