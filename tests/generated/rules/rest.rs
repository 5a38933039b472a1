//! Rule 4: what should rest does and then sleeps, and nothing else sleeps.

use super::{Check, STILL_OVERLAP, Step};
use crate::layout::{Groups, TOUCH};
use crate::plan::Plan;
use crate::play::State;
use crate::vector::Vector;

/// A scene is at rest when no body has moved for this many seconds.
const REST_SECONDS: f64 = 0.5;

/// It must be asleep once it has been so for this long.
const SLEEP_SECONDS: f64 = 2.0;

/// A body that gathers speed gently for this many seconds is sliding, and is not noise.
const SLIDE_SECONDS: f64 = 0.25;

pub struct Rest {
    /// Where each body was when the scene last stirred, and the seconds since.
    places: Vec<State>,
    still_for: f64,
    is_driven: bool,
    /// With no friction or no weight, or with a lively bounce, the least motion may last for ever.
    is_damped: bool,
    deadline: Option<f64>,
    /// By body: the seconds for which it has been sliding.
    sliding_for: Vec<f64>,
    last_removal: f64,
    is_over: bool,
    groups: Groups,
}

impl Rest {
    pub fn new(plan: &Plan, start: &[State]) -> Self {
        let lifetimes = plan.items.iter().filter_map(|item| item.lifetime);
        Self {
            places: start.into(),
            still_for: 0.0,
            is_driven: plan.is_driven(),
            is_damped: plan.gravity != Vector::ZERO
                && plan.friction()[0] >= 0.05
                && plan.restitution()[1] <= 0.9
                && !plan.runs_freely(),
            deadline: plan.known.asleep_by,
            sliding_for: vec![0.0; start.len()],
            last_removal: lifetimes.fold(0.0, f64::max),
            is_over: false,
            groups: Groups::default(),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.still_for >= REST_SECONDS && !self.is_driven
    }

    /// Whether all sleep, and the game will do nothing more.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn check(&mut self, step: &mut Step) {
        self.watch_places(step);
        self.watch_slides(step);
        let is_awake = |&body: &usize| !step.after[body].is_asleep;
        let awake = step.present().filter(is_awake).count();
        let is_late = self.deadline.is_some_and(|time| step.time() >= time);
        let is_idle = self.is_damped && self.is_at_rest() && self.still_for >= SLEEP_SECONDS;
        if is_late || is_idle {
            let speed = |&body: &usize| step.after[body].velocity.length();
            let awake_ones = step.present().filter(is_awake);
            let fastest = awake_ones.max_by(|a, b| speed(a).total_cmp(&speed(b)));
            step.require(Check::Restless, fastest.as_slice(), awake as f64, 0.0);
        }
        if awake < step.present().count() && step.plan.gravity != Vector::ZERO {
            self.check_support(step);
        }
        // A slide is judged to its end, since a body may have been put to sleep just as it began.
        let slides = step.plan.known.slide.as_ref();
        let has_more = self.is_driven || slides.is_some_and(|slide| slide.pull > slide.grip);
        self.is_over =
            awake == 0 && !has_more && step.time() > self.last_removal + 2.0 * step.seconds;
    }

    fn watch_places(&mut self, step: &Step) {
        let has_moved = |body: usize| {
            let State {
                position, angle, ..
            } = self.places[body];
            (step.after[body].position - position).length() + step.turn_since(body, angle).abs()
                > STILL_OVERLAP
        };
        if step.present().any(has_moved) {
            self.places.copy_from_slice(step.after);
            self.still_for = 0.0;
        } else {
            self.still_for += step.seconds;
        }
    }

    /// A face that is only just too steep lets a body slide for as long as you like, so the
    /// deadline waits for it, and then for whatever it may knock down.
    fn watch_slides(&mut self, step: &Step) {
        let (Some(deadline), Some(ample)) = (&mut self.deadline, step.plan.known.asleep_by) else {
            return;
        };
        let gentle = 0.1 * step.plan.gravity.length() * step.seconds;
        for body in step.present() {
            let gain = step.after[body].velocity.length() - step.before[body].velocity.length();
            let seconds = &mut self.sliding_for[body];
            *seconds = if gain > 0.0 && gain < gentle {
                *seconds + step.seconds
            } else {
                0.0
            };
            if *seconds >= SLIDE_SECONDS {
                *deadline = deadline.max(step.time() + ample / 2.0);
            }
        }
    }

    /// Each sleeper must touch or be joined to scenery, or something that does, and so on.
    fn check_support(&mut self, step: &mut Step) {
        self.groups.reset(step.after.len());
        for pair in step
            .layout
            .pairs
            .iter()
            .filter(|pair| pair.gap.distance < TOUCH)
        {
            self.groups.join(pair.items);
        }
        (step.plan.joints.iter()).for_each(|joint| self.groups.join(joint.items));
        let floats = |&body: &usize| {
            step.after[body].is_asleep && self.groups.root(body) < step.bodies.len()
        };
        let floating: Vec<usize> = step.present().filter(floats).collect();
        step.require(Check::MidAir, &floating, floating.len() as f64, 0.0);
    }
}
