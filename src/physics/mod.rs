//! Moves the rigidbodies. `step` lists the stages in order, and the folders hold them.

mod body;
mod character;
mod continuous;
mod island;
mod joint;
mod manager;
#[cfg(feature = "serde")]
mod saving;
mod solver;
mod step;
mod substeps;

pub(crate) use body::{
    Extras, Wrench, check_drag, check_gravity_scale, check_mass, check_shapes, check_velocity,
};
pub use body::{Rigidbody, RigidbodyType};
pub(crate) use character::CharacterState;
pub use character::{Character, JumpKeeps};
pub use joint::{Joint, JointBreak, JointKind};
pub(crate) use joint::{JointRow, Motor, Setting, Spring};
pub use manager::PhysicsManager;
pub use solver::Crush;
pub(crate) use step::QueuedCrush;
