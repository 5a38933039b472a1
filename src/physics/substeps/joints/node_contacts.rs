//! Solves, along with a linkage's joints, the contacts by which heavier things press on it.
//!
//! A contact alone knows only the mass of the node that it touches. To stop a crate on a bridge, it
//! would take about as many iterations as the crate is heavier than one plank.

use super::elimination::{Vector, dot};
use super::linkage::{Linkage, Node};
use super::rows::Row;
use super::{Home, JointSolver};
use crate::physics::substeps::bundle::{AMPLE, Axis, Twist};
use crate::physics::substeps::bundles::{Bundles, Place};
use crate::physics::substeps::members::Member;
use crate::tolerances::LEAST_JOINT_WEIGHT;

/// One axis of such a contact. The heavier side is a mass along that axis, and nothing more.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeContact {
    place: Place,
    axis: Axis,
    /// The node's side of the contact.
    side: usize,
    pub node: usize,
    pub jacobian: Vector,
    /// The contact's rate if the node were still.
    offset: f64,
    /// Its impulse is what the joints add to the contact's.
    pub row: Row,
    pub wanted: f64,
}

impl NodeContact {
    pub fn new(place: Place, axis: Axis, side: usize, node: usize) -> Self {
        Self {
            place,
            axis,
            side,
            node,
            jacobian: Vector::default(),
            offset: 0.0,
            row: Row::default(),
            wanted: 0.0,
        }
    }

    #[inline(always)]
    pub fn aim(&mut self, nodes: &[Node]) {
        let rate = dot(&self.jacobian, &nodes[self.node].velocity);
        self.wanted = -self.row.weight * (rate + self.offset);
    }
}

impl JointSolver {
    /// Takes note of a new contact, if something heavier may press on a node by it.
    pub fn add_contact(&mut self, bundles: &Bundles, members: &[Member], place: Place) {
        let (bundle, lane) = bundles.at(place);
        let inverse_masses = bundle.inverse_masses.map(|lanes| lanes[lane]);
        let side = usize::from(inverse_masses[1] > inverse_masses[0]);
        let [node, other] = [side, 1 - side].map(|side| bundle.slots[side][lane] as usize);
        // The velocity of another node means nothing until its own joints have been solved.
        if inverse_masses[side] > inverse_masses[1 - side]
            && self.home_of(node).is_some()
            && !members[other].is_joined
        {
            self.uneven_contacts.push((place, side));
        }
    }

    /// Gives the linkages those of the contacts that push now.
    pub fn list_contacts(&mut self, bundles: &Bundles, members: &[Member]) {
        if self.uneven_contacts.is_empty() {
            return;
        }
        self.drop_contacts();
        self.shares.clear();
        self.shares.resize(members.len(), 0);
        for &(place, side) in &self.uneven_contacts {
            let (bundle, lane) = bundles.at(place);
            let Some(Home { linkage, node }) = self.home_of(bundle.slots[side][lane] as usize)
            else {
                continue;
            };
            for axis in bundle.bearing_axes(lane) {
                self.shares[bundle.slots[1 - side][lane] as usize] += 1;
                (self.linkages[linkage].contacts).push(NodeContact::new(place, axis, side, node));
            }
        }
        for linkage in &mut self.linkages[..self.arranged] {
            linkage.weigh_contacts(bundles, &self.shares);
        }
    }

    /// A taut bridge that was pushed off a heavy crate would be put back in it as its joints were closed.
    pub fn even_out_contacts(&self, bundles: &mut Bundles) {
        for &(place, _) in &self.uneven_contacts {
            bundles.even_out(place);
        }
    }

    pub fn drop_contacts(&mut self) {
        for linkage in self.linkages_mut() {
            linkage.is_factored &= linkage.contacts.is_empty();
            linkage.contacts.clear();
        }
    }
}

impl Linkage {
    /// `shares` is by slot: how many node contacts divide the body's mass among them.
    pub(super) fn weigh_contacts(&mut self, bundles: &Bundles, shares: &[u32]) {
        for contact in &mut self.contacts {
            let ((bundle, lane), other) = (bundles.at(contact.place), 1 - contact.side);
            let [own, theirs] =
                [contact.side, other].map(|side| bundle.jacobian(lane, contact.axis, side));
            let response = dot(&theirs, &bundle.response(lane, other, theirs));
            let share = f64::from(shares[bundle.slots[other][lane] as usize]);
            let most = LEAST_JOINT_WEIGHT * self.constraints[0].scales[0];
            (contact.jacobian, contact.row.weight) = (own, (1.0 / (share * response)).min(most));
            self.is_factored = false;
        }
    }

    /// Starts each from what its lane bears.
    pub(super) fn read_contacts(&mut self, bundles: &Bundles, velocities: &[Twist]) {
        for contact in &mut self.contacts {
            let ((bundle, lane), other) = (bundles.at(contact.place), 1 - contact.side);
            let velocity = &velocities[bundle.slots[other][lane] as usize];
            let velocity = std::array::from_fn(|axis| velocity[axis].into());
            let bias = bundle.bias(lane, contact.axis);
            contact.offset =
                dot(&bundle.jacobian(lane, contact.axis, other), &velocity) + f64::from(bias);
            // Masses at opposite ends of their limits can overflow the impulses.
            let leeway = match bundle.leeway(lane, contact.axis) {
                [low, high] if bias < AMPLE && low <= high => [low, high],
                _ => [0.0; 2],
            };
            let is_free = leeway[0] < 0.0 && leeway[1] > 0.0;
            self.is_factored &= contact.row.is_free == is_free;
            contact.row.bounds = leeway.map(|impulse| f64::from(impulse) / self.length);
            (contact.row.impulse, contact.row.is_free) = (0.0, is_free);
        }
    }

    /// Gives each lane, and its heavier side, the impulse that the node has had.
    pub(super) fn write_contacts(&self, bundles: &mut Bundles, velocities: &mut [Twist]) {
        for contact in &self.contacts {
            let (bundle, lane) = bundles.at_mut(contact.place);
            let [low, high] = contact.row.bounds.map(|force| force * self.length);
            // The rounds may have run out before it was held at a bound.
            let impulse = contact.row.impulse.clamp(low, high);
            bundle.add_impulse(lane, contact.axis, impulse as f32);
            for (side, impulse) in [
                (contact.side, impulse - contact.row.impulse),
                (1 - contact.side, impulse),
            ] {
                let change = bundle.response(lane, side, bundle.jacobian(lane, contact.axis, side));
                let velocity = &mut velocities[bundle.slots[side][lane] as usize];
                for (part, change) in velocity.iter_mut().zip(change) {
                    *part += (change * impulse) as f32;
                }
            }
        }
    }
}
