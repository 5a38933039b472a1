//! Takes an island through the step in substeps, measuring its contacts again as its bodies move.
//!
//! Each substep starts from the impulses of the one before, so a contact that has not converged acts
//! as a spring whose stiffness grows with the square of the number of substeps. `pace` chooses that
//! number. Time is in steps, as in the step context.

mod access;
mod bounce;
mod bundle;
mod bundles;
mod commit;
mod conservation;
mod contacts;
mod distant;
mod equilibrium;
mod frame;
mod islands;
mod joints;
mod lanes;
mod measure;
mod members;
mod outcome;
mod pace;
mod packing;
mod parting;
mod parts;
mod schedule;
mod seams;
mod survey;

pub(super) use commit::Committed;
pub(super) use islands::Islands;
pub(super) use schedule::Schedule;

use access::Access;
use bundle::{AMPLE, Twist};
use bundles::{Bundles, Group};
use contacts::IslandContact;
use distant::DistantPair;
use joints::{Aim, JointSolver};
use members::{Mark, Member};
use outcome::{Outcomes, Span};
use pace::Pace;
use parts::Parts;
use schedule::IslandIndex;
use seams::Faces;

use crate::math::DVec2;
use crate::storage::RowIndex;
use crate::tolerances::{BLOW, CONVERGED, KEEP_TOUCH, MIDWAY, REWIND_WORK, REWINDS};
use crate::world::{BodyIndex, CandidateIndex};

/// The island under way.
#[derive(Debug, Default)]
struct Substepper {
    /// By slot. Slot 0 fills the lanes that are not used.
    members: Vec<Member>,
    velocities: Vec<Twist>,
    shifts: Vec<Twist>,
    /// The velocity of the frame that those are in.
    frame: DVec2,
    /// The sum of the members' weights.
    weight: f32,
    /// How many are movable, and the inverse mass of the lightest.
    movables: usize,
    most_inverse_mass: f32,
    /// How many members have brought in their contacts and joints.
    visited: usize,
    /// How many contacts the joints have been told of.
    told: usize,
    /// The bodies that are in it from the start of the step.
    founders: Vec<BodyIndex>,
    /// Whether its first members have been set off.
    has_begun: bool,
    is_late: bool,
    /// How many bodies it was known to have, and the larger island that it has run into.
    known_size: usize,
    gives_way_to: Option<IslandIndex>,
    /// How often it has started the step again, and the work that this has wasted.
    rewinds: usize,
    wasted: f64,
    parts: Parts,
    faces: Faces,
    contacts: Vec<IslandContact>,
    distant: Vec<DistantPair>,
    postponed: Vec<CandidateIndex>,
    /// The new contacts that touch, and have yet to get their impulses of the last step.
    unrecalled: Vec<u32>,
    bundles: Bundles,
    joints: JointSolver,
    pace: Pace,
    /// The energy that contacts and the mesh have given, by springing back.
    work: f64,

    /// Counts islands, so that nothing by body or proxy need be cleared.
    island: u64,
    /// By body.
    marks: Vec<Mark>,
    /// By candidate pair: whether it is in `contacts` or `distant`.
    is_taken: Vec<bool>,
    /// Of the islands since `forget_outcomes`, and the span of the last.
    outcomes: Outcomes,
    last: Span,
    /// Lists that a stage needs for a moment.
    due: Vec<(u32, bool)>,
    linked: Vec<u32>,
    spare_velocities: Vec<Twist>,
    blows: bounce::Blows,
}

impl Substepper {
    fn forget_outcomes(&mut self) {
        self.last = Span::default();
        self.outcomes.drop_after(&self.last);
    }

    /// Adds the island's outcome to `outcomes`, unless it gives way or its draft is given up.
    fn solve_island(
        &mut self,
        step: &mut Access<'_, '_>,
        seed: BodyIndex,
        size: usize,
    ) -> Option<Span> {
        self.island += 1;
        (self.known_size, self.gives_way_to) = (size, None);
        self.founders.clear();
        self.founders.push(seed);
        (self.rewinds, self.wasted) = (0, 0.0);
        while !(self.run_substeps(step) && self.end_step(step)) {
            // A draft would no longer know all that it has read.
            step.claim().filter(|_| self.gives_way_to.is_none())?;
            self.rewind();
        }
        self.list_contacts(step);
        self.list_bodies(step);
        let has_anchor = (self.members[1..].iter()).any(|member| member.body == BodyIndex::NONE);
        self.last = Span {
            substep: self.pace.length,
            known_bodies: has_anchor.then(|| step.context.bodies.len()),
            ..self.outcomes.after(&self.last)
        };
        Some(self.last.clone())
    }

