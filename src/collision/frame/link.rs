use super::KEEP_TOUCH;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct LinkFlags: u16 {
        const PUSHES_FIRST = 1;
        const PUSHES_SECOND = 1 << 1;
        const BLOCKS = Self::PUSHES_FIRST.bits() | Self::PUSHES_SECOND.bits();
        /// It would block, but the side that it would push is frozen.
        const HELD = 1 << 2;
        const BOUNCY = 1 << 3;
        const ONE_WAY = 1 << 4;
        /// The mover starts behind the plane of a one-way collider.
        const BEHIND = 1 << 5;
        /// The mover is going through a one-way collider, so the link counts for nothing.
        const PASSING = 1 << 6;
        /// On their present paths the two stay well apart, so no stage need look at them.
        const CLEAR = 1 << 7;
        /// It was solved with a heap.
        const HEAPED = 1 << 8;
        /// The two touch, and on their present paths they get no closer.
        const GLIDING = 1 << 9;
        /// Its contact is up to date for the end of the step.
        const SURVEYED = 1 << 10;
        /// What is known only of the present paths.
        const FORESEEN = Self::CLEAR.bits() | Self::GLIDING.bits();
    }
}

impl LinkFlags {
    #[inline(always)]
    pub fn pushes(side: usize) -> Self {
        Self::from_bits_retain(1 << side)
    }
}

/// Two proxies that may meet in this step. Normals point at the first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Link {
    pub proxies: [u32; 2],
    pub next: [u32; 2],
    /// Made only once the two come close.
    pub contact: u32,
    pub friction: f32,
    /// The gap when it was last measured.
    pub gap: f32,
    pub flags: LinkFlags,
    /// Counts the predictions of its impact, so that old ones can be told.
    pub forecast: u16,
}

impl Link {
    #[inline(always)]
    pub fn blocks(&self) -> bool {
        self.flags.intersects(LinkFlags::BLOCKS)
    }

    #[inline(always)]
    pub(in crate::collision) fn note_apart(&mut self, gap: f64, end_gap: f64) {
        self.gap = gap as f32;
        self.flags.set(LinkFlags::CLEAR, end_gap > KEEP_TOUCH);
    }

    /// Whether it blocks, and the two may touch in this step.
    #[inline(always)]
    pub fn threatens(&self) -> bool {
        self.blocks() & !self.flags.intersects(LinkFlags::CLEAR)
    }

    /// Whether the two may overlap, and are told of it.
    #[inline(always)]
    pub fn overlaps(&self) -> bool {
        !self
            .flags
            .intersects(LinkFlags::BLOCKS | LinkFlags::PASSING)
    }

    /// Whether it is open, and its paths may cross.
    #[inline(always)]
    pub fn may_cross(&self) -> bool {
        self.blocks()
            & !self
                .flags
                .intersects(LinkFlags::FORESEEN | LinkFlags::HEAPED)
    }

    /// Whether it threatens, and is still to be solved.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.blocks() & !self.flags.intersects(LinkFlags::CLEAR | LinkFlags::HEAPED)
    }

    #[inline(always)]
    pub fn pushes(&self, side: usize) -> bool {
        self.flags.intersects(LinkFlags::pushes(side))
    }
}
