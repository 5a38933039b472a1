//! How a character's path is redirected by what it meets.

use smallvec::SmallVec;

use super::cast::{Bump, Spot};
use super::movement::CharacterMove;
use crate::math::DVec2;
use crate::tolerances::{SQUEEZE, UNHINDERED};

/// A surface that the character moves along.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    pub normal: DVec2,
    pub drift: DVec2,
}

impl Surface {
    pub fn of(bump: &Bump) -> Self {
        Self {
            normal: bump.normal,
            drift: bump.drift,
        }
    }

    pub fn is_entered_by(&self, rate: DVec2) -> bool {
        (rate - self.drift).dot(self.normal) < -UNHINDERED
    }

    /// What is left of a motion along it.
    fn slide(&self, rate: DVec2) -> DVec2 {
        self.drift + (rate - self.drift).across(self.normal)
    }

    /// Just enough rise or fall to follow it, so that the sideways speed is kept.
    pub fn follow(&self, sideways: DVec2, up: DVec2) -> DVec2 {
        sideways + up * ((self.drift - sideways).dot(self.normal) / self.normal.dot(up))
    }

    /// The motion that stays on both. `None` if they close on it like a press.
    fn corner_with(&self, other: &Self) -> Option<DVec2> {
        let closing = (other.drift - self.drift).dot(other.normal);
        let along = self.normal.perp();
        if closing.abs() < UNHINDERED {
            return Some(self.drift);
        }
        let sine = along.dot(other.normal);
        (sine.abs() > SQUEEZE).then(|| self.drift + along * (closing / sine))
    }
}

/// The plan so far.
pub(super) struct Path {
    pub spot: Spot,
    /// How it goes on from `spot`, in pixels a step.
    pub rate: DVec2,
    /// The time and the height of each bend on the way.
    bends: SmallVec<[[f64; 2]; 16]>,
    pub is_level: bool,
    /// What it walks on, while it is on foot.
    pub ground: Surface,
    /// The last thing that it met and could not walk on.
    wall: Option<Surface>,
    /// The slip of the last step, until a slope takes it up.
    earlier_slip: DVec2,
}

impl Path {
    pub fn start(movement: &mut CharacterMove) -> Self {
        let (up, intent) = (movement.up, movement.own + movement.wind);
        let slope = movement.ground.map(|ground| ground.normal);
        let ground = Surface {
            normal: slope
                .filter(|normal| normal.dot(up) >= movement.ground_cosine)
                .unwrap_or(up),
            drift: DVec2::ZERO,
        };
        let sideways = intent.across(up);
        let rate = if !movement.is_walking {
            intent + movement.fall
        } else if sideways.dot(ground.normal) > 0.0 {
            ground.follow(sideways, up)
        } else {
            sideways
        };
        Self {
            spot: Spot::START,
            rate,
            bends: SmallVec::new(),
            is_level: sideways == DVec2::ZERO
                || slope.is_none_or(|normal| movement.slope_of(normal) == 0.0),
            ground,
            wall: None,
            earlier_slip: std::mem::take(&mut movement.slip),
        }
    }

    /// The end of a path, from which it would go on at this rate.
    pub fn end(rate: DVec2, ground: Surface) -> Self {
        Self {
            spot: Spot::START,
            rate,
            bends: SmallVec::new(),
            is_level: true,
            ground,
            wall: None,
            earlier_slip: DVec2::ZERO,
        }
    }

    pub fn go_to(&mut self, spot: Spot, up: DVec2) {
        self.spot = spot;
        self.bends.push([spot.time, spot.at.dot(up)]);
    }

    /// The greatest height on the way, before the last stretch.
    pub fn peak(&self) -> f64 {
        self.bends
            .iter()
            .map(|&[_, height]| height)
            .fold(0.0, f64::max)
    }

    /// The least height from which a straight line to the height `end` passes over every bend.
    pub fn least_start(&self, end: f64) -> f64 {
        let before_end = self.bends.iter().filter(|&&[time, _]| time < 1.0);
        let starts = before_end.map(|&[time, height]| (height - end * time) / (1.0 - time));
        starts.fold(0.0, f64::max).min(self.peak())
    }

    pub fn rest(&self) -> DVec2 {
        self.rate * (1.0 - self.spot.time)
    }

    /// Goes on along a wall, a ceiling or a slope that is too steep. Returns whether there is a way.
    pub fn meet_wall(&mut self, movement: &mut CharacterMove, wall: Surface) -> bool {
        let earlier = self.wall.replace(wall);
        let rate = if movement.is_walking {
            self.ground.corner_with(&wall)
        } else {
            let rate = self.slide_in_the_air(movement, &wall);
            // Out of a blunt corner, a slide may lead back against where it is driven.
            let drive = movement.own + movement.wind + movement.fall - wall.drift;
            let turns_back = !movement.has_gravity && drive.dot(rate - wall.drift) < 0.0;
            match earlier.filter(|earlier| turns_back || earlier.is_entered_by(rate)) {
                Some(earlier) => earlier.corner_with(&wall),
                None => Some(rate),
            }
        };
        self.rate = rate.unwrap_or(self.rate);
        rate.is_some() && !earlier.is_some_and(|earlier| earlier.is_entered_by(self.rate))
    }

    fn slide_in_the_air(&mut self, movement: &mut CharacterMove, wall: &Surface) -> DVec2 {
        let (up, rise) = (movement.up, wall.normal.dot(movement.up));
        if !movement.has_gravity || rise <= -movement.ground_cosine {
            return wall.slide(self.rate);
        }
        // Pressing sideways must not be turned into a climb, nor slow a fall.
        let relative = self.rate - wall.drift;
        let (sideways, upright) = (relative.across(up), up * relative.dot(up));
        let (pressing, room) = (-sideways.dot(wall.normal), upright.dot(wall.normal));
        let sideways = if pressing > 0.0 {
            sideways * (room / pressing).clamp(0.0, 1.0)
        } else {
            sideways
        };
        if room >= 0.0 {
            return wall.drift + sideways + upright;
        }
        if rise <= 0.0 {
            return wall.drift + (sideways + upright).across(wall.normal);
        }
        let slip = std::mem::take(&mut self.earlier_slip);
        let slip = if slip.dot(wall.normal) > 0.0 {
            slip
        } else {
            DVec2::ZERO
        };
        let slide = (sideways + slip + upright).across(wall.normal);
        if pressing > 0.0 {
            movement.slip = DVec2::ZERO;
        }
        movement.slip += slide.across(up) - sideways;
        wall.drift + slide
    }
}
