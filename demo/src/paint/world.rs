//! The painter's calls that go through the camera.

use jostle::{Camera, ObjectId, Pose, Rect, Scene, Shape, ShapeKind, TileMap, Vec2};
use sdl2::pixels::Color;

use super::stencils::Stencil;
use super::{Painter, palette};

/// A larger disc is this one stretched, which bounds the number of textures.
const LARGEST_STENCIL: u32 = 256;

/// How thick a segment is drawn, in pixels of the world or of the screen, whichever is more.
const SEGMENT_WIDTH: f32 = 2.0;

impl Painter<'_> {
    /// Sets the camera for the calls that take places in the world.
    pub fn look_through(&mut self, camera: Camera) {
        self.camera = camera;
    }

    /// The camera that it draws through.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Draws faint lines across the world, so that the camera's movement shows.
    pub fn grid(&mut self, spacing: f32) {
        let (view, screen) = (self.camera.view(), self.camera.size());
        for axis in [Vec2::X, Vec2::Y] {
            let line_at = |corner: Vec2| (corner.dot(axis) / spacing).ceil() as i32;
            let across = Vec2::new(axis.y * screen.x, axis.x * screen.y);
            for line in line_at(view.min())..line_at(view.max()) {
                let point = self.camera.world_to_screen(axis * (line as f32 * spacing));
                let start = axis * point.dot(axis);
                self.fill(Rect::from_corners(start, start + across), palette::PANEL);
            }
        }
    }

    /// Fills an object's colliders, where it is between steps.
    pub fn object<G>(&mut self, scene: &Scene<G>, object: ObjectId, color: Color) {
        let pose = drawn_pose(scene, object);
        let colliders = scene.colliders_of(object);
        for collider in colliders.filter_map(|collider| scene.collider(collider)) {
            let center = pose.transform_point(collider.offset());
            let pose = Pose::new(center, pose.angle + collider.angle());
            self.shape(collider.shape(), pose, color);
        }
    }

    /// Fills a rectangle of the world.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.fill(self.to_screen(rect), color);
    }

    /// Fills a circle of the world.
    pub fn disc(&mut self, center: Vec2, radius: f32, color: Color) {
        let diameter = (2.0 * radius * self.camera.zoom()).round().max(1.0);
        let place = Rect::from_center(self.camera.world_to_screen(center), [diameter; 2]);
        let diameter = LARGEST_STENCIL.min(diameter as u32);
        self.stamp(Stencil::Disc { diameter }, place, color);
    }

    /// Fills a convex polygon of the world, row by row.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, color: Color) {
        let on_screen = corners.into_iter().map(|c| self.camera.world_to_screen(c));
        let corners: Vec<Vec2> = on_screen.collect();
        let (top, bottom) = extremes(corners.iter().map(|corner| corner.y));
        let mut spans = Vec::new();
        for row in top.max(0.0) as i32..bottom.min(self.camera.size().y).ceil() as i32 {
            let (y, middle) = (row as f32, row as f32 + 0.5);
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossing = edges.filter(|(a, b)| (a.y <= middle) != (b.y <= middle));
            let (left, right) =
                extremes(crossing.map(|(a, b)| a.x + (b.x - a.x) * (middle - a.y) / (b.y - a.y)));
            if left <= right {
                spans.push(Rect::new(left, y, right - left, 1.0).into());
            }
        }
        self.fill_all(&spans, color);
    }

    /// Fills any of jostle's shapes.
    pub fn shape(&mut self, shape: &Shape, pose: Pose, color: Color) {
        let place = |local: Vec2| pose.transform_point(local);
        match shape.kind() {
            ShapeKind::Rect(size) if pose.angle == 0.0 => {
                // A pixel's gap lets boxes in a stack be told apart.
                let rect = self.to_screen(Rect::from_center(pose.position, size));
                let gap = f32::from(rect.size().x.min(rect.size().y) > 4.0);
                let rect = Rect::from_corners(rect.min(), rect.max() - Vec2::new(gap, gap));
                self.fill(rect, color);
            }
            ShapeKind::Rect(size) => {
                let pixel = self.camera.zoom().recip();
                let gap = pixel * f32::from(size.x.min(size.y) > 4.0 * pixel);
                let half = Vec2::X * ((size.x - gap) * 0.5);
                // The gap is to the right and below, as it is for a box that has not turned.
                let ends = [-half, half].map(|end| place(end) - Vec2::new(gap, gap) * 0.5);
                self.bar(ends, size.y - gap, color);
            }
            ShapeKind::Circle(radius) => self.disc(pose.position, radius, color),
            ShapeKind::Capsule(size) => {
                let width = size.x.min(size.y);
                let half = (size - Vec2::new(width, width)) * 0.5;
                let ends = [-half, half].map(place);
                self.bar(ends, width, color);
                for end in ends {
                    self.disc(end, width * 0.5, color);
                }
            }
            ShapeKind::Polygon(corners) => self.polygon(corners.iter().copied().map(place), color),
            ShapeKind::Segment(ends) => {
                let width = SEGMENT_WIDTH / self.camera.zoom().min(1.0);
                self.bar(ends.map(place), width, color);
            }
            ShapeKind::Tiles(map) => self.tiles(map, pose.position, color),
            _ => self.rect(shape.bounds(pose), color),
        }
    }

    /// Fills the cells in view of an unturned map.
    fn tiles(&mut self, map: &TileMap, origin: Vec2, color: Color) {
        let (view, size) = (self.camera.view(), map.cell_size());
        let (first, last) = (view.min() - origin, view.max() - origin);
        for row in (first.y / size.y) as u32..=map.rows().min((last.y / size.y) as u32) {
            for column in (first.x / size.x) as u32..=map.columns().min((last.x / size.x) as u32) {
                let corner = origin + Vec2::new(column as f32 * size.x, row as f32 * size.y);
                for part in map.parts(column, row) {
                    let pose = Pose::new(corner + part.pose().position, part.pose().angle);
                    match part.shape().kind() {
                        // Unlike loose boxes, tiles are drawn with no gap.
                        ShapeKind::Rect(_) if pose.angle == 0.0 => {
                            self.rect(part.shape().bounds(pose), color)
                        }
                        _ => self.shape(part.shape(), pose, color),
                    }
                }
            }
        }
    }

    /// Fills a thick line of the world.
    pub fn bar(&mut self, [from, to]: [Vec2; 2], width: f32, color: Color) {
        let side = (to - from).normalize_or_zero().perp() * (width * 0.5);
        self.polygon([from - side, to - side, to + side, from + side], color);
    }

    fn to_screen(&self, rect: Rect) -> Rect {
        let [min, max] = [rect.min(), rect.max()].map(|corner| self.camera.world_to_screen(corner));
        Rect::from_corners(min, max)
    }
}

/// Where an object is between steps.
pub fn drawn_pose<G>(scene: &Scene<G>, object: ObjectId) -> Pose {
    Pose::new(
        scene.draw_position(object).unwrap_or_default(),
        scene.draw_angle(object).unwrap_or_default(),
    )
}

fn extremes(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, most), value| {
        (least.min(value), most.max(value))
    })
}
