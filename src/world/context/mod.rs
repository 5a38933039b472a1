//! The working set of one step: what moves, along which path, and what is near it.
//!
//! Time runs from 0 to 1 over the step, so a velocity here is a `motion` in pixels a step.

mod body_motion;
mod candidate;
mod contact;
mod hit_geometry;
mod pair_geometry;
mod picking;
mod proxy;
mod tables;

pub(crate) use body_motion::{Describe, Launch, Leg, Mover, MoverFlags};
pub(crate) use candidate::{Link, LinkFlags};
pub(crate) use contact::Contact;
pub(crate) use hit_geometry::{Cells, NO_CELL, Touch};
pub(crate) use pair_geometry::Meeting;
pub(crate) use proxy::{Detail, Extra, Identity, Proxy};
pub(crate) use tables::{Frame, toward};
