//! Which objects take part in a step. The rest are still: static, asleep or frozen.

use super::SceneCollision;
use super::pairs::PairFlags;
use super::store::{ObjectRow, State, Store};
use crate::ids::ObjectId;
use crate::math::{Rect, Vec2};
use crate::storage::{NONE, clone_in_place, reserve_snugly};

/// Steps for which a moved object is expected to move again. It saves a game that moves things
/// by hand from paying for the index of still things in every frame.
pub(crate) const LINGER_STEPS: u8 = 30;

#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// Oldest first, so that no result depends on row numbers.
    pub moving: Vec<u32>,
    /// Objects that have yet to join `moving`.
    pub(super) woken: Vec<u32>,
    /// Whether `moving` holds `NONE` in place of objects that have left it.
    has_gaps: bool,
    /// Whether it still holds such objects themselves.
    has_leavers: bool,
    /// What lies outside is frozen.
    pub view: Option<Rect>,
    /// The view, less its edges. Every moving object that may not be in it is up for review.
    pub(super) inner_view: Option<Rect>,
    pub(super) followed: Option<ObjectId>,
    /// Objects that may have come into view or left it.
    pub(super) to_review: Vec<u32>,
    /// For the scene to read and clear.
    pub thawed: Vec<ObjectId>,
    /// Objects that left the view and ask to be despawned, for the scene to read and clear.
    pub expired: Vec<ObjectId>,
    /// The sleepers whose partners have yet to be woken.
    flood: Vec<u32>,
}

clone_in_place!(Activity { moving, woken, has_gaps, has_leavers, inner_view, view, followed, to_review, thawed, expired; scratch flood });

/// Whether an object in this state has its place in `Activity::moving`.
fn is_listed(state: State) -> bool {
    state & (State::MOVING | State::WOKEN) == State::MOVING
}

impl Activity {
    /// Leaves each woken object once, oldest first.
    pub(super) fn tidy_woken(&mut self, store: &Store) {
        self.woken
            .retain(|&object| store.objects[object].state.contains(State::WOKEN));
        self.woken
            .sort_unstable_by_key(|&object| store.objects[object].serial);
        self.woken.dedup();
    }

    /// Notes that an object has left `moving`.
    pub(super) fn strike_off(&mut self, object: u32, row: &ObjectRow) {
        match self.moving.get_mut(row.mover as usize) {
            Some(place) if *place == object => (*place, self.has_gaps) = (NONE, true),
            // The list has changed since the last frame.
            _ => self.has_leavers |= is_listed(row.state),
        }
    }

    /// Brings `moving` up to date.
    pub(super) fn admit_woken(&mut self, store: &mut Store) {
        if std::mem::take(&mut self.has_gaps) {
            self.moving.retain(|&object| object != NONE);
        }
        if std::mem::take(&mut self.has_leavers) {
            self.moving
                .retain(|&object| is_listed(store.objects[object].state));
        }
        self.tidy_woken(store);
        // Merging from the back leaves the old part alone when only new objects were added.
        let mut unmerged = self.moving.len();
        let total = unmerged + self.woken.len();
        reserve_snugly(&mut self.moving, total);
        self.moving.resize(total, 0);
        while let Some(object) = self.woken.pop() {
            store.objects[object].state -= State::WOKEN;
            let is_older =
                |&other: &u32| store.objects[other].serial < store.objects[object].serial;
            let older = match &self.moving[..unmerged] {
                [.., last] if is_older(last) => unmerged,
                all => all.partition_point(is_older),
            };
            let place = older + self.woken.len();
            self.moving.copy_within(older..unmerged, place + 1);
            (self.moving[place], unmerged) = (object, older);
        }
        if self.woken.capacity() > 1 << 16 {
            // A level has just been loaded.
            self.woken = Vec::new();
        }
    }
}

impl SceneCollision {
    /// Makes an object take part in the next step, with every sleeper that it is in contact with.
    #[inline]
    pub(crate) fn wake(&mut self, object: u32) {
        if !self.store.objects[object].state.contains(State::MOVING) {
            self.rouse(object);
            self.spread_waking();
        }
    }

    #[inline]
    pub(crate) fn wake_if_asleep(&mut self, object: u32) {
        if self.store.objects[object].state.contains(State::ASLEEP) {
            self.wake(object);
        }
    }

    pub(crate) fn wake_all_sleepers(&mut self) {
        (0..self.store.objects.count()).for_each(|object| self.wake_if_asleep(object));
    }

    /// Wakes the sleepers that lean on a collider, and its owner if that leans on them.
    pub(super) fn wake_partners(&mut self, collider: u32) {
        self.wake_if_asleep(self.store.colliders[collider].object);
        self.rouse_partners(collider);
        self.spread_waking();
    }

    /// Wakes an object that the game has changed, so that it wakes the sleepers near it too.
    #[inline]
    pub(crate) fn disturb_lightly(&mut self, object: u32) {
        self.wake(object);
        self.store.objects[object].state |= State::PLACED;
        self.review_later(object);
    }

    /// Like `disturb_lightly`, for an object whose colliders have all moved.
    pub(super) fn disturb(&mut self, object: u32) {
        self.disturb_lightly(object);
        let mut colliders = self.store.cursor(object);
        while let Some(collider) = colliders.next(&self.store) {
            self.index.mark_displaced(collider);
        }
    }

    fn rouse(&mut self, object: u32) {
        let state = &mut self.store.objects[object].state;
        *state = (*state | State::MOVING | State::WOKEN) - State::ASLEEP;
        self.activity.flood.push(object);
        self.activity.woken.push(object);
        if self.activity.woken.len() > 2 * self.store.object_count + 64 {
            self.activity.tidy_woken(&self.store);
        }
    }

    fn rouse_partners(&mut self, collider: u32) {
        let mut entry = self.pairs.head(collider);
        while let Some((row, side)) = self.pairs.advance(&mut entry) {
            let pair = &self.pairs.rows[row];
            let partner = self.store.colliders[pair.colliders[1 - side]].object;
            if pair.flags.contains(PairFlags::SOLID)
                && self.store.objects[partner].state.contains(State::ASLEEP)
            {
                self.rouse(partner);
            }
            self.pairs.list(row);
        }
    }

    fn spread_waking(&mut self) {
        while let Some(object) = self.activity.flood.pop() {
            let mut colliders = self.store.cursor(object);
            while let Some(collider) = colliders.next(&self.store) {
                self.index.still.remove(collider);
                self.index.mark_displaced(collider);
                self.rouse_partners(collider);
            }
        }
    }

    /// Takes an object out of the steps, until something wakes it.
    pub(crate) fn put_to_rest(&mut self, object: u32, extra: State) {
        let row = &mut self.store.objects[object];
        self.activity.strike_off(object, row);
        row.state = (row.state | extra) - State::MOVING - State::WOKEN;
        row.travel = Vec2::ZERO;

        for collider in self.store.colliders_of(object) {
            self.index
                .still
                .insert(collider, self.store.bounds(collider));
        }
    }

    /// Whether any object has woken since the list of moving ones was made.
    pub(crate) fn has_woken(&self) -> bool {
        !self.activity.woken.is_empty()
    }
}
