//! Solves heaps: islands with too many contacts to be solved exactly within a step.
//!
//! A heap gets a fixed number of sweeps, which go on from the last step's loads. What is left is
//! taken up from the ground, with each lower body held still. Gaps that may close are rows too,
//! in place of impacts. To the later stages, a heap's bodies are immovable.

use prefetch_index::prefetch_index;

use super::large_island_constraints::{HeapRow, HeapRows};
use super::velocity::strays;
use super::wide::LaneSolver;
use crate::math::{DVec2, Vec2};
use crate::physics::step::Step;
use crate::storage::LEAD;
use crate::tolerances::{
    CREEP, FALL_STEPS, HEAP_CONTACTS, HEAP_NOISE, HEAP_STALE_WARM_START, HEAP_SUPPORT_COSINE,
    HEAP_SWEEPS, HEAP_TOLERANCE, HEAP_WORK, KEEP_TOUCH, OVERSHOOT, SLOWEST_BOUNCE,
};
use crate::world::Frame;

#[derive(Debug, Default)]
pub(crate) struct Heaps {
    rows: HeapRows,
    solver: LaneSolver,
    /// By body.
    is_grounded: Vec<bool>,
    speed_changes: Vec<Vec2>,
    /// By row.
    loads: Vec<Vec2>,
    /// By heap: how much more it may creep, or below zero if it moves.
    calm: Vec<f64>,
    /// By heap: the work that its old loads are asked for, and the work that they do.
    work: Vec<[f32; 2]>,
}

impl Heaps {
    /// Decides who holds whom, and hands the rows to the solver.
    fn load_solver(&mut self, up: Vec2) {
        let body_count = self.rows.members.list.len() + 1;
        self.solver.begin(body_count);
        self.is_grounded.clear();
        self.is_grounded.resize(body_count, false);
        self.is_grounded[0] = true;
        for (place, &index) in self.rows.order.iter().enumerate() {
            if let Some(&later) = self.rows.order.get(place + 2 * LEAD) {
                prefetch_index(self.rows.rows.as_slice(), later as usize);
            }
            let mut lane = self.rows.rows[index as usize].lane;
            let rise = lane.normal.dot(up);
            let upper = usize::from(rise <= 0.0);
            let own_share = [lane.share, 1.0 - lane.share][upper];
            let is_held = (rise.abs() >= HEAP_SUPPORT_COSINE)
                & (own_share > 0.0)
                & self.is_grounded[lane.bodies[1 - upper] as usize];
            self.is_grounded[lane.bodies[upper] as usize] |= is_held;
            // Friction between neighbours would drag a body down after its support had held it.
            let choices = [
                (lane.share, 0.0),
                ([1.0, 0.0][upper], lane.propped_friction),
            ];
            (lane.propped_share, lane.propped_friction) = choices[usize::from(is_held)];
            self.solver.add(index, &lane);
        }
        self.solver.warm_start();
    }

    /// As the exact solver does, scales down the loads of a heap that they would throw apart.
    fn drop_stale_loads(&mut self, frame: &Frame) -> bool {
        let HeapRows { rows, members, .. } = &mut self.rows;
        self.work.clear();
        self.work.resize(members.heap_count, [0.0; 2]);
        for (&(mover, heap), change) in members.list.iter().zip(&self.solver.changes[1..]) {
            self.work[heap as usize][1] += change.length_squared() / frame.movers[mover].mobility;
        }
        for row in rows.iter() {
            self.work[members.heap_of(row.lane.bodies)][0] +=
                row.lane.impulse.dot(row.lane.need) / row.mobility;
        }
        let scale = |&[wanted, done]: &[f32; 2]| {
            (wanted < HEAP_STALE_WARM_START * done && done > 0.0).then(|| wanted.max(0.0) / done)
        };
        let is_stale = self.work.iter().any(|work| scale(work).is_some());
        if is_stale {
            for row in rows {
                row.lane.impulse *=
                    scale(&self.work[members.heap_of(row.lane.bodies)]).unwrap_or(1.0);
            }
        }
        is_stale
    }

    fn solve(&mut self, has_gravity: bool) {
        let solver = &mut self.solver;
        // With no ground to be propped from, the sweeps must do it all.
        let work = if has_gravity {
            HEAP_WORK
        } else {
            2 * HEAP_WORK
        };
        let sweeps = (work / self.rows.rows.len().max(1)).clamp(HEAP_SWEEPS[0], HEAP_SWEEPS[1]);
        for sweep in 1..=sweeps {
            if solver.sweep(if sweep == sweeps { 1.0 } else { OVERSHOOT }) < HEAP_TOLERANCE {
                break;
            }
        }
        solver.keep_loads();
        if has_gravity {
            solver.prop_up(2);
        }
        if solver.ask_for_clearance(&mut self.speed_changes) > HEAP_NOISE {
            (0..sweeps / 4).for_each(|_| _ = solver.sweep(1.0));
            if has_gravity {
                solver.prop_up(1);
            }
        }
    }
}

