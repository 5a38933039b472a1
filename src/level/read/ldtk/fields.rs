//! The fields of levels and entities, as properties.

use super::document::Field;
use crate::Vec2;
use crate::level::read::json::{List, Value};
use crate::level::{Properties, Property};

/// Points are in cells of the side `grid`, from `origin` in the world. Null fields are left out.
pub fn read(fields: List<Field>, origin: Vec2, grid: f32) -> Properties {
    let set = (fields.0.into_iter()).filter(|field| !matches!(field.value, Value::Null));
    let convert = |field: Field| {
        let item = field.kind.strip_prefix("Array<");
        let kind = item
            .and_then(|item| item.strip_suffix('>'))
            .unwrap_or(&field.kind);
        (field.identifier, property(kind, field.value, origin, grid))
    };
    Properties::new(set.map(convert).collect())
}

fn property(kind: &str, mut value: Value, origin: Vec2, grid: f32) -> Property {
    match (kind, &value) {
        ("EntityRef", Value::Map(_)) => value = value.take("entityIid"),
        ("Point", Value::Map(_)) => {
            let cell = ["cx", "cy"].map(|axis| value.take(axis).number().unwrap_or(0.0) as f32);
            return Property::Point(origin + Vec2::from(cell.map(|at| (at + 0.5) * grid)));
        }
        _ => {}
    }
    match value {
        // An array keeps the place of an item that is not set.
        Value::Null => Property::Text(String::new()),
        Value::Bool(value) => Property::Bool(value),
        Value::Int(value) if kind == "Float" => Property::Float(value as f32),
        Value::Int(value) => Property::Int(value),
        Value::Float(value) if kind == "Int" => Property::Int(value as i64),
        Value::Float(value) => Property::Float(value as f32),
        Value::Text(text) if kind == "Color" => {
            Property::color(&text).unwrap_or(Property::Text(text))
        }
        Value::Text(text) => Property::Text(text),
        Value::List(items) => {
            let convert = |item| property(kind, item, origin, grid);
            Property::List(items.into_iter().map(convert).collect())
        }
        Value::Map(entries) => {
            let convert = |(name, value)| (name, property("", value, origin, grid));
            Property::Class(Properties::new(entries.into_iter().map(convert).collect()))
        }
    }
}
