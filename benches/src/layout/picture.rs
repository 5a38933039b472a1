//! Frames as PNG files.

use jostle::{Pose, Rect, Vec2};
use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::{Frame, Layout};
use crate::engines::{Body, Form};

/// About how many pixels a picture has.
const AREA: f32 = 2e6;

/// Round what is shown, in the scene's pixels.
const MARGIN: f32 = 40.0;

const SCENERY: [u8; 4] = [110, 115, 125, 255];

/// Bodies take these in turn, in bands by number. They are translucent, so an overlap shows dark.
const BANDS: [[u8; 4]; 4] = [
    [30, 110, 200, 170],
    [230, 130, 20, 170],
    [30, 150, 90, 170],
    [200, 50, 90, 170],
];

/// Writes these steps' frames to the current folder, and returns what went wrong.
pub fn save(layout: &Layout, engine: &str, frames: &[Frame], steps: &[usize]) -> Vec<String> {
    let title = layout.title.replace(", ", "-").replace(' ', "-");
    let mut errors = Vec::new();
    for &step in steps {
        let path = format!("{title}-{engine}-{step}.png");
        match draw(layout, &layout.scenery_after(step), &frames[step]).save_png(&path) {
            Ok(()) => eprintln!("wrote {path}"),
            Err(error) => errors.push(format!("cannot write {path}: {error}")),
        }
    }
    errors
}

fn draw(layout: &Layout, scenery: &[Body], frame: &Frame) -> Pixmap {
    let view = view(layout, scenery, frame);
    let scale = (AREA / (view.size().x * view.size().y)).sqrt();
    let size = view.size() * scale;
    let mut pixmap = Pixmap::new(size.x.ceil() as u32, size.y.ceil() as u32).expect("it has area");
    pixmap.fill(Color::WHITE);
    let to_picture =
        Transform::from_translate(-view.min().x, -view.min().y).post_scale(scale, scale);

    for body in scenery {
        fill(&mut pixmap, to_picture, body.form, body.pose(), SCENERY);
    }
    for (number, (body, state)) in layout.bodies.iter().zip(frame).enumerate() {
        let color = BANDS[3 * BANDS.len() * number / layout.bodies.len() % BANDS.len()];
        fill(&mut pixmap, to_picture, body.form, state.pose, color);
    }
    pixmap
}

/// Holds the bodies, at the start and now, and the scenery but for what is above them.
fn view(layout: &Layout, scenery: &[Body], frame: &Frame) -> Rect {
    let corners = |form: Form, pose: Pose| {
        (form.core().into_iter()).map(move |corner| pose.transform_point(corner))
    };
    let starts = layout.bodies.iter().map(|body| (body.form, body.pose()));
    let now = (layout.bodies.iter().zip(frame)).map(|(body, state)| (body.form, state.pose));
    let mut points: Vec<_> = (starts.chain(now))
        .flat_map(|(form, pose)| corners(form, pose))
        .filter(|point| point.is_finite())
        .collect();
    let top = points.iter().map(|point| point.y).fold(0.0, f32::min);
    for body in scenery {
        let lowered = |point: Vec2| Vec2::new(point.x, point.y.max(top));
        points.extend(corners(body.form, body.pose()).map(lowered));
    }
    let extreme = |pick: fn(f32, f32) -> f32| {
        (points.iter()).fold(points[0], |a, b| Vec2::new(pick(a.x, b.x), pick(a.y, b.y)))
    };
    Rect::from_corners(extreme(f32::min), extreme(f32::max)).grown(MARGIN)
}

fn fill(pixmap: &mut Pixmap, to_picture: Transform, form: Form, pose: Pose, color: [u8; 4]) {
    let mut path = PathBuilder::new();
    for corner in form.core() {
        let Vec2 { x, y } = pose.transform_point(corner);
        if path.is_empty() {
            path.move_to(x, y);
        }
        path.line_to(x, y);
    }
    // A body that is not finite has no path.
    let Some(path) = path.finish() else { return };
    let mut paint = Paint::default();
    paint.set_color_rgba8(color[0], color[1], color[2], color[3]);
    if form.core().len() <= 2 {
        let stroke = Stroke {
            // At a width of 0, a segment is drawn as a hairline.
            width: 2.0 * form.rounding(),
            line_cap: LineCap::Round,
            ..Stroke::default()
        };
        pixmap.stroke_path(&path, &paint, &stroke, to_picture, None);
    } else {
        pixmap.fill_path(&path, &paint, FillRule::Winding, to_picture, None);
    }
}
