//! Rays and moving shapes against the colliders as they are now.

use super::Queries;
use super::filter::QueryFilter;
use super::overlaps::{REACH, is_within_reach};
use super::placed::{Placed, Probe};
use crate::ids::{ColliderId, ObjectId};
use crate::math::{DVec2, Pose, Vec2};
use crate::shape::{ConvexPart, Impact, MinkowskiDifference, Separation, Shape};
use crate::tolerances::{ALONG_A_LINE, GRAZE, KEEP_TOUCH};
use crate::world::ColliderIndex;

/// A cast crosses a tile map this many cells at a time, so that it can stop at the first hit.
const CELLS_A_STRIDE: f64 = 3.0;

/// What a ray or a moving shape hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The object that was hit.
    pub object: ObjectId,
    /// Its collider.
    pub collider: ColliderId,
    /// The object's tag.
    pub tag: u64,
    /// The collider's tag, or that of the cell if it is not 0.
    pub collider_tag: u64,
    /// The column and row, if it is a tile map.
    pub cell: Option<[u32; 2]>,
    /// How far the cast went, in pixels.
    pub distance: f32,
    /// Where it touched.
    pub point: Vec2,
    /// Points out of what was hit. From inside, it is the shortest way out, or in a tile map the
    /// shortest way out of `cell`.
    pub normal: Vec2,
    /// Whether the cast began inside the collider, which gives a distance of 0.
    pub started_inside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CastKind {
    /// Hits edges too.
    Ray,
    /// Passes what it only grazes, as a body would.
    Shape,
    /// Like a shape, but it may leave what it starts in.
    Slide,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cast<'a> {
    pub probe: Probe<'a>,
    pub translation: DVec2,
    pub kind: CastKind,
}

/// A [`CastHit`] at full precision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub impact: Impact,
    pub collider: ColliderIndex,
    serial: u64,
    point: DVec2,
    cell: Option<[u32; 2]>,
    started_inside: bool,
}

impl Strike {
    /// Earlier first, then one from inside, then the older collider.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let tie = |strike: &Self| (!strike.started_inside, strike.serial);
        (self.impact.time + 0.0)
            .total_cmp(&(other.impact.time + 0.0))
            .then(tie(self).cmp(&tie(other)))
    }

    pub fn keep_first(best: &mut Option<Self>, found: Option<Self>) {
        *best = found
            .filter(|found| best.is_none_or(|best| found.order(&best).is_lt()))
            .or(*best);
    }
}

impl Cast<'_> {
    /// The impact on a convex part, and whether the cast starts inside it.
    fn against(&self, other: &Probe<'_>) -> Option<(Impact, bool)> {
        let (difference, at) = self.probe.against(other);
        let start = difference.separation(at);
        let tolerance = match self.kind {
            CastKind::Ray => other.tolerance(self.probe.center),
            CastKind::Shape => GRAZE,
            CastKind::Slide => f64::MAX,
        };
        if start.gap < -tolerance {
            return Some((
                Impact {
                    time: 0.0,
                    normal: start.normal,
                },
                true,
            ));
        }
        let impact = match (self.kind, other.convex.as_line()) {
            // A line has no inside for a ray that starts on it to go into.
            (CastKind::Ray, Some(_)) if start.gap <= tolerance => None,
            (CastKind::Ray, Some(ends)) => ray_along_line(ends, at, self.translation)
                .or_else(|| difference.ray(at, self.translation, 0.0)),
            (CastKind::Ray, None) if start.gap > tolerance => {
                difference.ray(at, self.translation, 0.0)
            }
            (CastKind::Ray, None) => ray_from_surface(&difference, at, &start, self.translation),
            _ => difference.sweep(at, &start, self.translation),
        };
        impact
            .filter(|impact| impact.time <= 1.0)
            .map(|impact| (impact, false))
    }

    /// The first hit on the parts of a shape, if it may come by `limit`.
    pub fn strike(
        &self,
        placed: &Placed<'_>,
        limit: f64,
        strike_part: &mut dyn FnMut(&Probe<'_>, &ConvexPart) -> Option<Strike>,
    ) -> Option<Strike> {
        let (mut from, last, stride) = self.strides(placed)?;
        let mut best: Option<Strike> = None;
        while from <= last.min(limit) && best.is_none_or(|best| best.impact.time >= from) {
            placed.for_each_part(
                &self.swept(from, (from + stride).min(1.0)),
                KEEP_TOUCH,
                &mut |other, part| Strike::keep_first(&mut best, strike_part(other, part)),
            );
            from += stride;
            if from >= 1.0 {
                break;
            }
        }
        best
    }

    /// The box round the cast between two times.
    fn swept(&self, from: f64, until: f64) -> Probe<'static> {
        let half = self.probe.extent() + self.translation.abs() * ((until - from) * 0.5);
        Probe::rounded_box(
            self.probe.center + self.translation * ((from + until) * 0.5),
            half,
            0.0,
        )
    }

    /// When the cast enters a shape's bounds, by when it has left them, and for how long to look at
    /// a time.
    fn strides(&self, placed: &Placed<'_>) -> Option<(f64, f64, f64)> {
        let Some(map) = placed.shape.tile_map() else {
            return Some((0.0, 1.0, 1.0));
        };
        let (outer, own) = (placed.outer_box(), self.swept(0.0, 0.0));
        let (difference, at) = own.against(&outer);
        let entry = if difference.distance(at) == 0.0 {
            0.0
        } else {
            difference.ray(at, self.translation, 0.0)?.time
        };
        let length = self.translation.length();
        let stride = CELLS_A_STRIDE * map.cell_size().wide().length() + own.extent().length();
        let crossing = 2.0 * (outer.extent() + own.extent()).length();
        Some((
            entry,
            (entry + crossing / length).min(1.0),
            (stride / length).min(1.0),
        ))
    }
}

