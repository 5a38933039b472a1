//! What physics keeps for each object.

use prefetch_index::prefetch_index;

use super::rigidbody::{Rigidbody, RigidbodyType};
use crate::math::{DVec2, Vec2};
use crate::storage::{RowIndex, clone_in_place};
use crate::world::{MotionFlags, ObjectIndex};

#[derive(Debug)]
pub(crate) struct RigidbodyState {
    /// Static if the object has none.
    pub rigidbody: Rigidbody,
    /// Counts its steps at rest. The game sets it to 0 when it changes the velocity.
    pub rest: u16,
    pub is_dropping: bool,
    pub is_crushed: bool,
    /// The last step's substeps left its island astir.
    pub is_agitated: bool,
    /// It has been through substeps, and may rest in the slight overlap that they leave.
    pub has_sunk: bool,
    /// Something held it up as the last step ended.
    pub is_borne: bool,
    /// The substeps left the impulses of its contacts as manifolds.
    pub was_substepped: bool,
}

clone_in_place!(RigidbodyState {
    rigidbody,
    rest,
    is_dropping,
    is_crushed,
    is_agitated,
    has_sunk,
    is_borne,
    was_substepped
});

impl RigidbodyState {
    pub const ABSENT: Self = Self {
        rigidbody: Rigidbody::new(RigidbodyType::Static),
        rest: 0,
        is_dropping: false,
        is_crushed: false,
        is_agitated: false,
        has_sunk: false,
        is_borne: false,
        was_substepped: false,
    };

    /// A body may lie across two cache lines. The second is where the next body starts.
    #[inline(always)]
    pub fn prefetch(rigidbodies: &[Self], object: ObjectIndex) {
        prefetch_index(rigidbodies, object.get());
        prefetch_index(rigidbodies, object.get() + 1);
    }

    pub fn new(rigidbody: Rigidbody) -> Self {
        let mut row = Self {
            rigidbody,
            ..Self::ABSENT
        };
        row.rigidbody.set_velocity(row.rigidbody.velocity.wide());
        row
    }

    /// How it responds to a push: its inverse mass and flags.
    #[inline(always)]
    pub fn response(&self) -> (f32, MotionFlags) {
        if !self.rigidbody.is_dynamic() {
            return (0.0, MotionFlags::empty());
        }
        let mut flags = MotionFlags::PUSHABLE;
        flags.set(MotionFlags::SUNK, self.has_sunk);
        flags.set(MotionFlags::DROPPING, self.is_dropping);
        flags.set(MotionFlags::ARTICULATED, self.rigidbody.is_spinning());
        if let Some(character_state) = &self.rigidbody.character_state {
            flags |= MotionFlags::CHARACTER;
            flags.set(
                MotionFlags::STUBBORN,
                !character_state.character.is_shovable(),
            );
        }
        (1.0 / self.rigidbody.mass, flags)
    }
}

/// Against a body's own gravity, or else against the scene's, which may be in any unit.
pub(crate) fn up_for(gravity: DVec2, rigidbody: &Rigidbody) -> DVec2 {
    let gravity = rigidbody.gravity().map_or(gravity, Vec2::wide);
    match gravity.normalize_or_zero() {
        DVec2::ZERO => -DVec2::Y,
        down if rigidbody.is_upside_down => down,
        down => -down,
    }
}
