//! Changes the world, and keeps the quadtrees and the pair-status map true to it.

use super::broad_phase::SpatialIndex;
use super::collider::Collider;
use super::filter::{CollisionManager, MaskSource};
use super::pairs::{ExitReason, PairMap};
use super::query::{Placed, Queries};
use crate::error::Error;
use crate::math::{Pose, Rect};
use crate::shape::{Shape, TileMap};
use crate::storage::RowIndex;
use crate::tolerances::{CELL_EDIT_REACH, LINGER_STEPS};
use crate::world::{ColliderIndex, ColliderProperties, ObjectIndex, Offscreen, World};

/// The one way to add, remove, move or wake anything between the stages of a step.
pub(crate) struct Editor<'a> {
    pub(super) world: &'a mut World,
    pub(super) index: &'a mut SpatialIndex,
    pub(super) pairs: &'a mut PairMap,
    pub(super) mask_source: &'a mut MaskSource,
}

impl Editor<'_> {
    pub(crate) fn add_object(
        &mut self,
        pose: Pose,
        tag: u64,
        offscreen: Offscreen,
        colliders: impl IntoIterator<Item = Collider>,
        manager: &CollisionManager,
    ) -> ObjectIndex {
        let object = self.world.add_object(pose, tag, offscreen);
        self.disturb_lightly(object);
        for collider in colliders {
            self.give_collider(object, collider, manager);
        }
        self.world.note_if_shapeless(object);
        object
    }

    pub(crate) fn remove_object(&mut self, object: ObjectIndex) {
        while self.world.objects[object].first_collider != ColliderIndex::NONE {
            self.drop_collider(self.world.objects[object].first_collider);
        }
        self.world.retire_object(object);
    }

    pub(crate) fn add_collider(
        &mut self,
        object: ObjectIndex,
        collider: Collider,
        manager: &CollisionManager,
    ) -> ColliderIndex {
        self.disturb_lightly(object);
        let row = self.give_collider(object, collider, manager);
        self.world.note_if_shapeless(object);
        row
    }

    fn give_collider(
        &mut self,
        object: ObjectIndex,
        collider: Collider,
        manager: &CollisionManager,
    ) -> ColliderIndex {
        let shared = self.mask_source.share(
            &mut self.world.shared_properties,
            collider.properties,
            manager,
        );
        let row = self
            .world
            .add_collider(object, collider.shape, collider.pose, shared);
        self.world.set_collider_tag(row, collider.tag);
        self.pairs.add_collider(row);
        self.index.add_collider(row);
        row
    }

    pub(crate) fn remove_collider(&mut self, collider: ColliderIndex) {
        let object = self.world.colliders[collider].object;
        self.drop_collider(collider);
        self.world.review_later(object);
        self.world.note_if_shapeless(object);
    }

    fn drop_collider(&mut self, collider: ColliderIndex) {
        self.wake_partners(collider);
        self.pairs.cut(collider, ExitReason::Removed);
        self.index.remove_collider(collider);
        self.world.retire_collider(collider);
    }

    pub(crate) fn reshape(&mut self, collider: ColliderIndex, shape: Shape, pose: Pose) {
        self.world.reshape(collider, shape, pose);
        let object = self.world.colliders[collider].object;
        self.world.objects[object].linger = LINGER_STEPS;
        self.disturb_lightly(object);
        self.wake_partners(collider);
        self.index.mark_displaced(collider);
    }

    pub(crate) fn set_properties(
        &mut self,
        collider: ColliderIndex,
        properties: ColliderProperties,
        manager: &CollisionManager,
    ) {
        if self.world.shared_of(collider).properties == properties {
            return;
        }
        let shared = self
            .mask_source
            .share(&mut self.world.shared_properties, properties, manager);
        let row = &mut self.world.colliders[collider];
        self.world
            .shared_properties
            .leave(std::mem::replace(&mut row.shared, shared));
        let object = row.object;
        self.world.note_if_shapeless(object);
        self.wake_partners(collider);
        if properties.is_enabled {
            self.disturb_lightly(object);
            self.index.mark_displaced(collider);
        } else {
            self.pairs.cut(collider, ExitReason::Disabled);
        }
    }

    /// Changes one cell of a tile map, and disturbs only what is near that cell.
    pub(crate) fn edit_cell(
        &mut self,
        collider: ColliderIndex,
        cell: [u32; 2],
        edit: impl FnOnce(&mut TileMap) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let id = self.world.collider_id(collider);
        let row = &mut self.world.colliders[collider];
        let no_map = || Error::invalid("collider", format_args!("{id:?}"), "a tile map");
        edit(row.shape.tile_map_mut().ok_or_else(no_map)?)?;
        let owner = self.world.colliders[collider].object;
        let queries = Queries {
            world: self.world,
            index: self.index,
            pairs: self.pairs,
        };
        for neighbour in queries.colliders_in(self.cell_bounds(collider, cell)) {
            let object = self.world.colliders[neighbour].object;
            if object != owner {
                self.disturb_lightly(object);
            }
        }
        self.wake_if_asleep(owner);
        Ok(())
    }

    fn cell_bounds(&self, collider: ColliderIndex, [column, row]: [u32; 2]) -> Rect {
        let placed = Placed::of(self.world, collider);
        placed.shape.tile_map().map_or(Rect::EMPTY, |map| {
            let hull = map.block_hull(
                column..column + 1,
                row..row + 1,
                placed.offset,
                placed.rotation,
            );
            hull.swept_bounds(placed.position, placed.position, CELL_EDIT_REACH)
        })
    }

    pub(crate) fn set_ignored(&mut self, objects: [ObjectIndex; 2], is_ignored: bool) {
        if self.world.is_ignored_pair(objects) == is_ignored {
            return;
        }
        self.world.set_ignored(objects, is_ignored);
        for object in objects {
            self.wake_if_asleep(object);
        }
        // One side is enough to find the pair again, and the newer is likely the smaller.
        let [a, b] = objects.map(|object| self.world.objects[object].serial);
        self.disturb_lightly(objects[usize::from(b > a)]);
    }

    /// Applies a change of the table to the colliders that it affects.
    pub(crate) fn refresh_filters(&mut self, manager: &CollisionManager) {
        let changed = self
            .mask_source
            .refresh(&mut self.world.shared_properties, manager);
        if changed.is_empty() {
            return;
        }
        for collider in self.world.colliders.indices() {
            if changed
                .binary_search(&self.world.colliders[collider].shared)
                .is_ok()
            {
                self.wake_partners(collider);
                self.disturb_lightly(self.world.colliders[collider].object);
            }
        }
    }

    /// Makes the next step look at every pair, for a new listener that may hear any of them.
    pub(crate) fn list_all_pairs(&mut self) {
        self.pairs.list_all();
    }

    /// Makes the next step look at an object's pairs.
    pub(crate) fn list_pairs_of(&mut self, object: ObjectIndex) {
        for collider in self.world.colliders_of(object) {
            self.pairs.list_all_of(collider);
        }
    }
}
