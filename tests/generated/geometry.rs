//! Distances between convex shapes, written apart from the library's.

use crate::vector::{Vector, xy};

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vector>) -> Self {
        let boxes = points.into_iter().map(|at| Self { min: at, max: at });
        boxes.reduce(Self::union).unwrap()
    }

    pub fn union(self, other: Self) -> Self {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Self { min, max }
    }

    pub fn moved(self, by: Vector) -> Self {
        let (min, max) = (self.min + by, self.max + by);
        Self { min, max }
    }

    pub fn grown(self, by: f64) -> Self {
        let (min, max) = (self.min - xy(by, by), self.max + xy(by, by));
        Self { min, max }
    }

    pub fn size(self) -> Vector {
        self.max - self.min
    }

    pub fn center(self) -> Vector {
        (self.min + self.max) * 0.5
    }
}

/// How far apart two shapes are, or less than zero how deep they overlap.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub distance: f64,
    /// From the first shape to the second.
    pub normal: Vector,
}

/// All that is within a radius of a point, a segment or a convex polygon.
#[derive(Clone, Debug)]
pub struct Hull {
    pub corners: Vec<Vector>,
    /// Outward, of the edge that starts at each corner. A point has none.
    normals: Vec<Vector>,
    pub radius: f64,
    pub bounds: Bounds,
}

impl Hull {
    /// The corners go clockwise on screen.
    pub fn new(corners: Vec<Vector>, radius: f64) -> Self {
        let count = if corners.len() > 1 { corners.len() } else { 0 };
        let normal = |edge: usize| (corners[edge] - corners[(edge + 1) % count]).perp().unit();
        Self {
            normals: (0..count).map(normal).collect(),
            bounds: Bounds::around(corners.iter().copied()).grown(radius),
            corners,
            radius,
        }
    }

    pub fn point() -> Self {
        Self::new(vec![Vector::ZERO], 0.0)
    }

    pub fn turned(&self, angle: f64) -> Self {
        let corners = self.corners.iter().map(|corner| corner.turned(angle));
        Self::new(corners.collect(), self.radius)
    }

    pub fn moved(&self, by: Vector) -> Self {
        let corners = self.corners.iter().map(|&corner| corner + by);
        Self::new(corners.collect(), self.radius)
    }

    /// The gap to a shape whose origin is at `offset` from this one's.
    pub fn gap(&self, other: &Self, offset: Vector) -> Gap {
        self.gap_within(other, offset, f64::INFINITY).unwrap()
    }

    /// The same, unless it is more than `limit`.
    pub fn gap_within(&self, other: &Self, offset: Vector, limit: f64) -> Option<Gap> {
        let radii = self.radius + other.radius;
        let (own, theirs) = (
            self.best_face(other, offset),
            other.best_face(self, -offset),
        );
        let (mut distance, mut normal) = if own.0 >= theirs.0 {
            own
        } else {
            (theirs.0, -theirs.1)
        };
        if distance - radii > limit {
            return None;
        }
        // Faces give the depth of cores that overlap, but only a bound for those that are apart.
        if distance > -1e-9 || distance == f64::NEG_INFINITY {
            let (out, back) = (
                self.shortest_way(other, offset),
                other.shortest_way(self, -offset),
            );
            let is_out = out.dot(out) <= back.dot(back);
            let way = if is_out { out } else { -back };
            distance = way.length();
            if distance > 1e-9 {
                normal = way * (1.0 / distance);
            }
        }
        distance -= radii;
        (distance <= limit).then_some(Gap { distance, normal })
    }

    /// The face that the other core is furthest in front of: how far, and its normal.
    fn best_face(&self, other: &Self, offset: Vector) -> (f64, Vector) {
        let mut best = (f64::NEG_INFINITY, xy(1.0, 0.0));
        for (&corner, &normal) in self.corners.iter().zip(&self.normals) {
            let heights = other.corners.iter().map(|point| point.dot(normal));
            let least = heights.fold(f64::MAX, |a, b| if a < b { a } else { b });
            let distance = least + (offset - corner).dot(normal);
            if distance > best.0 {
                best = (distance, normal);
            }
        }
        best
    }

    /// From this core's outline to the nearest of the other's corners.
    fn shortest_way(&self, other: &Self, offset: Vector) -> Vector {
        let (mut best, mut from) = (xy(1e100, 0.0), self.corners[self.corners.len() - 1]);
        for &to in &self.corners {
            let edge = to - from;
            let scale = 1.0 / edge.dot(edge).max(1e-300);
            for &corner in &other.corners {
                let reach = corner + offset - from;
                let way = reach - edge * (reach.dot(edge) * scale).clamp(0.0, 1.0);
                if way.dot(way) < best.dot(best) {
                    best = way;
                }
            }
            from = to;
        }
        best
    }

    /// The least gap while the offset goes in a straight line. It is convex along that line.
    pub fn least_gap(&self, other: &Self, mut from: Vector, mut to: Vector) -> f64 {
        for _ in 0..24 {
            let third = (to - from) * (1.0 / 3.0);
            if self.gap(other, from + third).distance < self.gap(other, to - third).distance {
                to = to - third;
            } else {
                from += third;
            }
        }
        self.gap(other, from).distance
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

    use crate::plan::Form;
    use crate::vector::xy;

    #[test]
    fn gaps_are_those_of_geometry() {
        let [square, circle, capsule, segment] = [
            Form::Rect(xy(10.0, 10.0)),
            Form::Circle(2.0),
            Form::Capsule(xy(4.0, 20.0)),
            Form::Segment(xy(10.0, 0.0)),
        ]
        .map(|form| form.hulls().remove(0));
        let (diamond, upright) = (square.turned(FRAC_PI_4), segment.turned(FRAC_PI_2));
        for (first, second, offset, expected) in [
            (&circle, &circle, xy(3.0, 4.0), 1.0),
            (&square, &square, xy(9.0, 3.0), -1.0),
            (&square, &square, xy(13.0, 14.0), 5.0),
            (&square, &circle, xy(8.0, 9.0), 3.0),
            (&square, &circle, xy(1.0, -4.0), -3.0),
            (&square, &diamond, xy(12.0, 1.0), 7.0 - 5.0 * SQRT_2),
            (&capsule, &circle, xy(0.0, 11.0), -1.0),
            (&capsule, &capsule, xy(3.0, 5.0), -1.0),
            (&segment, &segment, xy(23.0, 0.0), 3.0),
            (&segment, &upright, xy(1.0, 8.0), -2.0),
        ] {
            let (gap, back) = (first.gap(second, offset), second.gap(first, -offset));
            assert!((gap.distance - expected).abs() < 1e-9, "{gap:?} {expected}");
            assert!((back.distance - expected).abs() < 1e-9, "{back:?}");
            assert!(gap.normal.dot(offset) > 0.0 && back.normal.dot(offset) < 0.0);
        }
        assert!((circle.least_gap(&circle, xy(-9.0, 1.0), xy(30.0, 1.0)) + 3.0).abs() < 1e-4);
    }
}
