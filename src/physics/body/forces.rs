//! Forces and torques that wait for a step.
//!
//! One that is added between frames acts for the length of the next frame, wherever the steps
//! fall in it. A force added in every frame therefore gives the same result at any frame rate.

use std::ops::{AddAssign, Mul};

use crate::collision::SceneCollision;
use crate::ids::ObjectId;
use crate::math::DVec2;
use crate::physics::manager::PhysicsManager;
use crate::storage::{RowIndex, Rows, clone_in_place};
use crate::world::{ObjectIndex, World};

/// A force through the centre of mass, and a torque about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wrench {
    pub force: DVec2,
    pub torque: f64,
}

impl AddAssign for Wrench {
    fn add_assign(&mut self, other: Self) {
        self.force += other.force;
        self.torque += other.torque;
    }
}

impl Mul<f64> for Wrench {
    type Output = Self;
    fn mul(self, share: f64) -> Self {
        Self {
            force: self.force * share,
            torque: self.torque * share,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waiting {
    /// The default key if nothing waits.
    pub(super) object: ObjectId,
    /// Acts for the whole of the next step.
    pub(super) for_step: Wrench,
    /// Acts for the next frame, whose length is not known yet.
    pub(super) for_frame: Wrench,
}

/// What is left of a force whose frame runs past the next step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lasting {
    pub(super) row: ObjectIndex,
    pub(super) object: ObjectId,
    pub(super) force: Wrench,
    pub(super) steps: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Forces {
    /// It stays empty in a game that adds no forces.
    pub(super) waiting: Rows<ObjectIndex, Waiting>,
    pub(super) rows: Vec<ObjectIndex>,
    pub(super) lasting: Vec<Lasting>,
}

clone_in_place!(Forces {
    waiting,
    rows,
    lasting
});

impl Forces {
    pub fn add(&mut self, row: ObjectIndex, object: ObjectId, force: Wrench, is_in_step: bool) {
        if row >= self.waiting.next_index() {
            self.waiting.resize(row.get() + 1, Waiting::default());
        }
        let waiting = &mut self.waiting[row];
        if waiting.object != object {
            if waiting.object == ObjectId::default() {
                self.rows.push(row);
            }
            *waiting = Waiting {
                object,
                ..Waiting::default()
            };
        }
        *(if is_in_step {
            &mut waiting.for_step
        } else {
            &mut waiting.for_frame
        }) += force;
    }

    /// Starts a frame that covers this part of the clock, in steps from the start of the next one.
    pub fn begin_frame(&mut self, from: f64, until: f64) {
        for &row in &self.rows {
            let waiting = &mut self.waiting[row];
            let force = std::mem::take(&mut waiting.for_frame);
            waiting.for_step += force * (until.min(1.0) - from);
            if until > 1.0 && force != Wrench::default() {
                self.lasting.push(Lasting {
                    row,
                    object: waiting.object,
                    force,
                    steps: until - 1.0,
                });
            }
        }
    }

    /// Hands over the forces of this step, and readies those that last into the next.
    pub fn drain(
        &mut self,
        is_live: impl Fn(ObjectId) -> bool,
        mut apply: impl FnMut(ObjectIndex, Wrench),
    ) {
        for row in self.rows.drain(..) {
            let Waiting {
                object, for_step, ..
            } = std::mem::take(&mut self.waiting[row]);
            if for_step != Wrench::default() && is_live(object) {
                apply(row, for_step);
            }
        }
        let mut lasting = std::mem::take(&mut self.lasting);
        lasting.retain_mut(|left| {
            if is_live(left.object) {
                self.add(
                    left.row,
                    left.object,
                    left.force * left.steps.min(1.0),
                    true,
                );
            }
            left.steps -= 1.0;
            left.steps > 0.0
        });
        self.lasting = lasting;
    }
}

impl PhysicsManager {
    /// Turns the forces of this step into velocity, and wakes what they push.
    pub(crate) fn apply_forces(
        &mut self,
        world: &mut World,
        collision: &mut SceneCollision,
        seconds: f64,
    ) {
        let pushed = &mut self.scratch.objects;
        pushed.clear();
        self.forces.drain(
            |id| world.find_object(id).is_some(),
            |object, Wrench { force, torque }| {
                let rigidbody = &mut self.rigidbodies[object].rigidbody;
                if rigidbody.is_dynamic() && !world.objects[object].is_held() {
                    rigidbody.set_velocity(
                        rigidbody.velocity.wide() + force * (seconds / f64::from(rigidbody.mass)),
                    );
                    if let Some(&spin) = rigidbody.spin() {
                        rigidbody.set_angular_velocity(
                            f64::from(spin.angular_velocity)
                                + torque * (seconds / f64::from(spin.inertia)),
                        );
                    }
                    pushed.push(object);
                }
            },
        );
        for &object in pushed.iter() {
            self.rigidbodies[object].rest = 0;
            collision.editor(world).wake(object);
        }
    }
}
