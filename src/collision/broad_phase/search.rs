//! Finds the colliders that may meet in this step, and lists them in a fixed order.

use super::BroadPhase;
use super::index::{CROWDED, GENERAL, MovingTree, reset};
use crate::collision::filter::LastFilter;
use crate::collision::narrow_phase::measure_first;
use crate::collision::pairs::PairMap;
use crate::limits::{MAX_PAIRS, PAIRS_PER_COLLIDER};
use crate::math::Rect;
use crate::quadtree::{QuadTree, Search, Share};
use crate::storage::{Both, CountingSort, LEAD, RowIndex, reserve_snugly};
use crate::tolerances::{CROWD, CROWD_AREA_RATIO, CROWD_SEARCH};
use crate::workers::Workers;
use crate::world::{ColliderIndex, Describe, Identity, ObjectIndex, ProxyIndex};

/// With this many proxies to each pair, comparing sorts the pairs sooner than counting does.
const SPARSE: usize = 16;

/// Fewer than this are paired sooner than a thread wakes.
const PROXIES_PER_THREAD: usize = 4_096;

/// The working memory of the broad phase. It holds nothing between steps.
#[derive(Debug, Default)]
pub(crate) struct PairSearch {
    pairs: Vec<[u32; 2]>,
    /// What each thread has found.
    shares: Vec<Vec<[u32; 2]>>,
    sorter: CountingSort<[u32; 2]>,
    probes: QuadTree<u32>,
    pub(super) filter: LastFilter,
    /// The serial and row of each collider near one proxy.
    pub(super) near: Vec<(u64, ColliderIndex)>,
    /// What a body is paired with already.
    pub(super) known: Vec<[Identity; 2]>,

    /// The sleepers that must be woken.
    pub threatened: Vec<ObjectIndex>,
    /// How many pairs the step has room for.
    pub limit: usize,
    pub overflowed: bool,
}

impl PairSearch {
    pub(super) fn is_known(&self, pair: [Identity; 2]) -> bool {
        self.known.binary_search(&pair).is_ok()
    }
}

