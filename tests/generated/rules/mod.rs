//! The rules, checked in every step from poses, velocities and sleep alone.
//!
//! A perfect solver of rigid bodies passes. Each allowance says why it needs one.

mod angular;
mod conservation;
mod doctored;
mod doctored_spin;
mod joints;
mod motion;
mod outcomes;
mod overlap;
mod rest;

use std::collections::BTreeMap;
use std::fmt;

use crate::layout::Layout;
use crate::plan::{Item, Plan};
use crate::play::State;

/// How far bodies may overlap in violent motion, in pixels.
const MOVING_OVERLAP: f64 = 2.0;

/// How far they may overlap at rest, and so how far from its true place a body may lie.
const RESTING_OVERLAP: f64 = 0.25;

/// How far a body may be inside something still.
const STILL_OVERLAP: f64 = 0.05;

/// What a pair of items is held to.
struct Overlaps {
    moving: f64,
    resting: f64,
    still: f64,
}

const UPRIGHT: Overlaps = Overlaps {
    moving: MOVING_OVERLAP,
    resting: RESTING_OVERLAP,
    still: STILL_OVERLAP,
};

/// Where either of them spins.
const SPINNING: Overlaps = Overlaps {
    moving: 3.0,
    resting: 0.5,
    still: 0.25,
};

/// The share of a position or a velocity that may be lost when it is kept or read as `f32`.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// One way to break a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Friction,
    Energy,
    Momentum,
    AngularMomentum,
    Jump,
    PhantomSpeed,
    PassThrough,
    FreeFlight,
    MidAir,
    Restless,
    Collapse,
    MovingOverlap,
    RestingOverlap,
    StillOverlap,
    Symmetry,
    Escape,
    Breakdown,
    Opening,
    PastLimit,
}

impl Check {
    /// The number of its rule, its name, and what its figure counts.
    fn words(self) -> (u8, &'static str, &'static str) {
        match self {
            Self::Friction => (1, "friction", "px from where Coulomb's law puts it"),
            Self::Energy => (2, "energy", "times the allowance gained"),
            Self::Momentum => (2, "momentum", "% changed"),
            Self::AngularMomentum => (2, "angular momentum", "% changed"),
            Self::Jump => (3, "jump", "px more than speed explains"),
            Self::PhantomSpeed => (3, "phantom speed", "px/s read while it stays put"),
            Self::PassThrough => (3, "pass through", "px through the other"),
            Self::FreeFlight => (4, "free flight", "px/s wrong with nothing near"),
            Self::MidAir => (4, "asleep in mid-air", "bodies with no support"),
            Self::Restless => (4, "never sleeps", "bodies awake"),
            Self::Collapse => (4, "collapse", "px from where it stood"),
            Self::MovingOverlap => (5, "overlap in motion", "px"),
            Self::RestingOverlap => (5, "overlap at rest", "px"),
            Self::StillOverlap => (5, "overlap with scenery", "px"),
            Self::Symmetry => (6, "symmetry", "px from its twin's reflection"),
            Self::Escape => (7, "escape", "px outside the room"),
            Self::Breakdown => (7, "breakdown", "panic, error or value that is not finite"),
            Self::Opening => (8, "joint opening", "px"),
            Self::PastLimit => (8, "joint past its limit", "px"),
        }
    }

    pub fn unit(self) -> &'static str {
        self.words().2
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rule, name, _) = self.words();
        out.pad(&format!("{rule} {name}"))
    }
}

/// A check that failed in some step.
#[derive(Clone, Debug)]
pub struct Breach {
    pub step: u32,
    pub items: Vec<usize>,
    pub figure: f64,
    pub limit: f64,
}

/// All the breaches of one check in a scene.
#[derive(Clone, Debug)]
pub struct Finding {
    pub first: Breach,
    pub worst: Breach,
    /// The scene as the first one's step ended.
    pub states: Vec<State>,
}

pub type Findings = BTreeMap<Check, Finding>;

/// One step, as the checks see it.
struct Step<'a> {
    plan: &'a Plan,
    bodies: &'a [Item],
    layout: &'a Layout,
    /// After the game's own changes, and before the step.
    before: &'a [State],
    after: &'a [State],
    /// From 1.
    number: u32,
    seconds: f64,
    findings: &'a mut Findings,
}

