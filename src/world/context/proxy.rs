use super::contact::Contact;
use super::hit_geometry::{Cells, NO_CELL};
use super::tables::Frame;
use crate::math::{DVec2, Rect, Vec2};
use crate::shape::Hull;
use crate::storage::Both;
use crate::world::indices::{
    BodyIndex, CandidateIndex, ColliderIndex, DetailIndex, PropertiesIndex, ProxyIndex,
};

/// A collider in the step, or one piece of a tile map.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Proxy {
    pub hull: Hull,
    pub mover: BodyIndex,
    pub class: PropertiesIndex,
}

/// Most proxies need only their place in a tree, so the rest is kept aside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extra(u32);

impl Extra {
    const HAS_DETAIL: u32 = 1 << 31;
    /// A still collider, which has not looked for neighbours of its own.
    pub const NONE: Self = Self(Self::HAS_DETAIL - 1);

    #[inline]
    pub fn in_tree(place: usize) -> Self {
        Self(place as u32)
    }

    pub fn with_detail(row: DetailIndex) -> Self {
        Self(row.0 | Self::HAS_DETAIL)
    }

    #[inline]
    pub fn place(self) -> Option<usize> {
        (self.0 < Self::NONE.0).then_some(self.0 as usize)
    }

    #[inline]
    pub fn detail(self) -> Option<DetailIndex> {
        self.0.checked_sub(Self::HAS_DETAIL).map(DetailIndex)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Detail {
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

/// Tells proxies apart: a collider, and the cell and part if it is a piece of a tile map.
pub(crate) type Identity = (ColliderIndex, [u32; 2], u32);

impl Frame {
    #[inline]
    pub fn detail(&self, proxy: ProxyIndex) -> Option<&Detail> {
        Some(&self.details[self.extras[proxy].detail()?])
    }

    #[inline]
    pub fn is_tile_map(&self, proxy: ProxyIndex) -> bool {
        matches!(
            self.detail(proxy),
            Some(Detail::Whole {
                is_tile_map: true,
                ..
            })
        )
    }

    pub fn is_piece(&self, proxy: ProxyIndex) -> bool {
        matches!(self.detail(proxy), Some(Detail::Piece { .. }))
    }

    #[inline]
    pub fn identity(&self, proxy: ProxyIndex) -> Identity {
        match self.detail(proxy) {
            Some(&Detail::Piece { cell, part, .. }) => (self.colliders[proxy], cell, part),
            _ => (self.colliders[proxy], NO_CELL, 0),
        }
    }

    #[inline(always)]
    pub fn piece_one_way(&self, proxy: ProxyIndex) -> Option<DVec2> {
        match self.detail(proxy) {
            Some(Detail::Piece { one_way, .. }) if *one_way != Vec2::ZERO => Some(one_way.wide()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn colliders_of_link(&self, link: CandidateIndex) -> [ColliderIndex; 2] {
        let [first, second] = self.links[link].proxies;
        [self.colliders[first], self.colliders[second]]
    }

    /// The cells that a contact touches, the older collider's first.
    #[inline(always)]
    pub fn cells_of(&self, contact: &Contact) -> Cells {
        if !self.has_pieces {
            return [NO_CELL; 2];
        }
        let (proxies, older) = (self.links[contact.link].proxies, contact.older_side());
        [older, 1 - older].both(|side| self.identity(proxies[side]).1)
    }
}
