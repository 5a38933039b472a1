//! Moves characters: up as far as their route needs, along through the solver, and down again.
//!
//! Going through the solver lets them push crates and be pushed like any body. The route, which
//! `route` plans, keeps their speed on slopes and takes them over steps.

use super::settings::{Character, Walker};
use crate::math::DVec2;
use crate::physics::body::{Rigidbody, up_for};
use crate::physics::step::Step;
use crate::shape::Obstacle;
use crate::tolerances::{GRAVITY_ROUNDING, GRAZE, JUMP, KEEP_TOUCH, SHEER, UNHINDERED};
use crate::world::{BodyIndex, CandidateIndex, Frame, toward};

/// One character in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    pub mover: BodyIndex,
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
    /// The link that it stands on, and the tangent of that ground's slope.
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

impl Walk {
    /// `motion` includes gravity's share, and `gravity` is in pixels a step, a step.
    pub fn new(
        mover: BodyIndex,
        walker: &Walker,
        rigidbody: &Rigidbody,
        motion: DVec2,
        gravity: DVec2,
    ) -> Self {
        let fall = gravity * f64::from(rigidbody.gravity_scale);
        Self {
            mover,
            character: walker.character,
            ground_cosine: walker.ground_cosine,
            up: up_for(gravity, rigidbody),
            has_gravity: gravity != DVec2::ZERO,
            own: motion - fall,
            fall,
            carried: DVec2::ZERO,
            is_walking: walker.is_grounded,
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
    pub fn is_footing(&self, obstacle: &Obstacle<'_>, at: DVec2, normal: DVec2, sunk: f32) -> bool {
        let rise = normal.dot(self.up);
        rise >= self.ground_cosine
            || rise > SHEER
                && obstacle.mover.radius > 0.0
                && obstacle.other.radius == 0.0
                && obstacle.separation(at).inset < 0.0
                && obstacle.gap_along(at, self.up) >= -f64::from(sunk) - GRAZE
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
    pub(in crate::physics) fn plan_walks(&mut self) {
        let mut walks = std::mem::take(&mut self.scratch.walks);
        for walk in &mut walks {
            self.take_stance(walk);
            self.plan_route(walk);
        }
        // Applied afterwards, so that each character plans against the others as they were.
        for walk in &walks {
            let mover = &mut self.frame.movers[walk.mover];
            mover.origin += walk.head_start;
            mover.motion = walk.planned;
            self.repath(walk.mover);
            if walk.head_start != DVec2::ZERO {
                self.narrow_phase().measure_again(walk.mover);
            }
        }
        self.scratch.walks = walks;
        self.refuse_shoves();
    }

    /// The most level contact that a character can stand on: its row, normal and far mover.
    fn ground_of(&self, walk: &Walk, at_end: bool) -> Option<(CandidateIndex, DVec2, BodyIndex)> {
        let frame = &*self.frame;
        let footings = frame
            .contacts_pushing(walk.mover)
            .filter_map(|(contact, side)| {
                let (normal, meeting) = (
                    toward(side, contact.normal),
                    frame.meeting_from(contact.link, side),
                );
                let at = if at_end {
                    meeting.end()
                } else {
                    meeting.at(0.0)
                };
                let stands = contact.is_closed()
                    && walk.is_footing(&meeting.obstacle, at, normal, walk.foothold());
                stands.then_some((
                    contact.link,
                    normal,
                    contact.movers[1 - side],
                    contact.inset,
                ))
            });
        let rank = |&(_, normal, _, inset): &(CandidateIndex, DVec2, BodyIndex, f32)| {
            (normal.dot(walk.up), inset)
        };
        footings
            .reduce(|best, next| {
                if rank(&next) > rank(&best) {
                    next
                } else {
                    best
                }
            })
            .map(|(link, normal, mover, _)| (link, normal, mover))
    }

    /// Decides whether a character sets off on foot, and what carries it.
    fn take_stance(&self, walk: &mut Walk) {
        let mover = &self.frame.movers[walk.mover];
        let walker = self.bodies[mover.object].rigidbody.walker.as_deref();
        walk.carried = walker.map_or(DVec2::ZERO, |walker| walker.carried.wide() * self.seconds);
        let ground = self.ground_of(walk, false).filter(|_| walk.has_gravity);
        let was_walking =
            walk.is_walking && walk.has_gravity && !(mover.is_placed() | mover.is_dropping());
        let bounces = ground.is_some_and(|(link, ..)| self.frame.links[link].is_bouncy())
            && !walk.is_walking
            && walk.own.dot(walk.up) < -walk.fall.length();
        if let Some((link, normal, below)) = ground {
            walk.ground = Some((link, walk.slope_of(normal)));
            walk.carried = self.unhurried_motion(below);
        }
        walk.is_walking =
            (ground.is_some() || was_walking) && walk.own.dot(walk.up) < JUMP && !bounces;
        if !walk.is_walking {
            // It leaves with the speed of what it rode. Gravity takes over the upright part.
            walk.own += walk.up * walk.carried.dot(walk.up);
            walk.carried = walk.carried.across(walk.up);
        }
    }

    /// A mover's motion without this step's gravity, which its own contacts may yet cancel.
    pub(super) fn unhurried_motion(&self, mover: BodyIndex) -> DVec2 {
        self.frame.movers[mover].motion - self.fall(mover)
    }

    /// Lowers the characters that are on foot onto the ground that they have reached.
    pub(in crate::physics) fn set_walkers_down(&mut self) {
        for place in 0..self.scratch.walks.len() {
            let walk = self.scratch.walks[place];
            if !walk.is_walking {
                continue;
            }
            let (lift, snap) = (walk.lift, f64::from(walk.character.snap()));
            let end = self.frame.movers[walk.mover].end();
            let travel = (end - self.frame.movers[walk.mover].origin - walk.carried)
                .across(walk.up)
                .length();
            let reach = lift + snap + travel * walk.slope_of(DVec2::ZERO) + KEEP_TOUCH;
            let mut landing = self.cast_down(&walk, reach.min(lift + snap));
            if landing.is_none() {
                self.cover(walk.mover, end, end - walk.up * reach);
                landing = self.cast_down(&walk, reach);
            }
            let drop = landing.map_or(lift, |(drop, normal, is_footing)| {
                let slope = walk
                    .slope_of(normal)
                    .max(walk.ground.map_or(0.0, |(_, slope)| slope));
                if is_footing && drop <= lift + snap + travel * slope + KEEP_TOUCH {
                    drop
                } else {
                    drop.min(lift)
                }
            });
            if drop > 0.0 {
                self.frame.movers[walk.mover].shift -= (walk.up * drop).narrow();
                self.repath(walk.mover);
            }
        }
    }

    /// Finds what each character ends up standing on, and matches that ground's rise or fall.
    pub(in crate::physics) fn find_footing(&mut self) {
        for place in 0..self.scratch.walks.len() {
            let walk = self.scratch.walks[place];
            let motion = self.frame.movers[walk.mover].motion;
            let ground = self.ground_of(&walk, true).filter(|&(link, _, below)| {
                let rise = (motion - self.frame.movers[below].motion).dot(walk.up);
                let bounces = self.frame.links[link].is_bouncy()
                    && rise.abs() > walk.fall.length() * GRAVITY_ROUNDING;
                walk.has_gravity && (walk.is_walking || rise < JUMP && !bounces)
            });
            self.scratch.walks[place].ground = ground.map(|(link, ..)| (link, 0.0));
            let Some((link, _, below)) = ground else {
                continue;
            };
            let frame = &mut *self.frame;
            let rise = frame.movers[below].motion.dot(walk.up);
            frame.movers[walk.mover].leave_with(motion.across(walk.up) + walk.up * rise);
            self.mark_underfoot(&walk, link);
        }
    }

    /// Keeps ground, and steps low enough to walk up, from taking a character's speed.
    fn mark_underfoot(&mut self, walk: &Walk, ground: CandidateIndex) {
        let frame = &mut *self.frame;
        let mut entry = frame.movers[walk.mover].first_link;
        while let Some((link, side)) = frame.advance(&mut entry) {
            let (row, meeting) = (frame.links[link].contact, frame.meeting_from(link, side));
            let Some(contact) = frame.contacts.at(row) else {
                continue;
            };
            let height = -meeting.obstacle.gap_along(meeting.end(), walk.up);
            let is_low = meeting.movers[1].mobility == 0.0
                && height <= f64::from(walk.character.step_up()) + GRAZE;
            if link == ground
                || is_low
                || toward(side, contact.normal).dot(walk.up) >= walk.ground_cosine
            {
                frame.contacts[row].set_underfoot(true);
            }
        }
    }

    /// Splits each character's final motion into its own and what carries it.
    pub(in crate::physics) fn finish_walks(&mut self) {
        let frame = &mut *self.frame;
        let riding = |frame: &Frame, walk: &Walk, link: CandidateIndex| {
            let [first, second] = frame.movers_of(link);
            frame.movers[if first == walk.mover { second } else { first }].motion
        };
        for walk in &mut self.scratch.walks {
            let (motion, side) = (frame.movers[walk.mover].motion, walk.up.perp());
            if !walk.has_gravity {
                walk.own = motion.clamp_length(walk.own.length());
                continue;
            }
            // Contacts can take a character's own speed away, but what they add is not its own.
            let (intent, borrowed) = (walk.own.dot(side), walk.carried.dot(side));
            let total = (intent + borrowed) * walk.speed_kept + (motion - walk.planned).dot(side);
            let kept = total - borrowed.clamp(total.min(0.0), total.max(0.0));
            let is_unhindered = (total - intent - borrowed).abs() < UNHINDERED;
            let own = if is_unhindered {
                intent
            } else {
                kept.clamp(intent.min(0.0), intent.max(0.0))
            };
            (walk.own, walk.carried) = match walk.ground {
                Some((link, _)) => (side * own, riding(frame, walk, link)),
                None => (
                    side * own + walk.up * motion.dot(walk.up),
                    side * (total - own),
                ),
            };
        }
        for walk in &self.scratch.walks {
            let mover = &mut frame.movers[walk.mover];
            mover.leave_with(walk.own);
            if let Some(walker) = &mut self.bodies[mover.object].rigidbody.walker {
                (walker.carried, walker.is_grounded) = (
                    (walk.carried / self.seconds).narrow(),
                    walk.ground.is_some(),
                );
            }
        }
    }
}
