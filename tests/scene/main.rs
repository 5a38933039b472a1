//! A scene as a game uses it, one topic to a module.

#[path = "../common/mod.rs"]
mod common;

mod attachments;
mod bad_joints;
mod bad_keys;
mod bad_spin;
mod bad_values;
mod brute_force;
mod camera;
mod clock;
mod components;
mod event_model;
mod events;
mod filtering;
mod handlers;
mod joints;
mod leftovers;
mod limits;
mod linked_view;
mod mass;
mod materials;
mod memory;
mod promised_calls;
mod queries;
mod reading;
mod rig;
mod rollback;
mod shrinking;
mod slide;
mod slide_seams;
mod soak;
mod stage;
mod stale_carry;
mod tile_parts;
mod turning;
mod unruly_callbacks;
