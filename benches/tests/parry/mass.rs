//! Mass, centre of mass and inertia, of single shapes and of compound objects.

use jostle::{Collider, Object, ObjectId, Rigidbody, Scene};
use jostle_benches::random::Random;
use parry2d::mass_properties::MassProperties;

use crate::twin::{KINDS, Kind, Twin, vector};

/// The share by which they may differ. parry adds up in `f32`.
const TOLERANCE: f32 = 1e-3;

/// Of a twin as a part of an object, whose frame its pose is in.
pub fn properties(part: &Twin, density: f32) -> MassProperties {
    let own = match part.theirs.as_capsule() {
        // parry's formula for a capsule places the ends' mass as it lies in a hemisphere.
        Some(capsule) => {
            let (axis, radius) = (capsule.segment.b - capsule.segment.a, capsule.radius);
            let corner = |index: u16| {
                let outward = vector(jostle::Vec2::from_angle(
                    (f32::from(index) + 0.5).to_radians(),
                ));
                outward * radius + axis * (0.5 * outward.dot(axis).signum())
            };
            // Degrees that straddle the axis leave the straight sides 0.004% too near it.
            MassProperties::from_convex_polygon(density, &(0..360).map(corner).collect::<Vec<_>>())
        }
        None => part.theirs.mass_properties(density),
    };
    own.transform_by(&part.parry_pose(Default::default()))
}

fn any_part(random: &mut Random) -> Twin {
    let solid = KINDS
        .into_iter()
        .filter(|kind| !matches!(kind, Kind::Segment));
    let kind = solid.cycle().nth(random.below(4)).unwrap();
    Twin::new(kind, random.toss(), 60.0, random)
}

fn collider(part: &Twin) -> Collider {
    let collider = Collider::new(part.ours.clone()).with_offset(part.pose.position);
    collider.with_angle(part.pose.angle)
}

#[track_caller]
fn assert_agrees(scene: &Scene, object: ObjectId, parts: &[Twin], density: f32) {
    let theirs: MassProperties = parts.iter().map(|part| properties(part, density)).sum();
    let ours = scene.rigidbody(object).unwrap();
    let errors = [
        ours.mass() / theirs.mass() - 1.0,
        ours.inertia() / theirs.principal_inertia() - 1.0,
        (vector(ours.center_of_mass()) - theirs.local_com).length() / 10.0,
    ];
    assert!(
        errors.iter().all(|error| error.abs() <= TOLERANCE),
        "{errors:?}: {:?}",
        parts.iter().map(Twin::describe).collect::<Vec<_>>()
    );
}

fn spawn(scene: &mut Scene, parts: &[Twin], body: Rigidbody, random: &mut Random) -> ObjectId {
    let object = Object::at(random.vector(-500.0, 500.0)).with_angle(random.between(-3.0, 3.0));
    let object = parts
        .iter()
        .map(collider)
        .fold(object, Object::with_collider);
    // A trigger weighs nothing.
    let object = object.with_collider(collider(&any_part(random)).trigger());
    scene.spawn(object.with_rigidbody(body.spinning())).unwrap()
}

#[test]
fn a_density_gives_the_same_mass_properties() {
    let random = &mut Random(4);
    for trial in 0..4000 {
        let parts: Vec<_> = (0..=trial % 4).map(|_| any_part(random)).collect();
        let (mut scene, density) = (Scene::new(), 10.0_f32.powf(random.between(-3.0, 2.0)));
        let object = spawn(
            &mut scene,
            &parts,
            Rigidbody::dynamic().with_density(density),
            random,
        );
        assert_agrees(&scene, object, &parts, density);
    }
}

#[test]
fn a_mass_is_spread_evenly_and_follows_changes_to_the_colliders() {
    let random = &mut Random(5);
    for _ in 0..1000 {
        let (mut scene, mass) = (Scene::new(), random.between(0.1, 50.0));
        let mut parts = vec![any_part(random), any_part(random)];
        let object = spawn(
            &mut scene,
            &parts,
            Rigidbody::dynamic().with_mass(mass),
            random,
        );
        let check = |scene: &Scene, parts: &[Twin]| {
            let area: f32 = parts.iter().map(|part| properties(part, 1.0).mass()).sum();
            assert_agrees(scene, object, parts, mass / area);
        };
        check(&scene, &parts);

        let colliders: Vec<_> = scene.colliders_of(object).collect();
        parts.push(any_part(random));
        scene.add_collider(object, collider(&parts[2])).unwrap();
        check(&scene, &parts);

        parts[1] = any_part(random);
        let mut changed = scene.collider_mut(colliders[1]).unwrap();
        changed.set_shape(parts[1].ours.clone());
        changed.set_offset(parts[1].pose.position);
        changed.set_angle(parts[1].pose.angle);
        check(&scene, &parts);

        scene.remove_collider(colliders[0]);
        check(&scene, &parts[1..]);
    }
}
