//! Freezes what the camera cannot see, at a cost that follows the view and not the world.

use super::editor::Editor;
use crate::ids::ObjectId;
use crate::math::{Rect, Vec2};
use crate::quadtree::Search;
use crate::storage::RowIndex;
use crate::world::{ColliderIndex, ObjectIndex};

impl Editor<'_> {
    /// Freezes and thaws for a new view. Without one, everything runs.
    pub(crate) fn set_view(&mut self, view: Option<Rect>, followed: Option<ObjectId>) {
        let activity = &mut self.world.activity;
        let inner_before = activity.inner_view;
        let before = activity.set_view(view);
        let followed_before = std::mem::replace(&mut activity.followed, followed);
        let mut objects = std::mem::take(&mut activity.to_review);
        if followed != followed_before {
            let ids = [followed, followed_before].into_iter().flatten();
            objects.extend(ids.filter_map(|id| self.world.find_object(id)));
        }
        match (before, view) {
            (None, None) => {}
            (Some(before), Some(view)) => {
                self.index.still.settle();
                for strip in outside(before, view).chain(outside(view, before)) {
                    self.index.still.visit_rect(strip, &mut |collider| {
                        objects.push(self.world.colliders[ColliderIndex(collider)].object);
                        true
                    });
                }
                objects.extend(self.world.pins().filter(|&pin| {
                    let at = self.world.objects[pin].position.narrow();
                    before.contains_point(at) != view.contains_point(at)
                }));
            }
            _ => objects.extend(self.world.live_objects()),
        }
        let activity = &mut self.world.activity;
        if let Some(view) = view {
            objects.extend_from_slice(&activity.woken);
            if !inner_before.is_some_and(|inner| view.contains(inner)) {
                objects.extend(
                    activity
                        .moving
                        .iter()
                        .filter(|&&object| object != ObjectIndex::NONE),
                );
            }
        }
        objects.sort_unstable();
        objects.dedup();
        objects.iter().for_each(|&object| self.review(object));
        self.review_groups();
        objects.clear();
        self.world.activity.to_review = objects;
        self.world.admit_woken();
    }

    /// Lets what was spawned or woken since `set_view` join the step.
    pub(crate) fn admit_latecomers(&mut self) {
        // A joint may have tied something frozen to something that runs.
        for place in 0..self.world.activity.to_review.len() {
            let object = self.world.activity.to_review[place];
            if self.world.objects[object].is_linked() {
                self.review(object);
            }
        }
        self.review_groups();
        let mut place = 0;
        while let Some(&object) = self.world.activity.woken.get(place) {
            self.review(object);
            place += 1;
            // What this thaws joins the list.
            if place == self.world.activity.woken.len() {
                self.review_groups();
            }
        }
        self.world.admit_woken();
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
