//! Gets a character past what it only just meets: up a step, or round a corner.

use super::cast::{Bump, Spot};
use super::movement::CharacterMove;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::{
    GRAZE, LEAST_FOOTHOLD, LEAST_WALK, LEVEL_ROUNDING, OPPOSING, PAST_A_CORNER,
};

impl Step<'_> {
    /// Where the character ends up if it can get over what it bumped into.
    pub(super) fn step_up(
        &self,
        movement: &CharacterMove,
        bump: &Bump,
        sideways: DVec2,
    ) -> Option<Spot> {
        let (from, step_up) = (bump.spot, f64::from(movement.character.step_up()));
        let is_underfoot = movement
            .ground
            .is_some_and(|ground| ground.candidate == bump.candidate && !ground.is_wedge);
        if !movement.is_walking || step_up == 0.0 && !is_underfoot {
            return None;
        }
        let height = if is_underfoot {
            movement.foothold().into()
        } else {
            step_up
        };
        let lift = movement.up * self.headroom(movement, from, height + GRAZE);
        let lifted = from.moved(lift);
        // It must get far enough over the edge to stand on it, whichever of the two is moving.
        let (left, drift) = (1.0 - from.time, bump.drift.across(movement.up));
        let closing = sideways - drift;
        if closing.length() < LEAST_WALK * self.seconds {
            return None;
        }
        let onward = drift * left
            + closing.normalize_or_zero() * (closing.length() * left).max(LEAST_FOOTHOLD);
        let over = self.cast(movement, lifted, onward, 1.0).map_or(
            Spot {
                at: lifted.at + onward,
                time: 1.0,
            },
            |bump| bump.spot,
        );
        let landing = self.cast(movement, over, -lift, over.time)?;
        let gain = (landing.spot.at - from.at).dot(movement.up);
        // A round foot gains less than the height of the corner that it is on.
        let is_on_corner = landing.normal.dot(movement.up) < 1.0 - LEVEL_ROUNDING
            && self
                .geometry_at(&landing)
                .difference
                .separation(landing.relative)
                .inset
                < 0.0;
        let is_low_enough = !is_on_corner
            || gain
                - self
                    .geometry_at(&landing)
                    .difference
                    .gap_along(landing.relative, movement.up)
                <= height + GRAZE;
        (over.at != lifted.at
            && gain > 0.0
            && is_low_enough
            && self.is_footing(movement, &landing, movement.foothold()))
        .then_some(landing.spot)
    }

    /// The least move aside that lets a character pass the corner that it clipped.
    pub(super) fn nudge(
        &mut self,
        movement: &CharacterMove,
        bump: &Bump,
        rate: DVec2,
    ) -> Option<DVec2> {
        let (heading, limit) = correction(movement, bump.normal, rate)?;
        let (difference, side) = (self.geometry_at(bump).difference, heading.perp());
        let [left, right] =
            [-side, side].map(|way| (way, -difference.gap_along(bump.relative, way)));
        let (way, distance) = if left.1 < right.1 { left } else { right };
        if distance <= 0.0 || distance > limit + GRAZE {
            return None;
        }
        let nudge = way * distance;
        // The way must be open beyond the face that it met, or the corner is only a seam.
        let onward = nudge.dot(bump.normal).max(0.0) / -heading.dot(bump.normal) + PAST_A_CORNER;
        let (spot, time) = (bump.spot, bump.spot.time);
        let from =
            self.context.bodies[movement.body].origin + movement.carried * time + spot.at + nudge;
        self.requery(movement.body, from, from + heading * onward);
        let is_free = self.cast(movement, Spot::START, nudge, 0.0).is_none()
            && self.cast(movement, spot, nudge, time).is_none()
            && self
                .cast(movement, spot.moved(nudge), heading * onward, time)
                .is_none();
        is_free.then_some(nudge)
    }
}

/// The heading that corner correction keeps open against a normal, and how far it may nudge.
fn correction(movement: &CharacterMove, normal: DVec2, rate: DVec2) -> Option<(DVec2, f64)> {
    let (character, up) = (&movement.character, movement.up);
    let (rise, sideways) = (rate.dot(up), rate.across(up));
    let (heading, limit) = if character.is_top_down() {
        (rate.normalize_or_zero(), character.corner_correction())
    } else if rise > 0.0 && normal.dot(up) < -OPPOSING {
        (up, character.corner_correction())
    } else if sideways.length() > rise.abs() && normal.dot(up) < movement.ground_cosine {
        (sideways.normalize_or_zero(), character.side_correction())
    } else {
        return None;
    };
    let applies = limit > 0.0 && !movement.is_walking && normal.dot(heading) < -OPPOSING;
    applies.then_some((heading, limit.into()))
}
