//! The keys that name things in a scene. They wrap `slotmap` keys, so that a dead one stays dead.

use std::fmt;

use slotmap::{Key, new_key_type};

new_key_type! {
    pub(crate) struct ObjectSlot;
    pub(crate) struct ColliderSlot;
    pub(crate) struct RigidbodySlot;
    pub(crate) struct JointSlot;
}

/// Names an object in a [`Scene`](crate::Scene), and in the clones of that scene.
///
/// Once the object is despawned the key names nothing, and neither does the default key. A key
/// from another scene, or from a future that was rolled back, may name a live object.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) ObjectSlot);

/// Names a collider, as [`ObjectId`] names an object.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(pub(crate) ColliderSlot);

/// Names a rigidbody, as [`ObjectId`] names an object.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RigidbodyId(pub(crate) RigidbodySlot);

/// Names a joint, as [`ObjectId`] names an object.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub(crate) JointSlot);

impl fmt::Debug for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ObjectId({:?})", self.0.data())
    }
}

impl fmt::Debug for ColliderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ColliderId({:?})", self.0.data())
    }
}

impl fmt::Debug for RigidbodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RigidbodyId({:?})", self.0.data())
    }
}

impl fmt::Debug for JointId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JointId({:?})", self.0.data())
    }
}
