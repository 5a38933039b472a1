//! Exact, fast 2D collision and physics for SDL2 games.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod error;
pub mod limits;
mod math;
mod quadtree;
mod shape;
mod storage;

pub use error::Error;
pub use math::{Pose, Rect, Vec2};
pub use quadtree::{QTNode, QuadTree};
pub use shape::{CustomTile, Shape, ShapeKind, Tile, TileMap, TilePart};
