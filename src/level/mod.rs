//! Loads levels made with [Tiled](https://www.mapeditor.org) or [LDtk](https://ldtk.io). Needs the
//! feature `tiled` or `ldtk`.
//!
//! The game tells a [`Loader`] what collides, in its map's own terms.
//!
//! ```no_run
//! # let mut scene: jostle::Scene = jostle::Scene::new();
//! use jostle::level::{Loader, Select};
//!
//! let level = Loader::new()
//!     .solid(Select::layer("Terrain"))
//!     .one_way(Select::layer("Platforms"))
//!     .trigger(Select::class("coin"))
//!     .load(&mut scene, "assets/cave.tmx")?;
//! for warning in level.warnings() {
//!     eprintln!("{warning}");
//! }
//! # Ok::<(), jostle::Error>(())
//! ```
//!
//! Each tile layer that collides becomes one object with a [`TileMap`](crate::TileMap), and each
//! object or entity becomes one object with no rigidbody. Hidden ones count too. Nothing is drawn,
//! and images are never opened. `docs/levels.md` has the details.

// `read` turns files into a `model`, and `plan` turns that into objects. Parts of the model are
// filled by only one of the readers.
#![cfg_attr(not(all(feature = "tiled", feature = "ldtk")), allow(dead_code))]

mod budget;
mod fault;
mod loaded;
mod loader;
mod model;
mod plan;
mod properties;
mod read;
mod select;
mod warning;

pub use budget::{MAX_BYTES, MAX_CELLS, MAX_POINTS, MAX_SHAPES, MAX_TILESET_TILES};
pub use loaded::{Grid, Layer, Level, MapObject};
pub use loader::Loader;
pub use properties::{Properties, Property};
pub use select::Select;
pub use warning::Warning;
