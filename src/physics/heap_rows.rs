//! Finds the heaps of a step, and turns their links into rows, from the ground up.

use super::lanes::Lane;
use super::step::Step;
use crate::collision::frame::{ContactFlags, Frame, LinkFlags, MoverFlags};
use crate::math::{DVec2, Vec2};
use crate::shape::TOUCH;
use crate::storage::{Both, NONE, counts_to_starts};

/// An island with this many closed contacts between its bodies is a heap.
pub(super) const HEAP_CONTACTS: u32 = 200;

/// Two bodies get a row if they are within their speeds and this many pixels of each other.
const REACH: f64 = 0.3;

/// How many times its friction a contact that is not sliding has while it props a body up.
/// Loads that have not converged are too small for the true friction to hold what it should.
const STATIC_GRIP: f64 = 2.0;

/// The least that a sloping contact has then, so that a heap with no friction comes to rest too.
const LEAST_GRIP: f64 = 0.3;

/// A normal within this cosine of up is level.
const LEVEL: f64 = 0.999;

/// A heap does not hold still with a deeper overlap than this, in pixels.
const LASTING_OVERLAP: f32 = 0.25;

/// The longest straight row of bodies that is not taken for a heap.
const LONGEST_ROW: u32 = 1_000;

/// Marks an island whose contacts point more than one way, or along gravity.
const BENT: u32 = NONE - 1;

/// The most buckets that rows are sorted into.
const MAX_BUCKETS: u32 = 16_384;

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub lane: Lane,
    pub link: u32,
    /// The sum of the two mobilities.
    pub mobility: f32,
    /// How fast the two were closing.
    pub approach: f32,
    /// How high the foot of its upper body is.
    height: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Membership {
    /// A mover of the same island. The island's root names itself.
    parent: u32,
    /// For a root: how many contacts the island has.
    contacts: u32,
    /// For a root: a contact whose normal all the island's are parallel to, `NONE`, or `BENT`.
    line: u32,
    /// Its body in the solver, or 0.
    body: u32,
    /// For a root: whether a moving wall or an overlap keeps the island from holding still.
    pub must_move: bool,
}

#[derive(Debug, Default)]
pub(super) struct HeapRows {
    /// By mover.
    pub islands: Vec<Membership>,
    /// The mover of each body from 1 on, and the root of its island.
    pub members: Vec<(u32, u32)>,
    pub rows: Vec<Row>,
    /// The rows from the ground up.
    pub order: Vec<u32>,
    buckets: Vec<u32>,
}

impl HeapRows {
    #[inline(always)]
    fn root(&mut self, mut mover: u32) -> usize {
        while self.islands[mover as usize].parent != mover {
            let grandparent = self.islands[self.islands[mover as usize].parent as usize].parent;
            self.islands[mover as usize].parent = grandparent;
            mover = grandparent;
        }
        mover as usize
    }

    /// Returns the joined island's root. `line` is as in `Membership`, for the new contact alone.
    #[inline(always)]
    fn join(&mut self, frame: &Frame, movers: [u32; 2], mut line: u32) -> usize {
        let [a, b] = movers.both(|mover| self.root(mover));
        let (root, other) = (a.min(b), a.max(b));
        for known in [self.islands[root].line, self.islands[other].line] {
            let is_parallel = |line: u32| {
                frame.contacts[known]
                    .normal
                    .dot(frame.contacts[line].normal)
                    .abs()
                    > LEVEL
            };
            if known != NONE && (known == BENT || line == BENT || !is_parallel(line)) {
                line = BENT;
            }
        }
        self.islands[root].contacts += 1 + if root == other {
            0
        } else {
            self.islands[other].contacts
        };
        self.islands[root].line = line;
        self.islands[other].parent = root as u32;
        root
    }

    /// A straight row is better off with the exact solver, which can prop it up from its end.
    #[inline(always)]
    fn is_heap(&self, root: usize) -> bool {
        let Membership { contacts, line, .. } = self.islands[root];
        contacts
            >= if line == BENT {
                HEAP_CONTACTS
            } else {
                LONGEST_ROW
            }
    }

    /// Lists the bodies of every heap, and returns whether there are any.
    pub fn find_members(&mut self, frame: &Frame, up: DVec2) -> bool {
        self.islands.clear();
        self.islands
            .extend((0..frame.movers.count()).map(|parent| Membership {
                parent,
                contacts: 0,
                line: NONE,
                body: 0,
                must_move: false,
            }));
        let mut has_heap = false;
        for (row, contact) in (0..).zip(frame.contacts.iter()) {
            if contact.is(ContactFlags::CLOSED)
                && frame.links[contact.link].flags.contains(LinkFlags::BLOCKS)
            {
                let root = self.join(
                    frame,
                    contact.movers,
                    if contact.normal.dot(up).abs() > LEVEL {
                        BENT
                    } else {
                        row
                    },
                );
                has_heap |= self.is_heap(root);
            }
        }
        if !has_heap {
            return false;
        }
        self.number_members(frame);
        // What is about to hit a heap joins it, with all that it touches, so that it can push.
        for (link, row) in (0..).zip(frame.links.iter()) {
            if row.threatens() && row.flags.contains(LinkFlags::BLOCKS) {
                let movers = frame.movers_of(link);
                let [first, second] = movers.both(|mover| self.islands[mover as usize].body != 0);
                if first != second {
                    self.join(frame, movers, BENT);
                }
            }
        }
        self.number_members(frame);
        true
    }

    fn number_members(&mut self, frame: &Frame) {
        self.members.clear();
        for mover in 0..frame.movers.count() {
            let root = self.root(mover);
            if self.is_heap(root) {
                self.members.push((mover, root as u32));
                self.islands[mover as usize].body = self.members.len() as u32;
            }
        }
    }

