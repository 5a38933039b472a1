//! Solves heaps: islands with too many contacts to be solved exactly within a step.
//!
//! A heap gets a fixed number of sweeps, which go on from the last step's loads. What is left is
//! taken up from the ground, with each lower body held still. Gaps that may close are rows too,
//! in place of impacts. To the later stages, a heap's bodies are immovable.

use super::lanes::{Lane, LaneSolver};
use super::step::Step;
use crate::collision::MARGIN;
use crate::collision::frame::{ContactFlags, KEEP_TOUCH, LinkFlags, MoverFlags};
use crate::math::{DVec2, Vec2};
use crate::shape::TOUCH;
use crate::storage::Both;

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// An island with this many closed contacts is a heap.
const HEAP_CONTACTS: u32 = 200;

/// In a heap, an approach must beat gravity's by this many pixels a step to bounce.
const SLOWEST_BOUNCE: f64 = 0.05;

/// A contact holds a body up if its normal is within this cosine of up.
const UPWARD: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Row {
    lane: Lane,
    link: u32,
    /// The sum of the two mobilities.
    mobility: f32,
    /// How high its upper body is.
    height: f32,
}

#[derive(Debug, Default)]
pub(super) struct Heaps {
    solver: LaneSolver,
    /// By mover: a mover of the same island, and for a root the island's number of contacts.
    islands: Vec<(u32, u32)>,
    /// By mover: its body in the solver, or 0.
    bodies: Vec<u32>,
    /// By body, from 1 on.
    members: Vec<u32>,
    rows: Vec<Row>,
    order: Vec<u32>,
    buckets: Vec<u32>,
    is_grounded: Vec<bool>,
    speed_changes: Vec<Vec2>,
    /// Rows that bounce, with their closing speeds.
    bounces: Vec<(u32, f64)>,
}

impl Heaps {
    #[inline]
    fn root(&mut self, mut mover: u32) -> u32 {
        while self.islands[mover as usize].0 != mover {
            let grandparent = self.islands[self.islands[mover as usize].0 as usize].0;
            self.islands[mover as usize].0 = grandparent;
            mover = grandparent;
        }
        mover
    }

    #[inline]
    fn enrol(&mut self, mover: u32) -> u32 {
        if self.bodies[mover as usize] == 0 {
            self.members.push(mover);
            self.bodies[mover as usize] = self.members.len() as u32;
        }
        self.bodies[mover as usize]
    }

    /// Orders the rows from the ground up, by a counting sort.
    fn sort_rows(&mut self) {
        let (low, high) = self
            .rows
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), row| {
                (low.min(row.height), high.max(row.height))
            });
        // Whole pixels, so that the order within one heap does not depend on the others.
        let scale = 1.0 / ((high - low) as u32 / 16_384 + 1).next_power_of_two() as f32;
        let bucket = |row: &Row| ((row.height * scale) as i32 - (low * scale) as i32) as usize;
        self.buckets.clear();
        self.buckets.resize(((high - low) * scale) as usize + 3, 0);
        self.rows
            .iter()
            .for_each(|row| self.buckets[bucket(row)] += 1);
        let mut total = 0;
        for start in &mut self.buckets {
            total += std::mem::replace(start, total);
        }
        self.order.resize(self.rows.len(), 0);
        for (index, row) in (0..).zip(&self.rows) {
            self.order[self.buckets[bucket(row)] as usize] = index;
            self.buckets[bucket(row)] += 1;
        }
    }

    /// Decides who holds whom, and hands the rows to the solver.
    fn load_solver(&mut self, up: Vec2) {
        self.solver.begin(self.members.len() + 1);
        self.is_grounded.clear();
        self.is_grounded.resize(self.members.len() + 1, false);
        self.is_grounded[0] = true;
        let upward = knob("UP", UPWARD);
        for &index in &self.order {
            let lane = &mut self.rows[index as usize].lane;
            let rise = lane.normal.dot(up);
            let (upper, own_share) = if rise > 0.0 {
                (0, lane.share)
            } else {
                (1, 1.0 - lane.share)
            };
            let is_held = (rise.abs() >= upward)
                & (own_share > 0.0)
                & self.is_grounded[lane.bodies[1 - upper] as usize];
            lane.propped_share = if is_held {
                (1 - upper) as f32
            } else {
                lane.share
            };
            self.is_grounded[lane.bodies[upper] as usize] |= is_held;
            self.solver.add(index, lane);
        }
    }

    fn solve(&mut self, has_gravity: bool) {
        let solver = &mut self.solver;
        solver.warm_start();
        let sweeps = (knob("WORK", 100000.0) as usize / self.rows.len().max(1))
            .clamp(knob("MINS", 6.0) as usize, 64);
        let omega = knob("OMEGA", 1.25);
        for sweep in 0..sweeps {
            if solver.sweep(if sweep + knob("TAIL", 1.0) as usize >= sweeps {
                1.0
            } else {
                omega
            }) < 1e-5
            {
                break;
            }
        }
        solver.keep_loads();
        solver.boost(knob("PF", 4.0), knob("PL", 0.0));
        if has_gravity {
            solver.prop_up(knob("PROP", 2.0) as usize);
        }
        let still = knob("STILL", 0.002);
        if solver.ask_for_clearance(&mut self.speed_changes) > still {
            for _ in 0..knob("PS", 1.0) as usize {
                solver.sweep(1.0);
            }
            if has_gravity {
                solver.prop_up(knob("PPROP", 1.0) as usize);
            }
        }
    }
}

