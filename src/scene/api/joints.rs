//! Adding, reading and changing joints.

use smallvec::SmallVec;

use crate::collision::SceneCollision;
use crate::error::Error;
use crate::ids::{JointId, ObjectId};
use crate::math::{DVec2, Vec2};
use crate::physics::{
    Joint, JointBreak, JointKind, JointRow, Motor, PhysicsManager, Setting, Spring,
};
use crate::scene::Scene;
use crate::scene::error_log::ErrorLog;
use crate::world::{JointIndex, Link, ObjectIndex, World};

impl<G> Scene<G> {
    /// Holds two objects together. Either may be static, upright, spinning or a character.
    ///
    /// They stop colliding with each other unless the joint says otherwise, and they sleep, wake
    /// and freeze as one. Despawning either removes the joint. It moves only a dynamic body that
    /// is not attached to a parent.
    ///
    /// # Errors
    /// If an object is gone, the two are the same, a value is out of range, or the joint has a
    /// setting that its kind does not take.
    pub fn add_joint(
        &mut self,
        first: ObjectId,
        second: ObjectId,
        joint: Joint,
    ) -> Result<JointId, Error> {
        let objects = [self.object_row(first)?, self.object_row(second)?];
        if first == second {
            return Err(Error::invalid(
                "a joint's second object",
                format_args!("{second:?}"),
                "another than its first: an object cannot be joined to itself",
            ));
        }
        self.physics
            .add_joint(&mut self.world, &mut self.collision, objects, &joint)
    }

    /// Removes a joint with its handlers, and returns whether it was there. It gives no event.
    pub fn remove_joint(&mut self, joint: JointId) -> bool {
        let Some(row) = self.physics.joints.find(joint) else {
            return false;
        };
        self.physics
            .remove_joint(&mut self.world, &mut self.collision, row);
        self.listeners.release_joint(joint);
        true
    }

    /// Reads a joint.
    pub fn joint(&self, joint: JointId) -> Option<JointRef<'_>> {
        let row = &self.physics.joints[self.physics.joints.find(joint)?];
        let yields = |&object: &ObjectIndex| {
            self.physics.rigidbodies[object].rigidbody.is_dynamic()
                && !self.world.objects[object].is_attached()
        };
        Some(JointRef {
            world: &self.world,
            row,
            acts: row.objects.iter().any(yields),
        })
    }

    /// Changes a joint.
    pub fn joint_mut(&mut self, joint: JointId) -> Option<JointMut<'_>> {
        Some(JointMut {
            row: self.physics.joints.find(joint)?,
            world: &mut self.world,
            physics: &mut self.physics,
            collision: &mut self.collision,
            errors: &mut self.errors,
        })
    }

    /// Where to draw a joint's [anchors](JointRef::anchors), to go with its objects'
    /// [`draw_position`](Self::draw_position) and [`draw_angle`](Self::draw_angle).
    pub fn draw_anchors(&self, joint: JointId) -> Option<[Vec2; 2]> {
        let joint = self.joint(joint)?;
        let drawn = |side: usize| {
            let object = joint.objects()[side];
            let arm = joint.row.anchors[side].narrow();
            Some(self.draw_position(object)? + arm.rotate(self.draw_angle(object)?))
        };
        Some([drawn(0)?, drawn(1)?])
    }

    /// An object's joints, oldest first. The iterator does not borrow the scene.
    pub fn joints_of(&self, object: ObjectId) -> impl Iterator<Item = JointId> + use<G> {
        let links = self.find_object(object).map(|row| self.world.links(row));
        let rows = links.unwrap_or_default().iter().filter_map(Link::joint);
        let ids: SmallVec<[JointId; 8]> = rows.map(|row| self.physics.joints[row].id).collect();
        ids.into_iter()
    }

    /// Every joint, oldest first. The iterator does not borrow the scene.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + use<G> {
        let joints = &self.physics.joints;
        let ids: Vec<JointId> = joints
            .in_order()
            .iter()
            .map(|&row| joints[row].id)
            .collect();
        ids.into_iter()
    }

    /// The joints that broke in the last [`step`](Self::step) or [`update`](Self::update), in the
    /// order that callbacks heard of them.
    pub fn broken_joints(&self) -> &[JointBreak] {
        &self.broken_joints
    }
}

