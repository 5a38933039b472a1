//! Filled shapes and text on SDL's canvas.

pub mod palette;
mod scenery;
mod sparks;
mod stencils;
mod world;

pub use sparks::Sparks;
pub use stencils::{LETTER_WIDTH, LINE_HEIGHT};
pub use world::drawn_pose;

use anyhow::{Error, Result};
use jostle::{Camera, Rect, Vec2};
use sdl2::pixels::Color;
use sdl2::render::{BlendMode, TextureCreator, WindowCanvas};
use sdl2::video::WindowContext;

use crate::stage::STAGE_SIZE;
use stencils::{Stencil, Stencils};

/// Draws on the window. SDL's first failure is kept for [`finish`](Self::finish), so that a
/// game's drawing needs no error handling.
pub struct Painter<'a> {
    canvas: WindowCanvas,
    stencils: Stencils<'a>,
    camera: Camera,
    failure: Option<Error>,
}

impl<'a> Painter<'a> {
    /// Paints on a canvas, with textures from that canvas's creator.
    pub fn new(canvas: WindowCanvas, creator: &'a TextureCreator<WindowContext>) -> Self {
        Self {
            canvas,
            stencils: Stencils::new(creator),
            camera: Camera::new(STAGE_SIZE * 0.5, STAGE_SIZE),
            failure: None,
        }
    }

    /// Starts a frame.
    pub fn clear(&mut self) {
        self.canvas.set_draw_color(palette::BACKGROUND);
        self.canvas.clear();
    }

    /// Ends a frame, and gives the canvas to show or to save.
    pub fn finish(&mut self) -> Result<&mut WindowCanvas> {
        match self.failure.take() {
            Some(error) => Err(error.context("cannot draw")),
            None => Ok(&mut self.canvas),
        }
    }

    /// Draws straight on the canvas.
    pub fn on_canvas(&mut self, draw: impl FnOnce(&mut WindowCanvas) -> Result<()>) {
        let outcome = draw(&mut self.canvas);
        self.keep(outcome);
    }

    /// Fills a rectangle of the screen.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.fill_all(&[rect.into()], color);
    }

    fn fill_all(&mut self, rects: &[sdl2::rect::Rect], color: Color) {
        // The software renderer is far faster without blending.
        let is_opaque = color.a == u8::MAX;
        let mode = if is_opaque {
            BlendMode::None
        } else {
            BlendMode::Blend
        };
        self.canvas.set_blend_mode(mode);
        self.canvas.set_draw_color(color);
        self.on_canvas(|canvas| canvas.fill_rects(rects).map_err(Error::msg));
    }

    /// Writes on the screen, from a top-left corner.
    pub fn text(&mut self, corner: impl Into<Vec2>, text: &str, color: Color) {
        self.write(corner.into(), text, color, false);
    }

    /// Like [`text`](Self::text), in bold.
    pub fn heading(&mut self, corner: impl Into<Vec2>, text: &str, color: Color) {
        self.write(corner.into(), text, color, true);
    }

    /// Shows a message in the middle of the stage.
    pub fn banner(&mut self, text: &str) {
        let words = Rect::from_center(STAGE_SIZE * 0.5, [width_of(text), LINE_HEIGHT]);
        self.fill(words.grown(20.0), palette::translucent(palette::PANEL, 0.9));
        self.heading(words.min(), text, palette::WHITE);
    }

    fn write(&mut self, corner: Vec2, text: &str, color: Color, is_bold: bool) {
        for (place, letter) in text.chars().enumerate().filter(|&(_, c)| c != ' ') {
            let left = corner.x + place as f32 * LETTER_WIDTH;
            let cell = Rect::new(left.round(), corner.y.round(), LETTER_WIDTH, LINE_HEIGHT);
            self.stamp(Stencil::Letter { letter, is_bold }, cell, color);
        }
    }

    fn stamp(&mut self, stencil: Stencil, place: Rect, color: Color) {
        let outcome = self.stencils.get(stencil).and_then(|texture| {
            texture.set_color_mod(color.r, color.g, color.b);
            texture.set_alpha_mod(color.a);
            let copied = self.canvas.copy(texture, None, Some(place.into()));
            copied.map_err(Error::msg)
        });
        self.keep(outcome);
    }

    fn keep(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
        }
    }
}

/// How wide a text is on the screen.
pub fn width_of(text: &str) -> f32 {
    text.chars().count() as f32 * LETTER_WIDTH
}
