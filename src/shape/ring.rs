//! Walks round a ring of corners. What is greatest there is as good as random, so none branches on it.

use std::hint::select_unpredictable;

use crate::math::larger;

#[inline(always)]
pub(super) fn after(index: usize, count: usize) -> usize {
    select_unpredictable(index + 1 == count, 0, index + 1)
}

#[inline(always)]
pub(super) fn before(index: usize, count: usize) -> usize {
    select_unpredictable(index == 0, count, index) - 1
}

#[inline(always)]
pub(super) fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::MIN, larger)
}

/// The first of the greatest, and its place.
#[inline(always)]
pub(super) fn place_of_greatest(
    count: usize,
    mut value_at: impl FnMut(usize) -> f64,
) -> (usize, f64) {
    let (mut best, mut most) = (0, f64::MIN);
    // A loop over `enumerate` is not inlined, which keeps the count of corners from the compiler.
    for index in 0..count {
        let value = value_at(index);
        best = select_unpredictable(value > most, index, best);
        most = larger(most, value);
    }
    (best, most)
}
