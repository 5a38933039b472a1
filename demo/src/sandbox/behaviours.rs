//! The components that keep the exhibits moving.

use jostle::{Component, Hit, Object, ObjectId, Scene, Vec2};

use super::Sandbox;

/// Sets its body's horizontal speed in every step, as a player who holds a key does.
#[derive(Clone)]
pub struct Walk(pub f32);

impl Component<Sandbox> for Walk {
    fn update(&mut self, scene: &mut Scene<Sandbox>, _: &mut Sandbox, object: ObjectId, _: f32) {
        if let Some(mut body) = scene.rigidbody_mut(object) {
            body.set_velocity([self.0, body.velocity().y]);
        }
    }
}

/// Sweeps its object to the mouse.
#[derive(Clone)]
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
#[derive(Clone)]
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

/// Spawns copies of an object, one at once and then one every `period` seconds.
#[derive(Clone)]
pub struct Dispenser {
    product: Object,
    period: f32,
    wait: f32,
    pub made: u32,
}

impl Dispenser {
    pub fn new(product: Object, period: f32) -> Self {
        Self {
            product,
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
            match scene.spawn(self.product.clone()) {
                Ok(_) => self.made += 1,
                Err(error) => log::error!("cannot dispense: {error}"),
            }
        }
    }
}

/// Counts its Enters.
#[derive(Clone, Default)]
pub struct Tally(pub u32);

impl Component<Sandbox> for Tally {
    fn on_collision_enter(&mut self, _: &mut Scene<Sandbox>, _: &mut Sandbox, _: Hit) {
        self.0 += 1;
    }
}
