//! Where two convex shapes would touch: a normal, and one or two points along it.
//!
//! A body that turns needs the points, since each gives a torque. They are found whether or not the
//! shapes touch yet.

use super::Convex;
use super::ring::{after, greatest, place_of_greatest};
use crate::math::{DVec2, Rotation};
use crate::tolerances::{GRAZE, KEEP_TOUCH, ON_OUTLINE, REFERENCE_BIAS};

/// Up to this many pairs of corners, trying them all is faster than walking round both shapes.
const FEW_CORNERS: usize = 64;

/// A corner of a convex core, with the normal of the edge that leaves it clockwise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    pub point: DVec2,
    pub normal: DVec2,
}

impl Corner {
    #[inline(always)]
    pub fn turned(&self, rotation: Rotation) -> Self {
        Self {
            point: rotation.apply(self.point),
            normal: rotation.apply(self.normal),
        }
    }
}

impl Convex<'_> {
    /// Lists the corners of its core, moved by `offset`. A circle has one.
    #[inline]
    pub fn list_corners(&self, offset: DVec2, corners: &mut impl Extend<Corner>) {
        let mut spare = Default::default();
        let ring = self.ring(&mut spare);
        corners.extend((0..ring.len()).map(|index| {
            Corner {
                point: ring[index] + offset,
                normal: -(ring[after(index, ring.len())] - ring[index])
                    .perp()
                    .normalize_or_zero(),
            }
        }));
    }
}

/// A convex core that is grown by a radius. Its corners are relative to `origin`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core<'a> {
    pub corners: &'a [Corner],
    pub origin: DVec2,
    pub radius: f64,
}

/// Which shape has the face that gives a manifold its normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Feature {
    FaceOfFirst,
    FaceOfSecond,
    #[default]
    Corners,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactPoint {
    /// On the surface of the first shape.
    pub at: DVec2,
    pub gap: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manifold {
    /// It points at the first shape.
    pub normal: DVec2,
    /// In order along `normal.perp()`. A single point is given twice.
    pub points: [ContactPoint; 2],
    /// With none, the points give only the gap.
    pub count: usize,
    /// How much nearer to the plane than the points is the part that lies beside the face.
    pub overhang: f64,
    pub feature: Feature,
}

/// A flat stretch of a core. `span` is along `normal.perp()`.
struct Face {
    normal: DVec2,
    height: f64,
    span: [f64; 2],
}

impl Core<'_> {
    #[inline(always)]
    fn edge(&self, index: usize) -> [DVec2; 2] {
        let next = after(index, self.corners.len());
        [
            self.origin + self.corners[index].point,
            self.origin + self.corners[next].point,
        ]
    }

    #[inline(always)]
    fn face(&self, index: usize) -> Face {
        let (normal, [start, end]) = (self.corners[index].normal, self.edge(index));
        Face {
            normal,
            height: start.dot(normal),
            span: [start.dot(normal.perp()), end.dot(normal.perp())],
        }
    }

    /// How far its core reaches along a unit direction.
    #[inline(always)]
    fn extent(&self, direction: DVec2) -> f64 {
        let heights = self
            .corners
            .iter()
            .map(|corner| corner.point.dot(direction));
        greatest(heights) + self.origin.dot(direction)
    }

    /// How far the whole shape does.
    #[inline]
    pub fn support(&self, direction: DVec2) -> f64 {
        self.extent(direction) + self.radius
    }

    /// The gap from `other` across a plane whose normal points at this shape.
    #[inline]
    pub fn gap_along(&self, other: &Self, normal: DVec2) -> f64 {
        -self.support(-normal) - other.support(normal)
    }

    /// The edge that faces most nearly against a normal.
    #[inline(always)]
    fn edge_against(&self, normal: DVec2) -> [DVec2; 2] {
        let facing = |index: usize| -self.corners[index].normal.dot(normal);
        self.edge(place_of_greatest(self.corners.len(), facing).0)
    }

    /// The face that the other's core is furthest outside of, and how far.
    #[inline(always)]
    fn separating_face(&self, other: &Self) -> (usize, f64) {
        if self.corners.len() == 1 {
            return (0, f64::MIN);
        }
        let (count, offset) = (other.corners.len(), self.origin - other.origin);
        let is_few = self.corners.len() * count <= FEW_CORNERS;
        let mut nearest = 0;
        place_of_greatest(
            self.corners.len(),
            #[inline(always)]
            |index| {
                let corner = &self.corners[index];
                let depth = |index: usize| -other.corners[index].point.dot(corner.normal);
                let deepest = if is_few {
                    greatest((0..count).map(depth))
                } else {
                    if index == 0 {
                        nearest = place_of_greatest(count, depth).0;
                    }
                    // As the normals go round, so does the corner that is deepest along them.
                    while depth(after(nearest, count)) > depth(nearest) {
                        nearest = after(nearest, count);
                    }
                    depth(nearest)
                };
                -deepest - (corner.point + offset).dot(corner.normal)
            },
        )
    }

    /// The same core, in a form from which the compiler can tell its count of corners.
    #[inline(always)]
    fn with_count(&self, count: usize) -> Self {
        Self {
            corners: &self.corners[..count],
            ..*self
        }
    }
}

