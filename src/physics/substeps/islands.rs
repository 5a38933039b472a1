//! Solves a step's islands, and shares them among threads.
//!
//! Islands have their turns in one order. Threads draft them beforehand, each as if it came first. A
//! draft counts only if no earlier island has changed what it read. Any other island is solved in its
//! turn, so every count of threads gives the same bits.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Substepper;
use super::access::Access;
use super::outcome::{Outcomes, Span};
use super::schedule::{IslandIndex, Solution};
use crate::physics::step::Step;
use crate::storage::RowIndex;
use crate::workers::Workers;

/// Islands are shared among threads if they have this many bodies in all. Fewer are solved in less
/// time than a thread takes to wake.
const LEAST_DRAFTED: usize = 128;

/// What one thread works with. The alignment keeps two out of one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Drafter {
    solver: Substepper,
    /// The last is the next to have its turn.
    drafts: Vec<(IslandIndex, Span)>,
}

#[derive(Debug, Default)]
pub(crate) struct Islands {
    solver: Substepper,
    drafters: Vec<Drafter>,
}

impl Step<'_> {
    /// Solves the islands that have a joint in them, or something that turns.
    pub fn substep_articulated(&mut self, workers: &Workers) {
        self.scratch.committed.clear();
        self.seed_articulated();
        if self.scratch.articulated.is_empty() {
            return;
        }
        // The largest go last, so that they seldom have to be solved again.
        let scratch = &mut *self.scratch;
        (scratch.leaders).sort_unstable_by_key(|leader| (leader.size, leader.first));
        scratch.schedule.clear();
        for leader in &scratch.leaders {
            let bodies = leader.bodies(&scratch.deferred.bodies);
            scratch.schedule.add(leader.body, leader.size, bodies);
        }
        let mut islands = std::mem::take(&mut scratch.islands);
        islands.solver.forget_outcomes();
        islands.draft(self, workers);
        islands.solve_queued(self);
        // Impacts may have brought in more. The second time, they give way to none.
        for size in [1, usize::MAX] {
            let scratch = &mut *self.scratch;
            for &seed in &scratch.articulated {
                if !scratch.schedule.is_solved(seed) {
                    scratch.schedule.add(seed, size, &[]);
                }
            }
            islands.solve_queued(self);
        }

        let schedule = std::mem::take(&mut self.scratch.schedule);
        for solution in schedule.solutions() {
            self.commit(islands.outcomes_of(solution), &solution.span);
        }
        (self.scratch.islands, self.scratch.schedule) = (islands, schedule);
    }
}

impl Islands {
    fn outcomes_of(&self, solution: &Solution) -> &Outcomes {
        match solution.drafter {
            Some(drafter) => &self.drafters[drafter].solver.outcomes,
            None => &self.solver.outcomes,
        }
    }

    fn solve_queued(&mut self, step: &mut Step<'_>) {
        while let Some((island, seed, size)) = step.scratch.schedule.next() {
            let draft = self.take_draft(step, island);
            if step.scratch.schedule.is_solved(seed) {
                continue;
            }
            let solution = draft.or_else(|| {
                if let Some(leader) = step.scratch.leaders.get(island.get()) {
                    step.prefetch_island(leader);
                }
                let span = (self.solver).solve_island(&mut Access::Sole(step), seed, size)?;
                Some(Solution {
                    drafter: None,
                    span,
                })
            });
            if let Some(solution) = solution {
                let bodies =
                    self.outcomes_of(&solution).bodies[solution.span.bodies.clone()].iter();
                (step.scratch.schedule).keep(seed, solution, bodies.map(|outcome| outcome.body));
            } else if let Some(larger) = self.solver.gives_way_to {
                step.scratch.schedule.reopen(larger);
            }
        }
    }

    fn draft(&mut self, step: &Step<'_>, workers: &Workers) {
        if workers.count() == 1 {
            return self.drafters.clear();
        }
        self.drafters.resize_with(workers.count(), Drafter::default);
        for drafter in &mut self.drafters {
            drafter.solver.forget_outcomes();
            drafter.drafts.clear();
        }
        let leaders = &step.scratch.leaders;
        let sizes = || leaders.iter().map(|leader| leader.size);
        // Drafting an island that has most of the bodies would gain little, and may be in vain.
        let most = sizes().sum::<usize>() / 2;
        if sizes().filter(|&size| size <= most).sum::<usize>() < LEAST_DRAFTED {
            return;
        }

        let (next, bite) = (
            AtomicUsize::new(0),
            leaders.len().div_ceil(32 * workers.count()),
        );
        workers.share(&mut self.drafters, |_, drafter| {
            let firsts = std::iter::repeat_with(|| next.fetch_add(bite, Ordering::Relaxed));
            let places = firsts.flat_map(|first| first..first + bite);
            // The largest go first here, so that the threads end together.
            for place in places.map_while(|place| leaders.len().checked_sub(place + 1)) {
                let (leader, is_given_up) = (&leaders[place], false);
                let mut access = Access::Shared { step, is_given_up };
                if leader.size > most {
                    continue;
                }
                step.prefetch_island(leader);
                if let Some(span) =
                    (drafter.solver).solve_island(&mut access, leader.body, leader.size)
                {
                    drafter.drafts.push((IslandIndex::new(place), span));
                }
            }
        });
    }

    /// The island's draft, if it has one that counts.
    fn take_draft(&mut self, step: &Step<'_>, island: IslandIndex) -> Option<Solution> {
        let mut drafters = self.drafters.iter_mut().enumerate();
        drafters.find_map(|(place, drafter)| {
            let (_, span) = drafter.drafts.pop_if(|(own, _)| *own == island)?;
            let is_current = step.is_current(island, &drafter.solver.outcomes, &span);
            is_current.then_some(Solution {
                drafter: Some(place),
                span,
            })
        })
    }
}
