//! The table and its moving parts.

use std::f32::consts::PI;

use anyhow::Result;
use jostle::{Collider, Joint, JointId, Object, ObjectId, Rect, Rigidbody, Scene, Vec2};
use serde::{Deserialize, Serialize};

pub const RAIL: u64 = 0;
pub const BUMPER: u64 = 1;
pub const KICKER: u64 = 2;
pub const LAMP: u64 = 3;
pub const MILL: u64 = 4;
pub const FLIPPER: u64 = 5;
pub const PLUNGER: u64 = 6;
pub const DRAIN: u64 = 7;

pub const LAMPS: usize = 5;
/// The plunger's lane, where a ball is served.
pub const LANE: Rect = Rect::new(702.0, 250.0, 26.0, 470.0);
pub const PLUNGER_TOP: f32 = 630.0;
pub const PLUNGER_TRAVEL: f32 = 60.0;

const LEFT: f32 = 292.0;
const RIGHT: f32 = 732.0;
const BOTTOM: f32 = 760.0;
/// The middle of the playing field, which leaves out the lane.
const MIDDLE: f32 = 495.0;
const ARCH: Vec2 = Vec2::new(512.0, 236.0);
const RAIL_WIDTH: f32 = 8.0;

const FLIPPER_LENGTH: f32 = 70.0;
/// How far below level a flipper rests. It swings as far above.
const FLIPPER_DROOP: f32 = 0.5;

/// The joints that the player works.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Controls {
    /// The left hinge and the right.
    pub flippers: [JointId; 2],
    pub plunger: JointId,
}

pub fn build<G>(scene: &mut Scene<G>) -> Result<Controls> {
    let frame = scene.spawn(frame())?;
    let mut fixture = |tag, place: Vec2, collider| {
        scene.spawn(Object::at(place).with_tag(tag).with_collider(collider))
    };
    for (x, y) in [(-72.0, 205.0), (88.0, 205.0), (8.0, 285.0)] {
        let bumper = Collider::circle(26.0).with_restitution(1.5);
        fixture(BUMPER, Vec2::new(MIDDLE + x, y), bumper)?;
    }
    for lamp in 0..LAMPS {
        let way = Vec2::from_angle(-PI * (0.2 + 0.15 * lamp as f32));
        fixture(LAMP, ARCH + way * 150.0, Collider::circle(11.0).trigger())?;
    }
    for side in [-1.0, 1.0] {
        let [top, _, toe] = kicker(side);
        fixture(KICKER, Vec2::ZERO, rail(top, toe).with_restitution(1.3))?;
    }
    let drain = Collider::rect(RIGHT - LEFT, 40.0).trigger();
    fixture(DRAIN, Vec2::new(ARCH.x, BOTTOM), drain)?;

    mill(scene, frame, Vec2::new(MIDDLE, 395.0))?;
    Ok(Controls {
        flippers: [flipper(scene, frame, -1.0)?, flipper(scene, frame, 1.0)?],
        plunger: plunger(scene, frame)?,
    })
}

/// The corners of the playing surface, which is convex.
pub fn outline() -> Vec<Vec2> {
    let arch = (0..=32_u8).map(|step| Vec2::from_angle(PI * (1.0 + f32::from(step) / 32.0)));
    let arch = arch.map(|way| ARCH + way * (RIGHT - ARCH.x));
    let [left, right] = [LEFT, RIGHT].map(|x| Vec2::new(x, BOTTOM));
    [left].into_iter().chain(arch).chain([right]).collect()
}