/// Reads a joint in a scene.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    world: &'a World,
    row: &'a JointRow,
    /// If not, no step solves it, and the force in its row is an old one.
    acts: bool,
}

impl JointRef<'_> {
    /// What it holds fixed.
    pub fn kind(&self) -> JointKind {
        self.row.kind
    }

    /// The two that it holds, in the order that they were given.
    pub fn objects(&self) -> [ObjectId; 2] {
        self.row.objects.map(|object| self.world.objects[object].id)
    }

    /// Where its point on each object is in the world, after the last step.
    pub fn anchors(&self) -> [Vec2; 2] {
        self.row.anchors_in(self.world).map(DVec2::narrow)
    }

    /// How far the second object has turned against the first since the joint was added, in
    /// radians, clockwise on screen. It is not wrapped.
    pub fn angle(&self) -> f32 {
        let [first, second] = self.row.objects.map(|object| self.world.angle(object));
        (second - first - self.row.reference_angle) as f32
    }

    /// How far the second object has gone along a slider's or a wheel's axis, in pixels. It is 0
    /// for any other kind.
    pub fn translation(&self) -> f32 {
        if !matches!(self.kind(), JointKind::Slider | JointKind::Wheel) {
            return 0.0;
        }
        let [first, second] = self.row.anchors_in(self.world);
        let axis = self
            .world
            .rotation(self.row.objects[0])
            .apply(self.row.axis);
        (second - first).dot(axis) as f32
    }

    /// The length that a rod, a rope or a spring was given. It is 0 for any other kind.
    pub fn length(&self) -> f32 {
        self.row.length
    }

    /// Its force on the second object, over the last step. That on the first is the opposite.
    pub fn force(&self) -> Vec2 {
        if self.acts {
            self.row.force
        } else {
            Vec2::ZERO
        }
    }

    /// Its torque on the second object, about that one's anchor, over the last step.
    pub fn torque(&self) -> f32 {
        if self.acts { self.row.torque } else { 0.0 }
    }

    /// The low limit and the high one.
    pub fn limits(&self) -> Option<(f32, f32)> {
        self.row.limits.map(Into::into)
    }

    /// The motor's speed, and its greatest torque or force.
    pub fn motor(&self) -> Option<(f32, f32)> {
        self.row.motor.map(|motor| (motor.speed, motor.most))
    }

    /// The spring's target, hertz and damping. A spring joint's target is its length.
    pub fn spring(&self) -> Option<(f32, f32, f32)> {
        let spring = self.row.spring?;
        let target = match self.kind() {
            JointKind::Spring => self.length(),
            _ => spring.target,
        };
        Some((target, spring.hertz, spring.damping))
    }

    /// The most that a spring pulls or pushes with.
    pub fn max_force(&self) -> Option<f32> {
        Some(self.row.max_force).filter(|force| force.is_finite())
    }

    /// The force that breaks it.
    pub fn break_force(&self) -> Option<f32> {
        Some(self.row.break_force).filter(|force| force.is_finite())
    }

    /// Whether it lets its two objects collide.
    pub fn has_collisions(&self) -> bool {
        self.row.collides
    }
}

impl std::fmt::Debug for JointRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("JointRef")
            .field("kind", &self.kind())
            .field("objects", &self.objects())
            .finish_non_exhaustive()
    }
}

/// Changes a joint in a scene, and wakes its objects.
///
/// A setter that is given a bad value, or one that the kind of joint does not take, changes
/// nothing and leaves an error for [`Scene::take_errors`].
#[derive(Debug)]
pub struct JointMut<'a> {
    world: &'a mut World,
    physics: &'a mut PhysicsManager,
    collision: &'a mut SceneCollision,
    errors: &'a mut ErrorLog,
    row: JointIndex,
}

