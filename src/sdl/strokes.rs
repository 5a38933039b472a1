//! Lines and arcs of one colour, clipped and gathered so that two SDL calls draw them all.
//!
//! SDL has no call for many separate lines or for circles, and drops a line that is very long.

use std::ops::Range;

use sdl2::pixels::Color;
use sdl2::rect::{Point, Rect as PixelRect};
use sdl2::render::{Canvas, RenderTarget};

use super::convert::nearest_pixel;
use crate::Vec2;
use crate::debug::Pen;

pub(super) struct Strokes {
    /// The width and height of the screen.
    screen: [i32; 2],
    /// Level and upright lines, one pixel thick.
    bars: Vec<PixelRect>,
    dots: Vec<Point>,
}

impl Strokes {
    pub fn new(screen: Vec2) -> Self {
        Self {
            screen: [screen.x as i32, screen.y as i32],
            bars: Vec::new(),
            dots: Vec::new(),
        }
    }

    pub fn draw<T: RenderTarget>(
        &self,
        canvas: &mut Canvas<T>,
        color: Color,
    ) -> Result<(), String> {
        canvas.set_draw_color(color);
        if !self.bars.is_empty() {
            canvas.fill_rects(&self.bars)?;
        }
        if !self.dots.is_empty() {
            canvas.draw_points(self.dots.as_slice())?;
        }
        Ok(())
    }

    fn dot(&mut self, [x, y]: [i32; 2]) {
        if (0..self.screen[0]).contains(&x) && (0..self.screen[1]).contains(&y) {
            self.dots.push(Point::new(x, y));
        }
    }

    /// The pixels of the screen between two places on an axis.
    fn clip(&self, axis: usize, a: f64, b: f64) -> Range<i32> {
        nearest_pixel(a.min(b)).max(0)..nearest_pixel(a.max(b) + 1.0).min(self.screen[axis])
    }
}

impl Pen for Strokes {
    fn line(&mut self, from: Vec2, to: Vec2) {
        let (from, to) = (widen(from), widen(to));
        let along = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let across = 1 - along;
        let pixels = self.clip(along, from[along], to[along]);
        let level = nearest_pixel(from[across]);
        if level != nearest_pixel(to[across]) {
            let slope = (to[across] - from[across]) / (to[along] - from[along]);
            for step in pixels {
                let height = from[across] + (f64::from(step) - from[along]) * slope;
                self.dot(oriented(along, step, nearest_pixel(height)));
            }
        } else if !pixels.is_empty() && (0..self.screen[across]).contains(&level) {
            let [x, y] = oriented(along, pixels.start, level);
            let [width, height] = oriented(along, pixels.len() as u32, 1);
            self.bars.push(PixelRect::new(x, y, width, height));
        }
    }

    fn arc(&mut self, center: Vec2, radius: f32, side: Vec2) {
        let (center, side, radius) = (widen(center), widen(side), f64::from(radius));
        // Each axis steps through the two quarters that run along it, which leaves no holes.
        let reach = radius * std::f64::consts::FRAC_1_SQRT_2;
        for (along, across) in [(0, 1), (1, 0)] {
            for step in self.clip(along, center[along] - reach, center[along] + reach) {
                let run = f64::from(step) - center[along];
                let rise = (radius * radius - run * run).max(0.0).sqrt();
                for rise in [-rise, rise] {
                    if run * side[along] + rise * side[across] >= 0.0 {
                        self.dot(oriented(along, step, nearest_pixel(center[across] + rise)));
                    }
                }
            }
        }
    }
}

/// A zoomed shape may end millions of pixels away, where `f32` would bend the part in view.
fn widen(point: Vec2) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

/// Puts `along` on the given axis and `across` on the other.
fn oriented<T>(axis: usize, along: T, across: T) -> [T; 2] {
    if axis == 0 {
        [along, across]
    } else {
        [across, along]
    }
}
