//! Conversions and debug drawing for the `sdl2` crate. It needs the feature `sdl2`.
//!
//! [`Vec2`](crate::Vec2) converts to and from SDL's `Point` and `FPoint`, and
//! [`Rect`](crate::Rect) to and from its `Rect` and `FRect`. So SDL's points can be given to
//! every function that takes `impl Into<Vec2>`.
//!
//! ```
//! # use jostle::{Camera, Rect, Vec2};
//! let camera = Camera::new([1000.0, 0.0], [640.0, 360.0]);
//! let mouse = sdl2::rect::Point::new(330, 180);
//! assert_eq!(camera.screen_to_world(mouse), Vec2::new(1010.0, 0.0));
//!
//! let sprite = Rect::from_center(camera.world_to_screen([1000.0, 0.0]), [16.0, 16.0]);
//! assert_eq!(sdl2::rect::Rect::from(sprite), sdl2::rect::Rect::new(312, 172, 16, 16));
//! ```

mod convert;
mod debug_draw;
mod strokes;

pub use convert::contains_point;
pub use debug_draw::DebugDraw;

/// Compiles the examples in the guide.
#[cfg(doctest)]
#[doc = include_str!("../../docs/sdl2.md")]
struct Guide;
