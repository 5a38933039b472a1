//! Decides what collides, from what a map says of each thing and of all that it is in.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Context;
use super::settings::{Behaviour, LAYER_NAMES, OneWay, Settings};
use crate::level::Properties;
use crate::level::fault::Cause;
use crate::level::model::Object;
use crate::level::select::{Role, Rule, Term, is_same_name};
use crate::level::warning::Topic;

/// Who says what collides.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::level) enum Policy<'a> {
    /// Every object and drawn shape, unless our own properties say otherwise.
    EveryShape,
    Conventions,
    Rules(&'a [Rule]),
}

impl<'a> Policy<'a> {
    pub fn rules(self) -> &'a [Rule] {
        match self {
            Self::Rules(rules) => rules,
            _ => &[],
        }
    }
}

/// All by which a map, a layer, a tileset, a tile, a shape or an object can be selected.
#[derive(Clone, Copy, Default)]
pub(super) struct Labels<'a> {
    pub layer: Option<&'a str>,
    pub name: &'a str,
    pub class: &'a str,
    pub tags: &'a [String],
    pub values: &'a [String],
    pub properties: Option<&'a Properties>,
    pub is_tile_shape: bool,
}

impl<'a> Labels<'a> {
    pub fn of(object: &'a Object) -> Self {
        Self {
            name: &object.name,
            class: &object.class,
            tags: &object.tags,
            properties: Some(&object.properties),
            ..Self::default()
        }
    }
}

/// What labels mean to one load. Those of a thing are laid over those of what it is in.
#[derive(Clone, Default)]
pub(super) struct Marks {
    /// As the policy reads the properties.
    pub settings: Settings,
    /// As the conventions do, which [`Policy::EveryShape`] warns of ignoring.
    conventional: Settings,
    /// For each term of each rule, whether it holds, if anything has said.
    terms: SmallVec<[Option<bool>; 16]>,
    unknown_profile: Option<Rc<str>>,
    unusable: Option<Rc<str>>,
}

/// What is being decided on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Object,
    TileShape,
    /// A tile with no shapes.
    PlainTile,
}

impl Marks {
    /// These, with `outer` for what they leave unsaid.
    pub fn or(&self, outer: &Self) -> Self {
        let term = |marks: &Self, index| marks.terms.get(index).copied().flatten();
        let terms = 0..self.terms.len().max(outer.terms.len());
        let either = |own: &Option<Rc<str>>, outer: &Option<_>| own.clone().or(outer.clone());
        Self {
            settings: self.settings.or(outer.settings),
            conventional: self.conventional.or(outer.conventional),
            terms: terms.map(|i| term(self, i).or(term(outer, i))).collect(),
            unknown_profile: either(&self.unknown_profile, &outer.unknown_profile),
            unusable: either(&self.unusable, &outer.unusable),
        }
    }

    /// Turns collision off where `user` has, so that a backdrop can reuse solid tiles.
    pub fn unless_off(mut self, user: &Self) -> Self {
        let pairs = [
            (&mut self.settings, user.settings),
            (&mut self.conventional, user.conventional),
        ];
        for (own, _) in pairs.into_iter().filter(|(_, user)| user.is_off()) {
            own.collision = Some(false);
        }
        self
    }

    /// Hides these from [`Policy::EveryShape`], which does not read them.
    pub fn conventional_only(self, policy: Policy<'_>) -> Self {
        match policy {
            Policy::EveryShape => Self {
                conventional: self.conventional,
                ..Self::default()
            },
            _ => self,
        }
    }
}

