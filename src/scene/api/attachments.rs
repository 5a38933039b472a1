//! Objects that follow a parent.

use crate::error::Error;
use crate::ids::ObjectId;
use crate::scene::Scene;

impl<G> Scene<G> {
    /// Makes `child` follow `parent` from where it is now, in place of any parent that it has.
    ///
    /// It moves and turns with its parent in the same step, swept, and nothing stops it, whatever
    /// its rigidbody is. Moving or turning the child itself changes its offset. Objects with one
    /// root do not collide with each other, and freeze as one. Despawning a parent despawns its
    /// children.
    ///
    /// ```
    /// # use jostle::{Collider, Object, Scene, Vec2};
    /// # let mut scene: Scene = Scene::new();
    /// let hero = scene.spawn(Object::at([0.0, 0.0]).with_collider(Collider::rect(12.0, 16.0)))?;
    /// let sword = scene.spawn(Object::at([14.0, 0.0]).with_collider(Collider::rect(16.0, 2.0)))?;
    /// scene.attach(sword, hero)?;
    /// scene.teleport(hero, [100.0, 50.0]);
    /// assert_eq!(scene.position(sword), Some(Vec2::new(114.0, 50.0)));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If either is gone, or the parent is the child or is attached to it.
    pub fn attach(&mut self, child: ObjectId, parent: ObjectId) -> Result<(), Error> {
        let (child_row, parent_row) = (self.object_row(child)?, self.object_row(parent)?);
        if self.world.descends_from(parent_row, child_row) {
            return Err(Error::invalid(
                "parent",
                format_args!("{parent:?}"),
                format_args!("neither {child:?} nor attached to it, which would make a cycle"),
            ));
        }
        if self.world.parent(child_row) != Some(parent_row) {
            self.editor().attach(child_row, parent_row);
        }
        Ok(())
    }

    /// Frees an object from its parent, and returns whether it had one. It keeps its own children,
    /// and a dynamic body keeps the velocity that it was carried at. A kinematic one keeps its own.
    pub fn detach(&mut self, child: ObjectId) -> bool {
        let Some(row) = self.find_object(child) else {
            return false;
        };
        let was_attached = self.editor().detach(row);
        if was_attached {
            self.physics.rigidbodies[row].rest = 0;
        }
        was_attached
    }

    /// What an object is attached to.
    pub fn parent(&self, child: ObjectId) -> Option<ObjectId> {
        let parent = self.world.parent(self.find_object(child)?)?;
        Some(self.world.objects[parent].id)
    }

    /// The objects that are attached straight to this one, in the order that they were attached.
    /// The iterator does not borrow the scene.
    pub fn children(&self, parent: ObjectId) -> impl Iterator<Item = ObjectId> + use<G> {
        let parent = self.find_object(parent).into_iter();
        let rows = parent.flat_map(|row| self.world.children(row));
        self.world.object_ids(rows.collect()).into_iter()
    }
}
