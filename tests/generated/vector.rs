//! A vector of the judge's own, so that it shares no arithmetic with the library.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use jostle::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

pub const fn xy(x: f64, y: f64) -> Vector {
    Vector { x, y }
}

impl Vector {
    pub const ZERO: Self = xy(0.0, 0.0);

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` is clockwise from this, on screen.
    pub fn cross(self, other: Self) -> f64 {
        self.perp().dot(other)
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Zero stays zero.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-300))
    }

    /// A quarter turn, clockwise on screen.
    pub fn perp(self) -> Self {
        xy(-self.y, self.x)
    }

    /// Clockwise on screen, in radians.
    pub fn turned(self, angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        self * cos + self.perp() * sin
    }

    pub fn min(self, other: Self) -> Self {
        xy(self.x.min(other.x), self.y.min(other.y))
    }

    pub fn max(self, other: Self) -> Self {
        xy(self.x.max(other.x), self.y.max(other.y))
    }
}

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        xy(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        xy(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;
    fn neg(self) -> Self {
        xy(-self.x, -self.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        xy(self.x * factor, self.y * factor)
    }
}

impl From<Vec2> for Vector {
    fn from(vector: Vec2) -> Self {
        xy(vector.x.into(), vector.y.into())
    }
}

impl From<Vector> for Vec2 {
    fn from(vector: Vector) -> Self {
        Self::new(vector.x as f32, vector.y as f32)
    }
}
