//! From rigidbodies to movers as a step begins, and back as it ends.

use super::manager::Body;
use super::sleep::MOVING;
use super::walk::Walk;
use super::{PhysicsManager, RigidbodyType};
use crate::collision::frame::MoverFlags;
use crate::collision::{LINGER_STEPS, Launch, ObjectRow, SceneCollision, State};
use crate::error::Error;
use crate::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::math::{DVec2, Vec2};
use crate::storage::{fetch_ahead, scattered_batch};

impl PhysicsManager {
    pub(crate) fn apply_forces(&mut self, collision: &mut SceneCollision, seconds: f64) {
        let (objects, pushed) = (&collision.store.objects, &mut self.scratch.moved);
        pushed.clear();
        self.forces.drain(
            |id| objects.find(id.0).is_some(),
            |object, force| {
                let body = &mut self.bodies[object].rigidbody;
                if body.is_dynamic()
                    && !objects[object]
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
            let Self {
                bodies,
                targets,
                scratch,
                ..
            } = self;
            scratch.walks.clear();
            let gravity = self.gravity.wide() * (seconds * seconds);
            collision.fill_frame(
                |object| bodies[object].sample(),
                |mover, object, row| {
                    let body = &bodies[object];
                    if row
                        .state
                        .intersects(State::FROZEN | State::STRANDED | State::SENT)
                    {
                        return launch_held_or_sent(
                            body,
                            row,
                            targets.at(object).copied().unwrap_or_default(),
                        );
                    }
                    let launch = launch(body, gravity, seconds);
                    match &body.rigidbody.walker {
                        Some(walker) if launch.mobility > 0.0 => {
                            let walk =
                                Walk::new(mover, walker, &body.rigidbody, launch.motion, gravity);
                            scratch.walks.push(walk);
                            Launch {
                                motion: launch.motion + walker.carried.wide() * seconds,
                                slack: walk.slack(),
                                ..launch
                            }
                        }
                        _ => launch,
                    }
                },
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
        let (stepped, steps_a_second) = (collision.activity.moving.len() as u32, 1.0 / seconds);
        for mover in 0..collision.frame.movers.count() {
            fetch_ahead(
                scattered_batch(&collision.activity.moving, mover),
                |&object| self.bodies[object].sample() ^ collision.store.objects[object].sample(),
            );
            let row = &collision.frame.movers[mover];
            let (object, start) = (row.object, collision.store.objects[row.object].position);
            if mover >= stepped {
                if row.mobility == 0.0 || row.end() == start && row.motion == DVec2::ZERO {
                    continue;
                }
                collision.wake(object);
            }
            self.write_back(collision, mover, steps_a_second);
            let position = collision.store.objects[object].position;
            if (position.x.abs() > MAX_COORDINATE.into())
                | (position.y.abs() > MAX_COORDINATE.into())
            {
                report(self.strand(collision, object));
            }
        }
        if !self.scratch.seeds.is_empty() {
            self.step_of(collision, seconds).fall_asleep();
        }
    }

    #[inline(always)]
    fn write_back(&mut self, collision: &mut SceneCollision, index: u32, steps_a_second: f64) {
        let mover = &collision.frame.movers[index];
        let (object, row, body) = (
            mover.object,
            &mut collision.store.objects[mover.object],
            &mut self.bodies[mover.object],
        );
        let was_sent = row.state.contains(State::SENT);
        let end = if was_sent && mover.mobility == 0.0 {
            self.targets[object].wide()
        } else {
            mover.end()
        };
        let travel = end - row.position;
        row.travel = if row.state.contains(State::SLID) {
            row.travel + travel.narrow()
        } else {
            travel.narrow()
        };
        row.position = end;
        row.state -= State::PLACED | State::SLID | State::SENT;

        if was_sent {
            body.rigidbody.velocity = Vec2::ZERO;
        } else if mover.mobility > 0.0 {
            body.rigidbody.set_velocity(mover.motion * steps_a_second);
        }
        if mover.mobility > 0.0 {
            body.is_crushed = mover.is(MoverFlags::CRUSHED);
            if body.is_dropping {
                body.is_dropping = collision.frame.is_still_dropping(index);
            }
            if !self.allows_sleep {
                body.rest = MOVING;
            } else if body.count_rest(mover, travel) {
                self.scratch.seeds.push(index);
            }
        } else if travel != DVec2::ZERO {
            row.linger = if body.rigidbody.body_type == RigidbodyType::Static {
                LINGER_STEPS
            } else {
                1
            };
        } else if row.linger > 0 {
            row.linger -= 1;
        } else {
            collision.put_to_rest(object, State::empty());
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

/// `gravity` is in pixels a step, a step.
#[inline(always)]
fn launch(body: &Body, gravity: DVec2, seconds: f64) -> Launch {
    let (rigidbody, (mobility, mut flags)) = (&body.rigidbody, body.response());
    let mut motion = rigidbody.velocity.wide() * seconds;
    flags.set(
        MoverFlags::RESTLESS,
        (motion != DVec2::ZERO) & (body.rest <= MOVING),
    );
    flags.set(MoverFlags::DRIVEN, body.rest < MOVING);
    if rigidbody.is_dynamic() {
        if rigidbody.drag > 0.0 {
            motion *= libm::exp(-f64::from(rigidbody.drag) * seconds);
        }
        motion = (motion + gravity * f64::from(rigidbody.gravity_scale))
            .clamp_length(f64::from(MAX_SPEED) * seconds);
    }
    Launch {
        motion,
        mobility,
        flags,
        slack: 0.0,
    }
}

#[inline]
fn launch_held_or_sent(body: &Body, row: &ObjectRow, target: Vec2) -> Launch {
    let (mobility, mut flags) = body.response();
    if row.state.intersects(State::FROZEN | State::STRANDED) {
        return Launch {
            flags,
            ..Launch::default()
        };
    }
    let motion = target.wide() - row.position;
    flags.set(
        MoverFlags::RESTLESS | MoverFlags::DRIVEN,
        motion != DVec2::ZERO,
    );
    Launch {
        motion,
        mobility,
        flags,
        slack: 0.0,
    }
}
