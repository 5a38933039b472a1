//! The generic quadtree.
