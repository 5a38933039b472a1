//! Which layers to draw, and in which order.

use super::lines::{Line, LinePen};
use super::pen::Pen;
use super::sketch::{COLORS, Sketch};
use crate::limits::MAX_SIZE;
use crate::{Camera, Scene, Vec2};

/// What to show of a scene: its colliders, its joints, its contacts and its quadtree's cells.
///
/// The default shows all four. A circle that spins has a spoke. An object with no enabled collider
/// shows only while its position is in view, as [`Scene::objects_in_view`] has it.
///
/// | colour | shows |
/// |---|---|
/// | green | a dynamic body that is awake |
/// | blue | one that is asleep |
/// | purple | a kinematic body |
/// | light grey | a static body, or an object with no rigidbody |
/// | pale blue | a dynamic or kinematic body that is frozen |
/// | yellow | a trigger |
/// | dark grey | a disabled collider |
/// | orange | a joint: a ring at each anchor, a line between them, and an arm to each dynamic body |
/// | red | a contact, as a tick along its normal |
/// | slate | a quadtree cell |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Overlay {
    colliders: bool,
    joints: bool,
    contacts: bool,
    quadtree: bool,
}

impl Default for Overlay {
    fn default() -> Self {
        Self {
            colliders: true,
            joints: true,
            contacts: true,
            quadtree: true,
        }
    }
}

impl Overlay {
    /// Sets whether it shows the colliders' outlines.
    pub fn with_colliders(self, colliders: bool) -> Self {
        Self { colliders, ..self }
    }

    /// Sets whether it shows the joints.
    pub fn with_joints(self, joints: bool) -> Self {
        Self { joints, ..self }
    }

    /// Sets whether it shows the contacts.
    pub fn with_contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// Sets whether it shows the quadtree's cells.
    pub fn with_quadtree(self, quadtree: bool) -> Self {
        Self { quadtree, ..self }
    }

    /// The lines of what [`Scene::draw_camera`] sees, each object at its [`Scene::draw_position`]
    /// and [`Scene::draw_angle`].
    ///
    /// They are in pixels of a screen of `size`, and cut at its edges and at the camera's. With no
    /// camera, a pixel of the world is a pixel of the screen. A size that is not above zero gives
    /// no lines. Curves are followed to within a quarter of a pixel.
    ///
    /// Lines of one colour come together, and later ones belong on top. The iterator does not
    /// borrow the scene.
    pub fn lines<G, S: Into<Vec2>>(
        &self,
        scene: &Scene<G>,
        size: S,
    ) -> impl Iterator<Item = Line> + use<G, S> {
        let pens = self.trace(scene, size.into(), LinePen::new);
        pens.flat_map(|(color, pen)| pen.into_lines(color))
    }

    /// Draws with a pen for each colour, made for the size of what can be seen. Returns them from
    /// the lowest to the topmost.
    pub(crate) fn trace<G, P: Pen>(
        &self,
        scene: &Scene<G>,
        size: Vec2,
        new_pen: fn(Vec2) -> P,
    ) -> impl Iterator<Item = ([u8; 3], P)> + use<G, P> {
        let camera = scene.draw_camera();
        let seen = size.min(camera.map_or(Vec2::splat(MAX_SIZE), |camera| camera.size()));
        let mut pens = COLORS.map(|_| new_pen(seen));
        if size.x > 0.0 && size.y > 0.0 {
            // One of no size leaves every point exactly where it is.
            let camera = camera.unwrap_or(Camera::new(Vec2::ZERO, Vec2::ZERO));
            let pens = pens.each_mut().map(|pen| pen as &mut dyn Pen);
            self.draw_layers(scene, &mut Sketch::new(camera, seen, pens));
        }
        COLORS.into_iter().zip(pens)
    }

    /// Each layer is a flag here, and an ink and a method of [`Sketch`].
    fn draw_layers<G>(&self, scene: &Scene<G>, sketch: &mut Sketch<'_>) {
        if self.quadtree {
            for node in scene.collision().nodes() {
                sketch.cell(node.bounds());
            }
        }
        if self.joints {
            // Not only those of the objects in view: a rope may cross it with both ends outside.
            for joint in scene.joints() {
                sketch.joint(scene, joint);
            }
        }
        if self.colliders || self.contacts {
            for object in scene.objects_in_view() {
                if self.colliders {
                    sketch.colliders(scene, object);
                }
                if self.contacts {
                    sketch.contacts(scene, object);
                }
            }
        }
    }
}
