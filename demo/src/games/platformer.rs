//! A scrolling platformer. It shows a Tiled map, a character, lifts, ledges and crushing.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use jostle::tiled::{self, Level, MapObject};
use jostle::{
    Camera, Character, Collider, Hit, Object, ObjectId, Offscreen, Pose, Rigidbody, Scene, Vec2,
};
use sdl2::keyboard::Keycode;

use super::Outcome;
use crate::input::Input;
use crate::paint::{Painter, palette};
use crate::shuttle::Shuttle;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};

const GRAVITY: f32 = 1_400.0;
const RUN_SPEED: f32 = 220.0;
/// Clears three tiles, but not four.
const JUMP_SPEED: f32 = 530.0;
const GRASS_DEPTH: f32 = 6.0;

/// The state of a game of the platformer.
#[derive(Clone)]
pub struct Platformer {
    /// What the map became. It never changes, so snapshots share it.
    pub level: Rc<Level>,
    /// The player's object.
    pub player: ObjectId,
    /// How many coins have been picked up.
    pub coins: u32,
    /// How many lives are left.
    pub lives: u32,
    has_finished: bool,
    checkpoint: Vec2,
}

impl Platformer {
    /// Loads the level.
    pub fn start() -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        scene.physics_mut().set_gravity([0.0, GRAVITY]);
        let level = tiled::load_with(&mut scene, "level.tmx", open_asset)?;
        for thing in level.objects() {
            bring_to_life(&mut scene, thing)?;
        }

        let start = level
            .object("start")
            .context("the map has no start")?
            .position;
        let player = Object::at(start)
            .with_collider(Collider::capsule(22.0, 32.0))
            .with_rigidbody(Rigidbody::character(
                Character::default().with_corner_correction(6.0),
            ));
        let player = scene.spawn(player)?;
        scene.on_collision_enter(player, Self::touch);
        scene.on_crush(player, |scene, game, _| game.die(scene));
        let camera = Camera::new(start, STAGE_SIZE)
            .with_zoom(1.1)
            .with_limits(level.bounds);
        scene.set_camera(camera.following(player));

        let game = Self {
            level: Rc::new(level),
            player,
            coins: 0,
            lives: 3,
            has_finished: false,
            checkpoint: start,
        };
        Ok(Play::new(scene, game))
    }

    /// Whether the player has reached the flag, or run out of lives.
    pub fn outcome(&self) -> Outcome {
        match self.lives {
            0 => Outcome::Lost,
            _ if self.has_finished => Outcome::Won,
            _ => Outcome::Playing,
        }
    }

    fn touch(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let Some(thing) = game
            .level
            .objects()
            .find(|thing| thing.object == hit.other_object)
        else {
            return;
        };
        match thing.class.as_str() {
            "coin" => game.coins += u32::from(scene.despawn(thing.object)),
            "checkpoint" => game.checkpoint = thing.position,
            "flag" => game.has_finished = true,
            "pit" => game.die(scene),
            _ => {}
        }
    }

    fn die(&mut self, scene: &mut Scene<Self>) {
        self.lives = self.lives.saturating_sub(1);
        scene.teleport(self.player, self.checkpoint);
        if let Some(mut body) = scene.rigidbody_mut(self.player) {
            body.set_velocity(Vec2::ZERO);
        }
    }

    fn draw_tiles(&self, scene: &Scene<Self>, painter: &mut Painter) {
        let passes = [
            ("ledges", 0.0, palette::GREY),
            ("ground", 0.0, palette::GREEN),
            // The ground again, a little lower, leaves a strip of grass.
            ("ground", GRASS_DEPTH, palette::STONE),
        ];
        for (layer, drop, color) in passes {
            let grids = self
                .level
                .layer(layer)
                .into_iter()
                .flat_map(|layer| &layer.grids);
            for tiles in grids.filter_map(|grid| scene.collider(grid.collider)) {
                painter.shape(
                    tiles.shape(),
                    Pose::from(tiles.pose().position + Vec2::Y * drop),
                    color,
                );
            }
        }
    }
}

