//! The objects and colliders of a scene, as plain rows.

use slotmap::{DefaultKey, SlotMap};

use super::Offscreen;
use crate::ids::{ColliderId, ObjectId};
use crate::math::{DVec2, Rect, Rotation, Vec2};
use crate::shape::{Hull, Shape, Vertices};
use crate::storage::{Both, NONE, Pool, Rows, clone_in_place};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct State: u16 {
        /// It takes part in steps. Otherwise its colliders are in the index of still things.
        const MOVING = 1;
        /// It is `MOVING`, but not yet in its place in the list.
        const WOKEN = 1 << 1;
        const ASLEEP = 1 << 2;
        /// It is out of the camera's view.
        const FROZEN = 1 << 3;
        /// It reached the edge of the world.
        const STRANDED = 1 << 4;
        /// The game spawned, teleported or reshaped it since the last step.
        const PLACED = 1 << 5;
        /// `move_and_slide` has already begun this step's `travel`.
        const SLID = 1 << 6;
        /// `move_to` has given it somewhere to go.
        const SENT = 1 << 7;
        const HEARS_STAY = 1 << 8;
        /// It has been named in `ignore_pair`.
        const IGNORES = 1 << 9;
        const DESPAWNED = 1 << 10;
    }
}

/// One cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ObjectRow {
    pub position: DVec2,
    /// How far it went in the last step, for interpolation.
    pub travel: Vec2,
    pub tag: u64,
    /// Counts up as things are created. Every order that a game can see comes from it.
    pub serial: u64,
    pub id: ObjectId,
    pub angle: f32,
    /// The oldest of its ring of colliders.
    pub first_collider: u32,
    /// Its row in the frame. Stale unless that row points back here.
    pub mover: u32,
    pub state: State,
    /// How many more steps it stays `MOVING` if nothing moves it.
    pub linger: u8,
    pub offscreen: Offscreen,
}

#[derive(Clone, Debug)]
#[repr(align(32))]
pub(crate) struct ColliderRow {
    pub shape: Shape,
    pub serial: u64,
    pub object: u32,
    /// `NONE` once it has been removed.
    pub class: u32,
}

/// How a collider sits on its object. Most need none: they are its only one, and on its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mount {
    /// `None` for the one that the object was spawned with, which shares the object's key.
    key: Option<DefaultKey>,
    pub offset: Vec2,
    /// Its neighbours in the object's ring of colliders, or `NONE` if it has never had any.
    next: u32,
    previous: u32,
}

impl Mount {
    const PLAIN: Self = Self {
        key: None,
        offset: Vec2::ZERO,
        next: NONE,
        previous: NONE,
    };

    #[inline(always)]
    pub fn of(mounts: &Rows<Self>, collider: u32) -> &Self {
        mounts.at(collider).unwrap_or(&Self::PLAIN)
    }

    #[inline(always)]
    pub fn is_alone(&self, collider: u32) -> bool {
        (self.next == NONE) | (self.next == collider)
    }
}

/// A place in an object's ring of colliders. It borrows nothing, so rows may change on the way.
pub(crate) struct Cursor {
    first: u32,
    next: u32,
}

impl Cursor {
    #[inline]
    pub fn next(&mut self, store: &Store) -> Option<u32> {
        let row = Some(self.next).filter(|&row| row != NONE)?;
        let next = store.mount(row).next;
        self.next = if next == self.first { NONE } else { next };
        Some(row)
    }
}

/// Marks a key that leads to a collider's row, and not to an object's.
const COLLIDER: u32 = 1 << 31;

/// Users hold the keys, and the hot loops hold the rows.
#[derive(Debug, Default)]
pub(crate) struct Store {
    keys: SlotMap<DefaultKey, u32>,
    pub objects: Pool<ObjectRow>,
    pub colliders: Pool<ColliderRow>,
    /// By collider, as far as the last that needs one.
    pub mounts: Rows<Mount>,
    pub object_count: usize,
    pub collider_count: usize,
    serials: u64,
    /// Rows that are dead, but that an Exit still has to read.
    retired_objects: Vec<u32>,
    retired_colliders: Vec<u32>,
}

clone_in_place!(Store {
    keys,
    objects,
    colliders,
    mounts,
    object_count,
    collider_count,
    serials,
    retired_objects,
    retired_colliders
});

impl Store {
    #[inline]
    pub fn find_object(&self, id: ObjectId) -> Option<u32> {
        self.keys.get(id.0).copied().filter(|&row| row < COLLIDER)
    }

    #[inline]
    pub fn find_collider(&self, id: ColliderId) -> Option<u32> {
        let row = *self.keys.get(id.0)?;
        row.checked_sub(COLLIDER).or_else(|| {
            let first = self.objects[row].first_collider;
            (first != NONE && self.mount(first).key.is_none()).then_some(first)
        })
    }

    #[inline(always)]
    pub fn collider_id(&self, collider: u32) -> ColliderId {
        ColliderId(
            self.mount(collider)
                .key
                .unwrap_or(self.owner(collider).id.0),
        )
    }

    /// The rows of all objects, in no useful order.
    pub fn live_objects(&self) -> impl Iterator<Item = u32> {
        self.keys.values().copied().filter(|&row| row < COLLIDER)
    }

