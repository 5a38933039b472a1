//! A shape at a place, and the tests of one against another outside the step.

use crate::collision::filter::CollisionManager;
use crate::error::Error;
use crate::limits::{check_angle, check_point};
use crate::math::{DVec2, Pose, Rect, Rotation, Vec2};
use crate::shape::{Convex, ConvexPart, MinkowskiDifference, Separation, Shape, Vertices};
use crate::tolerances::{GRAZE_SHARE, TOUCH};
use crate::world::{ColliderIndex, World};

/// How two shapes overlap. See [`CollisionManager::intersect`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// Points from the second shape to the first. Moving the first by `normal * depth` parts them.
    pub normal: Vec2,
    /// How deep they overlap, in pixels.
    pub depth: f32,
    /// Where they meet, as in [`Hit::point`](crate::Hit::point).
    pub point: Vec2,
}

/// A convex shape and its centre in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe<'a> {
    pub convex: Convex<'a>,
    pub center: DVec2,
}

impl<'a> Probe<'a> {
    pub fn rounded_box(center: DVec2, half: DVec2, radius: f64) -> Self {
        Self {
            convex: Convex::upright(half, radius),
            center,
        }
    }

    pub fn point(at: Vec2) -> Self {
        Self {
            center: at.wide(),
            ..Self::default()
        }
    }

    pub fn extent(&self) -> DVec2 {
        self.convex.half + DVec2::splat(self.convex.radius)
    }

    /// How much overlap with it is only a touch, for a query that was given the `f32` point `at`. A
    /// speck gets less, or it would fit in any seam.
    pub fn tolerance(&self, at: DVec2) -> f64 {
        let (extent, at) = (self.extent(), at.abs());
        let rounding = at.x.max(at.y) * f64::from(f32::EPSILON);
        TOUCH
            .max(rounding)
            .min(GRAZE_SHARE * extent.x.max(extent.y))
    }

    /// Never smaller than the truth, in spite of rounding.
    pub fn bounds(&self) -> Rect {
        let reach = self.extent() + (self.center.abs() + self.extent()) * f64::from(f32::EPSILON);
        Rect {
            min: (self.center - reach).narrow(),
            max: (self.center + reach).narrow(),
        }
    }

    /// The Minkowski difference of the two, and where this is relative to it.
    pub fn against(&self, other: &Probe<'a>) -> (MinkowskiDifference<'a>, DVec2) {
        (
            MinkowskiDifference {
                own: self.convex,
                other: other.convex,
            },
            self.center - other.center,
        )
    }

    /// Whether the gap between the two is at most `reach`.
    pub fn is_within(&self, reach: f64, other: &Probe<'a>) -> bool {
        let (difference, at) = self.against(other);
        let apart = at.abs() - self.extent() - other.extent();
        // Two segments in line have no area between them to give a gap, so their bounds must decide.
        apart.x.max(apart.y) <= reach && difference.separation(at).gap <= reach
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub shape: &'a Shape,
    pub position: DVec2,
    /// Already turned.
    pub offset: DVec2,
    pub rotation: Rotation,
    /// Already turned, and of unit length.
    pub one_way: Option<DVec2>,
    /// Whether a tile map's one-way parts are left out.
    pub skips_one_way: bool,
}

impl<'a> Placed<'a> {
    /// A collider where it is now.
    #[inline]
    pub fn of(world: &'a World, collider: ColliderIndex) -> Self {
        let (offset, rotation) = world.turned_placement(collider);
        Self {
            shape: &world.colliders[collider].shape,
            position: world.owner(collider).position,
            offset,
            rotation,
            one_way: world.one_way_normal(collider),
            skips_one_way: false,
        }
    }

    pub fn checked(shape: &'a Shape, pose: Pose) -> Result<Self, Error> {
        shape.validate()?;
        check_point("position", pose.position)?;
        check_angle(pose.angle)?;
        Ok(Self {
            shape,
            position: pose.position.wide(),
            offset: DVec2::ZERO,
            rotation: Rotation::new(pose.angle),
            one_way: None,
            skips_one_way: false,
        })
    }

    /// The upright box round the whole shape.
    pub fn outer_box(&self) -> Probe<'static> {
        let hull = self
            .shape
            .hull(self.offset, self.rotation, &mut Vertices::new());
        Probe::rounded_box(
            self.position + hull.offset.wide(),
            hull.extent().wide(),
            0.0,
        )
    }

