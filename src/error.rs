use std::fmt::Display;

use crate::ids::ObjectId;

/// Why a call was refused, or what went wrong in a step.
///
/// Calls that create something return it. Per-frame setters and the step leave it for
/// [`Scene::take_errors`](crate::Scene::take_errors). A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is NaN, infinite, out of range or malformed.
    #[error("{field} is {value}, but must be {expected}")]
    #[non_exhaustive]
    Invalid {
        /// What was being set.
        field: &'static str,
        /// The value that was given.
        value: String,
        /// What would have been accepted.
        expected: String,
    },
    /// A key names nothing: it was removed, or belongs to another scene or manager.
    #[error("{key} was removed, or never existed here")]
    #[non_exhaustive]
    NotFound {
        /// The key that was given.
        key: String,
    },
    /// Something that must be unique is there already.
    #[error("{what} already exists")]
    #[non_exhaustive]
    AlreadyExists {
        /// What was being created.
        what: String,
    },
    /// A fixed capacity is used up.
    #[error("no room for more than {limit} {what}")]
    #[non_exhaustive]
    Full {
        /// What ran out.
        what: &'static str,
        /// How many fit.
        limit: usize,
    },
    /// A body reached [`MAX_COORDINATE`](crate::limits::MAX_COORDINATE). It stays there until it
    /// is teleported.
    #[error("{object:?} reached the edge of the world and was stopped: despawn or teleport it")]
    #[non_exhaustive]
    OutOfWorld {
        /// The object that was stopped.
        object: ObjectId,
    },
    /// A step met more pairs than [`MAX_PAIRS`](crate::limits::MAX_PAIRS) allows. It is reported
    /// when the crowding starts.
    #[error(
        "more than {limit} pairs of colliders are close together, so the most crowded ones pass through each other: spread them out"
    )]
    #[non_exhaustive]
    Overcrowded {
        /// How many pairs the step had room for.
        limit: usize,
    },
    /// `step` or `update` was called from inside a callback.
    #[error("a scene cannot be stepped from inside one of its own callbacks")]
    NestedStep,
    /// A level's file is missing, damaged or too large, or holds what a scene cannot represent.
    #[error("cannot load {}: {cause}", file.display())]
    #[non_exhaustive]
    Load {
        /// The map, or the tileset or template that it refers to.
        file: std::path::PathBuf,
        /// What is wrong, and where in the file.
        cause: String,
    },
    /// A scene could not be saved, mostly because of one of its components.
    #[error("cannot save the scene: {cause}")]
    #[non_exhaustive]
    Unsavable {
        /// What stood in the way.
        cause: String,
    },
    /// A save is damaged, too large or from a newer jostle, or has a component that is not known.
    #[error("cannot load the save: {cause}")]
    #[non_exhaustive]
    BadSave {
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    #[cold]
    pub(crate) fn invalid(
        field: &'static str,
        value: impl Display,
        expected: impl Display,
    ) -> Self {
        Self::Invalid {
            field,
            value: value.to_string(),
            expected: expected.to_string(),
        }
    }

    #[cold]
    pub(crate) fn not_found(key: impl std::fmt::Debug) -> Self {
        Self::NotFound {
            key: format!("{key:?}"),
        }
    }
}
