//! However deep a crush goes, the way out is the way that it came in.

use super::NarrowPhase;
use super::sample::ContactSample;
use crate::math::DVec2;
use crate::storage::RowIndex;
use crate::tolerances::KEEP_TOUCH;
use crate::world::{CandidateIndex, Contact, PairIndex, toward};

impl NarrowPhase<'_> {
    /// The normal and the depth that the last step left a crushed pair with.
    pub(super) fn last_crush(&self, contact: &Contact) -> (DVec2, f64) {
        let (hit, _) = self.pairs.first_cached(contact.pair);
        let normal = toward(contact.older_side(), hit.normal.wide());
        (normal, hit.depth.into())
    }

    #[cold]
    pub(super) fn crushed_sample(
        &self,
        candidate: CandidateIndex,
        at: DVec2,
        normal: DVec2,
    ) -> ContactSample {
        let difference = self.context.geometry(candidate).difference;
        ContactSample::along(normal, difference.gap_along(at, normal))
    }

    pub(super) fn has_tile(&self, candidate: CandidateIndex) -> bool {
        let proxies = self.context.candidates[candidate].proxies;
        (proxies.iter()).any(|&proxy| self.context.is_tile_proxy(proxy))
    }

    /// A tile map is one pair, but a cell that juts out past the crushing face is another wall.
    pub(super) fn keep_crushing_faces(&mut self, candidates: &[CandidateIndex]) {
        let mut last = PairIndex::NONE;
        for &candidate in candidates {
            if let Some(&contact) = self.context.contact_at(candidate)
                && contact.was_crushed()
                && self.has_tile(candidate)
                && std::mem::replace(&mut last, contact.pair) != contact.pair
            {
                self.keep_crushing_face(&contact);
            }
        }
    }

    /// Cells that have yet to touch are covered too, or their corners would push the body aside.
    fn keep_crushing_face(&mut self, contact: &Contact) {
        let (normal, depth) = self.last_crush(contact);
        if depth <= KEEP_TOUCH {
            return;
        }
        let colliders = self.context.colliders_of_candidate(contact.candidate);
        let body = self.context.pushed_body_of(contact.candidate);
        let mut entry = self.context.bodies[body].first_candidate;
        while let Some((cell, _)) = self.context.advance(&mut entry) {
            if self.context.colliders_of_candidate(cell) != colliders
                || self.context.candidates[cell].is_one_way()
            {
                continue;
            }
            let sample = self.crushed_sample(cell, self.context.geometry(cell).start(), normal);
            if (-depth - KEEP_TOUCH..0.0).contains(&sample.separation.gap) {
                let row = self.contact_of(cell);
                sample.apply(&mut self.context.contacts[row], KEEP_TOUCH);
            }
        }
    }
}
