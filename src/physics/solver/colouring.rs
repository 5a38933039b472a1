//! Orders an island's constraints so that neighbours in the list share no body.
//!
//! The CPU then works on several at once. In the order that they were found, each would wait for
//! the one before.

use super::constraint::{ContactConstraint, Solver};
use crate::storage::counts_to_starts;

/// The last colour takes whatever is left, as round a raft with a crowd on it.
const COLOURS: usize = u32::BITS as usize + 1;

#[derive(Debug, Default)]
pub(super) struct Colouring {
    /// By slot: a bit for each colour that the body has.
    taken: Vec<u32>,
    /// By constraint.
    colours: Vec<u8>,
    order: Vec<u32>,
    spare: Vec<ContactConstraint>,
}

impl Solver {
    pub fn colour(&mut self) {
        if self.is_cluster() {
            return;
        }
        let Colouring {
            taken,
            colours,
            order,
            spare,
        } = &mut self.colouring;
        taken.clear();
        taken.resize(self.changes.len(), 0);
        let mut starts = [0; COLOURS];
        colours.clear();
        colours.extend(self.constraints.iter().map(|constraint| {
            let [first, second] = constraint.slots.map(|slot| slot as usize);
            let colour = (taken[first] | taken[second]).trailing_ones();
            let bit = 1_u32.unbounded_shl(colour);
            taken[first] |= bit;
            taken[second] |= bit;
            taken[0] = 0;
            starts[colour as usize] += 1;
            colour as u8
        }));
        counts_to_starts(&mut starts);
        order.resize(colours.len(), 0);
        for (index, &colour) in (0..).zip(colours.iter()) {
            order[starts[usize::from(colour)] as usize] = index;
            starts[usize::from(colour)] += 1;
        }
        spare.clear();
        spare.reserve(self.constraints.capacity());
        spare.extend(order.iter().map(|&index| self.constraints[index as usize]));
        std::mem::swap(&mut self.constraints, spare);
    }
}
