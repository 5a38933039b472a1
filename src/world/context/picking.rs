//! Lets a stage visit some of the links, with what they join already in cache.

use super::candidate::Link;
use super::tables::Frame;
use crate::storage::{CACHED_ROWS, LEAD};
use crate::world::indices::{CandidateIndex, ProxyIndex};

/// How many links are picked from at a time.
const SPAN: usize = 128;

impl Frame {
    /// Returns how many it picked. There is no branch to mispredict, so the rest cost little.
    #[inline(always)]
    pub fn pick_links(&mut self, is_wanted: impl Fn(&Link) -> bool) -> usize {
        self.picked.clear();
        let mut picked = [CandidateIndex(0); SPAN];
        for (first, span) in (0..).step_by(SPAN).zip(self.links.chunks(SPAN)) {
            let mut count = 0;
            for (link, row) in (first..).zip(span) {
                picked[count % SPAN] = CandidateIndex(link);
                count += usize::from(is_wanted(row));
            }
            self.picked.extend_from_slice(&picked[..count]);
        }
        self.picked.len()
    }

    /// One of the picked links. It prefetches for those that come after it.
    #[inline(always)]
    pub fn picked(&self, place: usize) -> CandidateIndex {
        if self.is_large()
            && let Some(ahead) = self.picked.get(place..=place + 3 * LEAD / 2)
        {
            self.links.prefetch(ahead[3 * LEAD / 2]);
            self.prefetch_proxies(self.links[ahead[LEAD]].proxies);
            self.prefetch_movers(self.links[ahead[LEAD / 2]].proxies);
        }
        self.picked[place]
    }

    /// The picked link that comes this many after `place`.
    #[inline(always)]
    pub fn picked_after(&self, place: usize, lead: usize) -> Option<&Link> {
        Some(&self.links[*self.picked.get(place + lead)?])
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
        self.movers.len() > 2 * CACHED_ROWS
    }

    #[inline(always)]
    pub fn prefetch_proxies(&self, [first, second]: [ProxyIndex; 2]) {
        self.proxies.prefetch(first);
        self.proxies.prefetch(second);
    }

    #[inline(always)]
    pub fn prefetch_movers(&self, [first, second]: [ProxyIndex; 2]) {
        self.movers.prefetch(self.proxies[first].mover);
        self.movers.prefetch(self.proxies[second].mover);
    }
}
