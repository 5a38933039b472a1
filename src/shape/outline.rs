use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::difference::ray_circle;
use super::ring::{after, greatest, place_of_greatest};
use super::{Impact, MinkowskiDifference, Separation};
use crate::limits::MAX_POLYGON_POINTS;
use crate::math::{DVec2, larger};
use crate::tolerances::{GRAZE, ON_OUTLINE, RAY_ROUNDING, SHARP_CORNER};

/// Up to this many corners each, trying every edge against every corner is faster than merging.
const FEW_CORNERS: usize = 8;

/// A [`MinkowskiDifference`] with a turned shape or a polygon in it, written out as edges.
pub(super) struct Outline {
    edges: SmallVec<[Edge; 2 * MAX_POLYGON_POINTS]>,
    radius: f64,
}

#[derive(Clone, Copy)]
struct Edge {
    start: DVec2,
    normal: DVec2,
    length: f64,
}

impl Edge {
    fn height(&self, point: DVec2) -> f64 {
        (point - self.start).dot(self.normal)
    }

    fn along(&self, point: DVec2) -> f64 {
        (point - self.start).dot(self.normal.perp())
    }

    fn inset(&self, point: DVec2) -> f64 {
        self.along(point).min(self.length - self.along(point))
    }

    /// From its nearest point.
    fn away(&self, point: DVec2) -> DVec2 {
        point - self.start - self.normal.perp() * self.along(point).clamp(0.0, self.length)
    }

    /// Of a point that is higher above this edge than above any other. `away` is asked for only if
    /// the point is beyond an end.
    #[inline(always)]
    fn separation(&self, at: DVec2, radius: f64, away: impl FnOnce() -> DVec2) -> Separation {
        let (height, inset) = (self.height(at), self.inset(at));
        let (mut distance, mut normal) = (height, self.normal);
        if height >= -RAY_ROUNDING && inset < 0.0 {
            let away = away();
            distance = away.length();
            if distance > ON_OUTLINE {
                normal = away / distance;
            }
        }
        Separation {
            gap: distance - radius,
            normal,
            inset,
        }
    }
}

#[inline(always)]
fn edge_count(ring: &[DVec2]) -> usize {
    if ring.len() > 1 { ring.len() } else { 0 }
}

/// The edge of `other` less `own` that a point is highest above, unless another is as high.
fn highest_edge(other: &[DVec2], own: &[DVec2], at: DVec2) -> Option<Edge> {
    let sides = [(other, own, 1.0), (own, other, -1.0)];
    let (mut best, mut highest, mut second) = (0, f64::MIN, f64::MIN);
    for (side, (ring, across, sign)) in sides.into_iter().enumerate() {
        for index in 0..edge_count(ring) {
            let inward = (ring[after(index, ring.len())] - ring[index]).perp();
            let depth = greatest(across.iter().map(|corner| corner.dot(inward)));
            let height = ((ring[index] - at * sign).dot(inward) - depth) / inward.length();
            best = select_unpredictable(height > highest, 2 * index + side, best);
            second = larger(if highest < height { highest } else { height }, second);
            highest = larger(height, highest);
        }
    }
    (highest - second > ON_OUTLINE).then(|| {
        let ((ring, across, sign), index) = (sides[best % 2], best / 2);
        let run = ring[after(index, ring.len())] - ring[index];
        let (deepest, _) = place_of_greatest(across.len(), |corner| across[corner].dot(run.perp()));
        Edge {
            start: (ring[index] - across[deepest]) * sign,
            normal: -run.perp() * sign / run.length(),
            length: run.length(),
        }
    })
}

/// The corner that is highest on screen, and then leftmost. A `sign` of -1 gives the opposite one.
#[inline(always)]
fn topmost(ring: &[DVec2], sign: f64) -> usize {
    let (mut best, mut top) = (0, ring[0] * sign);
    for (index, corner) in ring.iter().enumerate().skip(1) {
        let corner = *corner * sign;
        let is_higher = (corner.y < top.y) | (corner.y == top.y) & (corner.x < top.x);
        best = select_unpredictable(is_higher, index, best);
        top = ring[best] * sign;
    }
    best
}

impl Outline {
    /// Lends the outline, since it is too large to return cheaply.
    #[inline(never)]
    pub fn with<R>(difference: MinkowskiDifference<'_>, read: impl FnOnce(&Self) -> R) -> R {
        let mut outline = Self {
            edges: SmallVec::new(),
            radius: difference.radius(),
        };
        let (mut spare, mut other_spare) = Default::default();
        outline.merge(
            difference.other.ring(&mut other_spare),
            difference.own.ring(&mut spare),
        );
        read(&outline)
    }

    /// The edges of a sum of convex polygons are those of both, in order of direction.
    fn merge(&mut self, other: &[DVec2], own: &[DVec2]) {
        let (mut i, mut j) = (topmost(other, 1.0), topmost(own, -1.0));
        let (mut other_left, mut own_left) = (edge_count(other), edge_count(own));
        let mut start = other[i] - own[j];
        while other_left + own_left > 0 {
            let (next_i, next_j) = (after(i, other.len()), after(j, own.len()));
            let turn = (other[next_i] - other[i]).cross(own[j] - own[next_j]);
            // Which ring comes next is as good as random, so it must not be a branch.
            let takes_other = (other_left > 0) & ((own_left == 0) | (turn >= 0.0));
            let takes_own = !takes_other | (own_left > 0) & (turn <= 0.0);
            i = select_unpredictable(takes_other, next_i, i);
            j = select_unpredictable(takes_own, next_j, j);
            other_left -= usize::from(takes_other);
            own_left -= usize::from(takes_own);
            let end = other[i] - own[j];
            let length = (end - start).length();
            if length > 0.0 {
                self.edges.push(Edge {
                    start,
                    normal: -(end - start).perp() / length,
                    length,
                });
            }
            start = end;
        }
    }

