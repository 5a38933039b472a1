//! Plans a character's way through one step: along slopes, up steps and round ceiling corners.
//!
//! Walls and crates are left to the solver. Positions and motions here are relative to where the
//! character starts and to what carries it.

use super::movement::Walk;
use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::Impact;
use crate::tolerances::{
    GRAZE, HOVER, KEEP_TOUCH, LATE_IMPACT, LEAST_FOOTHOLD, LEVEL_ROUNDING, MAX_PLAN_SEGMENTS,
    OVERHEAD, SHEER,
};
use crate::world::{BodyIndex, CandidateIndex, Meeting, Touch, toward};

/// A place on the route, and the time at which the character is there.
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
    link: CandidateIndex,
    side: usize,
    normal: DVec2,
    /// Where the character is relative to what it met, and how that moves.
    relative: DVec2,
    drift: DVec2,
}

impl Step<'_> {
    pub(super) fn plan_route(&mut self, walk: &mut Walk) {
        let (up, starts_on_foot) = (walk.up, walk.is_walking);
        let mut sideways = walk.own.across(up);
        let mut rate = if starts_on_foot {
            sideways
        } else {
            walk.own + walk.fall
        };
        let origin = self.frame.movers[walk.mover].origin;
        let climb = if walk.has_gravity {
            sideways.length() * walk.slope_of(DVec2::ZERO)
        } else {
            0.0
        };
        self.cover(
            walk.mover,
            origin,
            origin + walk.carried + rate + up * climb,
        );

        let mut spot = START;
        let mut is_level =
            sideways == DVec2::ZERO || walk.ground.is_none_or(|(_, slope)| slope == 0.0);
        for _ in 0..MAX_PLAN_SEGMENTS {
            let Some(bump) = self.cast(walk, spot, rate * (1.0 - spot.time), 1.0) else {
                break;
            };
            let rise = bump.normal.dot(up);
            if rise < -OVERHEAD && !walk.is_walking && rate.dot(up) > 0.0 {
                let Some(nudge) = self
                    .nudge(walk, &bump, rate)
                    .filter(|_| walk.head_start == DVec2::ZERO)
                else {
                    break;
                };
                (walk.head_start, spot) = (
                    nudge,
                    Spot {
                        at: bump.spot.at + nudge,
                        ..bump.spot
                    },
                );
                continue;
            }
            let is_bouncy = self.frame.links[bump.link].is_bouncy();
            if !walk.has_gravity || is_bouncy && !walk.is_walking {
                break;
            }
            spot = bump.spot;
            let lands_on_corner = !walk.is_walking
                && rate.dot(up) <= 0.0
                && self.is_footing(walk, &bump, walk.character.step_up());
            if rise >= walk.ground_cosine || lands_on_corner {
                self.note_bump(&bump, rate, walk.carried);
                (walk.is_walking, is_level) = (true, false);
                // Just enough rise to follow the ground, so that the sideways speed is kept.
                let follow = if rise >= walk.ground_cosine {
                    (bump.drift - sideways).dot(bump.normal) / rise
                } else {
                    0.0
                };
                rate = sideways + up * follow.max(bump.drift.dot(up));
            } else if let Some(top) = self.step_up(walk, &bump, sideways) {
                (spot, rate) = (top, sideways);
            } else if rise > SHEER && self.meeting_at(&bump).movers[1].mobility == 0.0 {
                // Too steep. Pressing on would be turned into a climb.
                self.note_bump(&bump, rate, walk.carried);
                let upright = if walk.is_walking {
                    DVec2::ZERO
                } else {
                    up * rate.dot(up)
                };
                let (pressing, room) = (
                    -(sideways + walk.carried.across(up)).dot(bump.normal),
                    (upright - bump.drift - walk.carried.across(up)).dot(bump.normal),
                );
                if pressing > 0.0 {
                    walk.speed_kept = (room / pressing).clamp(0.0, 1.0);
                    sideways = (sideways + walk.carried.across(up)) * walk.speed_kept
                        - walk.carried.across(up);
                }
                rate = sideways + upright;
                break;
            } else {
                rate = if walk.is_walking { sideways } else { rate };
                break;
            }
        }

        let mut travel = spot.at + rate * (1.0 - spot.time);
        let rise = travel.dot(up);
        if starts_on_foot && is_level && rise <= 0.0 {
            // Its weight matters only to something that can move.
            if self.stands_on_level_body(walk) {
                travel += walk.fall;
            }
        } else if starts_on_foot {
            walk.head_start = up * self.headroom(walk, START, rise.max(0.0) + HOVER);
            walk.lift = walk.head_start.dot(up);
            travel += up * (walk.lift - rise).max(0.0);
        } else if walk.is_walking {
            walk.lift = HOVER;
            travel += up * HOVER;
        }
        walk.planned = walk.carried + travel - walk.head_start;
    }

    fn stands_on_level_body(&self, walk: &Walk) -> bool {
        walk.ground
            .is_some_and(|(link, slope)| slope < SHEER && self.frame.links[link].pushes_both())
    }

    /// How far up the character can go from a spot, up to `wanted`.
    fn headroom(&self, walk: &Walk, from: Spot, wanted: f64) -> f64 {
        if wanted <= 0.0 {
            return 0.0;
        }
        self.cast(walk, from, walk.up * wanted, from.time)
            .map_or(wanted, |bump| (bump.spot.at - from.at).dot(walk.up))
    }

    /// Where the character ends up if it can get over what it bumped into.
    fn step_up(&self, walk: &Walk, bump: &Bump, sideways: DVec2) -> Option<Spot> {
        let (from, step_up) = (bump.spot, f64::from(walk.character.step_up()));
        let is_underfoot = walk.ground.is_some_and(|(link, _)| link == bump.link);
        if !walk.is_walking || step_up == 0.0 && !is_underfoot {
            return None;
        }
        let height = if is_underfoot {
            walk.foothold().into()
        } else {
            step_up
        };
        let lift = walk.up * self.headroom(walk, from, height + GRAZE);
        let (lifted, onward) = (
            Spot {
                at: from.at + lift,
                ..from
            },
            sideways * (1.0 - from.time),
        );
        // It must get far enough over the edge to stand on it.
        let onward = sideways.normalize_or_zero() * onward.length().max(LEAST_FOOTHOLD);
        let over = self.cast(walk, lifted, onward, 1.0).map_or(
            Spot {
                at: lifted.at + onward,
                time: 1.0,
            },
            |bump| bump.spot,
        );
        let landing = self.cast(walk, over, -lift, over.time)?;
        let gain = (landing.spot.at - from.at).dot(walk.up);
        // A round foot gains less than the height of the corner that it is on.
        let is_on_corner = landing.normal.dot(walk.up) < 1.0 - LEVEL_ROUNDING
            && self
                .meeting_at(&landing)
                .obstacle
                .separation(landing.relative)
                .inset
                < 0.0;
        let is_low_enough = !is_on_corner
            || gain
                - self
                    .meeting_at(&landing)
                    .obstacle
                    .gap_along(landing.relative, walk.up)
                <= height + GRAZE;
        (over.at != lifted.at
            && gain > 0.0
            && is_low_enough
            && self.is_footing(walk, &landing, walk.foothold()))
        .then_some(landing.spot)
    }

    /// The least move aside that lets a jump pass the corner that it clipped.
    fn nudge(&self, walk: &Walk, bump: &Bump, rate: DVec2) -> Option<DVec2> {
        let (obstacle, side) = (self.meeting_at(bump).obstacle, walk.up.perp());
        let [left, right] = [-side, side].map(|way| (way, -obstacle.gap_along(bump.relative, way)));
        let (way, distance) = if left.1 < right.1 { left } else { right };
        let limit = f64::from(walk.character.corner_correction());
        if limit == 0.0 || distance <= 0.0 || distance > limit + GRAZE {
            return None;
        }
        let nudge = way * distance;
        let (aside, rise) = (
            Spot {
                at: bump.spot.at + nudge,
                ..bump.spot
            },
            walk.up * rate.dot(walk.up).min(1.0),
        );
        let is_free = self.cast(walk, START, nudge, 0.0).is_none()
            && self.cast(walk, bump.spot, nudge, bump.spot.time).is_none()
            && self.cast(walk, aside, rise, aside.time).is_none();
        is_free.then_some(nudge)
    }

    fn meeting_at(&self, bump: &Bump) -> Meeting<'_> {
        self.frame.meeting_from(bump.link, bump.side)
    }

    fn is_footing(&self, walk: &Walk, bump: &Bump, sunk: f32) -> bool {
        walk.is_footing(
            &self.meeting_at(bump).obstacle,
            bump.relative,
            bump.normal,
            sunk,
        )
    }

    /// Records a touch that the solver will not see at its true speed.
    fn note_bump(&mut self, bump: &Bump, rate: DVec2, carried: DVec2) {
        let meeting = self.meeting_at(bump);
        let other = meeting.movers[1].origin + (bump.drift + carried) * bump.spot.time;
        let touch = meeting.touch(bump.relative, other, bump.normal, 0.0, rate - bump.drift);
        let contact = self.contact_of(bump.link);
        let touch = Touch {
            normal: toward(bump.side, bump.normal).narrow(),
            ..touch
        };
        self.frame.note_touch(contact, bump.spot.time, touch);
    }

    /// The first thing that blocks a move from a spot, which takes until the time `until`.
    fn cast(&self, walk: &Walk, from: Spot, translation: DVec2, until: f64) -> Option<Bump> {
        self.first_bump(walk.mover, from, translation, until, |meeting, other| {
            let drift = self.unhurried_motion(other) - walk.carried;
            (meeting.at(0.0) + from.at - drift * from.time, drift)
        })
    }

    /// From the end of the character's path: the drop, the normal, and whether it can stand there.
    pub(super) fn cast_down(&self, walk: &Walk, reach: f64) -> Option<(f64, DVec2, bool)> {
        let from = Spot {
            at: DVec2::ZERO,
            time: 1.0,
        };
        let bump = self.first_bump(walk.mover, from, -walk.up * reach, 1.0, |meeting, _| {
            (meeting.end(), DVec2::ZERO)
        })?;
        Some((
            bump.spot.at.length(),
            bump.normal,
            self.is_footing(walk, &bump, walk.foothold()),
        ))
    }

    /// `place` gives the mover's position relative to each neighbour, and that neighbour's motion.
    #[inline]
    fn first_bump(
        &self,
        mover: BodyIndex,
        from: Spot,
        translation: DVec2,
        until: f64,
        place: impl Fn(&Meeting<'_>, BodyIndex) -> (DVec2, DVec2),
    ) -> Option<Bump> {
        let (frame, span) = (&*self.frame, until - from.time);
        let (mut first, mut earliest) = (None, 1.0);
        for (link, side) in frame
            .links_of(mover)
            .filter(|&(link, side)| frame.links[link].pushes(side))
        {
            let meeting = frame.meeting_from(link, side);
            let (at, drift) = place(&meeting, frame.movers_of(link)[1 - side]);
            let at = at
                + frame
                    .contacts
                    .at(frame.links[link].contact)
                    .map_or(DVec2::ZERO, |contact| toward(side, contact.lift()));
            let motion = translation - drift * span;
            let start = meeting.obstacle.separation(at);
            let Some(impact) = meeting.obstacle.sweep(at, &start, motion) else {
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
            let is_inside_ledge = start.gap < -KEEP_TOUCH && frame.links[link].is_one_way();
            if is_first
                && !is_inside_ledge
                && blocks_along(
                    self.world,
                    self.frame,
                    link,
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
                        link,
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
