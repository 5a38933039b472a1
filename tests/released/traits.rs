//! The traits that each type implements.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, AddAssign, Deref, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::panic::RefUnwindSafe;

use jostle::*;

use crate::Plain;

/// A game's state need implement nothing, nor be fit to send.
struct Game(*const ());

implements! {
    CastHit: Clone, Copy, Debug, PartialEq, Plain;
    Channel: Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Plain;
    Collider: Clone, Debug, PartialEq, Plain;
    CollisionManager: Clone, Debug, PartialEq, Default, Plain;
    Event: Clone, Copy, Debug, PartialEq, Plain;
    ExitReason: Clone, Copy, Debug, PartialEq, Eq, Hash, Plain;
    Hit: Clone, Copy, Debug, PartialEq, Plain;
    Interaction: Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Plain;
    Nearest: Clone, Copy, Debug, PartialEq, Plain;
    Offscreen: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Plain;
    Overlap: Clone, Copy, Debug, PartialEq, Plain;
    Phase: Clone, Copy, Debug, PartialEq, Eq, Hash, Plain;
    Target: From<ProfileId>;
    ProfileId: Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Plain;
    QueryFilter: Clone, Copy, Debug, Default, PartialEq, Eq, Plain;
    SceneCollision: Debug, Plain;
    Error: Clone, Debug, PartialEq, std::error::Error, Display, Plain;
    Target: From<ColliderId>;
    ColliderId: Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Plain;
    RigidbodyKey: From<ObjectId>;
    Target: From<ObjectId>;
    ObjectId: Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Plain;
    RigidbodyKey: From<RigidbodyId>;
    RigidbodyId: Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Plain;
    Pose: Clone, Copy, Debug, Default, PartialEq, Plain;
    Rect: Clone, Copy, Debug, Default, PartialEq, Display, Plain;
    f32: Mul<Vec2, Output = Vec2>;
    [f32; 2]: From<Vec2>;
    (f32, f32): From<Vec2>;
    Vec2: Clone, Copy, Debug, Default, PartialEq, Add<Output = Vec2>, AddAssign, Sub<Output = Vec2>,
        SubAssign, Mul<f32, Output = Vec2>, MulAssign<f32>, Div<f32, Output = Vec2>, DivAssign<f32>,
        Neg<Output = Vec2>, From<[f32; 2]>, From<(f32, f32)>, Display, Plain;
    Character: Clone, Copy, Debug, PartialEq, Default, Plain;
    Crush: Clone, Copy, Debug, PartialEq, Plain;
    PhysicsManager: Debug, Plain;
    Rigidbody: Debug, PartialEq, Clone, Plain;
    RigidbodyType: Clone, Copy, Debug, PartialEq, Eq, Hash, Plain;
    QTNode: Clone, Copy, Debug, Plain;
    QuadTree<u32>: Clone, Default, Debug, Plain;
    Bounds: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Plain;
    Camera: Clone, Copy, Debug, PartialEq, Plain;
    ColliderMut<'static>: Debug, Send, Sync, Unpin, RefUnwindSafe;
    ColliderRef<'static>: Clone, Copy, Debug, Plain;
    HandlerId: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Plain;
    Object: Clone, Debug, PartialEq, Plain;
    PhysicsMut<'static>: Debug, Deref<Target = PhysicsManager>, Send, Sync, Unpin, RefUnwindSafe;
    RigidbodyKey: Clone, Copy, Debug, PartialEq, Eq, Plain;
    RigidbodyMut<'static>: Debug, Deref<Target = Rigidbody>, Send, Sync, Unpin, RefUnwindSafe;
    Scene<Game>: Default, Clone, Debug, Send, Sync, Unpin;
    Slide: Clone, Debug, Default, PartialEq, Plain;
    Target: Clone, Copy, Debug, PartialEq, Eq, Hash, Plain;
    Timings: Clone, Copy, Debug, Default, PartialEq, Eq, Plain;
    CustomTile: Clone, Copy, Debug, PartialEq, Eq, Hash, Plain;
    Shape: Clone, Debug, PartialEq, Plain;
    ShapeKind<'static>: Clone, Copy, Debug, PartialEq, Plain;
    Tile: Clone, Copy, Debug, Default, PartialEq, Plain;
    TileMap: Clone, PartialEq, Debug, Plain;
    TilePart: Clone, Debug, PartialEq, Plain;
}

fn any_point_is_a_pose(point: impl Into<Vec2>) -> Pose {
    Pose::from(point)
}

impl Component<Game> for Idle {}

/// No method of a component is required.
struct Idle;

implements! {
    dyn Component: Send, Sync;
}
