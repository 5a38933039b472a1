//! Listing overlapping pairs, from the root down.
//!
//! Each node is handed its *visitors*: the boxes from outside it that reach its extent. A child's
//! visitors come from its parent's, and from its earlier siblings' elements. Arms come before
//! quarters, and quarters do not overlap, so in the main it is straddlers that are carried down.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::batch::{Batch, Labelled};
use super::block::{Boxes, LANES, blocks_of, lanes_among, pop_bit};
use super::index::Index;
use super::node::{ARMS, BUCKET, QTNode};
use super::region::Cursor;
use super::sieve::{Sieve, Sink, Strips};
use crate::math::Rect;

/// Up to this many boxes are looked up faster one by one than together.
const FEW: usize = 12;

/// Which pairs to list in a node.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    WithVisitors,
    /// Those among its own elements too.
    All,
}

/// A node, or a run of elements treated as one, with its extent.
#[derive(Clone, Copy)]
struct Part {
    node: QTNode,
    extent: Rect,
}

struct Walk<'a, S> {
    simd: S,
    index: &'a Index,
    sieve: Sieve<'a>,
}

impl Index {
    /// Gives the numbers of each overlapping pair once. Returns false if the sink stopped it.
    pub fn pairs(&self, sink: &mut Sink) -> bool {
        let mut singles = self.tail();
        if singles.start <= FEW {
            singles.start = 0;
        } else if !dispatch!(Level::new(), simd => Walk::new(simd, self, sink).pair_elements()) {
            return false;
        }
        singles.all(|late| {
            let mut others = self.overlapping(self.rects[late]);
            others.all(|other| other as usize >= late || sink(&[[other, late as u32]]))
        })
    }

    /// Gives each probe's label with the number of each element that it overlaps. Returns false if
    /// the sink stopped it.
    pub fn pairs_with(&self, probes: &[Rect], labels: &[u32], sink: &mut Sink) -> bool {
        if probes.len() <= FEW || !self.tail().is_empty() || self.nodes.is_empty() {
            return (probes.iter().zip(labels))
                .all(|(&probe, &label)| self.overlapping(probe).all(|own| sink(&[[label, own]])));
        }
        dispatch!(Level::new(), simd => Walk::new(simd, self, sink).pair_probes(probes, labels))
    }
}

impl<'a, S: Simd> Walk<'a, S> {
    #[inline(always)]
    fn new(simd: S, index: &'a Index, sink: &'a mut Sink<'a>) -> Self {
        let sieve = Sieve::new(sink);
        Self { simd, index, sieve }
    }

    #[inline(always)]
    fn root(&self) -> Part {
        let node = self.index.nodes[0];
        let extent = self.index.measure(self.simd, &node);
        Part { node, extent }
    }

    #[inline(always)]
    fn pair_elements(&mut self) -> bool {
        self.descend(&self.root(), &Batch::EMPTY, Wanted::All);
        self.sieve.flush()
    }

