//! A random level with a hero in it. It is laid out with y down, and then turned as a whole.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use jostle::*;

use crate::player::Record;

const WIDTH: f32 = 384.0;
/// No ground is higher than this, so that the lifts above it cannot crush.
const HIGHEST: f32 = -96.0;
pub const LIFT_SPEED: f32 = 150.0;
/// The tag of the objects that are one one-way surface each.
pub const LEDGE: u64 = 1;

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

#[derive(Clone, Copy, Debug)]
pub struct Lift {
    pub object: ObjectId,
    middle: Vec2,
    swing: Vec2,
    period: f32,
}

impl Lift {
    /// It goes to and fro, and turns round in no time.
    pub fn drive(&self, scene: &mut Scene<Record>, time: f32) {
        let phase = (time / self.period + 0.25).fract();
        let share = 1.0 - 4.0 * (phase - 0.5).abs();
        if scene.rigidbody(self.object).is_none() {
            scene.move_to(self.object, self.middle + self.swing * share);
        } else if let Some(mut body) = scene.rigidbody_mut(self.object) {
            body.set_velocity(self.swing * (4.0 / self.period * (0.5 - phase).signum()));
        }
    }
}

#[derive(Debug)]
pub struct Level {
    pub angle: f32,
    pub gravity: f32,
    pub frames_a_second: u32,
    pub hero: ObjectId,
    pub is_hero_round: bool,
    pub ledges: Vec<ObjectId>,
    pub lifts: Vec<Lift>,
    pub name: String,
}

impl Level {
    pub fn build(random: &mut Rng) -> (Scene<Record>, Self) {
        let angle = match random.u8(..4) {
            0 => between(random, 0.0, TAU),
            1 => FRAC_PI_2 * f32::from(random.u8(1..4)),
            _ => 0.0,
        };
        let (gravity, mut scene) = (between(random, 600.0, 2000.0), Scene::new());
        scene
            .physics_mut()
            .set_gravity(Vec2::new(0.0, gravity).rotate(angle));
        scene.set_step_rate(random.choice([30.0, 60.0, 60.0, 120.0, 240.0]).unwrap());
        let at = |x: f32, y: f32| Object::at(Vec2::new(x, y).rotate(angle)).with_angle(angle);

        let is_tiled = random.bool();
        let mut solids = if is_tiled {
            vec![tiles(random)]
        } else {
            hills(random)
        };
        solids.extend(
            [-20.0, WIDTH + 20.0].map(|x| Collider::rect(40.0, 4000.0).with_offset([x, 0.0])),
        );
        solids.extend((0..random.u8(..4)).map(|_| rock(random)));
        for solid in solids {
            scene.spawn(at(0.0, 0.0).with_collider(solid)).unwrap();
        }
        for _ in 0..random.u8(..4) {
            let pieces = ledge(random).into_iter();
            scene
                .spawn(pieces.fold(at(0.0, 0.0).with_tag(LEDGE), Object::with_collider))
                .unwrap();
        }
        let lifts = (0..random.u8(..3)).map(|place| {
            let middle = Vec2::new(96.0 + 192.0 * f32::from(place), HIGHEST - 110.0);
            let swing = Vec2::new(between(random, -30.0, 30.0), between(random, -25.0, 25.0));
            let (mut object, mut deck) = (at(middle.x, middle.y), Collider::rect(56.0, 8.0));
            if random.bool() {
                (object, deck) = (object.with_tag(LEDGE), deck.one_way([0.0, -1.0]));
            }
            if random.bool() {
                object = object.with_rigidbody(Rigidbody::kinematic());
            }
            Lift {
                object: scene.spawn(object.with_collider(deck)).unwrap(),
                middle: middle.rotate(angle),
                swing: swing.rotate(angle),
                period: 4.0 * swing.length().max(5.0) / between(random, 40.0, LIFT_SPEED),
            }
        });
        let lifts: Vec<Lift> = lifts.collect();

        let (shape, parts) = hero(random);
        let start = at(between(random, 20.0, WIDTH - 20.0), HIGHEST - 170.0);
        let hero = parts.into_iter().fold(start, Object::with_collider);
        let hero = hero.with_rigidbody(Rigidbody::character(Character::default()));
        let level = Self {
            angle,
            gravity,
            frames_a_second: random.choice([30, 60, 144]).unwrap(),
            hero: scene.spawn(hero).unwrap(),
            is_hero_round: ["capsule", "ball"].contains(&shape),
            ledges: scene
                .objects()
                .filter(|&object| scene.tag(object) == Some(LEDGE))
                .collect(),
            lifts,
            name: format!(
                "{shape}, tiled: {is_tiled}, turned {angle}, {} Hz",
                scene.step_rate()
            ),
        };
        (scene, level)
    }
}

