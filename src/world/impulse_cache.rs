//! The impulses that contacts bore in the last step, from which the solver starts in the next.
//!
//! `PhysicsManager` owns them. The pair-status map only says which slot is whose.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::indices::{PairIndex, TilingIndex};
use crate::storage::{RowIndex, Rows, clone_in_place};
use crate::tolerances::MAX_CACHED_CONTACTS;

/// The impulses along and across a contact's normal.
pub(crate) type Impulse = [f32; 2];

/// What the substeps keep of a contact, whose two points give torques.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldImpulse {
    /// See `StepContext::feature_of`.
    pub feature: [u32; 3],
    pub normal: [f32; 2],
    pub friction: f32,
    pub rolling: f32,
}

impl ManifoldImpulse {
    /// With the side `first` taken as the first, and back.
    #[inline(always)]
    pub fn seen_from(self, first: usize) -> Self {
        if first == 0 {
            return self;
        }
        Self {
            normal: [self.normal[1], self.normal[0]],
            rolling: -self.rolling,
            ..self
        }
    }
}

/// Those of one pair, seen from its older collider.
#[derive(Debug, Default)]
struct Manifolds {
    impulses: SmallVec<[ManifoldImpulse; 2]>,
}

clone_in_place!(Manifolds { impulses });

/// Where one of a pair's cached contacts keeps its impulse.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ImpulseSlot {
    First(PairIndex),
    Further(TilingIndex, usize),
}

#[derive(Debug, Default)]
pub(crate) struct ImpulseCache {
    first: Rows<PairIndex, Impulse>,
    further: Rows<TilingIndex, [Impulse; MAX_CACHED_CONTACTS - 1]>,
    /// As far as the last pair that has any.
    manifolds: Rows<PairIndex, Manifolds>,
}

clone_in_place!(ImpulseCache {
    first,
    further,
    manifolds
});

impl ImpulseCache {
    /// Makes room for a new pair. Only one with a tile map has a `tiling`. Slots that were used
    /// before are left as they are, since each is written when it gets its cached contact.
    #[inline]
    pub fn add_pair(&mut self, pair: PairIndex, tiling: TilingIndex) {
        if pair == self.first.next_index() {
            self.first.add_steadily(Impulse::default());
        }
        if tiling == self.further.next_index() {
            self.further.add_steadily(Default::default());
        }
        self.forget_manifolds(pair);
    }

    #[inline]
    pub fn manifolds(&self, pair: PairIndex) -> &[ManifoldImpulse] {
        self.manifolds.at(pair).map_or(&[], |row| &row.impulses)
    }

    #[inline]
    pub fn manifold(&self, pair: PairIndex, feature: [u32; 3]) -> Option<ManifoldImpulse> {
        self.manifolds(pair)
            .iter()
            .copied()
            .find(|it| it.feature == feature)
    }

    #[inline]
    pub fn forget_manifolds(&mut self, pair: PairIndex) {
        if let Some(row) = self.manifolds.at_mut(pair) {
            row.impulses.clear();
        }
    }

    #[inline]
    pub fn add_manifold(&mut self, pair: PairIndex, impulse: ManifoldImpulse) {
        if self.manifolds.next_index() <= pair {
            self.manifolds.resize_with(
                self.first.capacity().max(pair.get() + 1),
                Manifolds::default,
            );
        }
        self.manifolds[pair].impulses.push(impulse);
    }

    /// Empties a slot, so that the cells of one surface do not each get all of its impulse.
    #[inline(always)]
    pub fn take(&mut self, slot: ImpulseSlot) -> Impulse {
        std::mem::take(&mut self[slot])
    }

    /// Adds the impulse of one more cell of the same surface.
    pub fn merge(&mut self, slot: ImpulseSlot, more: Impulse) {
        let known = &mut self[slot];
        *known = [known[0] + more[0], known[1] + more[1]];
    }

    /// Swaps two slots if the second bears more, and returns whether it did.
    pub fn put_heavier_first(&mut self, first: ImpulseSlot, second: ImpulseSlot) -> bool {
        let is_heavier = self[second][0] > self[first][0];
        if is_heavier {
            (self[first], self[second]) = (self[second], self[first]);
        }
        is_heavier
    }

    #[inline(always)]
    pub fn prefetch(&self, pair: PairIndex) {
        self.first.prefetch(pair);
    }

    #[inline(always)]
    pub fn prefetch_manifolds(&self, pair: PairIndex) {
        self.manifolds.prefetch(pair);
    }
}

impl Index<ImpulseSlot> for ImpulseCache {
    type Output = Impulse;

    #[inline(always)]
    fn index(&self, slot: ImpulseSlot) -> &Impulse {
        match slot {
            ImpulseSlot::First(pair) => &self.first[pair],
            ImpulseSlot::Further(tiling, place) => &self.further[tiling][place],
        }
    }
}

impl IndexMut<ImpulseSlot> for ImpulseCache {
    #[inline(always)]
    fn index_mut(&mut self, slot: ImpulseSlot) -> &mut Impulse {
        match slot {
            ImpulseSlot::First(pair) => &mut self.first[pair],
            ImpulseSlot::Further(tiling, place) => &mut self.further[tiling][place],
        }
    }
}
