//! Tables that are indexed by `u32`, and how they grow.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use prefetch_index::prefetch_index;

use super::clone_in_place;

/// Room for this many items is too little memory to be worth saving.
const SMALL: usize = 2_048;

/// Makes room for `total` items with a little to spare, where `Vec` would double.
#[inline]
pub(crate) fn reserve_snugly<T>(items: &mut Vec<T>, total: usize) {
    if total > items.capacity() {
        grow(items, total);
    }
}

/// For a table that has just grown, so that it does not end up nearly full by chance.
pub(crate) fn leave_room<T>(items: &mut Vec<T>) {
    grow(items, items.len());
}

/// Small tables double, so that counts which drift from step to step seldom outgrow them.
#[cold]
fn grow<T>(items: &mut Vec<T>, total: usize) {
    items.reserve_exact(total + (total / 32).max(total.clamp(4, SMALL)) - items.len());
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
        if self.free.len() == self.free.capacity() {
            self.free.reserve(self.rows.capacity().min(SMALL));
        }
        self.free.push(row);
    }

    #[inline(always)]
    pub fn at(&self, row: u32) -> Option<&T> {
        self.rows.at(row)
    }

    /// Makes room for this many more rows, and none to spare.
    pub fn reserve(&mut self, more: usize) {
        self.rows.reserve_exact(more);
    }

    pub fn shrink_to_fit(&mut self) {
        self.rows.shrink_to_fit();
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
