use super::spin::Extras;
use crate::error::Error;
use crate::limits::{MAX_MAGNITUDE, MAX_MASS, MAX_SPEED, MIN_MASS, check_range, check_vector};
use crate::math::{DVec2, Vec2};
use crate::physics::character::{Character, CharacterState};
use crate::storage::clone_in_place;

/// What moves a [`Rigidbody`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RigidbodyType {
    /// Only `teleport` and `move_to`, as for an object with no rigidbody.
    Static,
    /// Its velocity. It pushes dynamic bodies, and nothing stops it.
    Kinematic,
    /// Gravity, forces, impulses, drag and contacts.
    Dynamic,
}

/// How an object moves. It stays upright unless it is made [`spinning`](Self::spinning).
///
/// It starts with mass 1, gravity scale 1 and no drag. It is checked when it is added.
///
/// ```
/// # use jostle::Rigidbody;
/// let feather = Rigidbody::dynamic().with_mass(0.1).with_drag(3.0);
/// let lift = Rigidbody::kinematic().with_velocity([0.0, -60.0]);
/// ```
#[derive(Debug, PartialEq)]
#[must_use]
pub struct Rigidbody {
    pub(crate) velocity: Vec2,
    pub(crate) mass: f32,
    pub(crate) gravity_scale: f32,
    pub(crate) drag: f32,
    pub(crate) body_type: RigidbodyType,
    /// The last gravity scale that was not 0 was negative.
    pub(crate) is_upside_down: bool,
    pub(crate) character_state: Option<Box<CharacterState>>,
    pub(super) extras: Option<Box<Extras>>,
}

clone_in_place!(Rigidbody {
    velocity,
    mass,
    gravity_scale,
    drag,
    body_type,
    is_upside_down,
    character_state,
    extras
});

impl Rigidbody {
    /// A rigidbody of any type, at rest.
    pub const fn new(body_type: RigidbodyType) -> Self {
        Self {
            velocity: Vec2::ZERO,
            mass: 1.0,
            gravity_scale: 1.0,
            drag: 0.0,
            body_type,
            is_upside_down: false,
            character_state: None,
            extras: None,
        }
    }

    /// See [`RigidbodyType::Dynamic`].
    pub const fn dynamic() -> Self {
        Self::new(RigidbodyType::Dynamic)
    }

    /// See [`RigidbodyType::Kinematic`].
    pub const fn kinematic() -> Self {
        Self::new(RigidbodyType::Kinematic)
    }

    /// A dynamic body that walks. See [`Character`].
    pub fn character(character: Character) -> Self {
        let mut rigidbody = Self::dynamic();
        rigidbody.set_character(Some(character));
        rigidbody
    }

