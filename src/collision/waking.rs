//! Wakes objects and puts them to rest, moving their colliders between the quadtrees.

use super::editor::Editor;
use crate::world::{ColliderIndex, LinkKind, ObjectIndex};

impl Editor<'_> {
    /// Makes an object take part in the next step, with its children, and with every sleeper that
    /// it is joined to or in contact with.
    #[inline]
    pub(crate) fn wake(&mut self, object: ObjectIndex) {
        if !self.world.objects[object].is_moving() {
            self.world.rouse(object);
            self.spread_waking();
        } else if self.world.objects[object].is_linked() {
            // What hangs from it may have gone to sleep while it held still.
            self.rouse_linked(object);
            self.spread_waking();
        }
    }

    #[inline]
    pub(crate) fn wake_if_asleep(&mut self, object: ObjectIndex) {
        if self.world.objects[object].is_asleep() {
            self.wake(object);
        }
    }

    pub(crate) fn wake_all_sleepers(&mut self) {
        self.world
            .objects
            .indices()
            .for_each(|object| self.wake_if_asleep(object));
    }

    /// Wakes the sleepers that lean on a collider, and its owner if that leans on them.
    pub(super) fn wake_partners(&mut self, collider: ColliderIndex) {
        self.wake_if_asleep(self.world.colliders[collider].object);
        self.rouse_partners(collider);
        self.spread_waking();
    }

    /// Wakes an object that the game has changed, so that it wakes the sleepers near it too.
    #[inline]
    pub(crate) fn disturb_lightly(&mut self, object: ObjectIndex) {
        self.wake(object);
        self.world.objects[object].set_placed(true);
        self.world.review_later(object);
    }

    /// Like `disturb_lightly`, for an object whose colliders have all moved.
    pub(super) fn disturb(&mut self, object: ObjectIndex) {
        self.disturb_lightly(object);
        let mut colliders = self.world.cursor(object);
        while let Some(collider) = colliders.next(self.world) {
            self.index.mark_displaced(collider);
        }
    }

    fn rouse_partners(&mut self, collider: ColliderIndex) {
        let mut entry = self.pairs.head(collider);
        while let Some((row, side)) = self.pairs.advance(&mut entry) {
            let pair = &self.pairs[row];
            let partner = self.world.colliders[pair.colliders[1 - side]].object;
            if pair.is_solid() && self.world.objects[partner].is_asleep() {
                self.world.rouse(partner);
            }
            self.pairs.list(row);
        }
    }

    /// A static object is never asleep, so waking does not pass through one to its other joints.
    fn rouse_linked(&mut self, object: ObjectIndex) {
        for place in 0..self.world.links(object).len() {
            let link = self.world.links(object)[place];
            let other = &self.world.objects[link.other];
            if other.is_asleep() || link.kind == LinkKind::Child && !other.is_moving() {
                self.world.rouse(link.other);
            }
        }
    }

    fn spread_waking(&mut self) {
        while let Some(object) = self.world.activity.flood.pop() {
            self.rouse_linked(object);
            let mut colliders = self.world.cursor(object);
            while let Some(collider) = colliders.next(self.world) {
                self.index.still.remove(collider.0);
                self.index.mark_displaced(collider);
                self.rouse_partners(collider);
            }
        }
    }

    /// Lets a dynamic body sleep.
    pub(crate) fn put_to_sleep(&mut self, object: ObjectIndex) {
        self.world.objects[object].set_asleep(true);
        self.put_to_rest(object);
    }

    /// Takes an object out of the steps, until something wakes it.
    ///
    /// A child stays for as long as its parent does, which may set off in any step.
    pub(crate) fn put_to_rest(&mut self, object: ObjectIndex) {
        if let Some(parent) = self.world.parent(object)
            && self.world.objects[parent].is_moving()
        {
            return self.world.objects[object].set_asleep(false);
        }
        self.world.stop(object);

        for collider in self.world.colliders_of(object) {
            self.index
                .still
                .insert(collider.0, self.world.bounds(collider));
        }
    }
}
