//! Removes the closing speed of bodies that touch, with friction.

use super::impacts::FAST;
use super::island::Bond;
use super::solver::within_friction;
use super::step::Step;
use crate::collision::frame::{
    Contact, ContactFlags, Frame, KEEP_TOUCH, LinkFlags, Mover, MoverFlags, toward,
};
use crate::collision::{MARGIN, SceneCollision};
use crate::math::DVec2;
use crate::shape::TOUCH;
use crate::storage::Both;

/// The solver stops when no contact closes faster than this, in pixels a step.
const TOLERANCE: f64 = 1e-6;

/// What the solver leaves below this is rounding, and becomes an exact zero.
const NOISE: f64 = 1e-5;

/// A slower approach at the end of a step is left for the next step's loads to take.
const CLOSING: f64 = 1e-4;

impl SceneCollision {
    #[inline(always)]
    fn relative_motion(&self, contact: &Contact) -> DVec2 {
        self.frame.movers[contact.movers[0]].motion - self.frame.movers[contact.movers[1]].motion
    }

    /// Asks that a contact close by no more than `room`, and that it not slide.
    #[inline(always)]
    fn velocity_bond(&self, contact: &Contact, room: f64, load: [f32; 2]) -> Bond {
        let (motion, normal) = (self.relative_motion(contact), contact.normal);
        Bond {
            movers: contact.movers,
            normal,
            need: DVec2::new(-motion.dot(normal) - room, -motion.dot(normal.perp())),
            friction: self.frame.links[contact.link].friction.into(),
            load,
        }
    }

    /// What a contact asks of its bodies before they move.
    #[inline(always)]
    fn resting_bond(&self, contact: &Contact) -> Option<Bond> {
        let room = if contact.gap > TOUCH as f32 {
            contact.gap.into()
        } else {
            0.0
        };
        contact
            .is(ContactFlags::RESTING)
            .then(|| self.velocity_bond(contact, room, contact.load))
    }

    /// Whether this is the side of a crush that goes on regardless.
    #[inline(always)]
    pub(super) fn is_press(&self, contact: &Contact, crush: ContactFlags) -> bool {
        contact.is(crush)
            && contact.movers.iter().any(|&mover| {
                let mover = &self.frame.movers[mover];
                mover.mobility == 0.0 && mover.motion != DVec2::ZERO
            })
    }
}

