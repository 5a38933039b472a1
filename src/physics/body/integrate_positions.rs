//! Writes the ends of the paths back to the objects and their rigidbodies.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::rigidbody::RigidbodyType;
use super::row::Body;
use crate::collision::SceneCollision;
use crate::error::Error;
use crate::limits::MAX_COORDINATE;
use crate::math::{DVec2, Vec2};
use crate::physics::island::MOVING;
use crate::physics::manager::PhysicsManager;
use crate::storage::{LEAD, RowIndex, Rows};
use crate::tolerances::LINGER_STEPS;
use crate::world::{BodyIndex, Frame, Mover, ObjectIndex, ObjectRow, World};

impl PhysicsManager {
    /// Leaves in `seeds` the bodies that may sleep, and stops the objects that no longer move.
    pub(in crate::physics) fn integrate_positions(
        &mut self,
        world: &mut World,
        frame: &Frame,
        collision: &mut SceneCollision,
        seconds: f64,
        report: &mut dyn FnMut(Error),
    ) {
        self.scratch.seeds.clear();
        self.scratch.objects.clear();
        let stepped = world.activity.moving.len();
        self.write_back(world, frame, 0..stepped, seconds);
        for (index, mover) in frame.movers.iter().enumerate().skip(stepped) {
            let start = world.objects[mover.object].position;
            if mover.mobility > 0.0 && (mover.end() != start || mover.motion != DVec2::ZERO) {
                collision.editor(world).wake(mover.object);
                self.write_back(world, frame, index..index + 1, seconds);
            }
        }
        for place in 0..self.scratch.objects.len() {
            let object = self.scratch.objects[place];
            if is_out_of_world(world.objects[object].position) {
                report(self.strand(world, object));
            } else {
                collision.editor(world).put_to_rest(object);
            }
        }
    }

    /// Lists in `seeds` the movers that may sleep, and in `objects` the objects that must stop.
    fn write_back(&mut self, world: &mut World, frame: &Frame, movers: Range<usize>, seconds: f64) {
        let (objects, bodies) = (world.objects.as_mut_slice(), self.bodies.as_mut_slice());
        let steps_a_second = 1.0 / seconds;
        for (index, mover) in movers
            .clone()
            .map(BodyIndex::new)
            .zip(&frame.movers.as_slice()[movers])
        {
            if let Some(&later) = world.activity.moving.get(index.get() + 2 * LEAD) {
                frame
                    .movers
                    .prefetch(BodyIndex::new(index.get() + 2 * LEAD));
                prefetch_index(&*objects, later.get());
                // Its neighbours in the list are mostly of its own kind.
                if !mover.is_kinematic() {
                    Body::prefetch(bodies, later);
                }
            }
            let (row, body) = (
                &mut objects[mover.object.get()],
                &mut bodies[mover.object.get()],
            );
            let (travel, mut stops) = (
                arrive(mover, row, body, &self.targets, steps_a_second),
                false,
            );
            if mover.is_pushable() {
                body.is_crushed = mover.is_crushed();
                if body.is_dropping {
                    body.is_dropping = frame.is_still_dropping(index);
                }
                if !self.allows_sleep {
                    body.rest = MOVING;
                } else if body.count_rest(mover, travel) {
                    self.scratch.seeds.push(index);
                }
            } else if travel != DVec2::ZERO {
                let is_static =
                    !mover.is_kinematic() && body.rigidbody.body_type == RigidbodyType::Static;
                row.linger = if is_static { LINGER_STEPS } else { 1 };
            } else {
                stops = row.linger == 0;
                row.linger = row.linger.saturating_sub(1);
            }
            if stops || is_out_of_world(row.position) {
                self.scratch.objects.push(mover.object);
            }
        }
    }

    #[cold]
    fn strand(&mut self, world: &mut World, object: ObjectIndex) -> Error {
        let (row, limit) = (
            &mut world.objects[object],
            DVec2::splat(MAX_COORDINATE.into()),
        );
        row.position = row.position.min(limit).max(-limit);
        row.set_stranded(true);
        self.bodies[object].rigidbody.velocity = Vec2::ZERO;
        Error::OutOfWorld { object: row.id }
    }
}

/// Gives an object its mover's last position and velocity. Returns how far it went.
#[inline(always)]
fn arrive(
    mover: &Mover,
    row: &mut ObjectRow,
    body: &mut Body,
    targets: &Rows<ObjectIndex, Vec2>,
    steps_a_second: f64,
) -> DVec2 {
    let mut end = mover.end();
    if row.is_sent() {
        body.rigidbody.velocity = Vec2::ZERO;
        if !mover.is_pushable() {
            end = targets[mover.object].wide();
        }
    } else if mover.is_pushable() {
        body.rigidbody.set_velocity(mover.motion * steps_a_second);
    }
    let travel = end - row.position;
    row.travel = if row.is_slid() {
        row.travel + travel.narrow()
    } else {
        travel.narrow()
    };
    row.position = end;
    row.clear_edits();
    travel
}

#[inline(always)]
fn is_out_of_world(position: DVec2) -> bool {
    (position.x.abs() > MAX_COORDINATE.into()) | (position.y.abs() > MAX_COORDINATE.into())
}
