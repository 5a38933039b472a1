//! The `sdl2` feature: conversions, and debug drawing onto a surface.
#![cfg(feature = "sdl2")]

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use jostle::sdl::{DebugDraw, contains_point};
use jostle::{Camera, Collider, Object, Rect, Rigidbody, Scene, Tile, TileMap, Vec2};
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::{FPoint, FRect, Point, Rect as PixelRect};
use sdl2::surface::Surface;

const SIDE: usize = 200;

/// The pixels that were drawn on a black canvas.
struct Picture(Vec<u8>);

impl Picture {
    fn of(scene: &Scene, layers: DebugDraw) -> Self {
        let surface = Surface::new(SIDE as u32, SIDE as u32, PixelFormatEnum::RGB888).unwrap();
        let mut canvas = surface.into_canvas().unwrap();
        canvas.set_draw_color(Color::BLACK);
        canvas.clear();
        layers.draw(&mut canvas, scene).unwrap();
        assert_eq!(canvas.draw_color(), Color::BLACK);
        Self(canvas.read_pixels(None, PixelFormatEnum::RGB24).unwrap())
    }

    fn of_colliders(scene: &Scene) -> Self {
        Self::of(scene, nothing().with_colliders(true))
    }

    fn color(&self, x: usize, y: usize) -> &[u8] {
        &self.0[(y * SIDE + x) * 3..][..3]
    }

    fn has(&self, x: usize, y: usize) -> bool {
        self.color(x, y) != [0; 3]
    }

    fn marks(&self) -> Vec<Vec2> {
        let pixels = (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE));
        let marked = pixels.filter(|&(x, y)| self.has(x, y));
        marked.map(|(x, y)| Vec2::new(x as f32, y as f32)).collect()
    }
}

fn nothing() -> DebugDraw {
    let layers = DebugDraw::default()
        .with_colliders(false)
        .with_joints(false);
    layers.with_contacts(false).with_quadtree(false)
}

fn scene_of(objects: impl IntoIterator<Item = Object>) -> Scene {
    let mut scene = Scene::new();
    for object in objects {
        scene.spawn(object).unwrap();
    }
    scene
}

#[test]
fn points_and_rectangles_convert_both_ways() {
    let point = Vec2::new(-3.0, 4.0);
    assert_eq!(Point::from(point), Point::new(-3, 4));
    assert_eq!(Vec2::from(Point::from(point)), point);
    assert_eq!(Vec2::from(FPoint::from(point / 8.0)), point / 8.0);
    let rect = Rect::new(-1.0, 2.0, 30.0, 40.0);
    assert_eq!(PixelRect::from(rect), PixelRect::new(-1, 2, 30, 40));
    assert_eq!(Rect::from(PixelRect::from(rect)), rect);
    assert_eq!(Rect::from(FRect::from(rect.grown(0.25))), rect.grown(0.25));
}

#[test]
fn rounded_neighbours_leave_no_gap() {
    let tile = |index: i32| PixelRect::from(Rect::new(index as f32 * 2.5, 0.0, 2.5, 1.0));
    for index in -8..8 {
        assert_eq!(tile(index).right(), tile(index + 1).left());
    }
}

#[test]
fn wild_numbers_convert_and_are_in_no_rectangle() {
    for wild in [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX] {
        assert_eq!(Point::from(Vec2::new(wild, 1.0)).y(), 1);
        assert_eq!(PixelRect::from(Rect::new(wild, 0.0, wild, 2.0)).height(), 2);
        assert!(!contains_point(PixelRect::new(0, 0, 9, 9), [wild, 1.0]));
    }
}

#[test]
fn contains_point_agrees_with_sdl_on_whole_pixels() {
    let rect = PixelRect::new(-2, 1, 4, 3);
    for point in (0..100).map(|index| Point::new(index % 10 - 5, index / 10 - 3)) {
        assert_eq!(contains_point(rect, point), rect.contains_point(point));
    }
    assert!(!contains_point(rect, [-2.1, 1.0]));
}

