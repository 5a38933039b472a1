//! Adds angles and joints to the stage, so that they too are given and read in a case's own coordinates.

use std::f32::consts::FRAC_PI_2;
use std::fmt::Display;

use jostle::{
    Character, Collider, ColliderMut, CollisionManager, Joint, JointId, Object, ObjectId,
    Rigidbody, RigidbodyMut, Vec2,
};

pub use crate::stage::*;

pub const G: f32 = 980.0;

/// How far a chain's joints may open, in pixels.
pub const OPENING: f32 = 0.1;

/// How far a spinning body may be inside something still, in pixels.
pub const STILL_OVERLAP: f32 = 0.25;

/// Its top is y = 0.
pub fn floor() -> Thing {
    block([-5_000.0, 5_000.0], [0.0, 40.0])
}

pub fn plank([x, y]: [f32; 2], width: f32, height: f32) -> Thing {
    block(
        [x - width / 2.0, x + width / 2.0],
        [y - height / 2.0, y + height / 2.0],
    )
}

pub fn hero(center: [f32; 2]) -> Thing {
    plank(center, 12.0, 16.0).character(Character::default())
}

/// Ground whose top runs through the origin, and falls to the right at this angle.
pub fn slope(angle: f32) -> Thing {
    let corners = [[-900.0, 0.0], [900.0, 0.0], [900.0, 40.0], [-900.0, 40.0]];
    polygon(&corners.map(|corner| Vec2::from(corner).rotate(angle).into()))
}

pub fn spinning(mass: f32) -> Rigidbody {
    Rigidbody::dynamic().spinning().with_mass(mass)
}

/// A kinematic body that turns about its object's origin.
pub fn pivoted() -> Rigidbody {
    let body = Rigidbody::kinematic().spinning();
    body.with_center_of_mass([0.0, 0.0])
}

/// A bar, 4 px thick, that reaches along +x from its object's origin at (0, 0).
pub fn arm(length: f32) -> Thing {
    polygon(&[[0.0, -2.0], [length, -2.0], [length, 2.0], [0.0, 2.0]])
}

pub fn cross(a: Vec2, b: Vec2) -> f32 {
    a.perp().dot(b)
}

#[track_caller]
pub fn assert_close(found: f32, expected: f32, tolerance: f32, what: impl Display) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{what}: {found} is not within {tolerance} of {expected}"
    );
}

impl Thing {
    pub fn spinning(self) -> Self {
        self.body(spinning(1.0))
    }
}

impl Stage {
    /// −1 where the case is mirrored. Angles, torques and an object's own x axis are multiplied by it.
    pub fn hand(&self) -> f32 {
        cross(self.direction_in([1.0, 0.0]), self.direction_in([0.0, 1.0]))
    }

    fn angle_in(&self, angle: f32) -> f32 {
        self.hand() * angle + if self.is_turned() { FRAC_PI_2 } else { 0.0 }
    }

    /// Into an object's own frame.
    pub fn local(&self, [x, y]: [f32; 2]) -> Vec2 {
        Vec2::new(self.hand() * x, y)
    }

    /// What reading a position as `f32` may add to an error, in pixels.
    pub fn rounding(&self) -> f32 {
        2.0 * f32::EPSILON * self.point_in(Vec2::ZERO).x.abs()
    }

    /// A static object with no collider.
    pub fn hook(&mut self, at: [f32; 2]) -> ObjectId {
        let object = Object::at(self.point_in(at)).with_angle(self.angle_in(0.0));
        self.scene.spawn(object).unwrap()
    }

    /// A static object with a collider that the caller has mirrored.
    pub fn fixture(&mut self, at: [f32; 2], collider: Collider) -> ObjectId {
        let object = self.hook(at);
        self.scene.add_collider(object, collider).unwrap();
        object
    }

