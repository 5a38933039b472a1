//! The overlay's lines, which need no feature.

mod common;

use std::collections::HashSet;

use common::scenes::{NAMES, Play};
use common::*;
use fastrand::Rng;
use jostle::debug::{Line, Overlay};
use jostle::{
    Camera, Collider, Joint, Object, QueryFilter, Rect, Rigidbody, Scene, Shape, Tile, TileMap,
    Vec2,
};

const SCREEN: [f32; 2] = [200.0, 200.0];

fn nothing() -> Overlay {
    let overlay = Overlay::default().with_colliders(false).with_joints(false);
    overlay.with_contacts(false).with_quadtree(false)
}

fn outlines(scene: &Scene) -> Vec<Line> {
    nothing()
        .with_colliders(true)
        .lines(scene, SCREEN)
        .collect()
}

fn joints(scene: &Scene) -> Vec<Line> {
    nothing().with_joints(true).lines(scene, SCREEN).collect()
}

fn alone(object: Object) -> Scene {
    let mut scene = Scene::new();
    scene.spawn(object).unwrap();
    scene
}

fn length(lines: &[Line]) -> f32 {
    lines
        .iter()
        .map(|line| (line.to - line.from).length())
        .sum()
}

fn distance(line: &Line, point: Vec2) -> f32 {
    let along = line.to - line.from;
    let share = (point - line.from).dot(along) / along.length_squared().max(1e-12);
    (line.from + along * share.clamp(0.0, 1.0) - point).length()
}

#[test]
fn outlines_follow_their_shapes_to_a_quarter_of_a_pixel_at_any_angle_and_zoom() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let (shape, at) = (convex_shape(&mut rng), point(&mut rng, 50.0));
        let collider = Collider::new(shape.clone()).with_offset([3.0, -2.0]);
        let object = Object::at(at).with_angle(between(&mut rng, -4.0, 4.0));
        let mut scene = alone(object.with_collider(collider));
        let camera = Camera::new(at, SCREEN).with_zoom(between(&mut rng, 0.2, 3.0));
        scene.set_camera(camera);
        let lines = outlines(&scene);
        let nearest = |point| scene.nearest(point, QueryFilter::default()).unwrap();
        let rim: Vec<_> = (0..360_u16)
            .map(|turn| f32::from(turn).to_radians().sin_cos())
            .map(|(sin, cos)| nearest(at + Vec2::new(cos, sin) * 40.0).point)
            .collect();
        for edge in rim.into_iter().map(|edge| camera.world_to_screen(edge)) {
            let is_drawn = lines.iter().any(|line| distance(line, edge) < 0.26);
            assert!(is_drawn, "{shape:?} has a hole at {edge}");
        }
        for end in lines.iter().flat_map(|line| [line.from, line.to]) {
            let stray = nearest(camera.screen_to_world(end)).distance;
            assert!(stray < 0.01, "{shape:?} strays to {end}");
        }
    }
}

#[test]
fn a_capsule_has_no_lines_inside_it() {
    for [width, height] in [[40.0, 100.0], [100.0, 40.0]] {
        let object = Object::at([100.0, 100.0]).with_angle(0.6);
        let lines = outlines(&alone(
            object.with_collider(Collider::capsule(width, height)),
        ));
        assert!((length(&lines) - 120.0 - 40.0 * std::f32::consts::PI).abs() < 0.5);
    }
}

#[test]
fn vast_shapes_give_a_few_lines_that_end_at_the_edges() {
    let cases = [
        (
            [0.0, 1150.0],
            Shape::rect(1e6, 2000.0),
            [[0.0, 150.0], [200.0, 150.0]],
        ),
        (
            [0.0, 0.0],
            Shape::segment([-1e6, -1e6], [1e6, 1e6]),
            [[0.0, 0.0], SCREEN],
        ),
        (
            [100.0, 20.0 - 1e6],
            Shape::circle(1e6),
            [[0.0, 20.0], [200.0, 20.0]],
        ),
    ];
    for (at, shape, ends) in cases {
        let lines = outlines(&alone(Object::at(at).with_collider(Collider::new(shape))));
        let [from, to] = ends.map(Vec2::from);
        assert!(lines.len() <= 2 && (length(&lines) - (to - from).length()).abs() < 0.01);
        for end in [from, to] {
            assert!(lines.iter().any(|line| distance(line, end) <= 0.25));
        }
    }
    assert_eq!(outlines(&alone(ball([100.0, 100.0], 1e6))), []);
    assert_eq!(outlines(&alone(block([-50.0, -10.0], [0.0, 90.0]))), []);
}

