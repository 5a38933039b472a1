//! F5 and F9, and the notice of how they went.

use std::path::PathBuf;

use sdl2::keyboard::Keycode;
use sdl2::pixels::Color;

use crate::input::Input;
use crate::paint::{LINE_HEIGHT, Painter, palette};
use crate::stage::Stage;

const NOTICE_SECONDS: f32 = 4.0;

pub struct SaveKeys {
    folder: PathBuf,
    notice: Vec<String>,
    color: Color,
    seconds_left: f32,
}

impl SaveKeys {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            notice: Vec::new(),
            color: palette::GREEN,
            seconds_left: 0.0,
        }
    }

    /// A failure is shown and logged, and the game goes on.
    pub fn update(&mut self, stage: &mut dyn Stage, name: &str, input: &Input, seconds: f32) {
        self.seconds_left -= seconds;
        let path = self.folder.join(format!("{name}.jostle"));
        let (outcome, verb, done) = if input.was_pressed(Keycode::F5) {
            (stage.save(&path), "save", "saved")
        } else if input.was_pressed(Keycode::F9) {
            (stage.load(&path), "load", "loaded")
        } else {
            return;
        };
        let path = path.display();
        (self.notice, self.color) = match outcome {
            Ok(()) => (vec![format!("{done} {path}")], palette::GREEN),
            Err(error) => {
                log::error!("cannot {verb} {path}: {error:#}");
                let lines = vec![format!("cannot {verb} {path}"), format!("{error:#}")];
                (lines, palette::RED)
            }
        };
        self.seconds_left = NOTICE_SECONDS;
    }

    pub fn draw(&self, painter: &mut Painter) {
        if self.seconds_left > 0.0 {
            for (line, row) in self.notice.iter().zip(2_u8..) {
                painter.text([16.0, LINE_HEIGHT * f32::from(row)], line, self.color);
            }
        }
    }
}
