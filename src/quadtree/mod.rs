//! A region quadtree over rectangles.

/// A cell of a [`QuadTree`].
#[derive(Clone, Copy, Debug)]
pub struct QTNode;

/// A region quadtree over rectangles.
#[derive(Clone, Debug)]
pub struct QuadTree<T>(std::marker::PhantomData<T>);
