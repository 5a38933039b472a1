//! Takes an island through the step in substeps, measuring its contacts again as its bodies move.
//!
//! Each substep starts from the impulses of the one before, so a contact that has not converged acts
//! as a spring whose stiffness grows with the square of the number of substeps. `pace` chooses that
//! number. Time is in steps, as in the step context.

mod bounce;
mod bundle;
mod bundles;
mod conservation;
mod contacts;
mod distant;
mod joints;
mod lanes;
mod measure;
mod members;
mod outcome;
mod pace;
mod packing;
mod parting;
mod parts;
mod survey;

use bundle::{AMPLE, Twist};
use bundles::{Bundles, Group};
use contacts::IslandContact;
use distant::DistantPair;
use joints::{Aim, JointSolver};
use members::{Mark, Member};
use outcome::Bend;
use pace::Pace;
use parts::Parts;

use super::step::Step;
use crate::storage::RowIndex;
use crate::tolerances::{BLOW, CONVERGED, KEEP_TOUCH, MOST_REWINDS};
use crate::world::{BodyIndex, CandidateIndex, ContactIndex, ManifoldImpulse};

/// The island under way.
#[derive(Debug, Default)]
pub(crate) struct Substepper {
    /// By slot. Slot 0 fills the lanes that are not used.
    members: Vec<Member>,
    velocities: Vec<Twist>,
    shifts: Vec<Twist>,
    /// How many members have brought in their contacts and joints.
    visited: usize,
    /// The bodies that are in it from the start of the step.
    founders: Vec<BodyIndex>,
    is_late: bool,
    /// How many more times it may start the step again.
    rewinds: usize,
    /// Where members have bounced.
    bends: Vec<Bend>,
    parts: Parts,
    contacts: Vec<IslandContact>,
    distant: Vec<DistantPair>,
    postponed: Vec<CandidateIndex>,
    bundles: Bundles,
    joints: JointSolver,
    pace: Pace,
    /// The energy that contacts have given, by springing back.
    work: f64,

    /// Counts islands, so that nothing by body or proxy need be cleared.
    island: u64,
    first_island: u64,
    /// By body.
    marks: Vec<Mark>,
    /// What the contacts of all islands bear, to be cached once they have pairs.
    borne: Vec<(ContactIndex, ManifoldImpulse)>,
    /// Lists that a stage needs for a moment.
    due: Vec<(u32, bool)>,
    linked: Vec<u32>,
    spare_velocities: Vec<Twist>,
    blows: bounce::Blows,
}

impl Step<'_> {
    /// Solves the islands that have a joint in them, or something that turns.
    pub fn substep_articulated(&mut self) {
        self.scratch.substepper.first_island = self.scratch.substepper.island + 1;
        self.seed_articulated();
        if self.scratch.articulated.is_empty() {
            return;
        }
        let mut solver = std::mem::take(&mut self.scratch.substepper);
        for place in 0..self.scratch.articulated.len() {
            let seed = self.scratch.articulated[place];
            if !solver.has_solved(seed) {
                solver.solve_island(self, seed);
            }
        }
        self.scratch.substepper = solver;
    }
}

impl Substepper {
    fn solve_island(&mut self, step: &mut Step<'_>, seed: BodyIndex) {
        self.island += 1;
        self.founders.clear();
        self.founders.push(seed);
        self.rewinds = MOST_REWINDS;
        while !self.run_substeps(step) {
            self.rewind(step);
        }
        self.note_pushed();
        self.take_back_work();
        self.note_impulses(step);
        self.joints.note_burdens();
        self.joints.write_back(step);
        self.part(step);
        self.write_contacts(step);
        self.write_bodies(step);
    }

    /// Returns `false` if a body joined too late, having gone through something on its way here.
    fn run_substeps(&mut self, step: &mut Step<'_>) -> bool {
        self.pace = Pace::new(step.seconds);
        (self.visited, self.work, self.is_late) = (1, 0.0, false);
        self.parts.clear();
        self.contacts.clear();
        self.distant.clear();
        self.postponed.clear();
        self.bends.clear();
        self.bundles.clear();
        self.joints.clear();
        self.begin_members(step);
        self.grow(step);
        self.keep_pace();
        self.constrain_nearing(step, self.pace.length);
        self.lead_falls(step);
        (0..self.members.len()).for_each(|slot| self.note_energy(slot));
        self.bounce(step);
        while self.pace.left > 0 && !self.is_late {
            self.substep(step);
        }
        self.requery_members(step, 0.0);
        !self.is_late
    }

    /// Takes the island back to the start of the step, with all who have joined it since.
    fn rewind(&mut self, step: &mut Step<'_>) {
        self.rewinds -= 1;
        let contacts = self.contacts.iter();
        let distant = self.distant.iter().map(|pair| pair.candidate);
        for candidate in contacts.map(|contact| contact.candidate).chain(distant) {
            step.context.candidates[candidate].set_substepped(false);
        }
        self.founders.clear();
        for member in self
            .members
            .iter()
            .filter(|member| member.body != BodyIndex::NONE)
        {
            self.marks[member.body.get()] = Mark::default();
            if member.can_found {
                self.founders.push(member.body);
            }
        }
    }

    fn substep(&mut self, step: &mut Step<'_>) {
        self.add_weights();
        let share = self.pace.rescale_impulses();
        self.bundles.warm_start(&mut self.velocities, share);
        self.joints
            .begin_substep(&mut self.velocities, self.pace.length);
        self.converge(Aim::Positions);
        // A body that is about to leave its region is paired anew before it moves.
        while self.requery_members(step, self.pace.length) {
            self.converge(Aim::Positions);
        }
        self.displace(self.pace.length);
        self.pace.advance();
        self.survey(step);
        self.joints
            .linearise(&self.members, &self.shifts, &self.velocities);
        self.bounce(step);
        self.converge(Aim::Velocities);
        self.keep_pace();
    }

    /// A large island iterates once, and a small one as long as it can afford to. Contacts come last,
    /// so that a joint cannot pull a body through a wall.
    fn converge(&mut self, aim: Aim) {
        let tolerance = (CONVERGED * self.pace.seconds * self.pace.length) as f32;
        let mut is_struck = false;
        for iteration in 0.. {
            self.joints.solve(&mut self.velocities, aim, iteration);
            // Going both ways keeps a wave from running round the list and growing.
            let is_backwards = (iteration % 2 == 1) == (aim == Aim::Positions);
            let error = self
                .bundles
                .iterate(&mut self.velocities, Group::Apart, is_backwards);
            is_struck |= error > BLOW;
            if error <= tolerance || iteration + 1 >= self.pace.iterations(self.size(), is_struck) {
                break;
            }
        }
        self.limit_speeds();
    }

    /// The cost of one iteration, in bundles.
    fn size(&self) -> usize {
        self.bundles.count() + self.joints.len()
    }

    /// How fast gaps may close, and up to what gap. What has yet to touch when the step ends keeps
    /// its speed for the next.
    fn closing(&self) -> (f32, f32) {
        let reach = if self.pace.left == 0 {
            KEEP_TOUCH as f32
        } else {
            AMPLE
        };
        ((1.0 / self.pace.length) as f32, reach)
    }
}
