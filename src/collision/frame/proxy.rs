use crate::math::{Rect, Vec2};
use crate::shape::Hull;

/// A collider in the step, or one piece of a tile map.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Proxy {
    pub hull: Hull,
    pub mover: u32,
    pub class: u32,
}

/// Most proxies need only their place in a tree, so the rest is kept aside.
#[derive(Clone, Copy, Debug)]
pub(in crate::collision) struct Extra(u32);

impl Extra {
    const HAS_DETAIL: u32 = 1 << 31;
    /// A still collider, which has not looked for neighbours of its own.
    pub const NONE: Self = Self(Self::HAS_DETAIL - 1);

    #[inline]
    pub fn in_tree(place: usize) -> Self {
        Self(place as u32)
    }

    pub fn with_detail(row: u32) -> Self {
        Self(row | Self::HAS_DETAIL)
    }

    #[inline]
    pub fn place(self) -> Option<usize> {
        (self.0 < Self::NONE.0).then_some(self.0 as usize)
    }

    #[inline]
    pub fn detail(self) -> Option<u32> {
        self.0.checked_sub(Self::HAS_DETAIL)
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::collision) enum Detail {
    /// A whole collider that is linked with all that is within `bounds`.
    Whole {
        bounds: Rect,
        is_tile_map: bool,
        is_crowded: bool,
    },
    Piece {
        cell: [u32; 2],
        part: u32,
        one_way: Vec2,
    },
}
