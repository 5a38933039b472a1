//! Moves characters: up as far as their path needs, along through the solver, and down again.
//!
//! Going through the solver lets them push crates and be pushed like any body. The path, which
//! `plan` works out, deals with all that cannot be pushed.

use super::cast::Bump;
use super::ground::Ground;
use super::settings::{Character, JumpKeeps};
use super::state::CharacterState;
use crate::math::DVec2;
use crate::physics::body::{Rigidbody, up_for};
use crate::physics::step::Step;
use crate::shape::MinkowskiDifference;
use crate::tolerances::{GRAZE, JUMP, SHEER};
use crate::world::BodyIndex;

/// One character in one step. Motions are in pixels a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CharacterMove {
    pub(super) body: BodyIndex,
    pub(super) character: Character,
    pub(super) ground_cosine: f64,
    pub(super) up: DVec2,
    /// Whether there is such a thing as ground for it.
    pub(super) has_gravity: bool,
    /// Its own motion, without gravity's share of this step.
    pub(super) own: DVec2,
    pub(super) fall: DVec2,
    /// The motion of what it rides, or the sideways motion that it keeps in the air.
    pub(super) carried: DVec2,
    /// What is left of `carried` if it ends the step in the air.
    pub(super) kept: DVec2,
    pub(super) wind: DVec2,
    /// The sideways motion that sliding down a steep slope gives it.
    pub(super) slip: DVec2,
    pub(super) is_walking: bool,
    pub(super) ground: Option<Ground>,
    /// Where it is moved in no time before it sets off: up, or aside.
    pub(super) head_start: DVec2,
    /// How far above the ground its planned motion ends.
    pub(super) lift: f64,
    /// How far down a slope the plan has taken it already.
    pub(super) descent: f64,
    /// The motion that the solver is given.
    pub(super) planned: DVec2,
    /// Where the plan ends, and whether nothing is in its way there.
    pub(super) end: DVec2,
    pub(super) is_clear: bool,
    /// What it has been set down on.
    pub(super) landing: Option<Bump>,
    /// The motion that it has at the end of the plan.
    pub(super) leaving: DVec2,
    /// The normal of the last immovable thing that the plan has led it to, or zero.
    pub(super) reached: DVec2,
    /// What it was kept from going, as it caught up with its ground after the solver.
    pub(super) hindrance: DVec2,
}

impl CharacterMove {
    /// `motion` includes gravity's share, and `gravity` is in pixels a step, a step.
    pub fn new(
        body: BodyIndex,
        state: &CharacterState,
        rigidbody: &Rigidbody,
        motion: DVec2,
        gravity: DVec2,
        seconds: f64,
    ) -> Self {
        let fall = gravity * f64::from(rigidbody.gravity_scale);
        let [carried, wind, slip] =
            [state.carried, state.wind, state.slip].map(|velocity| velocity.wide() * seconds);
        let has_gravity = gravity != DVec2::ZERO && !state.character.is_top_down();
        Self {
            body,
            character: state.character,
            ground_cosine: state.ground_cosine,
            up: up_for(gravity, rigidbody),
            has_gravity,
            own: motion - fall,
            fall,
            carried,
            kept: carried,
            wind,
            slip,
            is_walking: state.is_grounded && has_gravity,
            ground: None,
            head_start: DVec2::ZERO,
            lift: 0.0,
            descent: 0.0,
            planned: motion,
            end: DVec2::ZERO,
            is_clear: false,
            landing: None,
            leaving: motion,
            reached: DVec2::ZERO,
            hindrance: DVec2::ZERO,
        }
    }

    /// What moves it beside its own velocity, as far as is known before the plan.
    pub fn borrowed(&self) -> DVec2 {
        self.carried + self.wind
    }

    /// How far off its straight path it usually looks, in pixels.
    pub fn slack(&self) -> f32 {
        let on_foot = if self.has_gravity {
            self.character.snap().max(self.character.step_up())
        } else {
            0.0
        };
        on_foot
            .max(self.character.corner_correction())
            .max(self.character.side_correction())
    }

