//! Bodies that walk.

mod movement;
mod plan;
mod settings;
mod shove;

pub(crate) use movement::CharacterMove;
pub use settings::Character;
pub(crate) use settings::CharacterState;
