//! A scene as a game uses it, one topic to a module.

#[path = "../common/mod.rs"]
mod common;

mod bad_keys;
mod bad_values;
mod brute_force;
mod camera;
mod clock;
mod components;
mod event_model;
mod events;
mod filtering;
mod handlers;
mod limits;
mod memory;
mod queries;
mod reading;
mod rollback;
mod shrinking;
mod slide;
mod soak;
mod stage;
mod unruly_callbacks;
