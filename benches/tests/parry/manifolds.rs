//! Where spinning bodies touch, as their `Hit` tells it and as their impacts show it.

use jostle::{Collider, Hit, Object, ObjectId, Rigidbody, Scene, Vec2};
use jostle_benches::random::Random;
use parry2d::math::Vector;
use parry2d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};

use crate::mass::properties;
use crate::twin::{KINDS, Kind, Twin, vector};

/// For each pair of kinds.
const TRIALS: usize = 750;

/// parry's contact points between two shapes.
struct Manifold {
    /// From the second shape to the first.
    normal: Vec2,
    /// Midway between the surfaces, each with its gap. The deepest is first.
    points: Vec<(Vec2, f32)>,
}

fn from_parry(vector: Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// Of points that are nearer than `reach`.
fn manifold(a: &Twin, b: &Twin, reach: f32) -> Manifold {
    let [own, other] = [a, b].map(|twin| twin.parry_pose(Vec2::ZERO));
    let mut found = ContactManifold::<(), ()>::new();
    let (relative, shapes) = (own.inv_mul(&other), [&*a.theirs, &*b.theirs]);
    DefaultQueryDispatcher
        .contact_manifold_convex_convex(
            &relative, shapes[0], shapes[1], None, None, reach, &mut found,
        )
        .unwrap();
    let near = found.points.iter().filter(|point| point.dist < reach);
    let mut points: Vec<_> = near
        .map(|point| {
            let middle = (own * point.local_p1 + other * point.local_p2) / 2.0;
            (from_parry(middle), point.dist)
        })
        .collect();
    points.sort_by(|a, b| a.1.total_cmp(&b.1));
    let normal = -from_parry(own.rotation * found.local_n1);
    Manifold { normal, points }
}

/// Two turned shapes, of which the first has been slid up to the second until they are `gap` apart.
fn meeting(kinds: [Kind; 2], gap: f32, random: &mut Random) -> [Twin; 2] {
    let [mut a, b] = kinds.map(|kind| Twin::new(kind, true, 5.0, random));
    a.pose.position = random.direction() * 120.0;
    for _ in 0..3 {
        let [own, other] = [&a, &b].map(|twin| twin.parry_pose(Vec2::ZERO));
        let contact = parry2d::query::contact(&own, &*a.theirs, &other, &*b.theirs, 500.0);
        let contact = contact.unwrap().unwrap();
        let slide = from_parry(contact.normal1);
        // The first move is askew, or nearly every meeting would be of two corners.
        let aside = if contact.dist > 20.0 {
            random.between(-15.0, 15.0)
        } else {
            0.0
        };
        a.pose.position += slide * (contact.dist - gap) + slide.perp() * aside;
    }
    [a, b]
}

/// Both at a density of 1, smooth, and with no gravity. A segment has no mass, so it is static.
fn stage(twins: &[Twin; 2], restitution: f32) -> (Scene, [ObjectId; 2]) {
    let mut scene = Scene::new();
    scene.physics_mut().set_gravity(Vec2::ZERO);
    let objects = twins.each_ref().map(|twin| {
        let collider = Collider::new(twin.ours.clone()).with_friction(0.0);
        let mut object = Object::at(twin.pose.position)
            .with_angle(twin.pose.angle)
            .with_collider(collider.with_restitution(restitution));
        if twin.theirs.as_segment().is_none() {
            object = object.with_rigidbody(Rigidbody::dynamic().spinning().with_density(1.0));
        }
        scene.spawn(object).unwrap()
    });
    (scene, objects)
}

/// Whether a shape has a corner within half a pixel of a point, on the side that faces this way.
fn has_corner_at(twin: &Twin, point: Vec2, direction: Vec2) -> bool {
    let (shape, pose) = (
        twin.theirs.as_support_map().unwrap(),
        twin.parry_pose(Vec2::ZERO),
    );
    let furthest = |turn| from_parry(shape.support_point(&pose, vector(direction.rotate(turn))));
    let is_round = twin.theirs.as_ball().is_some() || twin.theirs.as_capsule().is_some();
    !is_round
        && [-0.002, 0.002]
            .iter()
            .any(|&turn| furthest(turn).distance(point) < 0.5)
}

fn first_hit(scene: &mut Scene) -> Hit {
    scene.step(&mut ());
    assert_eq!(scene.events().len(), 1, "{:?}", scene.events());
    scene.events()[0].hit
}

fn pairs_of_kinds() -> impl Iterator<Item = [Kind; 2]> {
    let solids = KINDS
        .into_iter()
        .filter(|kind| !matches!(kind, Kind::Segment));
    solids.flat_map(|kind| KINDS.map(|other| [kind, other]))
}

/// Runs trials that say whether they could be judged, and requires that a fair share could.
fn try_each_pair(seed: u64, trial: impl Fn([Kind; 2], &mut Random) -> bool) {
    let random = &mut Random(seed);
    for kinds in pairs_of_kinds() {
        let judged = (0..TRIALS).filter(|_| trial(kinds, random)).count();
        assert!(judged >= TRIALS / 5, "{judged} of {kinds:?} were judged");
    }
}

#[test]
fn a_hit_has_the_depth_and_normal_and_lies_among_the_points() {
    try_each_pair(6, |kinds, random| {
        let twins @ [a, b] = &meeting(kinds, -random.between(0.05, 0.4), random);
        let theirs = manifold(a, b, 0.5);
        let Some(&(deepest, gap)) = theirs.points.first().filter(|point| point.1 < -0.04) else {
            return false;
        };
        let hit = first_hit(&mut stage(twins, 0.0).0);
        let context = format!(
            "{hit:?} against {:?}: {}, {}",
            theirs.points,
            a.describe(),
            b.describe()
        );
        assert!((hit.depth + gap).abs() <= 0.03, "{context}");
        // Two normals may tie, so jostle's is judged by whether it parts the shapes.
        let along_normal = a.reach(-hit.normal) + b.reach(hit.normal);
        assert!((along_normal + gap).abs() <= 0.03, "{context}");
        // A second point that all but touches may count or not, and either surface may give a point.
        let middle = deepest.lerp(theirs.points[theirs.points.len() - 1].0, 0.5);
        let astray = hit.point.distance(deepest).min(hit.point.distance(middle));
        let is_tie = hit.normal.dot(theirs.normal) < 0.999;
        assert!(is_tie || astray <= 0.5, "{astray} px astray: {context}");
        !is_tie
    });
}

#[test]
fn a_hit_between_flat_faces_is_at_the_middle_of_the_two_points() {
    let random = &mut Random(7);
    for _ in 0..1000 {
        let mut twins = [(); 2].map(|()| Twin::new(Kind::Box, true, 5.0, random));
        let [own, other] = twins
            .each_ref()
            .map(|twin| twin.theirs.as_cuboid().unwrap().half_extents);
        let offset = Vec2::new(
            random.between(-0.8, 0.8) * (own.x + other.x),
            own.y + other.y - 0.2,
        );
        twins[0].pose = twins[1].pose;
        twins[0].pose.position += offset.rotate(twins[1].pose.angle);
        let theirs = manifold(&twins[0], &twins[1], 0.0);
        let [(one, _), (other, _)] = theirs.points[..] else {
            panic!("parry found {:?}", theirs.points)
        };
        let hit = first_hit(&mut stage(&twins, 0.0).0);
        assert!(
            hit.point.distance(one.lerp(other, 0.5)) <= 0.25,
            "{hit:?} {one} {other}"
        );
        assert!(hit.normal.distance(theirs.normal) <= 1e-3, "{hit:?}");
    }
}

#[test]
fn an_impact_gives_the_velocities_that_the_contact_point_says() {
    const SPEED: f32 = 30.0;
    try_each_pair(8, |kinds, random| {
        // They meet near the end of the step, so that they hardly turn before they are read.
        let twins @ [a, b] = &meeting(kinds, 0.9 * SPEED / 60.0, random);
        let theirs = manifold(a, b, 1.5);
        let [(point, gap)] = theirs.points[..] else {
            return false;
        };
        // parry's normal of shapes that are apart may be a face's, where it should be a corner's.
        let between = a.reach(-theirs.normal) + b.reach(theirs.normal);
        if (gap - 0.9 * SPEED / 60.0).abs() > 1e-3 || (between + gap).abs() > 1e-3 {
            return false;
        }
        // Where two corners meet, any normal between their faces' is right.
        if has_corner_at(a, point, -theirs.normal) && has_corner_at(b, point, theirs.normal) {
            return false;
        }
        let (normal, restitution) = (theirs.normal, random.between(0.0, 1.0));
        let (mut scene, objects) = stage(twins, restitution);
        scene
            .rigidbody_mut(objects[0])
            .unwrap()
            .set_velocity(normal * -SPEED);
        let hit = first_hit(&mut scene);
        let context = format!("{hit:?} at {point}: {}, {}", a.describe(), b.describe());
        assert!(
            (hit.impact_speed - SPEED).abs() <= 0.01 * SPEED,
            "{context}"
        );

        // What a unit impulse along the normal does to each: its speed, and its spin.
        let masses = twins.each_ref().map(|twin| properties(twin, 1.0));
        let arms = masses.map(|mass| (point - from_parry(mass.local_com)).perp().dot(normal));
        let spins = [0, 1].map(|end| arms[end] * masses[end].inv_principal_inertia);
        let softness: f32 = [0, 1]
            .map(|end| masses[end].inv_mass + arms[end] * spins[end])
            .iter()
            .sum();
        let impulse = (1.0 + restitution) * SPEED / softness;
        for (end, start, impulse) in [(0, -SPEED, impulse), (1, 0.0, -impulse)] {
            let Some(body) = scene.rigidbody(objects[end]) else {
                continue;
            };
            let velocity = normal * (start + impulse * masses[end].inv_mass);
            let gyration = (masses[end].principal_inertia() * masses[end].inv_mass).sqrt();
            let errors = [
                body.velocity().distance(velocity),
                (body.angular_velocity() - impulse * spins[end]).abs() * gyration,
            ];
            assert!(
                errors.iter().all(|&error| error <= 0.02 * SPEED),
                "{errors:?}: {context}"
            );
        }
        true
    });
}
