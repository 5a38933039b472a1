//! A scene that uses all that version 1 of the format can hold, each setting with a value of its own.
//!
//! The files in `version_1` were saved from it, so what it builds must never change.

use std::sync::{Arc, OnceLock};

use jostle::*;
use serde::{Deserialize, Serialize};

/// The tags of the objects that tests look for.
pub const LEVEL: u64 = 1;
pub const SLEEPER: u64 = 2;
pub const WHEEL: u64 = 3;
pub const HERO: u64 = 4;
pub const SWORD: u64 = 5;
pub const FAR_AWAY: u64 = 6;
pub const LIFT: u64 = 7;
pub const COIN: u64 = 8;
pub const VICTIM: u64 = 9;
pub const HOOK: u64 = 10;
pub const PRESS: u64 = 11;

/// What the components have heard.
pub type Heard = Vec<(&'static str, u64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name(pub String);
impl Component<Heard> for Name {}

/// Holds one of each type that the library lets serde write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keepsakes {
    pub keys: (ObjectId, ColliderId, RigidbodyId, JointId),
    pub dead: ObjectId,
    pub filter: (Channel, ProfileId),
    pub geometry: (Vec2, Rect, Shape, TileMap),
}
impl Component<Heard> for Keepsakes {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ear;
impl Component<Heard> for Ear {
    fn on_collision_enter(&mut self, _: &mut Scene<Heard>, heard: &mut Heard, hit: Hit) {
        heard.push(("enter", hit.tag));
    }

    fn on_collision_exit(&mut self, _: &mut Scene<Heard>, heard: &mut Heard, hit: Hit) {
        heard.push(("exit", hit.tag));
    }

