//! Finds the heaps of a step: the islands that are too large to be solved exactly.

use crate::math::DVec2;
use crate::storage::{Both, RowIndex, reserve_snugly};
use crate::tolerances::{HEAP_CONTACTS, LEVEL, LONGEST_LINE};
use crate::world::{BodyIndex, Contact, ContactIndex, Frame};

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

    /// A straight row is better off with the exact solver, which can prop it up from its end.
    #[inline(always)]
    fn is_heap(self) -> bool {
        self.contacts
            >= if self.line == BENT {
                HEAP_CONTACTS
            } else {
                LONGEST_LINE
            }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Members {
    /// A bit for each mover.
    seen: Vec<u64>,
    /// By mover: an earlier mover of its island. The first, the island's root, names itself.
    parents: Vec<u32>,
    /// By root.
    tallies: Vec<Tally>,
    /// By mover: its body in the solver, or 0.
    pub bodies: Vec<u32>,
    /// The mover of each body from 1 on, and the number of its heap.
    pub list: Vec<(BodyIndex, u32)>,
    pub heap_count: usize,
}

impl Members {
    /// Lists the bodies of every heap, and returns whether there are any.
    pub fn find(&mut self, frame: &Frame, up: DVec2) -> bool {
        let joins = |(_, contact): &(u32, &Contact)| {
            contact.is_closed() & frame.links[contact.link].pushes_both()
        };
        let joining = || (0..).zip(frame.contacts.iter()).filter(joins);
        if !self.are_tangled(frame, joining().map(|(_, contact)| contact.movers)) {
            return false;
        }
        self.parents.clear();
        reserve_snugly(&mut self.parents, frame.movers.len());
        self.parents.extend(0..frame.movers.len() as u32);
        joining().for_each(|(_, contact)| _ = join(&mut self.parents, contact.movers));
        self.flatten();

        self.tallies.clear();
        reserve_snugly(&mut self.tallies, frame.movers.len());
        self.tallies.resize(frame.movers.len(), Tally::EMPTY);
        let mut has_heap = false;
        for (row, contact) in joining() {
            let tally = &mut self.tallies[self.parents[contact.movers[0].get()] as usize];
            let is_along = |other: DVec2| contact.normal.dot(other).abs() > LEVEL;
            tally.contacts += 1;
            if tally.line != BENT {
                let is_straight = tally.line == UNSEEN
                    || is_along(frame.contacts[ContactIndex(tally.line)].normal);
                tally.line = if is_straight && !is_along(up) {
                    row
                } else {
                    BENT
                };
            }
            has_heap |= tally.is_heap();
        }
        if has_heap {
            self.number();
            self.add_arrivals(frame);
        }
        has_heap
    }

    /// A quick test that fails for scattered contacts. In a heap, about half of them or more
    /// share a body with an earlier one, in whatever order they come.
    fn are_tangled(
        &mut self,
        frame: &Frame,
        contacts: impl Iterator<Item = [BodyIndex; 2]>,
    ) -> bool {
        self.seen.clear();
        self.seen.resize(frame.movers.len().div_ceil(64), 0);
        let mut sharing = contacts.filter(|movers| {
            movers.iter().fold(false, |is_shared, &mover| {
                let (word, bit) = (&mut self.seen[mover.get() / 64], 1 << (mover.get() % 64));
                is_shared | (std::mem::replace(word, *word | bit) & bit != 0)
            })
        });
        sharing.nth(HEAP_CONTACTS as usize / 2 - 2).is_some()
    }

    /// What is about to hit a heap joins it, with all that it touches, so that it can push.
    fn add_arrivals(&mut self, frame: &Frame) {
        let mut has_grown = false;
        for mover in frame
            .movers
            .indices()
            .filter(|&mover| self.bodies[mover.get()] == 0)
        {
            for (link, side) in frame.links_of(mover) {
                let (row, movers) = (&frame.links[link], frame.movers_of(link));
                if row.threatens() && row.pushes_both() && self.bodies[movers[1 - side].get()] != 0
                {
                    self.tallies[join(&mut self.parents, movers)] = Tally {
                        contacts: HEAP_CONTACTS,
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

    /// Points every mover at its root. Parents come first, so one pass does it.
    fn flatten(&mut self) {
        for mover in 0..self.parents.len() {
            self.parents[mover] = self.parents[self.parents[mover] as usize];
        }
    }

    fn number(&mut self) {
        self.list.clear();
        self.bodies.clear();
        self.bodies.resize(self.parents.len(), 0);
        self.heap_count = 0;
        for (mover, &root) in (0..).zip(&self.parents) {
            let heap = match self.bodies[root as usize] {
                0 if root == mover && self.tallies[root as usize].is_heap() => {
                    self.heap_count += 1;
                    self.heap_count as u32 - 1
                }
                0 => continue,
                body => self.list[body as usize - 1].1,
            };
            self.list.push((BodyIndex(mover), heap));
            self.bodies[mover as usize] = self.list.len() as u32;
        }
    }

    /// The heap that a row is in. At least one of its bodies is a member.
    #[inline(always)]
    pub fn heap_of(&self, [first, second]: [u32; 2]) -> usize {
        self.list[first.max(second) as usize - 1].1 as usize
    }
}

/// Returns the joined island's root.
#[inline(always)]
fn join(parents: &mut [u32], movers: [BodyIndex; 2]) -> usize {
    let [a, b] = movers.both(|BodyIndex(mut mover)| {
        while parents[mover as usize] != mover {
            let grandparent = parents[parents[mover as usize] as usize];
            (parents[mover as usize], mover) = (grandparent, grandparent);
        }
        mover
    });
    parents[a.max(b) as usize] = a.min(b);
    a.min(b) as usize
}
