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
mod turn;

pub(crate) use body_motion::{BodyMotion, Describe, InitialMotion, MotionFlags, PathSegment};
pub(crate) use candidate::{CandidateFlags, CandidatePair};
pub(crate) use contact::Contact;
pub(crate) use hit_geometry::{Cells, HitGeometry, NO_CELL};
pub(crate) use pair_geometry::PairGeometry;
pub(crate) use proxy::{Identity, Proxy, ProxyDetail, ProxyExtra};
pub(crate) use tables::{StepContext, toward};
pub(crate) use turn::Turn;
