//! Shapes, and the pure tests between them.
//!
//! A [`Shape`] is what the user describes. Placing it gives one convex [`Hull`], or one for each
//! cell of a tile map. Every test between two hulls is then one point against one
//! [`MinkowskiDifference`].

mod difference;
mod edge;
mod hull;
mod manifold;
mod mass;
mod nearest;
mod outline;
mod polygon;
mod ring;
#[cfg(feature = "serde")]
mod saving;
mod tile;
mod tilemap;

use std::sync::Arc;

pub(crate) use difference::{Impact, MinkowskiDifference, Separation};
pub(crate) use hull::{Convex, Hull, Vertices};
pub(crate) use manifold::{ContactPoint, Core, Corner, Feature, Manifold};
pub(crate) use mass::MassProperties;
pub use tile::{CustomTile, Tile, TilePart};
pub use tilemap::TileMap;

use crate::error::Error;
use crate::limits::{check_point, check_size};
use crate::math::{DVec2, Pose, Rect, Rotation, Vec2};

/// A box, circle, capsule, convex polygon, segment or tile map. Cheap to clone.
///
/// Making one never fails. It is checked when it is added to a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Rect(Vec2),
    Circle(f32),
    Capsule(Vec2),
    Polygon(Arc<polygon::Polygon>),
    Segment(Arc<[Vec2; 2]>),
    Tiles(Arc<TileMap>),
}

/// What a [`Shape`] is, for drawing it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind<'a> {
    /// A box of this width and height.
    Rect(Vec2),
    /// A circle of this radius.
    Circle(f32),
    /// A capsule of this width and height.
    Capsule(Vec2),
    /// A convex polygon with these corners, clockwise on screen.
    Polygon(&'a [Vec2]),
    /// A line between these two points.
    Segment([Vec2; 2]),
    /// A tile map.
    Tiles(&'a TileMap),
}

/// One convex part of a placed shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ConvexPart {
    pub hull: Hull,
    /// Column and row, if this is part of a tile map.
    pub cell: Option<[u32; 2]>,
    /// Which of the cell's shapes it is.
    pub number: u32,
    /// The normal of the only side that blocks, or zero.
    pub one_way: Vec2,
    /// That of a tile, turned as its map is.
    pub surface_velocity: Vec2,
}

impl Shape {
    /// A box, centred on its position.
    pub fn rect(width: f32, height: f32) -> Self {
        Self(Form::Rect(Vec2::new(width, height)))
    }

    /// A circle, centred on its position.
    pub fn circle(radius: f32) -> Self {
        Self(Form::Circle(radius))
    }

    /// A box with its two shorter sides fully rounded. The size includes the round ends.
    pub fn capsule(width: f32, height: f32) -> Self {
        Self(Form::Capsule(Vec2::new(width, height)))
    }

