//! Removes the closing speed of bodies that touch, with friction.

use super::exact::within_friction;
use crate::math::DVec2;
use crate::physics::island::ContactConstraint;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{
    CLOSING, FAST, GRAVITY_ROUNDING, KEEP_TOUCH, MARGIN, NOISE, TOUCH, VELOCITY_TOLERANCE,
};
use crate::world::{BodyIndex, BodyMotion, Contact, ContactIndex, StepContext, toward};

#[inline(always)]
fn relative_motion(context: &StepContext, contact: &Contact) -> DVec2 {
    context.bodies[contact.bodies[0]].motion - context.bodies[contact.bodies[1]].motion
}

/// Asks that a contact close by no more than `room`, and that it not slide.
#[inline(always)]
fn velocity_constraint(
    context: &StepContext,
    contact: &Contact,
    room: f64,
    impulse: [f32; 2],
) -> ContactConstraint {
    let (motion, normal) = (relative_motion(context, contact), contact.normal);
    ContactConstraint {
        bodies: contact.bodies,
        normal,
        need: DVec2::new(-motion.dot(normal) - room, -motion.dot(normal.perp())),
        friction: context.candidates[contact.candidate].friction.into(),
        impulse,
    }
}

/// What a contact asks of its bodies before they move.
#[inline(always)]
fn resting_constraint(context: &StepContext, contact: &Contact) -> Option<ContactConstraint> {
    let room = if contact.gap > TOUCH as f32 {
        contact.gap.into()
    } else {
        0.0
    };
    contact
        .is_resting()
        .then(|| velocity_constraint(context, contact, room, contact.impulse))
}

/// Whether one side goes on regardless. It is asked of contacts in a crush.
#[inline(always)]
pub(crate) fn is_press(context: &StepContext, contact: &Contact) -> bool {
    contact.bodies.iter().any(|&body| {
        let body = &context.bodies[body];
        body.inverse_mass == 0.0 && body.motion != DVec2::ZERO
    })
}

