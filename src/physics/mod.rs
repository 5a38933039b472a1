//! Moves the rigidbodies. `step` lists the stages in order, and the folders hold them.

mod body;
mod character;
mod continuous;
mod island;
mod manager;
mod solver;
mod step;

pub use body::{Rigidbody, RigidbodyType};
pub(crate) use body::{check_drag, check_gravity_scale, check_mass, check_velocity};
pub(crate) use character::CharacterState;
pub use character::{Character, JumpKeeps};
pub use manager::PhysicsManager;
pub use solver::Crush;
pub(crate) use step::QueuedCrush;
