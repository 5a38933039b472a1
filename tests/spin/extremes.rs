//! Joints between bodies at the ends of the limits. They may be flung anywhere, but stay finite.

use jostle::{Collider, Error, Joint, Object, Rigidbody, Scene, Vec2};

use crate::rig::Random;

fn pick<T: Copy>(random: &mut Random, from: &[T]) -> T {
    from[(random.between(0.0, from.len() as f32) as usize).min(from.len() - 1)]
}

fn any_joint(random: &mut Random, [from, to]: [Vec2; 2]) -> Joint {
    let far = Vec2::new(pick(random, &[0.0, 0.0, 0.0, 100_000.0]), 0.0);
    match pick(random, &[0, 1, 2, 3, 4]) {
        0 => Joint::hinge(from + far),
        1 => Joint::weld(),
        2 => Joint::rod(from + far, to),
        3 => Joint::rope(from, to + far),
        _ => Joint::slider(from + far, [1.0, 0.0]),
    }
}

#[test]
fn chains_of_any_masses_inertias_and_anchors_stay_finite() {
    for seed in 0..600 {
        let (mut random, mut scene) = (Random(seed), Scene::<()>::new());
        let ground = Object::at([0.0, 70.0]).with_collider(Collider::rect(400.0, 20.0));
        scene.spawn(ground).unwrap();
        let mut objects = vec![scene.spawn(Object::at([0.0, 0.0])).unwrap()];
        let mut joints = Vec::new();
        for link in 0..3 {
            let mut body = Rigidbody::dynamic().spinning();
            body = body.with_mass(pick(&mut random, &[1e-6, 1.0, 1e12]));
            if let Some(inertia) = pick(&mut random, &[None, None, Some(1e-12), Some(1e27)]) {
                body = body.with_inertia(inertia);
            }
            let ends = [link, link + 1].map(|place| Vec2::new(25.0 * place as f32, 0.0));
            let object = Object::at(ends[1]).with_collider(Collider::rect(20.0, 8.0));
            objects.push(scene.spawn(object.with_rigidbody(body)).unwrap());
            let joint = any_joint(&mut random, ends);
            joints.push(
                scene
                    .add_joint(objects[link], objects[link + 1], joint)
                    .unwrap(),
            );
        }
        for step in 0..40 {
            scene.step(&mut ());
            let errors = scene.take_errors();
            let is_flung = |error: &Error| matches!(error, Error::OutOfWorld { .. });
            assert!(
                errors.iter().all(is_flung),
                "seed {seed}, step {step}: {errors:?}"
            );
            for (&object, &joint) in objects[1..].iter().zip(&joints) {
                let (at, force) = (
                    scene.position(object).unwrap(),
                    scene.joint(joint).unwrap().force(),
                );
                let readings = [at.x, at.y, scene.angle(object).unwrap(), force.x, force.y];
                assert!(
                    readings.iter().all(|value| value.is_finite()),
                    "seed {seed}, step {step}: {readings:?}"
                );
            }
        }
    }
}
