//! Packs constraints eight to a bundle, so that no two in one share a body.

use std::ops::{Deref, DerefMut};

use super::bundle::LANES;

/// How many bundles are being filled at a time. A body is in each at most once.
const OPEN: usize = 32;

/// The slots of the bodies on each side of a bundle's lanes. An unused lane has slot 0.
pub(super) type Slots = [[u32; LANES]; 2];

pub(super) trait Packed: Default {
    /// Its slots, and how many lanes are in use.
    fn seating(&mut self) -> (&mut Slots, &mut u32);
}

#[derive(Debug, Default)]
pub(super) struct Packing<B> {
    bundles: Vec<B>,
    /// A bit for each place in `open` that has a bundle.
    is_open: u32,
    open: [u32; OPEN],
    /// By slot: a bit for each open bundle that the body is in.
    taken: Vec<u32>,
}

impl<B: Packed> Packing<B> {
    pub fn clear(&mut self) {
        self.bundles.clear();
        self.taken.clear();
        self.is_open = 0;
    }

    /// Finds a bundle and a lane. Any number of lanes may share a body that `yields` to none.
    #[inline(always)]
    pub fn add(&mut self, slots: [u32; 2], yields: [bool; 2]) -> (u32, usize) {
        let last = slots[0].max(slots[1]) as usize;
        if self.taken.len() <= last {
            self.taken.resize(2 * last, 0);
        }
        let taken = self.taken[slots[0] as usize] | self.taken[slots[1] as usize];
        let open = (taken.trailing_ones() as usize).min(OPEN - 1);
        if taken == u32::MAX {
            self.close(open);
        }
        if self.is_open >> open & 1 == 0 {
            self.begin(open);
        }
        let index = self.open[open];
        let (seats, len) = self.bundles[index as usize].seating();
        let lane = *len as usize % LANES;
        for side in 0..2 {
            seats[side][lane] = slots[side];
            self.taken[slots[side] as usize] |= u32::from(yields[side]) << open;
        }
        *len += 1;
        if lane + 1 == LANES {
            self.close(open);
        }
        (index, lane)
    }

    #[inline(never)]
    fn begin(&mut self, open: usize) {
        self.open[open] = self.bundles.len() as u32;
        self.is_open |= 1 << open;
        self.bundles.resize_with(self.bundles.len() + 1, B::default);
    }

    #[inline(never)]
    fn close(&mut self, open: usize) {
        self.is_open &= !(1 << open);
        let (seats, _) = self.bundles[self.open[open] as usize].seating();
        for &slot in seats.as_flattened() {
            self.taken[slot as usize] &= !(1 << open);
        }
    }
}

impl<B> Deref for Packing<B> {
    type Target = [B];

    #[inline(always)]
    fn deref(&self) -> &[B] {
        &self.bundles
    }
}

impl<B> DerefMut for Packing<B> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [B] {
        &mut self.bundles
    }
}

impl<'a, B> IntoIterator for &'a Packing<B> {
    type Item = &'a B;
    type IntoIter = std::slice::Iter<'a, B>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.bundles.iter()
    }
}

impl<'a, B> IntoIterator for &'a mut Packing<B> {
    type Item = &'a mut B;
    type IntoIter = std::slice::IterMut<'a, B>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.bundles.iter_mut()
    }
}
