//! Turns the links of heaps into rows, from the ground up.

use super::push_out::plane_of;
use super::velocity::is_press;
use super::wide::Lane;
use crate::math::{DVec2, Vec2};
use crate::physics::island::Members;
use crate::physics::step::Step;
use crate::storage::{Both, CountingSort, RowIndex};
use crate::tolerances::{
    FALL_STEPS, HEIGHT_BUCKETS, LASTING_OVERLAP, LEAST_GRIP, LEVEL, SPECULATIVE_REACH, STATIC_GRIP,
    TOUCH,
};
use crate::world::{CandidateIndex, Link, Mover};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct HeapRow {
    pub lane: Lane,
    pub link: CandidateIndex,
    /// The sum of the two mobilities.
    pub mobility: f32,
    /// How fast the two were closing.
    pub approach: f32,
}

#[derive(Debug, Default)]
pub(super) struct HeapRows {
    pub members: Members,
    /// By heap: whether a moving wall or an overlap keeps it from holding still.
    pub must_move: Vec<bool>,
    pub rows: Vec<HeapRow>,
    /// The rows from the ground up.
    pub order: Vec<u32>,
    /// By row: how high the foot of its upper body is, in whole pixels.
    heights: Vec<i32>,
    sorter: CountingSort<u32>,
}

impl HeapRows {
    /// A counting sort. Buckets are whole pixels, so one heap's order does not depend on another.
    pub fn sort(&mut self) {
        let low = self.heights.iter().copied().min().unwrap_or(0);
        let high = self.heights.iter().copied().max().unwrap_or(0);
        let coarseness = (high.abs_diff(low) / HEIGHT_BUCKETS + 1)
            .next_power_of_two()
            .ilog2();
        let bucket = |height: i32| (height - low) as u32 >> coarseness;
        self.order.clear();
        self.order.extend(0..self.rows.len() as u32);
        let key = |&row: &u32| bucket(self.heights[row as usize]);
        self.sorter
            .sort(&mut self.order, bucket(high) as usize + 1, key);
    }
}

/// The two sides of a link, and their bodies in the solver.
#[derive(Clone, Copy)]
struct Sides<'a> {
    link: &'a Link,
    movers: [&'a Mover; 2],
    bodies: [u32; 2],
}

impl Step<'_> {
    pub(super) fn make_heap_rows(&mut self, heaps: &mut HeapRows) {
        let HeapRows {
            members,
            must_move,
            rows,
            heights,
            ..
        } = heaps;
        rows.clear();
        heights.clear();
        must_move.clear();
        must_move.resize(members.heap_count, false);
        let (up, fall) = (-self.gravity.normalize_or_zero(), self.gravity.length());
        for link in self.frame.links.indices() {
            let (frame, movers) = (&*self.frame, self.frame.movers_of(link));
            let (row, bodies) = (
                &frame.links[link],
                movers.both(|mover| members.bodies[mover.get()]),
            );
            if bodies == [0; 2] || !row.blocks() {
                continue;
            }
            let sides = Sides {
                link: row,
                movers: movers.both(|mover| &frame.movers[mover]),
                bodies,
            };
            if bodies.contains(&0) {
                let outside = usize::from(bodies[1] == 0);
                if row.pushes(outside) {
                    // It leads out of the heap, and is for the later stages.
                    self.frame.links[link].set_clear(false);
                    continue;
                }
                must_move[members.heap_of(bodies)] |= sides.movers[outside].is_restless();
            }
            let mut is_clear = row.is_clear();
            if let Some(row) = self.heap_row(link, sides, up, fall) {
                is_clear = false;
                if row.lane.clearance - row.approach > LASTING_OVERLAP {
                    must_move[members.heap_of(bodies)] = true;
                }
                heights.push(self.foot_of_upper(sides, row.lane.normal.wide().dot(up), up) as i32);
                rows.push(row);
            }
            self.frame.links[link].set_heaped(true);
            self.frame.links[link].set_clear(is_clear);
        }
    }

    #[inline(always)]
    fn foot_of_upper(
        &self,
        Sides {
            link,
            movers,
            bodies,
        }: Sides<'_>,
        rise: f64,
        up: DVec2,
    ) -> f64 {
        let upper = usize::from((rise <= 0.0) & (bodies[1] != 0) | (bodies[0] == 0));
        let hull = &self.frame.proxies[link.proxies[upper]].hull;
        (movers[upper].origin + hull.offset.wide()).dot(up) - hull.extent().wide().dot(up.abs())
    }

    /// `None` if the two are too far apart to meet.
    #[inline(always)]
    fn heap_row(
        &self,
        link: CandidateIndex,
        sides: Sides<'_>,
        up: DVec2,
        fall: f64,
    ) -> Option<HeapRow> {
        let Sides {
            link: row,
            movers,
            bodies,
        } = sides;
        let contact = self
            .frame
            .contacts
            .at(row.contact)
            .filter(|contact| contact.is_closed());
        let (normal, gap, load) = match contact {
            Some(contact) => (contact.normal, contact.gap.into(), Vec2::from(contact.load)),
            None => {
                let speeds = movers.both(|mover| (mover.motion - self.gravity).abs());
                if f64::from(row.gap)
                    > SPECULATIVE_REACH + (speeds[0] + speeds[1]).dot(DVec2::splat(1.0))
                {
                    return None;
                }
                let plane = plane_of(self.world, self.frame, link)?;
                (plane.normal, plane.start, Vec2::ZERO)
            }
        };
        let motion = movers[0].motion - movers[1].motion;
        let (approach, slide) = (-motion.dot(normal), motion.dot(normal.perp()));
        let mobilities = [0, 1].both(|side| {
            if row.pushes(side) {
                movers[side].mobility
            } else {
                0.0
            }
        });
        let mobility = mobilities[0] + mobilities[1];
        let is_press =
            contact.is_some_and(|contact| contact.was_crushed() && is_press(self.frame, contact));
        let room = if is_press {
            f32::MAX.into()
        } else if gap > TOUCH {
            gap
        } else {
            0.0
        };
        let is_walking = movers[0].is_character() | movers[1].is_character();
        let is_sloping = (normal.dot(up).abs() < LEVEL) & !is_walking & !bodies.contains(&0);
        let grip = STATIC_GRIP * row.friction;
        let grip = if is_sloping & (grip < LEAST_GRIP) {
            LEAST_GRIP
        } else {
            grip
        };
        let lane = Lane {
            bodies,
            normal: normal.narrow(),
            share: mobilities[0] / mobility,
            propped_share: 0.0,
            need: DVec2::new(approach - room, -slide).narrow(),
            friction: row.friction,
            propped_friction: if slide.abs() < FALL_STEPS * fall {
                grip
            } else {
                row.friction
            },
            impulse: load * mobility,
            clearance: (approach - gap - 0.5 * self.slop) as f32,
        };
        Some(HeapRow {
            lane,
            link,
            mobility,
            approach: approach as f32,
        })
    }
}
