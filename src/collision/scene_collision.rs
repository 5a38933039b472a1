use super::activity::{Activity, LINGER_STEPS};
use super::broad_phase::Candidates;
use super::classes::{Class, Classes};
use super::collider::Traits;
use super::frame::Frame;
use super::index::Index;
use super::load::Load;
use super::notices::Notices;
use super::pairs::PairMap;
use super::store::{State, Store};
use super::{Collider, CollisionManager, ExitReason, Offscreen};
use crate::error::Error;
use crate::ids::ObjectId;
use crate::math::{DVec2, Pose, Rect, Vec2};
use crate::quadtree::{QTNode, QuadTree};
use crate::shape::{Shape, TileMap};
use crate::storage::{Map, NONE, clone_in_place, restore_in_place};

/// Where a scene's colliders are, and which of them are in contact.
///
/// It owns the quadtrees and the pair-status map. Read it through
/// [`Scene::collision`](crate::Scene::collision).
pub struct SceneCollision {
    pub(crate) store: Store,
    pub(crate) classes: Classes,
    pub(crate) index: Index,
    pub(crate) activity: Activity,
    pub(crate) pairs: PairMap,
    pub(crate) notices: Notices,
    ignored: IgnoredPairs,
    /// The objects that no index holds, since they have no enabled collider.
    pub(super) shapeless: Map<u32, ()>,
    pub(super) is_overcrowded: bool,
    pub(crate) frame: Frame,
    pub(super) candidates: Candidates,
    pub(super) load: Load,
}

restore_in_place!(SceneCollision {
    store, classes, index, activity, pairs, notices, ignored, shapeless, is_overcrowded; scratch frame, candidates, load
});

#[derive(Debug, Default)]
struct IgnoredPairs {
    pairs: Map<[ObjectId; 2], ()>,
    /// How many were left when those of despawned objects were last swept out.
    swept_to: usize,
}

clone_in_place!(IgnoredPairs { pairs, swept_to });

impl std::fmt::Debug for SceneCollision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneCollision")
            .field("colliders", &self.collider_count())
            .field("pairs", &self.pair_count())
            .finish_non_exhaustive()
    }
}

impl SceneCollision {
    pub(crate) fn new() -> Self {
        Self {
            store: Store::default(),
            classes: Classes::default(),
            index: Index::default(),
            activity: Activity::default(),
            pairs: PairMap::default(),
            notices: Notices::default(),
            ignored: IgnoredPairs::default(),
            shapeless: Map::default(),
            is_overcrowded: false,
            frame: Frame::default(),
            candidates: Candidates::default(),
            load: Load::default(),
        }
    }

    /// The tree of moving colliders that the last step built.
    ///
    /// Still colliders, and crowds that ignore each other, are in trees of their own.
    /// [`nodes`](Self::nodes) covers them all.
    pub fn quadtree(&self) -> &QuadTree<impl Copy + use<>> {
        self.index.fullest_tree()
    }

    /// The nodes of every tree that the broad phase walks.
    pub fn nodes(&self) -> impl Iterator<Item = &QTNode> {
        self.index.nodes()
    }

    /// How many colliders there are, disabled ones included.
    pub fn collider_count(&self) -> usize {
        self.store.collider_count
    }

    /// How many pairs have had an Enter and no Exit.
    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    #[inline]
    pub(crate) fn class_of(&self, collider: u32) -> &Class {
        &self.classes[self.store.colliders[collider].class]
    }

    pub(crate) fn add_object(
        &mut self,
        pose: Pose,
        tag: u64,
        offscreen: Offscreen,
        colliders: impl IntoIterator<Item = Collider>,
        manager: &CollisionManager,
    ) -> u32 {
        let object = self
            .store
            .add_object(pose.position, pose.angle, tag, offscreen);
        self.load.note_spawn();
        self.disturb_lightly(object);
        colliders
            .into_iter()
            .for_each(|collider| _ = self.attach(object, collider, manager));
        self.note_if_shapeless(object);
        object
    }

    pub(crate) fn remove_object(&mut self, object: u32) {
        while self.store.objects[object].first_collider != NONE {
            self.drop_collider(self.store.objects[object].first_collider);
        }
        self.activity
            .strike_off(object, &self.store.objects[object]);
        self.shapeless.remove(&object);
        self.store.retire_object(object);
        self.release_rows();
    }

    pub(crate) fn add_collider(
        &mut self,
        object: u32,
        collider: Collider,
        manager: &CollisionManager,
    ) -> u32 {
        self.disturb_lightly(object);
        let row = self.attach(object, collider, manager);
        self.note_if_shapeless(object);
        row
    }

    fn attach(&mut self, object: u32, collider: Collider, manager: &CollisionManager) -> u32 {
        let class = self.classes.join(collider.traits, manager);
        let row = self
            .store
            .add_collider(object, collider.shape, collider.offset, class);
        self.pairs.add_collider(row);
        self.index.mark_displaced(row);
        row
    }

    pub(crate) fn remove_collider(&mut self, collider: u32) {
        let object = self.store.colliders[collider].object;
        self.drop_collider(collider);
        self.review_later(object);
        self.note_if_shapeless(object);
        self.release_rows();
    }

    fn note_if_shapeless(&mut self, object: u32) {
        if self
            .store
            .colliders_of(object)
            .any(|collider| self.class_of(collider).traits.is_enabled)
        {
            self.shapeless.remove(&object);
        } else {
            self.shapeless.insert(object, ());
        }
    }

