//! The names under which components are saved.

use std::any::{Any, TypeId, type_name};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::component::{Component, Stored};
use crate::format::decode_whole;

/// The types of component that [`Scene::save`](crate::Scene::save) and
/// [`Scene::load`](crate::Scene::load) know, each by a name of the game's choosing.
///
/// A save holds the name and not the type's own, so a type can be renamed or moved.
///
/// ```
/// # use jostle::{Component, Registry};
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Health(u32);
/// impl Component for Health {}
///
/// let components: Registry = Registry::new().with::<Health>("health");
/// ```
#[must_use]
pub struct Registry<G = ()> {
    pub(super) kinds: Vec<Kind<G>>,
}

/// Its functions return the cause of a failure.
pub(super) struct Kind<G> {
    pub name: String,
    pub type_id: TypeId,
    pub type_name: &'static str,
    pub write: fn(&dyn Any) -> Result<Vec<u8>, String>,
    pub read: fn(&[u8]) -> Result<Boxed<G>, String>,
}

type Boxed<G> = Box<dyn Stored<G>>;

impl<G> Registry<G> {
    /// One that knows no components, which is enough for a scene that has none.
    pub fn new() -> Self {
        Self { kinds: Vec::new() }
    }

    /// Adds a type. Saving and loading refuse a registry that has a name or a type twice.
    ///
    /// Its fields are saved in order and without their names. To change them and still open old
    /// saves, keep the old type under the old name, and give the new type a new one.
    pub fn with<C>(mut self, name: &str) -> Self
    where
        C: Component<G> + Clone + Serialize + DeserializeOwned + 'static,
    {
        self.kinds.push(Kind {
            name: name.into(),
            type_id: TypeId::of::<C>(),
            type_name: type_name::<C>(),
            write: write::<C>,
            read: |bytes| Ok(Box::new(decode_whole::<C>(bytes)?)),
        });
        self
    }

    pub(super) fn check(&self) -> Result<(), String> {
        for (place, kind) in self.kinds.iter().enumerate() {
            let earlier = &self.kinds[..place];
            if earlier.iter().any(|other| other.name == kind.name) {
                return Err(format!("the registry has the name {:?} twice", kind.name));
            }
            if earlier.iter().any(|other| other.type_id == kind.type_id) {
                return Err(format!("the registry has `{}` twice", kind.type_name));
            }
        }
        Ok(())
    }
}

fn write<C: Serialize + DeserializeOwned + 'static>(
    component: &dyn Any,
) -> Result<Vec<u8>, String> {
    let component: &C = component
        .downcast_ref()
        .expect("its kind was found by its type");
    let bytes =
        postcard::to_allocvec(component).map_err(|error| format!("cannot be written: {error}"))?;
    // Some of serde's attributes write what only a format with names can read. Now is the time to
    // say so, while the scene is still there.
    decode_whole::<C>(&bytes).map_err(|cause| format!("could not be read back: {cause}"))?;
    Ok(bytes)
}

impl<G> Default for Registry<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> std::fmt::Debug for Registry<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kinds = self.kinds.iter().map(|kind| (&kind.name, kind.type_name));
        f.debug_map().entries(kinds).finish()
    }
}
