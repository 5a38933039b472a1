use crate::storage::{Edge, RowIndex, named_flags};
use crate::world::indices::{CandidateIndex, ContactIndex, ProxyIndex};

named_flags! {
    pub(crate) struct CandidateFlags: u16, in CandidatePair {
        PUSHES_FIRST = 0;
        PUSHES_SECOND = 1;
        /// It would block, but the side that it would push is frozen.
        HELD = 2, get is_held;
        BOUNCY = 3, get is_bouncy;
        ONE_WAY = 4, get is_one_way;
        /// The body starts behind the plane of a one-way collider.
        BEHIND = 5, get is_behind, set set_behind;
        /// The body is going through a one-way collider, so the candidate pair counts for nothing.
        PASSING = 6, get is_passing, set set_passing;
        /// On their present paths the two stay well apart, so no stage need look at them.
        CLEAR = 7, set set_clear;
        /// The substeps have dealt with it.
        SUBSTEPPED = 8, get is_substepped, set set_substepped;
        /// The two touch, and on their present paths they get no closer.
        GLIDING = 9, set set_gliding;
        /// Its contact is up to date for the end of the step.
        FINAL = 10, get is_final, set set_final;
        /// One of the two has a surface velocity.
        CONVEYOR = 11, get is_conveyor;
    }
}

impl CandidateFlags {
    pub const BLOCKS: Self = Self::PUSHES_FIRST.union(Self::PUSHES_SECOND);

    /// What is known only of the present paths.
    const FORESEEN: Self = Self::CLEAR.union(Self::GLIDING);

    #[inline(always)]
    pub fn pushes(side: usize) -> Self {
        Self::from_bits_retain(1 << side)
    }
}

/// Two proxies that may meet in this step. Normals point at the first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct CandidatePair {
    pub proxies: [ProxyIndex; 2],
    /// The rest of each body's list.
    pub next: [Edge<CandidateIndex>; 2],
    /// Made only once the two come close.
    pub contact: ContactIndex,
    pub friction: f32,
    flags: CandidateFlags,
    /// Counts the predictions of its impact, so that old ones can be told.
    pub forecast: u16,
}

impl CandidatePair {
    /// One that has yet to be measured.
    #[inline(always)]
    pub fn new(
        proxies: [ProxyIndex; 2],
        next: [Edge<CandidateIndex>; 2],
        flags: CandidateFlags,
        friction: f32,
    ) -> Self {
        Self {
            proxies,
            next,
            contact: ContactIndex::NONE,
            friction,
            flags,
            forecast: 0,
        }
    }

    #[inline(always)]
    pub fn pushes_both(&self) -> bool {
        self.flags.contains(CandidateFlags::BLOCKS)
    }

    #[inline(always)]
    pub fn stop_pushing(&mut self, side: usize) {
        self.flags -= CandidateFlags::pushes(side);
    }

    /// Forgets what was known only of the present paths.
    #[inline(always)]
    pub fn invalidate(&mut self) {
        self.flags -= CandidateFlags::FORESEEN;
    }

    #[inline(always)]
    pub fn blocks(&self) -> bool {
        self.flags.intersects(CandidateFlags::BLOCKS)
    }

    /// Whether it blocks, and the two may touch in this step.
    #[inline(always)]
    pub fn threatens(&self) -> bool {
        self.blocks() & !self.flags.intersects(CandidateFlags::CLEAR)
    }

    /// Whether the two may overlap, and are told of it.
    #[inline(always)]
    pub fn overlaps(&self) -> bool {
        !self
            .flags
            .intersects(CandidateFlags::BLOCKS | CandidateFlags::PASSING)
    }

    /// Whether it is open, and its paths may cross.
    #[inline(always)]
    pub fn may_cross(&self) -> bool {
        self.blocks()
            & !self
                .flags
                .intersects(CandidateFlags::FORESEEN | CandidateFlags::SUBSTEPPED)
    }

    /// Whether it threatens, and is still to be solved.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.blocks()
            & !self
                .flags
                .intersects(CandidateFlags::CLEAR | CandidateFlags::SUBSTEPPED)
    }

    #[inline(always)]
    pub fn pushes(&self, side: usize) -> bool {
        self.flags.intersects(CandidateFlags::pushes(side))
    }
}