    fn on_crush(&mut self, _: &mut Scene<Heard>, heard: &mut Heard, crush: Crush) {
        heard.push(("crush", crush.tag));
    }
}

pub fn components() -> Registry<Heard> {
    let registry = Registry::new().with::<Name>("name");
    registry.with::<Keepsakes>("keepsakes").with::<Ear>("ear")
}

pub fn tagged(scene: &Scene<Heard>, tag: u64) -> ObjectId {
    scene
        .objects()
        .find(|&it| scene.tag(it) == Some(tag))
        .unwrap()
}

fn put(
    scene: &mut Scene<Heard>,
    at: [f32; 2],
    tag: u64,
    collider: Collider,
    body: impl Into<Option<Rigidbody>>,
) -> Result<ObjectId, Error> {
    let object = Object::at(at).with_tag(tag).with_collider(collider);
    scene.spawn(body.into().into_iter().fold(object, Object::with_rigidbody))
}

/// Its floor is at y = 320. Of its three blocks of cells, the last is empty.
fn level() -> Result<TileMap, Error> {
    let mut map = TileMap::new([16.0, 20.0], 60, 36)?;
    let belt = TilePart::new(Shape::rect(16.0, 6.0), [8.0, 3.0]).with_surface_velocity([12.0, 0.0]);
    let perch = TilePart::new(Shape::capsule(10.0, 4.0), Pose::new([8.0, 12.0], 0.25));
    let custom = map.create_tile([belt, perch.one_way([0.0, -1.0])])?;
    (0..60).for_each(|column| _ = map.set(column, 16, Tile::Solid));
    map.set(
        50,
        15,
        Tile::Slope {
            left: 0.25,
            right: 0.75,
        },
    );
    map.set(52, 12, Tile::OneWay);
    map.set(54, 18, custom);
    map.set_tag(6, 16, u64::MAX);
    Ok(map)
}

fn add_settings(scene: &mut Scene<Heard>) -> Result<(Channel, ProfileId), Error> {
    scene.set_step_rate(50.0);
    scene.set_max_catch_up(5);
    let mut physics = scene.physics_mut();
    physics.set_gravity([0.0, 900.0]);
    physics.set_min_mtv_len_sq(0.0004);
    physics.set_max_push_out_speed(700.0);
    let manager = scene.manager_mut();
    let channel = manager.create_channel("Pick-up")?;
    let profile = manager.create_profile("Münze", channel, Interaction::Overlap)?;
    manager.set_interaction(profile, channel, Interaction::Ignore)?;
    Ok((channel, profile))
}

fn add_bodies(scene: &mut Scene<Heard>) -> Result<(), Error> {
    // It lies across two cells, of which one has a tag.
    put(
        scene,
        [112.0, 310.0],
        SLEEPER,
        Collider::rect(24.0, 20.0),
        Rigidbody::dynamic(),
    )?;
    let tyre = Collider::circle(9.0)
        .with_tag(77)
        .with_friction(0.7)
        .with_restitution(0.1)
        .with_rolling_resistance(0.002)
        .with_friction_combine(Combine::Max)
        .with_restitution_combine(Combine::Min);
    let wheel = Rigidbody::dynamic()
        .spinning()
        .with_density(0.02)
        .with_velocity([27.0, 0.0])
        .with_angular_velocity(3.0)
        .with_drag(0.03)
        .with_angular_drag(0.04)
        .with_gravity_scale(1.25);
    put(scene, [160.0, 311.0], WHEEL, tyre, wheel)?;

    let gem = Shape::polygon([[-8.0, 5.0], [0.0, -9.0], [9.0, 4.0]]);
    let balloon = Rigidbody::dynamic()
        .spinning()
        .with_mass(3.0)
        .with_inertia(150.0)
        .with_center_of_mass([1.0, 2.0])
        .with_gravity([1.0, -2.0]);
    let skin = Collider::new(gem.clone())
        .with_friction_combine(Combine::Average)
        .with_restitution_combine(Combine::Multiply);
    let balloon = put(scene, [60.0, 120.0], 0, skin, balloon)?;
    scene.set_angle(balloon, 7.5);
    scene.set_offscreen(balloon, Offscreen::Despawn);
    scene.add_collider(
        balloon,
        Collider::new(gem)
            .with_offset([4.0, 12.0])
            .with_angle(0.5)
            .with_layers(6, 5),
    )?;
    scene.add_collider(balloon, Collider::circle(30.0).with_enabled(false))?;

    let ledge = Collider::segment([-20.0, 1.0], [22.0, 1.0])
        .one_way([0.0, -1.0])
        .with_surface_velocity([15.0, 0.0]);
    let lift = put(scene, [300.0, 200.0], LIFT, ledge, Rigidbody::kinematic())?;
    scene.set_offscreen(lift, Offscreen::Simulate);
    scene.ignore_pair(lift, balloon, true);
    put(
        scene,
        [9_000.0, 0.0],
        FAR_AWAY,
        Collider::circle(3.0),
        Rigidbody::dynamic(),
    )?;

    put(
        scene,
        [700.0, 312.0],
        VICTIM,
        Collider::rect(16.0, 16.0),
        Rigidbody::dynamic(),
    )?;
    put(
        scene,
        [700.0, 280.0],
        PRESS,
        Collider::rect(60.0, 40.0),
        Rigidbody::kinematic(),
    )?;
    Ok(())
}

fn add_characters(scene: &mut Scene<Heard>) -> Result<ObjectId, Error> {
    let walk = Character::default()
        .with_slope_limit(0.9)
        .with_snap(5.0)
        .with_step_up(3.0)
        .with_corner_correction(2.0)
        .with_side_correction(1.0);
    let hero = put(
        scene,
        [400.0, 306.0],
        HERO,
        Collider::capsule(12.0, 28.0),
        Rigidbody::character(walk.with_jump_keeps(JumpKeeps::All).with_shovable(true)),
    )?;
    let sword = put(
        scene,
        [412.0, 300.0],
        SWORD,
        Collider::rect(14.0, 2.0).trigger(),
        None,
    )?;
    scene.attach(sword, hero)?;
    let ghost = put(
        scene,
        [500.0, 40.0],
        0,
        Collider::circle(6.0),
        Rigidbody::character(Character::top_down().with_jump_keeps(JumpKeeps::Nothing)),
    )?;
    let mut body = scene.rigidbody_mut(ghost).unwrap();
    body.set_wind([2.0, 1.0]);
    body.set_carried_velocity([-3.0, 4.0]);
    let walk = walk
        .with_jump_keeps(JumpKeeps::AllButDescent)
        .with_shovable(false);
    put(
        scene,
        [600.0, 310.0],
        0,
        Collider::rect(10.0, 20.0),
        Rigidbody::character(walk),
    )?;
    Ok(hero)
}

/// A bead hangs on each kind of joint.
fn add_joints(scene: &mut Scene<Heard>) -> Result<JointId, Error> {
    let hook = scene.spawn(Object::at([400.0, 80.0]).with_tag(HOOK))?;
    type Between = fn([f32; 2], [f32; 2]) -> Joint;
    let kinds: [Between; 7] = [
        |top, _| {
            Joint::hinge(top)
                .with_limits(-0.5, 0.75)
                .with_motor(2.0, 900.0)
                .with_spring(0.1, 3.0, 0.6)
        },
        |top, _| Joint::slider(top, [0.6, 0.8]).with_limits(-4.0, 9.0),
        |top, end| Joint::rod(top, end).with_break_force(50_000.0),
        |top, end| Joint::rope(top, end).with_length(45.0).with_collisions(),
        |top, end| Joint::spring(top, end, 4.0, 0.7).with_max_force(80_000.0),
        |_, end| Joint::wheel(end, [0.0, 1.0], 5.0, 0.8).with_motor(6.0, 70.0),
        |_, _| Joint::weld(),
    ];
    let mut last = JointId::default();
    for (kind, place) in kinds.into_iter().zip(0_u8..) {
        let x = 200.0 + 80.0 * f32::from(place);
        let bead = put(
            scene,
            [x, 120.0],
            0,
            Collider::circle(5.0),
            Rigidbody::dynamic().spinning(),
        )?;
        last = scene.add_joint(hook, bead, kind([x, 80.0], [x, 120.0]))?;
    }
    Ok(last)
}

fn build() -> Result<Scene<Heard>, Error> {
    let mut scene = Scene::new();
    let filter = add_settings(&mut scene)?;
    put(
        &mut scene,
        [0.0, 0.0],
        LEVEL,
        Collider::tiles(level()?),
        None,
    )?;
    add_bodies(&mut scene)?;
    let hero = add_characters(&mut scene)?;
    let joint = add_joints(&mut scene)?;
    let coin = put(
        &mut scene,
        [392.0, 300.0],
        COIN,
        Collider::circle(4.0).with_profile(filter.1).trigger(),
        None,
    )?;
    let camera = Camera::new([400.0, 200.0], [1_600.0, 1_200.0])
        .with_zoom(1.5)
        .with_margin(40.0);
    scene.set_camera(
        camera
            .following(hero)
            .with_limits(Rect::new(-900.0, -800.0, 3_000.0, 2_000.0)),
    );

    // It leaves a free slot in each map of keys.
    let dead = put(
        &mut scene,
        [0.0, -50.0],
        0,
        Collider::circle(1.0),
        Rigidbody::new(RigidbodyType::Static),
    )?;
    scene.add_joint(dead, tagged(&scene, WHEEL), Joint::weld())?;
    let body = scene.add_rigidbody(coin, Rigidbody::new(RigidbodyType::Static))?;
    scene.despawn(dead);

    let mut map = TileMap::new([8.0, 4.0], 2, 3)?;
    map.set(1, 2, Tile::Solid);
    let keepsakes = Keepsakes {
        keys: (hero, scene.colliders_of(hero).next().unwrap(), body, joint),
        dead,
        filter,
        geometry: (
            Vec2::new(1.5, -2.5),
            Rect::new(1.0, 2.0, 3.0, 4.0),
            Shape::capsule(5.0, 6.0),
            map,
        ),
    };
    scene.add_component(hero, Name("Ada".into()))?;
    scene.add_component(hero, keepsakes)?;
    for tag in [HERO, COIN, VICTIM] {
        scene.add_component(tagged(&scene, tag), Ear)?;
    }
    Ok(scene)
}

/// Before its first step.
pub fn built() -> Scene<Heard> {
    build().unwrap()
}

/// Two seconds in and between frames, with calls that wait for the next step.
pub fn playing() -> Scene<Heard> {
    let mut scene = built();
    let [wheel, lift, coin] = [WHEEL, LIFT, COIN].map(|tag| tagged(&scene, tag));
    for frame in 0..67_u8 {
        scene.move_to(lift, [300.0, 200.0 + 0.25 * f32::from(frame)]);
        scene.rigidbody_mut(wheel).unwrap().add_force([0.5, 0.0]);
        scene.update(0.03, &mut Heard::new());
    }
    scene.move_to(lift, [305.0, 220.0]);
    scene.turn_to(lift, 0.125);
    scene.rigidbody_mut(wheel).unwrap().add_torque(40.0);
    scene.despawn(coin);
    assert_eq!(scene.take_errors(), []);
    scene
}

/// A save that a handler makes as the hero meets a bell, in a step with a crush and a broken joint.
pub fn telling() -> Vec<u8> {
    let mut scene = playing();
    scene.step(&mut Heard::new());
    scene.set_bounds(Bounds::World);
    scene.physics_mut().set_sleeping(false);
    scene.move_to(tagged(&scene, PRESS), [700.0, 294.0]);
    let rod = scene.joints().nth(2).unwrap();
    scene.joint_mut(rod).unwrap().set_break_force(1.0);
    let bell = put(
        &mut scene,
        [392.0, 300.0],
        COIN,
        Collider::circle(4.0).trigger(),
        None,
    )
    .unwrap();

    let saved = Arc::new(OnceLock::new());
    let slot = saved.clone();
    scene.on_collision_enter(bell, move |scene, _, _| {
        _ = slot.set(scene.save(&components()).unwrap())
    });
    scene.add_component(bell, Ear).unwrap();
    scene.step(&mut Heard::new());
    saved.get().unwrap().clone()
}
