//! The joints of a scene, as plain rows, and how they come and go.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use slotmap::SlotMap;

use super::definition::{Joint, JointKind};
use super::settings::{Motor, Setting, Spring};
use crate::collision::SceneCollision;
use crate::error::Error;
use crate::ids::{JointId, JointSlot, ObjectId};
use crate::limits::{MAX_MAGNITUDE, check_point, check_vector};
use crate::math::{DVec2, Vec2};
use crate::physics::island::MOVING;
use crate::physics::manager::PhysicsManager;
use crate::storage::{Pool, clone_in_place};
use crate::world::{JointIndex, ObjectIndex, Violation, World, require};

/// A joint that passed its break force, and has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreak {
    /// The key that it had.
    pub joint: JointId,
    /// The two that it held, in the order that they were given.
    pub objects: [ObjectId; 2],
    /// Its force on the second object, over the step in which it broke.
    pub force: Vec2,
    /// Its torque on the second object, over that step.
    pub torque: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointRow {
    pub id: JointId,
    /// Counts up as joints are added.
    pub serial: u64,
    pub kind: JointKind,
    pub objects: [ObjectIndex; 2],
    pub collides: bool,
    /// Each in its object's frame.
    pub anchors: [DVec2; 2],
    /// Of unit length, in the first object's frame.
    pub axis: DVec2,
    /// The second object's angle less the first's, when the joint was added.
    pub reference_angle: f64,
    pub length: f32,
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
    /// A spring or a wheel always has one. A spring's target is unused.
    pub spring: Option<Spring>,
    /// Infinite unless set, as is `break_force`.
    pub max_force: f32,
    pub break_force: f32,
    /// On the second object, over the last step.
    pub force: Vec2,
    pub torque: f32,
    /// The solver's, to start the next step from.
    pub impulses: [f32; 6],
}

