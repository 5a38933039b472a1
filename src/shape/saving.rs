//! Shapes as records.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Form, Shape, TileMap, TilePart};
use crate::error::Error;
use crate::format::{check_direction, records};
use crate::math::{Pose, Vec2};

impl Shape {
    pub(crate) fn save(&self) -> records::Shape {
        records::Shape::Convex(match &self.0 {
            Form::Rect(size) => records::Convex::Rect(*size),
            Form::Circle(radius) => records::Convex::Circle(*radius),
            Form::Capsule(size) => records::Convex::Capsule(*size),
            Form::Polygon(polygon) => records::Convex::Polygon(polygon.corners().to_vec()),
            Form::Segment(ends) => records::Convex::Segment(**ends),
            Form::Tiles(map) => return records::Shape::Tiles(Box::new(map.save())),
        })
    }

    pub(crate) fn load(record: &records::Shape) -> Result<Self, Error> {
        match record {
            records::Shape::Convex(convex) => Self::load_convex(convex),
            records::Shape::Tiles(map) => TileMap::load(map).map(Self::tiles),
        }
    }

    fn load_convex(record: &records::Convex) -> Result<Self, Error> {
        let shape = match *record {
            records::Convex::Rect(size) => Self::rect(size.x, size.y),
            records::Convex::Circle(radius) => Self::circle(radius),
            records::Convex::Capsule(size) => Self::capsule(size.x, size.y),
            records::Convex::Polygon(ref corners) => Self::polygon(corners.iter().copied()),
            records::Convex::Segment([from, to]) => Self::segment(from, to),
        };
        shape.validate().map(|()| shape)
    }

    /// The same for clones of one polygon or tile map, which a save holds once.
    pub(crate) fn shared_address(&self) -> Option<*const ()> {
        match &self.0 {
            Form::Polygon(polygon) => Some(Arc::as_ptr(polygon).cast()),
            Form::Tiles(map) => Some(Arc::as_ptr(map).cast()),
            Form::Rect(_) | Form::Circle(_) | Form::Capsule(_) | Form::Segment(_) => None,
        }
    }
}

impl TilePart {
    pub(super) fn save(&self) -> records::TilePart {
        let Self {
            ref shape,
            pose: Pose { position, angle },
            one_way,
            surface_velocity,
        } = *self;
        let records::Shape::Convex(shape) = shape.save() else {
            unreachable!("a map takes only convex parts")
        };
        let one_way = (one_way != Vec2::ZERO).then_some(one_way);
        records::TilePart {
            shape,
            position,
            angle,
            one_way,
            surface_velocity,
        }
    }

    /// The map that takes it checks the rest.
    pub(super) fn load(record: &records::TilePart) -> Result<Self, Error> {
        (record.one_way).map_or(Ok(()), |it| check_direction("one-way normal", it))?;
        Ok(Self {
            shape: Shape::load_convex(&record.shape)?,
            pose: Pose::new(record.position, record.angle),
            one_way: record.one_way.unwrap_or_default(),
            surface_velocity: record.surface_velocity,
        })
    }
}

/// Refuses one that a scene would refuse, since it could not be read back.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.validate().map_err(ser::Error::custom)?;
        self.save().serialize(serializer)
    }
}

/// Refuses one that a scene would refuse.
impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(&Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
