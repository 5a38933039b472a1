//! What every layer is planned against.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::marks::{Labels, Marks, Policy};
use super::tiles::TileMarks;
use crate::level::budget::Budgets;
use crate::level::fault::Cause;
use crate::level::model::Tileset;
use crate::level::warning::Topic;
use crate::{CollisionManager, Object, Scene, Vec2};

/// The trial scene is thrown away after this many objects, so that it stays small.
const TRIALS_PER_SCENE: usize = 4_096;

pub(super) struct Context<'a> {
    pub policy: Policy<'a>,
    pub manager: &'a CollisionManager,
    pub tilesets: &'a [Tileset],
    pub tileset_marks: Vec<Marks>,
    /// By tileset and tile.
    pub tile_marks: FxHashMap<(usize, u32), Rc<TileMarks>>,
    pub budgets: Budgets,
    /// For each rule, whether it has selected anything.
    pub has_selected: Vec<bool>,
    /// Whether anything has a collider yet.
    pub collides: bool,
    /// Whether the present layer scrolls at another speed than the world.
    pub has_parallax: bool,
    pub place: Place,
    /// The present layer's first warning on each topic, and how many followed it.
    notes: BTreeMap<Topic, (String, usize)>,
    trial: Scene,
}

/// Where in the present layer the planning is.
pub(super) enum Place {
    Cell([i32; 2]),
    /// Its number, and its name in quotes.
    Object(u32, String),
    /// Its identifier in quotes, and its corner in the level.
    Entity(String, Vec2),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell([column, row]) => write!(f, "cell ({column}, {row})"),
            Self::Object(id, name) => write!(f, "object {id} {name}"),
            Self::Entity(name, corner) => write!(f, "entity {name} at {corner}"),
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(
        tilesets: &'a [Tileset],
        policy: Policy<'a>,
        manager: &'a CollisionManager,
        budgets: Budgets,
    ) -> Self {
        let mut context = Self {
            policy,
            manager,
            tilesets,
            tileset_marks: Vec::new(),
            tile_marks: FxHashMap::default(),
            budgets,
            has_selected: vec![false; policy.rules().len()],
            collides: false,
            has_parallax: false,
            place: Place::Cell([0, 0]),
            notes: BTreeMap::new(),
            trial: Scene::with_manager(manager.clone()),
        };
        let labels = tilesets.iter().map(|tileset| Labels {
            class: &tileset.class,
            properties: Some(&tileset.properties),
            ..Labels::default()
        });
        context.tileset_marks = labels.map(|labels| context.marks(labels)).collect();
        context
    }

    /// Spawns a copy in a scene of our own, so that the game's is not touched by a map that fails.
    pub fn check(&mut self, object: &Object) -> Result<(), Cause> {
        if self.trial.object_count() == TRIALS_PER_SCENE {
            self.trial = Scene::with_manager(self.manager.clone());
        }
        let spawned = self.trial.spawn(object.clone());
        spawned.map(drop).map_err(|error| error.to_string())
    }

    /// Warns of the present place.
    pub fn warn(&mut self, topic: Topic, text: impl FnOnce() -> String) {
        (self.notes.entry(topic))
            .and_modify(|(_, more)| *more += 1)
            .or_insert_with(|| (format!("{}: {}", self.place, text()), 0));
    }

    /// Ends a layer, and gives its warnings.
    pub fn take_notes(&mut self) -> impl Iterator<Item = String> + use<> {
        let notes = std::mem::take(&mut self.notes).into_values();
        notes.map(|(text, more)| match more {
            0 => text,
            _ => format!("{text} (and {more} more like it)"),
        })
    }
}