    /// Shapes with few corners mostly need no outline for this.
    #[inline(never)]
    pub fn separation_of(difference: MinkowskiDifference<'_>, at: DVec2) -> Separation {
        let (mut spare, mut other_spare) = Default::default();
        let (other, own) = (
            difference.other.ring(&mut other_spare),
            difference.own.ring(&mut spare),
        );
        if other.len().max(own.len()) <= FEW_CORNERS
            && let Some(face) = highest_edge(other, own, at)
        {
            return face.separation(at, difference.radius(), || face.away(at));
        }
        Self::with(difference, |outline| outline.separation(at))
    }

    fn separation(&self, at: DVec2) -> Separation {
        let height = |index: usize| self.edges[index].height(at);
        let Some(face) = self
            .edges
            .get(place_of_greatest(self.edges.len(), height).0)
        else {
            return Separation {
                gap: at.length() - self.radius,
                normal: at.normalize_or_zero(),
                inset: 0.0,
            };
        };
        let shorter = |a: DVec2, b: DVec2| {
            if b.length_squared() < a.length_squared() {
                b
            } else {
                a
            }
        };
        // Parallel edges tie for highest, so the nearest point may be on any of them.
        let aways = self.edges.iter().map(|edge| edge.away(at));
        face.separation(at, self.radius, || aways.fold(face.away(at), shorter))
    }

    /// The normals of the faces that a point on the surface is on, or nearly.
    pub fn faces_near(&self, point: DVec2) -> impl Iterator<Item = DVec2> {
        self.edges
            .iter()
            .filter(move |edge| edge.height(point) >= -GRAZE)
            .map(|edge| edge.normal)
    }

    /// Whether the surface turns by about a right angle, or more, at this point.
    pub fn is_sharp_at(&self, point: DVec2, normal: DVec2) -> bool {
        self.faces_near(point)
            .any(|face| face.dot(normal) < SHARP_CORNER)
    }

    /// A negative `radius` shrinks the outline.
    pub fn ray(&self, at: DVec2, motion: DVec2, radius: f64) -> Option<Impact> {
        let mut entry: Option<Impact> = None;
        let mut exit = f64::MAX;
        for edge in &self.edges {
            let (height, approach) = (edge.height(at) - radius, -edge.normal.dot(motion));
            let time = height / approach;
            if approach > 0.0 && entry.is_none_or(|entry| time > entry.time) {
                entry = Some(Impact {
                    time,
                    normal: edge.normal,
                });
            } else if approach < 0.0 {
                exit = exit.min(time);
            } else if approach == 0.0 && height > 0.0 {
                return None;
            }
        }
        let face = entry
            .filter(|entry| entry.time >= -RAY_ROUNDING && entry.time <= exit + RAY_ROUNDING)
            .map(|entry| Impact {
                time: entry.time.max(0.0),
                ..entry
            });
        let is_flat_there = |hit: &Impact| {
            let point = at + motion * hit.time;
            self.edges.iter().any(|edge| {
                edge.normal.dot(hit.normal) > 1.0 - RAY_ROUNDING && edge.inset(point) >= 0.0
            })
        };
        if radius <= 0.0 || face.as_ref().is_some_and(is_flat_there) {
            return face;
        }
        let corners = self
            .edges
            .iter()
            .filter_map(|edge| ray_circle(at - edge.start, motion, radius));
        corners.min_by(|a, b| a.time.total_cmp(&b.time))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    /// A point, a segment or a polygon, with its corners on a circle.
    fn any_ring(random: &mut fastrand::Rng) -> Vec<DVec2> {
        let (count, radius) = (random.usize(1..=FEW_CORNERS), 1.0 + 30.0 * random.f64());
        let corner = |index: usize| {
            let angle = TAU * (index as f64 + 0.9 * random.f64()) / count as f64;
            DVec2::new(libm::cos(angle), libm::sin(angle)) * radius
        };
        (0..count).map(corner).collect()
    }

    #[test]
    fn the_highest_edge_gives_the_separation_of_the_whole_outline() {
        let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let (other, own) = (any_ring(&mut random), any_ring(&mut random));
            let at = DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * 100.0;
            let Some(face) = highest_edge(&other, &own, at) else {
                continue;
            };
            let (edges, radius) = (SmallVec::new(), 2.0);
            let mut outline = Outline { edges, radius };
            outline.merge(&other, &own);
            let (quick, whole) = (
                face.separation(at, radius, || face.away(at)),
                outline.separation(at),
            );
            let errors = [
                quick.gap - whole.gap,
                quick.inset - whole.inset,
                (quick.normal - whole.normal).length(),
            ];
            assert!(
                errors.iter().all(|error| error.abs() < 1e-9),
                "{quick:?}, not {whole:?}"
            );
            found += 1;
        }
        assert!(found > 19_000, "only {found} had one highest edge");
    }
}
