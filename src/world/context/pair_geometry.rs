use super::body_motion::Mover;
use super::hit_geometry::Touch;
use crate::math::{DVec2, Vec2};
use crate::shape::Obstacle;

/// The geometry of a link.
pub(crate) struct Meeting<'a> {
    pub obstacle: Obstacle<'a>,
    pub movers: [&'a Mover; 2],
    pub offsets: [DVec2; 2],
}

impl Meeting<'_> {
    /// The first shape's centre relative to the second's, when the movers are this far apart.
    #[inline(always)]
    pub fn between(&self, first: DVec2, second: DVec2) -> DVec2 {
        (first - second) + (self.offsets[0] - self.offsets[1])
    }

    #[inline(always)]
    pub fn start(&self) -> DVec2 {
        self.between(self.movers[0].origin, self.movers[1].origin)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> DVec2 {
        self.start() + self.motion() * time
    }

    #[inline(always)]
    pub fn end(&self) -> DVec2 {
        self.at(1.0) + (self.movers[0].shift.wide() - self.movers[1].shift.wide())
    }

    #[inline(always)]
    pub fn motion(&self) -> DVec2 {
        self.movers[0].motion - self.movers[1].motion
    }

    /// When the later of the two last changed course.
    #[inline(always)]
    pub fn since(&self) -> f64 {
        let [first, second] = [self.movers[0].since, self.movers[1].since];
        (if first > second { first } else { second }).into()
    }

    /// Where they meet in the world, with the second mover at `second`.
    #[inline(always)]
    pub fn point(&self, at: DVec2, second: DVec2, normal: DVec2) -> Vec2 {
        (second + self.offsets[1] + self.obstacle.contact_point(at, normal)).narrow()
    }

    #[inline(always)]
    pub fn touch(&self, at: DVec2, second: DVec2, normal: DVec2, gap: f64, motion: DVec2) -> Touch {
        Touch {
            point: self.point(at, second, normal),
            ..Touch::without_point(normal, gap, motion)
        }
    }
}
