//! The properties of colliders, kept once for all that have the same.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use super::filter::{Filter, Masks, ProfileId};
use super::indices::PropertiesIndex;
use crate::error::Error;
use crate::limits::{MAX_MAGNITUDE, MAX_RESTITUTION, MAX_SPEED, check_range, check_vector};
use crate::math::Vec2;
use crate::storage::{Map, Pool, clone_in_place};

/// How the friction or the restitution of two colliders makes that of their pair.
///
/// A rule that only one of the two has chosen holds. If both have chosen, the later in this list
/// holds. If neither has, friction is the `Min` and restitution the `Max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// Half their sum.
    Average,
    /// The lower.
    Min,
    /// Their product, up to the limit on either.
    Multiply,
    /// The higher.
    Max,
}

impl Combine {
    #[inline]
    fn chosen(own: Option<Self>, other: Option<Self>) -> Option<Self> {
        own.into_iter().chain(other).max_by_key(|&rule| rule as u8)
    }

    #[inline]
    fn apply(self, own: f32, other: f32, limit: f32) -> f32 {
        match self {
            Self::Average => 0.5 * (own + other),
            Self::Min => own.min(other),
            Self::Multiply => (own * other).min(limit),
            Self::Max => own.max(other),
        }
    }
}

/// All of a collider but its geometry. Many colliders share one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ColliderProperties {
    pub filter: Filter,
    pub is_trigger: bool,
    pub is_enabled: bool,
    pub restitution: f32,
    pub friction: Option<f32>,
    pub one_way: Option<Vec2>,
    pub rolling_resistance: f32,
    /// In the collider's frame, as `one_way` is.
    pub surface_velocity: Vec2,
    pub friction_combine: Option<Combine>,
    pub restitution_combine: Option<Combine>,
}

// `validate` keeps NaN out of every `ColliderProperties` that is used as a key.
impl Eq for ColliderProperties {}

impl Hash for ColliderProperties {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero gives -0 the bits of 0, which it equals.
        let bits = |value: f32| (value + 0.0).to_bits();
        (self.filter, bits(self.restitution), self.friction.map(bits)).hash(state);
        self.one_way
            .map(|normal| (bits(normal.x), bits(normal.y)))
            .hash(state);
        let Vec2 { x, y } = self.surface_velocity;
        (bits(self.rolling_resistance), bits(x), bits(y)).hash(state);
    }
}

impl ColliderProperties {
    pub fn profile(&self) -> Option<ProfileId> {
        match self.filter {
            Filter::Profile(profile) => Some(profile),
            Filter::Layers { .. } => None,
        }
    }

    #[inline]
    pub fn restitution_with(&self, other: &Self) -> f32 {
        Combine::chosen(self.restitution_combine, other.restitution_combine)
            .unwrap_or(Combine::Max)
            .apply(self.restitution, other.restitution, MAX_RESTITUTION)
    }

    /// A side that has set none leaves it to the other, whatever the rule.
    #[inline]
    pub fn friction_with(&self, other: &Self) -> f32 {
        match (self.friction, other.friction) {
            (Some(own), Some(theirs)) => {
                Combine::chosen(self.friction_combine, other.friction_combine)
                    .unwrap_or(Combine::Min)
                    .apply(own, theirs, MAX_MAGNITUDE)
            }
            (own, other) => own.or(other).unwrap_or(0.0),
        }
    }

    /// Checks all but the profile, which only a manager can.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("restitution", self.restitution, 0.0, MAX_RESTITUTION)?;
        check_range("friction", self.friction.unwrap_or(0.0), 0.0, MAX_MAGNITUDE)?;
        check_range(
            "rolling resistance",
            self.rolling_resistance,
            0.0,
            MAX_MAGNITUDE,
        )?;
        check_vector("surface velocity", self.surface_velocity, MAX_SPEED)?;
        match self.one_way {
            Some(Vec2::ZERO) => Err(Error::invalid("one-way normal", Vec2::ZERO, "a direction")),
            normal => check_vector("one-way normal", normal.unwrap_or_default(), MAX_MAGNITUDE),
        }
    }
}

/// Colliders with equal [`ColliderProperties`]. A scene has few, so the hot loops find them in
/// cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedProperties {
    pub properties: ColliderProperties,
    pub masks: Masks,
    pub(super) members: u32,
}

impl SharedProperties {
    /// Whether `other` pushes this one, given that they meet and that this one is dynamic.
    #[inline]
    pub fn yields_to(&self, other: &Self) -> bool {
        (self.masks.blocks & other.masks.layer != 0)
            & !(self.properties.is_trigger | other.properties.is_trigger)
    }
}

#[derive(Debug, Default)]
pub(crate) struct PropertyTable {
    shared_properties: Pool<PropertiesIndex, SharedProperties>,
    by_properties: Map<ColliderProperties, PropertiesIndex>,
}

clone_in_place!(PropertyTable {
    shared_properties,
    by_properties
});

impl PropertyTable {
    /// Counts one more collider with these properties, and returns their row.
    pub fn join(
        &mut self,
        properties: ColliderProperties,
        masks: impl FnOnce() -> Masks,
    ) -> PropertiesIndex {
        let shared = *self.by_properties.entry(properties).or_insert_with(|| {
            self.shared_properties.insert(SharedProperties {
                properties,
                masks: masks(),
                members: 0,
            })
        });
        self.shared_properties[shared].members += 1;
        shared
    }

    pub(super) fn member_count(&self) -> usize {
        self.shared_properties
            .indices()
            .map(|row| self.shared_properties[row].members as usize)
            .sum()
    }

    pub fn leave(&mut self, shared: PropertiesIndex) {
        self.shared_properties[shared].members -= 1;
        if self.shared_properties[shared].members == 0 {
            self.by_properties
                .remove(&self.shared_properties[shared].properties);
            self.shared_properties.release(shared);
        }
    }

    /// Works out every mask anew, and returns the rows that changed, in order.
    pub fn replace_masks(&mut self, masks_of: impl Fn(Filter) -> Masks) -> Vec<PropertiesIndex> {
        let indices = self.shared_properties.indices();
        let changed = |&index: &PropertiesIndex| {
            let shared = &mut self.shared_properties[index];
            let masks = masks_of(shared.properties.filter);
            shared.members > 0 && std::mem::replace(&mut shared.masks, masks) != masks
        };
        indices.filter(changed).collect()
    }

    /// How many rows there are, released ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.shared_properties.len()
    }
}

impl Index<PropertiesIndex> for PropertyTable {
    type Output = SharedProperties;
    #[inline(always)]
    fn index(&self, shared: PropertiesIndex) -> &SharedProperties {
        &self.shared_properties[shared]
    }
}
