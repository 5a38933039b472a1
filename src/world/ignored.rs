//! The pairs of objects that the game has told to pass through each other.

use super::indices::ObjectIndex;
use super::store::World;
use crate::ids::ObjectId;
use crate::storage::{Map, clone_in_place};

#[derive(Debug, Default)]
pub(super) struct IgnoredPairs {
    pub(super) pairs: Map<[ObjectId; 2], ()>,
    /// How many were left when those of despawned objects were last dropped.
    pub(super) pruned_to: usize,
}

clone_in_place!(IgnoredPairs { pairs, pruned_to });

impl World {
    pub fn set_ignored(&mut self, objects: [ObjectIndex; 2], is_ignored: bool) {
        let key = self.ignore_key(objects);
        let IgnoredPairs {
            mut pairs,
            mut pruned_to,
        } = std::mem::take(&mut self.ignored);
        if is_ignored {
            pairs.insert(key, ());
        } else {
            pairs.remove(&key);
        }
        if pairs.len() > 2 * pruned_to + 64 {
            pairs.retain(|ids, ()| ids.iter().all(|&id| self.find_object(id).is_some()));
            pruned_to = pairs.len();
        }
        self.ignored = IgnoredPairs { pairs, pruned_to };
        for object in objects {
            self.objects[object].set_ignores(true);
        }
    }

    /// Whether two objects pass through each other: by `ignore_pair`, a joint, or having one root.
    pub fn are_ignored(&self, objects: [ObjectIndex; 2]) -> bool {
        self.are_tied(objects) || self.is_ignored_pair(objects)
    }

    /// By `ignore_pair` alone.
    pub fn is_ignored_pair(&self, objects: [ObjectIndex; 2]) -> bool {
        objects
            .iter()
            .all(|&object| self.objects[object].has_ignored_pairs())
            && self.ignored.pairs.contains_key(&self.ignore_key(objects))
    }

    fn ignore_key(&self, objects: [ObjectIndex; 2]) -> [ObjectId; 2] {
        let [a, b] = objects.map(|object| self.objects[object].id);
        [a.min(b), a.max(b)]
    }
}
