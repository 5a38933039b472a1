use crate::tolerances::CLOCK_ROUNDING;

/// Turns frames of any length into fixed steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub steps_a_second: f64,
    pub max_catch_up: u32,
    /// The time that no step has used yet, in steps.
    pub backlog: f64,
    /// Whether the game draws between steps, which it does not after calling `step` itself.
    pub interpolates: bool,
    pub step_count: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            steps_a_second: 60.0,
            max_catch_up: 8,
            backlog: 0.0,
            interpolates: false,
            step_count: 0,
        }
    }
}

impl Clock {
    pub fn step_seconds(&self) -> f64 {
        1.0 / self.steps_a_second
    }

    /// Adds a frame, and drops the whole steps that are too many to catch up with.
    pub fn advance(&mut self, seconds: f32) {
        self.interpolates = true;
        self.backlog += f64::from(seconds) * self.steps_a_second;
        if self.backlog + CLOCK_ROUNDING >= f64::from(self.max_catch_up) + 1.0 {
            let part = (self.backlog + CLOCK_ROUNDING).fract() - CLOCK_ROUNDING;
            self.backlog = f64::from(self.max_catch_up) + part.max(0.0);
        }
    }

    pub fn take_step(&mut self) -> bool {
        let is_due = self.backlog + CLOCK_ROUNDING >= 1.0;
        self.backlog -= f64::from(u8::from(is_due));
        is_due
    }

    /// How far the picture is behind the last step, from 0 to 1.
    #[inline]
    pub fn lag(&self) -> f64 {
        if self.interpolates {
            (1.0 - self.backlog).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }
}
