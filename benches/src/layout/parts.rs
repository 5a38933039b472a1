//! What layouts are built from.

use jostle::Vec2;

use crate::engines::{Body, Form, Setup};
use crate::random::Random;

/// The thickness of a bin, in pixels.
pub const WALL: f32 = 20.0;

/// The side of a pyramid's boxes, in pixels.
pub const BRICK: f32 = 20.0;

/// The usual gravity and friction, and no bounce.
pub fn usual() -> Setup {
    Setup {
        gravity: 980.0,
        friction: 0.5,
        ..Setup::default()
    }
}

/// A floor at y = 0 and two walls, by their inner faces.
pub fn bin(left: f32, right: f32, height: f32) -> Vec<Body> {
    vec![
        Body::wall([left - WALL, 0.0], [right + WALL, WALL]),
        Body::wall([left - WALL, -height], [left, 0.0]),
        Body::wall([right, -height], [right + WALL, 0.0]),
    ]
}

/// Touching boxes, row by row from the lower left corner.
pub fn pyramid(corner: [f32; 2], base: usize) -> impl Iterator<Item = Body> {
    (0..base).flat_map(move |row| {
        let first =
            Vec2::from(corner) + Vec2::new(0.5 + row as f32 / 2.0, -0.5 - row as f32) * BRICK;
        let center = move |column| first + Vec2::X * BRICK * column as f32;
        (0..base - row).map(move |column| Body::free(Form::square(BRICK), center(column)))
    })
}

/// Places for bodies, in rows that go up from a corner.
pub struct Rows {
    /// In each row.
    pub columns: usize,
    /// From one place to the next, both ways.
    pub pitch: f32,
    /// The lowest place on the left.
    pub corner: [f32; 2],
}

impl Rows {
    /// Bodies at the first `size` places, each moved to the right by up to a pixel.
    pub fn fill(
        &self,
        size: usize,
        random: &mut Random,
        form: fn(&mut Random) -> Form,
    ) -> Vec<Body> {
        let body = |number: usize| {
            let (column, row) = (number % self.columns, number / self.columns);
            let place =
                Vec2::from(self.corner) + Vec2::new(column as f32, -(row as f32)) * self.pitch;
            Body::free(form(random), place + Vec2::X * random.between(0.0, 1.0))
        };
        (0..size).map(body).collect()
    }
}

/// A circle or a square, with a half size from 3 to 6 px.
pub fn grain(random: &mut Random) -> Form {
    let half = random.between(3.0, 6.0);
    if random.toss() {
        Form::Circle(half)
    } else {
        Form::square(2.0 * half)
    }
}

/// A circle with a radius from 4 to 6 px.
pub fn ball(random: &mut Random) -> Form {
    Form::Circle(random.between(4.0, 6.0))
}
