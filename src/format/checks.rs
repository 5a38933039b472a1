//! Checks on what a save holds, beside those that a game's own calls go through.
//!
//! They must pass all that a scene can come to hold, so they are wider than the setters'.

use std::fmt::Display;

use crate::error::Error;
use crate::limits::MAX_SIZE;
use crate::math::{DVec2, Vec2};

pub(crate) fn ensure(
    holds: bool,
    field: &'static str,
    value: impl Display,
    expected: &str,
) -> Result<(), Error> {
    if holds {
        return Ok(());
    }
    Err(Error::invalid(field, value, expected))
}

/// A place in a list of `count` items.
#[inline]
pub(crate) fn check_place(field: &'static str, place: u32, count: usize) -> Result<usize, Error> {
    if (place as usize) < count {
        return Ok(place as usize);
    }
    Err(Error::invalid(field, place, format_args!("below {count}")))
}

/// A counter, which must have room to go on counting.
pub(crate) fn check_count(field: &'static str, count: u64) -> Result<(), Error> {
    ensure(count < 1 << 62, field, count, "below 2⁶²")
}

#[inline]
pub(crate) fn check_wide(field: &'static str, value: f64, min: f64, max: f64) -> Result<(), Error> {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    let expected = format_args!("from {min:?} to {max:?}");
    Err(Error::invalid(field, format_args!("{value:?}"), expected))
}

#[inline]
pub(crate) fn check_finite<const N: usize>(
    field: &'static str,
    values: [f32; N],
) -> Result<(), Error> {
    let finite = |value: f32| ensure(value.is_finite(), field, value, "finite");
    values.into_iter().try_for_each(finite)
}

/// A point within `reach` times the width of the world.
#[inline]
pub(crate) fn check_position(field: &'static str, at: DVec2, reach: f64) -> Result<(), Error> {
    let most = reach * f64::from(MAX_SIZE);
    check_wide(field, at.x, -most, most)?;
    check_wide(field, at.y, -most, most)
}

#[inline]
pub(crate) fn check_direction(field: &'static str, direction: Vec2) -> Result<(), Error> {
    let is_unit = (direction.length_squared() - 1.0).abs() < 1e-3;
    ensure(is_unit, field, direction, "of length 1")
}
