//! What is measured from the frames of a run, and the limits that it is held to.

use std::ops::RangeInclusive;

use super::{Frame, Layout, State};
use crate::engines::Body;
use crate::overlap::Solids;
use crate::report::Check;
use crate::scenes::STEP;

/// A number that a run gives. Lengths are in pixels.
#[derive(Clone, Copy)]
pub enum Measure {
    /// The deepest overlap after any step.
    WorstOverlap,
    /// The deepest overlap after the last step.
    FinalOverlap,
    /// How many bodies end below this y.
    Through(f32),
    /// How many bodies end below the floor, at y = 0, which they cannot reach by right.
    Escaped,
    /// The furthest that the total momentum strays after any step, in percent of the first.
    MomentumError,
    /// The furthest that a body is below its start, after any step.
    WorstSinking,
    /// The same after the last step.
    FinalSinking,
    /// How far above the floor the highest body reaches at the end.
    Height,
    /// The greatest speed in the last step, whether read or travelled, in px/s.
    FinalSpeed,
}

/// A measure, and what it may be.
#[derive(Clone)]
pub struct Limit(Measure, RangeInclusive<f32>);

impl Measure {
    /// Holds it to a range.
    pub fn within(self, range: RangeInclusive<f32>) -> Limit {
        Limit(self, range)
    }

    /// Holds it to a greatest value.
    pub fn at_most(self, most: f32) -> Limit {
        self.within(0.0..=most)
    }

    /// Reports it, and asks only that it is finite.
    pub fn unlimited(self) -> Limit {
        self.at_most(f32::MAX)
    }

    fn take(self, layout: &Layout, frames: &[Frame]) -> f32 {
        let [.., before, last] = frames else {
            panic!("a layout has a step");
        };
        let deepest = |frames: &[Frame]| {
            let solids = Solids::new(&layout.statics(), &layout.bodies);
            frames.iter().fold(0.0, |known, frame| {
                solids.deepest(frame.iter().map(|state| state.pose), known)
            })
        };
        let below = |y: f32| {
            last.iter()
                .filter(|state| state.pose.position.y > y)
                .count() as f32
        };
        let sinking = |frame: &Frame| {
            let each = frame.iter().zip(&layout.bodies);
            greatest(each.map(|(state, body)| state.pose.position.y - body.position.y))
        };
        match self {
            Self::WorstOverlap => deepest(&frames[1..]),
            Self::FinalOverlap => deepest(&frames[frames.len() - 1..]),
            Self::Through(y) => below(y),
            Self::Escaped => below(0.0),
            Self::MomentumError => {
                let [x, y] = momentum(&layout.bodies, &frames[0]);
                greatest(frames.iter().map(|frame| {
                    let now = momentum(&layout.bodies, frame);
                    (100.0 * (now[0] - x).hypot(now[1] - y) / x.hypot(y)) as f32
                }))
            }
            Self::WorstSinking => greatest(frames.iter().map(sinking)),
            Self::FinalSinking => sinking(last),
            Self::Height => greatest(layout.bodies.iter().zip(last).map(height)),
            Self::FinalSpeed => greatest(before.iter().zip(last).map(|(before, now)| {
                let travelled = (now.pose.position - before.pose.position).length();
                now.velocity.length().max(travelled / STEP)
            })),
        }
    }

    fn describe(self, value: f32) -> String {
        match self {
            Self::WorstOverlap => format!("worst overlap {value:.3} px"),
            Self::FinalOverlap => format!("final overlap {value:.3} px"),
            Self::Through(_) => format!("{value} through"),
            Self::Escaped => format!("{value} escaped"),
            Self::MomentumError => format!("momentum off by {value:.2}%"),
            Self::WorstSinking => format!("worst sinking {value:.3} px"),
            Self::FinalSinking => format!("final sinking {value:.3} px"),
            Self::Height => format!("{value:.0} px high"),
            Self::FinalSpeed => format!("fastest at the end {value:.2} px/s"),
        }
    }
}

fn greatest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

fn momentum(bodies: &[Body], frame: &Frame) -> [f64; 2] {
    (bodies.iter().zip(frame)).fold([0.0; 2], |[x, y], (body, state)| {
        let own = state.velocity * body.mass();
        [x + f64::from(own.x), y + f64::from(own.y)]
    })
}

fn height((body, state): (&Body, &State)) -> f32 {
    let corners = body.form.core().into_iter();
    greatest(corners.map(|corner| body.form.rounding() - state.pose.transform_point(corner).y))
}

/// Each of a layout's limits, with what one run measured.
pub struct Findings(Vec<(Limit, f32)>);

impl Findings {
    /// Measures a run. If it ever held a number that is not finite, every measure is NaN.
    pub fn of(layout: &Layout, frames: &[Frame]) -> Self {
        let is_finite = frames.iter().flatten().all(|State { pose, velocity }| {
            pose.position.is_finite() && pose.angle.is_finite() && velocity.is_finite()
        });
        let finding = |limit: &Limit| {
            let value = is_finite.then(|| limit.0.take(layout, frames));
            (limit.clone(), value.unwrap_or(f32::NAN))
        };
        Self(layout.limits.iter().map(finding).collect())
    }

    /// The figures alone, for a peer.
    pub fn remark(&self) -> String {
        let each = self.0.iter().map(|(limit, value)| limit.0.describe(*value));
        each.collect::<Vec<_>>().join(", ")
    }

    /// The figures, with the limit of any that is beyond it.
    pub fn check(&self) -> Check {
        let each = self.0.iter().map(|(Limit(measure, range), value)| {
            let (figure, least, most) = (measure.describe(*value), range.start(), range.end());
            if range.contains(value) || !value.is_finite() {
                figure
            } else {
                format!("{figure} (must be {least} to {most})")
            }
        });
        let passed = self.0.iter().all(|(limit, value)| limit.1.contains(value));
        Check::new(passed, each.collect::<Vec<_>>().join(", "))
    }

    /// The check of the first round that failed, or else of the first.
    pub fn check_all(rounds: &[Self]) -> Check {
        let checks = rounds.iter().map(Self::check);
        (checks.min_by_key(|check| check.passed)).expect("there is a round")
    }
}
