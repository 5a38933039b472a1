//! Input written down as text, which plays as SDL events.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};
use sdl2::event::Event;
use sdl2::keyboard::{Keycode, Mod};
use sdl2::mouse::{MouseButton, MouseState, MouseWheelDirection};

use crate::input::Button;

/// Events, each with the frame that it happens in.
///
/// A line is a frame number and one of `mouse X Y`, `wheel NOTCHES`, `press BUTTON`,
/// `release BUTTON` and `tap BUTTON`. A button is `MouseLeft`, `MouseMiddle`, `MouseRight` or
/// SDL's name for a key. `#` starts a comment.
#[derive(Clone, Debug, Default)]
pub struct Script(Vec<(u64, Event)>);

impl Script {
    /// Reads a script from a file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(Error::from);
        text.and_then(|text| text.parse())
            .with_context(|| format!("cannot read the script {}", path.display()))
    }

    /// The events of one frame. The first frame is 0.
    pub fn events_at(&self, frame: u64) -> impl Iterator<Item = &Event> {
        let due = self.0.iter().filter(move |(when, _)| *when == frame);
        due.map(|(_, event)| event)
    }
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut events = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default();
            let words: Vec<&str> = line.split_whitespace().collect();
            if let [frame, action @ ..] = words.as_slice() {
                let place = || format!("line {number}");
                let frame = number_in(frame).with_context(place)?;
                let action = parse_action(action).with_context(place)?;
                events.extend(action.into_iter().map(|event| (frame, event)));
            }
        }
        Ok(Self(events))
    }
}

fn parse_action(words: &[&str]) -> Result<Vec<Event>> {
    let strokes = |name, downs: &[bool]| -> Result<Vec<Event>> {
        let button = button_named(name)?;
        Ok(downs.iter().map(|&down| stroke(button, down)).collect())
    };
    match *words {
        ["mouse", x, y] => Ok(vec![motion(number_in(x)?, number_in(y)?)]),
        ["wheel", notches] => Ok(vec![wheel(number_in(notches)?)]),
        ["press", name] => strokes(name, &[true]),
        ["release", name] => strokes(name, &[false]),
        ["tap", name] => strokes(name, &[true, false]),
        _ => bail!(
            "{:?} is none of: mouse X Y, wheel NOTCHES, press BUTTON, release BUTTON, tap BUTTON",
            words.join(" ")
        ),
    }
}

fn number_in<N: FromStr>(word: &str) -> Result<N> {
    let number = word.parse().ok();
    number.with_context(|| format!("{word:?} is not a whole number in range"))
}

fn button_named(name: &str) -> Result<Button> {
    Ok(match name {
        "MouseLeft" => MouseButton::Left.into(),
        "MouseMiddle" => MouseButton::Middle.into(),
        "MouseRight" => MouseButton::Right.into(),
        _ => Keycode::from_name(name)
            .with_context(|| format!("no key or mouse button is called {name:?}"))?
            .into(),
    })
}

/// Builds one of SDL's events, which all have a time and a window that nothing here reads.
macro_rules! event {
    ($kind:ident { $($fields:tt)* }) => {
        Event::$kind { timestamp: 0, window_id: 0, $($fields)* }
    };
}

fn motion(x: i32, y: i32) -> Event {
    let mousestate = MouseState::from_sdl_state(0);
    event! { MouseMotion { which: 0, mousestate, x, y, xrel: 0, yrel: 0 } }
}

fn wheel(y: i32) -> Event {
    let (direction, precise_y) = (MouseWheelDirection::Normal, y as f32);
    event! { MouseWheel { which: 0, x: 0, y, direction, precise_x: 0.0, precise_y, mouse_x: 0, mouse_y: 0 } }
}

fn stroke(button: Button, is_down: bool) -> Event {
    match button {
        Button::Mouse(mouse_btn) if is_down => {
            event! { MouseButtonDown { which: 0, mouse_btn, clicks: 1, x: 0, y: 0 } }
        }
        Button::Mouse(mouse_btn) => {
            event! { MouseButtonUp { which: 0, mouse_btn, clicks: 1, x: 0, y: 0 } }
        }
        Button::Key(key) if is_down => {
            event! { KeyDown { keycode: Some(key), scancode: None, keymod: Mod::NOMOD, repeat: false } }
        }
        Button::Key(key) => {
            event! { KeyUp { keycode: Some(key), scancode: None, keymod: Mod::NOMOD, repeat: false } }
        }
    }
}
