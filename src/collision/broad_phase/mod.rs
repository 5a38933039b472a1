//! Finds the candidate pairs: the proxies whose paths come close.

mod candidates;
mod index;
mod proxies;
mod requery;
mod search;
mod tile_proxies;

pub(crate) use index::SpatialIndex;
pub(crate) use search::PairSearch;

use crate::world::{StepContext, World};

/// The stage that fills the step context with bodies, proxies and candidate pairs.
pub(super) struct BroadPhase<'a> {
    /// Written only to note where each object is in the context.
    pub world: &'a mut World,
    pub context: &'a mut StepContext,
    pub index: &'a mut SpatialIndex,
    pub search: &'a mut PairSearch,
}
