//! Groups of bodies that push on each other, which are solved and put to sleep together.

mod builder;
mod large;
mod sleep;

pub(crate) use builder::{ContactConstraint, Island};
pub(crate) use large::Members;
pub(crate) use sleep::MOVING;
