//! Lists what the substeps found for an island's contacts and bodies, for `commit` to write.

use std::ops::Range;

use super::joints::Burden;
use super::members::linear;
use super::{Group, Substepper};
use crate::math::{DVec2, Vec2};
use crate::physics::step::Step;
use crate::storage::{Edge, RowIndex};
use crate::tolerances::{GRAZE, KEEP_TOUCH, NEARLY_TOUCHING, ROUNDING_A_CURVE, TOUCH};
use crate::world::{
    BodyIndex, CandidateIndex, Contact, ContactIndex, HitGeometry, ManifoldImpulse, Turn, toward,
};

/// Where an object is when its path turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    pub body: BodyIndex,
    pub time: f64,
    pub at: DVec2,
}

/// How a candidate pair is left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub is_substepped: bool,
    /// Otherwise the narrow phase measures it later.
    pub is_final: bool,
    /// Its body, if that is left in a wall, and whether the wall moves.
    pub sunk: Option<(BodyIndex, bool)>,
    /// Whether two bodies are left in each other. Walls have the last word, so that is where a
    /// crushed row has its overlap.
    pub is_squeezed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ContactOutcome {
    pub contact: Contact,
    pub first_hit: Option<HitGeometry>,
    pub borne: Option<ManifoldImpulse>,
}

impl ContactOutcome {
    #[inline(always)]
    pub fn note_hit(&mut self, time: f64, hit: HitGeometry) {
        self.contact.set_touched(true);
        (self.contact.time, self.first_hit) = (time as f32, Some(hit));
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    /// It keeps its velocity and its path.
    Untouched,
    /// It keeps its velocity.
    Coasted,
    Pushed {
        motion: DVec2,
        is_borne: bool,
        turn: Turn,
    },
}

/// Every movable member has one.
#[derive(Clone, Copy, Debug)]
pub(super) struct BodyOutcome {
    pub body: BodyIndex,
    /// A new candidate pair would have changed this.
    pub first_candidate: Edge<CandidateIndex>,
    pub end: DVec2,
    pub ending: Ending,
}

/// Those of some islands, one after another.
#[derive(Debug, Default)]
pub(super) struct Outcomes {
    pub burdens: Vec<Burden>,
    pub pairs: Vec<(CandidateIndex, Standing)>,
    pub contacts: Vec<ContactOutcome>,
    pub bends: Vec<Bend>,
    pub bodies: Vec<BodyOutcome>,
}

/// One island's part of [`Outcomes`].
#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    pub burdens: Range<usize>,
    pub pairs: Range<usize>,
    pub contacts: Range<usize>,
    pub bends: Range<usize>,
    pub bodies: Range<usize>,
    /// The length of its last substep.
    pub substep: f64,
    /// How many bodies the step had, if it is joined to an object that was not one of them.
    pub known_bodies: Option<usize>,
}

impl Outcomes {
    /// The span of all that comes after another.
    pub fn after(&self, last: &Span) -> Span {
        Span {
            burdens: last.burdens.end..self.burdens.len(),
            pairs: last.pairs.end..self.pairs.len(),
            contacts: last.contacts.end..self.contacts.len(),
            bends: last.bends.end..self.bends.len(),
            bodies: last.bodies.end..self.bodies.len(),
            ..Span::default()
        }
    }

    pub fn drop_after(&mut self, last: &Span) {
        self.burdens.truncate(last.burdens.end);
        self.pairs.truncate(last.pairs.end);
        self.contacts.truncate(last.contacts.end);
        self.bends.truncate(last.bends.end);
        self.bodies.truncate(last.bodies.end);
    }
}

impl Substepper {
    /// Where a constraint's contact is in the outcomes. It is copied or made if it is not there yet.
    #[inline(always)]
    pub(super) fn outcome_of(&mut self, step: &Step<'_>, index: usize) -> usize {
        let own = &mut self.contacts[index];
        *own.outcome.get_or_insert_with(|| {
            self.outcomes.contacts.push(ContactOutcome {
                contact: step.collision.contact_for(step.context, own.candidate),
                first_hit: None,
                borne: None,
            });
            self.outcomes.contacts.len() as u32 - 1
        }) as usize
    }

