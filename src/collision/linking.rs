//! Joins and attaches objects, and moves a parent's children with it.

use super::editor::Editor;
use crate::error::Error;
use crate::limits::check_point;
use crate::math::{DVec2, Rotation};
use crate::tolerances::LINGER_STEPS;
use crate::world::{JointIndex, ObjectIndex};

impl Editor<'_> {
    pub(crate) fn join(&mut self, objects: [ObjectIndex; 2], joint: JointIndex, collides: bool) {
        self.world.link_joint(objects, joint, collides);
        self.note_joint(objects, collides);
    }

    pub(crate) fn unjoin(&mut self, objects: [ObjectIndex; 2], joint: JointIndex, collides: bool) {
        self.world.unlink_joint(objects, joint, collides);
        self.note_joint(objects, collides);
    }

    /// The child leaves any parent that it has. It must not be an ancestor of the new one.
    pub(crate) fn attach(&mut self, child: ObjectIndex, parent: ObjectIndex) {
        self.detach(child);
        let smaller = self.world.link_child(child, parent);
        self.note_family(&smaller, [child, parent]);
    }

    /// Returns whether it had a parent.
    pub(crate) fn detach(&mut self, child: ObjectIndex) -> bool {
        let Some(parent) = self.world.parent(child) else {
            return false;
        };
        let smaller = self.world.unlink_child(child, parent);
        self.note_family(&smaller, [child, parent]);
        true
    }

    /// Moves and turns an object in no time, with all that is attached to it.
    pub(crate) fn place(
        &mut self,
        object: ObjectIndex,
        position: DVec2,
        angle: f64,
    ) -> Result<(), Error> {
        if !self.world.objects[object].is_linked() {
            self.place_alone(object, position, angle);
            return Ok(());
        }
        let (from, rotation) = (
            self.world.objects[object].position,
            self.world.rotation(object),
        );
        let turn = angle - self.world.angle(object);
        let rotation = rotation.inverse().then(Rotation::new(angle));
        let carried = |at: DVec2| match turn {
            0.0 => at + (position - from),
            _ => position + rotation.apply(at - from),
        };
        let family = self.world.with_descendants(object);
        family[1..].iter().try_for_each(|&child| {
            let at = carried(self.world.objects[child].position);
            check_point("an attached object's position", at.narrow())
        })?;
        self.place_alone(object, position, angle);
        for &child in &family[1..] {
            let at = carried(self.world.objects[child].position);
            self.place_alone(child, at, self.world.angle(child) + turn);
        }
        Ok(())
    }

    fn place_alone(&mut self, object: ObjectIndex, position: DVec2, angle: f64) {
        let is_turned = self.world.angle(object) != angle;
        let row = &mut self.world.objects[object];
        if row.position == position && !is_turned && !row.is_stranded() {
            return;
        }
        row.position = position;
        row.set_stranded(false);
        row.linger = LINGER_STEPS;
        if is_turned {
            self.world.set_angle(object, angle);
        }
        self.disturb(object);
    }

    fn note_joint(&mut self, objects: [ObjectIndex; 2], collides: bool) {
        objects.iter().for_each(|&it| self.world.review_later(it));
        if !collides {
            // One side is enough to find the pair again. A wall would wake all that hangs from it.
            let [a, b] = objects.map(|object| {
                let row = &self.world.objects[object];
                (row.is_anchor(), self.world.links(object).len())
            });
            self.disturb_lightly(objects[usize::from(b <= a)]);
        }
    }

    /// The smaller family is enough to find again every pair between the two.
    fn note_family(&mut self, smaller: &[ObjectIndex], [child, parent]: [ObjectIndex; 2]) {
        smaller.iter().for_each(|&it| self.disturb_lightly(it));
        self.disturb_lightly(child);
        self.wake_if_asleep(parent);
        self.world.review_later(parent);
    }
}
