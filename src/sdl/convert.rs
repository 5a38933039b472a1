//! SDL's points and rectangles, to and from ours.

use sdl2::rect::{FPoint, FRect, Point, Rect as PixelRect};

use crate::{Rect, Vec2};

/// Whether a point is in one of SDL's rectangles, such as a button.
///
/// As in SDL, the right and bottom edges are outside. Unlike in SDL, the point is not rounded.
///
/// ```
/// let button = sdl2::rect::Rect::new(0, 0, 80, 20);
/// assert!(jostle::sdl::contains_point(button, [79.9, 0.0]));
/// assert!(!jostle::sdl::contains_point(button, [80.0, 0.0]));
/// ```
pub fn contains_point(rect: PixelRect, point: impl Into<Vec2>) -> bool {
    let point = point.into();
    let spans = |start: i32, length: u32, value: f32| {
        (0.0..f64::from(length)).contains(&(f64::from(value) - f64::from(start)))
    };
    spans(rect.x(), rect.width(), point.x) && spans(rect.y(), rect.height(), point.y)
}

/// Halves always go up, so that a sprite keeps its size as it crosses zero.
pub(super) fn nearest_pixel(value: impl Into<f64>) -> i32 {
    (value.into() + 0.5).floor() as i32
}

impl From<Point> for Vec2 {
    fn from(point: Point) -> Self {
        Self::new(point.x() as f32, point.y() as f32)
    }
}

/// Rounds to the nearest pixel. NaN becomes 0.
impl From<Vec2> for Point {
    fn from(point: Vec2) -> Self {
        Self::new(nearest_pixel(point.x), nearest_pixel(point.y))
    }
}

impl From<FPoint> for Vec2 {
    fn from(point: FPoint) -> Self {
        Self::new(point.x(), point.y())
    }
}

impl From<Vec2> for FPoint {
    fn from(point: Vec2) -> Self {
        Self::new(point.x, point.y)
    }
}

impl From<PixelRect> for Rect {
    fn from(rect: PixelRect) -> Self {
        let (width, height) = (rect.width() as f32, rect.height() as f32);
        Self::new(rect.x() as f32, rect.y() as f32, width, height)
    }
}

/// Rounds each edge to the nearest pixel, so that neighbouring tiles leave no gap.
/// SDL turns a size of 0 into 1.
impl From<Rect> for PixelRect {
    fn from(rect: Rect) -> Self {
        let (min, max) = (Point::from(rect.min()), Point::from(rect.max()));
        let length = |from: i32, to: i32| to.max(from).abs_diff(from);
        let (width, height) = (length(min.x(), max.x()), length(min.y(), max.y()));
        Self::new(min.x(), min.y(), width, height)
    }
}

impl From<FRect> for Rect {
    fn from(rect: FRect) -> Self {
        Self::new(rect.x(), rect.y(), rect.width(), rect.height())
    }
}

/// SDL turns a size of 0 into 1.
impl From<Rect> for FRect {
    fn from(rect: Rect) -> Self {
        Self::new(rect.min().x, rect.min().y, rect.size().x, rect.size().y)
    }
}
