//! Moves the rigidbodies. `step` lists the stages, and each has a file of its own.

mod character;
mod crush;
mod escape;
mod forces;
mod heap;
mod heap_members;
mod heap_rows;
mod impacts;
mod integrate;
mod island;
mod lanes;
mod launch;
mod manager;
mod push_out;
mod response;
mod rigidbody;
mod route;
mod shove;
mod sleep;
mod solver;
mod step;
mod support;
mod velocity;
mod walk;

pub use character::Character;
pub(crate) use character::Walker;
pub use crush::Crush;
pub use manager::PhysicsManager;
pub use rigidbody::{Rigidbody, RigidbodyType};
pub(crate) use rigidbody::{check_drag, check_gravity_scale, check_mass, check_velocity};
pub(crate) use step::CrushNotice;
pub(crate) use walk::SHEER;