impl Step<'_> {
    pub(super) fn settle_heaps(&mut self) {
        self.scratch.unsettled.clear();
        if self.frame().contacts.count() < HEAP_CONTACTS {
            return;
        }
        let mut heaps = std::mem::take(&mut self.scratch.heaps);
        if self.find_heaps(&mut heaps) {
            self.make_rows(&mut heaps);
            heaps.sort_rows();
            heaps.load_solver(-self.gravity.normalize_or_zero().narrow());
            heaps.solve(self.gravity != DVec2::ZERO);
            self.record_loads(&heaps);
            self.move_members(&heaps);
            self.bounce(&heaps);
        }
        self.scratch.heaps = heaps;
    }

    /// Enrols the bodies of every heap, and returns whether there are any.
    fn find_heaps(&self, heaps: &mut Heaps) -> bool {
        let frame = self.frame();
        heaps.islands.clear();
        heaps
            .islands
            .extend((0..frame.movers.count()).map(|mover| (mover, 0)));
        let mut largest = 0;
        for contact in frame
            .contacts
            .iter()
            .filter(|contact| contact.is(ContactFlags::CLOSED))
        {
            if frame.links[contact.link].flags.contains(LinkFlags::BLOCKS) {
                let [a, b] = contact.movers.both(|mover| heaps.root(mover));
                let (root, other) = (a.min(b) as usize, a.max(b) as usize);
                heaps.islands[root].1 += 1 + if root == other {
                    0
                } else {
                    heaps.islands[other].1
                };
                heaps.islands[other].0 = root as u32;
                largest = largest.max(heaps.islands[root].1);
            }
        }
        if largest < HEAP_CONTACTS {
            return false;
        }
        heaps.members.clear();
        heaps.bodies.clear();
        heaps.bodies.resize(frame.movers.len(), 0);
        for mover in 0..frame.movers.count() {
            let root = heaps.root(mover);
            if heaps.islands[root as usize].1 >= HEAP_CONTACTS {
                heaps.enrol(mover);
            }
        }
        // What is about to hit a heap joins it, with all that it touches, so that it can push.
        for (index, link) in (0..)
            .zip(frame.links.iter())
            .filter(|(_, link)| link.threatens())
        {
            let movers = frame.movers_of(index);
            let is_member = movers.both(|mover| heaps.bodies[mover as usize] != 0);
            if is_member[0] != is_member[1] && link.pushes(usize::from(!is_member[0])) {
                let root = heaps.root(movers[usize::from(is_member[0])]);
                heaps.islands[root as usize].1 = HEAP_CONTACTS;
            }
        }
        for mover in (0..frame.movers.count()).filter(|&mover| frame.movers[mover].mobility > 0.0) {
            let root = heaps.root(mover);
            if heaps.islands[root as usize].1 >= HEAP_CONTACTS {
                heaps.enrol(mover);
            }
        }
        true
    }

    fn make_rows(&mut self, heaps: &mut Heaps) {
        heaps.rows.clear();
        heaps.bounces.clear();
        let up = -self.gravity.normalize_or_zero();
        let reach = knob("REACH", 0.3) as f64;
        for link in 0..self.frame().links.count() {
            let (frame, movers) = (self.frame(), self.frame().movers_of(link));
            let bodies = movers.both(|mover| heaps.bodies[mover as usize]);
            let flags = frame.links[link].flags;
            if bodies == [0; 2] || !flags.intersects(LinkFlags::BLOCKS) {
                continue;
            }
            if (0..2).any(|side| bodies[side] == 0 && frame.links[link].pushes(side)) {
                // It leads out of the heap, and is for the later stages.
                self.collision.frame.links[link].flags -= LinkFlags::CLEAR;
                continue;
            }
            let row = self.heap_row(link, movers, bodies, up, reach);
            let flags = &mut self.collision.frame.links[link].flags;
            *flags |= LinkFlags::HEAPED;
            let Some(row) = row else { continue };
            *flags -= LinkFlags::CLEAR;
            if flags.contains(LinkFlags::BOUNCY) && row.lane.impulse.x == 0.0 {
                let approach = -self
                    .frame()
                    .meeting(link)
                    .motion()
                    .dot(row.lane.normal.wide());
                if approach > 2.0 * self.gravity.length() + SLOWEST_BOUNCE {
                    heaps.bounces.push((heaps.rows.len() as u32, approach));
                }
            }
            heaps.rows.push(row);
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
        reach: f64,
    ) -> Option<Row> {
        let (frame, row) = (self.frame(), &self.frame().links[link]);
        let [first, second] = movers.both(|mover| &frame.movers[mover]);
        let contact = frame
            .contacts
            .at(row.contact)
            .filter(|contact| contact.is(ContactFlags::CLOSED));
        let (normal, gap, load) = match contact {
            Some(contact) => (contact.normal, contact.gap.into(), Vec2::from(contact.load)),
            None => {
                let speed = |motion: DVec2| (motion - self.gravity).length();
                if f64::from(row.gap) > reach + speed(first.motion) + speed(second.motion) {
                    return None;
                }
                let plane = self.collision.plane_of(link)?;
                (plane.normal, plane.start, Vec2::ZERO)
            }
        };
        let (motion, mobilities) = (first.motion - second.motion, frame.mobilities(link, movers));
        let (approach, mobility) = (-motion.dot(normal), mobilities[0] + mobilities[1]);
        let is_press = contact
            .is_some_and(|contact| self.collision.is_press(contact, ContactFlags::WAS_CRUSHED));
        let room = if is_press {
            f32::MAX.into()
        } else if gap > TOUCH {
            gap
        } else {
            0.0
        };
        let upper = if normal.dot(up) > 0.0 && bodies[0] != 0 || bodies[1] == 0 {
            first
        } else {
            second
        };
        let lane = Lane {
            bodies,
            normal: normal.narrow(),
            share: (mobilities[0] / mobility) as f32,
            propped_share: 0.0,
            need: DVec2::new(approach - room, -motion.dot(normal.perp())).narrow(),
            friction: self.collision.friction(link, movers) as f32,
            impulse: load * mobility as f32,
            clearance: (approach - gap - 0.5 * self.slop) as f32,
        };
        Some(Row {
            lane,
            link,
            mobility: mobility as f32,
            height: upper.origin.dot(up) as f32,
        })
    }

    fn record_loads(&mut self, heaps: &Heaps) {
        for (index, load, pushed) in heaps.solver.results() {
            let row = &heaps.rows[index as usize];
            let contact = self
                .frame()
                .contacts
                .at(self.frame().links[row.link].contact);
            if (load.x > 0.0 || pushed)
                && !contact.is_some_and(|contact| contact.is(ContactFlags::CLOSED))
            {
                self.note_push(row.link, row.lane.normal.wide());
            }
            let frame = &mut self.collision.frame;
            if let Some(contact) = frame
                .contacts
                .get_mut(frame.links[row.link].contact as usize)
            {
                contact.load = (load / row.mobility).into();
            }
        }
    }

    /// Gives each impact its rebound, as speed to leave the step with.
    fn bounce(&mut self, heaps: &Heaps) {
        for &(index, approach) in &heaps.bounces {
            let Row {
                lane,
                link,
                mobility,
                ..
            } = heaps.rows[index as usize];
            let (restitution, normal) = (self.collision.restitution(link), lane.normal.wide());
            let frame = &mut self.collision.frame;
            let Some(contact) = frame.contacts.get_mut(frame.links[link].contact as usize) else {
                continue;
            };
            let (impulse, movers) = (
                f64::from(std::mem::take(&mut contact.load)[0] * mobility),
                contact.movers,
            );
            if impulse > 0.0 {
                let missing = restitution * approach - frame.meeting(link).motion().dot(normal);
                let kick = normal * missing.min(approach * (1.0 + restitution)).max(0.0);
                for (mover, share) in movers.into_iter().zip([lane.share, lane.share - 1.0]) {
                    let (mover, change) =
                        (&mut frame.movers[mover], (kick * f64::from(share)).narrow());
                    (mover.motion, mover.shift) =
                        (mover.motion + change.wide(), mover.shift - change);
                }
            }
        }
    }

    fn move_members(&mut self, heaps: &Heaps) {
        let snap = knob("SNAP", 0.002) as f64;
        let pbd = knob("PBD", 1.0);
        let max_push = knob("MAXPUSH", 1000.0) as f64;
        for (body, &mover) in (1..).zip(&heaps.members) {
            let row = &mut self.collision.frame.movers[mover];
            let (mut motion, mut shift) = (
                row.motion + heaps.speed_changes[body].wide(),
                heaps.solver.changes[body].wide().clamp_length(max_push),
            );
            if pbd > 0.0 && shift.dot(motion) < 0.0 {
                let taken = motion * (-shift.dot(motion) / motion.length_squared()).min(1.0);
                (motion, shift) = (motion - taken, shift + taken);
            }
            row.motion = if motion.length_squared() < snap * snap {
                DVec2::ZERO
            } else {
                motion
            };
            row.shift = shift.narrow();
            row.flags |= MoverFlags::HEAPED | MoverFlags::LOADED;
            if row.is(MoverFlags::NEAR_FIXED) {
                self.scratch.unsettled.push(mover);
            }
        }
        for &mover in &heaps.members {
            let row = &self.frame().movers[mover];
            if (row.end() - row.origin).length_squared()
                > f64::from(MARGIN - KEEP_TOUCH as f32).powi(2)
            {
                self.cover(mover, row.origin, row.end());
            }
        }
    }
}
