//! Overlaps and casts, for every pair of kinds of shape, turned and not.

use jostle::{CollisionManager, QueryFilter, Vec2};
use jostle_benches::random::Random;
use parry2d::math::Vector;
use parry2d::query::{self, Ray, ShapeCastOptions};

use crate::twin::{KINDS, Kind, Twin, vector};

/// In pixels. parry iterates in `f32`, and jostle lets a path graze a shape by 0.02 px.
const TOLERANCE: f32 = 0.03;

/// For each pair of kinds, and each choice of which is turned.
const TRIALS: usize = 400;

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
