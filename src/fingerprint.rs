//! The hash behind [`Scene::state_hash`](crate::Scene::state_hash).

use crate::math::Vec2;
use crate::shape::{Shape, ShapeKind};

/// A fixed function of 64-bit words. Hashers from elsewhere may differ by platform or version.
#[derive(Default)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    #[inline]
    pub fn word(&mut self, word: u64) {
        let mixed = (self.0.rotate_left(23) ^ word)
            .wrapping_add(1)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = mixed ^ (mixed >> 29);
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = impl Into<f64>>) {
        // Adding zero gives -0 the bits of 0.
        numbers
            .into_iter()
            .for_each(|number| self.word((number.into() + 0.0).to_bits()));
    }

    pub fn points(&mut self, kind: u64, points: &[Vec2]) {
        self.word(kind);
        self.numbers(points.iter().flat_map(|point| [point.x, point.y]));
    }

    pub fn shape(&mut self, shape: &Shape) {
        match shape.kind() {
            ShapeKind::Rect(size) => self.points(0, &[size]),
            ShapeKind::Circle(radius) => self.points(1, &[Vec2::splat(radius)]),
            ShapeKind::Capsule(size) => self.points(2, &[size]),
            ShapeKind::Polygon(corners) => self.points(3, corners),
            ShapeKind::Segment(ends) => self.points(4, &ends),
            ShapeKind::Tiles(map) => {
                self.points(5, &[map.cell_size()]);
                self.numbers([map.columns(), map.rows()]);
                map.digests().into_iter().for_each(|sum| self.word(sum));
            }
        }
    }
}
