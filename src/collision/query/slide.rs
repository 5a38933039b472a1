//! What would block an object that the game moves by hand.

use smallvec::SmallVec;

use super::Queries;
use super::casts::{Cast, CastKind, Strike};
use super::placed::{Placed, Probe};
use crate::collision::one_way::{Passage, Piece};
use crate::math::DVec2;
use crate::shape::{Hull, Impact, Vertices};
use crate::tolerances::{GRAZE, KEEP_TOUCH, OTHER_FACE, RAY_ROUNDING};
use crate::world::{ColliderIndex, ObjectIndex};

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
                    hull: probe.convex.copied(&mut pool).with_some_thickness(),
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
        // One-way parts and corners are judged last, since that takes their neighbours.
        let mut undecided = SmallVec::<[(Strike, usize); 4]>::new();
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
                let strike = self.strike_part(cast, collider, other, part.cell)?;
                if facing.is_none() && is_clear_of_corners(cast, other, strike.impact) {
                    return Some(strike);
                }
                undecided.push((strike, near.len() - 1));
                None
            });
            Strike::keep_first(&mut best, found);
            best.map_or(1.0, |best| best.impact.time)
        });

        undecided.retain(|(strike, _)| best.is_none_or(|best| strike.order(&best).is_lt()));
        undecided.sort_by(|a, b| a.0.order(&b.0));
        let judged = undecided.into_iter().find_map(|(mut strike, place)| {
            let (part, piece) = (&near[place], near[place].piece(&pool));
            // A cell may have been visited twice, and is no neighbour of itself.
            let neighbours = near.iter().filter(|other| {
                (other.collider, other.cell, other.center)
                    != (part.collider, part.cell, part.center)
            });
            let shapes = neighbours.clone().map(|other| other.probe(&pool));
            let impact = hide_seam(cast, &piece.shape, strike.impact, shapes)?;
            let blocks = part.facing.is_none_or(|facing| {
                let (difference, at) = cast.probe.against(&piece.shape);
                let (start, end) = (
                    difference.separation(at),
                    at + cast.translation * impact.time,
                );
                let passage = Passage {
                    part: cast.probe,
                    siblings: &siblings(part.collider),
                    motion: cast.translation,
                    slack: 0.0,
                    is_dropping: false,
                };
                let verdict = passage.judge(&piece, &start, || {
                    neighbours.map(|other| other.piece(&pool)).collect()
                });
                verdict.stops(&difference, start.gap, end, impact.normal, facing)
            });
            strike.impact = impact;
            blocks.then_some(strike)
        });
        judged.or(best)
    }
}

/// Whether an impact is between upright faces, too far from their ends to be at a seam.
fn is_clear_of_corners(cast: &Cast<'_>, part: &Probe<'_>, impact: Impact) -> bool {
    let (difference, at) = cast.probe.against(part);
    let at = at + cast.translation * impact.time;
    (difference.upright()).is_some_and(|upright| upright.separation(at).inset > KEEP_TOUCH)
}

/// The impact on a part, given what is beside it. `None` if the cast only slides over it.
///
/// As in a step, a part that lies wholly behind the plane of a neighbour's face, where the cast
/// touches that, is part of the same surface and takes its normal.
fn hide_seam<'a>(
    cast: &Cast<'a>,
    part: &Probe<'a>,
    impact: Impact,
    neighbours: impl Iterator<Item = Probe<'a>>,
) -> Option<Impact> {
    let there = Probe {
        center: cast.probe.center + cast.translation * impact.time,
        ..cast.probe
    };
    let gap_along = |other: &Probe<'a>, normal: DVec2| {
        let (difference, at) = there.against(other);
        difference.gap_along(at, normal)
    };
    let approach = |normal: DVec2| -normal.dot(cast.translation);
    // The order of the neighbours depends on the quadtrees' past, so it must not break a tie.
    let rank = |&normal: &DVec2| [approach(normal), normal.x, normal.y];
    let face = neighbours
        .filter(|next| there.is_within(GRAZE, next))
        .flat_map(|shape| {
            shape.convex.face_normals().filter(move |&normal| {
                normal != DVec2::ZERO && gap_along(&shape, normal) >= -KEEP_TOUCH
            })
        })
        // The far side of something thin is near too.
        .filter(|&normal| gap_along(part, normal) >= gap_along(part, -normal).max(-KEEP_TOUCH))
        .reduce(|a, b| if rank(&b) < rank(&a) { b } else { a })
        // Near the end of a face, a sweep gives a tip the normal of the tip's edge, and sinks it.
        .or_else(|| {
            let (difference, at) = there.against(part);
            let is_face = |normal: &DVec2| {
                (part.convex.face_normals()).any(|face| face.dot(*normal) >= OTHER_FACE.end)
            };
            Some(difference.separation(at).normal)
                .filter(|normal| is_face(normal) && !is_face(&impact.normal))
        });
    let normal = face.unwrap_or(impact.normal);
    let depth = face.map_or(0.0, |face| -gap_along(part, face).min(0.0));
    (approach(normal) > RAY_ROUNDING * cast.translation.length()).then(|| Impact {
        time: (impact.time - depth / approach(normal)).max(0.0),
        normal,
    })
}
