//! An object, as a plain row.

use super::context::MotionFlags;
use super::indices::{BodyIndex, ColliderIndex, TurnIndex};
use crate::ids::ObjectId;
use crate::math::{DVec2, Vec2};
use crate::storage::{RowIndex, named_flags};

/// What becomes of an object that is wholly outside the camera's view and its margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Offscreen {
    /// It holds still and does not update. It keeps its velocity and its contacts, and resumes
    /// when the view returns.
    #[default]
    Freeze,
    /// It keeps running.
    Simulate,
    /// It is despawned, which suits bullets.
    Despawn,
}

named_flags! {
    pub(super) struct ObjectFlags: u16, in ObjectRow {
        /// It takes part in steps. Otherwise its colliders are in the index of still things.
        MOVING = 0, get is_moving, set set_moving;
        /// It is `MOVING`, but not yet in its place in the list.
        WOKEN = 1, get is_woken, set set_woken;
        ASLEEP = 2, get is_asleep, set set_asleep;
        /// It is out of the camera's view.
        FROZEN = 3, get is_frozen, set set_frozen;
        /// It reached the edge of the world.
        STRANDED = 4, get is_stranded, set set_stranded;
        /// The game spawned, teleported or reshaped it since the last step.
        PLACED = 5, get is_placed, set set_placed;
        /// `move_and_slide` has already begun this step's `travel`.
        SLID = 6, get is_slid, set set_slid;
        /// `move_to` has given it somewhere to go.
        SENT = 7, get is_sent, set set_sent;
        HEARS_STAY = 8, get hears_stay, set set_hears_stay;
        /// It has been named in `ignore_pair`, or has had a link.
        IGNORES = 9, get has_ignored_pairs, set set_ignores;
        DESPAWNED = 10, get is_despawned;
        /// `turn_to` has given it an angle to reach.
        TURN_SENT = 11, get is_turn_sent, set set_turn_sent;
        /// It has a joint, a parent or a child.
        LINKED = 12, get is_linked, set set_linked;
        /// It has a parent.
        ATTACHED = 13, get is_attached, set set_attached;
        /// Its rigidbody is dynamic or kinematic.
        MOBILE = 14, set set_mobile;
        /// As an anchor, it kept what is joined to it running when it was last reviewed.
        SIGHTED = 15, get is_sighted, set set_sighted;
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
    /// `NONE` if its angle is 0 and nothing is turning it.
    pub(super) turn: TurnIndex,
    /// The oldest of its ring of colliders.
    pub first_collider: ColliderIndex,
    /// Its row in the step context. Stale unless that row points back here.
    pub body: BodyIndex,
    pub(super) flags: ObjectFlags,
    /// How many more steps it stays `MOVING` if nothing moves it.
    pub linger: u8,
    pub offscreen: Offscreen,
}

impl ObjectRow {
    /// An object that has no colliders yet, and takes no part in steps.
    pub(super) fn new(
        id: ObjectId,
        serial: u64,
        position: Vec2,
        tag: u64,
        offscreen: Offscreen,
    ) -> Self {
        Self {
            position: position.wide(),
            travel: Vec2::ZERO,
            tag,
            serial,
            id,
            turn: TurnIndex::NONE,
            first_collider: ColliderIndex::NONE,
            body: BodyIndex::NONE,
            flags: ObjectFlags::empty(),
            linger: 0,
            offscreen,
        }
    }

    /// Whether it stays where it is, being out of view or at the edge of the world.
    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.flags
            .intersects(ObjectFlags::FROZEN | ObjectFlags::STRANDED)
    }

    /// If not, its angle is 0.
    #[inline(always)]
    pub fn is_turned(&self) -> bool {
        self.turn != TurnIndex::NONE
    }

    /// Whether only the game moves it.
    #[inline]
    pub fn is_anchor(&self) -> bool {
        !self
            .flags
            .intersects(ObjectFlags::MOBILE | ObjectFlags::ATTACHED)
    }

    /// Whether it has its place in `Activity::moving`.
    #[inline(always)]
    pub fn is_listed(&self) -> bool {
        self.flags & (ObjectFlags::MOVING | ObjectFlags::WOKEN) == ObjectFlags::MOVING
    }

    /// Forgets what the game did to it before the step that has just moved it.
    #[inline(always)]
    pub fn clear_edits(&mut self) {
        self.flags -=
            ObjectFlags::PLACED | ObjectFlags::SLID | ObjectFlags::SENT | ObjectFlags::TURN_SENT;
    }

    /// After a teleport: it is drawn where it is, and any `move_to` is called off.
    pub fn forget_moves(&mut self) {
        self.travel = Vec2::ZERO;
        self.flags -= ObjectFlags::SLID | ObjectFlags::SENT;
    }

    pub(super) fn despawn(&mut self) {
        self.flags = ObjectFlags::DESPAWNED;
    }

    /// What the step needs to know of its state.
    #[inline(always)]
    pub(super) fn motion_flags(&self) -> MotionFlags {
        let mut flags = MotionFlags::empty();
        if self.flags.intersects(
            ObjectFlags::FROZEN | ObjectFlags::ASLEEP | ObjectFlags::IGNORES | ObjectFlags::PLACED,
        ) {
            flags.set(
                MotionFlags::FROZEN,
                self.flags.contains(ObjectFlags::FROZEN),
            );
            flags.set(
                MotionFlags::ASLEEP,
                self.flags.contains(ObjectFlags::ASLEEP),
            );
            flags.set(
                MotionFlags::IGNORES,
                self.flags.contains(ObjectFlags::IGNORES),
            );
            flags.set(
                MotionFlags::PLACED | MotionFlags::RESTLESS,
                self.flags.contains(ObjectFlags::PLACED),
            );
        }
        flags
    }
}
