//! How each thing in a scene is drawn, and in which colour.

use super::outline::{Placement, corners, trace, trace_spoke};
use super::pen::Pen;
use crate::{
    Camera, ColliderRef, JointId, ObjectId, Pose, Rect, Rigidbody, RigidbodyType, Scene, ShapeKind,
    Vec2,
};

/// How long a contact's normal is drawn, in pixels of the screen.
const NORMAL_LENGTH: f32 = 4.0;

/// The radius of the ring at a joint's anchor, in pixels of the screen.
const ANCHOR_RADIUS: f32 = 3.0;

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
    Joint,
    Contact,
}

/// In the order of [`Ink`].
pub(super) const COLORS: [[u8; 3]; 10] = [
    [58, 74, 104],
    [88, 88, 88],
    [176, 224, 240],
    [200, 200, 200],
    [250, 210, 80],
    [190, 130, 255],
    [80, 140, 240],
    [90, 230, 140],
    [255, 150, 50],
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
        let spins = scene.rigidbody(object).is_some_and(Rigidbody::is_spinning);
        let colliders = scene.colliders_of(object);
        for collider in colliders.filter_map(|collider| scene.collider(collider)) {
            let pen = &mut *self.pens[ink_of(scene, &collider) as usize];
            let place = Placement::new(&self.camera, drawn_pose(scene, object, collider.pose()));
            trace(pen, collider.shape(), place, self.screen);
            if spins && let ShapeKind::Circle(radius) = collider.shape().kind() {
                trace_spoke(pen, radius, place);
            }
        }
    }

    /// Only dynamic bodies get an arm. The origin of a level may be anywhere.
    pub fn joint<G>(&mut self, scene: &Scene<G>, joint: JointId) {
        let Some((anchors, joint)) = scene.draw_anchors(joint).zip(scene.joint(joint)) else {
            return;
        };
        let pen = &mut *self.pens[Ink::Joint as usize];
        let ends = anchors.map(|anchor| self.camera.world_to_screen(anchor));
        let mut line = |from: Vec2, to: Vec2| {
            if from.distance(to) > ANCHOR_RADIUS {
                pen.line(from, to);
            }
        };
        line(ends[0], ends[1]);
        for (object, end) in joint.objects().into_iter().zip(ends) {
            if scene.rigidbody(object).map(Rigidbody::body_type) == Some(RigidbodyType::Dynamic)
                && let Some(origin) = scene.draw_position(object)
            {
                line(self.camera.world_to_screen(origin), end);
            }
        }
        for end in ends {
            pen.arc(end, ANCHOR_RADIUS, Vec2::ZERO);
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
    let angles = scene.draw_angle(object).zip(scene.angle(object));
    let Some(((drawn, actual), (drawn_angle, angle))) = places.zip(angles) else {
        return pose;
    };
    let (arm, turn) = (pose.position - actual, drawn_angle - angle);
    let lag = drawn - actual + (arm.rotate(turn) - arm);
    Pose::new(pose.position + lag, pose.angle + turn)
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
