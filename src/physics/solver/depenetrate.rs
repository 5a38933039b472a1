//! Frees a body that finds itself inside walls, by the nearest way out of all of them.
//!
//! The least push out of one tile may lead deeper into the next, so this marches through the
//! whole wall in several directions and takes the shortest.

use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

use smallvec::SmallVec;

use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::MinkowskiDifference;
use crate::tolerances::{
    DEPENETRATION_DIRECTIONS, DEPENETRATION_GROWTH, DEPENETRATION_PUSHES, DEPENETRATION_REACH,
    DEPENETRATION_TIE, GRAZE,
};
use crate::world::{BodyIndex, CandidateIndex, Contact, PairGeometry, toward};

const COMPASS: [DVec2; 8] = [
    DVec2::new(0.0, -1.0),
    DVec2::new(1.0, 0.0),
    DVec2::new(-1.0, 0.0),
    DVec2::new(0.0, 1.0),
    DVec2::new(DIAGONAL, -DIAGONAL),
    DVec2::new(-DIAGONAL, -DIAGONAL),
    DVec2::new(DIAGONAL, DIAGONAL),
    DVec2::new(-DIAGONAL, DIAGONAL),
];

impl Step<'_> {
    pub fn depenetrate_all(&mut self) {
        let mut trapped = std::mem::take(&mut self.scratch.seeds);
        trapped.clear();
        trapped.extend(
            self.context
                .contacts
                .iter()
                .filter_map(|contact| self.trapped_by(contact)),
        );
        trapped.sort_unstable();
        trapped.dedup();
        trapped.iter().for_each(|&body| self.depenetrate(body));
        self.scratch.seeds = trapped;
    }

    /// Shallow overlap that builds up by itself is left to push-out, so that a press crushes.
    #[inline(always)]
    fn trapped_by(&self, contact: &Contact) -> Option<BodyIndex> {
        if contact.gap >= -GRAZE as f32 || f64::from(contact.gap) >= -self.slop {
            return None;
        }
        let side = (0..2).find(|&side| self.is_wall(contact.candidate, side))?;
        let geometry = self.context.geometry_from(contact.candidate, side);
        let is_trapped = geometry.bodies[0].is_placed() || holds_centre(&geometry);
        let is_crushed =
            contact.was_crushed() && self.rigidbodies[geometry.bodies[0].object].is_crushed;
        (is_trapped && !is_crushed).then_some(contact.bodies[side])
    }

    fn is_wall(&self, candidate: CandidateIndex, side: usize) -> bool {
        let (context, row) = (&*self.context, &self.context.candidates[candidate]);
        row.pushes(side)
            && !row.is_one_way()
            && context.bodies[context.bodies_of(candidate)[1 - side]].inverse_mass == 0.0
    }

    fn walls(&self, body: BodyIndex) -> impl Iterator<Item = PairGeometry<'_>> {
        let walls = self
            .context
            .candidates_of(body)
            .filter(|&(candidate, side)| self.is_wall(candidate, side));
        walls.map(|(candidate, side)| self.context.geometry_from(candidate, side))
    }

    fn depenetrate(&mut self, body: BodyIndex) {
        let mut directions: SmallVec<[DVec2; 16]> = SmallVec::new();
        let (mut depth, mut size): (f64, f64) = (0.0, 0.0);
        for (contact, side) in self
            .context
            .contacts_pushing(body)
            .filter(|(contact, side)| self.is_wall(contact.candidate, *side))
        {
            let normal = toward(side, contact.normal);
            if contact.gap < -GRAZE as f32
                && directions.len() < DEPENETRATION_DIRECTIONS
                && !directions.contains(&normal)
            {
                directions.push(normal);
            }
            let own = self
                .context
                .geometry_from(contact.candidate, side)
                .difference
                .own;
            (depth, size) = (
                depth.max((-contact.gap).into()),
                size.max(own.half.length() + own.radius),
            );
        }
        directions.extend(COMPASS);
        let is_buried = self.walls(body).any(|wall| holds_centre(&wall));
        let limit = depth
            + if is_buried {
                DEPENETRATION_REACH
            } else {
                2.0 * size
            };

        let (origin, mut radius) = (self.context.bodies[body].origin, depth + GRAZE);
        let way_out = loop {
            self.requery(
                body,
                origin - DVec2::splat(radius),
                origin + DVec2::splat(radius),
            );
            let marches = directions
                .iter()
                .filter_map(|&direction| self.march(body, direction, radius));
            let ways = marches.chain(self.push_in_turn(body, radius));
            let allowed = ways.filter(|&way| {
                !self
                    .walls(body)
                    .any(|wall| self.bars_way(&wall, way, is_buried))
            });
            if let Some(way) = allowed.reduce(|best, way| {
                if way.length() < best.length() - DEPENETRATION_TIE {
                    way
                } else {
                    best
                }
            }) {
                break way;
            }
            if radius >= limit {
                return;
            }
            radius = (2.0 * radius + DEPENETRATION_GROWTH).min(limit);
        };
        self.context.bodies[body].origin += way_out;
        self.repath(body);
        self.narrow_phase().measure_again(body);
    }

    /// A body passes through walls only if it was put among them, or they were built round it.
    fn bars_way(&self, wall: &PairGeometry<'_>, way: DVec2, is_buried: bool) -> bool {
        let [own, other] = wall.bodies;
        let is_new = other.is_placed() && self.world.objects[other.object].linger == 0;
        let may_pass = is_buried && (own.is_placed() || is_new) || holds_centre(wall);
        !may_pass
            && MinkowskiDifference::to_point(wall.difference.other)
                .ray(wall.at(0.0), way, 0.0)
                .is_some_and(|impact| impact.time <= 1.0)
    }

    /// The first free place along a direction, within `radius`.
    fn march(&self, body: BodyIndex, direction: DVec2, radius: f64) -> Option<DVec2> {
        let mut distance = 0.0;
        while distance <= radius {
            let exits = self.walls(body).filter_map(|wall| {
                let at = wall.at(0.0) + direction * distance;
                (wall.difference.separation(at).gap < -GRAZE)
                    .then(|| exit_distance(&wall.difference, at, direction))
            });
            let Some(exit) = exits.reduce(f64::max) else {
                return Some(direction * distance);
            };
            distance += exit.max(GRAZE);
        }
        None
    }

    /// Leaves the most squarely overlapped wall, and again, until the body is free.
    fn push_in_turn(&self, body: BodyIndex, radius: f64) -> Option<DVec2> {
        let mut way = DVec2::ZERO;
        for _ in 0..DEPENETRATION_PUSHES {
            let overlaps = self
                .walls(body)
                .map(|wall| wall.difference.separation(wall.at(0.0) + way));
            let Some(overlap) = overlaps
                .filter(|overlap| overlap.gap < -GRAZE)
                .max_by(|a, b| a.inset.total_cmp(&b.inset))
            else {
                return (way.length() <= radius).then_some(way);
            };
            way -= overlap.normal * overlap.gap;
        }
        None
    }
}

fn holds_centre(wall: &PairGeometry<'_>) -> bool {
    MinkowskiDifference::to_point(wall.difference.other)
        .separation(wall.at(0.0))
        .gap
        <= 0.0
}

/// Found by a ray from beyond the far side.
fn exit_distance(difference: &MinkowskiDifference<'_>, at: DVec2, direction: DVec2) -> f64 {
    let beyond = 1.0 - difference.gap_along(at, direction);
    difference
        .ray(at + direction * beyond, -direction, 0.0)
        .map_or(0.0, |impact| beyond - impact.time)
}