/// All the walls are one object, so that what is hinged to it collides with none of them.
fn frame() -> Object {
    let divider = LANE.min() - Vec2::X * (RAIL_WIDTH * 0.5);
    let mut walls: Vec<_> = outline()
        .windows(2)
        .map(|ends| rail(ends[0], ends[1]))
        .collect();
    walls.push(rail(divider, Vec2::new(divider.x, BOTTOM)));
    // A ball may leave the lane, and may not fall back into it.
    let gate = Collider::segment(divider, [RIGHT, divider.y - 34.0]);
    walls.push(gate.one_way(Vec2::new(-1.0, -1.0).normalize_or_zero()));
    for side in [-1.0, 1.0] {
        let at = |x, y| Vec2::new(MIDDLE + side * x, y);
        walls.push(rail(at(203.0, 530.0), at(88.0, 607.0)));
        walls.push(Collider::polygon(kicker(side)));
        // What runs down the side is thrown back among the bumpers.
        let deflector = [at(203.0, 270.0), at(163.0, 305.0), at(203.0, 350.0)];
        walls.push(Collider::polygon(deflector).with_restitution(0.7));
    }
    let frame = Object::at(Vec2::ZERO).with_tag(RAIL);
    walls.into_iter().fold(frame, Object::with_collider)
}

fn kicker(side: f32) -> [Vec2; 3] {
    [(152.0, 450.0), (152.0, 518.0), (104.0, 550.0)].map(|(x, y)| Vec2::new(MIDDLE + side * x, y))
}

fn rail(from: Vec2, to: Vec2) -> Collider {
    let along = to - from;
    Collider::capsule(along.length() + RAIL_WIDTH, RAIL_WIDTH)
        .with_offset(from + along * 0.5)
        .with_angle(along.to_angle())
}

/// `side` is −1 for the left one, which rises anticlockwise.
fn flipper<G>(scene: &mut Scene<G>, frame: ObjectId, side: f32) -> Result<JointId> {
    let pivot = Vec2::new(MIDDLE + side * 88.0, 615.0);
    let tip = -side * FLIPPER_LENGTH;
    let blade = [[0.0, -10.0], [tip, -6.0], [tip, 6.0], [0.0, 10.0]];
    let flipper = Object::at(pivot)
        .with_angle(-side * FLIPPER_DROOP)
        .with_tag(FLIPPER)
        .with_collider(Collider::circle(10.0))
        .with_collider(Collider::polygon(blade))
        .with_collider(Collider::circle(6.0).with_offset([tip, 0.0]))
        .with_rigidbody(Rigidbody::dynamic().spinning().with_mass(10.0));
    let flipper = scene.spawn(flipper)?;
    let raised = side * 2.0 * FLIPPER_DROOP;
    let hinge = Joint::hinge(pivot).with_limits(raised.min(0.0), raised.max(0.0));
    Ok(scene.add_joint(frame, flipper, hinge)?)
}

/// A block on a spring. A motor draws it back.
fn plunger<G>(scene: &mut Scene<G>, frame: ObjectId) -> Result<JointId> {
    let center = Vec2::new(LANE.center().x, PLUNGER_TOP + 10.0);
    let plunger = Object::at(center)
        .with_tag(PLUNGER)
        .with_collider(Collider::rect(22.0, 20.0))
        .with_rigidbody(Rigidbody::dynamic().with_mass(10.0));
    let plunger = scene.spawn(plunger)?;
    let slider = Joint::slider(center, Vec2::Y)
        .with_limits(0.0, PLUNGER_TRAVEL)
        .with_spring(0.0, 4.0, 0.05);
    Ok(scene.add_joint(frame, plunger, slider)?)
}

/// A cross that turns for ever, and bats the ball about.
fn mill<G>(scene: &mut Scene<G>, frame: ObjectId, hub: Vec2) -> Result<()> {
    let mill = Object::at(hub)
        .with_tag(MILL)
        .with_collider(Collider::capsule(64.0, 8.0))
        .with_collider(Collider::capsule(8.0, 64.0))
        .with_rigidbody(Rigidbody::dynamic().spinning());
    let mill = scene.spawn(mill)?;
    scene.add_joint(frame, mill, Joint::hinge(hub).with_motor(3.0, 60_000.0))?;
    Ok(())
}
