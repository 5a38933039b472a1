//! How each moving object sets off as a step begins.

use super::rigidbody::RigidbodyType;
use super::row::Body;
use crate::limits::MAX_SPEED;
use crate::math::{DVec2, Vec2};
use crate::physics::character::Walk;
use crate::physics::island::MOVING;
use crate::storage::{RowIndex, Rows};
use crate::world::{BodyIndex, Launch, MoverFlags, ObjectIndex, ObjectRow};

pub(crate) struct Launcher<'a> {
    pub bodies: &'a [Body],
    /// Where `move_to` has sent each object.
    pub targets: &'a Rows<ObjectIndex, Vec2>,
    /// Gains a walk for each character.
    pub walks: &'a mut Vec<Walk>,
    /// In pixels a step, a step.
    pub gravity: DVec2,
    pub seconds: f64,
}

impl Launcher<'_> {
    #[inline(always)]
    pub fn launch(&mut self, mover: BodyIndex, object: ObjectIndex, row: &ObjectRow) -> Launch {
        let body = &self.bodies[object.get()];
        let is_plain = !(row.is_held() | row.is_sent())
            & body.rigidbody.walker.is_none()
            & (body.rigidbody.drag == 0.0);
        if is_plain {
            self.coast(body, 1.0)
        } else {
            self.launch_with_care(mover, object, row)
        }
    }

    /// Out of line, so that its calls do not push the plain loop's values out of registers.
    #[cold]
    #[inline(never)]
    fn launch_with_care(
        &mut self,
        mover: BodyIndex,
        object: ObjectIndex,
        row: &ObjectRow,
    ) -> Launch {
        let body = &self.bodies[object.get()];
        if row.is_held() {
            return Launch {
                flags: body.response().1.pinned(),
                ..Launch::default()
            };
        }
        if row.is_sent() {
            let target = self.targets.at(object).copied().unwrap_or_default();
            return send(body, target.wide() - row.position);
        }
        let rigidbody = &body.rigidbody;
        let launch = self.coast(body, libm::exp(-f64::from(rigidbody.drag) * self.seconds));
        let Some(walker) = rigidbody.walker.as_ref().filter(|_| rigidbody.is_dynamic()) else {
            return launch;
        };
        let walk = Walk::new(mover, walker, rigidbody, launch.motion, self.gravity);
        self.walks.push(walk);
        Launch {
            motion: launch.motion + walker.carried.wide() * self.seconds,
            slack: walk.slack(),
            ..launch
        }
    }

    /// By its own velocity, of which drag leaves the share `kept`.
    #[inline(always)]
    fn coast(&self, body: &Body, kept: f64) -> Launch {
        let (rigidbody, (mobility, mut flags)) = (&body.rigidbody, body.response());
        let mut motion = rigidbody.velocity.wide() * self.seconds;
        flags.set(
            MoverFlags::RESTLESS,
            (motion != DVec2::ZERO) & (body.rest <= MOVING),
        );
        flags.set(MoverFlags::DRIVEN, body.rest < MOVING);
        if rigidbody.is_dynamic() {
            motion = (motion * kept + self.gravity * f64::from(rigidbody.gravity_scale))
                .clamp_length(f64::from(MAX_SPEED) * self.seconds);
        } else if rigidbody.body_type == RigidbodyType::Kinematic {
            flags |= MoverFlags::KINEMATIC;
        }
        Launch {
            motion,
            mobility,
            flags,
            slack: 0.0,
        }
    }
}

fn send(body: &Body, motion: DVec2) -> Launch {
    let (mobility, mut flags) = body.response();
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
