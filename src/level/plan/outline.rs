//! Turns the outlines that an editor draws into convex shapes.

use std::f32::consts::FRAC_PI_2;

use super::Context;
use super::convex::{self, Flaw};
use super::settings::{Behaviour, Material, OneWay};
use crate::level::budget::MAX_POINTS;
use crate::level::fault::Cause;
use crate::level::model::Outline;
use crate::level::warning::Topic;
use crate::limits::{MAX_POLYGON_POINTS, MIN_SIZE};
use crate::{Shape, Vec2};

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
        let x = Vec2::X.rotate(angle);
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
    (outline, size): (&Outline, Vec2),
    frame: Frame,
    behaviour: Behaviour,
    context: &mut Context<'_>,
) -> Result<Vec<Part>, Cause> {
    let shapes = match outline {
        Outline::Point | Outline::Text => Vec::new(),
        Outline::Polygon(_) => polygon(points(outline, frame)?, context)?,
        Outline::Polyline(_) => segments(points(outline, frame)?),
        _ => Vec::from_iter(solid(outline, size, frame)?),
    };
    context.budgets.shapes.spend(shapes.len())?;
    let part = |(shape, offset)| Part {
        shape,
        offset,
        one_way: behaviour.one_way.map(|side| match side {
            OneWay::Up => -Vec2::Y,
            OneWay::Turned => frame.up(),
        }),
        material: behaviour.material,
    };
    Ok(shapes.into_iter().map(part).collect())
}

/// The points of a polygon or a polyline.
pub(super) fn points(outline: &Outline, frame: Frame) -> Result<Vec<Vec2>, Cause> {
    if outline.points().len() > MAX_POINTS {
        return Err(format!("it has more than {MAX_POINTS} points"));
    }
    let place = |&point: &Vec2| {
        Some(frame.point(point))
            .filter(|point| point.is_finite())
            .ok_or_else(|| format!("its point {point} is not at a finite position"))
    };
    outline.points().iter().map(place).collect()
}

fn polygon(mut corners: Vec<Vec2>, context: &mut Context<'_>) -> Result<Vec<(Shape, Vec2)>, Cause> {
    let split = convex::split(corners.clone());
    // The limit on shapes already bounds the small polygons that give any.
    if split.is_err() || corners.len() > MAX_POLYGON_POINTS {
        context.budgets.corners.spend(corners.len())?;
    }
    let text = match split {
        Ok(pieces) => {
            let in_place = |piece| (Shape::polygon(piece), Vec2::ZERO);
            return Ok(pieces.into_iter().map(in_place).collect());
        }
        Err(Flaw::NoArea) => "the polygon has no area, so it collides as a line",
        Err(Flaw::CrossesItself) => {
            corners.push(corners[0]);
            "the polygon crosses itself, so only its edges collide"
        }
    };
    context.warn(Topic::Polygon, || text.into());
    Ok(segments(corners))
}

fn segments(mut points: Vec<Vec2>) -> Vec<(Shape, Vec2)> {
    points.dedup_by(|next, last| (*next - *last).length() < MIN_SIZE);
    let segment = |ends: &[Vec2]| (Shape::segment(ends[0], ends[1]), Vec2::ZERO);
    points.windows(2).map(segment).collect()
}

/// A rectangle, an ellipse or a capsule.
fn solid(outline: &Outline, size: Vec2, frame: Frame) -> Result<Option<(Shape, Vec2)>, Cause> {
    if !size.is_finite() {
        return Err(format!("its size is {size}, but must be finite"));
    }
    // A negative size reaches left or up from the origin.
    let frame = frame.around(Frame::at(Vec2::new(size.x.min(0.0), size.y.min(0.0))));
    let size = Vec2::new(size.x.abs(), size.y.abs());
    let (corner, least) = match outline {
        Outline::Ellipse => (size * 0.5, 2.0 * MIN_SIZE),
        Outline::Capsule => (Vec2::new(0.5, 0.5) * size.x.min(size.y), MIN_SIZE),
        _ => (Vec2::ZERO, MIN_SIZE),
    };
    let is_thin = |side: Vec2| side.length() < least;
    // A slip of the mouse leaves a side that is shorter than any shape's.
    Ok(match [frame.x * size.x, frame.y * size.y].map(is_thin) {
        [true, true] => None,
        [false, false] => Some(rounded_box(size, corner, frame)),
        _ => Some((Shape::segment(frame.origin, frame.point(size)), Vec2::ZERO)),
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
            let arc = Vec2::X.rotate(FRAC_PI_2 * step as f32 / chords as f32);
            let point = Vec2::new(x * core.x + arc.x * corner.x, y * core.y + arc.y * corner.y);
            points.push(frame.vector(point));
        }
    }
    points
}
