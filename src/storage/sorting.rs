//! Sorting by counting.

use super::reserve_snugly;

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
