//! Decides which objects are frozen. What is joined or attached freezes and thaws as one group.
//!
//! A joint to an *anchor*, which is a static object, joins no groups, or all that hangs from one
//! ceiling would run together. A group runs while an anchor of its own is in view, and an anchor
//! while any of its groups runs.

use super::editor::Editor;
use crate::math::Rect;
use crate::quadtree::Search;
use crate::storage::RowIndex;
use crate::world::{ColliderIndex, ObjectIndex, ObjectRow, Offscreen};

/// An object with more colliders than this is looked for in the view instead.
const FEW_COLLIDERS: usize = 16;

impl Editor<'_> {
    /// Decides for an object, or leaves that to `review_groups`.
    #[inline]
    pub(super) fn review(&mut self, object: ObjectIndex) {
        let row = &self.world.objects[object];
        match self.world.activity.view {
            _ if row.is_despawned() => {}
            None => self.let_run(object, true),
            Some(view) if row.is_linked() => self.list_group(object, view),
            Some(view) => self.let_run(object, self.runs_alone(object, view)),
        }
    }

    /// Decides once for each group that `review` has met.
    pub(super) fn review_groups(&mut self) {
        let Some(view) = self.world.activity.view else {
            return;
        };
        self.world.begin_walk();
        while let Some(object) = self.world.activity.groups_to_review.pop() {
            self.review_group(object, view);
        }
        self.world.begin_walk();
        while let Some(anchor) = self.world.activity.anchors_to_review.pop() {
            self.review_group(anchor, view);
        }
    }

    fn list_group(&mut self, object: ObjectIndex, view: Rect) {
        if !self.world.objects[object].is_anchor() {
            return self.world.activity.groups_to_review.push(object);
        }
        self.world.activity.anchors_to_review.push(object);
        let is_sighted = self.is_sighted(object, view);
        if self.world.objects[object].is_sighted() != is_sighted {
            self.world.objects[object].set_sighted(is_sighted);
            for place in 0..self.world.links(object).len() {
                let other = self.world.links(object)[place].other;
                self.world.activity.groups_to_review.push(other);
            }
        }
    }

    fn review_group(&mut self, first: ObjectIndex, view: Rect) {
        if !self.world.reach(first) {
            return;
        }
        let mut group = std::mem::take(&mut self.world.activity.group);
        group.push(first);
        let (mut next, mut runs) = (0, false);
        while let Some(&member) = group.get(next) {
            next += 1;
            runs = runs || self.runs_alone(member, view);
            let is_anchor = self.world.objects[member].is_anchor();
            for place in 0..self.world.links(member).len() {
                let link = self.world.links(member)[place];
                let other = &self.world.objects[link.other];
                match (is_anchor, other.is_anchor()) {
                    _ if link.joint().is_none() => {}
                    (false, false) => {}
                    (true, true) => continue,
                    (false, true) => {
                        runs |= other.is_sighted();
                        continue;
                    }
                    (true, false) => {
                        // Its own child is of its group, and would keep it running for ever.
                        runs |= !other.is_frozen() && !self.world.descends_from(link.other, member);
                        continue;
                    }
                }
                if self.world.reach(link.other) {
                    group.push(link.other);
                }
            }
        }
        for member in group.drain(..) {
            if self.world.objects[member].is_frozen() == runs {
                self.list_anchors_of(member);
            }
            self.let_run(member, runs);
        }
        self.world.activity.group = group;
    }

    fn list_anchors_of(&mut self, object: ObjectIndex) {
        for place in 0..self.world.links(object).len() {
            let other = self.world.links(object)[place].other;
            if self.world.objects[other].is_anchor() {
                self.world.activity.anchors_to_review.push(other);
            }
        }
    }

    #[inline]
    fn let_run(&mut self, object: ObjectIndex, runs: bool) {
        let row = &mut self.world.objects[object];
        let (id, was_frozen) = (row.id, row.is_frozen());
        if !runs && row.offscreen == Offscreen::Despawn {
            self.world.activity.expired.push(id);
        }
        row.set_frozen(!runs);
        if runs && was_frozen {
            self.world.activity.thawed.push(id);
            self.wake(object);
            self.list_pairs_of(object);
        }
    }

    /// Whether an object would run if it had no links.
    #[inline]
    fn runs_alone(&self, object: ObjectIndex, view: Rect) -> bool {
        let row = &self.world.objects[object];
        row.first_collider == ColliderIndex::NONE
            || self.runs_anywhere(row)
            || self.is_in_view(object, view)
    }

    /// Whether an anchor keeps its groups running. One with no collider goes by its position.
    fn is_sighted(&self, anchor: ObjectIndex, view: Rect) -> bool {
        let row = &self.world.objects[anchor];
        self.runs_anywhere(row)
            || self.is_in_view(anchor, view)
            || row.first_collider == ColliderIndex::NONE
                && view.contains_point(row.position.narrow())
    }

    #[inline]
    fn runs_anywhere(&self, row: &ObjectRow) -> bool {
        row.offscreen == Offscreen::Simulate
            || (row.is_sent() | row.is_turn_sent()) && row.offscreen == Offscreen::Freeze
            || self.world.activity.followed == Some(row.id)
    }

    fn is_in_view(&self, object: ObjectIndex, view: Rect) -> bool {
        let is_still = !self.world.objects[object].is_moving();
        for (index, collider) in self.world.colliders_of(object).enumerate() {
            if self.world.bounds(collider).overlaps(view) {
                return true;
            }
            if is_still && index == FEW_COLLIDERS {
                return !self.index.still.visit_rect(view, &mut |other| {
                    let other = ColliderIndex(other);
                    self.world.colliders[other].object != object
                        || !self.world.bounds(other).overlaps(view)
                });
            }
        }
        false
    }
}