    /// A counting sort. Buckets are whole pixels, so one heap's order does not depend on another.
    pub fn sort(&mut self) {
        let widen = |(low, high): (i32, i32), row: &Row| {
            (low.min(row.height as i32), high.max(row.height as i32))
        };
        let (low, high) = self.rows.iter().fold((i32::MAX, i32::MIN), widen);
        let coarseness = (high.abs_diff(low) / MAX_BUCKETS + 1)
            .next_power_of_two()
            .ilog2();
        let bucket = |row: &Row| ((row.height as i32).abs_diff(low) >> coarseness) as usize;
        self.buckets.clear();
        self.buckets
            .resize((high.abs_diff(low) >> coarseness) as usize + 1, 0);
        self.rows
            .iter()
            .for_each(|row| self.buckets[bucket(row)] += 1);
        counts_to_starts(&mut self.buckets);
        self.order.resize(self.rows.len(), 0);
        for (index, row) in (0..).zip(&self.rows) {
            self.order[self.buckets[bucket(row)] as usize] = index;
            self.buckets[bucket(row)] += 1;
        }
    }
}

impl Step<'_> {
    pub(super) fn make_heap_rows(&mut self, heaps: &mut HeapRows) {
        heaps.rows.clear();
        let (up, fall) = (-self.gravity.normalize_or_zero(), self.gravity.length());
        for link in 0..self.frame().links.count() {
            let (frame, movers) = (self.frame(), self.frame().movers_of(link));
            let (row, bodies) = (
                &frame.links[link],
                movers.both(|mover| heaps.islands[mover as usize].body),
            );
            if bodies == [0; 2] || !row.blocks() {
                continue;
            }
            if bodies[0] == 0 && row.pushes(0) || bodies[1] == 0 && row.pushes(1) {
                // It leads out of the heap, and is for the later stages.
                self.collision.frame.links[link].flags -= LinkFlags::CLEAR;
                continue;
            }
            if let Some(outside) = bodies.iter().position(|&body| body == 0) {
                let root = heaps.members[bodies[1 - outside] as usize - 1].1;
                heaps.islands[root as usize].must_move |=
                    frame.movers[movers[outside]].is(MoverFlags::RESTLESS);
            }
            let row = self.heap_row(link, movers, bodies, up, fall);
            let flags = &mut self.collision.frame.links[link].flags;
            *flags |= LinkFlags::HEAPED;
            if let Some(row) = row {
                *flags -= LinkFlags::CLEAR;
                if row.lane.clearance - row.approach > LASTING_OVERLAP {
                    let root = heaps.members[bodies[0].max(bodies[1]) as usize - 1].1;
                    heaps.islands[root as usize].must_move = true;
                }
                heaps.rows.push(row);
            }
        }
    }

    /// `None` if the two are too far apart to meet.
    #[inline(always)]
    fn heap_row(
        &self,
        link: u32,
        movers: [u32; 2],
        bodies: [u32; 2],
        up: DVec2,
        fall: f64,
    ) -> Option<Row> {
        let (frame, row) = (self.frame(), &self.frame().links[link]);
        let sides = movers.both(|mover| &frame.movers[mover]);
        let contact = frame
            .contacts
            .at(row.contact)
            .filter(|contact| contact.is(ContactFlags::CLOSED));
        let (normal, gap, load) = match contact {
            Some(contact) => (contact.normal, contact.gap.into(), Vec2::from(contact.load)),
            None => {
                let speeds = sides.both(|side| (side.motion - self.gravity).abs());
                if f64::from(row.gap) > REACH + (speeds[0] + speeds[1]).dot(DVec2::splat(1.0)) {
                    return None;
                }
                let plane = self.collision.plane_of(link)?;
                (plane.normal, plane.start, Vec2::ZERO)
            }
        };
        let (motion, mobilities) = (
            sides[0].motion - sides[1].motion,
            frame.mobilities(link, movers),
        );
        let (approach, slide, mobility) = (
            -motion.dot(normal),
            motion.dot(normal.perp()),
            mobilities[0] + mobilities[1],
        );
        let is_press = contact
            .is_some_and(|contact| self.collision.is_press(contact, ContactFlags::WAS_CRUSHED));
        let room = if is_press {
            f32::MAX.into()
        } else if gap > TOUCH {
            gap
        } else {
            0.0
        };

        let (friction, rise) = (self.collision.friction(link, movers), normal.dot(up));
        let is_walking = (sides[0].flags | sides[1].flags).contains(MoverFlags::CHARACTER);
        let least = if rise.abs() < LEVEL && !is_walking && !bodies.contains(&0) {
            LEAST_GRIP
        } else {
            0.0
        };
        let propped_friction = if slide.abs() < 2.0 * fall {
            least.max(STATIC_GRIP * friction)
        } else {
            friction
        };

        let upper = usize::from(rise <= 0.0 && bodies[1] != 0 || bodies[0] == 0);
        let hull = &frame.proxies[row.proxies[upper]].hull;
        let foot =
            (sides[upper].origin + hull.offset.wide()).dot(up) - hull.extent().wide().dot(up.abs());
        let lane = Lane {
            bodies,
            normal: normal.narrow(),
            share: (mobilities[0] / mobility) as f32,
            propped_share: 0.0,
            need: DVec2::new(approach - room, -slide).narrow(),
            friction: friction as f32,
            propped_friction: propped_friction as f32,
            impulse: load * mobility as f32,
            clearance: (approach - gap - 0.5 * self.slop) as f32,
        };
        Some(Row {
            lane,
            link,
            mobility: mobility as f32,
            approach: approach as f32,
            height: foot as f32,
        })
    }
}
