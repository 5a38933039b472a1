//! Keeps bodies that touch from closing, and removes their overlap.

mod crush;
mod depenetrate;
mod exact;
mod large_island;
mod large_island_constraints;
mod push_out;
mod shock_propagation;
mod velocity;
mod wide;

pub use crush::Crush;
pub(crate) use exact::{ExactConstraint, Solver};
pub(crate) use large_island::LargeIslands;
pub(crate) use push_out::Plane;
pub(crate) use velocity::is_press;
