//! The bodies of an island: how they join it, gain their weight, and move.

use super::Substepper;
use super::access::Access;
use super::bundle::Twist;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_SPEED};
use crate::math::{DVec2, Rotation, Vec2};
use crate::physics::joint::is_joined;
use crate::physics::step::Step;
use crate::storage::RowIndex;
use crate::tolerances::{KEEP_TOUCH, NEARLY_TOUCHING, PATH_ROOM};
use crate::world::{BodyIndex, ObjectIndex, Turn};

/// The last island that a body was in, and its slot there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    island: u64,
    slot: u32,
}

/// A body of the island, or something immovable that one meets or is joined to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    /// `NONE` for the far end of a joint that takes no part in the step.
    pub body: BodyIndex,
    /// What its shift is counted from, and where that is from the object's position.
    pub center: DVec2,
    pub lever: DVec2,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// How far a turn of one radian can move its outline.
    pub reach: f32,
    /// What it gains evenly over the step.
    pub weight: [f32; 2],
    /// Nothing holds it up, so its velocity is that of half a step ago, as a lone body's is.
    pub is_falling: bool,
    /// Its energy as it joined.
    pub energy: f64,
    /// It is movable, and its path is known from the start of the step.
    pub can_found: bool,
    /// It joined in mid-step, having come straight, through whatever else it should have met.
    pub is_latecomer: bool,
    /// The corners of the shifts at which it is paired with everything.
    region: [[f32; 2]; 2],
    /// It is movable, and its linkage has been added.
    pub is_joined: bool,
    /// A contact or a joint has pushed it, and does so as the step ends.
    pub is_pushed: bool,
    pub is_borne: bool,
}

impl Member {
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// Zero if it cannot be turned.
    #[inline(always)]
    pub fn inertia(&self) -> f64 {
        if self.inverse_inertia > 0.0 {
            1.0 / f64::from(self.inverse_inertia)
        } else {
            0.0
        }
    }

    /// What it gains in a step, as long as it meets nothing.
    #[inline(always)]
    pub fn fall(&self) -> DVec2 {
        Vec2::from(self.weight).wide() * f64::from(self.is_falling)
    }

    #[inline(always)]
    pub fn center_at(&self, shift: &Twist) -> DVec2 {
        self.center + linear(shift)
    }
}

#[inline(always)]
pub(super) fn linear(twist: &Twist) -> DVec2 {
    DVec2::new(twist[0].into(), twist[1].into())
}

#[inline(always)]
pub(super) fn twist(linear: DVec2, angular: f64) -> Twist {
    [linear.x as f32, linear.y as f32, angular as f32, 0.0]
}

/// Masses at opposite ends of their limits can overflow the solver's sums.
#[inline(always)]
pub(super) fn finite(twist: Twist) -> Twist {
    twist.map(|part| if part.is_finite() { part } else { 0.0 })
}

#[inline(always)]
pub(super) fn rotation_by(shift: &Twist) -> Rotation {
    Rotation::by(shift[2].into())
}

impl Substepper {
    pub(super) fn begin_members(&mut self, step: &Step<'_>) {
        self.members.clear();
        self.velocities.clear();
        self.shifts.clear();
        (self.frame, self.weight) = (DVec2::ZERO, 0.0);
        (self.movables, self.most_inverse_mass) = (0, 0.0);
        self.add_anchor(DVec2::ZERO);
        for place in 0..self.founders.len() {
            self.slot_of(step, self.founders[place]);
        }
    }

    fn add_anchor(&mut self, center: DVec2) -> u32 {
        let member = Member {
            body: BodyIndex::NONE,
            center,
            ..Member::default()
        };
        self.push_member(member, self.standstill(), twist(-self.frame_shift(), 0.0))
    }

    #[inline(always)]
    fn push_member(&mut self, member: Member, velocity: Twist, shift: Twist) -> u32 {
        self.members.push(member);
        self.velocities.push(velocity);
        self.shifts.push(shift);
        self.members.len() as u32 - 1
    }

