use crate::math::DVec2;
use crate::storage::{RowIndex, named_flags};
use crate::world::impulse_cache::Impulse;
use crate::world::indices::{BodyIndex, CandidateIndex, PairIndex};

named_flags! {
    struct ContactFlags: u16, in Contact {
        /// The two touch: at the start of the step, and once the bodies have moved, at its end.
        CLOSED = 0, get is_closed, set set_closed;
        /// They touched at some moment, which `time` and `StepContext::first_hits` describe.
        TOUCHED = 1, get is_touched, set set_touched;
        /// They ended the last step in contact.
        OLD = 2, get is_old, set set_old;
        /// The normal is that of a neighbour's face, which hides this corner.
        SEAM = 3, get is_seam, set set_seam;
        /// The normal is at a corner, which may be a seam.
        CORNER = 4, get is_corner, set set_corner;
        /// The solver took it as resting, so it does not bounce.
        RESTING = 5, get is_resting, set set_resting;
        CRUSHED = 6, get is_crushed, set set_crushed;
        WAS_CRUSHED = 7, get was_crushed, set set_was_crushed;
        /// Push-out held the two apart.
        PUSHED = 8, get is_pushed, set set_pushed;
        /// A character stands on it.
        UNDERFOOT = 9, get is_underfoot, set set_underfoot;
        /// The first side of its candidate pair is the second of its pair.
        FLIPPED = 10, get is_flipped, set set_flipped;
        /// It is as the last step left it, but for its impulse.
        UNCHANGED = 11, get is_unchanged, set set_unchanged;
        /// It is so far round a corner that no upright face could hide it.
        SLANTED = 12, get is_slanted, set set_slanted;
        /// Its impulse has been found for this step.
        BORNE = 13, get is_borne, set set_borne;
    }
}

/// A candidate pair whose two sides have come close.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub normal: DVec2,
    pub gap: f32,
    /// How far they can slide before the normal changes.
    pub inset: f32,
    /// The impulses along and across the normal that hold them apart.
    pub impulse: Impulse,
    pub candidate: CandidateIndex,
    pub bodies: [BodyIndex; 2],
    pub pair: PairIndex,
    pub time: f32,
    flags: ContactFlags,
    pub impacts: u16,
}

impl Contact {
    #[inline(always)]
    pub fn new(candidate: CandidateIndex, bodies: [BodyIndex; 2]) -> Self {
        Self {
            normal: DVec2::ZERO,
            gap: f32::MAX,
            inset: -1.0,
            impulse: [0.0; 2],
            candidate,
            bodies,
            pair: PairIndex::NONE,
            time: 0.0,
            flags: ContactFlags::empty(),
            impacts: 0,
        }
    }

    /// Whether the solver holds the two apart with some force.
    #[inline(always)]
    pub fn bears_impulse(&self) -> bool {
        self.impulse[0] > 0.0
    }

    /// The impulse on its first body.
    #[inline(always)]
    pub fn impulse_in_world(&self) -> DVec2 {
        let [push, grip] = self.impulse.map(f64::from);
        self.normal * push + self.normal.perp() * grip
    }

    /// Which side of its candidate pair is the first side of its pair.
    #[inline(always)]
    pub fn older_side(&self) -> usize {
        usize::from(self.is_flipped())
    }

    /// What must be added to the relative position for a hidden corner to be only grazed.
    #[inline(always)]
    pub fn lift(&self) -> DVec2 {
        if self.is_seam() && self.gap < 0.0 {
            self.normal * -f64::from(self.gap)
        } else {
            DVec2::ZERO
        }
    }
}