impl Manifold {
    /// Of the features that are nearest each other, or that overlap least.
    #[inline]
    pub fn between(first: &Core<'_>, second: &Core<'_>) -> Self {
        // Boxes and circles get copies of their own, with no loops.
        match (first.corners.len(), second.corners.len()) {
            (4, 4) => Self::of_cores(&first.with_count(4), &second.with_count(4)),
            (4, 1) => Self::of_cores(&first.with_count(4), &second.with_count(1)),
            (1, 4) => Self::of_cores(&first.with_count(1), &second.with_count(4)),
            _ => Self::of_cores(first, second),
        }
    }

    #[inline(always)]
    fn of_cores(first: &Core<'_>, second: &Core<'_>) -> Self {
        if first.corners.len() + second.corners.len() == 2 {
            let centers = [first.edge(0)[0], second.edge(0)[0]];
            return Self::of_corners(centers, [first.radius, second.radius], -DVec2::Y);
        }
        let (own, other) = (first.separating_face(second), second.separating_face(first));
        // Of two capsules that lie end to end, either face may show that the cores are apart.
        let is_apart = own.1.max(other.1) > -ON_OUTLINE;
        if own.1 > other.1 + REFERENCE_BIAS {
            Self::against_face(second, first, own, is_apart).flipped()
        } else {
            Self::against_face(first, second, other, is_apart)
        }
    }

    /// As if the far side of the second shape along `normal` were a face, `widening` longer at each
    /// end. It has no points if the first shape is beside that face.
    pub fn along(first: &Core<'_>, second: &Core<'_>, normal: DVec2, widening: f64) -> Self {
        let height = second.extent(normal);
        let points = second
            .corners
            .iter()
            .map(|corner| corner.point + second.origin);
        let span = points
            .filter(|point| point.dot(normal) >= height - KEEP_TOUCH)
            .map(|point| point.dot(normal.perp()))
            .fold([f64::MAX, f64::MIN], |[low, high], at| {
                [low.min(at - widening), high.max(at + widening)]
            });
        let face = Face {
            normal,
            height,
            span,
        };
        let radii = [first.radius, second.radius];
        Self::clipped(first.edge_against(normal), &face, radii)
    }

    #[inline(always)]
    fn against_face(
        first: &Core<'_>,
        second: &Core<'_>,
        (index, apart): (usize, f64),
        is_apart: bool,
    ) -> Self {
        let (face, radii) = (second.face(index), [first.radius, second.radius]);
        let (edge, tangent) = (first.edge_against(face.normal), face.normal.perp());
        let mut manifold = Self::clipped(edge, &face, radii);
        let deepest = edge[usize::from(edge[1].dot(face.normal) < edge[0].dot(face.normal))];
        let along = deepest.dot(tangent);
        if along > face.span[0] + GRAZE && along < face.span[1] - GRAZE {
            return manifold;
        }
        let is_past_end = 2.0 * along > face.span[0] + face.span[1];
        let (corner, outward) = if is_past_end {
            (second.edge(index)[1], tangent)
        } else {
            (second.edge(index)[0], -tangent)
        };
        let nearest = nearest_end(edge, corner);
        if let Some(end) = nearest.filter(|end| is_apart && (*end - corner).dot(outward) > 0.0)
            && (radii != [0.0; 2] || (end - corner).length_squared() > KEEP_TOUCH * KEEP_TOUCH)
        {
            return Self::of_corners([end, corner], radii, face.normal);
        }
        if manifold.count == 0 {
            let point = ContactPoint {
                at: deepest - face.normal * radii[0],
                gap: apart - radii[0] - radii[1],
            };
            (manifold.points, manifold.count) = ([point; 2], 1);
        }
        if radii == [0.0; 2] && first.extent(-outward) + corner.dot(outward) < KEEP_TOUCH {
            manifold.feature = Feature::Corners;
        }
        manifold
    }

