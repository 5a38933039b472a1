//! Finds the islands that have a joint in them, a conveyor, or something that turns.

use crate::physics::step::Step;
use crate::world::BodyIndex;

impl Step<'_> {
    /// Lists a movable body of each in `Scratch::articulated`. A body that spins alone needs no solver.
    pub fn seed_articulated(&mut self) {
        let (context, seeds) = (&*self.context, &mut self.scratch.articulated);
        seeds.clear();
        seeds.extend(
            context
                .conveyed
                .iter()
                .map(|&candidate| context.pushed_body_of(candidate)),
        );
        for &body in &context.articulated {
            let mut blocking = context
                .candidates_of(body)
                .filter(|&(pair, _)| context.candidates[pair].blocks());
            let row = &context.bodies[body];
            if !row.is_movable() {
                seeds.extend(blocking.map(|(candidate, _)| context.pushed_body_of(candidate)));
            } else if blocking.next().is_some() || self.world.objects[row.object].is_linked() {
                seeds.push(body);
            }
        }
        seeds.retain(|&body| context.bodies[body].is_movable());
    }

    /// Keeps the stages that know only straight paths away from those islands.
    pub fn defer_articulated(&mut self) {
        self.seed_articulated();
        let mut next = self.scratch.deferred.bodies.len();
        for place in 0..self.scratch.articulated.len() {
            self.defer_unborne(self.scratch.articulated[place]);
        }
        while let Some(&body) = self.scratch.deferred.bodies.get(next) {
            next += 1;
            let mut entry = self.context.bodies[body].first_candidate;
            while let Some((candidate, side)) = self.context.advance(&mut entry) {
                if self.context.candidates[candidate].blocks() {
                    let other: BodyIndex = self.context.bodies_of(candidate)[1 - side];
                    self.defer_unborne(other);
                }
            }
        }
    }
}
