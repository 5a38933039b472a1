//! Spatial indexes behind one interface, each peer set up as it runs best.
//!
//! | peer | pairs | queries |
//! |---|---|---|
//! | broccoli | rebuilt each frame over a kept `Vec`, leaves of 80 | leaves of 16 |
//! | parry's `Bvh` | updated and refitted each frame, rebuilt every 12th | a binned build |
//! | rstar | | bulk loaded, and a depth-first ray walk written here |
//! | static_aabb2d_index | | its defaults, and a nearest-first ray walk written here |

#[cfg(feature = "peers")]
mod broccoli;
#[cfg(feature = "peers")]
mod packed;
#[cfg(feature = "peers")]
mod parry;
mod quadtree;
#[cfg(feature = "peers")]
mod rstar;

use jostle::{Rect, Vec2};

use crate::race::Entrant;

/// Lists the overlapping pairs of boxes that move a little between calls.
pub trait PairFinder {
    /// Appends the pairs, by place in `boxes`. Pairs that only touch may be among them.
    fn find(&mut self, world: Rect, boxes: &[Rect], pairs: &mut Vec<[u32; 2]>);
}

/// Answers queries on boxes that stay put.
pub trait Searcher {
    /// How far a ray goes before it hits a box, if within `length`. `direction` has length 1.
    fn ray(&mut self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32>;

    /// Appends the boxes that overlap `region`. Those that only touch may be among them.
    fn rect(&mut self, region: Rect, found: &mut Vec<u32>);

    /// How far the nearest box is.
    fn nearest(&mut self, point: Vec2) -> Option<f32>;
}

/// Makes an empty [`PairFinder`].
pub type MakeFinder = fn() -> Box<dyn PairFinder>;

/// Indexes the boxes in a world, and lends the index out. Some borrow their storage, and so cannot
/// be returned.
pub type LendSearcher = fn(Rect, &[Rect], &mut dyn FnMut(&mut dyn Searcher));

/// jostle first.
pub const PAIR_FINDERS: &[Entrant<MakeFinder>] = &[
    quadtree::FINDER,
    #[cfg(feature = "peers")]
    broccoli::FINDER,
    #[cfg(feature = "peers")]
    parry::FINDER,
];

/// jostle first.
pub const SEARCHERS: &[Entrant<LendSearcher>] = &[
    quadtree::SEARCHER,
    #[cfg(feature = "peers")]
    broccoli::SEARCHER,
    #[cfg(feature = "peers")]
    parry::SEARCHER,
    #[cfg(feature = "peers")]
    packed::SEARCHER,
    #[cfg(feature = "peers")]
    rstar::SEARCHER,
];

/// A ray, for the peers that have no cast of their own.
#[cfg(feature = "peers")]
struct Ray {
    origin: [f32; 2],
    inverse: [f32; 2],
}

#[cfg(feature = "peers")]
impl Ray {
    fn new(origin: Vec2, direction: Vec2) -> Self {
        Self {
            origin: origin.into(),
            inverse: [direction.x, direction.y].map(|part| (1.0 / part).clamp(f32::MIN, f32::MAX)),
        }
    }

    /// How far it goes before it enters a box, if no further than `reach`.
    #[inline]
    fn entry(&self, min: [f32; 2], max: [f32; 2], reach: f32) -> Option<f32> {
        let (mut enter, mut leave) = (0.0, reach);
        for axis in 0..2 {
            let [a, b] = [min, max].map(|end| (end[axis] - self.origin[axis]) * self.inverse[axis]);
            let (near, far) = if a < b { (a, b) } else { (b, a) };
            enter = if near > enter { near } else { enter };
            leave = if far < leave { far } else { leave };
        }
        (enter <= leave).then_some(enter)
    }
}