#[test]
fn lines_go_through_the_camera_between_steps() {
    let mover = Rigidbody::kinematic().with_velocity([600.0, 0.0]);
    let mut scene = alone(block([4990.0, 5010.0], [-5.0, 5.0]).with_rigidbody(mover));
    scene.set_camera(Camera::new([5000.0, 0.0], SCREEN).with_zoom(2.0));
    scene.update(1.5 / 60.0, &mut ());
    let lines = outlines(&scene);
    assert_eq!(lines.len(), 4);
    assert_near(lines[0].from, [90.0, 90.0]);
    assert_near(lines[2].from, [130.0, 110.0]);
}

#[test]
fn lines_stay_on_the_screen_and_each_colour_comes_once() {
    for name in NAMES {
        let mut play = Play::<()>::new(name);
        (0..30).for_each(|_| play.step(&mut ()));
        let camera = Camera::new([0.0, 0.0], [150.0, 900.0]).following(play.steered[0]);
        play.scene.set_camera(camera);
        let lines: Vec<_> = Overlay::default()
            .lines(&play.scene, [400.0, 500.0])
            .collect();
        let seen = Rect::new(0.0, 0.0, 150.0, 500.0);
        assert!(
            lines
                .iter()
                .all(|line| seen.contains_point(line.from) && seen.contains_point(line.to))
        );
        let colors: HashSet<_> = lines.iter().map(|line| line.color).collect();
        assert!(colors.len() >= 2, "{name}");
        assert_eq!(
            lines.chunk_by(|a, b| a.color == b.color).count(),
            colors.len()
        );
    }
}

#[test]
fn a_tile_map_gives_its_open_edges_and_costs_no_more_than_the_screen() {
    let solid = |columns, rows| {
        let mut map = TileMap::new([20.0, 20.0], columns, rows).unwrap();
        (0..columns * rows)
            .for_each(|cell| _ = map.set(cell % columns, cell / columns, Tile::Solid));
        alone(Object::at([10.0, 10.0]).with_collider(Collider::tiles(map)))
    };
    assert_eq!(length(&outlines(&solid(3, 2))), 200.0);
    let mut vast = solid(1000, 1000);
    vast.set_camera(Camera::new([10_000.0, 10_000.0], SCREEN).with_zoom(0.01));
    assert!((1_000..=4 * 101 * 101).contains(&outlines(&vast).len()));
}

#[test]
fn the_layers_are_cells_then_colliders_then_contacts() {
    let mut scene = alone(block([10.0, 190.0], [150.0, 170.0]));
    let ball = ball([100.0, 130.0], 10.0).with_rigidbody(Rigidbody::dynamic());
    scene.spawn(ball).unwrap();
    run(&mut scene, &mut (), 15);
    let lines = |overlay: Overlay| overlay.lines(&scene, SCREEN).collect::<Vec<_>>();
    assert_eq!(lines(nothing()), []);

    let ticks = lines(nothing().with_contacts(true));
    assert_eq!(ticks.len(), 2);
    ticks
        .iter()
        .for_each(|tick| assert_near(tick.from, [100.0, 150.0]));
    assert_near(ticks[0].to, [100.0, 154.0]);
    assert_near(ticks[1].to, [100.0, 146.0]);

    let cells = lines(nothing().with_quadtree(true));
    let screen = Rect::new(0.0, 0.0, 200.0, 200.0);
    let mut in_view = 0;
    for cell in scene.collision().nodes().map(|node| node.bounds()) {
        for corner in [cell.min(), cell.max()] {
            let ends_there = |line: &Line| line.from == corner;
            assert_eq!(cells.iter().any(ends_there), screen.contains_point(corner));
            in_view += usize::from(screen.contains_point(corner));
        }
    }
    assert!(in_view > 0);
    assert_eq!(
        lines(Overlay::default()),
        [cells, outlines(&scene), ticks].concat()
    );
}

#[test]
fn a_screen_with_no_area_shows_nothing_and_an_endless_one_shows_all() {
    let scene = alone(block([0.0, 10.0], [0.0, 10.0]));
    let count = |size: [f32; 2]| nothing().with_colliders(true).lines(&scene, size).count();
    for bad in [0.0, -1.0, f32::NAN, f32::NEG_INFINITY] {
        assert_eq!([count([bad, 50.0]), count([50.0, bad])], [0, 0]);
    }
    assert_eq!(count([f32::INFINITY; 2]), 4);
}

