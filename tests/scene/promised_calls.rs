//! The calls for spin, joints, play, saves and threads. Their names and syntax may never change.
#![allow(unused_variables)]

use jostle::*;

fn spin(scene: &mut Scene) -> Result<(), Error> {
    let plank = Collider::rect(80.0, 8.0).with_friction(0.6);
    let plank = scene.spawn(
        Object::at([0.0, 0.0])
            .with_collider(plank)
            .with_collider(
                Collider::rect(20.0, 4.0)
                    .with_offset([40.0, -8.0])
                    .with_angle(0.5),
            )
            .with_rigidbody(
                Rigidbody::dynamic()
                    .spinning()
                    .with_density(0.01)
                    .with_angular_drag(0.1),
            ),
    )?;
    let ball = Collider::circle(8.0).with_rolling_resistance(0.05);
    let wheel = Rigidbody::dynamic()
        .spinning()
        .with_mass(2.0)
        .with_angular_velocity(3.0);
    let mill = Rigidbody::kinematic().spinning().with_angular_velocity(0.5);

    if let Some(mut body) = scene.rigidbody_mut(plank) {
        body.set_angular_velocity(1.0);
        body.add_torque(500.0);
        body.add_impulse_at([0.0, -100.0], [40.0, 0.0]); // the impulse, then a point in the world
    }
    if let Some(body) = scene.rigidbody(plank) {
        let radians_a_second: f32 = body.angular_velocity();
    }
    scene.turn_to(plank, 1.0); // as `move_to` is to `teleport`, so this is to `set_angle`
    let angle: Option<f32> = scene.draw_angle(plank);
    Ok(())
}

/// Points and axes are in the world, as the two objects stand when the joint is added.
fn joints(scene: &mut Scene, a: ObjectId, b: ObjectId) -> Result<(), Error> {
    let (here, there, axis, hertz, damping) = ([0.0, 0.0], [0.0, 100.0], [0.0, 1.0], 4.0, 0.7);
    let hinge = Joint::hinge(here)
        .with_limits(-0.5, 0.5)
        .with_motor(2.0, 1e6); // speed, most torque
    let hinge: JointId = scene.add_joint(a, b, hinge)?;
    let rope = scene.add_joint(a, b, Joint::rope(here, there).with_length(150.0))?;
    for joint in [
        Joint::hinge(here).with_spring(0.0, hertz, damping), // the target angle first
        Joint::slider(here, axis).with_limits(0.0, 64.0),
        Joint::rod(here, there).with_break_force(5e4),
        Joint::spring(here, there, hertz, damping).with_max_force(1e5),
        Joint::wheel(there, axis, hertz, damping).with_motor(20.0, 1e6),
        Joint::weld(),
    ] {
        scene.add_joint(a, b, joint)?;
    }

    if let Some(joint) = scene.joint(hinge) {
        let (angle, force_on_b): (f32, Vec2) = (joint.angle(), joint.force());
    }
    if let Some(mut joint) = scene.joint_mut(hinge) {
        joint.set_motor(-2.0, 1e6);
    }
    if let Some(mut joint) = scene.joint_mut(rope) {
        joint.set_length(120.0);
    }
    scene.on_joint_break(rope, |scene, game, broken| {});
    let held: Vec<JointId> = scene.joints_of(a).collect();
    let was_there: bool = scene.remove_joint(hinge);
    Ok(())
}

fn play(scene: &mut Scene, hero: ObjectId, sword: ObjectId) -> Result<(), Error> {
    let belt = Collider::rect(200.0, 8.0).with_surface_velocity([60.0, 0.0]);
    let bumper = Collider::circle(12.0).with_restitution(1.5);
    let link = Rigidbody::character(Character::top_down().with_corner_correction(6.0));
    scene.attach(sword, hero)?; // the child, then the parent; it keeps its present offset
    let was_attached: bool = scene.detach(sword);
    let floor: Option<Hit> = scene.ground(hero);
    Ok(())
}

#[cfg(feature = "serde")]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Health(u32);
#[cfg(feature = "serde")]
impl Component<()> for Health {}

#[cfg(feature = "serde")]
fn saves(scene: &mut Scene) -> Result<(), Error> {
    let components = Registry::new().with::<Health>("health");
    let bytes: Vec<u8> = scene.save(&components)?;
    let mut other: Scene = Scene::new();
    other.load(&bytes, &components)?;
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn the_calls_for_saves_run() -> Result<(), Error> {
    let mut scene = Scene::new();
    spin(&mut scene)?;
    let plank = scene.objects().next().unwrap();
    scene.add_component(plank, Health(3))?;
    let before = scene.state_hash();
    saves(&mut scene)?;
    assert_eq!(scene.state_hash(), before);
    Ok(())
}

#[cfg(feature = "parallel")]
#[test]
fn the_call_for_threads_runs() {
    let mut scene: Scene = Scene::new();
    scene.set_threads(2);
    assert_eq!(scene.threads(), 2);
}

#[test]
fn the_calls_for_spin_joints_and_play_run() -> Result<(), Error> {
    let mut scene = Scene::new();
    spin(&mut scene)?;
    let [a, b] = [0.0, 100.0].map(|y| {
        let object = Object::at([500.0, y]).with_rigidbody(Rigidbody::dynamic().spinning());
        scene.spawn(object).unwrap()
    });
    joints(&mut scene, a, b)?;
    play(&mut scene, a, b)?;
    scene.step(&mut ());
    assert_eq!((scene.joints_of(a).count(), scene.parent(b)), (7, None));
    assert_eq!(scene.take_errors(), []);
    Ok(())
}
