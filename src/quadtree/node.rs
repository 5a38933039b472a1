use std::ops::Range;

use super::block::LANES;
use crate::math::Rect;

/// A split node has eight children. The first four are the arms of the cross that divides it (top,
/// bottom, left, right), and hold the elements that lie on those lines. The rest are its quarters.
pub(super) const ARMS: usize = 4;

/// A node of up to this many elements is scanned whole, which is quicker than descending into it.
pub(super) const BUCKET: usize = 128;

/// A cell of a [`QuadTree`](super::QuadTree), as listed by [`nodes`](super::QuadTree::nodes).
#[derive(Clone, Copy, Debug)]
pub struct QTNode {
    pub(super) bounds: Rect,
    /// The slots of the elements in this node and all below it.
    pub(super) start: u32,
    pub(super) end: u32,
    /// Which eight nodes of the arena are the children, or `UNSPLIT`.
    pub(super) split: u32,
    /// How many of the elements are in no quarter.
    pub(super) held: u32,
    pub(super) depth: u8,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A cell without quarters.
    Leaf,
    /// A cell with quarters.
    Quartered,
    /// Not a cell, but some of the elements that one holds: an arm, or a slice of a long list.
    Run,
}

impl QTNode {
    const UNSPLIT: u32 = u32::MAX;

    /// The region that the cell covers.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How many cells are above this one. The root's depth is 0.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth.into()
    }

    /// Whether the cell has not been split into quarters.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.kind == Kind::Leaf
    }

    /// How many elements live in this cell, not counting those in its quarters.
    #[inline]
    pub fn element_count(&self) -> usize {
        self.held as usize
    }

    #[inline]
    pub(super) fn new(kind: Kind, bounds: Rect, depth: u8, slots: Range<u32>) -> Self {
        Self {
            bounds,
            start: slots.start,
            end: slots.end,
            split: Self::UNSPLIT,
            held: slots.end - slots.start,
            depth,
            kind,
        }
    }

    /// Some of this node's elements, as a node without children.
    #[inline]
    pub(super) fn run(&self, slots: Range<usize>) -> Self {
        let slots = slots.start as u32..slots.end as u32;
        Self::new(Kind::Run, self.bounds, self.depth, slots)
    }

    #[inline]
    pub(super) fn slots(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(super) fn total(&self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub(super) fn has_children(&self) -> bool {
        self.split != Self::UNSPLIT
    }

    /// Whether searches scan this node's elements instead of visiting its children.
    #[inline]
    pub(super) fn is_bucket(&self) -> bool {
        (self.total() <= BUCKET) | !self.has_children()
    }
}

/// Where a split's children start in the arena, whose first node is the root.
#[inline]
pub(super) fn first_child(split: u32) -> usize {
    1 + split as usize * LANES
}
