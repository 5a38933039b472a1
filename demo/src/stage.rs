//! What every scene shares: pausing, single steps, rewinding, saving and the debug overlays.

use std::path::Path;

use anyhow::{Error, Result};
use jostle::sdl::DebugDraw;
use jostle::{Camera, Scene, Timings, Vec2};
use sdl2::keyboard::Keycode;

use crate::history::History;
use crate::input::Input;
use crate::paint::{Painter, palette};
use crate::saves::{self, Resume};

/// The part of the window that shows the scene, to the left of the panel.
pub const STAGE_SIZE: Vec2 = Vec2::new(1024.0, 720.0);

/// Keys, each with what it does.
pub type Keys = &'static [(&'static str, &'static str)];

/// Names, each with a value.
pub type Rows = Vec<(&'static str, String)>;

/// A game's own state, which is the `G` of its scene. A clone is part of a snapshot.
pub trait Game: Resume {
    /// Its controls, for the panel.
    const KEYS: Keys;

    /// Reads the input, once a frame and before the steps.
    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, seconds: f32) -> Result<()>;

    /// Draws one frame.
    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter);

    /// How it is going. The first two rows also make the window's title.
    fn status(&self, scene: &Scene<Self>) -> Rows;
}

/// A [`Play`] of any game.
pub trait Stage {
    /// Plays one frame.
    fn update(&mut self, input: &Input, seconds: f32) -> Result<()>;

    /// Writes the game to a file. If that fails, the file is as it was.
    fn save(&self, path: &Path) -> Result<()>;

    /// Goes on from such a file. If that fails, the game is as it was.
    fn load(&mut self, path: &Path) -> Result<()>;

    /// Draws the game and the overlays.
    fn draw(&self, painter: &mut Painter);

    /// The game's controls.
    fn keys(&self) -> Keys;

    /// The game's status and the scene's counts.
    fn status(&self) -> Rows;

    /// How long the last step took.
    fn timings(&self) -> Timings;
}

/// A game being played.
pub struct Play<G> {
    /// Its world.
    pub scene: Scene<G>,
    /// Its own state.
    pub game: G,
    /// The hash of the scene as it started.
    origin: u64,
    history: History<G>,
    is_paused: bool,
    is_rewinding: bool,
    shows_quadtree: bool,
    shows_colliders: bool,
}

impl<G: Game> Play<G> {
    /// Starts a game, running and with no overlays.
    pub fn new(scene: Scene<G>, game: G) -> Self {
        Self {
            origin: scene.state_hash(),
            scene,
            game,
            history: History::default(),
            is_paused: false,
            is_rewinding: false,
            shows_quadtree: false,
            shows_colliders: false,
        }
    }
}

impl<G: Game> Stage for Play<G> {
    fn update(&mut self, input: &Input, seconds: f32) -> Result<()> {
        let Self { scene, game, .. } = self;
        let wants_one_step = input.was_pressed(Keycode::N);
        self.is_paused = wants_one_step || self.is_paused != input.was_pressed(Keycode::P);
        self.shows_quadtree ^= input.was_pressed(Keycode::Q);
        self.shows_colliders ^= input.was_pressed(Keycode::O);
        self.is_rewinding = input.is_held(Keycode::R);
        if self.is_rewinding {
            self.history.rewind(scene, game, seconds);
            return Ok(());
        }
        self.history.record(scene, game);
        game.control(scene, input, seconds)?;
        if wants_one_step {
            scene.step(game);
        } else if !self.is_paused {
            scene.update(seconds, game);
        }
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<()> {
        saves::write(path, self.origin, &self.scene, &self.game)
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        saves::read(path, self.origin, &mut self.scene, &mut self.game)?;
        // Its snapshots are not this game's past.
        self.history = History::default();
        Ok(())
    }

    fn draw(&self, painter: &mut Painter) {
        let fixed = Camera::new(STAGE_SIZE * 0.5, STAGE_SIZE);
        painter.look_through(self.scene.draw_camera().unwrap_or(fixed));
        self.game.draw(&self.scene, painter);
        let overlay = DebugDraw::default()
            .with_quadtree(self.shows_quadtree)
            .with_colliders(self.shows_colliders)
            .with_joints(self.shows_colliders)
            .with_contacts(self.shows_colliders);
        painter.on_canvas(|canvas| overlay.draw(canvas, &self.scene).map_err(Error::msg));
        if self.is_rewinding || self.is_paused {
            let notice = if self.is_rewinding {
                "<< rewinding"
            } else {
                "paused"
            };
            painter.heading([16.0, 12.0], notice, palette::YELLOW);
        }
    }

    fn keys(&self) -> Keys {
        G::KEYS
    }

    fn status(&self) -> Rows {
        let mut rows = self.game.status(&self.scene);
        rows.push(("pairs", self.scene.collision().pair_count().to_string()));
        rows
    }

    fn timings(&self) -> Timings {
        self.scene.timings()
    }
}
