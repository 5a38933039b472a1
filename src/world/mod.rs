//! Plain data that both managers borrow.
//!
//! [`World`] lasts: objects, colliders, their shared properties, and who is awake. [`StepContext`]
//! holds one step: each body's path, and the pairs and contacts on the way.

mod activity;
mod collider;
mod context;
mod filter;
mod ignored;
mod impulse_cache;
mod indices;
mod invariants;
mod links;
mod object;
mod properties;
#[cfg(feature = "serde")]
mod saving;
mod store;
mod turns;

pub(crate) use collider::Placement;
pub(crate) use context::{
    BodyMotion, CandidateFlags, CandidatePair, Cells, Contact, Describe, HitGeometry, Identity,
    InitialMotion, MotionFlags, NO_CELL, PairGeometry, PathSegment, Proxy, ProxyDetail, ProxyExtra,
    StepContext, Turn, toward,
};
pub use filter::ProfileId;
pub(crate) use filter::{Filter, Masks};
pub(crate) use impulse_cache::{Impulse, ImpulseCache, ImpulseSlot, ManifoldImpulse};
pub(crate) use indices::{
    BodyIndex, CandidateIndex, ColliderIndex, ContactIndex, JointIndex, ObjectIndex, PairIndex,
    PropertiesIndex, ProxyIndex, TilingIndex,
};
pub(crate) use invariants::{Violation, require};
pub(crate) use links::{Link, LinkKind};
pub(crate) use object::ObjectRow;
pub use object::Offscreen;
pub use properties::Combine;
pub(crate) use properties::{ColliderProperties, PropertyTable, SharedProperties};
#[cfg(feature = "serde")]
pub(crate) use saving::{Listing, Listings};
pub(crate) use store::World;
