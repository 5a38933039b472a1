//! How deeply bodies overlap, found by parry from their poses alone.

use std::collections::HashSet;

use jostle::Pose;
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose as ParryPose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query;
use parry2d::shape::SharedShape;

use crate::engines::{Body, Hinge};

/// The shapes of a scene.
pub struct Solids {
    /// The scenery's, then the bodies' by number.
    shapes: Vec<SharedShape>,
    scenery: Vec<Pose>,
    /// The pairs of shapes that may overlap, the earlier first.
    hinged: HashSet<[usize; 2]>,
}

impl Solids {
    /// Scenery may overlap other scenery.
    pub fn new(scenery: &[Body], bodies: &[Body]) -> Self {
        let shapes = scenery.iter().chain(bodies);
        Self {
            shapes: shapes.map(|body| body.form.to_parry(1.0)).collect(),
            scenery: scenery.iter().map(Body::pose).collect(),
            hinged: HashSet::new(),
        }
    }

    /// Lets the two bodies of each hinge overlap.
    pub fn joined_by(mut self, hinges: &[Hinge]) -> Self {
        for hinge in hinges {
            let [a, b] = hinge.bodies.map(|number| self.scenery.len() + number);
            self.hinged.insert([a.min(b), a.max(b)]);
        }
        self
    }

    /// Takes new poses for the same scenery.
    pub fn move_scenery(&mut self, scenery: &[Body]) {
        self.scenery = scenery.iter().map(Body::pose).collect();
    }

    /// The deepest overlap in pixels, or `known` if that is more, with the first bodies at these
    /// poses. It is infinite if a pose is not finite.
    pub fn deepest(&self, poses: impl IntoIterator<Item = Pose>, known: f32) -> f32 {
        let poses: Vec<_> = self.scenery.iter().copied().chain(poses).collect();
        if !(poses.iter()).all(|pose| pose.position.is_finite() && pose.angle.is_finite()) {
            return f32::INFINITY;
        }
        let poses: Vec<_> = poses.into_iter().map(to_parry).collect();
        let boxes: Vec<_> = (self.shapes.iter().zip(&poses))
            .map(|(shape, pose)| shape.compute_aabb(pose))
            .collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);

        let mut deepest = known;
        for (a, bounds) in boxes.iter().enumerate().skip(self.scenery.len()) {
            for b in tree.intersect_aabb(bounds).map(|b| b as usize) {
                // Shapes overlap no more than their boxes do, which rules most pairs out.
                if b < a
                    && box_overlap(bounds, &boxes[b]) > deepest
                    && !self.hinged.contains(&[b, a])
                {
                    let (first, second) = (&*self.shapes[a], &*self.shapes[b]);
                    let contact = query::contact(&poses[a], first, &poses[b], second, 0.0);
                    if let Some(contact) = contact.expect("parry knows these shapes") {
                        deepest = deepest.max(-contact.dist);
                    }
                }
            }
        }
        deepest
    }
}

fn to_parry(pose: Pose) -> ParryPose {
    ParryPose::new(Vector::new(pose.position.x, pose.position.y), pose.angle)
}

fn box_overlap(a: &Aabb, b: &Aabb) -> f32 {
    (a.maxs - b.mins).min(b.maxs - a.mins).min_element()
}
