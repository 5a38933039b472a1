//! `Serialize` and `Deserialize` for a rectangle.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Rect, Vec2};
use crate::error::Error;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rect")]
struct Corners {
    min: Vec2,
    max: Vec2,
}

impl Rect {
    pub(crate) fn checked([min, max]: [Vec2; 2]) -> Result<Self, Error> {
        let rect = Self { min, max };
        let expected = "finite, and of a size that is not negative";
        (rect.is_valid().then_some(rect))
            .ok_or_else(|| Error::invalid("a rectangle", rect, expected))
    }
}

/// Refuses one that could not be read back.
impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { min, max } = Self::checked([self.min, self.max]).map_err(ser::Error::custom)?;
        Corners { min, max }.serialize(serializer)
    }
}

/// Refuses one that is not finite, or whose size is negative.
impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Corners { min, max } = Corners::deserialize(deserializer)?;
        Self::checked([min, max]).map_err(de::Error::custom)
    }
}
