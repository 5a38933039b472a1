//! Before anything moves: lets the contacts that are closed already take the bodies' weight.

use super::balance::is_pending;
use super::constraint::{Demand, within_friction};
use super::crush::yields_to_press;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{
    CONVERGED, EXACT_SPEED, EXACT_WORK, NOISE, PATH_ROOM, SEGMENT_SKIN, SUBSTEP_WORK, TOUCH,
};
use crate::world::{BodyIndex, Contact, ContactIndex, StepContext, toward};

/// Asks that a resting contact not slide, and close by no more than its gap.
#[inline(always)]
fn resting_demand(context: &StepContext, contact: &Contact) -> Option<Demand> {
    let gap = f64::from(contact.gap);
    contact.is_resting().then(|| Demand {
        normal: contact.normal,
        motion: context.relative_motion(contact.bodies),
        gap: if gap > TOUCH { gap } else { 0.0 },
        since: 0.0,
        is_corner: contact.is_seam(),
        friction: context.candidates[contact.candidate].friction,
        impulse: contact.impulse,
    })
}

/// Whether a round body closes on a wall's corner, yet its line at most grazes that. The two corners
/// of a doorway that is an exact fit would otherwise be a wedge.
#[inline(always)]
pub(super) fn slips_past(context: &StepContext, contact: &Contact, time: f64) -> bool {
    contact.inset < 0.0
        && !context.candidates[contact.candidate].pushes_both()
        && contact.is_closed() & !(contact.is_seam() | contact.is_underfoot())
        && {
            let geometry = context.geometry(contact.candidate);
            let (difference, motion) = (geometry.difference, geometry.motion());
            difference.radius() > SEGMENT_SKIN.into()
                && motion.dot(contact.normal) < 0.0
                && difference.passes_by(geometry.at(time), motion)
        }
}

