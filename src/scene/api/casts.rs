//! Rays and moving shapes. They hit one-way colliders from every side.

use crate::collision::{CastHit, QueryFilter};
use crate::math::{Pose, Vec2};
use crate::scene::Scene;
use crate::shape::Shape;

impl<G> Scene<G> {
    /// The first thing that a ray hits on its way from `origin` to `origin + translation`.
    ///
    /// A ray that starts inside a collider hits it at distance 0.
    ///
    /// ```
    /// # use jostle::{Collider, Object, QueryFilter, Scene};
    /// # let mut scene: Scene = Scene::new();
    /// let wall = scene.spawn(Object::at([110.0, 0.0]).with_collider(Collider::rect(20.0, 50.0)))?;
    /// let hit = scene.cast_ray([0.0, 0.0], [300.0, 0.0], QueryFilter::default()).unwrap();
    /// assert_eq!((hit.object, hit.distance), (wall, 100.0));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Option<CastHit> {
        self.queries()
            .cast_first(None, origin.into().into(), translation.into(), &filter)
    }

    /// Every collider that a ray hits, once each, nearest first.
    pub fn cast_ray_all<P: Into<Vec2>, T: Into<Vec2>>(
        &self,
        origin: P,
        translation: T,
        filter: QueryFilter,
    ) -> impl Iterator<Item = CastHit> + use<G, P, T> {
        self.queries()
            .cast_all(None, origin.into().into(), translation.into(), &filter)
            .into_iter()
    }

    /// The first thing that a shape hits as it moves by `translation`.
    ///
    /// Like a body, it slides along what it only touches.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: impl Into<Pose>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Option<CastHit> {
        self.queries()
            .cast_first(Some(shape), pose.into(), translation.into(), &filter)
    }

    /// Every collider that a moving shape hits, once each, nearest first.
    pub fn cast_shape_all<P: Into<Pose>, T: Into<Vec2>>(
        &self,
        shape: &Shape,
        pose: P,
        translation: T,
        filter: QueryFilter,
    ) -> impl Iterator<Item = CastHit> + use<G, P, T> {
        self.queries()
            .cast_all(Some(shape), pose.into(), translation.into(), &filter)
            .into_iter()
    }
}