#[test]
fn only_a_circle_that_spins_has_a_spoke() {
    let spokes = |rigidbody: Rigidbody| -> Vec<Line> {
        let wheel = ball([100.0, 100.0], 20.0).with_angle(0.5);
        let mut lines = outlines(&alone(wheel.with_rigidbody(rigidbody)));
        lines.retain(|line| distance(line, [100.0, 100.0].into()) < 19.0);
        lines
    };
    assert_eq!(spokes(Rigidbody::dynamic()), []);
    let [spoke] = spokes(Rigidbody::dynamic().spinning())[..] else {
        panic!("there should be one spoke");
    };
    assert_near(spoke.from, [100.0, 100.0]);
    assert_near(spoke.to, spoke.from + Vec2::from_angle(0.5) * 20.0);
}

#[test]
fn what_turns_is_drawn_between_steps_with_its_joints() {
    let hub = Vec2::new(100.0, 100.0);
    let blade = Collider::segment([0.0, 0.0], [20.0, 0.0]).with_offset([50.0, 0.0]);
    let mill = Rigidbody::kinematic()
        .spinning()
        .with_center_of_mass(Vec2::ZERO);
    let mill = Object::at(hub).with_rigidbody(mill.with_angular_velocity(60.0));
    let mut scene: Scene = Scene::new();
    let mill = scene
        .spawn(mill.with_collider(blade.with_angle(0.25)))
        .unwrap();
    let post = scene.spawn(Object::at([10.0, 10.0])).unwrap();
    let tether = Joint::rope([10.0, 10.0], hub + Vec2::X * 50.0).with_length(500.0);
    scene.add_joint(post, mill, tether).unwrap();
    scene.update(1.5 / 60.0, &mut ());

    let root = hub + Vec2::from_angle(0.5) * 50.0;
    let blade = outlines(&scene)[0];
    assert_near(blade.from, root);
    assert_near(blade.to, root + Vec2::from_angle(0.75) * 20.0);
    assert_near(joints(&scene)[0].to, root);
}

#[test]
fn a_joint_has_rings_at_its_anchors_and_arms_to_dynamic_bodies() {
    let (pin, middle) = (Vec2::new(60.0, 100.0), Vec2::new(110.0, 100.0));
    let mut scene: Scene = Scene::new();
    let frame = scene.spawn(Object::at([10.0, 10.0])).unwrap();
    let flap = ball(middle, 10.0).with_rigidbody(Rigidbody::dynamic().spinning());
    let flap = scene.spawn(flap).unwrap();
    let hinge = scene.add_joint(frame, flap, Joint::hinge(pin)).unwrap();

    let lines = joints(&scene);
    let (arm, rings) = lines.split_first().unwrap();
    assert_eq!([arm.from, arm.to], [middle, pin]);
    assert!(
        rings
            .iter()
            .all(|line| (line.from.distance(pin) - 3.0).abs() < 0.01)
    );
    assert!((length(rings) - 12.0 * std::f32::consts::PI).abs() < 1.0);

    let all = Overlay::default()
        .with_quadtree(false)
        .lines(&scene, SCREEN);
    assert_eq!(all.collect::<Vec<_>>(), [outlines(&scene), lines].concat());
    assert_eq!(nothing().lines(&scene, SCREEN).count(), 0);
    scene.remove_joint(hinge);
    assert_eq!(joints(&scene), []);
}

#[test]
fn a_rope_shows_though_both_its_ends_are_out_of_view() {
    let ends = [[-5_000.0, 30.0], [5_000.0, 30.0]];
    let mut scene: Scene = Scene::new();
    let [first, second] = ends.map(|end| scene.spawn(ball(end, 5.0)).unwrap());
    scene
        .add_joint(first, second, Joint::rope(ends[0], ends[1]))
        .unwrap();
    scene.set_camera(Camera::new([0.0, 0.0], SCREEN).with_zoom(2.0));
    let lines = joints(&scene);
    assert_eq!(lines.len(), 1);
    assert_near(lines[0].from, [0.0, 160.0]);
    assert_near(lines[0].to, [200.0, 160.0]);
}
