//! The area of shapes and how it is spread, from which mass, centre of mass and inertia follow.

use std::f64::consts::PI;
use std::ops::AddAssign;

use super::{Shape, ShapeKind, TileMap};
use crate::math::{DVec2, Rotation, Vec2};
use crate::tolerances::SEGMENT_WIDTH;

/// Of a shape or of several, at density 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MassProperties {
    pub area: f64,
    pub centroid: DVec2,
    /// The polar moment of the area about the centroid.
    pub moment: f64,
}

impl MassProperties {
    /// Turned about the origin, and then moved.
    pub fn placed(self, offset: DVec2, rotation: Rotation) -> Self {
        Self {
            centroid: offset + rotation.apply(self.centroid),
            ..self
        }
    }

    /// By the parallel axis theorem.
    pub fn moment_about(&self, point: DVec2) -> f64 {
        self.moment + self.area * (self.centroid - point).length_squared()
    }

    fn centred(area: f64, moment: f64) -> Self {
        Self {
            area,
            centroid: DVec2::ZERO,
            moment,
        }
    }

    fn rect(size: DVec2) -> Self {
        let area = size.x * size.y;
        Self::centred(area, area * size.length_squared() / 12.0)
    }

    pub fn disc(radius: f64) -> Self {
        let area = PI * radius * radius;
        Self::centred(area, 0.5 * area * radius * radius)
    }

    /// A box, and the two halves of a disc moved out to its ends.
    fn capsule(size: DVec2) -> Self {
        let (radius, half) = (0.5 * size.x.min(size.y), 0.5 * (size.x - size.y).abs());
        let (middle, ends) = (
            Self::rect(DVec2::new(half, radius) * 2.0),
            Self::disc(radius),
        );
        // A half disc's centroid is this far from its flat side.
        let bulge = 4.0 * radius / (3.0 * PI);
        Self::centred(
            middle.area + ends.area,
            middle.moment + ends.moment + ends.area * half * (half + 2.0 * bulge),
        )
    }

    fn rod(from: DVec2, to: DVec2) -> Self {
        let length = (to - from).length();
        let area = length * SEGMENT_WIDTH;
        Self::centred(area, area * length * length / 12.0).placed((from + to) * 0.5, Rotation::NONE)
    }

    /// A fan of triangles from the first corner.
    fn polygon(corners: &[Vec2]) -> Self {
        let mut sum = Self::default();
        for edge in corners.windows(2).skip(1) {
            let [a, b, c] = [corners[0], edge[0], edge[1]].map(Vec2::wide);
            let area = 0.5 * (b - a).cross(c - a);
            let sides: f64 = [b - a, c - b, a - c]
                .map(DVec2::length_squared)
                .iter()
                .sum();
            sum += Self {
                area,
                centroid: (a + b + c) / 3.0,
                moment: area * sides / 36.0,
            };
        }
        sum
    }

    fn tiles(map: &TileMap) -> Self {
        let mut sum = Self::default();
        for row in 0..map.rows() {
            for column in 0..map.columns() {
                for part in map.parts(column, row) {
                    sum += part.shape.mass_properties().placed(
                        map.corner(column, row) + part.pose.position.wide(),
                        Rotation::new(part.pose.angle),
                    );
                }
            }
        }
        sum
    }
}

/// Moments are kept about the centroid, so a small shape far from the origin loses no digits.
impl AddAssign for MassProperties {
    fn add_assign(&mut self, other: Self) {
        let area = self.area + other.area;
        if area > 0.0 {
            let centroid = self.centroid + (other.centroid - self.centroid) * (other.area / area);
            *self = Self {
                area,
                centroid,
                moment: self.moment_about(centroid) + other.moment_about(centroid),
            };
        }
    }
}

impl Shape {
    pub(crate) fn mass_properties(&self) -> MassProperties {
        match self.kind() {
            ShapeKind::Rect(size) => MassProperties::rect(size.wide()),
            ShapeKind::Circle(radius) => MassProperties::disc(radius.into()),
            ShapeKind::Capsule(size) => MassProperties::capsule(size.wide()),
            ShapeKind::Polygon(corners) => MassProperties::polygon(corners),
            ShapeKind::Segment([from, to]) => MassProperties::rod(from.wide(), to.wide()),
            ShapeKind::Tiles(map) => MassProperties::tiles(map),
        }
    }
}
