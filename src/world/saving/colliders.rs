//! Colliders as records, with the shapes and properties that they share.

use rustc_hash::FxHashMap;

use super::Listings;
use crate::error::Error;
use crate::format::{check_place, mirror, rebuild_keys, records};
use crate::limits::{check_angle, check_point};
use crate::math::Pose;
use crate::shape::Shape;
use crate::storage::RowIndex;
use crate::world::collider::ColliderRow;
use crate::world::{
    ColliderIndex, ColliderProperties, Combine, Filter, Masks, ObjectIndex, Placement, ProfileId,
    PropertiesIndex, SharedProperties, World,
};

mirror!(
    records::Combine,
    Combine {
        Average,
        Min,
        Multiply,
        Max
    }
);

type Saved = (
    Vec<records::Shape>,
    Vec<records::Properties>,
    Vec<records::Collider>,
);

impl World {
    pub(super) fn save_colliders(&self, listings: &Listings) -> Saved {
        let (mut shapes, mut shape_places) = (Vec::new(), FxHashMap::default());
        let (mut properties, mut property_places) =
            (Vec::new(), vec![None; self.shared_properties.len()]);
        let save = |&collider: &ColliderIndex| {
            let ColliderRow {
                ref shape,
                object,
                shared,
                serial: _,
            } = self.colliders[collider];
            let Placement {
                offset,
                angle,
                next: _,
                previous: _,
            } = *self.placement(collider);
            let next = shapes.len() as u32;
            let place =
                (shape.shared_address()).map_or(next, |it| *shape_places.entry(it).or_insert(next));
            if place == next {
                shapes.push(shape.save());
            }
            let properties = property_places.get_mut(shared.get()).map(|place| {
                *place.get_or_insert_with(|| {
                    properties.push(self.shared_properties[shared].save());
                    properties.len() as u32 - 1
                })
            });
            let is_posed = [offset.x, offset.y, angle].map(f32::to_bits) != [0; 3];
            records::Collider {
                key: self.collider_id(collider),
                object: listings.objects.place(object),
                shape: place,
                properties,
                pose: (is_posed && properties.is_some()).then_some((offset, angle)),
                tag: self.collider_tag(collider, None),
            }
        };
        let colliders = listings.colliders.rows.iter().map(save).collect();
        (shapes, properties, colliders)
    }

    pub(super) fn load_colliders(&mut self, record: &records::World) -> Result<(), Error> {
        let live = (record.colliders.iter().zip(0..))
            .filter(|(collider, _)| collider.properties.is_some())
            .map(|(collider, place)| (collider.key.0, ColliderIndex(place)));
        self.collider_keys = rebuild_keys(live, record.upcoming_colliders.iter().map(|id| id.0))?;
        let shapes: Vec<_> = record
            .shapes
            .iter()
            .map(Shape::load)
            .collect::<Result<_, _>>()?;
        let properties: Vec<_> = record
            .properties
            .iter()
            .map(load_properties)
            .collect::<Result<_, _>>()?;
        self.colliders.reserve(record.colliders.len());
        for saved in &record.colliders {
            let (object, shared) = match saved.properties {
                Some(place) => {
                    let (properties, masks) = properties
                        [check_place("a collider's properties", place, properties.len())?];
                    (
                        self.object_at(saved.object)?,
                        self.shared_properties.join(properties, || masks),
                    )
                }
                None => (
                    ObjectIndex::new(check_place("an object", saved.object, self.objects.len())?),
                    PropertiesIndex::NONE,
                ),
            };
            self.serials += 1;
            let collider = self.colliders.insert(ColliderRow {
                shape: shapes[check_place("a collider's shape", saved.shape, shapes.len())?]
                    .clone(),
                serial: self.serials,
                object,
                shared,
            });
            self.collider_ids.put(collider, saved.key);
            self.set_collider_tag(collider, saved.tag);
            if shared == PropertiesIndex::NONE {
                self.retired_colliders.push(collider);
                continue;
            }
            self.add_to_ring(collider, Pose::default());
            if let Some((offset, angle)) = saved.pose {
                check_point("offset", offset)?;
                check_angle(angle)?;
                let placement = self.placement_mut(collider);
                (placement.offset, placement.angle) = (offset, angle);
            }
        }
        Ok(())
    }
}

impl SharedProperties {
    fn save(&self) -> records::Properties {
        let Self {
            properties,
            masks:
                Masks {
                    layer,
                    meets,
                    blocks,
                },
            members: _,
        } = *self;
        let ColliderProperties {
            filter,
            is_trigger,
            is_enabled,
            restitution,
            friction,
            one_way,
            rolling_resistance,
            surface_velocity,
            friction_combine,
            restitution_combine,
        } = properties;
        records::Properties {
            filter: match filter {
                Filter::Profile(profile) => records::Filter::Profile(profile.0),
                Filter::Layers { layer, mask } => records::Filter::Layers { layer, mask },
            },
            masks: [layer, meets, blocks],
            is_trigger,
            is_enabled,
            restitution,
            friction,
            one_way,
            rolling_resistance,
            surface_velocity,
            friction_combine: friction_combine.map(records::Combine::of),
            restitution_combine: restitution_combine.map(records::Combine::of),
        }
    }
}

/// The profile need not be in the table, which a game may have replaced.
fn load_properties(record: &records::Properties) -> Result<(ColliderProperties, Masks), Error> {
    let properties = ColliderProperties {
        filter: match record.filter {
            records::Filter::Profile(profile) => Filter::Profile(ProfileId(profile)),
            records::Filter::Layers { layer, mask } => Filter::Layers { layer, mask },
        },
        is_trigger: record.is_trigger,
        is_enabled: record.is_enabled,
        restitution: record.restitution,
        friction: record.friction,
        one_way: record.one_way,
        rolling_resistance: record.rolling_resistance,
        surface_velocity: record.surface_velocity,
        friction_combine: record.friction_combine.map(records::Combine::get),
        restitution_combine: record.restitution_combine.map(records::Combine::get),
    };
    properties.validate()?;
    let [layer, meets, blocks] = record.masks;
    Ok((
        properties,
        Masks {
            layer,
            meets,
            blocks,
        },
    ))
}
