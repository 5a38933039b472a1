//! What one impact does to two bodies: bounce, friction, and the support that anchors them.

use crate::math::DVec2;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{GLANCING, GRAVITY_ROUNDING, SUPPORT_COSINE, WEDGED};
use crate::world::{BodyIndex, CandidateIndex, toward};

impl Step<'_> {
    /// The change in each side's motion, unless they are wedged.
    pub(super) fn respond(
        &mut self,
        candidate: CandidateIndex,
        bodies: [BodyIndex; 2],
        time: f64,
        normal: DVec2,
        motion: DVec2,
    ) -> Option<[DVec2; 2]> {
        let approach = -motion.dot(normal);
        let wanted = approach + self.rebound(candidate, bodies, time, normal, approach);
        let inverse_masses = self.context.inverse_masses(candidate, bodies);
        let supports = [0, 1].both(|side| {
            let push = toward(side, normal);
            self.anchored_support_of(bodies[side], candidate)
                .filter(|support| support.dot(push) < 0.0)
                .unwrap_or_default()
        });
        // An anchored body can only slide along what it stands on.
        let yielded = |impulse: DVec2| {
            [0, 1].both(|side| toward(side, impulse.across(supports[side])) * inverse_masses[side])
        };
        let [first, second] = yielded(normal);
        let inverse_mass = (first - second).dot(normal);
        let least = inverse_masses
            .into_iter()
            .filter(|&inverse_mass| inverse_mass > 0.0)
            .fold(f64::MAX, f64::min);
        if inverse_mass < WEDGED * least {
            return None;
        }
        let (push, tangent) = (wanted / inverse_mass, normal.perp());
        let mut changes = yielded(normal * push);
        let limit = f64::from(self.context.candidates[candidate].friction) * push;
        if limit > 0.0 {
            let slide = (motion + changes[0] - changes[1]).dot(tangent);
            let grip = (-slide / (inverse_masses[0] + inverse_masses[1])).clamp(-limit, limit);
            let [first, second] = yielded(tangent * grip);
            changes = [changes[0] + first, changes[1] + second];
        }
        Some(changes)
    }

    /// How fast the two part.
    ///
    /// A motion is the true velocity at the middle of the step, so gravity's share is taken out
    /// before the bounce and put back after it. Otherwise each bounce would gain or lose height.
    fn rebound(
        &self,
        candidate: CandidateIndex,
        bodies: [BodyIndex; 2],
        time: f64,
        normal: DVec2,
        approach: f64,
    ) -> f64 {
        let restitution = self.restitution(candidate);
        if restitution == 0.0 {
            return 0.0;
        }
        let [first, second] = bodies.both(|body| {
            if self.context.bodies[body].is_supported() {
                DVec2::ZERO
            } else {
                self.fall(body)
            }
        });
        let sag = -(first - second).dot(normal);
        let lag = sag * (time - 0.5);
        let speed = restitution * (approach + lag).max(0.0);
        if approach <= sag * GRAVITY_ROUNDING || speed <= 0.5 * sag {
            0.0
        } else {
            (speed + lag).max(0.0)
        }
    }

    /// The normal of what a body stands on, if that rests on something that cannot move.
    fn anchored_support_of(&mut self, body: BodyIndex, struck: CandidateIndex) -> Option<DVec2> {
        if !self.context.bodies[body].is_supported() || self.gravity == DVec2::ZERO {
            return None;
        }
        let (normal, mut below) = self.footing_of(body, struck)?;
        let bodies = &self.context.bodies;
        if (bodies[body].motion - bodies[below].motion)
            .dot(normal)
            .abs()
            > GLANCING
        {
            // An earlier impact has knocked it off its footing.
            return None;
        }
        self.scratch.impacts.chain.clear();
        let is_anchored = loop {
            let row = &mut self.context.bodies[below];
            if row.inverse_mass == 0.0 || (row.is_anchored() | row.is_unanchored()) {
                break !row.is_unanchored();
            }
            // Marked at once, so that a ring of contacts ends the walk.
            row.set_unanchored(true);
            self.scratch.impacts.chain.push(below);
            let Some((_, next)) = self.footing_of(below, struck) else {
                break false;
            };
            below = next;
        };
        for &body in self.scratch.impacts.chain.iter().filter(|_| is_anchored) {
            self.context.bodies[body].set_anchored(true);
            self.context.bodies[body].set_unanchored(false);
        }
        is_anchored.then_some(normal)
    }

    /// The most level of the contacts that bear a body: its normal, and the body under it.
    fn footing_of(&self, body: BodyIndex, struck: CandidateIndex) -> Option<(DVec2, BodyIndex)> {
        let (up, mut rise, mut best) = (-self.gravity.normalize_or_zero(), SUPPORT_COSINE, None);
        for (contact, side) in self.context.contacts_pushing(body) {
            let normal = toward(side, contact.normal);
            if contact.bears_impulse() && contact.candidate != struck && normal.dot(up) > rise {
                (rise, best) = (normal.dot(up), Some((normal, contact.bodies[1 - side])));
            }
        }
        best
    }
}
