//! Writes what the substeps found to the contacts and the bodies.

use super::Substepper;
use super::members::linear;
use crate::math::{DVec2, Vec2};
use crate::physics::step::Step;
use crate::storage::RowIndex;
use crate::tolerances::{GRAZE, KEEP_TOUCH, ROUNDING_A_CURVE, TOUCH};
use crate::world::{BodyIndex, ContactIndex, ManifoldImpulse, Turn, toward};

/// Where an object is when its path turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    body: BodyIndex,
    time: f64,
    at: DVec2,
}

impl Substepper {
    pub(super) fn note_pushed(&mut self) {
        for bundle in self.bundles.groups.iter().flatten() {
            for lane in super::bundle::lanes_in(bundle.has_pushed) {
                for slots in &bundle.slots {
                    self.members[slots[lane] as usize].is_pushed = true;
                }
            }
        }
    }

    /// Keeps what each contact bears, for the next step to start from.
    pub(super) fn note_impulses(&mut self, step: &mut Step<'_>) {
        let (rate, mut is_anchored) = (
            (1.0 / self.pace.impulse_length) as f32,
            self.joints.is_anchored(),
        );
        for index in 0..self.contacts.len() {
            let contact = self.contacts[index];
            let (bundle, lane) = self.bundles.at(contact.place);
            let impulse = ManifoldImpulse {
                normal: bundle.impulses.normal.map(|lanes| lanes[lane] * rate),
                friction: bundle.impulses.friction[lane] * rate,
                rolling: bundle.impulses.rolling[lane] * rate,
                ..ManifoldImpulse::default()
            };
            let push = impulse.normal[0] + impulse.normal[1];
            let slots = bundle.slots.map(|slots| slots[lane] as usize);
            // At a seam, the contact that has just taken over has yet to push.
            let takes_over = || {
                let normal = Vec2::new(bundle.normal[0][lane], bundle.normal[1][lane]).wide();
                let parting = (linear(&self.velocities[slots[0]])
                    - linear(&self.velocities[slots[1]]))
                .dot(normal);
                bundle.points[lane] > 0.0
                    && f64::from(bundle.gaps[0][lane].min(bundle.gaps[1][lane])) <= GRAZE
                    && parting <= GRAZE
            };
            if push > 0.0 || contact.is_with_wall() && takes_over() {
                is_anchored |= contact.is_with_wall();
                slots
                    .into_iter()
                    .for_each(|slot| self.members[slot].is_borne = true);
            }
            if push > 0.0 {
                self.note_touch(step, index);
            }
            let row = step.context.candidates[contact.candidate].contact;
            if row != ContactIndex::NONE && !contact.is_footing {
                step.context.contacts[row].impulse = [push, impulse.friction];
                self.borne
                    .push((row, impulse.seen_from(contact.first_side.into())));
            }
        }
        for member in &mut self.members {
            member.is_borne |= member.is_joined;
        }
        if !is_anchored {
            self.members
                .iter_mut()
                .for_each(|member| member.is_borne = false);
        }
        // What slides along a wall with no load must not change between falling and being borne.
        for member in &mut self.members {
            member.is_pushed |= member.is_borne && member.weight != [0.0; 2];
        }
    }

    /// Leaves each contact as it is at the end of the step.
    pub(super) fn write_contacts(&mut self, step: &mut Step<'_>) {
        for pair in &self.distant {
            step.context.candidates[pair.candidate].set_final(true);
        }
        for index in 0..self.contacts.len() {
            let own = self.contacts[index];
            let (bundle, lane) = self.bundles.at(own.place);
            let (gap, points) = (
                f64::from(bundle.gaps[0][lane].min(bundle.gaps[1][lane])),
                bundle.points[lane],
            );
            let normal = Vec2::new(bundle.normal[0][lane], bundle.normal[1][lane]).wide();
            let bodies = bundle
                .slots
                .map(|slots| self.members[slots[lane] as usize].body);
            if own.is_with_wall() && points > 0.0 && gap < -KEEP_TOUCH {
                let scratch = &mut *step.scratch;
                let is_pressed = own.place.group == super::Group::Pushers;
                (if is_pressed {
                    &mut scratch.pressed
                } else {
                    &mut scratch.unsettled
                })
                .push(bodies[0]);
            }
            let row = &mut step.context.candidates[own.candidate];
            // A character has yet to be set down, so the narrow phase measures its contacts later.
            if bodies
                .iter()
                .any(|&body| step.context.bodies[body].is_character())
            {
                row.invalidate();
                continue;
            }
            row.set_final(true);
            if row.contact == ContactIndex::NONE && (gap > TOUCH || points == 0.0) {
                continue;
            }
            let row = step.contact_of(own.candidate);
            let contact = &mut step.context.contacts[row];
            let reach = if contact.bears_impulse() {
                ROUNDING_A_CURVE
            } else if contact.is_old() | contact.is_touched() {
                KEEP_TOUCH
            } else {
                TOUCH
            };
            (contact.normal, contact.gap, contact.inset) =
                (toward(own.first_side.into(), normal), gap as f32, -1.0);
            contact.set_closed(gap <= reach && points > 0.0);
            contact.set_corner(false);
            contact.set_seam(false);
            if contact.is_closed() && !contact.is_touched() {
                let hit = self.hit_of(index, contact.is_old());
                step.context.note_hit(row, 1.0, hit);
            }
        }
    }

