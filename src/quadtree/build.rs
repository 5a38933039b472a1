//! Making the nodes of an [`Index`].

use fearless_simd::{Level, dispatch, prelude::*};

use super::bins::{bin_count, most_bins};
use super::block::{Block, Boxes, LANES};
use super::fit::fit_root;
use super::index::Index;
use super::node::{ARMS, BUCKET, Kind, QTNode, first_child};
use crate::math::{Rect, Vec2};
use crate::storage::leave_room;

/// A cell's bins in the last sort.
#[derive(Clone, Copy)]
struct Bins {
    /// The slot at which the sort began.
    base: u32,
    first: usize,
    /// How many levels below the cell are sorted.
    levels: u8,
}

impl Bins {
    #[inline]
    fn of_quarter(self, quarter: usize) -> Self {
        let levels = self.levels - 1;
        let first = self.first + ARMS + quarter * bin_count(levels);
        Self {
            first,
            levels,
            ..self
        }
    }
}

impl Index {
    pub fn build(&mut self) {
        self.nodes.clear();
        self.extents.clear();
        if self.root.is_none() && self.rects.is_empty() {
            return;
        }
        let capacity = self.nodes.capacity();
        dispatch!(Level::new(), simd => {
            self.plant_root(simd);
            self.split_nodes(simd);
            self.fill_blocks(simd);
            self.measure_extents(simd);
        });
        if self.nodes.capacity() > capacity {
            leave_room(&mut self.nodes);
            leave_room(&mut self.extents);
        }
    }

    #[inline(always)]
    fn plant_root<S: Simd>(&mut self, simd: S) {
        let bounds = match self.root {
            Some(root) => root,
            None => fit_root(simd, &self.rects),
        };
        let total = self.rects.len();
        self.reserve(total);
        self.order.clear();
        self.order.extend(0..total.next_multiple_of(LANES) as u32);
        let root = QTNode::new(Kind::Leaf, bounds, 0, 0..total as u32);
        self.nodes.push(root);
    }

