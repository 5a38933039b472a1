//! Numbers as editors and scripts write them: 12, 12.0 or "12".

use serde::Deserialize;
use serde::de::{Deserializer, Error};

use super::json::Value;
use crate::level::fault::quote;

/// A kind of number that a file may hold.
pub trait Kind: Copy + std::str::FromStr {
    const EXPECTED: &str;

    fn from_f64(value: f64) -> Option<Self>;
}

impl Kind for f32 {
    const EXPECTED: &str = "a number";

    fn from_f64(value: f64) -> Option<Self> {
        Some(value as f32)
    }
}

impl Kind for u32 {
    const EXPECTED: &str = "a whole number from 0 to 4294967295";

    fn from_f64(value: f64) -> Option<Self> {
        Some(value as u32).filter(|&whole| f64::from(whole) == value)
    }
}

impl Kind for i32 {
    const EXPECTED: &str = "a whole number within ±2147483647";

    fn from_f64(value: f64) -> Option<Self> {
        Some(value as i32).filter(|&whole| f64::from(whole) == value)
    }
}

pub fn parse<T: Kind>(text: &str) -> Option<T> {
    let text = text.trim();
    (text.parse().ok()).or_else(|| T::from_f64(text.parse().ok()?))
}

#[derive(Clone, Copy, Default)]
pub struct Number<T>(pub T);

impl<'de, T: Kind> Deserialize<'de> for Number<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(source)?;
        value
            .number()
            .and_then(T::from_f64)
            .map(Self)
            .ok_or_else(|| {
                let shown = match &value {
                    Value::Null => "null".into(),
                    Value::Bool(value) => value.to_string(),
                    Value::Int(value) => value.to_string(),
                    Value::Float(value) => format!("{value:?}"),
                    Value::Text(text) => quote(text),
                    Value::List(_) | Value::Map(_) => "several values".into(),
                };
                D::Error::custom(format_args!("found {shown}, expected {}", T::EXPECTED))
            })
    }
}

/// The number, or 0 if the file has none.
pub fn or_zero<T: Default>(number: Option<Number<T>>) -> T {
    number.unwrap_or_default().0
}
