//! Keeps the solver's own errors from giving an island energy or angular momentum.

use super::Substepper;
use super::bundle::{Bundle, Impulses};
use super::members::{linear, twist};
use crate::math::{DVec2, Vec2};
use crate::tolerances::{ENERGY_ROUNDING, GIVE, IN_LINE, TOUCH};

/// The members that have been pushed, taken as one body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk {
    mass: f64,
    center: DVec2,
    velocity: DVec2,
    /// These two are about its centre.
    inertia: f64,
    angular_momentum: f64,
    /// Of the motion of its members relative to its centre.
    energy: f64,
    /// An upright member takes any torque, so contacts may change the angular momentum.
    has_upright: bool,
}

impl Bulk {
    /// The energy of its members' motion relative to a rigid one about its centre.
    fn energy_beside(&self, velocity: DVec2, spin: f64) -> f64 {
        let slip = 0.5 * self.mass * (self.velocity - velocity).length_squared();
        self.energy + slip + spin * (0.5 * spin * self.inertia - self.angular_momentum)
    }

    /// The spin that gives it this angular momentum, if that is something to keep.
    fn spin_for(&self, angular_momentum: f64) -> f64 {
        if !self.has_upright && self.inertia > TOUCH * TOUCH * self.mass {
            angular_momentum / self.inertia
        } else {
            0.0
        }
    }
}

impl Substepper {
    fn is_in_bulk(&self, slot: usize) -> bool {
        self.members[slot].is_pushed && self.members[slot].is_movable()
    }

    fn center_of(&self, slot: usize) -> DVec2 {
        self.members[slot].center_at(&self.shifts[slot])
    }

    pub(super) fn bulk(&self) -> Bulk {
        let (mut sum, origin) = (Bulk::default(), self.members[1].center);
        for slot in (0..self.members.len()).filter(|&slot| self.is_in_bulk(slot)) {
            let (member, at) = (&self.members[slot], self.center_of(slot) - origin);
            let (velocity, spin) = (
                linear(&self.velocities[slot]),
                f64::from(self.velocities[slot][2]),
            );
            let mass = 1.0 / f64::from(member.inverse_mass);
            let inertia = member.inertia();
            sum.has_upright |= inertia == 0.0;
            sum.mass += mass;
            sum.center += at * mass;
            sum.velocity += velocity * mass;
            sum.inertia += inertia + mass * at.length_squared();
            sum.angular_momentum += inertia * spin + mass * at.cross(velocity);
            sum.energy += 0.5 * (mass * velocity.length_squared() + inertia * spin * spin);
        }
        if sum.mass == 0.0 {
            return sum;
        }
        let (center, velocity) = (sum.center / sum.mass, sum.velocity / sum.mass);
        Bulk {
            mass: sum.mass,
            center: origin + center,
            velocity,
            inertia: sum.inertia - sum.mass * center.length_squared(),
            angular_momentum: sum.angular_momentum - sum.mass * center.cross(velocity),
            energy: sum.energy - 0.5 * sum.mass * velocity.length_squared(),
            has_upright: sum.has_upright,
        }
    }

    /// Whether nothing immovable has taken momentum from the island.
    pub(super) fn is_adrift(&self) -> bool {
        !self.is_anchored(|contact| contact.is_touched)
    }

    /// The velocity at a point, and the spin, of the immovable things that hold the island, if they
    /// move as one.
    fn motion_of_hold(&self, at: DVec2) -> Option<(DVec2, f64)> {
        let touched = (self.contacts.iter())
            .filter(|contact| contact.is_with_wall() && contact.is_touched)
            .map(|contact| self.parts[contact.parts[1]].slot as usize);
        let joined = (1..self.members.len())
            .filter(|&slot| self.joints.is_anchored() && !self.members[slot].is_movable());
        let mut motions = touched.chain(joined).map(|slot| {
            let (velocity, lever) = (&self.velocities[slot], at - self.center_of(slot));
            let spin = f64::from(velocity[2]);
            (linear(velocity) + lever.perp() * spin, spin)
        });
        let first = motions.next()?;
        motions.all(|other| other == first).then_some(first)
    }

    /// The way along the one flat surface that holds the island, if nothing grips that.
    fn way_of_sliding(&self) -> Option<DVec2> {
        let mut ways = (self.contacts.iter())
            .filter(|contact| contact.is_with_wall() && contact.is_touched)
            .map(|contact| {
                let (bundle, lane) = self.bundles.at(contact.place);
                let Impulses {
                    normal, friction, ..
                } = &bundle.impulses;
                let grip = bundle.friction[lane] * (normal[0][lane] + normal[1][lane]);
                let way = Vec2::new(bundle.normal[0][lane], bundle.normal[1][lane])
                    .wide()
                    .perp();
                (friction[lane].abs() >= grip).then_some(way)
            });
        let first = ways.next().filter(|_| !self.joints.is_anchored())??;
        let is_alike = |way: Option<DVec2>| way.is_some_and(|way| way.dot(first) >= IN_LINE);
        ways.all(is_alike).then_some(first)
    }

