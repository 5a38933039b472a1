use crate::ids::{ColliderId, ObjectId};
use crate::math::Vec2;

/// Where a pair is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// The pair was in contact at some moment of this step, and not before.
    Enter,
    /// The pair ended a later step in contact.
    Stay,
    /// The pair is over.
    Exit,
}

/// Why a pair ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExitReason {
    /// The shapes moved apart.
    Separated,
    /// One of the colliders was removed, or its object despawned.
    Removed,
    /// One of the colliders was disabled.
    Disabled,
    /// A profile, layer or [`ignore_pair`](crate::Scene::ignore_pair) now says to ignore it.
    Filtered,
}

/// A contact, told from the side that receives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The receiver.
    pub object: ObjectId,
    /// The receiver's collider.
    pub collider: ColliderId,
    /// The receiver's tag.
    pub tag: u64,
    /// The tag of the receiver's collider, or of the cell that was touched if that is not 0.
    pub collider_tag: u64,
    /// The column and row that were touched, if the receiver is a tile map.
    pub cell: Option<[u32; 2]>,
    /// What it met.
    pub other_object: ObjectId,
    /// The collider that it met.
    pub other_collider: ColliderId,
    /// The tag of what it met.
    pub other_tag: u64,
    /// The tag of the collider that it met, or of the cell that it touched if that is not 0.
    pub other_collider_tag: u64,
    /// The column and row that it touched, if it met a tile map.
    pub other_cell: Option<[u32; 2]>,
    /// Where they meet: the centre of the overlap for two boxes, its middle for two circles, and
    /// the box's closest point for a box and a circle.
    pub point: Vec2,
    /// Points from the other collider to the receiver, so a floor gives (0, −1).
    pub normal: Vec2,
    /// The overlap before push-out, in pixels. It is 0 where a sweep stopped them in time.
    pub depth: f32,
    /// The closing speed before the response, in pixels a second.
    pub impact_speed: f32,
    /// Why the pair ended, in an Exit. An Exit repeats the last geometry.
    pub exit_reason: Option<ExitReason>,
}

impl Hit {
    /// The same contact, told from the other side.
    #[must_use]
    pub fn flipped(self) -> Self {
        Self {
            object: self.other_object,
            collider: self.other_collider,
            tag: self.other_tag,
            collider_tag: self.other_collider_tag,
            cell: self.other_cell,
            other_object: self.object,
            other_collider: self.collider,
            other_tag: self.tag,
            other_collider_tag: self.collider_tag,
            other_cell: self.cell,
            normal: Vec2::ZERO - self.normal,
            ..self
        }
    }
}

/// An Enter or an Exit, as [`Scene::events`](crate::Scene::events) lists it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Which of the two it is.
    pub phase: Phase,
    /// The contact, told from the older collider's side.
    pub hit: Hit,
}
