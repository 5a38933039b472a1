//! Components as records, and the event that was being told. Failures are returned as their cause.

use super::listeners::{Callback, Listener, Listeners, Telling};
use super::registry::Registry;
use crate::collision::{Announcement, Hit};
use crate::error::Error;
use crate::format::{check_count, check_place, damaged, ensure, records};
use crate::world::{HitGeometry, NO_CELL, ProfileId, World};

impl<G> Listeners<G> {
    pub fn save(
        &self,
        registry: &Registry<G>,
        is_in_step: bool,
    ) -> Result<records::Components, String> {
        let Self {
            audiences,
            by_object,
            newest,
            telling,
            // These hold only handlers.
            by_joint: _,
            by_profile: _,
            // These follow from the components and their objects.
            updating: _,
            departed: _,
            stay_count: _,
        } = self;
        registry.check()?;
        let mut listeners: Vec<_> = (by_object.iter())
            .flat_map(|(&object, &row)| audiences[row].listeners.iter().map(move |it| (object, it)))
            .collect();
        listeners.sort_unstable_by_key(|(_, listener)| listener.serial);

        let (mut names, mut components) = (Vec::new(), Vec::new());
        let mut name_places = vec![None; registry.kinds.len()];
        for (
            object,
            Listener {
                serial,
                callback,
                collider: _,
            },
        ) in listeners
        {
            let (type_id, component) = match callback {
                Callback::Component(type_id, Some(component)) => (type_id, &**component),
                Callback::Component(_, None) if is_in_step => {
                    return Err(format!(
                        "a component of {object:?} is running, and would be lost: save from a handler, or after the step"
                    ));
                }
                _ => continue,
            };
            let unknown = || {
                format!(
                    "the component `{}` of {object:?} is not in the registry",
                    component.type_name()
                )
            };
            let place = (registry.kinds.iter())
                .position(|kind| kind.type_id == *type_id)
                .ok_or_else(unknown)?;
            let kind = &registry.kinds[place];
            let name = *name_places[place].get_or_insert_with(|| {
                names.push(kind.name.clone());
                names.len() as u32 - 1
            });
            let bytes = (kind.write)(component.as_any()).map_err(|cause| {
                format!("the component `{}` of {object:?} {cause}", kind.type_name)
            })?;
            components.push(records::Component {
                object,
                name,
                order: *serial,
                bytes,
            });
        }
        Ok(records::Components {
            names,
            components,
            newest: *newest,
            telling: telling.map(Telling::save),
        })
    }

    /// The save's components, with this one's handlers on profiles.
    ///
    /// Both keep their serials, so they are called in the order that they would have been. Only
    /// where a handler has a component's serial does the component move up.
    pub fn load(
        &self,
        record: &records::Components,
        registry: &Registry<G>,
        world: &mut World,
    ) -> Result<Self, String> {
        registry.check()?;
        let find = |name: &String| {
            let kind = registry.kinds.iter().find(|kind| kind.name == *name);
            kind.ok_or_else(|| format!("its component {name:?} is not in the registry"))
        };
        let kinds: Vec<_> = record.names.iter().map(find).collect::<Result<_, _>>()?;
        check_orders(record).map_err(damaged)?;
        let handlers = self.by_profile.iter().flatten();
        let mut taken: Vec<u64> = handlers.clone().map(|handler| handler.serial).collect();
        taken.sort_unstable();
        let mut loaded = Self {
            by_profile: self.by_profile.clone(),
            stay_count: handlers.filter(|it| it.callback.hears_stay()).count(),
            telling: record
                .telling
                .as_ref()
                .map(Telling::load)
                .transpose()
                .map_err(damaged)?,
            ..Self::default()
        };
        for &records::Component {
            object,
            name,
            order,
            ref bytes,
        } in &record.components
        {
            let kind =
                kinds[check_place("a component's name", name, kinds.len()).map_err(damaged)?];
            let component = (kind.read)(bytes).map_err(|cause| {
                format!(
                    "its component {:?} cannot be read as `{}`: {cause}",
                    kind.name, kind.type_name
                )
            })?;
            let mut serial = order.max(loaded.newest + 1);
            while taken.binary_search(&serial).is_ok() {
                serial += 1;
            }
            if let (Some(saved), Some(telling)) = (&record.telling, &mut loaded.telling) {
                if order <= saved.told {
                    telling.told = serial.max(saved.told);
                }
                if order <= saved.newest {
                    telling.newest = serial.max(saved.newest);
                }
            }
            let owner = world.find_object(object).map(|row| &mut world.objects[row]);
            let object_serial = owner.map(|owner| {
                owner.set_hears_stay(true);
                owner.serial
            });
            loaded.newest = serial - 1;
            let callback = Callback::Component(kind.type_id, Some(component));
            loaded.add_to_object(object, object_serial.unwrap_or(0), None, callback);
            if object_serial.is_none() {
                loaded.depart(object, None);
            }
        }
        // No handler that is added from now on may get the key of an earlier one.
        loaded.newest = loaded.newest.max(record.newest).max(self.newest);
        Ok(loaded)
    }
}

fn check_orders(record: &records::Components) -> Result<(), Error> {
    check_count("the newest listener", record.newest)?;
    let orders = record.components.iter().map(|component| component.order);
    let is_sorted = orders.chain([record.newest]).is_sorted();
    ensure(
        is_sorted,
        "the list of components",
        "out of order",
        "oldest first",
    )
}

impl Telling {
    fn save(self) -> records::Telling {
        let Self {
            announcement:
                Announcement {
                    phase,
                    hit,
                    profiles,
                },
            side,
            told,
            newest,
        } = self;
        let sides = [(hit, profiles[0]), (hit.flipped(), profiles[1])];
        let geometry = HitGeometry {
            point: hit.point,
            normal: hit.normal,
            depth: hit.depth,
            speed: hit.impact_speed,
        };
        records::Telling {
            phase: records::Phase::of(phase),
            sides: sides.map(|(hit, profile)| records::Side {
                object: hit.object,
                collider: hit.collider,
                tag: hit.tag,
                collider_tag: hit.collider_tag,
                profile: profile.map(|it| it.0),
            }),
            contact: records::Contact::of((
                geometry,
                sides.map(|(hit, _)| hit.cell.unwrap_or(NO_CELL)),
            )),
            exit_reason: hit.exit_reason.map(records::ExitReason::of),
            is_at_second_side: side == 1,
            told,
            newest,
        }
    }

    fn load(record: &records::Telling) -> Result<Self, Error> {
        let ([own, other], (geometry, _)) = (&record.sides, record.contact.get()?);
        let hit = Hit {
            object: own.object,
            collider: own.collider,
            tag: own.tag,
            collider_tag: own.collider_tag,
            cell: record.contact.cells[0],
            other_object: other.object,
            other_collider: other.collider,
            other_tag: other.tag,
            other_collider_tag: other.collider_tag,
            other_cell: record.contact.cells[1],
            point: geometry.point,
            normal: geometry.normal,
            depth: geometry.depth,
            impact_speed: geometry.speed,
            exit_reason: record.exit_reason.map(records::ExitReason::get),
        };
        Ok(Self {
            announcement: Announcement {
                phase: record.phase.get(),
                hit,
                profiles: [own, other].map(|side| side.profile.map(ProfileId)),
            },
            side: record.is_at_second_side.into(),
            told: record.told,
            newest: record.newest,
        })
    }
}
