//! Listing overlapping pairs, from the root down.
//!
//! Each node is handed its *visitors*: the boxes from outside it that reach its extent. A child's
//! visitors come from its parent's, and from its earlier siblings' elements. Arms come before
//! quarters, and quarters do not overlap, so in the main it is straddlers that are carried down.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::batch::{Batch, CAPACITY, Labelled};
use super::block::{Boxes, LANES, blocks_of, lanes_among, pop_bit};
use super::index::Index;
use super::node::{ARMS, BUCKET, QTNode};
use super::region::Cursor;
use super::tiles::{BELOW_DIAGONAL, Collector, Columns, Sink};
use crate::math::Rect;

/// Up to this many visitors go down faster one by one than as a batch.
const FEW_VISITORS: usize = 6;

/// Which pairs to list in a node.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    WithVisitors,
    /// Those among its own elements too.
    All,
}

impl Index {
    /// Gives the numbers of each overlapping pair once. Returns false if the sink stopped it.
    pub fn pairs(&self, sink: &mut Sink) -> bool {
        if let Some(root) = self.nodes.first() {
            let mut found = Collector::new(&self.order, sink);
            dispatch!(Level::new(), simd => {
                self.descend(simd, root, &Batch::EMPTY, Wanted::All, &mut found);
            });
            found.flush();
            if found.stopped {
                return false;
            }
        }
        self.tail().all(|late| {
            let mut others = self.overlapping(self.rects[late]);
            others.all(|other| other as usize >= late || sink(&[[other, late as u32]]))
        })
    }

    /// Gives each probe's label with the number of each element that it overlaps. Returns false if
    /// the sink stopped it.
    pub fn pairs_with(&self, probes: &[Rect], labels: &[u32], sink: &mut Sink) -> bool {
        if let Some(root) = self.nodes.first() {
            let mut found = Collector::new(&self.order, sink);
            dispatch!(Level::new(), simd => self.probe(simd, root, probes, labels, &mut found));
            found.flush();
            if found.stopped {
                return false;
            }
        }
        self.tail().all(|late| {
            probes.iter().zip(labels).all(|(probe, &label)| {
                !probe.overlaps(self.rects[late]) || sink(&[[label, late as u32]])
            })
        })
    }

    #[inline(always)]
    fn probe<S: Simd>(
        &self,
        simd: S,
        root: &QTNode,
        probes: &[Rect],
        labels: &[u32],
        found: &mut Collector,
    ) {
        let extent = if root.is_bucket() {
            self.extent_of(simd, root.slots())
        } else {
            self.extents[root.split as usize].load(simd).extent()
        };
        let extent = Boxes::splat(simd, extent);
        let mut batch = Batch::EMPTY;
        for (rects, labels) in probes.chunks(LANES).zip(labels.chunks(LANES)) {
            let eight = Labelled {
                boxes: Boxes::from_rects(simd, rects),
                labels: match labels.first_chunk() {
                    Some(full) => u32x8::load_array_ref(simd, full),
                    None => u32x8::from_fn(simd, |lane| labels.get(lane).copied().unwrap_or(0)),
                },
                used: lanes_among(simd, 0, &(0..rects.len())),
            };
            self.send(simd, eight.within(extent), root, &mut batch, found);
        }
        self.descend(simd, root, &batch, Wanted::WithVisitors, found);
    }

    /// Adds to a node's visitors. If there is no room, those gathered so far go on ahead.
    #[inline(always)]
    fn send<S: Simd>(
        &self,
        simd: S,
        eight: Labelled<S>,
        node: &QTNode,
        visitors: &mut Batch,
        found: &mut Collector,
    ) {
        visitors.append(eight);
        if visitors.is_full() {
            self.descend(simd, node, visitors, Wanted::WithVisitors, found);
            visitors.len = 0;
        }
    }

    #[inline(never)]
    fn descend<S: Simd>(
        &self,
        simd: S,
        node: &QTNode,
        visitors: &Batch,
        wanted: Wanted,
        found: &mut Collector,
    ) {
        if found.stopped {
            return;
        }
        if node.is_bucket() {
            self.pair_bucket(simd, node.slots(), visitors, wanted, found);
        } else if wanted == Wanted::WithVisitors && visitors.len <= FEW_VISITORS {
            simd.vectorize(
                #[inline(always)]
                || self.pair_singly(simd, node, visitors, found),
            );
        } else {
            simd.vectorize(
                #[inline(always)]
                || self.pair_children(simd, node, visitors, wanted, found),
            );
        }
    }

