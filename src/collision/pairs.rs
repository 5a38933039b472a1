//! The pair-status map: which colliders are in contact, and how.

use super::ProfileId;
use super::events::{ExitReason, Hit};
use super::store::Store;
use crate::math::Vec2;
use crate::storage::{Both, Map, NONE, Pool, Rows, clone_in_place};

/// A body in a tile map can touch floor, ceiling and both walls at once.
const MAX_FACES: usize = 4;

/// Normals closer than this cosine belong to one face.
const SAME_FACE: f32 = 0.999;

pub(crate) const NO_CELL: [u32; 2] = [NONE; 2];

/// The geometry of a [`Hit`], told from the first of two colliders.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touch {
    pub point: Vec2,
    pub normal: Vec2,
    pub depth: f32,
    pub speed: f32,
    pub cells: [[u32; 2]; 2],
}

impl Touch {
    #[inline]
    pub fn flipped_if(self, flip: bool) -> Self {
        if !flip {
            return self;
        }
        Self {
            normal: Vec2::ZERO - self.normal,
            cells: [self.cells[1], self.cells[0]],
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

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct PairFlags: u8 {
        /// Its Enter has been told, so it is owed an Exit.
        const ANNOUNCED = 1;
        /// It is in the list of pairs that the next step looks at.
        const LISTED = 1 << 1;
        /// One side is pushed by the other.
        const SOLID = 1 << 2;
        /// It is in a crush, so it keeps its normal however deep it goes.
        const CRUSHED = 1 << 3;
        /// The step under way has met it.
        const SEEN = 1 << 4;
        /// Its Exit has been told or is not owed, so the row can be used again.
        const SPENT = 1 << 5;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pair {
    /// The older one first.
    pub colliders: [u32; 2],
    /// Those at the time of Enter, so that the handlers that heard it hear the Exit.
    pub profiles: [Option<ProfileId>; 2],
    /// Its neighbours in each collider's list, as a row times two plus a side.
    next: [u32; 2],
    previous: [u32; 2],
    /// The first face, or the last known geometry if it touches nowhere.
    pub face: Face,
    more_faces: u32,
    /// Zero if it ended the last step apart.
    pub face_count: u8,
    pub flags: PairFlags,
    pub ended: Option<ExitReason>,
}

impl Pair {
    #[inline]
    pub fn has_one_face(&self) -> bool {
        self.face_count == 1 && self.more_faces == NONE
    }
}

#[derive(Debug, Default)]
pub(crate) struct PairMap {
    pub rows: Pool<Pair>,
    by_colliders: Map<u64, u32>,
    more_faces: Pool<[Face; MAX_FACES - 1]>,
    /// The pairs that the next step looks at: those that move, and those that give Stay.
    pub listed: Rows<u32>,
    /// The pairs that were ended from outside the step, and have not been told.
    pub cut_short: Vec<u32>,
}

clone_in_place!(PairMap {
    rows,
    by_colliders,
    more_faces,
    listed,
    cut_short
});

#[inline]
fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl PairMap {
    pub fn len(&self) -> usize {
        self.by_colliders.len()
    }

    /// Reads the ends and the middle of a pair, for `fetch_ahead`.
    #[inline(always)]
    pub fn sample(&self, row: u32) -> u32 {
        let ends = |pair: &Pair| {
            pair.colliders[0] ^ pair.face.load[0].to_bits() ^ u32::from(pair.face_count)
        };
        self.rows.at(row).map_or(0, ends)
    }

    #[inline]
    pub fn find(&self, colliders: [u32; 2]) -> Option<u32> {
        self.by_colliders.get(&key(colliders)).copied()
    }

    pub fn create(
        &mut self,
        store: &mut Store,
        colliders: [u32; 2],
        profiles: [Option<ProfileId>; 2],
    ) -> u32 {
        let next = colliders.both(|collider| store.colliders[collider].first_pair);
        let has_tiles = colliders
            .iter()
            .any(|&row| store.colliders[row].shape.tile_map().is_some());
        let row = self.rows.insert(Pair {
            colliders,
            profiles,
            next,
            previous: [NONE; 2],
            face: Face::default(),
            more_faces: if has_tiles {
                self.more_faces.insert(Default::default())
            } else {
                NONE
            },
            face_count: 0,
            flags: PairFlags::empty(),
            ended: None,
        });
        for side in 0..2 {
            let entry = row * 2 + side as u32;
            store.colliders[colliders[side]].first_pair = entry;
            if next[side] != NONE {
                self.rows[next[side] / 2].previous[next[side] as usize % 2] = entry;
            }
        }
        self.by_colliders.insert(key(colliders), row);
        row
    }

    /// Takes a pair out of the map. Its row stays readable for the Exit.
    pub fn end(&mut self, store: &mut Store, row: u32, reason: ExitReason) {
        let Pair {
            colliders,
            next,
            previous,
            ..
        } = self.rows[row];
        for side in 0..2 {
            match previous[side] {
                NONE => store.colliders[colliders[side]].first_pair = next[side],
                entry => self.rows[entry / 2].next[entry as usize % 2] = next[side],
            }
            if next[side] != NONE {
                self.rows[next[side] / 2].previous[next[side] as usize % 2] = previous[side];
            }
        }
        self.by_colliders.remove(&key(colliders));
        self.rows[row].ended = Some(reason);
    }

    /// Ends all the pairs of a collider, between steps or from a callback.
    pub fn cut(&mut self, store: &mut Store, collider: u32, reason: ExitReason) {
        while store.colliders[collider].first_pair != NONE {
            let row = store.colliders[collider].first_pair / 2;
            self.end(store, row, reason);
            self.cut_short.push(row);
        }
    }

    /// Gives up an ended pair's row, now or when the list lets go of it.
    pub fn spend(&mut self, row: u32) {
        let pair = &mut self.rows[row];
        pair.flags |= PairFlags::SPENT;
        if !pair.flags.contains(PairFlags::LISTED) {
            if pair.more_faces != NONE {
                self.more_faces.release(pair.more_faces);
            }
            self.rows.release(row);
        }
    }

    #[inline]
    pub fn list(&mut self, row: u32) {
        let flags = &mut self.rows[row].flags;
        if !flags.contains(PairFlags::LISTED) {
            *flags |= PairFlags::LISTED;
            self.listed.push(row);
        }
    }

    pub fn list_all_of(&mut self, store: &Store, collider: u32) {
        let mut entry = store.colliders[collider].first_pair;
        while let Some((row, _)) = self.advance(&mut entry) {
            self.list(row);
        }
    }

    /// Steps along a collider's list. Gives a pair, and which side of it the collider is.
    #[inline]
    pub fn advance(&self, entry: &mut u32) -> Option<(u32, usize)> {
        let (row, side) = (
            Some(*entry).filter(|&entry| entry != NONE)? / 2,
            *entry as usize % 2,
        );
        *entry = self.rows[row].next[side];
        Some((row, side))
    }

    pub fn of(&self, store: &Store, collider: u32) -> impl Iterator<Item = (u32, usize)> {
        let mut entry = store.colliders[collider].first_pair;
        std::iter::from_fn(move || self.advance(&mut entry))
    }

    pub fn faces(&self, row: u32) -> impl Iterator<Item = &Face> {
        let pair = &self.rows[row];
        let more = if pair.more_faces == NONE {
            &[][..]
        } else {
            &self.more_faces[pair.more_faces]
        };
        std::iter::once(&pair.face)
            .chain(more)
            .take(pair.face_count.into())
    }

    /// The face whose normal is within this cosine of `normal`.
    #[inline]
    pub fn face_mut(&mut self, row: u32, normal: Vec2, cosine: f32) -> Option<&mut Face> {
        let pair = &mut self.rows[row];
        let count = usize::from(pair.face_count);
        let matches = |face: &Face| face.touch.normal.dot(normal) > cosine;
        match count {
            0 => None,
            _ if matches(&pair.face) => Some(&mut pair.face),
            1 => None,
            _ => self.more_faces[pair.more_faces][..count - 1]
                .iter_mut()
                .find(|face| matches(face)),
        }
    }

    #[inline]
    pub fn add_face(&mut self, row: u32, mut face: Face) {
        let pair = &mut self.rows[row];
        if pair.face_count == 0 {
            (pair.face, pair.face_count) = (face, 1);
        } else if let Some(known) = self.face_mut(row, face.touch.normal, SAME_FACE) {
            let load = [known.load[0] + face.load[0], known.load[1] + face.load[1]];
            *known = Face {
                load,
                ..if face.inset > known.inset {
                    face
                } else {
                    *known
                }
            };
        } else if usize::from(self.rows[row].face_count) < MAX_FACES {
            let pair = &mut self.rows[row];
            if pair.more_faces == NONE {
                pair.more_faces = self.more_faces.insert(Default::default());
            }
            // The face that bears most comes first, since Stay tells of that one alone.
            if face.load[0] > pair.face.load[0] {
                std::mem::swap(&mut face, &mut pair.face);
            }
            self.more_faces[pair.more_faces][usize::from(pair.face_count) - 1] = face;
            pair.face_count += 1;
        }
    }

    /// The pair's contact, told from the older collider's side.
    #[inline]
    pub fn hit(&self, store: &Store, row: u32, touch: &Touch) -> Hit {
        let pair = &self.rows[row];
        let [own, other] = pair.colliders.both(|collider| &store.colliders[collider]);
        let [object, other_object] = [own, other].both(|collider| &store.objects[collider.object]);
        let [cell, other_cell] = touch.cells.both(|cell| (cell != NO_CELL).then_some(cell));
        Hit {
            object: object.id,
            collider: own.id,
            tag: object.tag,
            cell,
            other_object: other_object.id,
            other_collider: other.id,
            other_tag: other_object.tag,
            other_cell,
            point: touch.point,
            normal: touch.normal,
            depth: touch.depth,
            impact_speed: touch.speed,
            exit_reason: pair.ended,
        }
    }
}
