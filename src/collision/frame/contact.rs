use crate::math::DVec2;
use crate::storage::NONE;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct ContactFlags: u16 {
        /// The two touch: at the start of the step, and once it is surveyed at the end.
        const CLOSED = 1;
        /// They touched at some moment, which `time` and `Frame::firsts` describe.
        const TOUCHED = 1 << 1;
        /// They ended the last step in contact.
        const OLD = 1 << 2;
        /// The normal is that of a neighbour's face, which hides this corner.
        const SEAM = 1 << 3;
        /// The normal is at a corner, which may be a seam.
        const CORNER = 1 << 4;
        /// The solver took it as resting, so it does not bounce.
        const RESTING = 1 << 5;
        const CRUSHED = 1 << 6;
        const WAS_CRUSHED = 1 << 7;
        /// Push-out held the two apart.
        const PUSHED = 1 << 8;
        /// A character stands on it.
        const UNDERFOOT = 1 << 9;
        /// The first side of its link is the second of its pair.
        const FLIPPED = 1 << 10;
        /// It is as the last step left it, but for its load.
        const UNCHANGED = 1 << 11;
        /// It is so far round a corner that no upright face could hide it.
        const SLANTED = 1 << 12;
        /// Its load has been found for this step.
        const BORNE = 1 << 13;
    }
}

/// A link whose two sides have come close.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub normal: DVec2,
    pub gap: f32,
    /// How far they can slide before the normal changes.
    pub inset: f32,
    /// The impulses along and across the normal that hold them apart.
    pub load: [f32; 2],
    pub link: u32,
    pub movers: [u32; 2],
    pub pair: u32,
    pub time: f32,
    pub flags: ContactFlags,
    pub impacts: u16,
}

impl Contact {
    #[inline(always)]
    pub(in crate::collision) fn new(link: u32, movers: [u32; 2]) -> Self {
        Self {
            normal: DVec2::ZERO,
            gap: f32::MAX,
            inset: -1.0,
            load: [0.0; 2],
            link,
            movers,
            pair: NONE,
            time: 0.0,
            flags: ContactFlags::empty(),
            impacts: 0,
        }
    }

    #[inline(always)]
    pub fn is(&self, flags: ContactFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Which side of its link is the first side of its pair.
    #[inline(always)]
    pub fn older_side(&self) -> usize {
        usize::from(self.is(ContactFlags::FLIPPED))
    }

    /// What must be added to the relative position for a hidden corner to be only grazed.
    #[inline(always)]
    pub fn lift(&self) -> DVec2 {
        if self.is(ContactFlags::SEAM) && self.gap < 0.0 {
            self.normal * -f64::from(self.gap)
        } else {
            DVec2::ZERO
        }
    }
}
