//! What a game calls, one topic to a file.

mod attachments;
mod bodies;
mod camera;
mod casts;
mod colliders;
mod contacts;
mod joints;
mod object;
mod objects;
mod poses;
mod queries;
mod settings;
mod slide;
mod spin;
#[cfg(feature = "parallel")]
mod threads;

pub use bodies::{RigidbodyKey, RigidbodyMut};
pub use camera::{Bounds, Camera};
pub use colliders::{ColliderMut, ColliderRef};
pub use joints::{JointMut, JointRef};
pub use object::Object;
pub use settings::PhysicsMut;
pub use slide::Slide;