    #[inline(always)]
    fn pair_probes(&mut self, probes: &[Rect], labels: &[u32]) -> bool {
        let (simd, root) = (self.simd, self.root());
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
            self.send(eight, &root, &mut batch);
        }
        self.descend(&root, &batch, Wanted::WithVisitors);
        self.sieve.flush()
    }

    /// Adds the boxes that reach a part to its visitors. A full batch goes on ahead.
    #[inline(always)]
    fn send(&mut self, mut eight: Labelled<S>, part: &Part, batch: &mut Batch) {
        eight.used &= eight.boxes.overlaps(Boxes::splat(self.simd, part.extent));
        batch.append(eight);
        if batch.is_full() {
            self.descend(part, batch, Wanted::WithVisitors);
            batch.len = 0;
        }
    }

    /// Recursion cannot be inlined, so each stage enables the CPU's features anew.
    #[inline(never)]
    fn descend(&mut self, part: &Part, visitors: &Batch, wanted: Wanted) {
        let simd = self.simd;
        if self.sieve.stopped || part.node.total() == 0 {
            return;
        }
        if wanted == Wanted::WithVisitors && visitors.len <= FEW {
            simd.vectorize(
                #[inline(always)]
                || self.pair_singly(&part.node, visitors),
            );
        } else if part.node.total() <= BUCKET {
            simd.vectorize(
                #[inline(always)]
                || self.pair_bucket(part, visitors, wanted),
            );
        } else if part.node.has_children() {
            simd.vectorize(
                #[inline(always)]
                || self.pair_children(part, visitors, wanted),
            );
        } else {
            simd.vectorize(
                #[inline(always)]
                || self.pair_long_leaf(&part.node, visitors, wanted),
            );
        }
    }

    #[inline(always)]
    fn pair_singly(&mut self, node: &QTNode, visitors: &Batch) {
        for at in 0..visitors.len {
            let (rect, label) = visitors.get(at);
            let mut cursor = Cursor::new(rect, Some(node));
            while let Some(mut hits) = cursor.advance(self.simd, self.index) {
                while let Some(slot) = hits.pop() {
                    self.sieve.push([label, self.index.order[slot]]);
                }
            }
        }
    }

    #[inline(always)]
    fn pair_bucket(&mut self, part: &Part, visitors: &Batch, wanted: Wanted) {
        let (slots, strips) = (part.node.slots(), Strips::over(part.extent));
        for (at, block) in blocks_of(&slots).enumerate() {
            (self.sieve).seat(at * LANES, self.labelled(block, &slots), strips);
        }
        let own = slots.start % LANES..slots.start % LANES + slots.len();
        for block in 0..visitors.block_count() {
            let eight = visitors.block(self.simd, block);
            self.sieve.seat(own.end + block * LANES, eight, strips);
        }
        let visitors = own.end..own.end + visitors.len;
        (self.sieve).sift(self.simd, own, visitors, wanted == Wanted::All);
    }

    #[inline(always)]
    fn pair_children(&mut self, parent: &Part, visitors: &Batch, wanted: Wanted) {
        let children = self.index.children(&parent.node);
        let extents = &self.index.extents[parent.node.split as usize];

        // Most arms hold a handful each, and are quicker as one bucket.
        let arms = parent.node.start as usize..children[ARMS].start as usize;
        let (joined, first_lane) = if wanted == Wanted::All && arms.len() <= BUCKET / 2 {
            let node = parent.node.share(arms.clone());
            self.descend(&Part { node, ..*parent }, visitors, wanted);
            (arms, ARMS)
        } else {
            (0..0, 0)
        };

        let mut batch = Batch::EMPTY;
        for (lane, &node) in children.iter().enumerate().skip(first_lane) {
            let extent = extents.get(lane);
            let met = (extents.load(self.simd)).overlaps(Boxes::splat(self.simd, extent));
            let mut siblings = met.to_bitmask() & ((1 << lane) - (1 << first_lane));
            let siblings = std::iter::from_fn(|| Some(children[pop_bit(&mut siblings)?].slots()));
            let earlier = std::iter::once(joined.clone()).chain(siblings);
            self.pair_part(
                &Part { node, extent },
                visitors,
                earlier,
                wanted,
                &mut batch,
            );
        }
    }

    /// A leaf that was not allowed to split is taken a bucket at a time.
    #[inline(always)]
    fn pair_long_leaf(&mut self, leaf: &QTNode, visitors: &Batch, wanted: Wanted) {
        let (slots, mut batch) = (leaf.slots(), Batch::EMPTY);
        for start in slots.clone().step_by(BUCKET) {
            let node = leaf.share(start..slots.end.min(start + BUCKET));
            let extent = self.index.measure(self.simd, &node);
            let earlier = std::iter::once(slots.start..start);
            self.pair_part(
                &Part { node, extent },
                visitors,
                earlier,
                wanted,
                &mut batch,
            );
        }
    }

    /// Gathers a part's visitors in `batch`, from its parent's and from `earlier` slots, and descends.
    #[inline(always)]
    fn pair_part(
        &mut self,
        part: &Part,
        visitors: &Batch,
        earlier: impl Iterator<Item = Range<usize>>,
        wanted: Wanted,
        batch: &mut Batch,
    ) {
        if self.sieve.stopped || part.extent == Rect::EMPTY {
            return;
        }
        batch.len = 0;
        for block in 0..visitors.block_count() {
            self.send(visitors.block(self.simd, block), part, batch);
        }
        if wanted == Wanted::All {
            for slots in earlier {
                for block in blocks_of(&slots) {
                    self.send(self.labelled(block, &slots), part, batch);
                }
            }
        }
        self.descend(part, batch, wanted);
    }

    #[inline(always)]
    fn labelled(&self, block: usize, slots: &Range<usize>) -> Labelled<S> {
        Labelled {
            boxes: self.index.blocks[block].load(self.simd),
            labels: u32x8::load_array_ref(self.simd, &self.index.order.as_chunks().0[block]),
            used: lanes_among(self.simd, block, slots),
        }
    }
}
