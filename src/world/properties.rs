//! The properties of colliders, kept once for all that have the same.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use super::filter::{Filter, Masks, ProfileId};
use super::indices::PropertiesIndex;
use crate::error::Error;
use crate::limits::{MAX_MAGNITUDE, check_range, check_vector};
use crate::math::Vec2;
use crate::storage::{Map, Pool, clone_in_place};

/// All of a collider but its geometry. Many colliders share one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Traits {
    pub filter: Filter,
    pub is_trigger: bool,
    pub is_enabled: bool,
    pub restitution: f32,
    pub friction: Option<f32>,
    pub one_way: Option<Vec2>,
}

// `validate` keeps NaN out of every `Traits` that is used as a key.
impl Eq for Traits {}

impl Hash for Traits {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero gives -0 the bits of 0, which it equals.
        let bits = |value: f32| (value + 0.0).to_bits();
        (self.filter, bits(self.restitution), self.friction.map(bits)).hash(state);
        self.one_way
            .map(|normal| (bits(normal.x), bits(normal.y)))
            .hash(state);
    }
}

impl Traits {
    pub fn profile(&self) -> Option<ProfileId> {
        match self.filter {
            Filter::Profile(profile) => Some(profile),
            Filter::Layers { .. } => None,
        }
    }

    /// The larger of the two.
    #[inline]
    pub fn restitution_with(&self, other: &Self) -> f32 {
        self.restitution.max(other.restitution)
    }

    /// The lower of those that were set.
    #[inline]
    pub fn friction_with(&self, other: &Self) -> f32 {
        match (self.friction, other.friction) {
            (Some(own), Some(other)) => own.min(other),
            (own, other) => own.or(other).unwrap_or(0.0),
        }
    }

    /// Checks all but the profile, which only a manager can.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("restitution", self.restitution, 0.0, 1.0)?;
        check_range("friction", self.friction.unwrap_or(0.0), 0.0, MAX_MAGNITUDE)?;
        match self.one_way {
            Some(Vec2::ZERO) => Err(Error::invalid("one-way normal", Vec2::ZERO, "a direction")),
            normal => check_vector("one-way normal", normal.unwrap_or_default(), MAX_MAGNITUDE),
        }
    }
}

/// Colliders with equal [`Traits`]. A scene has few, so the hot loops find them in cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub traits: Traits,
    pub masks: Masks,
    members: u32,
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
    classes: Pool<PropertiesIndex, Class>,
    by_traits: Map<Traits, PropertiesIndex>,
}

clone_in_place!(Classes { classes, by_traits });

impl Classes {
    /// Counts one more collider with these properties, and returns their row.
    pub fn join(&mut self, traits: Traits, masks: impl FnOnce() -> Masks) -> PropertiesIndex {
        let class = *self.by_traits.entry(traits).or_insert_with(|| {
            self.classes.insert(Class {
                traits,
                masks: masks(),
                members: 0,
            })
        });
        self.classes[class].members += 1;
        class
    }

    pub(super) fn member_count(&self) -> usize {
        self.classes
            .indices()
            .map(|row| self.classes[row].members as usize)
            .sum()
    }

    pub fn leave(&mut self, class: PropertiesIndex) {
        self.classes[class].members -= 1;
        if self.classes[class].members == 0 {
            self.by_traits.remove(&self.classes[class].traits);
            self.classes.release(class);
        }
    }

    /// Works out every mask anew, and returns the rows that changed, in order.
    pub fn replace_masks(&mut self, masks_of: impl Fn(Filter) -> Masks) -> Vec<PropertiesIndex> {
        let indices = self.classes.indices();
        let changed = |&index: &PropertiesIndex| {
            let class = &mut self.classes[index];
            let masks = masks_of(class.traits.filter);
            class.members > 0 && std::mem::replace(&mut class.masks, masks) != masks
        };
        indices.filter(changed).collect()
    }

    /// How many rows there are, released ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.classes.len()
    }
}

impl Index<PropertiesIndex> for Classes {
    type Output = Class;
    #[inline(always)]
    fn index(&self, class: PropertiesIndex) -> &Class {
        &self.classes[class]
    }
}
