//! The values that a level's author attaches to things.

use std::fmt;
use std::sync::Arc;

use crate::Vec2;

/// The custom properties of a map, a layer or an object, or the fields of an LDtk level or entity.
///
/// The defaults of a custom class are here only if the loader was given Tiled's project file.
#[derive(Clone, Default, PartialEq)]
pub struct Properties(Vec<Entry>);

/// A name and a value, shared by all the objects that take it from one template or tile.
type Entry = Arc<(String, Property)>;

/// The value of one custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f32),
    /// Text, an enum's value, a file's path as it was saved, or the
    /// [`iid`](super::MapObject::iid) of an LDtk entity.
    Text(String),
    /// Red, green, blue and alpha. All are 0 if the colour is not set.
    Color([u8; 4]),
    /// The [`MapObject::id`](super::MapObject::id) of another object, or 0 for none.
    Object(u32),
    /// Several values.
    List(Vec<Property>),
    /// The members of a custom class, or the numbers that describe an LDtk tile.
    Class(Properties),
    /// An LDtk point: the centre of its cell, in the world.
    Point(Vec2),
}

impl Properties {
    /// The property with this name.
    pub fn get(&self, name: &str) -> Option<&Property> {
        let index = self.0.binary_search_by(|entry| entry.0.as_str().cmp(name));
        Some(&self.0[index.ok()?].1)
    }

    /// The property with this name, if it is a bool.
    pub fn bool(&self, name: &str) -> Option<bool> {
        match self.get(name)? {
            Property::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The property with this name, if it is an int or a float.
    pub fn number(&self, name: &str) -> Option<f32> {
        match self.get(name)? {
            Property::Int(value) => Some(*value as f32),
            Property::Float(value) => Some(*value),
            _ => None,
        }
    }

    /// The property with this name, if it is a string or a file.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Property::Text(value) => Some(value),
            _ => None,
        }
    }

    /// Every name and value, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.0.iter().map(|entry| (entry.0.as_str(), &entry.1))
    }

    pub(super) fn new(list: Vec<(String, Property)>) -> Self {
        Self::sorted(list.into_iter().map(Arc::new).collect())
    }

    /// These, with `defaults` for what they leave unset.
    pub(super) fn or(mut self, mut defaults: Self) -> Self {
        defaults.0.append(&mut self.0);
        Self::sorted(defaults.0)
    }

    /// Of two with one name, the later is kept.
    fn sorted(mut list: Vec<Entry>) -> Self {
        list.reverse();
        list.sort_by(|a, b| a.0.cmp(&b.0));
        list.dedup_by(|a, b| a.0 == b.0);
        Self(list)
    }

    /// What one more user of them counts as, in bytes. It shares the values, but reads every name.
    pub(super) fn shared_weight(&self) -> usize {
        let entry = |(name, _): (&str, _)| size_of::<Entry>() + name.len();
        self.iter().map(entry).sum()
    }

    /// The bytes that they would take if nothing were shared.
    pub(super) fn weight(&self) -> usize {
        let entry =
            |(name, value): (&str, &Property)| size_of::<String>() + name.len() + value.weight();
        self.iter().map(entry).sum()
    }
}

impl fmt::Debug for Properties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Property {
    /// Reads `#rrggbb` or `#aarrggbb`.
    pub(super) fn color(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let bytes = u32::from_str_radix(digits, 16).map(u32::to_be_bytes);
        match (digits.len(), bytes) {
            (0, _) => Some(Self::Color([0; 4])),
            (6, Ok([_, red, green, blue])) => Some(Self::Color([red, green, blue, u8::MAX])),
            (8, Ok([alpha, red, green, blue])) => Some(Self::Color([red, green, blue, alpha])),
            _ => None,
        }
    }

    /// Whether it is true or false. Tiled's properties were all text before version 0.16.
    pub(super) fn flag(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            Self::Int(value @ (0 | 1)) => Some(*value == 1),
            Self::Text(text) if text == "1" || text.eq_ignore_ascii_case("true") => Some(true),
            Self::Text(text) if text == "0" || text.eq_ignore_ascii_case("false") => Some(false),
            _ => None,
        }
    }

    /// Whether it is anything but false, zero or empty.
    pub(super) fn is_set(&self) -> bool {
        self.flag().unwrap_or(match self {
            Self::Float(value) => *value != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::Color(color) => *color != [0; 4],
            Self::Object(id) => *id != 0,
            Self::List(items) => !items.is_empty(),
            _ => true,
        })
    }

    fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                Self::Class(members) => members.weight(),
                _ => 0,
            }
    }
}
