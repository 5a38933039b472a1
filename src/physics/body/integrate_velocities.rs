//! How each moving object sets off as a step begins.

use super::rigidbody::RigidbodyType;
use super::state::RigidbodyState;
use crate::limits::MAX_SPEED;
use crate::math::{DVec2, Vec2};
use crate::physics::character::CharacterMove;
use crate::physics::island::MOVING;
use crate::storage::{RowIndex, Rows};
use crate::world::{BodyIndex, InitialMotion, MotionFlags, ObjectIndex, ObjectRow};

pub(crate) struct VelocityIntegrator<'a> {
    pub rigidbodies: &'a [RigidbodyState],
    /// Where `move_to` has sent each object.
    pub targets: &'a Rows<ObjectIndex, Vec2>,
    /// Gains a move for each character.
    pub movements: &'a mut Vec<CharacterMove>,
    /// In pixels a step, a step.
    pub gravity: DVec2,
    pub seconds: f64,
}

impl VelocityIntegrator<'_> {
    #[inline(always)]
    pub fn integrate_velocity(
        &mut self,
        body: BodyIndex,
        object: ObjectIndex,
        row: &ObjectRow,
    ) -> InitialMotion {
        let state = &self.rigidbodies[object.get()];
        let is_plain = !(row.is_held() | row.is_sent() | row.is_turn_sent() | row.is_linked())
            & state.rigidbody.is_plain();
        if is_plain {
            self.coast(state, 1.0, self.gravity)
        } else {
            self.integrate_with_care(body, object, row)
        }
    }

    /// Out of line, so that its calls do not push the plain loop's values out of registers.
    #[cold]
    #[inline(never)]
    fn integrate_with_care(
        &mut self,
        body: BodyIndex,
        object: ObjectIndex,
        row: &ObjectRow,
    ) -> InitialMotion {
        let state = &self.rigidbodies[object.get()];
        if row.is_held() {
            return InitialMotion {
                flags: state.response().1.pinned(),
                ..InitialMotion::default()
            };
        }
        let mut initial = self.set_off(body, object, row);
        let rigidbody = &state.rigidbody;
        if row.is_attached() {
            // It is kinematic, and its parent's motion is added later.
            let is_own = row.is_sent() || !rigidbody.is_dynamic();
            initial = InitialMotion {
                motion: if is_own { initial.motion } else { DVec2::ZERO },
                ..InitialMotion::default()
            };
            initial.flags.set(
                MotionFlags::RESTLESS,
                row.travel != Vec2::ZERO || initial.motion != DVec2::ZERO,
            );
        }
        if row.is_turn_sent() || rigidbody.angular_velocity() != 0.0 && state.rest <= MOVING {
            initial.flags |= MotionFlags::RESTLESS;
        }
        if rigidbody.is_spinning() || row.is_turn_sent() || row.is_linked() {
            initial.flags |= MotionFlags::ARTICULATED;
        }
        initial
    }

    fn set_off(&mut self, body: BodyIndex, object: ObjectIndex, row: &ObjectRow) -> InitialMotion {
        let state = &self.rigidbodies[object.get()];
        if row.is_sent() {
            let target = self.targets.at(object).copied().unwrap_or_default();
            return send(state, target.wide() - row.position);
        }
        let rigidbody = &state.rigidbody;
        let gravity = rigidbody.gravity_in_steps(self.gravity, self.seconds);
        let initial = self.coast(state, kept_by_drag(rigidbody.drag, self.seconds), gravity);
        let Some(character_state) = rigidbody
            .character_state
            .as_ref()
            .filter(|_| rigidbody.is_dynamic() && !row.is_attached())
        else {
            return initial;
        };
        let movement = CharacterMove::new(
            body,
            character_state,
            rigidbody,
            initial.motion,
            gravity,
            self.seconds,
        );
        self.movements.push(movement);
        let mut flags = initial.flags;
        if character_state.wind != Vec2::ZERO && state.rest <= MOVING {
            flags |= MotionFlags::RESTLESS;
        }
        InitialMotion {
            motion: initial.motion + movement.borrowed(),
            flags,
            slack: movement.slack(),
            ..initial
        }
    }

    /// By its own velocity, of which drag leaves the share `kept`.
    #[inline(always)]
    fn coast(&self, state: &RigidbodyState, kept: f64, gravity: DVec2) -> InitialMotion {
        let (rigidbody, (inverse_mass, mut flags)) = (&state.rigidbody, state.response());
        let mut motion = rigidbody.velocity.wide() * self.seconds;
        flags.set(
            MotionFlags::RESTLESS,
            (motion != DVec2::ZERO) & (state.rest <= MOVING),
        );
        flags.set(MotionFlags::WAS_AGITATED, state.is_agitated);
        flags.set(MotionFlags::DRIVEN, state.rest < MOVING);
        if rigidbody.is_dynamic() {
            motion = (motion * kept + gravity * f64::from(rigidbody.gravity_scale))
                .clamp_length(f64::from(MAX_SPEED) * self.seconds);
        } else if rigidbody.body_type == RigidbodyType::Kinematic {
            flags |= MotionFlags::KINEMATIC;
        }
        InitialMotion {
            motion,
            inverse_mass,
            flags,
            slack: 0.0,
        }
    }
}

/// The share of a speed that is left after a step.
#[inline]
pub(super) fn kept_by_drag(drag: f32, seconds: f64) -> f64 {
    if drag > 0.0 {
        libm::exp(-f64::from(drag) * seconds)
    } else {
        1.0
    }
}

fn send(state: &RigidbodyState, motion: DVec2) -> InitialMotion {
    let (inverse_mass, mut flags) = state.response();
    flags.set(
        MotionFlags::RESTLESS | MotionFlags::DRIVEN,
        motion != DVec2::ZERO,
    );
    InitialMotion {
        motion,
        inverse_mass,
        flags,
        slack: 0.0,
    }
}
