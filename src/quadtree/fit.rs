//! Choosing a root for a tree that was given none.

use fearless_simd::prelude::*;

use super::block::{Boxes, LANES};
use crate::math::{Rect, Vec2};

/// Elements looked at to learn where most of them are.
const SAMPLES: usize = 16;

/// Samples ignored at each end of each axis, in case they are themselves outliers.
const TRIMMED: usize = 2;

/// How far from the bulk of the elements an outlier is, in widths of that bulk.
const OUTLIER_DISTANCE: f32 = 8.0;

/// With fewer elements than this, the levels that an outlier adds cost less than looking for it.
const FEW: usize = 256;

/// A square round the rectangles, but for outliers: they would crowd the rest into one deep cell.
#[inline(always)]
pub(super) fn fit_root<S: Simd>(simd: S, rects: &[Rect]) -> Rect {
    let mut extent = extent_within(simd, rects, None);
    if rects.len() >= FEW {
        let window = window_round_bulk(rects);
        if !window.contains(extent) {
            let bulk = extent_within(simd, rects, Some(window));
            extent = if bulk.is_valid() { bulk } else { extent };
        }
    }
    let size = extent.size();
    Rect {
        min: extent.min,
        max: extent.max.max(extent.min + Vec2::splat(size.x.max(size.y))),
    }
}

#[inline(always)]
fn extent_within<S: Simd>(simd: S, rects: &[Rect], window: Option<Rect>) -> Rect {
    let mut all = Boxes::splat(simd, Rect::EMPTY);
    for chunk in rects.chunks(LANES) {
        let mut boxes = Boxes::from_rects(simd, chunk);
        if let Some(Rect { min, max }) = window {
            let inside = (boxes.min_x.simd_ge(min.x) & boxes.max_x.simd_le(max.x))
                & (boxes.min_y.simd_ge(min.y) & boxes.max_y.simd_le(max.y));
            boxes = boxes.only(simd, inside);
        }
        all = all.union(boxes);
    }
    all.extent()
}

fn window_round_bulk(rects: &[Rect]) -> Rect {
    // Steps of the golden ratio do not fall in with the rows of a grid, as even steps may.
    const GOLDEN_STEP: u32 = 0x9E37_79B9;
    let samples: [Rect; SAMPLES] = std::array::from_fn(|i| {
        let fraction = GOLDEN_STEP.wrapping_mul(i as u32 + 1);
        rects[((u64::from(fraction) * rects.len() as u64) >> 32) as usize]
    });
    let ranked = |edge: fn(Rect) -> f32, rank: usize| {
        let mut edges = samples.map(edge);
        *edges.select_nth_unstable_by(rank, f32::total_cmp).1
    };
    let (low, high) = (TRIMMED, SAMPLES - 1 - TRIMMED);
    let bulk = Rect {
        min: Vec2::new(ranked(|r| r.min.x, low), ranked(|r| r.min.y, low)),
        max: Vec2::new(ranked(|r| r.max.x, high), ranked(|r| r.max.y, high)),
    };
    let size = bulk.size();
    bulk.grown(size.x.max(size.y) * OUTLIER_DISTANCE)
}
