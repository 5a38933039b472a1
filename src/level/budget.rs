//! How much one load may ask for, so that no file can use up the machine.

use super::fault::Cause;
use crate::limits::MAX_TILES;

/// The most bytes in a map's files together.
pub const MAX_BYTES: usize = 1 << 27;

/// The most cells in a map's tile layers together.
pub const MAX_CELLS: usize = 1 << 24;

/// The most tiles in a map's tilesets together.
pub const MAX_TILESET_TILES: usize = 1 << 18;

/// The most points in one polygon or polyline.
pub const MAX_POINTS: usize = 4_096;

/// The most colliders and tile shapes that one map may give.
pub const MAX_SHAPES: usize = 1 << 20;

/// Bounds the stack.
pub(super) const MAX_DEPTH: usize = 64;

/// Three bytes of JSON make an object, so the size of a file does not bound its memory.
const MAX_MEMORY: usize = 1 << 29;

/// A small file can use a large template, tile or class any number of times.
const MAX_COPIES: usize = 1 << 28;

/// Four for each shape. Splitting a polygon takes time by its corners, however few pieces result.
const MAX_CORNERS: usize = 4 * MAX_SHAPES;

pub(super) struct Budgets {
    pub bytes: Budget,
    pub cells: Budget,
    pub tiles: Budget,
    pub memory: Budget,
    pub copies: Budget,
    pub shapes: Budget,
    pub corners: Budget,
    pub grid_cells: Budget,
}

impl Budgets {
    pub fn new() -> Self {
        Self {
            bytes: Budget::new(MAX_BYTES, "bytes in its files"),
            cells: Budget::new(MAX_CELLS, "cells in its tile layers"),
            tiles: Budget::new(MAX_TILESET_TILES, "tiles in its tilesets"),
            memory: Budget::new(
                MAX_MEMORY,
                "bytes of layers, objects, points and properties",
            ),
            copies: Budget::new(MAX_COPIES, "bytes copied from templates, tiles and classes"),
            shapes: Budget::new(MAX_SHAPES, "shapes"),
            corners: Budget::new(MAX_CORNERS, "corners of large, flat or crossed polygons"),
            grid_cells: Budget::new(MAX_TILES, "cells in its tile maps"),
        }
    }
}

/// Counts something that a file could otherwise ask for without end.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    what: &'static str,
    limit: usize,
    left: usize,
}

impl Budget {
    fn new(limit: usize, what: &'static str) -> Self {
        Self {
            what,
            limit,
            left: limit,
        }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn spend(&mut self, amount: impl TryInto<usize>) -> Result<(), Cause> {
        self.left = (amount.try_into().ok())
            .and_then(|amount| self.left.checked_sub(amount))
            .ok_or_else(|| format!("the map has more than {} {}", self.limit, self.what))?;
        Ok(())
    }

    /// Adds to a list, and spends the item's bytes.
    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), Cause> {
        self.spend(size_of::<T>())?;
        // Left to itself, a list would start with room for four and double past the limit.
        if list.len() == list.capacity() {
            list.reserve_exact(list.len().min(self.left / size_of::<T>().max(1)) + 1);
        }
        list.push(item);
        Ok(())
    }
}

pub(super) fn too_deep() -> Cause {
    format!("elements are nested more than {MAX_DEPTH} deep")
}
