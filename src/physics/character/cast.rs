//! Sweeps a character against its candidate pairs, without moving it.

use super::movement::CharacterMove;
use crate::collision::blocks_from;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::Impact;
use crate::tolerances::LATE_IMPACT;
use crate::world::{BodyIndex, CandidateIndex, HitGeometry, PairGeometry, toward};

/// A place on the planned path, and the time at which the character is there.
///
/// It is relative to where the character starts, and to what carries it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub at: DVec2,
    pub time: f64,
}

impl Spot {
    pub const START: Self = Self {
        at: DVec2::ZERO,
        time: 0.0,
    };

    pub fn moved(self, by: DVec2) -> Self {
        Self {
            at: self.at + by,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bump {
    pub spot: Spot,
    pub candidate: CandidateIndex,
    pub side: usize,
    pub normal: DVec2,
    /// Where the character is relative to what it met, and how that moves.
    pub relative: DVec2,
    pub drift: DVec2,
}

impl Step<'_> {
    pub(super) fn geometry_at(&self, bump: &Bump) -> PairGeometry<'_> {
        self.context.geometry_from(bump.candidate, bump.side)
    }

    /// Whether nothing can push what was met.
    pub(super) fn is_fixed(&self, bump: &Bump) -> bool {
        !self.geometry_at(bump).bodies[1].is_movable()
    }

    pub(super) fn is_footing(&self, movement: &CharacterMove, bump: &Bump, sunk: f32) -> bool {
        movement.is_footing(
            &self.geometry_at(bump).difference,
            bump.relative,
            bump.normal,
            sunk,
        )
    }

    /// Records a hit that the solver will not see at its true speed.
    pub(super) fn note_bump(&mut self, bump: &Bump, rate: DVec2, carried: DVec2) {
        let geometry = self.geometry_at(bump);
        let other = geometry.bodies[1].origin + (bump.drift + carried) * bump.spot.time;
        let hit = geometry.hit_geometry(bump.relative, other, bump.normal, 0.0, rate - bump.drift);
        let contact = self.contact_of(bump.candidate);
        let hit = HitGeometry {
            normal: toward(bump.side, bump.normal).narrow(),
            ..hit
        };
        self.context.note_hit(contact, bump.spot.time, hit);
        // The solver will find nothing to hold, but the two are pressed together all the same.
        self.context.contacts[contact].set_pushed(true);
    }

    /// The first thing that blocks a move from a spot, which takes until the time `until`.
    pub(super) fn cast(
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
            |geometry, other, lift| {
                let drift = self.motion_without_fall(other) + self.whirl_near(other, geometry)
                    - movement.carried;
                (geometry.at(0.0) + from.at - drift * from.time + lift, drift)
            },
        )
    }

    /// The first thing that blocks a move from `offset` beyond the end of the solved path.
    pub(super) fn cast_at_end(
        &self,
        movement: &CharacterMove,
        offset: DVec2,
        translation: DVec2,
    ) -> Option<Bump> {
        let from = Spot {
            at: offset,
            time: 1.0,
        };
        // The lift over a seam is that of the start. Kept until now, it would set the body down in a wall.
        self.first_bump(movement.body, from, translation, 1.0, |geometry, _, _| {
            (geometry.end() + offset, DVec2::ZERO)
        })
    }

    /// How far up the character can go from a spot, up to `wanted`.
    pub(super) fn headroom(&self, movement: &CharacterMove, from: Spot, wanted: f64) -> f64 {
        if wanted <= 0.0 {
            return 0.0;
        }
        self.cast(movement, from, movement.up * wanted, from.time)
            .map_or(wanted, |bump| (bump.spot.at - from.at).dot(movement.up))
    }

    /// `place` gives the body's position relative to each neighbour, and that neighbour's motion. It is
    /// told the [lift](crate::world::Contact::lift) of their contact.
    #[inline]
    fn first_bump(
        &self,
        body: BodyIndex,
        from: Spot,
        translation: DVec2,
        until: f64,
        place: impl Fn(&PairGeometry<'_>, BodyIndex, DVec2) -> (DVec2, DVec2),
    ) -> Option<Bump> {
        let (context, span) = (&*self.context, until - from.time);
        let (mut first, mut earliest) = (None, 1.0);
        for (candidate, side) in context.candidates_of(body).filter(|&(candidate, side)| {
            context.candidates[candidate].pushes(side) || self.is_refused(candidate, side)
        }) {
            let geometry = context.geometry_from(candidate, side);
            let lift = (context.contact_at(candidate))
                .map_or(DVec2::ZERO, |contact| toward(side, contact.lift()));
            let (at, drift) = place(&geometry, context.bodies_of(candidate)[1 - side], lift);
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
            if is_first
                && blocks_from(
                    self.world,
                    self.context,
                    candidate,
                    start.gap,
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
