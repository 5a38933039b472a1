//! Chooses the manifold of a contact, so that seams and near misses deflect nothing.

use super::Substepper;
use super::bundle::AMPLE;
use super::members::{linear, rotation_by};
use crate::collision::one_way_of;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::{Core, Feature, Manifold};
use crate::storage::Both;
use crate::tolerances::{
    FEWEST_SUBSTEPS, GRAZE, GRAZE_SHARE, IN_LINE, KEEP_TOUCH, NEARLY_TOUCHING, ONE_WAY_COSINE,
    OTHER_PLANE, REMEASURE, SAME_SIDE, SEGMENT_SKIN,
};
use crate::world::{CandidateIndex, toward};

/// What a contact has done in the substeps so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Past {
    /// Of its last plane, if it has come to that.
    pub normal: Option<DVec2>,
    /// Whether it is well inside a wall along that.
    pub is_sunk: bool,
    pub is_bearing: bool,
    pub is_touched: bool,
}

/// Whether a manifold's plane only lets the two pass. It takes over no impulse.
#[inline(always)]
pub(super) fn is_graze(manifold: &Manifold) -> bool {
    manifold.overhang == f64::from(AMPLE)
}

impl Substepper {
    #[inline(always)]
    pub(super) fn cores(&self, parts: [u32; 2]) -> [Core<'_>; 2] {
        parts.both(|part| self.parts.core(part, &self.members, &self.shifts))
    }

    #[inline(always)]
    pub(super) fn nearest_features(&mut self, parts: [u32; 2]) -> Manifold {
        parts.both(|part| self.parts.turn(part, &self.shifts));
        let [first, second] = self.cores(parts);
        Manifold::between(&first, &second)
    }

    #[inline(always)]
    pub(super) fn manifold_of(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        parts: [u32; 2],
        past: Past,
    ) -> Manifold {
        let mut manifold = self.nearest_features(parts);
        match past.normal {
            Some(last) if past.is_sunk && manifold.deepest().gap < 0.0 => {
                let [first, second] = self.cores(parts);
                manifold = Manifold::along(&first, &second, last, first.radius + REMEASURE);
            }
            _ => self.choose_plane(step, candidate, parts, past, &mut manifold),
        }
        if step.context.candidates[candidate].is_one_way()
            && !self.is_blocked(step, candidate, parts, &manifold, past.is_touched)
        {
            manifold.count = 0;
        }
        manifold
    }

    /// Replaces the manifold of the nearest features, if that would deflect a body wrongly.
    #[inline(always)]
    fn choose_plane(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        parts: [u32; 2],
        Past {
            normal, is_bearing, ..
        }: Past,
        manifold: &mut Manifold,
    ) {
        if let Some(last) = normal.filter(|last| last.dot(manifold.normal) < -SAME_SIDE) {
            // It has been pressed past the middle of something thin, and must go back. The shorter
            // way is taken, since a tip that has only slipped round a corner has none to go.
            let [first, second] = self.cores(parts);
            let gap = |normal: DVec2| first.gap_along(&second, normal);
            let back = if gap(last) > gap(-manifold.normal) {
                last
            } else {
                -manifold.normal
            };
            *manifold = Manifold::along(&first, &second, back, 0.0);
        }
        let (gap, travel) = (manifold.deepest().gap, self.travel(parts, manifold));
        let next_gap = gap + travel.dot(manifold.normal);
        // A plane stops a body as soon as it is reached, so seams and near misses must be known by then.
        let is_arriving = gap > KEEP_TOUCH;
        let is_crossed = next_gap < if is_arriving { KEEP_TOUCH } else { -GRAZE };
        let is_wall = !self.members[self.parts[parts[1]].slot as usize].is_movable();
        let may_miss = is_crossed
            && !is_bearing
            && (manifold.feature == Feature::Corners
                || is_arriving && self.plane_alongside(parts, manifold, travel).is_some());
        // A bounce may send it any way at the same speed.
        let is_near = gap < NEARLY_TOUCHING + travel.length();
        let meets_corner = is_wall
            && (is_near || is_bearing)
            && (may_miss || !self.is_face_of_second(parts, manifold));
        if meets_corner && let Some(normal) = self.hiding_face(step, candidate, parts) {
            let [first, second] = self.cores(parts);
            *manifold = Manifold::along(&first, &second, normal, travel.length() + REMEASURE);
        } else if meets_corner
            && self.is_round(parts, manifold)
            && let Some(normal) = self.plane_alongside(parts, manifold, travel)
        {
            // The two corners of a doorway that is an exact fit would otherwise be a wedge.
            // The plane must reach the round side's centre, or nothing would hold if that turned in.
            let radius = self.parts[parts[0]].radius + self.parts[parts[1]].radius;
            *manifold = self.graze(parts, normal, travel.length() + f64::from(radius));
        } else if may_miss || meets_corner && is_crossed && !is_bearing {
            self.let_graze(parts, manifold, travel);
        }
    }

