//! Impacts within a step, in the order that they happen.

mod impacts;
mod response;

pub(crate) use impacts::Impacts;
