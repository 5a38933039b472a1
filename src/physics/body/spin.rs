//! What few rigidbodies have: spin, a density, and a gravity of their own.

use prefetch_index::prefetch_index;

use super::rigidbody::{Rigidbody, RigidbodyType, check_drag_of};
use crate::error::Error;
use crate::limits::{
    MAX_ANGULAR_SPEED, MAX_DENSITY, MAX_INERTIA, MAX_MAGNITUDE, MIN_DENSITY, MIN_INERTIA,
    check_point, check_range, check_vector,
};
use crate::math::{DVec2, Vec2};
use crate::shape::MassProperties;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spin {
    pub angular_velocity: f32,
    pub angular_drag: f32,
    /// About `center`. Above 0 if the body is dynamic, and of no use otherwise.
    pub inertia: f32,
    /// What it turns about, in the object's frame.
    pub center: Vec2,
}

/// Kept in a box, so that a body with none of it stays small.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    /// A character or a static body keeps this wish for when it becomes something else.
    pub wants_spin: bool,
    pub spin: Spin,
    pub density: Option<f32>,
    /// What the game has set, in place of what the colliders give.
    pub inertia: Option<f32>,
    pub center: Option<Vec2>,
    pub gravity: Option<Vec2>,
    /// Of the colliders that are not triggers, if anything depends on them.
    pub solid: MassProperties,
}

