//! Who meets whom, where, and when.
//!
//! [`SceneCollision`] owns the quadtrees and the pair-status map, and lends them to one stage at a
//! time. The `broad_phase` finds the candidate pairs that the `filter` allows, the `narrow_phase`
//! measures them, and `pairs` turns the contacts into events. Between steps, the `editor` changes
//! the world and `query` reads it.

mod broad_phase;
mod collider;
mod editor;
mod filter;
mod freezing;
mod linking;
mod narrow_phase;
mod one_way;
mod pairs;
mod query;
#[cfg(feature = "serde")]
mod saving;
mod scene_collision;
mod view;
mod waking;

pub use collider::Collider;
pub(crate) use editor::Editor;
pub use filter::{Channel, CollisionManager, Interaction};
pub(crate) use narrow_phase::{NarrowPhase, blocks_along, blocks_from, one_way_of};
pub(crate) use pairs::{Announcement, EventQueue};
pub use pairs::{Event, ExitReason, Hit, Phase};
pub use query::{CastHit, Nearest, Overlap, QueryFilter};
pub(crate) use query::{Found, Placed, Probe, Queries};
pub use scene_collision::SceneCollision;
