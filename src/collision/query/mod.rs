//! Questions about the world as it is now. They change nothing.

mod casts;
mod filter;
mod overlaps;
mod placed;
mod slide;

pub use casts::CastHit;
pub use filter::QueryFilter;
pub(crate) use overlaps::Found;
pub use overlaps::Nearest;
pub use placed::Overlap;
pub(crate) use placed::{Placed, Probe};

use super::broad_phase::SpatialIndex;
use super::pairs::PairMap;
use crate::world::World;

/// All that a query reads.
pub(crate) struct Queries<'a> {
    pub(super) world: &'a World,
    pub(super) index: &'a SpatialIndex,
    pub(super) pairs: &'a PairMap,
}
