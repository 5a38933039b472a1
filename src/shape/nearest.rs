//! Finds the part of a difference that is nearest to a point, by a short walk along its outline.
//!
//! The walk starts at the corner that faces the point, and most end within a few edges. The whole
//! [`Outline`] is written out only for the rest, such as deep overlaps.

use std::hint::select_unpredictable;

use super::edge::{Edge, separation_from};
use super::outline::Outline;
use super::ring::{after, before, place_of_greatest};
use super::{MinkowskiDifference, Separation};
use crate::math::DVec2;
use crate::tolerances::RAY_ROUNDING;

/// A corner of the outline: a corner of the other shape less one of the body's own.
#[derive(Clone, Copy)]
struct Stop<'a> {
    rings: [&'a [DVec2]; 2],
    places: [usize; 2],
    point: DVec2,
}

impl<'a> Stop<'a> {
    #[inline(always)]
    fn at(rings @ [other, own]: [&'a [DVec2]; 2], places @ [i, j]: [usize; 2]) -> Self {
        Self {
            rings,
            places,
            point: other[i] - own[j],
        }
    }

    /// The next corner clockwise, or the one before. The ring whose edge turns least gives it.
    #[inline(always)]
    fn neighbour(self, is_clockwise: bool) -> Self {
        let ([other, own], [i, j]) = (self.rings, self.places);
        let step = |place: usize, count: usize| {
            select_unpredictable(is_clockwise, after(place, count), before(place, count))
        };
        let (next_i, next_j) = (step(i, other.len()), step(j, own.len()));
        let turn = (other[next_i] - other[i]).cross(own[j] - own[next_j]);
        let turn = select_unpredictable(is_clockwise, turn, -turn);
        let places = [
            select_unpredictable(turn >= 0.0, next_i, i),
            select_unpredictable(turn <= 0.0, next_j, j),
        ];
        Self::at(self.rings, places)
    }
}

#[inline(never)]
pub(super) fn separation(difference: MinkowskiDifference<'_>, at: DVec2) -> Separation {
    let (mut spare, mut other_spare) = Default::default();
    let rings = [
        difference.other.ring(&mut other_spare),
        difference.own.ring(&mut spare),
    ];
    walk(rings, difference.radius(), at)
        .unwrap_or_else(|| Outline::with(difference, |outline| outline.separation(at)))
}

/// `None` if it cannot be sure that what it came to is the nearest.
#[inline(always)]
fn walk(rings @ [other, own]: [&[DVec2]; 2], radius: f64, at: DVec2) -> Option<Separation> {
    // There is no corner to start from if the centres coincide, or between a segment and a circle.
    if at.length_squared() == 0.0 || other.len() + own.len() <= 3 {
        return None;
    }
    let places = [
        place_of_greatest(other.len(), |place| other[place].dot(at)).0,
        place_of_greatest(own.len(), |place| -own[place].dot(at)).0,
    ];
    let mut stop = Stop::at(rings, places);
    let (ahead, behind) = (stop.neighbour(true), stop.neighbour(false));
    let leads_on = |from: DVec2, to: DVec2| (at - from).dot(to - from) > 0.0;
    let is_clockwise = leads_on(stop.point, ahead.point);
    let (mut last, mut next) = if is_clockwise {
        (behind.point, ahead)
    } else {
        (ahead.point, behind)
    };
    let in_order =
        |from: DVec2, to: DVec2| select_unpredictable(is_clockwise, [from, to], [to, from]);
    let edge = |[start, end]: [DVec2; 2]| Edge::between(start, end);
    // Where faces are parallel, rounding decides which comes first, and whether they are one.
    let is_corner = |last: DVec2, point: DVec2, next: DVec2| {
        let [arriving, leaving] = [point - last, next - point];
        arriving.cross(leaving).abs() > RAY_ROUNDING * arriving.dot(leaving).abs()
    };
    for _ in 0..other.len() + own.len() {
        let (from, to, beyond) = (stop.point, next.point, next.neighbour(is_clockwise));
        if !(is_corner(last, from, to) & is_corner(from, to, beyond.point)) {
            return None;
        }
        let ends = in_order(from, to);
        if !leads_on(from, to) {
            let edges = [edge(in_order(last, from)), edge(ends)];
            return Some(separation_from(&edges, radius, at));
        }
        if leads_on(to, from) {
            let face = edge(ends);
            let is_nearest = face.height(at) >= 0.0 || holds_disc(ends, at, -face.height(at));
            return is_nearest.then(|| separation_from(&[face], radius, at));
        }
        (last, stop, next) = (from, next, beyond);
    }
    None
}

/// Whether a disc that touches a face from inside lies between the lines from the origin to its ends.
/// The origin is in the difference, so no other face can then be nearer.
#[inline(always)]
fn holds_disc([start, end]: [DVec2; 2], center: DVec2, radius: f64) -> bool {
    let clears =
        |off: f64, line: DVec2| (off > 0.0) & (off * off > radius * radius * line.length_squared());
    clears(start.cross(center), start) & clears(center.cross(end), end)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use fastrand::Rng;

    use super::*;
    use crate::math::{Rotation, Vec2};
    use crate::shape::{Hull, Vertices};

    /// Sizes and angles come from a few values, so that faces are often parallel.
    fn any_hull(rng: &mut Rng, pool: &mut Vertices) -> Hull {
        let angle = rng.choice([0.0, 0.5, TAU / 8.0, TAU * rng.clone().f32()]);
        let rotation = Rotation::by(angle.unwrap().into());
        let mut size = || rng.choice([0.0, 2.0, 5.0, 5.0, 300.0]).unwrap();
        let (half, radius) = (Vec2::new(size(), size()), size().min(3.0));
        if rng.bool() {
            return Hull::rounded_box(DVec2::ZERO, half, radius, rotation, pool);
        }
        let count = rng.choice([3, 4, 5, 6, 8, 64_u8]).unwrap();
        let corner = |place| {
            let way = Vec2::from_angle(TAU * f32::from(place) / f32::from(count));
            Vec2::new(way.x * (half.x + 1.0), way.y * (half.y + 1.0))
        };
        let corners: Vec<Vec2> = (0..count).map(corner).collect();
        Hull::polygon(DVec2::ZERO, &corners, radius, rotation, pool)
    }

    #[test]
    fn the_walk_finds_what_the_whole_outline_does() {
        let (mut rng, mut walked) = (Rng::with_seed(1), 0);
        for _ in 0..200_000 {
            let mut pool = Vertices::new();
            let hulls = [any_hull(&mut rng, &mut pool), any_hull(&mut rng, &mut pool)];
            let [own, other] = hulls.map(|hull| hull.convex(&pool));
            let difference = MinkowskiDifference { own, other };
            let whole = |at| Outline::with(difference, |outline| outline.separation(at));
            // From far off, straight towards the outline: to well outside, just on it, or deep in.
            let angle = rng.choice([0.0, 0.5, 7.0 * rng.clone().f64()]).unwrap();
            let far = Rotation::by(angle).apply(DVec2::new(rng.f64() * 900.0, 0.0));
            let gap = rng.choice([9.0, 0.01, 0.0, -0.2, -3.0, -8.0]).unwrap();
            let at = far - whole(far).normal * (whole(far).gap - gap);

            let (mut spare, mut other_spare) = Default::default();
            let rings = [other.ring(&mut other_spare), own.ring(&mut spare)];
            if let Some(found) = walk(rings, difference.radius(), at) {
                walked += 1;
                let gaps = [found.gap, difference.gap_along(at, found.normal)];
                let is_right = gaps.iter().all(|gap| (gap - whole(at).gap).abs() < 1e-5);
                let is_as_far_in = found.normal != whole(at).normal
                    || found.inset.min(whole(at).inset) < 0.0
                    || (found.inset - whole(at).inset).abs() < 1e-5;
                assert!(is_right && is_as_far_in, "{found:?}, not {:?}", whole(at));
            }
        }
        assert!(walked > 100_000, "{walked}");
    }
}