impl Step<'_> {
    /// Before anything moves: lets the contacts that are closed already take the bodies' weight.
    pub fn solve_resting_contacts(&mut self) {
        for row in self.context.contacts.indices() {
            let contact = &self.context.contacts[row];
            if self.context.candidates[contact.candidate].is_in_large_island() {
                continue;
            }
            let rests = contact.is_closed()
                && !(contact.was_crushed() && is_press(self.context, contact))
                && !self.would_bounce(contact);
            let contact = &mut self.context.contacts[row];
            contact.set_resting(rests);
            if !rests {
                contact.impulse = [0.0; 2];
            }
        }

        self.scratch.moved.clear();
        self.scratch.island.begin_pass(self.context);
        for seed in self.context.contacts.indices() {
            let contact = &self.context.contacts[seed];
            if contact.is_resting() & !contact.is_borne()
                && !self.bear_alone(seed)
                && self.solve_island_of(seed, resting_constraint)
            {
                self.keep_impulses();
            }
        }
        (0..self.scratch.moved.len()).for_each(|place| self.repath(self.scratch.moved[place]));
    }

    /// Solves in closed form a body that rests on one flat, immovable surface and on nothing else.
    /// Returns `false` for any other.
    #[inline(always)]
    fn bear_alone(&mut self, seed: ContactIndex) -> bool {
        let context = &*self.context;
        let bodies = context.contacts[seed].bodies;
        let [first, second] = bodies.both(|body| context.bodies[body].is_free());
        if first == second {
            return false;
        }
        let (own_side, mut only) = (usize::from(second), None);
        let body = bodies[own_side];
        for (candidate, side) in context.candidates_of(body) {
            let candidate = &context.candidates[candidate];
            let Some(contact) = context
                .contacts
                .at(candidate.contact)
                .filter(|_| candidate.threatens())
            else {
                continue;
            };
            let Some(constraint) = resting_constraint(context, contact) else {
                continue;
            };
            let demand = (constraint.normal, constraint.need, constraint.friction);
            let (_, known) = *only.get_or_insert((candidate.contact, demand));
            if side != own_side
                || !candidate.pushes(side)
                || context.bodies[contact.bodies[1 - side]].is_free()
                || known != demand
            {
                return false;
            }
        }
        let Some((bearer, (normal, need, friction))) = only else {
            return false;
        };
        let (change, context) = (within_friction(need, friction), &mut *self.context);
        let impulse = (change / f64::from(context.bodies[body].inverse_mass))
            .narrow()
            .into();
        let mut entry = context.bodies[body].first_candidate;
        while let Some((candidate, _)) = context.advance(&mut entry) {
            let row = context.candidates[candidate].contact;
            if let Some(contact) = context
                .contacts
                .at_mut(row)
                .filter(|contact| contact.is_resting())
            {
                contact.impulse = if row == bearer { impulse } else { [0.0; 2] };
                contact.set_borne(true);
            }
        }
        let change = toward(own_side, normal * change.x + normal.perp() * change.y);
        take_change(context, body, change, &mut self.scratch.moved);
        true
    }

    fn keep_impulses(&mut self) {
        let (context, island) = (&mut *self.context, &self.scratch.island);
        for row in &island.solver.constraints {
            let contact = &mut context.contacts[context.candidates[row.candidate].contact];
            contact.impulse = row.impulse.narrow().into();
            contact.set_borne(true);
        }
        for (body, change) in island.changes() {
            take_change(context, body, change, &mut self.scratch.moved);
        }
    }

    /// After everything has moved: stops the contacts that closed on the way from closing further.
    pub fn stop_closing(&mut self) {
        self.scratch.closing.clear();
        for row in self.context.contacts.indices() {
            let contact = &self.context.contacts[row];
            let rests = contact.is_closed()
                && self.context.candidates[contact.candidate].is_open()
                && !contact.is_underfoot()
                && !(contact.is_crushed() && is_press(self.context, contact))
                && !self.would_bounce(contact);
            if rests && relative_motion(self.context, contact).dot(contact.normal) < -CLOSING {
                self.scratch.closing.push(row);
            }
            self.context.contacts[row].set_resting(rests);
        }

        self.scratch.island.begin_pass(self.context);
        for place in 0..self.scratch.closing.len() {
            let constraint_of = |context: &StepContext, contact: &Contact| {
                contact
                    .is_resting()
                    .then(|| velocity_constraint(context, contact, 0.0, [0.0; 2]))
            };
            if self.solve_island_of(self.scratch.closing[place], constraint_of) {
                for (body, change) in self.scratch.island.changes() {
                    let body = &mut self.context.bodies[body];
                    body.leave_with(without_noise(body.motion + change));
                }
            }
        }
    }

    /// Returns `false` if this contact's island has been solved already.
    #[inline(always)]
    fn solve_island_of(
        &mut self,
        seed: ContactIndex,
        constraint_of: impl Fn(&StepContext, &Contact) -> Option<ContactConstraint>,
    ) -> bool {
        let (context, island) = (&*self.context, &mut self.scratch.island);
        let pushed = context.free_body_of(context.contacts[seed].candidate);
        let is_new = island.grow(context, pushed, |candidate| {
            constraint_of(
                context,
                context.contacts.at(context.candidates[candidate].contact)?,
            )
        });
        if is_new {
            island.solver.solve(VELOCITY_TOLERANCE, self.gravity);
        }
        is_new
    }

    /// Whether a contact closes faster than gravity alone would make it, and can bounce.
    #[inline(always)]
    fn would_bounce(&self, contact: &Contact) -> bool {
        self.context.candidates[contact.candidate].is_bouncy() && {
            let approach = -relative_motion(self.context, contact).dot(contact.normal);
            let sag = (self.fall(contact.bodies[0]) - self.fall(contact.bodies[1]))
                .dot(contact.normal)
                .abs();
            // A contact that bears weight in a pile trembles a little, and must not start bouncing.
            approach > sag * GRAVITY_ROUNDING + if contact.bears_impulse() { FAST } else { NOISE }
        }
    }
}

/// Adds to a body's motion what its impulses do, and lists it if it may need a requery.
#[inline(always)]
fn take_change(
    context: &mut StepContext,
    body: BodyIndex,
    change: DVec2,
    to_requery: &mut Vec<BodyIndex>,
) {
    if change != DVec2::ZERO {
        let row = &mut context.bodies[body];
        row.motion = without_noise(row.motion + change);
        row.set_supported(true);
        if needs_requery(row, change) {
            to_requery.push(body);
        }
        context.invalidate_candidates(body);
    }
}

/// Whether a path that ends this far from the expected one may have left its swept bounds.
#[inline(always)]
pub(super) fn needs_requery(body: &BodyMotion, offset: DVec2) -> bool {
    let room = f64::from(MARGIN) - KEEP_TOUCH;
    offset.length_squared() > room * room || (body.is_jumped() | body.is_character())
}

#[inline(always)]
fn without_noise(motion: DVec2) -> DVec2 {
    let clean = |value: f64| if value.abs() < NOISE { 0.0 } else { value };
    DVec2::new(clean(motion.x), clean(motion.y))
}
