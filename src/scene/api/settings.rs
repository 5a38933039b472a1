//! The settings of a scene's physics.

use std::ops::Deref;

use crate::collision::SceneCollision;
use crate::error::Error;
use crate::limits::{MAX_MAGNITUDE, check_range, check_vector};
use crate::math::Vec2;
use crate::physics::PhysicsManager;
use crate::scene::Scene;
use crate::scene::error_log::ErrorLog;
use crate::world::World;

impl<G> Scene<G> {
    /// Reads gravity and the other settings of physics.
    pub fn physics(&self) -> &PhysicsManager {
        &self.physics
    }

    /// Changes gravity and the other settings of physics.
    pub fn physics_mut(&mut self) -> PhysicsMut<'_> {
        PhysicsMut {
            physics: &mut self.physics,
            world: &mut self.world,
            collision: &mut self.collision,
            errors: &mut self.errors,
        }
    }
}

/// Changes the settings of a [`PhysicsManager`], and reads as one.
///
/// A setter that is given a bad value changes nothing, and leaves an error for
/// [`Scene::take_errors`].
#[derive(Debug)]
pub struct PhysicsMut<'a> {
    physics: &'a mut PhysicsManager,
    world: &'a mut World,
    collision: &'a mut SceneCollision,
    errors: &'a mut ErrorLog,
}

impl Deref for PhysicsMut<'_> {
    type Target = PhysicsManager;
    fn deref(&self) -> &PhysicsManager {
        self.physics
    }
}

impl PhysicsMut<'_> {
    /// Sets gravity, in pixels a second squared. Use zero for a top-down game.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) {
        let gravity = gravity.into();
        self.set(
            check_vector("gravity", gravity, MAX_MAGNITUDE),
            gravity,
            |physics| &mut physics.gravity,
        );
    }

    /// Sets whether bodies at rest may sleep. Only a benchmark has reason to turn it off.
    pub fn set_sleeping(&mut self, allowed: bool) {
        self.set(Ok(()), allowed, |physics| &mut physics.allows_sleep);
    }

    /// Sets the square of the overlap that is left alone, and that gives no event by itself.
    pub fn set_min_mtv_len_sq(&mut self, length_squared: f32) {
        let checked = check_range("min_mtv_len_sq", length_squared, 0.0, MAX_MAGNITUDE);
        self.set(checked, length_squared, |physics| {
            &mut physics.min_mtv_len_sq
        });
    }

    /// Sets the greatest speed at which overlap between two bodies is removed, in pixels a second.
    ///
    /// With the default, `f32::INFINITY`, overlap goes in one step, so a body that is spawned or
    /// grows in a pile throws its neighbours aside. With 100 or so, they ease apart. Walls push a
    /// body out at once, whatever this is.
    pub fn set_max_push_out_speed(&mut self, speed: f32) {
        let checked = check_range("max push-out speed", speed, 0.0, f32::INFINITY);
        self.set(checked, speed, |physics| &mut physics.max_push_out_speed);
    }

    fn set<T: Copy + PartialEq>(
        &mut self,
        checked: Result<(), Error>,
        value: T,
        field: impl FnOnce(&mut PhysicsManager) -> &mut T,
    ) {
        if self.errors.accept(checked) && std::mem::replace(field(self.physics), value) != value {
            self.collision.editor(self.world).wake_all_sleepers();
        }
    }
}
