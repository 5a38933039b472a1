//! Warnings about a level as a whole, with the names that the game could have used.

use std::collections::BTreeSet;

use super::Context;
use super::marks::Policy;
use crate::level::fault::quote_all;
use crate::level::model::Tileset;
use crate::level::{Level, Properties, Warning};

pub(super) fn warnings(level: &Level, context: &Context<'_>) -> Vec<Warning> {
    let rules = context.policy.rules().iter().zip(&context.has_selected);
    let idle = rules.filter(|(_, has_selected)| !**has_selected);
    let mut texts =
        Vec::from_iter(idle.map(|(rule, _)| format!("the rule {rule} matches nothing")));
    if !context.collides {
        texts.push(String::from(match context.policy {
            Policy::EveryShape => {
                "nothing collides: give tiles collision shapes, or a layer the property collision = true"
            }
            Policy::Conventions => "nothing collides: give the loader a rule that says what is solid",
            Policy::Rules(_) => "nothing collides",
        }));
    }
    if texts.is_empty() {
        return Vec::new();
    }
    let names = names(level, context.tilesets);
    let complete = |text| Warning(format!("{text}. The file has {names}"));
    texts.into_iter().map(complete).collect()
}

fn names(level: &Level, tilesets: &[Tileset]) -> String {
    let [
        mut layers,
        mut classes,
        mut names,
        mut properties,
        mut values,
    ] = [const { BTreeSet::<&str>::new() }; 5];
    properties.extend(keys(&level.properties));
    for layer in &level.layers {
        layers.extend(layer.bounds.is_none().then_some(&*layer.name));
        classes.insert(&layer.class);
        properties.extend(keys(&layer.properties));
    }
    for object in level.objects() {
        names.insert(&object.name);
        classes.extend(
            object
                .tags
                .iter()
                .chain([&object.class])
                .map(String::as_str),
        );
        properties.extend(keys(&object.properties));
    }
    for tileset in tilesets {
        classes.insert(&tileset.class);
        properties.extend(keys(&tileset.properties));
        for tile in tileset.tiles.values() {
            classes.insert(&tile.class);
            values.extend(tile.values.iter().map(String::as_str));
            properties.extend(keys(&tile.properties).chain(keys(&tile.group_properties)));
            for shape in &tile.shapes {
                names.insert(&shape.name);
                classes.insert(&shape.class);
                properties.extend(keys(&shape.properties));
            }
        }
    }
    let lists = [
        ("layers", layers),
        ("classes", classes),
        ("names", names),
        ("properties", properties),
        ("values", values),
    ];
    let lists = Vec::from_iter(lists.into_iter().filter_map(|(kind, mut list)| {
        list.remove("");
        (!list.is_empty()).then(|| format!("the {kind} {}", quote_all(list)))
    }));
    match lists.is_empty() {
        true => "no named layers, classes or properties".into(),
        false => lists.join("; "),
    }
}

fn keys(properties: &Properties) -> impl Iterator<Item = &str> {
    properties.iter().map(|(name, _)| name)
}
