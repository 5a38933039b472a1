//! Feeds a map's files to the `tiled` crate, each one screened first.

use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::screen::{Allowance, screen};
use super::{Budget, MAX_BYTES, refuse};
use crate::Error;

/// A map, a template, its tileset and a template in that make four. Far more is a circle.
const MAX_OPEN_FILES: usize = 8;

pub(super) fn read_map<R: Read>(
    path: &Path,
    mut open: impl FnMut(&Path) -> io::Result<R>,
) -> Result<tiled::Map, Error> {
    let mut read = |path: &Path, limit| {
        let mut bytes = Vec::new();
        open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let mut loader = tiled::Loader::with_reader(Files {
        read: &mut read,
        bytes: Budget::new("bytes in its files", MAX_BYTES),
        allowance: Allowance::new(),
        opened: Vec::new(),
    });
    match (loader.load_tmx_map(path), loader.reader().culprit()) {
        (Ok(map), None) => Ok(map),
        (Ok(_), Some(file)) => Err(refuse(file, "it could not be read to its end")),
        (Err(tiled::Error::ResourceLoadingError { path, err }), _) => {
            Err(refuse(&resolve(&path), err))
        }
        (Err(error), file) => Err(refuse(file.unwrap_or(path), error)),
    }
}

struct Files<'a> {
    read: &'a mut dyn FnMut(&Path, u64) -> io::Result<Vec<u8>>,
    bytes: Budget,
    allowance: Allowance,
    /// The files that have not been parsed to their end, outermost first.
    opened: Vec<(PathBuf, Rc<Progress>)>,
}

type Progress = std::cell::Cell<bool>;

impl Files<'_> {
    /// The file that was being parsed when the parser gave up.
    fn culprit(&self) -> Option<&Path> {
        let unfinished = self.opened.iter().rfind(|(_, is_done)| !is_done.get());
        unfinished.map(|(path, _)| path.as_path())
    }
}

impl tiled::ResourceReader for Files<'_> {
    type Resource = Screened;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Screened> {
        self.opened.retain(|(_, is_done)| !is_done.get());
        if self.opened.len() == MAX_OPEN_FILES {
            return Err(io::Error::other(
                "templates refer to each other in a circle",
            ));
        }
        let path = resolve(path);
        let bytes = (self.read)(&path, self.bytes.left as u64 + 1)?;
        let mut text = (self.bytes.spend(bytes.len() as u64))
            .and_then(|()| screen(&bytes, &mut self.allowance))
            .map_err(io::Error::other)?;
        let is_done = Rc::new(Progress::new(false));
        self.opened.push((path, is_done.clone()));
        let last = text.pop();
        Ok(Screened {
            body: Cursor::new(text),
            last,
            is_done,
        })
    }
}

/// A screened file. The parser's errors name no file, so the `>` that closes the root is handed
/// over by itself: a parser that asks for it has found nothing wrong with this one.
struct Screened {
    body: Cursor<Vec<u8>>,
    last: Option<u8>,
    is_done: Rc<Progress>,
}

impl Read for Screened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.body.read(buffer)? {
            0 if !buffer.is_empty() => {
                self.is_done.set(true);
                self.last.take().as_slice().read(buffer)
            }
            count => Ok(count),
        }
    }
}

/// Removes `.` and `..` without asking the disk, as Tiled does.
fn resolve(path: &Path) -> PathBuf {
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
