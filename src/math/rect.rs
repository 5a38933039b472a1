use super::Vec2;

/// An upright rectangle in pixels.
///
/// ```
/// # use jostle::Rect;
/// let tile = Rect::new(0.0, 0.0, 16.0, 16.0);
/// assert_eq!(tile, Rect::from_center([8.0, 8.0], [16.0, 16.0]));
/// assert!(!tile.overlaps(Rect::new(16.0, 0.0, 16.0, 16.0))); // touching is not overlapping
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Rect {
    /// Overlaps nothing, and leaves any rectangle unchanged in a union.
    pub(crate) const EMPTY: Self = Self {
        min: Vec2::splat(f32::INFINITY),
        max: Vec2::splat(f32::NEG_INFINITY),
    };

    /// From the top-left corner and the size, as in SDL.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            min: Vec2::new(x, y),
            max: Vec2::new(x + width, y + height),
        }
    }

    /// From two opposite corners, in either order.
    #[inline]
    pub fn from_corners(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        let (a, b) = (a.into(), b.into());
        // The operands are swapped so that a NaN in either corner survives, to be refused later.
        Self {
            min: a.min(b),
            max: b.max(a),
        }
    }

    /// From the centre and the full size.
    #[inline]
    pub fn from_center(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (center, half) = (center.into(), size.into() * 0.5);
        Self {
            min: center - half,
            max: center + half,
        }
    }

    /// The top-left corner.
    #[inline]
    pub const fn min(self) -> Vec2 {
        self.min
    }

    /// The bottom-right corner.
    #[inline]
    pub const fn max(self) -> Vec2 {
        self.max
    }

    /// The centre.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether the point is inside or on an edge.
    #[inline]
    pub fn contains_point(self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        self.contains(Self {
            min: point,
            max: point,
        })
    }

    /// Whether the two overlap. Rectangles that only touch do not.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x < other.max.x)
            & (other.min.x < self.max.x)
            & (self.min.y < other.max.y)
            & (other.min.y < self.max.y)
    }

    /// Grown by `margin` on every side.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - Vec2::splat(margin),
            max: self.max + Vec2::splat(margin),
        }
    }

    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        (self.min.x <= other.min.x)
            & (other.max.x <= self.max.x)
            & (self.min.y <= other.min.y)
            & (other.max.y <= self.max.y)
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Finite, and not inside out.
    #[inline]
    pub(crate) fn is_valid(self) -> bool {
        self.min.is_finite()
            && self.max.is_finite()
            && self.min.x <= self.max.x
            && self.min.y <= self.max.y
    }
}

impl std::fmt::Display for Rect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}
