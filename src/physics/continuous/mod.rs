//! Impacts within a step, in the order that they happen.

mod impacts;
mod strike;

pub(crate) use impacts::Impacts;
