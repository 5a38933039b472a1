//! Removes the closing speed of bodies that touch, with friction.

use super::impacts::FAST;
use super::island::Bond;
use super::step::Step;
use crate::collision::frame::{Contact, ContactFlags, KEEP_TOUCH, LinkFlags, Mover, MoverFlags};
use crate::collision::{MARGIN, SceneCollision};
use crate::math::DVec2;
use crate::shape::TOUCH;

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
            friction: self.friction(contact.link, contact.movers),
            load,
        }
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
            let bond_of = |collision: &SceneCollision, contact: &Contact| {
                let room = if contact.gap > TOUCH as f32 {
                    contact.gap.into()
                } else {
                    0.0
                };
                contact
                    .is(ContactFlags::RESTING)
                    .then(|| collision.velocity_bond(contact, room, contact.load))
            };
            if self.frame().contacts[seed].is(ContactFlags::RESTING)
                && self.solve_island_of(seed, bond_of)
            {
                self.keep_loads();
            }
        }
        (0..self.scratch.moved.len()).for_each(|place| self.repath(self.scratch.moved[place]));
    }

    fn keep_loads(&mut self) {
        let (frame, island) = (&mut self.collision.frame, &self.scratch.island);
        for row in &island.solver.rows {
            frame.contacts[frame.links[row.link].contact].load =
                [row.impulse.x as f32, row.impulse.y as f32];
        }
        for (mover, change) in island
            .changes()
            .filter(|(_, change)| *change != DVec2::ZERO)
        {
            let row = &mut frame.movers[mover];
            row.motion = without_noise(row.motion + change);
            row.flags |= MoverFlags::LOADED;
            let may_stray = strays(row, change);
            frame.doubt_links(mover);
            if may_stray {
                self.scratch.moved.push(mover);
            }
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
