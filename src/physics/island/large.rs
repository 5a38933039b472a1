//! Finds the large islands of a step: those with too many contacts to be solved exactly.

use crate::math::DVec2;
use crate::storage::{Both, RowIndex, reserve_snugly};
use crate::tolerances::{LARGE_ISLAND_CONTACTS, LEVEL, LONGEST_LINE};
use crate::world::{BodyIndex, Contact, ContactIndex, StepContext};

/// Marks an island that has no contact yet.
const UNSEEN: u32 = u32::MAX;

/// Marks an island whose contacts point more than one way, or along gravity.
const BENT: u32 = UNSEEN - 1;

#[derive(Clone, Copy, Debug)]
struct Tally {
    contacts: u32,
    /// A contact whose normal all the island's are parallel to, `UNSEEN`, or `BENT`.
    line: u32,
}

impl Tally {
    const EMPTY: Self = Self {
        contacts: 0,
        line: UNSEEN,
    };

    /// A straight row is better off with the exact solver, which can propagate a shock from its
    /// end.
    #[inline(always)]
    fn is_large_island(self) -> bool {
        self.contacts
            >= if self.line == BENT {
                LARGE_ISLAND_CONTACTS
            } else {
                LONGEST_LINE
            }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Members {
    /// A bit for each body.
    seen: Vec<u64>,
    /// By body: an earlier body of its island. The first, the island's root, names itself.
    parents: Vec<u32>,
    /// By root.
    tallies: Vec<Tally>,
    /// By body: its slot in the solver, or 0.
    pub slots: Vec<u32>,
    /// The body in each slot from 1 on, and the number of its large island.
    pub list: Vec<(BodyIndex, u32)>,
    pub large_island_count: usize,
}

impl Members {
    /// Lists the bodies of every large island, and returns whether there are any.
    pub fn find(&mut self, context: &StepContext, up: DVec2) -> bool {
        let joins = |(_, contact): &(u32, &Contact)| {
            contact.is_closed() & context.candidates[contact.candidate].pushes_both()
        };
        let joining = || (0..).zip(context.contacts.iter()).filter(joins);
        if !self.are_tangled(context, joining().map(|(_, contact)| contact.bodies)) {
            return false;
        }
        self.parents.clear();
        reserve_snugly(&mut self.parents, context.bodies.len());
        self.parents.extend(0..context.bodies.len() as u32);
        joining().for_each(|(_, contact)| _ = join(&mut self.parents, contact.bodies));
        self.flatten();

        self.tallies.clear();
        reserve_snugly(&mut self.tallies, context.bodies.len());
        self.tallies.resize(context.bodies.len(), Tally::EMPTY);
        let mut has_large_island = false;
        for (row, contact) in joining() {
            let tally = &mut self.tallies[self.parents[contact.bodies[0].get()] as usize];
            let is_along = |other: DVec2| contact.normal.dot(other).abs() > LEVEL;
            tally.contacts += 1;
            if tally.line != BENT {
                let is_straight = tally.line == UNSEEN
                    || is_along(context.contacts[ContactIndex(tally.line)].normal);
                tally.line = if is_straight && !is_along(up) {
                    row
                } else {
                    BENT
                };
            }
            has_large_island |= tally.is_large_island();
        }
        if has_large_island {
            self.number();
            self.add_arrivals(context);
        }
        has_large_island
    }

    /// A quick test that fails for scattered contacts. In a large island, about half of them or
    /// more share a body with an earlier one, in whatever order they come.
    fn are_tangled(
        &mut self,
        context: &StepContext,
        contacts: impl Iterator<Item = [BodyIndex; 2]>,
    ) -> bool {
        self.seen.clear();
        self.seen.resize(context.bodies.len().div_ceil(64), 0);
        let mut sharing = contacts.filter(|bodies| {
            bodies.iter().fold(false, |is_shared, &body| {
                let (word, bit) = (&mut self.seen[body.get() / 64], 1 << (body.get() % 64));
                is_shared | (std::mem::replace(word, *word | bit) & bit != 0)
            })
        });
        sharing
            .nth(LARGE_ISLAND_CONTACTS as usize / 2 - 2)
            .is_some()
    }

    /// What is about to hit a large island joins it, with all that it touches, so that it can push.
    fn add_arrivals(&mut self, context: &StepContext) {
        let mut has_grown = false;
        for body in context
            .bodies
            .indices()
            .filter(|&body| self.slots[body.get()] == 0)
        {
            for (candidate, side) in context.candidates_of(body) {
                let (row, bodies) = (&context.candidates[candidate], context.bodies_of(candidate));
                if row.threatens() && row.pushes_both() && self.slots[bodies[1 - side].get()] != 0 {
                    self.tallies[join(&mut self.parents, bodies)] = Tally {
                        contacts: LARGE_ISLAND_CONTACTS,
                        line: BENT,
                    };
                    has_grown = true;
                }
            }
        }
        if has_grown {
            self.flatten();
            self.number();
        }
    }

    /// Points every body at its root. Parents come first, so one pass does it.
    fn flatten(&mut self) {
        for body in 0..self.parents.len() {
            self.parents[body] = self.parents[self.parents[body] as usize];
        }
    }

    fn number(&mut self) {
        self.list.clear();
        self.slots.clear();
        self.slots.resize(self.parents.len(), 0);
        self.large_island_count = 0;
        for (body, &root) in (0..).zip(&self.parents) {
            let large_island = match self.slots[root as usize] {
                0 if root == body && self.tallies[root as usize].is_large_island() => {
                    self.large_island_count += 1;
                    self.large_island_count as u32 - 1
                }
                0 => continue,
                slot => self.list[slot as usize - 1].1,
            };
            self.list.push((BodyIndex(body), large_island));
            self.slots[body as usize] = self.list.len() as u32;
        }
    }

    /// The large island that a constraint is in. At least one of its bodies is a member.
    #[inline(always)]
    pub fn large_island_of(&self, [first, second]: [u32; 2]) -> usize {
        self.list[first.max(second) as usize - 1].1 as usize
    }
}

/// Returns the joined island's root.
#[inline(always)]
fn join(parents: &mut [u32], bodies: [BodyIndex; 2]) -> usize {
    let [a, b] = bodies.both(|BodyIndex(mut body)| {
        while parents[body as usize] != body {
            let grandparent = parents[parents[body as usize] as usize];
            (parents[body as usize], body) = (grandparent, grandparent);
        }
        body
    });
    parents[a.max(b) as usize] = a.min(b);
    a.min(b) as usize
}
