//! One tile's shapes, placed as the editor draws the tile.

use std::rc::Rc;

use super::Context;
use super::marks::{Labels, Marks, Policy, Subject};
use super::outline::{self, Frame, Part};
use crate::Vec2;
use crate::level::fault::{Cause, quote};
use crate::level::model::{Object, Outline, PlacedTile, Tile, Tileset};
use crate::level::warning::Topic;

/// What looking at one shape of a tile counts as, in bytes copied, whether or not it collides.
const SHAPE_WEIGHT: usize = 16;

/// What the file says of a tile. It is read once, however often the tile is used.
pub(super) struct TileMarks {
    /// The tile's over the tileset's.
    tile: Marks,
    /// The class is apart, because an object's own class replaces it.
    class: Marks,
    /// One for each of its shapes.
    shapes: Vec<Marks>,
}

/// A tile of a tileset, with the way that it is flipped.
pub(super) struct Stamp<'a> {
    pub tileset: &'a Tileset,
    pub tile: Option<&'a Tile>,
    placed: PlacedTile,
    marks: Rc<TileMarks>,
}

impl<'a> Stamp<'a> {
    pub fn new(placed: PlacedTile, context: &mut Context<'a>) -> Self {
        let PlacedTile { id, .. } = placed;
        let tileset = &context.tilesets[placed.tileset];
        let tile = tileset.tiles.get(&id);
        if tile.is_none() && tileset.count.is_some_and(|count| id >= count) {
            context.warn(Topic::MissingTile, || {
                let name = quote(&tileset.name);
                format!("tileset {name} has no tile {id}, so it counts as one with no shapes")
            });
        }
        let known = context.tile_marks.get(&(placed.tileset, id)).cloned();
        let marks = known.unwrap_or_else(|| Rc::new(read_marks(placed, context)));
        if tile.is_some() {
            (context.tile_marks).insert((placed.tileset, id), marks.clone());
        }
        Self {
            tileset,
            tile,
            placed,
            marks,
        }
    }

    pub fn tag(&self) -> Option<u64> {
        self.marks.tile.settings.tag
    }

    /// The size of its picture as the file gives it, which may be 0.
    pub fn given_size(&self) -> Vec2 {
        (self.tile.and_then(|tile| tile.size)).unwrap_or(self.tileset.tile_size)
    }

    /// The size of its picture, in which its shapes are drawn.
    pub fn size(&self) -> Vec2 {
        given_or(self.given_size(), self.tileset.tile_size)
    }

    /// Its parts in a layer, from the top-left corner of its cell.
    pub fn parts_in_cell(
        &self,
        cell: Vec2,
        layer: &Marks,
        context: &mut Context<'_>,
    ) -> Result<Vec<Part>, Cause> {
        let size = match self.tileset.fits_cell {
            true => cell,
            false => self.size(),
        };
        let frame = self.frame(Vec2::Y * cell.y, size);
        let filled = match context.policy {
            Policy::EveryShape => (self.size(), frame),
            _ => {
                let [x, y] = [Vec2::X, Vec2::Y].map(|axis| self.flip(axis));
                let (origin, size) = (cell * 0.5, self.swap(cell));
                (size, Frame { origin, x, y }.around(Frame::at(size * -0.5)))
            }
        };
        self.parts(frame, filled, [&self.marks.class, layer], context)
    }

    /// Its parts as an object of this size, from the object's centre.
    pub fn parts_in_object(
        &self,
        (object, size): (&Object, Vec2),
        [own, layer]: [&Marks; 2],
        context: &mut Context<'_>,
    ) -> Result<Vec<Part>, Cause> {
        let frame = self.frame(Vec2::new(-size.x, size.y) * 0.5, size);
        let own = match object.class.is_empty() {
            true => &own.or(&self.marks.class),
            false => own,
        };
        self.parts(frame, (self.size(), frame), [own, layer], context)
    }

