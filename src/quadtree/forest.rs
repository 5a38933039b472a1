//! An index that takes single inserts and removals without being rebuilt whole.
//!
//! New boxes wait in a list. Settling moves them to the smallest of a few trees, each four times the
//! size of the last, and a tree that would overflow is emptied into the next. A box is so rebuilt a
//! logarithmic number of times. A removed box is blanked where it lies.

use super::node::{BUCKET, QTNode};
use super::pairs::Share;
use super::search::Search;
use super::tree::QuadTree;
use crate::math::{Rect, Vec2};
use crate::storage::{clone_in_place, reserve_snugly};

/// How many times more a tier holds than the last. More means fewer trees, but more rebuilding.
const GROWTH: usize = 4;

/// Where a value's box is: a tier in the top four bits, and a slot in it below them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place(u32);

impl Place {
    const SLOT_BITS: u32 = 28;
    /// The tier of the boxes that wait. Twelve real ones hold more than `SLOT_BITS` can count.
    const WAITING: usize = 14;
    const ABSENT: Self = Self(u32::MAX);

    fn new(tier: usize, slot: usize) -> Self {
        assert!(slot >> Self::SLOT_BITS == 0, "too many still colliders");
        Self((tier << Self::SLOT_BITS | slot) as u32)
    }

    fn tier_and_slot(self) -> (usize, usize) {
        (
            (self.0 >> Self::SLOT_BITS) as usize,
            (self.0 % (1 << Self::SLOT_BITS)) as usize,
        )
    }
}

#[derive(Debug)]
struct Tier {
    tree: QuadTree<u32>,
    /// How many of the tree's elements are not blanked.
    live: usize,
}

clone_in_place!(Tier { tree, live });

impl Tier {
    fn is_mostly_blank(&self) -> bool {
        self.live * 2 < self.tree.len()
    }

    /// Leaves the tree unbuilt.
    fn drop_blanks(&mut self) {
        let (index, values) = (&mut self.tree.index, &mut self.tree.values);
        index.nodes.clear();
        if self.live < values.len() {
            let mut rects = index.rects.iter();
            values.retain(|_| rects.next() != Some(&Rect::EMPTY));
            index.rects.retain(|&rect| rect != Rect::EMPTY);
        }
    }

    /// Empties `source` into this tier's tree.
    fn absorb(&mut self, source: &mut QuadTree<u32>) {
        let tree = &mut self.tree;
        if tree.is_empty() && source.len() > tree.values.capacity().max(1 << 16) {
            // A whole level that was inserted at once is not held twice.
            std::mem::swap(&mut tree.values, &mut source.values);
            std::mem::swap(&mut tree.index.rects, &mut source.index.rects);
        } else {
            tree.reserve(tree.len() + source.len());
            tree.values.extend_from_slice(source.values());
            tree.index.rects.extend_from_slice(source.rects());
        }
        source.clear();
        self.live = tree.len();
    }
}

/// The boxes of still colliders, by slot number.
#[derive(Debug, Default)]
pub(crate) struct Forest {
    /// Never built, and so scanned.
    waiting: QuadTree<u32>,
    tiers: Vec<Tier>,
    /// By value.
    places: Vec<Place>,
}

impl Clone for Forest {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Tiers that the source lacks are emptied, and keep their memory.
    fn clone_from(&mut self, source: &Self) {
        self.clear();
        self.waiting.clone_from(&source.waiting);
        self.places.clone_from(&source.places);
        let shared = self.tiers.len().min(source.tiers.len());
        self.tiers[..shared].clone_from_slice(&source.tiers[..shared]);
        self.tiers.extend_from_slice(&source.tiers[shared..]);
    }
}

impl Forest {
    /// Replaces any box that has this value. It can be found at once.
    pub fn insert(&mut self, value: u32, rect: Rect) {
        debug_assert!(rect.is_valid(), "{rect}");
        self.remove(value);
        let needed = value as usize + 1;
        if self.places.len() < needed {
            reserve_snugly(&mut self.places, needed);
            self.places.resize(needed, Place::ABSENT);
        }
        let at = self.waiting.len();
        self.places[value as usize] = Place::new(Place::WAITING, at);
        self.waiting.reserve(at + 1);
        self.waiting.push(value, rect);
    }

    pub fn contains(&self, value: u32) -> bool {
        self.places
            .get(value as usize)
            .is_some_and(|&place| place != Place::ABSENT)
    }

