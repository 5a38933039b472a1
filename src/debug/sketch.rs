//! How each thing in a scene is drawn, and in which colour.

use super::outline::{Placement, corners, trace};
use super::pen::Pen;
use crate::{Camera, ColliderRef, ObjectId, Pose, Rect, Rigidbody, RigidbodyType, Scene, Vec2};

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
pub(super) const COLORS: [[u8; 3]; 9] = [
    [58, 74, 104],
    [88, 88, 88],
    [176, 224, 240],
    [200, 200, 200],
    [250, 210, 80],
    [190, 130, 255],
    [80, 140, 240],
    [90, 230, 140],
    [255, 80, 80],
];

/// One picture under way, with a pen for each ink.
pub(super) struct Sketch<'a> {
    camera: Camera,
    screen: Rect,
    pens: [&'a mut dyn Pen; COLORS.len()],
}

impl<'a> Sketch<'a> {
    pub fn new(camera: Camera, size: Vec2, pens: [&'a mut dyn Pen; COLORS.len()]) -> Self {
        Self {
            camera,
            screen: Rect::new(0.0, 0.0, size.x, size.y),
            pens,
        }
    }

    pub fn cell(&mut self, bounds: Rect) {
        let [min, max] = [bounds.min(), bounds.max()].map(|at| self.camera.world_to_screen(at));
        let cell = Rect::from_corners(min, max);
        if cell.overlaps(self.screen) {
            self.pens[Ink::Cell as usize].ring(corners(cell));
        }
    }

    pub fn colliders<G>(&mut self, scene: &Scene<G>, object: ObjectId) {
        let colliders = scene.colliders_of(object);
        for collider in colliders.filter_map(|collider| scene.collider(collider)) {
            trace(
                self.pens[ink_of(scene, &collider) as usize],
                collider.shape(),
                Placement::new(&self.camera, drawn_pose(scene, object, collider.pose())),
                self.screen,
            );
        }
    }

    /// Each side of a pair draws the half of the tick that points into it.
    pub fn contacts<G>(&mut self, scene: &Scene<G>, object: ObjectId) {
        for hit in scene.contacts(object) {
            let point = self.camera.world_to_screen(hit.point);
            self.pens[Ink::Contact as usize].line(point, point + hit.normal * NORMAL_LENGTH);
        }
    }
}

/// Where something that is fixed to an object is drawn, between steps.
fn drawn_pose<G>(scene: &Scene<G>, object: ObjectId, pose: Pose) -> Pose {
    let places = scene.draw_position(object).zip(scene.position(object));
    let lag = places.map_or(Vec2::ZERO, |(drawn, actual)| drawn - actual);
    Pose::new(pose.position + lag, pose.angle)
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
