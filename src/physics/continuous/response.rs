//! What one impact does to two bodies: bounce, friction, and the footing that braces them.

use crate::math::DVec2;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{GLANCING, GRAVITY_ROUNDING, SUPPORT_COSINE, WEDGED};
use crate::world::{BodyIndex, CandidateIndex, toward};

impl Step<'_> {
    /// The change in each side's motion, unless they are wedged.
    pub(super) fn respond(
        &mut self,
        link: CandidateIndex,
        movers: [BodyIndex; 2],
        time: f64,
        normal: DVec2,
        motion: DVec2,
    ) -> Option<[DVec2; 2]> {
        let approach = -motion.dot(normal);
        let wanted = approach + self.rebound(link, movers, time, normal, approach);
        let mobilities = self.frame.mobilities(link, movers);
        let braces = [0, 1].both(|side| {
            let push = toward(side, normal);
            self.brace_of(movers[side], link)
                .filter(|brace| brace.dot(push) < 0.0)
                .unwrap_or_default()
        });
        // A braced body can only slide along what it stands on.
        let yielded = |impulse: DVec2| {
            [0, 1].both(|side| toward(side, impulse.across(braces[side])) * mobilities[side])
        };
        let [first, second] = yielded(normal);
        let mobility = (first - second).dot(normal);
        let least = mobilities
            .into_iter()
            .filter(|&mobility| mobility > 0.0)
            .fold(f64::MAX, f64::min);
        if mobility < WEDGED * least {
            return None;
        }
        let (push, tangent) = (wanted / mobility, normal.perp());
        let mut changes = yielded(normal * push);
        let limit = f64::from(self.frame.links[link].friction) * push;
        if limit > 0.0 {
            let slide = (motion + changes[0] - changes[1]).dot(tangent);
            let grip = (-slide / (mobilities[0] + mobilities[1])).clamp(-limit, limit);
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
        link: CandidateIndex,
        movers: [BodyIndex; 2],
        time: f64,
        normal: DVec2,
        approach: f64,
    ) -> f64 {
        let restitution = self.restitution(link);
        if restitution == 0.0 {
            return 0.0;
        }
        let [first, second] = movers.both(|mover| {
            if self.frame.movers[mover].is_loaded() {
                DVec2::ZERO
            } else {
                self.fall(mover)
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
    fn brace_of(&mut self, mover: BodyIndex, struck: CandidateIndex) -> Option<DVec2> {
        if !self.frame.movers[mover].is_loaded() || self.gravity == DVec2::ZERO {
            return None;
        }
        let (normal, mut below) = self.footing_of(mover, struck)?;
        let movers = &self.frame.movers;
        if (movers[mover].motion - movers[below].motion)
            .dot(normal)
            .abs()
            > GLANCING
        {
            // An earlier impact has knocked it off its footing.
            return None;
        }
        self.scratch.impacts.chain.clear();
        let is_braced = loop {
            let row = &mut self.frame.movers[below];
            if row.mobility == 0.0 || (row.is_braced() | row.is_not_braced()) {
                break !row.is_not_braced();
            }
            // Marked at once, so that a ring of contacts ends the walk.
            row.set_not_braced(true);
            self.scratch.impacts.chain.push(below);
            let Some((_, next)) = self.footing_of(below, struck) else {
                break false;
            };
            below = next;
        };
        for &mover in self.scratch.impacts.chain.iter().filter(|_| is_braced) {
            self.frame.movers[mover].set_braced(true);
            self.frame.movers[mover].set_not_braced(false);
        }
        is_braced.then_some(normal)
    }

    /// The most level of a body's loaded contacts: its normal, and the mover under it.
    fn footing_of(&self, mover: BodyIndex, struck: CandidateIndex) -> Option<(DVec2, BodyIndex)> {
        let (up, mut rise, mut best) = (-self.gravity.normalize_or_zero(), SUPPORT_COSINE, None);
        for (contact, side) in self.frame.contacts_pushing(mover) {
            let normal = toward(side, contact.normal);
            if contact.bears_load() && contact.link != struck && normal.dot(up) > rise {
                (rise, best) = (normal.dot(up), Some((normal, contact.movers[1 - side])));
            }
        }
        best
    }
}