    /// Returns whether the value was there.
    #[inline]
    pub fn remove(&mut self, value: u32) -> bool {
        let Some(place) = self
            .places
            .get_mut(value as usize)
            .filter(|place| **place != Place::ABSENT)
        else {
            return false;
        };
        match std::mem::replace(place, Place::ABSENT).tier_and_slot() {
            (Place::WAITING, at) => {
                self.waiting.index.rects.swap_remove(at);
                self.waiting.values.swap_remove(at);
                if let Some(&moved) = self.waiting.values.get(at) {
                    self.places[moved as usize] = Place::new(Place::WAITING, at);
                }
            }
            (tier, slot) => {
                self.tiers[tier].tree.index.blank(slot);
                self.tiers[tier].live -= 1;
            }
        }
        true
    }

    /// Indexes the waiting boxes, and rebuilds any tree that is mostly blanks.
    pub fn settle(&mut self) {
        if !self.waiting.is_empty() {
            let target = self.tier_with_room();
            let (smaller, rest) = self.tiers.split_at_mut(target);
            rest[0].drop_blanks();
            rest[0].absorb(&mut self.waiting);
            for tier in smaller {
                tier.drop_blanks();
                rest[0].absorb(&mut tier.tree);
                tier.live = 0;
            }
            self.rebuild(target);
        }
        for tier in 0..self.tiers.len() {
            if self.tiers[tier].is_mostly_blank() {
                self.tiers[tier].drop_blanks();
                self.rebuild(tier);
            }
        }
    }

    /// The first tier that can hold its own boxes, those of all smaller tiers, and the waiting ones.
    fn tier_with_room(&mut self) -> usize {
        let (mut tier, mut total, mut capacity) = (0, self.waiting.len(), BUCKET);
        loop {
            if tier == self.tiers.len() {
                let tree = QuadTree::for_scene();
                self.tiers.push(Tier { tree, live: 0 });
            }
            total += self.tiers[tier].live;
            if total <= capacity {
                return tier;
            }
            tier += 1;
            capacity = capacity.saturating_mul(GROWTH);
        }
    }

    fn rebuild(&mut self, tier: usize) {
        let tree = &mut self.tiers[tier].tree;
        tree.build();
        for (slot, &number) in tree.index.order[..tree.len()].iter().enumerate() {
            self.places[tree.value(number) as usize] = Place::new(tier, slot);
        }
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
        self.places.clear();
        for tier in &mut self.tiers {
            tier.tree.clear();
            tier.live = 0;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.trees().next().is_none()
    }

    /// Appends each value of a built tree with each value here that it overlaps. Returns false, and
    /// stops soon, once `out` is longer than `limit`. `near` is scratch.
    pub fn collect_pairs_with(
        &mut self,
        other: &QuadTree<u32>,
        near: &mut QuadTree<u32>,
        out: &mut Vec<[u32; 2]>,
        limit: usize,
    ) -> bool {
        self.settle();
        // It is quicker to send the few down among the many, whichever they are.
        let (extent, most) = (other.index.extent(), other.len() / 2);
        near.clear();
        for tree in self.trees() {
            let (before, room) = (near.len(), most - near.len());
            for number in tree.index.overlapping(extent).take(room + 1) {
                near.push(tree.value(number), tree.rects()[number as usize]);
            }
            if near.len() > most {
                near.values.truncate(before);
                near.index.rects.truncate(before);
                tree.collect_pairs_with(other.rects(), other.values(), Share::WHOLE, out, limit);
            }
        }
        let first = out.len();
        other.collect_pairs_with(near.rects(), near.values(), Share::WHOLE, out, limit);
        out[first..].iter_mut().for_each(|pair| pair.reverse());
        out.len() <= limit
    }

    pub fn nodes(&self) -> impl Iterator<Item = &QTNode> {
        self.trees().flat_map(QuadTree::nodes)
    }

    /// The largest first, as it is the likeliest to shorten a search's reach.
    fn trees(&self) -> impl Iterator<Item = &QuadTree<u32>> {
        let settled = self.tiers.iter().rev().filter(|tier| tier.live > 0);
        let waiting = Some(&self.waiting).filter(|tree| !tree.is_empty());
        settled.map(|tier| &tier.tree).chain(waiting)
    }
}

impl Search for Forest {
    fn visit_rect(&self, rect: Rect, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        self.trees().all(|tree| tree.visit_rect(rect, visit))
    }

    fn visit_along(
        &self,
        origin: Vec2,
        translation: Vec2,
        half: Vec2,
        reach: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        self.trees().fold(reach, |reach, tree| {
            tree.visit_along(origin, translation, half, reach, visit)
        })
    }

    fn visit_nearest(&self, point: Vec2, reach: f32, visit: &mut dyn FnMut(u32) -> f32) -> f32 {
        (self.trees()).fold(reach, |reach, tree| tree.visit_nearest(point, reach, visit))
    }
}