impl Queries<'_> {
    /// The hit on one convex part of a collider.
    pub(super) fn strike_part(
        &self,
        cast: &Cast<'_>,
        collider: ColliderIndex,
        other: &Probe<'_>,
        cell: Option<[u32; 2]>,
    ) -> Option<Strike> {
        let (impact, started_inside) = cast.against(other)?;
        let (difference, at) = cast.probe.against(other);
        let at = at + cast.translation * impact.time;
        let point = if cast.kind == CastKind::Ray {
            at
        } else {
            difference.contact_point(at, impact.normal)
        };
        Some(Strike {
            impact,
            collider,
            serial: self.world.colliders[collider].serial,
            point: other.center + point,
            cell,
            started_inside,
        })
    }

    /// The hit of a ray that starts on a part whose outline does not tell its inside from its
    /// outside: the seam between two cells, or a one-way line.
    fn strike_from_edge(
        &self,
        cast: &Cast<'_>,
        (collider, placed): (ColliderIndex, &Placed<'_>),
        other: &Probe<'_>,
        part: &ConvexPart,
    ) -> Option<Strike> {
        let (difference, at) = cast.probe.against(other);
        let facing = placed
            .one_way_of(part)
            .filter(|_| other.convex.as_line().is_some());
        if cast.kind != CastKind::Ray || part.cell.is_none() && facing.is_none() {
            return None;
        }
        let tolerance = other.tolerance(cast.probe.center);
        let start = Some(difference.separation(at)).filter(|start| start.gap.abs() <= tolerance)?;
        let is_held = |step: DVec2| {
            let center = cast.probe.center + step * (2.0 * tolerance);
            let closest = placed.closest_to(
                &Probe {
                    center,
                    ..cast.probe
                },
                0.0,
            );
            closest.is_some_and(|closest| closest.separation.gap <= 0.0)
        };
        let started_inside = part.cell.is_some()
            && [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .into_iter()
                .all(is_held);
        let normal = match facing {
            Some(facing) if start.normal.dot(facing) < 0.0 => -start.normal,
            _ => start.normal,
        };
        let enters = facing.is_some() && start.inset >= 0.0 && normal.dot(cast.translation) < 0.0;
        (started_inside || enters).then(|| Strike {
            impact: Impact { time: 0.0, normal },
            collider,
            serial: self.world.colliders[collider].serial,
            point: cast.probe.center,
            cell: part.cell,
            started_inside,
        })
    }

    /// Offers each collider that a cast may hit to `take`, with the time after which no hit is
    /// wanted. It returns that time anew.
    pub(super) fn for_each_along(
        &self,
        cast: &Cast<'_>,
        accepts: &dyn Fn(ColliderIndex) -> bool,
        take: &mut dyn FnMut(ColliderIndex, f64) -> f64,
    ) {
        let origin = cast.probe.center.narrow();
        let half = cast.probe.extent() + (origin.wide() - cast.probe.center).abs();
        let half = (half + DVec2::splat(GRAZE)).narrow();
        let mut limit = 1.0;
        let as_reach = |limit: f64| (limit as f32).next_up();
        self.index.search_all(self.world, |index, collider_of| {
            index.visit_along(
                origin,
                cast.translation.narrow(),
                half,
                as_reach(limit),
                &mut |value| {
                    let collider = collider_of(value);
                    if self.is_findable(collider) && accepts(collider) {
                        limit = take(collider, limit);
                    }
                    as_reach(limit)
                },
            );
        });
    }

    /// Offers each collider's first hit to `take`, which returns the time after which it wants no
    /// more.
    fn for_each_strike(
        &self,
        cast: &Cast<'_>,
        filter: &QueryFilter,
        take: &mut dyn FnMut(Strike) -> f64,
    ) {
        let accepts = |collider| filter.accepts(self.world, collider);
        self.for_each_along(cast, &accepts, &mut |collider, limit| {
            let placed = filter.place(self.world, collider);
            let strike = cast.strike(&placed, limit, &mut |other, part| {
                self.strike_from_edge(cast, (collider, &placed), other, part)
                    .or_else(|| self.strike_part(cast, collider, other, part.cell))
            });
            strike.map_or(limit, &mut *take)
        });
    }

    /// Casts a ray if there is no shape.
    pub(crate) fn cast_first(
        &self,
        shape: Option<&Shape>,
        pose: Pose,
        translation: Vec2,
        filter: &QueryFilter,
    ) -> Option<CastHit> {
        let mut best = None;
        let length = for_each_cast(shape, pose, translation, &mut |cast| {
            self.for_each_strike(cast, filter, &mut |strike| {
                Strike::keep_first(&mut best, Some(strike));
                best.map_or(1.0, |best| best.impact.time)
            });
        });
        best.map(|strike| self.cast_hit(&strike, length * strike.impact.time))
    }

    /// The first hit on each collider, nearest first.
    pub(crate) fn cast_all(
        &self,
        shape: Option<&Shape>,
        pose: Pose,
        translation: Vec2,
        filter: &QueryFilter,
    ) -> Vec<CastHit> {
        let mut strikes = Vec::new();
        let length = for_each_cast(shape, pose, translation, &mut |cast| {
            self.for_each_strike(cast, filter, &mut |strike| {
                strikes.push(strike);
                1.0
            });
        });
        strikes.sort_by(|a, b| a.serial.cmp(&b.serial).then(a.order(b)));
        strikes.dedup_by_key(|strike| strike.serial);
        strikes.sort_unstable_by(Strike::order);
        strikes
            .iter()
            .map(|strike| self.cast_hit(strike, length * strike.impact.time))
            .collect()
    }

    pub(crate) fn cast_hit(&self, strike: &Strike, distance: f64) -> CastHit {
        let owner = self.world.owner(strike.collider);
        CastHit {
            object: owner.id,
            collider: self.world.collider_id(strike.collider),
            tag: owner.tag,
            collider_tag: self.world.collider_tag(strike.collider, strike.cell),
            cell: strike.cell,
            distance: distance as f32 + 0.0,
            point: strike.point.narrow(),
            normal: strike.impact.normal.narrow(),
            started_inside: strike.started_inside,
        }
    }
}

/// A ray that starts on a surface hits it only by going in. At a corner, it leaves by either face.
fn ray_from_surface(
    difference: &MinkowskiDifference<'_>,
    at: DVec2,
    start: &Separation,
    motion: DVec2,
) -> Option<Impact> {
    let [least_opposing, normal] = [motion, -motion].map(|way| {
        let other_face = difference.least_opposing_face(at, way, start.normal);
        other_face
            .filter(|_| difference.radius() == 0.0)
            .unwrap_or(start.normal)
    });
    if least_opposing.dot(motion) > 0.0 || normal.dot(motion) >= 0.0 {
        None
    } else if start.gap > 0.0 {
        difference.ray(at, motion, 0.0)
    } else {
        Some(Impact { time: 0.0, normal })
    }
}

/// Where a ray that runs along a line meets its nearer end.
fn ray_along_line(ends: [DVec2; 2], at: DVec2, motion: DVec2) -> Option<Impact> {
    let direction = motion.normalize_or_zero();
    let [first, second] = ends.map(|end| end - at);
    let distance = first.dot(direction).min(second.dot(direction));
    let is_in_line = [first, second]
        .iter()
        .all(|end| end.cross(direction).abs() <= ALONG_A_LINE);
    (is_in_line && distance > 0.0).then(|| Impact {
        time: distance / motion.length(),
        normal: -direction,
    })
}

/// Makes a cast of each convex part of a shape, or none if the input is bad. Returns their length.
fn for_each_cast(
    shape: Option<&Shape>,
    pose: Pose,
    translation: Vec2,
    visit: &mut dyn FnMut(&Cast<'_>),
) -> f64 {
    if !(translation.is_finite() && is_within_reach(pose.position)) {
        return 0.0;
    }
    let translation = translation.wide().clamp_length(4.0 * f64::from(REACH));
    match shape.map(|shape| Placed::checked(shape, pose)) {
        None => visit(&Cast {
            probe: Probe::point(pose.position),
            translation,
            kind: CastKind::Ray,
        }),
        Some(Ok(placed)) => placed.for_each_part(&placed.outer_box(), 0.0, &mut |&probe, _| {
            visit(&Cast {
                probe,
                translation,
                kind: CastKind::Shape,
            });
        }),
        Some(Err(_)) => {}
    }
    translation.length()
}
