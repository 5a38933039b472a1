//! What is at a place. Queries see the whole world as it is now, by exact shape.

use crate::collision::{Nearest, QueryFilter};
use crate::ids::ColliderId;
use crate::math::{Pose, Rect, Vec2};
use crate::scene::Scene;
use crate::shape::Shape;

impl<G> Scene<G> {
    /// The colliders that hold a point, inside or on their edge, oldest first.
    ///
    /// Like every query, it finds nothing if its input is not finite, and its iterator does not
    /// borrow the scene.
    pub fn query_point<P: Into<Vec2>>(
        &self,
        point: P,
        filter: QueryFilter,
    ) -> impl Iterator<Item = ColliderId> + use<G, P> {
        self.queries()
            .query_point(point.into(), &filter)
            .into_iter()
    }

    /// The colliders that overlap a rectangle, oldest first. Touching is not overlapping.
    pub fn query_rect(
        &self,
        rect: Rect,
        filter: QueryFilter,
    ) -> impl Iterator<Item = ColliderId> + use<G> {
        self.queries().query_rect(rect, &filter).into_iter()
    }

    /// The colliders that overlap a circle, oldest first.
    pub fn query_circle<P: Into<Vec2>>(
        &self,
        center: P,
        radius: f32,
        filter: QueryFilter,
    ) -> impl Iterator<Item = ColliderId> + use<G, P> {
        self.queries()
            .query_circle(center.into(), radius, &filter)
            .into_iter()
    }

    /// The colliders that overlap any placed shape, oldest first.
    pub fn query_shape<P: Into<Pose>>(
        &self,
        shape: &Shape,
        pose: P,
        filter: QueryFilter,
    ) -> impl Iterator<Item = ColliderId> + use<G, P> {
        self.queries()
            .query_shape(shape, pose.into(), &filter)
            .into_iter()
    }

    /// The collider whose shape is closest to a point. Of equals, the oldest.
    pub fn nearest(&self, point: impl Into<Vec2>, filter: QueryFilter) -> Option<Nearest> {
        self.queries().nearest(point.into(), &filter)
    }
}
