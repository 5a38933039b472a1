use crate::math::{DVec2, Vec2};
use crate::storage::{Edge, RowIndex, named_flags};
use crate::tolerances::{KEEP_TOUCH, MARGIN};
use crate::world::indices::{CandidateIndex, ObjectIndex, SegmentIndex};
use crate::world::object::ObjectRow;

named_flags! {
    pub(crate) struct MotionFlags: u32, in BodyMotion {
        /// Contacts push it.
        PUSHABLE = 0, get is_pushable;
        FROZEN = 1, get is_frozen;
        /// It is here only because something came near it.
        ASLEEP = 2, get is_asleep;
        /// It has speed of its own or was just changed, so it wakes the sleepers near it.
        RESTLESS = 3, get is_restless;
        PLACED = 4, get is_placed;
        IGNORES = 5, get has_ignored_pairs;
        /// It passes the one-way colliders that it touches.
        DROPPING = 6, get is_dropping;
        CHARACTER = 7, get is_character;
        /// A face that it touches overlaps it.
        EMBEDDED = 8, get is_embedded, set set_embedded;
        /// A contact bears some of its weight.
        SUPPORTED = 9, get is_supported, set set_supported;
        /// The substeps leave its island astir, in this step or in the last.
        AGITATED = 10, get is_agitated, set set_agitated;
        WAS_AGITATED = 11, get was_agitated;
        CRUSHED = 12, get is_crushed, set set_crushed;
        /// It is near something that pushes it and is not pushed back.
        NEAR_FIXED = 13, get is_near_fixed;
        /// It is a character that refuses to be shoved.
        STUBBORN = 14, get is_stubborn;
        /// The rest of its step is left to the substeps, so its path may bend no more.
        DEFERRED = 15, get is_deferred, set set_deferred;
        /// It was deferred before its resting contacts were solved.
        UNBORNE = 16, get is_unborne, set set_unborne;
        /// It has one proxy, which is in all of its candidate pairs.
        SINGLE = 17, get is_single, set set_single;
        /// It was moved in no time as the step began.
        JUMPED = 18, get is_jumped, set set_jumped;
        /// The game has just changed its velocity.
        DRIVEN = 19, get is_driven;
        /// One of its candidate pairs has a turned shape or a polygon in it.
        NEAR_ROTATED = 20, get is_near_rotated;
        /// Contacts would push it, if it were not frozen or stranded.
        PINNED = 21, get is_pinned;
        /// One of its colliders is a tile map.
        TILED = 22, get is_tiled, set set_tiled;
        /// It is a box or a circle round its own position.
        CENTRED = 23, get is_centred, set set_centred;
        /// It has been through substeps, and may rest in the slight overlap that they leave.
        SUNK = 24, get has_sunk, set set_sunk;
        /// An impact has bent its path.
        STRUCK = 25, get is_struck;
        /// It is kinematic and coasts, so writing it back need not read its body.
        KINEMATIC = 26, get is_kinematic;
        /// It turns, or is joined or attached to another, so straight paths alone cannot follow it.
        ARTICULATED = 27, get is_articulated, set set_articulated;
    }
}

impl MotionFlags {
    /// The bits above the flags count impacts, which keeps a body to one cache line.
    const COUNT_SHIFT: u32 = 28;

    /// The flags of the same body while it is held where it is.
    #[inline]
    pub fn pinned(self) -> Self {
        if self.contains(Self::PUSHABLE) {
            (self ^ (Self::PUSHABLE | Self::PINNED)) - Self::ARTICULATED
        } else {
            self
        }
    }
}

/// An object in the step. From `since` on, it is at `origin + motion * time`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct BodyMotion {
    pub origin: DVec2,
    pub motion: DVec2,
    /// Push-out, which moves the end of the path and adds no speed.
    pub shift: Vec2,
    pub since: f32,
    /// One over the mass. Zero if nothing can push it.
    pub inverse_mass: f32,
    pub object: ObjectIndex,
    /// The head of its list of candidate pairs. Kept if it can be pushed, or is articulated.
    pub first_candidate: Edge<CandidateIndex>,
    /// The segment of its path that ended at `since`.
    pub last_segment: SegmentIndex,
    flags: MotionFlags,
}