impl Step<'_> {
    /// At the end of the step.
    fn time(&self) -> f64 {
        f64::from(self.number) * self.seconds
    }

    /// The bodies that are still in the scene.
    fn present(&self) -> impl Iterator<Item = usize> + use<'_> {
        (0..self.bodies.len()).filter(|&body| !self.after[body].is_gone)
    }

    /// How far out an item's outline may be read, in pixels.
    fn rounding(&self, item: usize) -> f64 {
        let State {
            position, angle, ..
        } = self.after[item];
        ROUNDING * (position.length() + self.layout.radius[item] * (1.0 + angle.abs()))
    }

    /// How far an item's furthest point has gone round since it was at an angle, in pixels.
    fn turn_since(&self, item: usize, angle: f64) -> f64 {
        self.layout.radius[item] * (self.after[item].angle - angle)
    }

    fn overlaps(&self, items: &[usize]) -> Overlaps {
        let spins = |&item: &usize| self.plan.items[item].spin.is_some();
        if items.iter().any(spins) {
            SPINNING
        } else {
            UPRIGHT
        }
    }

    fn require(&mut self, check: Check, items: &[usize], figure: f64, limit: f64) {
        if figure <= limit {
            return;
        }
        let breach = || Breach {
            step: self.number,
            items: items.into(),
            figure,
            limit,
        };
        let finding = self.findings.entry(check).or_insert_with(|| Finding {
            first: breach(),
            worst: breach(),
            states: self.after.into(),
        });
        if figure > finding.worst.figure {
            finding.worst = breach();
        }
    }
}

pub struct Judge<'a> {
    plan: &'a Plan,
    layout: Layout,
    start: Vec<State>,
    energy: conservation::Energy,
    momentum: conservation::Momentum,
    angular_momentum: angular::AngularMomentum,
    joints: joints::Joints,
    motion: motion::Motion,
    rest: rest::Rest,
    pub steps: u32,
    pub findings: Findings,
}

impl<'a> Judge<'a> {
    pub fn new(plan: &'a Plan, start: &[State]) -> Self {
        Self {
            plan,
            layout: Layout::new(plan),
            start: start.into(),
            energy: conservation::Energy::new(plan),
            momentum: conservation::Momentum::default(),
            angular_momentum: angular::AngularMomentum::default(),
            joints: joints::Joints::new(plan),
            motion: motion::Motion::new(plan),
            rest: rest::Rest::new(plan, start),
            steps: 0,
            findings: Findings::new(),
        }
    }

    pub fn check(&mut self, before: &[State], after: &[State]) {
        let is_finite = |state: &State| {
            (state.position.dot(state.velocity) + state.angle + state.spin).is_finite()
        };
        if !after.iter().all(is_finite) {
            return self.note_breakdown(before);
        }
        self.steps += 1;
        self.layout.update(self.plan, before, after);
        let step = &mut Step {
            plan: self.plan,
            bodies: self.plan.bodies(),
            layout: &self.layout,
            before,
            after,
            number: self.steps,
            seconds: 1.0 / self.plan.rate,
            findings: &mut self.findings,
        };
        self.energy.check(step);
        self.momentum.check(step);
        self.angular_momentum.check(step);
        self.joints.check(step, &self.start);
        self.motion.check(step);
        self.rest.check(step);
        overlap::check(step, self.rest.is_at_rest());
        outcomes::check(step, &self.start);
    }

    /// The next step gave nothing that can be judged.
    pub fn note_breakdown(&mut self, states: &[State]) {
        let breach = Breach {
            step: self.steps + 1,
            items: Vec::new(),
            figure: 1.0,
            limit: 0.0,
        };
        let finding = Finding {
            first: breach.clone(),
            worst: breach,
            states: states.into(),
        };
        self.findings.insert(Check::Breakdown, finding);
    }

    /// Whether more steps would show nothing new.
    pub fn is_done(&self) -> bool {
        let ends_scene = |check| self.findings.contains_key(&check);
        f64::from(self.steps) >= self.plan.seconds * self.plan.rate
            || self.rest.is_over()
            || ends_scene(Check::Restless)
            || ends_scene(Check::Breakdown)
    }
}
