//! Measures many bodies at once.

use jostle::{CollisionManager, ObjectId, QueryFilter, Vec2};

use crate::stage::Stage;

/// How far bodies at rest may overlap, in pixels.
pub const RESTING_OVERLAP: f32 = 0.25;

/// How far bodies in violent motion may overlap, in pixels.
pub const MOVING_OVERLAP: f32 = 2.0;

impl Stage {
    pub fn positions(&self, bodies: &[ObjectId]) -> Vec<Vec2> {
        bodies.iter().map(|&body| self.position(body)).collect()
    }

    /// How far each body is from where it was.
    pub fn moves_since(&self, bodies: &[ObjectId], before: &[Vec2]) -> Vec<f32> {
        let moved = |(&body, &before)| Vec2::length(self.position(body) - before);
        bodies.iter().zip(before).map(moved).collect()
    }

    pub fn all_sleep(&self, bodies: &[ObjectId]) -> bool {
        bodies.iter().all(|&body| self.scene.is_sleeping(body))
    }

    /// The deepest that any of the bodies is in anything.
    pub fn worst_overlap(&self, bodies: &[ObjectId]) -> f32 {
        let scene = &self.scene;
        let overlaps = bodies.iter().flat_map(|&body| {
            let own = scene.colliders_of(body).next().unwrap();
            let own = scene.collider(own).unwrap();
            let near = scene.query_rect(own.bounds(), QueryFilter::default().excluding(body));
            near.filter_map(move |other| {
                let other = scene.collider(other).unwrap();
                CollisionManager::intersect(own.shape(), own.pose(), other.shape(), other.pose())
            })
        });
        overlaps.map(|overlap| overlap.depth).fold(0.0, f32::max)
    }

    #[track_caller]
    pub fn assert_overlap_within(&self, bodies: &[ObjectId], limit: f32) {
        let (overlap, step) = (self.worst_overlap(bodies), self.scene.step_count());
        assert!(overlap <= limit, "{overlap} px of overlap in step {step}");
    }
}
