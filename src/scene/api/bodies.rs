//! Adding, reading and changing rigidbodies.

use std::ops::Deref;

use crate::collision::SceneCollision;
use crate::error::Error;
use crate::ids::{ObjectId, RigidbodyId};
use crate::limits::{MAX_MAGNITUDE, MAX_SPEED, check_vector};
use crate::math::{DVec2, Vec2};
use crate::physics::{
    Character, CharacterState, PhysicsManager, Rigidbody, RigidbodyType, Wrench, check_drag,
    check_gravity_scale, check_mass, check_shapes, check_velocity,
};
use crate::scene::Scene;
use crate::scene::error_log::ErrorLog;
use crate::world::{ObjectIndex, World};

/// Names a rigidbody by its [`RigidbodyId`] or by its object's [`ObjectId`]. Both convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RigidbodyKey(EitherKey);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EitherKey {
    Object(ObjectId),
    Rigidbody(RigidbodyId),
}

impl From<ObjectId> for RigidbodyKey {
    fn from(object: ObjectId) -> Self {
        Self(EitherKey::Object(object))
    }
}

impl From<RigidbodyId> for RigidbodyKey {
    fn from(id: RigidbodyId) -> Self {
        Self(EitherKey::Rigidbody(id))
    }
}

impl<G> Scene<G> {
    /// Gives an object a rigidbody.
    ///
    /// # Errors
    /// If the object is gone or has one already, a value is out of range, or the object has a tile
    /// map and the body is dynamic and spins.
    pub fn add_rigidbody(
        &mut self,
        object: ObjectId,
        rigidbody: Rigidbody,
    ) -> Result<RigidbodyId, Error> {
        let row = self.object_row(object)?;
        rigidbody.validate()?;
        if self.physics.has_rigidbody(row) {
            return Err(Error::AlreadyExists {
                what: format!("a rigidbody on {object:?}"),
            });
        }
        check_shapes(rigidbody.spins_freely(), self.world.shapes_of(row))?;
        self.editor().disturb_lightly(row);
        Ok(self.physics.add_rigidbody(&mut self.world, row, rigidbody))
    }

    /// Removes a rigidbody, and returns whether it was there. Its object stays where it is.
    pub fn remove_rigidbody(&mut self, key: impl Into<RigidbodyKey>) -> bool {
        let Some(row) = self.find_body(key.into()) else {
            return false;
        };
        self.physics.remove_rigidbody(&mut self.world, row);
        self.editor().disturb_lightly(row);
        true
    }

    /// A rigidbody, by its own key or its object's.
    pub fn rigidbody(&self, key: impl Into<RigidbodyKey>) -> Option<&Rigidbody> {
        Some(&self.physics.rigidbodies[self.find_body(key.into())?].rigidbody)
    }

    /// Changes a rigidbody, by its own key or its object's.
    pub fn rigidbody_mut(&mut self, key: impl Into<RigidbodyKey>) -> Option<RigidbodyMut<'_>> {
        let row = self.find_body(key.into())?;
        let Self {
            world,
            physics,
            collision,
            errors,
            stepping,
            ..
        } = self;
        Some(RigidbodyMut {
            world,
            physics,
            collision,
            errors,
            row,
            is_in_step: stepping.is_running(),
        })
    }

    /// Lets a body fall through the one-way colliders that it stands on.
    pub fn drop_through(&mut self, object: ObjectId) {
        self.edit(object, |scene, row| {
            scene.physics.rigidbodies[row].is_dropping =
                scene.physics.rigidbodies[row].rigidbody.is_dynamic();
            scene.editor().wake_if_asleep(row);
            Ok(())
        });
    }

    #[inline]
    fn find_body(&self, key: RigidbodyKey) -> Option<ObjectIndex> {
        match key.0 {
            EitherKey::Object(object) => self
                .find_object(object)
                .filter(|&row| self.physics.has_rigidbody(row)),
            EitherKey::Rigidbody(id) => self.physics.find_rigidbody(id),
        }
    }
}

/// Changes a [`Rigidbody`] in a scene, and reads as one.
///
/// A setter that is given a bad value changes nothing, and leaves an error for
/// [`Scene::take_errors`].
#[derive(Debug)]
pub struct RigidbodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) physics: &'a mut PhysicsManager,
    pub(super) collision: &'a mut SceneCollision,
    pub(super) errors: &'a mut ErrorLog,
    pub(super) row: ObjectIndex,
    is_in_step: bool,
}

impl Deref for RigidbodyMut<'_> {
    type Target = Rigidbody;
    #[inline]
    fn deref(&self) -> &Rigidbody {
        &self.physics.rigidbodies[self.row].rigidbody
    }
}

