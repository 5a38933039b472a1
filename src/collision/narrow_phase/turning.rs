//! Sweeps pairs that pass through each other while one of them turns.

use smallvec::SmallVec;

use crate::limits::MAX_POLYGON_POINTS;
use crate::math::{DVec2, Rotation};
use crate::shape::{Core, Corner, Manifold};
use crate::storage::Both;
use crate::tolerances::{BENT_SPEEDUP, LEAST_ADVANCE, MOST_ADVANCES};
use crate::world::{BodyMotion, CandidateIndex, HitGeometry, ProxyIndex, StepContext, Turn};

type Corners = SmallVec<[Corner; MAX_POLYGON_POINTS]>;

/// A proxy on its way through the step. Its hull has been turned to the end already.
struct Sweep<'a> {
    body: &'a BodyMotion,
    turn: Turn,
    radius: f64,
    /// From the centre that it turns about: at the end, and as they were last asked for.
    corners: Corners,
    turned: Corners,
}

impl<'a> Sweep<'a> {
    fn new(context: &'a StepContext, proxy: ProxyIndex) -> Self {
        let row = &context.proxies[proxy];
        let (turn, convex) = (context.turn(row.body), row.hull.convex(&context.vertices));
        let mut corners = Corners::new();
        convex.list_corners(
            row.hull.offset.wide() - Rotation::by(turn.angle).apply(turn.center),
            &mut corners,
        );
        Self {
            body: &context.bodies[row.body],
            turn,
            radius: convex.radius,
            turned: corners.clone(),
            corners,
        }
    }

    /// Where its centre is, and how that moves.
    fn path_at(&self, context: &StepContext, time: f64) -> (DVec2, DVec2) {
        let body = self.body;
        let mut end = body.end() - self.turn.swing(self.turn.angle, DVec2::ZERO);
        let (mut start, mut since, mut until) =
            (body.at(body.since.into()), f64::from(body.since), 1.0);
        let mut earlier = body.last_segment;
        while let Some(segment) = context
            .segments
            .at(earlier)
            .filter(|_| since > time || since == 1.0)
        {
            (end, until) = (start, since);
            (start, since, earlier) = (segment.start, segment.since.into(), segment.previous);
        }
        let motion = (end - start) / (until - since).max(f64::MIN_POSITIVE);
        (start + motion * (time - since) + self.turn.center, motion)
    }

    fn core_at(&mut self, origin: DVec2, time: f64) -> Core<'_> {
        let rotation = Rotation::by(self.turn.angle * (time - 1.0));
        for (turned, corner) in self.turned.iter_mut().zip(&self.corners) {
            *turned = corner.turned(rotation);
        }
        Core {
            corners: &self.turned,
            origin,
            radius: self.radius,
        }
    }
}

/// Whether either side's outline is changed by its turning.
#[inline(always)]
pub(super) fn is_turning(context: &StepContext, candidate: CandidateIndex) -> bool {
    !context.turns.is_empty()
        && context.bodies_of(candidate).iter().any(|&body| {
            let turn = context.turn(body);
            turn.angle != 0.0 && turn.reach > 0.0
        })
}

/// When, and how, the two first overlap by more than the slop. Each advance is as far as is safe.
#[inline(never)]
pub(super) fn first_overlap(
    context: &StepContext,
    candidate: CandidateIndex,
    slop: f64,
) -> Option<(f64, HitGeometry)> {
    let [mut first, mut second] = context.candidates[candidate]
        .proxies
        .both(|proxy| Sweep::new(context, proxy));
    let whirl: f64 = [&first, &second]
        .iter()
        .map(|it| f64::from(it.turn.reach) * it.turn.angle.abs())
        .sum();
    let is_straight = first.body.is_straight() && second.body.is_straight();
    let mut time = 0.0_f64;
    loop {
        let [(own, own_motion), (other, other_motion)] =
            [&first, &second].both(|it| it.path_at(context, time));
        let manifold = Manifold::between(&first.core_at(own, time), &second.core_at(other, time));
        let gap = manifold.deepest().gap;
        if gap < -slop {
            let point = manifold.middle().at;
            let motion = (own_motion + (point - own).perp() * first.turn.angle)
                - (other_motion + (point - other).perp() * second.turn.angle);
            let hit = HitGeometry {
                point: point.narrow(),
                ..HitGeometry::without_point(manifold.normal, gap, motion)
            };
            return Some((time, hit));
        }
        if time == 1.0 {
            return None;
        }
        let speed = ((own_motion - other_motion).length() + whirl)
            * if is_straight { 1.0 } else { BENT_SPEEDUP };
        time = (time + ((gap + LEAST_ADVANCE) / speed).max(1.0 / MOST_ADVANCES)).min(1.0);
    }
}
