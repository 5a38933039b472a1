//! What ties objects to each other: joints, and the attachment of a child to its parent.

use smallvec::SmallVec;

use super::indices::{JointIndex, ObjectIndex};
use super::invariants::{Violation, require};
use super::store::World;
use crate::storage::{Map, RowIndex, Rows, clone_in_place};

/// What the other object is to the one that has the link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    Joint(JointIndex),
    Parent,
    Child,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub other: ObjectIndex,
    pub kind: LinkKind,
}

impl Link {
    #[inline]
    pub fn joint(&self) -> Option<JointIndex> {
        match self.kind {
            LinkKind::Joint(joint) => Some(joint),
            LinkKind::Parent | LinkKind::Child => None,
        }
    }
}

/// Objects that a walk along links has found.
pub(crate) type Relatives = SmallVec<[ObjectIndex; 16]>;

#[derive(Debug, Default)]
pub(super) struct LinkRow {
    links: SmallVec<[Link; 2]>,
    /// Stale unless the object's row says that it is attached.
    parent: ObjectIndex,
    /// The same for all that have one root, and for no others. 0 if it has never had a relative.
    family: u64,
    /// The last walk that reached it.
    reached_in: u64,
}

clone_in_place!(LinkRow {
    links,
    parent,
    family,
    reached_in
});

#[derive(Debug, Default)]
pub(super) struct Links {
    /// As far as the last object that has had a link.
    pub(super) rows: Rows<ObjectIndex, LinkRow>,
    /// How many joints keep each two objects from colliding.
    pub(super) joined: Map<[ObjectIndex; 2], u32>,
    /// The linked objects that no quadtree holds, since they have no enabled collider.
    pub(super) pins: Map<ObjectIndex, ()>,
    pub(super) families: u64,
    pub(super) walk: u64,
}

clone_in_place!(Links {
    rows,
    joined,
    pins,
    families,
    walk
});

impl World {
    /// Oldest first.
    #[inline]
    pub fn links(&self, object: ObjectIndex) -> &[Link] {
        self.links.rows.at(object).map_or(&[], |row| &row.links)
    }

    #[inline]
    pub fn parent(&self, object: ObjectIndex) -> Option<ObjectIndex> {
        self.objects[object]
            .is_attached()
            .then(|| self.links.rows[object].parent)
    }

    /// In the order that they were attached.
    pub fn children(&self, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
        let links = self.links(object).iter();
        links.filter_map(|link| (link.kind == LinkKind::Child).then_some(link.other))
    }

    /// An object and all that is attached to it, each after its parent.
    #[inline]
    pub fn with_descendants(&self, object: ObjectIndex) -> Relatives {
        let (mut found, mut next) = (Relatives::from_slice(&[object]), 0);
        while let Some(&parent) = found.get(next) {
            found.extend(self.children(parent));
            next += 1;
        }
        found
    }

    /// Whether `object` is `ancestor`, or is attached to it at any remove.
    pub fn descends_from(&self, object: ObjectIndex, ancestor: ObjectIndex) -> bool {
        object == ancestor
            || self.are_family([object, ancestor])
                && std::iter::successors(Some(object), |&object| self.parent(object))
                    .any(|object| object == ancestor)
    }

    /// Whether a joint or a family keeps two objects from colliding.
    pub(super) fn are_tied(&self, [a, b]: [ObjectIndex; 2]) -> bool {
        self.objects[a].is_linked()
            && self.objects[b].is_linked()
            && (self.are_family([a, b]) || self.links.joined.contains_key(&[a.min(b), a.max(b)]))
    }

    pub fn link_joint(&mut self, [a, b]: [ObjectIndex; 2], joint: JointIndex, collides: bool) {
        self.add_link(a, b, LinkKind::Joint(joint));
        self.add_link(b, a, LinkKind::Joint(joint));
        if !collides {
            *self.links.joined.entry([a.min(b), a.max(b)]).or_default() += 1;
        }
    }

    pub fn unlink_joint(&mut self, [a, b]: [ObjectIndex; 2], joint: JointIndex, collides: bool) {
        self.remove_link(a, b, LinkKind::Joint(joint));
        self.remove_link(b, a, LinkKind::Joint(joint));
        let key = [a.min(b), a.max(b)];
        if !collides && let Some(count) = self.links.joined.get_mut(&key) {
            *count -= 1;
            if *count == 0 {
                self.links.joined.remove(&key);
            }
        }
    }

    /// The child must be the root of another family. Returns the smaller of the two families.
    pub fn link_child(&mut self, child: ObjectIndex, parent: ObjectIndex) -> Relatives {
        let smaller = self.smaller_family([child, parent]);
        self.add_link(child, parent, LinkKind::Parent);
        self.add_link(parent, child, LinkKind::Child);
        self.links.rows[child].parent = parent;
        self.objects[child].set_attached(true);
        let larger = if smaller[0] == child { parent } else { child };
        if self.links.rows[larger].family == 0 {
            self.found_family(&[larger]);
        }
        for &member in &smaller {
            self.links.rows[member].family = self.links.rows[larger].family;
        }
        smaller
    }