impl Rigidbody {
    /// Lets physics turn it, if it is dynamic or kinematic. A character never spins.
    ///
    /// A dynamic body turns about its centre of mass, and a kinematic one about its object's
    /// position. A dynamic body that spins cannot have a tile map.
    ///
    /// ```
    /// # use jostle::{Collider, Object, Rigidbody, Scene};
    /// # let mut scene: Scene = Scene::new();
    /// let wheel = Rigidbody::dynamic().spinning().with_mass(2.0);
    /// let wheel = Object::at([0.0, 0.0]).with_collider(Collider::circle(10.0)).with_rigidbody(wheel);
    /// let wheel = scene.spawn(wheel)?;
    /// assert_eq!(scene.rigidbody(wheel).unwrap().inertia(), 100.0);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn spinning(self) -> Self {
        self.with_extras(|extras| extras.wants_spin = true)
    }

    /// Takes the mass from the area of the colliders that are not triggers, in place of any that
    /// was set. The density is the mass of a square pixel.
    ///
    /// A segment counts as 1 px wide. With no such collider the mass is 1.
    pub fn with_density(self, density: f32) -> Self {
        self.with_extras(|extras| extras.density = Some(density))
    }

    /// Sets how fast a [spinning](Self::spinning) body turns, in radians a second, clockwise on
    /// screen.
    pub fn with_angular_velocity(self, angular_velocity: f32) -> Self {
        self.with_extras(|extras| extras.spin.angular_velocity = angular_velocity)
    }

    /// Sets the angular drag `d`, which scales the angular velocity by e^(−d·t).
    pub fn with_angular_drag(self, angular_drag: f32) -> Self {
        self.with_extras(|extras| extras.spin.angular_drag = angular_drag)
    }

    /// Sets the inertia about the centre of mass, in mass × px², in place of the colliders'.
    pub fn with_inertia(self, inertia: f32) -> Self {
        self.with_extras(|extras| (extras.inertia, extras.spin.inertia) = (Some(inertia), inertia))
    }

    /// Sets the point that it spins about, relative to its object and before turning.
    ///
    /// Unless it is set too, the inertia is that of the colliders about this point.
    pub fn with_center_of_mass(self, center: impl Into<Vec2>) -> Self {
        let center = center.into();
        self.with_extras(|extras| (extras.center, extras.spin.center) = (Some(center), center))
    }

    /// Gives it a gravity of its own in place of the scene's, in pixels a second squared.
    ///
    /// The gravity scale multiplies it, and it decides which way is up for this body.
    pub fn with_gravity(self, gravity: impl Into<Vec2>) -> Self {
        self.with_extras(|extras| extras.gravity = Some(gravity.into()))
    }

    /// Whether physics may turn it. A character or a static body never spins.
    pub fn is_spinning(&self) -> bool {
        self.spin().is_some()
    }

    /// In radians a second, clockwise on screen.
    pub fn angular_velocity(&self) -> f32 {
        self.extras().spin.angular_velocity
    }

    /// The angular drag, per second.
    pub fn angular_drag(&self) -> f32 {
        self.extras().spin.angular_drag
    }

    /// The mass of a square pixel, if the mass comes from that.
    pub fn density(&self) -> Option<f32> {
        self.extras().density
    }

    /// The inertia about the centre of mass, in mass × px².
    ///
    /// Unless it was set, it is 0 for all but a spinning dynamic body in a scene.
    pub fn inertia(&self) -> f32 {
        self.extras().spin.inertia
    }

    /// The point that it spins about, relative to its object and before turning.
    ///
    /// Unless it was set, it is zero for all but a spinning dynamic body in a scene.
    pub fn center_of_mass(&self) -> Vec2 {
        self.extras().spin.center
    }

    /// Its own gravity, if it has one.
    pub fn gravity(&self) -> Option<Vec2> {
        self.extras.as_ref()?.gravity
    }

    /// `Some` only if physics may turn it.
    #[inline]
    pub(crate) fn spin(&self) -> Option<&Spin> {
        let extras = self.extras.as_deref()?;
        (extras.wants_spin && self.can_spin()).then_some(&extras.spin)
    }

    /// Holds it to the limit. A body that does not spin has no angular velocity.
    #[inline]
    pub(crate) fn set_angular_velocity(&mut self, angular_velocity: f64) {
        let limit = f64::from(MAX_ANGULAR_SPEED);
        let limit = if self.is_spinning() { limit } else { 0.0 };
        if let Some(extras) = &mut self.extras {
            extras.spin.angular_velocity = angular_velocity.clamp(-limit, limit) as f32 + 0.0;
        }
    }

    /// The gravity that its gravity scale multiplies. Like the `scene`'s, it is in pixels a step, a
    /// step.
    #[inline]
    pub(crate) fn gravity_in_steps(&self, scene: DVec2, seconds: f64) -> DVec2 {
        self.gravity()
            .map_or(scene, |own| own.wide() * (seconds * seconds))
    }

    #[inline(always)]
    pub(crate) fn prefetch_extras(&self) {
        if let Some(extras) = self.extras.as_deref() {
            prefetch_index(std::slice::from_ref(&extras.gravity), 0);
            prefetch_index(std::slice::from_ref(&extras.spin), 0);
        }
    }

    /// If so, it has no character, drag, spin or gravity of its own.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.character_state.is_none() & self.extras.is_none() & (self.drag == 0.0)
    }

    /// Whether contacts and torques turn it.
    #[inline]
    pub(crate) fn spins_freely(&self) -> bool {
        self.is_spinning() && self.is_dynamic()
    }

    #[inline]
    pub(crate) fn extras(&self) -> Extras {
        self.extras.as_deref().copied().unwrap_or_default()
    }

    /// Keeps a box only while it holds something.
    pub(crate) fn edit_extras(&mut self, edit: impl FnOnce(&mut Extras)) {
        let mut extras = self.extras();
        edit(&mut extras);
        match &mut self.extras {
            kept if extras == Extras::default() => *kept = None,
            Some(kept) => **kept = extras,
            kept => *kept = Some(Box::new(extras)),
        }
    }

    fn with_extras(mut self, edit: impl FnOnce(&mut Extras)) -> Self {
        self.edit_extras(edit);
        self
    }

    #[inline]
    fn can_spin(&self) -> bool {
        self.body_type != RigidbodyType::Static && self.character_state.is_none()
    }

    pub(super) fn validate_extras(&self) -> Result<(), Error> {
        let Some(extras) = &self.extras else {
            return Ok(());
        };
        extras.validate()?;
        self.check_turning("angular velocity", extras.spin.angular_velocity, f32::MAX)
    }

    /// Refuses a torque or an angular velocity, other than 0, for a body that does not spin.
    pub(crate) fn check_turning(
        &self,
        field: &'static str,
        value: f32,
        max: f32,
    ) -> Result<(), Error> {
        check_range(field, value, -max, max)?;
        let expected = match self.body_type {
            _ if value == 0.0 || self.is_spinning() => return Ok(()),
            _ if self.character_state.is_some() => "0 for a character, which never spins",
            RigidbodyType::Static => "0 for a static body, which never spins",
            _ => "0 for a body that does not spin: make it with `spinning()`",
        };
        Err(Error::invalid(field, value, expected))
    }
}

impl Extras {
    /// Checks the settings, whatever body has them.
    pub fn validate(&self) -> Result<(), Error> {
        check_drag_of("angular drag", self.spin.angular_drag)?;
        let (density, inertia) = (self.density.unwrap_or(1.0), self.inertia.unwrap_or(1.0));
        check_range("density", density, MIN_DENSITY, MAX_DENSITY)?;
        check_range("inertia", inertia, MIN_INERTIA, MAX_INERTIA)?;
        check_point("center of mass", self.center.unwrap_or_default())?;
        check_vector("gravity", self.gravity.unwrap_or_default(), MAX_MAGNITUDE)
    }
}
