use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::difference::ray_circle;
use super::edge::{Edge, separation_from};
use super::ring::after;
use super::{Impact, MinkowskiDifference, Separation};
use crate::limits::MAX_POLYGON_POINTS;
use crate::math::DVec2;
use crate::tolerances::{GRAZE, RAY_ROUNDING, SHARP_CORNER};

/// A [`MinkowskiDifference`] with a turned shape or a polygon in it, written out as edges.
pub(super) struct Outline {
    edges: SmallVec<[Edge; 2 * MAX_POLYGON_POINTS]>,
    radius: f64,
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
        let edge_count = |ring: &[DVec2]| if ring.len() > 1 { ring.len() } else { 0 };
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
            if (end - start).length_squared() > 0.0 {
                self.edges.push(Edge::between(start, end));
            }
            start = end;
        }
    }

    pub fn separation(&self, at: DVec2) -> Separation {
        separation_from(&self.edges, self.radius, at)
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
