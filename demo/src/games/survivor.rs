//! A top-down survivor. It shows profiles, a crowd that gives way, and thousands of triggers.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use anyhow::Result;
use fastrand::Rng;
use jostle::{
    Bounds, Camera, Collider, Component, Error, Hit, Interaction, Object, ObjectId, ProfileId,
    Registry, Rigidbody, Scene, Vec2,
};
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::input::Input;
use crate::paint::{Painter, palette};
use crate::saves::{Resume, fields};
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};

const ENEMIES: usize = 2_000;
const BULLETS: usize = 10_000;
const STREAMS: u32 = 50;
const KILLS_TO_WIN: u32 = 3_000;

const PLAYER_RADIUS: f32 = 14.0;
const ENEMY_RADIUS: f32 = 7.0;
const BULLET_RADIUS: f32 = 2.0;
const PLAYER_SPEED: f32 = 130.0;
const ENEMY_SPEED: f32 = 80.0;
const BULLET_SPEED: f32 = 220.0;

/// How many bullets an enemy takes. Its tag holds how many it has taken.
const TOUGHNESS: u64 = 200;
/// The health that each touching enemy takes in a step, out of 100.
const BITE: f32 = 0.02;
/// How far from the player enemies appear, which is out of view.
const HORIZON: f32 = 960.0;

/// The state of a game of survivor.
#[derive(Clone, Serialize, Deserialize)]
pub struct Survivor {
    /// The player's object.
    pub player: ObjectId,
    /// The horde. One that dies comes back at the horizon.
    pub enemies: Vec<ObjectId>,
    /// Oldest first.
    pub bullets: VecDeque<ObjectId>,
    /// From 100 down to 0.
    pub health: f32,
    /// How many enemies have died.
    pub kills: u32,
    bullet_profile: ProfileId,
    heading: Vec2,
    aim: Vec2,
    #[serde(with = "fields::Rng")]
    random: Rng,
}

impl Survivor {
    /// Puts the player in the middle of the horde.
    pub fn start() -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        scene.physics_mut().set_gravity(Vec2::ZERO);
        // Enemies must keep coming from beyond the view.
        scene.set_bounds(Bounds::World);

        let manager = scene.manager_mut();
        let [players, horde, shots] =
            ["Player", "Enemy", "Bullet"].map(|name| manager.create_channel(name));
        let (players, horde, shots) = (players?, horde?, shots?);
        // The player only overlaps, and enemies block: so the crowd gives way entirely.
        let player_profile = manager.create_profile("Player", players, Interaction::Overlap)?;
        let enemy_profile = manager.create_profile("Enemy", horde, Interaction::Block)?;
        let bullet_profile = manager.create_profile("Bullet", shots, Interaction::Ignore)?;
        manager.set_interaction(enemy_profile, shots, Interaction::Overlap)?;
        manager.set_interaction(bullet_profile, horde, Interaction::Overlap)?;

        let player = scene.spawn(disc(
            Vec2::ZERO,
            PLAYER_RADIUS,
            player_profile,
            Rigidbody::dynamic(),
        ))?;
        scene.set_camera(
            Camera::new(Vec2::ZERO, STAGE_SIZE)
                .with_zoom(0.7)
                .following(player),
        );
        scene.add_component(player, Rules)?;
        scene.on_collision_stay(player_profile, |_, game, _| {
            game.health = (game.health - BITE).max(0.0)
        });
        scene.on_collision_enter(bullet_profile, Self::wound);

        // A sunflower spiral spreads them evenly, with none overlapping.
        let enemies = (0..ENEMIES).map(|index| {
            let distance = HORIZON * (0.06 + 0.94 * index as f32 / ENEMIES as f32).sqrt();
            let place = Vec2::from_angle(index as f32 * 2.399_963) * distance;
            scene.spawn(disc(
                place,
                ENEMY_RADIUS,
                enemy_profile,
                Rigidbody::dynamic(),
            ))
        });
        let game = Self {
            player,
            enemies: enemies.collect::<Result<_, _>>()?,
            bullets: VecDeque::new(),
            health: 100.0,
            kills: 0,
            bullet_profile,
            heading: Vec2::ZERO,
            aim: Vec2::X,
            random: Rng::with_seed(1),
        };
        Ok(Play::new(scene, game))
    }

    /// Whether the player has killed enough, or died.
    pub fn outcome(&self) -> Outcome {
        match self.kills {
            KILLS_TO_WIN.. => Outcome::Won,
            _ if self.health == 0.0 => Outcome::Lost,
            _ => Outcome::Playing,
        }
    }

    /// Bullets pierce, and wound each enemy once as they enter it.
    fn wound(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let enemy = hit.other_object;
        let wounds = scene.tag(enemy).unwrap_or_default() + 1;
        scene.set_tag(enemy, wounds % TOUGHNESS);
        if wounds == TOUGHNESS && game.outcome() == Outcome::Playing {
            game.kills += 1;
            let horizon = Vec2::from_angle(game.random.f32() * TAU) * HORIZON;
            scene.teleport(enemy, game.place(scene) + horizon);
        }
    }

    /// Fires a swaying fan. Once there are enough bullets, each new one replaces the oldest.
    fn fire(&mut self, scene: &mut Scene<Self>) -> Result<(), Error> {
        let sway = (scene.step_count() as f32 * 0.06).sin() * 0.12;
        for stream in 0..STREAMS {
            let turn = (stream as f32 / (STREAMS - 1) as f32 - 0.5) * 2.6 + sway;
            let way = self.aim.rotate(turn);
            let flight = Rigidbody::kinematic().with_velocity(way * BULLET_SPEED);
            let muzzle = self.place(scene) + way * PLAYER_RADIUS;
            let bullet = disc(muzzle, BULLET_RADIUS, self.bullet_profile, flight);
            self.bullets.push_back(scene.spawn(bullet)?);
        }
        for spent in self
            .bullets
            .drain(..self.bullets.len().saturating_sub(BULLETS))
        {
            scene.despawn(spent);
        }
        Ok(())
    }

    fn place(&self, scene: &Scene<Self>) -> Vec2 {
        scene.position(self.player).unwrap_or_default()
    }
}

