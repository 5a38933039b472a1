//! A scrolling platformer. It shows a Tiled map, a character, lifts, ledges, crushing, a
//! conveyor, a rope to swing on and a key to carry.

mod picture;
mod rope;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use jostle::tiled::{self, Level, MapObject};
use jostle::{
    Camera, Character, Collider, Hit, Object, ObjectId, Offscreen, Registry, Rigidbody, Scene, Vec2,
};
use sdl2::keyboard::Keycode;

use super::Outcome;
use crate::input::Input;
use crate::paint::Painter;
use crate::saves::Resume;
use crate::shuttle::Shuttle;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};
use rope::Rope;

const GRAVITY: f32 = 1_400.0;
const RUN_SPEED: f32 = 220.0;
/// Clears three tiles, but not four.
const JUMP_SPEED: f32 = 530.0;
/// How near the key must be to be picked up.
const REACH: f32 = 40.0;
/// Where it is carried, from the player's middle.
const OVERHEAD: Vec2 = Vec2::new(0.0, -26.0);
const THROW: Vec2 = Vec2::new(200.0, -260.0);
const CHEST_COINS: u32 = 5;

/// The state of a game of the platformer.
#[derive(Clone)]
pub struct Platformer {
    /// What the map became. It never changes, so snapshots share it.
    pub level: Rc<Level>,
    /// The player's object.
    pub player: ObjectId,
    /// What opens the chest. It is gone once it has.
    pub key: ObjectId,
    /// How many coins have been picked up.
    pub coins: u32,
    /// How many lives are left.
    pub lives: u32,
    has_finished: bool,
    checkpoint: Vec2,
    /// −1 for left and 1 for right.
    facing: f32,
    rope: Rope,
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

        let named = |name| {
            level
                .object(name)
                .with_context(|| format!("the map has no {name}"))
        };
        let start = named("start")?.position;
        let player = Object::at(start)
            .with_collider(Collider::capsule(22.0, 32.0))
            .with_rigidbody(Rigidbody::character(
                Character::default().with_corner_correction(6.0),
            ));
        let player = scene.spawn(player)?;
        let key = named("key")?.object;
        let rope = Rope::hang(&mut scene, named("rope")?, &[player, key])?;
        scene.ignore_pair(key, player, true);
        let camera = Camera::new(start, STAGE_SIZE)
            .with_zoom(1.1)
            .with_limits(level.bounds);
        scene.set_camera(camera.following(player));

