//! Finds the colliders that may meet in this step, and links them in a fixed order.

use super::SceneCollision;
use super::frame::{Detail, Extra, MoverFlags};
use super::index::{CROWDED, GENERAL, TREE_COUNT, reset};
use super::links::LastTerms;
use super::pieces::Identity;
use super::proxies::Describe;

use crate::error::Error;
use crate::limits::{MAX_PAIRS, PAIRS_PER_COLLIDER};
use crate::math::Rect;
use crate::quadtree::{QuadTree, Search};
use crate::storage::{Both, CountingSort, LEAD, reserve_snugly};

/// In an overcrowded step, a collider that overlaps this many of its own size is set aside.
const CROWD: u32 = 48;

/// With this many proxies to each pair, comparing sorts the pairs sooner than counting does.
const SPARSE: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Candidates {
    pairs: Vec<[u32; 2]>,
    sorter: CountingSort<[u32; 2]>,
    probes: QuadTree<u32>,
    pub terms: LastTerms,
    /// The serial and row of each collider near one proxy.
    pub near: Vec<(u64, u32)>,
    /// What a mover is linked with already.
    pub known: Vec<[Identity; 2]>,

    pub limit: usize,
    pub overflowed: bool,
}

impl Candidates {
    pub fn release(&mut self) {
        (self.pairs, self.sorter) = Default::default();
    }
}

impl SceneCollision {
    /// Links the movers with all that they may meet. It may wake sleepers, who must then join.
    pub(crate) fn find_links(&mut self, describe: Describe<'_>) {
        let count = self.frame.proxies.len();
        self.candidates.limit = MAX_PAIRS + PAIRS_PER_COLLIDER * count;
        (self.candidates.overflowed, self.candidates.terms) = (false, LastTerms::default());
        if !self.pair_moving() {
            self.candidates.overflowed = true;
            self.set_crowds_aside();
            self.pair_moving();
        }
        self.link_moving();
        self.link_still(describe);
        self.release_search();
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
            self.frame.extras[proxy] = Extra::with_detail(self.frame.details.add(detail));
        }
    }

    /// Links the pairs in order of creation, so that nothing depends on the shape of a tree.
    fn link_moving(&mut self) {
        let (mut pairs, count) = (
            std::mem::take(&mut self.candidates.pairs),
            self.frame.proxies.len(),
        );
        pairs
            .iter_mut()
            .for_each(|[a, b]| (*a, *b) = ((*a).min(*b), (*a).max(*b)));
        if pairs.len() < count / SPARSE {
            pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        } else {
            self.candidates
                .sorter
                .sort(&mut pairs, count, |pair| pair[1]);
            self.candidates
                .sorter
                .sort(&mut pairs, count, |pair| pair[0]);
        }
        reserve_snugly(&mut self.frame.links, pairs.len());
        let is_large = self.frame.is_large();
        for (place, &[first, second]) in pairs.iter().enumerate() {
            if is_large && let Some(ahead) = pairs.get(place..=place + 2 * LEAD) {
                self.frame.prefetch_proxies(ahead[2 * LEAD]);
                self.frame.prefetch_movers(ahead[LEAD]);
            }
            self.link(first, second);
            if place % LEAD == 0 {
                self.measure_first();
            }
        }
        self.candidates.pairs = pairs;
    }

    fn link_still(&mut self, describe: Describe<'_>) {
        let Candidates {
            pairs,
            sorter,
            probes,
            limit,
            overflowed,
            ..
        } = &mut self.candidates;
        pairs.clear();
        if self.index.still.is_empty() {
            return;
        }
        for moving in self.index.moving.iter().filter(|moving| !moving.is_empty()) {
            *overflowed |=
                !self
                    .index
                    .still
                    .collect_pairs_with(&moving.tree, probes, pairs, *limit);
        }
        if pairs.len() < self.frame.proxies.len() / SPARSE {
            pairs.sort_unstable_by_key(|&[proxy, _]| proxy);
        } else {
            sorter.sort(pairs, self.frame.proxies.len(), |&[proxy, _]| proxy);
        }
        let (pairs, mut done) = (std::mem::take(pairs), 0);
        for group in pairs.chunk_by(|a, b| a[0] == b[0]) {
            for ahead in pairs[done..].windows(LEAD + 1).take(group.len()) {
                self.store.colliders.prefetch(ahead[LEAD][1]);
                self.frame.proxy_of.prefetch(ahead[LEAD][1]);
                self.store
                    .objects
                    .prefetch(self.store.colliders[ahead[LEAD / 2][1]].object);
            }
            done += group.len();
            let (proxy, near) = (group[0][0], &mut self.candidates.near);
            near.clear();
            near.extend(group.iter().map(|&[_, collider]| (0, collider)));
            self.sift_near(proxy);
            for place in 0..self.candidates.near.len() {
                let other = self.enlist(self.candidates.near[place].1, describe);
                self.link(proxy, other);
                self.wake_if_threatened(proxy, other);
            }
        }
        self.candidates.pairs = pairs;
    }

    /// Leaves in `near` the colliders that a proxy can meet, oldest first.
    #[inline]
    pub(super) fn sift_near(&mut self, proxy: u32) {
        let masks = &self.classes[self.frame.proxies[proxy].class].masks;
        self.candidates.near.retain_mut(|(serial, collider)| {
            let row = &self.store.colliders[*collider];
            *serial = row.serial;
            self.classes[row.class].traits.is_enabled && masks.meet(&self.classes[row.class].masks)
        });
        self.candidates
            .near
            .sort_unstable_by_key(|&(serial, _)| serial);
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
