//! One tile's shapes, placed as Tiled draws the tile.

use tiled::{FillMode, ObjectShape, TileData, Tileset};

use super::Cause;
use super::outline::{self, Frame, Part};
use super::settings::Settings;
use crate::{CollisionManager, Vec2};

/// A tile of a tileset, with the way that it is flipped.
pub(super) struct Stamp<'a> {
    pub tileset: &'a Tileset,
    pub tile: tiled::Tile<'a>,
    /// The tile's settings over the tileset's.
    pub settings: Settings,
    id: u32,
    /// Across the diagonal, then left to right, then top to bottom.
    flips: [bool; 3],
}

impl<'a> Stamp<'a> {
    pub fn new(
        tileset: &'a Tileset,
        id: u32,
        flips: [bool; 3],
        manager: &CollisionManager,
    ) -> Result<Self, Cause> {
        let tile = (tileset.get_tile(id))
            .ok_or_else(|| format!("tileset {:?} has no tile {id}", tileset.name))?;
        let [own, shared] = [&tile.properties, &tileset.properties]
            .map(|properties| Settings::read(properties, manager))
            .map(|settings| settings.map_err(|cause| locate(tileset, id, cause)));
        Ok(Self {
            settings: own?.or(shared?),
            tileset,
            tile,
            id,
            flips,
        })
    }

    /// The size of its picture, in which its shapes are drawn.
    pub fn size(&self) -> Vec2 {
        match self.tile.image_rect {
            Some(rect) => Vec2::new(rect.width as f32, rect.height as f32),
            None => Vec2::new(
                self.tileset.tile_width as f32,
                self.tileset.tile_height as f32,
            ),
        }
    }

    /// Its parts when it is drawn at `size` from the bottom-left `corner`. What is set `over` the
    /// tile wins against its own settings, and what is set `under` it does not.
    pub fn parts(
        &self,
        (corner, size): (Vec2, Vec2),
        [over, under]: [Settings; 2],
        manager: &CollisionManager,
    ) -> Result<Vec<Part>, Cause> {
        if over.or(under).is_off() {
            return Ok(Vec::new());
        }
        let (frame, under) = (self.frame(corner, size), self.settings.or(under));
        let mut parts = Vec::new();
        let mut add = |outline: &ObjectShape, frame: Frame, settings: Settings| {
            if !settings.is_off() && !frame.origin.is_finite() {
                return Err("the size of its image is not in the file".into());
            }
            parts.extend(outline::parts(outline, frame, settings)?);
            Ok(())
        };
        let mut has_shapes = false;
        for drawn in drawn_shapes(&self.tile) {
            has_shapes = true;
            let own = Frame::turned(Vec2::new(drawn.x, drawn.y), drawn.rotation.to_radians());
            Settings::read(&drawn.properties, manager)
                .and_then(|set| add(&drawn.shape, frame.around(own), over.or(set).or(under)))
                .map_err(|cause| locate(self.tileset, self.id, cause))?;
        }
        if !has_shapes && over.or(under).asks_for_collision() {
            let [width, height] = self.size().into();
            add(&ObjectShape::Rect { width, height }, frame, over.or(under))
                .map_err(|cause| locate(self.tileset, self.id, cause))?;
        }
        Ok(parts)
    }

    fn frame(&self, corner: Vec2, size: Vec2) -> Frame {
        let picture = self.size();
        let mut scale = Vec2::new(size.x / picture.x, size.y / picture.y);
        if self.tileset.fill_mode == FillMode::PreserveAspectFit {
            scale = Vec2::new(1.0, 1.0) * scale.x.min(scale.y);
        }
        let [is_diagonal, is_mirrored, is_upside_down] = self.flips;
        let swap = |vector: Vec2| match is_diagonal {
            true => Vec2::new(vector.y, vector.x),
            false => vector,
        };
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        let [x, y] = [Vec2::X * scale.x, Vec2::Y * scale.y]
            .map(swap)
            .map(|axis| Vec2::new(axis.x * sign(is_mirrored), axis.y * sign(is_upside_down)));
        // The tileset's offset is scaled with the tile, but not flipped.
        let shift = Vec2::new(
            self.tileset.offset_x as f32 * scale.x,
            self.tileset.offset_y as f32 * scale.y,
        );
        let half = swap(size) * 0.5;
        let origin = corner + shift + Vec2::new(half.x, -half.y);
        Frame { origin, x, y }.around(Frame::at(picture * -0.5))
    }
}

/// Points in a tile mark things such as a muzzle, and are no shapes.
fn drawn_shapes(tile: &TileData) -> impl Iterator<Item = &tiled::ObjectData> {
    let drawn = tile.collision.iter().flat_map(|group| group.object_data());
    drawn.filter(|object| !matches!(object.shape, ObjectShape::Point(..)))
}

fn locate(tileset: &Tileset, id: u32, cause: Cause) -> Cause {
    format!("tile {id} of tileset {:?}: {cause}", tileset.name)
}
