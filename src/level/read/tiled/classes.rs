//! Gives properties their types, and the defaults of the project's custom classes.

use std::collections::BTreeMap;

use super::document::{Member, Members, Project, PropertyType};
use crate::level::budget::{Budget, MAX_DEPTH, too_deep};
use crate::level::fault::{Cause, quote};
use crate::level::read::json::{Either, Value};
use crate::level::read::number::Kind;
use crate::level::{Properties, Property};

/// Tiled knows nine kinds of user. A longer list would be searched for every object.
const MAX_USES: usize = 16;

#[derive(Default)]
pub struct Classes(BTreeMap<String, Class>);

struct Class {
    /// The kinds of thing that may be of it, unless all may.
    uses: Option<Vec<String>>,
    defaults: Properties,
}

impl Classes {
    pub fn new(project: Project, copies: &mut Budget) -> Result<Self, Cause> {
        if project.folders.is_none() && project.property_types.is_none() {
            return Err("it is not a Tiled project: it has no folders or propertyTypes".into());
        }
        let types = project.property_types.unwrap_or_default().0.into_iter();
        let mut waiting = BTreeMap::from_iter(types.map(|kind| (kind.name.clone(), kind)));
        let mut classes = Self::default();
        while let Some((name, class)) = waiting.pop_first() {
            (classes.define(class, &mut waiting, 0, copies))
                .map_err(|cause| format!("class {}: {cause}", quote(&name)))?;
        }
        Ok(classes)
    }

    /// Defines the classes of its members first. One that closes a circle has no defaults yet.
    fn define(
        &mut self,
        class: PropertyType,
        waiting: &mut BTreeMap<String, PropertyType>,
        depth: usize,
        copies: &mut Budget,
    ) -> Result<(), Cause> {
        if depth == MAX_DEPTH {
            return Err(too_deep());
        }
        for name in class
            .members
            .0
            .iter()
            .flat_map(|member| &member.propertytype)
        {
            if let Some(inner) = waiting.remove(name) {
                self.define(inner, waiting, depth + 1, copies)?;
            }
        }
        let defaults = self.properties(Either::List(class.members.0), copies)?;
        if defaults
            .iter()
            .any(|(_, value)| nesting(value) >= MAX_DEPTH)
        {
            return Err(too_deep());
        }
        let uses = class.use_as.map(|uses| uses.0);
        self.0.insert(class.name, Class { uses, defaults });
        Ok(())
    }

    /// The defaults of a class, if the project lets a map, a layer or the like be of it.
    pub fn defaults(&self, class: &str, user: &str) -> Option<&Properties> {
        let class = self.0.get(class)?;
        let allows = |uses: &Vec<String>| uses.iter().take(MAX_USES).any(|name| name == user);
        (class.uses.as_ref().is_none_or(allows)).then_some(&class.defaults)
    }

    /// The properties of a map, a layer, a tileset or a tile, over the defaults of its class.
    pub fn properties_of(
        &self,
        (class, user): (&str, &str),
        members: Members,
        copies: &mut Budget,
    ) -> Result<Properties, Cause> {
        self.over(self.defaults(class, user), members, copies)
    }

    pub fn properties(&self, members: Members, copies: &mut Budget) -> Result<Properties, Cause> {
        self.over(None, members, copies)
    }

    fn over(
        &self,
        defaults: Option<&Properties>,
        members: Members,
        copies: &mut Budget,
    ) -> Result<Properties, Cause> {
        let (typed, plain) = match members {
            Either::List(members) => (members, Vec::new()),
            Either::Map(entries) => (Vec::new(), entries),
            Either::Text(_) => return Err("its properties must be an array".into()),
        };
        let mut list = Vec::with_capacity(typed.len() + plain.len());
        for mut member in typed.into_iter().chain(plain.into_iter().map(untyped)) {
            let name = member.name.take().unwrap_or_default();
            let default = defaults.and_then(|defaults| defaults.get(&name));
            list.push((name, self.property(member, default, copies)?));
        }
        let own = Properties::new(list);
        let Some(defaults) = defaults else {
            return Ok(own);
        };
        copies.spend(defaults.weight())?;
        Ok(own.or(defaults.clone()))
    }

    /// JSON gives the members of a class no types, so they take that of their `default`. A value
    /// that does not fit its type is kept as it was written.
    fn property(
        &self,
        mut member: Member,
        default: Option<&Property>,
        copies: &mut Budget,
    ) -> Result<Property, Cause> {
        let kind = match (member.kind.as_deref(), default, &member.value) {
            (Some(kind), ..) => kind,
            (_, _, Value::Map(_)) => "class",
            (_, _, Value::List(_)) => "list",
            (_, Some(Property::Float(_)), Value::Int(_)) => "float",
            (_, Some(Property::Object(_)), Value::Int(_)) => "object",
            (_, Some(Property::Color(_)), _) => "color",
            _ => "",
        };
        let value = std::mem::take(&mut member.value);
        let typed = match (kind, &value) {
            ("class", _) | (_, Value::Map(_)) => {
                let class = member.propertytype.and_then(|name| self.0.get(&name));
                let defaults = match default {
                    Some(Property::Class(defaults)) => Some(defaults),
                    _ => class.map(|class| &class.defaults),
                };
                let members = match value {
                    Value::Map(entries) => Either::Map(entries),
                    _ => Either::List(member.nested),
                };
                return self.over(defaults, members, copies).map(Property::Class);
            }
            ("list", _) | (_, Value::List(_)) => {
                let listed = match value {
                    Value::List(items) => items,
                    _ => Vec::new(),
                };
                let items = member
                    .nested
                    .into_iter()
                    .chain(listed.into_iter().map(item));
                let items = items.map(|item| self.property(item, None, copies));
                return items.collect::<Result<_, _>>().map(Property::List);
            }
            ("bool", Value::Text(text)) => Property::Text(text.clone()).flag().map(Property::Bool),
            ("int", Value::Text(text)) => text.trim().parse().ok().map(Property::Int),
            ("int", Value::Float(value)) => i32::from_f64(*value).map(|v| Property::Int(v.into())),
            ("float", Value::Text(text)) => text.trim().parse().ok().map(Property::Float),
            ("float", _) => value.number().map(|value| Property::Float(value as f32)),
            ("object", _) => value.number().and_then(u32::from_f64).map(Property::Object),
            ("color", Value::Text(text)) => Property::color(text),
            _ => None,
        };
        Ok(typed.unwrap_or_else(|| match value {
            Value::Bool(value) => Property::Bool(value),
            Value::Int(value) => Property::Int(value),
            Value::Float(value) => Property::Float(value as f32),
            other => Property::Text(other.into_text().unwrap_or_default()),
        }))
    }
}

fn untyped((name, value): (String, Value)) -> Member {
    Member {
        name: Some(name),
        value,
        ..Member::default()
    }
}

/// An item of a list in JSON is an object with its type and its value.
fn item(mut item: Value) -> Member {
    let (kind, propertytype) = (item.take("type"), item.take("propertytype"));
    Member {
        kind: kind.into_text(),
        propertytype: propertytype.into_text(),
        value: match item {
            Value::Map(_) => item.take("value"),
            plain => plain,
        },
        ..Member::default()
    }
}

fn nesting(value: &Property) -> usize {
    let deepest = match value {
        Property::Class(members) => members.iter().map(|(_, value)| nesting(value)).max(),
        Property::List(items) => items.iter().map(nesting).max(),
        _ => None,
    };
    deepest.map_or(0, |depth| depth + 1)
}