impl BodyMotion {
    /// An object that takes part in the step from its start.
    #[inline(always)]
    pub fn moving(object: ObjectIndex, row: &ObjectRow, initial: &InitialMotion) -> Self {
        Self::new(
            object,
            row.position,
            initial.motion,
            initial.inverse_mass,
            initial.flags | row.motion_flags(),
        )
    }

    /// A still object that something has come near.
    #[inline]
    pub fn still(object: ObjectIndex, row: &ObjectRow, describe: Describe<'_>) -> Self {
        let (inverse_mass, flags) = if row.is_held() {
            (0.0, describe(object).1.pinned())
        } else if row.is_asleep() {
            let (inverse_mass, mut flags) = describe(object);
            if row.is_linked() {
                flags |= MotionFlags::ARTICULATED;
            }
            (inverse_mass, flags)
        } else {
            // A dynamic body is still for no other reason, so a wall's rigidbody need not be read.
            Default::default()
        };
        Self::new(
            object,
            row.position,
            DVec2::ZERO,
            inverse_mass,
            flags | row.motion_flags(),
        )
    }

    /// Whether anything can push it.
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        self.inverse_mass > 0.0
    }

    #[inline(always)]
    pub fn lists_candidates(&self) -> bool {
        self.flags
            .intersects(MotionFlags::PUSHABLE | MotionFlags::ARTICULATED)
    }

    /// Whether it has kept one course since the step began.
    #[inline(always)]
    pub fn is_straight(&self) -> bool {
        self.last_segment == SegmentIndex::NONE
    }

    /// Whether its candidate pairs take more than its colliders' filters to decide.
    #[inline(always)]
    pub fn is_unusual(&self) -> bool {
        self.is_frozen() | self.is_pinned() | self.has_ignored_pairs() | self.is_tiled()
    }

    /// How many impacts of this step it has shared with other bodies. It can count to 15.
    #[inline(always)]
    pub fn shared_impacts(&self) -> u32 {
        self.flags.bits() >> MotionFlags::COUNT_SHIFT
    }

    #[inline(always)]
    pub fn count_impact(&mut self, is_shared: bool) {
        let bits = self.flags.bits() + (u32::from(is_shared) << MotionFlags::COUNT_SHIFT);
        self.flags = MotionFlags::from_bits_retain(bits) | MotionFlags::STRUCK;
    }

    /// Notes what a new candidate pair has in it. A note is never taken back.
    #[inline(always)]
    pub fn note_neighbour(&mut self, is_rotated: bool, is_fixed: bool) {
        let mut news = MotionFlags::empty();
        news.set(MotionFlags::NEAR_ROTATED, is_rotated);
        news.set(MotionFlags::NEAR_FIXED, is_fixed);
        self.flags |= news;
    }

    #[inline(always)]
    fn new(
        object: ObjectIndex,
        origin: DVec2,
        motion: DVec2,
        inverse_mass: f32,
        flags: MotionFlags,
    ) -> Self {
        Self {
            origin,
            motion,
            shift: Vec2::ZERO,
            since: 0.0,
            inverse_mass,
            object,
            first_candidate: Edge::NONE,
            last_segment: SegmentIndex::NONE,
            flags,
        }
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
            & self.is_straight()
            & !(self.is_placed() | self.is_jumped())
    }

    /// Changes the motion that it ends the step with, and not where it ends.
    #[inline(always)]
    pub fn leave_with(&mut self, motion: DVec2) {
        self.origin += self.motion - motion;
        self.motion = motion;
    }
}

/// An earlier straight part of a body's path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathSegment {
    pub start: DVec2,
    pub since: f32,
    pub previous: SegmentIndex,
}

/// Says how a still body would respond to a push: its inverse mass and flags.
pub(crate) type Describe<'a> = &'a dyn Fn(ObjectIndex) -> (f32, MotionFlags);

/// How an object sets off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InitialMotion {
    pub motion: DVec2,
    pub inverse_mass: f32,
    pub flags: MotionFlags,
    /// How far it may go beyond its motion, in pixels.
    pub slack: f32,
}

impl InitialMotion {
    /// How far round its path the broad phase looks, in pixels.
    #[inline(always)]
    pub fn margin(&self) -> f32 {
        self.slack
            + if self.inverse_mass > 0.0 {
                MARGIN
            } else {
                KEEP_TOUCH as f32
            }
    }
}
