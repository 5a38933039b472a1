//! Ties the input, the current scene, the menu and the panel together.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sdl2::event::Event;
use sdl2::keyboard::Keycode;

use super::frame_times::{FrameTimes, milliseconds};
use super::menu::Menu;
use super::panel;
use super::save_keys::SaveKeys;
use crate::catalog::ENTRIES;
use crate::input::Input;
use crate::paint::Painter;
use crate::stage::{Rows, Stage};
use crate::viewer::{Source, Viewer};

pub struct App {
    pub frame_times: FrameTimes,
    input: Input,
    /// The current scene's place in the catalog.
    scene: usize,
    /// The level that is shown in place of that scene, until the menu chooses one.
    level: Option<Source>,
    stage: Box<dyn Stage>,
    menu: Option<Menu>,
    save_keys: SaveKeys,
    /// The stage's status at the last [`refresh`](Self::refresh).
    status: Rows,
    has_quit: bool,
}

impl App {
    pub fn new(scene: usize, level: Option<Source>, saves: PathBuf) -> Result<Self> {
        Ok(Self {
            frame_times: FrameTimes::default(),
            input: Input::default(),
            scene,
            stage: start(scene, level.as_ref())?,
            level,
            menu: None,
            save_keys: SaveKeys::new(saves),
            status: Rows::new(),
            has_quit: false,
        })
    }

    pub fn handle(&mut self, event: &Event) {
        self.has_quit |= matches!(event, Event::Quit { .. });
        self.input.handle(event);
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn update(&mut self, seconds: f32) -> Result<()> {
        let name = self.name();
        let input = &mut self.input;
        if input.was_pressed(Keycode::Escape) {
            self.has_quit |= self.menu.take().is_none();
        } else if input.was_pressed(Keycode::Tab) {
            self.menu = self.menu.is_none().then(|| Menu::new(self.scene));
        } else if let Some(menu) = &mut self.menu {
            if let Some(scene) = menu.choose(input) {
                (self.scene, self.stage, self.menu) = (scene, start(scene, None)?, None);
                self.level = None;
                input.release_all();
            }
        } else if input.was_pressed(Keycode::Backspace) {
            self.stage = start(self.scene, self.level.as_ref())?;
        } else {
            self.save_keys
                .update(&mut *self.stage, name, input, seconds);
            self.stage.update(input, seconds)?;
        }
        input.end_frame();
        Ok(())
    }

    pub fn refresh(&mut self) {
        self.status = self.stage.status();
    }

    pub fn draw(&self, painter: &mut Painter) {
        painter.clear();
        self.stage.draw(painter);
        self.save_keys.draw(painter);
        if let Some(menu) = &self.menu {
            menu.draw(painter);
        }
        panel::draw(
            painter,
            self.name(),
            &self.status,
            &*self.stage,
            self.frame_times.mean(),
        );
    }

    pub fn title(&self) -> String {
        let mut title = format!("jostle {}", self.name());
        for (name, value) in self.status.iter().take(2) {
            title += &format!(", {name} {value}");
        }
        title
    }

    pub fn report(&self) -> Rows {
        let mut rows = vec![("scene", self.name().to_owned())];
        rows.extend(self.stage.status());
        rows.push(("last step", milliseconds(self.stage.timings().total())));
        rows.push(("mean frame", milliseconds(self.frame_times.mean())));
        rows.push(("worst frame", milliseconds(self.frame_times.worst())));
        rows
    }

    fn name(&self) -> &'static str {
        match self.level {
            Some(_) => "level",
            None => ENTRIES[self.scene].name,
        }
    }
}

fn start(scene: usize, level: Option<&Source>) -> Result<Box<dyn Stage>> {
    if let Some(source) = level {
        return Ok(Box::new(Viewer::start(source)?));
    }
    let entry = &ENTRIES[scene];
    (entry.start)().with_context(|| format!("cannot start the scene {}", entry.name))
}
