//! An island's bundles of contact constraints, and the iterations over them.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::bundle::{Bundle, LANES, Twist};
use super::packing::Packing;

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
    pub groups: [Packing<Bundle>; 4],
    /// The bundles with a lane that has changed since they were prepared.
    changed: Vec<(Group, u32)>,
    /// Whether any lane may bounce.
    pub is_lively: bool,
}

impl Bundles {
    pub fn clear(&mut self) {
        self.groups.iter_mut().for_each(Packing::clear);
        self.changed.clear();
        self.is_lively = false;
    }

    /// See [`Packing::add`].
    #[inline(always)]
    pub fn add(&mut self, group: Group, slots: [u32; 2], yields: [bool; 2]) -> Place {
        let (bundle, lane) = self.groups[group as usize].add(slots, yields);
        Place {
            group,
            lane: lane as u8,
            bundle,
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

    /// Makes the heavier of two movable sides as light as the other, for the rest of the step.
    pub fn even_out(&mut self, place: Place) {
        let (bundle, lane) = self.at_mut(place);
        let [first, second] = bundle.inverse_masses.map(|lanes| lanes[lane]);
        let (side, heavier, lighter) = (
            usize::from(second < first),
            first.min(second),
            first.max(second),
        );
        if heavier > 0.0 && heavier < lighter {
            bundle.inverse_masses[side][lane] = lighter;
            bundle.inverse_inertias[side][lane] *= lighter / heavier;
            self.note_change(place);
        }
    }

    pub fn count(&self) -> usize {
        self.groups.iter().map(|group| group.len()).sum()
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
