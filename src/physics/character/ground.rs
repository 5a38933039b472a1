//! What a character stands on, and how it is kept there once the solver has moved it.

use super::cast::Bump;
use super::movement::CharacterMove;
use super::riding::Footing;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::{GRAZE, KEEP_TOUCH, SHEER, TOUCH};
use crate::world::{BodyIndex, CandidateIndex, toward};

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub candidate: CandidateIndex,
    pub body: BodyIndex,
    pub normal: DVec2,
    /// The corner or the centre of its foot, if the ground is articulated.
    pub point: DVec2,
    /// It is too steep to stand on, but something across from it holds the character too.
    pub is_wedge: bool,
}

/// Whether two faces, one on each side, leave no way down between them.
fn is_wedge(up: DVec2, [first, second]: [DVec2; 2]) -> bool {
    let [lean, other_lean] = [first, second].map(|normal| normal.dot(up.perp()));
    lean * other_lean < 0.0
        && first.dot(up) * other_lean.abs() + second.dot(up) * lean.abs() > SHEER
}

impl Step<'_> {
    /// The most level contact that a character can stand on.
    pub(super) fn ground_of(&self, movement: &CharacterMove, at_end: bool) -> Option<Ground> {
        let (context, up) = (&*self.context, movement.up);
        let touching = || {
            let contacts = context.contacts_pushing(movement.body);
            contacts.filter(|(contact, _)| contact.is_closed())
        };
        let footings = touching().filter_map(|(contact, side)| {
            let normal = toward(side, contact.normal);
            let geometry = context.geometry_from(contact.candidate, side);
            let at = if at_end {
                geometry.end()
            } else {
                geometry.at(0.0)
            };
            let stands = movement.is_footing(&geometry.difference, at, normal, movement.foothold());
            let is_wedge = !stands
                && normal.dot(up) > 0.0
                && touching()
                    .any(|(other, side)| is_wedge(up, [normal, toward(side, other.normal)]));
            let ground = Ground {
                candidate: contact.candidate,
                body: contact.bodies[1 - side],
                normal,
                point: if geometry.bodies[1].is_articulated() {
                    // Its material points are named by where they were as the step began.
                    self.world.objects[geometry.bodies[1].object].position
                        + geometry.offsets[1]
                        + geometry.difference.contact_point(at, normal)
                        + normal * geometry.difference.own.radius
                } else {
                    DVec2::ZERO
                },
                is_wedge,
            };
            (stands || is_wedge).then_some(((stands, normal.dot(up), contact.inset), ground))
        });
        footings
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .map(|(_, ground)| ground)
    }

    /// Lowers the characters that are on foot onto the ground that they have reached.
    pub fn set_characters_down(&mut self) {
        let mut movements = std::mem::take(&mut self.scratch.movements);
        let bodies = &self.context.bodies;
        let rides_another = |movement: &CharacterMove| {
            (movement.ground).is_some_and(|ground| bodies[ground.body].is_character())
        };
        if movements.iter().any(rides_another) {
            let height = |movement: &CharacterMove| bodies[movement.body].origin.dot(movement.up);
            movements
                .sort_unstable_by(|a, b| height(a).total_cmp(&height(b)).then(a.body.cmp(&b.body)));
        }
        for movement in &movements {
            // The solver's straight line may have clipped something that the plan went round.
            let body = &self.context.bodies[movement.body];
            // A smaller shift is the push-out of a graze, which must stay.
            let is_astray = (movement.end - body.at(1.0)).length() > TOUCH
                || (movement.end - body.end()).length() > KEEP_TOUCH;
            if movement.is_clear && is_astray && !self.is_jostled(movement) {
                self.return_to_plan(movement);
            }
            if !movement.character.is_shovable() {
                self.back_off(movement);
            }
        }
        for movement in movements.iter_mut().filter(|movement| movement.is_walking) {
            if self.is_hoisted(movement) {
                movement.is_walking = false;
                continue;
            }
            let end = self.context.bodies[movement.body].end();
            let travel = end - self.context.bodies[movement.body].origin - movement.carried;
            self.rise_out_of_footing(movement);
            if self.has_turned(movement) {
                // What its own corners lever it up by is no jump, so it is set down from there.
                let end = self.context.bodies[movement.body].end();
                movement.lift += (end - movement.end).dot(movement.up).max(0.0);
            }
            self.catch_up(movement);
            let way_down = self.way_down(movement, travel.across(movement.up));
            self.shift(movement, way_down);
        }
        self.scratch.movements = movements;
    }

    /// Puts a character at the end of its plan, unless another body has got there.
    fn return_to_plan(&mut self, movement: &CharacterMove) {
        let astray = movement.end - self.context.bodies[movement.body].end();
        let is_taken = self
            .context
            .candidates_of(movement.body)
            .any(|(candidate, side)| {
                let geometry = self.context.geometry_from(candidate, side);
                self.context.candidates[candidate].blocks()
                    && geometry.bodies[1].is_movable()
                    && geometry.difference.separation(geometry.end() + astray).gap < -GRAZE
            });
        if is_taken {
            return;
        }
        self.shift(movement, astray);
        // The plan was made for its shape as it was before it turned.
        if self.has_turned(movement) {
            self.scratch.unsettled.push(movement.body);
            self.keep_out_of_walls();
        }
        let context = &mut *self.context;
        let mut entry = context.bodies[movement.body].first_candidate;
        while let Some((candidate, _)) = context.advance(&mut entry) {
            let geometry = context.geometry(candidate);
            if context.candidates[candidate].is_one_way()
                && geometry.difference.separation(geometry.end()).gap < -KEEP_TOUCH
            {
                context.let_pass(candidate);
            }
        }
    }

    /// Whether it has met what the plan leaves to the solver: another body, a bounce or a press.
    pub(super) fn is_jostled(&self, movement: &CharacterMove) -> bool {
        let context = &*self.context;
        self.is_joined(movement)
            || context
                .contacts_pushing(movement.body)
                .any(|(contact, side)| {
                    (contact.is_touched() || contact.is_pushed() || contact.bears_impulse())
                        && (context.bodies[contact.bodies[1 - side]].is_movable()
                            || context.bodies[contact.bodies[1 - side]].is_articulated()
                            || context.candidates[contact.candidate].is_bouncy()
                            || contact.is_crushed())
                })
    }

    fn has_turned(&self, movement: &CharacterMove) -> bool {
        self.context.turn(movement.body).angle != 0.0
    }

    /// The substeps have kept it at its height over one point, however either of them has turned.
    fn rise_out_of_footing(&mut self, movement: &CharacterMove) {
        let Some(Footing { candidate, up, .. }) = self.footing_of(movement) else {
            return;
        };
        let side = usize::from(self.context.bodies_of(candidate)[1] == movement.body);
        let geometry = self.context.geometry_from(candidate, side);
        let found = geometry.difference.separation(geometry.end());
        if found.gap < 0.0 && found.normal.dot(up) > 0.0 {
            let rise = -found.gap / found.normal.dot(up).max(movement.ground_cosine);
            self.shift_until_blocked(movement, up * rise);
        }
    }

    fn shift(&mut self, movement: &CharacterMove, by: DVec2) {
        if by != DVec2::ZERO {
            self.context.bodies[movement.body].shift += by.narrow();
            self.repath(movement.body);
        }
    }

    /// Moves a rider by as much as the solver has changed the way of the body that it rides.
    fn catch_up(&mut self, movement: &mut CharacterMove) {
        let Some(ground) = movement
            .ground
            .filter(|ground| self.context.bodies[ground.body].lists_candidates())
        else {
            return;
        };
        let lag = self.travel_of(ground) - movement.carried;
        movement.lift += (-lag.dot(movement.up)).max(0.0);
        let lag = lag.across(movement.up);
        movement.hindrance = lag - self.shift_until_blocked(movement, lag);
    }

    /// Returns how far it got.
    pub(super) fn shift_until_blocked(&mut self, movement: &CharacterMove, by: DVec2) -> DVec2 {
        let end = self.context.bodies[movement.body].end();
        self.requery(movement.body, end, end + by);
        let bump = self.cast_at_end(movement, DVec2::ZERO, by);
        let way = bump.map_or(by, |bump| bump.spot.at);
        self.shift(movement, way);
        way
    }

    /// From the end of the path to the ground, or else back down from the lift.
    fn way_down(&mut self, movement: &mut CharacterMove, travel: DVec2) -> DVec2 {
        let (up, lift) = (movement.up, movement.lift);
        let (snap, end) = (
            lift + f64::from(movement.character.snap()),
            self.context.bodies[movement.body].end(),
        );
        let reach_on = |normal: DVec2| {
            let started_on = movement.ground.filter(|ground| !ground.is_wedge);
            let slope = started_on.map_or(0.0, |ground| movement.slope_of(ground.normal));
            let fall = travel.length() * slope.max(movement.slope_of(normal));
            snap + (fall - movement.descent).max(0.0) + KEEP_TOUCH
        };
        let reach = reach_on(DVec2::ZERO);
        self.requery(movement.body, end, end - up * snap);
        let mut landing = self.cast_at_end(movement, DVec2::ZERO, -up * snap);
        if landing.is_none() {
            self.requery(movement.body, end, end - up * reach);
            landing = self.cast_at_end(movement, DVec2::ZERO, -up * reach);
        }
        let Some(landing) = landing else {
            return -up * lift;
        };
        let drop = landing.spot.at.length();
        let footing = if self.is_footing(movement, &landing, movement.foothold()) {
            Some(landing)
        } else {
            self.foot_of_face(movement, &landing, travel, reach - drop)
        };
        let Some(footing) = footing.filter(|it| -it.spot.at.dot(up) <= reach_on(it.normal)) else {
            return -up * drop.min(lift);
        };
        if footing.candidate != landing.candidate {
            self.note_bump(&landing, travel, movement.carried);
        }
        movement.landing = Some(footing);
        footing.spot.at
    }

    /// Where the ground meets a steep face that a character ran into over a dip.
    fn foot_of_face(
        &mut self,
        movement: &CharacterMove,
        face: &Bump,
        travel: DVec2,
        reach: f64,
    ) -> Option<Bump> {
        if face.normal.dot(travel) >= 0.0 {
            return None;
        }
        let down = (-movement.up).across(face.normal);
        let slide = down * (reach / down.length_squared());
        let from = self.context.bodies[movement.body].end() + face.spot.at;
        self.requery(movement.body, from, from + slide);
        self.cast_at_end(movement, face.spot.at, slide)
            .filter(|foot| {
                // It goes back no further than it came.
                foot.spot.at.dot(travel) >= -travel.length_squared()
                    && (self.is_footing(movement, foot, movement.foothold())
                        || is_wedge(movement.up, [face.normal, foot.normal]))
            })
    }
}
