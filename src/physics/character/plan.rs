//! Plans a character's way through one step: along slopes, up steps, round corners and up to walls.
//!
//! What can be pushed, or gives a bounce, is left to the solver. Positions and motions here are
//! relative to where the character starts and to what carries it.

use super::cast::{Bump, Spot};
use super::movement::CharacterMove;
use super::path::{Path, Surface};
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::{GRAZE, HOVER, MAX_PLAN_SEGMENTS, SHEER, UNHINDERED};
use crate::world::toward;

impl Step<'_> {
    pub(super) fn plan_path(&mut self, movement: &mut CharacterMove) {
        let (up, starts_on_foot) = (movement.up, movement.is_walking);
        let (origin, mut path) = (
            self.context.bodies[movement.body].origin,
            Path::start(movement),
        );
        let mut is_clear = false;
        for _ in 0..MAX_PLAN_SEGMENTS {
            let (spot, rest) = (path.spot, path.rest());
            let [from, to] = [
                spot.at + movement.carried * spot.time,
                spot.at + rest + movement.carried,
            ];
            self.requery(movement.body, origin + from, origin + to);
            let bump = self.cast(movement, spot, rest, 1.0);
            is_clear = bump.is_none();
            if !bump.is_some_and(|bump| self.meet(movement, &mut path, &bump)) {
                break;
            }
        }

        let mut travel = path.spot.at + path.rest();
        let rise = travel.dot(up);
        if is_clear {
            self.open_grazed_contacts(movement, travel + movement.carried);
        }
        if starts_on_foot && path.is_level && path.peak().max(rise) <= 0.0 {
            // Its weight matters only to something that can move.
            if self.stands_on_level_body(movement) {
                travel += movement.fall;
            }
        } else if movement.is_walking && travel != DVec2::ZERO {
            // The solver takes it in a straight line, which must clear all that it walks over.
            let mut lift = HOVER;
            if starts_on_foot {
                let above = (path.peak() - rise.max(0.0)).max(0.0);
                let height = path.least_start(rise + above) + HOVER;
                movement.head_start = up * self.headroom(movement, Spot::START, height);
                (lift, movement.descent) = (above + HOVER, (-rise).max(0.0));
                // A footing would let it sink as planned even if it were held back, so it is set down.
                if self.footing_of(movement).is_some() {
                    lift += std::mem::take(&mut movement.descent);
                }
            }
            let end = Spot {
                at: travel,
                time: 1.0,
            };
            movement.lift = self.headroom(movement, end, lift);
            travel += up * movement.lift;
        }
        movement.planned = movement.carried + travel - movement.head_start;
        let is_embedded = (self.context.contacts_pushing(movement.body))
            .any(|(contact, _)| f64::from(contact.gap) < -GRAZE);
        movement.is_clear = is_clear && !is_embedded;
        movement.end = origin + movement.carried + travel;
        movement.leaving = movement.carried
            + if movement.is_walking {
                path.rate.across(up)
            } else {
                path.rate
            };
    }

    /// Takes the path up to a bump, and redirects it. Returns whether to look further.
    fn meet(&mut self, movement: &mut CharacterMove, path: &mut Path, bump: &Bump) -> bool {
        let up = movement.up;
        if movement.head_start == DVec2::ZERO
            && let Some(nudge) = self.nudge(movement, bump, path.rate)
        {
            movement.head_start = nudge;
            path.go_to(bump.spot.moved(nudge), up);
            return true;
        }
        if self.context.candidates[bump.candidate].is_bouncy() && !movement.is_walking {
            return false;
        }
        path.go_to(bump.spot, up);
        if self.is_fixed(bump) {
            movement.reached = bump.normal;
        }
        let sideways = path.rate.across(up) - movement.slip;
        let is_walkable = bump.normal.dot(up) >= movement.ground_cosine;
        let lands_on_corner = || {
            !movement.is_walking
                && path.rate.dot(up) <= 0.0
                && self.is_footing(movement, bump, movement.character.step_up())
        };
        if movement.has_gravity && (is_walkable || lands_on_corner()) {
            self.note_bump(bump, path.rate, movement.carried);
            (movement.is_walking, movement.slip) = (true, DVec2::ZERO);
            path.is_level = false;
            path.ground = Surface {
                normal: if is_walkable { bump.normal } else { up },
                drift: bump.drift,
            };
            path.rate = path.ground.follow(sideways, up);
        } else if let Some(top) = self.step_up(movement, bump, sideways) {
            path.go_to(bump.spot.moved(up * (top.at - bump.spot.at).dot(up)), up);
            path.go_to(top, up);
            path.ground = Surface {
                normal: up,
                drift: bump.drift,
            };
            path.rate = path.ground.follow(sideways, up);
        } else if self.is_fixed(bump) {
            self.note_bump(bump, path.rate, movement.carried);
            return path.meet_wall(movement, Surface::of(bump));
        } else {
            return false;
        }
        true
    }

    /// Keeps the solver from stopping a character at walls that its plan only grazes or just
    /// reaches, such as the seam under a pointed foot.
    fn open_grazed_contacts(&mut self, movement: &CharacterMove, travel: DVec2) {
        let context = &mut *self.context;
        let mut entry = context.bodies[movement.body].first_candidate;
        while let Some((candidate, side)) = context.advance(&mut entry) {
            let row = context.candidates[candidate].contact;
            let is_grazed = context.contacts.at(row).is_some_and(|contact| {
                let other = &context.bodies[contact.bodies[1 - side]];
                !other.is_movable()
                    && contact.gap > 0.0
                    && (travel - other.motion).dot(toward(side, contact.normal)) < -UNHINDERED
            });
            if is_grazed {
                context.contacts[row].set_closed(false);
            }
        }
    }

    fn stands_on_level_body(&self, movement: &CharacterMove) -> bool {
        movement.ground.is_some_and(|ground| {
            movement.slope_of(ground.normal) < SHEER
                && self.context.candidates[ground.candidate].pushes_both()
                && !self.context.bodies[ground.body].is_articulated()
        })
    }
}