    /// Its kinetic energy, and that less the work of its weight. Free substeps keep the second.
    #[inline]
    fn energies_of(&self, slot: usize) -> [f64; 2] {
        let (member, velocity) = (&self.members[slot], &self.velocities[slot]);
        if !member.is_movable() {
            return [0.0; 2];
        }
        let (weight, spin) = (Vec2::from(member.weight).wide(), f64::from(velocity[2]));
        let speed = self.frame + linear(velocity) + weight * (0.5 * self.pace.length);
        let mass = 1.0 / f64::from(member.inverse_mass);
        let kinetic = 0.5 * (mass * speed.length_squared() + member.inertia() * spin * spin);
        [
            kinetic,
            kinetic - mass * weight.dot(self.frame_shift() + linear(&self.shifts[slot])),
        ]
    }

    pub(super) fn note_energy(&mut self, slot: usize) {
        self.members[slot].energy = self.energies_of(slot)[1];
    }

    /// Whether anything but weight may give the island energy.
    pub(super) fn is_powered(&self) -> bool {
        let mut members = self.members.iter().zip(&self.velocities);
        members.any(|(member, velocity)| !member.is_movable() && *velocity != self.standstill())
            || self.joints.is_powered()
            || self.bundles.groups.iter().flatten().any(Bundle::is_powered)
    }

    /// The energy that has come from nowhere, beyond rounding.
    fn energy_gained(&self) -> f64 {
        let gains = (0..self.members.len())
            .filter(|&slot| self.is_in_bulk(slot))
            .map(|slot| {
                let [kinetic, energy] = self.energies_of(slot);
                energy - self.members[slot].energy - ENERGY_ROUNDING * kinetic
            });
        gains.sum()
    }

    /// A joint that snaps taut may overshoot, which counts as work too if it is above `least`.
    pub(super) fn note_gain(&mut self, least: f64) {
        // Or what a striker has given would count as a gain, and its own loss would not.
        self.note_pushed();
        let gain = self.energy_gained();
        if gain > self.work.max(least) && !self.is_powered() {
            self.work = gain;
        }
    }

    /// The most work that can wait to be taken back, since it throws no body further than [`GIVE`] in a
    /// step. A jam that gives way under a press can release far more at once.
    pub(super) fn idle_work(&self) -> f64 {
        0.5 * GIVE * GIVE / f64::from(self.most_inverse_mass)
    }

    /// Contacts that have not converged spring back. This slows the bodies by the energy that they gave,
    /// which also stills a deep pile within a swing or two.
    pub(super) fn take_back_work(&mut self) {
        if self.work <= 0.0 {
            return;
        }
        let bulk = self.bulk();
        // Only what holds the island can take its momenta, and only to its own motion.
        let (mut drift, rigid_spin) = (self.motion_of_hold(bulk.center))
            .unwrap_or((bulk.velocity, bulk.spin_for(bulk.angular_momentum)));
        // To slow a slide would be to add friction. A lone body has nothing to spring back from.
        if self.movables > 1
            && rigid_spin == 0.0
            && let Some(way) = self.way_of_sliding()
        {
            drift += way * (bulk.velocity - drift).dot(way);
        }
        let energy = bulk.energy_beside(drift, rigid_spin);
        let share = if energy > self.work {
            (1.0 - self.work / energy).sqrt()
        } else {
            0.0
        };
        self.blend(
            share,
            bulk.center,
            drift * (1.0 - share),
            rigid_spin * (1.0 - share),
        );
        self.work = 0.0;
    }

    /// Moving bodies apart as they pass each other has changed the angular momentum of their orbits.
    pub(super) fn restore_angular_momentum(&mut self, before: &Bulk) {
        let after = self.bulk();
        // A member that has joined since has brought its own.
        if after.mass == before.mass {
            let rigid_spin = after.spin_for(before.angular_momentum - after.angular_momentum);
            self.blend(1.0, after.center, DVec2::ZERO, rigid_spin);
        }
    }

    /// Leaves the bulk's members a share of their velocities, and adds those of a rigid motion.
    fn blend(&mut self, share: f64, center: DVec2, drift: DVec2, rigid_spin: f64) {
        for slot in 0..self.members.len() {
            if self.is_in_bulk(slot) {
                let own = self.velocities[slot];
                let rigid = drift + (self.center_of(slot) - center).perp() * rigid_spin;
                let mut spin = f64::from(own[2]);
                if self.members[slot].inverse_inertia > 0.0 {
                    spin = spin * share + rigid_spin;
                }
                self.velocities[slot] = twist(linear(&own) * share + rigid, spin);
            }
        }
        self.limit_speeds();
    }
}
