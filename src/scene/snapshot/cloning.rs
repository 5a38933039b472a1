//! A clone is a snapshot, and a copy with no room to spare.

use crate::collision::SceneCollision;
use crate::scene::Scene;
use crate::world::StepContext;

impl<G> Clone for Scene<G> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_manager(self.manager.clone());
        copy.workers = self.workers.clone();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.manager.clone_from(&source.manager);
        self.world.clone_from(&source.world);
        self.queue.clone_from(&source.queue);
        self.collision.restore(&source.collision);
        self.physics.restore(&source.physics);
        self.listeners.clone_from(&source.listeners);
        (self.camera, self.bounds, self.clock) = (source.camera, source.bounds, source.clock);
        self.call_off_step();
    }
}

impl<G> Scene<G> {
    /// For a scene whose contents have just been replaced.
    pub(super) fn call_off_step(&mut self) {
        self.events.clear();
        self.broken_joints.clear();
        self.stepping.call_off();
    }

    /// Gives back the memory that earlier, busier steps needed. It changes no result.
    ///
    /// A scene keeps its buffers at the size of its busiest step, which is often the first after
    /// a large spawn. Call this a few steps later. The next steps allocate what they need again.
    /// The rows of despawned objects are kept for later spawns.
    pub fn shrink_to_fit(&mut self) {
        if !self.owes_events() {
            self.collision
                .compact_pairs(&self.world, &mut self.physics.impulses);
        }
        let mut collision = SceneCollision::new();
        collision.restore(&self.collision);
        self.collision = collision;
        self.world = self.world.clone();
        self.queue = self.queue.clone();
        self.context = StepContext::default();
        self.physics.shrink_to_fit();
        self.events.shrink_to_fit();
        self.broken_joints.shrink_to_fit();
    }
}
