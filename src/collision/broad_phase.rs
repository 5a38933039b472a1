//! Finds the colliders that may meet in this step, and links them in a fixed order.

use super::SceneCollision;
use super::frame::{Detail, Extra, KEEP_TOUCH, Mover, MoverFlags, Proxy};
use super::index::{CROWDED, GENERAL, TREE_COUNT, reset};
use super::store::State;
use crate::error::Error;
use crate::limits::{MAX_PAIRS, PAIRS_PER_COLLIDER};
use crate::math::{DVec2, Rect};
use crate::quadtree::Search;
use crate::storage::reserve_snugly;

/// How far a body may be pushed off its path before it must look for neighbours again, in pixels.
pub(super) const MARGIN: f32 = 0.75;

/// With fewer objects than this, one tree is faster than several.
const FEW_OBJECTS: usize = 64;

/// In an overcrowded step, a collider that overlaps this many of its own size is set aside.
const CROWD: u32 = 48;

/// Says how a still object would respond to a push: its mobility and flags.
pub(crate) type Describe<'a> = &'a dyn Fn(u32) -> (f32, MoverFlags);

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
    /// Starts the frame anew, for `add_mover` to fill.
    pub(crate) fn begin_frame(&mut self) {
        self.admit_latecomers();
        self.frame.clear();
        self.index.begin_build(self.activity.view);
        self.index.still.settle();
        let count = self.activity.moving.len();
        reserve_snugly(&mut self.frame.movers, count);
        reserve_snugly(&mut self.frame.proxies, count);
        reserve_snugly(&mut self.index.colliders, count);
    }

    /// Adds a moving object. `slack` is how far it may go beyond its motion, in pixels.
    #[inline(always)]
    pub(crate) fn add_mover(
        &mut self,
        object: u32,
        motion: DVec2,
        mobility: f32,
        flags: MoverFlags,
        slack: f32,
    ) {
        let row = &mut self.store.objects[object];
        let (origin, angle) = (row.position, row.angle);
        let mover = self.frame.movers.add(Mover::new(
            object,
            origin,
            motion,
            mobility,
            flags | flags_for(row.state),
        ));
        row.mover = mover;
        let margin = slack
            + if mobility > 0.0 {
                MARGIN
            } else {
                KEEP_TOUCH as f32
            };

        let mut colliders = self.store.cursor(object);
        while let Some(collider) = colliders.next(&self.store) {
            let row = &mut self.store.colliders[collider];
            let class = &self.classes[row.class];
            if !class.traits.is_enabled {
                continue;
            }
            let tree = match class.tree {
                (tree, build) if build == self.index.build => tree,
                _ => {
                    let count = self.activity.moving.len();
                    let tree = self.index.choose_tree(
                        &class.masks,
                        count >= FEW_OBJECTS,
                        self.activity.view,
                    );
                    *self.classes.tree_mut(row.class) = (tree, self.index.build);
                    tree
                }
            };
            let hull = row.hull(angle, &mut self.frame.vertices);
            let bounds = hull.swept_bounds(origin, origin + motion, margin);
            let tree = &mut self.index.moving[tree].tree;
            let extra = match row.shape.tile_map() {
                None => Extra::in_tree(tree.values().len()),
                Some(_) => Extra::with_detail(self.frame.details.add(Detail::Whole {
                    bounds,
                    is_tile_map: true,
                    is_crowded: false,
                })),
            };
            row.proxy = self.frame.proxies.add(Proxy {
                hull,
                mover,
                class: row.class,
                extra,
            });
            self.index.colliders.push(collider);
            tree.push(row.proxy, bounds);
        }
    }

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
        let mut start = 0;
        for first in 0..count {
            let end = self.candidates.ends[first];
            for place in start..end {
                self.link(first as u32, self.candidates.partners[place as usize]);
            }
            start = end;
        }
        self.link_still(describe);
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
        let mut total = 0;
        for end in ends.iter_mut() {
            total += std::mem::replace(end, total);
        }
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
        near.extend(pairs.iter().filter_map(|&[proxy, collider]| {
            let row = &self.store.colliders[collider];
            let (own, other) = (
                &self.classes[self.frame.proxies[proxy].class],
                &self.classes[row.class],
            );
            (other.traits.is_enabled && own.masks.meet(&other.masks))
                .then_some((proxy, row.serial, collider))
        }));
        near.sort_unstable();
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
        let [own, other] = [proxy, other].map(|proxy| (proxy, &self.frame.proxies[proxy]));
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
                .find([own.0, other.0].map(|proxy| self.index.colliders[proxy]))
                .is_some()
        };
        if is_solid && (mover.flags.contains(MoverFlags::RESTLESS) || are_paired()) {
            self.wake_if_asleep(sleeper.object);
        }
    }

    /// The proxy of any collider. A still one joins the frame the first time that it is needed.
    #[inline]
    pub(super) fn enlist(&mut self, collider: u32, describe: Describe<'_>) -> u32 {
        let row = &mut self.store.colliders[collider];
        if self.index.colliders.at(row.proxy) == Some(&collider) {
            return row.proxy;
        }
        let owner = &mut self.store.objects[row.object];
        if self
            .frame
            .movers
            .at(owner.mover)
            .is_none_or(|mover| mover.object != row.object)
        {
            let (mut mobility, flags) = describe(row.object);
            if owner.state.intersects(State::FROZEN | State::STRANDED) {
                mobility = 0.0;
            }
            let flags = flags | flags_for(owner.state);
            owner.mover = self.frame.movers.add(Mover::new(
                row.object,
                owner.position,
                DVec2::ZERO,
                mobility,
                flags,
            ));
        }
        let hull = row.hull(owner.angle, &mut self.frame.vertices);
        let extra = match row.shape.tile_map() {
            None => Extra::NONE,
            Some(_) => Extra::with_detail(self.frame.details.add(Detail::Whole {
                bounds: Rect::EMPTY,
                is_tile_map: true,
                is_crowded: false,
            })),
        };
        row.proxy = self.frame.proxies.add(Proxy {
            hull,
            mover: owner.mover,
            class: row.class,
            extra,
        });
        self.index.colliders.push(collider);
        row.proxy
    }
}

#[inline(always)]
fn flags_for(state: State) -> MoverFlags {
    let mut flags = MoverFlags::empty();
    flags.set(MoverFlags::FROZEN, state.contains(State::FROZEN));
    flags.set(MoverFlags::ASLEEP, state.contains(State::ASLEEP));
    flags.set(MoverFlags::IGNORES, state.contains(State::IGNORES));
    flags.set(
        MoverFlags::PLACED | MoverFlags::RESTLESS,
        state.contains(State::PLACED),
    );
    flags
}
