//! The objects and colliders of a scene, as plain rows.

use slotmap::SlotMap;
use smallvec::SmallVec;

use super::activity::Activity;
use super::collider::{ColliderCursor, ColliderRow, Placement};
use super::ignored::IgnoredPairs;
use super::indices::{ColliderIndex, ObjectIndex, PropertiesIndex};
use super::links::Links;
use super::object::{ObjectRow, Offscreen};
use super::properties::{PropertyTable, SharedProperties};
use super::turns::Turns;
use crate::ids::{ColliderId, ColliderSlot, ObjectId, ObjectSlot};
use crate::math::{DVec2, Pose, Rect, Rotation};
use crate::shape::{Hull, Shape, Vertices};
use crate::storage::{Both, Map, Pool, RowIndex, Rows, clone_in_place};

/// The objects and colliders of a scene, and which of them are awake.
///
/// Games hold the keys, and the hot loops hold the rows.
#[derive(Default)]
pub(crate) struct World {
    pub(super) object_keys: SlotMap<ObjectSlot, ObjectIndex>,
    pub(super) collider_keys: SlotMap<ColliderSlot, ColliderIndex>,
    pub objects: Pool<ObjectIndex, ObjectRow>,
    pub colliders: Pool<ColliderIndex, ColliderRow>,
    /// Kept apart from the rows, since only events and queries read them.
    pub(super) collider_ids: Rows<ColliderIndex, ColliderId>,
    /// As far as the last collider that needs one.
    pub placements: Rows<ColliderIndex, Placement>,
    /// As far as the last collider that has one.
    pub(super) collider_tags: Rows<ColliderIndex, u64>,
    pub shared_properties: PropertyTable,
    pub activity: Activity,
    pub(super) ignored: IgnoredPairs,
    pub(super) turns: Turns,
    pub(super) links: Links,
    /// The objects that no quadtree holds, since they have no enabled collider.
    pub(super) shapeless: Map<ObjectIndex, ()>,
    pub(super) serials: u64,
    /// Rows that are dead, but that an Exit still has to read.
    pub(super) retired_objects: Vec<ObjectIndex>,
    pub(super) retired_colliders: Vec<ColliderIndex>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("objects", &self.object_count())
            .field("colliders", &self.collider_count())
            .finish_non_exhaustive()
    }
}

clone_in_place!(World {
    object_keys,
    collider_keys,
    objects,
    colliders,
    collider_ids,
    placements,
    collider_tags,
    shared_properties,
    activity,
    ignored,
    turns,
    links,
    shapeless,
    serials,
    retired_objects,
    retired_colliders
});

impl World {
    pub fn object_count(&self) -> usize {
        self.object_keys.len()
    }

    pub fn collider_count(&self) -> usize {
        self.collider_keys.len()
    }

    #[inline]
    pub fn find_object(&self, id: ObjectId) -> Option<ObjectIndex> {
        self.object_keys.get(id.0).copied()
    }

    #[inline]
    pub fn find_collider(&self, id: ColliderId) -> Option<ColliderIndex> {
        self.collider_keys.get(id.0).copied()
    }

    #[inline(always)]
    pub fn collider_id(&self, collider: ColliderIndex) -> ColliderId {
        self.collider_ids[collider]
    }

    #[inline(always)]
    pub fn prefetch_ids(&self, colliders: [ColliderIndex; 2]) {
        colliders.both(|collider| self.collider_ids.prefetch(collider));
    }

    #[inline]
    pub fn shared_of(&self, collider: ColliderIndex) -> &SharedProperties {
        &self.shared_properties[self.colliders[collider].shared]
    }

    pub fn collider_ids(&self, colliders: &[ColliderIndex]) -> SmallVec<[ColliderId; 32]> {
        colliders
            .iter()
            .map(|&collider| self.collider_id(collider))
            .collect()
    }

    pub fn object_ids(&self, objects: Vec<ObjectIndex>) -> Vec<ObjectId> {
        objects
            .into_iter()
            .map(|object| self.objects[object].id)
            .collect()
    }

    /// The normal of the only side of a collider that blocks: turned, and of unit length.
    #[inline]
    pub fn one_way_normal(&self, collider: ColliderIndex) -> Option<DVec2> {
        let normal = self.shared_of(collider).properties.one_way?;
        let (_, rotation) = self.turned_placement(collider);
        Some(rotation.apply(normal.wide().normalize_or_zero()))
    }

