//! Plain data that both managers borrow.
//!
//! [`World`] lasts: objects, colliders, their shared properties, and who is awake. [`Frame`] holds
//! one step: each body's path, and the pairs and contacts on the way.

mod activity;
mod collider;
mod context;
mod filter;
mod ignored;
mod impulse_cache;
mod indices;
mod invariants;
mod object;
mod properties;
mod store;

pub(crate) use collider::Mount;
pub(crate) use context::{
    Cells, Contact, Describe, Detail, Extra, Frame, Identity, Launch, Leg, Link, LinkFlags,
    Meeting, Mover, MoverFlags, NO_CELL, Proxy, Touch, toward,
};
pub use filter::ProfileId;
pub(crate) use filter::{Filter, Masks};
pub(crate) use impulse_cache::{Impulse, ImpulseCache, ImpulseSlot};
pub(crate) use indices::{
    BodyIndex, CandidateIndex, ColliderIndex, ContactIndex, ObjectIndex, PairIndex,
    PropertiesIndex, ProxyIndex, TilingIndex,
};
pub(crate) use invariants::{Violation, require};
pub(crate) use object::ObjectRow;
pub use object::Offscreen;
pub(crate) use properties::{Class, Classes, Traits};
pub(crate) use store::World;