#[test]
fn every_outline_follows_its_shape_at_any_angle() {
    let shapes = [
        Collider::rect(80.0, 40.0),
        Collider::circle(30.0),
        Collider::capsule(30.0, 90.0),
        Collider::capsule(90.0, 30.0),
        Collider::polygon([[0.0, -40.0], [50.0, 30.0], [-30.0, 20.0]]),
        Collider::segment([-50.0, -20.0], [50.0, 20.0]),
    ];
    for (shape, angle) in shapes.iter().flat_map(|s| [(s, 0.0), (s, 0.6), (s, 4.0)]) {
        let object = Object::at([100.0, 100.0]).with_angle(angle);
        let scene = scene_of([object.with_collider(shape.clone().with_offset([10.0, 5.0]))]);
        let inside = jostle::Pose::new([100.0, 100.0], angle).transform_point([10.0, 5.0]);
        let marks = Picture::of_colliders(&scene).marks();
        for mark in &marks {
            let distance = scene.nearest(*mark, Default::default()).unwrap().distance;
            assert!(distance < 1.0, "{shape:?} at {angle} strays to {mark}");
        }
        for turn in 0..90 {
            let (sin, cos) = (turn as f32 * 4.0).to_radians().sin_cos();
            let out = Vec2::new(cos, sin) * 95.0;
            let edge = scene.cast_ray(inside + out, out * -1.1, Default::default());
            let edge = edge.unwrap().point;
            let is_drawn = marks.iter().any(|&mark| (mark - edge).length() < 1.5);
            assert!(is_drawn, "{shape:?} at {angle} has a hole at {edge}");
        }
    }
}

#[test]
fn it_draws_through_the_camera_between_steps() {
    let mover = Rigidbody::kinematic().with_velocity([600.0, 0.0]);
    let object = Object::at([5000.0, 0.0]).with_collider(Collider::rect(20.0, 10.0));
    let mut scene = scene_of([object.with_rigidbody(mover)]);
    scene.set_camera(Camera::new([5000.0, 0.0], [200.0, 200.0]).with_zoom(2.0));
    scene.update(1.5 / 60.0, &mut ());
    let marks = Picture::of_colliders(&scene).marks();
    assert_eq!(marks.first(), Some(&Vec2::new(90.0, 90.0)));
    assert_eq!(marks.last(), Some(&Vec2::new(130.0, 110.0)));
}

#[test]
fn shapes_far_larger_than_the_screen_are_clipped() {
    let scene = scene_of([
        Object::at([0.0, 1150.0]).with_collider(Collider::rect(1e6, 2000.0)),
        Object::at([0.0, 0.0]).with_collider(Collider::segment([-1e6, -1e6], [1e6, 1e6])),
        Object::at([100.0, 20.0 - 1e6]).with_collider(Collider::circle(1e6)),
    ]);
    let picture = Picture::of_colliders(&scene);
    assert!((0..SIDE).all(|x| picture.has(x, 150) && picture.has(x, x) && picture.has(x, 20)));
    assert_eq!(picture.marks().len(), 3 * SIDE - 2);
}

#[test]
fn a_tile_map_shows_its_slopes_and_open_edges() {
    let mut map = TileMap::new([20.0, 20.0], 3, 1).unwrap();
    let (left, right) = (1.0, 0.0);
    map.set(0, 0, Tile::Solid);
    map.set(1, 0, Tile::Solid);
    map.set(2, 0, Tile::Slope { left, right });
    let level = Object::at([100.0, 100.0]).with_collider(Collider::tiles(map));
    let upright = Picture::of_colliders(&scene_of([level.clone()]));
    assert!(upright.has(100, 110) && upright.has(130, 100) && upright.has(150, 110));
    assert!(!upright.has(120, 110));
    let turned = Picture::of_colliders(&scene_of([level.with_angle(FRAC_PI_2)]));
    assert!(turned.has(90, 100) && turned.has(100, 130) && turned.has(90, 150));
    assert!(!turned.has(130, 100));
}

