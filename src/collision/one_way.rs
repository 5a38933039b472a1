//! The rule for when a one-way collider blocks, which steps and `move_and_slide` share.
//!
//! A piece blocks a body that comes to it from outside, against the side that it faces. Pieces that
//! touch each other are one surface, and a body's colliders are one body: once any of it is in any
//! of the surface, all of it goes through.

use smallvec::SmallVec;

use super::query::Probe;
use crate::math::DVec2;
use crate::shape::{MinkowskiDifference, Separation};
use crate::tolerances::{KEEP_TOUCH, ONE_WAY_COSINE, ONE_WAY_REACH};

/// A convex part of a collider that a body may meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub shape: Probe<'a>,
    /// The normal of the only side that blocks. A solid piece matters only as a neighbour.
    pub facing: Option<DVec2>,
    /// It held the body in the last step, so overlap with it is not a way through.
    pub was_held: bool,
}

pub(super) type Pieces<'a> = SmallVec<[Piece<'a>; 32]>;

/// A body as it sets off.
pub(super) struct Passage<'a> {
    /// The convex part that is being judged, and the body's others.
    pub part: Probe<'a>,
    pub siblings: &'a [Probe<'a>],
    /// Relative to the piece.
    pub motion: DVec2,
    /// How far turning may take a corner from where the motion alone would.
    pub slack: f64,
    pub is_dropping: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Blocks,
    /// A round shape that comes from the side, partly below a ledge, must not ride up the ledge's end.
    BlocksButForEnd,
    Passes,
}

impl Verdict {
    /// Whether a move that set off with this gap is stopped at `at`, against `normal`.
    pub fn stops(
        self,
        difference: &MinkowskiDifference<'_>,
        gap: f64,
        at: DVec2,
        normal: DVec2,
        facing: DVec2,
    ) -> bool {
        gap >= -KEEP_TOUCH
            && normal.dot(facing) >= ONE_WAY_COSINE
            && match self {
                Self::Blocks => true,
                Self::BlocksButForEnd => difference.separation(at).inset >= 0.0,
                Self::Passes => false,
            }
    }
}

impl<'a> Passage<'a> {
    /// `start` is between the part and the piece. `neighbours` lists the other pieces nearby.
    pub fn judge(
        &self,
        piece: &Piece<'a>,
        start: &Separation,
        neighbours: impl FnOnce() -> Pieces<'a>,
    ) -> Verdict {
        let Some(facing) = piece.facing else {
            return Verdict::Blocks;
        };
        let (difference, at) = self.part.against(&piece.shape);
        let is_touching = start.gap <= KEEP_TOUCH;
        let is_leaving = !piece.was_held
            && facing.dot(self.motion) > KEEP_TOUCH + self.slack
            && start.normal.dot(self.motion) > KEEP_TOUCH;
        // At a corner, either face there may be the one that blocks.
        let face = difference
            .is_at_corner(start)
            .then(|| difference.least_opposing_face(at, facing, start.normal));
        let is_beside = face.flatten().unwrap_or(start.normal).dot(facing) < ONE_WAY_COSINE;
        if is_touching && (is_leaving || is_beside) || self.is_in(piece) {
            return Verdict::Passes;
        }
        let is_falling = -facing.dot(self.motion) > self.motion.across(facing).length();
        let is_past_end = !(piece.was_held || is_falling)
            && difference.radius() > 0.0
            && !difference.is_circle()
            && difference.gap_along(at, facing) < -KEEP_TOUCH;
        let is_behind = self.is_behind(piece);
        if is_behind && start.gap < ONE_WAY_REACH {
            let neighbours = neighbours();
            if self.is_in_surface(piece, &neighbours) {
                return Verdict::Passes;
            }
            // Where another piece goes on from it, an end is only a seam.
            let end = Probe {
                center: piece.shape.center + difference.other.furthest_point(start.normal),
                ..Probe::default()
            };
            if is_past_end
                && neighbours
                    .iter()
                    .any(|next| end.is_within(KEEP_TOUCH, &next.shape))
            {
                return Verdict::Blocks;
            }
        }
        match is_past_end && is_behind {
            true if is_touching && start.inset < 0.0 => Verdict::Passes,
            true => Verdict::BlocksButForEnd,
            false => Verdict::Blocks,
        }
    }

    /// Whether the body is going through this very piece.
    fn is_in(&self, piece: &Piece<'a>) -> bool {
        let Some(facing) = piece.facing else {
            return false;
        };
        let is_inside = |gap: f64| !piece.was_held && gap < -KEEP_TOUCH;
        let is_in_or_under = |sibling: &Probe<'a>| {
            let (difference, at) = sibling.against(&piece.shape);
            let start = difference.separation(at);
            is_inside(start.gap)
                || start.normal.dot(facing) < 0.0 && difference.sweep(at, &start, facing).is_some()
        };
        let (difference, at) = self.part.against(&piece.shape);
        let gap = difference.separation(at).gap;
        self.is_dropping && gap <= KEEP_TOUCH
            || is_inside(gap)
            || self.siblings.iter().any(is_in_or_under)
    }

    /// Whether the body would be in a piece, if the faces that block went on for ever.
    fn is_behind(&self, piece: &Piece<'a>) -> bool {
        let Some(facing) = piece.facing else {
            return false;
        };
        std::iter::once(&self.part)
            .chain(self.siblings)
            .any(|part| {
                let (difference, at) = part.against(&piece.shape);
                let start = difference.separation(at);
                // Overlap with the piece itself is for `is_in` to judge.
                let least = if self.is_dropping {
                    KEEP_TOUCH
                } else {
                    start.gap.min(0.0) - KEEP_TOUCH
                };
                let is_round = difference.other.radius > 0.0;
                let faces = difference
                    .other
                    .face_normals()
                    .chain(is_round.then_some(start.normal));
                faces
                    .filter(|normal| normal.dot(facing) >= ONE_WAY_COSINE)
                    .all(|normal| difference.gap_along(at, normal) < least)
            })
    }

    /// Whether a chain of pieces that the body is behind leads from this one to one that it is in.
    fn is_in_surface(&self, piece: &Piece<'a>, neighbours: &[Piece<'a>]) -> bool {
        if !neighbours.iter().any(|next| self.is_in(next)) {
            return false;
        }
        let mut unseen: Pieces<'a> = neighbours.into();
        let mut chain: Pieces<'a> = Pieces::from_elem(*piece, 1);
        while let Some(last) = chain.pop() {
            while let Some(place) = unseen
                .iter()
                .position(|next| last.shape.is_within(KEEP_TOUCH, &next.shape))
            {
                let next = unseen.swap_remove(place);
                if self.is_in(&next) {
                    return true;
                }
                if self.is_behind(&next) {
                    chain.push(next);
                }
            }
        }
        false
    }
}
