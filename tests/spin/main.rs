//! Spinning bodies, joints, conveyors and attachments. Each case also runs mirrored, turned, reversed
//! and far away.

mod attachments;
mod bounces;
mod breaking;
mod bridges;
mod chains;
mod conveyors;
mod crush;
mod events;
mod extremes;
mod gravity;
mod hinges;
mod impacts;
mod joints;
mod materials;
mod meshes;
mod passing;
mod pendulums;
mod replay;
mod rig;
mod rolling;
mod sleep;
mod stacks;
#[allow(dead_code)]
#[path = "../contacts/stage.rs"]
mod stage;
mod surfaces;
mod turned_characters;
mod turning;
mod vehicles;
