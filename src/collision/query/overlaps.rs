//! What is at a place now, by exact shape.

use smallvec::SmallVec;

use super::Queries;
use super::filter::QueryFilter;
use super::placed::{Closest, Placed, Probe};
use crate::collision::pairs::Hit;
use crate::ids::{ColliderId, ObjectId};
use crate::limits::MAX_SIZE;
use crate::math::{DVec2, Pose, Rect, Vec2};
use crate::shape::Shape;
use crate::storage::RowIndex;
use crate::tolerances::{KEEP_TOUCH, ROUNDING_A_CURVE};
use crate::world::{ColliderIndex, ObjectIndex, PropertiesIndex};

/// The rows of some colliders. A usual answer fits without allocating.
pub(crate) type Found = SmallVec<[ColliderIndex; 32]>;

type ColliderIds = SmallVec<[ColliderId; 32]>;

/// No part of any collider is further than this from the origin, on either axis.
pub(super) const REACH: f32 = 4.0 * MAX_SIZE;

/// Refuses NaN as well.
pub(super) fn is_within_reach(point: Vec2) -> bool {
    point.x.abs() <= REACH && point.y.abs() <= REACH
}

/// The answer of [`Scene::nearest`](crate::Scene::nearest).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The object.
    pub object: ObjectId,
    /// Its collider.
    pub collider: ColliderId,
    /// The object's tag.
    pub tag: u64,
    /// The collider's tag, or that of the cell if it is not 0.
    pub collider_tag: u64,
    /// The column and row, if it is a tile map.
    pub cell: Option<[u32; 2]>,
    /// How far the shape is, in pixels. Zero from inside it.
    pub distance: f32,
    /// The shape's closest point.
    pub point: Vec2,
}

