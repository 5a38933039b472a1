//! The feature `sdl2`.

use std::fmt::Debug;

use jostle::sdl::{DebugDraw, contains_point};
use jostle::{Collider, Object, Rect, Scene, Vec2};
use sdl2::pixels::PixelFormatEnum;
use sdl2::rect::{FPoint, FRect, Point};
use sdl2::render::{Canvas, RenderTarget};
use sdl2::surface::Surface;

use crate::{Outcome, Plain};

functions! {
    fn contains_point(rect: sdl2::rect::Rect, point: impl Into<Vec2>) -> bool;

    fn DebugDraw::with_colliders(this: DebugDraw, colliders: bool) -> DebugDraw;
    fn DebugDraw::with_contacts(this: DebugDraw, contacts: bool) -> DebugDraw;
    fn DebugDraw::with_quadtree(this: DebugDraw, quadtree: bool) -> DebugDraw;
    fn DebugDraw::draw<T, G>[T: RenderTarget, G](
        this: &DebugDraw,
        canvas: &mut Canvas<T>,
        scene: &Scene<G>,
    ) -> Result<(), String>;
}

implements! {
    DebugDraw: Clone, Copy, Debug, PartialEq, Eq, Default, Plain;
    Rect: From<sdl2::rect::Rect>;
    sdl2::rect::Rect: From<Rect>;
    Rect: From<FRect>;
    FRect: From<Rect>;
    Vec2: From<Point>;
    Point: From<Vec2>;
    Vec2: From<FPoint>;
    FPoint: From<Vec2>;
}

#[test]
fn a_scene_is_drawn() -> Outcome {
    let button = sdl2::rect::Rect::new(0, 0, 16, 16);
    assert!(contains_point(button, Point::new(8, 8)));

    let mut scene: Scene = Scene::new();
    scene.spawn(Object::at([8.0, 8.0]).with_collider(Collider::circle(4.0)))?;
    let mut canvas = Surface::new(16, 16, PixelFormatEnum::RGB888)?.into_canvas()?;
    let layers = DebugDraw::default()
        .with_colliders(true)
        .with_contacts(false)
        .with_quadtree(false);
    layers.draw(&mut canvas, &scene)?;
    let pixels = canvas.read_pixels(None, PixelFormatEnum::RGB24)?;
    assert!(pixels.iter().any(|&byte| byte != 0));
    Ok(())
}
