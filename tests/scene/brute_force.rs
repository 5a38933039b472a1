//! Slow, plain geometry that shares no code with the library's, to check its answers against.

use jostle::{ColliderId, Pose, Scene, Shape, ShapeKind, Vec2};

/// All that is within `radius` of the convex hull of `corners`.
#[derive(Clone)]
pub struct Solid {
    corners: Vec<Vec2>,
    radius: f32,
}

/// A shape's convex parts in the world.
pub fn solids(shape: &Shape, pose: Pose) -> Vec<Solid> {
    let round_box = |size: Vec2, radius: f32| {
        let [x, y] = [size.x, size.y].map(|side| side / 2.0 - radius);
        (
            [[-x, -y], [x, -y], [x, y], [-x, y]]
                .map(Vec2::from)
                .to_vec(),
            radius,
        )
    };
    let (corners, radius) = match shape.kind() {
        ShapeKind::Rect(size) => round_box(size, 0.0),
        ShapeKind::Circle(radius) => (vec![Vec2::ZERO], radius),
        ShapeKind::Capsule(size) => round_box(size, size.x.min(size.y) / 2.0),
        ShapeKind::Polygon(corners) => (corners.to_vec(), 0.0),
        ShapeKind::Segment(ends) => (ends.to_vec(), 0.0),
        ShapeKind::Tiles(map) => {
            let mut parts = Vec::new();
            for (column, row) in
                (0..map.rows()).flat_map(|row| (0..map.columns()).map(move |c| (c, row)))
            {
                let corner = Vec2::new(
                    column as f32 * map.cell_size().x,
                    row as f32 * map.cell_size().y,
                );
                for part in map.parts(column, row) {
                    let at = pose.transform_point(corner + part.pose().position);
                    parts.extend(solids(
                        part.shape(),
                        Pose::new(at, pose.angle + part.pose().angle),
                    ));
                }
            }
            return parts;
        }
        other => panic!("{other:?} is new"),
    };
    let corners = corners
        .into_iter()
        .map(|corner| pose.transform_point(corner))
        .collect();
    vec![Solid { corners, radius }]
}

pub fn dot(at: Vec2, radius: f32) -> Vec<Solid> {
    vec![Solid {
        corners: vec![at],
        radius,
    }]
}

/// The enabled colliders, oldest object first.
pub fn colliders<G>(scene: &Scene<G>) -> Vec<(ColliderId, Vec<Solid>)> {
    let all = scene
        .objects()
        .flat_map(|object| scene.colliders_of(object));
    let enabled = all
        .map(|id| (id, scene.collider(id).unwrap()))
        .filter(|(_, found)| found.is_enabled());
    enabled
        .map(|(id, found)| (id, solids(found.shape(), found.pose())))
        .collect()
}

/// The distance between two shapes. It is negative if they overlap.
pub fn gap(own: &[Solid], other: &[Solid]) -> f32 {
    let gaps = differences(own, other).map(|solid| solid.distance(Vec2::ZERO));
    gaps.fold(f32::INFINITY, f32::min)
}

/// How far `own` moves along `translation` before its gap to `other` is `clearance` or less.
pub fn travel(own: &[Solid], translation: Vec2, other: &[Solid], clearance: f32) -> f32 {
    let entry = |solid: Solid| {
        // The distance to a convex set falls and then rises along a line.
        let gap_at = |time: f32| solid.distance(translation * time) - clearance;
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..40 {
            let third = (high - low) / 3.0;
            match gap_at(low + third) <= gap_at(high - third) {
                true => high -= third,
                false => low += third,
            }
        }
        let mut clear = 0.0;
        for _ in 0..24 {
            let middle = (clear + high) / 2.0;
            *(if gap_at(middle) > 0.0 {
                &mut clear
            } else {
                &mut high
            }) = middle;
        }
        (gap_at(high) <= 0.0).then_some(high * translation.length())
    };
    let within_reach =
        |solid: &Solid| solid.distance(translation * 0.5) <= translation.length() / 2.0 + 1.0;
    differences(own, other)
        .filter(within_reach)
        .filter_map(entry)
        .fold(f32::INFINITY, f32::min)
}

/// For each pair of parts, the moves of `own` that would make them overlap.
fn differences(own: &[Solid], other: &[Solid]) -> impl Iterator<Item = Solid> {
    let pairs = own
        .iter()
        .flat_map(|own| other.iter().map(move |other| (own, other)));
    pairs.map(|(own, other)| {
        let moves = other
            .corners
            .iter()
            .flat_map(|&to| own.corners.iter().map(move |&from| to - from));
        Solid {
            corners: hull(moves.collect()),
            radius: own.radius + other.radius,
        }
    })
}

fn cross(a: Vec2, b: Vec2) -> f32 {
    a.x * b.y - a.y * b.x
}

fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in &points {
            while let [.., a, b] = chain[..]
                && cross(b - a, point - a) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        hull.extend(chain);
        points.reverse();
    }
    hull
}

impl Solid {
    fn distance(&self, point: Vec2) -> f32 {
        let (mut nearest, mut crossings) = (f32::INFINITY, 0);
        for (&a, &b) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let along = (point - a).dot(b - a) / (b - a).length_squared().max(1e-12);
            nearest = nearest.min((a + (b - a) * along.clamp(0.0, 1.0) - point).length());
            let spans = (a.y > point.y) != (b.y > point.y);
            crossings += u32::from(spans && (cross(b - a, point - a) > 0.0) == (b.y > a.y));
        }
        nearest * if crossings % 2 == 1 { -1.0 } else { 1.0 } - self.radius
    }
}

/// Checks a query's answer. A collider that is within rounding of touching may go either way.
#[track_caller]
pub fn assert_finds(found: &[ColliderId], probe: &[Solid], world: &[(ColliderId, Vec<Solid>)]) {
    for (id, parts) in world {
        let gap = gap(probe, parts);
        assert!(
            gap.abs() < 0.01 || found.contains(id) == (gap < 0.0),
            "{id:?} is {gap} away"
        );
    }
    let known = world.iter().filter(|(id, _)| found.contains(id));
    assert_eq!(known.count(), found.len());
}