impl RigidbodyMut<'_> {
    /// Sets the velocity, in pixels a second. A static body ignores it.
    #[inline]
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) {
        let velocity = velocity.into();
        if self.errors.accept(check_velocity(velocity)) {
            self.change_velocity(velocity.wide());
        }
    }

    /// Pushes a dynamic body: for one step if called inside a step, and otherwise for the time
    /// that is passed to the next [`Scene::update`].
    pub fn add_force(&mut self, force: impl Into<Vec2>) {
        let force = force.into();
        if self
            .errors
            .accept(check_vector("force", force, MAX_MAGNITUDE))
        {
            self.add_wrench(Wrench {
                force: force.wide(),
                torque: 0.0,
            });
        }
    }

    /// Changes a dynamic body's velocity at once, by `impulse` over its mass.
    pub fn add_impulse(&mut self, impulse: impl Into<Vec2>) {
        let impulse = impulse.into();
        if self
            .errors
            .accept(check_vector("impulse", impulse, MAX_MAGNITUDE))
            && self.is_dynamic()
        {
            self.change_velocity(self.velocity.wide() + impulse.wide() / f64::from(self.mass));
        }
    }

    /// Sets the mass, in place of any density.
    pub fn set_mass(&mut self, mass: f32) {
        if self.errors.accept(check_mass(mass)) && (self.mass, self.density()) != (mass, None) {
            self.rigidbody().mass = mass;
            self.rigidbody().edit_extras(|extras| extras.density = None);
            self.physics.weigh(self.world, self.row);
            self.collision.editor(self.world).wake_if_asleep(self.row);
        }
    }

    /// Sets what gravity is multiplied by.
    ///
    /// A change to 0 leaves up as it was, and takes away what a character has kept of a platform's
    /// velocity, so that it holds still on a ladder.
    pub fn set_gravity_scale(&mut self, gravity_scale: f32) {
        if self.errors.accept(check_gravity_scale(gravity_scale))
            && self.gravity_scale != gravity_scale
        {
            self.rigidbody().set_gravity_scale(gravity_scale);
            self.collision.editor(self.world).wake_if_asleep(self.row);
        }
    }

    /// Sets a character's [carried velocity](Rigidbody::carried_velocity), in pixels a second.
    ///
    /// It lasts until the character is on the ground or is stopped. Under gravity, its upright part
    /// joins the character's own velocity in the next step. Any other body refuses it.
    pub fn set_carried_velocity(&mut self, velocity: impl Into<Vec2>) {
        self.set_character_velocity(
            "carried velocity",
            velocity.into(),
            CharacterState::set_carried,
        );
    }

    /// Sets a velocity that is added to a character's own until it is set again, in pixels a second.
    ///
    /// It moves one whose velocity the game sets in each step. On the ground only its sideways part
    /// acts. Any other body refuses it: use a force for those.
    pub fn set_wind(&mut self, velocity: impl Into<Vec2>) {
        self.set_character_velocity("wind", velocity.into(), |state, wind| state.wind = wind);
    }

    fn set_character_velocity(
        &mut self,
        what: &'static str,
        velocity: Vec2,
        set: fn(&mut CharacterState, Vec2),
    ) {
        let before = (self.carried_velocity(), self.wind());
        let body = &mut self.physics.rigidbodies[self.row];
        let outcome = check_vector(what, velocity, f32::MAX).and_then(|()| {
            let state = body.rigidbody.character_state.as_mut().ok_or_else(|| {
                Error::invalid(
                    what,
                    "set on a body that is no character",
                    "set on a character",
                )
            })?;
            set(
                state,
                velocity.wide().clamp_length(MAX_SPEED.into()).narrow(),
            );
            Ok(())
        });
        if self.errors.accept(outcome) && before != (self.carried_velocity(), self.wind()) {
            self.set_in_motion();
        }
    }

    /// Sets the drag, per second.
    pub fn set_drag(&mut self, drag: f32) {
        if self.errors.accept(check_drag(drag)) && self.drag != drag {
            self.rigidbody().drag = drag;
            self.collision.editor(self.world).wake_if_asleep(self.row);
        }
    }

    /// Changes what moves it. It keeps its velocity, unless it becomes static.
    pub fn set_type(&mut self, body_type: RigidbodyType) {
        if self.body_type != body_type
            && self.may_become(self.extras().wants_spin, body_type, self.as_character())
        {
            let body = &mut self.physics.rigidbodies[self.row];
            body.rigidbody.body_type = body_type;
            body.rigidbody.set_velocity(body.rigidbody.velocity.wide());
            body.rest = 0;
            self.refit();
            self.collision.editor(self.world).disturb_lightly(self.row);
        }
    }

    /// Makes it walk like this while it is dynamic, or with `None` move like any other body.
    ///
    /// Turning [top-down](Character::top_down) sets the gravity scale to 0, and turning back to 1.
    /// A spinning body does not spin for as long as it is a character.
    pub fn set_character(&mut self, character: Option<Character>) {
        let checked = character.map_or(Ok(()), |character| character.validate());
        if !self.errors.accept(checked)
            || self.as_character() == character
            || !self.may_become(self.extras().wants_spin, self.body_type, character)
        {
            return;
        }
        self.rigidbody().set_character(character);
        self.refit();
        self.collision.editor(self.world).wake_if_asleep(self.row);
    }

    pub(super) fn rigidbody(&mut self) -> &mut Rigidbody {
        &mut self.physics.rigidbodies[self.row].rigidbody
    }

    /// Whether its colliders suit such a body. If not, it leaves an error.
    pub(super) fn may_become(
        &mut self,
        wants_spin: bool,
        body_type: RigidbodyType,
        character: Option<Character>,
    ) -> bool {
        let spins_freely = wants_spin && body_type == RigidbodyType::Dynamic && character.is_none();
        self.errors
            .accept(check_shapes(spins_freely, self.world.shapes_of(self.row)))
    }

    pub(super) fn refit(&mut self) {
        self.physics.refit(self.world, self.row);
    }

    pub(super) fn add_wrench(&mut self, wrench: Wrench) {
        if self.is_dynamic() {
            let object = self.world.objects[self.row].id;
            self.physics
                .forces
                .add(self.row, object, wrench, self.is_in_step);
        }
    }

    fn change_velocity(&mut self, velocity: DVec2) {
        let before = self.velocity;
        self.rigidbody().set_velocity(velocity);
        if self.velocity != before {
            self.set_in_motion();
        }
    }

    /// After a change to any of its velocities: wakes it, and counts its time at rest anew.
    pub(super) fn set_in_motion(&mut self) {
        self.physics.rigidbodies[self.row].rest = 0;
        self.collision.editor(self.world).wake(self.row);
    }
}
