//! Plays one impact, together with all that its bodies touch at that moment.

use smallvec::SmallVec;

use crate::collision::blocks_along;
use crate::math::DVec2;
use crate::physics::solver::{Demand, yields_to_press};
use crate::physics::step::Step;
use crate::storage::Both;
use crate::tolerances::{
    ECHO, EXACT_SPEED, IMPACTS_ON_BODY, IMPACTS_ON_PAIR, KEEP_TOUCH, MAX_CLUSTER, SIMULTANEOUS,
    TOUCH,
};
use crate::world::{BodyIndex, CandidateIndex, StepContext, World, toward};

/// An impact that is due.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strike {
    pub candidate: CandidateIndex,
    pub time: f64,
    pub normal: DVec2,
}

impl Step<'_> {
    #[inline]
    pub(super) fn strike(&mut self, strike: Strike) {
        let (world, context, candidate) = (&*self.world, &*self.context, strike.candidate);
        if context.candidates[candidate].is_one_way() {
            let at = context.geometry(candidate).at(strike.time);
            if !blocks_along(world, context, candidate, at, strike.normal) {
                return self.context.let_pass(candidate);
            }
        }
        let bodies = context.bodies_of(candidate);
        let is_worn_out = context
            .contact_at(candidate)
            .is_some_and(|contact| contact.impacts >= IMPACTS_ON_PAIR);
        let least_approach = EXACT_SPEED * self.seconds;
        let is_alone = |body: BodyIndex| {
            context.candidates_of(body).all(|(other, _)| {
                other == candidate
                    || demand_of(world, context, other, strike, least_approach).is_none()
            })
        };
        if is_worn_out || !(may_strike(context, bodies[0]) & may_strike(context, bodies[1])) {
            bodies.both(|body| self.defer(body));
        } else if is_alone(bodies[0]) && is_alone(bodies[1]) {
            self.strike_pair(strike, bodies);
        } else if !self.strike_cluster(strike) {
            bodies.both(|body| self.defer(body));
        }
        self.stop_in_corner(strike);
    }

    /// Most impacts are of two things that touch nothing else, and need no island.
    #[inline(always)]
    fn strike_pair(&mut self, strike: Strike, bodies: [BodyIndex; 2]) {
        let Strike {
            candidate,
            time,
            normal,
        } = strike;
        let changes = self.collide_pair(candidate, bodies, normal, time);
        self.note_strike(candidate, normal, strike);
        let is_shared = self.context.candidates[candidate].pushes_both();
        let bent = || (0..2).filter(|&side| changes[side] != DVec2::ZERO);
        bent().for_each(|side| self.bend(bodies[side], time, changes[side], is_shared));
        bent().for_each(|side| self.forecast_again(bodies[side], time, candidate));

        let parting = self.context.relative_motion(bodies).dot(normal) * (1.0 - time);
        let starts_apart = self
            .context
            .contact_at(candidate)
            .is_some_and(|contact| contact.gap >= 0.0);
        self.context.candidates[candidate].set_clear(starts_apart && parting > 2.0 * KEEP_TOUCH);
    }

    /// Returns `false` if the cluster is too large, has had too many impacts, or does not converge.
    #[inline(never)]
    fn strike_cluster(&mut self, strike: Strike) -> bool {
        let (world, context, island) = (&*self.world, &*self.context, &mut self.scratch.island);
        island.begin_pass();
        island.begin(context, context.pushed_body_of(strike.candidate));
        let least_approach = EXACT_SPEED * self.seconds;
        let is_small = island.grow(context, MAX_CLUSTER, |_, candidate| {
            demand_of(world, context, candidate, strike, least_approach)
        });
        let count = island.bodies().len();
        if !is_small {
            (0..count).for_each(|place| self.defer(self.scratch.island.bodies()[place]));
            return false;
        }
        if !(island
            .bodies()
            .iter()
            .all(|&body| may_strike(context, body))
            && self.collide(strike.time))
        {
            return false;
        }

        for place in 0..self.scratch.island.solver.constraints.len() {
            let constraint = &self.scratch.island.solver.constraints[place];
            if constraint.candidate == strike.candidate || constraint.impulse.x > 0.0 {
                self.note_strike(constraint.candidate, constraint.normal, strike);
            }
        }
        let bent: SmallVec<[(BodyIndex, DVec2); MAX_CLUSTER]> = self
            .scratch
            .island
            .changes()
            .filter(|&(_, change)| change != DVec2::ZERO)
            .collect();
        bent.iter()
            .for_each(|&(body, change)| self.bend(body, strike.time, change, count > 1));
        bent.iter()
            .for_each(|&(body, _)| self.forecast_again(body, strike.time, strike.candidate));
        true
    }

    #[inline(always)]
    fn bend(&mut self, body: BodyIndex, time: f64, change: DVec2, is_shared: bool) {
        self.context
            .redirect(body, time, self.context.bodies[body].motion + change);
        self.context.bodies[body].count_impact(is_shared);
    }

    /// Notes that an impact has made a pair touch.
    #[inline(always)]
    fn note_strike(&mut self, candidate: CandidateIndex, normal: DVec2, strike: Strike) {
        let row = self.contact_of(candidate);
        self.context.contacts[row].impacts += u16::from(candidate == strike.candidate);
        if !self.context.contacts[row].is_touched() {
            let hit = self.context.with_geometry(
                candidate,
                #[inline(always)]
                |geometry| {
                    let (at, second) =
                        (geometry.at(strike.time), geometry.bodies[1].at(strike.time));
                    geometry.hit_geometry(at, second, normal, 0.0, geometry.motion())
                },
            );
            self.context.note_hit(row, strike.time, hit);
        }
    }
}

