use crate::collision::faces::Touch;
use crate::math::{DVec2, Vec2};
use crate::storage::NONE;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct ContactFlags: u16 {
        /// The two touch: at the start of the step, and once it is surveyed at the end.
        const CLOSED = 1;
        /// They touched at some moment, which `time` and `first` describe.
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
    pub first: FirstTouch,
    pub flags: ContactFlags,
    pub impacts: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FirstTouch {
    pub point: Vec2,
    pub normal: Vec2,
    pub depth: f32,
    /// In pixels a step.
    pub approach: f32,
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
            first: FirstTouch::default(),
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

    /// Keeps the earliest touch.
    #[inline]
    pub fn note_touch(&mut self, time: f64, touch: FirstTouch) {
        if !self.is(ContactFlags::TOUCHED) {
            self.flags |= ContactFlags::TOUCHED;
            (self.time, self.first) = (time as f32, touch);
        }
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

impl FirstTouch {
    #[inline(always)]
    pub fn without_point(normal: DVec2, gap: f64, motion: DVec2) -> Self {
        let positive = |value: f64| if value > 0.0 { value as f32 } else { 0.0 };
        Self {
            point: Vec2::ZERO,
            normal: normal.narrow(),
            depth: positive(-gap),
            approach: positive(-normal.dot(motion)),
        }
    }

    /// As the collider on `side` of the link is told of it.
    #[inline]
    pub fn told(self, side: usize, steps_a_second: f32) -> Touch {
        Touch {
            point: self.point,
            normal: if side == 0 {
                self.normal
            } else {
                Vec2::ZERO - self.normal
            },
            depth: self.depth,
            speed: self.approach * steps_a_second,
        }
    }
}
