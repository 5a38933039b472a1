//! Errors on their way out, which gather their place and their file as they go.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::Error;

/// What is wrong. Each caller puts in front of it where that is.
pub(super) type Cause = String;

/// A cause that may lie in another file than the one being read.
pub(super) struct Fault {
    file: Option<PathBuf>,
    cause: Cause,
}

impl Fault {
    /// Says where in the present file it is, unless it is in another.
    pub fn at(mut self, place: impl Display) -> Self {
        if self.file.is_none() {
            self.cause = format!("{place}: {}", self.cause);
        }
        self
    }

    /// Blames a file, unless one that it refers to has been blamed.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }

    pub fn into_error(self, level: &Path) -> Error {
        Error::Load {
            file: self.file.unwrap_or_else(|| level.into()),
            cause: self.cause,
        }
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { file: None, cause }
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}

/// Quotes text from a file, which may be of any length.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Quotes the first of many names.
pub(super) fn quote_all<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown = Vec::from_iter(names.by_ref().take(32).map(quote)).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
