//! How fast the game is moving the objects that it gives a `move_to` in every frame.
//!
//! A step may see two frames' worth of such a move, or none. A character that jumps from the object
//! must keep its speed over the frame instead.

use crate::ids::ObjectId;
use crate::math::DVec2;
use crate::storage::{RowIndex, Rows, clone_in_place};
use crate::world::ObjectIndex;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    pub(super) object: ObjectId,
    /// The last frame that it was moved for, and how far.
    pub(super) frame: u64,
    pub(super) translation: DVec2,
    /// Whether it was moved for the frame before that too.
    pub(super) is_steady: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Paces {
    /// It stays empty in a game that never calls `move_to` between frames.
    pub(super) strides: Rows<ObjectIndex, Stride>,
    pub(super) frame: u64,
    /// The length of that frame, in steps.
    pub(super) steps: f64,
}

clone_in_place!(Paces {
    strides,
    frame,
    steps
});

impl Paces {
    /// Notes a move for the coming frame.
    pub fn add(&mut self, row: ObjectIndex, object: ObjectId, translation: DVec2) {
        if row >= self.strides.next_index() {
            self.strides.resize(row.get() + 1, Stride::default());
        }
        let (stride, frame) = (&mut self.strides[row], self.frame + 1);
        if (stride.object, stride.frame) != (object, frame) {
            *stride = Stride {
                object,
                frame,
                translation: DVec2::ZERO,
                is_steady: (stride.object, stride.frame) == (object, self.frame),
            };
        }
        stride.translation += translation;
    }

    pub fn begin_frame(&mut self, steps: f64) {
        (self.frame, self.steps) = (self.frame + 1, steps);
    }

    /// An object's motion over this frame, in pixels a step.
    pub fn of(&self, row: ObjectIndex, object: ObjectId) -> Option<DVec2> {
        let stride = self.strides.at(row)?;
        (stride.is_steady
            && (stride.object, stride.frame) == (object, self.frame)
            && self.steps > 0.0)
            .then(|| stride.translation / self.steps)
    }
}