    /// Children are added at the end of the arena, so one pass over it reaches them all.
    #[inline(always)]
    fn split_nodes<S: Simd>(&mut self, simd: S) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            if node.total() > self.rules.split_threshold && !node.has_children() {
                let node = *node;
                if self.wants_quarters(&node) && self.has_room() {
                    let levels = self.levels_to_sort(&node);
                    let numbers = &mut self.order[node.slots()];
                    self.sorter
                        .sort_by_bin(simd, &self.rects, numbers, node.bounds, levels);
                    let bins = Bins {
                        base: node.start,
                        first: 0,
                        levels,
                    };
                    // The nodes that searches descend go first, to lie close together in the cache.
                    self.quarter_down(at, bins, BUCKET);
                    if self.rules.split_threshold < BUCKET {
                        self.quarter_down(at, bins, 0);
                    }
                } else if node.total() > BUCKET && self.has_room() {
                    self.slice(at);
                }
            }
            at += 1;
        }
    }

    #[inline]
    fn wants_quarters(&self, node: &QTNode) -> bool {
        node.total() > self.rules.split_threshold
            && node.kind == Kind::Leaf
            && node.depth < self.rules.max_depth
    }

    /// Whether the budget allows one more split. Warns the first time that it does not.
    #[inline]
    fn has_room(&mut self) -> bool {
        let has_room = self.nodes.len() + LANES <= self.rules.max_nodes;
        if !has_room && !std::mem::replace(&mut self.warned_of_budget, true) {
            log::warn!(
                "a quadtree has used its budget of {} nodes: its answers stay right, but slow down",
                self.rules.max_nodes
            );
        }
        has_room
    }

    /// Enough levels for evenly spread elements, with a little to spare since they seldom are.
    fn levels_to_sort(&self, node: &QTNode) -> u8 {
        let mut levels = 1;
        while node.depth + levels < self.rules.max_depth
            && node.total() >> (2 * levels - 1) > self.rules.split_threshold
            && bin_count(levels + 1) <= most_bins(node.total())
        {
            levels += 1;
        }
        levels
    }

    /// Splits a sorted cell of more than `least` elements, and likewise the cells below it.
    fn quarter_down(&mut self, at: usize, bins: Bins, least: usize) {
        let node = &self.nodes[at];
        if !node.has_children() {
            if node.total() <= least || !self.wants_quarters(node) || !self.has_room() {
                return;
            }
            self.quarter(at, bins);
        }
        if bins.levels > 1 {
            let quarters = first_child(self.nodes[at].split) + ARMS;
            for quarter in 0..4 {
                self.quarter_down(quarters + quarter, bins.of_quarter(quarter), least);
            }
        }
    }

    #[inline]
    fn quarter(&mut self, at: usize, bins: Bins) {
        let parent = self.nodes[at];
        let mut children = [parent; LANES];
        let mut start = parent.start;
        for (lane, child) in children.iter_mut().enumerate() {
            let (kind, bounds, last_bin) = match lane.checked_sub(ARMS) {
                None => (Kind::Run, parent.bounds, bins.first + lane),
                Some(quarter) => (
                    Kind::Leaf,
                    quarter_of(parent.bounds, quarter),
                    bins.of_quarter(quarter + 1).first - 1,
                ),
            };
            let end = bins.base + self.sorter.ends[last_bin];
            *child = QTNode::new(kind, bounds, parent.depth + 1, start..end);
            start = end;
        }
        self.nodes[at].kind = Kind::Quartered;
        self.nodes[at].held = children[ARMS].start - parent.start;
        self.adopt(at, &children);
    }

    /// Cuts a long list that no cell divides into eight slices of neighbours. Without this, a row of
    /// elements along a dividing line would be tested each against each.
    fn slice(&mut self, at: usize) {
        let parent = self.nodes[at];
        self.sorter
            .sort_by_center(&self.rects, &mut self.order[parent.slots()]);
        let (slots, step) = (
            parent.slots(),
            parent.total().div_ceil(LANES).max(BUCKET / 2),
        );
        let cut = |lane: usize| (slots.start + lane * step).min(slots.end);
        let children = std::array::from_fn(|lane| parent.run(cut(lane)..cut(lane + 1)));
        self.adopt(at, &children);
    }

    #[inline]
    fn adopt(&mut self, parent: usize, children: &[QTNode; LANES]) {
        let split = self.nodes.len() / LANES;
        self.nodes[parent].split = split as u32;
        self.nodes.extend_from_slice(children);
        if !self.nodes[parent].is_bucket() {
            self.extents.resize(split + 1, Block::EMPTY);
        }
    }

    #[inline(always)]
    fn fill_blocks<S: Simd>(&mut self, simd: S) {
        let eights = self.order.as_chunks::<LANES>().0;
        self.blocks.resize(eights.len(), Block::EMPTY);
        for (block, numbers) in self.blocks.iter_mut().zip(eights) {
            *block = Boxes::gather(simd, &self.rects, numbers).to_block();
        }
    }

    /// Goes backwards, so that children are measured before their parents.
    #[inline(always)]
    fn measure_extents<S: Simd>(&mut self, simd: S) {
        for split in (0..self.extents.len()).rev() {
            let children = &self.nodes[first_child(split as u32)..][..LANES];
            if (children[LANES - 1].end - children[0].start) as usize <= BUCKET {
                continue;
            }
            for (lane, child) in children.iter().enumerate() {
                let extent = self.measure(simd, child);
                self.extents[split].set(lane, extent);
            }
        }
    }
}

/// In reading order.
#[inline]
fn quarter_of(cell: Rect, quarter: usize) -> Rect {
    let xs = [cell.min.x, cell.center().x, cell.max.x];
    let ys = [cell.min.y, cell.center().y, cell.max.y];
    let (column, row) = (quarter % 2, quarter / 2);
    Rect {
        min: Vec2::new(xs[column], ys[row]),
        max: Vec2::new(xs[column + 1], ys[row + 1]),
    }
}
