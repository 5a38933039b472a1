//! What collision keeps, as records. The quadtrees are not saved, but built again.

use super::broad_phase::SpatialIndex;
use super::filter::MaskSource;
use super::pairs::{EventQueue, PairMap};
use super::scene_collision::SceneCollision;
use crate::error::Error;
use crate::format::caches::Caches;
use crate::format::records;
use crate::world::{ImpulseCache, Listings, ProfileId, World};

impl SceneCollision {
    pub(crate) fn save(
        &self,
        listings: &Listings,
        queue: &EventQueue,
        impulses: &ImpulseCache,
        caches: &mut Caches,
    ) -> records::Pairs {
        let Self {
            ref pairs,
            is_overcrowded,
            index: _,
            mask_source: _,
            search: _,
        } = *self;
        let listing = pairs.listing(&listings.colliders);
        pairs.save_caches(&listing, impulses, caches);
        records::Pairs {
            pairs: (listing.rows.iter())
                .map(|&row| pairs.save(row, &listings.colliders))
                .collect(),
            events: queue.save(&listing),
            is_overcrowded,
        }
    }

    pub(crate) fn load(
        record: &records::Pairs,
        caches: &Caches,
        world: &World,
        impulses: &mut ImpulseCache,
    ) -> Result<(Self, EventQueue), Error> {
        let mut pairs = PairMap::load(&record.pairs, world, impulses)?;
        pairs.load_caches(world, caches, impulses)?;
        let queue = EventQueue::load(&record.events, &mut pairs)?;
        let collision = Self {
            index: SpatialIndex::of(world),
            pairs,
            mask_source: MaskSource::default(),
            is_overcrowded: record.is_overcrowded,
            search: Default::default(),
        };
        Ok((collision, queue))
    }

    /// Has the next step look at the pairs of these profiles, which the scene that was saved may not
    /// have listened to.
    pub(crate) fn list_pairs_heard(
        &mut self,
        world: &World,
        hears_stay: impl Fn(ProfileId) -> bool,
    ) {
        self.pairs.list_heard(world, hears_stay);
    }
}
