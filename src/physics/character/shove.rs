//! Keeps other bodies from moving a character that refuses to be shoved.

use smallvec::{SmallVec, smallvec};

use super::movement::CharacterMove;
use crate::math::DVec2;
use crate::physics::body::up_for;
use crate::physics::step::Step;
use crate::tolerances::{CRUSH_DEPTH, IN_THE_WAY, JUMP, KEEP_TOUCH, MAX_HELD_BACK};
use crate::world::{BodyIndex, BodyMotion, CandidateIndex, toward};

impl Step<'_> {
    pub(super) fn refuse_shoves(&mut self) {
        let mut sleepers = self
            .context
            .bodies
            .iter()
            .skip(self.world.activity.moving.len());
        if self
            .scratch
            .movements
            .iter()
            .any(|movement| !movement.character.is_shovable())
            || sleepers.any(|body| body.is_stubborn())
        {
            self.context
                .candidates
                .indices()
                .for_each(|candidate| self.refuse_shove(candidate));
        }
    }

    /// Makes a character that refuses to be shoved immovable to a candidate pair, unless it is the
    /// pusher.
    pub fn refuse_shove(&mut self, candidate: CandidateIndex) {
        let (context, bodies) = (&*self.context, self.context.bodies_of(candidate));
        let is_stubborn = bodies.map(|body| context.bodies[body].is_stubborn());
        if is_stubborn == [false; 2] || !context.candidates[candidate].pushes_both() {
            return;
        }
        let geometry = context.geometry(candidate);
        let (at, left) = (geometry.at(geometry.since()), 1.0 - geometry.since());
        let start = geometry.difference.separation(at);
        let is_wedged = |body: &&BodyMotion| body.is_character() && !body.is_placed();
        if start.gap < -CRUSH_DEPTH && geometry.bodies.iter().all(is_wedged) {
            // The other has nowhere to go, so both must give way.
            return;
        }
        let impact = geometry.difference.sweep(at, &start, geometry.motion());
        let normal = impact.map_or(start.normal, |impact| impact.normal);
        let advances = [0, 1].map(|side| -toward(side, normal).dot(geometry.bodies[side].motion));
        let refuses = [0, 1].map(|side| {
            let rigidbody = &self.rigidbodies[geometry.bodies[side].object].rigidbody;
            let is_ground = rigidbody.gravity_in_steps(self.gravity, self.seconds) != DVec2::ZERO
                && rigidbody
                    .character_state
                    .as_ref()
                    .is_some_and(|character_state| {
                        !character_state.character.is_top_down()
                            && toward(side, normal).dot(up_for(self.gravity, rigidbody))
                                >= character_state.ground_cosine
                    });
            is_stubborn[side] && !is_ground && (advances[side] < JUMP || advances[1 - side] > JUMP)
        });
        let meets = impact.filter(|impact| left == 1.0 && impact.time < 1.0);
        let is_touching = start.gap <= KEEP_TOUCH;
        if refuses == [true; 2] {
            // Head on, each stops where they meet.
            if let Some(impact) = meets.filter(|_| advances.iter().all(|&advance| advance > JUMP)) {
                for side in 0..2 {
                    let excess = advances[side] * (1.0 - impact.time);
                    self.hold_back(bodies[side], toward(side, normal) * excess);
                }
            }
            return;
        }
        let firm = match refuses {
            [false, false] => usize::from(!(is_stubborn[0] && advances[0] > JUMP)),
            _ => usize::from(refuses[1]),
        };
        let pushes = is_stubborn[firm] && advances[firm] > JUMP;
        if refuses[firm] && !(pushes && self.keeps_pressing(candidate, 1 - firm, start.gap)) {
            self.context.candidates[candidate].stop_pushing(firm);
        } else if pushes && (meets.is_some() || is_touching && left == 1.0) {
            self.hold_back_ahead(candidate, firm, -toward(firm, normal));
        }
    }

    /// Whether a candidate pair would push the body on `side`, if that did not refuse.
    pub(super) fn is_refused(&self, candidate: CandidateIndex, side: usize) -> bool {
        let (row, colliders) = (
            &self.context.candidates[candidate],
            self.context.colliders_of_candidate(candidate),
        );
        row.pushes(1 - side)
            && !row.pushes(side)
            && (self.collision.queries(self.world))
                .is_blocked_by(colliders[side], colliders[1 - side])
    }

    /// Takes a character that refuses to be shoved back out of another that it has squeezed against
    /// something, as it may when the solver has redirected it.
    pub(super) fn back_off(&mut self, movement: &CharacterMove) {
        let context = &*self.context;
        let overlaps = context
            .candidates_of(movement.body)
            .filter_map(|(candidate, side)| {
                let geometry = context.geometry_from(candidate, side);
                let [own, other] = geometry.bodies;
                let is_settled = other.is_character() && !(own.is_placed() || other.is_placed());
                (is_settled && self.is_refused(candidate, side))
                    .then(|| geometry.difference.separation(geometry.end()))
            });
        let Some(deepest) = overlaps
            .filter(|overlap| overlap.gap < -CRUSH_DEPTH)
            .min_by(|a, b| a.gap.total_cmp(&b.gap))
        else {
            return;
        };
        self.shift_until_blocked(movement, deepest.normal * -deepest.gap);
    }

    /// Whether one side of a candidate pair will come again. What flies freely is knocked away.
    fn keeps_pressing(&self, candidate: CandidateIndex, side: usize, gap: f64) -> bool {
        let body = &self.context.bodies[self.context.bodies_of(candidate)[side]];
        body.is_character()
            || body.is_driven()
            || gap <= KEEP_TOUCH && !self.context.candidates[candidate].is_bouncy()
    }

    /// Lets the row of bodies that a character pushes come no further than the gaps between them.
    ///
    /// It then pushes them by mass and is not driven back. If it were made immovable instead, it
    /// would drive them into whatever is behind them.
    fn hold_back_ahead(&mut self, first: CandidateIndex, firm: usize, ahead: DVec2) {
        let mut row: SmallVec<[(CandidateIndex, usize); MAX_HELD_BACK]> = smallvec![(first, firm)];
        let mut seen: SmallVec<[BodyIndex; MAX_HELD_BACK]> =
            self.context.bodies_of(first)[..].into();
        while let Some((candidate, side)) = row.pop() {
            let geometry = self.context.geometry_from(candidate, side);
            let start = geometry.difference.separation(geometry.at(0.0));
            let body = self.context.bodies_of(candidate)[1 - side];
            let excess = geometry.bodies[1].motion.dot(start.normal) - start.gap.max(0.0);
            if excess > 0.0 && self.keeps_pressing(candidate, 1 - side, start.gap) {
                self.hold_back(body, -start.normal * excess);
            }
            for (next, side) in self.context.candidates_of(body) {
                let (geometry, beyond) = (
                    self.context.geometry_from(next, side),
                    self.context.bodies_of(next)[1 - side],
                );
                if seen.len() < MAX_HELD_BACK
                    && self.context.candidates[next].pushes(side)
                    && geometry.bodies[1].is_movable()
                    && !seen.contains(&beyond)
                    && -geometry
                        .difference
                        .separation(geometry.at(0.0))
                        .normal
                        .dot(ahead)
                        > IN_THE_WAY
                {
                    seen.push(beyond);
                    row.push((next, side));
                }
            }
        }
    }

    fn hold_back(&mut self, body: BodyIndex, change: DVec2) {
        self.context.bodies[body].motion += change;
        self.context.invalidate_candidates(body);
    }
}
