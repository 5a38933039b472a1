use super::placed::Placed;
use crate::collision::filter::Channel;
use crate::ids::ObjectId;
use crate::limits::MAX_EXCLUDED;
use crate::warnings::Warnings;
use crate::world::{ColliderIndex, World};

static WARNINGS: Warnings = Warnings::new();

/// Which colliders a query or a cast may find. The default finds all that are enabled.
///
/// ```
/// # use jostle::{Channel, ObjectId, QueryFilter};
/// # let player = ObjectId::default();
/// let walls = QueryFilter::default().on_channel(Channel::DEFAULT).without_triggers().excluding(player);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct QueryFilter {
    layers: Option<u64>,
    skips_triggers: bool,
    skips_one_way: bool,
    excluded: [ObjectId; MAX_EXCLUDED],
    excluded_count: u8,
}

impl QueryFilter {
    /// Finds only colliders on this channel, or on another that the filter was given.
    pub fn on_channel(self, channel: Channel) -> Self {
        self.on_layers(channel.bit())
    }

    /// Like [`on_channel`](Self::on_channel), for each bit of `mask`.
    pub fn on_layers(self, mask: u64) -> Self {
        Self {
            layers: Some(self.layers.unwrap_or(0) | mask),
            ..self
        }
    }

    /// Skips the colliders that were made with [`Collider::trigger`](crate::Collider::trigger).
    pub fn without_triggers(self) -> Self {
        Self {
            skips_triggers: true,
            ..self
        }
    }

    /// Skips one-way colliders, and the one-way tiles of a map.
    pub fn without_one_way(self) -> Self {
        Self {
            skips_one_way: true,
            ..self
        }
    }

    /// Skips an object's colliders.
    ///
    /// A filter that is given more than [`MAX_EXCLUDED`] objects logs a warning and finds nothing.
    pub fn excluding(mut self, object: ObjectId) -> Self {
        let Some(place) = self.excluded.get_mut(usize::from(self.excluded_count)) else {
            WARNINGS.log(format_args!(
                "a QueryFilter excludes at most {MAX_EXCLUDED} objects: put more on a channel of their own"
            ));
            return Self {
                excluded_count: u8::MAX,
                ..self
            };
        };
        *place = object;
        self.excluded_count += 1;
        self
    }

    /// A collider where it is now, with only the parts that may be found.
    #[inline]
    pub(super) fn place<'a>(&self, world: &'a World, collider: ColliderIndex) -> Placed<'a> {
        Placed {
            skips_one_way: self.skips_one_way,
            ..Placed::of(world, collider)
        }
    }

    #[inline]
    pub(super) fn accepts(&self, world: &World, collider: ColliderIndex) -> bool {
        let shared = world.shared_of(collider);
        let Some(excluded) = self.excluded.get(..usize::from(self.excluded_count)) else {
            return false;
        };
        self.layers
            .is_none_or(|layers| layers & shared.masks.layer != 0)
            && !(self.skips_triggers && shared.properties.is_trigger)
            && !(self.skips_one_way && shared.properties.one_way.is_some())
            && (excluded.is_empty() || !excluded.contains(&world.owner(collider).id))
    }
}
