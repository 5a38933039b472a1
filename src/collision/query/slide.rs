//! What would block an object that the game moves by hand.

use super::Queries;
use super::casts::{Cast, CastKind, Strike};
use super::placed::{Placed, Probe};
use crate::collision::one_way::{Passage, Piece};
use crate::math::DVec2;
use crate::shape::{Hull, Vertices};
use crate::world::{ColliderIndex, ObjectIndex};
use smallvec::SmallVec;

/// A convex part of a collider, with its corners in a pool of the caller's.
struct Part {
    collider: ColliderIndex,
    cell: Option<[u32; 2]>,
    hull: Hull,
    center: DVec2,
    facing: Option<DVec2>,
}

impl Part {
    fn probe<'a>(&self, pool: &'a Vertices) -> Probe<'a> {
        Probe {
            convex: self.hull.convex(pool),
            center: self.center,
        }
    }

    fn piece<'a>(&self, pool: &'a Vertices) -> Piece<'a> {
        Piece {
            shape: self.probe(pool),
            facing: self.facing,
            was_held: false,
        }
    }
}

impl Queries<'_> {
    /// The first thing that would block an object, if it moved on from `offset` away.
    pub(crate) fn first_block(
        &self,
        object: ObjectIndex,
        offset: DVec2,
        translation: DVec2,
    ) -> Option<Strike> {
        let (mut parts, mut pool) = (SmallVec::<[Part; 2]>::new(), Vertices::new());
        let colliders = self.world.colliders_of(object);
        for collider in colliders.filter(|&collider| self.is_findable(collider)) {
            let placed = Placed::of(self.world, collider);
            placed.for_each_part(&placed.outer_box(), 0.0, &mut |probe, _| {
                parts.push(Part {
                    collider,
                    cell: None,
                    hull: probe.convex.copied(&mut pool),
                    center: probe.center + offset,
                    facing: None,
                });
            });
        }
        let mut best = None;
        for (place, part) in parts.iter().enumerate() {
            let siblings = |blocker: ColliderIndex| {
                let others = parts[..place].iter().chain(&parts[place + 1..]);
                others
                    .filter(|other| self.is_blocked_by(other.collider, blocker))
                    .map(|other| other.probe(&pool))
                    .collect()
            };
            let cast = Cast {
                probe: part.probe(&pool),
                translation,
                kind: CastKind::Slide,
            };
            Strike::keep_first(&mut best, self.block_of(&cast, part.collider, &siblings));
        }
        best
    }

    /// The first block of one convex part. `siblings` lists the others that a collider blocks.
    fn block_of<'a>(
        &self,
        cast: &Cast<'a>,
        own: ColliderIndex,
        siblings: &dyn Fn(ColliderIndex) -> SmallVec<[Probe<'a>; 2]>,
    ) -> Option<Strike> {
        let (mut near, mut pool) = (SmallVec::<[Part; 16]>::new(), Vertices::new());
        let mut best: Option<Strike> = None;
        let accepts = |other| self.is_blocked_by(own, other);
        self.for_each_along(cast, &accepts, &mut |collider, limit| {
            let placed = Placed::of(self.world, collider);
            let found = cast.strike(&placed, limit, &mut |other, part| {
                let facing = placed.one_way_of(part);
                near.push(Part {
                    collider,
                    cell: part.cell,
                    hull: other.convex.copied(&mut pool),
                    center: other.center,
                    facing,
                });
                facing
                    .is_none()
                    .then(|| self.strike_part(cast, collider, other, part.cell))?
            });
            Strike::keep_first(&mut best, found);
            best.map_or(1.0, |best| best.impact.time)
        });

        // One-way parts are judged last, since that takes their neighbours.
        for part in &near {
            let (Some(facing), piece) = (part.facing, part.piece(&pool)) else {
                continue;
            };
            let Some(strike) = self.strike_part(cast, part.collider, &piece.shape, part.cell)
            else {
                continue;
            };
            let (difference, at) = cast.probe.against(&piece.shape);
            let (start, siblings) = (difference.separation(at), siblings(part.collider));
            let passage = Passage {
                part: cast.probe,
                siblings: &siblings,
                motion: cast.translation,
                is_dropping: false,
            };
            let verdict = passage.judge(&piece, &start, || {
                // A cell may have been visited twice, and is no neighbour of itself.
                let others = near.iter().filter(|other| {
                    (other.collider, other.cell, other.center)
                        != (part.collider, part.cell, part.center)
                });
                others.map(|other| other.piece(&pool)).collect()
            });
            let (time, normal) = (strike.impact.time, strike.impact.normal);
            if verdict.stops(
                &difference,
                start.gap,
                at + cast.translation * time,
                normal,
                facing,
            ) {
                Strike::keep_first(&mut best, Some(strike));
            }
        }
        best
    }
}