/// The map gives shapes and triggers. What moves is up to the game.
fn bring_to_life(scene: &mut Scene<Platformer>, thing: &MapObject) -> Result<()> {
    match thing.class.as_str() {
        "crate" => {
            scene.add_rigidbody(thing.object, Rigidbody::dynamic())?;
        }
        "lift" | "crusher" => {
            let number = |name| {
                let value = thing.properties.number(name);
                value.with_context(|| format!("{} {} has no {name}", thing.class, thing.id))
            };
            let travel = [number("travel_x")?, number("travel_y")?];
            scene.add_component(
                thing.object,
                Shuttle::new(thing.position, travel, number("seconds")?),
            )?;
            scene.set_offscreen(thing.object, Offscreen::Simulate);
        }
        _ => {}
    }
    Ok(())
}

/// They follow the camera part of the way, which makes them look far off.
fn draw_mountains(painter: &mut Painter) {
    let drift = painter.camera().center().x * 0.6;
    for index in -2..6 {
        let foot = Vec2::new(drift + 290.0 * index as f32, 720.0);
        let peak = Vec2::Y * -[430.0, 560.0, 480.0][(index + 2) as usize % 3];
        painter.polygon(
            [Vec2::X * -420.0, peak, Vec2::X * 420.0].map(|corner| foot + corner),
            palette::PANEL,
        );
    }
}

/// The files are embedded, so that the demo runs from any folder.
fn open_asset(path: &Path) -> io::Result<&'static [u8]> {
    match path.to_str() {
        Some("level.tmx") => Ok(include_bytes!("../../assets/level.tmx")),
        Some("tiles.tsx") => Ok(include_bytes!("../../assets/tiles.tsx")),
        _ => Err(ErrorKind::NotFound.into()),
    }
}

impl Game for Platformer {
    const KEYS: Keys = &[
        ("left, right", "run"),
        ("Space", "jump"),
        ("down", "drop off a ledge"),
    ];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        let is_playing = self.outcome() == Outcome::Playing;
        let direction = if is_playing {
            input.direction()
        } else {
            Vec2::ZERO
        };
        let jumps =
            is_playing && input.was_pressed(Keycode::Space) && scene.is_grounded(self.player);
        if direction.y > 0.0 {
            scene.drop_through(self.player);
        }
        if let Some(mut body) = scene.rigidbody_mut(self.player) {
            let fall = if jumps {
                -JUMP_SPEED
            } else {
                body.velocity().y
            };
            body.set_velocity([direction.x * RUN_SPEED, fall]);
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        draw_mountains(painter);
        for thing in self.level.objects() {
            let color = match thing.class.as_str() {
                "coin" => palette::YELLOW,
                "crate" => palette::ORANGE,
                "lift" => palette::PURPLE,
                "crusher" | "pit" => palette::RED,
                _ => palette::GREY,
            };
            painter.object(scene, thing.object, color);
            if matches!(thing.class.as_str(), "checkpoint" | "flag") {
                let top = thing.position - Vec2::Y * (thing.size.y * 0.5);
                let cloth = [Vec2::ZERO, Vec2::new(28.0, 10.0), Vec2::Y * 20.0];
                let color = if thing.position == self.checkpoint {
                    palette::TEAL
                } else {
                    palette::WHITE
                };
                painter.polygon(cloth.map(|corner| top + corner), color);
            }
        }
        self.draw_tiles(scene, painter);
        painter.object(scene, self.player, palette::TEAL);
        let face = scene.draw_position(self.player).unwrap_or_default();
        for eye in [Vec2::new(-2.0, -6.0), Vec2::new(6.0, -6.0)] {
            painter.disc(face + eye, 2.5, palette::BACKGROUND);
        }
        self.outcome().announce(painter);
    }

    fn status(&self, _: &Scene<Self>) -> Rows {
        let all = self
            .level
            .objects()
            .filter(|thing| thing.class == "coin")
            .count();
        vec![
            ("coins", format!("{} of {all}", self.coins)),
            ("lives", self.lives.to_string()),
            ("outcome", format!("{:?}", self.outcome())),
        ]
    }
}
