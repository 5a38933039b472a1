//! Frees a body that finds itself inside walls, by the nearest way out of all of them.
//!
//! The least push out of one tile may lead deeper into the next, so this marches through the
//! whole wall in several directions and takes the shortest.

use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

use smallvec::SmallVec;

use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::Obstacle;
use crate::tolerances::{
    DEPENETRATION_DIRECTIONS, DEPENETRATION_GROWTH, DEPENETRATION_PUSHES, DEPENETRATION_REACH,
    DEPENETRATION_TIE, GRAZE,
};
use crate::world::{BodyIndex, CandidateIndex, Contact, Meeting, toward};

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
    pub(in crate::physics) fn escape_walls(&mut self) {
        let mut trapped = std::mem::take(&mut self.scratch.seeds);
        trapped.clear();
        trapped.extend(
            self.frame
                .contacts
                .iter()
                .filter_map(|contact| self.trapped_by(contact)),
        );
        trapped.sort_unstable();
        trapped.dedup();
        trapped.iter().for_each(|&mover| self.escape(mover));
        self.scratch.seeds = trapped;
    }

    /// Shallow overlap that builds up by itself is left to push-out, so that a press crushes.
    #[inline(always)]
    fn trapped_by(&self, contact: &Contact) -> Option<BodyIndex> {
        if contact.gap >= -GRAZE as f32 || f64::from(contact.gap) >= -self.slop {
            return None;
        }
        let side = (0..2).find(|&side| self.is_wall(contact.link, side))?;
        let meeting = self.frame.meeting_from(contact.link, side);
        let is_trapped = meeting.movers[0].is_placed() || holds_centre(&meeting);
        let is_crushed = contact.was_crushed() && self.bodies[meeting.movers[0].object].is_crushed;
        (is_trapped && !is_crushed).then_some(contact.movers[side])
    }

    fn is_wall(&self, link: CandidateIndex, side: usize) -> bool {
        let (frame, row) = (&*self.frame, &self.frame.links[link]);
        row.pushes(side)
            && !row.is_one_way()
            && frame.movers[frame.movers_of(link)[1 - side]].mobility == 0.0
    }

    fn walls(&self, mover: BodyIndex) -> impl Iterator<Item = Meeting<'_>> {
        let walls = self
            .frame
            .links_of(mover)
            .filter(|&(link, side)| self.is_wall(link, side));
        walls.map(|(link, side)| self.frame.meeting_from(link, side))
    }

    fn escape(&mut self, mover: BodyIndex) {
        let mut directions: SmallVec<[DVec2; 16]> = SmallVec::new();
        let (mut depth, mut size): (f64, f64) = (0.0, 0.0);
        for (contact, side) in self
            .frame
            .contacts_pushing(mover)
            .filter(|(contact, side)| self.is_wall(contact.link, *side))
        {
            let normal = toward(side, contact.normal);
            if contact.gap < -GRAZE as f32
                && directions.len() < DEPENETRATION_DIRECTIONS
                && !directions.contains(&normal)
            {
                directions.push(normal);
            }
            let own = self.frame.meeting_from(contact.link, side).obstacle.mover;
            (depth, size) = (
                depth.max((-contact.gap).into()),
                size.max(own.half.length() + own.radius),
            );
        }
        directions.extend(COMPASS);
        let is_buried = self.walls(mover).any(|wall| holds_centre(&wall));
        let limit = depth
            + if is_buried {
                DEPENETRATION_REACH
            } else {
                2.0 * size
            };

        let (origin, mut radius) = (self.frame.movers[mover].origin, depth + GRAZE);
        let way_out = loop {
            self.cover(
                mover,
                origin - DVec2::splat(radius),
                origin + DVec2::splat(radius),
            );
            let marches = directions
                .iter()
                .filter_map(|&direction| self.march(mover, direction, radius));
            let ways = marches.chain(self.push_in_turn(mover, radius));
            let allowed = ways.filter(|&way| {
                !self
                    .walls(mover)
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
        self.frame.movers[mover].origin += way_out;
        self.repath(mover);
        self.narrow_phase().measure_again(mover);
    }

    /// A body passes through walls only if it was put among them, or they were built round it.
    fn bars_way(&self, wall: &Meeting<'_>, way: DVec2, is_buried: bool) -> bool {
        let [body, other] = wall.movers;
        let is_new = other.is_placed() && self.world.objects[other.object].linger == 0;
        let may_pass = is_buried && (body.is_placed() || is_new) || holds_centre(wall);
        !may_pass
            && Obstacle::to_point(wall.obstacle.other)
                .ray(wall.at(0.0), way, 0.0)
                .is_some_and(|impact| impact.time <= 1.0)
    }

    /// The first free place along a direction, within `radius`.
    fn march(&self, mover: BodyIndex, direction: DVec2, radius: f64) -> Option<DVec2> {
        let mut distance = 0.0;
        while distance <= radius {
            let exits = self.walls(mover).filter_map(|wall| {
                let at = wall.at(0.0) + direction * distance;
                (wall.obstacle.separation(at).gap < -GRAZE)
                    .then(|| exit_distance(&wall.obstacle, at, direction))
            });
            let Some(exit) = exits.reduce(f64::max) else {
                return Some(direction * distance);
            };
            distance += exit.max(GRAZE);
        }
        None
    }

    /// Leaves the most squarely overlapped wall, and again, until the body is free.
    fn push_in_turn(&self, mover: BodyIndex, radius: f64) -> Option<DVec2> {
        let mut way = DVec2::ZERO;
        for _ in 0..DEPENETRATION_PUSHES {
            let overlaps = self
                .walls(mover)
                .map(|wall| wall.obstacle.separation(wall.at(0.0) + way));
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

fn holds_centre(wall: &Meeting<'_>) -> bool {
    Obstacle::to_point(wall.obstacle.other)
        .separation(wall.at(0.0))
        .gap
        <= 0.0
}

/// Found by a ray from beyond the far side.
fn exit_distance(obstacle: &Obstacle<'_>, at: DVec2, direction: DVec2) -> f64 {
    let beyond = 1.0 - obstacle.gap_along(at, direction);
    obstacle
        .ray(at + direction * beyond, -direction, 0.0)
        .map_or(0.0, |impact| beyond - impact.time)
}
