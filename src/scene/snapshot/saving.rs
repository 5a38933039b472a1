//! Saving a scene to bytes, and loading it.

use crate::collision::{CollisionManager, EventQueue, SceneCollision};
use crate::error::Error;
use crate::format::caches::Caches;
use crate::format::{self, check_count, check_position, check_wide, damaged, mirror, records};
use crate::limits::{MAX_CATCH_UP, MAX_STEP_RATE};
use crate::math::{Rect, Vec2};
use crate::physics::PhysicsManager;
use crate::scene::clock::Clock;
use crate::scene::{Bounds, Camera, Registry, Scene};
use crate::world::World;

mirror!(records::Bounds, Bounds { Camera, World });

impl<G> Scene<G> {
    /// Writes all that a clone holds, except handlers. It needs the feature `serde`.
    ///
    /// ```
    /// # use jostle::{Collider, Object, Registry, Scene};
    /// let mut scene: Scene = Scene::new();
    /// let ball = scene.spawn(Object::at([4.0, 2.0]).with_collider(Collider::circle(8.0)))?;
    /// let bytes = scene.save(&Registry::new())?;
    ///
    /// let mut other: Scene = Scene::new();
    /// other.load(&bytes, &Registry::new())?;
    /// assert_eq!(other.position(ball), scene.position(ball));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a component is not in the registry, cannot be written or is running, or the save would be
    /// over [`MAX_SAVE_BYTES`](crate::limits::MAX_SAVE_BYTES).
    pub fn save(&self, components: &Registry<G>) -> Result<Vec<u8>, Error> {
        let Self {
            world,
            manager,
            collision,
            physics,
            queue,
            camera,
            bounds,
            clock,
            listeners,
            stepping,
            // These are no part of a snapshot.
            context: _,
            events: _,
            broken_joints: _,
            errors: _,
            timings: _,
            workers: _,
        } = self;
        let refuse = |cause| Error::Unsavable { cause };
        let components = listeners
            .save(components, !stepping.is_idle())
            .map_err(refuse)?;
        let mut caches = Caches::default();
        let (saved_world, listings) = world.save(&mut caches);
        let record = records::Scene {
            clock: clock.save(),
            camera: camera.map(Camera::save),
            bounds: records::Bounds::of(*bounds),
            table: manager.save(),
            world: saved_world,
            physics: physics.save(world, &listings.objects, &mut caches),
            pairs: collision.save(&listings, queue, &physics.impulses, &mut caches),
            components,
        };
        format::encode(&record, &caches).map_err(refuse)
    }

    /// Replaces this scene's contents with a [save](Self::save), and gives no events. It then goes
    /// on as the saved scene does: bit for bit, if this release of jostle wrote the save.
    ///
    /// Keys name what they named in the saved scene. Handlers on profiles stay, and all others are
    /// removed, for the game to add again. In a callback it ends the step, as `clone_from` does.
    ///
    /// # Errors
    /// If the bytes are cut short, altered, too many or from a newer jostle, or a component is not
    /// in the registry or cannot be read. The scene is then as it was.
    pub fn load(&mut self, bytes: &[u8], components: &Registry<G>) -> Result<(), Error> {
        let refuse = |cause| Error::BadSave { cause };
        let (record, caches) = format::decode(bytes).map_err(refuse)?;
        let mut parts = Parts::load(&record, &caches)
            .map_err(damaged)
            .map_err(refuse)?;
        parts.check_invariants().map_err(damaged).map_err(refuse)?;
        let listeners = (self
            .listeners
            .load(&record.components, components, &mut parts.world))
        .map_err(refuse)?;
        (parts.collision).list_pairs_heard(&parts.world, |it| listeners.profile_hears_stay(it));

        let Parts {
            world,
            manager,
            collision,
            physics,
            queue,
            camera,
            clock,
        } = parts;
        // Restoring leaves this scene its working memory.
        self.collision.restore(&collision);
        self.physics.restore(&physics);
        (self.world, self.manager, self.queue, self.listeners) = (world, manager, queue, listeners);
        (self.camera, self.bounds, self.clock) = (camera, record.bounds.get(), clock);
        self.call_off_step();
        Ok(())
    }
}

/// All of a loaded scene that does not depend on the game's types.
struct Parts {
    world: World,
    manager: CollisionManager,
    collision: SceneCollision,
    physics: PhysicsManager,
    queue: EventQueue,
    camera: Option<Camera>,
    clock: Clock,
}

impl Parts {
    fn load(record: &records::Scene, caches: &Caches) -> Result<Self, Error> {
        let mut world = World::load(&record.world, caches)?;
        let mut physics = PhysicsManager::load(&record.physics, caches, &mut world)?;
        let (collision, queue) =
            SceneCollision::load(&record.pairs, caches, &world, &mut physics.impulses)?;
        Ok(Self {
            world,
            manager: CollisionManager::load(&record.table)?,
            collision,
            physics,
            queue,
            camera: record.camera.as_ref().map(Camera::load).transpose()?,
            clock: Clock::load(&record.clock)?,
        })
    }

    fn check_invariants(&self) -> Result<(), String> {
        crate::scene::invariants::check(&self.world, &self.collision, &self.physics)
    }
}

impl Clock {
    fn save(self) -> records::Clock {
        let Self {
            steps_a_second,
            max_catch_up,
            backlog,
            interpolates,
            step_count,
        } = self;
        records::Clock {
            steps_a_second,
            max_catch_up,
            backlog,
            interpolates,
            step_count,
        }
    }

    fn load(record: &records::Clock) -> Result<Self, Error> {
        let (most_rate, most) = (f64::from(MAX_STEP_RATE), f64::from(MAX_CATCH_UP));
        check_wide("step rate", record.steps_a_second, 1.0, most_rate)?;
        check_wide("catch-up steps", record.max_catch_up.into(), 1.0, most)?;
        // A step may be taken a rounding error early.
        check_wide("the clock's backlog", record.backlog, -0.5, most + 1.0)?;
        check_count("the step count", record.step_count)?;
        Ok(Self {
            steps_a_second: record.steps_a_second,
            max_catch_up: record.max_catch_up,
            backlog: record.backlog,
            interpolates: record.interpolates,
            step_count: record.step_count,
        })
    }
}

impl Camera {
    fn save(self) -> records::Camera {
        let Self {
            center,
            size,
            zoom,
            margin,
            followed,
            limits,
        } = self;
        let limits = limits.map(|limits| [limits.min, limits.max]);
        records::Camera {
            center,
            size,
            zoom,
            margin,
            followed,
            limits,
        }
    }

    fn load(record: &records::Camera) -> Result<Self, Error> {
        let camera = Self::new(Vec2::ZERO, record.size)
            .with_zoom(record.zoom)
            .with_margin(record.margin)
            .following(record.followed)
            .with_limits(record.limits.map(Rect::checked).transpose()?);
        camera.validate()?;
        // It may be wherever the object that it follows may be.
        check_position("camera center", record.center.wide(), 2.0)?;
        Ok(camera.with_center(record.center))
    }
}