impl JointMut<'_> {
    /// See [`Joint::with_motor`].
    pub fn set_motor(&mut self, speed: f32, most: f32) {
        self.set(Setting::Motor(Some(Motor { speed, most })));
    }

    /// Lets it run free.
    pub fn remove_motor(&mut self) {
        self.set(Setting::Motor(None));
    }

    /// See [`Joint::with_limits`].
    pub fn set_limits(&mut self, low: f32, high: f32) {
        self.set(Setting::Limits(Some([low, high])));
    }

    /// Lets it go any distance.
    pub fn remove_limits(&mut self) {
        self.set(Setting::Limits(None));
    }

    /// See [`Joint::with_spring`].
    pub fn set_spring(&mut self, target: f32, hertz: f32, damping: f32) {
        self.set(Setting::Spring(Some(Spring {
            target,
            hertz,
            damping,
        })));
    }

    /// Takes the spring off a hinge or a slider. A wheel or a spring joint refuses it.
    pub fn remove_spring(&mut self) {
        self.set(Setting::Spring(None));
    }

    /// See [`Joint::with_length`].
    pub fn set_length(&mut self, length: f32) {
        self.set(Setting::Length(length));
    }

    /// See [`Joint::with_max_force`]. With `None` there is no most.
    pub fn set_max_force(&mut self, force: impl Into<Option<f32>>) {
        self.set(Setting::MaxForce(force.into()));
    }

    /// See [`Joint::with_break_force`]. With `None` it never breaks.
    pub fn set_break_force(&mut self, force: impl Into<Option<f32>>) {
        self.set(Setting::BreakForce(force.into()));
    }

    fn set(&mut self, setting: Setting) {
        match self.physics.joints[self.row].set(setting) {
            Ok(true) => self
                .physics
                .stir_joint(self.world, self.collision, self.row),
            Ok(false) => {}
            Err(error) => self.errors.report(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Joint, JointId, Object, Scene};

    /// What the handlers were told, and a snapshot that the first of them took.
    #[derive(Default)]
    struct Told(Vec<(JointId, u8)>, Option<Box<Scene<Told>>>);

    #[test]
    fn breaks_are_told_once_oldest_first_and_a_snapshot_tells_the_rest() {
        let mut scene: Scene<Told> = Scene::new();
        let [a, b] = [0.0, 9.0].map(|x| scene.spawn(Object::at([x, 0.0])).unwrap());
        let [old, new] = [(); 2].map(|()| scene.add_joint(a, b, Joint::weld()).unwrap());
        for (joint, number) in [(new, 0), (old, 1), (old, 2)] {
            scene.on_joint_break(joint, move |scene, told, broken| {
                assert!(scene.joint(joint).is_none() && broken.objects == [a, b]);
                told.0.push((broken.joint, number));
                told.1.get_or_insert_with(|| Box::new(scene.clone()));
                scene.despawn(a);
            });
        }
        let joints = &mut scene.physics.joints;
        joints.overloaded = [new, old, new].map(|id| joints.find(id).unwrap()).into();
        scene
            .physics
            .break_joints(&mut scene.world, &mut scene.collision);

        let step = |scene: &mut Scene<Told>| {
            let mut told = Told::default();
            scene.step(&mut told);
            let listed: Vec<_> = scene.broken_joints().iter().map(|it| it.joint).collect();
            ((told.0, listed), told.1)
        };
        let (all, snapshot) = step(&mut scene);
        assert_eq!(all, (vec![(old, 1), (old, 2), (new, 0)], vec![old, new]));
        assert_eq!(step(&mut scene).0, (vec![], vec![]));
        assert_eq!(
            step(&mut snapshot.unwrap()).0,
            (vec![(old, 2), (new, 0)], vec![new])
        );
    }
}
