//! Keeps bodies that touch from closing, and removes their overlap.
//!
//! `constraint`, `exact`, `substep`, `chain` and `colouring` are arithmetic on one island. The rest
//! are the stages that build islands for them and use the results.

mod balance;
mod chain;
mod closing;
mod colouring;
mod constraint;
mod crush;
mod deferred;
mod depenetrate;
mod exact;
mod plane;
mod push_out;
mod resting;
mod restitution;
mod substep;
mod walls;

pub(crate) use balance::Balance;
pub(crate) use constraint::{ContactConstraint, Demand, Solver};
pub use crush::Crush;
pub(crate) use crush::yields_to_press;
pub(crate) use deferred::Deferred;
pub(crate) use push_out::Allowance;
pub(crate) use restitution::Bounce;
pub(crate) use walls::Wall;
