//! A collider as a plain row, and how it sits on its object.

use super::indices::{ColliderIndex, ObjectIndex, PropertiesIndex};
use super::store::World;
use crate::math::{DVec2, Rotation, Vec2};
use crate::shape::Shape;
use crate::storage::{RowIndex, Rows};

#[derive(Clone, Debug)]
#[repr(align(32))]
pub(crate) struct ColliderRow {
    pub shape: Shape,
    pub serial: u64,
    pub object: ObjectIndex,
    /// `NONE` once it has been removed.
    pub shared: PropertiesIndex,
}

/// How a collider sits on its object. Most need none: they are its only one, on its centre and
/// unturned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub offset: Vec2,
    /// About its offset.
    pub angle: f32,
    /// Its neighbours in the object's ring of colliders, or `NONE` if it has never had any.
    pub(super) next: ColliderIndex,
    pub(super) previous: ColliderIndex,
}

impl Placement {
    pub(super) const PLAIN: Self = Self {
        offset: Vec2::ZERO,
        angle: 0.0,
        next: ColliderIndex::NONE,
        previous: ColliderIndex::NONE,
    };

    #[inline(always)]
    pub fn of(placements: &Rows<ColliderIndex, Self>, collider: ColliderIndex) -> &Self {
        placements.at(collider).unwrap_or(&Self::PLAIN)
    }

    /// The shape's offset and rotation in the world, on an object that has this rotation.
    #[inline(always)]
    pub fn turned(&self, rotation: Rotation) -> (DVec2, Rotation) {
        let offset = self.offset.wide();
        if rotation == Rotation::NONE {
            (offset, Rotation::new(self.angle))
        } else if self.angle == 0.0 {
            (rotation.apply(offset), rotation)
        } else {
            (
                rotation.apply(offset),
                rotation.then(Rotation::new(self.angle)),
            )
        }
    }

    #[inline(always)]
    pub fn is_alone(&self, collider: ColliderIndex) -> bool {
        (self.next == ColliderIndex::NONE) | (self.next == collider)
    }
}

/// A place in an object's ring of colliders. It borrows nothing, so rows may change on the way.
pub(crate) struct ColliderCursor {
    pub(super) first: ColliderIndex,
    pub(super) next: ColliderIndex,
}

impl ColliderCursor {
    #[inline]
    pub fn next(&mut self, world: &World) -> Option<ColliderIndex> {
        let row = Some(self.next).filter(|&row| row != ColliderIndex::NONE)?;
        let next = world.placement(row).next;
        self.next = if next == self.first {
            ColliderIndex::NONE
        } else {
            next
        };
        Some(row)
    }
}
