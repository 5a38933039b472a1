//! The indices of the tables that both managers use.

use crate::storage::index_types;

index_types! {
    /// A row of `World::objects`, and of the tables that physics keeps by object.
    ObjectIndex,
    /// A row of `World::colliders`.
    ColliderIndex,
    /// A row of `World::shared_properties`.
    PropertiesIndex,
    /// The angle of an object that has turned.
    TurnIndex,
    /// A row of `PhysicsManager::joints`.
    JointIndex,
    /// A row of the pair-status map.
    PairIndex,
    /// The further cached contacts of a pair that has a tile map in it.
    TilingIndex,
}

// These hold for one step only.
index_types! {
    /// A row of `StepContext::bodies`.
    BodyIndex,
    /// A row of `StepContext::segments`.
    SegmentIndex,
    /// A row of `StepContext::proxies`.
    ProxyIndex,
    /// A row of `StepContext::details`.
    DetailIndex,
    /// A row of `StepContext::candidates`.
    CandidateIndex,
    /// A row of `StepContext::contacts`.
    ContactIndex,
}