    /// Ends a straight part of a member's path where it is now, so that triggers see its bounces.
    pub(super) fn bend_path(&mut self, slot: usize) {
        let (member, time) = (&self.members[slot], self.pace.time);
        if member.is_movable() {
            self.bends.push(Bend {
                body: member.body,
                time,
                at: member.center_at(&self.shifts[slot]) - member.lever,
            });
        }
    }

    fn write_bends(&mut self, step: &mut Step<'_>) {
        for Bend { body, time, at } in self.bends.drain(..) {
            let row = &mut step.context.bodies[body];
            if row.is_character() && time < 1.0 {
                continue;
            }
            let (since, start) = (f64::from(row.since), row.at(row.since.into()));
            if time - since > 0.5 * self.pace.length {
                row.motion = (at - start) / (time - since);
                row.origin = start - row.motion * since;
                let motion = row.motion;
                step.context.redirect(body, time, motion);
            } else if time == 1.0 {
                row.shift += (at - row.at(1.0)).narrow();
            }
        }
    }

    fn end_path(&mut self, step: &mut Step<'_>, slot: usize) {
        self.bend_path(slot);
        self.write_bends(step);
    }

    pub(super) fn write_bodies(&mut self, step: &mut Step<'_>) {
        self.write_bends(step);
        for slot in 1..self.members.len() {
            let (member, velocity) = (self.members[slot], self.velocities[slot]);
            if !member.is_movable() {
                continue;
            }
            let row = &step.context.bodies[member.body];
            if !member.is_pushed {
                // It keeps its velocity, and its path too if the substeps took it the same way.
                if !(member.is_falling || row.is_character()) && member.weight != [0.0; 2] {
                    step.scratch.deferred.leave_with(member.body, row.motion);
                    self.end_path(step, slot);
                }
                continue;
            }
            self.end_path(step, slot);
            let mut motion = linear(&velocity);
            let row = &mut step.context.bodies[member.body];
            if !(member.is_borne || row.is_character()) {
                motion -= Vec2::from(member.weight).wide() * (0.5 * (1.0 - self.pace.length));
            }
            row.set_supported(member.is_borne);
            row.set_sunk(true);
            let is_articulated = row.is_articulated();
            step.scratch.deferred.leave_with(member.body, motion);
            step.scratch.substepped.push(member.body);
            if is_articulated {
                *step.context.turn_mut(member.body) = Turn {
                    center: member.lever,
                    reach: member.reach,
                    spin: velocity[2].into(),
                    angle: self.shifts[slot][2].into(),
                };
            }
        }
    }
}

impl Step<'_> {
    /// Comes once the pair-status map has a pair for each contact.
    pub fn cache_manifolds(&mut self) {
        let (contacts, borne) = (&self.context.contacts, &mut self.scratch.substepper.borne);
        borne.retain(|&(row, _)| contacts[row].is_touched());
        for &(row, _) in borne.iter() {
            self.impulses.forget_manifolds(contacts[row].pair);
        }
        // A crush takes a contact's impulse away.
        for (row, impulse) in borne
            .drain(..)
            .filter(|&(row, _)| contacts[row].bears_impulse())
        {
            let contact = &contacts[row];
            let impulse = ManifoldImpulse {
                feature: self.context.feature_of(contact),
                ..impulse.seen_from(contact.older_side())
            };
            self.impulses.add_manifold(contact.pair, impulse);
        }
    }
}
