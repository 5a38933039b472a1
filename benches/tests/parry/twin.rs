//! Shapes from seeds, in both libraries.

use std::f32::consts::{PI, TAU};

use jostle::{Collider, Object, Pose, Scene, Shape, Vec2};
use jostle_benches::random::Random;
use parry2d::math::{Pose as ParryPose, Vector};
use parry2d::query;
use parry2d::shape::SharedShape;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Box,
    Circle,
    Capsule,
    Polygon,
    Segment,
}

pub const KINDS: [Kind; 5] = [
    Kind::Box,
    Kind::Circle,
    Kind::Capsule,
    Kind::Polygon,
    Kind::Segment,
];

/// One placed shape, in both libraries.
pub struct Twin {
    pub ours: Shape,
    pub theirs: SharedShape,
    pub pose: Pose,
}

pub fn vector(from: Vec2) -> Vector {
    Vector::new(from.x, from.y)
}

impl Twin {
    pub fn new(kind: Kind, is_turned: bool, spread: f32, random: &mut Random) -> Self {
        let size = random.vector(4.0, 60.0);
        let half = size * 0.5;
        let (ours, theirs) = match kind {
            Kind::Box => (
                Shape::rect(size.x, size.y),
                SharedShape::cuboid(half.x, half.y),
            ),
            Kind::Circle => (Shape::circle(half.x), SharedShape::ball(half.x)),
            Kind::Capsule => {
                let radius = half.x.min(half.y);
                let end = vector(half) - radius;
                (
                    Shape::capsule(size.x, size.y),
                    SharedShape::capsule(-end, end, radius),
                )
            }
            Kind::Polygon => {
                let mut points = points_on_ellipse(half, random);
                let ring = points.iter().copied().map(vector).collect();
                if random.toss() {
                    points.reverse();
                }
                (
                    Shape::polygon(points),
                    SharedShape::convex_polyline(ring).unwrap(),
                )
            }
            Kind::Segment => {
                let from = random.vector(-20.0, 20.0);
                let to = from + random.direction() * size.x;
                (
                    Shape::segment(from, to),
                    SharedShape::segment(vector(from), vector(to)),
                )
            }
        };
        let angle = if is_turned {
            random.between(-PI, PI)
        } else {
            0.0
        };
        let pose = Pose::new(random.vector(-spread, spread), angle);
        Self { ours, theirs, pose }
    }

    pub fn parry_pose(&self, shift: Vec2) -> ParryPose {
        ParryPose::new(vector(self.pose.position + shift), self.pose.angle)
    }

    /// By parry's contact query.
    pub fn depth_in(&self, other: &Self) -> f32 {
        let [own_pose, other_pose] = [self, other].map(|twin| twin.parry_pose(Vec2::default()));
        let contact = query::contact(&own_pose, &*self.theirs, &other_pose, &*other.theirs, 0.0);
        contact.unwrap().map_or(0.0, |contact| -contact.dist)
    }

    /// By the definition: the shortest push that parts the two, over a fine sweep of directions.
    pub fn least_push_from(&self, other: &Self) -> f32 {
        const DIRECTIONS: usize = 50_000;
        let pushes = (0..DIRECTIONS).map(|turn| {
            let (sin, cos) = (turn as f32 * TAU / DIRECTIONS as f32).sin_cos();
            self.reach(-Vec2::new(cos, sin)) + other.reach(Vec2::new(cos, sin))
        });
        pushes.fold(f32::MAX, f32::min).max(0.0)
    }

    /// How far the shape reaches in a direction, by parry.
    pub fn reach(&self, direction: Vec2) -> f32 {
        let (shape, direction) = (self.theirs.as_support_map().unwrap(), vector(direction));
        (shape.support_point(&self.parry_pose(Vec2::default()), direction)).dot(direction)
    }

    pub fn in_scene(&self) -> Scene {
        let mut scene = Scene::new();
        let object = Object::at(self.pose.position).with_angle(self.pose.angle);
        scene
            .spawn(object.with_collider(Collider::new(self.ours.clone())))
            .unwrap();
        scene
    }

    pub fn describe(&self) -> String {
        format!("{:?} at {:?}", self.ours, self.pose)
    }
}

/// Three to eight, in order, about a centre that is off the shape's position.
fn points_on_ellipse(half: Vec2, random: &mut Random) -> Vec<Vec2> {
    let (count, center) = (3 + random.below(6), random.vector(-8.0, 8.0));
    let point = |corner: usize| {
        let angle = (corner as f32 + random.between(0.0, 0.6)) * TAU / count as f32;
        center + Vec2::new(half.x * angle.cos(), half.y * angle.sin())
    };
    (0..count).map(point).collect()
}
