//! Things made of several bodies and joints.

use anyhow::Result;
use jostle::{Collider, Joint, ObjectId, ProfileId, Rigidbody, RigidbodyType, Scene, Vec2};

use super::BODY;
use super::layout::body;
use crate::chain;

const LINKS: u32 = 14;
const ROPE_LENGTH: f32 = 224.0;
const ROPE_WIDTH: f32 = 6.0;
const BALL_RADIUS: f32 = 20.0;
/// A link, like a loose body, weighs 1.
const BALL_MASS: f32 = 30.0;

/// A ragdoll's hand weighs about as much as a loose body.
const FLESH_DENSITY: f32 = 0.005;
/// The torque with which its joints resist, so that it flops and does not flail.
const STIFFNESS: f32 = 1_500.0;

/// A wrecking ball on a pin. It starts level, towards the middle of the view, and so swings.
pub fn rope<G>(scene: &mut Scene<G>, place: Vec2, profile: ProfileId) -> Result<()> {
    let middle = scene.camera().map_or(place, |camera| camera.center());
    let end = place + Vec2::X * ROPE_LENGTH.copysign(middle.x - place.x);
    let round = |radius| Collider::circle(radius).with_profile(profile);
    let pin = body(place, round(8.0), Rigidbody::new(RigidbodyType::Static));
    let pin = scene.spawn(pin)?;

    let swinging = Rigidbody::dynamic().spinning().with_drag(0.2);
    let points = chain::divide(place, end, LINKS);
    let links = chain::hang(scene, pin, &points, |link, length| {
        link.with_tag(BODY)
            .with_collider(Collider::capsule(length + 2.0, ROPE_WIDTH).with_profile(profile))
            .with_rigidbody(swinging.clone())
    })?;
    let center = end + (end - place).normalize_or_zero() * BALL_RADIUS;
    let ball = body(center, round(BALL_RADIUS), swinging.with_mass(BALL_MASS));
    let ball = scene.spawn(ball)?;
    scene.add_joint(links[links.len() - 1], ball, Joint::hinge(end))?;
    Ok(())
}

/// Ten parts, on hinges with limits. It faces the player, with its chest at `place`.
pub fn ragdoll<G>(scene: &mut Scene<G>, place: Vec2, profile: ProfileId) -> Result<()> {
    let part = |scene: &mut Scene<G>, center: Vec2, collider: Collider| {
        let flesh = Rigidbody::dynamic().spinning().with_density(FLESH_DENSITY);
        scene.spawn(body(place + center, collider.with_profile(profile), flesh))
    };
    let join = |scene: &mut Scene<G>, [a, b]: [ObjectId; 2], at: Vec2, [from, to]: [f32; 2]| {
        let hinge = Joint::hinge(place + at).with_limits(from.min(to), from.max(to));
        scene.add_joint(a, b, hinge.with_motor(0.0, STIFFNESS))
    };
    let trunk = part(scene, Vec2::ZERO, Collider::capsule(24.0, 52.0))?;
    let head = part(scene, Vec2::Y * -37.0, Collider::circle(11.0))?;
    join(scene, [trunk, head], Vec2::Y * -26.0, [-0.6, 0.6])?;
    // In perfect balance, it would land on its feet and stand.
    if let Some(mut head) = scene.rigidbody_mut(head) {
        head.set_velocity([300.0, 0.0]);
    }

    for side in [-1.0, 1.0] {
        // Where a limb starts, its bones' size, the way that they run, and how each may bend.
        let arm = (
            [10.0, -17.0],
            [31.0, 9.0],
            [24.0, 0.0],
            [[-1.3, 1.4], [-2.2, 0.2]],
        );
        let leg = (
            [7.0, 21.0],
            [11.0, 37.0],
            [0.0, 28.0],
            [[-1.3, 0.3], [-0.1, 2.0]],
        );
        for (root, [width, height], bone, bends) in [arm, leg] {
            let [mut at, bone] = [root, bone].map(|[x, y]| Vec2::new(x * side, y));
            let mut parent = trunk;
            for bend in bends {
                let child = part(scene, at + bone * 0.5, Collider::capsule(width, height))?;
                join(scene, [parent, child], at, bend.map(|angle| angle * side))?;
                (parent, at) = (child, at + bone);
            }
        }
    }
    Ok(())
}