    pub fn body(&mut self, object: ObjectId) -> RigidbodyMut<'_> {
        self.scene.rigidbody_mut(object).unwrap()
    }

    pub fn collider(&mut self, object: ObjectId) -> ColliderMut<'_> {
        let collider = self.scene.colliders_of(object).next().unwrap();
        self.scene.collider_mut(collider).unwrap()
    }

    pub fn angle(&self, object: ObjectId) -> f32 {
        self.hand() * (self.scene.angle(object).unwrap() - self.angle_in(0.0))
    }

    pub fn set_angle(&mut self, object: ObjectId, angle: f32) {
        self.scene.set_angle(object, self.angle_in(angle));
    }

    pub fn turn_to(&mut self, object: ObjectId, angle: f32) {
        self.scene.turn_to(object, self.angle_in(angle));
    }

    pub fn spin(&self, object: ObjectId) -> f32 {
        self.hand() * self.scene.rigidbody(object).unwrap().angular_velocity()
    }

    pub fn set_spin(&mut self, object: ObjectId, spin: f32) {
        let spin = self.hand() * spin;
        self.body(object).set_angular_velocity(spin);
    }

    /// Where a point is, as seen from an object.
    pub fn seen_from(&self, object: ObjectId, point: Vec2) -> Vec2 {
        (point - self.position(object)).rotate(-self.angle(object))
    }

    pub fn center_of_mass(&self, object: ObjectId) -> Vec2 {
        let center = self.scene.rigidbody(object).unwrap().center_of_mass();
        self.position(object) + self.local(center.into()).rotate(self.angle(object))
    }

    pub fn kinetic_energy(&self, object: ObjectId) -> f32 {
        let body = self.scene.rigidbody(object).unwrap();
        let turning = if body.is_spinning() {
            body.inertia() * body.angular_velocity().powi(2)
        } else {
            0.0
        };
        (body.mass() * body.velocity().length_squared() + turning) / 2.0
    }

    /// How deep two objects of one convex collider each are in each other.
    pub fn overlap(&self, a: ObjectId, b: ObjectId) -> f32 {
        let [a, b] = [a, b].map(|object| {
            let collider = self.scene.colliders_of(object).next().unwrap();
            self.scene.collider(collider).unwrap()
        });
        let overlap = CollisionManager::intersect(a.shape(), a.pose(), b.shape(), b.pose());
        overlap.map_or(0.0, |overlap| overlap.depth) - self.rounding()
    }

    pub fn all_sleep(&self, bodies: &[ObjectId]) -> bool {
        bodies.iter().all(|&body| self.scene.is_sleeping(body))
    }

    #[track_caller]
    pub fn run_until_asleep(&mut self, bodies: &[ObjectId], most_steps: u32) {
        for _ in 0..most_steps {
            self.step();
            if self.all_sleep(bodies) {
                return;
            }
        }
        panic!("still awake after {most_steps} steps");
    }

    pub fn join(&mut self, a: ObjectId, b: ObjectId, joint: Joint) -> JointId {
        self.scene.add_joint(a, b, joint).unwrap()
    }

    pub fn hinge(&self, at: impl Into<Vec2>) -> Joint {
        Joint::hinge(self.point_in(at))
    }

    /// A hinge that turns only between these angles.
    pub fn limited_hinge(&self, at: impl Into<Vec2>, limits: [f32; 2]) -> Joint {
        let [one, other] = limits.map(|angle| self.hand() * angle);
        self.hinge(at).with_limits(one.min(other), one.max(other))
    }

    pub fn slider(&self, at: [f32; 2], axis: [f32; 2]) -> Joint {
        Joint::slider(self.point_in(at), self.direction_in(axis))
    }

    pub fn rod(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Joint {
        Joint::rod(self.point_in(from), self.point_in(to))
    }

    pub fn rope(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Joint {
        Joint::rope(self.point_in(from), self.point_in(to))
    }

    pub fn spring(&self, from: [f32; 2], to: [f32; 2], hertz: f32, damping: f32) -> Joint {
        Joint::spring(self.point_in(from), self.point_in(to), hertz, damping)
    }

    /// With a suspension of 4 Hz along y.
    pub fn wheel(&self, at: [f32; 2]) -> Joint {
        Joint::wheel(self.point_in(at), self.direction_in([0.0, 1.0]), 4.0, 0.7)
    }

    pub fn joint_angle(&self, joint: JointId) -> f32 {
        self.hand() * self.scene.joint(joint).unwrap().angle()
    }

    pub fn joint_force(&self, joint: JointId) -> Vec2 {
        self.direction_out(self.scene.joint(joint).unwrap().force())
    }

    pub fn joint_torque(&self, joint: JointId) -> f32 {
        self.hand() * self.scene.joint(joint).unwrap().torque()
    }

    /// Hinges a link between each two points, and the first link to `holder`.
    pub fn chain(
        &mut self,
        holder: ObjectId,
        points: &[Vec2],
        link: impl Fn([f32; 2], f32) -> Thing,
    ) -> (Vec<ObjectId>, Vec<JointId>) {
        let spans = || points.windows(2).map(|ends| (ends[0], ends[1] - ends[0]));
        let things = spans().map(|(from, way)| link((from + way * 0.5).into(), way.length()));
        let (links, mut joints, mut last) = (self.spawn_all(things), Vec::new(), holder);
        for (&link, (from, way)) in links.iter().zip(spans()) {
            self.set_angle(link, way.y.atan2(way.x));
            joints.push(self.join(last, link, self.hinge(from)));
            last = link;
        }
        (links, joints)
    }

    /// A chain of 10 by 4 links of mass 1.
    pub fn straight_chain(
        &mut self,
        holder: ObjectId,
        direction: [f32; 2],
        count: u8,
    ) -> (Vec<ObjectId>, Vec<JointId>) {
        let (start, way) = (self.position(holder), Vec2::from(direction) * 10.0);
        let points = (0..=count).map(|index| start + way * f32::from(index));
        let link = |center, length| plank(center, length, 4.0).spinning();
        self.chain(holder, &points.collect::<Vec<_>>(), link)
    }

    #[track_caller]
    pub fn assert_closed(&self, hinges: &[JointId], limit: f32) {
        for (index, &hinge) in hinges.iter().enumerate() {
            let [first, second] = self.scene.joint(hinge).unwrap().anchors();
            let (opening, step) = (first.distance(second), self.scene.step_count());
            assert!(
                opening <= limit + self.rounding(),
                "joint {index} is open by {opening} px in step {step}"
            );
        }
    }
}
