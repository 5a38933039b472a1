use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::Rotation;

/// A point or a direction in pixels, with y down.
///
/// Functions take `impl Into<Vec2>`, so `[x, y]` and `(x, y)` work as well.
///
/// ```
/// # use jostle::Vec2;
/// assert_eq!((Vec2::new(1.0, 4.0) + Vec2::X * 2.0).length(), 5.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Vec2 {
    /// Grows to the right.
    pub x: f32,
    /// Grows downward.
    pub y: f32,
}

/// The step's own vector. `f32` would lose a slow body's motion far from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DVec2 {
    pub x: f64,
    pub y: f64,
}

macro_rules! vector_algebra {
    ($vector:ident, $scalar:ty) => {
        impl $vector {
            /// (0, 0).
            pub const ZERO: Self = Self::new(0.0, 0.0);
            /// One pixel to the right.
            pub const X: Self = Self::new(1.0, 0.0);
            /// One pixel down.
            pub const Y: Self = Self::new(0.0, 1.0);

            /// Makes a vector from its parts.
            #[inline]
            pub const fn new(x: $scalar, y: $scalar) -> Self {
                Self { x, y }
            }

            /// The dot product.
            #[inline]
            pub fn dot(self, other: Self) -> $scalar {
                self.x * other.x + self.y * other.y
            }

            /// The length.
            #[inline]
            pub fn length(self) -> $scalar {
                self.length_squared().sqrt()
            }

            /// The length squared, which is cheaper to compare.
            #[inline]
            pub fn length_squared(self) -> $scalar {
                self.dot(self)
            }

            /// The same direction with length 1, or zero if there is no direction.
            #[inline]
            #[must_use]
            pub fn normalize_or_zero(self) -> Self {
                let length = self.length();
                if length > 0.0 && length.is_finite() { self / length } else { Self::ZERO }
            }

            /// Turned a quarter turn, clockwise on screen.
            #[inline]
            #[must_use]
            pub fn perp(self) -> Self {
                Self::new(-self.y, self.x)
            }

            // Plain comparisons are one instruction, and pick the same zero on every CPU.
            #[inline]
            pub(crate) fn min(self, other: Self) -> Self {
                let least = |a: $scalar, b: $scalar| if a < b { a } else { b };
                Self::new(least(self.x, other.x), least(self.y, other.y))
            }

            #[inline]
            pub(crate) fn max(self, other: Self) -> Self {
                let most = |a: $scalar, b: $scalar| if a > b { a } else { b };
                Self::new(most(self.x, other.x), most(self.y, other.y))
            }

            #[inline]
            pub(crate) const fn splat(value: $scalar) -> Self {
                Self::new(value, value)
            }
        }

        vector_algebra!(@operator $vector, Add add, AddAssign add_assign, other: $vector, other.x, other.y);
        vector_algebra!(@operator $vector, Sub sub, SubAssign sub_assign, other: $vector, other.x, other.y);
        vector_algebra!(@operator $vector, Mul mul, MulAssign mul_assign, factor: $scalar, factor, factor);
        vector_algebra!(@operator $vector, Div div, DivAssign div_assign, divisor: $scalar, divisor, divisor);

        impl Neg for $vector {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self::new(-self.x, -self.y)
            }
        }
    };
    (@operator $vector:ident, $op:ident $call:ident, $assign:ident $assign_call:ident,
     $right:ident: $type:ty, $x:expr, $y:expr) => {
        impl $op<$type> for $vector {
            type Output = Self;
            #[inline]
            fn $call(self, $right: $type) -> Self {
                Self::new(self.x.$call($x), self.y.$call($y))
            }
        }

        impl $assign<$type> for $vector {
            #[inline]
            fn $assign_call(&mut self, right: $type) {
                *self = self.$call(right);
            }
        }
    };
}

vector_algebra!(Vec2, f32);
vector_algebra!(DVec2, f64);

impl Vec2 {
    /// Whether neither part is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// The direction of length 1 at an angle in radians, clockwise on screen from +x.
    ///
    /// Like [`rotate`](Self::rotate), it gives the same bits on every platform, which `f32::sin`
    /// and `f32::cos` do not.
    pub fn from_angle(radians: f32) -> Self {
        Self::X.rotate(radians)
    }

    /// Its angle in radians, clockwise on screen from +x, from −π to π. That of zero is 0.
    ///
    /// It undoes [`from_angle`](Self::from_angle), and gives the same bits on every platform.
    pub fn to_angle(self) -> f32 {
        // Adding zero turns -0 into 0, whose sign would otherwise choose a side.
        libm::atan2f(self.y + 0.0, self.x + 0.0)
    }

    /// Turned by an angle in radians, clockwise on screen, just as an object's offsets are.
    ///
    /// ```
    /// # use jostle::Vec2;
    /// assert_eq!(Vec2::new(3.0, 0.0).rotate(std::f32::consts::FRAC_PI_2), Vec2::new(0.0, 3.0));
    /// ```
    #[must_use]
    pub fn rotate(self, radians: f32) -> Self {
        Rotation::new(radians).apply(self.wide()).narrow()
    }

    /// How far it is to another point.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (other.wide() - self.wide()).length() as f32
    }

    /// The point that is this share of the way to `other`: exactly itself at 0, and `other` at 1.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let share = f64::from(share);
        (self.wide() * (1.0 - share) + other.wide() * share).narrow()
    }

    #[inline]
    pub(crate) fn wide(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }
}

impl DVec2 {
    #[inline]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline]
    pub fn narrow(self) -> Vec2 {
        // Adding zero turns -0 into 0, which prints and hashes as users expect.
        Vec2::new(self.x as f32 + 0.0, self.y as f32 + 0.0)
    }

    /// Positive when `other` lies clockwise of `self` on screen.
    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// What is left after removing the part along the unit vector `axis`.
    #[inline]
    pub fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline]
    pub fn clamp_length(self, limit: f64) -> Self {
        if self.length_squared() > limit * limit {
            self.with_length(limit)
        } else {
            self
        }
    }

    /// Out of line, or the root and the division are worked out for every vector.
    #[cold]
    #[inline(never)]
    fn with_length(self, length: f64) -> Self {
        self * (length / self.length())
    }
}

impl Mul<Vec2> for f32 {
    type Output = Vec2;
    #[inline]
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl From<[f32; 2]> for Vec2 {
    #[inline]
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<(f32, f32)> for Vec2 {
    #[inline]
    fn from((x, y): (f32, f32)) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    #[inline]
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl From<Vec2> for (f32, f32) {
    #[inline]
    fn from(vector: Vec2) -> Self {
        (vector.x, vector.y)
    }
}

impl std::fmt::Display for Vec2 {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("(")?;
        self.x.fmt(f)?;
        f.write_str(", ")?;
        self.y.fmt(f)?;
        f.write_str(")")
    }
}

#[cfg(feature = "mint")]
macro_rules! mint_conversions {
    ($($foreign:ident),*) => {$(
        impl From<mint::$foreign<f32>> for Vec2 {
            fn from(value: mint::$foreign<f32>) -> Self {
                Self::new(value.x, value.y)
            }
        }

        impl From<Vec2> for mint::$foreign<f32> {
            fn from(Vec2 { x, y }: Vec2) -> Self {
                Self { x, y }
            }
        }
    )*};
}

#[cfg(feature = "mint")]
mint_conversions!(Vector2, Point2);
