//! Puts an [`Overlay`] on SDL's canvas.

use sdl2::pixels::Color;
use sdl2::render::{Canvas, RenderTarget};

use super::strokes::Strokes;
use crate::debug::Overlay;
use crate::{Rect, Scene};

/// Draws a scene's colliders, joints, contacts and quadtree cells as thin lines over a picture.
///
/// The default draws all four.
///
/// ```
/// # use jostle::{Collider, Object, Scene};
/// # use sdl2::{pixels::PixelFormatEnum, surface::Surface};
/// # let mut canvas = Surface::new(64, 64, PixelFormatEnum::RGB888)?.into_canvas()?;
/// # let mut scene: Scene = Scene::new();
/// use jostle::sdl::DebugDraw;
///
/// DebugDraw::default().with_quadtree(false).draw(&mut canvas, &scene)?;
/// # Ok::<(), String>(())
/// ```
///
/// [`Overlay`] lists the colours, and gives the same picture to any other renderer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct DebugDraw {
    overlay: Overlay,
}

impl DebugDraw {
    /// Sets whether it draws the colliders' outlines.
    pub fn with_colliders(self, colliders: bool) -> Self {
        let overlay = self.overlay.with_colliders(colliders);
        Self { overlay }
    }

    /// Sets whether it draws the joints.
    pub fn with_joints(self, joints: bool) -> Self {
        let overlay = self.overlay.with_joints(joints);
        Self { overlay }
    }

    /// Sets whether it draws the contacts.
    pub fn with_contacts(self, contacts: bool) -> Self {
        let overlay = self.overlay.with_contacts(contacts);
        Self { overlay }
    }

    /// Sets whether it draws the quadtree's cells.
    pub fn with_quadtree(self, quadtree: bool) -> Self {
        let overlay = self.overlay.with_quadtree(quadtree);
        Self { overlay }
    }

    /// Draws what [`Scene::draw_camera`] sees, each object at its [`Scene::draw_position`] and
    /// [`Scene::draw_angle`].
    ///
    /// With no camera, a pixel of the world is a pixel of the canvas. It makes at most two
    /// drawing calls for each colour, and leaves the canvas's settings as they were.
    ///
    /// # Errors
    /// SDL's message, if it fails to draw.
    pub fn draw<T: RenderTarget, G>(
        &self,
        canvas: &mut Canvas<T>,
        scene: &Scene<G>,
    ) -> Result<(), String> {
        let size = Rect::from(canvas.viewport()).size();
        let games_color = canvas.draw_color();
        let outcome = (self.overlay.trace(scene, size, Strokes::new))
            .try_for_each(|([r, g, b], strokes)| strokes.draw(canvas, Color::RGB(r, g, b)));
        canvas.set_draw_color(games_color);
        outcome
    }
}
