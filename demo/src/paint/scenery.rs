//! Pictures that several games share.

use jostle::{Pose, Vec2};
use sdl2::pixels::Color;

use super::{Painter, palette};

const PEAKS: [f32; 3] = [430.0, 560.0, 480.0];
const PEAK_SPACING: f32 = 290.0;
const MOUNTAIN_WIDTH: f32 = 840.0;

impl Painter<'_> {
    /// Draws a range that stands at the height `foot`. It follows the camera part of the way,
    /// which makes it look far off.
    pub fn mountains(&mut self, foot: f32) {
        let view = self.camera.view().grown(MOUNTAIN_WIDTH * 0.5);
        let drift = view.center().x * 0.6;
        let index_at = |x: f32| ((x - drift) / PEAK_SPACING).ceil() as i32;
        for index in index_at(view.min().x)..index_at(view.max().x) {
            let middle = Vec2::new(drift + PEAK_SPACING * index as f32, foot);
            let peak = Vec2::Y * -PEAKS[(index + 2).rem_euclid(3) as usize];
            let half = Vec2::X * (MOUNTAIN_WIDTH * 0.5);
            self.polygon([-half, peak, half].map(|at| middle + at), palette::PANEL);
        }
    }

    /// Draws the cloth of a flag, from the top of its pole.
    pub fn pennant(&mut self, top: Vec2, color: Color) {
        let cloth = [Vec2::ZERO, Vec2::new(28.0, 10.0), Vec2::Y * 20.0];
        self.polygon(cloth.map(|corner| top + corner), color);
    }

    /// Draws two eyes on either side of a point of a face.
    pub fn eyes(&mut self, face: Pose, between: [f32; 2]) {
        for side in [-4.0, 4.0] {
            let eye = face.transform_point(Vec2::from(between) + Vec2::X * side);
            self.disc(eye, 2.5, palette::BACKGROUND);
        }
    }
}
