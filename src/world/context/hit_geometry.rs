//! Where and how hard two colliders meet.

use crate::math::{DVec2, Vec2};

pub(crate) const NO_CELL: [u32; 2] = [u32::MAX; 2];

/// The column and row that are touched on each side of a pair.
pub(crate) type Cells = [[u32; 2]; 2];

/// The geometry of a [`Hit`](crate::Hit), told from the first of two colliders.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HitGeometry {
    pub point: Vec2,
    pub normal: Vec2,
    pub depth: f32,
    /// In pixels a step while it is in the step context, and in pixels a second once it is `told`.
    pub speed: f32,
}

impl HitGeometry {
    #[inline(always)]
    pub fn without_point(normal: DVec2, gap: f64, motion: DVec2) -> Self {
        let positive = |value: f64| if value > 0.0 { value as f32 } else { 0.0 };
        Self {
            point: Vec2::ZERO,
            normal: normal.narrow(),
            depth: positive(-gap),
            speed: positive(-normal.dot(motion)),
        }
    }

    /// As the collider on `side` of its candidate pair is told of it.
    #[inline]
    pub fn told(self, side: usize, steps_a_second: f32) -> Self {
        Self {
            normal: if side == 0 {
                self.normal
            } else {
                Vec2::ZERO - self.normal
            },
            speed: self.speed * steps_a_second,
            ..self
        }
    }
}