#[inline(always)]
fn may_strike(context: &StepContext, body: BodyIndex) -> bool {
    let body = &context.bodies[body];
    !(body.is_deferred() | body.is_articulated()) & (body.shared_impacts() < IMPACTS_ON_BODY)
}

/// What a pair asks of an impact's cluster, if it takes part.
#[inline(always)]
fn demand_of(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    strike: Strike,
    least_approach: f64,
) -> Option<Demand> {
    let (row, is_struck) = (
        &context.candidates[candidate],
        candidate == strike.candidate,
    );
    if !(is_struck | row.threatens()) {
        return None;
    }
    let normal = if is_struck {
        strike.normal
    } else {
        touching_normal(world, context, candidate, strike)?
    };
    let bodies = context.bodies_of(candidate);
    let motion = context.relative_motion(bodies);
    let is_echo = bodies.iter().any(|&body| {
        let body = &context.bodies[body];
        body.is_struck() && strike.time < f64::from(body.since) + 0.5 * ECHO
    });
    // A lively contact waits until it closes, which passes a blow along Newton's cradle.
    let waits = context.is_lively(candidate) && (is_echo || -motion.dot(normal) <= least_approach);
    (is_struck || !waits).then(|| Demand {
        normal,
        motion,
        friction: row.friction,
        ..Demand::default()
    })
}

/// The normal of another pair of the cluster, if it touches at the moment of the impact.
fn touching_normal(
    world: &World,
    context: &StepContext,
    candidate: CandidateIndex,
    strike: Strike,
) -> Option<DVec2> {
    let (geometry, contact) = (context.geometry(candidate), context.contact_at(candidate));
    let (at, difference) = (geometry.at(strike.time), geometry.difference);
    let separation = difference.separation(at);
    if separation.gap > KEEP_TOUCH
        || contact.is_some_and(|contact| yields_to_press(context, contact))
    {
        return None;
    }
    let normal = match contact {
        Some(contact)
            if contact.is_resting() && (contact.bears_impulse() || separation.gap <= TOUCH) =>
        {
            // One that set off on a face has gone straight, and not round its corner.
            let is_curved =
                separation.inset < 0.0 && contact.inset < 0.0 && difference.radius() > 0.0;
            if is_curved && !contact.is_seam() {
                separation.normal
            } else {
                contact.normal
            }
        }
        _ if separation.gap > SIMULTANEOUS || difference.only_corners_meet(at, &separation) => {
            return None;
        }
        _ => {
            // What is flush with the struck surface is part of it, and its corner is a seam.
            let [own, struck] =
                [candidate, strike.candidate].map(|pair| context.candidates[pair].proxies);
            let shared = (0..2)
                .find_map(|side| Some(side ^ struck.iter().position(|&proxy| proxy == own[side])?));
            let flush = shared.map(|flip| toward(flip, strike.normal));
            match flush.filter(|&normal| difference.gap_along(at, normal) >= -TOUCH) {
                Some(normal) => normal,
                None if separation.inset < 0.0
                    && !difference.is_circle()
                    && difference.passes_by(at, geometry.motion()) =>
                {
                    return None;
                }
                None if difference.is_at_corner(&separation) => return None,
                None => separation.normal,
            }
        }
    };
    blocks_along(world, context, candidate, at, normal).then_some(normal)
}