    #[inline(always)]
    fn has_contact(&self, step: &Step<'_>, index: usize) -> bool {
        let own = &self.contacts[index];
        own.outcome.is_some()
            || step.context.candidates[own.candidate].contact != ContactIndex::NONE
    }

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
    pub(super) fn note_impulses(&mut self, step: &Step<'_>) {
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
            if !contact.is_footing && self.has_contact(step, index) {
                let place = self.outcome_of(step, index);
                let outcome = &mut self.outcomes.contacts[place];
                outcome.contact.impulse = [push, impulse.friction];
                outcome.borne = Some(impulse.seen_from(contact.first_side.into()));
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
    pub(super) fn list_contacts(&mut self, step: &Step<'_>) {
        let apart = Standing {
            is_substepped: true,
            is_final: true,
            sunk: None,
            is_squeezed: false,
        };
        let distant = self.distant.iter().map(|pair| (pair.candidate, apart));
        self.outcomes.pairs.extend(distant);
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
            let is_sunk = own.is_with_wall() && points > 0.0 && gap < -KEEP_TOUCH;
            // A character has yet to be set down, so the narrow phase measures its contacts later.
            let is_final = !(bodies.iter()).any(|&body| step.context.bodies[body].is_character());
            let standing = Standing {
                is_substepped: !own.is_footing,
                is_final,
                sunk: is_sunk.then_some((bodies[0], own.place.group == Group::Pushers)),
                is_squeezed: !own.is_with_wall() && points > 0.0 && gap < -NEARLY_TOUCHING,
            };
            self.outcomes.pairs.push((own.candidate, standing));
            if !is_final || !self.has_contact(step, index) && (gap > TOUCH || points == 0.0) {
                continue;
            }
            let place = self.outcome_of(step, index);
            let contact = &mut self.outcomes.contacts[place].contact;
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
                let is_old = contact.is_old();
                let hit = self.hit_of(index, is_old);
                self.outcomes.contacts[place].note_hit(1.0, hit);
            }
        }
    }

    /// Ends a straight part of a member's path where it is now, so that triggers see its bounces.
    pub(super) fn bend_path(&mut self, slot: usize) {
        let frame_shift = self.frame_shift();
        let (member, time) = (&mut self.members[slot], self.pace.time);
        if member.is_movable() {
            // Its first path no longer holds, even if the bounce gave it nothing.
            member.is_pushed = true;
            self.outcomes.bends.push(Bend {
                body: member.body,
                time,
                at: frame_shift + member.center_at(&self.shifts[slot]) - member.lever,
            });
        }
    }

    pub(super) fn list_bodies(&mut self, step: &Step<'_>) {
        let states = self.velocities.iter().zip(&self.shifts);
        for (member, (velocity, shift)) in self.members.iter().zip(states) {
            if !member.is_movable() {
                continue;
            }
            let row = &step.context.bodies[member.body];
            let keeps_path = member.is_falling || row.is_character() || member.weight == [0.0; 2];
            // Its velocity must begin to lag as it takes off, or each hop down a slope would gain.
            let takes_off = !keeps_path && step.rigidbodies[row.object].is_borne;
            let ending = if member.is_pushed || takes_off {
                let mut motion = self.frame + linear(velocity);
                if !(member.is_borne || row.is_character()) {
                    motion -= Vec2::from(member.weight).wide() * (0.5 * (1.0 - self.pace.length));
                }
                let turn = Turn {
                    center: member.lever,
                    reach: member.reach,
                    spin: velocity[2].into(),
                    angle: shift[2].into(),
                };
                Ending::Pushed {
                    motion,
                    is_borne: member.is_borne,
                    turn,
                }
            } else if keeps_path {
                // The substeps took it the way that its path goes.
                Ending::Untouched
            } else {
                Ending::Coasted
            };
            self.outcomes.bodies.push(BodyOutcome {
                body: member.body,
                first_candidate: row.first_candidate,
                end: self.frame_shift() + member.center_at(shift) - member.lever,
                ending,
            });
        }
    }
}
