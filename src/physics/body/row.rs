//! What physics keeps for each object.

use prefetch_index::prefetch_index;

use super::rigidbody::{Rigidbody, RigidbodyType};
use crate::math::DVec2;
use crate::storage::{RowIndex, clone_in_place};
use crate::world::{MoverFlags, ObjectIndex};

#[derive(Debug)]
pub(crate) struct Body {
    /// Static if the object has none.
    pub rigidbody: Rigidbody,

    /// Counts its steps at rest. The game sets it to 0 when it changes the velocity.
    pub rest: u8,
    pub is_dropping: bool,
    pub is_crushed: bool,
}

clone_in_place!(Body {
    rigidbody,
    rest,
    is_dropping,
    is_crushed
});

impl Body {
    pub const ABSENT: Self = Self {
        rigidbody: Rigidbody::new(RigidbodyType::Static),

        rest: 0,
        is_dropping: false,
        is_crushed: false,
    };

    /// A body may lie across two cache lines. The second is where the next body starts.
    #[inline(always)]
    pub(in crate::physics) fn prefetch(bodies: &[Self], object: ObjectIndex) {
        prefetch_index(bodies, object.get());
        prefetch_index(bodies, object.get() + 1);
    }

    pub fn new(rigidbody: Rigidbody) -> Self {
        let mut row = Self {
            rigidbody,
            ..Self::ABSENT
        };
        row.rigidbody.set_velocity(row.rigidbody.velocity.wide());
        row
    }

    /// How it responds to a push: its mobility and flags.
    #[inline(always)]
    pub(in crate::physics) fn response(&self) -> (f32, MoverFlags) {
        if !self.rigidbody.is_dynamic() {
            return (0.0, MoverFlags::empty());
        }
        let mut flags = MoverFlags::PUSHABLE;
        flags.set(MoverFlags::DROPPING, self.is_dropping);
        if let Some(walker) = &self.rigidbody.walker {
            flags |= MoverFlags::CHARACTER;
            flags.set(MoverFlags::STUBBORN, !walker.character.is_shovable());
        }
        (1.0 / self.rigidbody.mass, flags)
    }
}

pub(crate) fn up_for(gravity: DVec2, rigidbody: &Rigidbody) -> DVec2 {
    match gravity.normalize_or_zero() {
        DVec2::ZERO => -DVec2::Y,
        down if rigidbody.gravity_scale < 0.0 => down,
        down => -down,
    }
}
