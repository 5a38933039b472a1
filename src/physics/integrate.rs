//! From rigidbodies to movers as a step begins, and back as it ends.

use super::{PhysicsManager, RigidbodyType};
use crate::collision::frame::MoverFlags;
use crate::collision::{LINGER_STEPS, SceneCollision, State};
use crate::error::Error;
use crate::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::math::{DVec2, Vec2};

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
        pushed.iter().for_each(|&object| collision.wake(object));
    }

    /// Fills the frame with the moving objects, and links them with what they may meet.
    pub(crate) fn gather(&mut self, collision: &mut SceneCollision, seconds: f64) {
        loop {
            collision.begin_frame();
            self.scratch.walks.clear();
            self.scratch.has_stubborn = false;
            let gravity = self.gravity.wide() * seconds;
            for place in 0..collision.activity.moving.len() {
                self.add_mover(
                    collision,
                    collision.activity.moving[place],
                    gravity,
                    seconds,
                );
            }
            collision.find_links(&|object| self.bodies[object].response());
            // Sleepers that were woken must take part from the start, with all that they rest on.
            if !collision.has_woken() {
                return;
            }
        }
    }

    /// `gravity` is the velocity that one step of it adds.
    #[inline(always)]
    fn add_mover(
        &mut self,
        collision: &mut SceneCollision,
        object: u32,
        gravity: DVec2,
        seconds: f64,
    ) {
        let (row, body) = (&collision.store.objects[object], &self.bodies[object]);
        let (rigidbody, (mobility, mut flags)) = (&body.rigidbody, body.response());
        if row.state.intersects(State::FROZEN | State::STRANDED) {
            return collision.add_mover(object, DVec2::ZERO, 0.0, flags, 0.0);
        }
        let mut velocity = rigidbody.velocity.wide();
        flags.set(
            MoverFlags::RESTLESS,
            velocity != DVec2::ZERO && body.rest == 0,
        );
        if row.state.contains(State::SENT) {
            let motion = self.targets[object].wide() - row.position;
            flags.set(MoverFlags::RESTLESS, motion != DVec2::ZERO);
            return collision.add_mover(object, motion, mobility, flags, 0.0);
        }
        let mut slack = 0.0;
        if rigidbody.is_dynamic() {
            if rigidbody.drag > 0.0 {
                velocity *= libm::exp(-f64::from(rigidbody.drag) * seconds);
            }
            velocity = (velocity + gravity * f64::from(rigidbody.gravity_scale))
                .clamp_length(MAX_SPEED.into());
            if let Some(walker) = &rigidbody.walker {
                let walk = super::walk::Walk::new(
                    collision.frame.movers.count(),
                    walker,
                    rigidbody,
                    velocity * seconds,
                    gravity * seconds,
                );
                slack = walk.slack();
                velocity += walker.carried.wide();
                self.scratch.has_stubborn |= flags.contains(MoverFlags::STUBBORN);
                self.scratch.walks.push(walk);
            }
        }
        collision.add_mover(object, velocity * seconds, mobility, flags, slack);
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
            if position.x.abs().max(position.y.abs()) > MAX_COORDINATE.into() {
                report(self.strand(collision, object));
            }
        }
        self.step_of(collision, seconds).fall_asleep();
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
            if self.allows_sleep && body.count_rest(mover, travel) {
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
