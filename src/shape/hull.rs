use smallvec::SmallVec;

use super::ring::{after, greatest};
use crate::limits::MAX_POLYGON_POINTS;
use crate::math::{DVec2, Rect, Rotation, Vec2};
use crate::tolerances::SEGMENT_SKIN;

/// Holds the corners of turned hulls. Any one shape fits without allocating.
pub(crate) type Vertices = SmallVec<[DVec2; MAX_POLYGON_POINTS]>;

const COUNT_BITS: u32 = 7;

/// A convex core grown by a radius, already turned to face the world.
///
/// The core of a box, a circle or an upright capsule is just its half-extents. Any other keeps
/// its corners in a [`Vertices`] pool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hull {
    /// From the owner's position to the centre of the core's bounds.
    pub offset: Vec2,
    half: Vec2,
    radius: f32,
    /// The first corner's place in the pool, then the count in the low bits. Zero if upright.
    corners: u32,
}

impl Hull {
    #[inline]
    pub fn upright(offset: DVec2, half: Vec2, radius: f32) -> Self {
        Self {
            offset: Vec2::new(offset.x as f32, offset.y as f32),
            half,
            radius,
            corners: 0,
        }
    }

    pub fn rounded_box(
        offset: DVec2,
        half: Vec2,
        radius: f32,
        rotation: Rotation,
        pool: &mut Vertices,
    ) -> Self {
        if rotation.is_square() || half == Vec2::ZERO {
            return Self::upright(offset, rotation.apply(half.wide()).abs().narrow(), radius);
        }
        if half.x == 0.0 || half.y == 0.0 {
            return Self::polygon(offset, &[-half, half], radius, rotation, pool);
        }
        let flipped = Vec2::new(half.x, -half.y);
        Self::polygon(
            offset,
            &[-half, flipped, half, -flipped],
            radius,
            rotation,
            pool,
        )
    }

    pub fn polygon(
        offset: DVec2,
        corners: &[Vec2],
        radius: f32,
        rotation: Rotation,
        pool: &mut Vertices,
    ) -> Self {
        let start = pool.len();
        pool.extend(
            corners
                .iter()
                .map(|corner| offset + rotation.apply(corner.wide())),
        );
        Self::centred(&mut pool[start..], start, radius)
    }

    /// Turns it about its owner's position.
    pub fn turn(&mut self, rotation: Rotation, pool: &mut Vertices) {
        let offset = self.offset.wide();
        if !self.is_rotated() {
            *self = Self::rounded_box(
                rotation.apply(offset),
                self.half,
                self.radius,
                rotation,
                pool,
            );
            return;
        }
        let (start, count) = (self.corners >> COUNT_BITS, self.corners % (1 << COUNT_BITS));
        let placed = &mut pool[start as usize..][..count as usize];
        placed
            .iter_mut()
            .for_each(|corner| *corner = rotation.apply(*corner + offset));
        *self = Self::centred(placed, start as usize, self.radius);
    }

    /// The hull of the corners from `start` on in a pool, which it makes relative to their centre.
    #[inline]
    fn centred(placed: &mut [DVec2], start: usize, radius: f32) -> Self {
        let first = placed.first().copied().unwrap_or_default();
        let (min, max) = placed
            .iter()
            .fold((first, first), |(min, max), &at| (min.min(at), max.max(at)));
        let center = ((min + max) * 0.5).narrow();
        placed
            .iter_mut()
            .for_each(|corner| *corner -= center.wide());
        let half = (max - center.wide()).max(center.wide() - min).narrow();
        Self {
            offset: center,
            half,
            radius,
            corners: (start as u32) << COUNT_BITS | placed.len() as u32,
        }
    }

    /// The same hull, with its corners copied to another pool.
    #[inline]
    pub fn moved(self, from: &Vertices, to: &mut Vertices) -> Self {
        if self.corners == 0 {
            return self;
        }
        let (start, corners) = (to.len() as u32, self.convex(from).corners());
        to.extend_from_slice(corners);
        Self {
            corners: start << COUNT_BITS | corners.len() as u32,
            ..self
        }
    }

    /// Gives a segment its [`SEGMENT_SKIN`].
    #[inline]
    pub fn with_some_thickness(self) -> Self {
        let is_line = self.corners % (1 << COUNT_BITS) == 2 && self.radius == 0.0;
        Self {
            radius: if is_line { SEGMENT_SKIN } else { self.radius },
            ..self
        }
    }

    #[inline]
    pub fn is_rotated(&self) -> bool {
        self.corners != 0
    }

