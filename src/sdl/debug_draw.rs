//! Chooses what to draw of a scene, and in which colour.

use sdl2::pixels::Color;
use sdl2::render::{Canvas, RenderTarget};

use super::outline::{Placement, corners, trace};
use super::strokes::Strokes;
use crate::{Camera, ColliderRef, ObjectId, Rect, Rigidbody, RigidbodyType, Scene, Vec2};

/// How long a contact's normal is drawn, in pixels of the screen.
const NORMAL_LENGTH: f32 = 4.0;

/// What a stroke shows. Later ones are drawn over earlier ones.
#[derive(Clone, Copy)]
enum Ink {
    Cell,
    Disabled,
    Frozen,
    Static,
    Trigger,
    Kinematic,
    Asleep,
    Awake,
    Contact,
}

/// In the order of [`Ink`].
const COLORS: [Color; 9] = [
    Color::RGB(58, 74, 104),
    Color::RGB(88, 88, 88),
    Color::RGB(176, 224, 240),
    Color::RGB(200, 200, 200),
    Color::RGB(250, 210, 80),
    Color::RGB(190, 130, 255),
    Color::RGB(80, 140, 240),
    Color::RGB(90, 230, 140),
    Color::RGB(255, 80, 80),
];

/// Draws a scene's colliders, contacts and quadtree cells as thin lines over a game's picture.
///
/// The default draws all three.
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
/// | colour | shows |
/// |---|---|
/// | green | a dynamic body that is awake |
/// | blue | one that is asleep |
/// | purple | a kinematic body |
/// | light grey | a static body, or an object with no rigidbody |
/// | pale blue | a dynamic or kinematic body that is frozen |
/// | yellow | a trigger |
/// | dark grey | a disabled collider |
/// | red | a contact, as a tick along its normal |
/// | slate | a quadtree cell |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct DebugDraw {
    colliders: bool,
    contacts: bool,
    quadtree: bool,
}

impl Default for DebugDraw {
    fn default() -> Self {
        Self {
            colliders: true,
            contacts: true,
            quadtree: true,
        }
    }
}

impl DebugDraw {
    /// Sets whether it draws the colliders' outlines.
    pub fn with_colliders(self, colliders: bool) -> Self {
        Self { colliders, ..self }
    }

    /// Sets whether it draws the contacts.
    pub fn with_contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// Sets whether it draws the quadtree's cells.
    pub fn with_quadtree(self, quadtree: bool) -> Self {
        Self { quadtree, ..self }
    }

    /// Draws what [`Scene::draw_camera`] sees, each object at its [`Scene::draw_position`].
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
        let mut sketch = Sketch::new(scene.draw_camera(), canvas.viewport());
        if self.quadtree {
            for node in scene.collision().nodes() {
                sketch.cell(node.bounds());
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
        let games_color = canvas.draw_color();
        let mut inks = sketch.inks.iter().zip(COLORS);
        let outcome = inks.try_for_each(|(strokes, color)| strokes.draw(canvas, color));
        canvas.set_draw_color(games_color);
        outcome
    }
}

/// The strokes of one picture, by ink.
struct Sketch {
    camera: Camera,
    screen: Rect,
    inks: [Strokes; COLORS.len()],
}

impl Sketch {
    fn new(camera: Option<Camera>, viewport: sdl2::rect::Rect) -> Self {
        let full = Rect::from(viewport).size();
        let camera = camera.unwrap_or(Camera::new(full * 0.5, full));
        let (width, height) = (camera.size().x.min(full.x), camera.size().y.min(full.y));
        Self {
            camera,
            screen: Rect::new(0.0, 0.0, width, height),
            inks: COLORS.map(|_| Strokes::new([width as i32, height as i32])),
        }
    }

    fn cell(&mut self, bounds: Rect) {
        if bounds.overlaps(self.camera.view()) {
            let corners = corners(bounds).map(|corner| self.camera.world_to_screen(corner));
            self.inks[Ink::Cell as usize].ring(corners);
        }
    }

    fn colliders<G>(&mut self, scene: &Scene<G>, object: ObjectId) {
        let colliders = scene.colliders_of(object);
        for collider in colliders.filter_map(|collider| scene.collider(collider)) {
            let mut pose = collider.pose();
            pose.position += lag(scene, object);
            trace(
                &mut self.inks[ink_of(scene, &collider) as usize],
                collider.shape(),
                Placement::new(&self.camera, pose),
                self.screen,
            );
        }
    }

    /// Each side of a pair draws the half of the tick that points into it.
    fn contacts<G>(&mut self, scene: &Scene<G>, object: ObjectId) {
        for hit in scene.contacts(object) {
            let point = self.camera.world_to_screen(hit.point);
            self.inks[Ink::Contact as usize].line(point, point + hit.normal * NORMAL_LENGTH);
        }
    }
}

/// From where an object is to where it is drawn.
fn lag<G>(scene: &Scene<G>, object: ObjectId) -> Vec2 {
    let places = scene.draw_position(object).zip(scene.position(object));
    places.map_or(Vec2::ZERO, |(drawn, actual)| drawn - actual)
}

fn ink_of<G>(scene: &Scene<G>, collider: &ColliderRef<'_>) -> Ink {
    let object = collider.object();
    match scene.rigidbody(object).map(Rigidbody::body_type) {
        _ if !collider.is_enabled() => Ink::Disabled,
        _ if collider.is_trigger() => Ink::Trigger,
        None | Some(RigidbodyType::Static) => Ink::Static,
        _ if scene.is_frozen(object) => Ink::Frozen,
        Some(RigidbodyType::Kinematic) => Ink::Kinematic,
        _ if scene.is_sleeping(object) => Ink::Asleep,
        _ => Ink::Awake,
    }
}