fn hero(random: &mut Rng) -> (&'static str, Vec<Collider>) {
    let (width, height) = (random.u8(8..16) as f32, random.u8(16..28) as f32);
    let half = Collider::rect(width, height / 2.0);
    let corners = [
        [0.0, 1.0],
        [1.0, 0.6],
        [1.0, -1.0],
        [-1.0, -1.0],
        [-1.0, 0.6],
    ];
    let corners = corners.map(|[x, y]| [x * width / 2.0, y * height / 2.0]);
    match random.u8(..5) {
        0 => ("box", vec![Collider::rect(width, height)]),
        1 => ("capsule", vec![Collider::capsule(width, height)]),
        2 => ("ball", vec![Collider::circle(width / 2.0 + 1.0)]),
        3 => ("polygon", vec![Collider::polygon(corners)]),
        _ => {
            let halves = [-0.25, 0.25].map(|y| half.clone().with_offset([0.0, y * height]));
            ("two boxes", halves.into())
        }
    }
}

/// Flats, slopes, steps and cliffs, as one polygon each.
fn hills(random: &mut Rng) -> Vec<Collider> {
    let (mut from, mut pieces) = (Vec2::new(0.0, -40.0), Vec::new());
    while from.x < WIDTH {
        if random.u8(..4) == 0 {
            from.y = (from.y + between(random, -10.0, 10.0)).clamp(HIGHEST, 0.0);
        }
        let steepest = random.choice([0.0, 0.5, 0.8, 1.3]).unwrap();
        let slope = Vec2::from_angle(between(random, -steepest, steepest));
        let run = between(random, 6.0, 60.0);
        let to = Vec2::new(
            from.x + run,
            (from.y + run * slope.y / slope.x).clamp(HIGHEST, 0.0),
        );
        pieces.push(Collider::polygon([
            from,
            to,
            [to.x, 60.0].into(),
            [from.x, 60.0].into(),
        ]));
        from = to;
    }
    pieces
}

fn tiles(random: &mut Rng) -> Collider {
    let (size, depth) = (random.choice([8.0, 16.0]).unwrap(), 32.0 - HIGHEST);
    let (columns, rows) = ((WIDTH / size) as u32, (depth / size) as u32);
    let mut map = TileMap::new([size, size], columns, rows).unwrap();
    let mut top = rows / 2;
    for column in 0..columns {
        let before = top;
        top = top
            .saturating_add_signed(random.choice([-1, 0, 0, 1]).unwrap())
            .min(rows - 2);
        (top.max(before)..rows).for_each(|row| _ = map.set(column, row, Tile::Solid));
        if top != before {
            let left = f32::from(top > before);
            let slope = Tile::Slope {
                left,
                right: 1.0 - left,
            };
            map.set(
                column,
                top.min(before),
                if random.u8(..4) > 0 {
                    slope
                } else {
                    Tile::Solid
                },
            );
        }
    }
    Collider::tiles(map).with_offset([0.0, HIGHEST])
}

/// It may lie in the ground, or hang over it.
fn rock(random: &mut Rng) -> Collider {
    let rock = match random.u8(..3) {
        0 => Collider::circle(between(random, 4.0, 24.0)),
        1 => Collider::rect(between(random, 8.0, 48.0), between(random, 4.0, 48.0)),
        _ => {
            let turn = between(random, 0.0, TAU);
            Collider::polygon([0.0, 2.0, 4.0].map(|angle| Vec2::from_angle(turn + angle) * 28.0))
        }
    };
    rock.with_offset([between(random, 0.0, WIDTH), between(random, HIGHEST, -40.0)])
}

/// A chain of segments, a diagonal of tiles, or a thick plank.
fn ledge(random: &mut Rng) -> Vec<Collider> {
    let start = Vec2::new(
        between(random, 0.0, WIDTH - 100.0),
        between(random, HIGHEST - 20.0, -50.0),
    );
    match random.u8(..3) {
        0 => {
            let mut from = start;
            let links = (0..random.u8(2..6)).map(|_| {
                let to = from
                    + Vec2::from_angle(between(random, -0.7, 0.7)) * between(random, 10.0, 40.0);
                Collider::segment(std::mem::replace(&mut from, to), to).one_way([0.0, -1.0])
            });
            links.collect()
        }
        1 => {
            let mut map = TileMap::new([16.0, 16.0], 6, 4).unwrap();
            let ramp = TilePart::new(Shape::segment([0.0, 16.0], [16.0, 0.0]), [0.0, 0.0]);
            let ramp = map.create_tile([ramp.one_way([0.0, -1.0])]).unwrap();
            (0..4).for_each(|column| _ = map.set(column, 3 - column, ramp));
            (4..6).for_each(|column| _ = map.set(column, 0, Tile::OneWay));
            vec![Collider::tiles(map).with_offset(start)]
        }
        _ => vec![
            Collider::rect(70.0, 6.0)
                .with_offset(start)
                .one_way([0.0, -1.0]),
        ],
    }
}
