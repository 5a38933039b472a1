//! What must hold of each step, from what a game can read.

use jostle::{Character, Vec2};

use crate::level::{LIFT_SPEED, Level};
use crate::player::{Move, Reading};

/// In pixels.
const TOLERANCE: f32 = 0.06;

/// The overlap that a path may leave, and the next step removes.
const GRAZE: f32 = 0.025;

type Rule = fn(&Move, &Level) -> bool;

/// The name of the first rule that a step breaks.
pub fn broken(step: &Move, level: &Level) -> Option<&'static str> {
    let rules: [(&str, Rule); 8] = [
        ("inside", |step, _| step.after.is_inside),
        ("fell through", fell_through),
        ("jittered", jittered),
        ("launched", was_launched),
        ("hung", |step, _| step.hanging > 0.2),
        ("left the ground", left_the_ground),
        ("flew unexplained", flew_unexplained),
        ("walked unexplained", walked_unexplained),
    ];
    rules
        .into_iter()
        .find(|(_, rule)| rule(step, level))
        .map(|(name, _)| name)
}

impl Move {
    fn travel(&self) -> Vec2 {
        self.after.position - self.before.position
    }

    fn is_on_foot(&self) -> bool {
        self.before.ground.is_some() && self.before.velocity.y > -1.0 && !self.is_dropping
    }

    /// How far the ground moved, if it stood on the same before and after.
    fn ride(&self) -> Option<Vec2> {
        let ((first, from), (second, to)) = self.before.ground.zip(self.after.ground)?;
        (first == second && self.is_on_foot()).then_some(to - from)
    }

    /// The most that a lift can move it. One that is moved once a frame does so in one step.
    fn lift_reach(&self, level: &Level) -> f32 {
        let is_near = !level.lifts.is_empty() && self.before.position.y < -130.0;
        f32::from(is_near) * LIFT_SPEED * (self.seconds + 1.0 / level.frames_a_second as f32)
    }
}

fn touches_only_ground(reading: &Reading) -> bool {
    reading.normals.iter().all(|normal| normal.y < -0.65)
}

/// It was over a one-way surface, went straight down or along it, and is now in it.
fn fell_through(step: &Move, _: &Level) -> bool {
    let (before, after) = (&step.before, &step.after);
    before.below.is_some_and(|(object, distance, normal)| {
        let keeps_over = (before.velocity + before.carried + before.wind).x.abs() < 0.01
            || step.is_on_foot() && distance < TOLERANCE;
        keeps_over
            && normal.y < -0.7
            && !step.is_dropping
            && before.in_ledges.is_empty()
            && after.in_ledges.contains(&object)
            && after.ground.is_none()
    })
}

fn jittered(step: &Move, _: &Level) -> bool {
    let is_idle = step.before.velocity.length() + step.before.wind.length() < 1e-3;
    // It may have landed a hair above the ground, and settle by that.
    let stray = |travel: Vec2| travel.x.abs().max(-travel.y).max(travel.y / 2.0);
    is_idle
        && step
            .ride()
            .is_some_and(|ride| stray(step.travel() - ride) > GRAZE)
}

/// Nothing but a jump or a lift gives it speed upward, or takes it up through the air.
fn was_launched(step: &Move, level: &Level) -> bool {
    let lift = step.lift_reach(level);
    let rise = (-step.before.velocity.y).max(0.0);
    let is_too_fast = -step.after.velocity.y > rise + 0.1 + lift / step.seconds;
    let is_too_high = -step.travel().y > rise * step.seconds + lift + TOLERANCE;
    let flew = step.was_free && !step.has_met;
    is_too_fast || flew && is_too_high
}

/// A round hero passes the end of a ledge that it comes to from the side, so that does not count.
fn left_the_ground(step: &Move, level: &Level) -> bool {
    step.is_on_foot()
        && step.after.ground.is_none()
        && step.before.in_ledges.is_empty()
        && step.after.in_ledges.is_empty()
        && step.after.below.is_some_and(|(object, distance, normal)| {
            !(level.is_hero_round && level.ledges.contains(&object))
                && normal.y < -0.65
                && distance < Character::default().snap() - 0.5
        })
}

/// Touching nothing, it goes just as its velocities and gravity say.
fn flew_unexplained(step: &Move, level: &Level) -> bool {
    let (before, after) = (&step.before, &step.after);
    let fall = Vec2::new(0.0, level.gravity * step.seconds);
    let velocity = before.velocity + before.carried + before.wind + fall;
    step.was_free
        && !step.has_met
        && (step.travel().distance(velocity * step.seconds) > TOLERANCE
            || (after.velocity + after.carried + after.wind).distance(velocity) > 0.1)
}

/// On foot it goes no faster than it is told to, and no slower unless a wall stops it.
fn walked_unexplained(step: &Move, _: &Level) -> bool {
    let Some(ride) = step.ride() else {
        return false;
    };
    let wanted = (step.before.velocity.x + step.before.wind.x) * step.seconds;
    let gone = step.travel().x - ride.x;
    let is_free = touches_only_ground(&step.after) && !step.has_met;
    if is_free {
        (gone - wanted).abs() > TOLERANCE
    } else {
        !(wanted.min(0.0) - TOLERANCE..=wanted.max(0.0) + TOLERANCE).contains(&gone)
    }
}