#[test]
fn a_tile_map_with_cells_under_a_pixel_still_shows() {
    let mut map = TileMap::new([1.0, 1.0], 1000, 1000).unwrap();
    for cell in 0..1_000_000 {
        map.set(cell % 1000, cell / 1000, Tile::Solid);
    }
    let level = Object::at([0.0, 0.0]).with_angle(FRAC_PI_4);
    let mut scene = scene_of([level.with_collider(Collider::tiles(map))]);
    scene.set_camera(Camera::new([0.0, 700.0], [200.0, 200.0]).with_zoom(0.1));
    let marks = Picture::of_colliders(&scene).marks();
    assert!(marks.len() > 1000);
    assert!(marks.iter().all(|mark| (28.0..173.0).contains(&mark.y)));
}

#[test]
fn each_state_has_its_own_colour() {
    let block = Collider::rect(10.0, 10.0);
    let at = |place: f32| Object::at([15.0 + 20.0 * place, 15.0]);
    let mut scene = scene_of([
        Object::at([15.0, 25.0]).with_collider(block.clone()),
        at(1.0).with_collider(block.clone()),
        at(2.0).with_collider(block.clone().trigger()),
        at(3.0).with_collider(block.clone().with_enabled(false)),
    ]);
    let body = |place, rigidbody| {
        let object = at(place).with_collider(block.clone());
        object.with_rigidbody(rigidbody)
    };
    scene.spawn(body(0.0, Rigidbody::dynamic())).unwrap();
    (0..180).for_each(|_| scene.step(&mut ()));
    scene.spawn(body(4.0, Rigidbody::kinematic())).unwrap();
    scene.spawn(body(5.0, Rigidbody::dynamic())).unwrap();
    let picture = Picture::of_colliders(&scene);
    let colors = (0..7).map(|place| picture.color(15 + 20 * place, 10));
    let with_the_background: std::collections::HashSet<_> = colors.collect();
    assert_eq!(with_the_background.len(), 7);
}

#[test]
fn contacts_and_cells_are_drawn_only_when_asked_for() {
    let floor = Object::at([100.0, 160.0]).with_collider(Collider::rect(180.0, 20.0));
    let ball = Object::at([100.0, 130.0]).with_collider(Collider::circle(10.0));
    let mut scene = scene_of([floor, ball.with_rigidbody(Rigidbody::dynamic())]);
    (0..15).for_each(|_| scene.step(&mut ()));
    assert_eq!(Picture::of(&scene, nothing()).marks(), []);

    let tick: Vec<_> = (146..=154).map(|y| Vec2::new(100.0, y as f32)).collect();
    assert_eq!(
        Picture::of(&scene, nothing().with_contacts(true)).marks(),
        tick
    );

    let cells = Picture::of(&scene, nothing().with_quadtree(true)).marks();
    assert!(!cells.is_empty());
    for mark in cells {
        let is_on_edge = |cell: Rect| {
            cell.grown(1.0).contains_point(mark) && !cell.grown(-1.0).contains_point(mark)
        };
        let mut nodes = scene.collision().nodes();
        assert!(nodes.any(|node| is_on_edge(node.bounds())));
    }
}

#[test]
fn a_joint_is_drawn_only_when_asked_for() {
    let ends = [[40.0, 100.0], [160.0, 100.0]];
    let mut scene = Scene::new();
    let [first, second] = ends.map(|end| scene.spawn(Object::at(end)).unwrap());
    let rod = jostle::Joint::rod(ends[0], ends[1]);
    scene.add_joint(first, second, rod).unwrap();
    assert_eq!(Picture::of(&scene, nothing()).marks(), []);

    let picture = Picture::of(&scene, nothing().with_joints(true));
    assert!((40..=160).all(|x| picture.color(x, 100) == [255, 150, 50]));
    assert!(picture.has(40, 97) && picture.has(160, 103) && !picture.has(100, 97));
}
