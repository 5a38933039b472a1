use super::filter::CollisionManager;
use crate::error::Error;
use crate::limits::check_point;
use crate::math::Vec2;
use crate::shape::{Shape, TileMap};
use crate::world::{ColliderProperties, Filter, ProfileId};

/// A shape to give an object, with how it meets others.
///
/// It starts on the default profile, with no friction or bounce. It is checked when it is added.
///
/// ```
/// # use jostle::{Collider, Object, Scene};
/// # let mut scene: Scene = Scene::new();
/// let ball = Collider::circle(8.0).with_restitution(0.5);
/// let feet = Collider::rect(8.0, 2.0).with_offset([0.0, 8.0]).trigger();
/// let object = scene.spawn(Object::at([0.0, 0.0]).with_collider(ball).with_collider(feet))?;
/// assert_eq!(scene.colliders_of(object).count(), 2);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Collider {
    pub(crate) shape: Shape,
    pub(crate) offset: Vec2,
    pub(crate) tag: u64,
    pub(crate) properties: ColliderProperties,
}

impl Collider {
    /// A collider of any shape.
    pub fn new(shape: Shape) -> Self {
        let properties = ColliderProperties {
            filter: Filter::Profile(ProfileId::DEFAULT),
            is_trigger: false,
            is_enabled: true,
            restitution: 0.0,
            friction: None,
            one_way: None,
        };
        Self {
            shape,
            offset: Vec2::ZERO,
            tag: 0,
            properties,
        }
    }

    /// A box. See [`Shape::rect`].
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(Shape::rect(width, height))
    }

    /// A circle. See [`Shape::circle`].
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle(radius))
    }

    /// A capsule. See [`Shape::capsule`].
    pub fn capsule(width: f32, height: f32) -> Self {
        Self::new(Shape::capsule(width, height))
    }

    /// A convex polygon. See [`Shape::polygon`].
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Shape::polygon(points))
    }

    /// A line. See [`Shape::segment`].
    pub fn segment(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self::new(Shape::segment(from, to))
    }

    /// A whole tile map, with its top-left corner on the object's position.
    pub fn tiles(map: TileMap) -> Self {
        Self::new(Shape::tiles(map))
    }

    /// Moves the shape from the object's position. The offset turns with the object.
    pub fn with_offset(mut self, offset: impl Into<Vec2>) -> Self {
        self.offset = offset.into();
        self
    }

    /// Gives it a number of the game's own, which every [`Hit`](crate::Hit) carries beside the
    /// object's.
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Filters by a profile, in place of any layers.
    pub fn with_profile(mut self, profile: ProfileId) -> Self {
        self.properties.filter = Filter::Profile(profile);
        self
    }

    /// Filters by bits, in place of a profile. Bit `i` is channel `i`, named or not.
    ///
    /// The collider is on every channel in `layer`, blocks those in `mask` and ignores the rest.
    pub fn with_layers(mut self, layer: u64, mask: u64) -> Self {
        self.properties.filter = Filter::Layers { layer, mask };
        self
    }

    /// Sets the bounce, from 0 (none) to 1 (no loss). A pair uses the larger of its two.
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.properties.restitution = restitution;
        self
    }

    /// Sets the friction, from 0 up. A pair uses the lower of those that were set.
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.properties.friction = Some(friction);
        self
    }

    /// A disabled collider meets nothing, and queries do not find it.
    pub fn with_enabled(mut self, enabled: bool) -> Self {
        self.properties.is_enabled = enabled;
        self
    }

    /// Gives events, but never pushes and is never pushed.
    pub fn trigger(mut self) -> Self {
        self.properties.is_trigger = true;
        self
    }

    /// Blocks only what comes from the side with this normal: `[0.0, -1.0]` for a ledge.
    ///
    /// A body that passes through from another side gives no events.
    pub fn one_way(mut self, normal: impl Into<Vec2>) -> Self {
        self.properties.one_way = Some(normal.into());
        self
    }

    pub(crate) fn validate(&self, manager: &CollisionManager) -> Result<(), Error> {
        self.shape.validate()?;
        check_point("offset", self.offset)?;
        manager.check_properties(&self.properties)
    }
}