impl Step<'_> {
    pub(in crate::physics) fn settle_heaps(&mut self) {
        self.scratch.unsettled.clear();
        if self.frame.contacts.len() < HEAP_CONTACTS as usize {
            return;
        }
        let mut heaps = std::mem::take(&mut self.scratch.heaps);
        let up = -self.gravity.normalize_or_zero();
        if heaps.rows.members.find(self.frame, up) {
            self.make_heap_rows(&mut heaps.rows);
            heaps.rows.sort();
            heaps.load_solver(up.narrow());
            if heaps.drop_stale_loads(self.frame) {
                heaps.load_solver(up.narrow());
            }
            heaps.solve(self.gravity != DVec2::ZERO);
            self.move_members(&mut heaps);
            self.hold_calm_heaps(&heaps);
            // Put back in the order of the links, which is the order of their memory.
            heaps.loads.resize(heaps.rows.rows.len(), Vec2::ZERO);
            heaps
                .solver
                .loads()
                .for_each(|(row, load)| heaps.loads[row as usize] = load);
            for (row, &load) in heaps.rows.rows.iter().zip(&heaps.loads) {
                self.record_load(row, load);
            }
        }
        self.scratch.heaps = heaps;
    }

    fn move_members(&mut self, heaps: &mut Heaps) {
        heaps.calm.clear();
        heaps.calm.extend(
            heaps
                .rows
                .must_move
                .iter()
                .map(|&must_move| if must_move { f64::NEG_INFINITY } else { 0.0 }),
        );
        let [fastest, mean] = [
            CREEP[0] * self.gravity.length(),
            CREEP[1] * self.gravity.length(),
        ];
        for (body, &(mover, heap)) in (1..).zip(&heaps.rows.members.list) {
            let row = &mut self.frame.movers[mover];
            let (mut motion, mut shift) = (
                row.motion + heaps.speed_changes[body].wide(),
                heaps.solver.changes[body].wide(),
            );
            // Speed that push-out had to undo is speed that the sweeps should have removed.
            if shift.dot(motion) < 0.0 {
                let undone = motion * (-shift.dot(motion) / motion.length_squared()).min(1.0);
                (motion, shift) = (motion - undone, shift + undone);
            }
            let speed = motion.length();
            (row.motion, row.shift) = (
                if speed < HEAP_NOISE.into() {
                    DVec2::ZERO
                } else {
                    motion
                },
                shift.narrow(),
            );
            row.set_heaped(true);
            row.set_loaded(true);

            let creep = speed + shift.length();
            let is_driven = row.is_driven() | row.is_placed();
            heaps.calm[heap as usize] += if is_driven || creep > fastest {
                f64::NEG_INFINITY
            } else {
                mean - creep
            };
        }
    }

    /// What an undisturbed heap would still move is the solver's error, and not physics.
    fn hold_calm_heaps(&mut self, heaps: &Heaps) {
        for &(mover, heap) in &heaps.rows.members.list {
            let row = &mut self.frame.movers[mover];
            if heaps.calm[heap as usize] > 0.0 {
                (row.motion, row.shift) = (DVec2::ZERO, Vec2::ZERO);
            }
        }
        for &(mover, _) in &heaps.rows.members.list {
            let row = &self.frame.movers[mover];
            if strays(row, row.end() - row.origin) {
                self.cover(mover, row.origin, row.end());
            }
        }
        let members = heaps.rows.members.list.iter().map(|&(mover, _)| mover);
        self.scratch
            .unsettled
            .extend(members.filter(|&mover| self.frame.movers[mover].is_near_fixed()));
    }

    #[inline(always)]
    fn record_load(&mut self, row: &HeapRow, load: Vec2) {
        let frame = &mut *self.frame;
        let link = &frame.links[row.link];
        let bounces = link.is_bouncy() && row.lane.impulse.x == 0.0;
        match frame
            .contacts
            .at_mut(link.contact)
            .filter(|contact| contact.is_closed())
        {
            Some(contact) => contact.load = (load / row.mobility).into(),
            None if load.x > 0.0 => self.record_arrival(row, load),
            None => {}
        }
        if bounces
            && load.x > 0.0
            && f64::from(row.approach) > FALL_STEPS * self.gravity.length() + SLOWEST_BOUNCE
        {
            self.bounce(row);
        }
    }

    /// A row can bear load in the sweeps and still end up apart, which is no touch.
    fn record_arrival(&mut self, row: &HeapRow, load: Vec2) {
        let (meeting, normal) = (self.frame.meeting(row.link), row.lane.normal.wide());
        if meeting.obstacle.gap_along(meeting.end(), normal) <= KEEP_TOUCH {
            let contact = self.note_push(row.link, normal);
            let frame = &mut *self.frame;
            frame.firsts[contact].speed = row.approach.max(0.0);
            frame.contacts[contact].load = (load / row.mobility).into();
        }
    }

    /// Gives an impact its rebound, as speed to leave the step with.
    fn bounce(&mut self, row: &HeapRow) {
        let (restitution, normal, approach) = (
            self.restitution(row.link),
            row.lane.normal.wide(),
            f64::from(row.approach),
        );
        let frame = &mut *self.frame;
        // The ball is held at the surface until the step ends, and gravity must not count that time.
        let (sag, early) = (
            self.gravity.dot(normal).abs(),
            f64::from(row.lane.need.x) / approach,
        );
        let missing = restitution * (approach + sag * (0.5 - early)) + 0.5 * sag
            - frame.meeting(row.link).motion().dot(normal);
        let Some(contact) = frame.contacts.at_mut(frame.links[row.link].contact) else {
            return;
        };
        contact.load = [0.0; 2];
        let kick = normal * missing.clamp(0.0, approach * (1.0 + restitution) + sag);
        for (mover, share) in contact
            .movers
            .into_iter()
            .zip([row.lane.share, row.lane.share - 1.0])
        {
            let (mover, change) = (&mut frame.movers[mover], (kick * f64::from(share)).narrow());
            (mover.motion, mover.shift) = (mover.motion + change.wide(), mover.shift - change);
        }
    }
}
