//! Points, rectangles and poses. Everything is in pixels, with y down.

mod pose;
mod rect;
#[cfg(feature = "serde")]
mod saving;
mod vector;

pub use pose::Pose;
pub(crate) use pose::Rotation;
pub use rect::Rect;
pub(crate) use vector::DVec2;
pub use vector::Vec2;

/// Unlike `f64::max`, one instruction, and the same for zeros on every CPU.
#[inline(always)]
pub(crate) fn larger(first: f64, second: f64) -> f64 {
    if first > second { first } else { second }
}
