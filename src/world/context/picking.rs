//! Lets a stage visit some of the candidate pairs, with what they join already in cache.

use super::candidate::CandidatePair;
use super::tables::StepContext;
use crate::storage::{CACHED_ROWS, LEAD};
use crate::world::indices::{CandidateIndex, ProxyIndex};

/// How many candidate pairs are picked from at a time.
const SPAN: usize = 128;

impl StepContext {
    /// Returns how many it picked. There is no branch to mispredict, so the rest cost little.
    #[inline(always)]
    pub fn pick_candidates(&mut self, is_wanted: impl Fn(&CandidatePair) -> bool) -> usize {
        self.picked.clear();
        let mut picked = [CandidateIndex(0); SPAN];
        for (first, span) in (0..).step_by(SPAN).zip(self.candidates.chunks(SPAN)) {
            let mut count = 0;
            for (candidate, row) in (first..).zip(span) {
                picked[count % SPAN] = CandidateIndex(candidate);
                count += usize::from(is_wanted(row));
            }
            self.picked.extend_from_slice(&picked[..count]);
        }
        self.picked.len()
    }

    /// One of the picked candidate pairs. It prefetches for those that come after it.
    #[inline(always)]
    pub fn picked(&self, place: usize) -> CandidateIndex {
        if self.is_large()
            && let Some(ahead) = self.picked.get(place..=place + 3 * LEAD / 2)
        {
            self.candidates.prefetch(ahead[3 * LEAD / 2]);
            self.prefetch_proxies(self.candidates[ahead[LEAD]].proxies);
            self.prefetch_bodies(self.candidates[ahead[LEAD / 2]].proxies);
        }
        self.picked[place]
    }

    /// The picked candidate pair that comes this many after `place`.
    #[inline(always)]
    pub fn picked_after(&self, place: usize, lead: usize) -> Option<&CandidatePair> {
        Some(&self.candidates[*self.picked.get(place + lead)?])
    }

    /// All that is kept by proxy.
    #[inline(always)]
    pub fn prefetch_records(&self, proxies: [ProxyIndex; 2]) {
        self.prefetch_proxies(proxies);
        for proxy in proxies {
            self.extras.prefetch(proxy);
            self.colliders.prefetch(proxy);
        }
    }

    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.bodies.len() > 2 * CACHED_ROWS
    }

    #[inline(always)]
    pub fn prefetch_proxies(&self, [first, second]: [ProxyIndex; 2]) {
        self.proxies.prefetch(first);
        self.proxies.prefetch(second);
    }

    #[inline(always)]
    pub fn prefetch_bodies(&self, [first, second]: [ProxyIndex; 2]) {
        self.bodies.prefetch(self.proxies[first].body);
        self.bodies.prefetch(self.proxies[second].body);
    }
}
