//! Rigidbodies, the forces on them, and their way into a step and out of it.

mod following;
mod forces;
mod integrate_positions;
mod integrate_velocities;
mod mass;
mod paces;
mod rigidbody;
#[cfg(feature = "serde")]
mod saving;
mod spin;
mod state;
mod turning;

pub(crate) use following::Follower;
pub(crate) use forces::{Forces, Wrench};
pub(crate) use integrate_velocities::VelocityIntegrator;
pub(crate) use mass::check_shapes;
pub(crate) use paces::Paces;
pub use rigidbody::{Rigidbody, RigidbodyType};
pub(crate) use rigidbody::{check_drag, check_gravity_scale, check_mass, check_velocity};
pub(crate) use spin::Extras;
pub(crate) use state::{RigidbodyState, up_for};
pub(crate) use turning::turn_of;
