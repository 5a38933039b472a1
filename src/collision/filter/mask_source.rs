//! Keeps the colliders' masks in step with the manager's profiles.

use super::manager::CollisionManager;
use crate::world::{ColliderProperties, Filter, Masks, PropertiesIndex, PropertyTable};

/// The table that all the masks were read from, if it was one table.
#[derive(Clone, Debug, Default)]
pub(crate) struct MaskSource(Option<CollisionManager>);

impl MaskSource {
    /// Counts one more collider with these properties, and returns their row.
    pub fn share(
        &mut self,
        shared_properties: &mut PropertyTable,
        properties: ColliderProperties,
        manager: &CollisionManager,
    ) -> PropertiesIndex {
        shared_properties.join(properties, || {
            self.0.take_if(|known| !known.is_copy_of(manager));
            masks_of(properties.filter, manager)
        })
    }

    /// Reads the table again if it has changed, and returns the rows that it affects, in order.
    pub fn refresh(
        &mut self,
        shared_properties: &mut PropertyTable,
        manager: &CollisionManager,
    ) -> Vec<PropertiesIndex> {
        if self
            .0
            .as_ref()
            .is_some_and(|known| known.is_copy_of(manager))
        {
            return Vec::new();
        }
        self.0 = Some(manager.clone());
        shared_properties.replace_masks(|filter| masks_of(filter, manager))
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