impl Queries<'_> {
    /// Whether a row that an index gave is a collider that can be found.
    #[inline]
    pub(super) fn is_findable(&self, collider: ColliderIndex) -> bool {
        self.world.colliders[collider].shared != PropertiesIndex::NONE
            && self.world.shared_of(collider).properties.is_enabled
    }

    /// Whether the filters make `other` push `own`.
    pub(crate) fn is_blocked_by(&self, own: ColliderIndex, other: ColliderIndex) -> bool {
        let objects = [own, other].map(|collider| self.world.colliders[collider].object);
        let (own, other) = (self.world.shared_of(own), self.world.shared_of(other));
        objects[0] != objects[1]
            && own.masks.meet(&other.masks)
            && own.yields_to(other)
            && !self.world.are_ignored(objects)
    }

    /// The enabled colliders whose bounds may meet a rectangle, oldest first.
    ///
    /// Which others come with them depends on the quadtrees' past, so each needs an exact test.
    pub(crate) fn colliders_near(&self, rect: Rect) -> Found {
        let mut found = Found::new();
        self.index.search_all(self.world, |index, collider_of| {
            index.visit_rect(rect, &mut |value| {
                found.extend(
                    Some(collider_of(value)).filter(|&collider| self.is_findable(collider)),
                );
                true
            });
        });
        found.sort_unstable_by_key(|&collider| self.world.colliders[collider].serial);
        found.dedup();
        found
    }

    /// The enabled colliders whose bounds overlap a rectangle, oldest first.
    pub(crate) fn colliders_in(&self, rect: Rect) -> Found {
        let mut found = self.colliders_near(rect);
        found.retain(|&mut collider| self.world.bounds(collider).overlaps(rect));
        found
    }

    /// The objects in a rectangle, oldest first.
    pub(crate) fn objects_in(&self, view: Rect) -> Vec<ObjectIndex> {
        let mut objects: Vec<ObjectIndex> = (self.colliders_in(view).into_iter())
            .map(|collider| self.world.colliders[collider].object)
            .collect();
        objects.extend(
            self.world.shapeless_objects().filter(|&object| {
                view.contains_point(self.world.objects[object].position.narrow())
            }),
        );
        objects.sort_unstable_by_key(|&object| self.world.objects[object].serial);
        objects.dedup();
        objects
    }

    /// The colliders near `bounds` that pass the filter and an exact test, oldest first.
    fn query(
        &self,
        bounds: &Probe<'_>,
        filter: &QueryFilter,
        test: impl Fn(&Placed<'_>) -> bool,
    ) -> ColliderIds {
        let mut found = self.colliders_near(bounds.bounds());
        found.retain(|&mut collider| {
            filter.accepts(self.world, collider) && test(&filter.place(self.world, collider))
        });
        self.world.collider_ids(&found)
    }

    fn query_overlap(&self, probe: &Probe<'_>, filter: &QueryFilter) -> ColliderIds {
        self.query(probe, filter, |placed| placed.overlaps(probe))
    }

    pub(crate) fn query_point(&self, point: Vec2, filter: &QueryFilter) -> ColliderIds {
        if !is_within_reach(point) {
            return ColliderIds::new();
        }
        self.query(&Probe::point(point), filter, |placed| {
            placed.contains(point)
        })
    }

    pub(crate) fn query_rect(&self, rect: Rect, filter: &QueryFilter) -> ColliderIds {
        if !rect.is_valid() {
            return ColliderIds::new();
        }
        // A huge rectangle is cut down, so that its near edges keep their precision.
        let [min, max] = [rect.min, rect.max].map(|corner| {
            corner
                .min(Vec2::splat(REACH))
                .max(Vec2::splat(-REACH))
                .wide()
        });
        self.query_overlap(
            &Probe::rounded_box((min + max) * 0.5, (max - min) * 0.5, 0.0),
            filter,
        )
    }

    pub(crate) fn query_circle(
        &self,
        center: Vec2,
        radius: f32,
        filter: &QueryFilter,
    ) -> ColliderIds {
        if !(is_within_reach(center) && (0.0..=f32::MAX).contains(&radius)) {
            return ColliderIds::new();
        }
        self.query_overlap(
            &Probe::rounded_box(center.wide(), DVec2::ZERO, radius.min(4.0 * REACH).into()),
            filter,
        )
    }

    pub(crate) fn query_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: &QueryFilter,
    ) -> ColliderIds {
        let Ok(own) = Placed::checked(shape, pose) else {
            return ColliderIds::new();
        };
        self.query(&own.outer_box(), filter, |placed| {
            let mut overlaps = false;
            own.for_each_part(&placed.outer_box(), 0.0, &mut |part, _| {
                overlaps = overlaps || placed.overlaps(part);
            });
            overlaps
        })
    }

    pub(crate) fn contacts(&self, object: ObjectIndex) -> SmallVec<[Hit; 8]> {
        let mut hits: SmallVec<[_; 8]> = SmallVec::new();
        self.for_each_contact(object, |hit, colliders, _| {
            hits.push((
                colliders.map(|collider| self.world.colliders[collider].serial),
                hits.len(),
                hit,
            ));
        });
        hits.sort_unstable_by_key(|&(serials, place, _)| (serials, place));
        hits.into_iter().map(|(.., hit)| hit).collect()
    }

    pub(crate) fn nearest(&self, point: Vec2, filter: &QueryFilter) -> Option<Nearest> {
        if !is_within_reach(point) {
            return None;
        }
        let mut best: Option<(f64, u64, ColliderIndex, Closest)> = None;
        let reach_for = |best: &Option<(f64, u64, ColliderIndex, Closest)>| {
            best.map_or(f32::MAX, |best| (best.0 as f32).next_up())
        };
        self.index.search_all(self.world, |index, collider_of| {
            index.visit_nearest(point, reach_for(&best), &mut |value| {
                let collider = collider_of(value);
                if self.is_findable(collider)
                    && filter.accepts(self.world, collider)
                    && let Some(closest) = closest_within(
                        &filter.place(self.world, collider),
                        point,
                        reach_for(&best).into(),
                    )
                {
                    let rank = (
                        closest.separation.gap.max(0.0),
                        self.world.colliders[collider].serial,
                    );
                    if best.is_none_or(|best| rank < (best.0, best.1)) {
                        best = Some((rank.0, rank.1, collider, closest));
                    }
                }
                reach_for(&best)
            });
        });
        let (distance, _, collider, closest) = best?;
        let owner = self.world.owner(collider);
        Some(Nearest {
            object: owner.id,
            collider: self.world.collider_id(collider),
            tag: owner.tag,
            collider_tag: self.world.collider_tag(collider, closest.cell),
            cell: closest.cell,
            distance: distance as f32,
            point: (point.wide() - closest.separation.normal * distance).narrow(),
        })
    }

    /// Visits each cached contact of an object, and says whether one side is pushed.
    pub(crate) fn for_each_contact(
        &self,
        object: ObjectIndex,
        mut visit: impl FnMut(Hit, [ColliderIndex; 2], bool),
    ) {
        for collider in self.world.colliders_of(object) {
            for (row, side) in self.pairs.of(collider) {
                let pair = &self.pairs[row];
                let (other, is_solid) = (pair.colliders[1 - side], pair.is_solid());
                if self.has_moved_apart(collider, other, is_solid) {
                    continue;
                }
                for cached in self.pairs.cached_contacts(row) {
                    let hit = self.pairs.hit(self.world, row, cached);
                    visit(
                        if side == 0 { hit } else { hit.flipped() },
                        [collider, other],
                        is_solid,
                    );
                }
            }
        }
    }

    /// Whether the game has parted a pair since the last step.
    fn has_moved_apart(&self, own: ColliderIndex, other: ColliderIndex, is_solid: bool) -> bool {
        let reach = if is_solid { ROUNDING_A_CURVE } else { 0.0 };
        (self.world.owner(own).is_placed() || self.world.owner(other).is_placed()) && {
            let closest = Placed::of(self.world, own)
                .closest_to_shape(&Placed::of(self.world, other), reach + KEEP_TOUCH);
            closest.is_none_or(|closest| closest.separation.gap > reach)
        }
    }
}

/// Searches a tile map in growing squares, so that the cost follows the distance.
fn closest_within(placed: &Placed<'_>, point: Vec2, reach: f64) -> Option<Closest> {
    let probe = Probe::point(point);
    let Some(map) = placed.shape.tile_map() else {
        return placed.closest_to(&probe, 0.0);
    };
    let outer = placed.outer_box();
    let whole = ((outer.center - probe.center).abs() + outer.extent()).length();
    let (difference, at) = probe.against(&outer);
    let mut growth = f64::from(map.cell_size().x.min(map.cell_size().y));
    loop {
        let margin = difference.distance(at) + growth;
        let closest = placed.closest_to(&probe, margin);
        if margin >= reach.min(whole)
            || closest.is_some_and(|closest| closest.separation.gap <= margin)
        {
            return closest;
        }
        growth *= 2.0;
    }
}