    /// The body joins the island if it is not in it.
    #[inline(always)]
    pub(super) fn slot_of(&mut self, step: &Step<'_>, body: BodyIndex) -> u32 {
        if self.marks.len() <= body.get() {
            self.marks
                .resize(step.context.bodies.capacity(), Mark::default());
        }
        if self.marks[body.get()].island != self.island {
            let slot = self.admit(step, body);
            self.marks[body.get()] = Mark {
                island: self.island,
                slot,
            };
        }
        self.marks[body.get()].slot
    }

    fn slot_of_object(&mut self, step: &Step<'_>, object: ObjectIndex) -> u32 {
        match step.context.body_of(step.world, object) {
            Some(body) => self.slot_of(step, body),
            None => self.add_anchor(step.world.objects[object].position),
        }
    }

    fn admit(&mut self, step: &Step<'_>, body: BodyIndex) -> u32 {
        let (row, time) = (&step.context.bodies[body], self.pace.time);
        let (state, turn) = (&step.rigidbodies[row.object], step.turn_of(body));
        let (since, fall) = (f64::from(row.since), step.fall(body));
        let (mut velocity, mut weight) = (row.motion, fall);
        let is_borne = row.is_supported() || state.is_borne;
        if let Some(movement) = step
            .movement_of(body)
            .filter(|movement| movement.is_on_foot())
        {
            weight = step.weight_of(movement);
        } else if row.is_supported() {
            // Its contacts have been solved, so its weight and their support are in its motion.
        } else if row.is_straight() && (time == 0.0 || !row.is_character() || is_borne) {
            velocity -= fall;
        } else {
            weight = DVec2::ZERO;
        }
        let is_falling = (time == 0.0 || row.is_straight()) && !is_borne && !row.is_character();
        let mut travel = velocity * (time - since);
        if is_falling {
            // One that joins in mid-step is on its arc, or a bounce would gain or lose energy.
            travel += weight * (0.5 * time * (1.0 + time));
            velocity += weight * self.pace.weighed;
        }
        let slack = turn.slack();
        // A sleeper has not looked for pairs of its own, and a bent path has used its margin.
        let has_margin =
            row.is_straight() && !(row.is_asleep() | row.is_jumped() | row.is_character());
        let room = DVec2::splat(if has_margin { PATH_ROOM + slack } else { 0.0 });
        let path = if has_margin { row.motion } else { DVec2::ZERO };
        let (low, high) = (path.min(DVec2::ZERO) - room, path.max(DVec2::ZERO) + room);
        let can_found = row.is_movable() && since == 0.0;
        let member = Member {
            body,
            center: row.at(since) + turn.center,
            lever: turn.center,
            inverse_mass: row.inverse_mass,
            inverse_inertia: (state.rigidbody.spin().filter(|_| row.is_movable()))
                .map_or(0.0, |spin| 1.0 / spin.inertia),
            reach: turn.reach,
            weight: weight.narrow().into(),
            is_falling,
            energy: 0.0,
            can_found,
            is_latecomer: can_found && time > 0.0 && self.may_rewind(),
            region: [low.narrow().into(), high.narrow().into()],
            is_joined: false,
            is_pushed: false,
            is_borne: false,
        };

        if member.is_movable() {
            self.weight += weight.length() as f32 / member.inverse_mass;
            self.movables += 1;
            self.most_inverse_mass = self.most_inverse_mass.max(member.inverse_mass);
        }
        let shift = twist(travel - self.frame_shift(), turn.spin * time);
        let slot = self.push_member(member, twist(velocity - self.frame, turn.spin), shift);
        if self.has_begun {
            self.set_off(slot as usize);
        }
        slot
    }

