//! Turns the candidate pairs of large islands into constraints, from the ground up.

use super::push_out::plane_of;
use super::velocity::is_press;
use super::wide::WideConstraint;
use crate::math::{DVec2, Vec2};
use crate::physics::island::Members;
use crate::physics::step::Step;
use crate::storage::{Both, CountingSort, RowIndex};
use crate::tolerances::{
    FALL_STEPS, HEIGHT_BUCKETS, LASTING_OVERLAP, LEAST_GRIP, LEVEL, SPECULATIVE_REACH, STATIC_GRIP,
    TOUCH,
};
use crate::world::{BodyMotion, CandidateIndex, CandidatePair};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct LargeConstraint {
    pub wide: WideConstraint,
    pub candidate: CandidateIndex,
    /// The sum of the two inverse masses.
    pub inverse_mass: f32,
    /// How fast the two were closing.
    pub approach: f32,
}

#[derive(Debug, Default)]
pub(super) struct LargeConstraints {
    pub members: Members,
    /// By large island: whether a moving wall or an overlap keeps it from holding still.
    pub must_move: Vec<bool>,
    pub constraints: Vec<LargeConstraint>,
    /// The constraints from the ground up.
    pub order: Vec<u32>,
    /// By constraint: how high the foot of its upper body is, in whole pixels.
    heights: Vec<i32>,
    sorter: CountingSort<u32>,
}

impl LargeConstraints {
    /// A counting sort. Buckets are whole pixels, so one large island's order does not depend on
    /// another.
    pub fn sort(&mut self) {
        let low = self.heights.iter().copied().min().unwrap_or(0);
        let high = self.heights.iter().copied().max().unwrap_or(0);
        let coarseness = (high.abs_diff(low) / HEIGHT_BUCKETS + 1)
            .next_power_of_two()
            .ilog2();
        let bucket = |height: i32| (height - low) as u32 >> coarseness;
        self.order.clear();
        self.order.extend(0..self.constraints.len() as u32);
        let key = |&row: &u32| bucket(self.heights[row as usize]);
        self.sorter
            .sort(&mut self.order, bucket(high) as usize + 1, key);
    }
}

/// The two sides of a candidate pair, and their slots in the solver.
#[derive(Clone, Copy)]
struct Sides<'a> {
    candidate: &'a CandidatePair,
    bodies: [&'a BodyMotion; 2],
    slots: [u32; 2],
}

impl Step<'_> {
    pub(super) fn make_large_constraints(&mut self, large_islands: &mut LargeConstraints) {
        let LargeConstraints {
            members,
            must_move,
            constraints,
            heights,
            ..
        } = large_islands;
        constraints.clear();
        heights.clear();
        must_move.clear();
        must_move.resize(members.large_island_count, false);
        let (up, fall) = (-self.gravity.normalize_or_zero(), self.gravity.length());
        for candidate in self.context.candidates.indices() {
            let (context, bodies) = (&*self.context, self.context.bodies_of(candidate));
            let (row, slots) = (
                &context.candidates[candidate],
                bodies.both(|body| members.slots[body.get()]),
            );
            if slots == [0; 2] || !row.blocks() {
                continue;
            }
            let sides = Sides {
                candidate: row,
                bodies: bodies.both(|body| &context.bodies[body]),
                slots,
            };
            if slots.contains(&0) {
                let outside = usize::from(slots[1] == 0);
                if row.pushes(outside) {
                    // It leads out of the large island, and is for the later stages.
                    self.context.candidates[candidate].set_clear(false);
                    continue;
                }
                must_move[members.large_island_of(slots)] |= sides.bodies[outside].is_restless();
            }
            let mut is_clear = row.is_clear();
            if let Some(row) = self.large_constraint(candidate, sides, up, fall) {
                is_clear = false;
                if row.wide.clearance - row.approach > LASTING_OVERLAP {
                    must_move[members.large_island_of(slots)] = true;
                }
                heights.push(self.foot_of_upper(sides, row.wide.normal.wide().dot(up), up) as i32);
                constraints.push(row);
            }
            self.context.candidates[candidate].set_in_large_island(true);
            self.context.candidates[candidate].set_clear(is_clear);
        }
    }

    #[inline(always)]
    fn foot_of_upper(
        &self,
        Sides {
            candidate,
            bodies,
            slots,
        }: Sides<'_>,
        rise: f64,
        up: DVec2,
    ) -> f64 {
        let upper = usize::from((rise <= 0.0) & (slots[1] != 0) | (slots[0] == 0));
        let hull = &self.context.proxies[candidate.proxies[upper]].hull;
        (bodies[upper].origin + hull.offset.wide()).dot(up) - hull.extent().wide().dot(up.abs())
    }

    /// `None` if the two are too far apart to meet.
    #[inline(always)]
    fn large_constraint(
        &self,
        candidate: CandidateIndex,
        sides: Sides<'_>,
        up: DVec2,
        fall: f64,
    ) -> Option<LargeConstraint> {
        let Sides {
            candidate: row,
            bodies,
            slots,
        } = sides;
        let contact = self
            .context
            .contacts
            .at(row.contact)
            .filter(|contact| contact.is_closed());
        let (normal, gap, impulse) = match contact {
            Some(contact) => (
                contact.normal,
                contact.gap.into(),
                Vec2::from(contact.impulse),
            ),
            None => {
                let speeds = bodies.both(|body| (body.motion - self.gravity).abs());
                if f64::from(row.gap)
                    > SPECULATIVE_REACH + (speeds[0] + speeds[1]).dot(DVec2::splat(1.0))
                {
                    return None;
                }
                let plane = plane_of(self.world, self.context, candidate)?;
                (plane.normal, plane.start, Vec2::ZERO)
            }
        };
        let motion = bodies[0].motion - bodies[1].motion;
        let (approach, slide) = (-motion.dot(normal), motion.dot(normal.perp()));
        let inverse_masses = [0, 1].both(|side| {
            if row.pushes(side) {
                bodies[side].inverse_mass
            } else {
                0.0
            }
        });
        let inverse_mass = inverse_masses[0] + inverse_masses[1];
        let is_press =
            contact.is_some_and(|contact| contact.was_crushed() && is_press(self.context, contact));
        let room = if is_press {
            f32::MAX.into()
        } else if gap > TOUCH {
            gap
        } else {
            0.0
        };
        let is_walking = bodies[0].is_character() | bodies[1].is_character();
        let is_sloping = (normal.dot(up).abs() < LEVEL) & !is_walking & !slots.contains(&0);
        let grip = STATIC_GRIP * row.friction;
        let grip = if is_sloping & (grip < LEAST_GRIP) {
            LEAST_GRIP
        } else {
            grip
        };
        let wide = WideConstraint {
            slots,
            normal: normal.narrow(),
            share: inverse_masses[0] / inverse_mass,
            shock_share: 0.0,
            need: DVec2::new(approach - room, -slide).narrow(),
            friction: row.friction,
            shock_friction: if slide.abs() < FALL_STEPS * fall {
                grip
            } else {
                row.friction
            },
            impulse: impulse * inverse_mass,
            clearance: (approach - gap - 0.5 * self.slop) as f32,
        };
        Some(LargeConstraint {
            wide,
            candidate,
            inverse_mass,
            approach: approach as f32,
        })
    }
}
