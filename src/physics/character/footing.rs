//! Gives each character the ground and the motion that it ends a step with.

use super::ground::Ground;
use super::movement::CharacterMove;
use super::path::{Path, Surface};
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::{GRAVITY_ROUNDING, GRAZE, JUMP, KEEP_TOUCH};
use crate::world::toward;

impl Step<'_> {
    pub fn find_footing(&mut self) {
        let mut movements = std::mem::take(&mut self.scratch.movements);
        for movement in &movements {
            let motion = movement.leaving + self.change_by_solver(movement);
            self.context.bodies[movement.body].leave_with(motion);
        }
        for movement in &mut movements {
            movement.ground = self
                .last_ground(movement)
                .or_else(|| self.balance(movement));
            if let Some(ground) = movement.ground {
                let rise = self.motion_of(ground).dot(movement.up);
                let body = &mut self.context.bodies[movement.body];
                body.leave_with(body.motion.across(movement.up) + movement.up * rise);
                self.mark_underfoot(movement, ground);
            }
            self.meet_last_walls(movement);
        }
        self.scratch.movements = movements;
    }

    /// What other bodies and bounces have done to its motion. The plan has allowed for the rest.
    fn change_by_solver(&self, movement: &CharacterMove) -> DVec2 {
        if !self.is_jostled(movement) {
            return DVec2::ZERO;
        }
        let change = self.context.bodies[movement.body].motion - movement.planned;
        change - movement.reached * change.dot(movement.reached).max(0.0)
    }

    fn last_ground(&self, movement: &CharacterMove) -> Option<Ground> {
        let bodies = &self.context.bodies;
        let ground = movement
            .has_gravity
            .then(|| self.ground_of(movement, true))??;
        let motion = bodies[movement.body].motion - self.motion_of(ground);
        let (rise, is_closing) = (motion.dot(movement.up), motion.dot(ground.normal) < 0.0);
        let bounces = self.context.candidates[ground.candidate].is_bouncy()
            && rise.abs() > movement.fall.length() * GRAVITY_ROUNDING;
        let lands =
            rise < JUMP || is_closing && ground.normal.dot(movement.up) >= movement.ground_cosine;
        (movement.is_walking || lands && !bounces).then_some(ground)
    }

    /// A pointed foot that was set down on a peak stands there, though only their corners meet.
    fn balance(&mut self, movement: &CharacterMove) -> Option<Ground> {
        let landing = movement.landing?;
        let row = self.context.candidates[landing.candidate].contact;
        if f64::from(self.context.contacts.at(row)?.gap.abs()) > KEEP_TOUCH {
            return None;
        }
        self.note_bump(&landing, DVec2::ZERO, movement.carried);
        let contact = &mut self.context.contacts[row];
        contact.normal = toward(landing.side, landing.normal);
        contact.set_closed(true);
        self.last_ground(movement)
    }

    /// Redirects its motion at the walls that it has only just reached, as the plan would have.
    fn meet_last_walls(&mut self, movement: &mut CharacterMove) {
        let (context, up) = (&*self.context, movement.up);
        let surface = |normal: DVec2, body| Surface {
            normal,
            drift: context.bodies[body].motion - movement.carried,
        };
        let ground = surface(
            up,
            movement.ground.map_or(movement.body, |ground| ground.body),
        );
        let rate = context.bodies[movement.body].motion - movement.carried;
        let (mut path, mut is_sliding) = (Path::end(rate, ground), false);
        let mut last = CharacterMove {
            is_walking: movement.ground.is_some(),
            ..*movement
        };
        for (contact, side) in context.contacts_pushing(movement.body) {
            let other = contact.bodies[1 - side];
            let wall = surface(toward(side, contact.normal), other);
            if !contact.is_closed() || contact.is_underfoot() || context.bodies[other].is_movable()
            {
                continue;
            }
            is_sliding |= wall.normal.dot(up) > 0.0;
            if wall.is_entered_by(path.rate) && !context.candidates[contact.candidate].is_bouncy() {
                path.meet_wall(&mut last, wall);
            }
        }
        movement.slip = if is_sliding && !last.is_walking {
            last.slip
        } else {
            DVec2::ZERO
        };
        if path.rate != rate {
            self.context.bodies[movement.body].leave_with(movement.carried + path.rate);
        }
    }

    /// Keeps ground, and steps low enough to walk up, from taking a character's speed.
    fn mark_underfoot(&mut self, movement: &CharacterMove, ground: Ground) {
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
            let is_low = !ground.is_wedge
                && geometry.bodies[1].inverse_mass == 0.0
                && height <= f64::from(movement.character.step_up()) + GRAZE;
            if candidate == ground.candidate && !ground.is_wedge
                || is_low
                || toward(side, contact.normal).dot(movement.up) >= movement.ground_cosine
            {
                context.contacts[row].set_underfoot(true);
            }
        }
    }
}
