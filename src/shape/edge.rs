//! The edges of a [`MinkowskiDifference`](super::MinkowskiDifference), and a point's way to them.

use super::Separation;
use super::ring::place_of_greatest;
use crate::math::DVec2;
use crate::tolerances::{ON_OUTLINE, RAY_ROUNDING};

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub start: DVec2,
    pub normal: DVec2,
    length: f64,
}

impl Edge {
    #[inline(always)]
    pub fn between(start: DVec2, end: DVec2) -> Self {
        let length = (end - start).length();
        Self {
            start,
            normal: -(end - start).perp() / length,
            length,
        }
    }

    pub fn height(&self, point: DVec2) -> f64 {
        (point - self.start).dot(self.normal)
    }

    fn along(&self, point: DVec2) -> f64 {
        (point - self.start).dot(self.normal.perp())
    }

    pub fn inset(&self, point: DVec2) -> f64 {
        self.along(point).min(self.length - self.along(point))
    }
}

/// Of a point from an outline that is grown by `radius`. Only the nearest edges need be given.
#[inline(always)]
pub(super) fn separation_from(edges: &[Edge], radius: f64, at: DVec2) -> Separation {
    let height = |index: usize| edges[index].height(at);
    let Some(face) = edges.get(place_of_greatest(edges.len(), height).0) else {
        return Separation {
            gap: at.length() - radius,
            normal: at.normalize_or_zero(),
            inset: 0.0,
        };
    };
    let (height, inset) = (face.height(at), face.inset(at));
    if height < -RAY_ROUNDING || inset >= 0.0 {
        return Separation {
            gap: height - radius,
            normal: face.normal,
            inset,
        };
    }
    // Parallel edges tie for highest, so the nearest point may be on any of them.
    let from_edge =
        |edge: &Edge| at - edge.start - edge.normal.perp() * edge.along(at).clamp(0.0, edge.length);
    let shorter = |a: DVec2, b: DVec2| {
        if b.length_squared() < a.length_squared() {
            b
        } else {
            a
        }
    };
    let away = edges.iter().map(from_edge).fold(from_edge(face), shorter);
    let distance = away.length();
    let normal = if distance > ON_OUTLINE {
        away / distance
    } else {
        face.normal
    };
    Separation {
        gap: distance - radius,
        normal,
        inset,
    }
}
