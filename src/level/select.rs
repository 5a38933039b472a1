//! How a game names things in its map.

use std::fmt;

use crate::ProfileId;

/// Picks tiles, objects and shapes for one rule of a [`Loader`](super::Loader).
///
/// Names match whatever their letter case.
///
/// ```
/// # use jostle::level::Select;
/// let ground = Select::layer("Ground").and(Select::property("collides"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Select {
    pub(super) terms: Vec<Term>,
    pub(super) profile: Option<ProfileId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Layer(String),
    Class(String),
    Name(String),
    Property(String),
    Value(String),
    TileShapes,
}

impl Select {
    /// All that is in a layer or a group with this name.
    pub fn layer(name: impl AsRef<str>) -> Self {
        Self::of(Term::Layer(name.as_ref().into()))
    }

    /// Objects, tiles and tile shapes of this class, and all that is in a layer, a group or a
    /// tileset of it. Older versions of Tiled call it the type.
    ///
    /// In LDtk it is an entity's identifier or one of its tags, or a group of IntGrid values.
    pub fn class(name: impl AsRef<str>) -> Self {
        Self::of(Term::Class(name.as_ref().into()))
    }

    /// Objects and tile shapes with this name, and LDtk entities with this identifier.
    pub fn name(name: impl AsRef<str>) -> Self {
        Self::of(Term::Name(name.as_ref().into()))
    }

    /// Whatever has this property or LDtk field, with any value but false, 0 and `""`.
    ///
    /// It may be set on the map, a group, a layer, a tileset, a tile, one of a tile's shapes or an
    /// object, and the last of these wins.
    pub fn property(name: impl AsRef<str>) -> Self {
        Self::of(Term::Property(name.as_ref().into()))
    }

    /// The shapes drawn on tiles in Tiled's collision editor, wherever those tiles are used.
    pub fn tile_shapes() -> Self {
        Self::of(Term::TileShapes)
    }

    /// LDtk's IntGrid cells with this value, by its name or its number, and LDtk's tiles that are
    /// tagged with this value of an enum.
    pub fn value(name: impl ToString) -> Self {
        Self::of(Term::Value(name.to_string()))
    }

    /// Only what both select.
    pub fn and(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        self.profile = other.profile.or(self.profile);
        self
    }

    /// Gives what it selects a profile of the scene's manager, in place of any that the map names.
    pub fn with_profile(mut self, profile: ProfileId) -> Self {
        self.profile = Some(profile);
        self
    }

    fn of(term: Term) -> Self {
        Self {
            terms: vec![term],
            profile: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rule {
    pub role: Role,
    pub select: Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Solid,
    OneWay,
    Trigger,
}

/// Much as the game wrote it.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            Role::Solid => "solid",
            Role::OneWay => "one_way",
            Role::Trigger => "trigger",
        };
        let terms = self.select.terms.iter().map(|term| match term {
            Term::Layer(name) => format!("layer {name:?}"),
            Term::Class(name) => format!("class {name:?}"),
            Term::Name(name) => format!("name {name:?}"),
            Term::Property(name) => format!("property {name:?}"),
            Term::Value(name) => format!("value {name:?}"),
            Term::TileShapes => "tile shapes".into(),
        });
        write!(f, "{role}({})", Vec::from_iter(terms).join(" and "))
    }
}

/// Ignores letter case, and the spaces at either end that an editor does not show.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim().chars().flat_map(char::to_lowercase));
    a.eq(b)
}
