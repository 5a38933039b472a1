//! Traces placed shapes onto the screen.

use super::pen::Pen;
use crate::{Camera, Pose, Rect, Shape, ShapeKind, Tile, TileMap, Vec2};

/// A tile map whose cells are smaller than this on the screen is sampled, so that the work is
/// bounded by the screen and not by the map.
const SMALLEST_CELL: f32 = 2.0;

/// Where a shape's origin and x axis are on the screen. The axis is as long as the zoom.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    origin: Vec2,
    axis: Vec2,
}

impl Placement {
    pub fn new(camera: &Camera, pose: Pose) -> Self {
        Self {
            origin: camera.world_to_screen(pose.position),
            axis: Vec2::X.rotate(pose.angle) * camera.zoom(),
        }
    }

    fn turn(self, local: Vec2) -> Vec2 {
        self.axis * local.x + self.axis.perp() * local.y
    }

    fn to_screen(self, local: Vec2) -> Vec2 {
        self.origin + self.turn(local)
    }

    fn to_local(self, screen: Vec2) -> Vec2 {
        let offset = (screen - self.origin) / self.axis.length_squared();
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }

    fn then(self, inner: Pose) -> Self {
        Self {
            origin: self.to_screen(inner.position),
            axis: self.turn(Vec2::X.rotate(inner.angle)),
        }
    }
}

/// Clockwise from the top left.
pub(super) fn corners(rect: Rect) -> [Vec2; 4] {
    let (min, max) = (rect.min(), rect.max());
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

pub(super) fn trace(pen: &mut dyn Pen, shape: &Shape, place: Placement, screen: Rect) {
    let to_screen = |local| place.to_screen(local);
    match shape.kind() {
        ShapeKind::Rect(size) => {
            pen.ring(corners(Rect::from_center(Vec2::ZERO, size)).map(to_screen));
        }
        ShapeKind::Circle(radius) => {
            pen.arc(place.origin, radius * place.axis.length(), Vec2::ZERO);
        }
        ShapeKind::Capsule(size) => trace_capsule(pen, size, place),
        ShapeKind::Polygon(points) => pen.ring(points.iter().copied().map(to_screen)),
        ShapeKind::Segment([from, to]) => pen.line(to_screen(from), to_screen(to)),
        ShapeKind::Tiles(map) => {
            let overhang = -shape.bounds(Vec2::ZERO).min();
            trace_tiles(pen, map, overhang, place, screen);
        }
    }
}

/// A radius along a circle's own x axis, by which its turning shows.
pub(super) fn trace_spoke(pen: &mut dyn Pen, radius: f32, place: Placement) {
    pen.line(place.origin, place.to_screen(Vec2::X * radius));
}

fn trace_capsule(pen: &mut dyn Pen, size: Vec2, place: Placement) {
    let radius = size.x.min(size.y) * 0.5;
    let lengthwise = place.turn(if size.x > size.y { Vec2::X } else { Vec2::Y });
    let half_spine = lengthwise * (size.x.max(size.y) * 0.5 - radius);
    for sign in [-1.0, 1.0] {
        let end = place.origin + half_spine * sign;
        pen.arc(end, radius * place.axis.length(), lengthwise * sign);
        let side = place.origin + lengthwise.perp() * (radius * sign);
        pen.line(side - half_spine, side + half_spine);
    }
}

fn trace_tiles(pen: &mut dyn Pen, map: &TileMap, overhang: Vec2, place: Placement, screen: Rect) {
    let seen = corners(screen).map(|corner| place.to_local(corner));
    let visible = |axis: Vec2, count: u32| {
        let (size, margin) = (map.cell_size().dot(axis), overhang.dot(axis));
        let reach = seen.map(|corner| corner.dot(axis));
        let first = (reach.into_iter().fold(f32::MAX, f32::min) - margin) / size;
        let last = (reach.into_iter().fold(f32::MIN, f32::max) + margin) / size;
        let stride = (SMALLEST_CELL / (size * place.axis.length())).ceil() as usize;
        (first as u32..((last + 1.0) as u32).min(count)).step_by(stride.max(1))
    };
    let is_sampled = [Vec2::X, Vec2::Y]
        .iter()
        .any(|&axis| map.cell_size().dot(axis) * place.axis.length() < SMALLEST_CELL);
    let columns = visible(Vec2::X, map.columns());
    for row in visible(Vec2::Y, map.rows()) {
        for column in columns.clone() {
            let size = map.cell_size();
            let cell = place.then([size.x * column as f32, size.y * row as f32].into());
            if !is_sampled && map.get(column, row) == Some(Tile::Solid) {
                trace_open_edges(pen, map, [column, row], cell);
            } else {
                for part in map.parts(column, row) {
                    trace(pen, part.shape(), cell.then(part.pose()), screen);
                }
            }
        }
    }
}

/// Nothing can touch the edge between two solid cells, so it is left out.
fn trace_open_edges(pen: &mut dyn Pen, map: &TileMap, [column, row]: [u32; 2], cell: Placement) {
    let ends = corners(Rect::from_corners(Vec2::ZERO, map.cell_size()));
    for (edge, (right, down)) in [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate() {
        let neighbour = map.get(
            column.wrapping_add_signed(right),
            row.wrapping_add_signed(down),
        );
        if neighbour != Some(Tile::Solid) {
            let (from, to) = (ends[edge], ends[(edge + 1) % 4]);
            pen.line(cell.to_screen(from), cell.to_screen(to));
        }
    }
}