    /// A convex polygon, in either winding. The points are relative to its position.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let points = points.into_iter().map(Into::into);
        Self(Form::Polygon(Arc::new(polygon::Polygon::new(points))))
    }

    /// A line with no thickness. The ends are relative to its position. On a dynamic body it keeps
    /// 0.03 px from what blocks it.
    pub fn segment(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self(Form::Segment(Arc::new([from.into(), to.into()])))
    }

    /// A whole tile map, with its top-left corner on its position.
    pub fn tiles(map: TileMap) -> Self {
        Self(Form::Tiles(Arc::new(map)))
    }

    /// What this shape is, with its dimensions.
    pub fn kind(&self) -> ShapeKind<'_> {
        match &self.0 {
            Form::Rect(size) => ShapeKind::Rect(*size),
            Form::Circle(radius) => ShapeKind::Circle(*radius),
            Form::Capsule(size) => ShapeKind::Capsule(*size),
            Form::Polygon(polygon) => ShapeKind::Polygon(polygon.corners()),
            Form::Segment(ends) => ShapeKind::Segment(**ends),
            Form::Tiles(map) => ShapeKind::Tiles(map),
        }
    }

    /// The upright rectangle round this shape when it is placed at `pose`.
    pub fn bounds(&self, pose: impl Into<Pose>) -> Rect {
        let pose = pose.into();
        self.bounds_at(pose.position, Rotation::new(pose.angle))
    }

    pub(crate) fn bounds_at(&self, position: Vec2, rotation: Rotation) -> Rect {
        let hull = self.hull(DVec2::ZERO, rotation, &mut Vertices::new());
        Rect::from_center(position + hull.offset, hull.extent() * 2.0)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match &self.0 {
            Form::Rect(size) | Form::Capsule(size) => {
                check_size("width", size.x)?;
                check_size("height", size.y)
            }
            Form::Circle(radius) => check_size("radius", *radius),
            Form::Polygon(polygon) => polygon.validate(),
            Form::Segment(ends) => {
                ends.iter()
                    .try_for_each(|end| check_point("segment end", *end))?;
                check_size("segment length", (ends[1] - ends[0]).length())
            }
            Form::Tiles(_) => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn tile_map(&self) -> Option<&TileMap> {
        match &self.0 {
            Form::Tiles(map) => Some(map),
            _ => None,
        }
    }

    /// Copies the map first if a snapshot shares it.
    pub(crate) fn tile_map_mut(&mut self) -> Option<&mut TileMap> {
        match &mut self.0 {
            Form::Tiles(map) => Some(Arc::make_mut(map)),
            _ => None,
        }
    }

    /// How far the core, which a radius may round, gets from the shape's position.
    pub(crate) fn core_radius(&self) -> f64 {
        let furthest = |points: &[Vec2]| {
            let distances = points.iter().map(|point| point.wide().length_squared());
            distances.fold(0.0, f64::max).sqrt()
        };
        match &self.0 {
            Form::Circle(_) => 0.0,
            Form::Rect(size) => 0.5 * size.wide().length(),
            Form::Capsule(size) => 0.5 * f64::from((size.x - size.y).abs()),
            Form::Polygon(polygon) => furthest(polygon.corners()),
            Form::Segment(ends) => furthest(&**ends),
            Form::Tiles(map) => {
                2.0 * map
                    .hull(DVec2::ZERO, Rotation::NONE)
                    .extent()
                    .wide()
                    .length()
            }
        }
    }

    /// The hull of an unturned box or circle, and `None` for any other shape.
    #[inline(always)]
    pub(crate) fn plain_hull(&self, offset: Vec2) -> Option<Hull> {
        match self.0 {
            Form::Circle(radius) => Some(Hull::upright(offset.wide(), Vec2::ZERO, radius)),
            Form::Rect(size) => Some(Hull::upright(offset.wide(), size * 0.5, 0.0)),
            _ => None,
        }
    }

    /// Turns the shape and moves it by `offset`. A tile map gives the box round all its cells.
    #[inline(always)]
    pub(crate) fn hull(&self, offset: DVec2, rotation: Rotation, pool: &mut Vertices) -> Hull {
        match self.0 {
            Form::Circle(radius) => Hull::upright(offset, Vec2::ZERO, radius),
            Form::Rect(size) if rotation == Rotation::NONE => {
                Hull::upright(offset, size * 0.5, 0.0)
            }
            _ => self.general_hull(offset, rotation, pool),
        }
    }

    fn general_hull(&self, offset: DVec2, rotation: Rotation, pool: &mut Vertices) -> Hull {
        match &self.0 {
            Form::Circle(radius) => Hull::upright(offset, Vec2::ZERO, *radius),
            Form::Rect(size) => Hull::rounded_box(offset, *size * 0.5, 0.0, rotation, pool),
            Form::Capsule(size) => {
                let radius = size.x.min(size.y) * 0.5;
                Hull::rounded_box(
                    offset,
                    *size * 0.5 - Vec2::splat(radius),
                    radius,
                    rotation,
                    pool,
                )
            }
            Form::Polygon(polygon) => Hull::polygon(offset, polygon.corners(), 0.0, rotation, pool),
            Form::Segment(ends) => Hull::polygon(offset, &**ends, 0.0, rotation, pool),
            Form::Tiles(map) => map.hull(offset, rotation),
        }
    }

    /// Visits the convex parts of the placed shape that may reach into `region`, which is a
    /// centre and half-extents in the same frame as `offset`.
    pub(crate) fn for_each_part(
        &self,
        offset: DVec2,
        rotation: Rotation,
        region: (DVec2, DVec2),
        visit: &mut dyn FnMut(ConvexPart, &Vertices),
    ) {
        match self.tile_map() {
            Some(map) => map.for_each_part(offset, rotation, region, visit),
            None => {
                let mut pool = Vertices::new();
                let hull = self.hull(offset, rotation, &mut pool);
                visit(
                    ConvexPart {
                        hull,
                        cell: None,
                        number: 0,
                        one_way: Vec2::ZERO,
                        surface_velocity: Vec2::ZERO,
                    },
                    &pool,
                );
            }
        }
    }
}
