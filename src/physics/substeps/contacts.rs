//! Turns the candidate pairs of an island into contact constraints.

use super::Substepper;
use super::access::Access;
use super::bundles::{Group, Place};
use super::measure::{Past, is_graze};
use crate::math::Vec2;
use crate::physics::character::Footing;
use crate::physics::solver::yields_to_press;
use crate::physics::step::Step;
use crate::shape::{ContactPoint, Manifold};
use crate::storage::{Both, RowIndex};
use crate::tolerances::{LATE_OVERLAP, NEARLY_TOUCHING, SUNK};
use crate::world::{CandidateIndex, toward};

/// What is known of a constraint beside its lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct IslandContact {
    pub candidate: CandidateIndex,
    /// What is immovable comes second, which may be the other way round from the candidate pair.
    pub parts: [u32; 2],
    pub first_side: u8,
    pub place: Place,
    /// Its gap as it was added.
    pub start: f32,
    /// How fast it closed when it was last measured without pushing.
    pub approach: f32,
    /// Whether it only gives a character's weight to its ground.
    pub is_footing: bool,
    pub is_touched: bool,
    /// Where its contact is in the outcomes.
    pub outcome: Option<u32>,
}

impl IslandContact {
    #[inline(always)]
    pub fn is_with_wall(&self) -> bool {
        matches!(self.place.group, Group::Pushers | Group::Walls)
    }
}

impl Substepper {
    /// Whether the island is joined to something immovable, or has such a contact with one.
    pub(super) fn is_anchored(&self, holds: impl Fn(&IslandContact) -> bool) -> bool {
        self.joints.is_anchored()
            || (self.contacts.iter()).any(|contact| contact.is_with_wall() && holds(contact))
    }

    pub(super) fn drop_pairs(&mut self) {
        let near = self.contacts.drain(..).map(|contact| contact.candidate);
        for candidate in near.chain(self.distant.drain(..).map(|pair| pair.candidate)) {
            if let Some(is_taken) = self.is_taken.get_mut(candidate.get()) {
                *is_taken = false;
            }
        }
    }

    #[inline]
    pub(super) fn add_contact(&mut self, access: &mut Access<'_, '_>, candidate: CandidateIndex) {
        let step = &**access;
        if self.is_taken.len() <= candidate.get() {
            self.is_taken
                .resize(step.context.candidates.capacity(), false);
        }
        let row = &step.context.candidates[candidate];
        if !row.blocks() | row.is_substepped() | self.is_taken[candidate.get()] {
            return;
        }
        let (context, bodies) = (&*step.context, step.context.bodies_of(candidate));
        if bodies
            .iter()
            .any(|&body| context.bodies[body].since > self.pace.time as f32)
        {
            // An impact has bent a path, which holds only from then on.
            return self.postponed.push(candidate);
        }
        let is_crushing = (context.contact_at(candidate))
            .is_some_and(|contact| yields_to_press(context, contact));
        if is_crushing {
            let Some(step) = access.claim() else { return };
            let body = step.context.pushed_body_of(candidate);
            step.scratch.pressed.push(body);
            step.context.candidates[candidate].set_substepped(true);
        } else if context.inverse_masses(candidate, bodies) != [0.0; 2] {
            if step.has_child(bodies) {
                let Some(step) = access.claim() else { return };
                if step.would_push_itself(bodies) {
                    return step.context.let_pass(candidate);
                }
            }
            let step = &**access;
            let (context, row) = (&*step.context, &step.context.candidates[candidate]);
            let first_side =
                usize::from(!(row.pushes(0) && context.bodies[bodies[0]].is_movable()));
            let parts = self.parts_of(step, candidate, first_side);
            self.is_late |= self.has_gone_through(step, candidate, parts);
            self.is_taken[candidate.get()] = true;
            if !self.watch(step, candidate, first_side, parts) {
                self.constrain(step, candidate, first_side, parts);
            }
        }
    }

    /// Whether a latecomer's straight path has taken it into the other shape, or right through.
    #[inline(always)]
    fn has_gone_through(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        parts: [u32; 2],
    ) -> bool {
        let members = parts.both(|part| &self.members[self.parts[part].slot as usize]);
        if !(members[0].is_latecomer | members[1].is_latecomer) {
            return false;
        }
        let most = if members[1].is_movable() {
            LATE_OVERLAP
        } else {
            NEARLY_TOUCHING
        };
        let geometry = step.context.geometry(candidate);
        let (at, travel) = (geometry.at(0.0), geometry.motion() * self.pace.time);
        let impact = geometry
            .difference
            .sweep(at, &geometry.difference.separation(at), travel);
        impact.is_some_and(|impact| impact.normal.dot(travel) * (1.0 - impact.time) < -most)
            || self.nearest_features(parts).deepest().gap < -most
    }

