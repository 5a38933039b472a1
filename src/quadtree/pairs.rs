//! Listing overlapping pairs, from the root down.
//!
//! Each node is handed its *visitors*: the boxes from outside it that reach its extent. A child's
//! visitors come from its parent's, and from its earlier siblings' elements. Arms come before
//! quarters, and quarters do not overlap, so in the main it is straddlers that are carried down.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::batch::{Batch, Elements, Probes, Source};
use super::block::{LANES, with_simd};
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

/// One of several searches that together find each pair once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub place: usize,
    pub of: usize,
}

impl Share {
    pub const WHOLE: Self = Self { place: 0, of: 1 };

    fn among(self, len: usize) -> Range<usize> {
        len * self.place / self.of..len * (self.place + 1) / self.of
    }
}

struct Walk<'a, S> {
    simd: S,
    index: &'a Index,
    /// It takes the buckets that begin in these slots.
    share: Range<usize>,
    sieve: Sieve<'a>,
}

impl Index {
    /// Gives the numbers of each overlapping pair once. Returns false if the sink stopped it.
    pub fn pairs(&self, share: Share, sink: &mut Sink) -> bool {
        let mut singles = self.tail();
        if singles.start <= FEW {
            singles.start = 0;
        } else if !dispatch!(Level::new(), simd => Walk::new(simd, self, share, sink).pair_elements())
        {
            return false;
        }
        singles.skip(share.place).step_by(share.of).all(|late| {
            let mut others = self.overlapping(self.rects[late]);
            others.all(|other| other as usize >= late || sink(&[[other, late as u32]]))
        })
    }

    /// Gives each probe's label with the number of each element that it overlaps. Returns false if
    /// the sink stopped it.
    pub fn pairs_with(
        &self,
        rects: &[Rect],
        labels: &[u32],
        share: Share,
        sink: &mut Sink,
    ) -> bool {
        if rects.len() <= FEW || !self.tail().is_empty() || self.nodes.is_empty() {
            return (rects.iter().zip(labels).skip(share.place).step_by(share.of))
                .all(|(&probe, &label)| self.overlapping(probe).all(|own| sink(&[[label, own]])));
        }
        let probes = Probes { rects, labels };
        dispatch!(Level::new(), simd => Walk::new(simd, self, share, sink).pair_probes(&probes))
    }
}

impl<'a, S: Simd> Walk<'a, S> {
    #[inline(always)]
    fn new(simd: S, index: &'a Index, share: Share, sink: &'a mut Sink<'a>) -> Self {
        let (share, sieve) = (share.among(index.nodes[0].total()), Sieve::new(sink));
        Self {
            simd,
            index,
            share,
            sieve,
        }
    }

    fn pair_elements(&mut self) -> bool {
        self.descend(
            &self.measured(self.index.nodes[0]),
            &Batch::EMPTY,
            Wanted::All,
        );
        self.sieve.flush()
    }

    fn pair_probes(&mut self, probes: &Probes) -> bool {
        let (root, mut batch) = (self.measured(self.index.nodes[0]), Batch::EMPTY);
        self.send(probes, &root, &mut batch);
        self.descend(&root, &batch, Wanted::WithVisitors);
        self.sieve.flush()
    }

    fn measured(&self, node: QTNode) -> Part {
        let extent = with_simd!(self.simd, self.index.measure(self.simd, &node));
        Part { node, extent }
    }