/// What happens in each step. It is a component so that it keeps time with the steps, not the frames.
#[derive(Clone, Serialize, Deserialize)]
struct Rules;

impl Component<Survivor> for Rules {
    fn update(
        &mut self,
        scene: &mut Scene<Survivor>,
        game: &mut Survivor,
        player: ObjectId,
        _: f32,
    ) {
        let (target, outcome) = (game.place(scene), game.outcome());
        let chase = if outcome == Outcome::Won {
            -ENEMY_SPEED
        } else {
            ENEMY_SPEED
        };
        for &enemy in &game.enemies {
            let way = target - scene.position(enemy).unwrap_or_default();
            drive(scene, enemy, way, chase);
        }
        let is_playing = outcome == Outcome::Playing;
        drive(
            scene,
            player,
            game.heading,
            if is_playing { PLAYER_SPEED } else { 0.0 },
        );
        if is_playing && let Err(error) = game.fire(scene) {
            log::error!("cannot fire: {error}");
        }
    }
}

impl Game for Survivor {
    const KEYS: Keys = &[("arrows, WASD", "run"), ("mouse", "aim")];

    fn control(&mut self, _: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        self.heading = input.direction();
        let aim = (input.mouse - STAGE_SIZE * 0.5).normalize_or_zero();
        if aim != Vec2::ZERO {
            self.aim = aim;
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        painter.grid(100.0);
        let place = |object| scene.draw_position(object).unwrap_or_default();
        for &bullet in &self.bullets {
            painter.rect(
                jostle::Rect::from_center(place(bullet), [3.0, 3.0]),
                palette::YELLOW,
            );
        }
        for &enemy in &self.enemies {
            let hurt = scene.tag(enemy).unwrap_or_default() as f32 / TOUGHNESS as f32;
            painter.disc(
                place(enemy),
                ENEMY_RADIUS,
                palette::mix(palette::PURPLE, palette::RED, 2.0 * hurt),
            );
        }
        painter.disc(place(self.player), PLAYER_RADIUS, palette::WHITE);
        painter.disc(
            place(self.player),
            (PLAYER_RADIUS - 2.0) * self.health / 100.0,
            palette::TEAL,
        );
        self.outcome().announce(painter);
    }

    fn status(&self, _: &Scene<Self>) -> Rows {
        vec![
            ("kills", format!("{} of {KILLS_TO_WIN}", self.kills)),
            ("health", self.health.ceil().to_string()),
            ("enemies", self.enemies.len().to_string()),
            ("bullets", self.bullets.len().to_string()),
            ("outcome", format!("{:?}", self.outcome())),
        ]
    }
}

fn disc(place: Vec2, radius: f32, profile: ProfileId, rigidbody: Rigidbody) -> Object {
    let collider = Collider::circle(radius).with_profile(profile);
    Object::at(place)
        .with_collider(collider)
        .with_rigidbody(rigidbody)
}

fn drive(scene: &mut Scene<Survivor>, object: ObjectId, way: Vec2, speed: f32) {
    if let Some(mut body) = scene.rigidbody_mut(object) {
        body.set_velocity(way.normalize_or_zero() * speed);
    }
}

impl Resume for Survivor {
    type Progress = Self;

    fn components() -> Registry<Self> {
        Registry::new().with::<Rules>("rules")
    }

    fn progress(&self) -> Self {
        self.clone()
    }

    /// Its handlers are on profiles, and so are still there.
    fn resume(&mut self, _: &mut Scene<Self>, progress: Self) {
        *self = progress;
    }
}
