//! Groups of bodies that push on each other, which are solved and put to sleep together.

mod articulated;
mod builder;
mod sleep;

pub(crate) use articulated::Leader;
pub(crate) use builder::Island;
pub(crate) use sleep::{MOVING, SleepRule};
