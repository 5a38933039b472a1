//! Turns a candidate pair into a plane that its bodies start on the right sides of.
//!
//! Both shapes are convex, so bodies that end on the right sides too have neither overlapped nor
//! passed through each other, however far they moved.

use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::tolerances::{GRAZE, KEEP_TOUCH, LEAST_PUSH_OUT, SEAM_COSINE, SUNK, TOUCH};
use crate::world::{CandidateIndex, Contact, PairGeometry, StepContext, World, toward};

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec2,
    /// The gaps where the straight part of the path starts and ends.
    pub start: f64,
    pub end: f64,
    /// Whether the shapes start corner to corner.
    pub is_corner: bool,
}

/// A straight part of one shape's path, relative to the other shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    pub time: f64,
    pub start: DVec2,
    pub travel: DVec2,
}

/// For the paths since they last bent. `None` if a one-way collider lets the body by.
pub(super) fn plane_of(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
) -> Option<Plane> {
    plane_for(world, context, candidate, |geometry| {
        let (time, start) = (geometry.since(), geometry.at(geometry.since()));
        Course {
            time,
            start,
            travel: geometry.end() - start,
        }
    })
}

/// Like `plane_of`, for any course.
#[inline(always)]
pub(super) fn plane_for(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    course_of: impl Fn(&PairGeometry<'_>) -> Course,
) -> Option<Plane> {
    context.with_geometry(
        candidate,
        #[inline(always)]
        |geometry| {
            let (course, difference) = (course_of(&geometry), geometry.difference);
            let contact = context.contact_at(candidate);
            let mut is_corner = contact.is_some_and(Contact::is_seam);
            let known = contact.and_then(|contact| {
                // Only the substeps know which side a press that is past a body's middle came from.
                let is_sunk = || context.candidates[candidate].is_final() && contact.gap < -SUNK;
                let holds = contact.is_closed()
                    && (course.time == 0.0 || contact.was_crushed() || is_sunk());
                ramp_normal(contact, &geometry, &course).or(holds.then_some(contact.normal))
            });
            let normal = known.unwrap_or_else(
                #[inline(always)]
                || {
                    let at = course.start + contact.map_or(DVec2::ZERO, Contact::lift);
                    let separation = difference.separation(at);
                    let normal = difference.guard_plane(at, &separation, course.travel);
                    is_corner = (separation.inset <= GRAZE) & !difference.is_circle();
                    if !is_corner {
                        return normal;
                    }
                    let end_gap = difference.gap_along(at + course.travel, normal);
                    hiding_face(context, candidate, &geometry, &course, end_gap).unwrap_or(normal)
                },
            );
            let start = difference.gap_along(course.start, normal);
            let end = start + normal.dot(course.travel);
            blocks_along(
                world,
                context,
                candidate,
                course.start + course.travel,
                normal,
            )
            .then_some(Plane {
                normal,
                start,
                end,
                is_corner,
            })
        },
    )
}

/// A seam that only its far end makes overlap is the foot of a gentle ramp, with a plane of its own.
#[inline(always)]
fn ramp_normal(contact: &Contact, geometry: &PairGeometry<'_>, course: &Course) -> Option<DVec2> {
    if !contact.is_seam() || f64::from(contact.gap) >= -LEAST_PUSH_OUT {
        return None;
    }
    let separation = geometry.difference.separation(course.start);
    let normal = geometry
        .difference
        .guard_plane(course.start, &separation, course.travel);
    (separation.gap >= 0.0 && normal.dot(contact.normal) > SEAM_COSINE).then_some(normal)
}

/// The normal of a face beside one of the two that the other is flush with. The plane of the
/// corner itself would be a wall in the middle of a floor. `end_gap` is along that plane.
#[inline(never)]
fn hiding_face(
    context: &StepContext,
    candidate: CandidateIndex,
    geometry: &PairGeometry<'_>,
    course: &Course,
    end_gap: f64,
) -> Option<DVec2> {
    let row = &context.candidates[candidate];
    // A body that is only level with another, or with a wall, must be free to move past it. So
    // unless both are walls, the face must ask less than the corner does.
    let is_crossed = end_gap < -GRAZE;
    if row.pushes_both() && !is_crossed {
        return None;
    }
    (0..2).filter(|&side| row.pushes(side)).find_map(|side| {
        let (proxy, is_wall) = (row.proxies[side], !geometry.bodies[1 - side].is_movable());
        let offset = toward(side, course.start - geometry.at(course.time));
        let mut others = context.candidates_of(context.proxies[proxy].body);
        others.find_map(|(other, own_side)| {
            let face = &context.candidates[other];
            if face.proxies[own_side] != proxy || !face.pushes(own_side) || other == candidate {
                return None;
            }
            let (normal, gap) = match context.contacts.at(face.contact) {
                Some(contact) if contact.is_closed() && course.time == 0.0 => (contact.inset
                    >= 0.0)
                    .then(|| (toward(own_side, contact.normal), contact.gap.into()))?,
                _ if is_wall && !face.pushes_both() => {
                    let face = context.geometry_from(other, own_side);
                    let (at, travel) = (face.at(course.time) + offset, toward(side, course.travel));
                    let found = face.difference.separation(at);
                    // A path that crosses the face's plane beside the face is not held up by it.
                    let is_held = found.gap + found.normal.dot(travel) >= found.gap.min(0.0)
                        || face.difference.sweep(at, &found, travel).is_some();
                    (found.inset > GRAZE && !face.difference.is_circle() && is_held)
                        .then_some((found.normal, found.gap))?
                }
                _ => return None,
            };
            let normal = toward(side, normal);
            let own_gap = geometry.difference.gap_along(course.start, normal);
            let is_flush = (own_gap - gap).abs() <= KEEP_TOUCH && own_gap >= gap.min(0.0) - TOUCH;
            let is_kinder = is_crossed && own_gap + normal.dot(course.travel) > end_gap + GRAZE;
            (is_flush && (is_kinder || is_wall && !face.pushes_both())).then_some(normal)
        })
    })
}