impl Context<'_> {
    pub fn marks(&self, labels: Labels<'_>) -> Marks {
        let none = Properties::default();
        let properties = labels.properties.unwrap_or(&none);
        let (mut conventional, unusable) = Settings::conventional(properties, self.manager);
        if (labels.layer).is_some_and(|layer| LAYER_NAMES.iter().any(|n| is_same_name(n, layer))) {
            conventional.collision.get_or_insert(true);
        }
        let (settings, unusable) = match self.policy {
            Policy::EveryShape => Settings::exact(properties, self.manager),
            _ => (conventional, unusable),
        };
        let terms = self
            .policy
            .rules()
            .iter()
            .flat_map(|rule| &rule.select.terms);
        Marks {
            settings,
            conventional,
            terms: terms.map(|term| holds(term, labels)).collect(),
            unknown_profile: unusable.profile.map(Rc::from),
            unusable: unusable.other.map(Rc::from),
        }
    }

    /// How something collides, if it does.
    pub fn decide(&mut self, subject: Subject, marks: &Marks) -> Result<Option<Behaviour>, Cause> {
        let by = |settings: Settings, is_enough: bool| {
            let collides = !settings.is_off() && (is_enough || settings.asks_for_collision());
            collides.then(|| settings.behaviour())
        };
        let conventional = by(marks.conventional, subject == Subject::TileShape);
        let behaviour = match self.policy {
            Policy::EveryShape => by(marks.settings, subject != Subject::PlainTile),
            Policy::Conventions => conventional,
            Policy::Rules(rules) => self.follow(rules, marks),
        };
        if behaviour.is_some() && self.has_parallax {
            let text = "it does not collide, because colliders cannot follow the layer's parallax";
            self.warn(Topic::Parallax, || text.into());
            return Ok(None);
        }
        if self.policy == Policy::EveryShape && !self.has_parallax {
            self.compare(behaviour, conventional, marks);
        }
        if let Some(cause) = &marks.unknown_profile {
            if self.policy == Policy::EveryShape && behaviour.is_some() {
                return Err(cause.to_string());
            }
            self.warn(Topic::Profile, || {
                format!("{cause}, or it is left to the game")
            });
        }
        if let Some(cause) = marks.unusable.as_ref().filter(|_| behaviour.is_some()) {
            self.warn(Topic::Property, || {
                format!("{cause}, so it is left to the game")
            });
        }
        Ok(behaviour)
    }

    fn follow(&mut self, rules: &[Rule], marks: &Marks) -> Option<Behaviour> {
        let (mut terms, mut winner) = (&marks.terms[..], None);
        for (rule, has_selected) in rules.iter().zip(&mut self.has_selected) {
            let own;
            (own, terms) = terms.split_at(rule.select.terms.len());
            if own.iter().all(|&holds| holds == Some(true)) {
                (*has_selected, winner) = (true, Some(rule));
            }
        }
        let (rule, mut material) = (winner?, marks.settings.behaviour().material);
        material.is_trigger = rule.role == Role::Trigger;
        material.profile = rule.select.profile.unwrap_or(material.profile);
        let one_way = (rule.role == Role::OneWay).then_some(OneWay::Up);
        Some(Behaviour { one_way, material })
    }

    /// Warns where the conventions would give something else.
    fn compare(&mut self, own: Option<Behaviour>, conventional: Option<Behaviour>, marks: &Marks) {
        let (topic, text) = match (own, conventional) {
            _ if own == conventional => return,
            (Some(_), None) if !marks.conventional.is_off() => (
                Topic::Unmarked,
                "it collides, though nothing marks it: set the property collision to true or false",
            ),
            (None, _) => (
                Topic::IgnoredConvention,
                "a layer's name or a property marks it as colliding, which tiled::load ignores: \
                 set the property collision to true",
            ),
            _ => (
                Topic::IgnoredConvention,
                "tiled::load ignores a property that says how it collides: spell it as the manual \
                 does and set it on the tile or the object",
            ),
        };
        self.warn(topic, || format!("{text}, or use level::Loader"));
    }
}

/// Only a property can say no, and so overrule what something is in.
fn holds(term: &Term, labels: Labels<'_>) -> Option<bool> {
    let is_among = |list: &[String], name| list.iter().any(|item| is_same_name(item, name));
    let is = |label: &str, name| !label.is_empty() && is_same_name(label, name);
    let matches = match term {
        Term::Layer(name) => labels.layer.is_some_and(|layer| is_same_name(layer, name)),
        Term::Class(name) => is(labels.class, name) || is_among(labels.tags, name),
        Term::Name(name) => is(labels.name, name),
        Term::Value(name) => is_among(labels.values, name),
        Term::TileShapes => labels.is_tile_shape,
        Term::Property(name) => {
            let named = (labels.properties?.iter()).filter(|(key, _)| is_same_name(key, name));
            return named.map(|(_, value)| value.is_set()).max();
        }
    };
    matches.then_some(true)
}
