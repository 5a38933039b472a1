//! Rule 3: velocity tells the truth. Also the part of rule 4 that nothing holds a free body.

use super::{Check, RESTING_OVERLAP, ROUNDING, Step};
use crate::layout::{Pair, TOUCH};
use crate::plan::{Item, Plan, Role};
use crate::vector::{Vector, xy};

/// A body that is struck and stopped again within a step goes at up to twice the striker's speed.
const REBOUND: f64 = 2.0;

/// A blow turns the rim of a body up to about this much faster than it could move the whole.
const LEVER: f64 = 2.0;

/// A default character's snap and step-up, which move it with no speed, in pixels.
const ASSIST: f64 = 8.0 + 4.0;

/// A rattling body does not read speed in one direction for this many seconds on end.
const RATTLE_SECONDS: f64 = 0.5;

/// In that time, this speed takes a body four times as far as an overlap at rest could hide.
const CRAWL: f64 = 4.0 * RESTING_OVERLAP / RATTLE_SECONDS;

/// A run of steps in which a body has stayed put, and has read speed in one direction.
#[derive(Clone, Copy, Default)]
struct Stall {
    place: Vector,
    claimed: Vector,
    seconds: f64,
}

impl Stall {
    /// Takes one step, and returns the mean speed that was read, once the run is long enough to tell.
    fn watch(&mut self, place: Vector, velocity: Vector, telling: f64, seconds: f64) -> f64 {
        let has_moved = (place - self.place).length() > RESTING_OVERLAP;
        // Each step must read speed, since an impact at the very end of one moves nothing in it.
        if has_moved || velocity.length() <= telling || velocity.dot(self.claimed) < 0.0 {
            *self = Self {
                place,
                ..Self::default()
            };
            return 0.0;
        }
        self.claimed += velocity * seconds;
        self.seconds += seconds;
        if self.seconds >= RATTLE_SECONDS {
            self.claimed.length() / self.seconds
        } else {
            0.0
        }
    }
}

pub struct Motion {
    /// By body: of its position, and of its angle as a way along its rim.
    stalls: Vec<[Stall; 2]>,
    /// A body that reads more than this cannot stay put.
    telling_speed: f64,
    has_characters: bool,
    top_speed: f64,
    /// By item: whether its path in this step is known to be straight.
    is_straight: Vec<bool>,
    is_alone: Vec<bool>,
}

impl Motion {
    pub fn new(plan: &Plan) -> Self {
        let is_steered = |body: &Item| body.role != Role::Dynamic;
        // A body that bounces once in every step is always seen in one place, with one speed.
        let hop_speed = match plan.restitution()[1] {
            // The game can keep up such a bounce at any speed.
            bounce if bounce > 0.0 && plan.bodies().iter().any(is_steered) => f64::INFINITY,
            0.9.. => plan.gravity.length() / plan.rate,
            _ => 0.0,
        };
        Self {
            telling_speed: CRAWL + hop_speed,
            stalls: vec![[Stall::default(); 2]; plan.bodies().len()],
            has_characters: plan.items.iter().any(Item::is_character),
            top_speed: 0.0,
            is_straight: vec![true; plan.items.len()],
            is_alone: vec![true; plan.items.len()],
        }
    }

    pub fn check(&mut self, step: &mut Step) {
        self.is_alone.fill(true);
        let joined = step.plan.joints.iter().flat_map(|joint| joint.items);
        for item in step
            .layout
            .pairs
            .iter()
            .flat_map(|pair| pair.items)
            .chain(joined)
        {
            self.is_alone[item] = false;
        }
        for body in 0..step.bodies.len() {
            if !step.after[body].is_gone {
                self.check_jump(step, body);
                self.check_stall(step, body);
                self.check_flight(step, body);
            }
        }
        self.check_crossings(step);
        check_file(step);
    }

    fn check_jump(&mut self, step: &mut Step, body: usize) {
        let mut speed = step.layout.ambient_speed[body];
        // An overlap that rule 5 allows may be removed in one step.
        let mut limit = step.overlaps(&[body]).moving + step.rounding(body);
        self.top_speed = self.top_speed.max(speed);
        if step.bodies[body].is_character() {
            // It keeps the speed of what it has ridden, which its own velocity leaves out.
            speed = self.top_speed;
        }
        if self.has_characters && !self.is_alone[body] {
            limit += ASSIST;
        }
        let speed = REBOUND * speed + step.plan.gravity.length() * step.seconds;
        let moved = (step.after[body].position - step.before[body].position).length();
        let turned = step.turn_since(body, step.before[body].angle).abs();
        step.require(
            Check::Jump,
            &[body],
            moved.max(turned / LEVER) - speed * step.seconds,
            limit,
        );
    }

    fn check_stall(&mut self, step: &mut Step, body: usize) {
        let (state, rim) = (step.after[body], xy(step.layout.radius[body], 0.0));
        let ways = [
            (state.position, state.velocity),
            (rim * state.angle, rim * state.spin),
        ];
        for (stall, (place, velocity)) in self.stalls[body].iter_mut().zip(ways) {
            if state.is_asleep {
                step.require(Check::PhantomSpeed, &[body], velocity.length(), 0.0);
            }
            let speed = stall.watch(place, velocity, self.telling_speed, step.seconds);
            step.require(Check::PhantomSpeed, &[body], speed, self.telling_speed);
        }
    }

