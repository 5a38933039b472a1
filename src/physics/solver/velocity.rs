//! Removes the closing speed of bodies that touch, with friction.

use super::exact::within_friction;
use crate::math::DVec2;
use crate::physics::island::Bond;
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{
    CLOSING, FAST, GRAVITY_ROUNDING, KEEP_TOUCH, MARGIN, NOISE, TOUCH, VELOCITY_TOLERANCE,
};
use crate::world::{BodyIndex, Contact, ContactIndex, Frame, Mover, toward};

#[inline(always)]
fn relative_motion(frame: &Frame, contact: &Contact) -> DVec2 {
    frame.movers[contact.movers[0]].motion - frame.movers[contact.movers[1]].motion
}

/// Asks that a contact close by no more than `room`, and that it not slide.
#[inline(always)]
fn velocity_bond(frame: &Frame, contact: &Contact, room: f64, load: [f32; 2]) -> Bond {
    let (motion, normal) = (relative_motion(frame, contact), contact.normal);
    Bond {
        movers: contact.movers,
        normal,
        need: DVec2::new(-motion.dot(normal) - room, -motion.dot(normal.perp())),
        friction: frame.links[contact.link].friction.into(),
        load,
    }
}

/// What a contact asks of its bodies before they move.
#[inline(always)]
fn resting_bond(frame: &Frame, contact: &Contact) -> Option<Bond> {
    let room = if contact.gap > TOUCH as f32 {
        contact.gap.into()
    } else {
        0.0
    };
    contact
        .is_resting()
        .then(|| velocity_bond(frame, contact, room, contact.load))
}

/// Whether one side goes on regardless. It is asked of contacts in a crush.
#[inline(always)]
pub(crate) fn is_press(frame: &Frame, contact: &Contact) -> bool {
    contact.movers.iter().any(|&mover| {
        let mover = &frame.movers[mover];
        mover.mobility == 0.0 && mover.motion != DVec2::ZERO
    })
}

