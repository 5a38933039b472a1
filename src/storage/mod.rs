//! The containers and small helpers that the step is built on.

mod cloning;
mod flags;
mod index;
mod rows;
mod sorting;

pub(crate) use cloning::{Map, clone_in_place, restore_in_place};
pub(crate) use flags::named_flags;
pub(crate) use index::{Edge, RowIndex, index_types};
pub(crate) use rows::{Pool, Rows, leave_room, reserve_snugly};
pub(crate) use sorting::{CountingSort, counts_to_starts};

/// How many items ahead a loop asks for scattered memory, for each hop that leads to it.
pub(crate) const LEAD: usize = 8;

/// A table with no more rows than this stays in cache, and gains nothing from prefetching.
pub(crate) const CACHED_ROWS: usize = 2_000;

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