    /// Takes in all that the members are paired with or joined to.
    pub(super) fn grow(&mut self, step: &mut Access<'_, '_>) {
        let (known_joints, first_new) = (self.joints.len(), self.visited);
        while let Some(member) = self.members.get(self.visited) {
            let (slot, body) = (self.visited as u32, member.body);
            self.visited += 1;
            if !member.is_movable() {
                continue;
            }
            let size = self.known_size.max(slot as usize);
            self.gives_way_to =
                (self.gives_way_to).or_else(|| step.scratch.schedule.larger_holder(body, size));
            if self.gives_way_to.is_some() {
                continue;
            }
            self.add_footing(step, slot);
            let mut entry = step.context.bodies[body].first_candidate;
            while let Some((candidate, _)) = step.context.advance(&mut entry) {
                self.add_contact(step, candidate);
            }
            if !step.joints.is_empty() && !self.members[slot as usize].is_joined {
                self.add_linkage(step, slot);
            }
        }
        let mut has_latecomer = false;
        for member in &mut self.members[first_new..] {
            has_latecomer |= std::mem::take(&mut member.is_latecomer);
        }
        if self.joints.len() > known_joints {
            // Its joints have held nothing so far.
            self.is_late |= has_latecomer;
            self.joints
                .arrange(&self.members, &self.shifts, &self.velocities);
        }

        self.ready_contacts(step);
    }

    /// Takes in all that a member is joined to, however far round.
    fn add_linkage(&mut self, step: &Step<'_>, first: u32) {
        let object_in = |member: &Member| step.context.bodies[member.body].object;
        if !is_joined(step.world, object_in(&self.members[first as usize])) {
            return;
        }
        self.joints.begin_linkage(step.seconds);
        self.linked.clear();
        self.linked.push(first);
        self.members[first as usize].is_joined = true;
        let mut place = 0;
        while let Some(&slot) = self.linked.get(place) {
            place += 1;
            let object = object_in(&self.members[slot as usize]);
            for link in step.world.links(object) {
                let Some(joint) = link.joint() else { continue };
                let other = self.slot_of_object(step, link.other);
                let member = &mut self.members[other as usize];
                let is_movable = member.is_movable();
                if is_movable && !std::mem::replace(&mut member.is_joined, true) {
                    self.linked.push(other);
                }
                // Each joint is added once: from its first body, if that is visited at all.
                if step.joints[joint].objects[0] == object {
                    self.joints.add(step, joint, [slot, other], &self.members);
                } else if !is_movable {
                    self.joints.add(step, joint, [other, slot], &self.members);
                }
            }
            let member = &mut self.members[slot as usize];
            member.is_pushed |= !step.context.bodies[member.body].is_asleep();
        }
    }

    /// Decides which members fall, and sets them all off.
    pub(super) fn set_all_off(&mut self, step: &Step<'_>) {
        let is_anchored = self.is_anchored(|contact| contact.start <= NEARLY_TOUCHING as f32);
        for slot in 0..self.members.len() {
            let member = &mut self.members[slot];
            if member.is_movable() && !step.context.bodies[member.body].is_character() {
                // What has just been placed may have been put down at rest.
                member.is_falling = !is_anchored
                    || member.is_falling && !step.context.bodies[member.body].is_placed();
            }
            self.set_off(slot);
        }
        self.has_begun = true;
    }

    /// Brings the velocity of a member that falls up to the start of the step, so that it goes
    /// exactly as far as a lone body would, and notes its energy.
    fn set_off(&mut self, slot: usize) {
        let (member, velocity) = (&self.members[slot], &mut self.velocities[slot]);
        if member.is_falling {
            let lead = (0.5 * (1.0 - self.pace.length)) as f32;
            velocity[0] += member.weight[0] * lead;
            velocity[1] += member.weight[1] * lead;
        }
        self.note_energy(slot);
    }

    /// Keeps falls exact, after the substeps have been shortened on the way.
    pub(super) fn keep_falls_exact(&mut self, shortening: f64) {
        if self.has_begun {
            let members = self.members.iter().zip(&mut self.velocities);
            for (member, velocity) in members.filter(|(member, _)| member.is_falling) {
                velocity[0] += member.weight[0] * (0.5 * shortening) as f32;
                velocity[1] += member.weight[1] * (0.5 * shortening) as f32;
            }
        }
    }

