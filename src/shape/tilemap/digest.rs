//! A hash of all of a map's cells that is kept up to date, so that nothing has to read them.

use crate::fingerprint::Fingerprint;
use crate::math::Vec2;
use crate::shape::{Tile, TilePart};

/// The sum of a hash for each cell. So it depends on what the cells hold, and not on how they
/// came to hold it. A cell that holds zero adds nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Digest(pub u64);

impl Digest {
    pub fn replace(&mut self, index: usize, before: u64, after: u64) {
        self.0 = (self.0.wrapping_sub(term(index, before))).wrapping_add(term(index, after));
    }
}

fn term(index: usize, value: u64) -> u64 {
    if value == 0 {
        return 0;
    }
    let mut hash = Fingerprint::default();
    // The last round keeps the differences between neighbours from cancelling in the sum.
    for word in [index as u64, value, 0] {
        hash.word(word);
    }
    hash.0
}

/// What a cell with this tile holds, for a digest. Its place in the palette does not count.
pub(super) fn tile_hash(tile: Tile, parts: &[TilePart]) -> u64 {
    let mut hash = Fingerprint::default();
    for part in parts {
        hash.shape(&part.shape);
        let kind = u64::from(tile == Tile::Solid);
        hash.points(kind, &[part.pose.position, part.one_way]);
        hash.numbers([part.pose.angle]);
        if part.surface_velocity != Vec2::ZERO {
            hash.points(2, &[part.surface_velocity]);
        }
    }
    hash.0
}
