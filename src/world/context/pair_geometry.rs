use super::body_motion::BodyMotion;
use super::hit_geometry::HitGeometry;
use crate::math::{DVec2, Vec2};
use crate::shape::MinkowskiDifference;

/// The geometry of a candidate pair.
pub(crate) struct PairGeometry<'a> {
    pub difference: MinkowskiDifference<'a>,
    pub bodies: [&'a BodyMotion; 2],
    pub offsets: [DVec2; 2],
}

impl PairGeometry<'_> {
    /// The first shape's centre relative to the second's, when the bodies are this far apart.
    #[inline(always)]
    pub fn between(&self, first: DVec2, second: DVec2) -> DVec2 {
        (first - second) + (self.offsets[0] - self.offsets[1])
    }

    #[inline(always)]
    pub fn start(&self) -> DVec2 {
        self.between(self.bodies[0].origin, self.bodies[1].origin)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> DVec2 {
        self.start() + self.motion() * time
    }

    #[inline(always)]
    pub fn end(&self) -> DVec2 {
        self.at(1.0) + (self.bodies[0].shift.wide() - self.bodies[1].shift.wide())
    }

    #[inline(always)]
    pub fn motion(&self) -> DVec2 {
        self.bodies[0].motion - self.bodies[1].motion
    }

    /// When the later of the two last changed course.
    #[inline(always)]
    pub fn since(&self) -> f64 {
        let [first, second] = [self.bodies[0].since, self.bodies[1].since];
        (if first > second { first } else { second }).into()
    }

    /// Where they meet in the world, with the second body at `second`.
    #[inline(always)]
    pub fn point(&self, at: DVec2, second: DVec2, normal: DVec2) -> Vec2 {
        (second + self.offsets[1] + self.difference.contact_point(at, normal)).narrow()
    }

    #[inline(always)]
    pub fn hit_geometry(
        &self,
        at: DVec2,
        second: DVec2,
        normal: DVec2,
        gap: f64,
        motion: DVec2,
    ) -> HitGeometry {
        HitGeometry {
            point: self.point(at, second, normal),
            ..HitGeometry::without_point(normal, gap, motion)
        }
    }
}