    /// Returns the smaller of the two families that it leaves.
    pub fn unlink_child(&mut self, child: ObjectIndex, parent: ObjectIndex) -> Relatives {
        self.remove_link(child, parent, LinkKind::Parent);
        self.remove_link(parent, child, LinkKind::Child);
        self.objects[child].set_attached(false);
        let smaller = self.smaller_family([child, parent]);
        self.found_family(&smaller);
        smaller
    }

    /// The linked objects that have no enabled collider, in no useful order.
    pub fn pins(&self) -> impl Iterator<Item = ObjectIndex> {
        self.links.pins.keys().copied()
    }

    pub(super) fn note_if_pin(&mut self, object: ObjectIndex) {
        if self.objects[object].is_linked() && self.is_shapeless(object) {
            self.links.pins.insert(object, ());
        } else {
            self.links.pins.remove(&object);
        }
    }

    /// Starts a walk along links, which has reached nothing yet.
    pub fn begin_walk(&mut self) {
        self.links.walk += 1;
    }

    /// Returns whether this is the walk's first visit to an object, which must have had a link.
    pub fn reach(&mut self, object: ObjectIndex) -> bool {
        let walk = self.links.walk;
        std::mem::replace(&mut self.links.rows[object].reached_in, walk) != walk
    }

    pub(super) fn are_family(&self, objects: [ObjectIndex; 2]) -> bool {
        let [a, b] = objects.map(|object| self.links.rows.at(object).map_or(0, |row| row.family));
        a == b && a != 0 && objects.iter().all(|&it| self.objects[it].is_linked())
    }

    fn found_family(&mut self, members: &[ObjectIndex]) {
        self.links.families += 1;
        for &member in members {
            self.links.rows[member].family = self.links.families;
        }
    }

    /// The members of one of two families, from its object on. The cost follows the smaller, so a
    /// long chain is quick to build from either end.
    fn smaller_family(&self, objects: [ObjectIndex; 2]) -> Relatives {
        let mut most_links = 4;
        loop {
            let mut families = objects.iter();
            match families.find_map(|&object| self.family_within(object, most_links)) {
                Some(members) => return members,
                None => most_links *= 2,
            }
        }
    }

    /// An object and its relatives, unless they have more links than this.
    fn family_within(&self, object: ObjectIndex, mut most_links: usize) -> Option<Relatives> {
        let mut members = Relatives::new();
        let mut waiting = SmallVec::<[_; 16]>::from_slice(&[(object, ObjectIndex::NONE)]);
        while let Some((member, came_from)) = waiting.pop() {
            most_links = most_links.checked_sub(self.links(member).len())?;
            members.push(member);
            let onward = (self.links(member).iter())
                .filter(|link| link.joint().is_none() && link.other != came_from);
            waiting.extend(onward.map(|link| (link.other, member)));
        }
        Some(members)
    }

    fn add_link(&mut self, object: ObjectIndex, other: ObjectIndex, kind: LinkKind) {
        let row = self.links.rows.at_or_fill(object, LinkRow::default);
        if row.links.is_empty() {
            row.family = 0;
        }
        row.links.push(Link { other, kind });
        self.objects[object].set_linked(true);
        self.objects[object].set_ignores(true);
        self.note_if_pin(object);
    }

    fn remove_link(&mut self, object: ObjectIndex, other: ObjectIndex, kind: LinkKind) {
        let links = &mut self.links.rows[object].links;
        if let Some(place) = links.iter().rposition(|&link| link == Link { other, kind }) {
            links.remove(place);
        }
        self.objects[object].set_linked(!links.is_empty());
        self.note_if_pin(object);
    }

    /// The joints' own rows are checked by their owner.
    pub(super) fn check_links(&self, object: ObjectIndex) -> Result<(), Violation> {
        let (row, links) = (&self.objects[object], self.links(object));
        require(
            row.is_linked() != links.is_empty(),
            "an object is marked as linked just when it has links",
            row.id,
        )?;
        require(
            self.links.pins.contains_key(&object) == (row.is_linked() && self.is_shapeless(object)),
            "the pins are the linked objects with no enabled collider",
            row.id,
        )?;
        let is_parent_moving = self
            .parent(object)
            .is_some_and(|it| self.objects[it].is_moving());
        require(
            row.is_moving() || !is_parent_moving,
            "a child takes part in every step that its parent does",
            row.id,
        )?;
        let parents = links.iter().filter(|link| link.kind == LinkKind::Parent);
        require(
            parents.map(|link| link.other).eq(self.parent(object)),
            "an attached object has one parent",
            row.id,
        )?;
        let has_live_ends = |link: &Link| {
            !self.objects[link.other].is_despawned()
                && (link.kind != LinkKind::Child || self.parent(link.other) == Some(object))
                && (link.joint().is_some() || self.are_family([object, link.other]))
        };
        require(
            links.iter().all(has_live_ends),
            "links lead to live objects, and relatives share a family",
            row.id,
        )
    }
}
