//! Tables with typed indices, and how they grow.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use prefetch_index::prefetch_index;

use super::{RowIndex, clone_in_place};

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

/// A `Vec` that only an `I` can index.
#[derive(Debug)]
pub(crate) struct Rows<I, T> {
    items: Vec<T>,
    index: PhantomData<I>,
}

clone_in_place!(Rows<I, T: Clone> { items, index });

impl<I: RowIndex, T> Rows<I, T> {
    /// The row that `add` will give next.
    #[inline]
    pub fn next_index(&self) -> I {
        I::new(self.items.len())
    }

    /// The rows that there are now. It does not borrow the table.
    #[inline]
    pub fn indices(&self) -> impl Iterator<Item = I> + use<I, T> {
        self.indices_from(I::new(0))
    }

    #[inline]
    pub fn indices_from(&self, first: I) -> impl Iterator<Item = I> + use<I, T> {
        (first.get()..self.items.len()).map(I::new)
    }

    #[inline]
    pub fn at_mut(&mut self, row: I) -> Option<&mut T> {
        self.items.get_mut(row.get())
    }

    /// Appends an item and returns its row.
    #[inline]
    pub fn add(&mut self, item: T) -> I {
        let row = self.next_index();
        self.items.push(item);
        row
    }

    /// Like `add`, for the tables whose size decides how much memory a scene takes.
    #[inline]
    pub fn add_snugly(&mut self, item: T) -> I {
        let total = self.items.len() + 1;
        reserve_snugly(&mut self.items, total);
        self.add(item)
    }

    /// Like `add`, for large tables that grow while a level is spawned. It grows by a quarter.
    #[inline]
    pub fn add_steadily(&mut self, item: T) -> I {
        if self.items.len() == self.items.capacity() {
            let total = self.items.len() + self.items.len() / 4 + 1;
            grow(&mut self.items, total);
        }
        self.add(item)
    }

    /// A row of a table that goes only as far as it is needed. Those that it lacks are filled in.
    #[inline]
    pub fn at_or_fill(&mut self, row: I, mut fill: impl FnMut() -> T) -> &mut T {
        while self.items.len() <= row.get() {
            self.add_steadily(fill());
        }
        &mut self[row]
    }

    /// Sets a row, or adds it if it is the next.
    #[inline]
    pub fn put(&mut self, row: I, item: T) {
        match self.items.get_mut(row.get()) {
            Some(old) => *old = item,
            None => _ = self.add_steadily(item),
        }
    }

    #[inline]
    pub fn at(&self, row: I) -> Option<&T> {
        self.items.get(row.get())
    }

    /// Has the CPU start loading a row. It does not wait, and the row need not exist.
    #[inline(always)]
    pub fn prefetch(&self, row: I) {
        prefetch_index(self.items.as_slice(), row.get());
    }
}

impl<I: RowIndex, T> Default for Rows<I, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            index: PhantomData,
        }
    }
}

impl<I: RowIndex, T> Deref for Rows<I, T> {
    type Target = Vec<T>;
    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<I: RowIndex, T> DerefMut for Rows<I, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<I: RowIndex, T> Index<I> for Rows<I, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, row: I) -> &T {
        &self.items[row.get()]
    }
}

impl<I: RowIndex, T> IndexMut<I> for Rows<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, row: I) -> &mut T {
        &mut self.items[row.get()]
    }
}

/// Rows that never move. A released row keeps its old value until it is used again.
#[derive(Debug)]
pub(crate) struct Pool<I, T> {
    rows: Rows<I, T>,
    free: Vec<I>,
}

clone_in_place!(Pool<I: Clone, T: Clone> { rows, free });

impl<I: RowIndex, T> Pool<I, T> {
    #[inline]
    pub fn insert(&mut self, item: T) -> I {
        let Some(row) = self.free.pop() else {
            return self.rows.add_steadily(item);
        };
        self.rows[row] = item;
        row
    }

    /// The row that `insert` will take after this many others, if it is a released one.
    #[inline(always)]
    pub fn upcoming(&self, lead: usize) -> Option<I> {
        self.free.iter().rev().nth(lead).copied()
    }

    #[inline]
    pub fn release(&mut self, row: I) {
        if self.free.len() == self.free.capacity() {
            self.free.reserve(self.rows.capacity().min(SMALL));
        }
        self.free.push(row);
    }

    #[inline(always)]
    pub fn at(&self, row: I) -> Option<&T> {
        self.rows.at(row)
    }

    /// Makes room for this many more rows, and none to spare.
    pub fn reserve(&mut self, more: usize) {
        self.rows.reserve_exact(more);
    }

    #[inline(always)]
    pub fn prefetch(&self, row: I) {
        self.rows.prefetch(row);
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.rows
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.rows
    }

    /// Every row, released ones included.
    #[inline]
    pub fn indices(&self) -> impl Iterator<Item = I> + use<I, T> {
        self.rows.indices()
    }

    /// How many rows there are, released ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }
}

impl<I: RowIndex, T> Default for Pool<I, T> {
    fn default() -> Self {
        Self {
            rows: Rows::default(),
            free: Vec::new(),
        }
    }
}

impl<I: RowIndex, T> Index<I> for Pool<I, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, row: I) -> &T {
        &self.rows[row]
    }
}

impl<I: RowIndex, T> IndexMut<I> for Pool<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, row: I) -> &mut T {
        &mut self.rows[row]
    }
}
