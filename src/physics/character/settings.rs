use crate::error::Error;
use crate::limits::{MAX_ASSIST, MAX_SLOPE_LIMIT, check_range};
use crate::tolerances::SLOPE_ROUNDING;

/// What a character takes into the air of the velocity of the platform that it leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JumpKeeps {
    /// All of it, so that it comes down where it took off.
    #[default]
    All,
    /// All but a downward part, so that a lift on its way down does not shorten a jump.
    AllButDescent,
    /// None of it.
    Nothing,
}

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
    pub(super) slope_limit: f32,
    pub(super) snap: f32,
    pub(super) step_up: f32,
    pub(super) corner_correction: f32,
    pub(super) side_correction: f32,
    pub(super) jump_keeps: JumpKeeps,
    pub(super) is_shovable: bool,
    pub(super) is_top_down: bool,
}

impl Default for Character {
    /// Slope limit 50°, snap 8 px, step-up 4 px, no corner correction, and it can be shoved.
    fn default() -> Self {
        Self {
            slope_limit: 50_f32.to_radians(),
            snap: 8.0,
            step_up: 4.0,
            corner_correction: 0.0,
            side_correction: 0.0,
            jump_keeps: JumpKeeps::All,
            is_shovable: true,
            is_top_down: false,
        }
    }
}

impl Character {
    /// A character that is seen from above. It has no ground, and all that blocks it is a wall.
    ///
    /// Its body gets a gravity scale of 0. The settings for slopes, steps and jumps do nothing.
    pub fn top_down() -> Self {
        Self {
            is_top_down: true,
            ..Self::default()
        }
    }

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

    /// Sets how far it is nudged aside when a jump clips a ceiling's corner, in pixels. A
    /// [top-down](Self::top_down) character is nudged whichever way it goes.
    pub fn with_corner_correction(self, corner_correction: f32) -> Self {
        Self {
            corner_correction,
            ..self
        }
    }

    /// Sets how far it is nudged up or down when it clips a wall's corner in the air, in pixels.
    ///
    /// It applies while the character goes faster sideways than up or down, as in a dash.
    pub fn with_side_correction(self, side_correction: f32) -> Self {
        Self {
            side_correction,
            ..self
        }
    }

    /// Sets what it keeps of a platform's velocity when it jumps or walks off.
    pub fn with_jump_keeps(self, jump_keeps: JumpKeeps) -> Self {
        Self { jump_keeps, ..self }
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

    /// How far it is nudged round a ceiling's corner, or any corner if it is top-down, in pixels.
    pub fn corner_correction(&self) -> f32 {
        self.corner_correction
    }

    /// How far it is nudged round a wall's corner in the air, in pixels.
    pub fn side_correction(&self) -> f32 {
        self.side_correction
    }

    /// What it keeps of a platform's velocity.
    pub fn jump_keeps(&self) -> JumpKeeps {
        self.jump_keeps
    }

    /// Whether it was made with [`top_down`](Self::top_down).
    pub fn is_top_down(&self) -> bool {
        self.is_top_down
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
        check_range("side correction", self.side_correction, 0.0, MAX_ASSIST)?;
        check_range("corner correction", self.corner_correction, 0.0, MAX_ASSIST)
    }

    /// A normal at least this close to up is ground.
    pub(crate) fn ground_cosine(&self) -> f64 {
        libm::cos(self.slope_limit.into()) - SLOPE_ROUNDING
    }
}
