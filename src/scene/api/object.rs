use smallvec::SmallVec;

use crate::collision::{Collider, CollisionManager};
use crate::error::Error;
use crate::limits::{check_angle, check_point};
use crate::math::{Pose, Vec2};
use crate::physics::{Rigidbody, check_shapes};
use crate::world::Offscreen;

/// What to [`spawn`](crate::Scene::spawn). It is checked then.
///
/// ```
/// # use jostle::{Collider, Object, Offscreen, Rigidbody};
/// let shot = Object::at([100.0, 50.0])
///     .with_collider(Collider::circle(2.0).trigger())
///     .with_rigidbody(Rigidbody::kinematic().with_velocity([600.0, 0.0]))
///     .with_offscreen(Offscreen::Despawn);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Object {
    pub(super) pose: Pose,
    pub(super) tag: u64,
    pub(super) offscreen: Offscreen,
    pub(super) rigidbody: Option<Rigidbody>,
    pub(super) colliders: SmallVec<[Collider; 2]>,
}

impl Object {
    /// An object with its centre here, tag 0, and no colliders or rigidbody.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            pose: Pose::new(position, 0.0),
            tag: 0,
            offscreen: Offscreen::default(),
            rigidbody: None,
            colliders: SmallVec::new(),
        }
    }

    /// Turns its colliders and their offsets, in radians, clockwise on screen.
    pub fn with_angle(mut self, angle: f32) -> Self {
        self.pose.angle = angle;
        self
    }

    /// Gives it a number of the game's own, which every [`Hit`](crate::Hit) carries.
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Sets what becomes of it outside the camera's view.
    pub fn with_offscreen(self, offscreen: Offscreen) -> Self {
        Self { offscreen, ..self }
    }

    /// Gives it a rigidbody, in place of any earlier one.
    pub fn with_rigidbody(self, rigidbody: Rigidbody) -> Self {
        Self {
            rigidbody: Some(rigidbody),
            ..self
        }
    }

    /// Adds a collider. Those of one object never meet each other.
    pub fn with_collider(mut self, collider: Collider) -> Self {
        self.colliders.push(collider);
        self
    }

    pub(crate) fn validate(&self, manager: &CollisionManager) -> Result<(), Error> {
        check_point("position", self.pose.position)?;
        check_angle(self.pose.angle)?;
        self.rigidbody
            .as_ref()
            .map_or(Ok(()), Rigidbody::validate)?;
        check_shapes(
            self.rigidbody.as_ref().is_some_and(Rigidbody::spins_freely),
            self.colliders.iter().map(|collider| &collider.shape),
        )?;
        self.colliders
            .iter()
            .try_for_each(|collider| collider.validate(manager))
    }
}
