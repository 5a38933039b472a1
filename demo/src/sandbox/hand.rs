//! Grabs, throws and deletes bodies.

use anyhow::Result;
use jostle::{ColliderId, Joint, Object, ObjectId, QueryFilter, RigidbodyType, Scene, Vec2};
use sdl2::keyboard::Keycode;
use sdl2::mouse::MouseButton;
use serde::{Deserialize, Serialize};

use super::BODY;
use crate::input::Input;
use crate::paint::{Painter, palette};

const SPRING_HERTZ: f32 = 6.0;
const SPRING_DAMPING: f32 = 0.8;
/// The spring's most force for each unit of the body's mass: about 100 times its weight. That
/// lifts a ragdoll by its hand, and does not drag a body through a wall of others.
const STRENGTH: f32 = 100_000.0;
/// No force moves a kinematic body. It gets this speed for each pixel that it is from the mouse.
const PULL: f32 = 20.0;
const ERASER_RADIUS: f32 = 30.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Grip {
    body: ObjectId,
    /// Follows the mouse, and holds the other end of the spring.
    cursor: ObjectId,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hand {
    grip: Option<Grip>,
}

impl Hand {
    pub fn is_holding(&self) -> bool {
        self.grip.is_some()
    }

    pub fn control<G>(&mut self, scene: &mut Scene<G>, input: &Input, pointer: Vec2) -> Result<()> {
        let all = QueryFilter::default();
        if input.is_held(Keycode::X) {
            for collider in scene.query_circle(pointer, ERASER_RADIUS, all) {
                if let Some(body) = body_of(scene, collider) {
                    scene.despawn(body);
                }
            }
        }
        let is_new_press = input.was_pressed(MouseButton::Left);
        if (is_new_press || !input.is_held(MouseButton::Left))
            && let Some(grip) = self.grip.take()
        {
            // The spring goes with it.
            scene.despawn(grip.cursor);
        }
        if is_new_press {
            let mut under_mouse = scene.query_point(pointer, all);
            let body = under_mouse.find_map(|collider| body_of(scene, collider));
            self.grip = body.map(|body| grab(scene, body, pointer)).transpose()?;
        }
        if let Some(Grip { body: held, cursor }) = self.grip
            && let Some(position) = scene.position(held)
            && let Some(mut body) = scene.rigidbody_mut(held)
        {
            match body.body_type() {
                RigidbodyType::Dynamic => scene.move_to(cursor, pointer),
                RigidbodyType::Kinematic => body.set_velocity((pointer - position) * PULL),
                _ => scene.move_to(held, pointer),
            }
        }
        Ok(())
    }

    pub fn draw<G>(&self, scene: &Scene<G>, painter: &mut Painter) {
        let springs = self
            .grip
            .iter()
            .flat_map(|grip| scene.joints_of(grip.cursor));
        for ends in springs.filter_map(|spring| scene.draw_anchors(spring)) {
            let pixel = painter.camera().zoom().recip();
            painter.bar(ends, 2.0 * pixel, palette::ORANGE);
            painter.disc(ends[0], 3.0 * pixel, palette::ORANGE);
        }
    }
}

fn grab<G>(scene: &mut Scene<G>, body: ObjectId, point: Vec2) -> Result<Grip> {
    let cursor = scene.spawn(Object::at(point))?;
    if let Some(rigidbody) = scene.rigidbody(body)
        && rigidbody.body_type() == RigidbodyType::Dynamic
    {
        let spring = Joint::spring(point, point, SPRING_HERTZ, SPRING_DAMPING)
            .with_max_force(STRENGTH * rigidbody.mass());
        scene.add_joint(cursor, body, spring)?;
    }
    Ok(Grip { body, cursor })
}

fn body_of<G>(scene: &Scene<G>, collider: ColliderId) -> Option<ObjectId> {
    let object = scene.collider(collider)?.object();
    (scene.tag(object) == Some(BODY)).then_some(object)
}
