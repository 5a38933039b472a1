//! Plans a character's way through one step: along slopes, up steps and round ceiling corners.
//!
//! Walls and crates are left to the solver. Positions and motions here are relative to where the
//! character starts and to what carries it.

use super::movement::CharacterMove;
use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::Impact;
use crate::tolerances::{
    GRAZE, HOVER, KEEP_TOUCH, LATE_IMPACT, LEAST_FOOTHOLD, LEVEL_ROUNDING, MAX_PLAN_SEGMENTS,
    OVERHEAD, SHEER,
};
use crate::world::{BodyIndex, CandidateIndex, HitGeometry, PairGeometry, toward};

/// A place on the planned path, and the time at which the character is there.
#[derive(Clone, Copy, Debug)]
struct Spot {
    at: DVec2,
    time: f64,
}

const START: Spot = Spot {
    at: DVec2::ZERO,
    time: 0.0,
};

#[derive(Clone, Copy, Debug)]
struct Bump {
    spot: Spot,
    candidate: CandidateIndex,
    side: usize,
    normal: DVec2,
    /// Where the character is relative to what it met, and how that moves.
    relative: DVec2,
    drift: DVec2,
}

impl Step<'_> {
    pub(super) fn plan_path(&mut self, movement: &mut CharacterMove) {
        let (up, starts_on_foot) = (movement.up, movement.is_walking);
        let mut sideways = movement.own.across(up);
        let mut rate = if starts_on_foot {
            sideways
        } else {
            movement.own + movement.fall
        };
        let origin = self.context.bodies[movement.body].origin;
        let climb = if movement.has_gravity {
            sideways.length() * movement.slope_of(DVec2::ZERO)
        } else {
            0.0
        };
        self.requery(
            movement.body,
            origin,
            origin + movement.carried + rate + up * climb,
        );

        let mut spot = START;
        let mut is_level =
            sideways == DVec2::ZERO || movement.ground.is_none_or(|(_, slope)| slope == 0.0);
        for _ in 0..MAX_PLAN_SEGMENTS {
            let Some(bump) = self.cast(movement, spot, rate * (1.0 - spot.time), 1.0) else {
                break;
            };
            let rise = bump.normal.dot(up);
            if rise < -OVERHEAD && !movement.is_walking && rate.dot(up) > 0.0 {
                let Some(nudge) = self
                    .nudge(movement, &bump, rate)
                    .filter(|_| movement.head_start == DVec2::ZERO)
                else {
                    break;
                };
                (movement.head_start, spot) = (
                    nudge,
                    Spot {
                        at: bump.spot.at + nudge,
                        ..bump.spot
                    },
                );
                continue;
            }
            let is_bouncy = self.context.candidates[bump.candidate].is_bouncy();
            if !movement.has_gravity || is_bouncy && !movement.is_walking {
                break;
            }
            spot = bump.spot;
            let lands_on_corner = !movement.is_walking
                && rate.dot(up) <= 0.0
                && self.is_footing(movement, &bump, movement.character.step_up());
            if rise >= movement.ground_cosine || lands_on_corner {
                self.note_bump(&bump, rate, movement.carried);
                (movement.is_walking, is_level) = (true, false);
                // Just enough rise to follow the ground, so that the sideways speed is kept.
                let follow = if rise >= movement.ground_cosine {
                    (bump.drift - sideways).dot(bump.normal) / rise
                } else {
                    0.0
                };
                rate = sideways + up * follow.max(bump.drift.dot(up));
            } else if let Some(top) = self.step_up(movement, &bump, sideways) {
                (spot, rate) = (top, sideways);
            } else if rise > SHEER && self.geometry_at(&bump).bodies[1].inverse_mass == 0.0 {
                // Too steep. Pressing on would be turned into a climb.
                self.note_bump(&bump, rate, movement.carried);
                let upright = if movement.is_walking {
                    DVec2::ZERO
                } else {
                    up * rate.dot(up)
                };
                let (pressing, room) = (
                    -(sideways + movement.carried.across(up)).dot(bump.normal),
                    (upright - bump.drift - movement.carried.across(up)).dot(bump.normal),
                );
                if pressing > 0.0 {
                    movement.speed_kept = (room / pressing).clamp(0.0, 1.0);
                    sideways = (sideways + movement.carried.across(up)) * movement.speed_kept
                        - movement.carried.across(up);
                }
                rate = sideways + upright;
                break;
            } else {
                rate = if movement.is_walking { sideways } else { rate };
                break;
            }
        }

        let mut travel = spot.at + rate * (1.0 - spot.time);
        let rise = travel.dot(up);
        if starts_on_foot && is_level && rise <= 0.0 {
            // Its weight matters only to something that can move.
            if self.stands_on_level_body(movement) {
                travel += movement.fall;
            }
        } else if starts_on_foot {
            movement.head_start = up * self.headroom(movement, START, rise.max(0.0) + HOVER);
            movement.lift = movement.head_start.dot(up);
            travel += up * (movement.lift - rise).max(0.0);
        } else if movement.is_walking {
            movement.lift = HOVER;
            travel += up * HOVER;
        }
        movement.planned = movement.carried + travel - movement.head_start;
    }

    fn stands_on_level_body(&self, movement: &CharacterMove) -> bool {
        movement.ground.is_some_and(|(candidate, slope)| {
            slope < SHEER && self.context.candidates[candidate].pushes_both()
        })
    }

    /// How far up the character can go from a spot, up to `wanted`.
    fn headroom(&self, movement: &CharacterMove, from: Spot, wanted: f64) -> f64 {
        if wanted <= 0.0 {
            return 0.0;
        }
        self.cast(movement, from, movement.up * wanted, from.time)
            .map_or(wanted, |bump| (bump.spot.at - from.at).dot(movement.up))
    }

    /// Where the character ends up if it can get over what it bumped into.
    fn step_up(&self, movement: &CharacterMove, bump: &Bump, sideways: DVec2) -> Option<Spot> {
        let (from, step_up) = (bump.spot, f64::from(movement.character.step_up()));
        let is_underfoot = movement
            .ground
            .is_some_and(|(candidate, _)| candidate == bump.candidate);
        if !movement.is_walking || step_up == 0.0 && !is_underfoot {
            return None;
        }
        let height = if is_underfoot {
            movement.foothold().into()
        } else {
            step_up
        };
        let lift = movement.up * self.headroom(movement, from, height + GRAZE);
        let (lifted, onward) = (
            Spot {
                at: from.at + lift,
                ..from
            },
            sideways * (1.0 - from.time),
        );
        // It must get far enough over the edge to stand on it.
        let onward = sideways.normalize_or_zero() * onward.length().max(LEAST_FOOTHOLD);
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

    /// The least move aside that lets a jump pass the corner that it clipped.
    fn nudge(&self, movement: &CharacterMove, bump: &Bump, rate: DVec2) -> Option<DVec2> {
        let (difference, side) = (self.geometry_at(bump).difference, movement.up.perp());
        let [left, right] =
            [-side, side].map(|way| (way, -difference.gap_along(bump.relative, way)));
        let (way, distance) = if left.1 < right.1 { left } else { right };
        let limit = f64::from(movement.character.corner_correction());
        if limit == 0.0 || distance <= 0.0 || distance > limit + GRAZE {
            return None;
        }
        let nudge = way * distance;
        let (aside, rise) = (
            Spot {
                at: bump.spot.at + nudge,
                ..bump.spot
            },
            movement.up * rate.dot(movement.up).min(1.0),
        );
        let is_free = self.cast(movement, START, nudge, 0.0).is_none()
            && self
                .cast(movement, bump.spot, nudge, bump.spot.time)
                .is_none()
            && self.cast(movement, aside, rise, aside.time).is_none();
        is_free.then_some(nudge)
    }

    fn geometry_at(&self, bump: &Bump) -> PairGeometry<'_> {
        self.context.geometry_from(bump.candidate, bump.side)
    }

    fn is_footing(&self, movement: &CharacterMove, bump: &Bump, sunk: f32) -> bool {
        movement.is_footing(
            &self.geometry_at(bump).difference,
            bump.relative,
            bump.normal,
            sunk,
        )
    }

    /// Records a hit that the solver will not see at its true speed.
    fn note_bump(&mut self, bump: &Bump, rate: DVec2, carried: DVec2) {
        let geometry = self.geometry_at(bump);
        let other = geometry.bodies[1].origin + (bump.drift + carried) * bump.spot.time;
        let hit = geometry.hit_geometry(bump.relative, other, bump.normal, 0.0, rate - bump.drift);
        let contact = self.contact_of(bump.candidate);
        let hit = HitGeometry {
            normal: toward(bump.side, bump.normal).narrow(),
            ..hit
        };
        self.context.note_hit(contact, bump.spot.time, hit);
    }

    /// The first thing that blocks a move from a spot, which takes until the time `until`.
    fn cast(
        &self,
        movement: &CharacterMove,
        from: Spot,
        translation: DVec2,
        until: f64,
    ) -> Option<Bump> {
        self.first_bump(
            movement.body,
            from,
            translation,
            until,
            |geometry, other| {
                let drift = self.unhurried_motion(other) - movement.carried;
                (geometry.at(0.0) + from.at - drift * from.time, drift)
            },
        )
    }

    /// From the end of the character's path: the drop, the normal, and whether it can stand there.
    pub(super) fn cast_down(
        &self,
        movement: &CharacterMove,
        reach: f64,
    ) -> Option<(f64, DVec2, bool)> {
        let from = Spot {
            at: DVec2::ZERO,
            time: 1.0,
        };
        let bump = self.first_bump(
            movement.body,
            from,
            -movement.up * reach,
            1.0,
            |geometry, _| (geometry.end(), DVec2::ZERO),
        )?;
        Some((
            bump.spot.at.length(),
            bump.normal,
            self.is_footing(movement, &bump, movement.foothold()),
        ))
    }

    /// `place` gives the body's position relative to each neighbour, and that neighbour's motion.
    #[inline]
    fn first_bump(
        &self,
        body: BodyIndex,
        from: Spot,
        translation: DVec2,
        until: f64,
        place: impl Fn(&PairGeometry<'_>, BodyIndex) -> (DVec2, DVec2),
    ) -> Option<Bump> {
        let (context, span) = (&*self.context, until - from.time);
        let (mut first, mut earliest) = (None, 1.0);
        for (candidate, side) in context
            .candidates_of(body)
            .filter(|&(candidate, side)| context.candidates[candidate].pushes(side))
        {
            let geometry = context.geometry_from(candidate, side);
            let (at, drift) = place(&geometry, context.bodies_of(candidate)[1 - side]);
            let at = at
                + context
                    .contacts
                    .at(context.candidates[candidate].contact)
                    .map_or(DVec2::ZERO, |contact| toward(side, contact.lift()));
            let motion = translation - drift * span;
            let start = geometry.difference.separation(at);
            let Some(impact) = geometry.difference.sweep(at, &start, motion) else {
                continue;
            };
            // One that is reached just as the move ends must not be left for the solver to find.
            let impact = Impact {
                time: if impact.time < 1.0 + LATE_IMPACT {
                    impact.time.min(1.0)
                } else {
                    impact.time
                },
                ..impact
            };
            let relative = at + motion * impact.time;
            let is_first = impact.time < earliest
                || impact.time == earliest
                    && first.is_none_or(|first: Bump| {
                        impact.normal.dot(motion) < first.normal.dot(motion)
                    });
            let is_inside_ledge =
                start.gap < -KEEP_TOUCH && context.candidates[candidate].is_one_way();
            if is_first
                && !is_inside_ledge
                && blocks_along(
                    self.world,
                    self.context,
                    candidate,
                    toward(side, relative),
                    toward(side, impact.normal),
                )
            {
                let spot = Spot {
                    at: from.at + translation * impact.time,
                    time: from.time + span * impact.time,
                };
                (first, earliest) = (
                    Some(Bump {
                        spot,
                        candidate,
                        side,
                        normal: impact.normal,
                        relative,
                        drift,
                    }),
                    impact.time,
                );
            }
        }
        first
    }
}
