//! The public face: objects, components, the camera, callbacks and queries.

mod api;
mod callbacks;
mod clock;
mod error_log;
mod invariants;
mod snapshot;
mod step;
mod timings;

pub use api::{
    Bounds, Camera, ColliderMut, ColliderRef, JointMut, JointRef, Object, PhysicsMut, RigidbodyKey,
    RigidbodyMut, Slide,
};
#[cfg(feature = "serde")]
pub use callbacks::Registry;
pub use callbacks::{Component, HandlerId, Target};
pub use timings::Timings;

use crate::collision::{CollisionManager, Editor, Event, EventQueue, Queries, SceneCollision};
use crate::error::Error;
use crate::ids::{ColliderId, ObjectId};
use crate::physics::{JointBreak, PhysicsManager};
use crate::workers::Workers;
use crate::world::{ColliderIndex, ObjectIndex, StepContext, World};
use callbacks::{Listeners, Stepping};
use clock::Clock;
use error_log::ErrorLog;

/// A world of objects that move and collide.
///
/// `G` is the game's own state, which callbacks and components get beside the scene.
///
/// ```
/// # use jostle::{Collider, Object, Rigidbody, Scene};
/// let mut scene: Scene<u32> = Scene::new();
/// scene.spawn(Object::at([0.0, 110.0]).with_collider(Collider::rect(200.0, 20.0)))?;
/// let ball = Object::at([0.0, 0.0]).with_collider(Collider::circle(8.0));
/// let ball = scene.spawn(ball.with_rigidbody(Rigidbody::dynamic()))?;
/// scene.on_collision_enter(ball, |_, landings, _| *landings += 1);
///
/// let mut landings = 0;
/// (0..60).for_each(|_| scene.step(&mut landings));
/// assert_eq!((landings, scene.position(ball).unwrap().y), (1, 92.0));
/// # Ok::<(), jostle::Error>(())
/// ```
///
/// # Snapshots
///
/// A clone is a full snapshot, with joints, components, handlers, contacts, sleep and the clock.
/// `clone_from` restores one without events, and reuses this scene's memory. Keys work in both.
/// Neither copies [`events`](Self::events), [`broken_joints`](Self::broken_joints) or the errors
/// that wait for [`take_errors`](Self::take_errors).
///
/// A callback may clone the scene, restore it or swap it for another. A scene that is left in the
/// middle of its events tells the rest in its next step. If the callback is a component's method,
/// that scene lacks that one component, which is borrowed at the time.
pub struct Scene<G = ()> {
    world: World,
    manager: CollisionManager,
    collision: SceneCollision,
    physics: PhysicsManager,
    /// The working set of the step under way. It is no part of a snapshot.
    context: StepContext,
    /// The events that have yet to be told.
    queue: EventQueue,
    camera: Option<Camera>,
    bounds: Bounds,
    clock: Clock,
    listeners: Listeners<G>,
    events: Vec<Event>,
    broken_joints: Vec<JointBreak>,
    errors: ErrorLog,
    timings: Timings,
    stepping: Stepping,
    workers: Workers,
}

impl<G> Scene<G> {
    /// An empty scene, with the table given to [`CollisionManager::install`] or the built-in one.
    pub fn new() -> Self {
        Self::with_manager(CollisionManager::installed())
    }

    /// An empty scene with its own channels and profiles.
    pub fn with_manager(manager: CollisionManager) -> Self {
        Self {
            world: World::default(),
            manager,
            collision: SceneCollision::new(),
            context: StepContext::default(),
            queue: EventQueue::default(),
            physics: PhysicsManager::new(),
            camera: None,
            bounds: Bounds::default(),
            clock: Clock::default(),
            listeners: Listeners::default(),
            events: Vec::new(),
            broken_joints: Vec::new(),
            errors: ErrorLog::default(),
            timings: Timings::default(),
            stepping: Stepping::default(),
            workers: Workers::default(),
        }
    }

    /// The channels and profiles.
    pub fn manager(&self) -> &CollisionManager {
        &self.manager
    }

    /// Changes the channels and profiles. A change holds from the next step, for pairs that
    /// already touch too.
    pub fn manager_mut(&mut self) -> &mut CollisionManager {
        &mut self.manager
    }

    /// The quadtrees and the pairs.
    pub fn collision(&self) -> &SceneCollision {
        &self.collision
    }

    /// Takes the errors of refused setters and of steps, oldest first.
    ///
    /// The first [`MAX_ERRORS`](crate::limits::MAX_ERRORS) are kept until they are taken.
    pub fn take_errors(&mut self) -> Vec<Error> {
        self.errors.take()
    }

    #[inline]
    fn object_row(&self, object: ObjectId) -> Result<ObjectIndex, Error> {
        self.find_object(object)
            .ok_or_else(|| Error::not_found(object))
    }

    fn collider_row(&self, collider: ColliderId) -> Result<ColliderIndex, Error> {
        self.find_collider(collider)
            .ok_or_else(|| Error::not_found(collider))
    }

    #[inline]
    fn find_object(&self, object: ObjectId) -> Option<ObjectIndex> {
        self.world.find_object(object)
    }

    #[inline]
    fn find_collider(&self, collider: ColliderId) -> Option<ColliderIndex> {
        self.world.find_collider(collider)
    }

    #[inline]
    fn editor(&mut self) -> Editor<'_> {
        self.collision.editor(&mut self.world)
    }

    #[inline]
    fn queries(&self) -> Queries<'_> {
        self.collision.queries(&self.world)
    }

    fn owes_events(&self) -> bool {
        // In a loaded scene, the event that was being told is no longer in the queue.
        self.collision.has_cut_pairs() || !self.queue.is_empty() || self.listeners.telling.is_some()
    }

    /// Frees the rows and listeners of what is gone, unless they may still be owed a call.
    fn release_removed(&mut self) {
        if self.owes_events() {
            return;
        }
        self.world.release_retired();
        if !self.stepping.is_running() {
            self.listeners
                .release_departed(self.listeners.departed_count());
        }
    }

    /// Runs a per-frame setter on an object's row, and records a refusal.
    #[inline]
    fn edit(
        &mut self,
        object: ObjectId,
        change: impl FnOnce(&mut Self, ObjectIndex) -> Result<(), Error>,
    ) {
        let outcome = self.object_row(object).and_then(|row| change(self, row));
        self.errors.accept(outcome);
    }
}

impl<G> Default for Scene<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> std::fmt::Debug for Scene<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("objects", &self.object_count())
            .field("colliders", &self.collision.collider_count())
            .field("pairs", &self.collision.pair_count())
            .field("camera", &self.camera)
            .finish_non_exhaustive()
    }
}