    /// The rows of all objects, in no useful order.
    pub fn live_objects(&self) -> impl Iterator<Item = ObjectIndex> {
        self.object_keys.values().copied()
    }

    /// The rows of all colliders, in no useful order.
    pub fn live_colliders(&self) -> impl Iterator<Item = ColliderIndex> {
        self.collider_keys.values().copied()
    }

    /// The objects that have no enabled collider, in no useful order.
    pub fn shapeless_objects(&self) -> impl Iterator<Item = ObjectIndex> {
        self.shapeless.keys().copied()
    }

    pub(super) fn has_enabled_collider(&self, object: ObjectIndex) -> bool {
        self.colliders_of(object)
            .any(|collider| self.shared_of(collider).properties.is_enabled)
    }

    pub fn note_if_shapeless(&mut self, object: ObjectIndex) {
        if self.has_enabled_collider(object) {
            self.shapeless.remove(&object);
        } else {
            self.shapeless.insert(object, ());
        }
        if self.objects[object].is_linked() {
            self.note_if_pin(object);
        }
    }

    pub(super) fn is_shapeless(&self, object: ObjectIndex) -> bool {
        self.shapeless.contains_key(&object)
    }

    pub fn add_object(&mut self, pose: Pose, tag: u64, offscreen: Offscreen) -> ObjectIndex {
        self.serials += 1;
        let key = self.object_keys.insert_with_key(|key| {
            self.objects.insert(ObjectRow::new(
                ObjectId(key),
                self.serials,
                pose.position,
                tag,
                offscreen,
            ))
        });
        let object = self.object_keys[key];
        self.set_angle(object, pose.angle.into());
        object
    }

    pub fn add_collider(
        &mut self,
        object: ObjectIndex,
        shape: Shape,
        pose: Pose,
        shared: PropertiesIndex,
    ) -> ColliderIndex {
        self.serials += 1;
        let row = self.colliders.insert(ColliderRow {
            shape,
            serial: self.serials,
            object,
            shared,
        });
        let key = self.collider_keys.insert(row);
        self.collider_ids.put(row, ColliderId(key));
        self.add_to_ring(row, pose);
        row
    }

    /// Makes a new collider the last of its object's ring.
    pub(super) fn add_to_ring(&mut self, row: ColliderIndex, pose: Pose) {
        let object = self.colliders[row].object;
        let placement = Placement {
            offset: pose.position,
            angle: pose.angle,
            ..Placement::PLAIN
        };
        if placement != *self.placement(row) {
            *self.placement_mut(row) = placement;
        }
        match self.objects[object].first_collider {
            ColliderIndex::NONE => self.objects[object].first_collider = row,
            first => {
                let last = self.placement(first).previous;
                self.chain(
                    if last == ColliderIndex::NONE {
                        first
                    } else {
                        last
                    },
                    row,
                );
                self.chain(row, first);
            }
        }
    }

    /// The tag of a cell if it has one, and otherwise its collider's.
    #[inline]
    pub fn collider_tag(&self, collider: ColliderIndex, cell: Option<[u32; 2]>) -> u64 {
        cell.and_then(|[column, row]| self.colliders[collider].shape.tile_map()?.tag(column, row))
            .filter(|&tag| tag != 0)
            .or_else(|| self.collider_tags.at(collider).copied())
            .unwrap_or(0)
    }

    pub fn set_collider_tag(&mut self, collider: ColliderIndex, tag: u64) {
        if tag != self.collider_tag(collider, None) {
            *self.collider_tags.at_or_fill(collider, || 0) = tag;
        }
    }

    pub fn reshape(&mut self, collider: ColliderIndex, shape: Shape, pose: Pose) {
        self.colliders[collider].shape = shape;
        if pose != self.local_pose(collider) {
            let placement = self.placement_mut(collider);
            (placement.offset, placement.angle) = (pose.position, pose.angle);
        }
    }

    pub fn retire_collider(&mut self, row: ColliderIndex) {
        self.shared_properties.leave(self.colliders[row].shared);
        let placement = *self.placement(row);
        let collider = &mut self.colliders[row];
        collider.shared = PropertiesIndex::NONE;
        let first = &mut self.objects[collider.object].first_collider;
        if *first == row {
            *first = if placement.is_alone(row) {
                ColliderIndex::NONE
            } else {
                placement.next
            };
        }
        if !placement.is_alone(row) {
            self.chain(placement.previous, placement.next);
        }
        self.collider_keys.remove(self.collider_ids[row].0);
        self.retired_colliders.push(row);
    }

