//! Joints as records. A loaded joint is in the row of its place.

use super::definition::JointKind;
use super::settings::{Motor, Setting, Spring};
use super::store::{JointBreak, JointRow, Joints};
use crate::error::Error;
use crate::format::caches::{Caches, usable};
use crate::format::{
    check_direction, check_finite, check_position, check_wide, ensure, mirror, rebuild_keys,
    records, upcoming_keys,
};
use crate::ids::JointId;
use crate::world::{JointIndex, Listing, ObjectIndex, World};

mirror!(
    records::JointKind,
    JointKind {
        Hinge,
        Slider,
        Rod,
        Rope,
        Spring,
        Wheel,
        Weld
    }
);

impl Joints {
    pub(in crate::physics) fn save(
        &self,
        objects: &Listing<ObjectIndex>,
        caches: &mut Caches,
    ) -> (Vec<records::Joint>, Vec<JointId>, Vec<records::Break>) {
        let Self {
            keys,
            rows,
            breaks,
            serials: _,
            overloaded: _,
        } = self;
        let joints;
        (joints, caches.joints) = self
            .in_order()
            .into_iter()
            .map(|row| rows[row].save(objects))
            .unzip();
        let save = |&(
            JointBreak {
                joint,
                objects,
                force,
                torque,
            },
            is_listed,
        ): &(JointBreak, bool)| records::Break {
            joint,
            objects,
            force,
            torque,
            is_listed,
        };
        (
            joints,
            upcoming_keys(keys).map(JointId).collect(),
            breaks.iter().map(save).collect(),
        )
    }

    pub(in crate::physics) fn load(
        record: &records::Physics,
        caches: &Caches,
        world: &mut World,
    ) -> Result<Self, Error> {
        let live =
            (record.joints.iter().zip(0..)).map(|(joint, place)| (joint.key.0, JointIndex(place)));
        let mut joints = Self {
            keys: rebuild_keys(live, record.upcoming_joints.iter().map(|id| id.0))?,
            ..Self::default()
        };
        for (place, joint) in record.joints.iter().enumerate() {
            joints.serials += 1;
            let mut row = JointRow::load(joint, joints.serials, world)?;
            if let Some(impulses) = caches.joints.get(place) {
                row.impulses = impulses.map(usable);
            }
            world.link_joint(row.objects, joints.rows.insert(row), row.collides);
        }
        for &records::Break {
            joint,
            objects,
            force,
            torque,
            is_listed,
        } in &record.breaks
        {
            check_finite("a broken joint's force", [force.x, force.y, torque])?;
            joints.breaks.push_back((
                JointBreak {
                    joint,
                    objects,
                    force,
                    torque,
                },
                is_listed,
            ));
        }
        Ok(joints)
    }
}

impl JointRow {
    fn save(&self, listing: &Listing<ObjectIndex>) -> (records::Joint, [f32; 6]) {
        let Self {
            id,
            kind,
            objects,
            collides,
            anchors,
            axis,
            reference_angle,
            length,
            limits,
            motor,
            spring,
            max_force,
            break_force,
            force,
            torque,
            impulses,
            serial: _,
        } = *self;
        let record = records::Joint {
            key: id,
            kind: records::JointKind::of(kind),
            objects: objects.map(|object| listing.place(object)),
            collides,
            anchors,
            axis,
            reference_angle,
            length: kind.has_length().then_some(length),
            limits,
            motor: motor.map(|Motor { speed, most }| [speed, most]),
            spring: spring.map(
                |Spring {
                     target,
                     hertz,
                     damping,
                 }| [target, hertz, damping],
            ),
            max_force: max_force.is_finite().then_some(max_force),
            break_force: break_force.is_finite().then_some(break_force),
            force,
            torque,
        };
        (record, impulses)
    }

    fn load(record: &records::Joint, serial: u64, world: &World) -> Result<Self, Error> {
        let (kind, [first, second]) = (record.kind.get(), record.objects);
        ensure(
            first != second,
            "a joint's second object",
            second,
            "other than its first",
        )?;
        (record.anchors.iter()).try_for_each(|&it| check_position("a joint's anchor", it, 8.0))?;
        check_direction("a joint's axis", record.axis.narrow())?;
        check_wide("a joint's angle", record.reference_angle, -1e31, 1e31)?;
        ensure(
            record.length.is_some() || !kind.has_length(),
            "a joint's length",
            "missing",
            "given for its kind",
        )?;
        let mut row = Self {
            id: record.key,
            serial,
            kind,
            objects: [world.object_at(first)?, world.object_at(second)?],
            collides: record.collides,
            anchors: record.anchors,
            axis: record.axis,
            reference_angle: record.reference_angle,
            length: 0.0,
            limits: None,
            motor: None,
            spring: None,
            max_force: f32::INFINITY,
            break_force: f32::INFINITY,
            force: record.force,
            torque: record.torque,
            impulses: Default::default(),
        };
        if let Some(length) = record.length {
            row.set(Setting::Length(length))?;
        }
        match record.spring.map(|[target, hertz, damping]| Spring {
            target,
            hertz,
            damping,
        }) {
            // A spring joint's own is not a setting.
            Some(spring) if kind == JointKind::Spring => {
                row.spring = Some(spring.validate().map(|()| spring)?)
            }
            spring => _ = row.set(Setting::Spring(spring))?,
        }
        row.set(Setting::Limits(record.limits))?;
        row.set(Setting::Motor(
            record.motor.map(|[speed, most]| Motor { speed, most }),
        ))?;
        row.set(Setting::MaxForce(record.max_force))?;
        row.set(Setting::BreakForce(record.break_force))?;
        Ok(row)
    }
}
