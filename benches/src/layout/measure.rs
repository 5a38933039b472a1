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
    /// The greatest speed in the last step, whether read or travelled, in px/s. Spin counts as the
    /// speed that it gives a body's furthest point.
    FinalSpeed,
    /// How many bodies end outside a square of this side, which turns with the scenery about the origin.
    Outside(f32),
    /// The furthest apart that the two anchors of a hinge are, after any step.
    WorstOpening,
    /// The most that the openings of all the hinges add up to, after any step.
    Stretch,
    /// The most that the energy rises above its least so far, as a height of all the bodies.
    EnergyGain,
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
        let deepest_from = |first: usize| {
            let solids = Solids::new(&layout.scenery_after(0), &layout.bodies);
            let mut solids = solids.joined_by(&layout.hinges);
            (frames.iter().enumerate().skip(first)).fold(0.0, |known, (step, frame)| {
                solids.move_scenery(&layout.scenery_after(step));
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
            Self::WorstOverlap => deepest_from(1),
            Self::FinalOverlap => deepest_from(frames.len() - 1),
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
            Self::FinalSpeed => greatest(layout.bodies.iter().enumerate().map(|(number, body)| {
                let (before, now) = (before[number], last[number]);
                let travelled = (now.pose.position - before.pose.position).length();
                now.velocity.length().max(travelled / STEP)
                    + now.angular_velocity.abs() * body.form.reach()
            })),
            Self::Outside(side) => {
                let back = -layout.turn_after(frames.len() - 1);
                let places = last.iter().map(|state| state.pose.position.rotate(back));
                places
                    .filter(|at| at.x.abs().max(at.y.abs()) > side / 2.0)
                    .count() as f32
            }
            Self::WorstOpening => greatest(frames.iter().flat_map(|frame| openings(layout, frame))),
            Self::Stretch => greatest(frames.iter().map(|frame| openings(layout, frame).sum())),
            Self::EnergyGain => {
                let mut least = f32::INFINITY;
                greatest(frames.iter().map(|frame| {
                    let [lower, upper] = energy(layout, frame);
                    least = least.min(upper);
                    lower - least
                }))
            }
        }
    }

    fn describe(self, value: f32) -> String {
        match self {
            Self::WorstOverlap => format!("worst overlap {value:.3} px"),
            Self::FinalOverlap => format!("final overlap {value:.3} px"),
            Self::Through(_) => format!("{value} through"),
            Self::Escaped | Self::Outside(_) => format!("{value} escaped"),
            Self::MomentumError => format!("momentum off by {value:.2}%"),
            Self::WorstSinking => format!("worst sinking {value:.3} px"),
            Self::FinalSinking => format!("final sinking {value:.3} px"),
            Self::Height => format!("{value:.0} px high"),
            Self::FinalSpeed => format!("fastest at the end {value:.2} px/s"),
            Self::WorstOpening => format!("joints open {value:.3} px"),
            Self::Stretch => format!("stretches {value:.3} px"),
            Self::EnergyGain => format!("gains {value:.3} px of height"),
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

fn openings<'a>(layout: &'a Layout, frame: &'a Frame) -> impl Iterator<Item = f32> + 'a {
    layout.hinges.iter().map(|hinge| {
        let anchors = hinge.anchors(&layout.bodies);
        let place = |end: usize| frame[hinge.bodies[end]].pose.transform_point(anchors[end]);
        place(0).distance(place(1))
    })
}

/// As a height of all the bodies. Semi-implicit Euler leaves a velocity up to half a step behind its
/// position, so the energy is known only between two bounds.
fn energy(layout: &Layout, frame: &Frame) -> [f32; 2] {
    let gravity = layout.setup.gravity;
    let (mut heights, mut lag, mut mass) = (0.0, 0.0, 0.0);
    for (body, state) in layout.bodies.iter().zip(frame) {
        let own = body.form.to_parry(1.0).mass_properties(body.density);
        let turning = own.principal_inertia() * state.angular_velocity.powi(2);
        let kinetic = (own.mass() * state.velocity.length_squared() + turning) / 2.0;
        heights += kinetic / gravity - own.mass() * state.pose.position.y;
        lag += own.mass() * state.velocity.y * STEP / 2.0;
        mass += own.mass();
    }
    [lag.min(0.0), lag.max(0.0)].map(|shift| (heights + shift) / mass)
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
        let is_finite = frames.iter().flatten().all(|state| {
            let turn = state.pose.angle + state.angular_velocity;
            state.pose.position.is_finite() && turn.is_finite() && state.velocity.is_finite()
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