    /// Whether the work so far still counts. It does not if a body joined too late, having gone through
    /// something on its way here.
    fn holds(&self, step: &Access<'_, '_>) -> bool {
        !(self.is_late || step.is_given_up() || self.gives_way_to.is_some())
    }

    /// Returns whether it `holds`.
    fn run_substeps(&mut self, step: &mut Access<'_, '_>) -> bool {
        self.pace = Pace::new(step.seconds);
        (self.visited, self.told, self.work) = (1, 0, 0.0);
        (self.has_begun, self.is_late) = (false, false);
        self.parts.clear();
        self.faces.forget();
        self.drop_pairs();
        self.postponed.clear();
        self.unrecalled.clear();
        self.outcomes.drop_after(&self.last);
        self.bundles.clear();
        self.joints.clear();
        self.begin_members(step);
        self.grow(step);
        self.keep_pace();
        self.choose_frame();
        self.constrain_nearing(step, self.pace.length);
        self.set_all_off(step);
        self.joints.list_contacts(&self.bundles, &self.members);
        self.bounce(step);
        self.stop_blows(step);
        while self.pace.left > 0 && self.holds(step) {
            let (is_early, length) = (self.pace.time < MIDWAY, self.pace.length);
            self.substep(step);
            let is_midway = is_early && self.pace.time >= MIDWAY;
            let least = if is_midway { 0.0 } else { self.idle_work() };
            // A chain that snaps taut shows itself by the substeps that it asks for.
            if self.pace.length < length && self.joints.len() > 0 {
                self.note_gain(self.idle_work());
            }
            if self.pace.left > 0 && self.work > least {
                self.note_pushed();
                self.take_back_work();
            }
        }
        self.requery_members(step, 0.0);
        self.holds(step)
    }

    /// Returns whether it `holds`, since removing overlap can bring bodies in too.
    fn end_step(&mut self, step: &mut Access<'_, '_>) -> bool {
        self.note_gain(0.0);
        self.take_back_work();
        self.note_impulses(step);
        self.joints.list_burdens(&mut self.outcomes.burdens);
        self.part(step);
        self.holds(step)
    }

    fn may_rewind(&self) -> bool {
        self.rewinds < REWINDS || self.wasted < REWIND_WORK
    }

    /// Takes the island back to the start of the step, with all who have joined it since.
    fn rewind(&mut self) {
        self.rewinds += 1;
        self.wasted += self.size() as f64 * self.pace.time / self.pace.length;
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

    fn substep(&mut self, step: &mut Access<'_, '_>) {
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
        self.work += (self.joints).linearise(&self.members, &self.shifts, &self.velocities);
        self.survey(step);
        self.joints.list_contacts(&self.bundles, &self.members);
        // Or a pair that has just been found to close would be stopped a long substep early.
        self.keep_pace();
        self.bounce(step);
        self.converge(Aim::Velocities);
        if self.is_in_equilibrium() {
            self.stay_put();
        }
    }

    /// A large island iterates once, and a small one as long as it can afford to. Contacts come last,
    /// so that a joint cannot pull a body through a wall.
    fn converge(&mut self, aim: Aim) {
        let tolerance = (CONVERGED * self.pace.seconds * self.pace.length) as f32;
        let mut is_struck = false;
        for iteration in 0.. {
            self.joints
                .solve(&mut self.bundles, &mut self.velocities, aim, iteration);
            // Going both ways keeps a wave from running round the list and growing.
            let is_backwards = (iteration % 2 == 1) == (aim == Aim::Positions);
            let error = self
                .bundles
                .iterate(&mut self.velocities, Group::Apart, is_backwards);
            is_struck |= error > BLOW;
            let most = (self.pace).iterations(self.size(), self.movables, is_struck);
            if error <= tolerance || iteration + 1 >= most {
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