        let game = Self {
            level: Rc::new(level),
            player,
            key,
            coins: 0,
            lives: 3,
            has_finished: false,
            checkpoint: start,
            facing: 1.0,
            rope,
        };
        game.listen(&mut scene);
        Ok(Play::new(scene, game))
    }

    fn listen(&self, scene: &mut Scene<Self>) {
        scene.on_collision_enter(self.player, Self::touch);
        scene.on_crush(self.player, |scene, game, _| game.die(scene));
        if scene.contains(self.key) {
            scene.on_collision_enter(self.key, Self::touch_with_key);
        }
    }

    /// Whether the player has reached the flag, or run out of lives.
    pub fn outcome(&self) -> Outcome {
        match self.lives {
            0 => Outcome::Lost,
            _ if self.has_finished => Outcome::Won,
            _ => Outcome::Playing,
        }
    }

    /// Whether the player hangs on the rope.
    pub fn is_swinging(&self) -> bool {
        self.rope.is_held()
    }

    fn thing(&self, object: ObjectId) -> Option<&MapObject> {
        self.level.objects().find(|thing| thing.object == object)
    }

    fn touch(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let Some(thing) = game.thing(hit.other_object) else {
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

    fn touch_with_key(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let Some((key, other)) = game.thing(game.key).zip(game.thing(hit.other_object)) else {
            return;
        };
        match other.class.as_str() {
            "chest" => game.coins += CHEST_COINS * u32::from(scene.despawn(game.key)),
            "pit" if scene.parent(game.key).is_none() => put(scene, game.key, key.position),
            _ => {}
        }
    }

    /// Throws the key if it is carried, and picks it up if it is near.
    fn handle_key(&self, scene: &mut Scene<Self>) -> Result<()> {
        if scene.detach(self.key) {
            if let Some(mut key) = scene.rigidbody_mut(self.key) {
                key.set_velocity(key.velocity() + Vec2::new(THROW.x * self.facing, THROW.y));
                key.set_angular_velocity(10.0 * self.facing);
            }
        } else if let Some((key, hands)) = scene.position(self.key).zip(scene.position(self.player))
            && key.distance(hands) < REACH
        {
            scene.set_angle(self.key, 0.0);
            scene.teleport(self.key, hands + OVERHEAD);
            scene.attach(self.key, self.player)?;
        }
        Ok(())
    }

    fn run(&self, scene: &mut Scene<Self>, direction: Vec2, wants_jump: bool) {
        let jumps = wants_jump && scene.is_grounded(self.player);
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
    }

    fn die(&mut self, scene: &mut Scene<Self>) {
        self.lives = self.lives.saturating_sub(1);
        self.rope.let_go(scene);
        put(scene, self.player, self.checkpoint);
    }
}

/// Sets a body down at rest.
fn put(scene: &mut Scene<Platformer>, object: ObjectId, place: Vec2) {
    scene.teleport(object, place);
    if let Some(mut body) = scene.rigidbody_mut(object) {
        body.set_velocity(Vec2::ZERO);
    }
}

/// The map gives shapes and triggers. What moves is up to the game.
fn bring_to_life(scene: &mut Scene<Platformer>, thing: &MapObject) -> Result<()> {
    let number = |name| {
        let value = thing.properties.number(name);
        value.with_context(|| format!("{} {} has no {name}", thing.class, thing.id))
    };
    match thing.class.as_str() {
        "key" => {
            scene.add_rigidbody(thing.object, Rigidbody::dynamic().spinning().with_mass(0.2))?;
        }
        "conveyor" => {
            for &collider in &thing.colliders {
                if let Some(mut belt) = scene.collider_mut(collider) {
                    belt.set_surface_velocity([number("speed")?, 0.0]);
                }
            }
        }
        "crate" => {
            scene.add_rigidbody(thing.object, Rigidbody::dynamic())?;
        }
        "lift" | "crusher" => {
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

/// The files are embedded, so that the demo runs from any folder.
fn open_asset(path: &Path) -> io::Result<&'static [u8]> {
    match path.to_str() {
        Some("level.tmx") => Ok(include_bytes!("../../../assets/level.tmx")),
        Some("tiles.tsx") => Ok(include_bytes!("../../../assets/tiles.tsx")),
        _ => Err(ErrorKind::NotFound.into()),
    }
}

impl Game for Platformer {
    const KEYS: Keys = &[
        ("left, right", "run"),
        ("Space", "jump"),
        ("down", "drop off a ledge"),
        ("up", "catch the rope"),
        ("E", "pick up, throw"),
    ];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        let is_playing = self.outcome() == Outcome::Playing;
        let direction = if is_playing {
            input.direction()
        } else {
            Vec2::ZERO
        };
        let wants_jump = is_playing && input.was_pressed(Keycode::Space);
        if direction.x != 0.0 {
            self.facing = direction.x;
        }
        if is_playing && input.was_pressed(Keycode::E) {
            self.handle_key(scene)?;
        }
        if !self.rope.is_held() {
            self.run(scene, direction, wants_jump);
            // Not while Space is down, or a leap would catch the rope again.
            if direction.y < 0.0 && !input.is_held(Keycode::Space) {
                self.rope.catch(scene, self.player)?;
            }
        } else if wants_jump {
            self.rope.leap(scene, self.player);
        } else if direction.y > 0.0 {
            self.rope.let_go(scene);
        } else {
            Rope::pump(scene, self.player, direction.x);
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        picture::draw(self, scene, painter);
        self.outcome().announce(painter);
    }

    fn status(&self, _: &Scene<Self>) -> Rows {
        let all = self
            .level
            .objects()
            .filter(|thing| thing.class == "coin")
            .count()
            + CHEST_COINS as usize;
        vec![
            ("coins", format!("{} of {all}", self.coins)),
            ("lives", self.lives.to_string()),
            ("outcome", format!("{:?}", self.outcome())),
        ]
    }
}

impl Resume for Platformer {
    type Progress = (u32, u32, bool, Vec2, f32, Rope);

    fn components() -> Registry<Self> {
        Registry::new().with::<Shuttle>("shuttle")
    }

    fn progress(&self) -> Self::Progress {
        (
            self.coins,
            self.lives,
            self.has_finished,
            self.checkpoint,
            self.facing,
            self.rope.clone(),
        )
    }

    fn resume(&mut self, scene: &mut Scene<Self>, progress: Self::Progress) {
        (
            self.coins,
            self.lives,
            self.has_finished,
            self.checkpoint,
            self.facing,
            self.rope,
        ) = progress;
        self.listen(scene);
    }
}
