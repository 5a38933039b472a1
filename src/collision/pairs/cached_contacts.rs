//! The ways in which a pair touches. Most have one, and a body in a tile map may have several.

use super::map::PairMap;
use crate::math::Vec2;
use crate::storage::RowIndex;
use crate::tolerances::{MAX_CACHED_CONTACTS, SAME_SURFACE};
use crate::world::{
    Cells, HitGeometry, Impulse, ImpulseCache, ImpulseSlot, NO_CELL, PairIndex, TilingIndex,
};

/// One direction in which a pair touched at the end of the last step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CachedContact {
    pub hit: HitGeometry,
    /// How much of it is touched. The cell that is touched most speaks for the surface.
    pub inset: f32,
}

/// What only a pair with a tile map in it needs.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiling {
    /// Those after the pair's own.
    further: [CachedContact; MAX_CACHED_CONTACTS - 1],
    cells: [Cells; MAX_CACHED_CONTACTS],
}

impl PairMap {
    /// The first cached contact, or the last known geometry if the pair touches nowhere.
    #[inline]
    pub fn first_cached(&self, row: PairIndex) -> (HitGeometry, Cells) {
        let pair = &self[row];
        (
            pair.cached.hit,
            self.tilings
                .at(pair.tiling)
                .map_or([NO_CELL; 2], |tiling| tiling.cells[0]),
        )
    }

    pub fn cached_contacts(&self, row: PairIndex) -> impl Iterator<Item = (HitGeometry, Cells)> {
        let pair = &self[row];
        let more = self.tilings.at(pair.tiling).into_iter().flat_map(|tiling| {
            tiling
                .further
                .iter()
                .zip(&tiling.cells[1..])
                .map(|(cached, &cells)| (cached.hit, cells))
        });
        std::iter::once(self.first_cached(row))
            .chain(more)
            .take(pair.cached_count.into())
    }

    /// Which of a pair's cached contacts has its normal within this cosine of `normal`.
    #[inline(always)]
    fn find_cached(&self, row: PairIndex, normal: Vec2, cosine: f32) -> Option<usize> {
        let pair = &self[row];
        let matches = |cached: &CachedContact| cached.hit.normal.dot(normal) > cosine;
        match usize::from(pair.cached_count) {
            0 => None,
            _ if matches(&pair.cached) => Some(0),
            1 => None,
            count => Some(
                1 + self.tilings[pair.tiling].further[..count - 1]
                    .iter()
                    .position(matches)?,
            ),
        }
    }

    #[inline(always)]
    fn cached_mut(&mut self, row: PairIndex, place: usize) -> &mut CachedContact {
        let tiling = self[row].tiling;
        match place.checked_sub(1) {
            None => &mut self[row].cached,
            Some(place) => &mut self.tilings[tiling].further[place],
        }
    }

    /// Where the cached contact in this place of a pair keeps its impulse.
    #[inline(always)]
    pub(super) fn slot(&self, row: PairIndex, place: usize) -> ImpulseSlot {
        match place.checked_sub(1) {
            None => ImpulseSlot::First(row),
            Some(place) => ImpulseSlot::Further(self[row].tiling, place),
        }
    }

    /// The slot of the cached contact that has its normal within this cosine of `normal`.
    #[inline(always)]
    pub fn find_slot(&self, row: PairIndex, normal: Vec2, cosine: f32) -> Option<ImpulseSlot> {
        Some(self.slot(row, self.find_cached(row, normal, cosine)?))
    }

    /// It leaves the count of cached contacts alone.
    #[inline(always)]
    pub fn set_cached(
        &mut self,
        row: PairIndex,
        place: usize,
        cached: CachedContact,
        cells: Cells,
    ) {
        *self.cached_mut(row, place) = cached;
        let tiling = self[row].tiling;
        if tiling != TilingIndex::NONE {
            self.tilings[tiling].cells[place] = cells;
        }
    }

    #[inline(always)]
    pub fn add_cached(
        &mut self,
        impulses: &mut ImpulseCache,
        row: PairIndex,
        cached: CachedContact,
        cells: Cells,
        impulse: Impulse,
    ) {
        if self[row].cached_count == 0 {
            self[row].cached_count = 1;
            self.set_cached(row, 0, cached, cells);
            impulses[ImpulseSlot::First(row)] = impulse;
        } else {
            self.add_further_cached(impulses, row, cached, cells, impulse);
        }
    }

    fn add_further_cached(
        &mut self,
        impulses: &mut ImpulseCache,
        row: PairIndex,
        cached: CachedContact,
        cells: Cells,
        impulse: Impulse,
    ) {
        if let Some(place) = self.find_cached(row, cached.hit.normal, SAME_SURFACE) {
            impulses.merge(self.slot(row, place), impulse);
            if cached.inset > self.cached_mut(row, place).inset {
                self.set_cached(row, place, cached, cells);
            }
            return;
        }
        let (place, tiling) = (usize::from(self[row].cached_count), self[row].tiling);
        if place < MAX_CACHED_CONTACTS && tiling != TilingIndex::NONE {
            self.set_cached(row, place, cached, cells);
            self[row].cached_count += 1;
            let slot = self.slot(row, place);
            impulses[slot] = impulse;
            // The one that bears most comes first, since Stay tells of that one alone.
            if impulses.put_heavier_first(ImpulseSlot::First(row), slot) {
                self.swap_with_first(row, place);
            }
        }
    }

    /// The deepest crush bears most, though it has no impulse. The next step reads its normal there.
    #[cold]
    pub fn put_crush_first(&mut self, row: PairIndex, normal: Vec2, depth: f32) {
        if self[row].tiling != TilingIndex::NONE
            && depth > self[row].cached.hit.depth
            && let Some(place) = self.find_cached(row, normal, SAME_SURFACE)
        {
            self.cached_mut(row, place).hit.depth = depth;
            self.swap_with_first(row, place);
        }
    }

    /// It leaves the impulses alone.
    fn swap_with_first(&mut self, row: PairIndex, place: usize) {
        if place > 0 {
            let (first, tiling) = (self[row].cached, self[row].tiling);
            self[row].cached = std::mem::replace(self.cached_mut(row, place), first);
            self.tilings[tiling].cells.swap(0, place);
        }
    }
}