impl Step<'_> {
    /// Before anything moves: lets the contacts that are closed already take the bodies' weight.
    pub(super) fn bear_loads(&mut self) {
        for row in 0..self.frame().contacts.count() {
            let contact = &self.frame().contacts[row];
            if self.frame().links[contact.link]
                .flags
                .contains(LinkFlags::HEAPED)
            {
                continue;
            }
            let rests = contact.is(ContactFlags::CLOSED)
                && !self.collision.is_press(contact, ContactFlags::WAS_CRUSHED)
                && !self.would_bounce(contact);
            let contact = &mut self.collision.frame.contacts[row];
            contact.flags.set(ContactFlags::RESTING, rests);
            if !rests {
                contact.load = [0.0; 2];
            }
        }

        self.scratch.moved.clear();
        self.scratch.island.begin_pass(&self.collision.frame);
        for seed in 0..self.frame().contacts.count() {
            let flags = self.frame().contacts[seed].flags;
            if flags & (ContactFlags::RESTING | ContactFlags::BORNE) == ContactFlags::RESTING
                && !self.bear_alone(seed)
                && self.solve_island_of(seed, SceneCollision::resting_bond)
            {
                self.keep_loads();
            }
        }
        (0..self.scratch.moved.len()).for_each(|place| self.repath(self.scratch.moved[place]));
    }

    /// Solves in closed form a body that rests on one flat, immovable surface and on nothing else.
    /// Returns `false` for any other.
    #[inline(always)]
    fn bear_alone(&mut self, seed: u32) -> bool {
        let (collision, frame) = (&*self.collision, self.frame());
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
            let Some(bond) = collision.resting_bond(contact) else {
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
        let (change, frame) = (within_friction(need, friction), &mut self.collision.frame);
        let load = (change / f64::from(frame.movers[mover].mobility))
            .narrow()
            .into();
        let mut entry = frame.movers[mover].first_link;
        while let Some((link, _)) = frame.advance(&mut entry) {
            let row = frame.links[link].contact;
            if let Some(contact) = frame
                .contacts
                .get_mut(row as usize)
                .filter(|contact| contact.is(ContactFlags::RESTING))
            {
                contact.load = if row == bearer { load } else { [0.0; 2] };
                contact.flags |= ContactFlags::BORNE;
            }
        }
        let change = toward(own_side, normal * change.x + normal.perp() * change.y);
        take_change(frame, mover, change, &mut self.scratch.moved);
        true
    }

    fn keep_loads(&mut self) {
        let (frame, island) = (&mut self.collision.frame, &self.scratch.island);
        for row in &island.solver.rows {
            let contact = &mut frame.contacts[frame.links[row.link].contact];
            contact.load = row.impulse.narrow().into();
            contact.flags |= ContactFlags::BORNE;
        }
        for (mover, change) in island.changes() {
            take_change(frame, mover, change, &mut self.scratch.moved);
        }
    }

    /// After everything has moved: stops the contacts that closed on the way from closing further.
    pub(super) fn stop_closing(&mut self) {
        self.scratch.seeds.clear();
        for row in 0..self.frame().contacts.count() {
            let contact = &self.frame().contacts[row];
            let rests = contact.is(ContactFlags::CLOSED)
                && self.frame().links[contact.link].is_open()
                && !contact.is(ContactFlags::UNDERFOOT)
                && !self.collision.is_press(contact, ContactFlags::CRUSHED)
                && !self.would_bounce(contact);
            if rests && self.collision.relative_motion(contact).dot(contact.normal) < -CLOSING {
                self.scratch.seeds.push(row);
            }
            self.collision.frame.contacts[row]
                .flags
                .set(ContactFlags::RESTING, rests);
        }

        self.scratch.island.begin_pass(&self.collision.frame);
        for place in 0..self.scratch.seeds.len() {
            let bond_of = |collision: &SceneCollision, contact: &Contact| {
                contact
                    .is(ContactFlags::RESTING)
                    .then(|| collision.velocity_bond(contact, 0.0, [0.0; 2]))
            };
            if self.solve_island_of(self.scratch.seeds[place], bond_of) {
                for (mover, change) in self.scratch.island.changes() {
                    let mover = &mut self.collision.frame.movers[mover];
                    mover.leave_with(without_noise(mover.motion + change));
                }
            }
        }
    }

    /// Returns `false` if this contact's island has been solved already.
    #[inline(always)]
    fn solve_island_of(
        &mut self,
        seed: u32,
        bond_of: impl Fn(&SceneCollision, &Contact) -> Option<Bond>,
    ) -> bool {
        let (collision, island) = (&*self.collision, &mut self.scratch.island);
        let frame = &collision.frame;
        let pushed = frame.free_mover_of(frame.contacts[seed].link);
        let is_new = island.grow(frame, pushed, |link| {
            bond_of(collision, frame.contacts.at(frame.links[link].contact)?)
        });
        if is_new {
            island.solver.solve(TOLERANCE, self.gravity);
        }
        is_new
    }

    /// Whether a contact closes faster than gravity alone would make it, and can bounce.
    #[inline(always)]
    fn would_bounce(&self, contact: &Contact) -> bool {
        self.frame().links[contact.link]
            .flags
            .contains(LinkFlags::BOUNCY)
            && {
                let approach = -self.collision.relative_motion(contact).dot(contact.normal);
                let sag = (self.fall(contact.movers[0]) - self.fall(contact.movers[1]))
                    .dot(contact.normal)
                    .abs();
                // A loaded contact in a pile trembles a little, and must not start bouncing.
                approach > sag * 1.001 + if contact.load[0] > 0.0 { FAST } else { NOISE }
            }
    }
}

/// Adds to a mover's motion what its loads do, and lists it if that may take it astray.
#[inline(always)]
fn take_change(frame: &mut Frame, mover: u32, change: DVec2, astray: &mut Vec<u32>) {
    if change != DVec2::ZERO {
        let row = &mut frame.movers[mover];
        row.motion = without_noise(row.motion + change);
        row.flags |= MoverFlags::LOADED;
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
    offset.length_squared() > room * room || mover.is(MoverFlags::JUMPED | MoverFlags::CHARACTER)
}

#[inline(always)]
fn without_noise(motion: DVec2) -> DVec2 {
    let clean = |value: f64| if value.abs() < NOISE { 0.0 } else { value };
    DVec2::new(clean(motion.x), clean(motion.y))
}
