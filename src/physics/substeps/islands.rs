//! Shares a step's islands among threads.
//!
//! Islands are committed in one order. Threads draft them beforehand, each as if it came first. A draft
//! counts only if no earlier island has changed what it read. Any other island is solved in its turn,
//! so every count of threads gives the same bits.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Substepper;
use super::access::Access;
use super::outcome::Span;
use crate::physics::step::Step;
use crate::tolerances::LEAST_DRAFTED;
use crate::workers::Workers;
use crate::world::BodyIndex;

/// What one thread works with. The alignment keeps two out of one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Drafter {
    solver: Substepper,
    /// With the places of their leaders, in order, and how many have had their turn.
    drafts: Vec<(usize, Span)>,
    passed: usize,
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
        let mut islands = std::mem::take(&mut self.scratch.islands);
        islands.draft(self, workers);
        for place in 0..self.scratch.leaders.len() {
            if !islands.commit_draft(self, place) {
                let leader = self.scratch.leaders[place];
                self.prefetch_island(leader);
                islands.solve(self, leader.body);
            }
        }
        // Impacts may have brought in more.
        for place in 0..self.scratch.articulated.len() {
            islands.solve(self, self.scratch.articulated[place]);
        }
        self.scratch.islands = islands;
    }
}

impl Islands {
    fn solve(&mut self, step: &mut Step<'_>, seed: BodyIndex) {
        if !step.scratch.committed.contains(seed) {
            self.solver.forget_outcomes();
            if let Some(span) = self.solver.solve_island(&mut Access::Sole(step), seed) {
                step.commit(&self.solver.outcomes, &span);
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
            drafter.passed = 0;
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
            for place in places.take_while(|&place| place < leaders.len()) {
                let (leader, is_given_up) = (leaders[place], false);
                let mut access = Access::Shared { step, is_given_up };
                if leader.size > most {
                    continue;
                }
                step.prefetch_island(leader);
                if let Some(span) = drafter.solver.solve_island(&mut access, leader.body) {
                    drafter.drafts.push((place, span));
                }
            }
        });
    }

    /// Returns `false` if this leader has no draft that counts.
    fn commit_draft(&mut self, step: &mut Step<'_>, place: usize) -> bool {
        for drafter in &mut self.drafters {
            if let Some((own, span)) = drafter.drafts.get(drafter.passed)
                && *own == place
            {
                drafter.passed += 1;
                let is_current = step.is_current(&drafter.solver.outcomes, span);
                if is_current {
                    step.commit(&drafter.solver.outcomes, span);
                }
                return is_current;
            }
        }
        false
    }
}
