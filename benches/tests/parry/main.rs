//! jostle against parry, on seeded input.
#![cfg(feature = "peers")]

mod manifolds;
mod mass;
mod queries;
mod twin;
