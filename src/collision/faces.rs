//! The ways in which a pair touches. Most have one, and a body in a tile map may have several.

use super::pairs::PairMap;
use crate::math::{DVec2, Vec2};
use crate::storage::NONE;

/// A body in a tile map can touch floor, ceiling and both walls at once.
const MAX_FACES: usize = 4;

/// Normals closer than this cosine belong to one face.
const SAME_FACE: f32 = 0.999;

pub(crate) const NO_CELL: [u32; 2] = [NONE; 2];

/// The column and row that are touched on each side of a pair.
pub(crate) type Cells = [[u32; 2]; 2];

/// The geometry of a [`Hit`](super::Hit), told from the first of two colliders.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touch {
    pub point: Vec2,
    pub normal: Vec2,
    pub depth: f32,
    /// In pixels a step while it is in the frame, and in pixels a second once it is `told`.
    pub speed: f32,
}

impl Touch {
    #[inline(always)]
    pub fn without_point(normal: DVec2, gap: f64, motion: DVec2) -> Self {
        let positive = |value: f64| if value > 0.0 { value as f32 } else { 0.0 };
        Self {
            point: Vec2::ZERO,
            normal: normal.narrow(),
            depth: positive(-gap),
            speed: positive(-normal.dot(motion)),
        }
    }

    /// As the collider on `side` of its link is told of it.
    #[inline]
    pub fn told(self, side: usize, steps_a_second: f32) -> Self {
        Self {
            normal: if side == 0 {
                self.normal
            } else {
                Vec2::ZERO - self.normal
            },
            speed: self.speed * steps_a_second,
            ..self
        }
    }
}

/// One direction in which a pair touches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Face {
    pub touch: Touch,
    /// How much of it is touched. The cell that is touched most speaks for the face.
    pub inset: f32,
    /// The impulses along and across the normal, which start the next step's solver.
    pub load: [f32; 2],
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
    pub fn first_face(&self, row: u32) -> (Touch, Cells) {
        let pair = &self.rows[row];
        (
            pair.face.touch,
            self.tilings
                .at(pair.tiling)
                .map_or([NO_CELL; 2], |tiling| tiling.cells[0]),
        )
    }

    pub fn faces(&self, row: u32) -> impl Iterator<Item = (Touch, Cells)> {
        let pair = &self.rows[row];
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
    fn find_face(&self, row: u32, normal: Vec2, cosine: f32) -> Option<usize> {
        let pair = &self.rows[row];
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
    fn face_mut(&mut self, row: u32, place: usize) -> &mut Face {
        let pair = &mut self.rows[row];
        match place.checked_sub(1) {
            None => &mut pair.face,
            Some(place) => &mut self.tilings[pair.tiling].faces[place],
        }
    }

    /// Takes the load of a face, so that its cells do not each get all of it.
    #[inline(always)]
    pub fn take_load(&mut self, row: u32, normal: Vec2, cosine: f32) -> Option<[f32; 2]> {
        let place = self.find_face(row, normal, cosine)?;
        Some(std::mem::take(&mut self.face_mut(row, place).load))
    }

    /// It leaves the count of faces alone.
    #[inline(always)]
    pub fn set_face(&mut self, row: u32, place: usize, face: Face, cells: Cells) {
        *self.face_mut(row, place) = face;
        let tiling = self.rows[row].tiling;
        if tiling != NONE {
            self.tilings[tiling].cells[place] = cells;
        }
    }

    #[inline(always)]
    pub fn add_face(&mut self, row: u32, face: Face, cells: Cells) {
        if self.rows[row].face_count == 0 {
            self.rows[row].face_count = 1;
            self.set_face(row, 0, face, cells);
        } else {
            self.add_further_face(row, face, cells);
        }
    }

    fn add_further_face(&mut self, row: u32, face: Face, cells: Cells) {
        if let Some(place) = self.find_face(row, face.touch.normal, SAME_FACE) {
            let known = self.face_mut(row, place);
            known.load = [known.load[0] + face.load[0], known.load[1] + face.load[1]];
            if face.inset > known.inset {
                let load = known.load;
                self.set_face(row, place, Face { load, ..face }, cells);
            }
            return;
        }
        let pair = &mut self.rows[row];
        let place = usize::from(pair.face_count);
        if place < MAX_FACES && pair.tiling != NONE {
            let tiling = &mut self.tilings[pair.tiling];
            (tiling.faces[place - 1], tiling.cells[place]) = (face, cells);
            pair.face_count += 1;
            // The face that bears most comes first, since Stay tells of that one alone.
            if face.load[0] > pair.face.load[0] {
                std::mem::swap(&mut tiling.faces[place - 1], &mut pair.face);
                tiling.cells.swap(0, place);
            }
        }
    }
}
