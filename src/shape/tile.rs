//! What a cell of a tile map can hold.

use super::{Hull, Shape, Vertices};
use crate::error::Error;
use crate::limits::{MAX_SPEED, check_angle, check_point, check_vector};
use crate::math::{DVec2, Pose, Rotation, Vec2};

/// What fills one cell of a [`TileMap`](super::TileMap).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Tile {
    /// Nothing.
    #[default]
    Empty,
    /// The whole cell.
    Solid,
    /// The cell's top edge, which blocks only what comes from above.
    OneWay,
    /// Ground whose height goes in a straight line across the cell.
    Slope {
        /// The height at the left edge, from 0 (the bottom of the cell) to 1 (its top).
        left: f32,
        /// The height at the right edge.
        right: f32,
    },
    /// Any other shapes, from [`TileMap::create_tile`](super::TileMap::create_tile).
    Custom(CustomTile),
}

/// Names a tile made by [`TileMap::create_tile`](super::TileMap::create_tile), in that map and its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CustomTile(pub(super) u16);

/// One convex shape in a tile.
#[derive(Clone, Debug, PartialEq)]
pub struct TilePart {
    pub(super) shape: Shape,
    pub(super) pose: Pose,
    pub(super) one_way: Vec2,
    pub(super) surface_velocity: Vec2,
}

impl TilePart {
    /// A shape placed relative to the top-left corner of the cell. It may reach outside the cell.
    pub fn new(shape: Shape, pose: impl Into<Pose>) -> Self {
        Self {
            shape,
            pose: pose.into(),
            one_way: Vec2::ZERO,
            surface_velocity: Vec2::ZERO,
        }
    }

    /// Blocks only from the side with this normal, like [`Collider::one_way`](crate::Collider::one_way).
    /// The normal turns with the map, and not with the part's pose.
    #[must_use]
    pub fn one_way(self, normal: impl Into<Vec2>) -> Self {
        let normal = normal.into();
        // One that cannot be given length 1 is kept as NaN, for `create_tile` to refuse.
        let one_way = if normal.length_squared().is_normal() {
            normal / normal.length()
        } else {
            Vec2::splat(f32::NAN)
        };
        Self { one_way, ..self }
    }

    /// Makes it a conveyor, like
    /// [`Collider::with_surface_velocity`](crate::Collider::with_surface_velocity). The velocity
    /// turns with the map, and not with the part's pose.
    #[must_use]
    pub fn with_surface_velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self {
            surface_velocity: velocity.into(),
            ..self
        }
    }

    /// The shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where the shape is, relative to the top-left corner of the cell.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Its hull and its one-way normal, in a map at this rotation.
    pub(super) fn placed(
        &self,
        at: DVec2,
        rotation: Rotation,
        pool: &mut Vertices,
    ) -> (Hull, Vec2) {
        pool.clear();
        let hull = self
            .shape
            .hull(at, rotation.then(Rotation::new(self.pose.angle)), pool);
        (hull, rotation.apply(self.one_way.wide()).narrow())
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.shape.tile_map().is_some() {
            return Err(Error::invalid("tile part", "a tile map", "a convex shape"));
        }
        self.shape.validate()?;
        if !self.one_way.is_finite() {
            return Err(Error::invalid(
                "one-way normal",
                "zero or out of range",
                "a direction",
            ));
        }
        check_vector("surface velocity", self.surface_velocity, MAX_SPEED)?;
        check_point("tile part position", self.pose.position)?;
        check_angle(self.pose.angle)
    }
}