    /// It must have no colliders or links left.
    pub fn retire_object(&mut self, object: ObjectIndex) {
        let row = &mut self.objects[object];
        self.activity.strike_off(object, row);
        row.despawn();
        self.object_keys.remove(row.id.0);
        self.shapeless.remove(&object);
        self.retired_objects.push(object);
    }

    pub fn release_retired(&mut self) {
        for place in 0..self.retired_objects.len() {
            let object = self.retired_objects[place];
            self.release_turn(object);
            self.objects.release(object);
        }
        self.retired_objects.clear();
        for row in self.retired_colliders.drain(..) {
            // A tile map's memory is given back now, not when the row is next used.
            self.colliders[row].shape = Shape::circle(0.0);
            self.colliders.release(row);
        }
    }

    #[inline(always)]
    pub fn placement(&self, collider: ColliderIndex) -> &Placement {
        Placement::of(&self.placements, collider)
    }

    pub(super) fn placement_mut(&mut self, collider: ColliderIndex) -> &mut Placement {
        self.placements.at_or_fill(collider, || Placement::PLAIN)
    }

    fn chain(&mut self, before: ColliderIndex, after: ColliderIndex) {
        self.placement_mut(before).next = after;
        self.placement_mut(after).previous = before;
    }

    /// A collider's offset and its own angle.
    pub fn local_pose(&self, collider: ColliderIndex) -> Pose {
        let placement = self.placement(collider);
        Pose::new(placement.offset, placement.angle)
    }

    /// A collider's offset from the position of its object, and its rotation, in the world.
    #[inline(always)]
    pub fn turned_placement(&self, collider: ColliderIndex) -> (DVec2, Rotation) {
        self.placement(collider)
            .turned(self.rotation(self.colliders[collider].object))
    }

    /// Where a point in an object's frame is in the world.
    #[inline]
    pub fn point_of(&self, object: ObjectIndex, local: DVec2) -> DVec2 {
        self.objects[object].position + self.rotation(object).apply(local)
    }

    /// A collider's shape, turned and offset from the position of its object.
    #[inline(always)]
    pub fn hull(&self, collider: ColliderIndex, pool: &mut Vertices) -> Hull {
        self.hull_at(
            collider,
            self.rotation(self.colliders[collider].object),
            pool,
        )
    }

    /// Like `hull`, as if the object had this rotation.
    #[inline(always)]
    pub fn hull_at(
        &self,
        collider: ColliderIndex,
        rotation: Rotation,
        pool: &mut Vertices,
    ) -> Hull {
        let (offset, rotation) = self.placement(collider).turned(rotation);
        self.colliders[collider].shape.hull(offset, rotation, pool)
    }

    #[inline]
    pub fn cursor(&self, object: ObjectIndex) -> ColliderCursor {
        let first = self.objects[object].first_collider;
        ColliderCursor { first, next: first }
    }

    /// An object's colliders, oldest first.
    #[inline]
    pub fn colliders_of(&self, object: ObjectIndex) -> impl Iterator<Item = ColliderIndex> {
        let mut cursor = self.cursor(object);
        std::iter::from_fn(move || cursor.next(self))
    }

    pub fn shapes_of(&self, object: ObjectIndex) -> impl Iterator<Item = &Shape> {
        self.colliders_of(object)
            .map(|collider| &self.colliders[collider].shape)
    }

    #[inline]
    pub fn owner(&self, collider: ColliderIndex) -> &ObjectRow {
        &self.objects[self.colliders[collider].object]
    }

    #[inline(always)]
    pub fn prefetch_colliders(&self, colliders: [ColliderIndex; 2]) {
        colliders.both(|collider| self.colliders.prefetch(collider));
    }

    #[inline(always)]
    pub fn prefetch_owners(&self, colliders: [ColliderIndex; 2]) {
        colliders.both(|collider| self.objects.prefetch(self.colliders[collider].object));
    }

    #[inline]
    pub fn bounds(&self, collider: ColliderIndex) -> Rect {
        let owner = self.owner(collider);
        let hull = self.hull(collider, &mut Vertices::new());
        hull.swept_bounds(owner.position, owner.position, 0.0)
    }

    /// The rows of all objects, oldest first.
    pub fn objects_in_order(&self) -> Vec<ObjectIndex> {
        let mut rows: Vec<ObjectIndex> = self.live_objects().collect();
        rows.sort_unstable_by_key(|&row| self.objects[row].serial);
        rows
    }
}
