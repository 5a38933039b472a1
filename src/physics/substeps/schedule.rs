//! Which island each body is in, and which islands have yet to be solved.
//!
//! A bounce may send a body into another island, and the two must then be solved as one. So none is
//! committed until all are solved. It is always the smaller of the two that gives way, which bounds
//! how much is solved twice.

use std::collections::VecDeque;

use super::outcome::Span;
use crate::storage::{RowIndex, Rows, index_types};
use crate::world::BodyIndex;

index_types! {
    /// A row of `Schedule::islands`. Those of the leaders come first.
    IslandIndex,
}

/// Where an island's outcome is.
#[derive(Clone, Debug)]
pub(super) struct Solution {
    /// The thread that holds it, if it was a draft.
    pub drafter: Option<usize>,
    pub span: Span,
}

#[derive(Debug)]
enum State {
    Waiting,
    Solved(Solution),
    /// Its bodies have gone to another island, or will.
    Over,
}

#[derive(Debug)]
struct ScheduledIsland {
    seed: BodyIndex,
    /// How many bodies it is known to have.
    size: usize,
    state: State,
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    islands: Rows<IslandIndex, ScheduledIsland>,
    /// By body.
    holders: Vec<IslandIndex>,
    queue: VecDeque<IslandIndex>,
}

impl Schedule {
    pub(super) fn clear(&mut self) {
        self.islands.clear();
        self.holders.clear();
    }

    /// Queues an island, with those of its bodies that are known.
    pub(super) fn add(&mut self, seed: BodyIndex, size: usize, bodies: &[BodyIndex]) {
        let state = State::Waiting;
        let island = self.islands.add(ScheduledIsland { seed, size, state });
        bodies.iter().for_each(|&body| _ = self.hold(body, island));
        self.queue.push_back(island);
    }

    /// Returns the island that held it before.
    #[inline(always)]
    fn hold(&mut self, body: BodyIndex, island: IslandIndex) -> IslandIndex {
        if self.holders.len() <= body.get() {
            self.holders.resize(2 * body.get() + 1, IslandIndex::NONE);
        }
        std::mem::replace(&mut self.holders[body.get()], island)
    }

    #[inline(always)]
    pub(super) fn holder(&self, body: BodyIndex) -> IslandIndex {
        (self.holders.get(body.get())).map_or(IslandIndex::NONE, |&island| island)
    }

    pub(super) fn is_solved(&self, body: BodyIndex) -> bool {
        (self.islands.at(self.holder(body)))
            .is_some_and(|island| matches!(island.state, State::Solved(_)))
    }

    /// The island that one of this size must give way to, if it reaches this body.
    #[inline(always)]
    pub(super) fn larger_holder(&self, body: BodyIndex, size: usize) -> Option<IslandIndex> {
        let holder = self.holder(body);
        (self.islands.at(holder))
            .filter(|island| island.size > size && !matches!(island.state, State::Over))
            .map(|_| holder)
    }

    /// The next island to solve, with its seed and size.
    pub(super) fn next(&mut self) -> Option<(IslandIndex, BodyIndex, usize)> {
        let index = self.queue.pop_front()?;
        let island = &mut self.islands[index];
        island.state = State::Over;
        Some((index, island.seed, island.size))
    }

    /// Has an island solved again if it was already, since it has gained a neighbour.
    pub(super) fn reopen(&mut self, index: IslandIndex) {
        let state = std::mem::replace(&mut self.islands[index].state, State::Waiting);
        if matches!(state, State::Solved(_)) {
            self.queue.push_back(index);
        }
    }

    /// Keeps a solution, in place of any that its bodies had.
    pub(super) fn keep(
        &mut self,
        seed: BodyIndex,
        solution: Solution,
        bodies: impl ExactSizeIterator<Item = BodyIndex>,
    ) {
        let (size, state) = (bodies.len(), State::Solved(solution));
        let island = self.islands.add(ScheduledIsland { seed, size, state });
        for body in bodies {
            let holder = self.hold(body, island);
            if let Some(holder) = self.islands.at_mut(holder) {
                holder.state = State::Over;
            }
        }
    }

    pub(super) fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.islands
            .iter()
            .filter_map(|island| match &island.state {
                State::Solved(solution) => Some(solution),
                _ => None,
            })
    }
}