    #[inline(always)]
    fn pair_children<S: Simd>(
        &self,
        simd: S,
        node: &QTNode,
        visitors: &Batch,
        wanted: Wanted,
        found: &mut Collector,
    ) {
        let children = self.children(node);
        let extents = &self.extents[node.split as usize];
        // Most arms hold a handful each, and are quicker as one bucket.
        let arms = node.start as usize..children[ARMS].start as usize;
        let (joined, first_lane) = if arms.len() <= BUCKET / 2 {
            self.pair_bucket(simd, arms.clone(), visitors, wanted, found);
            (arms, ARMS)
        } else {
            (0..0, 0)
        };

        let mut batch = Batch::EMPTY;
        for (lane, child) in children.iter().enumerate().skip(first_lane) {
            if child.total() == 0 {
                continue;
            }
            let extent = Boxes::splat(simd, extents.get(lane));
            batch.len = 0;
            for block in 0..visitors.block_count() {
                let eight = visitors.block(simd, block).within(extent);
                self.send(simd, eight, child, &mut batch, found);
            }
            if wanted == Wanted::All {
                let earlier = (1 << lane) - (1 << first_lane);
                let mut siblings = extents.load(simd).overlaps(extent).to_bitmask() & earlier;
                let mut slots = joined.clone();
                loop {
                    for block in blocks_of(&slots) {
                        let eight = self.labelled(simd, block, &slots).within(extent);
                        self.send(simd, eight, child, &mut batch, found);
                    }
                    match pop_bit(&mut siblings) {
                        Some(sibling) => slots = children[sibling].slots(),
                        None => break,
                    }
                }
            }
            if wanted == Wanted::All || batch.len > 0 {
                self.descend(simd, child, &batch, wanted, found);
            }
        }
    }

    #[inline(always)]
    fn labelled<S: Simd>(&self, simd: S, block: usize, slots: &Range<usize>) -> Labelled<S> {
        Labelled {
            boxes: self.blocks[block].load(simd),
            labels: u32x8::load_array_ref(simd, self.numbers(block)),
            used: lanes_among(simd, block, slots),
        }
    }

    #[inline(always)]
    fn pair_singly<S: Simd>(
        &self,
        simd: S,
        node: &QTNode,
        visitors: &Batch,
        found: &mut Collector,
    ) {
        for at in 0..visitors.len.min(CAPACITY) {
            let mut cursor = Cursor::new(visitors.rect(at), Some(node));
            while let Some(mut hits) = cursor.advance(simd, self) {
                while let Some(slot) = hits.pop() {
                    found.push(visitors.labels[at], slot);
                }
            }
        }
    }

    #[inline(never)]
    fn pair_bucket<S: Simd>(
        &self,
        simd: S,
        slots: Range<usize>,
        visitors: &Batch,
        wanted: Wanted,
        found: &mut Collector,
    ) {
        if slots.is_empty() {
            return;
        }
        simd.vectorize(
            #[inline(always)]
            || {
                for block in 0..visitors.block_count() {
                    let columns = columns(visitors.block(simd, block), &visitors.labels, block);
                    found.test(simd, columns, &self.blocks, slots.clone(), u64::MAX);
                }
                found.drain(&visitors.labels);
                if wanted == Wanted::All {
                    for block in blocks_of(&slots) {
                        let columns =
                            columns(self.labelled(simd, block, &slots), &self.order, block);
                        let later = slots.start.max(block * LANES)..slots.end;
                        found.test(simd, columns, &self.blocks, later, BELOW_DIAGONAL);
                    }
                    found.drain(&self.order);
                }
            },
        );
    }
}

#[inline(always)]
fn columns<S: Simd>(eight: Labelled<S>, labels: &[u32], block: usize) -> Columns<'_, S> {
    Columns {
        boxes: eight.boxes,
        used: eight.used.to_bitmask(),
        labels,
        block,
    }
}
