//! The way in, for every format.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::budget::Budgets;
use super::plan::{self, Policy};
use super::read::{self, Reader};
use super::select::{Role, Rule};
use super::warning::Warnings;
use super::{Level, Select};
use crate::{Error, Scene};

/// Loads Tiled maps and LDtk projects, by rules that say what collides.
///
/// With rules, only what a rule selects collides, and a later rule wins over an earlier one. A
/// selected tile has its drawn shapes if it has any, and otherwise fills its cell.
///
/// With no rule, these collide:
///
/// - all in a layer named `collision`, `collisions`, `collider`, `colliders`, `solid` or `walls`;
/// - whatever has a true property `collision`, `collides`, `collider`, `collidable`, `solid`,
///   `blocked`, `one_way` or `trigger`, or names a `profile`;
/// - shapes drawn on tiles.
///
/// Other objects are markers, with no collider.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Loader {
    rules: Vec<Rule>,
    takes_every_shape: bool,
    project: Option<PathBuf>,
    levels: Vec<String>,
}

impl Loader {
    /// A loader with no rule, which follows the usual conventions.
    pub fn new() -> Self {
        Self::default()
    }

    /// One with the rules of [`tiled::load`](crate::tiled::load).
    #[cfg(feature = "tiled")]
    pub(crate) fn with_every_shape() -> Self {
        Self {
            takes_every_shape: true,
            ..Self::default()
        }
    }

    /// Makes what is selected block from every side.
    pub fn solid(self, select: Select) -> Self {
        self.with_rule(Role::Solid, select)
    }

    /// Makes what is selected block only from above. That side turns with an object, but not with
    /// a flipped tile.
    pub fn one_way(self, select: Select) -> Self {
        self.with_rule(Role::OneWay, select)
    }

    /// Makes what is selected give events, and never block.
    pub fn trigger(self, select: Select) -> Self {
        self.with_rule(Role::Trigger, select)
    }

    /// Takes the defaults of custom classes from a `.tiled-project` file.
    #[cfg(feature = "tiled")]
    pub fn project(mut self, path: impl AsRef<Path>) -> Self {
        self.project = Some(path.as_ref().into());
        self
    }

    /// Loads only this level of an LDtk project, at its place in the world. Call it again for more.
    ///
    /// It takes a level's identifier or iid. In a project of several worlds it also takes
    /// `World/Level`, or a world's identifier for all its levels.
    #[cfg(feature = "ldtk")]
    pub fn level(mut self, name: impl AsRef<str>) -> Self {
        self.levels.push(name.as_ref().into());
        self
    }

    /// Adds a level to a scene. A Tiled map has its top-left corner on the origin, and LDtk's
    /// levels are where they are in their world.
    ///
    /// # Errors
    /// [`Error::Load`], if a file is missing, damaged or beyond this module's limits, or holds what
    /// a scene cannot represent. The scene is then as it was.
    pub fn load<G>(&self, scene: &mut Scene<G>, path: impl AsRef<Path>) -> Result<Level, Error> {
        self.load_with(scene, path, |path| File::open(path))
    }

    /// Like [`load`](Self::load), for files that are embedded in the program or packed in an
    /// archive.
    ///
    /// `open` is given `path`, then that of each other file that is needed, with `.` and `..`
    /// resolved.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with<G, R: Read>(
        &self,
        scene: &mut Scene<G>,
        path: impl AsRef<Path>,
        mut open: impl FnMut(&Path) -> io::Result<R>,
    ) -> Result<Level, Error> {
        let path = read::resolve(path.as_ref());
        let mut reader = Reader {
            open: &mut |path, limit| {
                let mut bytes = Vec::new();
                open(path)?.take(limit).read_to_end(&mut bytes)?;
                Ok(bytes)
            },
            project: self.project.as_deref(),
            levels: &self.levels,
            budgets: Budgets::new(),
            warnings: Warnings::default(),
        };
        let plan = reader.read(&path).and_then(|model| {
            let policy = match &*self.rules {
                [] if self.takes_every_shape && !model.is_ldtk => Policy::EveryShape,
                [] => Policy::Conventions,
                rules => Policy::Rules(rules),
            };
            plan::plan(
                model,
                policy,
                scene.manager(),
                reader.budgets,
                reader.warnings,
            )
        });
        let level = plan
            .map_err(|fault| fault.into_error(&path))?
            .spawn(scene)?;
        for warning in level.warnings() {
            log::warn!("{}: {warning}", path.display());
        }
        Ok(level)
    }

    fn with_rule(mut self, role: Role, select: Select) -> Self {
        self.rules.push(Rule { role, select });
        self
    }
}
