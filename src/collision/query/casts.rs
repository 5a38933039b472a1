//! Rays and moving shapes against the colliders as they are now.

use super::Queries;
use super::filter::QueryFilter;
use super::overlaps::{REACH, is_within_reach};
use super::placed::{Placed, Probe};
use crate::ids::{ColliderId, ObjectId};
use crate::math::{DVec2, Pose, Vec2};
use crate::shape::{Impact, MinkowskiDifference, Shape};
use crate::tolerances::{GRAZE, KEEP_TOUCH, ONE_WAY_COSINE};
use crate::world::{ColliderIndex, ObjectIndex};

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
    /// The column and row, if it is a tile map.
    pub cell: Option<[u32; 2]>,
    /// How far the cast went, in pixels.
    pub distance: f32,
    /// Where it touched.
    pub point: Vec2,
    /// Points out of what was hit. From inside, it is the shortest way out.
    pub normal: Vec2,
    /// Whether the cast began inside the collider, which gives a distance of 0.
    pub started_inside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum CastKind {
    /// Hits edges too.
    Ray,
    /// Passes what it only grazes, as a body would.
    Shape,
    /// Like a shape, but it heeds one-way colliders and may leave what it starts in.
    Slide,
}

#[derive(Clone, Copy, Debug)]
struct Cast<'a> {
    probe: Probe<'a>,
    translation: DVec2,
    kind: CastKind,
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
    /// The impact, and whether the cast starts inside.
    fn against(
        &self,
        difference: &MinkowskiDifference<'_>,
        at: DVec2,
        one_way: Option<DVec2>,
    ) -> Option<(Impact, bool)> {
        let start = difference.separation(at);
        let inside = Some((
            Impact {
                time: 0.0,
                normal: start.normal,
            },
            true,
        ));
        let impact = match self.kind {
            CastKind::Ray if start.gap < 0.0 => return inside,
            CastKind::Shape if start.gap < -GRAZE => return inside,
            CastKind::Ray => difference.ray(at, self.translation, 0.0),
            CastKind::Shape => difference.sweep(at, &start, self.translation),
            CastKind::Slide => {
                let blocks = |impact: &Impact| {
                    one_way.is_none_or(|facing| {
                        start.gap >= -KEEP_TOUCH && impact.normal.dot(facing) >= ONE_WAY_COSINE
                    })
                };
                difference
                    .sweep(at, &start, self.translation)
                    .filter(blocks)
            }
        };
        impact
            .filter(|impact| impact.time <= 1.0)
            .map(|impact| (impact, false))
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

    /// When the cast enters a shape's bounds, and for how long to look at a time.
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
    /// The first hit on one collider, if it may come by `limit`.
    fn strike(&self, cast: &Cast<'_>, collider: ColliderIndex, limit: f64) -> Option<Strike> {
        let (placed, serial) = (
            Placed::of(self.world, collider),
            self.world.colliders[collider].serial,
        );
        let (mut from, last, stride) = cast.strides(&placed)?;
        let mut best: Option<Strike> = None;
        while from <= last.min(limit) && best.is_none_or(|best| best.impact.time >= from) {
            placed.for_each_part(
                &cast.swept(from, (from + stride).min(1.0)),
                GRAZE,
                &mut |other, part| {
                    let (difference, at) = cast.probe.against(other);
                    let one_way = Some(part.one_way.wide())
                        .filter(|&facing| facing != DVec2::ZERO)
                        .or(placed.one_way);
                    let found =
                        cast.against(&difference, at, one_way)
                            .map(|(impact, started_inside)| {
                                let at = at + cast.translation * impact.time;
                                let point = if cast.kind == CastKind::Ray {
                                    at
                                } else {
                                    difference.contact_point(at, impact.normal)
                                };
                                Strike {
                                    impact,
                                    collider,
                                    serial,
                                    point: other.center + point,
                                    cell: part.cell,
                                    started_inside,
                                }
                            });
                    Strike::keep_first(&mut best, found);
                },
            );
            from += stride;
            if from >= 1.0 {
                break;
            }
        }
        best
    }

    /// Offers each hit to `take`, which returns the time after which it wants no more.
    fn for_each_strike(
        &self,
        cast: &Cast<'_>,
        accepts: &dyn Fn(ColliderIndex) -> bool,
        take: &mut dyn FnMut(Strike) -> f64,
    ) {
        let origin = cast.probe.center.narrow();
        let half = (cast.probe.extent() + (origin.wide() - cast.probe.center).abs()).narrow();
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
                        limit = self.strike(cast, collider, limit).map_or(limit, &mut *take);
                    }
                    as_reach(limit)
                },
            );
        });
    }

    fn first_strike(
        &self,
        cast: &Cast<'_>,
        accepts: &dyn Fn(ColliderIndex) -> bool,
    ) -> Option<Strike> {
        let mut best = None;
        self.for_each_strike(cast, accepts, &mut |strike| {
            Strike::keep_first(&mut best, Some(strike));
            best.map_or(1.0, |best| best.impact.time)
        });
        best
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
            Strike::keep_first(
                &mut best,
                self.first_strike(cast, &|collider| filter.accepts(self.world, collider)),
            );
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
            self.for_each_strike(
                cast,
                &|collider| filter.accepts(self.world, collider),
                &mut |strike| {
                    strikes.push(strike);
                    1.0
                },
            );
        });
        strikes.sort_by(|a, b| a.serial.cmp(&b.serial).then(a.order(b)));
        strikes.dedup_by_key(|strike| strike.serial);
        strikes.sort_unstable_by(Strike::order);
        strikes
            .iter()
            .map(|strike| self.cast_hit(strike, length * strike.impact.time))
            .collect()
    }

    /// The first thing that would block an object, if it moved on from `offset` away.
    pub(crate) fn first_block(
        &self,
        object: ObjectIndex,
        offset: DVec2,
        translation: DVec2,
    ) -> Option<Strike> {
        let mut best = None;
        for collider in self
            .world
            .colliders_of(object)
            .filter(|&collider| self.is_findable(collider))
        {
            let blocks = |other: ColliderIndex| self.is_blocked_by(collider, other);
            let placed = Placed::of(self.world, collider);
            placed.for_each_part(&placed.outer_box(), 0.0, &mut |probe, _| {
                let cast = Cast {
                    probe: Probe {
                        center: probe.center + offset,
                        ..*probe
                    },
                    translation,
                    kind: CastKind::Slide,
                };
                Strike::keep_first(&mut best, self.first_strike(&cast, &blocks));
            });
        }
        best
    }

    pub(crate) fn cast_hit(&self, strike: &Strike, distance: f64) -> CastHit {
        let owner = self.world.owner(strike.collider);
        CastHit {
            object: owner.id,
            collider: self.world.collider_id(strike.collider),
            tag: owner.tag,
            cell: strike.cell,
            distance: distance as f32 + 0.0,
            point: strike.point.narrow(),
            normal: strike.impact.normal.narrow(),
            started_inside: strike.started_inside,
        }
    }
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
