//! The hulls of a tile map that is placed in the world.

use std::ops::Range;

use super::TileMap;
use crate::math::{DVec2, Rotation};
use crate::shape::{ConvexPart, Hull, Vertices};
use crate::tolerances::CELL_ROUNDING;

impl TileMap {
    /// The upright box round a block of cells, with all that may hang over its sides.
    pub(crate) fn block_hull(
        &self,
        columns: Range<u32>,
        rows: Range<u32>,
        offset: DVec2,
        rotation: Rotation,
    ) -> Hull {
        let (min, max) = (
            self.corner(columns.start, rows.start),
            self.corner(columns.end, rows.end),
        );
        let half = rotated_half((max - min) * 0.5 + self.overhang.wide(), rotation);
        Hull::upright(
            offset + rotation.apply((min + max) * 0.5),
            half.narrow(),
            0.0,
        )
    }

    pub(in crate::shape) fn hull(&self, offset: DVec2, rotation: Rotation) -> Hull {
        self.block_hull(0..self.columns, 0..self.rows, offset, rotation)
    }

    /// The top-left corner of a cell, in the map's frame.
    #[inline]
    pub(in crate::shape) fn corner(&self, column: u32, row: u32) -> DVec2 {
        let size = self.cell_size.wide();
        DVec2::new(size.x * f64::from(column), size.y * f64::from(row))
    }

    #[inline(always)]
    pub(crate) fn for_each_part(
        &self,
        offset: DVec2,
        rotation: Rotation,
        (center, half): (DVec2, DVec2),
        mut visit: impl FnMut(ConvexPart, &Vertices),
    ) {
        let is_rotated = rotation != Rotation::NONE;
        let (center, half) = if is_rotated {
            (
                rotation.inverse().apply(center - offset),
                rotated_half(half, rotation),
            )
        } else {
            (center - offset, half)
        };
        let half = half + self.overhang.wide();
        let span = |center: f64, half: f64, size: f32, count: u32| {
            // The casts saturate. The low end steps back so that a cell that only touches is kept.
            let first = ((center - half) / f64::from(size) - CELL_ROUNDING) as u32;
            first..(((center + half) / f64::from(size) + 1.0) as u32).min(count)
        };
        let columns = span(center.x, half.x, self.cell_size.x, self.columns);
        let (palette, mut pool) = (self.palette.as_slice(), Vertices::new());
        for row in span(center.y, half.y, self.cell_size.y, self.rows) {
            let (start, mut next) = ((row * self.columns) as usize, columns.start);
            while next < columns.end {
                let cells = (self.cells).run(start + next as usize..start + columns.end as usize);
                // The palette starts with the empty tile.
                for (column, &entry) in (next..).zip(cells).filter(|&(_, &entry)| entry != 0) {
                    let parts = &*palette[usize::from(entry)].parts;
                    for (index, part) in (0..).zip(parts) {
                        let at = self.corner(column, row) + part.pose.position.wide();
                        let plain = part.shape.plain_hull((offset + at).narrow());
                        let (hull, one_way) = match plain
                            .filter(|_| !is_rotated && part.pose.angle == 0.0)
                        {
                            Some(hull) => (hull, part.one_way),
                            None => part.placed(offset + rotation.apply(at), rotation, &mut pool),
                        };
                        visit(
                            ConvexPart {
                                hull,
                                cell: Some([column, row]),
                                number: index,
                                one_way,
                                surface_velocity: if is_rotated {
                                    rotation.apply(part.surface_velocity.wide()).narrow()
                                } else {
                                    part.surface_velocity
                                },
                            },
                            &pool,
                        );
                    }
                }
                next += cells.len() as u32;
            }
        }
    }
}

/// The half-extents of the upright box round a turned one.
#[inline]
fn rotated_half(half: DVec2, rotation: Rotation) -> DVec2 {
    rotation.apply(DVec2::X).abs() * half.x + rotation.apply(DVec2::Y).abs() * half.y
}
