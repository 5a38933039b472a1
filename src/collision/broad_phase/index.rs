//! Every spatial index of a scene. Between them they cover all colliders, at all times.

use std::sync::{Mutex, MutexGuard, PoisonError};

use prefetch_index::prefetch_index;

use crate::math::Rect;
use crate::quadtree::{Forest, QTNode, QuadTree, Search};
use crate::storage::{RowIndex, Rows, clone_in_place};
use crate::world::{ColliderIndex, Masks, PropertiesIndex, ProxyIndex, Violation, World, require};

/// The tree whose colliders are paired with each other.
pub(super) const GENERAL: usize = 0;

/// The tree for colliders that are too crowded to pair with each other.
pub(super) const CROWDED: usize = TREE_COUNT - 1;

/// Each tree between those two holds colliders that all ignore each other, such as bullets.
pub(super) const TREE_COUNT: usize = 5;

/// Scanning this many enlarged proxies in each search is cheaper than indexing them one by one.
const ENLARGED_SCANNED: u32 = 32;

/// A tree of moving colliders, rebuilt in each step. Its values are rows of the step context's
/// proxies.
#[derive(Debug)]
pub(super) struct MovingTree {
    pub tree: QuadTree<u32>,
    /// The filters of everything in it, merged.
    pub masks: Masks,
}

clone_in_place!(MovingTree { tree, masks });

impl Default for MovingTree {
    fn default() -> Self {
        Self {
            tree: QuadTree::for_scene(),
            masks: Masks::default(),
        }
    }
}

impl MovingTree {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tree.values().is_empty()
    }
}

/// Moving colliders that are no longer where the step's trees have them.
///
/// They are indexed only when a query comes, so a game that never asks never pays.
#[derive(Debug, Default)]
pub(super) struct Displaced {
    pub forest: Forest,
    waiting: Vec<ColliderIndex>,
    /// One bit for each collider row.
    is_waiting: Vec<u64>,
    /// How many enlarged proxies the forest has taken since it last settled.
    unsettled: u32,
}

clone_in_place!(Displaced {
    forest,
    waiting,
    is_waiting,
    unsettled
});

impl Displaced {
    fn catch_up(&mut self, world: &World) {
        for collider in self.waiting.drain(..) {
            self.is_waiting[collider.get() / 64] = 0;
            if world.colliders[collider].shared != PropertiesIndex::NONE {
                self.forest.insert(collider.0, world.bounds(collider));
            }
        }
        self.forest.settle();
    }
}

