//! The window and its loop. A headless run is the same loop on SDL's dummy driver.

mod app;
mod frame_times;
mod menu;
mod panel;
mod save_keys;
mod screenshot;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};
use sdl2::hint::Hint;
use sdl2::render::WindowCanvas;
use sdl2::{EventPump, Sdl};

use crate::paint::Painter;
use crate::script::Script;
use crate::stage::{Rows, STAGE_SIZE};
use crate::viewer::Source;
use app::App;

/// A scripted frame is always one step, so that a script plays the same on every machine.
const SCRIPTED_FRAME: f32 = 1.0 / 60.0;

/// Lets a slow machine run slowly, instead of spending ever longer on catching up.
const LONGEST_FRAME: f32 = 2.0 / 60.0;

/// The counts and gauges visit every body, and nobody can read them at the frame rate.
const FRAMES_PER_STATUS: u64 = 10;

/// What to run, and for how long.
pub struct Options {
    /// The first scene's place in the catalog.
    pub scene: usize,
    /// A level to start in, in place of that scene.
    pub level: Option<Source>,
    /// Input to play.
    pub script: Option<Script>,
    /// Whether to open no window and run at full speed.
    pub is_headless: bool,
    /// How many frames to play before quitting.
    pub frames: Option<u64>,
    /// Where to save the last frame.
    pub screenshot: Option<PathBuf>,
    /// The folder of saved games.
    pub saves: PathBuf,
}

/// Runs the demo until it quits, and returns how things stood then.
pub fn run(options: Options) -> Result<Rows> {
    if options.is_headless {
        sdl2::hint::set_with_priority("SDL_VIDEODRIVER", "dummy", &Hint::Override);
    }
    let sdl = sdl2::init().map_err(Error::msg)?;
    let canvas = open_window(&sdl, options.is_headless).context("cannot open a window")?;
    let events = sdl.event_pump().map_err(Error::msg)?;
    let creator = canvas.texture_creator();
    let mut painter = Painter::new(canvas, &creator);
    let mut app = App::new(options.scene, options.level.clone(), options.saves.clone())?;
    play(&mut app, &mut painter, events, &options)?;
    if let Some(path) = &options.screenshot {
        // What was presented can no longer be read back.
        app.refresh();
        app.draw(&mut painter);
        screenshot::save(painter.finish()?, path)
            .with_context(|| format!("cannot save the screenshot {}", path.display()))?;
    }
    Ok(app.report())
}

fn open_window(sdl: &Sdl, is_headless: bool) -> Result<WindowCanvas> {
    let video = sdl.video().map_err(Error::msg)?;
    if !is_headless && matches!(video.current_video_driver(), "offscreen" | "dummy") {
        bail!("there is no display; try --headless --screenshot FILE.png");
    }
    let (width, height) = ((STAGE_SIZE.x + panel::WIDTH) as u32, STAGE_SIZE.y as u32);
    let mut window = video.window("jostle", width, height);
    let canvas = window
        .position_centered()
        .resizable()
        .build()?
        .into_canvas();
    let canvas = if is_headless {
        canvas.software()
    } else {
        canvas.present_vsync()
    };
    let mut canvas = canvas.build()?;
    canvas.set_logical_size(width, height)?;
    Ok(canvas)
}

fn play(
    app: &mut App,
    painter: &mut Painter,
    mut events: EventPump,
    options: &Options,
) -> Result<()> {
    let shortest_frame = shortest_frame(painter.finish()?);
    let mut previous = Instant::now();
    for frame in 0..options.frames.unwrap_or(u64::MAX) {
        let start = Instant::now();
        let mut seconds = (start - previous).as_secs_f32().min(LONGEST_FRAME);
        previous = start;
        events.poll_iter().for_each(|event| app.handle(&event));
        if let Some(script) = &options.script {
            script.events_at(frame).for_each(|event| app.handle(event));
            seconds = SCRIPTED_FRAME;
        }
        app.update(seconds)?;
        if app.has_quit() {
            break;
        }
        if frame % FRAMES_PER_STATUS == 0 {
            app.refresh();
            painter.finish()?.window_mut().set_title(&app.title())?;
        }
        app.draw(painter);
        // SDL draws its queue when presenting, which in a window also waits for the display.
        painter.finish()?.present();
        app.frame_times.push(start.elapsed());
        if !options.is_headless {
            std::thread::sleep(shortest_frame.saturating_sub(start.elapsed()));
        }
    }
    Ok(())
}

/// Not every driver waits for the display. This is a little short, to leave the pace to one that does.
fn shortest_frame(canvas: &WindowCanvas) -> Duration {
    let mode = canvas.window().display_mode();
    let refresh_rate = mode.map_or(0, |mode| mode.refresh_rate).max(60);
    Duration::from_secs_f64(0.97 / f64::from(refresh_rate))
}
