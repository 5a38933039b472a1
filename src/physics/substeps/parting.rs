//! After the substeps: removes overlap and closes joints, and adds no speed.
//!
//! It moves the bodies as a substep would, by velocities that are then thrown away.

use fearless_simd::{Level, dispatch};

use super::Substepper;
use super::access::Access;
use super::bundle::Twist;
use super::bundles::Group;
use super::members::finite;
use crate::physics::step::Step;
use crate::tolerances::{
    KEEP_TOUCH, LEAST_PUSH_OUT, MOST_PARTING_ITERATIONS, NEARLY_TOUCHING, PARTING_ITERATIONS,
    PARTING_ROUNDS, PARTING_WORK, PUSH_OUT_TOLERANCE, SUBSTEP_TURN, SURE_PARTING_ROUNDS,
};

impl Substepper {
    pub(super) fn part(&mut self, step: &mut Access<'_, '_>) {
        self.spare_velocities.clone_from(&self.velocities);
        self.joints.drop_contacts();
        let budget = (PARTING_WORK / self.size().max(1)).max(PARTING_ITERATIONS);
        let mut spent = 0;
        let before = self.is_adrift().then(|| self.bulk());
        // One that drifts by itself must keep its centre of mass, so it moves by its true masses.
        let keeps_masses = before.is_some() && !self.is_driven(step);
        for round in 0..PARTING_ROUNDS {
            if !keeps_masses {
                self.even_out(round, spent < budget);
            }
            self.velocities.fill(Twist::default());
            let is_closing = self
                .joints
                .close(&self.members, &self.shifts, &mut self.velocities);
            let depths = self.ask_to_part().map(f64::from);
            let depth = depths.into_iter().fold(0.0, f64::max);
            let enough = match round {
                0 => LEAST_PUSH_OUT,
                _ if spent < budget => 0.5 * KEEP_TOUCH,
                _ => 2.0 * NEARLY_TOUCHING,
            };
            // The last stage would push a body out of a wedge by itself, and far into its neighbours.
            let is_wedged = depths[Group::Walls as usize] > 2.0 * NEARLY_TOUCHING;
            let is_sure = round < SURE_PARTING_ROUNDS || is_wedged && round < PARTING_ROUNDS / 2;
            // Between bodies, joints have the last word.
            let is_late = !is_sure && (spent >= budget || self.joints.len() > 0);
            if !is_closing && (depth <= enough || is_late) {
                break;
            }

            let iterations = if is_late {
                0
            } else {
                (budget / 4).clamp(PARTING_ITERATIONS, MOST_PARTING_ITERATIONS)
            };
            spent += self.part_once(iterations);
            while self.requery_for_parting(step) {
                self.ask_to_part();
                // In a dense pile every further iteration finds new pairs. Walls alone do not.
                spent += self.part_once(if spent < budget { iterations } else { 0 });
            }
            if !self.holds(step) {
                break;
            }
            self.move_apart(step);
        }
        std::mem::swap(&mut self.velocities, &mut self.spare_velocities);
        if let Some(before) = before {
            self.restore_angular_momentum(&before);
        }
    }

    fn is_driven(&self, step: &Step<'_>) -> bool {
        let mut movables = self.members.iter().filter(|member| member.is_movable());
        movables.any(|member| step.context.bodies[member.body].is_driven())
    }

    /// Something light that a wall or a joint holds would be put back for ever, while the heavy thing
    /// on it hardly rose. So the masses count for less as the rounds go by.
    fn even_out(&mut self, round: usize, has_work_left: bool) {
        let patience = if has_work_left {
            SURE_PARTING_ROUNDS
        } else {
            1
        };
        if round == 0 {
            self.joints.even_out_contacts(&mut self.bundles);
        } else if round == patience && self.joints.len() == 0 {
            (self.contacts.iter()).for_each(|contact| self.bundles.even_out(contact.place));
        } else if round == PARTING_ROUNDS / 2 {
            self.joints.even_out();
        }
        let (rate, reach) = self.closing();
        self.bundles.prepare(rate, reach);
    }

    fn requery_for_parting(&mut self, step: &mut Access<'_, '_>) -> bool {
        let has_grown = self.requery_members(step, 1.0);
        // A member that has just joined has a true velocity, which must be put by.
        let newcomers = self.velocities[self.spare_velocities.len()..].iter_mut();
        self.spare_velocities.extend(newcomers.map(std::mem::take));
        has_grown
    }

    /// Returns the furthest that a contact of each group has to go.
    fn ask_to_part(&mut self) -> [f32; 4] {
        dispatch!(Level::new(), simd => {
            let mut depths = [0.0_f32; 4];
            for (group, depth) in self.bundles.groups.iter_mut().zip(&mut depths) {
                for bundle in group {
                    *depth = depth.max(bundle.ask_to_part(simd));
                }
            }
            depths
        })
    }

    /// Returns how many iterations it took.
    fn part_once(&mut self, most: usize) -> usize {
        if most > 0 {
            self.joints
                .begin_holding(&self.members, &self.shifts, &self.velocities);
        }
        let mut iterate = |first: Group, most: usize| {
            let mut errors = (0..most).map(|count| {
                // A limb that was moved alone would be put back as its joints are closed.
                if first == Group::Apart && count > 0 {
                    self.joints.hold(&mut self.velocities);
                }
                self.bundles
                    .iterate(&mut self.velocities, first, count % 2 == 1)
            });
            errors
                .position(|error| error < PUSH_OUT_TOLERANCE as f32)
                .map_or(most, |count| count + 1)
        };
        let count = iterate(Group::Apart, most);
        // What is still has the last word.
        iterate(Group::Pushers, PARTING_ITERATIONS);
        iterate(Group::Walls, PARTING_ITERATIONS);
        // A straight line is true to an arc for only so far.
        for velocity in &mut self.velocities {
            *velocity = finite(*velocity);
            velocity[2] = velocity[2].clamp(-2.0 * SUBSTEP_TURN as f32, 2.0 * SUBSTEP_TURN as f32);
        }
        count
    }

    fn move_apart(&mut self, step: &Step<'_>) {
        for (member, velocity) in self.members.iter_mut().zip(&self.velocities) {
            member.is_pushed |= *velocity != Twist::default();
        }
        self.displace(1.0);
        self.survey(step);
    }
}
