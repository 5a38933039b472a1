//! Finds the colliders that may meet in this step, and links them in a fixed order.

use super::SceneCollision;
use super::frame::{Detail, Extra, MoverFlags};
use super::index::{CROWDED, GENERAL, TREE_COUNT, reset};
use super::proxies::Describe;

use crate::error::Error;
use crate::limits::{MAX_PAIRS, PAIRS_PER_COLLIDER};
use crate::math::Rect;
use crate::quadtree::Search;
use crate::storage::{BATCH, Both, counts_to_starts, fetch_ahead, reserve_snugly};

/// In an overcrowded step, a collider that overlaps this many of its own size is set aside.
const CROWD: u32 = 48;

#[derive(Debug, Default)]
pub(super) struct Candidates {
    pairs: Vec<[u32; 2]>,
    /// For the counting sort: where each proxy's partners end.
    ends: Vec<u32>,
    partners: Vec<u32>,
    /// A moving proxy, and the serial and row of a collider near it.
    pub near: Vec<(u32, u64, u32)>,
    /// What a mover is linked with already.
    pub known: Vec<[super::links::Identity; 2]>,
    pub pieces: Vec<u32>,
    pub limit: usize,
    pub overflowed: bool,
}

impl SceneCollision {
    /// Links the movers with all that they may meet. It may wake sleepers, who must then join.
    pub(crate) fn find_links(&mut self, describe: Describe<'_>) {
        let count = self.frame.proxies.len();
        self.candidates.limit = MAX_PAIRS + PAIRS_PER_COLLIDER * count;
        self.candidates.overflowed = false;
        if !self.pair_moving() {
            self.candidates.overflowed = true;
            self.set_crowds_aside();
            self.pair_moving();
        }
        self.sort_candidates(count);
        let total = self.candidates.partners.len();
        reserve_snugly(&mut self.frame.links, total);
        let (mut first, partners) = (0, std::mem::take(&mut self.candidates.partners));
        for (start, batch) in (0..).step_by(BATCH).zip(partners.chunks(BATCH)) {
            fetch_ahead(batch, |&proxy| self.frame.sample_proxy(proxy));
            for (place, &second) in (start..).zip(batch) {
                while self.candidates.ends[first] <= place {
                    first += 1;
                }
                self.link(first as u32, second);
            }
            self.measure_first();
        }
        self.candidates.partners = partners;
        self.link_still(describe);
        self.measure_first();
    }

    /// Reports overcrowding when it begins.
    pub(crate) fn check_crowding(&mut self) -> Result<(), Error> {
        let was_overcrowded =
            std::mem::replace(&mut self.is_overcrowded, self.candidates.overflowed);
        if self.is_overcrowded && !was_overcrowded {
            Err(Error::Overcrowded {
                limit: self.candidates.limit,
            })
        } else {
            Ok(())
        }
    }

    /// Returns whether all the pairs fitted.
    fn pair_moving(&mut self) -> bool {
        let Candidates { pairs, limit, .. } = &mut self.candidates;
        pairs.clear();
        let trees = &mut self.index.moving;
        for (index, moving) in trees.iter_mut().enumerate() {
            if index == GENERAL || !moving.is_empty() {
                moving.tree.build();
            }
        }
        let mut fitted = trees[GENERAL].tree.collect_pairs(pairs, *limit);
        for second in 1..TREE_COUNT {
            let (earlier, [later, ..]) = trees.split_at_mut(second) else {
                continue;
            };
            for earlier in earlier {
                if earlier.is_empty() || later.is_empty() || !earlier.masks.meet(&later.masks) {
                    continue;
                }
                let (few, many) = if earlier.tree.len() < later.tree.len() {
                    (&earlier.tree, &mut later.tree)
                } else {
                    (&later.tree, &mut earlier.tree)
                };
                fitted &= many.collect_pairs_with(few.rects(), few.values(), pairs, *limit);
            }
        }
        fitted
    }

