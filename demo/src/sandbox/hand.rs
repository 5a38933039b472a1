//! Grabs, throws and deletes bodies.

use jostle::{ColliderId, ObjectId, QueryFilter, RigidbodyType, Scene, Vec2};
use sdl2::keyboard::Keycode;
use sdl2::mouse::MouseButton;

use super::BODY;
use crate::input::Input;

/// A held body's speed for each pixel that it is from the mouse. It keeps that when let go.
const PULL: f32 = 20.0;
const ERASER_RADIUS: f32 = 30.0;

#[derive(Clone, Default)]
pub struct Hand {
    held: Option<ObjectId>,
}

impl Hand {
    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    pub fn control<G>(&mut self, scene: &mut Scene<G>, input: &Input, pointer: Vec2) {
        let all = QueryFilter::default();
        if input.is_held(Keycode::X) {
            for collider in scene.query_circle(pointer, ERASER_RADIUS, all) {
                if let Some(body) = body_of(scene, collider) {
                    scene.despawn(body);
                }
            }
        }
        if input.was_pressed(MouseButton::Left) {
            let mut under_mouse = scene.query_point(pointer, all);
            self.held = under_mouse.find_map(|collider| body_of(scene, collider));
        } else if !input.is_held(MouseButton::Left) {
            self.held = None;
        }
        if let Some(held) = self.held
            && let Some(position) = scene.position(held)
            && let Some(mut body) = scene.rigidbody_mut(held)
        {
            if body.body_type() == RigidbodyType::Static {
                scene.move_to(held, pointer);
            } else {
                body.set_velocity((pointer - position) * PULL);
            }
        }
    }
}

fn body_of<G>(scene: &Scene<G>, collider: ColliderId) -> Option<ObjectId> {
    let object = scene.collider(collider)?.object();
    (scene.tag(object) == Some(BODY)).then_some(object)
}
