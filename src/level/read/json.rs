//! Reads JSON within the limits. Every list of a file must be one of the types here.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use jiter::JsonErrorType;
use jiter::serde::{Error, JiterDeserializer};
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::level::budget::{Budget, Budgets, MAX_DEPTH, too_deep};
use crate::level::fault::Cause;

// Derived code has no way to pass these down.
thread_local! {
    static MEMORY: Cell<Budget> = Cell::new(Budgets::new().memory);
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

pub fn parse<T: DeserializeOwned>(text: &str, budgets: &mut Budgets) -> Result<T, Cause> {
    if !text.trim_start().starts_with('{') {
        let start: String = text.trim_start().chars().take(12).collect();
        return Err(format!(
            "it starts with {start:?}, so it is no file of Tiled's or LDtk's"
        ));
    }
    MEMORY.set(budgets.memory);
    DEPTH.set(0);
    // Our own limit takes its place, and is the same as for XML.
    let mut source = JiterDeserializer::new(text.as_bytes()).disable_recursion_limit();
    let parsed = serde_path_to_error::deserialize(&mut source);
    budgets.memory = MEMORY.get();
    let parsed = parsed.map_err(|error| {
        let cause = describe(error.inner(), text);
        // A key that could not be read is shown as a question mark.
        match error.path().to_string().trim_end_matches(['.', '?']) {
            path if (1..200).contains(&path.len()) => format!("{path}: {cause}"),
            _ => cause,
        }
    })?;
    source.finish().map_err(|error| describe(&error, text))?;
    Ok(parsed)
}

fn describe(error: &Error, text: &str) -> Cause {
    use JsonErrorType::*;

    let text = text.as_bytes();
    let Error::Syntax(syntax) = error else {
        return error.description(text);
    };
    let place = syntax.get_position(text);
    match syntax.error_type {
        EofWhileParsingList
        | EofWhileParsingObject
        | EofWhileParsingString
        | EofWhileParsingValue => format!("the file is cut short at line {}", place.line),
        RecursionLimitExceeded => format!("{} at {place}", too_deep()),
        _ => format!("bad JSON: {}", error.description(text)),
    }
}

/// Collects items one level down, and counts their memory.
fn collect<T, E: de::Error>(mut next: impl FnMut() -> Result<Option<T>, E>) -> Result<Vec<T>, E> {
    let depth = DEPTH.get();
    // A tile layer at the deepest level still has chunks, and those have data.
    if depth > MAX_DEPTH {
        return Err(E::custom(too_deep()));
    }
    DEPTH.set(depth + 1);
    let mut items = Vec::new();
    while let Some(item) = next()? {
        let mut memory = MEMORY.get();
        memory.push(&mut items, item).map_err(E::custom)?;
        MEMORY.set(memory);
    }
    DEPTH.set(depth);
    Ok(items)
}

/// An array. Null is an empty one.
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match Either::<T, de::IgnoredAny>::deserialize(source)? {
            Either::List(items) => Ok(Self(items)),
            Either::Map(_) => Err(de::Error::invalid_type(de::Unexpected::Map, &"an array")),
            Either::Text(_) => Err(de::Error::custom("found text, expected an array")),
        }
    }
}

/// What different versions of a format write as an array of `A`, an object of `B`, or text.
pub enum Either<A, B> {
    List(Vec<A>),
    Map(Vec<(String, B)>),
    Text(String),
}

impl<A, B> Default for Either<A, B> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de> for Either<A, B> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(EitherVisitor(PhantomData))
    }
}

struct EitherVisitor<A, B>(PhantomData<(A, B)>);

impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Visitor<'de> for EitherVisitor<A, B> {
    type Value = Either<A, B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Either::default())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Either::Text(text.into()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Self::Value, S::Error> {
        collect(|| items.next_element()).map(Either::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Self::Value, M::Error> {
        collect(|| entries.next_entry()).map(Either::Map)
    }
}

/// Any value, such as a property's.
#[derive(Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

impl Value {
    /// Some exporters write numbers as text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(*value as f64),
            Self::Float(value) => Some(*value),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    /// Moves one entry out of an object.
    pub fn take(&mut self, key: &str) -> Self {
        let Self::Map(entries) = self else {
            return Self::Null;
        };
        let entry = entries.iter_mut().find(|(name, _)| name == key);
        entry.map_or(Self::Null, |(_, value)| std::mem::take(value))
    }

    pub fn into_text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Float(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Value, S::Error> {
        collect(|| items.next_element()).map(Value::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Value, M::Error> {
        collect(|| entries.next_entry()).map(Value::Map)
    }
}
