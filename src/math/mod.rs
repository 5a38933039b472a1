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
