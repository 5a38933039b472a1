//! Turns a level's files into a [`Model`].

mod json;
#[cfg(feature = "ldtk")]
mod ldtk;
mod number;
#[cfg(feature = "tiled")]
mod tiled;

use std::io;
use std::path::{Component, Path, PathBuf};

use super::budget::Budgets;
use super::fault::{Cause, Fault};
use super::model::Model;
use super::warning::Warnings;

/// What the readers of all formats share.
pub(super) struct Reader<'a> {
    /// Gives at most so many bytes of a file.
    pub open: &'a mut dyn FnMut(&Path, u64) -> io::Result<Vec<u8>>,
    /// Tiled's project file.
    pub project: Option<&'a Path>,
    /// The LDtk levels to read, or none for all.
    pub levels: &'a [String],
    pub budgets: Budgets,
    pub warnings: Warnings,
}

impl Reader<'_> {
    /// A file's content tells its format, since embedded files go by any name. LDtk's extensions
    /// only save reading it as Tiled's JSON first.
    pub fn read(&mut self, path: &Path) -> Result<Model, Fault> {
        let text = self.text(path)?;
        let has = |ending| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(ending))
        };
        if !(has("ldtk") || has("ldtkl"))
            && let Some(model) = self.read_tiled(&text, path)?
        {
            return Ok(model);
        }
        self.read_ldtk(&text, path)
    }

    /// Gives `None` for a file that may be LDtk's.
    #[cfg(feature = "tiled")]
    fn read_tiled(&mut self, text: &str, path: &Path) -> Result<Option<Model>, Fault> {
        tiled::read(self, text, path)
    }

    #[cfg(not(feature = "tiled"))]
    fn read_tiled(&mut self, text: &str, _: &Path) -> Result<Option<Model>, Fault> {
        match is_xml(text) {
            true => Err("it is XML, and a Tiled map needs jostle's feature `tiled`".into()),
            false => Ok(None),
        }
    }

    #[cfg(feature = "ldtk")]
    fn read_ldtk(&mut self, text: &str, path: &Path) -> Result<Model, Fault> {
        ldtk::read(self, text, path)
    }

    #[cfg(not(feature = "ldtk"))]
    fn read_ldtk(&mut self, _: &str, _: &Path) -> Result<Model, Fault> {
        Err("it is an LDtk file, which needs jostle's feature `ldtk`".into())
    }

    fn text(&mut self, path: &Path) -> Result<String, Cause> {
        let limit = self.budgets.bytes.left() as u64 + 1;
        let bytes = (self.open)(path, limit).map_err(|error| error.to_string())?;
        self.budgets.bytes.spend(bytes.len())?;
        let mut text =
            String::from_utf8(bytes).map_err(|error| format!("it is not UTF-8 text: {error}"))?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        match text.trim_start() {
            "" => Err("the file is empty".into()),
            _ => Ok(text),
        }
    }
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// The file that `source` names when it stands in `file`.
fn beside(file: &Path, source: &str) -> PathBuf {
    resolve(&file.parent().unwrap_or(file).join(source))
}

/// Removes `.` and `..` without asking the disk, as the editors do.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => drop(resolved.pop()),
            part => resolved.push(part),
        }
    }
    resolved
}
