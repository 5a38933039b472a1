//! A joint as a game describes it.

use super::settings::{Motor, Spring};
use crate::math::Vec2;

/// What a [`Joint`] holds fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// See [`Joint::hinge`].
    Hinge,
    /// See [`Joint::slider`].
    Slider,
    /// See [`Joint::rod`].
    Rod,
    /// See [`Joint::rope`].
    Rope,
    /// See [`Joint::spring`].
    Spring,
    /// See [`Joint::wheel`].
    Wheel,
    /// See [`Joint::weld`].
    Weld,
}

impl JointKind {
    pub(super) fn has_length(self) -> bool {
        matches!(self, Self::Rod | Self::Rope | Self::Spring)
    }
}

/// What to hold two objects together with. It is checked by
/// [`Scene::add_joint`](crate::Scene::add_joint), which refuses a setting that its kind does not take.
///
/// Points and axes are in the world, as the two objects stand when the joint is added.
///
/// | | limits | motor | `with_spring` | length | max force |
/// |---|---|---|---|---|---|
/// | hinge | angle | turning | angle | | |
/// | slider | translation | sliding | translation | | |
/// | wheel | translation | turning | translation | | |
/// | rod, rope | | | | yes | |
/// | spring | length | | length | yes | yes |
///
/// ```
/// # use jostle::{Collider, Joint, Object, Rigidbody, Scene};
/// # let mut scene: Scene = Scene::new();
/// let frame = scene.spawn(Object::at([0.0, 0.0]))?;
/// let flap = Object::at([20.0, 0.0]).with_collider(Collider::rect(40.0, 4.0));
/// let flap = scene.spawn(flap.with_rigidbody(Rigidbody::dynamic().spinning()))?;
/// let hinge = scene.add_joint(frame, flap, Joint::hinge([0.0, 0.0]).with_limits(0.0, 1.5))?;
/// assert_eq!(scene.joint(hinge).unwrap().angle(), 0.0);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(super) kind: JointKind,
    /// On each object. A weld has none until it is added.
    pub(super) points: [Vec2; 2],
    pub(super) axis: Vec2,
    pub(super) length: Option<f32>,
    pub(super) limits: Option<[f32; 2]>,
    pub(super) motor: Option<Motor>,
    /// That of a spring or a wheel.
    pub(super) own_spring: Option<Spring>,
    pub(super) spring: Option<Spring>,
    pub(super) max_force: Option<f32>,
    pub(super) break_force: Option<f32>,
    pub(super) collides: bool,
}

impl Joint {
    /// Pins two objects together at a point, about which they may turn.
    pub fn hinge(point: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Hinge, [point.into(); 2])
    }

    /// Lets the second object slide along an axis of the first, through a point, without turning.
    pub fn slider(point: impl Into<Vec2>, axis: impl Into<Vec2>) -> Self {
        Self {
            axis: axis.into(),
            ..Self::new(JointKind::Slider, [point.into(); 2])
        }
    }

    /// Keeps a point of the first object and a point of the second as far apart as they are.
    pub fn rod(first: impl Into<Vec2>, second: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Rod, [first.into(), second.into()])
    }

    /// Keeps a point of each object no further apart than they are.
    pub fn rope(first: impl Into<Vec2>, second: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Rope, [first.into(), second.into()])
    }

    /// Draws a point of each object back to the distance that they have.
    ///
    /// It swings `hertz` times a second whatever the masses are. A `damping` of 0 swings on, and
    /// one of 1 just fails to overshoot.
    pub fn spring(
        first: impl Into<Vec2>,
        second: impl Into<Vec2>,
        hertz: f32,
        damping: f32,
    ) -> Self {
        Self::new(JointKind::Spring, [first.into(), second.into()]).sprung(hertz, damping)
    }

    /// Lets the second object turn about a point, which slides on a spring along an axis of the
    /// first. See [`spring`](Self::spring) for `hertz` and `damping`.
    pub fn wheel(point: impl Into<Vec2>, axis: impl Into<Vec2>, hertz: f32, damping: f32) -> Self {
        Self {
            kind: JointKind::Wheel,
            ..Self::slider(point, axis).sprung(hertz, damping)
        }
    }

    /// Makes two objects move as one. Its anchor is the second's centre of mass.
    pub fn weld() -> Self {
        Self::new(JointKind::Weld, [Vec2::ZERO; 2])
    }

    /// Keeps a hinge's angle, a slider's or a wheel's translation, or a spring's length in a range.
    pub fn with_limits(self, low: f32, high: f32) -> Self {
        Self {
            limits: Some([low, high]),
            ..self
        }
    }

    /// Turns a hinge or a wheel at `speed` radians a second, with a torque of up to `most`. It
    /// drives a slider at `speed` pixels a second, with a force of up to `most`.
    pub fn with_motor(self, speed: f32, most: f32) -> Self {
        Self {
            motor: Some(Motor { speed, most }),
            ..self
        }
    }

    /// Draws a hinge's angle, a slider's or a wheel's translation, or a spring's length towards
    /// `target`, in place of any spring that it has. See [`spring`](Self::spring) for `hertz` and
    /// `damping`.
    pub fn with_spring(self, target: f32, hertz: f32, damping: f32) -> Self {
        Self {
            spring: Some(Spring {
                target,
                hertz,
                damping,
            }),
            ..self
        }
    }

    /// Sets the length of a rod, a rope or a spring, in place of the distance between its points.
    pub fn with_length(self, length: f32) -> Self {
        Self {
            length: Some(length),
            ..self
        }
    }

    /// Sets the most that a spring pulls or pushes with. That suits a grab with the mouse.
    pub fn with_max_force(self, force: f32) -> Self {
        Self {
            max_force: Some(force),
            ..self
        }
    }

    /// Removes the joint when its force passes this. Its torque does not count. See
    /// [`Scene::on_joint_break`](crate::Scene::on_joint_break).
    pub fn with_break_force(self, force: f32) -> Self {
        Self {
            break_force: Some(force),
            ..self
        }
    }

    /// Lets the two objects collide with each other, which joined objects otherwise do not.
    pub fn with_collisions(self) -> Self {
        Self {
            collides: true,
            ..self
        }
    }

    fn new(kind: JointKind, points: [Vec2; 2]) -> Self {
        Self {
            kind,
            points,
            axis: Vec2::X,
            length: None,
            limits: None,
            motor: None,
            own_spring: None,
            spring: None,
            max_force: None,
            break_force: None,
            collides: false,
        }
    }

    fn sprung(self, hertz: f32, damping: f32) -> Self {
        Self {
            own_spring: self.with_spring(0.0, hertz, damping).spring,
            ..self
        }
    }
}