    /// `filled` is the box that stands in for shapes if it has none. What is set `over` the tile
    /// wins against its own marks, and what is set `under` it does not.
    fn parts(
        &self,
        frame: Frame,
        filled: (Vec2, Frame),
        [over, under]: [&Marks; 2],
        context: &mut Context<'_>,
    ) -> Result<Vec<Part>, Cause> {
        let (user, under) = (over.or(under), self.marks.tile.or(under));
        let shapes = self.tile.map_or(&[][..], |tile| &tile.shapes);
        context.budgets.copies.spend(shapes.len() * SHAPE_WEIGHT)?;
        // Points in a tile mark things such as a muzzle, and are no shapes.
        let has_shapes = shapes.iter().any(|shape| match context.policy {
            Policy::EveryShape => !matches!(shape.outline, Outline::Point),
            _ => shape.is_shape(),
        });

        let mut parts = Vec::new();
        let mut add = |subject, marks: Marks, outline, frame: Frame| {
            if let Some(behaviour) = context.decide(subject, &marks.unless_off(&user))? {
                if !frame.origin.is_finite() {
                    return Err(
                        "its size or its position is not in the file, or is not finite".into(),
                    );
                }
                parts.extend(outline::parts(outline, frame, behaviour, context)?);
            }
            Ok(())
        };
        let locate = |cause: Cause| {
            let (id, name) = (self.placed.id, quote(&self.tileset.name));
            format!("tile {id} of tileset {name}: {cause}")
        };
        let marked = shapes.iter().zip(&self.marks.shapes);
        for (shape, marks) in marked.filter(|(shape, _)| shape.is_shape()) {
            let frame = frame.around(Frame::turned(shape.position, shape.angle));
            let (marks, outline) = (over.or(marks).or(&under), (&shape.outline, shape.size));
            add(Subject::TileShape, marks, outline, frame).map_err(locate)?;
        }
        if !has_shapes {
            let outline = (&Outline::Rect, filled.0);
            add(Subject::PlainTile, over.or(&under), outline, filled.1).map_err(locate)?;
        }
        Ok(parts)
    }

    /// Places its picture when that is drawn at `size` from the bottom-left `corner`.
    fn frame(&self, corner: Vec2, size: Vec2) -> Frame {
        let picture = self.size();
        let mut scale = Vec2::new(size.x / picture.x, size.y / picture.y);
        if self.tileset.keeps_aspect {
            scale = Vec2::new(1.0, 1.0) * scale.x.min(scale.y);
        }
        let [x, y] = [Vec2::X * scale.x, Vec2::Y * scale.y].map(|axis| self.flip(axis));
        // The tileset's offset is scaled with the tile, but not flipped.
        let offset = self.tileset.offset;
        let shift = Vec2::new(offset.x * scale.x, offset.y * scale.y);
        let half = self.swap(size) * 0.5;
        let origin = corner + shift + Vec2::new(half.x, -half.y);
        Frame { origin, x, y }.around(Frame::at(picture * -0.5))
    }

    fn flip(&self, vector: Vec2) -> Vec2 {
        let [_, across, down] = (self.placed.flips).map(|is_set| if is_set { -1.0 } else { 1.0 });
        let swapped = self.swap(vector);
        Vec2::new(swapped.x * across, swapped.y * down)
    }

    fn swap(&self, vector: Vec2) -> Vec2 {
        match self.placed.flips {
            [true, ..] => Vec2::new(vector.y, vector.x),
            _ => vector,
        }
    }
}

/// A size, with `fallback` for a side that is 0.
pub(super) fn given_or(size: Vec2, fallback: Vec2) -> Vec2 {
    let side = |given: f32, fallback: f32| if given == 0.0 { fallback } else { given };
    Vec2::new(side(size.x, fallback.x), side(size.y, fallback.y))
}

fn read_marks(placed: PlacedTile, context: &Context<'_>) -> TileMarks {
    let tileset = &context.tilesets[placed.tileset];
    let mut shared = context.tileset_marks[placed.tileset].clone();
    if tileset.is_int_grid {
        let number = context.marks(Labels {
            values: &[placed.id.to_string()],
            ..Labels::default()
        });
        shared = number.or(&shared);
        shared.settings.tag = Some(placed.id.into());
    }
    let blank = Tile::default();
    let tile = tileset.tiles.get(&placed.id).unwrap_or(&blank);
    let [own, group] = [&tile.properties, &tile.group_properties].map(|properties| {
        context.marks(Labels {
            values: &tile.values,
            properties: Some(properties),
            ..Labels::default()
        })
    });
    let shape_marks = |shape| {
        context.marks(Labels {
            is_tile_shape: true,
            ..Labels::of(shape)
        })
    };
    TileMarks {
        tile: own.or(&group.conventional_only(context.policy)).or(&shared),
        class: context.marks(Labels {
            class: &tile.class,
            ..Labels::default()
        }),
        shapes: tile.shapes.iter().map(shape_marks).collect(),
    }
}
