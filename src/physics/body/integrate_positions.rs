//! Writes the ends of the paths back to the objects and their rigidbodies.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::rigidbody::RigidbodyType;
use super::state::RigidbodyState;
use crate::collision::SceneCollision;
use crate::error::Error;
use crate::limits::MAX_COORDINATE;
use crate::math::{DVec2, Vec2};
use crate::physics::island::{MOVING, SleepRule};
use crate::physics::manager::PhysicsManager;
use crate::storage::{LEAD, RowIndex, Rows};
use crate::tolerances::LINGER_STEPS;
use crate::world::{BodyIndex, BodyMotion, ObjectIndex, ObjectRow, StepContext, Turn, World};

impl PhysicsManager {
    /// Leaves in `seeds` the bodies that may sleep, and stops the objects that no longer move.
    pub(in crate::physics) fn integrate_positions(
        &mut self,
        world: &mut World,
        context: &StepContext,
        collision: &mut SceneCollision,
        seconds: f64,
        report: &mut dyn FnMut(Error),
    ) {
        self.scratch.seeds.clear();
        self.scratch.objects.clear();
        let stepped = world.activity.moving.len();
        self.write_back(world, context, 0..stepped, seconds);
        for (index, body) in context.bodies.iter().enumerate().skip(stepped) {
            let start = world.objects[body.object].position;
            let has_turned = || context.turn(BodyIndex::new(index)).angle != 0.0;
            if body.inverse_mass > 0.0
                && (body.end() != start || body.motion != DVec2::ZERO || has_turned())
            {
                collision.editor(world).wake(body.object);
                self.write_back(world, context, index..index + 1, seconds);
            }
        }
        for body in self.scratch.substepped.drain(..) {
            self.rigidbodies[context.bodies[body].object].was_substepped = true;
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

    /// Lists in `seeds` the bodies that may sleep, and in `objects` the objects that must stop.
    fn write_back(
        &mut self,
        world: &mut World,
        context: &StepContext,
        bodies: Range<usize>,
        seconds: f64,
    ) {
        let (objects, rigidbodies) = (
            world.objects.as_mut_slice(),
            self.rigidbodies.as_mut_slice(),
        );
        let (steps_a_second, sleep) = (1.0 / seconds, SleepRule::new(seconds));
        for (index, body) in bodies
            .clone()
            .map(BodyIndex::new)
            .zip(&context.bodies.as_slice()[bodies])
        {
            if let Some(&later) = world.activity.moving.get(index.get() + 2 * LEAD) {
                context
                    .bodies
                    .prefetch(BodyIndex::new(index.get() + 2 * LEAD));
                prefetch_index(&*objects, later.get());
                // Its neighbours in the list are mostly of its own kind.
                if !body.is_kinematic() {
                    RigidbodyState::prefetch(rigidbodies, later);
                }
            }
            let (row, state) = (
                &mut objects[body.object.get()],
                &mut rigidbodies[body.object.get()],
            );
            let whirl = if body.is_articulated() {
                write_back_articulated(body, context.turn(index), row, state, steps_a_second)
            } else {
                0.0
            };
            let (travel, mut stops) = (
                integrate_position(body, row, state, &self.targets, steps_a_second),
                false,
            );
            if body.is_pushable() {
                (state.is_crushed, state.is_agitated) = (body.is_crushed(), body.is_agitated());
                (state.has_sunk, state.is_borne) = (body.has_sunk(), body.is_supported());
                state.was_substepped = false;
                if state.is_dropping {
                    state.is_dropping = context.is_still_dropping(index);
                }
                if !self.allows_sleep {
                    state.rest = MOVING;
                } else if sleep.count_rest(state, body, travel, whirl) {
                    self.scratch.seeds.push(index);
                }
            } else if travel != DVec2::ZERO || whirl > 0.0 {
                let is_static =
                    !body.is_kinematic() && state.rigidbody.body_type == RigidbodyType::Static;
                row.linger = if is_static { LINGER_STEPS } else { 1 };
            } else {
                stops = row.linger == 0;
                row.linger = row.linger.saturating_sub(1);
            }
            if stops || is_out_of_world(row.position) {
                self.scratch.objects.push(body.object);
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
        self.rigidbodies[object].rigidbody.velocity = Vec2::ZERO;
        self.rigidbodies[object].rigidbody.set_angular_velocity(0.0);
        Error::OutOfWorld { object: row.id }
    }
}

/// Writes back what only an articulated body has. Returns how far its outline went by turning, or
/// would in the next step.
#[inline(never)]
fn write_back_articulated(
    body: &BodyMotion,
    turn: Turn,
    row: &ObjectRow,
    state: &mut RigidbodyState,
    steps_a_second: f64,
) -> f64 {
    let rigidbody = &mut state.rigidbody;
    if row.is_attached() {
        rigidbody.forget_carried();
    }
    if row.is_turn_sent() {
        rigidbody.set_angular_velocity(0.0);
    } else if rigidbody.is_dynamic() {
        rigidbody.set_angular_velocity(turn.spin * steps_a_second);
    }
    if !body.is_pushable() && rigidbody.is_spinning() && !row.is_attached() {
        // It stays in the steps, so that what rests on it keeps the friction of a spinning body.
        return f64::MAX;
    }
    let radius = (2.0 * rigidbody.inertia() / rigidbody.mass)
        .sqrt()
        .max(turn.reach)
        .max(1.0);
    f64::from(radius) * turn.angle.abs().max(turn.spin.abs())
}

/// Gives an object its body's last position and velocity. Returns how far it went.
#[inline(always)]
fn integrate_position(
    body: &BodyMotion,
    row: &mut ObjectRow,
    state: &mut RigidbodyState,
    targets: &Rows<ObjectIndex, Vec2>,
    steps_a_second: f64,
) -> DVec2 {
    let mut end = body.end();
    if row.is_sent() {
        state.rigidbody.velocity = Vec2::ZERO;
        state.rigidbody.forget_carried();
        if !body.is_pushable() && !row.is_attached() {
            end = targets[body.object].wide();
        }
    } else if body.is_pushable() || body.is_articulated() && state.rigidbody.is_dynamic() {
        state.rigidbody.set_velocity(body.motion * steps_a_second);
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
