//! The largest and smallest values that jostle accepts.
//!
//! A value beyond a limit is refused with an [`Error`], unless the limit says otherwise.

use crate::error::Error;
use crate::math::Vec2;

/// How far a position or an offset may be from the origin on each axis, in pixels.
///
/// A body that gets this far is stopped there, and reported once.
pub const MAX_COORDINATE: f32 = 2_000_000.0;

/// The top speed, in pixels a second. A faster body is slowed to it.
pub const MAX_SPEED: f32 = 100_000.0;

/// The top angular speed, in radians a second. A body that spins faster is slowed to it.
pub const MAX_ANGULAR_SPEED: f32 = 1_000.0;

/// The greatest restitution. Above 1, a bounce gains speed.
pub const MAX_RESTITUTION: f32 = 4.0;

/// The least width, height or radius of a shape or a tile, in pixels.
pub const MIN_SIZE: f32 = 0.01;

/// The greatest width, height or radius of a shape or a tile map, in pixels.
pub const MAX_SIZE: f32 = 2.0 * MAX_COORDINATE;

/// The least mass. A density that would give less gives this.
pub const MIN_MASS: f32 = 1e-6;

/// The greatest mass. A density that would give more gives this.
pub const MAX_MASS: f32 = 1e12;

/// The most corners that one polygon may have.
pub const MAX_POLYGON_POINTS: usize = 64;

/// The most cells that one tile map may have: 8,192 by 8,192, or any other grid of that area.
pub const MAX_TILES: usize = 1 << 26;

/// The most channels that a [`CollisionManager`](crate::CollisionManager) may have.
pub const MAX_CHANNELS: usize = 64;

/// The most profiles that a [`CollisionManager`](crate::CollisionManager) may have.
pub const MAX_PROFILES: usize = 4_096;

/// The most objects that one [`QueryFilter`](crate::QueryFilter) can exclude.
pub const MAX_EXCLUDED: usize = 8;

/// The most steps that a second may be cut into.
pub const MAX_STEP_RATE: f32 = 10_000.0;

/// The most threads that a scene may use, with the feature `parallel`.
pub const MAX_THREADS: usize = 256;

/// The most errors that wait for [`Scene::take_errors`](crate::Scene::take_errors).
pub const MAX_ERRORS: usize = 256;

/// How many pairs of nearby colliders a step handles, on top of [`PAIRS_PER_COLLIDER`].
///
/// Beyond it, the most crowded colliders pass through each other and the step reports
/// [`Error::Overcrowded`].
pub const MAX_PAIRS: usize = 500_000;

/// How many pairs each moving collider adds to [`MAX_PAIRS`].
pub const PAIRS_PER_COLLIDER: usize = 8;

/// The most bytes that a save may have: 256 MiB.
pub const MAX_SAVE_BYTES: usize = 1 << 28;

/// Keeps the product of any two forces, accelerations or factors finite.
pub(crate) const MAX_MAGNITUDE: f32 = 1e18;

/// In mass a square pixel.
pub(crate) const MIN_DENSITY: f32 = 1e-12;
pub(crate) const MAX_DENSITY: f32 = 1e12;

/// These span every inertia that the limits on masses and sizes allow, in mass × px².
pub(crate) const MIN_INERTIA: f32 = 1e-12;
pub(crate) const MAX_INERTIA: f32 = 1e27;

/// The most steps that one `update` may be allowed to run.
pub(crate) const MAX_CATCH_UP: f32 = 10_000.0;

/// Keeps the size of a camera's view finite and above zero. The least zoom is its inverse.
pub(crate) const MAX_ZOOM: f32 = 10_000.0;

/// The most that a character's snap, step-up or corner correction may be set to, in pixels.
pub(crate) const MAX_ASSIST: f32 = 1_000.0;

/// Its steepest slope limit, 89°. Walking up a wall would take no time at all.
pub(crate) const MAX_SLOPE_LIMIT: f32 = 89.0 * (std::f32::consts::PI / 180.0);

/// A joint's spring.
pub(crate) const MIN_HERTZ: f32 = 0.001;
pub(crate) const MAX_HERTZ: f32 = 10_000.0;
pub(crate) const MAX_DAMPING: f32 = 10_000.0;

/// Refuses NaN as well.
#[inline]
pub(crate) fn check_range(
    field: &'static str,
    value: f32,
    min: f32,
    max: f32,
) -> Result<(), Error> {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(
        field,
        value,
        format_args!("from {min:?} to {max:?}"),
    ))
}

#[inline]
pub(crate) fn check_vector(field: &'static str, value: Vec2, max: f32) -> Result<(), Error> {
    if value.x.abs() <= max && value.y.abs() <= max {
        return Ok(());
    }
    Err(Error::invalid(
        field,
        value,
        format_args!("within ±{max:?} on each axis"),
    ))
}

#[inline]
pub(crate) fn check_point(field: &'static str, value: Vec2) -> Result<(), Error> {
    check_vector(field, value, MAX_COORDINATE)
}

#[inline]
pub(crate) fn check_size(field: &'static str, value: f32) -> Result<(), Error> {
    check_range(field, value, MIN_SIZE, MAX_SIZE)
}

#[inline]
pub(crate) fn check_angle(value: f32) -> Result<(), Error> {
    check_range("angle", value, -MAX_MAGNITUDE, MAX_MAGNITUDE)
}
