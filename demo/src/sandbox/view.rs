//! Pans and zooms the camera.

use jostle::{Scene, Vec2};
use sdl2::mouse::MouseButton;

use crate::input::Input;

/// In pixels of the screen a second.
const PAN_SPEED: f32 = 700.0;
const ZOOM_PER_NOTCH: f32 = 1.12;
const LEAST_ZOOM: f32 = 0.2;
const MOST_ZOOM: f32 = 8.0;

/// Moves the camera as the player asks, and returns where the mouse then is in the world.
pub fn steer<G>(scene: &mut Scene<G>, input: &Input, seconds: f32) -> Vec2 {
    let Some(camera) = scene.camera() else {
        return input.mouse;
    };
    let mut pan = input.direction() * (PAN_SPEED * seconds);
    if input.is_held(MouseButton::Middle) {
        pan -= input.mouse_travel;
    }
    let zoom = camera.zoom() * ZOOM_PER_NOTCH.powi(input.wheel);
    let zoomed = camera.with_zoom(zoom.clamp(LEAST_ZOOM, MOST_ZOOM));
    // What is under the mouse stays under it.
    let drift = camera.screen_to_world(input.mouse) - zoomed.screen_to_world(input.mouse);
    let moved = zoomed.with_center(zoomed.center() + drift + pan / zoomed.zoom());
    scene.set_camera(moved);
    moved.screen_to_world(input.mouse)
}
