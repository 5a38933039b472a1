use super::{DVec2, Vec2};
use crate::tolerances::QUARTER_TURN_ROUNDING;

/// Where a shape is placed: a position and an angle.
///
/// A bare position converts to an unturned pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The shape's origin, in pixels.
    pub position: Vec2,
    /// Radians, clockwise on screen.
    pub angle: f32,
}

impl Pose {
    /// A pose turned by `angle` radians, clockwise on screen.
    pub fn new(position: impl Into<Vec2>, angle: f32) -> Self {
        Self {
            position: position.into(),
            angle,
        }
    }

    /// Where a point given relative to this pose lies in the world.
    pub fn transform_point(self, local: impl Into<Vec2>) -> Vec2 {
        (self.position.wide() + Rotation::new(self.angle).apply(local.into().wide())).narrow()
    }
}

impl<P: Into<Vec2>> From<P> for Pose {
    fn from(position: P) -> Self {
        Self::new(position, 0.0)
    }
}

/// An angle as the direction that it turns +x into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotation(DVec2);

impl Rotation {
    pub const NONE: Self = Self(DVec2::X);

    #[inline]
    pub fn new(angle: impl Into<f64>) -> Self {
        let angle = angle.into();
        if angle == 0.0 {
            Self::NONE
        } else {
            Self::turned(angle)
        }
    }

    fn turned(angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        Self(if sin.abs() < QUARTER_TURN_ROUNDING {
            DVec2::new(cos.signum(), 0.0)
        } else if cos.abs() < QUARTER_TURN_ROUNDING {
            DVec2::new(0.0, sin.signum())
        } else {
            DVec2::new(cos, sin)
        })
    }

    /// A turn within a step, which is mostly small enough for a series. None is rounded away.
    #[inline]
    pub fn by(angle: f64) -> Self {
        let square = angle * angle;
        if square > 0.01 {
            let (sin, cos) = libm::sincos(angle);
            return Self(DVec2::new(cos, sin));
        }
        let series = |divisors: [f64; 4]| {
            divisors
                .iter()
                .fold(1.0, |sum, divisor| 1.0 - sum * square * (1.0 / divisor))
        };
        Self(DVec2::new(
            series([56.0, 30.0, 12.0, 2.0]),
            angle * series([72.0, 42.0, 20.0, 6.0]),
        ))
    }

    /// Whether this is a whole number of quarter turns.
    #[inline]
    pub fn is_square(self) -> bool {
        self.0.x == 0.0 || self.0.y == 0.0
    }

    #[inline]
    pub fn apply(self, vector: DVec2) -> DVec2 {
        self.0 * vector.x + self.0.perp() * vector.y
    }

    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self(next.apply(self.0))
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self(DVec2::new(self.0.x, -self.0.y))
    }
}
