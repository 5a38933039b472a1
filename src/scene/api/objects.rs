//! Spawning, placing and reading objects.

use super::object::Object;
use crate::collision::{Collider, CollisionManager, SceneCollision};
use crate::error::Error;
use crate::ids::ObjectId;
use crate::limits::{check_angle, check_point};
use crate::math::{Pose, Vec2};
use crate::physics::{PhysicsManager, Rigidbody};
use crate::scene::Scene;
use crate::world::{ObjectRow, Offscreen, World};

impl<G> Scene<G> {
    /// Adds an object. Queries find it at once.
    ///
    /// # Errors
    /// If any of its values is out of range, or a profile is not this scene's.
    pub fn spawn(&mut self, object: Object) -> Result<ObjectId, Error> {
        spawn(
            object,
            &self.manager,
            &mut self.world,
            &mut self.collision,
            &mut self.physics,
        )
    }

    /// Removes an object, and returns whether it was there.
    ///
    /// Each of its contacts gives an Exit by the end of the next step. Its handlers and components
    /// live until then.
    pub fn despawn(&mut self, object: ObjectId) -> bool {
        let Some(row) = self.find_object(object) else {
            return false;
        };
        self.editor().remove_object(row);
        self.physics.remove_rigidbody(row);
        self.listeners.depart(object, None);
        self.release_removed();
        true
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
    /// components, ignored pairs, carried velocity and wind stay behind. Profiles are named by their
    /// ids, so the other scene must have made the same ones in the same order.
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
            offset: world.attachment(collider).offset,
            tag: world.collider_tag(collider, None),
            properties: world.shared_of(collider).properties,
        });
        let own = &world.objects[row];
        Some(Object {
            pose: Pose::new(own.position.narrow(), own.angle),
            tag: own.tag,
            offscreen: own.offscreen,
            rigidbody: self.rigidbody(object).map(Rigidbody::without_surroundings),
            colliders: colliders.collect(),
        })
    }

    /// Where an object's centre is after the last step.
    pub fn position(&self, object: ObjectId) -> Option<Vec2> {
        Some(self.read(object)?.position.narrow())
    }

    /// Where to draw an object: between its last two steps, as far as the clock has got.
    ///
    /// A spawn or a teleport is never smeared. After [`step`](Self::step) it is the position.
    pub fn draw_position(&self, object: ObjectId) -> Option<Vec2> {
        let row = self.read(object)?;
        Some((row.position - row.travel.wide() * self.clock.lag()).narrow())
    }

    /// Puts an object somewhere at once. It meets nothing on the way, and keeps its velocity.
    ///
    /// A character loses its [carried velocity](crate::Rigidbody::carried_velocity).
    pub fn teleport(&mut self, object: ObjectId, position: impl Into<Vec2>) {
        let position = position.into();
        self.edit(object, |scene, row| {
            check_point("position", position)?;
            scene.editor().teleport(row, position);
            scene.physics.rigidbodies[row]
                .rigidbody
                .set_carried(Vec2::ZERO);
            Ok(())
        });
    }

    /// Sends an object to a position, where it arrives at the end of the next step and stops.
    ///
    /// The move is swept, so it pushes and triggers what is on the way. Only a dynamic body can
    /// be stopped short.
    pub fn move_to(&mut self, object: ObjectId, position: impl Into<Vec2>) {
        let position = position.into();
        self.edit(object, |scene, row| {
            check_point("position", position)?;
            scene.editor().wake(row);
            if !scene.stepping.is_running() {
                let translation = position.wide() - scene.physics.destination(&scene.world, row);
                scene.physics.paces.add(row, object, translation);
            }
            scene.physics.send(&mut scene.world, row, position);
            Ok(())
        });
    }

    /// An object's angle in radians, clockwise on screen.
    pub fn angle(&self, object: ObjectId) -> Option<f32> {
        Some(self.read(object)?.angle)
    }

    /// Turns an object's colliders and their offsets at once. Like a teleport, it is not swept.
    pub fn set_angle(&mut self, object: ObjectId, angle: f32) {
        self.edit(object, |scene, row| {
            check_angle(angle)?;
            let position = scene.world.objects[row].position;
            scene.editor().place(row, position, angle);
            Ok(())
        });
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
    fn read(&self, object: ObjectId) -> Option<&ObjectRow> {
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
        physics.add_rigidbody(row, rigidbody);
    }
    Ok(world.objects[row].id)
}
