//! Spawning, despawning and reading objects.

use super::object::Object;
use crate::collision::{Collider, CollisionManager, SceneCollision};
use crate::error::Error;
use crate::ids::ObjectId;
use crate::math::Pose;
use crate::physics::{PhysicsManager, Rigidbody};
use crate::scene::Scene;
use crate::world::{Link, ObjectIndex, ObjectRow, Offscreen, World};

impl<G> Scene<G> {
    /// Adds an object. Queries find it at once.
    ///
    /// # Errors
    /// If any of its values is out of range, a profile is not this scene's, or it is a spinning
    /// dynamic body with a tile map.
    pub fn spawn(&mut self, object: Object) -> Result<ObjectId, Error> {
        spawn(
            object,
            &self.manager,
            &mut self.world,
            &mut self.collision,
            &mut self.physics,
        )
    }

    /// Removes an object with its joints and all that is attached to it, and returns whether it was there.
    ///
    /// Each of its contacts gives an Exit by the end of the next step. Its handlers and components
    /// live until then.
    pub fn despawn(&mut self, object: ObjectId) -> bool {
        let Some(row) = self.find_object(object) else {
            return false;
        };
        if self.world.objects[row].is_linked() {
            for &member in self.world.with_descendants(row).iter().rev() {
                self.unlink(member);
                self.remove_object(member);
            }
        } else {
            self.remove_object(row);
        }
        self.release_removed();
        true
    }

    /// It must have no children left.
    fn unlink(&mut self, object: ObjectIndex) {
        self.editor().detach(object);
        while let Some(joint) = self.world.links(object).last().and_then(Link::joint) {
            self.remove_joint(self.physics.joints[joint].id);
        }
    }

    #[inline]
    fn remove_object(&mut self, object: ObjectIndex) {
        self.editor().remove_object(object);
        self.physics.remove_rigidbody(&mut self.world, object);
        self.listeners.depart(self.world.objects[object].id, None);
    }

    /// Whether an object has been spawned and not despawned.
    pub fn contains(&self, object: ObjectId) -> bool {
        self.find_object(object).is_some()
    }

    /// How many objects there are.
    pub fn object_count(&self) -> usize {
        self.world.object_count()
    }

    /// Every object, oldest first. The iterator does not borrow the scene.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<G> {
        self.world
            .object_ids(self.world.objects_in_order())
            .into_iter()
    }

    /// Describes an object as it is now, to [`spawn`](Self::spawn) again here or in another scene.
    ///
    /// It has the pose, the tags, the colliders, and the rigidbody with its velocity. Handlers,
    /// components, joints, attachments, ignored pairs, carried velocity and wind stay behind.
    /// Profiles are named by their ids, so the other scene must have made the same ones in the same
    /// order.
    ///
    /// ```
    /// # use jostle::{Collider, Object, Scene};
    /// let (mut cave, mut town): (Scene, Scene) = (Scene::new(), Scene::new());
    /// let hero = cave.spawn(Object::at([300.0, 0.0]).with_collider(Collider::circle(8.0)))?;
    /// let hero = town.spawn(cave.describe(hero).unwrap())?;
    /// town.teleport(hero, [0.0, 0.0]);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn describe(&self, object: ObjectId) -> Option<Object> {
        let (world, row) = (&self.world, self.find_object(object)?);
        let colliders = world.colliders_of(row).map(|collider| Collider {
            shape: world.colliders[collider].shape.clone(),
            pose: world.local_pose(collider),
            tag: world.collider_tag(collider, None),
            properties: world.shared_of(collider).properties,
        });
        let own = &world.objects[row];
        Some(Object {
            pose: Pose::new(own.position.narrow(), world.angle(row) as f32),
            tag: own.tag,
            offscreen: own.offscreen,
            rigidbody: self.rigidbody(object).map(Rigidbody::without_surroundings),
            colliders: colliders.collect(),
        })
    }

    /// The game's own number for an object.
    pub fn tag(&self, object: ObjectId) -> Option<u64> {
        Some(self.read(object)?.tag)
    }

    /// Changes an object's tag.
    pub fn set_tag(&mut self, object: ObjectId, tag: u64) {
        self.edit(object, |scene, row| {
            scene.world.objects[row].tag = tag;
            Ok(())
        });
    }

    /// What becomes of an object outside the camera's view.
    pub fn offscreen(&self, object: ObjectId) -> Option<Offscreen> {
        Some(self.read(object)?.offscreen)
    }

    /// Changes what becomes of an object outside the camera's view, from the next step.
    pub fn set_offscreen(&mut self, object: ObjectId, offscreen: Offscreen) {
        self.edit(object, |scene, row| {
            scene.world.set_offscreen(row, offscreen);
            Ok(())
        });
    }

    /// Whether an object held still in the last step, being out of view or at the world's edge.
    pub fn is_frozen(&self, object: ObjectId) -> bool {
        self.read(object).is_some_and(|row| row.is_held())
    }

    /// Whether a dynamic body is at rest and costs nothing. A game need never care.
    pub fn is_sleeping(&self, object: ObjectId) -> bool {
        self.read(object).is_some_and(|row| row.is_asleep())
    }

    /// Makes two objects pass through each other without events, or undoes that, from the next
    /// step. It suits a shot and its shooter.
    pub fn ignore_pair(&mut self, a: ObjectId, b: ObjectId, ignore: bool) {
        self.edit(a, |scene, row| {
            let other = scene.object_row(b)?;
            scene.editor().set_ignored([row, other], ignore);
            Ok(())
        });
    }

    #[inline]
    pub(super) fn read(&self, object: ObjectId) -> Option<&ObjectRow> {
        Some(&self.world.objects[self.find_object(object)?])
    }
}

fn spawn(
    object: Object,
    manager: &CollisionManager,
    world: &mut World,
    collision: &mut SceneCollision,
    physics: &mut PhysicsManager,
) -> Result<ObjectId, Error> {
    object.validate(manager)?;
    let row = collision.editor(world).add_object(
        object.pose,
        object.tag,
        object.offscreen,
        object.colliders,
        manager,
    );
    physics.add_object(row);
    if let Some(rigidbody) = object.rigidbody {
        physics.add_rigidbody(world, row, rigidbody);
    }
    Ok(world.objects[row].id)
}