    fn drop_collider(&mut self, collider: u32) {
        self.wake_partners(collider);
        self.pairs.cut(collider, ExitReason::Removed);
        self.index.still.remove(collider);
        self.classes.leave(self.store.colliders[collider].class);
        self.store.retire_collider(collider);
    }

    /// Frees the rows of removed things, unless an Exit may still read them.
    pub(crate) fn release_rows(&mut self) {
        if !self.owes_events() {
            self.store.release_retired();
        }
    }

    pub(crate) fn owes_events(&self) -> bool {
        !(self.pairs.cut_short.is_empty() && self.notices.is_empty())
    }

    /// It also calls off any `move_to`.
    pub(crate) fn teleport(&mut self, object: u32, position: Vec2) {
        let row = &mut self.store.objects[object];
        row.travel = Vec2::ZERO;
        row.state -= State::SENT | State::SLID;
        let angle = row.angle;
        self.place(object, position.wide(), angle);
    }

    pub(crate) fn place(&mut self, object: u32, position: DVec2, angle: f32) {
        let row = &mut self.store.objects[object];
        if row.position == position && row.angle == angle && !row.state.contains(State::STRANDED) {
            return;
        }
        (row.position, row.angle) = (position, angle);
        row.state -= State::STRANDED;
        row.linger = LINGER_STEPS;
        self.disturb(object);
    }

    pub(crate) fn reshape(&mut self, collider: u32, shape: Shape, offset: Vec2) {
        self.store.reshape(collider, shape, offset);
        let object = self.store.colliders[collider].object;
        self.store.objects[object].linger = LINGER_STEPS;
        self.disturb_lightly(object);
        self.wake_partners(collider);
        self.index.mark_displaced(collider);
    }

    pub(crate) fn set_traits(&mut self, collider: u32, traits: Traits, manager: &CollisionManager) {
        if self.class_of(collider).traits == traits {
            return;
        }
        let class = self.classes.join(traits, manager);
        let row = &mut self.store.colliders[collider];
        self.classes.leave(std::mem::replace(&mut row.class, class));
        let object = row.object;
        self.note_if_shapeless(object);
        self.wake_partners(collider);
        if traits.is_enabled {
            self.disturb_lightly(object);
            self.index.mark_displaced(collider);
        } else {
            self.pairs.cut(collider, ExitReason::Disabled);
        }
    }

    /// Changes one cell of a tile map, and disturbs only what is near that cell.
    pub(crate) fn edit_cell(
        &mut self,
        collider: u32,
        cell: [u32; 2],
        edit: impl FnOnce(&mut TileMap) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let id = self.store.collider_id(collider);
        let row = &mut self.store.colliders[collider];
        let no_map = || Error::invalid("collider", format_args!("{id:?}"), "a tile map");
        edit(row.shape.tile_map_mut().ok_or_else(no_map)?)?;
        let owner = self.store.colliders[collider].object;
        for neighbour in self.colliders_near(self.cell_bounds(collider, cell)) {
            let object = self.store.colliders[neighbour].object;
            if object != owner {
                self.disturb_lightly(object);
            }
        }
        self.wake_if_asleep(owner);
        Ok(())
    }

    fn cell_bounds(&self, collider: u32, [column, row]: [u32; 2]) -> Rect {
        let placed = self.placed(collider);
        placed.shape.tile_map().map_or(Rect::EMPTY, |map| {
            let hull = map.block_hull(
                column..column + 1,
                row..row + 1,
                placed.offset,
                placed.rotation,
            );
            hull.swept_bounds(placed.position, placed.position, 1.0)
        })
    }

    pub(crate) fn set_ignored(&mut self, objects: [u32; 2], is_ignored: bool) {
        if self.are_ignored(objects) == is_ignored {
            return;
        }
        let key = self.ignore_key(objects);
        let IgnoredPairs { pairs, swept_to } = &mut self.ignored;
        if is_ignored {
            pairs.insert(key, ());
        } else {
            pairs.remove(&key);
        }
        if pairs.len() > 2 * *swept_to + 64 {
            pairs.retain(|ids, ()| ids.iter().all(|&id| self.store.find_object(id).is_some()));
            *swept_to = pairs.len();
        }
        for object in objects {
            self.store.objects[object].state |= State::IGNORES;
            self.wake_if_asleep(object);
        }
        // One side is enough to find the pair again, and the newer is likely the smaller.
        let [a, b] = objects.map(|object| self.store.objects[object].serial);
        self.disturb_lightly(objects[usize::from(b > a)]);
    }

    pub(crate) fn are_ignored(&self, objects: [u32; 2]) -> bool {
        objects
            .iter()
            .all(|&object| self.store.objects[object].state.contains(State::IGNORES))
            && self.ignored.pairs.contains_key(&self.ignore_key(objects))
    }

    fn ignore_key(&self, objects: [u32; 2]) -> [ObjectId; 2] {
        let [a, b] = objects.map(|object| self.store.objects[object].id);
        [a.min(b), a.max(b)]
    }

    /// Applies a change of the table to the colliders that it affects.
    pub(crate) fn refresh_filters(&mut self, manager: &CollisionManager) {
        let changed = self.classes.refresh(manager);
        if changed.is_empty() {
            return;
        }
        for collider in 0..self.store.colliders.count() {
            if changed
                .binary_search(&self.store.colliders[collider].class)
                .is_ok()
            {
                self.wake_partners(collider);
                self.disturb_lightly(self.store.colliders[collider].object);
            }
        }
    }
}
