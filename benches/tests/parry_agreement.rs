//! jostle's overlaps and casts against parry's, for every pair of kinds of shape, turned and not.
#![cfg(feature = "peers")]

use std::f32::consts::{PI, TAU};

use jostle::{Collider, CollisionManager, Object, Pose, QueryFilter, Scene, Shape, Vec2};
use jostle_benches::random::Random;
use parry2d::math::{Pose as ParryPose, Vector};
use parry2d::query::{self, Ray, ShapeCastOptions};
use parry2d::shape::SharedShape;

/// In pixels. parry iterates in `f32`, and jostle lets a path graze a shape by 0.02 px.
const TOLERANCE: f32 = 0.03;

/// For each pair of kinds, and each choice of which is turned.
const TRIALS: usize = 400;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Box,
    Circle,
    Capsule,
    Polygon,
    Segment,
}

const KINDS: [Kind; 5] = [
    Kind::Box,
    Kind::Circle,
    Kind::Capsule,
    Kind::Polygon,
    Kind::Segment,
];

/// One placed shape, in both libraries.
struct Twin {
    ours: Shape,
    theirs: SharedShape,
    pose: Pose,
}

fn vector(from: Vec2) -> Vector {
    Vector::new(from.x, from.y)
}

impl Twin {
    fn new(kind: Kind, is_turned: bool, spread: f32, random: &mut Random) -> Self {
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

    fn parry_pose(&self, shift: Vec2) -> ParryPose {
        ParryPose::new(vector(self.pose.position + shift), self.pose.angle)
    }

    /// By parry's contact query.
    fn depth_in(&self, other: &Self) -> f32 {
        let [own_pose, other_pose] = [self, other].map(|twin| twin.parry_pose(Vec2::default()));
        let contact = query::contact(&own_pose, &*self.theirs, &other_pose, &*other.theirs, 0.0);
        contact.unwrap().map_or(0.0, |contact| -contact.dist)
    }

    /// By the definition: the shortest push that parts the two, over a fine sweep of directions.
    fn least_push_from(&self, other: &Self) -> f32 {
        const DIRECTIONS: usize = 50_000;
        let pushes = (0..DIRECTIONS).map(|turn| {
            let (sin, cos) = (turn as f32 * TAU / DIRECTIONS as f32).sin_cos();
            self.reach(-Vec2::new(cos, sin)) + other.reach(Vec2::new(cos, sin))
        });
        pushes.fold(f32::MAX, f32::min).max(0.0)
    }

    /// How far the shape reaches in a direction, by parry.
    fn reach(&self, direction: Vec2) -> f32 {
        let (shape, direction) = (self.theirs.as_support_map().unwrap(), vector(direction));
        (shape.support_point(&self.parry_pose(Vec2::default()), direction)).dot(direction)
    }

    fn in_scene(&self) -> Scene {
        let mut scene = Scene::new();
        let object = Object::at(self.pose.position).with_angle(self.pose.angle);
        scene
            .spawn(object.with_collider(Collider::new(self.ours.clone())))
            .unwrap();
        scene
    }

    fn describe(&self) -> String {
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

fn variants() -> impl Iterator<Item = (Kind, bool)> {
    (KINDS.into_iter()).flat_map(|kind| [(kind, false), (kind, true)])
}

/// Runs trials that say whether they hit, and requires a fair share of both hits and misses.
fn try_many(mut trial: impl FnMut() -> bool) {
    let hits = (0..TRIALS).filter(|_| trial()).count();
    assert!(
        (TRIALS / 20..TRIALS * 19 / 20).contains(&hits),
        "{hits} hits"
    );
}

/// Where a path grazes a shape, the least shift changes the answer a lot. So parry casts along paths
/// a little to each side as well, and jostle's distance must be within the range of its answers.
fn assert_cast_agrees(
    ours: Option<f32>,
    translation: Vec2,
    cast_shifted: impl Fn(Vec2) -> Option<f32>,
    describe: impl Fn() -> String,
) {
    let aside = translation.normalize_or_zero().perp() * TOLERANCE;
    let theirs = [-aside, Vec2::default(), aside].map(cast_shifted);
    let distance = |share: Option<f32>| share.unwrap_or(1.0) * translation.length();
    let least = theirs.map(distance).into_iter().fold(f32::MAX, f32::min);
    let most = theirs.map(distance).into_iter().fold(0.0, f32::max);
    let found = ours.unwrap_or(translation.length());
    assert!(
        (least - TOLERANCE..=most + TOLERANCE).contains(&found),
        "{ours:?} against {least} to {most}, by {translation}: {}",
        describe()
    );
}

/// parry's iteration now and then stops short. Where the two differ, jostle must match the definition.
#[test]
fn overlaps_agree() {
    let mut disputes = 0;
    let random = &mut Random(1);
    for (kind, is_turned) in variants() {
        for (other_kind, other_is_turned) in variants() {
            try_many(|| {
                let spread = random.between(2.0, 40.0);
                let a = Twin::new(kind, is_turned, spread, random);
                let b = Twin::new(other_kind, other_is_turned, spread, random);
                let ours = CollisionManager::intersect(&a.ours, a.pose, &b.ours, b.pose);
                let depth = ours.map_or(0.0, |overlap| overlap.depth);
                let mut theirs = a.depth_in(&b);
                if (depth - theirs).abs() > TOLERANCE {
                    disputes += 1;
                    theirs = a.least_push_from(&b);
                }
                let context = || format!("{ours:?}, {theirs}: {}, {}", a.describe(), b.describe());
                assert!((depth - theirs).abs() <= TOLERANCE, "{}", context());
                // Two normals may tie, so jostle's is judged by whether it parts the shapes.
                if let Some(normal) = ours.map(|overlap| overlap.normal) {
                    let along_normal = a.reach(-normal) + b.reach(normal);
                    assert!((along_normal - depth).abs() <= TOLERANCE, "{}", context());
                }
                ours.is_some()
            });
        }
    }
    let trials = variants().count().pow(2) * TRIALS;
    println!("{disputes} disputes in {trials} trials");
    assert!(disputes <= trials / 1000);
}

#[test]
fn rays_agree() {
    let random = &mut Random(2);
    for (kind, is_turned) in variants().flat_map(|variant| [variant; 10]) {
        try_many(|| {
            let target = Twin::new(kind, is_turned, 10.0, random);
            let origin = random.vector(-70.0, 70.0);
            let translation = (random.vector(-40.0, 40.0) - origin) * random.between(0.3, 2.0);
            let ours = (target.in_scene()).cast_ray(origin, translation, QueryFilter::default());
            let pose = target.parry_pose(Vec2::default());
            let cast = |shift| {
                let ray = Ray::new(vector(origin + shift), vector(translation));
                target.theirs.cast_ray(&pose, &ray, 1.0, true)
            };
            let context = || format!("from {origin} at {}", target.describe());
            assert_cast_agrees(ours.map(|hit| hit.distance), translation, cast, context);
            if let Some(hit) = ours.filter(|hit| !hit.started_inside) {
                let off_surface = hit.point.dot(hit.normal) - target.reach(hit.normal);
                assert!(off_surface.abs() <= TOLERANCE, "{hit:?} {}", context());
                assert!(hit.normal.dot(translation) <= 0.0, "{hit:?} {}", context());
            }
            ours.is_some()
        });
    }
}

#[test]
fn shape_casts_agree() {
    let random = &mut Random(3);
    for (kind, is_turned) in variants() {
        for (target_kind, target_is_turned) in variants() {
            try_many(|| {
                let mover = Twin::new(kind, is_turned, 100.0, random);
                let target = Twin::new(target_kind, target_is_turned, 10.0, random);
                let aim = random.vector(-70.0, 70.0) - mover.pose.position;
                let translation = aim * random.between(0.3, 2.0);
                let all = QueryFilter::default();
                let ours =
                    (target.in_scene()).cast_shape(&mover.ours, mover.pose, translation, all);
                let cast = |shift| {
                    let hit = query::cast_shapes(
                        &mover.parry_pose(shift),
                        vector(translation),
                        &*mover.theirs,
                        &target.parry_pose(Vec2::default()),
                        Vector::ZERO,
                        &*target.theirs,
                        ShapeCastOptions::with_max_time_of_impact(1.0),
                    );
                    Some(hit.unwrap()?.time_of_impact)
                };
                let context = || format!("{} at {}", mover.describe(), target.describe());
                assert_cast_agrees(ours.map(|hit| hit.distance), translation, cast, context);
                if let Some(hit) = ours.filter(|hit| !hit.started_inside) {
                    let travelled = translation.normalize_or_zero().dot(hit.normal) * hit.distance;
                    let gap = travelled - mover.reach(-hit.normal) - target.reach(hit.normal);
                    assert!(gap.abs() <= TOLERANCE, "{hit:?} {}", context());
                }
                ours.is_some()
            });
        }
    }
}
