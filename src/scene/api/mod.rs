//! What a game calls, one topic to a file.

mod bodies;
mod camera;
mod casts;
mod colliders;
mod contacts;
mod object;
mod objects;
mod queries;
mod settings;
mod slide;

pub use bodies::{RigidbodyKey, RigidbodyMut};
pub use camera::{Bounds, Camera};
pub use colliders::{ColliderMut, ColliderRef};
pub use object::Object;
pub use settings::PhysicsMut;
pub use slide::Slide;
