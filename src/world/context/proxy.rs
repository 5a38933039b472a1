use super::contact::Contact;
use super::hit_geometry::{Cells, NO_CELL};
use super::tables::StepContext;
use crate::math::{DVec2, Rect, Vec2};
use crate::shape::Hull;
use crate::storage::Both;
use crate::world::indices::{
    BodyIndex, CandidateIndex, ColliderIndex, DetailIndex, PropertiesIndex, ProxyIndex,
};

/// A collider in the step, or a tile proxy: one shape of one cell of a tile map.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Proxy {
    pub hull: Hull,
    pub body: BodyIndex,
    pub shared: PropertiesIndex,
}

/// Most proxies need only their place in a tree, so the rest is kept aside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ProxyExtra(u32);

impl ProxyExtra {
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
pub(crate) enum ProxyDetail {
    /// A whole collider that is paired with all that is within `bounds`.
    Whole {
        bounds: Rect,
        is_tile_map: bool,
        is_crowded: bool,
    },
    Tile {
        cell: [u32; 2],
        part: u32,
        one_way: Vec2,
        surface_velocity: Vec2,
    },
}

/// Tells proxies apart: a collider, and the cell and part of a tile proxy.
pub(crate) type Identity = (ColliderIndex, [u32; 2], u32);

impl StepContext {
    #[inline]
    pub fn detail(&self, proxy: ProxyIndex) -> Option<&ProxyDetail> {
        Some(&self.details[self.extras[proxy].detail()?])
    }

    #[inline]
    pub fn is_tile_map(&self, proxy: ProxyIndex) -> bool {
        matches!(
            self.detail(proxy),
            Some(ProxyDetail::Whole {
                is_tile_map: true,
                ..
            })
        )
    }

    pub fn is_tile_proxy(&self, proxy: ProxyIndex) -> bool {
        matches!(self.detail(proxy), Some(ProxyDetail::Tile { .. }))
    }

    #[inline]
    pub fn identity(&self, proxy: ProxyIndex) -> Identity {
        match self.detail(proxy) {
            Some(&ProxyDetail::Tile { cell, part, .. }) => (self.colliders[proxy], cell, part),
            _ => (self.colliders[proxy], NO_CELL, 0),
        }
    }

    #[inline(always)]
    pub fn tile_one_way(&self, proxy: ProxyIndex) -> Option<DVec2> {
        match self.detail(proxy) {
            Some(ProxyDetail::Tile { one_way, .. }) if *one_way != Vec2::ZERO => {
                Some(one_way.wide())
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn colliders_of_candidate(&self, candidate: CandidateIndex) -> [ColliderIndex; 2] {
        let [first, second] = self.candidates[candidate].proxies;
        [self.colliders[first], self.colliders[second]]
    }

    /// Tells apart the contacts of one pair, which a tile map has several of.
    #[inline(always)]
    pub fn feature_of(&self, contact: &Contact) -> [u32; 3] {
        if !self.has_tile_proxies {
            return [0; 3];
        }
        let parts =
            self.candidates[contact.candidate]
                .proxies
                .both(|proxy| match self.identity(proxy) {
                    (_, NO_CELL, _) => [0; 3],
                    (_, [column, row], part) => [column, row, part],
                });
        std::array::from_fn(|place| parts[0][place] ^ parts[1][place])
    }

    /// The cells that a contact touches, the older collider's first.
    #[inline(always)]
    pub fn cells_of(&self, contact: &Contact) -> Cells {
        if !self.has_tile_proxies {
            return [NO_CELL; 2];
        }
        let (proxies, older) = (
            self.candidates[contact.candidate].proxies,
            contact.older_side(),
        );
        [older, 1 - older].both(|side| self.identity(proxies[side]).1)
    }
}
