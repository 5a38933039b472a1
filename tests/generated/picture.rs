//! Draws a scene as a PNG: the whole of it on the left, and the fault close up on the right.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use crate::geometry::{Bounds, Hull};
use crate::plan::{Plan, Role};
use crate::play::State;
use crate::vector::{Vector, xy};

/// The side of each of the two views, in pixels.
const SIDE: usize = 500;

type Colour = [u8; 3];

const PAPER: Colour = [250, 250, 246];
const INK: Colour = [30, 30, 30];
const AT_FAULT: Colour = [235, 60, 50];
const SCENERY: Colour = [150, 150, 150];
const KINEMATIC: Colour = [170, 110, 210];
const DRIVEN: Colour = [90, 190, 110];
const AWAKE: Colour = [245, 190, 80];
const ASLEEP: Colour = [120, 170, 230];

struct Figure {
    hull: Hull,
    position: Vector,
    colour: Colour,
}

pub fn save(path: &Path, plan: &Plan, states: &[State], at_fault: &[usize]) {
    let (mut figures, mut bodies, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (item, state)) in plan.items.iter().zip(states).enumerate().rev() {
        let is_at_fault = item.is_body() && at_fault.contains(&index);
        let colour = match item.role {
            _ if state.is_gone => continue,
            _ if is_at_fault => AT_FAULT,
            Role::Still => SCENERY,
            Role::Kinematic { .. } => KINEMATIC,
            Role::Dynamic if state.is_asleep => ASLEEP,
            Role::Dynamic => AWAKE,
            Role::Steered { .. } | Role::Character { .. } => DRIVEN,
        };
        for hull in item.form.hulls() {
            let (hull, position) = (hull.turned(state.angle), state.position);
            let bounds = hull.bounds.moved(position);
            bodies.extend(item.is_body().then_some(bounds));
            faults.extend(is_at_fault.then_some(bounds));
            figures.push(Figure {
                hull,
                position,
                colour,
            });
        }
    }
    let [whole, fault] = [bodies, faults].map(|all| all.into_iter().reduce(Bounds::union));
    let whole = whole.unwrap();
    let mut pixels = vec![PAPER; 2 * SIDE * SIDE];
    for (panel, view, margin) in [(0, whole, 1.3), (1, fault.unwrap_or(whole), 2.5)] {
        let span = view.size().x.max(view.size().y) * margin + 20.0;
        let corner = view.center() - xy(span, span) * 0.5;
        for figure in &figures {
            paint(
                &mut pixels[panel * SIDE..],
                figure,
                corner,
                span / SIDE as f64,
            );
        }
    }
    pixels.chunks_mut(2 * SIDE).for_each(|row| row[SIDE] = INK);
    let file = BufWriter::new(File::create(path).unwrap());
    let mut encoder = png::Encoder::new(file, 2 * SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(pixels.as_flattened()).unwrap();
}

/// Fills are blended with what is under them, so that overlaps show.
fn paint(pixels: &mut [Colour], figure: &Figure, corner: Vector, pitch: f64) {
    let (origin, point) = (figure.position - corner, Hull::point());
    let Bounds { min, max } = figure.hull.bounds.moved(origin).grown(2.0 * pitch);
    let span = |from: f64, to: f64| (from / pitch) as usize..((to / pitch) as usize).min(SIDE);
    for row in span(min.y, max.y) {
        for column in span(min.x, max.x) {
            let offset = xy(column as f64, row as f64) * pitch - origin;
            if let Some(gap) = figure.hull.gap_within(&point, offset, pitch / 2.0) {
                let is_edge = gap.distance > -pitch / 2.0;
                let colour = if is_edge { INK } else { figure.colour };
                let pixel = &mut pixels[row * 2 * SIDE + column];
                *pixel = [0, 1, 2].map(|channel| pixel[channel] / 4 + colour[channel] / 4 * 3);
            }
        }
    }
}