impl Step<'_> {
    /// An island that cannot be solved exactly is left as it is, and deferred to the substeps.
    pub fn solve_resting_contacts(&mut self) {
        for row in self.context.contacts.indices() {
            if slips_past(self.context, &self.context.contacts[row], 0.0) {
                self.context.contacts[row].set_closed(false);
            }
            let contact = &self.context.contacts[row];
            let rests = contact.is_closed()
                && self.context.candidates[contact.candidate].blocks()
                && !yields_to_press(self.context, contact)
                && !self.would_bounce(contact);
            let contact = &mut self.context.contacts[row];
            contact.set_resting(rests);
            if !rests {
                contact.impulse = [0.0; 2];
            }
        }
        self.defer_agitated();
        self.find_upset_islands();

        self.scratch.moved.clear();
        self.scratch.island.begin_pass();
        for seed in self.context.contacts.indices() {
            let contact = &self.context.contacts[seed];
            if self.scratch.balance.is_upset(contact)
                && is_pending(self.context, contact)
                && !self.bear_alone(seed)
            {
                self.bear_together(seed);
            }
        }
        self.keep_balance();
        (0..self.scratch.moved.len()).for_each(|place| self.repath(self.scratch.moved[place]));
    }

    /// Defers the islands that the last step's substeps left astir, since they would not converge.
    fn defer_agitated(&mut self) {
        let first = self.scratch.deferred.bodies.len();
        for row in self.context.contacts.indices() {
            for body in self.context.contacts[row].bodies {
                if self.context.bodies[body].was_agitated() {
                    self.defer_unborne(body);
                }
            }
        }
        let mut next = first;
        while let Some(&body) = self.scratch.deferred.bodies.get(next) {
            next += 1;
            let mut entry = self.context.bodies[body].first_candidate;
            while let Some((candidate, side)) = self.context.advance(&mut entry) {
                let contact = self.context.contact_at(candidate);
                if let Some(contact) = contact.filter(|contact| contact.is_resting()) {
                    self.defer_unborne(contact.bodies[1 - side]);
                }
            }
        }
    }

    #[inline]
    pub fn defer_unborne(&mut self, body: BodyIndex) {
        self.context.bodies[body].set_unborne(true);
        self.defer(body);
    }

    /// Solves in closed form a body that rests on one flat, immovable surface and on nothing else.
    /// Returns `false` for any other.
    #[inline(always)]
    fn bear_alone(&mut self, seed: ContactIndex) -> bool {
        let context = &*self.context;
        let bodies = context.contacts[seed].bodies;
        let [first, second] = bodies.both(|body| context.bodies[body].is_movable());
        if first == second {
            return false;
        }
        let (own_side, mut only) = (usize::from(second), None);
        let body = bodies[own_side];
        for (candidate, side) in context.candidates_of(body) {
            let candidate = &context.candidates[candidate];
            let Some(contact) = context.contacts.at(candidate.contact) else {
                continue;
            };
            let Some(demand) = resting_demand(context, contact) else {
                continue;
            };
            let surface = (demand.normal, demand.motion, demand.gap, demand.friction);
            let (_, known) = *only.get_or_insert((candidate.contact, surface));
            if side != own_side
                || !candidate.pushes(side)
                || context.bodies[contact.bodies[1 - side]].is_movable()
                || known != surface
            {
                return false;
            }
        }
        let Some((bearer, (normal, motion, gap, friction))) = only else {
            return false;
        };
        let need = -DVec2::new(motion.dot(normal) + gap, motion.dot(normal.perp()));
        let (change, context) = (within_friction(need, friction.into()), &mut *self.context);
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

    fn bear_together(&mut self, seed: ContactIndex) {
        let (context, island) = (&mut *self.context, &mut self.scratch.island);
        let pushed = context.pushed_body_of(context.contacts[seed].candidate);
        let is_new = island.build(context, pushed, |candidate| {
            resting_demand(context, context.contact_at(candidate)?)
        });
        if !is_new {
            return;
        }
        island.solver.colour();
        island.solver.warm_start();
        // A stack that has just been spawned has no impulses to start from, and pays only once.
        let is_just_placed = island
            .bodies()
            .iter()
            .all(|&body| context.bodies[body].is_placed());
        let work = if is_just_placed {
            SUBSTEP_WORK[1]
        } else {
            EXACT_WORK
        };
        let tolerance = EXACT_SPEED * self.seconds;
        if island.solver.converge_within(tolerance, work) > CONVERGED * self.seconds {
            for place in 0..island.bodies().len() {
                self.defer_unborne(self.scratch.island.bodies()[place]);
            }
            return;
        }
        for constraint in &island.solver.constraints {
            let contact = &mut context.contacts[context.candidates[constraint.candidate].contact];
            contact.impulse = constraint.impulse.narrow().into();
            contact.set_borne(true);
        }
        for (body, change) in island.changes() {
            take_change(context, body, change, &mut self.scratch.moved);
        }
    }
}

/// Adds to a body's motion what its impulses do, and lists it if it may need a requery.
#[inline(always)]
pub(super) fn take_change(
    context: &mut StepContext,
    body: BodyIndex,
    change: DVec2,
    to_requery: &mut Vec<BodyIndex>,
) {
    if change != DVec2::ZERO {
        let row = &mut context.bodies[body];
        row.motion = changed(row.motion, change);
        row.set_supported(true);
        if change.length_squared() > PATH_ROOM * PATH_ROOM || (row.is_jumped() | row.is_character())
        {
            to_requery.push(body);
        }
        context.invalidate_candidates(body);
    }
}

/// The sum, in which what the change all but cancels is exactly zero.
#[inline(always)]
pub(super) fn changed(motion: DVec2, change: DVec2) -> DVec2 {
    let (sum, noise) = (
        motion + change,
        NOISE * (change.x.abs() + change.y.abs()).min(1.0),
    );
    let clean = |value: f64| if value.abs() < noise { 0.0 } else { value };
    DVec2::new(clean(sum.x), clean(sum.y))
}