    fn elements(&self, slots: Range<usize>) -> Elements<'a> {
        let index = self.index;
        Elements { index, slots }
    }

    /// Adds the boxes that reach a part to its visitors. A full batch goes on ahead.
    #[inline]
    fn send(&mut self, source: &impl Source, part: &Part, batch: &mut Batch) {
        let mut blocks = source.blocks();
        while !blocks.is_empty() && !self.sieve.stopped {
            batch.fill(self.simd, source, &mut blocks, part.extent);
            if !blocks.is_empty() {
                self.descend(part, batch, Wanted::WithVisitors);
                batch.len = 0;
            }
        }
    }

    fn descend(&mut self, part: &Part, visitors: &Batch, wanted: Wanted) {
        if self.sieve.stopped || part.node.total() == 0 {
            return;
        }
        let is_own = self.share.contains(&part.node.slots().start);
        if wanted == Wanted::WithVisitors && visitors.len <= FEW {
            if is_own {
                with_simd!(self.simd, self.pair_singly(&part.node, visitors));
            }
        } else if part.node.total() <= BUCKET {
            if is_own {
                with_simd!(self.simd, self.pair_bucket(part, visitors, wanted));
            }
        } else if part.node.has_children() {
            self.pair_children(part, visitors, wanted);
        } else {
            self.pair_long_leaf(&part.node, visitors, wanted);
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
        let (elements, strips) = (self.elements(part.node.slots()), Strips::over(part.extent));
        for (at, block) in elements.blocks().enumerate() {
            (self.sieve).seat(at * LANES, elements.block(self.simd, block), strips);
        }
        let first = elements.slots.start % LANES;
        let own = first..first + elements.slots.len();
        for block in visitors.blocks() {
            let eight = visitors.block(self.simd, block);
            self.sieve.seat(own.end + block * LANES, eight, strips);
        }
        let visitors = own.end..own.end + visitors.len;
        (self.sieve).sift(self.simd, own, visitors, wanted == Wanted::All);
    }

    #[inline(never)]
    fn pair_children(&mut self, parent: &Part, visitors: &Batch, wanted: Wanted) {
        let children = self.index.children(&parent.node);
        let extents = &self.index.extents[parent.node.split as usize];
        let mut parts: [Part; LANES] = std::array::from_fn(|lane| Part {
            node: children[lane],
            extent: extents.get(lane),
        });

        // Most arms hold a handful each, and are quicker as one bucket.
        let arms = parent.node.start as usize..children[ARMS].start as usize;
        let mut first = 0;
        if wanted == Wanted::All && arms.len() <= BUCKET / 2 {
            first = ARMS - 1;
            parts[first] = Part {
                node: parent.node.run(arms),
                extent: (parts[..ARMS].iter()).fold(Rect::EMPTY, |all, arm| all.union(arm.extent)),
            };
        }

        let (parts, mut batch) = (&parts[first..], Batch::EMPTY);
        for (at, part) in parts.iter().enumerate() {
            let siblings = (parts[..at].iter()).filter(|other| other.extent.overlaps(part.extent));
            let earlier = siblings.map(|sibling| sibling.node.slots());
            self.pair_part(part, visitors, earlier, wanted, &mut batch);
        }
    }

    /// A leaf that was not allowed to split is taken a bucket at a time.
    #[cold]
    fn pair_long_leaf(&mut self, leaf: &QTNode, visitors: &Batch, wanted: Wanted) {
        let (slots, mut batch) = (leaf.slots(), Batch::EMPTY);
        for start in slots.clone().step_by(BUCKET) {
            let piece = self.measured(leaf.run(start..slots.end.min(start + BUCKET)));
            self.pair_part(
                &piece,
                visitors,
                std::iter::once(slots.start..start),
                wanted,
                &mut batch,
            );
        }
    }

    /// Gathers a part's visitors in `batch`, from its parent's and from `earlier` slots, and descends.
    #[inline]
    fn pair_part(
        &mut self,
        part: &Part,
        visitors: &Batch,
        earlier: impl Iterator<Item = Range<usize>>,
        wanted: Wanted,
        batch: &mut Batch,
    ) {
        let slots = part.node.slots();
        if part.extent == Rect::EMPTY
            || slots.end <= self.share.start
            || slots.start >= self.share.end
        {
            return;
        }
        batch.len = 0;
        self.send(visitors, part, batch);
        if wanted == Wanted::All {
            earlier.for_each(|slots| self.send(&self.elements(slots), part, batch));
        }
        self.descend(part, batch, wanted);
    }
}
