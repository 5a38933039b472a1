//! What a load did that the game may not have meant.

use std::fmt;

/// More of a file's own faults than anyone would read are only counted.
const MAX_WARNINGS: usize = 100;

/// Something in a level that may not be as the game meant. Print it to see what, where, and how
/// to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(super) String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What a warning is about. A layer gives one of each, however many cells or objects share it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    IgnoredConvention,
    MissingTile,
    Parallax,
    Polygon,
    Profile,
    Property,
    Unmarked,
}

#[derive(Default)]
pub(super) struct Warnings {
    listed: Vec<Warning>,
    unlisted: usize,
}

impl Warnings {
    pub fn add(&mut self, text: impl FnOnce() -> String) {
        match self.listed.len() {
            MAX_WARNINGS => self.unlisted += 1,
            _ => self.listed.push(Warning(text())),
        }
    }

    pub fn finish(self) -> impl Iterator<Item = Warning> {
        let rest = Warning(format!("{} more warnings are not listed", self.unlisted));
        (self.listed.into_iter()).chain((self.unlisted > 0).then_some(rest))
    }
}