    fn check_flight(&mut self, step: &mut Step, body: usize) {
        let (before, after, seconds) = (step.before[body], step.after[body], step.seconds);
        let (fall, moved) = (
            step.plan.gravity * seconds,
            after.position - before.position,
        );
        let speed_error = (after.velocity - before.velocity - fall).length();
        // One step's gravity moves it by half of g·h² if integrated exactly, and by all of it at once.
        let off_course = (moved - (before.velocity + fall * 0.75) * seconds).length();
        let course_slack = 0.25 * fall.length() * seconds + 2.0 * step.rounding(body);
        let (radius, turned) = (
            step.layout.radius[body],
            step.turn_since(body, before.angle),
        );
        let off_turn = (turned - radius * before.spin * seconds).abs() - 2.0 * step.rounding(body);
        let spin_error = (radius * (after.spin - before.spin).abs()).max(off_turn / seconds);
        let error = speed_error
            .max((off_course - course_slack) / seconds)
            .max(spin_error);
        let limit = 0.01 + 4.0 * ROUNDING * step.layout.ambient_speed[body];
        let is_still = moved == Vector::ZERO && after.velocity == Vector::ZERO && turned == 0.0;
        self.is_straight[body] = error <= limit || is_still;
        let is_free = self.is_alone[body] && !step.bodies[body].is_character();
        if error > limit && is_free && !self.may_have_been_struck(step, body) {
            step.require(Check::FreeFlight, &[body], error, limit);
        }
    }

    /// Whether another body could have come to this one and gone back within the step.
    fn may_have_been_struck(&self, step: &Step, body: usize) -> bool {
        let layout = step.layout;
        let assist = if self.has_characters { ASSIST } else { 0.0 };
        step.present().filter(|&other| other != body).any(|other| {
            let dash = REBOUND * layout.ambient_speed[other] * step.seconds;
            let limit = layout.reach[body] + dash + assist + TOUCH;
            let offset = step.after[other].position - step.after[body].position;
            let is_near = |own, part| layout.gap_within([own, part], offset, limit).is_some();
            (layout.parts_of(body)).any(|own| layout.parts_of(other).any(|part| is_near(own, part)))
        })
    }

    /// Only straight paths are judged, since a bent one may have gone round.
    fn check_crossings(&self, step: &mut Step) {
        for pair in &step.layout.pairs {
            let [first, second] = pair.items;
            if !(self.is_straight[first] && self.is_straight[second]) {
                continue;
            }
            // A chord cuts the corner of a falling body's arc.
            let sag = step.plan.gravity.length() * step.seconds * step.seconds / 8.0;
            let most = step.overlaps(&pair.items).moving;
            let turns = pair
                .items
                .map(|item| step.turn_since(item, step.before[item].angle).abs());
            let [from, to] = [step.before, step.after]
                .map(|states| states[second].position - states[first].position);
            let is_clear =
                pair.gap.distance + (from - to).dot(pair.gap.normal) - turns[0] - turns[1] >= -most;
            if is_clear {
                continue;
            }
            if turns != [0.0; 2] {
                let depth = depth_on_the_way(step, pair, turns[0] + turns[1]);
                step.require(Check::PassThrough, &pair.items, depth, most + sag);
                continue;
            }
            let [own, other] = pair.parts.map(|part| &step.layout.parts[part].hull);
            // What they overlap by at either end is for rule 5 to judge.
            let ends = pair
                .gap
                .distance
                .min(own.gap(other, from).distance)
                .min(0.0);
            let depth = ends - own.least_gap(other, from, to);
            step.require(Check::PassThrough, &pair.items, depth, most + sag);
        }
    }
}

/// How much deeper two parts that turn evenly get within a step than at its ends, tried every 2 px or so.
fn depth_on_the_way(step: &Step, pair: &Pair, turned: f64) -> f64 {
    let ([first, second], ends) = (pair.items, [step.before, step.after]);
    let [from, to] = ends.map(|states| states[second].position - states[first].position);
    let tries = (((to - from).length() + turned) / 2.0).clamp(2.0, 200.0) as u32;
    let gap_at = |share: f64| {
        let [own, other] = pair.parts.map(|part| {
            let part = &step.layout.parts[part];
            let [from, to] = ends.map(|states| states[part.item].angle);
            part.upright.turned(from + (to - from) * share)
        });
        own.gap(&other, from + (to - from) * share).distance
    };
    let between = (1..tries).map(|index| gap_at(f64::from(index) / f64::from(tries)));
    pair.gap.distance.min(gap_at(0.0)).min(0.0) - between.fold(f64::MAX, f64::min)
}

/// In single file there is no way round, whatever the paths.
fn check_file(step: &mut Step) {
    let Some(along) = step.plan.known.file else {
        return;
    };
    for body in 1..step.bodies.len() {
        let lead = (step.after[body - 1].position - step.after[body].position).dot(along);
        step.require(Check::PassThrough, &[body - 1, body], lead, 0.0);
    }
}
