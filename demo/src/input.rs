//! The mouse and the keyboard, gathered from SDL's events.
//!
//! SDL's own `mouse_state` ignores scripted events and the window's scale.

use std::collections::HashSet;

use jostle::Vec2;
use sdl2::event::Event;
use sdl2::keyboard::Keycode;
use sdl2::mouse::MouseButton;
use sdl2::rect::Point;

use crate::stage::STAGE_SIZE;

/// A key or a mouse button. Both convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// A key.
    Key(Keycode),
    /// A mouse button.
    Mouse(MouseButton),
}

impl From<Keycode> for Button {
    fn from(key: Keycode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

/// What the player is doing in this frame.
#[derive(Clone, Debug)]
pub struct Input {
    /// Where the mouse is on the screen.
    pub mouse: Vec2,
    /// How far it has moved.
    pub mouse_travel: Vec2,
    /// How many notches the wheel has turned away from the player.
    pub wheel: i32,
    held: HashSet<Button>,
    pressed: HashSet<Button>,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            mouse: STAGE_SIZE * 0.5,
            mouse_travel: Vec2::ZERO,
            wheel: 0,
            held: HashSet::new(),
            pressed: HashSet::new(),
        }
    }
}

impl Input {
    /// Takes in one event, real or scripted.
    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::MouseMotion { x, y, .. } => {
                let mouse = Vec2::from(Point::new(x, y));
                self.mouse_travel += mouse - self.mouse;
                self.mouse = mouse;
            }
            Event::MouseWheel { y, .. } => self.wheel = self.wheel.saturating_add(y),
            Event::MouseButtonDown { mouse_btn, .. } => self.set(mouse_btn.into(), true),
            Event::MouseButtonUp { mouse_btn, .. } => self.set(mouse_btn.into(), false),
            Event::KeyDown {
                keycode: Some(key),
                repeat: false,
                ..
            } => self.set(key.into(), true),
            Event::KeyUp {
                keycode: Some(key), ..
            } => self.set(key.into(), false),
            _ => {}
        }
    }

    /// Forgets what lasts for one frame only.
    pub fn end_frame(&mut self) {
        self.pressed.clear();
        (self.mouse_travel, self.wheel) = (Vec2::ZERO, 0);
    }

    /// Treats every button as let go, so that a click on the menu does not reach the scene.
    pub fn release_all(&mut self) {
        self.held.clear();
    }

    /// Whether a button went down in this frame.
    pub fn was_pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into())
    }

    /// Whether a button is down, or was for part of this frame.
    pub fn is_held(&self, button: impl Into<Button>) -> bool {
        let button = button.into();
        self.held.contains(&button) || self.was_pressed(button)
    }

    /// Where the arrows or WASD point, from −1 to 1 on each axis.
    pub fn direction(&self) -> Vec2 {
        let either = |arrow, letter| f32::from(self.is_held(arrow) || self.is_held(letter));
        Vec2::new(
            either(Keycode::Right, Keycode::D) - either(Keycode::Left, Keycode::A),
            either(Keycode::Down, Keycode::S) - either(Keycode::Up, Keycode::W),
        )
    }

    fn set(&mut self, button: Button, is_down: bool) {
        if is_down {
            self.held.insert(button);
            self.pressed.insert(button);
        } else {
            self.held.remove(&button);
        }
    }
}
