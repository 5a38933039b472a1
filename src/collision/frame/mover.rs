use crate::math::{DVec2, Vec2};
use crate::storage::NONE;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct MoverFlags: u32 {
        /// Contacts push it.
        const PUSHABLE = 1;
        const FROZEN = 1 << 1;
        /// It is here only because something came near it.
        const ASLEEP = 1 << 2;
        /// It has speed of its own or was just changed, so it wakes the sleepers near it.
        const RESTLESS = 1 << 3;
        const PLACED = 1 << 4;
        const IGNORES = 1 << 5;
        /// It passes the one-way colliders that it touches.
        const DROPPING = 1 << 6;
        const CHARACTER = 1 << 7;
        /// A face that it touches overlaps it.
        const EMBEDDED = 1 << 8;
        /// A contact bears some of its weight.
        const LOADED = 1 << 9;
        /// Its weight rests, through other bodies perhaps, on something that cannot move.
        const BRACED = 1 << 10;
        const NOT_BRACED = 1 << 11;
        const CRUSHED = 1 << 12;
        /// It is linked with something that pushes it and is not pushed back.
        const NEAR_FIXED = 1 << 13;
        /// It is a character that refuses to be shoved.
        const STUBBORN = 1 << 14;
        /// It has met something without being stopped, so its path may bend no more.
        const UNCHECKED = 1 << 15;
        /// It is in a heap that has been solved, so nothing more pushes it in this step.
        const HEAPED = 1 << 16;
        /// It has one proxy, which is in all of its links.
        const SINGLE = 1 << 17;
        /// It was moved in no time as the step began.
        const JUMPED = 1 << 18;
        /// The game has just changed its velocity.
        const DRIVEN = 1 << 19;
        /// One of its links has a turned shape or a polygon in it.
        const NEAR_TURNED = 1 << 20;
        /// Contacts would push it, if it were not frozen or stranded.
        const PINNED = 1 << 21;
        /// One of its colliders is a tile map.
        const TILED = 1 << 22;
        /// It is a box or a circle round its own position.
        const CENTRED = 1 << 23;
        /// It is kinematic and coasts, so writing it back need not read its body.
        const KINEMATIC = 1 << 24;
    }
}

impl MoverFlags {
    /// The flags of the same body while it is held where it is.
    #[inline]
    pub fn pinned(self) -> Self {
        if self.contains(Self::PUSHABLE) {
            self ^ (Self::PUSHABLE | Self::PINNED)
        } else {
            self
        }
    }
}

/// An object in the step. From `since` on, it is at `origin + motion * time`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Mover {
    pub origin: DVec2,
    pub motion: DVec2,
    /// Push-out, which moves the end of the path and adds no speed.
    pub shift: Vec2,
    pub since: f32,
    /// One over the mass. Zero if nothing can push it.
    pub mobility: f32,
    pub object: u32,
    /// The head of its list of links, as a row times two plus a side. Kept if it can be pushed.
    pub first_link: u32,
    /// The leg of its path that ended at `since`.
    pub last_leg: u32,
    pub flags: MoverFlags,
}

impl Mover {
    #[inline(always)]
    pub fn is(&self, flags: MoverFlags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline(always)]
    pub fn new(
        object: u32,
        origin: DVec2,
        motion: DVec2,
        mobility: f32,
        flags: MoverFlags,
    ) -> Self {
        Self {
            origin,
            motion,
            shift: Vec2::ZERO,
            since: 0.0,
            mobility,
            object,
            first_link: NONE,
            last_leg: NONE,
            flags,
        }
    }

    /// Whether a contact can still move it in this step.
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        (self.mobility > 0.0) & !self.is(MoverFlags::HEAPED)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> DVec2 {
        self.origin + self.motion * time
    }

    #[inline(always)]
    pub fn end(&self) -> DVec2 {
        self.origin + self.motion + self.shift.wide()
    }

    /// Whether it ends where the last step left it.
    #[inline(always)]
    pub fn is_unmoved(&self) -> bool {
        (self.motion == DVec2::ZERO)
            & (self.shift == Vec2::ZERO)
            & (self.last_leg == NONE)
            & !self.is(MoverFlags::PLACED | MoverFlags::JUMPED)
    }

    /// Changes the motion that it ends the step with, and not where it ends.
    #[inline(always)]
    pub fn leave_with(&mut self, motion: DVec2) {
        self.origin += self.motion - motion;
        self.motion = motion;
    }
}

/// An earlier straight part of a mover's path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub start: DVec2,
    pub since: f32,
    pub previous: u32,
}