    pub(super) fn add_weights(&mut self) {
        self.pace.weighed = self.pace.time + self.pace.length;
        let length = self.pace.length as f32;
        for (member, velocity) in self.members.iter().zip(&mut self.velocities) {
            velocity[0] += member.weight[0] * length;
            velocity[1] += member.weight[1] * length;
        }
    }

    /// Bumpers, and constraints that contradict each other, may ask for any speed at all.
    pub(super) fn limit_speeds(&mut self) {
        let [speed, spin] =
            [MAX_SPEED, MAX_ANGULAR_SPEED].map(|limit| limit * self.pace.seconds as f32);
        for (velocity, member) in self.velocities.iter_mut().zip(&self.members) {
            let is_within =
                (velocity[0].abs() + velocity[1].abs() <= speed) & (velocity[2].abs() <= spin);
            if !is_within && member.is_movable() {
                *velocity = finite(*velocity);
                *velocity = twist(
                    linear(velocity).clamp_length(speed.into()),
                    velocity[2].clamp(-spin, spin).into(),
                );
            }
        }
    }

    pub(super) fn displace(&mut self, length: f64) {
        self.faces.forget();
        for (shift, velocity) in self.shifts.iter_mut().zip(&self.velocities) {
            *shift = std::array::from_fn(|axis| shift[axis] + velocity[axis] * length as f32);
        }
    }

    /// Pairs the bodies that the next move takes out of their regions. Returns whether that
    /// move has new constraints to keep.
    pub(super) fn requery_members(&mut self, step: &mut Access<'_, '_>, length: f64) -> bool {
        let first = step.context.candidates.next_index();
        // A move that removes overlap takes no time.
        let carried = twist(self.frame * (self.pace.time + length).min(1.0), 0.0);
        for slot in 1..self.members.len() {
            let (member, shift, velocity) = (
                &self.members[slot],
                &self.shifts[slot],
                &self.velocities[slot],
            );
            let next = |axis: usize| shift[axis] + velocity[axis] * length as f32 + carried[axis];
            let (slack, [low, high]) = (member.reach * next(2).abs().min(2.0), member.region);
            let is_inside = (next(0) - slack >= low[0])
                & (next(1) - slack >= low[1])
                & (next(0) + slack <= high[0])
                & (next(1) + slack <= high[1]);
            if !is_inside & member.is_movable() {
                let Some(step) = step.claim() else {
                    return false;
                };
                self.enlarge_region(step, slot, length.max(1.0 - self.pace.time));
            }
        }
        let (known, known_joints) = (self.contacts.len(), self.joints.len());
        self.add_postponed(step);
        for candidate in step.context.candidates.indices_from(first) {
            self.add_contact(step, candidate);
        }
        if self.contacts.len() > known || self.visited < self.members.len() {
            self.grow(step);
        }
        let has_grown = self.contacts.len() > known || self.joints.len() > known_joints;
        self.constrain_nearing(step, length) || has_grown
    }

    #[inline(never)]
    fn enlarge_region(&mut self, step: &mut Step<'_>, slot: usize, ahead: f64) {
        let frame_shift = self.frame_shift();
        let (member, shift, velocity) = (
            &mut self.members[slot],
            &self.shifts[slot],
            &self.velocities[slot],
        );
        let turn = Turn {
            spin: f64::from(shift[2].abs())
                .max(f64::from(shift[2] + velocity[2] * ahead as f32).abs()),
            reach: member.reach,
            ..Turn::default()
        };
        let (room, [low, high]) = (DVec2::splat(turn.slack() + KEEP_TOUCH), member.region);
        let at = linear(shift) + frame_shift;
        let end = linear(shift) + linear(velocity) * ahead + self.frame;
        let low = DVec2::new(low[0].into(), low[1].into()).min(at.min(end) - room);
        let high = DVec2::new(high[0].into(), high[1].into()).max(at.max(end) + room);
        member.region = [low.narrow().into(), high.narrow().into()];
        let origin = member.center - member.lever;
        step.requery(member.body, origin + low, origin + high);
    }
}
