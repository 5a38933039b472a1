//! The ways in which a pair touches. Most have one, and a body in a tile map may have several.

use super::map::PairMap;
use crate::math::Vec2;
use crate::storage::RowIndex;
use crate::tolerances::{MAX_FACES, SAME_SURFACE};
use crate::world::{
    Cells, Impulse, ImpulseCache, ImpulseSlot, NO_CELL, PairIndex, TilingIndex, Touch,
};

/// One direction in which a pair touches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Face {
    pub touch: Touch,
    /// How much of it is touched. The cell that is touched most speaks for the face.
    pub inset: f32,
}

/// What only a pair with a tile map in it needs.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiling {
    /// Those after the pair's own.
    faces: [Face; MAX_FACES - 1],
    cells: [Cells; MAX_FACES],
}

impl PairMap {
    /// The first face, or the last known geometry if the pair touches nowhere.
    #[inline]
    pub fn first_face(&self, row: PairIndex) -> (Touch, Cells) {
        let pair = &self[row];
        (
            pair.face.touch,
            self.tilings
                .at(pair.tiling)
                .map_or([NO_CELL; 2], |tiling| tiling.cells[0]),
        )
    }

    pub fn faces(&self, row: PairIndex) -> impl Iterator<Item = (Touch, Cells)> {
        let pair = &self[row];
        let more = self.tilings.at(pair.tiling).into_iter().flat_map(|tiling| {
            tiling
                .faces
                .iter()
                .zip(&tiling.cells[1..])
                .map(|(face, &cells)| (face.touch, cells))
        });
        std::iter::once(self.first_face(row))
            .chain(more)
            .take(pair.face_count.into())
    }

    /// Which of a pair's faces has its normal within this cosine of `normal`.
    #[inline(always)]
    fn find_face(&self, row: PairIndex, normal: Vec2, cosine: f32) -> Option<usize> {
        let pair = &self[row];
        let matches = |face: &Face| face.touch.normal.dot(normal) > cosine;
        match usize::from(pair.face_count) {
            0 => None,
            _ if matches(&pair.face) => Some(0),
            1 => None,
            count => Some(
                1 + self.tilings[pair.tiling].faces[..count - 1]
                    .iter()
                    .position(matches)?,
            ),
        }
    }

    #[inline(always)]
    fn face_mut(&mut self, row: PairIndex, place: usize) -> &mut Face {
        let tiling = self[row].tiling;
        match place.checked_sub(1) {
            None => &mut self[row].face,
            Some(place) => &mut self.tilings[tiling].faces[place],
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
        Some(self.slot(row, self.find_face(row, normal, cosine)?))
    }

    /// It leaves the count of faces alone.
    #[inline(always)]
    pub fn set_face(&mut self, row: PairIndex, place: usize, face: Face, cells: Cells) {
        *self.face_mut(row, place) = face;
        let tiling = self[row].tiling;
        if tiling != TilingIndex::NONE {
            self.tilings[tiling].cells[place] = cells;
        }
    }

    #[inline(always)]
    pub fn add_face(
        &mut self,
        impulses: &mut ImpulseCache,
        row: PairIndex,
        face: Face,
        cells: Cells,
        impulse: Impulse,
    ) {
        if self[row].face_count == 0 {
            self[row].face_count = 1;
            self.set_face(row, 0, face, cells);
            impulses[ImpulseSlot::First(row)] = impulse;
        } else {
            self.add_further_face(impulses, row, face, cells, impulse);
        }
    }

    fn add_further_face(
        &mut self,
        impulses: &mut ImpulseCache,
        row: PairIndex,
        face: Face,
        cells: Cells,
        impulse: Impulse,
    ) {
        if let Some(place) = self.find_face(row, face.touch.normal, SAME_SURFACE) {
            impulses.merge(self.slot(row, place), impulse);
            if face.inset > self.face_mut(row, place).inset {
                self.set_face(row, place, face, cells);
            }
            return;
        }
        let (place, tiling) = (usize::from(self[row].face_count), self[row].tiling);
        if place < MAX_FACES && tiling != TilingIndex::NONE {
            self.set_face(row, place, face, cells);
            self[row].face_count += 1;
            let slot = self.slot(row, place);
            impulses[slot] = impulse;
            // The one that bears most comes first, since Stay tells of that one alone.
            if impulses.put_heavier_first(ImpulseSlot::First(row), slot) {
                *self.face_mut(row, place) = std::mem::replace(&mut self[row].face, face);
                self.tilings[tiling].cells.swap(0, place);
            }
        }
    }
}
