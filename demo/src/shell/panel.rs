//! The strip beside the stage, with the counts, the time of each phase and the keys.

use std::time::Duration;

use jostle::Rect;
use sdl2::pixels::Color;

use super::frame_times::milliseconds;
use crate::paint::{LINE_HEIGHT, Painter, palette, width_of};
use crate::stage::{Keys, Rows, STAGE_SIZE, Stage};

pub const WIDTH: f32 = 256.0;
const LEFT: f32 = STAGE_SIZE.x + 14.0;
const RIGHT: f32 = STAGE_SIZE.x + WIDTH - 14.0;

const COMMON_KEYS: Keys = &[
    ("hold R", "rewind"),
    ("P, N", "pause, one step"),
    ("Q, O", "quadtree, outlines"),
    ("F5, F9", "save, load"),
    ("Backspace", "reset"),
    ("Tab, Esc", "scenes, quit"),
];

pub fn draw(
    painter: &mut Painter,
    name: &str,
    status: &Rows,
    stage: &dyn Stage,
    frame_time: Duration,
) {
    painter.fill(
        Rect::new(STAGE_SIZE.x, 0.0, WIDTH, STAGE_SIZE.y),
        palette::PANEL,
    );
    let mut column = Column { painter, top: 0.0 };

    column.heading(&format!("jostle: {name}"));
    for (name, value) in status {
        column.row((name, palette::GREY), (value, palette::WHITE));
    }

    column.heading("time");
    let timings = stage.timings();
    let times = [
        ("update", timings.update),
        ("broad phase", timings.broad_phase),
        ("contacts", timings.contacts),
        ("solve", timings.solve),
        ("pairs", timings.pairs),
        ("callbacks", timings.callbacks),
        ("whole step", timings.total()),
        ("whole frame", frame_time),
    ];
    for (name, time) in times {
        column.row((name, palette::GREY), (&milliseconds(time), palette::WHITE));
    }

    column.heading("keys");
    for (key, action) in stage.keys().iter().chain(COMMON_KEYS) {
        column.row((key, palette::YELLOW), (action, palette::GREY));
    }
}

/// Writes lines down the panel.
struct Column<'a, 'p> {
    painter: &'a mut Painter<'p>,
    top: f32,
}

impl Column<'_, '_> {
    fn heading(&mut self, text: &str) {
        self.top += LINE_HEIGHT * 0.75;
        self.painter.heading([LEFT, self.top], text, palette::TEAL);
        self.top += LINE_HEIGHT * 1.25;
    }

    fn row(&mut self, left: (&str, Color), right: (&str, Color)) {
        self.painter.text([LEFT, self.top], left.0, left.1);
        self.painter
            .text([RIGHT - width_of(right.0), self.top], right.0, right.1);
        self.top += LINE_HEIGHT;
    }
}
