//! Packs an island's contact constraints into bundles, and iterates over them.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::bundle::{Bundle, LANES, Twist};

/// How many bundles of a group are being filled at a time. A body is in each at most once.
const OPEN: usize = 32;

/// The groups are solved in this order, so what cannot yield has the last word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Group {
    /// Bodies that are apart. Whole bundles of these have nothing to do.
    Apart,
    Touching,
    Pushers,
    Walls,
}

/// Where a constraint is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub group: Group,
    pub lane: u8,
    pub bundle: u32,
}

#[derive(Debug, Default)]
pub(super) struct Bundles {
    pub groups: [Vec<Bundle>; 4],
    open: [[Option<u32>; OPEN]; 4],
    /// By slot and group: a bit for each open bundle that the body is in.
    taken: Vec<[u32; 4]>,
    /// The bundles with a lane that has changed since they were prepared.
    changed: Vec<(Group, u32)>,
    pub len: usize,
}

impl Bundles {
    pub fn clear(&mut self) {
        self.groups.iter_mut().for_each(Vec::clear);
        (self.open, self.len) = Default::default();
        self.taken.clear();
        self.changed.clear();
    }

    /// Finds a lane for a constraint. Any number of lanes may share a body that `yields` to none.
    #[inline]
    pub fn add(&mut self, group: Group, slots: [u32; 2], yields: [bool; 2]) -> Place {
        let (kind, last) = (group as usize, slots[0].max(slots[1]) as usize);
        if self.taken.len() <= last {
            self.taken.resize(2 * last, [0; 4]);
        }
        let taken = self.taken[slots[0] as usize][kind] | self.taken[slots[1] as usize][kind];
        let open = (taken.trailing_ones() as usize).min(OPEN - 1);
        if taken == u32::MAX {
            self.close(kind, open);
        }
        let bundles = &mut self.groups[kind];
        let index = *self.open[kind][open].get_or_insert_with(|| {
            bundles.push(Bundle::default());
            bundles.len() as u32 - 1
        });
        let bundle = &mut bundles[index as usize];
        let lane = bundle.len as usize;
        for side in 0..2 {
            bundle.slots[side][lane] = slots[side];
            self.taken[slots[side] as usize][kind] |= u32::from(yields[side]) << open;
        }
        (bundle.len, self.len) = (bundle.len + 1, self.len + 1);
        if lane + 1 == LANES {
            self.close(kind, open);
        }
        Place {
            group,
            lane: lane as u8,
            bundle: index,
        }
    }

    #[inline]
    fn close(&mut self, kind: usize, open: usize) {
        if let Some(index) = self.open[kind][open].take() {
            for &slot in self.groups[kind][index as usize].slots.as_flattened() {
                self.taken[slot as usize][kind] &= !(1 << open);
            }
        }
    }

    #[inline(always)]
    pub fn at(&self, place: Place) -> (&Bundle, usize) {
        let bundle = &self.groups[place.group as usize][place.bundle as usize];
        (bundle, usize::from(place.lane) % LANES)
    }

    #[inline(always)]
    pub fn at_mut(&mut self, place: Place) -> (&mut Bundle, usize) {
        let bundle = &mut self.groups[place.group as usize][place.bundle as usize];
        (bundle, usize::from(place.lane) % LANES)
    }

    #[inline(always)]
    pub fn note_change(&mut self, place: Place) {
        let recent = &self.changed[self.changed.len().saturating_sub(LANES)..];
        if !recent.contains(&(place.group, place.bundle)) {
            self.changed.push((place.group, place.bundle));
        }
    }

    pub fn count(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }

    /// Readies the bundles that have changed. See [`Bundle::allow_closing`].
    pub fn prepare(&mut self, rate: f32, reach: f32) {
        dispatch!(Level::new(), simd => {
            for (group, index) in self.changed.drain(..) {
                let bundle = &mut self.groups[group as usize][index as usize];
                bundle.prepare(simd);
                bundle.allow_closing(simd, rate, reach);
            }
        });
    }

    pub fn allow_closing(&mut self, rate: f32, reach: f32) {
        dispatch!(Level::new(), simd => {
            for bundle in self.groups.iter_mut().flatten() {
                bundle.allow_closing(simd, rate, reach);
            }
        });
    }

    pub fn warm_start(&mut self, velocities: &mut [Twist], share: f32) {
        dispatch!(Level::new(), simd => {
            for bundle in self.groups.iter_mut().flatten() {
                bundle.warm_start(simd, velocities, share);
            }
        });
    }

    /// One iteration over the groups from `first` on. Returns the largest change of speed.
    pub fn iterate(&mut self, velocities: &mut [Twist], first: Group, is_backwards: bool) -> f32 {
        dispatch!(Level::new(), simd => {
            let mut error = f32x8::splat(simd, 0.0);
            for bundles in &mut self.groups[first as usize..] {
                for place in 0..bundles.len() {
                    let place = if is_backwards { bundles.len() - 1 - place } else { place };
                    error = error.max(bundles[place].solve(simd, velocities));
                }
            }
            error.reduce_max()
        })
    }
}
