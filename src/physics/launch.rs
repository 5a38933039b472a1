//! How each moving object sets off as a step begins.

use super::RigidbodyType;
use super::manager::Body;
use super::sleep::MOVING;
use super::walk::Walk;
use crate::collision::frame::MoverFlags;
use crate::collision::{Launch, ObjectRow, State};
use crate::limits::MAX_SPEED;
use crate::math::{DVec2, Vec2};
use crate::storage::Rows;

const HELD: State = State::FROZEN.union(State::STRANDED);

pub(super) struct Launcher<'a> {
    pub bodies: &'a [Body],
    /// By object: where `move_to` has sent it.
    pub targets: &'a Rows<Vec2>,
    /// Gains a walk for each character.
    pub walks: &'a mut Vec<Walk>,
    /// In pixels a step, a step.
    pub gravity: DVec2,
    pub seconds: f64,
}

impl Launcher<'_> {
    #[inline(always)]
    pub fn launch(&mut self, mover: u32, object: u32, row: &ObjectRow) -> Launch {
        let body = &self.bodies[object as usize];
        let is_plain = !row.state.intersects(HELD | State::SENT)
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
    fn launch_with_care(&mut self, mover: u32, object: u32, row: &ObjectRow) -> Launch {
        let body = &self.bodies[object as usize];
        if row.state.intersects(HELD) {
            return Launch {
                flags: body.response().1.pinned(),
                ..Launch::default()
            };
        }
        if row.state.contains(State::SENT) {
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
