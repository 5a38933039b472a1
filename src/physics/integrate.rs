//! From rigidbodies to movers as a step begins, and back as it ends.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::launch::Launcher;
use super::manager::Body;
use super::sleep::MOVING;
use super::{PhysicsManager, RigidbodyType};
use crate::collision::frame::{Mover, MoverFlags};
use crate::collision::{LINGER_STEPS, ObjectRow, SceneCollision, State};
use crate::error::Error;
use crate::limits::MAX_COORDINATE;
use crate::math::{DVec2, Vec2};
use crate::storage::{LEAD, Rows};

impl PhysicsManager {
    pub(crate) fn apply_forces(&mut self, collision: &mut SceneCollision, seconds: f64) {
        let (store, pushed) = (&collision.store, &mut self.scratch.moved);
        pushed.clear();
        self.forces.drain(
            |id| store.find_object(id).is_some(),
            |object, force| {
                let body = &mut self.bodies[object].rigidbody;
                if body.is_dynamic()
                    && !store.objects[object]
                        .state
                        .intersects(State::FROZEN | State::STRANDED)
                {
                    body.set_velocity(
                        body.velocity.wide() + force * (seconds / f64::from(body.mass)),
                    );
                    pushed.push(object);
                }
            },
        );
        for &object in pushed.iter() {
            self.bodies[object].rest = 0;
            collision.wake(object);
        }
    }

    /// Fills the frame with the moving objects, and links them with what they may meet.
    pub(crate) fn gather(&mut self, collision: &mut SceneCollision, seconds: f64) {
        loop {
            self.scratch.walks.clear();
            let bodies = self.bodies.as_slice();
            let mut launcher = Launcher {
                bodies,
                targets: &self.targets,
                walks: &mut self.scratch.walks,
                gravity: self.gravity.wide() * (seconds * seconds),
                seconds,
            };
            collision.fill_frame(
                move |object| Body::prefetch(bodies, object),
                #[inline(always)]
                move |mover, object, row| launcher.launch(mover, object, row),
            );
            collision.find_links(&|object| self.bodies[object].response());
            // Sleepers that were woken must take part from the start, with all that they rest on.
            if !collision.has_woken() {
                return;
            }
        }
    }

    /// Writes the movers back, and lets those that have come to rest leave the steps.
    pub(crate) fn finish(
        &mut self,
        collision: &mut SceneCollision,
        seconds: f64,
        report: &mut dyn FnMut(Error),
    ) {
        self.step_of(collision, seconds).finish_walks();
        self.scratch.seeds.clear();
        self.scratch.moved.clear();
        let stepped = collision.activity.moving.len();
        self.write_back(collision, 0..stepped, seconds);
        for index in stepped..collision.frame.movers.len() {
            let mover = collision.frame.movers[index as u32];
            let start = collision.store.objects[mover.object].position;
            if mover.mobility > 0.0 && (mover.end() != start || mover.motion != DVec2::ZERO) {
                collision.wake(mover.object);
                self.write_back(collision, index..index + 1, seconds);
            }
        }
        for place in 0..self.scratch.moved.len() {
            let object = self.scratch.moved[place];
            if is_out_of_world(collision.store.objects[object].position) {
                report(self.strand(collision, object));
            } else {
                collision.put_to_rest(object, State::empty());
            }
        }
        collision.note_edge_of_view();
        if !self.scratch.seeds.is_empty() {
            self.step_of(collision, seconds).fall_asleep();
        }
    }

    /// Lists in `seeds` the movers that may sleep, and in `moved` the objects that must stop.
    fn write_back(&mut self, collision: &mut SceneCollision, movers: Range<usize>, seconds: f64) {
        let (objects, bodies) = (
            collision.store.objects.as_mut_slice(),
            self.bodies.as_mut_slice(),
        );
        let (frame, steps_a_second) = (&collision.frame, 1.0 / seconds);
        for (index, mover) in (movers.start as u32..).zip(&frame.movers.as_slice()[movers]) {
            if let Some(&later) = collision.activity.moving.get(index as usize + 2 * LEAD) {
                frame.movers.prefetch(index + 2 * LEAD as u32);
                prefetch_index(&*objects, later as usize);
                // Its neighbours in the list are mostly of its own kind.
                if !mover.is(MoverFlags::KINEMATIC) {
                    Body::prefetch(bodies, later);
                }
            }
            let (row, body) = (
                &mut objects[mover.object as usize],
                &mut bodies[mover.object as usize],
            );
            let (travel, mut stops) = (
                arrive(mover, row, body, &self.targets, steps_a_second),
                false,
            );
            if mover.is(MoverFlags::PUSHABLE) {
                body.is_crushed = mover.is(MoverFlags::CRUSHED);
                if body.is_dropping {
                    body.is_dropping = frame.is_still_dropping(index);
                }
                if !self.allows_sleep {
                    body.rest = MOVING;
                } else if body.count_rest(mover, travel) {
                    self.scratch.seeds.push(index);
                }
            } else if travel != DVec2::ZERO {
                let is_static = !mover.is(MoverFlags::KINEMATIC)
                    && body.rigidbody.body_type == RigidbodyType::Static;
                row.linger = if is_static { LINGER_STEPS } else { 1 };
            } else {
                stops = row.linger == 0;
                row.linger = row.linger.saturating_sub(1);
            }
            if stops || is_out_of_world(row.position) {
                self.scratch.moved.push(mover.object);
            }
        }
    }

    #[cold]
    fn strand(&mut self, collision: &mut SceneCollision, object: u32) -> Error {
        let (row, limit) = (
            &mut collision.store.objects[object],
            DVec2::splat(MAX_COORDINATE.into()),
        );
        row.position = row.position.min(limit).max(-limit);
        row.state |= State::STRANDED;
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
    targets: &Rows<Vec2>,
    steps_a_second: f64,
) -> DVec2 {
    let mut end = mover.end();
    if row.state.contains(State::SENT) {
        body.rigidbody.velocity = Vec2::ZERO;
        if !mover.is(MoverFlags::PUSHABLE) {
            end = targets[mover.object].wide();
        }
    } else if mover.is(MoverFlags::PUSHABLE) {
        body.rigidbody.set_velocity(mover.motion * steps_a_second);
    }
    let travel = end - row.position;
    row.travel = if row.state.contains(State::SLID) {
        row.travel + travel.narrow()
    } else {
        travel.narrow()
    };
    row.position = end;
    row.state -= State::PLACED | State::SLID | State::SENT;
    travel
}

#[inline(always)]
fn is_out_of_world(position: DVec2) -> bool {
    (position.x.abs() > MAX_COORDINATE.into()) | (position.y.abs() > MAX_COORDINATE.into())
}
