//! Exact, fast 2D collision and physics for SDL2 games.
//!
//! It works in pixels, with y down. Bodies stay upright unless they are made
//! [`spinning`](Rigidbody::spinning), and a [`Joint`] holds two together.
//!
//! Start with [`Scene`]. [`spawn`](Scene::spawn) an [`Object`] with [`Collider`]s and perhaps a
//! [`Rigidbody`], call [`update`](Scene::update) in each frame, and hear of contacts through
//! [`on_collision_enter`](Scene::on_collision_enter) or a [`Component`]. A [`CollisionManager`]
//! says who meets whom. The manual is in the crate's `docs` folder.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod collision;
pub mod debug;
mod error;
mod fingerprint;
#[cfg(feature = "serde")]
mod format;
mod ids;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub mod level;
pub mod limits;
mod math;
mod physics;
mod quadtree;
mod scene;
#[cfg(feature = "sdl2")]
pub mod sdl;
mod shape;
mod storage;
#[cfg(feature = "tiled")]
pub mod tiled;
mod tolerances;
mod warnings;
mod workers;
mod world;

pub use collision::{
    CastHit, Channel, Collider, CollisionManager, Event, ExitReason, Hit, Interaction, Nearest,
    Overlap, Phase, QueryFilter, SceneCollision,
};
pub use error::Error;
pub use ids::{ColliderId, JointId, ObjectId, RigidbodyId};
pub use math::{Pose, Rect, Vec2};
pub use physics::{
    Character, Crush, Joint, JointBreak, JointKind, JumpKeeps, PhysicsManager, Rigidbody,
    RigidbodyType,
};
pub use quadtree::{QTNode, QuadTree};
#[cfg(feature = "serde")]
pub use scene::Registry;
pub use scene::{
    Bounds, Camera, ColliderMut, ColliderRef, Component, HandlerId, JointMut, JointRef, Object,
    PhysicsMut, RigidbodyKey, RigidbodyMut, Scene, Slide, Target, Timings,
};
pub use shape::{CustomTile, Shape, ShapeKind, Tile, TileMap, TilePart};
pub use world::{Combine, Offscreen, ProfileId};

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/attachments.md")]
    struct Attachments;
    #[doc = include_str!("../docs/characters.md")]
    struct Characters;
    #[doc = include_str!("../docs/contacts.md")]
    struct Contacts;
    #[doc = include_str!("../docs/quadtree.md")]
    struct Quadtree;
    #[doc = include_str!("../docs/camera.md")]
    struct Camera;
    #[doc = include_str!("../docs/determinism.md")]
    struct Determinism;
    #[doc = include_str!("../docs/drawing.md")]
    struct Drawing;
    #[doc = include_str!("../docs/events.md")]
    struct Events;
    #[doc = include_str!("../docs/filtering.md")]
    struct Filtering;
    #[doc = include_str!("../docs/joints.md")]
    struct Joints;
    #[doc = include_str!("../docs/levels.md")]
    struct Levels;
    #[doc = include_str!("../docs/limits.md")]
    struct Limits;
    #[doc = include_str!("../docs/materials.md")]
    struct Materials;
    #[doc = include_str!("../docs/spin.md")]
    struct Spin;
    #[doc = include_str!("../docs/queries.md")]
    struct Queries;
    #[doc = include_str!("../docs/recipes.md")]
    struct Recipes;
    #[cfg(feature = "serde")]
    #[doc = include_str!("../docs/saves.md")]
    struct Saves;
    #[doc = include_str!("../docs/top-down.md")]
    struct TopDown;
}
