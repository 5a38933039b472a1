//! The hills, the bridge over the gorge, and what stands in the way.

use std::f32::consts::PI;

use anyhow::Result;
use jostle::{Collider, Joint, Object, ObjectId, Rect, Rigidbody, Scene, Vec2};

use crate::chain;
use crate::paint::{Painter, drawn_pose, palette};

pub const GROUND: u64 = 1;
pub const RIVER: u64 = 2;
pub const FINISH: u64 = 3;
const CRATE: u64 = 4;

pub const BOUNDS: Rect = Rect::new(0.0, -600.0, 6_200.0, 1_320.0);
pub const START: Vec2 = Vec2::new(260.0, 500.0);
pub const FLAG: Vec2 = Vec2::new(5_700.0, 440.0);
const CRATES: Vec2 = Vec2::new(5_520.0, 440.0);

/// The crests and hollows on each side of the gorge.
#[rustfmt::skip]
const BANKS: [&[[f32; 2]]; 2] = [
    &[[0.0, 500.0], [520.0, 500.0], [840.0, 430.0], [1_160.0, 520.0], [1_640.0, 380.0],
      [2_040.0, 470.0], [2_300.0, 440.0], [2_400.0, 440.0]],
    &[[2_880.0, 440.0], [3_000.0, 440.0], [3_300.0, 500.0], [3_500.0, 460.0], [3_740.0, 510.0], [4_200.0, 340.0],
      [4_600.0, 540.0], [4_900.0, 470.0], [5_100.0, 500.0], [5_400.0, 440.0], [6_200.0, 440.0]],
];
const SLICE_WIDTH: f32 = 20.0;
const WATER_LEVEL: f32 = 640.0;

const PLANKS: u32 = 16;
const PLANK_THICKNESS: f32 = 10.0;
const SLACK: f32 = 24.0;
const HANDRAIL_HEIGHT: f32 = 46.0;
const CRATE_SIZE: f32 = 26.0;

/// Builds the course, and returns the planks of the bridge.
pub fn build<G>(scene: &mut Scene<G>) -> Result<Vec<ObjectId>> {
    let mut bank = |turns| {
        let slices = slices(turns).map(|corners| Collider::polygon(corners).with_friction(1.0));
        scene.spawn(slices.fold(
            Object::at(Vec2::ZERO).with_tag(GROUND),
            Object::with_collider,
        ))
    };
    let banks = [bank(BANKS[0])?, bank(BANKS[1])?];
    for x in [BOUNDS.min().x - 50.0, BOUNDS.max().x + 50.0] {
        scene.spawn(Object::at([x, 0.0]).with_collider(Collider::rect(100.0, 4_000.0)))?;
    }
    let finish = Collider::rect(4.0, 2_000.0).trigger();
    scene.spawn(Object::at(FLAG).with_tag(FINISH).with_collider(finish))?;
    let water = Collider::rect(river().size().x, river().size().y).trigger();
    scene.spawn(
        Object::at(river().center())
            .with_tag(RIVER)
            .with_collider(water),
    )?;

    for row in 0..4_u8 {
        for column in 0..4 - row {
            let place = Vec2::new(
                f32::from(column) + 0.5 * f32::from(row),
                -0.5 - f32::from(row),
            );
            let light = Object::at(CRATES + place * CRATE_SIZE)
                .with_tag(CRATE)
                .with_collider(Collider::rect(CRATE_SIZE, CRATE_SIZE).with_friction(0.4))
                .with_rigidbody(Rigidbody::dynamic().spinning().with_mass(0.1));
            scene.spawn(light)?;
        }
    }
    bridge(scene, banks)
}

fn bridge<G>(scene: &mut Scene<G>, banks: [ObjectId; 2]) -> Result<Vec<ObjectId>> {
    let [near, far] = brinks().map(|brink| brink + Vec2::Y * (PLANK_THICKNESS * 0.5));
    let mut points = chain::divide(near, far, PLANKS);
    for point in &mut points {
        let share = (point.x - near.x) / (far.x - near.x);
        point.y += SLACK * 4.0 * share * (1.0 - share);
    }
    let planks = chain::hang(scene, banks[0], &points, |plank, length| {
        plank
            .with_collider(Collider::rect(length, PLANK_THICKNESS).with_friction(1.0))
            .with_rigidbody(Rigidbody::dynamic().spinning().with_drag(0.5))
    })?;
    scene.add_joint(planks[planks.len() - 1], banks[1], Joint::hinge(far))?;
    Ok(planks)
}

/// Upright slices of the ground, under a curve that is level at each of its turns.
fn slices(turns: &[[f32; 2]]) -> impl Iterator<Item = [Vec2; 4]> {
    turns.windows(2).flat_map(|ends| {
        let [from, to] = [ends[0], ends[1]].map(Vec2::from);
        let count = ((to.x - from.x) / SLICE_WIDTH) as u32;
        let point = move |index: u32| {
            let share = index as f32 / count as f32;
            let eased = 0.5 - 0.5 * Vec2::from_angle(PI * share).x;
            Vec2::new(from.x + SLICE_WIDTH * index as f32, from.lerp(to, eased).y)
        };
        (0..count).map(move |index| {
            let (left, right, bed) = (point(index), point(index + 1), BOUNDS.max().y);
            [left, right, Vec2::new(right.x, bed), Vec2::new(left.x, bed)]
        })
    })
}

fn brinks() -> [Vec2; 2] {
    [BANKS[0][BANKS[0].len() - 1], BANKS[1][0]].map(Vec2::from)
}

fn river() -> Rect {
    let [near, far] = brinks();
    Rect::from_corners([near.x, WATER_LEVEL], [far.x, BOUNDS.max().y])
}

pub fn draw<G>(scene: &Scene<G>, planks: &[ObjectId], painter: &mut Painter) {
    painter.mountains(BOUNDS.max().y);
    painter.rect(river(), palette::BLUE);
    let view = painter.camera().view().grown(SLICE_WIDTH);
    let slices = BANKS.into_iter().flat_map(slices);
    for corners in slices.filter(|[left, ..]| (view.min().x..view.max().x).contains(&left.x)) {
        let [left, right, ..] = corners;
        let turf = Vec2::Y * 7.0;
        painter.polygon(corners, palette::STONE);
        painter.polygon([left, right, right + turf, left + turf], palette::GREEN);
    }
    painter.bar([FLAG, FLAG - Vec2::Y * 110.0], 4.0, palette::GREY);
    painter.pennant(FLAG - Vec2::Y * 110.0, palette::YELLOW);
    draw_bridge(scene, planks, painter);
    for object in scene.objects_in_view() {
        if scene.tag(object) == Some(CRATE) {
            painter.object(scene, object, palette::ORANGE);
        }
    }
}

/// The handrail is only drawn, above wherever the planks are.
fn draw_bridge<G>(scene: &Scene<G>, planks: &[ObjectId], painter: &mut Painter) {
    let (up, [near, far]) = (Vec2::Y * -HANDRAIL_HEIGHT, brinks());
    let mut previous = near + up;
    for &plank in planks {
        let foot = drawn_pose(scene, plank).position;
        painter.bar([foot, foot + up], 1.5, palette::BROWN);
        painter.bar([previous, foot + up], 3.0, palette::BROWN);
        painter.object(scene, plank, palette::ORANGE);
        previous = foot + up;
    }
    painter.bar([previous, far + up], 3.0, palette::BROWN);
    for post in [near, far] {
        painter.bar([post - up * 0.3, post + up * 1.2], 8.0, palette::BROWN);
    }
}
