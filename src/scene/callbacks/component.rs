use std::any::Any;

use super::listeners::Callback;
use crate::collision::Hit;
use crate::error::Error;
use crate::ids::ObjectId;
use crate::physics::Crush;
use crate::scene::Scene;

/// A game's own behaviour and data for one object. Every method is optional.
///
/// A component must also be `Clone` and `'static`, since a clone of a scene is a snapshot. What cannot be
/// cloned, such as a texture, belongs in the game's state `G`.
///
/// ```
/// # use jostle::{Component, Object, ObjectId, Scene};
/// #[derive(Clone)]
/// struct Lifetime(f32);
///
/// impl Component for Lifetime {
///     fn update(&mut self, scene: &mut Scene, _: &mut (), object: ObjectId, dt: f32) {
///         self.0 -= dt;
///         if self.0 <= 0.0 {
///             scene.despawn(object);
///         }
///     }
/// }
///
/// let mut scene = Scene::new();
/// let spark = scene.spawn(Object::at([0.0, 0.0]))?;
/// scene.add_component(spark, Lifetime(0.04))?;
/// scene.update(0.05, &mut ());
/// assert!(!scene.contains(spark));
/// # Ok::<(), jostle::Error>(())
/// ```
#[allow(unused_variables)]
pub trait Component<G = ()>: Send + Sync {
    /// Runs before each step moves anything, unless the object is frozen. `dt` is in seconds.
    fn update(&mut self, scene: &mut Scene<G>, game: &mut G, object: ObjectId, dt: f32) {}

    /// Runs after each step's callbacks, unless the object is frozen.
    fn late_update(&mut self, scene: &mut Scene<G>, game: &mut G, object: ObjectId, dt: f32) {}

    /// See [`Scene::on_collision_enter`].
    fn on_collision_enter(&mut self, scene: &mut Scene<G>, game: &mut G, hit: Hit) {}

    /// See [`Scene::on_collision_stay`].
    fn on_collision_stay(&mut self, scene: &mut Scene<G>, game: &mut G, hit: Hit) {}

    /// See [`Scene::on_collision_exit`].
    fn on_collision_exit(&mut self, scene: &mut Scene<G>, game: &mut G, hit: Hit) {}

    /// See [`Scene::on_crush`].
    fn on_crush(&mut self, scene: &mut Scene<G>, game: &mut G, crush: Crush) {}
}

/// A component whose type has been forgotten.
pub(crate) trait Stored<G>: Component<G> {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn clone_boxed(&self) -> Box<dyn Stored<G>>;
    #[cfg(feature = "serde")]
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
    /// Returns `false` if `source` is of another type.
    fn restore(&mut self, source: &dyn Any) -> bool;
}

impl<G, C: Component<G> + Clone + 'static> Stored<G> for C {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn clone_boxed(&self) -> Box<dyn Stored<G>> {
        Box::new(self.clone())
    }

    fn restore(&mut self, source: &dyn Any) -> bool {
        source
            .downcast_ref()
            .map(|source| self.clone_from(source))
            .is_some()
    }
}

impl<G> Scene<G> {
    /// Gives an object a component. One that is added during a step first updates in the next.
    ///
    /// # Errors
    /// If the object is gone.
    pub fn add_component<C: Component<G> + Clone + 'static>(
        &mut self,
        object: ObjectId,
        component: C,
    ) -> Result<(), Error> {
        let row = self.object_row(object)?;
        self.listen_to_object(
            row,
            None,
            Callback::Component(std::any::TypeId::of::<C>(), Some(Box::new(component))),
        );
        Ok(())
    }

    /// An object's oldest component of this type.
    ///
    /// A component that is running cannot be found, since it is borrowed as `self`. One whose
    /// object is despawned can be, for as long as an Exit may be owed.
    pub fn component<C: Component<G> + 'static>(&self, object: ObjectId) -> Option<&C> {
        self.listeners
            .of_object(object)
            .iter()
            .find_map(|listener| match &listener.callback {
                Callback::Component(_, Some(component)) => (**component).as_any().downcast_ref(),
                _ => None,
            })
    }

    /// Like [`component`](Self::component), to change it.
    pub fn component_mut<C: Component<G> + 'static>(&mut self, object: ObjectId) -> Option<&mut C> {
        self.listeners
            .of_object_mut(object)
            .iter_mut()
            .find_map(|listener| match &mut listener.callback {
                Callback::Component(_, Some(component)) => {
                    (**component).as_any_mut().downcast_mut()
                }
                _ => None,
            })
    }

    /// Removes an object's oldest component of this type, even one that is running. Returns
    /// whether there was one.
    pub fn remove_component<C: Component<G> + 'static>(&mut self, object: ObjectId) -> bool {
        let wanted = std::any::TypeId::of::<C>();
        let found = self.listeners.of_object(object).iter().find(
            |listener| matches!(listener.callback, Callback::Component(kind, _) if kind == wanted),
        );
        found
            .map(|listener| listener.serial)
            .is_some_and(|serial| self.stop_listening_to_object(object, serial))
    }
}
