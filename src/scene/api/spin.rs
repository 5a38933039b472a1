//! Changing how a rigidbody spins, what it weighs, and which way it falls.

use super::bodies::RigidbodyMut;
use crate::limits::{MAX_MAGNITUDE, check_point, check_vector};
use crate::math::{DVec2, Vec2};
use crate::physics::{Extras, Wrench};

impl RigidbodyMut<'_> {
    /// See [`Rigidbody::spinning`](crate::Rigidbody::spinning). A body that stops spinning keeps
    /// its angle, and loses its angular velocity.
    pub fn set_spinning(&mut self, spins: bool) {
        if self.extras().wants_spin != spins
            && self.may_become(spins, self.body_type, self.as_character())
        {
            self.rigidbody()
                .edit_extras(|extras| extras.wants_spin = spins);
            self.refit();
            self.collision.editor(self.world).disturb_lightly(self.row);
        }
    }

    /// Sets the angular velocity, in radians a second, clockwise on screen. A body that does not
    /// spin refuses all but 0.
    pub fn set_angular_velocity(&mut self, angular_velocity: f32) {
        let checked = self.check_turning("angular velocity", angular_velocity, f32::MAX);
        if self.errors.accept(checked) {
            self.change_angular_velocity(angular_velocity.into());
        }
    }

    /// Sets the angular drag, per second.
    pub fn set_angular_drag(&mut self, angular_drag: f32) {
        self.set_extras(|extras| extras.spin.angular_drag = angular_drag);
    }

    /// See [`Rigidbody::with_density`](crate::Rigidbody::with_density). It holds until a mass is
    /// set.
    pub fn set_density(&mut self, density: f32) {
        if self.set_extras(|extras| extras.density = Some(density)) {
            self.physics.weigh(self.world, self.row);
        }
    }

    /// Sets the inertia, or with `None` takes it from the colliders again.
    pub fn set_inertia(&mut self, inertia: impl Into<Option<f32>>) {
        if self.set_extras(|extras| extras.inertia = inertia.into()) {
            self.physics.weigh(self.world, self.row);
        }
    }

    /// Sets the centre of mass, or with `None` takes it from the colliders again.
    ///
    /// Each point of a dynamic body keeps its velocity, so that of the centre may change.
    pub fn set_center_of_mass(&mut self, center: Option<Vec2>) {
        if self.set_extras(|extras| extras.center = center) {
            self.physics.reweigh(self.world, self.row);
        }
    }

    /// Sets [its own gravity](crate::Rigidbody::with_gravity), or with `None` leaves it to the
    /// scene's.
    pub fn set_gravity(&mut self, gravity: Option<Vec2>) {
        self.set_extras(|extras| extras.gravity = gravity);
    }

    /// Turns a dynamic body clockwise on screen, for as long as [`add_force`](Self::add_force)
    /// pushes. A body that does not spin refuses all but 0.
    pub fn add_torque(&mut self, torque: f32) {
        let checked = self.check_turning("torque", torque, MAX_MAGNITUDE);
        if self.errors.accept(checked) {
            self.add_wrench(Wrench {
                force: DVec2::ZERO,
                torque: torque.into(),
            });
        }
    }

    /// Like [`add_force`](Self::add_force), at a point in the world. It also turns a body that
    /// spins, by the lever that the point has now.
    pub fn add_force_at(&mut self, force: impl Into<Vec2>, point: impl Into<Vec2>) {
        if let Some(wrench) = self.wrench_at("force", force.into(), point.into()) {
            self.add_wrench(wrench);
        }
    }

    /// Like [`add_impulse`](Self::add_impulse), at a point in the world. It also turns a body that
    /// spins.
    pub fn add_impulse_at(&mut self, impulse: impl Into<Vec2>, point: impl Into<Vec2>) {
        let impulse = impulse.into();
        if let Some(wrench) = self.wrench_at("impulse", impulse, point.into()) {
            self.add_impulse(impulse);
            if self.spins_freely() {
                let gain = wrench.torque / f64::from(self.inertia());
                self.change_angular_velocity(f64::from(self.angular_velocity()) + gain);
            }
        }
    }

    fn wrench_at(&mut self, field: &'static str, force: Vec2, point: Vec2) -> Option<Wrench> {
        let checked = check_vector(field, force, MAX_MAGNITUDE).and(check_point("point", point));
        self.errors.accept(checked).then(|| {
            let lever = point.wide() - self.physics.center_of_mass(self.world, self.row);
            Wrench {
                force: force.wide(),
                torque: lever.cross(force.wide()),
            }
        })
    }

    /// Returns whether anything changed.
    fn set_extras(&mut self, edit: impl FnOnce(&mut Extras)) -> bool {
        let mut extras = self.extras();
        edit(&mut extras);
        let is_new = self.errors.accept(extras.validate()) && extras != self.extras();
        if is_new {
            self.rigidbody().edit_extras(|kept| *kept = extras);
            self.collision.editor(self.world).wake_if_asleep(self.row);
        }
        is_new
    }

    fn change_angular_velocity(&mut self, angular_velocity: f64) {
        let before = self.angular_velocity();
        self.rigidbody().set_angular_velocity(angular_velocity);
        if self.angular_velocity() != before {
            self.set_in_motion();
        }
    }
}
