//! Moves characters: up as far as their path needs, along through the solver, and down again.
//!
//! Going through the solver lets them push crates and be pushed like any body. Its path, which
//! `plan` works out, keeps their speed on slopes and takes them over steps.

use super::settings::{Character, CharacterState};
use crate::math::DVec2;
use crate::physics::body::{Rigidbody, up_for};
use crate::physics::step::Step;
use crate::shape::MinkowskiDifference;
use crate::tolerances::{GRAVITY_ROUNDING, GRAZE, JUMP, KEEP_TOUCH, SHEER, UNHINDERED};
use crate::world::{BodyIndex, CandidateIndex, StepContext, toward};

/// One character in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CharacterMove {
    pub body: BodyIndex,
    pub character: Character,
    pub ground_cosine: f64,
    pub up: DVec2,
    pub has_gravity: bool,
    /// Its own motion, without gravity's share of this step.
    pub own: DVec2,
    pub fall: DVec2,
    /// The motion of what it rides, or the sideways motion that it keeps in the air.
    pub carried: DVec2,
    pub is_walking: bool,
    /// The candidate pair that it stands on, and the tangent of that ground's slope.
    pub ground: Option<(CandidateIndex, f64)>,
    /// Where it is moved in no time before it sets off: up, or aside.
    pub head_start: DVec2,
    /// How far above the ground its planned motion ends.
    pub lift: f64,
    /// The motion that the solver is given.
    pub planned: DVec2,
    /// The share of its sideways speed that a steep slope leaves it.
    pub speed_kept: f64,
}

impl CharacterMove {
    /// `motion` includes gravity's share, and `gravity` is in pixels a step, a step.
    pub fn new(
        body: BodyIndex,
        character_state: &CharacterState,
        rigidbody: &Rigidbody,
        motion: DVec2,
        gravity: DVec2,
    ) -> Self {
        let fall = gravity * f64::from(rigidbody.gravity_scale);
        Self {
            body,
            character: character_state.character,
            ground_cosine: character_state.ground_cosine,
            up: up_for(gravity, rigidbody),
            has_gravity: gravity != DVec2::ZERO,
            own: motion - fall,
            fall,
            carried: DVec2::ZERO,
            is_walking: character_state.is_grounded,
            ground: None,
            head_start: DVec2::ZERO,
            lift: 0.0,
            planned: motion,
            speed_kept: 1.0,
        }
    }

    /// How far off its straight path it usually looks, in pixels.
    pub fn slack(&self) -> f32 {
        let on_foot = if self.has_gravity {
            self.character.snap().max(self.character.step_up())
        } else {
            0.0
        };
        on_foot.max(self.character.corner_correction())
    }

