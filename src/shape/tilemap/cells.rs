//! A long array whose clones share all that neither has changed.

use std::ops::Range;
use std::sync::Arc;

/// A change copies one page, one volume's list of pages, and the list of volumes. At these sizes
/// none is over 8 KiB in the largest map.
pub(super) const PAGE_CELLS: usize = 1 << 10;
const VOLUME_PAGES: usize = 1 << 8;
const VOLUME_CELLS: usize = PAGE_CELLS * VOLUME_PAGES;

type Page<T> = Arc<[T]>;
type Volume<T> = Arc<[Page<T>]>;

#[derive(Clone, PartialEq)]
pub(super) struct Cells<T>(Vec<Volume<T>>);

impl<T: Copy + Default + PartialEq> Cells<T> {
    /// At least `count` blank cells. All pages are the same one until they are written to.
    pub fn new(count: usize) -> Self {
        let page: Page<T> = vec![T::default(); count.min(PAGE_CELLS)].into();
        let volume: Volume<T> = vec![page; count.div_ceil(PAGE_CELLS).min(VOLUME_PAGES)].into();
        Self(vec![volume; count.div_ceil(VOLUME_CELLS)])
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.page(index)[index % PAGE_CELLS]
    }

    /// The first cells of a range: as many as lie in one page.
    #[inline]
    pub fn run(&self, Range { start, end }: Range<usize>) -> &[T] {
        let rest = &self.page(start)[start % PAGE_CELLS..];
        &rest[..rest.len().min(end - start)]
    }

    /// Returns what the cell held.
    pub fn replace(&mut self, index: usize, value: T) -> T {
        let before = self.get(index);
        if before != value {
            let volume = Arc::make_mut(&mut self.0[index / VOLUME_CELLS]);
            let page = Arc::make_mut(&mut volume[index / PAGE_CELLS % VOLUME_PAGES]);
            page[index % PAGE_CELLS] = value;
        }
        before
    }

    #[inline]
    fn page(&self, index: usize) -> &[T] {
        &self.0[index / VOLUME_CELLS][index / PAGE_CELLS % VOLUME_PAGES]
    }
}