    pub(super) fn constrain(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
        parts: [u32; 2],
    ) {
        // However deep a crush has gone, the way out is the way that it came in.
        let crushed = (step.context.contact_at(candidate)).filter(|contact| contact.was_crushed());
        let past = Past {
            normal: crushed.map(|contact| toward(first_side, contact.normal)),
            is_sunk: crushed.is_some_and(|contact| contact.gap < -SUNK)
                && !step.context.candidates[candidate].pushes_both(),
            ..Past::default()
        };
        let manifold = self.manifold_of(step, candidate, parts, past);
        let index = self.add_lane(step, candidate, first_side, parts, &manifold);
        if past.is_sunk {
            // There was no room to part them a step ago. To try again would only shake the body.
            let (bundle, lane) = self.bundles.at_mut(self.contacts[index].place);
            bundle.least_gap[lane] = manifold.deepest().gap as f32;
        }
        self.set_material(step, index, &manifold);
        self.write_manifold(index, &manifold);
        if manifold.deepest().gap <= NEARLY_TOUCHING && manifold.count > 0 && !is_graze(&manifold) {
            self.unrecalled.push(index as u32);
        }
    }

    /// Takes up the postponed pairs whose paths hold by now.
    pub(super) fn add_postponed(&mut self, step: &mut Access<'_, '_>) {
        let count = self.postponed.len();
        (0..count).for_each(|place| self.add_contact(step, self.postponed[place]));
        self.postponed.drain(..count);
    }

    /// Keeps a character on foot at its height above the turning body that it stands on, wherever
    /// its plan takes it. The true contact, which is added too, would let go of it on the way up a
    /// slope.
    pub(super) fn add_footing(&mut self, step: &Step<'_>, slot: u32) {
        let body = self.members[slot as usize].body;
        let Some(Footing {
            candidate,
            point,
            up,
            climb,
        }) = (step.movement_of(body)).and_then(|movement| step.footing_of(movement))
        else {
            return;
        };
        let bodies = step.context.bodies_of(candidate);
        let first_side = usize::from(bodies[1] == body);
        let parts = self.parts_of(step, candidate, first_side);
        let manifold = Manifold {
            normal: up,
            points: [ContactPoint {
                at: point,
                gap: 0.0,
            }; 2],
            count: 1,
            ..Manifold::default()
        };
        let index = self.add_lane(step, candidate, first_side, parts, &manifold);
        self.write_manifold(index, &manifold);
        self.contacts[index].is_footing = true;
        let weight = self.members[slot as usize].weight;
        let (bundle, lane) = self.bundles.at_mut(self.contacts[index].place);
        bundle.footings |= 1 << lane;
        bundle.climb[lane] = climb as f32;
        for gaps in &mut bundle.base_gaps {
            gaps[lane] += (climb * self.pace.time) as f32;
        }
        bundle.untouched &= !(1 << lane);
        bundle.impulses.normal[0][lane] = Vec2::from(weight).length()
            / bundle.inverse_masses[0][lane]
            * self.pace.impulse_length as f32;
        self.members[slot as usize].is_pushed = true;
        self.members[self.parts[parts[1]].slot as usize].is_pushed = true;
    }

    #[inline(always)]
    pub(super) fn parts_of(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
    ) -> [u32; 2] {
        let proxies = step.context.candidates[candidate].proxies;
        [proxies[first_side], proxies[1 - first_side]].both(|proxy| {
            let slot = self.slot_of(step, step.context.proxies[proxy].body);
            self.parts
                .of(step.context, proxy, slot, &self.members[slot as usize])
        })
    }

    #[inline(always)]
    fn add_lane(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
        parts: [u32; 2],
        manifold: &Manifold,
    ) -> usize {
        let row = &step.context.candidates[candidate];
        let (slots, gap) = (
            parts.both(|part| self.parts[part].slot),
            manifold.deepest().gap,
        );
        let members = slots.both(|slot| &self.members[slot as usize]);
        let group = match members[1].is_movable() {
            true if gap > NEARLY_TOUCHING => Group::Apart,
            true => Group::Touching,
            // A press that has stopped on a body must not push it out through what it was pressed against.
            false if gap < -NEARLY_TOUCHING => Group::Pushers,
            false if self.velocities[slots[1] as usize] == self.standstill() => Group::Walls,
            false => Group::Pushers,
        };
        let place = self
            .bundles
            .add(group, slots, members.both(|member| member.is_movable()));
        let (bundle, lane) = self.bundles.at_mut(place);
        for side in (0..2).filter(|side| row.pushes(side ^ first_side)) {
            bundle.inverse_masses[side][lane] = members[side].inverse_mass;
            bundle.inverse_inertias[side][lane] = members[side].inverse_inertia;
        }
        bundle.contacts[lane] = self.contacts.len() as u32;
        bundle.untouched |= 1 << lane;

        let (start, is_between_bodies) =
            (gap.min(0.0), row.pushes_both() && members[1].is_movable());
        bundle.least_gap[lane] =
            step.allowance
                .least_gap_after_substeps(start, is_between_bodies) as f32;
        self.pace.note_overlap(-start);
        self.contacts.push(IslandContact {
            candidate,
            parts,
            first_side: first_side as u8,
            place,
            start: gap as f32,
            approach: 0.0,
            is_footing: false,
            is_touched: false,
            outcome: None,
        });
        self.contacts.len() - 1
    }
}