    /// Half the size of the bounds.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        self.half + Vec2::splat(self.radius)
    }

    /// Covers the hull while its owner goes from one position to another.
    #[inline(always)]
    pub fn swept_bounds(&self, from: DVec2, to: DVec2, margin: f32) -> Rect {
        let narrow = |at: DVec2| Vec2::new(at.x as f32, at.y as f32);
        let half_way = (to - from) * 0.5;
        let center = narrow(from + half_way + self.offset.wide());
        let reach = narrow(half_way.abs()) + self.half + Vec2::splat(self.radius + margin);
        // The roundings to f32 must not make the rectangle smaller than the truth.
        let reach =
            reach + (Vec2::new(center.x.abs(), center.y.abs()) + reach) * (3.0 * f32::EPSILON);
        Rect {
            min: center - reach,
            max: center + reach,
        }
    }

    #[inline(always)]
    pub fn convex<'a>(&self, pool: &'a Vertices) -> Convex<'a> {
        Convex {
            half: self.half.wide(),
            radius: self.radius.into(),
            pool: Some(pool),
            corners: self.corners,
        }
    }
}

/// A [`Hull`] with its corners at hand, centred on the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Convex<'a> {
    pub half: DVec2,
    pub radius: f64,
    /// As in [`Hull`]. They are looked up only when needed, so upright shapes never pay for it.
    corners: u32,
    pool: Option<&'a Vertices>,
}

impl<'a> Convex<'a> {
    #[inline]
    pub fn upright(half: DVec2, radius: f64) -> Self {
        Self {
            half,
            radius,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(super) fn is_upright(&self) -> bool {
        self.corners == 0
    }

    /// Clockwise. Empty if the core is the upright box `half`.
    #[inline]
    fn corners(&self) -> &'a [DVec2] {
        let (start, count) = (self.corners >> COUNT_BITS, self.corners % (1 << COUNT_BITS));
        self.pool
            .map_or(&[], |pool| &pool[start as usize..][..count as usize])
    }

    /// How far the shape reaches along a unit direction.
    #[inline(always)]
    pub fn support(&self, direction: DVec2) -> f64 {
        let core = if self.is_upright() {
            self.half.dot(direction.abs())
        } else {
            furthest(self.corners(), direction)
        };
        core + self.radius
    }

    #[inline]
    pub(super) fn is_circle(&self) -> bool {
        self.half == DVec2::ZERO
    }

    /// The core's corners, clockwise. An upright core writes them to `spare`.
    pub(super) fn ring<'b>(&'b self, spare: &'b mut [DVec2; 4]) -> &'b [DVec2] {
        let (half, flipped) = (self.half, DVec2::new(self.half.x, -self.half.y));
        if !self.is_upright() {
            self.corners()
        } else if half.x > 0.0 && half.y > 0.0 {
            *spare = [-half, flipped, half, -flipped];
            spare
        } else {
            *spare = [-half, half, half, half];
            &spare[..if self.is_circle() { 1 } else { 2 }]
        }
    }

    /// A hull of the same shape on the origin, with its corners in another pool.
    pub fn copied(&self, pool: &mut Vertices) -> Hull {
        let hull = Hull {
            corners: self.corners,
            ..Hull::upright(DVec2::ZERO, self.half.narrow(), self.radius as f32)
        };
        self.pool.map_or(hull, |from| hull.moved(from, pool))
    }

    /// The two ends, if the shape is a line with no thickness.
    pub fn as_line(&self) -> Option<[DVec2; 2]> {
        self.corners()
            .try_into()
            .ok()
            .filter(|_| self.radius == 0.0)
    }

    /// Whether a box lies wholly beyond one of the slanted faces. One off a corner may not.
    #[inline]
    pub fn is_clear_of(&self, center: DVec2, half: DVec2) -> bool {
        let (corners, reach) = (self.corners(), half + DVec2::splat(self.radius));
        corners.iter().enumerate().any(|(index, &start)| {
            let outward = (start - corners[after(index, corners.len())]).perp();
            outward.dot(center - start) > outward.abs().dot(reach)
        })
    }

    /// A point of the shape that is furthest along a unit direction.
    pub fn furthest_point(&self, direction: DVec2) -> DVec2 {
        let mut spare = Default::default();
        let corners = self.ring(&mut spare).iter().copied();
        let corner = corners.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        corner.unwrap_or_default() + direction * self.radius
    }

    /// The normals of the flat faces.
    pub fn face_normals(self) -> impl Iterator<Item = DVec2> {
        (0..).map_while(move |index| {
            let mut spare = Default::default();
            let ring = self.ring(&mut spare);
            let edge = ring[(index + 1) % ring.len()] - *ring.get(index)?;
            Some(-edge.perp().normalize_or_zero())
        })
    }

    /// The span, along `direction.perp()`, of the part within `depth` of the shape's far side.
    pub(super) fn far_side(self, direction: DVec2, depth: f64) -> (f64, f64) {
        let (limit, mut spare) = (
            self.support(direction) - self.radius - depth,
            Default::default(),
        );
        // The greatest of each, so that they are found together.
        let mut span = DVec2::splat(f64::MIN);
        for corner in self.ring(&mut spare) {
            let at = corner.dot(direction.perp());
            let left_out = if corner.dot(direction) >= limit {
                0.0
            } else {
                f64::MAX
            };
            span = span.max(DVec2::new(-at - left_out, at - left_out));
        }
        (-span.x, span.y)
    }
}

#[inline(never)]
fn furthest(corners: &[DVec2], direction: DVec2) -> f64 {
    greatest(corners.iter().map(|corner| corner.dot(direction)))
}
