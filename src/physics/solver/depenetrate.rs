//! Frees a body that finds itself inside walls, by the nearest way out of all of them.
//!
//! The least push out of one tile may lead deeper into the next, so this marches through the
//! whole wall in several directions and takes the shortest. It asks the quadtrees as it goes, so
//! the cost follows the length of the way.

use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

use smallvec::SmallVec;

use crate::collision::{Placed, Probe, Queries};
use crate::math::{DVec2, Vec2};
use crate::physics::body::RigidbodyState;
use crate::physics::joint::is_joined;
use crate::physics::step::Step;
use crate::shape::{Hull, MinkowskiDifference, Separation, Vertices};
use crate::storage::Rows;
use crate::tolerances::{
    DEPENETRATION_DIRECTIONS, DEPENETRATION_PUSHES, DEPENETRATION_REACH, DEPENETRATION_STRIDE,
    DEPENETRATION_TIE, GRAZE, TRAPPED_REACH,
};
use crate::world::{
    BodyIndex, CandidateIndex, ColliderIndex, Contact, ObjectIndex, ObjectRow, World, toward,
};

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
        if contact.gap >= -GRAZE as f32 || f64::from(contact.gap) >= -self.allowance.slop {
            return None;
        }
        let side = (0..2).find(|&side| self.is_wall(contact.candidate, side))?;
        let geometry = self.context.geometry_from(contact.candidate, side);
        let is_trapped =
            geometry.bodies[0].is_placed() || holds_centre(&geometry.difference, geometry.at(0.0));
        let is_crushed =
            contact.was_crushed() && self.rigidbodies[geometry.bodies[0].object].is_crushed;
        // Parts that each took their own way out would be knotted. The substeps ease them out together.
        let is_part =
            !geometry.bodies[0].is_character() && is_joined(self.world, geometry.bodies[0].object);
        (is_trapped && !is_crushed && !is_part).then_some(contact.bodies[side])
    }

    fn is_wall(&self, candidate: CandidateIndex, side: usize) -> bool {
        let (context, row) = (&*self.context, &self.context.candidates[candidate]);
        row.pushes(side)
            && !row.is_one_way()
            && context.bodies[context.bodies_of(candidate)[1 - side]].inverse_mass == 0.0
    }

    fn depenetrate(&mut self, body: BodyIndex) {
        let mut directions: SmallVec<[DVec2; 16]> = SmallVec::new();
        let (mut depth, mut size, mut is_buried) = (0.0_f64, 0.0_f64, false);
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
            let wall = self.context.geometry_from(contact.candidate, side);
            let own = wall.difference.own;
            depth = depth.max((-contact.gap).into());
            size = size.max(own.half.length() + own.radius);
            is_buried |= holds_centre(&wall.difference, wall.at(0.0));
        }
        for direction in COMPASS {
            if !directions.contains(&direction) {
                directions.push(direction);
            }
        }
        let reach = if is_buried {
            DEPENETRATION_REACH
        } else {
            TRAPPED_REACH * size
        };
        let Some(way_out) = self
            .trapped(body, is_buried)
            .way_out(&directions, depth + reach)
        else {
            return;
        };
        self.context.bodies[body].origin += way_out;
        let rigidbodies = &*self.rigidbodies;
        self.collision
            .note_jump(self.world, self.context, body, &|object| {
                rigidbodies[object].response()
            });
        self.repath(body);
        self.narrow_phase().measure_again(body);
    }

    fn trapped(&self, body: BodyIndex, is_buried: bool) -> Trapped<'_> {
        let (world, object) = (&*self.world, self.context.bodies[body].object);
        let (mut parts, mut vertices) = (SmallVec::new(), Vertices::new());
        for collider in world.colliders_of(object) {
            let (properties, placed) = (
                &world.shared_of(collider).properties,
                Placed::of(world, collider),
            );
            if !properties.is_enabled || properties.is_trigger || properties.one_way.is_some() {
                continue;
            }
            let outer = placed.outer_box();
            let region = (outer.center - placed.position, outer.extent());
            placed.shape.for_each_part(
                placed.offset,
                placed.rotation,
                region,
                &mut |part, pool| {
                    if part.one_way == Vec2::ZERO {
                        let hull = part.hull.moved(pool, &mut vertices);
                        parts.push((collider, hull.with_some_thickness()));
                    }
                },
            );
        }
        Trapped {
            world,
            queries: self.collision.queries(world),
            rigidbodies: self.rigidbodies,
            row: &world.objects[object],
            parts,
            vertices,
            is_buried,
        }
    }
}

/// A body that is inside walls, as the step begins.
struct Trapped<'a> {
    world: &'a World,
    queries: Queries<'a>,
    rigidbodies: &'a Rows<ObjectIndex, RigidbodyState>,
    row: &'a ObjectRow,
    /// The convex parts that walls block.
    parts: SmallVec<[(ColliderIndex, Hull); 2]>,
    vertices: Vertices,
    /// Whether a wall holds the centre of one of them.
    is_buried: bool,
}