impl Step<'_> {
    /// Before anything moves: lets the contacts that are closed already take the bodies' weight.
    pub(in crate::physics) fn bear_loads(&mut self) {
        for row in self.frame.contacts.indices() {
            let contact = &self.frame.contacts[row];
            if self.frame.links[contact.link].is_heaped() {
                continue;
            }
            let rests = contact.is_closed()
                && !(contact.was_crushed() && is_press(self.frame, contact))
                && !self.would_bounce(contact);
            let contact = &mut self.frame.contacts[row];
            contact.set_resting(rests);
            if !rests {
                contact.load = [0.0; 2];
            }
        }

        self.scratch.moved.clear();
        self.scratch.island.begin_pass(self.frame);
        for seed in self.frame.contacts.indices() {
            let contact = &self.frame.contacts[seed];
            if contact.is_resting() & !contact.is_borne()
                && !self.bear_alone(seed)
                && self.solve_island_of(seed, resting_bond)
            {
                self.keep_loads();
            }
        }
        (0..self.scratch.moved.len()).for_each(|place| self.repath(self.scratch.moved[place]));
    }

    /// Solves in closed form a body that rests on one flat, immovable surface and on nothing else.
    /// Returns `false` for any other.
    #[inline(always)]
    fn bear_alone(&mut self, seed: ContactIndex) -> bool {
        let frame = &*self.frame;
        let movers = frame.contacts[seed].movers;
        let [first, second] = movers.both(|mover| frame.movers[mover].is_free());
        if first == second {
            return false;
        }
        let (own_side, mut only) = (usize::from(second), None);
        let mover = movers[own_side];
        for (link, side) in frame.links_of(mover) {
            let link = &frame.links[link];
            let Some(contact) = frame.contacts.at(link.contact).filter(|_| link.threatens()) else {
                continue;
            };
            let Some(bond) = resting_bond(frame, contact) else {
                continue;
            };
            let demand = (bond.normal, bond.need, bond.friction);
            let (_, known) = *only.get_or_insert((link.contact, demand));
            if side != own_side
                || !link.pushes(side)
                || frame.movers[contact.movers[1 - side]].is_free()
                || known != demand
            {
                return false;
            }
        }
        let Some((bearer, (normal, need, friction))) = only else {
            return false;
        };
        let (change, frame) = (within_friction(need, friction), &mut *self.frame);
        let load = (change / f64::from(frame.movers[mover].mobility))
            .narrow()
            .into();
        let mut entry = frame.movers[mover].first_link;
        while let Some((link, _)) = frame.advance(&mut entry) {
            let row = frame.links[link].contact;
            if let Some(contact) = frame
                .contacts
                .at_mut(row)
                .filter(|contact| contact.is_resting())
            {
                contact.load = if row == bearer { load } else { [0.0; 2] };
                contact.set_borne(true);
            }
        }
        let change = toward(own_side, normal * change.x + normal.perp() * change.y);
        take_change(frame, mover, change, &mut self.scratch.moved);
        true
    }

    fn keep_loads(&mut self) {
        let (frame, island) = (&mut *self.frame, &self.scratch.island);
        for row in &island.solver.rows {
            let contact = &mut frame.contacts[frame.links[row.link].contact];
            contact.load = row.impulse.narrow().into();
            contact.set_borne(true);
        }
        for (mover, change) in island.changes() {
            take_change(frame, mover, change, &mut self.scratch.moved);
        }
    }

    /// After everything has moved: stops the contacts that closed on the way from closing further.
    pub(in crate::physics) fn stop_closing(&mut self) {
        self.scratch.closing.clear();
        for row in self.frame.contacts.indices() {
            let contact = &self.frame.contacts[row];
            let rests = contact.is_closed()
                && self.frame.links[contact.link].is_open()
                && !contact.is_underfoot()
                && !(contact.is_crushed() && is_press(self.frame, contact))
                && !self.would_bounce(contact);
            if rests && relative_motion(self.frame, contact).dot(contact.normal) < -CLOSING {
                self.scratch.closing.push(row);
            }
            self.frame.contacts[row].set_resting(rests);
        }

        self.scratch.island.begin_pass(self.frame);
        for place in 0..self.scratch.closing.len() {
            let bond_of = |frame: &Frame, contact: &Contact| {
                contact
                    .is_resting()
                    .then(|| velocity_bond(frame, contact, 0.0, [0.0; 2]))
            };
            if self.solve_island_of(self.scratch.closing[place], bond_of) {
                for (mover, change) in self.scratch.island.changes() {
                    let mover = &mut self.frame.movers[mover];
                    mover.leave_with(without_noise(mover.motion + change));
                }
            }
        }
    }

    /// Returns `false` if this contact's island has been solved already.
    #[inline(always)]
    fn solve_island_of(
        &mut self,
        seed: ContactIndex,
        bond_of: impl Fn(&Frame, &Contact) -> Option<Bond>,
    ) -> bool {
        let (frame, island) = (&*self.frame, &mut self.scratch.island);
        let pushed = frame.free_mover_of(frame.contacts[seed].link);
        let is_new = island.grow(frame, pushed, |link| {
            bond_of(frame, frame.contacts.at(frame.links[link].contact)?)
        });
        if is_new {
            island.solver.solve(VELOCITY_TOLERANCE, self.gravity);
        }
        is_new
    }

    /// Whether a contact closes faster than gravity alone would make it, and can bounce.
    #[inline(always)]
    fn would_bounce(&self, contact: &Contact) -> bool {
        self.frame.links[contact.link].is_bouncy() && {
            let approach = -relative_motion(self.frame, contact).dot(contact.normal);
            let sag = (self.fall(contact.movers[0]) - self.fall(contact.movers[1]))
                .dot(contact.normal)
                .abs();
            // A loaded contact in a pile trembles a little, and must not start bouncing.
            approach > sag * GRAVITY_ROUNDING + if contact.bears_load() { FAST } else { NOISE }
        }
    }
}

/// Adds to a mover's motion what its loads do, and lists it if that may take it astray.
#[inline(always)]
fn take_change(frame: &mut Frame, mover: BodyIndex, change: DVec2, astray: &mut Vec<BodyIndex>) {
    if change != DVec2::ZERO {
        let row = &mut frame.movers[mover];
        row.motion = without_noise(row.motion + change);
        row.set_loaded(true);
        if strays(row, change) {
            astray.push(mover);
        }
        frame.doubt_links(mover);
    }
}

/// Whether a path that ends this far from the expected one may have left its swept bounds.
#[inline(always)]
pub(super) fn strays(mover: &Mover, offset: DVec2) -> bool {
    let room = f64::from(MARGIN) - KEEP_TOUCH;
    offset.length_squared() > room * room || (mover.is_jumped() | mover.is_character())
}

#[inline(always)]
fn without_noise(motion: DVec2) -> DVec2 {
    let clean = |value: f64| if value.abs() < NOISE { 0.0 } else { value };
    DVec2::new(clean(motion.x), clean(motion.y))
}
