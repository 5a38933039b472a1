//! The list of scenes.

use jostle::{Rect, Vec2};
use sdl2::keyboard::Keycode;
use sdl2::mouse::MouseButton;

use crate::catalog::ENTRIES;
use crate::input::Input;
use crate::paint::{Painter, palette};
use crate::stage::STAGE_SIZE;

const ROW_SIZE: Vec2 = Vec2::new(660.0, 36.0);
/// Scripts click on the rows, so they stay put however many there are.
const FIRST_ROW: Vec2 = Vec2::new(STAGE_SIZE.x * 0.5, 162.0);

pub struct Menu {
    selected: usize,
}

impl Menu {
    pub fn new(selected: usize) -> Self {
        Self { selected }
    }

    /// Follows the arrows and the mouse, and returns a scene's place once it is chosen.
    pub fn choose(&mut self, input: &Input) -> Option<usize> {
        let count = ENTRIES.len();
        let pointed =
            (0..count).find(|&place| jostle::sdl::contains_point(row(place).into(), input.mouse));
        if input.was_pressed(MouseButton::Left) {
            return pointed;
        }
        if input.mouse_travel != Vec2::ZERO {
            self.selected = pointed.unwrap_or(self.selected);
        }
        let [up, down] =
            [Keycode::Up, Keycode::Down].map(|key| usize::from(input.was_pressed(key)));
        self.selected = (self.selected + count + down - up) % count;
        input.was_pressed(Keycode::Return).then_some(self.selected)
    }

    pub fn draw(&self, painter: &mut Painter) {
        let list = Rect::from_corners(row(0).min(), row(ENTRIES.len() - 1).max());
        painter.fill(list.grown(14.0), palette::STONE);
        painter.fill(list.grown(12.0), palette::PANEL);
        painter.fill(row(self.selected), palette::BACKGROUND);
        for (place, entry) in ENTRIES.iter().enumerate() {
            let is_selected = place == self.selected;
            let color = if is_selected {
                palette::YELLOW
            } else {
                palette::WHITE
            };
            let corner = row(place).min() + Vec2::new(14.0, 10.0);
            painter.heading(corner, entry.name, color);
            painter.text(corner + Vec2::X * 110.0, entry.about, palette::GREY);
        }
    }
}

fn row(place: usize) -> Rect {
    Rect::from_center(FIRST_ROW + Vec2::Y * (place as f32 * ROW_SIZE.y), ROW_SIZE)
}
