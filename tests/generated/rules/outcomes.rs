//! Rules 1, 4, 6 and 7, in the scenes whose outcome is known.

use super::{Check, RESTING_OVERLAP, Step};
use crate::plan::{Mirror, Slide};
use crate::play::State;
use crate::vector::Vector;

/// A slide shows the friction that was set if it shows one within this share of it.
const FRICTION_SHARE: f64 = 0.02;

pub fn check(step: &mut Step, start: &[State]) {
    let known = &step.plan.known;
    if let Some(slide) = &known.slide {
        check_slide(step, start, slide);
    }
    if let Some(mirror) = &known.mirror {
        check_mirror(step, start, mirror);
    }
    if let Some((wall, corners)) = &known.room {
        let (from, to) = (start[*wall], step.after[*wall]);
        let place =
            |&corner: &Vector| to.position + (corner - from.position).turned(to.angle - from.angle);
        check_room(step, &corners.iter().map(place).collect::<Vec<_>>());
    }
    if let Some(limit) = known.stands_within {
        for (body, from) in start[..step.bodies.len()].iter().enumerate() {
            let moved = (step.after[body].position - from.position).length();
            step.require(Check::Collapse, &[body], moved, limit);
        }
    }
}

/// The least and the most that a body has slid by now, under this much friction.
fn travel(step: &Step, slide: &Slide, grip: f64) -> [f64; 2] {
    let gain = slide.pull - grip;
    let stop = if gain < 0.0 {
        slide.speed / -gain
    } else {
        f64::MAX
    };
    let time = step.time().min(stop);
    let exact = slide.speed * time + gain * time * time / 2.0;
    // Whole steps of semi-implicit Euler run half a step ahead of the exact change in speed.
    let stepped = exact + gain * time * step.seconds / 2.0;
    [exact.min(stepped), exact.max(stepped)]
}

fn check_slide(step: &mut Step, start: &[State], slide: &Slide) {
    let [least, _] = travel(step, slide, slide.grip * (1.0 + FRICTION_SHARE));
    let [_, most] = travel(step, slide, slide.grip * (1.0 - FRICTION_SHARE));
    for &body in &slide.bodies {
        let slid = (step.after[body].position - start[body].position).dot(slide.downhill);
        let (error, limit) = (
            (least - slid).max(slid - most),
            step.overlaps(&[body]).resting,
        );
        step.require(Check::Friction, &[body], error, limit + step.rounding(body));
    }
}

fn check_mirror(step: &mut Step, start: &[State], mirror: &Mirror) {
    for twins in &mirror.twins {
        let [own, twin] = twins.map(|body| step.after[body].position);
        let reflection = twin - mirror.normal * (2.0 * twin.dot(mirror.normal));
        let turns = twins.map(|body| step.turn_since(body, start[body].angle));
        let error = (own - reflection).length().max((turns[0] + turns[1]).abs());
        step.require(Check::Symmetry, twins, error, step.overlaps(twins).resting);
    }
}

/// However soft the contacts have become, no body's centre gets through a wall.
fn check_room(step: &mut Step, corners: &[Vector]) {
    for (index, &from) in corners.iter().enumerate() {
        let outward = (from - corners[(index + 1) % corners.len()]).perp().unit();
        for body in 0..step.bodies.len() {
            let beyond = (step.after[body].position - from).dot(outward);
            // The centre of a segment may lie on a wall.
            step.require(Check::Escape, &[body], beyond, RESTING_OVERLAP);
        }
    }
}
