//! A region quadtree over rectangles, stored flat and searched eight boxes at a time.
//!
//! [`QuadTree`] keeps the caller's values. All else is in `Index`, which knows an element only by
//! its number, and so is compiled once:
//!
//! | file | job |
//! |---|---|
//! | `fit`, `bins`, `build` | choose a root, sort the elements by cell, and make the nodes |
//! | `pairs`, `batch`, `sieve` | list the overlapping pairs |
//! | `region` | find what overlaps a rectangle |
//! | `ordered` | find what is nearest to a point, or first along a ray |
//! | `search`, `forest` | what a scene asks of its moving and of its still colliders |
//!
//! The cells decide where an element is stored. Searches prune by each node's *extent*, the tight
//! box round its elements, so no answer depends on rounding at a cell's edge, or on the root.

mod batch;
mod bins;
mod block;
mod build;
mod fit;
mod forest;
mod index;
mod node;
mod ordered;
mod pairs;
mod region;
mod search;
mod sieve;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use forest::Forest;
pub use node::QTNode;
pub(crate) use pairs::Share;
pub(crate) use search::Search;
pub use tree::QuadTree;
