//! Characters on ground that turns or conveys, and on joints.

use super::ground::Ground;
use super::movement::CharacterMove;
use crate::math::DVec2;
use crate::physics::joint::is_joined;
use crate::physics::step::Step;
use crate::tolerances::KEEP_TOUCH;
use crate::world::{BodyIndex, CandidateIndex, PairGeometry};

/// Where a character stands on a body that it can tip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub candidate: CandidateIndex,
    pub point: DVec2,
    pub up: DVec2,
    /// How far its plan takes it up from that body.
    pub climb: f64,
}

impl CharacterMove {
    pub fn is_on_foot(&self) -> bool {
        self.is_walking
    }
}

impl Step<'_> {
    /// Only until the characters are set down, since that may sort them.
    #[inline]
    pub fn movement_of(&self, body: BodyIndex) -> Option<&CharacterMove> {
        let movements = &self.scratch.movements;
        let place = (self.context.bodies[body].is_character())
            .then(|| movements.binary_search_by_key(&body, |movement| movement.body))?;
        Some(&movements[place.ok()?])
    }

    pub fn footing_of(&self, movement: &CharacterMove) -> Option<Footing> {
        let ground = movement.ground.filter(|_| movement.is_walking)?;
        let below = &self.context.bodies[ground.body];
        (below.is_articulated()
            && below.is_movable()
            && self.context.candidates[ground.candidate].blocks())
        .then(|| Footing {
            candidate: ground.candidate,
            point: ground.point,
            up: movement.up,
            climb: (movement.planned - movement.carried).dot(movement.up),
        })
    }

    /// The weight of a character on foot that a footing or a joint must bear.
    pub fn weight_of(&self, movement: &CharacterMove) -> DVec2 {
        if self.footing_of(movement).is_some() || self.is_joined(movement) {
            movement.fall
        } else {
            DVec2::ZERO
        }
    }

    pub(super) fn is_joined(&self, movement: &CharacterMove) -> bool {
        let body = &self.context.bodies[movement.body];
        body.is_articulated() && is_joined(self.world, body.object)
    }

    /// Whether a joint has pulled a character off its ground.
    pub(super) fn is_hoisted(&self, movement: &CharacterMove) -> bool {
        self.is_joined(movement) && {
            let ground = movement.ground.map_or(DVec2::ZERO, |ground| {
                self.travel_of(ground) - movement.carried
            });
            (self.context.bodies[movement.body].end() - movement.end - ground).dot(movement.up)
                > KEEP_TOUCH
        }
    }

    /// How the ground moves underfoot, beyond the motion of its body.
    pub(super) fn surface_motion_of(&self, ground: Ground) -> DVec2 {
        self.whirl_at(ground.body, ground.point) + self.conveyance_of(ground)
    }

    fn conveyance_of(&self, ground: Ground) -> DVec2 {
        let row = &self.context.candidates[ground.candidate];
        if !row.is_conveyor() {
            return DVec2::ZERO;
        }
        let side = usize::from(self.context.bodies_of(ground.candidate)[1] == ground.body);
        self.surface_motion(row.proxies[side]).across(ground.normal)
    }

    pub(super) fn motion_of(&self, ground: Ground) -> DVec2 {
        self.context.bodies[ground.body].motion + self.surface_motion_of(ground)
    }

    /// How far the ground that a character set off on has gone, once the bodies have been turned.
    pub(super) fn travel_of(&self, ground: Ground) -> DVec2 {
        let (below, turn) = (
            &self.context.bodies[ground.body],
            self.context.turn(ground.body),
        );
        let start = self.world.objects[below.object].position;
        let swing =
            turn.swing(turn.angle, ground.point - start) - turn.swing(turn.angle, DVec2::ZERO);
        below.end() - start + swing + self.conveyance_of(ground)
    }

    /// How the turning of the second body of a pair moves the part of it that is nearest the first.
    #[inline]
    pub(super) fn whirl_near(&self, other: BodyIndex, geometry: &PairGeometry<'_>) -> DVec2 {
        if !geometry.bodies[1].is_articulated() {
            return DVec2::ZERO;
        }
        let (at, origin) = (geometry.start(), geometry.bodies[1].origin);
        let normal = geometry.difference.separation(at).normal;
        self.whirl_at(
            other,
            geometry.point(at, origin, normal).wide() + normal * geometry.difference.own.radius,
        )
    }
}
