//! Freezes what the camera cannot see, at a cost that follows the view and not the world.

use super::SceneCollision;
use super::frame::{Mover, MoverFlags};
use super::store::State;
use crate::ids::ObjectId;
use crate::math::{Rect, Vec2};
use crate::quadtree::Search;
use crate::storage::{LEAD, NONE};

/// While the view moves less than this in a step, only what is near its edges is reviewed. In pixels.
const EDGE: f32 = 16.0;

/// An object with more colliders than this is looked for in the view instead.
const FEW_COLLIDERS: usize = 16;

/// What becomes of an object that is wholly outside the camera's view and its margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Offscreen {
    /// It holds still and does not update. It keeps its velocity and its contacts, and resumes
    /// when the view returns.
    #[default]
    Freeze,
    /// It keeps running.
    Simulate,
    /// It is despawned, which suits bullets.
    Despawn,
}

impl SceneCollision {
    /// Freezes and thaws for a new view. Without one, everything runs.
    pub(crate) fn set_view(&mut self, view: Option<Rect>, followed: Option<ObjectId>) {
        let activity = &mut self.activity;
        let before = std::mem::replace(&mut activity.view, view);
        let followed_before = std::mem::replace(&mut activity.followed, followed);
        if followed != followed_before {
            let ids = [followed, followed_before].into_iter().flatten();
            activity
                .to_review
                .extend(ids.filter_map(|id| self.store.find_object(id)));
        }
        match (before, view) {
            (None, None) => {}
            (Some(before), Some(view)) => {
                self.index.still.settle();
                for strip in outside(before, view).chain(outside(view, before)) {
                    self.index.still.visit_rect(strip, &mut |collider| {
                        activity
                            .to_review
                            .push(self.store.colliders[collider].object);
                        true
                    });
                }
            }
            _ => activity.to_review.extend(self.store.live_objects()),
        }

        if let Some(view) = view {
            activity.to_review.extend_from_slice(&activity.woken);
            if !activity
                .inner_view
                .is_some_and(|inner| view.contains(inner))
            {
                activity
                    .to_review
                    .extend(activity.moving.iter().filter(|&&object| object != NONE));
            }
        }
        activity.inner_view = view.map(|view| view.grown(-EDGE));
        let mut objects = std::mem::take(&mut self.activity.to_review);
        objects.sort_unstable();
        objects.dedup();
        for (place, &object) in objects.iter().enumerate() {
            if let Some(ahead) = objects.get(place..=place + LEAD) {
                self.store.objects.prefetch(ahead[LEAD]);
                self.store
                    .colliders
                    .prefetch(self.store.objects[ahead[LEAD / 2]].first_collider);
            }
            self.review(object);
        }
        objects.clear();
        self.activity.to_review = objects;
        self.activity.admit_woken(&mut self.store);
    }

    /// Once everything has moved: puts up for review the movers that may not be in the inner view.
    pub(crate) fn note_edge_of_view(&mut self) {
        let Some(inner) = self.activity.inner_view else {
            return;
        };
        let stepped = &self.frame.movers.as_slice()[..self.activity.moving.len()];
        let is_doubtful = |mover: &&Mover| {
            mover.flags & (MoverFlags::CENTRED | MoverFlags::FROZEN) != MoverFlags::CENTRED
                || !inner.contains_point(mover.end().narrow())
        };
        self.activity
            .to_review
            .extend(stepped.iter().filter(is_doubtful).map(|mover| mover.object));
    }

    pub(crate) fn set_offscreen(&mut self, object: u32, offscreen: Offscreen) {
        if std::mem::replace(&mut self.store.objects[object].offscreen, offscreen) != offscreen {
            self.review_later(object);
        }
    }

    /// Has the next step decide anew whether an object is frozen.
    #[inline]
    pub(super) fn review_later(&mut self, object: u32) {
        let to_review = &mut self.activity.to_review;
        if self.activity.view.is_some() && to_review.last() != Some(&object) {
            to_review.push(object);
            // An editor may go on changing things, and never step.
            if to_review.len() > 2 * self.store.objects.count() as usize + 64 {
                to_review.sort_unstable();
                to_review.dedup();
            }
        }
    }

    /// The objects in a rectangle, oldest first.
    pub(crate) fn objects_in(&self, view: Rect) -> Vec<u32> {
        let near = self
            .colliders_near(view)
            .into_iter()
            .filter(|&collider| self.store.bounds(collider).overlaps(view));
        let mut objects: Vec<u32> = near
            .map(|collider| self.store.colliders[collider].object)
            .collect();
        objects.extend(
            self.shapeless.keys().filter(|&&object| {
                view.contains_point(self.store.objects[object].position.narrow())
            }),
        );
        objects.sort_unstable_by_key(|&object| self.store.objects[object].serial);
        objects.dedup();
        objects
    }

    /// Lets what was spawned or woken since `set_view` join the step.
    pub(crate) fn admit_latecomers(&mut self) {
        let mut place = 0;
        while let Some(&object) = self.activity.woken.get(place) {
            self.review(object);
            place += 1;
        }
        self.activity.admit_woken(&mut self.store);
    }

    #[inline]
    fn review(&mut self, object: u32) {
        let row = &self.store.objects[object];
        if row.state.contains(State::DESPAWNED) {
            return;
        }
        let runs = self.activity.view.is_none_or(|view| {
            row.offscreen == Offscreen::Simulate
                || row.first_collider == NONE
                || row.state.contains(State::SENT) && row.offscreen == Offscreen::Freeze
                || self.activity.followed == Some(row.id)
                || self.is_in_view(object, view)
        });
        let (id, was_frozen) = (row.id, row.state.contains(State::FROZEN));
        if !runs && row.offscreen == Offscreen::Despawn {
            self.activity.expired.push(id);
        }
        self.store.objects[object].state.set(State::FROZEN, !runs);
        if runs && was_frozen {
            self.activity.thawed.push(id);
            self.wake(object);
            self.list_pairs_of(object);
        }
    }

    fn is_in_view(&self, object: u32, view: Rect) -> bool {
        let is_still = !self.store.objects[object].state.contains(State::MOVING);
        for (index, collider) in self.store.colliders_of(object).enumerate() {
            if self.store.bounds(collider).overlaps(view) {
                return true;
            }
            if is_still && index == FEW_COLLIDERS {
                return !self.index.still.visit_rect(view, &mut |other| {
                    self.store.colliders[other].object != object
                        || !self.store.bounds(other).overlaps(view)
                });
            }
        }
        false
    }

    /// Makes the next step look at an object's pairs.
    pub(crate) fn list_pairs_of(&mut self, object: u32) {
        for collider in self.store.colliders_of(object) {
            self.pairs.list_all_of(collider);
        }
    }
}

/// Up to four strips that cover the part of `rect` that is outside `hole`.
fn outside(rect: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let (low, high) = (hole.min.min(rect.max), hole.max.max(rect.min));
    [
        Rect {
            max: Vec2::new(low.x, rect.max.y),
            ..rect
        },
        Rect {
            max: Vec2::new(rect.max.x, low.y),
            ..rect
        },
        Rect {
            min: Vec2::new(high.x, rect.min.y),
            ..rect
        },
        Rect {
            min: Vec2::new(rect.min.x, high.y),
            ..rect
        },
    ]
    .into_iter()
    .filter(|strip| strip.min.x < strip.max.x && strip.min.y < strip.max.y)
}
