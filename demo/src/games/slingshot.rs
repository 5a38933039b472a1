//! A slingshot against towers. It shows spinning bodies, density, and welds that break.

use anyhow::Result;
use jostle::{Collider, Hit, Joint, Object, ObjectId, Rect, Rigidbody, Scene, Vec2};
use sdl2::mouse::MouseButton;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::input::Input;
use crate::paint::{Painter, Sparks, drawn_pose, palette};
use crate::saves::Resume;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};

const GROUND: f32 = 650.0;
const SLING: Vec2 = Vec2::new(160.0, 540.0);
const LONGEST_PULL: f32 = 100.0;
/// A shorter pull is called off.
const SHORTEST_PULL: f32 = 15.0;
const SPEED_PER_PULL: f32 = 10.0;
const STONE_RADIUS: f32 = 15.0;
/// How long the last stone is given to do its work.
const LAST_STEPS: u64 = 360;

/// Where each tower stands, and how many storeys it has.
const TOWERS: [(f32, u32); 3] = [(480.0, 2), (680.0, 5), (930.0, 3)];
const THICKNESS: f32 = 12.0;
const POST: f32 = 66.0;
const BEAM: f32 = 96.0;
const WOOD_DENSITY: f32 = 0.002;
/// Several times the weight of the tallest tower.
const WOOD_STRENGTH: f32 = 60_000.0;
const IMP_RADIUS: f32 = 14.0;
/// An imp survives a slower blow.
const FATAL_SPEED: f32 = 170.0;

const WOOD: u64 = 1;
const SPLINTER: u64 = 2;
const STONE: u64 = 3;
const IMP: u64 = 4;
const OUT_OF_BOUNDS: u64 = 5;

/// The state of a game of the slingshot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slingshot {
    /// The targets that are left.
    pub imps: Vec<ObjectId>,
    /// How many stones are left to shoot.
    pub stones: u32,
    /// How many planks have snapped.
    pub broken: u32,
    /// From the sling to the pouch, while it is drawn.
    pull: Option<Vec2>,
    last_shot: u64,
    is_out_of_time: bool,
    sparks: Sparks,
}

impl Slingshot {
    /// Builds the towers.
    pub fn start() -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        let ground = Collider::rect(2.0 * STAGE_SIZE.x, 200.0).with_friction(0.8);
        scene.spawn(Object::at([STAGE_SIZE.x * 0.5, GROUND + 100.0]).with_collider(ground))?;
        for x in [-160.0, STAGE_SIZE.x + 160.0] {
            let beyond = Collider::rect(200.0, 4_000.0).trigger();
            let beyond = Object::at([x, 0.0]).with_collider(beyond);
            scene.spawn(beyond.with_tag(OUT_OF_BOUNDS))?;
        }

        let mut imps = Vec::new();
        for (x, storeys) in TOWERS {
            for storey in 0..=storeys {
                let floor = Vec2::new(x, GROUND - (POST + THICKNESS) * storey as f32);
                if storey < storeys {
                    build_storey(&mut scene, floor)?;
                }
                if storey == storeys || storey == 1 {
                    imps.push(spawn_imp(&mut scene, floor)?);
                }
            }
        }
        let game = Self {
            imps,
            stones: 5,
            broken: 0,
            pull: None,
            last_shot: 0,
            is_out_of_time: false,
            sparks: Sparks::default(),
        };
        Self::listen(&mut scene);
        Ok(Play::new(scene, game))
    }

    fn listen(scene: &mut Scene<Self>) {
        for object in scene.objects() {
            match scene.tag(object) {
                Some(IMP) => _ = scene.on_collision_enter(object, Self::strike_imp),
                Some(OUT_OF_BOUNDS) => _ = scene.on_collision_enter(object, Self::leave),
                _ => {}
            }
        }
        for weld in scene.joints() {
            scene.on_joint_break(weld, |scene, game, broken| {
                game.broken += 1;
                for half in broken.objects {
                    if let Some(place) = scene.position(half) {
                        scene.set_tag(half, SPLINTER);
                        game.sparks.burst(scene, place, palette::ORANGE);
                    }
                }
            });
        }
    }

    fn leave(scene: &mut Scene<Self>, _: &mut Self, hit: Hit) {
        if hit.other_tag != IMP && scene.rigidbody(hit.other_object).is_some() {
            scene.despawn(hit.other_object);
        }
    }

    /// Whether the imps or the stones have run out.
    pub fn outcome(&self) -> Outcome {
        match self.imps[..] {
            [] => Outcome::Won,
            _ if self.is_out_of_time => Outcome::Lost,
            _ => Outcome::Playing,
        }
    }

    fn shoot(&mut self, scene: &mut Scene<Self>, pull: Vec2) -> Result<()> {
        let rigidbody = Rigidbody::dynamic()
            .spinning()
            .with_density(6.0 * WOOD_DENSITY)
            .with_velocity(pull * -SPEED_PER_PULL);
        let stone = Object::at(SLING)
            .with_tag(STONE)
            .with_collider(ball(STONE_RADIUS).with_restitution(0.2));
        scene.spawn(stone.with_rigidbody(rigidbody))?;
        (self.stones, self.last_shot) = (self.stones - 1, scene.step_count());
        Ok(())
    }

    fn strike_imp(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let is_fatal = hit.impact_speed > FATAL_SPEED || hit.other_tag == OUT_OF_BOUNDS;
        if is_fatal && scene.despawn(hit.object) {
            game.imps.retain(|&imp| imp != hit.object);
            game.sparks.burst(scene, hit.point, palette::GREEN);
        }
    }

    fn draw_sling(&self, scene: &Scene<Self>, painter: &mut Painter) {
        let (fork, pouch) = (
            SLING + Vec2::Y * 44.0,
            SLING + self.pull.unwrap_or_default(),
        );
        painter.bar([fork, Vec2::new(SLING.x, GROUND)], 10.0, palette::BROWN);
        for side in [-22.0, 22.0] {
            let tip = SLING + Vec2::new(side, -6.0);
            painter.bar([fork + Vec2::Y * 4.0, tip], 8.0, palette::BROWN);
            painter.bar([tip, pouch], 3.0, palette::RED);
        }
        for stone in 0..self.stones {
            let waiting = Vec2::new(SLING.x - 32.0 * stone as f32, GROUND - STONE_RADIUS);
            let place = if stone == 0 { pouch } else { waiting };
            painter.disc(place, STONE_RADIUS, palette::WHITE);
        }
        if let Some(pull) = self.pull {
            for time in (1..10_u8).map(|dot| f32::from(dot) * 0.04) {
                let mean_velocity =
                    scene.physics().gravity() * (time * 0.5) - pull * SPEED_PER_PULL;
                painter.disc(SLING + mean_velocity * time, 2.5, palette::GREY);
            }
        }
    }
}

