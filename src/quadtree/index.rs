//! The part of a tree that does not depend on the type of its values.

use std::collections::TryReserveError;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::bins::Sorter;
use super::block::{Block, Boxes, LANES, blocks_of, lanes_among};
use super::node::{BUCKET, Kind, QTNode, first_child};
use crate::math::Rect;
use crate::storage::{clone_in_place, reserve_snugly};

/// Keeps every slot within an `i32`, which all CPUs compare in one instruction.
pub(super) const MAX_ELEMENTS: usize = 1 << 30;

/// By this depth a cell is a millionth of the root, and `f32` can hardly tell its edges apart.
pub(super) const MAX_DEPTH: u8 = 20;

/// The longest path from the root: cells, an arm, and slices that are each an eighth of the last.
pub(super) const MAX_PATH: usize = MAX_DEPTH as usize + 12;

/// When a cell is split.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub split_threshold: usize,
    pub max_depth: u8,
    pub max_nodes: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            split_threshold: 16,
            max_depth: 10,
            max_nodes: MAX_ELEMENTS,
        }
    }
}

/// Rectangles, and the nodes over them.
///
/// An element's *number* is its place in `rects`. Building sorts the elements so that each node's
/// are together, and an element's *slot* is its place in that order. Those added since are the *tail*.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub rules: Rules,
    /// `None` has the root fitted round the elements.
    pub root: Option<Rect>,
    pub rects: Vec<Rect>,
    /// The number in each slot, padded to whole blocks.
    pub order: Vec<u32>,
    /// The rectangle in each slot.
    pub blocks: Vec<Block>,
    /// The arena: the root, then the eight children of each split. Empty until built.
    pub nodes: Vec<QTNode>,
    /// The extents of each split's children, as far as the last split that is not of a bucket.
    pub extents: Vec<Block>,
    pub warned_of_budget: bool,
    pub sorter: Sorter,
}

clone_in_place!(Index {
    rules, root, rects, order, blocks, nodes, extents, warned_of_budget; scratch sorter
});

impl Index {
    pub fn clear(&mut self) {
        self.rects.clear();
        self.nodes.clear();
    }

    pub fn reserve(&mut self, total: usize) {
        reserve_snugly(&mut self.rects, total);
        let slots = total.next_multiple_of(LANES);
        // They grow together, so that a drifting count does not outgrow each in turn.
        if slots > self.order.capacity().min(self.blocks.capacity() * LANES) {
            reserve_snugly(&mut self.order, slots);
            let blocks = self.order.capacity().div_ceil(LANES);
            self.blocks
                .reserve_exact(blocks.saturating_sub(self.blocks.len()));
        }
    }

    /// Makes room for all that a build of `total` elements may need, but for nodes.
    pub fn try_reserve_elements(&mut self, total: usize) -> Result<(), TryReserveError> {
        self.rects.try_reserve_exact(total)?;
        self.order.try_reserve_exact(total + LANES)?;
        self.blocks.try_reserve_exact(total.div_ceil(LANES))?;
        self.sorter.try_reserve(total)
    }

    /// The numbers of the elements that were added since the last build.
    #[inline]
    pub fn tail(&self) -> Range<usize> {
        self.nodes.first().map_or(0, QTNode::total)..self.rects.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = &QTNode> {
        self.nodes.iter().filter(|node| node.kind != Kind::Run)
    }

    #[inline(always)]
    pub fn children(&self, node: &QTNode) -> &[QTNode] {
        &self.nodes[first_child(node.split)..][..LANES]
    }

    #[inline(always)]
    pub fn rect_in(&self, slot: usize) -> Rect {
        self.blocks[slot / LANES].get(slot % LANES)
    }

    /// A node's extent, from its elements or from its children's extents.
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, node: &QTNode) -> Rect {
        if !node.is_bucket() {
            return self.extents[node.split as usize].load(simd).extent();
        }
        let slots = node.slots();
        let mut all = Boxes::splat(simd, Rect::EMPTY);
        for block in blocks_of(&slots) {
            let boxes = self.blocks[block].load(simd);
            all = all.union(boxes.only(simd, lanes_among(simd, block, &slots)));
        }
        all.extent()
    }

    /// The box round all that was in the last build.
    pub fn extent(&self) -> Rect {
        self.nodes.first().map_or(
            Rect::EMPTY,
            |root| dispatch!(Level::new(), simd => self.measure(simd, root)),
        )
    }

    /// Which of a split node's children holds a slot.
    #[inline(always)]
    fn lane_holding(&self, node: &QTNode, slot: usize) -> usize {
        self.children(node)
            .iter()
            .filter(|child| child.end as usize <= slot)
            .count()
    }

    /// Gives the element in a slot a rectangle that contains its old one. It stays in its node.
    pub fn enlarge(&mut self, slot: usize, number: usize, rect: Rect) {
        self.rects[number] = rect;
        self.blocks[slot / LANES].set(slot % LANES, rect);
        let mut node = self.nodes[0];
        while !node.is_bucket() {
            let lane = self.lane_holding(&node, slot);
            let extents = &mut self.extents[node.split as usize];
            extents.set(lane, extents.get(lane).union(rect));
            node = self.children(&node)[lane];
        }
    }

    /// Hides the element in a slot from every search, and shrinks the extents above it.
    pub fn blank(&mut self, slot: usize) {
        self.rects[self.order[slot] as usize] = Rect::EMPTY;
        self.blocks[slot / LANES].set(slot % LANES, Rect::EMPTY);

        let mut path = [(0, 0); MAX_PATH];
        let mut depth = 0;
        let mut node = self.nodes[0];
        while !node.is_bucket() {
            let lane = self.lane_holding(&node, slot);
            path[depth] = (node.split, lane as u8);
            depth += 1;
            node = self.children(&node)[lane];
        }
        // Measuring a long list again for each of its elements would take quadratic time.
        if node.total() > BUCKET {
            return;
        }
        dispatch!(Level::new(), simd => {
            let mut extent = self.measure(simd, &node);
            for &(split, lane) in path[..depth].iter().rev() {
                let siblings = &mut self.extents[split as usize];
                if siblings.get(lane.into()) == extent {
                    break;
                }
                siblings.set(lane.into(), extent);
                extent = siblings.load(simd).extent();
            }
        });
    }
}