    /// Whether it can stand here. A round foot can also stand on a corner that is `sunk` deep.
    pub fn is_footing(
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
    pub fn foothold(&self) -> f32 {
        if self.is_walking {
            self.character.snap().max(self.character.step_up())
        } else {
            self.character.step_up()
        }
    }

    pub fn slope_of(&self, normal: DVec2) -> f64 {
        let rise = normal.dot(self.up).max(self.ground_cosine);
        (1.0 - rise * rise).max(0.0).sqrt() / rise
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

    /// The most level contact that a character can stand on: its row, normal and far body.
    fn ground_of(
        &self,
        movement: &CharacterMove,
        at_end: bool,
    ) -> Option<(CandidateIndex, DVec2, BodyIndex)> {
        let context = &*self.context;
        let footings = context
            .contacts_pushing(movement.body)
            .filter_map(|(contact, side)| {
                let (normal, geometry) = (
                    toward(side, contact.normal),
                    context.geometry_from(contact.candidate, side),
                );
                let at = if at_end {
                    geometry.end()
                } else {
                    geometry.at(0.0)
                };
                let stands = contact.is_closed()
                    && movement.is_footing(&geometry.difference, at, normal, movement.foothold());
                stands.then_some((
                    contact.candidate,
                    normal,
                    contact.bodies[1 - side],
                    contact.inset,
                ))
            });
        let rank = |&(_, normal, _, inset): &(CandidateIndex, DVec2, BodyIndex, f32)| {
            (normal.dot(movement.up), inset)
        };
        footings
            .reduce(|best, next| {
                if rank(&next) > rank(&best) {
                    next
                } else {
                    best
                }
            })
            .map(|(candidate, normal, body, _)| (candidate, normal, body))
    }

    /// Decides whether a character sets off on foot, and what carries it.
    fn take_stance(&self, movement: &mut CharacterMove) {
        let body = &self.context.bodies[movement.body];
        let character_state = self.rigidbodies[body.object]
            .rigidbody
            .character_state
            .as_deref();
        movement.carried = character_state.map_or(DVec2::ZERO, |character_state| {
            character_state.carried.wide() * self.seconds
        });
        let ground = self
            .ground_of(movement, false)
            .filter(|_| movement.has_gravity);
        let was_walking =
            movement.is_walking && movement.has_gravity && !(body.is_placed() | body.is_dropping());
        let bounces = ground
            .is_some_and(|(candidate, ..)| self.context.candidates[candidate].is_bouncy())
            && !movement.is_walking
            && movement.own.dot(movement.up) < -movement.fall.length();
        if let Some((candidate, normal, below)) = ground {
            movement.ground = Some((candidate, movement.slope_of(normal)));
            movement.carried = self.unhurried_motion(below);
        }
        movement.is_walking =
            (ground.is_some() || was_walking) && movement.own.dot(movement.up) < JUMP && !bounces;
        if !movement.is_walking {
            // It leaves with the speed of what it rode. Gravity takes over the upright part.
            movement.own += movement.up * movement.carried.dot(movement.up);
            movement.carried = movement.carried.across(movement.up);
        }
    }

    /// A body's motion without this step's gravity, which its own contacts may yet cancel.
    pub(super) fn unhurried_motion(&self, body: BodyIndex) -> DVec2 {
        self.context.bodies[body].motion - self.fall(body)
    }

    /// Lowers the characters that are on foot onto the ground that they have reached.
    pub fn set_characters_down(&mut self) {
        for place in 0..self.scratch.movements.len() {
            let movement = self.scratch.movements[place];
            if !movement.is_walking {
                continue;
            }
            let (lift, snap) = (movement.lift, f64::from(movement.character.snap()));
            let end = self.context.bodies[movement.body].end();
            let travel = (end - self.context.bodies[movement.body].origin - movement.carried)
                .across(movement.up)
                .length();
            let reach = lift + snap + travel * movement.slope_of(DVec2::ZERO) + KEEP_TOUCH;
            let mut landing = self.cast_down(&movement, reach.min(lift + snap));
            if landing.is_none() {
                self.requery(movement.body, end, end - movement.up * reach);
                landing = self.cast_down(&movement, reach);
            }
            let drop = landing.map_or(lift, |(drop, normal, is_footing)| {
                let slope = movement
                    .slope_of(normal)
                    .max(movement.ground.map_or(0.0, |(_, slope)| slope));
                if is_footing && drop <= lift + snap + travel * slope + KEEP_TOUCH {
                    drop
                } else {
                    drop.min(lift)
                }
            });
            if drop > 0.0 {
                self.context.bodies[movement.body].shift -= (movement.up * drop).narrow();
                self.repath(movement.body);
            }
        }
    }

    /// Finds what each character ends up standing on, and matches that ground's rise or fall.
    pub fn find_footing(&mut self) {
        for place in 0..self.scratch.movements.len() {
            let movement = self.scratch.movements[place];
            let motion = self.context.bodies[movement.body].motion;
            let ground = self
                .ground_of(&movement, true)
                .filter(|&(candidate, _, below)| {
                    let rise = (motion - self.context.bodies[below].motion).dot(movement.up);
                    let bounces = self.context.candidates[candidate].is_bouncy()
                        && rise.abs() > movement.fall.length() * GRAVITY_ROUNDING;
                    movement.has_gravity && (movement.is_walking || rise < JUMP && !bounces)
                });
            self.scratch.movements[place].ground = ground.map(|(candidate, ..)| (candidate, 0.0));
            let Some((candidate, _, below)) = ground else {
                continue;
            };
            let context = &mut *self.context;
            let rise = context.bodies[below].motion.dot(movement.up);
            context.bodies[movement.body]
                .leave_with(motion.across(movement.up) + movement.up * rise);
            self.mark_underfoot(&movement, candidate);
        }
    }

    /// Keeps ground, and steps low enough to walk up, from taking a character's speed.
    fn mark_underfoot(&mut self, movement: &CharacterMove, ground: CandidateIndex) {
        let context = &mut *self.context;
        let mut entry = context.bodies[movement.body].first_candidate;
        while let Some((candidate, side)) = context.advance(&mut entry) {
            let (row, geometry) = (
                context.candidates[candidate].contact,
                context.geometry_from(candidate, side),
            );
            let Some(contact) = context.contacts.at(row) else {
                continue;
            };
            let height = -geometry.difference.gap_along(geometry.end(), movement.up);
            let is_low = geometry.bodies[1].inverse_mass == 0.0
                && height <= f64::from(movement.character.step_up()) + GRAZE;
            if candidate == ground
                || is_low
                || toward(side, contact.normal).dot(movement.up) >= movement.ground_cosine
            {
                context.contacts[row].set_underfoot(true);
            }
        }
    }

    /// Splits each character's final motion into its own and what carries it.
    pub fn finish_character_moves(&mut self) {
        let context = &mut *self.context;
        let riding =
            |context: &StepContext, movement: &CharacterMove, candidate: CandidateIndex| {
                let [first, second] = context.bodies_of(candidate);
                context.bodies[if first == movement.body {
                    second
                } else {
                    first
                }]
                .motion
            };
        for movement in &mut self.scratch.movements {
            let (motion, side) = (context.bodies[movement.body].motion, movement.up.perp());
            if !movement.has_gravity {
                movement.own = motion.clamp_length(movement.own.length());
                continue;
            }
            // Contacts can take a character's own speed away, but what they add is not its own.
            let (intent, borrowed) = (movement.own.dot(side), movement.carried.dot(side));
            let total =
                (intent + borrowed) * movement.speed_kept + (motion - movement.planned).dot(side);
            let kept = total - borrowed.clamp(total.min(0.0), total.max(0.0));
            let is_unhindered = (total - intent - borrowed).abs() < UNHINDERED;
            let own = if is_unhindered {
                intent
            } else {
                kept.clamp(intent.min(0.0), intent.max(0.0))
            };
            (movement.own, movement.carried) = match movement.ground {
                Some((candidate, _)) => (side * own, riding(context, movement, candidate)),
                None => (
                    side * own + movement.up * motion.dot(movement.up),
                    side * (total - own),
                ),
            };
        }
        for movement in &self.scratch.movements {
            let body = &mut context.bodies[movement.body];
            body.leave_with(movement.own);
            if let Some(character_state) =
                &mut self.rigidbodies[body.object].rigidbody.character_state
            {
                (character_state.carried, character_state.is_grounded) = (
                    (movement.carried / self.seconds).narrow(),
                    movement.ground.is_some(),
                );
            }
        }
    }
}
