//! Keeps a rigidbody's mass, centre of mass and inertia true to its colliders.

use super::rigidbody::Rigidbody;
use crate::error::Error;
use crate::limits::{MAX_INERTIA, MAX_MASS, MIN_INERTIA, MIN_MASS};
use crate::math::{DVec2, Rotation, Vec2};
use crate::physics::manager::PhysicsManager;
use crate::shape::{MassProperties, Shape};
use crate::tolerances::SHAPELESS_RADIUS;
use crate::world::{ColliderIndex, ObjectIndex, World};

impl PhysicsManager {
    /// Follows any change to an object's colliders, or to what its rigidbody takes from them.
    #[inline]
    pub(crate) fn weigh(&mut self, world: &World, object: ObjectIndex) {
        let rigidbody = &mut self.rigidbodies[object].rigidbody;
        if rigidbody.extras.is_some() {
            let colliders = world.colliders_of(object);
            rigidbody.weigh(MassProperties::default(), world, colliders);
        }
    }

    /// Like `weigh`, for a body in flight: each of its points keeps its velocity.
    #[inline]
    pub(crate) fn reweigh(&mut self, world: &World, object: ObjectIndex) {
        let center = self.rigidbodies[object].rigidbody.center_of_mass();
        self.weigh(world, object);
        self.follow_center(world, object, center);
    }

    /// Like `reweigh`, at the cost of the new collider alone.
    pub(crate) fn weigh_new_collider(&mut self, world: &World, collider: ColliderIndex) {
        let object = world.colliders[collider].object;
        let rigidbody = &mut self.rigidbodies[object].rigidbody;
        if let Some(&extras) = rigidbody.extras.as_deref() {
            rigidbody.weigh(extras.solid, world, [collider].into_iter());
            self.follow_center(world, object, extras.spin.center);
        }
    }

    fn follow_center(&mut self, world: &World, object: ObjectIndex, before: Vec2) {
        let rigidbody = &mut self.rigidbodies[object].rigidbody;
        if rigidbody.spins_freely() {
            let shift = rigidbody.center_of_mass().wide() - before.wide();
            let gain = world.rotation(object).apply(shift).perp();
            rigidbody.set_velocity(
                rigidbody.velocity.wide() + gain * f64::from(rigidbody.angular_velocity()),
            );
        }
    }

    /// In the world.
    pub(crate) fn center_of_mass(&self, world: &World, object: ObjectIndex) -> DVec2 {
        let center = self.rigidbodies[object].rigidbody.center_of_mass();
        world.point_of(object, center.wide())
    }
}

impl Rigidbody {
    /// Adds these colliders to `solid`, and takes from the sum all that the game has not set.
    fn weigh(
        &mut self,
        mut solid: MassProperties,
        world: &World,
        colliders: impl Iterator<Item = ColliderIndex>,
    ) {
        let (spins_freely, density) = (self.spins_freely(), self.density());
        if spins_freely || density.is_some() {
            for collider in colliders.filter(|&it| !world.shared_of(it).properties.is_trigger) {
                let (shape, place) = (&world.colliders[collider].shape, world.placement(collider));
                solid += (shape.mass_properties())
                    .placed(place.offset.wide(), Rotation::new(place.angle));
            }
        }
        let has_area = solid.area > 0.0;
        if let Some(density) = density {
            let mass = (f64::from(density) * solid.area) as f32;
            self.mass = if has_area {
                mass.clamp(MIN_MASS, MAX_MASS)
            } else {
                1.0
            };
        }
        let mass = f64::from(self.mass);
        self.forget_colliders();
        self.edit_extras(|extras| {
            extras.solid = solid;
            if spins_freely {
                let spread = if has_area {
                    solid
                } else {
                    MassProperties::disc(SHAPELESS_RADIUS)
                };
                let pivot = extras.center.map_or(spread.centroid, Vec2::wide);
                let inertia = (mass * spread.moment_about(pivot) / spread.area) as f32;
                extras.spin.center = pivot.narrow();
                extras.spin.inertia =
                    (extras.inertia).unwrap_or(inertia.clamp(MIN_INERTIA, MAX_INERTIA));
            }
        });
    }

    /// Leaves the centre of mass and the inertia as the game has set them.
    pub(super) fn forget_colliders(&mut self) {
        if let Some(extras) = &mut self.extras {
            extras.solid = MassProperties::default();
            extras.spin.center = extras.center.unwrap_or_default();
            extras.spin.inertia = extras.inertia.unwrap_or(0.0);
        }
    }
}

/// Refuses a tile map among the shapes of a body that contacts turn.
#[inline]
pub(crate) fn check_shapes<'a>(
    spins_freely: bool,
    shapes: impl IntoIterator<Item = &'a Shape>,
) -> Result<(), Error> {
    if spins_freely && shapes.into_iter().any(|shape| shape.tile_map().is_some()) {
        return Err(Error::invalid(
            "a spinning dynamic body's collider",
            "a tile map",
            "a convex shape: make the body kinematic, or keep it upright",
        ));
    }
    Ok(())
}
