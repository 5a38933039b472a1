//! Keeps the loading of a large level from setting a scene's memory for good.
//!
//! In its first step, everything new takes part and every overlap begins. In the next, most of
//! those overlaps end. Later steps need far less, so these two give back each buffer as soon as
//! they are done with it. It changes no result.

use super::SceneCollision;
use super::frame::{Contact, ContactFlags, Frame};
use super::notices::Notices;
use crate::storage::NONE;

/// Spawning this many objects between two steps is a load, if they are most of the scene.
const LARGE: usize = 1 << 15;

#[derive(Debug, Default)]
pub(super) struct Load {
    spawned: usize,
    /// How many steps, this one included, are part of it or tidy up after it.
    steps_left: u8,
}

impl Load {
    #[inline]
    pub fn note_spawn(&mut self) {
        self.spawned += 1;
    }
}

impl SceneCollision {
    /// Begins a step. Returns whether a load has left memory to give back, as it has done here.
    pub(crate) fn tidy_after_load(&mut self) -> bool {
        let spawned = std::mem::take(&mut self.load.spawned);
        let is_load = spawned >= LARGE && 2 * spawned > self.store.object_count;
        self.load.steps_left = if is_load {
            3
        } else {
            self.load.steps_left.saturating_sub(1)
        };
        if self.load.steps_left == 0 {
            return false;
        }
        self.store.objects.shrink_to_fit();
        self.store.colliders.shrink_to_fit();
        self.store.mounts.shrink_to_fit();
        self.index.release_moving_trees();
        if !self.owes_events() {
            (self.notices, self.frame) = (Notices::default(), Frame::default());
            self.pairs.repack(&self.store);
        }
        true
    }

    #[inline]
    pub(crate) fn is_loading(&self) -> bool {
        self.load.steps_left > 1
    }

    /// Once the links are found.
    pub(super) fn release_search(&mut self) {
        if self.is_loading() {
            self.candidates.release();
            self.index.release_sorters();
        }
    }

    /// Once the contacts are surveyed.
    pub(super) fn make_room_for_pairs(&mut self) {
        let frame = &mut self.frame;
        (frame.legs, frame.proxy_of, frame.picked) = Default::default();
        frame.links.shrink_to_fit();
        frame.contacts.shrink_to_fit();
        frame.firsts.shrink_to_fit();
        let is_fresh =
            |contact: &&Contact| contact.is(ContactFlags::TOUCHED) && contact.pair == NONE;
        let fresh = frame.contacts.iter().filter(is_fresh).count();
        self.notices.reserve(fresh + self.pairs.listed.len());
        self.pairs.reserve(fresh);
    }

    /// Once the movers are written back.
    pub(crate) fn release_frame(&mut self) {
        if self.is_loading() {
            self.frame = Frame::default();
        }
    }
}
