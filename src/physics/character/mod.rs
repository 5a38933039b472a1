//! Bodies that walk.
//!
//! In each step, `movement` sets a character off, `plan` finds its way, `ground` sets it down after
//! the solver, `footing` finds what it ends on, and `velocity` works out what is left of its speed.

mod assists;
mod cast;
mod footing;
mod ground;
mod movement;
mod path;
mod plan;
mod riding;
#[cfg(feature = "serde")]
mod saving;
mod settings;
mod shove;
mod state;
mod velocity;

pub(crate) use movement::CharacterMove;
pub(crate) use riding::Footing;
pub use settings::{Character, JumpKeeps};
pub(crate) use state::CharacterState;
