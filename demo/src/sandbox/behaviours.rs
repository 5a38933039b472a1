//! The components that keep the exhibits moving.

use jostle::{Collider, Component, Hit, ObjectId, Registry, Rigidbody, Scene, Shape, Vec2};
use serde::{Deserialize, Serialize};

use super::Sandbox;
use super::layout::body;
use crate::shuttle::Shuttle;

pub fn registry() -> Registry<Sandbox> {
    Registry::new()
        .with::<Walk>("walk")
        .with::<FollowMouse>("follow mouse")
        .with::<Herd>("herd")
        .with::<Dispenser>("dispenser")
        .with::<Tally>("tally")
        .with::<Sink>("sink")
        .with::<Shuttle>("shuttle")
}

/// Sets its body's horizontal speed in every step, as a player who holds a key does.
#[derive(Clone, Serialize, Deserialize)]
pub struct Walk(pub f32);

impl Component<Sandbox> for Walk {
    fn update(&mut self, scene: &mut Scene<Sandbox>, _: &mut Sandbox, object: ObjectId, _: f32) {
        if let Some(mut body) = scene.rigidbody_mut(object) {
            body.set_velocity([self.0, body.velocity().y]);
        }
    }
}

/// Sweeps its object to the mouse.
#[derive(Clone, Serialize, Deserialize)]
pub struct FollowMouse;

impl Component<Sandbox> for FollowMouse {
    fn update(
        &mut self,
        scene: &mut Scene<Sandbox>,
        sandbox: &mut Sandbox,
        object: ObjectId,
        _: f32,
    ) {
        scene.move_to(object, sandbox.pointer);
    }
}

/// Drives bodies towards the mouse at one speed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Herd {
    pub members: Vec<ObjectId>,
    pub speed: f32,
}

impl Component<Sandbox> for Herd {
    fn update(&mut self, scene: &mut Scene<Sandbox>, sandbox: &mut Sandbox, _: ObjectId, _: f32) {
        for &member in &self.members {
            let way: Vec2 = sandbox.pointer - scene.position(member).unwrap_or_default();
            if let Some(mut body) = scene.rigidbody_mut(member) {
                body.set_velocity(way.normalize_or_zero() * self.speed);
            }
        }
    }
}

/// Spawns dynamic bodies, one at once and then one every `period` seconds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dispenser {
    shape: Shape,
    place: Vec2,
    velocity: Vec2,
    period: f32,
    wait: f32,
    pub made: u32,
}

impl Dispenser {
    pub fn new(shape: Shape, place: [f32; 2], velocity: [f32; 2], period: f32) -> Self {
        Self {
            shape,
            place: place.into(),
            velocity: velocity.into(),
            period,
            wait: 0.0,
            made: 0,
        }
    }
}

impl Component<Sandbox> for Dispenser {
    fn update(&mut self, scene: &mut Scene<Sandbox>, _: &mut Sandbox, _: ObjectId, dt: f32) {
        self.wait -= dt;
        if self.wait < 0.0 {
            self.wait += self.period;
            let rigidbody = Rigidbody::dynamic().with_velocity(self.velocity);
            match scene.spawn(body(
                self.place,
                Collider::new(self.shape.clone()),
                rigidbody,
            )) {
                Ok(_) => self.made += 1,
                Err(error) => log::error!("cannot dispense: {error}"),
            }
        }
    }
}

/// Counts its Enters.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally(pub u32);

impl Component<Sandbox> for Tally {
    fn on_collision_enter(&mut self, _: &mut Scene<Sandbox>, _: &mut Sandbox, _: Hit) {
        self.0 += 1;
    }
}

/// Despawns whatever touches it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sink;

impl Component<Sandbox> for Sink {
    fn on_collision_enter(&mut self, scene: &mut Scene<Sandbox>, _: &mut Sandbox, hit: Hit) {
        scene.despawn(hit.other_object);
    }
}
