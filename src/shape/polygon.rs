use crate::error::Error;
use crate::limits::{MAX_POLYGON_POINTS, MIN_SIZE, check_point};
use crate::math::{DVec2, Vec2};
use crate::tolerances::STRAIGHT_CORNER;

/// Clockwise convex corners, or the reason that the given points are no such thing.
#[derive(Debug, PartialEq)]
pub(super) struct Polygon(Result<Vec<Vec2>, Error>);

impl Polygon {
    pub fn new(points: impl Iterator<Item = Vec2>) -> Self {
        // One more may repeat the first point, and one more shows that there are too many.
        Self(convex_corners(
            points.take(MAX_POLYGON_POINTS + 2).collect(),
        ))
    }

    pub fn corners(&self) -> &[Vec2] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn validate(&self) -> Result<(), Error> {
        self.0.as_ref().map(drop).map_err(Clone::clone)
    }
}

fn convex_corners(mut points: Vec<Vec2>) -> Result<Vec<Vec2>, Error> {
    let refuse = |fault: String, expected: &str| Err(Error::invalid("polygon", fault, expected));
    points
        .iter()
        .try_for_each(|point| check_point("polygon point", *point))?;
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    if points.len() > MAX_POLYGON_POINTS {
        return refuse(
            format!("over {MAX_POLYGON_POINTS} points"),
            "split into smaller ones",
        );
    }
    points.dedup();
    let given = points.len();
    while let Some(index) = (0..points.len()).find(|&index| is_straight(&points, index)) {
        points.remove(index);
    }
    if points.len() < 3 {
        return refuse(
            format!("degenerate ({given} distinct points with no area)"),
            "a triangle at least",
        );
    }

    let twice_area: f64 = (1..points.len())
        .map(|index| (points[index].wide() - points[0].wide()).cross(edges(&points, index).1))
        .sum();
    if twice_area < 0.0 {
        points.reverse();
    }
    let bends_inward = |&index: &usize| {
        let (before, after) = edges(&points, index);
        before.cross(after) <= 0.0
    };
    let perimeter: f64 = (0..points.len())
        .map(|index| edges(&points, index).1.length())
        .sum();
    let dent = (0..points.len()).find(bends_inward);
    // A star turns the same way at every corner, but swings from rising to falling more than once.
    let peaks = (0..points.len())
        .map(|index| edges(&points, index))
        .filter(|(before, after)| before.y < 0.0 && after.y >= 0.0);
    if peaks.count() > 1 && dent.is_none() {
        return refuse("self-intersecting".into(), "convex");
    }
    if let Some(index) = dent {
        return refuse(
            format!("concave at {}", points[index]),
            "convex: split it into convex parts",
        );
    }
    if twice_area.abs() / perimeter < f64::from(MIN_SIZE) / 4.0 {
        return refuse(
            "degenerate (almost no area)".into(),
            "thicker, or a segment",
        );
    }
    Ok(points)
}

/// The edges that arrive at and leave a corner.
fn edges(points: &[Vec2], index: usize) -> (DVec2, DVec2) {
    let at = |index: usize| points[index % points.len()].wide();
    (
        at(index) - at(index + points.len() - 1),
        at(index + 1) - at(index),
    )
}

fn is_straight(points: &[Vec2], index: usize) -> bool {
    let (before, after) = edges(points, index);
    before.dot(after) >= 0.0
        && before.cross(after).abs() <= STRAIGHT_CORNER * (before + after).length()
}
