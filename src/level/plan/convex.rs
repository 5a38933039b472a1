//! Splits a polygon into convex ones: triangles first, joined again wherever that leaves no dent.

use std::collections::BTreeMap;

use crate::Vec2;
use crate::limits::{MAX_POLYGON_POINTS, MIN_SIZE};

type Point = [f64; 2];

/// Why an outline has no inside to fill.
pub(super) enum Flaw {
    CrossesItself,
    NoArea,
}

pub(super) fn split(mut corners: Vec<Vec2>) -> Result<Vec<Vec<Vec2>>, Flaw> {
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let points: Vec<Point> = corners.iter().map(|p| [p.x.into(), p.y.into()]).collect();
    if crosses_itself(&points) {
        return Err(Flaw::CrossesItself);
    }

    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().copied(), &[], &mut indices);
    let wind = |&[a, b, c]: &[usize; 3]| match orientation(points[a], points[b], points[c]) {
        ..0.0 => vec![a, c, b],
        _ => vec![a, b, c],
    };
    let mut pieces = join(indices.as_chunks().0.iter().map(wind).collect(), &points);

    // An outline can also cross itself exactly at a corner, and then the areas do not add up.
    let whole = area(&(0..points.len()).collect::<Vec<_>>(), &points).abs();
    let covered: f64 = pieces.iter().map(|piece| area(piece, &points)).sum();
    if (covered - whole).abs() > 1e-6 * whole {
        return Err(Flaw::CrossesItself);
    }
    // No shape may be thinner than this, so nothing can get through where one is left out.
    pieces.retain(|piece| {
        let length = |(a, b): (usize, usize)| f64::from((corners[a] - corners[b]).length());
        area(piece, &points) / edges(piece).map(length).sum::<f64>() > f64::from(MIN_SIZE) / 4.0
    });
    if pieces.is_empty() {
        return Err(Flaw::NoArea);
    }
    let place = |piece: Vec<usize>| piece.into_iter().map(|index| corners[index]).collect();
    Ok(pieces.into_iter().map(place).collect())
}

/// Hertel and Mehlhorn's method: removes each diagonal whose two ends stay convex without it.
fn join(mut pieces: Vec<Vec<usize>>, points: &[Point]) -> Vec<Vec<usize>> {
    let mut owners = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(edges(piece).map(|edge| (edge, index)));
    }
    let diagonals: Vec<_> = owners.keys().copied().filter(|(a, b)| a < b).collect();
    for (a, b) in diagonals {
        let (Some(&left), Some(&right)) = (owners.get(&(a, b)), owners.get(&(b, a))) else {
            continue;
        };
        let joined: Vec<usize> = (walk(&pieces[left], b).chain(walk(&pieces[right], a))).collect();
        let corner = |index: usize| points[joined[index % joined.len()]];
        let is_convex =
            (0..joined.len()).all(|i| orientation(corner(i), corner(i + 1), corner(i + 2)) >= 0.0);
        if left != right && is_convex && joined.len() <= MAX_POLYGON_POINTS {
            owners.extend(edges(&joined).map(|edge| (edge, left)));
            pieces[left] = joined;
            pieces[right].clear();
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// A piece's corners from `start`, without the one that comes before it.
fn walk(piece: &[usize], start: usize) -> impl Iterator<Item = usize> {
    let at = piece.iter().position(|&corner| corner == start);
    let onward = piece.iter().copied().cycle().skip(at.unwrap_or(0));
    onward.take(piece.len().saturating_sub(1))
}

fn edges(piece: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let next = piece.iter().copied().cycle().skip(1);
    piece.iter().copied().zip(next)
}

/// Whether an edge passes through another. Edges may touch, as those round a hole do.
fn crosses_itself(points: &[Point]) -> bool {
    let ends = points.iter().zip(points.iter().cycle().skip(1));
    let mut edges: Vec<[Point; 2]> = ends.map(|(&a, &b)| [a, b]).collect();
    let left = |[a, b]: [Point; 2]| a[0].min(b[0]);
    edges.sort_unstable_by(|&a, &b| left(a).total_cmp(&left(b)));
    let parts =
        |[a, b]: [Point; 2], [c, d]: [Point; 2]| orientation(a, b, c) * orientation(a, b, d) < 0.0;
    edges.iter().enumerate().any(|(index, &first)| {
        // Only an edge that starts before this one ends can cross it.
        let right = first[0][0].max(first[1][0]);
        (edges[index + 1..].iter())
            .take_while(|&&second| left(second) <= right)
            .any(|&second| parts(first, second) && parts(second, first))
    })
}

fn area(piece: &[usize], points: &[Point]) -> f64 {
    let twice = edges(piece).map(|(a, b)| orientation(points[piece[0]], points[a], points[b]));
    twice.sum::<f64>() * 0.5
}

/// Twice the signed area of a triangle.
fn orientation(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}
