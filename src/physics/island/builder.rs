//! Gathers bodies that push on each other, so that each group is solved alone.

use crate::math::DVec2;
use crate::physics::solver::{Row, Solver};
use crate::storage::{RowIndex, reserve_snugly};
use crate::world::{BodyIndex, CandidateIndex, Frame};

/// What a link asks of its two movers: that their changes differ by `need` along the normal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bond {
    pub movers: [BodyIndex; 2],
    pub normal: DVec2,
    /// Along the normal at least, and across it as far as friction allows.
    pub need: DVec2,
    pub friction: f64,
    pub load: [f32; 2],
}

impl Bond {
    pub fn unloaded(movers: [BodyIndex; 2]) -> Self {
        Self {
            movers,
            ..Self::default()
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Island {
    pub solver: Solver,
    /// Every mover that this pass has reached. The island under way is the tail.
    reached: Vec<BodyIndex>,
    first: usize,
    /// By mover: its place in `reached`, plus one.
    places: Vec<u32>,
}

impl Island {
    /// Forgets which movers have been in an island.
    pub fn begin_pass(&mut self, frame: &Frame) {
        self.reached
            .drain(..)
            .for_each(|mover| self.places[mover.get()] = 0);
        self.first = 0;
        self.fit(frame);
    }

    fn fit(&mut self, frame: &Frame) {
        if self.places.len() < frame.movers.len() {
            reserve_snugly(&mut self.places, frame.movers.len());
            self.places.resize(self.places.capacity(), 0);
        }
    }

    /// Fills the solver with all that is bonded to `seed`. Returns `false` if the seed cannot
    /// move, or has been in an island of this pass.
    #[inline(always)]
    pub fn grow(
        &mut self,
        frame: &Frame,
        seed: BodyIndex,
        mut bond_of: impl FnMut(CandidateIndex) -> Option<Bond>,
    ) -> bool {
        self.fit(frame);
        if self.places[seed.get()] != 0 || !frame.movers[seed].is_free() {
            return false;
        }
        self.solver.clear();
        self.first = self.reached.len();
        self.body_of(frame, seed);
        let mut next = self.first;
        while let Some(&mover) = self.reached.get(next) {
            next += 1;
            for (link, side) in frame.links_of(mover) {
                if !frame.links[link].threatens() {
                    continue;
                }
                // The side that was reached first has offered this link already.
                let other = frame.proxies[frame.links[link].proxies[1 - side]].mover;
                if (1..next as u32).contains(&self.places[other.get()]) {
                    continue;
                }
                let Some(bond) = bond_of(link) else { continue };
                // Both are zero if the only side that is pushed has been solved with a heap.
                let mobilities = frame.mobilities(link, bond.movers);
                if mobilities != [0.0; 2] {
                    let bodies = [
                        self.body_of(frame, bond.movers[0]),
                        self.body_of(frame, bond.movers[1]),
                    ];
                    self.solver
                        .rows
                        .push(Row::new(link, bodies, mobilities, &bond));
                }
            }
        }
        true
    }

    /// The solver's body 0 stands for everything that cannot move.
    #[inline(always)]
    fn body_of(&mut self, frame: &Frame, mover: BodyIndex) -> u32 {
        if !frame.movers[mover].is_free() {
            return 0;
        }
        if self.places[mover.get()] == 0 {
            self.reached.push(mover);
            self.places[mover.get()] = self.reached.len() as u32;
            self.solver.changes.push(DVec2::ZERO);
        }
        self.places[mover.get()] - self.first as u32
    }

    pub fn movers(&self) -> impl Iterator<Item = BodyIndex> {
        self.reached[self.first..].iter().copied()
    }

    /// Each mover, with the change that the solver found for it.
    pub fn changes(&self) -> impl Iterator<Item = (BodyIndex, DVec2)> {
        self.movers().zip(self.solver.changes[1..].iter().copied())
    }
}
