//! Loading levels with a `Loader`. `cave.tmj` and `rocks.tsj` in `maps` were exported by Tiled 1.8.2.
#![cfg(any(feature = "tiled", feature = "ldtk"))]

#[cfg(feature = "tiled")]
mod classes;
#[cfg(feature = "tiled")]
mod conventions;
#[cfg(all(feature = "tiled", feature = "ldtk"))]
mod damage;
mod inference;
#[cfg(feature = "tiled")]
mod json;
#[cfg(feature = "ldtk")]
mod layouts;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(all(feature = "tiled", feature = "ldtk"))]
mod limits;
#[cfg(feature = "tiled")]
mod rules;

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use jostle::level::{Level, Loader};
use jostle::{Error, Object, QueryFilter, Scene};

/// Names, each with its text. They stand in front of the files in `maps`.
type Files<'a> = &'a [(&'a str, &'a str)];

fn path(name: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/level/maps")
        .join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name))
        .unwrap()
        .replace("\r\n", "\n")
}

/// A file of `maps`, with the first of each text replaced.
#[track_caller]
fn edited(name: &str, edits: &[[&str; 2]]) -> String {
    let mut text = text(name);
    for [from, to] in edits {
        assert!(text.contains(from), "{name} has no {from}");
        text = text.replacen(from, to, 1);
    }
    text
}

fn load_into(
    scene: &mut Scene,
    loader: &Loader,
    name: &str,
    files: Files<'_>,
) -> Result<Level, Error> {
    loader.load_with(scene, name, |wanted| -> io::Result<_> {
        Ok(Cursor::new(
            match files.iter().find(|(name, _)| wanted == Path::new(name)) {
                Some((_, text)) => text.as_bytes().to_vec(),
                None => std::fs::read(path(wanted))?,
            },
        ))
    })
}

#[track_caller]
fn load(loader: &Loader, name: &str, files: Files<'_>) -> (Scene, Level) {
    let mut scene = Scene::new();
    let level = load_into(&mut scene, loader, name, files).unwrap();
    (scene, level)
}

#[track_caller]
fn assert_same(a: &(Scene, Level), b: &(Scene, Level)) {
    assert_eq!(a.1, b.1);
    assert_eq!(a.0.state_hash(), b.0.state_hash());
    assert_eq!(picture(&a.0, [8, 5]), picture(&b.0, [8, 5]));
}

/// Checks the message, and that not even a key was used up.
#[track_caller]
fn assert_refused(loader: &Loader, name: &str, files: Files<'_>, [culprit, cause]: [&str; 2]) {
    let (mut scene, mut untouched) = (Scene::new(), Scene::<()>::new());
    let error = load_into(&mut scene, loader, name, files)
        .map(drop)
        .unwrap_err();
    assert!(
        matches!(&error, Error::Load { file, .. } if file == Path::new(culprit)),
        "{error}"
    );
    assert!(error.to_string().contains(cause), "{error}");
    let next = || Object::at([0.0, 0.0]);
    assert_eq!(scene.spawn(next()), untouched.spawn(next()));
}

fn warnings(level: &Level) -> Vec<String> {
    level.warnings().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_warned(level: &Level, part: &str) {
    let warnings = warnings(level);
    assert!(warnings.iter().any(|w| w.contains(part)), "{warnings:#?}");
}

/// A letter for a point low in each cell of 16 px: `#` is solid, `t` a trigger and `.` free.
fn picture(scene: &Scene, [columns, rows]: [u8; 2]) -> Vec<String> {
    let letter = |column: u8, row: u8| {
        let at = [f32::from(column) * 16.0 + 9.0, f32::from(row) * 16.0 + 12.0];
        let finds = |filter| scene.query_point(at, filter).count() > 0;
        match finds(QueryFilter::default()) {
            true if finds(QueryFilter::default().without_triggers()) => '#',
            true => 't',
            false => '.',
        }
    };
    let line = |row| (0..columns).map(|column| letter(column, row)).collect();
    (0..rows).map(line).collect()
}