fn ball(radius: f32) -> Collider {
    Collider::circle(radius).with_rolling_resistance(0.15)
}

/// Two posts and a beam, which only their weight holds together.
fn build_storey(scene: &mut Scene<Slingshot>, floor: Vec2) -> Result<()> {
    for side in [-0.5, 0.5] {
        let center = floor + Vec2::new(side * (BEAM - 2.0 * THICKNESS), -POST * 0.5);
        spawn_plank(scene, center, Vec2::Y, POST)?;
    }
    let center = floor - Vec2::Y * (POST + THICKNESS * 0.5);
    spawn_plank(scene, center, Vec2::X, BEAM)
}

/// A plank is two halves, welded until a blow parts them.
fn spawn_plank(scene: &mut Scene<Slingshot>, center: Vec2, axis: Vec2, length: f32) -> Result<()> {
    let size = axis * (length * 0.5) + Vec2::new(axis.y, axis.x) * THICKNESS;
    let mut half = |side: f32| {
        let half = Object::at(center + axis * (side * length * 0.25))
            .with_tag(WOOD)
            .with_collider(Collider::rect(size.x, size.y).with_friction(0.6))
            .with_rigidbody(Rigidbody::dynamic().spinning().with_density(WOOD_DENSITY));
        scene.spawn(half)
    };
    let (first, second) = (half(-1.0)?, half(1.0)?);
    scene.add_joint(first, second, Joint::weld().with_break_force(WOOD_STRENGTH))?;
    Ok(())
}

fn spawn_imp(scene: &mut Scene<Slingshot>, floor: Vec2) -> Result<ObjectId> {
    let imp = Object::at(floor - Vec2::Y * IMP_RADIUS)
        .with_tag(IMP)
        .with_collider(ball(IMP_RADIUS))
        .with_rigidbody(Rigidbody::dynamic().spinning().with_density(WOOD_DENSITY));
    Ok(scene.spawn(imp)?)
}

impl Game for Slingshot {
    const KEYS: Keys = &[("left drag", "draw the sling"), ("let go", "shoot")];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        if self.stones == 0 {
            self.is_out_of_time = scene.step_count() > self.last_shot + LAST_STEPS;
        } else if input.is_held(MouseButton::Left) && self.outcome() == Outcome::Playing {
            let pull = input.mouse - SLING;
            self.pull = Some(pull.normalize_or_zero() * pull.length().min(LONGEST_PULL));
        } else if let Some(pull) = self.pull.take()
            && pull.length() >= SHORTEST_PULL
        {
            self.shoot(scene, pull)?;
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        painter.mountains(STAGE_SIZE.y);
        painter.rect(
            Rect::from_corners([0.0, GROUND], STAGE_SIZE),
            palette::STONE,
        );
        painter.rect(Rect::new(0.0, GROUND, STAGE_SIZE.x, 6.0), palette::GREEN);
        self.draw_sling(scene, painter);
        for object in scene.objects_in_view() {
            let pose = drawn_pose(scene, object);
            match scene.tag(object) {
                Some(WOOD) => painter.object(scene, object, palette::ORANGE),
                Some(SPLINTER) => painter.object(scene, object, palette::BROWN),
                Some(STONE) => {
                    painter.object(scene, object, palette::WHITE);
                    painter.disc(pose.transform_point([7.0, 0.0]), 4.0, palette::GREY);
                }
                Some(IMP) => {
                    painter.object(scene, object, palette::GREEN);
                    painter.eyes(pose, [-3.0, -3.0]);
                }
                _ => {}
            }
        }
        // A whole plank shows no join.
        for weld in scene.joints().filter_map(|weld| scene.joint(weld)) {
            let halves = weld.objects().map(|half| drawn_pose(scene, half).position);
            painter.bar(halves, THICKNESS - 2.0, palette::ORANGE);
        }
        self.sparks.draw(scene, painter);
        self.outcome().announce(painter);
    }

    fn status(&self, _: &Scene<Self>) -> Rows {
        vec![
            ("imps", self.imps.len().to_string()),
            ("stones", self.stones.to_string()),
            ("planks broken", self.broken.to_string()),
            ("outcome", format!("{:?}", self.outcome())),
        ]
    }
}

impl Resume for Slingshot {
    type Progress = Self;

    fn progress(&self) -> Self {
        self.clone()
    }

    fn resume(&mut self, scene: &mut Scene<Self>, progress: Self) {
        *self = progress;
        Self::listen(scene);
    }
}
