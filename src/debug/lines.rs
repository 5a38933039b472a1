//! Turns strokes into straight lines that lie within the screen.

use super::pen::Pen;
use crate::Vec2;
use crate::math::DVec2;

/// How far a line may stray from the curve that it stands for, in pixels of the screen.
const FLATNESS: f64 = 0.25;

/// A straight line to draw, in pixels of the screen. See [`Overlay::lines`](super::Overlay::lines).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One end.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// Red, green and blue.
    pub color: [u8; 3],
}

/// It works in `f64`. A zoomed shape may end millions of pixels away, where `f32` would bend the
/// part in view.
pub(super) struct LinePen {
    screen: DVec2,
    ends: Vec<[Vec2; 2]>,
}

impl LinePen {
    pub fn new(screen: Vec2) -> Self {
        Self {
            screen: screen.wide(),
            ends: Vec::new(),
        }
    }

    pub fn into_lines(self, color: [u8; 3]) -> impl Iterator<Item = Line> {
        (self.ends.into_iter()).map(move |[from, to]| Line { from, to, color })
    }

    /// Whether the box round two points comes within `margin` of the screen.
    fn is_near(&self, a: DVec2, b: DVec2, margin: f64) -> bool {
        let reaches = |a: f64, b: f64, size| a.max(b) >= -margin && a.min(b) <= size + margin;
        reaches(a.x, b.x, self.screen.x) && reaches(a.y, b.y, self.screen.y)
    }

    fn clamp(&self, point: DVec2) -> DVec2 {
        point.max(DVec2::ZERO).min(self.screen)
    }

    /// Keeps the part of a line that is on the screen.
    fn clip(&mut self, from: DVec2, to: DVec2) {
        if self.clamp(from) == from && self.clamp(to) == to {
            return self.ends.push([from.narrow(), to.narrow()]);
        }
        let (along, screen) = (to - from, self.screen);
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, run, size) in [(from.x, along.x, screen.x), (from.y, along.y, screen.y)] {
            if run != 0.0 {
                let (near, far) = (-start / run, (size - start) / run);
                (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
            }
        }
        if enter < leave && self.is_near(from, to, 0.0) {
            let ends = [enter, leave].map(|share| self.clamp(from + along * share).narrow());
            self.ends.push(ends);
        }
    }

    /// Halves the arc between two directions until it is flat. What is off the screen is dropped
    /// on the way, so a vast circle costs no more than the part in view.
    fn flatten(&mut self, center: DVec2, radius: f64, [first, last]: [DVec2; 2]) {
        let (from, to) = (center + first * radius, center + last * radius);
        let middle = (first + last) * 0.5;
        let length = middle.length();
        let bulge = radius * (1.0 - length);
        if bulge <= FLATNESS {
            self.clip(from, to);
        } else if self.is_near(from, to, bulge) {
            let middle = middle * length.recip();
            self.flatten(center, radius, [first, middle]);
            self.flatten(center, radius, [middle, last]);
        }
    }
}

impl Pen for LinePen {
    fn line(&mut self, from: Vec2, to: Vec2) {
        self.clip(from.wide(), to.wide());
    }

    fn arc(&mut self, center: Vec2, radius: f32, side: Vec2) {
        let (mut direction, quarters) = match side.wide() {
            DVec2::ZERO => (DVec2::X, 4),
            side => (side.perp() * -side.length().recip(), 2),
        };
        for _ in 0..quarters {
            self.flatten(center.wide(), radius.into(), [direction, direction.perp()]);
            direction = direction.perp();
        }
    }
}