    #[inline(always)]
    fn of_corners([own, other]: [DVec2; 2], radii: [f64; 2], fallback: DVec2) -> Self {
        let distance = (own - other).length();
        let normal = if distance > ON_OUTLINE {
            (own - other) * (1.0 / distance)
        } else {
            fallback
        };
        let point = ContactPoint {
            at: own - normal * radii[0],
            gap: distance - radii[0] - radii[1],
        };
        Self {
            normal,
            points: [point; 2],
            count: 1,
            overhang: 0.0,
            feature: Feature::Corners,
        }
    }

    /// The part of an edge of the first shape that is over a face of the second.
    #[inline(always)]
    fn clipped([last, first]: [DVec2; 2], face: &Face, radii: [f64; 2]) -> Self {
        let tangent = face.normal.perp();
        let (low, high) = (first.dot(tangent), last.dot(tangent));
        let is_over = high >= face.span[0] && low <= face.span[1];
        let mut ends = [first, last];
        if is_over && low < face.span[0] {
            ends[0] = first + (last - first) * ((face.span[0] - low) / (high - low));
        }
        if is_over && high > face.span[1] {
            ends[1] = first + (last - first) * ((face.span[1] - low) / (high - low));
        }
        let point = |end: DVec2| ContactPoint {
            at: end - face.normal * radii[0],
            gap: end.dot(face.normal) - face.height - radii[0] - radii[1],
        };
        let lowest = |[a, b]: [DVec2; 2]| a.dot(face.normal).min(b.dot(face.normal));
        Self {
            normal: face.normal,
            points: [point(ends[0]), point(ends[1])],
            count: usize::from(is_over) * (1 + usize::from(ends[0] != ends[1])),
            overhang: lowest(ends) - lowest([first, last]),
            feature: Feature::FaceOfSecond,
        }
    }

    /// The same, with the shapes the other way round.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        let across = |point: ContactPoint| ContactPoint {
            at: point.at - self.normal * point.gap,
            ..point
        };
        Self {
            normal: -self.normal,
            points: [across(self.points[1]), across(self.points[0])],
            count: self.count,
            overhang: self.overhang,
            feature: match self.feature {
                Feature::FaceOfFirst => Feature::FaceOfSecond,
                Feature::FaceOfSecond => Feature::FaceOfFirst,
                Feature::Corners => Feature::Corners,
            },
        }
    }

    #[inline(always)]
    pub fn deepest(&self) -> ContactPoint {
        self.points[usize::from(self.points[1].gap < self.points[0].gap)]
    }

    /// The middle of the points that are about as deep as the deepest.
    #[inline(always)]
    pub fn middle(&self) -> ContactPoint {
        let [first, second] = self.points;
        if (first.gap - second.gap).abs() > KEEP_TOUCH {
            return self.deepest();
        }
        ContactPoint {
            at: (first.at + second.at) * 0.5,
            gap: 0.5 * (first.gap + second.gap),
        }
    }
}

/// The end of an edge that is nearest to a point, unless somewhere between its ends is nearer.
#[inline(always)]
fn nearest_end([start, end]: [DVec2; 2], point: DVec2) -> Option<DVec2> {
    if (point - start).dot(end - start) <= 0.0 {
        Some(start)
    } else {
        ((point - end).dot(end - start) >= 0.0).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capsules_that_lie_end_to_end_meet_at_their_ends() {
        let core_along = |end: DVec2| {
            [-end, end].map(|point| Corner {
                point,
                normal: point.perp().normalize_or_zero(),
            })
        };
        // Slight kinks and offsets, at which one core straddles the line of the other.
        for (kink, offset) in (-8..=8).flat_map(|kink| (-8..=8).map(move |offset| (kink, offset))) {
            let level = core_along(DVec2::new(10.0, 0.0));
            let kinked = core_along(DVec2::new(10.0, 5e-4 * f64::from(kink)));
            let core = |corners, origin| Core {
                corners,
                origin,
                radius: 2.5,
            };
            let origin = DVec2::new(25.0, 5e-4 * f64::from(offset));
            let manifold = Manifold::between(&core(&kinked, origin), &core(&level, DVec2::ZERO));
            let (gap, normal) = (manifold.deepest().gap, manifold.normal);
            assert!(
                gap.abs() < 1e-3 && normal.x > 0.999,
                "{gap} along {normal:?}"
            );
        }
    }
}
