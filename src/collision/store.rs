//! The objects and colliders of a scene, as plain rows.

use super::Offscreen;
use super::frame::CACHED_MOVERS;
use crate::ids::{ColliderId, ObjectId};
use crate::math::{DVec2, Rect, Rotation, Vec2};
use crate::shape::{Hull, Shape, Vertices};
use crate::storage::{Arena, NONE, clone_in_place, fetch_ahead};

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

/// One cache line, as is a [`ColliderRow`].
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

impl ObjectRow {
    /// For `fetch_ahead`.
    #[inline(always)]
    pub fn sample(&self) -> u32 {
        self.mover
    }
}

#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ColliderRow {
    pub shape: Shape,
    pub offset: Vec2,
    pub serial: u64,
    pub id: ColliderId,
    pub object: u32,
    /// `NONE` once it has been removed.
    pub class: u32,
    pub next: u32,
    pub previous: u32,
    /// The head of its list of pairs.
    pub first_pair: u32,
    /// Its row in the frame. Stale unless that row points back here.
    pub proxy: u32,
}

impl ColliderRow {
    /// The shape, turned and offset from the position of an object at this angle.
    #[inline(always)]
    pub fn hull(&self, angle: f32, pool: &mut Vertices) -> Hull {
        if angle == 0.0 {
            return self.shape.hull(self.offset.wide(), Rotation::NONE, pool);
        }
        let rotation = Rotation::new(angle);
        self.shape
            .hull(rotation.apply(self.offset.wide()), rotation, pool)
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
        let next = store.colliders[row].next;
        self.next = if next == self.first { NONE } else { next };
        Some(row)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Store {
    pub objects: Arena<ObjectRow>,
    pub colliders: Arena<ColliderRow>,
    serials: u64,
    /// Rows that are dead, but that an Exit still has to read.
    retired_objects: Vec<u32>,
    retired_colliders: Vec<u32>,
}

clone_in_place!(Store {
    objects,
    colliders,
    serials,
    retired_objects,
    retired_colliders
});

impl Store {
    pub fn add_object(
        &mut self,
        position: Vec2,
        angle: f32,
        tag: u64,
        offscreen: Offscreen,
    ) -> u32 {
        self.serials += 1;
        self.objects.insert_with(|key| ObjectRow {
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
    }

    pub fn add_collider(&mut self, object: u32, shape: Shape, offset: Vec2, class: u32) -> u32 {
        self.serials += 1;
        let row = self.colliders.insert_with(|key| ColliderRow {
            shape,
            offset,
            serial: self.serials,
            id: ColliderId(key),
            object,
            class,
            next: NONE,
            previous: NONE,
            first_pair: NONE,
            proxy: NONE,
        });
        let (first, last) = match self.objects[object].first_collider {
            NONE => (row, row),
            first => (first, self.colliders[first].previous),
        };
        self.objects[object].first_collider = first;
        self.chain(last, row);
        self.chain(row, first);
        row
    }

    pub fn retire_collider(&mut self, row: u32) {
        let collider = &mut self.colliders[row];
        // A tile map's memory is given back now, not when the row is next used.
        collider.shape = Shape::circle(0.0);
        collider.class = NONE;
        let ColliderRow {
            id,
            object,
            previous,
            next,
            ..
        } = *collider;
        self.chain(previous, next);
        if self.objects[object].first_collider == row {
            self.objects[object].first_collider = if next == row { NONE } else { next };
        }
        self.colliders.forget(id.0);
        self.retired_colliders.push(row);
    }

    pub fn retire_object(&mut self, row: u32) {
        self.objects[row].state = State::DESPAWNED;
        self.objects.forget(self.objects[row].id.0);
        self.retired_objects.push(row);
    }

    pub fn release_retired(&mut self) {
        self.retired_objects
            .drain(..)
            .for_each(|row| self.objects.rows.release(row));
        self.retired_colliders
            .drain(..)
            .for_each(|row| self.colliders.rows.release(row));
    }

    fn chain(&mut self, before: u32, after: u32) {
        self.colliders[before].next = after;
        self.colliders[after].previous = before;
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

    /// Reads a collider and its object, for `fetch_ahead`.
    #[inline(always)]
    pub fn sample(&self, collider: u32) -> u32 {
        self.owner(collider).sample()
    }

    /// Reads an object and its first collider, for `fetch_ahead`.
    #[inline(always)]
    pub fn sample_object(&self, object: u32) -> u32 {
        let collider = self.colliders.rows.at(self.objects[object].first_collider);
        collider.map_or(0, |collider| collider.class)
    }

    /// Fetches ahead the colliders of some pairs, and then their objects.
    #[inline(always)]
    pub fn fetch_pairs(&self, pairs: impl Iterator<Item = [u32; 2]> + Clone) {
        if self.colliders.len() > CACHED_MOVERS {
            fetch_ahead(pairs.clone(), |[a, b]| {
                self.colliders[a].object ^ self.colliders[b].object
            });
            fetch_ahead(pairs, |[a, b]| self.sample(a) ^ self.sample(b));
        }
    }

    #[inline]
    pub fn bounds(&self, collider: u32) -> Rect {
        let owner = self.owner(collider);
        let hull = self.colliders[collider].hull(owner.angle, &mut Vertices::new());
        hull.swept_bounds(owner.position, owner.position, 0.0)
    }

    /// The rows of all objects, oldest first.
    pub fn objects_in_order(&self) -> Vec<u32> {
        let mut rows: Vec<u32> = self.objects.live_rows().collect();
        rows.sort_unstable_by_key(|&row| self.objects[row].serial);
        rows
    }
}