    /// Whether it can stand here. A round foot can also stand on a corner that is `sunk` deep.
    pub(super) fn is_footing(
        &self,
        difference: &MinkowskiDifference<'_>,
        at: DVec2,
        normal: DVec2,
        sunk: f32,
    ) -> bool {
        let rise = normal.dot(self.up);
        rise >= self.ground_cosine
            || rise > SHEER
                && difference.own.radius > 0.0
                && difference.other.radius == 0.0
                && difference.separation(at).inset < 0.0
                && difference.gap_along(at, self.up) >= -f64::from(sunk) - GRAZE
    }

    /// How deep a corner may be that it keeps standing on, as it goes down a step.
    pub(super) fn foothold(&self) -> f32 {
        if self.is_walking {
            self.character.snap().max(self.character.step_up())
        } else {
            self.character.step_up()
        }
    }

    /// The tangent of the slope of some ground, up to the limit.
    pub(super) fn slope_of(&self, normal: DVec2) -> f64 {
        let rise = normal.dot(self.up).max(self.ground_cosine);
        (1.0 - rise * rise).max(0.0).sqrt() / rise
    }

    /// What it takes into the air of the motion of its ground.
    fn keeps(&self, motion: DVec2) -> DVec2 {
        match self.character.jump_keeps() {
            // With no weight it is on a ladder or in a dash, and goes only where the game says.
            _ if self.fall == DVec2::ZERO => DVec2::ZERO,
            JumpKeeps::All => motion,
            JumpKeeps::AllButDescent => motion - self.up * motion.dot(self.up).min(0.0),
            JumpKeeps::Nothing => DVec2::ZERO,
        }
    }
}

impl Step<'_> {
    pub fn plan_character_moves(&mut self) {
        let mut movements = std::mem::take(&mut self.scratch.movements);
        for movement in &mut movements {
            self.take_stance(movement);
            self.plan_path(movement);
        }
        // Applied afterwards, so that each character plans against the others as they were.
        for movement in &movements {
            let body = &mut self.context.bodies[movement.body];
            body.origin += movement.head_start;
            body.motion = movement.planned;
            self.repath(movement.body);
            if movement.head_start != DVec2::ZERO {
                self.narrow_phase().measure_again(movement.body);
            }
        }
        self.scratch.movements = movements;
        self.refuse_shoves();
    }

    /// Decides whether a character sets off on foot, and what carries it.
    fn take_stance(&self, movement: &mut CharacterMove) {
        if !movement.has_gravity {
            return;
        }
        let (body, up) = (&self.context.bodies[movement.body], movement.up);
        let ground = self.ground_of(movement, false);
        let was_walking = movement.is_walking && !(body.is_placed() | body.is_dropping());
        let bounces = ground
            .is_some_and(|ground| self.context.candidates[ground.candidate].is_bouncy())
            && !movement.is_walking
            && movement.own.dot(up) < -movement.fall.length();
        let state = self.rigidbodies[body.object]
            .rigidbody
            .character_state
            .as_ref();
        if !state.is_some_and(|state| state.is_carried_set) {
            if let Some(ground) = ground {
                let motion = self
                    .pace_of(ground.body)
                    .unwrap_or(self.motion_without_fall(ground.body));
                movement.kept = movement.keeps(motion + self.surface_motion_of(ground));
            } else if movement.is_walking {
                movement.kept = movement.keeps(movement.carried);
            }
        }
        movement.ground = ground;
        movement.is_walking =
            (ground.is_some() || was_walking) && movement.own.dot(up) < JUMP && !bounces;
        if movement.is_walking {
            movement.carried = ground.map_or(movement.carried, |ground| {
                self.motion_without_fall(ground.body) + self.surface_motion_of(ground)
            });
            (movement.wind, movement.slip) = (movement.wind.across(up), DVec2::ZERO);
        } else {
            // It leaves with the speed of what it rode. Gravity takes over the upright part.
            movement.own += up * movement.kept.dot(up);
            movement.kept = movement.kept.across(up);
            movement.carried = movement.kept;
        }
    }

    /// A body's motion without this step's gravity, which its own contacts may yet cancel.
    pub(super) fn motion_without_fall(&self, body: BodyIndex) -> DVec2 {
        self.context.bodies[body].motion - self.fall(body)
    }

    /// The steady motion of a body that the game sends on once a frame, which the steps see in
    /// jerks.
    pub(super) fn pace_of(&self, body: BodyIndex) -> Option<DVec2> {
        let body = &self.context.bodies[body];
        self.paces
            .of(body.object, self.world.objects[body.object].id)
            .filter(|_| !body.is_pushable())
    }
}
