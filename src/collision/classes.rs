use std::ops::Index;

use super::collider::{Filter, Traits};
use super::manager::{CollisionManager, Masks};
use crate::storage::{Map, Pool, clone_in_place};

/// Colliders with equal [`Traits`]. A scene has few, so the hot loops find them in cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub traits: Traits,
    pub masks: Masks,
    members: u32,
    /// Which of the broad phase's trees holds its members, and the build that decided it.
    pub tree: (usize, u64),
}

impl Class {
    /// Whether `other` pushes this one, given that they meet and that this one is dynamic.
    #[inline]
    pub fn yields_to(&self, other: &Self) -> bool {
        (self.masks.blocks & other.masks.layer != 0)
            & !(self.traits.is_trigger | other.traits.is_trigger)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Classes {
    classes: Pool<Class>,
    by_traits: Map<Traits, u32>,
    /// The table that all the masks were read from, if it was one table.
    manager: Option<CollisionManager>,
}

clone_in_place!(Classes {
    classes,
    by_traits,
    manager
});

impl Classes {
    /// Adds a member to the class with these traits, and returns that class.
    pub fn join(&mut self, traits: Traits, manager: &CollisionManager) -> u32 {
        let class = *self.by_traits.entry(traits).or_insert_with(|| {
            self.manager.take_if(|known| !known.is_copy_of(manager));
            let masks = masks_of(traits.filter, manager);
            self.classes.insert(Class {
                traits,
                masks,
                members: 0,
                tree: (0, 0),
            })
        });
        self.classes[class].members += 1;
        class
    }

    pub fn leave(&mut self, class: u32) {
        self.classes[class].members -= 1;
        if self.classes[class].members == 0 {
            self.by_traits.remove(&self.classes[class].traits);
            self.classes.release(class);
        }
    }

    /// Reads the table again if it has changed, and returns the classes that it affects.
    pub fn refresh(&mut self, manager: &CollisionManager) -> Vec<u32> {
        if self
            .manager
            .as_ref()
            .is_some_and(|known| known.is_copy_of(manager))
        {
            return Vec::new();
        }
        self.manager = Some(manager.clone());
        let count = self.classes.count();
        let changed = |&index: &u32| {
            let class = &mut self.classes[index];
            let masks = masks_of(class.traits.filter, manager);
            class.members > 0 && std::mem::replace(&mut class.masks, masks) != masks
        };
        (0..count).filter(changed).collect()
    }

    #[inline]
    pub fn tree_mut(&mut self, class: u32) -> &mut (usize, u64) {
        &mut self.classes[class].tree
    }
}

impl Index<u32> for Classes {
    type Output = Class;
    #[inline(always)]
    fn index(&self, class: u32) -> &Class {
        &self.classes[class]
    }
}

/// A profile that the table no longer has meets nothing.
fn masks_of(filter: Filter, manager: &CollisionManager) -> Masks {
    match filter {
        Filter::Profile(profile) => manager.masks(profile).unwrap_or_default(),
        Filter::Layers { layer, mask } => Masks {
            layer,
            meets: mask,
            blocks: mask,
        },
    }
}
