//! Draws a level's colliders, markers and warnings.

use jostle::level::{Level, MapObject};
use jostle::{ColliderId, Pose, Rect, Scene, Vec2};
use sdl2::pixels::Color;

use crate::paint::{LETTER_WIDTH, LINE_HEIGHT, Painter, palette, width_of};
use crate::stage::STAGE_SIZE;

/// Warnings beyond this many lines are only in the terminal.
const MOST_LINES: usize = 9;
const MARGIN: f32 = 8.0;

pub fn draw_level<G>(level: &Level, scene: &Scene<G>, painter: &mut Painter) {
    let mut rooms = Vec::from_iter(level.layers.iter().filter_map(|layer| layer.bounds));
    rooms.extend(rooms.is_empty().then_some(level.bounds));
    for room in rooms {
        painter.rect(room, palette::translucent(palette::STONE, 0.25));
    }
    let view = painter.camera().view();
    for layer in &level.layers {
        let grids = layer.grids.iter().map(|grid| &grid.collider);
        let loose = layer.objects.iter().flat_map(|object| &object.colliders);
        for &collider in grids.chain(loose) {
            draw_collider(collider, scene, painter);
        }
    }
    let is_shown = |object: &&MapObject| {
        let reach = Rect::from_center(object.position, object.size).grown(1.0);
        object.colliders.is_empty() && view.overlaps(reach)
    };
    let mut labels = Vec::new();
    for marker in level.objects().filter(is_shown) {
        draw_marker(marker, &mut labels, painter);
    }
}

fn draw_collider<G>(collider: ColliderId, scene: &Scene<G>, painter: &mut Painter) {
    let view = painter.camera().view();
    let Some(collider) = scene
        .collider(collider)
        .filter(|c| c.bounds().overlaps(view))
    else {
        return;
    };
    let color = match collider.one_way() {
        _ if collider.is_trigger() => palette::translucent(palette::YELLOW, 0.6),
        Some(_) => palette::GREEN,
        None => palette::GREY,
    };
    painter.shape(collider.shape(), collider.pose(), color);
}

/// Its label is left out where it would cover one of the `labels` drawn before.
fn draw_marker(marker: &MapObject, labels: &mut Vec<Rect>, painter: &mut Painter) {
    let camera = painter.camera();
    if marker.points.is_empty() {
        let pose = Pose::new(marker.position, marker.angle);
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
            .map(|[x, y]| pose.transform_point([x * marker.size.x, y * marker.size.y]));
        painter.polygon(corners, palette::translucent(palette::PURPLE, 0.2));
    }
    for ends in marker.points.windows(2) {
        painter.bar([ends[0], ends[1]], 1.5 / camera.zoom(), palette::PURPLE);
    }
    painter.disc(marker.position, 2.5 / camera.zoom(), palette::PURPLE);
    let label = if marker.name.is_empty() {
        &marker.class
    } else {
        &marker.name
    };
    let corner = camera.world_to_screen(marker.position) + Vec2::new(5.0, -LINE_HEIGHT);
    let place = Rect::new(corner.x, corner.y, width_of(label), LINE_HEIGHT);
    if !label.is_empty() && !labels.iter().any(|other| other.overlaps(place)) {
        labels.push(place);
        write(painter, corner, label, palette::PURPLE);
    }
}

/// The lines that [`draw_warnings`] takes.
pub fn wrap_warnings(level: &Level) -> Vec<String> {
    let width = ((STAGE_SIZE.x - 2.0 * MARGIN) / LETTER_WIDTH) as usize;
    let mut lines: Vec<String> = Vec::new();
    for warning in level.warnings() {
        lines.push("warning:".into());
        for word in warning.to_string().split(' ') {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
                _ => lines.push(format!("  {word}")),
            }
        }
    }
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES - 1);
        lines.push("The rest is in the terminal.".into());
    }
    lines
}

pub fn draw_warnings(lines: &[String], painter: &mut Painter) {
    let height = lines.len() as f32 * LINE_HEIGHT + 2.0 * MARGIN;
    let strip = Rect::new(0.0, STAGE_SIZE.y - height, STAGE_SIZE.x, height);
    if !lines.is_empty() {
        painter.fill(strip, palette::translucent(palette::PANEL, 0.9));
    }
    for (row, line) in lines.iter().enumerate() {
        let inset = Vec2::new(MARGIN, MARGIN + row as f32 * LINE_HEIGHT);
        write(painter, strip.min() + inset, line, palette::ORANGE);
    }
}

/// The font has only ASCII, and a level's names may be in any script.
fn write(painter: &mut Painter, corner: Vec2, text: &str, color: Color) {
    let printable = |letter: char| match letter {
        ' '..='~' => letter,
        _ => '?',
    };
    let text: String = text.chars().take(160).map(printable).collect();
    painter.text(corner, &text, color);
}