impl JointRow {
    /// Where its anchors are now.
    pub fn anchors_in(&self, world: &World) -> [DVec2; 2] {
        [0, 1].map(|side| world.point_of(self.objects[side], self.anchors[side]))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Joints {
    pub(super) keys: SlotMap<JointSlot, JointIndex>,
    pub(super) rows: Pool<JointIndex, JointRow>,
    pub(super) serials: u64,
    /// Those that passed their break force in the step under way.
    pub overloaded: Vec<JointIndex>,
    /// The breaks that have yet to be told in full, each with whether the telling has begun.
    pub breaks: VecDeque<(JointBreak, bool)>,
}

clone_in_place!(Joints { keys, rows, serials, breaks; scratch overloaded });

impl Joints {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    #[inline]
    pub fn find(&self, id: JointId) -> Option<JointIndex> {
        self.keys.get(id.0).copied()
    }

    /// The rows of all joints, oldest first.
    pub fn in_order(&self) -> Vec<JointIndex> {
        let mut rows: Vec<JointIndex> = self.keys.values().copied().collect();
        rows.sort_unstable_by_key(|&row| self.rows[row].serial);
        rows
    }

    pub fn check_invariants(&self, world: &World) -> Result<(), Violation> {
        let mut ends = 0;
        for object in world.live_objects() {
            for link in world.links(object) {
                let Some(joint) = link.joint() else { continue };
                let row = &self[joint];
                require(
                    self.find(row.id) == Some(joint)
                        && [[object, link.other], [link.other, object]].contains(&row.objects)
                        && (row.collides || world.are_ignored(row.objects)),
                    "a link leads to a live joint between its two objects",
                    row.id,
                )?;
                require(
                    row.force.is_finite()
                        && row.torque.is_finite()
                        && row.impulses.iter().all(|impulse| impulse.is_finite()),
                    "a joint's force is finite",
                    row.id,
                )?;
                ends += 1;
            }
        }
        require(
            ends == 2 * self.keys.len(),
            "both objects of every joint link to it",
            (ends, self.keys.len()),
        )
    }
}

impl Index<JointIndex> for Joints {
    type Output = JointRow;
    #[inline(always)]
    fn index(&self, joint: JointIndex) -> &JointRow {
        &self.rows[joint]
    }
}

impl IndexMut<JointIndex> for Joints {
    #[inline(always)]
    fn index_mut(&mut self, joint: JointIndex) -> &mut JointRow {
        &mut self.rows[joint]
    }
}

/// The object at the far end of each of an object's joints, oldest joint first.
#[inline]
pub(crate) fn joined_to(world: &World, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
    let links = world.links(object).iter();
    links.filter_map(|link| link.joint().map(|_| link.other))
}

#[inline]
pub(crate) fn is_joined(world: &World, object: ObjectIndex) -> bool {
    joined_to(world, object).next().is_some()
}

impl PhysicsManager {
    /// The two objects must differ.
    pub(crate) fn add_joint(
        &mut self,
        world: &mut World,
        collision: &mut SceneCollision,
        objects: [ObjectIndex; 2],
        joint: &Joint,
    ) -> Result<JointId, Error> {
        let row = self.joint_row(world, objects, joint)?;
        let Joints { keys, rows, .. } = &mut self.joints;
        let key = keys.insert_with_key(|key| {
            rows.insert(JointRow {
                id: JointId(key),
                ..row
            })
        });
        self.joints.serials = row.serial;
        let index = self.joints.keys[key];
        collision.editor(world).join(objects, index, row.collides);
        self.stir_joint(world, collision, index);
        Ok(JointId(key))
    }

    pub(crate) fn remove_joint(
        &mut self,
        world: &mut World,
        collision: &mut SceneCollision,
        joint: JointIndex,
    ) {
        self.stir_joint(world, collision, joint);
        let row = &self.joints.rows[joint];
        collision
            .editor(world)
            .unjoin(row.objects, joint, row.collides);
        self.joints.keys.remove(row.id.0);
        self.joints.rows.release(joint);
    }

    /// Wakes a joint's objects, and has them count their time at rest anew.
    pub(crate) fn stir_joint(
        &mut self,
        world: &mut World,
        collision: &mut SceneCollision,
        joint: JointIndex,
    ) {
        for object in self.joints[joint].objects {
            let rest = &mut self.rigidbodies[object].rest;
            *rest = MOVING.min(*rest);
            collision.editor(world).wake_if_asleep(object);
        }
    }

    /// Removes the joints that the step has overloaded, and queues their breaks, oldest first.
    pub(crate) fn break_joints(&mut self, world: &mut World, collision: &mut SceneCollision) {
        let mut overloaded = std::mem::take(&mut self.joints.overloaded);
        overloaded.sort_unstable_by_key(|&joint| self.joints[joint].serial);
        overloaded.dedup();
        for joint in overloaded.drain(..) {
            let row = &self.joints[joint];
            let broken = JointBreak {
                joint: row.id,
                objects: row.objects.map(|object| world.objects[object].id),
                force: row.force,
                torque: row.torque,
            };
            self.joints.breaks.push_back((broken, false));
            self.remove_joint(world, collision, joint);
        }
        self.joints.overloaded = overloaded;
    }

    /// Checks a joint, and puts its points and its axis into the frames of its objects.
    fn joint_row(
        &self,
        world: &World,
        objects @ [first, second]: [ObjectIndex; 2],
        joint: &Joint,
    ) -> Result<JointRow, Error> {
        (joint.points.iter()).try_for_each(|&point| check_point("joint point", point))?;
        check_vector("joint axis", joint.axis, MAX_MAGNITUDE)?;
        if joint.axis == Vec2::ZERO {
            return Err(Error::invalid("joint axis", Vec2::ZERO, "a direction"));
        }
        joint.own_spring.as_ref().map_or(Ok(()), Spring::validate)?;
        let points = match joint.kind {
            JointKind::Weld => [self.center_of_mass(world, second); 2],
            _ => joint.points.map(Vec2::wide),
        };
        let unturned = |object, vector| world.rotation(object).inverse().apply(vector);
        let mut row = JointRow {
            id: JointId::default(),
            serial: self.joints.serials + 1,
            kind: joint.kind,
            objects,
            collides: joint.collides,
            anchors: [0, 1].map(|side| {
                unturned(
                    objects[side],
                    points[side] - world.objects[objects[side]].position,
                )
            }),
            axis: unturned(first, joint.axis.wide().normalize_or_zero()),
            reference_angle: world.angle(second) - world.angle(first),
            length: 0.0,
            limits: None,
            motor: None,
            spring: joint.own_spring,
            max_force: f32::INFINITY,
            break_force: f32::INFINITY,
            force: Vec2::ZERO,
            torque: 0.0,
            impulses: [0.0; 6],
        };
        let distance = joint
            .kind
            .has_length()
            .then(|| joint.points[0].distance(joint.points[1]));
        let settings = [
            joint.length.or(distance).map(Setting::Length),
            joint.spring.map(|spring| Setting::Spring(Some(spring))),
            Some(Setting::Limits(joint.limits)),
            Some(Setting::Motor(joint.motor)),
            Some(Setting::MaxForce(joint.max_force)),
            Some(Setting::BreakForce(joint.break_force)),
        ];
        for setting in settings.into_iter().flatten() {
            row.set(setting)?;
        }
        Ok(row)
    }
}