    /// How far the first core goes, relative to the second, before the contact is looked at again.
    /// While the island is being gathered, that is the longest substep.
    #[inline(always)]
    fn travel(&self, parts: [u32; 2], manifold: &Manifold) -> DVec2 {
        let length = self.pace.length.min(1.0 / FEWEST_SUBSTEPS[0]);
        let point = manifold.deepest();
        let [own, other] = [0, 1].both(|side| {
            let part = &self.parts[parts[side]];
            let inward = if side == 0 {
                f64::from(part.radius)
            } else {
                -f64::from(part.radius) - point.gap
            };
            let (slot, at) = (part.slot as usize, point.at + manifold.normal * inward);
            let lever = at - self.members[slot].center_at(&self.shifts[slot]);
            let velocity = linear(&self.velocities[slot]) + self.members[slot].fall() * length;
            velocity + lever.perp() * f64::from(self.velocities[slot][2])
        });
        (own - other) * length
    }

    /// Whether the first shape is well over a face of the second.
    fn is_face_of_second(&self, parts: [u32; 2], manifold: &Manifold) -> bool {
        let ([first, second], tangent) = (self.cores(parts), manifold.normal.perp());
        manifold.feature == Feature::FaceOfSecond
            && (first.radius > 0.0 && first.corners.len() == 1
                || [tangent, -tangent]
                    .iter()
                    .all(|&side| first.gap_along(&second, side) < -NEARLY_TOUCHING))
    }

    /// Whether the normal turns as the two pass each other.
    fn is_round(&self, parts: [u32; 2], manifold: &Manifold) -> bool {
        manifold.feature == Feature::Corners
            && parts
                .iter()
                .any(|&part| self.parts[part].radius > SEGMENT_SKIN)
    }

    /// The normal of a plane along the travel, if that closes on the other shape and at most grazes it.
    fn plane_alongside(
        &self,
        parts: [u32; 2],
        manifold: &Manifold,
        travel: DVec2,
    ) -> Option<DVec2> {
        let ([first, second], across) = (self.cores(parts), travel.perp().normalize_or_zero());
        let normal = across * across.dot(manifold.normal).signum();
        let closes = travel.dot(manifold.normal) < 0.0 && normal.dot(manifold.normal) < IN_LINE;
        (closes && first.gap_along(&second, normal) >= -GRAZE).then_some(normal)
    }

    /// Two corners are kept apart by many planes. This takes the one that the motion crosses least.
    #[inline(never)]
    fn let_graze(&self, parts: [u32; 2], manifold: &mut Manifold, travel: DVec2) {
        let ([first, second], gap) = (self.cores(parts), manifold.deepest().gap);
        let across = travel.perp().normalize_or_zero();
        let faces = (second.corners.iter().map(|corner| corner.normal))
            .chain(first.corners.iter().map(|corner| -corner.normal));
        // Shapes that touch already keep their plane, unless another is clearly better.
        let bias = if gap > KEEP_TOUCH { 0.0 } else { GRAZE };
        let mut best = (gap + travel.dot(manifold.normal) + bias, None);
        for normal in faces.chain([across, -across]) {
            // Its own plane must not win by rounding, since the widened face would move its points.
            if normal != DVec2::ZERO && OTHER_PLANE.contains(&normal.dot(manifold.normal)) {
                let start = first.gap_along(&second, normal);
                let end = start + travel.dot(normal);
                // Something thin would otherwise graze both sides of a seam, and go down it.
                let width = first.support(normal) + first.support(-normal);
                if start >= gap.min(0.0) - KEEP_TOUCH.min(GRAZE_SHARE * width) && end > best.0 {
                    best = (end, Some(normal));
                }
            }
        }
        if let Some(normal) = best.1 {
            *manifold = self.graze(parts, normal, travel.length());
        }
    }

    fn graze(&self, parts: [u32; 2], normal: DVec2, reach: f64) -> Manifold {
        let [first, second] = self.cores(parts);
        Manifold {
            // The plane is no face of either, so the gap along it cannot be trusted for long.
            overhang: AMPLE.into(),
            ..Manifold::along(&first, &second, normal, reach + REMEASURE)
        }
    }

    /// Whether the one-way sides of a pair face each other's body.
    fn is_blocked(
        &self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        parts: [u32; 2],
        manifold: &Manifold,
        is_touched: bool,
    ) -> bool {
        let (context, row) = (&*step.context, &step.context.candidates[candidate]);
        let first = self.members[self.parts[parts[0]].slot as usize].body;
        let first_side = usize::from(context.bodies_of(candidate)[1] == first);
        let is_inside = manifold.deepest().gap < -NEARLY_TOUCHING
            && !is_touched
            && context
                .contact_at(candidate)
                .is_none_or(|contact| !contact.is_touched());
        let is_on_end = row.is_behind() && manifold.feature == Feature::Corners;
        !(is_inside || is_on_end)
            && (0..2).all(|side| {
                one_way_of(step.world, context, row.proxies[side ^ first_side]).is_none_or(
                    |facing| {
                        let facing =
                            rotation_by(&self.shifts[self.parts[parts[side]].slot as usize])
                                .apply(facing);
                        toward(1 - side, manifold.normal).dot(facing) >= ONE_WAY_COSINE
                    },
                )
            })
    }
}
