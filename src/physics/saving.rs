//! What physics keeps, as records.

use super::body::{Forces, Paces, RigidbodyState};
use super::joint::Joints;
use super::manager::PhysicsManager;
use super::solver::Crush;
use super::step::QueuedCrush;
use crate::error::Error;
use crate::format::caches::Caches;
use crate::format::{check_finite, ensure, rebuild_keys, records, upcoming_keys};
use crate::ids::RigidbodyId;
use crate::limits::{MAX_MAGNITUDE, check_point, check_range, check_vector};
use crate::physics::{RigidbodyType, check_shapes};
use crate::world::{Listing, ObjectIndex, ProfileId, World};

impl PhysicsManager {
    pub(crate) fn save(
        &self,
        world: &World,
        objects: &Listing<ObjectIndex>,
        caches: &mut Caches,
    ) -> records::Physics {
        let Self {
            gravity,
            allows_sleep,
            min_mtv_len_sq,
            max_push_out_speed,
            ref rigidbodies,
            ref keys,
            ref ids,
            ref joints,
            ref forces,
            ref targets,
            ref paces,
            ref crushes,
            // These are saved with the pairs.
            impulses: _,
            scratch: _,
        } = *self;
        let listed = objects.rows.iter().copied().zip(0..);
        let with_bodies = listed.clone().filter(|&(row, _)| self.has_rigidbody(row));
        let bodies;
        (bodies, caches.bodies) = with_bodies
            .map(|(row, place)| rigidbodies[row].save(ids[row], place))
            .unzip();
        let sent = listed.filter(|&(row, _)| world.objects[row].is_sent());
        let place_of = |id| Some(objects.place(world.find_object(id)?));
        paces.save(place_of, caches);
        let (forces, lasting_forces) = forces.save(place_of);
        let (joints, upcoming_joints, breaks) = joints.save(objects, caches);
        let save_crush = |queued: &QueuedCrush| {
            let QueuedCrush {
                crush:
                    Crush {
                        object,
                        tag,
                        between,
                        depth,
                    },
                collider,
                profile,
                serial: _,
            } = *queued;
            let (object, profile) = (place_of(object)?, profile.map(|it| it.0));
            Some(records::Crush {
                object,
                tag,
                between,
                depth,
                collider,
                profile,
            })
        };
        records::Physics {
            gravity,
            allows_sleep,
            min_mtv_len_sq,
            max_push_out_speed,
            bodies,
            upcoming_bodies: upcoming_keys(keys).map(RigidbodyId).collect(),
            joints,
            upcoming_joints,
            targets: sent.map(|(row, place)| (place, targets[row])).collect(),
            forces,
            lasting_forces,
            crushes: crushes.iter().rev().filter_map(save_crush).collect(),
            breaks,
        }
    }

    pub(crate) fn load(
        record: &records::Physics,
        caches: &Caches,
        world: &mut World,
    ) -> Result<Self, Error> {
        let records::Physics {
            gravity,
            allows_sleep,
            min_mtv_len_sq,
            max_push_out_speed,
            ..
        } = *record;
        check_vector("gravity", gravity, MAX_MAGNITUDE)?;
        check_range("min_mtv_len_sq", min_mtv_len_sq, 0.0, MAX_MAGNITUDE)?;
        check_range("max push-out speed", max_push_out_speed, 0.0, f32::INFINITY)?;
        let live = record
            .bodies
            .iter()
            .map(|it| (it.key.0, ObjectIndex(it.object)));
        let mut physics = Self {
            gravity,
            allows_sleep,
            min_mtv_len_sq,
            max_push_out_speed,
            keys: rebuild_keys(live, record.upcoming_bodies.iter().map(|id| id.0))?,
            joints: Joints::load(record, caches, world)?,
            forces: Forces::load(record, world)?,
            paces: Paces::load(caches, world)?,
            ..Self::new()
        };
        physics.rigidbodies.reserve_exact(world.objects.len());
        world
            .objects
            .indices()
            .for_each(|it| physics.add_object(it));
        for (place, body) in record.bodies.iter().enumerate() {
            let object = world.object_at(body.object)?;
            ensure(
                !physics.has_rigidbody(object),
                "an object's count of rigidbodies",
                2,
                "0 or 1",
            )?;
            let state = RigidbodyState::load(body, caches.bodies.get(place))?;
            check_shapes(state.rigidbody.spins_freely(), world.shapes_of(object))?;
            world.objects[object].set_mobile(state.rigidbody.body_type != RigidbodyType::Static);
            (physics.rigidbodies[object], physics.ids[object]) = (state, body.key);
        }
        for &(object, target) in &record.targets {
            let object = world.object_at(object)?;
            check_point("the target of a move", target)?;
            physics.send(world, object, target);
        }
        for &records::Crush {
            object,
            tag,
            between,
            depth,
            collider,
            profile,
        } in record.crushes.iter().rev()
        {
            check_finite("a crush's depth", [depth])?;
            let row = &world.objects[world.object_at(object)?];
            physics.crushes.push(QueuedCrush {
                crush: Crush {
                    object: row.id,
                    tag,
                    between,
                    depth,
                },
                collider,
                profile: profile.map(ProfileId),
                serial: row.serial,
            });
        }
        Ok(physics)
    }
}