/// Lets queries bring [`Displaced`] up to date through a shared reference.
#[derive(Debug, Default)]
struct Shared(Mutex<Displaced>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Displaced> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn get_mut(&mut self) -> &mut Displaced {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Shared {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }

    fn clone_from(&mut self, source: &Self) {
        self.get_mut().clone_from(&source.lock());
    }
}

#[derive(Debug, Default)]
pub(crate) struct SpatialIndex {
    pub(super) moving: [MovingTree; TREE_COUNT],
    /// The collider behind each proxy in those trees. Queries need it after the step has ended.
    pub(super) colliders: Rows<ProxyIndex, ColliderIndex>,
    /// Static, sleeping and frozen colliders.
    pub still: Forest,
    displaced: Shared,
    collider_count: usize,
    pub(super) choices: TreeChoices,
}

clone_in_place!(SpatialIndex {
    moving,
    colliders,
    still,
    displaced, collider_count; scratch choices });

/// Which of the moving trees holds the colliders of each row of shared properties.
#[derive(Debug, Default)]
pub(super) struct TreeChoices {
    /// The tree, and the build that chose it.
    trees: Rows<PropertiesIndex, (usize, u64)>,
    build: u64,
}

impl TreeChoices {
    fn begin_build(&mut self, property_rows: usize) {
        self.build += 1;
        self.trees.resize(property_rows, (GENERAL, 0));
    }

    /// `None` until this build has chosen.
    #[inline(always)]
    pub fn get(&self, shared: PropertiesIndex) -> Option<usize> {
        let (tree, build) = self.trees[shared];
        (build == self.build).then_some(tree)
    }

    /// For properties that a proxy in a tree has.
    #[inline(always)]
    pub fn chosen(&self, shared: PropertiesIndex) -> usize {
        self.trees[shared].0
    }

    pub fn set(&mut self, shared: PropertiesIndex, tree: usize) {
        self.trees[shared] = (tree, self.build);
    }
}

impl SpatialIndex {
    /// Indexes a world that has taken no step.
    #[cfg(feature = "serde")]
    pub fn of(world: &World) -> Self {
        let mut index = Self {
            collider_count: world.collider_count(),
            ..Self::default()
        };
        for collider in world.live_colliders() {
            if world.owner(collider).is_moving() {
                index.mark_displaced(collider);
            } else {
                index.still.insert(collider.0, world.bounds(collider));
            }
        }
        index.still.settle();
        index
    }

    pub fn collider_count(&self) -> usize {
        self.collider_count
    }

    pub fn add_collider(&mut self, collider: ColliderIndex) {
        self.collider_count += 1;
        self.mark_displaced(collider);
    }

    /// The other indexes may go on naming it until the next build.
    pub fn remove_collider(&mut self, collider: ColliderIndex) {
        self.collider_count -= 1;
        self.still.remove(collider.0);
    }

    #[inline(always)]
    pub fn prefetch_bounds(&self, place: usize) {
        prefetch_index(self.moving[GENERAL].tree.rects(), place);
    }

    pub fn check_invariants(&self, world: &World) -> Result<(), Violation> {
        require(
            self.collider_count == world.collider_count(),
            "the quadtrees count every collider",
            self.collider_count,
        )?;
        world.live_colliders().try_for_each(|collider| {
            require(
                self.still.contains(collider.0) != world.owner(collider).is_moving(),
                "a collider is in the still quadtrees just when its object is still",
                collider,
            )
        })
    }

    /// Empties the moving trees. With no `view`, each is fitted round what it gets.
    pub(super) fn begin_build(&mut self, property_rows: usize, view: Option<Rect>) {
        self.choices.begin_build(property_rows);
        self.colliders.clear();
        for (index, moving) in self.moving.iter_mut().enumerate() {
            if index == GENERAL || !moving.is_empty() {
                moving.masks = Masks::default();
                reset(&mut moving.tree, view);
            }
        }
        let displaced = self.displaced.get_mut();
        displaced.forest.clear();
        for collider in displaced.waiting.drain(..) {
            displaced.is_waiting[collider.get() / 64] = 0;
        }
    }

    /// Picks the tree for colliders with these masks: one where they meet nobody, if there is one.
    pub(super) fn choose_tree(
        &mut self,
        masks: &Masks,
        may_split: bool,
        view: Option<Rect>,
    ) -> usize {
        let fits = |&index: &usize| !masks.meet(&self.moving[index].masks);
        let apart = (GENERAL + 1..CROWDED)
            .find(fits)
            .filter(|_| may_split && !masks.meet(masks));
        let index = apart.unwrap_or(GENERAL);
        let moving = &mut self.moving[index];
        if index != GENERAL && moving.is_empty() {
            reset(&mut moving.tree, view);
        }
        moving.masks = moving.masks.union(masks);
        index
    }

    #[inline]
    pub fn mark_displaced(&mut self, collider: ColliderIndex) {
        let displaced = self.displaced.get_mut();
        let (word, bit) = (collider.get() / 64, 1 << (collider.get() % 64));
        if word >= displaced.is_waiting.len() {
            displaced.is_waiting.resize(word + 1, 0);
        }
        if displaced.is_waiting[word] & bit == 0 {
            displaced.is_waiting[word] |= bit;
            displaced.waiting.push(collider);
        }
    }

    pub(super) fn add_enlarged(&mut self, collider: ColliderIndex, bounds: Rect) {
        let displaced = self.displaced.get_mut();
        displaced.forest.insert(collider.0, bounds);
        displaced.unsettled += 1;
        if displaced.unsettled == ENLARGED_SCANNED {
            displaced.unsettled = 0;
            displaced.forest.settle();
        }
    }

    /// Within a step: the colliders that have left their swept bounds.
    #[inline]
    pub(super) fn enlarged(&mut self) -> &mut Forest {
        &mut self.displaced.get_mut().forest
    }

    /// Runs `search` on each index, with the way from that index's values to colliders.
    ///
    /// A collider may come up twice, at an old place, or after it was removed.
    pub fn search_all(
        &self,
        world: &World,
        mut search: impl FnMut(&dyn Search, &dyn Fn(u32) -> ColliderIndex),
    ) {
        if !self.still.is_empty() {
            search(&self.still, &ColliderIndex);
        }
        for moving in self.moving.iter().filter(|moving| !moving.is_empty()) {
            search(&moving.tree, &|proxy| self.colliders[ProxyIndex(proxy)]);
        }
        let mut displaced = self.displaced.lock();
        displaced.catch_up(world);
        if !displaced.forest.is_empty() {
            search(&displaced.forest, &ColliderIndex);
        }
    }

    pub fn fullest_tree(&self) -> &QuadTree<u32> {
        let trees = self.moving.iter().map(|moving| &moving.tree);
        trees.fold(&self.moving[GENERAL].tree, |best, tree| {
            if tree.len() > best.len() { tree } else { best }
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &QTNode> {
        let in_use = self.moving.iter().filter(|moving| !moving.is_empty());
        in_use
            .flat_map(|moving| moving.tree.nodes())
            .chain(self.still.nodes())
    }
}

pub(super) fn reset(tree: &mut QuadTree<u32>, view: Option<Rect>) {
    match view {
        Some(view) => tree.reset(view),
        None => tree.reset_fitted(),
    }
}
