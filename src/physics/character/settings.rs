use crate::error::Error;
use crate::limits::check_range;
use crate::math::Vec2;
use crate::tolerances::SLOPE_ROUNDING;

/// The most that snap, step-up or corner correction may be set to, in pixels.
const MAX_ASSIST: f32 = 1_000.0;

/// The steepest slope limit, 89°. Walking up a wall would take no time at all.
const MAX_SLOPE_LIMIT: f32 = 89.0 * (std::f32::consts::PI / 180.0);

/// How a body made with [`Rigidbody::character`](crate::Rigidbody::character) walks.
///
/// The game sets its velocity, which is relative to what it rides, and reads
/// [`Scene::is_grounded`](crate::Scene::is_grounded). Gravity acts on it, and friction does not.
/// Up is against gravity. With no gravity it only slides along what it meets.
///
/// ```
/// # use jostle::{Character, Rigidbody};
/// let hero = Rigidbody::character(Character::default().with_corner_correction(4.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Character {
    slope_limit: f32,
    snap: f32,
    step_up: f32,
    corner_correction: f32,
    is_shovable: bool,
}

impl Default for Character {
    /// Slope limit 50°, snap 8 px, step-up 4 px, no corner correction, and it can be shoved.
    fn default() -> Self {
        Self {
            slope_limit: 50_f32.to_radians(),
            snap: 8.0,
            step_up: 4.0,
            corner_correction: 0.0,
            is_shovable: true,
        }
    }
}

impl Character {
    /// Sets the steepest ground that it can stand on and climb, in radians, up to 89°.
    pub fn with_slope_limit(self, radians: f32) -> Self {
        Self {
            slope_limit: radians,
            ..self
        }
    }

    /// Sets how far down it follows the ground over crests and steps, in pixels.
    pub fn with_snap(self, snap: f32) -> Self {
        Self { snap, ..self }
    }

    /// Sets the highest step that it walks up, in pixels.
    pub fn with_step_up(self, step_up: f32) -> Self {
        Self { step_up, ..self }
    }

    /// Sets how far it is nudged aside when a jump clips a ceiling's corner, in pixels.
    pub fn with_corner_correction(self, corner_correction: f32) -> Self {
        Self {
            corner_correction,
            ..self
        }
    }

    /// Sets whether dynamic bodies can move it. Kinematic ones always can.
    pub fn with_shovable(self, is_shovable: bool) -> Self {
        Self {
            is_shovable,
            ..self
        }
    }

    /// The steepest ground, in radians.
    pub fn slope_limit(&self) -> f32 {
        self.slope_limit
    }

    /// How far down it follows the ground, in pixels.
    pub fn snap(&self) -> f32 {
        self.snap
    }

    /// The highest step that it walks up, in pixels.
    pub fn step_up(&self) -> f32 {
        self.step_up
    }

    /// How far it is nudged round a ceiling's corner, in pixels.
    pub fn corner_correction(&self) -> f32 {
        self.corner_correction
    }

    /// Whether dynamic bodies can move it.
    pub fn is_shovable(&self) -> bool {
        self.is_shovable
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range(
            "slope limit in radians",
            self.slope_limit,
            0.0,
            MAX_SLOPE_LIMIT.next_up(),
        )?;
        check_range("snap", self.snap, 0.0, MAX_ASSIST)?;
        check_range("step-up", self.step_up, 0.0, MAX_ASSIST)?;
        check_range("corner correction", self.corner_correction, 0.0, MAX_ASSIST)
    }

    /// A normal at least this close to up is ground.
    pub(crate) fn ground_cosine(&self) -> f64 {
        libm::cos(self.slope_limit.into()) - SLOPE_ROUNDING
    }
}

/// A character's settings, and what it remembers between steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CharacterState {
    pub character: Character,
    pub ground_cosine: f64,
    /// The velocity of what it rides. In the air, the sideways speed that is not its own.
    pub carried: Vec2,
    pub is_grounded: bool,
}

impl CharacterState {
    pub fn new(character: Character) -> Self {
        Self {
            character,
            ground_cosine: character.ground_cosine(),
            carried: Vec2::ZERO,
            is_grounded: false,
        }
    }

    /// Keeps what an earlier state knew of its ground.
    pub fn continuing(self, earlier: Option<&Self>) -> Self {
        earlier.map_or(
            self,
            |&Self {
                 carried,
                 is_grounded,
                 ..
             }| Self {
                carried,
                is_grounded,
                ..self
            },
        )
    }
}
