//! Impacts within a step, in the order that they happen.

mod corner;
mod impacts;
mod strike;

pub(crate) use impacts::Impacts;