    /// Visits the convex parts that may come within `margin` of `near`.
    pub fn for_each_part(
        &self,
        near: &Probe<'_>,
        margin: f64,
        visit: &mut dyn FnMut(&Probe<'_>, &ConvexPart),
    ) {
        let region = (
            near.center - self.position,
            near.extent() + DVec2::splat(margin),
        );
        self.shape
            .for_each_part(self.offset, self.rotation, region, &mut |part, pool| {
                if self.skips_one_way && part.one_way != Vec2::ZERO {
                    return;
                }
                visit(
                    &Probe {
                        convex: part.hull.convex(pool),
                        center: self.position + part.hull.offset.wide(),
                    },
                    &part,
                );
            });
    }

    /// The normal of the only side of one of its parts that blocks.
    pub fn one_way_of(&self, part: &ConvexPart) -> Option<DVec2> {
        Some(part.one_way.wide())
            .filter(|&facing| facing != DVec2::ZERO)
            .or(self.one_way)
    }

    /// Whether a probe is further in than a body that rests on this shape may be.
    pub fn overlaps(&self, probe: &Probe<'_>) -> bool {
        self.closest_to(probe, 0.0)
            .is_some_and(|closest| closest.separation.gap < -probe.tolerance(probe.center))
    }

    /// The least gap between a probe and the parts within `margin` of it, and where that is.
    pub fn closest_to(&self, probe: &Probe<'_>, margin: f64) -> Option<Closest> {
        let mut best: Option<Closest> = None;
        self.for_each_part(probe, margin, &mut |other, part| {
            let (difference, at) = probe.against(other);
            let separation = difference.true_separation(at);
            if best.is_none_or(|best| separation.gap < best.separation.gap) {
                let point = other.center + difference.contact_point(at, separation.normal);
                best = Some(Closest {
                    separation,
                    point,
                    cell: part.cell,
                });
            }
        });
        best
    }

    /// The same between two whole shapes. The normal points at this one.
    pub fn closest_to_shape(&self, other: &Placed<'_>, margin: f64) -> Option<Closest> {
        let mut best: Option<Closest> = None;
        self.for_each_part(&other.outer_box(), margin, &mut |probe, _| {
            let is_closer = |found: &Closest| {
                best.is_none_or(|best| found.separation.gap < best.separation.gap)
            };
            best = other.closest_to(probe, margin).filter(is_closer).or(best);
        });
        best
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.closest_to(&Probe::point(point), 0.0)
            .is_some_and(|found| found.separation.gap <= 0.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest {
    pub separation: Separation,
    pub point: DVec2,
    pub cell: Option<[u32; 2]>,
}

impl CollisionManager {
    /// How two placed shapes overlap. Shapes that only touch, or that are invalid, give `None`.
    ///
    /// For a tile map it is the overlap with the deepest cell.
    ///
    /// ```
    /// # use jostle::{CollisionManager, Shape, Vec2};
    /// let (ball, brick) = (Shape::circle(4.0), Shape::rect(32.0, 16.0));
    /// let overlap = CollisionManager::intersect(&ball, [0.0, 10.0], &brick, [0.0, 0.0]).unwrap();
    /// assert_eq!(overlap.normal * overlap.depth, Vec2::new(0.0, 2.0));
    /// ```
    pub fn intersect(
        a: &Shape,
        a_pose: impl Into<Pose>,
        b: &Shape,
        b_pose: impl Into<Pose>,
    ) -> Option<Overlap> {
        let (a, b) = (
            Placed::checked(a, a_pose.into()).ok()?,
            Placed::checked(b, b_pose.into()).ok()?,
        );
        let Closest {
            separation, point, ..
        } = a.closest_to_shape(&b, 0.0)?;
        (separation.gap < 0.0).then(|| Overlap {
            normal: separation.normal.narrow(),
            depth: -separation.gap as f32,
            point: point.narrow(),
        })
    }

    /// Whether a point is inside a placed shape or on its edge.
    pub fn contains_point(shape: &Shape, pose: impl Into<Pose>, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        point.is_finite()
            && Placed::checked(shape, pose.into()).is_ok_and(|placed| placed.contains(point))
    }
}
