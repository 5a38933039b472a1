//! Turns the outlines that Tiled draws into convex shapes.

use std::f32::consts::FRAC_PI_2;

use tiled::ObjectShape;

use super::settings::{Material, Settings};
use super::{Cause, MAX_POINTS, convex};
use crate::limits::{MAX_POLYGON_POINTS, MIN_SIZE};
use crate::{Pose, Shape, Vec2};

/// How far the polygon that stands for a curve may fall inside it, while corners last. In pixels.
const CURVE_ERROR: f32 = 0.1;

/// An affine map: where the origin goes, and what becomes of each axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub origin: Vec2,
    pub x: Vec2,
    pub y: Vec2,
}

impl Frame {
    pub fn at(origin: Vec2) -> Self {
        Self::turned(origin, 0.0)
    }

    pub fn turned(origin: Vec2, angle: f32) -> Self {
        let x = Pose::new(Vec2::ZERO, angle).transform_point(Vec2::X);
        Self {
            origin,
            x,
            y: x.perp(),
        }
    }

    pub fn point(&self, point: Vec2) -> Vec2 {
        self.origin + self.vector(point)
    }

    /// `inner` first, then this.
    pub fn around(&self, inner: Self) -> Self {
        Self {
            origin: self.point(inner.origin),
            x: self.vector(inner.x),
            y: self.vector(inner.y),
        }
    }

    fn vector(&self, vector: Vec2) -> Vec2 {
        self.x * vector.x + self.y * vector.y
    }

    /// The normal of what was the top side.
    fn up(&self) -> Vec2 {
        let normal = self.x.perp().normalize_or_zero();
        if normal.dot(self.y) > 0.0 {
            -normal
        } else {
            normal
        }
    }

    fn is_upright(&self) -> bool {
        [self.x, self.y].iter().all(|axis| axis.x * axis.y == 0.0)
    }

    /// The scale, if circles stay circles.
    fn even_scale(&self) -> Option<f32> {
        let scale = self.x.length();
        let is_even = (self.y.length() - scale).abs() <= 1e-5 * scale
            && self.x.dot(self.y).abs() <= 1e-5 * scale * scale;
        is_even.then_some(scale)
    }
}

/// A convex shape, ready for a collider or a tile.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub shape: Shape,
    pub offset: Vec2,
    pub one_way: Option<Vec2>,
    pub material: Material,
}

/// The parts of an outline whose own origin `frame` places. Points and text have none.
pub(super) fn parts(
    outline: &ObjectShape,
    frame: Frame,
    settings: Settings,
) -> Result<Vec<Part>, Cause> {
    if settings.is_off() {
        return Ok(Vec::new());
    }
    let part = |(shape, offset)| Part {
        shape,
        offset,
        one_way: settings.is_one_way().then(|| frame.up()),
        material: settings.material(),
    };
    Ok(shapes(outline, frame)?.into_iter().map(part).collect())
}

/// The points of a polygon or a polyline.
pub(super) fn points(outline: &ObjectShape, frame: Frame) -> Result<Vec<Vec2>, Cause> {
    let (ObjectShape::Polygon { points } | ObjectShape::Polyline { points }) = outline else {
        return Ok(Vec::new());
    };
    if points.len() > MAX_POINTS {
        return Err(format!("it has more than {MAX_POINTS} points"));
    }
    let place = |&(x, y): &(f32, f32)| {
        Some(frame.point(Vec2::new(x, y)))
            .filter(|point| point.is_finite())
            .ok_or_else(|| format!("its point ({x}, {y}) is not at a finite position"))
    };
    points.iter().map(place).collect()
}

fn shapes(outline: &ObjectShape, frame: Frame) -> Result<Vec<(Shape, Vec2)>, Cause> {
    let in_place = |shape| (shape, Vec2::ZERO);
    let (size, corner) = match *outline {
        ObjectShape::Point(..) | ObjectShape::Text { .. } => return Ok(Vec::new()),
        ObjectShape::Polygon { .. } => {
            let pieces = convex::split(points(outline, frame)?)?.into_iter();
            return Ok(pieces.map(Shape::polygon).map(in_place).collect());
        }
        ObjectShape::Polyline { .. } => {
            let mut points = points(outline, frame)?;
            points.dedup_by(|next, last| (*next - *last).length() < MIN_SIZE);
            let segment = |ends: &[Vec2]| in_place(Shape::segment(ends[0], ends[1]));
            return Ok(points.windows(2).map(segment).collect());
        }
        ObjectShape::Rect { width, height } => (Vec2::new(width, height), Vec2::ZERO),
        ObjectShape::Ellipse { width, height } => {
            (Vec2::new(width, height), Vec2::new(width, height) * 0.5)
        }
        ObjectShape::Capsule { width, height } => {
            let radius = width.min(height) * 0.5;
            (Vec2::new(width, height), Vec2::new(radius, radius))
        }
    };
    if !(size.is_finite() && size.x >= 0.0 && size.y >= 0.0) {
        return Err(format!(
            "its size is {size}, but must be finite and from 0 up"
        ));
    }
    // A click without a drag leaves an object of no size, which maps use as a marker.
    Ok(match (size.x > 0.0, size.y > 0.0) {
        (false, false) => Vec::new(),
        (true, true) => vec![rounded_box(size, corner, frame)],
        _ => vec![in_place(Shape::segment(frame.origin, frame.point(size)))],
    })
}

/// A box whose corners are quarters of an ellipse with the radii `corner`.
fn rounded_box(size: Vec2, corner: Vec2, frame: Frame) -> (Shape, Vec2) {
    let diagonal = frame.vector(size);
    let (width, height) = (diagonal.x.abs(), diagonal.y.abs());
    let (is_sharp, is_ellipse) = (corner == Vec2::ZERO, corner * 2.0 == size);
    let round_scale = frame.even_scale().filter(|_| corner.x == corner.y);
    let shape = match round_scale {
        _ if is_sharp && frame.is_upright() => Shape::rect(width, height),
        _ if is_ellipse && frame.is_upright() && width == height => Shape::circle(width * 0.5),
        Some(scale) if is_ellipse => Shape::circle(corner.x * scale),
        Some(_) if frame.is_upright() => Shape::capsule(width, height),
        _ => Shape::polygon(rounded_corners(size * 0.5 - corner, corner, frame)),
    };
    (shape, frame.point(size * 0.5))
}

fn rounded_corners(core: Vec2, corner: Vec2, frame: Frame) -> Vec<Vec2> {
    // A chord over the angle a falls r·a²/8 inside its arc.
    let radius = (frame.x.length() * corner.x).max(frame.y.length() * corner.y);
    let needed = FRAC_PI_2 * (radius / (8.0 * CURVE_ERROR)).sqrt();
    let chords = (needed.ceil() as usize).clamp(2, MAX_POLYGON_POINTS / 4 - 1);
    let mut points = Vec::new();
    for (quarter, [x, y]) in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
        .into_iter()
        .enumerate()
    {
        for step in quarter * chords..=(quarter + 1) * chords {
            let arc = Frame::turned(Vec2::ZERO, FRAC_PI_2 * step as f32 / chords as f32).x;
            let point = Vec2::new(x * core.x + arc.x * corner.x, y * core.y + arc.y * corner.y);
            points.push(frame.vector(point));
        }
    }
    points
}
