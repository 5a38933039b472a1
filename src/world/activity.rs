//! Which objects take part in a step. The rest are still: static, asleep or frozen.

use super::context::{BodyMotion, StepContext};
use super::indices::ObjectIndex;
use super::object::{ObjectRow, Offscreen};
use super::store::World;
use crate::ids::ObjectId;
use crate::math::{Rect, Vec2};
use crate::storage::{RowIndex, clone_in_place, reserve_snugly};

/// While the view moves less than this in a step, only what is near its edges is reviewed. In
/// pixels.
const EDGE: f32 = 16.0;

#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// Oldest first, so that no result depends on row numbers.
    pub moving: Vec<ObjectIndex>,
    /// Objects that have yet to join `moving`.
    pub woken: Vec<ObjectIndex>,
    /// Whether `moving` holds `NONE` in place of objects that have left it.
    pub(super) has_gaps: bool,
    /// Whether it still holds such objects themselves.
    pub(super) has_leavers: bool,
    /// What lies outside is frozen.
    pub view: Option<Rect>,
    /// The view, less its edges. Every moving object that may not be in it is up for review.
    pub inner_view: Option<Rect>,
    pub followed: Option<ObjectId>,
    /// Objects that may have come into view or left it.
    pub to_review: Vec<ObjectIndex>,
    /// For the scene to read and clear.
    pub thawed: Vec<ObjectId>,
    /// Objects that left the view and ask to be despawned, for the scene to read and clear.
    pub expired: Vec<ObjectId>,
    /// The sleepers whose partners have yet to be woken.
    pub flood: Vec<ObjectIndex>,
    /// Within a review: linked objects that wait for it, and the group that it is at.
    pub groups_to_review: Vec<ObjectIndex>,
    pub anchors_to_review: Vec<ObjectIndex>,
    pub group: Vec<ObjectIndex>,
}

clone_in_place!(Activity { moving, woken, has_gaps, has_leavers, inner_view, view, followed, to_review, thawed, expired; scratch flood, groups_to_review, anchors_to_review, group });

impl Activity {
    /// Returns the view that it had.
    pub fn set_view(&mut self, view: Option<Rect>) -> Option<Rect> {
        self.inner_view = view.map(|view| view.grown(-EDGE));
        std::mem::replace(&mut self.view, view)
    }

    /// Notes that an object has left `moving`.
    pub(super) fn strike_off(&mut self, object: ObjectIndex, row: &ObjectRow) {
        match self.moving.get_mut(row.body.get()) {
            Some(place) if *place == object => (*place, self.has_gaps) = (ObjectIndex::NONE, true),
            // The list has changed since the last step.
            _ => self.has_leavers |= row.is_listed(),
        }
    }
}

impl World {
    /// Lists a still object to join the next step, and to have its partners woken.
    pub fn rouse(&mut self, object: ObjectIndex) {
        let row = &mut self.objects[object];
        row.set_moving(true);
        row.set_woken(true);
        row.set_asleep(false);
        self.activity.flood.push(object);
        self.activity.woken.push(object);
        if self.activity.woken.len() > 2 * self.object_count() + 64 {
            self.tidy_woken();
        }
    }

    /// Takes an object off the list of moving ones.
    pub fn stop(&mut self, object: ObjectIndex) {
        let row = &mut self.objects[object];
        self.activity.strike_off(object, row);
        row.set_moving(false);
        row.set_woken(false);
        row.travel = Vec2::ZERO;
        self.forget_last_turn(object);
    }

    /// Whether any object has woken since the list of moving ones was made.
    pub fn has_woken(&self) -> bool {
        !self.activity.woken.is_empty()
    }

    /// Leaves each woken object once, oldest first.
    fn tidy_woken(&mut self) {
        self.activity
            .woken
            .retain(|&object| self.objects[object].is_woken());
        self.activity
            .woken
            .sort_unstable_by_key(|&object| self.objects[object].serial);
        self.activity.woken.dedup();
    }

    /// Brings `moving` up to date.
    pub fn admit_woken(&mut self) {
        if std::mem::take(&mut self.activity.has_gaps) {
            self.activity
                .moving
                .retain(|&object| object != ObjectIndex::NONE);
        }
        if std::mem::take(&mut self.activity.has_leavers) {
            self.activity
                .moving
                .retain(|&object| self.objects[object].is_listed());
        }
        self.tidy_woken();
        // Merging from the back leaves the old part alone when only new objects were added.
        let mut unmerged = self.activity.moving.len();
        let total = unmerged + self.activity.woken.len();
        reserve_snugly(&mut self.activity.moving, total);
        self.activity.moving.resize(total, ObjectIndex::NONE);
        while let Some(object) = self.activity.woken.pop() {
            self.objects[object].set_woken(false);
            let is_older =
                |&other: &ObjectIndex| self.objects[other].serial < self.objects[object].serial;
            let older = match &self.activity.moving[..unmerged] {
                [.., last] if is_older(last) => unmerged,
                all => all.partition_point(is_older),
            };
            let place = older + self.activity.woken.len();
            self.activity.moving.copy_within(older..unmerged, place + 1);
            (self.activity.moving[place], unmerged) = (object, older);
        }
    }

    /// Puts the oldest first. The order in which they go decides which keys are given next, so it
    /// must not depend on their rows.
    pub fn sort_expired(&mut self) {
        let mut expired = std::mem::take(&mut self.activity.expired);
        expired.sort_unstable_by_key(|&id| self.find_object(id).map(|it| self.objects[it].serial));
        self.activity.expired = expired;
    }

    /// Has the next step decide anew whether an object is frozen.
    #[inline]
    pub fn review_later(&mut self, object: ObjectIndex) {
        let to_review = &mut self.activity.to_review;
        if self.activity.view.is_some() && to_review.last() != Some(&object) {
            to_review.push(object);
            // An editor may go on changing things, and never step.
            if to_review.len() > 2 * self.objects.len() + 64 {
                to_review.sort_unstable();
                to_review.dedup();
            }
        }
    }

    pub fn set_offscreen(&mut self, object: ObjectIndex, offscreen: Offscreen) {
        if std::mem::replace(&mut self.objects[object].offscreen, offscreen) != offscreen {
            self.review_later(object);
        }
    }

    /// Once everything has moved: puts up for review the bodies that may not be in the inner view.
    pub fn note_edge_of_view(&mut self, context: &StepContext) {
        let Some(inner) = self.activity.inner_view else {
            return;
        };
        let stepped = &context.bodies.as_slice()[..self.activity.moving.len()];
        let may_be_outside = |body: &&BodyMotion| {
            !body.is_centred() | body.is_frozen() || !inner.contains_point(body.end().narrow())
        };
        self.activity.to_review.extend(
            stepped
                .iter()
                .filter(may_be_outside)
                .map(|body| body.object),
        );
    }
}