    /// Moves the colliders that are heaped on each other to a tree that is not paired with itself.
    #[cold]
    fn set_crowds_aside(&mut self) {
        let area = |rect: &Rect| rect.size().x * rect.size().y;
        let bounds: Vec<Rect> = (0..self.frame.proxies.count())
            .map(|proxy| self.bounds_of(proxy))
            .collect();
        let general = &self.index.moving[GENERAL];
        let is_crowded = |proxy: u32| {
            let (own, mut rivals, mut seen) = (bounds[proxy as usize], 0, 0);
            // A wall is overlapped by many, but they are small, and it must go on blocking them.
            general.tree.visit_rect(own, &mut |other| {
                rivals += u32::from(4.0 * area(&bounds[other as usize]) >= area(&own));
                seen += 1;
                rivals < CROWD && seen < 32 * CROWD
            });
            rivals >= CROWD
        };
        let verdicts: Vec<(u32, bool)> = general
            .tree
            .values()
            .iter()
            .map(|&proxy| (proxy, is_crowded(proxy)))
            .collect();

        self.index.moving[CROWDED].masks = general.masks;
        for tree in [GENERAL, CROWDED] {
            reset(&mut self.index.moving[tree].tree, self.activity.view);
        }
        for (proxy, is_crowded) in verdicts {
            let bounds = bounds[proxy as usize];
            self.index.moving[if is_crowded { CROWDED } else { GENERAL }]
                .tree
                .push(proxy, bounds);
            let detail = Detail::Whole {
                bounds,
                is_tile_map: self.is_tile_map(proxy),
                is_crowded,
            };
            self.frame.proxies[proxy].extra = Extra::with_detail(self.frame.details.add(detail));
        }
    }

    /// Orders the pairs by creation, so that nothing depends on the shape of a tree.
    fn sort_candidates(&mut self, proxy_count: usize) {
        let Candidates {
            pairs,
            ends,
            partners,
            ..
        } = &mut self.candidates;
        ends.clear();
        reserve_snugly(ends, proxy_count);
        ends.resize(proxy_count, 0);
        reserve_snugly(partners, pairs.len());
        partners.resize(pairs.len(), 0);
        pairs
            .iter()
            .for_each(|&[a, b]| ends[a.min(b) as usize] += 1);
        counts_to_starts(ends);
        for &[a, b] in pairs.iter() {
            let end = &mut ends[a.min(b) as usize];
            partners[*end as usize] = a.max(b);
            *end += 1;
        }
        let mut start = 0;
        for &end in ends.iter() {
            if end > start + 1 {
                partners[start as usize..end as usize].sort_unstable();
            }
            start = end;
        }
    }

    fn link_still(&mut self, describe: Describe<'_>) {
        if self.index.still.is_empty() {
            return;
        }
        let Candidates {
            pairs,
            near,
            limit,
            overflowed,
            ..
        } = &mut self.candidates;
        pairs.clear();
        for moving in self.index.moving.iter().filter(|moving| !moving.is_empty()) {
            *overflowed |= !self.index.still.collect_pairs_with(
                moving.tree.rects(),
                moving.tree.values(),
                pairs,
                *limit,
            );
        }
        near.clear();
        for batch in pairs.chunks(BATCH) {
            fetch_ahead(batch, |&[_, collider]| self.store.sample(collider));
            near.extend(batch.iter().filter_map(|&[proxy, collider]| {
                let row = &self.store.colliders[collider];
                let (own, other) = (
                    &self.classes[self.frame.proxies[proxy].class],
                    &self.classes[row.class],
                );
                (other.traits.is_enabled && own.masks.meet(&other.masks))
                    .then_some((proxy, row.serial, collider))
            }));
        }
        near.sort_unstable_by_key(|&(proxy, serial, _)| {
            u128::from(proxy) << 64 | u128::from(serial)
        });
        for place in 0..self.candidates.near.len() {
            let (proxy, _, collider) = self.candidates.near[place];
            let other = self.enlist(collider, describe);
            self.link(proxy, other);
            self.wake_if_threatened(proxy, other);
        }
    }

    /// Wakes a sleeper that a moving proxy may push, or that may push it.
    #[inline]
    fn wake_if_threatened(&mut self, proxy: u32, other: u32) {
        let [own, other] = [proxy, other].both(|proxy| (proxy, &self.frame.proxies[proxy]));
        let (mover, sleeper) = (
            &self.frame.movers[own.1.mover],
            &self.frame.movers[other.1.mover],
        );
        if !sleeper.flags.contains(MoverFlags::ASLEEP) {
            return;
        }
        let (class, other_class) = (&self.classes[own.1.class], &self.classes[other.1.class]);
        let is_solid =
            other_class.yields_to(class) || mover.mobility > 0.0 && class.yields_to(other_class);
        let are_paired = || {
            self.pairs
                .find([own.0, other.0].both(|proxy| self.index.colliders[proxy]))
                .is_some()
        };
        if is_solid && (mover.flags.contains(MoverFlags::RESTLESS) || are_paired()) {
            self.wake_if_asleep(sleeper.object);
        }
    }
}
