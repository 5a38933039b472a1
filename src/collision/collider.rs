use super::filter::CollisionManager;
use crate::error::Error;
use crate::limits::{check_angle, check_point};
use crate::math::{Pose, Vec2};
use crate::shape::{Shape, TileMap};
use crate::world::{ColliderProperties, Combine, Filter, ProfileId};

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
    /// In its object's frame.
    pub(crate) pose: Pose,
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
            rolling_resistance: 0.0,
            surface_velocity: Vec2::ZERO,
            friction_combine: None,
            restitution_combine: None,
        };
        Self {
            shape,
            pose: Pose::default(),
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
        self.pose.position = offset.into();
        self
    }

    /// Turns the shape about its offset, in radians, clockwise on screen. It adds to the object's
    /// angle, and turns a one-way normal and a surface velocity too.
    pub fn with_angle(mut self, angle: f32) -> Self {
        self.pose.angle = angle;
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

    /// Sets the bounce, from 0 (none) through 1 (no loss) to
    /// [`MAX_RESTITUTION`](crate::limits::MAX_RESTITUTION). A pair uses the larger of its two, unless
    /// either chooses a [`Combine`].
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.properties.restitution = restitution;
        self
    }

    /// Sets the friction, from 0 up. A pair uses the lower of those that were set, unless either
    /// chooses a [`Combine`]. If neither was set it is 0, or 0.5 where a body spins.
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.properties.friction = Some(friction);
        self
    }

    /// Chooses how its restitution and another's make their pair's.
    pub fn with_restitution_combine(mut self, combine: Combine) -> Self {
        self.properties.restitution_combine = Some(combine);
        self
    }

    /// Chooses how its friction and another's make their pair's, when both have set one.
    pub fn with_friction_combine(mut self, combine: Combine) -> Self {
        self.properties.friction_combine = Some(combine);
        self
    }

    /// Slows what rolls, by a torque of up to `resistance` × the radius × the normal force. A pair
    /// uses the larger of its two.
    pub fn with_rolling_resistance(mut self, resistance: f32) -> Self {
        self.properties.rolling_resistance = resistance;
        self
    }

    /// Makes it a conveyor, whose surface moves at this velocity in pixels a second. The velocity
    /// turns with the collider's own angle and with its object's.
    ///
    /// It carries characters, and other bodies by friction. Only the part along the surface acts.
    pub fn with_surface_velocity(mut self, velocity: impl Into<Vec2>) -> Self {
        self.properties.surface_velocity = velocity.into();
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
        check_point("offset", self.pose.position)?;
        check_angle(self.pose.angle)?;
        manager.check_properties(&self.properties)
    }
}
