//! Spawns boxes and circles: one for a click, a stream for a held button, or a thousand.
//! Keys spawn the toys.

use anyhow::Result;
use fastrand::Rng;
use jostle::{
    Channel, Collider, CollisionManager, Interaction, Object, ProfileId, QueryFilter, Rect,
    Rigidbody, RigidbodyType, Scene, Vec2,
};
use sdl2::keyboard::Keycode;
use sdl2::mouse::MouseButton;
use serde::{Deserialize, Serialize};

use super::{BODY, toys};
use crate::input::Input;
use crate::saves::fields;

/// Each profile's name, and its answer to everything but the level, which it blocks.
const PROFILES: [(&str, Interaction); 3] = [
    ("Solid", Interaction::Block),
    ("Ghost", Interaction::Overlap),
    ("Loner", Interaction::Ignore),
];
const BODY_TYPES: [RigidbodyType; 3] = [
    RigidbodyType::Dynamic,
    RigidbodyType::Kinematic,
    RigidbodyType::Static,
];

const SMALLEST: u8 = 7;
const LARGEST: u8 = 11;
/// Enough that a circle on the flat comes to rest.
const ROLLING_RESISTANCE: f32 = 0.05;
const BATCH: usize = 1_000;

/// A button that is held for longer than this many seconds pours.
const CLICK_TIME: f32 = 0.2;
/// Bodies a second.
const POUR_RATE: f32 = 240.0;
const SPOUT_WIDTH: f32 = 90.0;
const POUR_VELOCITY: Vec2 = Vec2::new(0.0, 300.0);

#[derive(Clone, Serialize, Deserialize)]
pub struct Brush {
    /// Whether the dynamic bodies that it spawns may turn.
    pub spins: bool,
    /// The chosen one is first.
    profiles: Vec<ProfileId>,
    /// A place in [`BODY_TYPES`].
    body_type: usize,
    held_seconds: f32,
    #[serde(with = "fields::Rng")]
    random: Rng,
}

impl Brush {
    pub fn new(manager: &mut CollisionManager) -> Result<Self> {
        let mut profiles = Vec::new();
        for (name, answer) in PROFILES {
            let channel = manager.create_channel(name)?;
            let profile = manager.create_profile(name, channel, answer)?;
            manager.set_interaction(profile, Channel::DEFAULT, Interaction::Block)?;
            profiles.push(profile);
        }
        Ok(Self {
            spins: true,
            profiles,
            body_type: 0,
            held_seconds: 0.0,
            random: Rng::with_seed(1),
        })
    }

    /// Every profile that a body in the sandbox may have.
    pub fn profiles(&self) -> impl Iterator<Item = ProfileId> {
        self.profiles.iter().copied().chain([ProfileId::DEFAULT])
    }

    pub fn describe(&self, manager: &CollisionManager) -> String {
        let profile = manager.profile_name(self.profiles[0]).unwrap_or_default();
        format!("{profile}, {:?}", BODY_TYPES[self.body_type])
    }

    /// `pointer` is `None` while the mouse is busy with something else.
    pub fn control<G>(
        &mut self,
        scene: &mut Scene<G>,
        input: &Input,
        pointer: Option<Vec2>,
        seconds: f32,
    ) -> Result<()> {
        self.profiles
            .rotate_left(input.was_pressed(Keycode::Num1).into());
        self.body_type =
            (self.body_type + usize::from(input.was_pressed(Keycode::Num2))) % BODY_TYPES.len();
        if input.was_pressed(Keycode::Space) {
            self.spawn_batch(scene)?;
        }
        if let Some(pointer) = pointer {
            if input.was_pressed(Keycode::Num3) {
                toys::rope(scene, pointer, self.profiles[0])?;
            }
            if input.was_pressed(Keycode::Num4) {
                toys::ragdoll(scene, pointer, self.profiles[0])?;
            }
        }
        let mut buttons = [MouseButton::Right, MouseButton::Left].into_iter();
        let Some((pointer, button)) = pointer.zip(buttons.find(|&b| input.is_held(b))) else {
            return Ok(());
        };
        let is_round = button == MouseButton::Right;
        if input.was_pressed(button) {
            self.held_seconds = 0.0;
            return self.spawn(scene, pointer, Vec2::ZERO, is_round);
        }
        let poured_by = |held: f32| ((held - CLICK_TIME) * POUR_RATE) as u32;
        let due = poured_by(self.held_seconds)..poured_by(self.held_seconds + seconds);
        self.held_seconds += seconds;
        for _ in due {
            let scatter = Vec2::new(self.random.f32() - 0.5, self.random.f32() - 0.5);
            let place = pointer + scatter * SPOUT_WIDTH;
            if has_room(scene, place) {
                self.spawn(scene, place, POUR_VELOCITY, is_round)?;
            }
        }
        Ok(())
    }

    /// Fills the free places of the view from the top down. A full view takes fewer.
    fn spawn_batch<G>(&mut self, scene: &mut Scene<G>) -> Result<()> {
        let view = scene
            .camera()
            .map(|camera| camera.view())
            .unwrap_or_default();
        let spacing = f32::from(LARGEST) + 4.0;
        let (columns, rows) = (view.size().x / spacing, view.size().y / spacing);
        let mut spawned = 0;
        for cell in
            (1..rows as u32).flat_map(|row| (1..columns as u32).map(move |column| (column, row)))
        {
            let place = view.min() + Vec2::new(cell.0 as f32, cell.1 as f32) * spacing;
            if spawned < BATCH && has_room(scene, place) {
                let velocity = Vec2::new(self.random.f32() - 0.5, self.random.f32()) * 120.0;
                let is_round = self.random.bool();
                self.spawn(scene, place, velocity, is_round)?;
                spawned += 1;
            }
        }
        Ok(())
    }

    fn spawn<G>(
        &mut self,
        scene: &mut Scene<G>,
        place: Vec2,
        velocity: Vec2,
        is_round: bool,
    ) -> Result<()> {
        let size = f32::from(self.random.u8(SMALLEST..=LARGEST));
        let collider = if is_round {
            Collider::circle(size * 0.5).with_rolling_resistance(ROLLING_RESISTANCE)
        } else {
            Collider::rect(size, size)
        };
        let moving = Rigidbody::dynamic().with_velocity(velocity);
        let rigidbody = match BODY_TYPES[self.body_type] {
            RigidbodyType::Dynamic if self.spins => moving.spinning(),
            RigidbodyType::Dynamic => moving,
            // Nothing would ever stop a kinematic body, so it gets no velocity.
            other => Rigidbody::new(other),
        };
        let object = Object::at(place)
            .with_tag(BODY)
            .with_collider(collider.with_profile(self.profiles[0]))
            .with_rigidbody(rigidbody);
        scene.spawn(object)?;
        Ok(())
    }
}

fn has_room<G>(scene: &Scene<G>, place: Vec2) -> bool {
    let room = Rect::from_center(place, [f32::from(LARGEST); 2]);
    let solid = QueryFilter::default().without_triggers();
    scene.query_rect(room, solid).next().is_none()
}
