//! A collider as a plain row, and how it is attached to its object.

use super::indices::{ColliderIndex, ObjectIndex, PropertiesIndex};
use super::store::World;
use crate::math::Vec2;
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

/// How a collider sits on its object. Most need none: they are its only one, and on its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub offset: Vec2,
    /// Its neighbours in the object's ring of colliders, or `NONE` if it has never had any.
    pub(super) next: ColliderIndex,
    pub(super) previous: ColliderIndex,
}

impl Attachment {
    pub(super) const PLAIN: Self = Self {
        offset: Vec2::ZERO,
        next: ColliderIndex::NONE,
        previous: ColliderIndex::NONE,
    };

    #[inline(always)]
    pub fn of(attachments: &Rows<ColliderIndex, Self>, collider: ColliderIndex) -> &Self {
        attachments.at(collider).unwrap_or(&Self::PLAIN)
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
        let next = world.attachment(row).next;
        self.next = if next == self.first {
            ColliderIndex::NONE
        } else {
            next
        };
        Some(row)
    }
}
