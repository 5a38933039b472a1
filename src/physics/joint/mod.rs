//! Joints: how a game describes one, and the rows that the solver works on.

mod definition;
#[cfg(feature = "serde")]
mod saving;
mod settings;
mod store;

pub use definition::{Joint, JointKind};
pub(crate) use settings::{Motor, Setting, Spring};
pub use store::JointBreak;
pub(crate) use store::{JointRow, Joints, is_joined, joined_to};
