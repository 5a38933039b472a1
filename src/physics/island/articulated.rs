//! Finds the islands that have a joint in them, a conveyor, or something that turns.

use crate::physics::step::Step;
use crate::world::BodyIndex;

/// A body of one such island, and how many it has as the step begins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leader {
    pub body: BodyIndex,
    pub size: usize,
    /// Where they start among the deferred bodies.
    pub first: usize,
}

impl Leader {
    pub fn bodies<'a>(&self, deferred: &'a [BodyIndex]) -> &'a [BodyIndex] {
        &deferred[self.first..][..self.size]
    }
}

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

    /// Keeps the stages that know only straight paths away from those islands, and lists their leaders.
    pub fn defer_articulated(&mut self) {
        self.seed_articulated();
        self.scratch.leaders.clear();
        for place in 0..self.scratch.articulated.len() {
            let (body, first) = (
                self.scratch.articulated[place],
                self.scratch.deferred.bodies.len(),
            );
            self.defer_unborne(body);
            let mut next = first;
            while let Some(&body) = self.scratch.deferred.bodies.get(next) {
                next += 1;
                self.defer_neighbours(body);
            }
            if next > first {
                let size = next - first;
                self.scratch.leaders.push(Leader { body, size, first });
            }
        }
    }

    /// Asks for what an island reads of each body as it joins, which would otherwise wait for each in turn.
    pub fn prefetch_island(&self, leader: &Leader) {
        for &body in leader.bodies(&self.scratch.deferred.bodies) {
            let state = &self.rigidbodies[self.context.bodies[body].object];
            state.rigidbody.prefetch_extras();
        }
    }

    fn defer_neighbours(&mut self, body: BodyIndex) {
        let mut entry = self.context.bodies[body].first_candidate;
        while let Some((candidate, side)) = self.context.advance(&mut entry) {
            if self.context.candidates[candidate].blocks() {
                self.defer_unborne(self.context.bodies_of(candidate)[1 - side]);
            }
        }
        if self.joints.is_empty() {
            return;
        }
        let object = self.context.bodies[body].object;
        for place in 0..self.world.links(object).len() {
            let link = &self.world.links(object)[place];
            if link.joint().is_some()
                && let Some(other) = self.context.body_of(self.world, link.other)
            {
                self.defer_unborne(other);
            }
        }
    }
}