impl Trapped<'_> {
    /// The shortest way out within `limit`. Of equal ones, that of the earliest direction.
    fn way_out(&self, directions: &[DVec2], mut limit: f64) -> Option<DVec2> {
        let mut ways: SmallVec<[Option<DVec2>; 17]> = SmallVec::from_elem(None, directions.len());
        let mut marches: SmallVec<[(usize, f64); 16]> =
            (0..directions.len()).map(|index| (index, 0.0)).collect();
        // The march that is least far on goes next, so none goes much beyond the way that wins.
        while let Some(next) = (0..marches.len())
            .min_by(|&a, &b| marches[a].1.total_cmp(&marches[b].1))
            .filter(|&next| marches[next].1 <= limit)
        {
            let (index, distance) = marches[next];
            let way = directions[index] * distance;
            if let Some(stride) = self.stride(way, directions[index]) {
                marches[next].1 += stride.max(GRAZE);
                continue;
            }
            marches.remove(next);
            if !self.is_barred(way) {
                (ways[index], limit) = (Some(way), limit.min(distance + DEPENETRATION_TIE));
            }
        }
        ways.push(
            self.push_in_turn()
                .filter(|&way| way.length() <= limit && !self.is_barred(way)),
        );
        ways.into_iter().flatten().reduce(|best, way| {
            if way.length() < best.length() - DEPENETRATION_TIE {
                way
            } else {
                best
            }
        })
    }

    /// The body's parts when it has gone a way.
    fn parts_at(&self, way: DVec2) -> impl Iterator<Item = (ColliderIndex, Probe<'_>)> {
        self.parts.iter().map(move |(collider, hull)| {
            let part = Probe {
                convex: hull.convex(&self.vertices),
                center: self.row.position + way + hull.offset.wide(),
            };
            (*collider, part)
        })
    }

    /// Visits the convex parts near `region` of the walls that block a collider, oldest first.
    fn for_each_wall(
        &self,
        own: ColliderIndex,
        region: &Probe<'_>,
        visit: &mut dyn FnMut(&Probe<'_>, &ObjectRow),
    ) {
        for wall in self.queries.colliders_near(region.bounds()) {
            let (object, owner) = (self.world.colliders[wall].object, self.world.owner(wall));
            if (owner.is_held() || !self.rigidbodies[object].rigidbody.is_dynamic())
                && self.world.shared_of(wall).properties.one_way.is_none()
                && self.queries.is_blocked_by(own, wall)
            {
                Placed::of(self.world, wall).for_each_part(region, 0.0, &mut |probe, part| {
                    if part.one_way == Vec2::ZERO {
                        visit(probe, owner);
                    }
                });
            }
        }
    }

    /// How much further it must go at the least to be free, or `None` if it is free.
    fn stride(&self, way: DVec2, direction: DVec2) -> Option<f64> {
        self.parts_at(way).find_map(|(collider, part)| {
            let furthest_exit = |region: &Probe<'_>| {
                let mut furthest: Option<f64> = None;
                self.for_each_wall(collider, region, &mut |wall, _| {
                    let (difference, at) = part.against(wall);
                    if difference.separation(at).gap < -GRAZE {
                        let exit = exit_distance(&difference, at, direction);
                        furthest = Some(furthest.map_or(exit, |other| other.max(exit)));
                    }
                });
                furthest
            };
            // Any wall that it overlaps will do, and one near its front takes it furthest. That
            // saves reading every small tile that it covers.
            let outline = MinkowskiDifference::to_point(part.convex);
            let front = exit_distance(&outline, DVec2::ZERO, direction) - 2.0 * GRAZE;
            let front = Probe::rounded_box(part.center + direction * front, DVec2::ZERO, 0.0);
            furthest_exit(&front).or_else(|| furthest_exit(&part))
        })
    }

    /// A body passes through walls only if it was put among them, or they were built round it.
    fn is_barred(&self, way: DVec2) -> bool {
        if self.is_buried && self.row.is_placed() {
            return false;
        }
        let strides = (way.length() / DEPENETRATION_STRIDE).ceil().max(1.0);
        let half = way * (0.5 / strides);
        self.parts_at(DVec2::ZERO).any(|(collider, part)| {
            (0..strides as u32).any(|stride| {
                let middle = part.center + half * f64::from(2 * stride + 1);
                let (region, mut bars) = (Probe::rounded_box(middle, half.abs(), 0.0), false);
                self.for_each_wall(collider, &region, &mut |wall, owner| {
                    let (difference, at) = part.against(wall);
                    let is_new = owner.is_placed() && owner.linger == 0;
                    bars |= !(self.is_buried && is_new || holds_centre(&difference, at))
                        && MinkowskiDifference::to_point(wall.convex)
                            .ray(at, way, 0.0)
                            .is_some_and(|impact| impact.time <= 1.0);
                });
                bars
            })
        })
    }

    /// Leaves the most squarely overlapped wall, and again, until the body is free.
    fn push_in_turn(&self) -> Option<DVec2> {
        let mut way = DVec2::ZERO;
        for _ in 0..DEPENETRATION_PUSHES {
            let mut squarest: Option<Separation> = None;
            for (collider, part) in self.parts_at(way) {
                self.for_each_wall(collider, &part, &mut |wall, _| {
                    let (difference, at) = part.against(wall);
                    let overlap = difference.separation(at);
                    if overlap.gap < -GRAZE
                        && squarest.is_none_or(|squarest| overlap.inset > squarest.inset)
                    {
                        squarest = Some(overlap);
                    }
                });
            }
            let Some(overlap) = squarest else {
                return Some(way);
            };
            way -= overlap.normal * overlap.gap;
        }
        None
    }
}

fn holds_centre(difference: &MinkowskiDifference<'_>, at: DVec2) -> bool {
    MinkowskiDifference::to_point(difference.other)
        .separation(at)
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
