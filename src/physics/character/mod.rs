//! Bodies that walk.

mod movement;
mod plan;
mod settings;
mod shove;

pub(crate) use movement::Walk;
pub use settings::Character;
pub(crate) use settings::Walker;
