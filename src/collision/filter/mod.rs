//! Who meets whom: channels and profiles, and what they make of a pair.

mod manager;
mod mask_source;
mod pair_filter;
#[cfg(feature = "serde")]
mod saving;

pub use manager::{Channel, CollisionManager, Interaction};
pub(crate) use mask_source::MaskSource;
pub(crate) use pair_filter::{LastFilter, PairFilter, between_bodies};