impl BroadPhase<'_> {
    /// Pairs the moving bodies with all that they may meet, and lists the sleepers in their way.
    pub fn find_candidates(
        &mut self,
        pair_map: &PairMap,
        workers: &Workers,
        describe: Describe<'_>,
    ) {
        self.search.threatened.clear();
        let count = self.context.proxies.len();
        self.search.limit = MAX_PAIRS + PAIRS_PER_COLLIDER * count;
        (self.search.overflowed, self.search.filter) = (false, LastFilter::default());
        if !self.pair_moving(workers) {
            self.search.overflowed = true;
            self.set_crowds_aside();
            self.pair_moving(workers);
        }
        self.add_moving_candidates();
        self.add_still_candidates(pair_map, describe);

        measure_first(self.context);
    }

    /// Returns whether all the pairs fitted.
    fn pair_moving(&mut self, workers: &Workers) -> bool {
        let PairSearch {
            pairs,
            shares,
            limit,
            ..
        } = &mut self.search;
        pairs.clear();
        for (index, moving) in self.index.moving.iter_mut().enumerate() {
            if index == GENERAL || !moving.is_empty() {
                moving.tree.build();
            }
        }
        let trees = &self.index.moving;
        let of = workers
            .count()
            .min(self.context.proxies.len() / PROXIES_PER_THREAD);
        if of > 1 {
            shares.resize_with(of, Vec::new);
            workers.share(shares, |place, pairs| {
                pairs.clear();
                collect_pairs(trees, Share { place, of }, pairs, *limit);
            });
            // Which pairs an overcrowded step keeps must not depend on the threads.
            if shares.iter().map(Vec::len).sum::<usize>() <= *limit {
                shares
                    .iter()
                    .for_each(|share| pairs.extend_from_slice(share));
                return true;
            }
        }
        collect_pairs(trees, Share::WHOLE, pairs, *limit)
    }

    /// Moves the colliders that are piled on each other to a tree that is not paired with itself.
    #[cold]
    fn set_crowds_aside(&mut self) {
        let area = |rect: &Rect| rect.size().x * rect.size().y;
        let bounds: Vec<Rect> = self
            .context
            .proxies
            .indices()
            .map(|proxy| self.bounds_of(proxy))
            .collect();
        let general = &self.index.moving[GENERAL];
        let is_crowded = |proxy: ProxyIndex| {
            let (own, mut rivals, mut seen) = (bounds[proxy.get()], 0, 0);
            // A wall is overlapped by many, but they are small, and it must go on blocking them.
            general.tree.visit_rect(own, &mut |other| {
                rivals += u32::from(CROWD_AREA_RATIO * area(&bounds[other as usize]) >= area(&own));
                seen += 1;
                rivals < CROWD && seen < CROWD_SEARCH
            });
            rivals >= CROWD
        };
        let verdicts: Vec<(ProxyIndex, bool)> = general
            .tree
            .values()
            .iter()
            .map(|&proxy| (ProxyIndex(proxy), is_crowded(ProxyIndex(proxy))))
            .collect();

        self.index.moving[CROWDED].masks = general.masks;
        for tree in [GENERAL, CROWDED] {
            reset(&mut self.index.moving[tree].tree, self.world.activity.view);
        }
        for (proxy, is_crowded) in verdicts {
            let bounds = bounds[proxy.get()];
            self.index.moving[if is_crowded { CROWDED } else { GENERAL }]
                .tree
                .push(proxy.0, bounds);
            self.keep_bounds_aside(proxy, bounds, is_crowded);
        }
    }

    /// Adds the candidates in order of creation, so that nothing depends on the shape of a tree.
    fn add_moving_candidates(&mut self) {
        let (mut pairs, count) = (
            std::mem::take(&mut self.search.pairs),
            self.context.proxies.len(),
        );
        pairs
            .iter_mut()
            .for_each(|[a, b]| (*a, *b) = ((*a).min(*b), (*a).max(*b)));
        if pairs.len() < count / SPARSE {
            pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        } else {
            self.search.sorter.sort(&mut pairs, count, |pair| pair[1]);
            self.search.sorter.sort(&mut pairs, count, |pair| pair[0]);
        }
        reserve_snugly(&mut self.context.candidates, pairs.len());
        let is_large = self.context.is_large();
        for (place, &[first, second]) in pairs.iter().enumerate() {
            if is_large && let Some(ahead) = pairs.get(place..=place + 2 * LEAD) {
                self.context
                    .prefetch_proxies(ahead[2 * LEAD].both(ProxyIndex));
                self.context.prefetch_bodies(ahead[LEAD].both(ProxyIndex));
            }
            self.add_candidate(ProxyIndex(first), ProxyIndex(second));
            if place % LEAD == 0 {
                measure_first(self.context);
            }
        }
        self.search.pairs = pairs;
    }

    fn add_still_candidates(&mut self, pair_map: &PairMap, describe: Describe<'_>) {
        let PairSearch {
            pairs,
            sorter,
            probes,
            limit,
            overflowed,
            ..
        } = &mut self.search;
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
        if pairs.len() < self.context.proxies.len() / SPARSE {
            pairs.sort_unstable_by_key(|&[proxy, _]| proxy);
        } else {
            sorter.sort(pairs, self.context.proxies.len(), |&[proxy, _]| proxy);
        }
        let (pairs, mut done) = (std::mem::take(pairs), 0);
        for group in pairs.chunk_by(|a, b| a[0] == b[0]) {
            for ahead in pairs[done..].windows(LEAD + 1).take(group.len()) {
                self.world.colliders.prefetch(ColliderIndex(ahead[LEAD][1]));
                self.context
                    .proxy_of
                    .prefetch(ColliderIndex(ahead[LEAD][1]));
                self.world
                    .objects
                    .prefetch(self.world.colliders[ColliderIndex(ahead[LEAD / 2][1])].object);
            }
            done += group.len();
            let (proxy, near) = (ProxyIndex(group[0][0]), &mut self.search.near);
            near.clear();
            near.extend(
                group
                    .iter()
                    .map(|&[_, collider]| (0, ColliderIndex(collider))),
            );
            self.sift_near(proxy);
            for place in 0..self.search.near.len() {
                let other = self.enlist(self.search.near[place].1, describe);
                self.add_candidate(proxy, other);
                self.note_if_threatened(pair_map, proxy, other);
            }
        }
        self.search.pairs = pairs;
    }

    /// Leaves in `near` the colliders that a proxy can meet, oldest first.
    #[inline]
    pub(super) fn sift_near(&mut self, proxy: ProxyIndex) {
        let masks = &self.world.shared_properties[self.context.proxies[proxy].shared].masks;
        self.search.near.retain_mut(|(serial, collider)| {
            let row = &self.world.colliders[*collider];
            *serial = row.serial;
            self.world.shared_properties[row.shared]
                .properties
                .is_enabled
                && masks.meet(&self.world.shared_properties[row.shared].masks)
        });
        self.search.near.sort_unstable_by_key(|&(serial, _)| serial);
    }

    /// Lists a sleeper that a moving proxy may push, or that may push it.
    #[inline]
    fn note_if_threatened(&mut self, pair_map: &PairMap, proxy: ProxyIndex, other: ProxyIndex) {
        let [own, other] = [proxy, other].both(|proxy| (proxy, &self.context.proxies[proxy]));
        let (body, sleeper) = (
            &self.context.bodies[own.1.body],
            &self.context.bodies[other.1.body],
        );
        if !sleeper.is_asleep() {
            return;
        }
        let (shared, other_shared) = (
            &self.world.shared_properties[own.1.shared],
            &self.world.shared_properties[other.1.shared],
        );
        let is_solid =
            other_shared.yields_to(shared) || body.is_movable() && shared.yields_to(other_shared);
        let are_paired = || {
            pair_map
                .find([own.0, other.0].both(|proxy| self.context.colliders[proxy]))
                .is_some()
        };
        if is_solid && (body.is_restless() || are_paired()) {
            self.search.threatened.push(sleeper.object);
        }
    }
}

/// Lists the pairs within the general tree, and between any two. Returns whether they fitted.
fn collect_pairs(
    trees: &[MovingTree],
    share: Share,
    pairs: &mut Vec<[u32; 2]>,
    limit: usize,
) -> bool {
    let mut fitted = trees[GENERAL].tree.collect_pairs(share, pairs, limit);
    for (second, later) in trees.iter().enumerate() {
        for earlier in &trees[..second] {
            if earlier.is_empty() || later.is_empty() || !earlier.masks.meet(&later.masks) {
                continue;
            }
            let (few, many) = if earlier.tree.len() < later.tree.len() {
                (&earlier.tree, &later.tree)
            } else {
                (&later.tree, &earlier.tree)
            };
            fitted &= many.collect_pairs_with(few.rects(), few.values(), share, pairs, limit);
        }
    }
    fitted
}