    /// Sets the velocity, in pixels a second.
    pub fn with_velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self {
            velocity: velocity.into(),
            ..self
        }
    }

    /// Sets the mass, in place of any density. Only ratios between masses and to forces matter.
    pub fn with_mass(mut self, mass: f32) -> Self {
        self.edit_extras(|extras| extras.density = None);
        Self { mass, ..self }
    }

    /// Multiplies gravity for this body. A negative scale turns its up over, and 0
    /// leaves its up as it was.
    pub fn with_gravity_scale(mut self, gravity_scale: f32) -> Self {
        self.set_gravity_scale(gravity_scale);
        self
    }

    /// Sets the drag `d`, which scales the speed by e^(−d·t).
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// What moves it.
    pub fn body_type(&self) -> RigidbodyType {
        self.body_type
    }

    /// That of its centre of mass, in pixels a second. A character's is relative to what it rides.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// What moves a character beside its own [`velocity`](Self::velocity) and the wind, in pixels a
    /// second. It is zero for any other body.
    ///
    /// On the ground it is the ground's velocity. In the air it is what a jump has kept of that,
    /// and on a slope that is too steep it includes the sideways part of the slide. It ends when the
    /// character is teleported, sent by `move_to`, attached, made top-down, or no longer dynamic.
    pub fn carried_velocity(&self) -> Vec2 {
        (self.character_state.as_ref()).map_or(Vec2::ZERO, |state| state.carried + state.slip)
    }

    /// See [`RigidbodyMut::set_wind`](crate::RigidbodyMut::set_wind).
    pub fn wind(&self) -> Vec2 {
        (self.character_state.as_ref()).map_or(Vec2::ZERO, |state| state.wind)
    }

    /// The mass that was set, or in a scene the one that its density gives.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// What gravity is multiplied by.
    pub fn gravity_scale(&self) -> f32 {
        self.gravity_scale
    }

    /// The drag, per second.
    pub fn drag(&self) -> f32 {
        self.drag
    }

    /// How it walks, if it is a character.
    pub fn as_character(&self) -> Option<Character> {
        Some(self.character_state.as_ref()?.character)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_velocity(self.velocity)?;
        check_mass(self.mass)?;
        check_gravity_scale(self.gravity_scale)?;
        check_drag(self.drag)?;
        self.validate_extras()?;
        self.as_character()
            .map_or(Ok(()), |character| character.validate())
    }

    /// Holds it to the speed limit. A static body has no velocity.
    #[inline]
    pub(crate) fn set_velocity(&mut self, velocity: DVec2) {
        let moves = self.body_type != RigidbodyType::Static;
        self.velocity = if moves {
            velocity.clamp_length(MAX_SPEED.into()).narrow()
        } else {
            Vec2::ZERO
        };
    }

    pub(crate) fn set_gravity_scale(&mut self, gravity_scale: f32) {
        if gravity_scale != 0.0 {
            self.is_upside_down = gravity_scale < 0.0;
        } else if let Some(state) = &self.character_state
            && self.gravity_scale != 0.0
            && !state.is_grounded
        {
            // It has taken hold of a ladder, or begun a dash.
            self.forget_carried();
        }
        self.gravity_scale = gravity_scale;
    }

    /// Keeps what a character knew of its ground.
    pub(crate) fn set_character(&mut self, character: Option<Character>) {
        let is_top_down = |character: Option<Character>| character.map(|it| it.is_top_down());
        match (is_top_down(self.as_character()), is_top_down(character)) {
            (None | Some(false), Some(true)) => {
                self.set_gravity_scale(0.0);
                self.forget_carried();
            }
            (Some(true), Some(false)) => self.set_gravity_scale(1.0),
            _ => {}
        }
        match (&mut self.character_state, character) {
            (Some(state), Some(character)) => state.set_character(character),
            (state, _) => *state = character.map(|it| Box::new(CharacterState::new(it))),
        }
    }

    /// Does nothing to a body that is no character.
    pub(crate) fn set_carried(&mut self, velocity: Vec2) {
        if let Some(state) = &mut self.character_state {
            state.set_carried(velocity);
        }
    }

    /// For a character that stops walking, which would otherwise set off again with the velocity
    /// of ground that it has long left.
    #[inline]
    pub(crate) fn forget_carried(&mut self) {
        if let Some(state) = &mut self.character_state {
            (state.carried, state.slip) = (Vec2::ZERO, Vec2::ZERO);
        }
    }

    /// A copy that knows nothing of ground, wind or colliders.
    pub(crate) fn without_surroundings(&self) -> Self {
        let mut copy = Self {
            mass: self.density().map_or(self.mass, |_| 1.0),
            extras: self.extras.clone(),
            character_state: self
                .as_character()
                .map(|it| Box::new(CharacterState::new(it))),
            ..*self
        };
        copy.forget_colliders();
        copy
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.body_type == RigidbodyType::Dynamic
    }
}

/// Any finite velocity is taken, and slowed to the limit.
#[inline]
pub(crate) fn check_velocity(velocity: Vec2) -> Result<(), Error> {
    check_vector("velocity", velocity, f32::MAX)
}

pub(crate) fn check_mass(mass: f32) -> Result<(), Error> {
    check_range("mass", mass, MIN_MASS, MAX_MASS)
}

pub(crate) fn check_gravity_scale(scale: f32) -> Result<(), Error> {
    check_range("gravity scale", scale, -MAX_MAGNITUDE, MAX_MAGNITUDE)
}

pub(crate) fn check_drag(drag: f32) -> Result<(), Error> {
    check_drag_of("drag", drag)
}

pub(super) fn check_drag_of(field: &'static str, drag: f32) -> Result<(), Error> {
    check_range(field, drag, 0.0, MAX_MAGNITUDE)
}
