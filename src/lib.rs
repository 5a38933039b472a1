//! Exact, fast 2D collision and physics for SDL2 games.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod error;
mod math;
mod storage;

pub use error::Error;
pub use math::{Pose, Rect, Vec2};
