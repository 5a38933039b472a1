use std::collections::BTreeMap;

use tiled::PropertyValue;

/// The custom properties of a map, a layer or an object.
///
/// The defaults of a custom class are kept in Tiled's project file, so they are not here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(BTreeMap<String, Property>);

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
    /// Text, or a file's path as Tiled saved it.
    Text(String),
    /// Red, green, blue and alpha. All are 0 if the colour is not set.
    Color([u8; 4]),
    /// The [`MapObject::id`](super::MapObject::id) of another object, or 0 for none.
    Object(u32),
    /// Several values.
    List(Vec<Property>),
    /// The members of a custom class that were set.
    Class(Properties),
}

impl Properties {
    /// The property with this name.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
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
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Of two with one name, the later is kept.
    pub(super) fn read<'a>(
        source: impl IntoIterator<Item = (&'a String, &'a PropertyValue)>,
    ) -> Self {
        let mut properties = BTreeMap::new();
        for (name, value) in source {
            properties.insert(name.clone(), Property::read(value));
        }
        Self(properties)
    }
}

impl Property {
    fn read(value: &PropertyValue) -> Self {
        match value {
            PropertyValue::BoolValue(value) => Self::Bool(*value),
            PropertyValue::IntValue(value) => Self::Int((*value).into()),
            PropertyValue::FloatValue(value) => Self::Float(*value),
            PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
                Self::Text(text.clone())
            }
            PropertyValue::ColorValue(color) => {
                Self::Color([color.red, color.green, color.blue, color.alpha])
            }
            PropertyValue::ObjectValue(id) => Self::Object(*id),
            PropertyValue::ListValue(items) => Self::List(items.iter().map(Self::read).collect()),
            PropertyValue::ClassValue { properties, .. } => {
                Self::Class(Properties::read(properties))
            }
        }
    }
}