    pub fn add_object(
        &mut self,
        position: Vec2,
        angle: f32,
        tag: u64,
        offscreen: Offscreen,
    ) -> u32 {
        (self.serials, self.object_count) = (self.serials + 1, self.object_count + 1);
        let key = self.keys.insert_with_key(|key| {
            self.objects.insert(ObjectRow {
                position: position.wide(),
                travel: Vec2::ZERO,
                tag,
                serial: self.serials,
                id: ObjectId(key),
                angle,
                first_collider: NONE,
                mover: NONE,
                state: State::empty(),
                linger: 0,
                offscreen,
            })
        });
        self.keys[key]
    }

    pub fn add_collider(&mut self, object: u32, shape: Shape, offset: Vec2, class: u32) -> u32 {
        let shares_key = self.objects[object].serial == self.serials;
        (self.serials, self.collider_count) = (self.serials + 1, self.collider_count + 1);
        let row = self.colliders.insert(ColliderRow {
            shape,
            serial: self.serials,
            object,
            class,
        });
        let key = (!shares_key).then(|| self.keys.insert(row | COLLIDER));
        let mount = Mount {
            key,
            offset,
            ..Mount::PLAIN
        };
        if mount != *self.mount(row) {
            *self.mount_mut(row) = mount;
        }
        match self.objects[object].first_collider {
            NONE => self.objects[object].first_collider = row,
            first => {
                let last = self.mount(first).previous;
                self.chain(if last == NONE { first } else { last }, row);
                self.chain(row, first);
            }
        }
        row
    }

    pub fn reshape(&mut self, collider: u32, shape: Shape, offset: Vec2) {
        self.colliders[collider].shape = shape;
        if offset != self.mount(collider).offset {
            self.mount_mut(collider).offset = offset;
        }
    }

    pub fn retire_collider(&mut self, row: u32) {
        let mount = *self.mount(row);
        let collider = &mut self.colliders[row];
        // A tile map's memory is given back now, not when the row is next used.
        (collider.shape, collider.class) = (Shape::circle(0.0), NONE);
        let first = &mut self.objects[collider.object].first_collider;
        if *first == row {
            *first = if mount.is_alone(row) {
                NONE
            } else {
                mount.next
            };
        }
        if !mount.is_alone(row) {
            self.chain(mount.previous, mount.next);
        }
        if let Some(key) = mount.key {
            self.keys.remove(key);
        }
        self.collider_count -= 1;
        self.retired_colliders.push(row);
    }

    pub fn retire_object(&mut self, row: u32) {
        self.objects[row].state = State::DESPAWNED;
        self.keys.remove(self.objects[row].id.0);
        self.object_count -= 1;
        self.retired_objects.push(row);
    }

    pub fn release_retired(&mut self) {
        self.retired_objects
            .drain(..)
            .for_each(|row| self.objects.release(row));
        self.retired_colliders
            .drain(..)
            .for_each(|row| self.colliders.release(row));
    }

    #[inline(always)]
    pub fn mount(&self, collider: u32) -> &Mount {
        Mount::of(&self.mounts, collider)
    }

    fn mount_mut(&mut self, collider: u32) -> &mut Mount {
        while self.mounts.count() <= collider {
            self.mounts.add_steadily(Mount::PLAIN);
        }
        &mut self.mounts[collider]
    }

    fn chain(&mut self, before: u32, after: u32) {
        self.mount_mut(before).next = after;
        self.mount_mut(after).previous = before;
    }

    /// A collider's shape, turned and offset from the position of its object.
    #[inline(always)]
    pub fn hull(&self, collider: u32, pool: &mut Vertices) -> Hull {
        let (shape, offset) = (
            &self.colliders[collider].shape,
            self.mount(collider).offset.wide(),
        );
        let angle = self.owner(collider).angle;
        if angle == 0.0 {
            return shape.hull(offset, Rotation::NONE, pool);
        }
        let rotation = Rotation::new(angle);
        shape.hull(rotation.apply(offset), rotation, pool)
    }

    #[inline]
    pub fn cursor(&self, object: u32) -> Cursor {
        let first = self.objects[object].first_collider;
        Cursor { first, next: first }
    }

    /// An object's colliders, oldest first.
    #[inline]
    pub fn colliders_of(&self, object: u32) -> impl Iterator<Item = u32> {
        let mut cursor = self.cursor(object);
        std::iter::from_fn(move || cursor.next(self))
    }

    #[inline]
    pub fn owner(&self, collider: u32) -> &ObjectRow {
        &self.objects[self.colliders[collider].object]
    }

    #[inline(always)]
    pub fn prefetch_colliders(&self, colliders: [u32; 2]) {
        colliders.both(|collider| self.colliders.prefetch(collider));
    }

    #[inline(always)]
    pub fn prefetch_owners(&self, colliders: [u32; 2]) {
        colliders.both(|collider| self.objects.prefetch(self.colliders[collider].object));
    }

    #[inline]
    pub fn bounds(&self, collider: u32) -> Rect {
        let owner = self.owner(collider);
        let hull = self.hull(collider, &mut Vertices::new());
        hull.swept_bounds(owner.position, owner.position, 0.0)
    }

    /// The rows of all objects, oldest first.
    pub fn objects_in_order(&self) -> Vec<u32> {
        let mut rows: Vec<u32> = self.live_objects().collect();
        rows.sort_unstable_by_key(|&row| self.objects[row].serial);
        rows
    }
}
